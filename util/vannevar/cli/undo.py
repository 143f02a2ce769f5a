"""`vannevar undo`."""

from __future__ import annotations

import difflib
import os
import stat
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from vannevar.cli.current_project import short, situation_at
from vannevar.cli.output import Cell, UserError, confirmed, print_json, say, table
from vannevar.decision import Situation
from vannevar.host import is_within
from vannevar.host.secrets import is_credential, is_judged_by_content, is_secret
from vannevar.masking import mask
from vannevar.model.request import FileAccess, Request
from vannevar.policy.wording import one_line
from vannevar.undo.losses import History, Loss
from vannevar.undo.records import Record, Version
from vannevar.undo.restoring import destination_of, restore
from vannevar.undo.saving import content_of
from vannevar.undo.store import Damaged

_PATIENCE_SECONDS = 3600  # a person waits here, and not a hook
_FILES_LISTED = 8
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def undo(arguments: Namespace) -> int:
    if arguments.json and not arguments.list:
        raise UserError("--json goes with --list")
    situation = situation_at()
    situation.host.deadline = time.monotonic() + _PATIENCE_SECONDS
    history = History(situation.host)
    if arguments.list:
        return _list(situation, history, arguments)
    record, losses = _chosen(situation, history, arguments)
    if not record or not losses:
        _say_nothing_to_undo(situation, history, record)
        return 1
    _show(situation, history, record, losses)
    if arguments.diff:
        for loss in losses:
            _show_diff(situation, history, loss)
        return 0
    if not arguments.yes and not confirmed(f"Restore {_counted(losses)}?"):
        say(
            "Nothing was restored.", "" if sys.stdin and sys.stdin.isatty() else " Add --yes to restore without asking."
        )
        return 1
    return _restore(situation, history, record, losses)


def calls_here(situation: Situation, history: History) -> Iterator[Record]:
    """Newest first. Outside a project, every call."""
    for record in reversed(history.records):
        folders = (record.call.project, *(tree.repository for tree in record.trees if tree.repository))
        holds_cwd = any(is_within(situation.cwd, folder) for folder in folders)
        if holds_cwd or not situation.project or is_within(record.call.project, situation.project):
            yield record


def _chosen(situation: Situation, history: History, arguments: Namespace) -> tuple[Record | None, list[Loss]]:
    if not arguments.id:
        record, losses = history.latest_loss(calls_here(situation, history)) or (None, [])
    else:
        record = _named(history, arguments.id)
        losses = _at_paths(history, record, arguments.paths) if arguments.paths else history.losses(record)
    losses = [loss for loss in losses if not loss.is_back]
    own = [loss for loss in losses if not loss.is_late]
    return record, own if own and not arguments.paths else losses


def _named(history: History, given: str) -> Record:
    matches = [record for record in history.records if record.id.startswith(given)]
    if len(matches) > 1:
        raise UserError(f"more than one call has an id that starts with {given}")
    if not matches:
        hint = "the id comes before any path; " if os.path.lexists(given) or "/" in given or "." in given else ""
        raise UserError(f"no saved call has the id {given}; {hint}`vannevar undo --list` shows the ids")
    return matches[0]


def _at_paths(history: History, record: Record, given: list[str]) -> list[Loss]:
    paths = {os.path.abspath(os.path.expanduser(word)): word for word in given}
    losses: dict[str, Loss] = {}
    for path, word in paths.items():
        # The folders on the way may be links now, and may have been so before the call.
        resolved = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
        found = history.as_before(record, [path]) or history.as_before(record, [resolved])
        if not found:
            reason = history.store.left_out(record).get(resolved)
            raise UserError(f"call {record.id} has no copy of {word}" + (f": {reason}" if reason else ""))
        losses |= {loss.path: loss for loss in found}
    return list(losses.values())


def _say_nothing_to_undo(situation: Situation, history: History, record: Record | None) -> None:
    if record:
        say(f"Nothing to undo: the files are as they were before call {record.id}.")
    else:
        say("Nothing to undo: no saved call here has lost anything that is not back. `vannevar undo --list` has more.")
    latest = record or next(calls_here(situation, history), None)
    if latest and not record and latest.call.undoes and history.losses(latest):
        say(f"To take back the last undo: vannevar undo {latest.id}")
    if latest:
        _show_left_out(situation, history, latest)
    _note_if_off(situation)


def _note_if_off(situation: Situation) -> None:
    if not (switch := situation.settings.choice("undo")).value:
        print(f'Nothing is saved here: "undo" is false in {short(switch.source)}.', file=sys.stderr)


def _restore(situation: Situation, history: History, record: Record, losses: list[Loss]) -> int:
    outcome = restore(history, record, losses)
    for path, reason in outcome.failures.items():
        say(("Not restored: ", "red"), f"{situation.places.shown(path)}: {reason}")
    if restored := [loss for loss in losses if loss.path not in outcome.failures]:
        say(("Restored", "green"), f" {_counted(restored)}.")
    if any(isinstance(loss.now, Version) and not loss.now.is_folder for loss in restored):
        say(f"To bring back what that overwrote: vannevar undo {outcome.record.id}")
    return int(bool(outcome.failures))


# Showing


def _show(situation: Situation, history: History, record: Record, losses: list[Loss]) -> None:
    _show_call(record)
    table((_row(situation, record, loss) for loss in losses), indent=2)
    _show_left_out(situation, history, record)


def _show_call(record: Record) -> None:
    when = f"  {_moment(record):%m-%d %H:%M:%S}  "
    say((record.id, "bold"), (when, "dim"), f"{record.call.tool}  {one_line(record.call.text, 200)}")


def _show_left_out(situation: Situation, history: History, record: Record) -> None:
    left_out = history.store.left_out(record)
    for path, reason in islice(left_out.items(), _FILES_LISTED):
        say(("  not saved  ", "yellow"), f"{situation.places.shown(path)}: {reason}")
    if len(left_out) > _FILES_LISTED:
        say(f"  and {len(left_out) - _FILES_LISTED:,} more that are not saved")


def _row(situation: Situation, record: Record, loss: Loss) -> list[Cell]:
    shown = situation.places.shown
    note = ""
    if loss.is_back:
        note = "is back"
    elif (destination := destination_of(loss)) != loss.path:
        note = f"something else is in its place, so it comes back as {shown(destination)}"
    elif loss.is_late:
        note = "edited since: it changed only after the call had ended"
    elif loss.is_edited_since:
        note = "may have been edited since; what is there now is saved first"
    return [_change(loss), shown(loss.path) + ("/" if loss.before.is_folder else ""), (note, "yellow")]


def _change(loss: Loss) -> str:
    return "deleted" if loss.after is None else "changed"


def _moment(record: Record) -> datetime:
    return datetime.fromtimestamp(record.time // 10**9).astimezone()


def _counted(losses: list[Loss]) -> str:
    files = [loss for loss in losses if not loss.before.is_folder]
    count, noun = (len(files), "file") if files else (len(losses), "folder")
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _list(situation: Situation, history: History, arguments: Namespace) -> int:
    records = [_named(history, arguments.id)] if arguments.id else calls_here(situation, history)
    calls = list(islice(_worth_listing(history, iter(records)), arguments.limit or None))
    if arguments.json:
        print_json([_as_json(history, record, losses) for record, losses in calls])
        return 0
    most = None if arguments.id else _FILES_LISTED
    for record, losses in calls:
        _show_call(record)
        table((_row(situation, record, loss) for loss in losses[:most]), indent=2)
        if most and len(losses) > most:
            say(f"  and {len(losses) - most:,} more: vannevar undo --list {record.id}")
        _show_left_out(situation, history, record)
    if not calls:
        print("No saved call here has lost anything.", file=sys.stderr)
    _note_if_off(situation)
    return 0


def _worth_listing(history: History, records: Iterator[Record]) -> Iterator[tuple[Record, list[Loss]]]:
    """The calls that changed a file, and the latest to leave out each thing."""
    named: set[str] = set()
    for record in records:
        losses, left_out = history.losses(record), history.store.left_out(record).keys()
        if losses or left_out - named:
            yield record, losses
        named |= left_out


def _as_json(history: History, record: Record, losses: list[Loss]) -> dict[str, object]:
    return {
        "id": record.id,
        "time": _moment(record).isoformat(),
        "project": record.call.project,
        "session_id": record.call.session,
        "tool": record.call.tool,
        "call": record.call.text,
        "files": [
            {"path": loss.path, "change": _change(loss), "is_back": loss.is_back, "edited_since": loss.is_edited_since}
            for loss in losses
        ],
        "left_out": [{"path": path, "reason": reason} for path, reason in history.store.left_out(record).items()],
    }


def _show_diff(situation: Situation, history: History, loss: Loss) -> None:
    """From what is there now to what would be restored."""
    name = situation.places.shown(loss.path)
    if loss.before.is_folder:
        return
    try:
        saved = history.content(loss.before)
        is_there = isinstance(loss.now, Version) and not loss.now.is_folder
        present = content_of(loss.path, os.lstat(loss.path)) if is_there else b""
    except Damaged as error:
        say((f"{name}: {error}", "red"))
        return
    if reason := _why_withheld(situation, loss.path, saved + b"\n" + present):
        say((f"{name}: not shown, as {reason}", "dim"))
        return
    if isinstance(loss.now, Version) and loss.now.mode != loss.before.mode:
        say((f"{name}: {stat.filemode(loss.now.mode)} becomes {stat.filemode(loss.before.mode)}", "bold"))
    old, new = (mask(content.decode(errors="replace")).splitlines() for content in (present, saved))
    if old == new and present != saved:
        say((f"{name}: differs only in line endings or in masked secrets", "dim"))
    for line in difflib.unified_diff(old, new, f"{name} (now)", f"{name} (saved)", lineterm=""):
        say((line.expandtabs(), _DIFF_STYLES.get(line[0], "")))


def _why_withheld(situation: Situation, path: str, content: bytes) -> str | None:
    if is_secret(path) or (is_judged_by_content(path) and is_credential(content)):
        return "it holds secrets"
    if b"\0" in content:
        return "it is not text"
    # Without a terminal the reader may be the agent, who must not read more this way than it could directly.
    reading = Request("Read", (FileAccess("read", path),), situation.cwd)
    if not sys.stdout.isatty() and situation.decide(reading).decision != "allow":
        return "reading it needs approval and this is no terminal"
    return None
