"""`vannevar log` and `stats`."""

from __future__ import annotations

import json
import re
import shutil
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from vannevar.cli.output import DECISION_STYLES, Piece, UserError, is_styled, print_json, say, table
from vannevar.cli.workplace import short, situation_at
from vannevar.decision import Situation
from vannevar.host import is_within
from vannevar.log.reading import Log, LogEntry
from vannevar.policy.modes import fix_command, one_line
from vannevar.verdict import Fix

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_OUTCOMES = {"allow": "approved without a prompt", "ask": "asked", "deny": "denied", "pass": "left to Claude Code"}
_STAMP = "%m-%d %H:%M:%S"
_MARGIN = len("12-31 23:59:59  allow  ")


def log(arguments: Namespace) -> int:
    situation = situation_at()
    decisions, is_wanted = Log(situation.host), _filter(arguments, situation)
    entries = list(islice(filter(is_wanted, decisions.newest_first()), arguments.limit or None))
    _print_entries(reversed(entries), arguments.json)
    _note_gaps(situation, decisions, is_empty=not entries)
    if arguments.follow:
        _print_entries(filter(is_wanted, decisions.follow()), arguments.json)
    return 0


def stats(arguments: Namespace) -> int:
    from vannevar.cli.savings import prompts_saved  # it loads the shell parser, which `log` can do without

    situation = situation_at()
    decisions = Log(situation.host)
    entries = list(filter(_filter(arguments, situation), decisions.newest_first()))
    counts = {decision: sum(entry.decision == decision for entry in entries) for decision in _OUTCOMES}
    saved, causes = prompts_saved(situation.host, entries), _causes(entries, arguments.limit)
    total, since = len(entries), entries[-1].time if entries else None
    if arguments.json:
        totals = {"since": since and since.isoformat(), "calls": total, "decisions": counts}
        print_json({**totals, "promptsSaved": saved, "causes": causes})
    elif since:
        say((f"{total:,} call{'s' * (total != 1)}", "bold"), f" since {since:%Y-%m-%d %H:%M}")
        rows = (((f"{n:,}", DECISION_STYLES[d]), f"{n / total:.0%}", _OUTCOMES[d]) for d, n in counts.items() if n)
        table(rows, right=(0, 1), indent=2)
        say((f"Prompts saved: {saved:,}", "bold green"), " (approved calls that Claude Code alone would ask about)")
        _print_causes(causes)
    _note_gaps(situation, decisions, is_empty=not total)
    return 0


def latest_prompt(situation: Situation) -> LogEntry:
    """In this project; outside a project, anywhere."""
    elsewhere = None
    for entry in Log(situation.host).newest_first():
        # Where the agent runs `vannevar allow --last`, the newest prompt is the one for that.
        is_own = entry.cause is not None and entry.cause.kind == "guard" and "--last" in entry.subject
        if entry.is_prompt and not is_own:
            if not situation.project or _is_here(entry, situation):
                return entry
            elsewhere = elsewhere or entry.project
    if elsewhere:
        raise UserError(f"the log holds no prompt from this project; the latest was in {short(elsewhere)}")
    raise UserError("the log holds no prompt yet")


def _is_here(entry: LogEntry, situation: Situation) -> bool:
    if not situation.project:
        return entry.project == situation.launched
    return is_within(entry.project, situation.project) or entry.cwd == situation.cwd


def _filter(arguments: Namespace, situation: Situation) -> Callable[[LogEntry], bool]:
    since = parse_since(arguments.since) if arguments.since else None
    wanted, text = getattr(arguments, "decision", None), getattr(arguments, "grep", None)
    return lambda entry: (
        (not wanted or entry.decision in wanted)
        and (not since or entry.time >= since)
        and (not arguments.here or _is_here(entry, situation))
        and (not arguments.tool or entry.tool.lower() == arguments.tool.lower())
        and (not arguments.session or entry.session_id.startswith(arguments.session))
        and (not text or text.lower() in f"{entry.subject}\n{entry.reason}".lower())
    )


def parse_since(text: str) -> datetime:
    try:
        if span := re.fullmatch(r"(\d+) ?([smhdw])", text):
            return datetime.now().astimezone() - timedelta(**{_UNITS[span[2]]: int(span[1])})
        return datetime.fromisoformat(text.replace("Z", "+00:00")).astimezone()
    except (ValueError, OverflowError):
        raise UserError(f"--since takes 30m, 12h, 7d, 2w or a date such as 2026-03-01, not {text!r}") from None


def _print_entries(entries: Iterable[LogEntry], as_json: bool) -> None:
    """On a terminal a call and its reason have a line each. In a pipe they share one, for grep's sake."""
    project = None
    for entry in entries:
        start: list[Piece] = [
            (f"{entry.time:{_STAMP}}  ", "dim"),
            (f"{entry.decision:7}", DECISION_STYLES[entry.decision]),
        ]
        if as_json:
            print(json.dumps(entry.fields))
        elif is_styled():
            if project != entry.project:
                project = entry.project
                say((short(entry.project), "bold"))
            width = max(shutil.get_terminal_size().columns - _MARGIN, 40)
            say(*start, one_line(entry.subject, width))
            if entry.cause:
                reason = entry.reason.removeprefix(f"`{entry.subject}` ")
                table([[(reason, "dim")]], indent=_MARGIN)
        else:
            say(
                *start,
                f"{short(entry.project)}  {one_line(entry.subject, 5000)}",
                f"  # {entry.reason}" * bool(entry.cause),
            )
        sys.stdout.flush()


def _causes(entries: list[LogEntry], limit: int) -> list[dict[str, Any]]:
    """Prompts that one rule would end count as one cause."""
    prompts: dict[object, list[LogEntry]] = {}
    for entry in entries:
        if entry.is_prompt and entry.cause:
            prompts.setdefault(entry.cause.fix or entry.cause.description, []).append(entry)
    return list(map(_cause, sorted(prompts.values(), key=len, reverse=True)[: limit or None]))


def _cause(entries: list[LogEntry]) -> dict[str, Any]:
    latest = entries[0]
    fix = latest.cause.fix if latest.cause else None
    projects = list(dict.fromkeys(entry.project for entry in entries))
    command = fix and fix_command(*fix) + " --global" * (len(projects) > 1)
    return {
        "count": len(entries),
        "reason": latest.reason,
        "hazard": any(entry.hazard for entry in entries),
        "projects": projects,
        "fix": fix and {**fix._asdict(), "command": command, "applied": _is_applied(fix, projects)},
    }


def _is_applied(fix: Fix, projects: list[str]) -> bool:
    in_force = (Situation(project, project).settings.entries(fix.key) for project in projects)
    return all(any(entry.value == fix.value for entry in entries) for entries in in_force)


def _print_causes(causes: list[dict[str, Any]]) -> None:
    if not causes:
        return
    say()
    say(("Commonest causes of prompts", "bold"))
    width = len(f"{causes[0]['count']:,}")
    for cause in causes:
        fix, hazard = cause["fix"], (" (a hazard)" * cause["hazard"], "red")
        table([[(f"{cause['count']:>{width},}", "yellow"), [cause["reason"], hazard]]], indent=2)
        margin = " " * (width + 4)
        if not fix:
            say(margin, ("no rule to offer; `vannevar explain` says why", "dim"))
        elif fix["applied"]:
            say(margin, (f"now allowed by {fix['value']}", "dim"))
        else:
            where = f"  # in {short(cause['projects'][0])}" * (len(cause["projects"]) == 1)
            say(margin, (fix["command"], "cyan"), (where, "dim"))


def _note_gaps(situation: Situation, decisions: Log, is_empty: bool) -> None:
    if decisions.skipped:
        print(f"Skipped {decisions.skipped:,} damaged or newer line(s) of {short(decisions.path)}.", file=sys.stderr)
    if not (switch := situation.settings.choice("log")).value:
        print(f'The log is off here: "log" is false in {short(switch.source)}.', file=sys.stderr)
    elif is_empty and any(Log(situation.host).newest_first()):
        print("No logged decision matches.", file=sys.stderr)
    elif is_empty:
        print("No decisions are logged yet. `vannevar doctor` checks that the hooks are wired.", file=sys.stderr)
