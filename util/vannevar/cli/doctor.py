"""`vannevar doctor`. A hook that fails counts as no opinion, so nothing else would show that it is broken."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import Literal

from vannevar.cli.config import settings_files
from vannevar.cli.current_project import short, situation_at
from vannevar.cli.install import wiring_for
from vannevar.cli.output import print_json, table
from vannevar.cli.sandbox import sandbox_checks
from vannevar.cli.trust import untrusted_files
from vannevar.cli.undo_store import undo_checks
from vannevar.clients.wiring import DEFAULT_AGENT, PROBED_SECRET, WIRINGS, Check, Wiring
from vannevar.decision import Situation
from vannevar.hook import resident
from vannevar.host import read_bytes
from vannevar.host.locations import checkout, global_settings
from vannevar.log.reading import Log
from vannevar.log.writing import PROBE_SESSION
from vannevar.policy.wording import one_line
from vannevar.settings.document import SettingsError, parse_json
from vannevar.settings.trust import read_records, records_path

_STYLES = {"ok": "green", "note": "yellow", "FAIL": "bold red"}
_TRIAL_BYTES = 4096
_PROBE_SECONDS = 20
_WARM_UP_SECONDS = 3
_TIMED_CALLS = 5


def doctor(arguments: Namespace) -> int:
    situation = situation_at()
    wirings = _wirings(situation, arguments.agent)
    checks = []
    for wiring in wirings:
        label = f"{wiring.name} " if len(wirings) > 1 else ""
        own = [*wiring.checks(), *_answers(situation, wiring)]
        checks += [check._replace(name=label + check.name) for check in own]
    checks += [*_resident(situation, wirings), *_log(situation, wirings), *_settings(situation)]
    checks += (Check(status, "undo", detail) for status, detail in undo_checks(situation))
    if any(wiring.name == DEFAULT_AGENT for wiring in wirings):
        checks += sandbox_checks(situation_at())
    is_healthy = all(check.status != "FAIL" for check in checks)
    if arguments.json:
        print_json({"ok": is_healthy, "checks": [{**c._asdict(), "status": c.status.lower()} for c in checks]})
    else:
        table([(check.status, _STYLES[check.status]), (check.name, "bold"), check.detail] for check in checks)
    return int(not is_healthy)


def _wirings(situation: Situation, agent: str | None) -> list[Wiring]:
    """The agent that the user names; else all that are wired; else the default one."""
    wired = [] if agent else [each for name in WIRINGS if (each := wiring_for(situation, name)).is_wired()]
    return wired or [wiring_for(situation, agent)]


def _answers(situation: Situation, wiring: Wiring) -> Iterator[Check]:
    """The text of a settings file is never run: it may have come with a clone, and the agent may run this command."""
    own, remedy = [], f"run `{wiring.own_command('install')}`"
    for command in dict.fromkeys(wired.command for wired in wiring.wired_commands()):
        paths = _paths_in(command)
        if gone := next((path for path in paths if not os.path.exists(path)), None):
            yield Check("FAIL", "answers", f"the hook runs {short(gone)}, which is gone; {remedy}")
        elif known := next((each for each in _own_commands(wiring) if _program(each) == _program(command)), None):
            own.append(known)
        else:
            detail = f"not tried, as `{one_line(command, 200)}` is not this installation's; {remedy}"
            yield Check("FAIL", "answers", detail)
    yield from (_probe(situation, wiring, command) for command in dict.fromkeys(own))


def _own_commands(wiring: Wiring) -> list[str]:
    hooks = ("validate-bash", "validate-file-read-write-edit") if checkout() else ()
    return [wiring.command, *(shlex.quote(f"{checkout()}/{hook}/run.sh") for hook in hooks)]


def _paths_in(command: str) -> list[str]:
    paths = [word for word in shlex.split(command) if "/" in word]
    return [path if os.path.exists(path) else os.path.expanduser(os.path.expandvars(path)) for path in paths]


def _program(command: str) -> set[str]:
    """The files that a command runs, whichever link or name of the same interpreter it goes by."""
    return {os.path.realpath(re.sub(r"/python[\d.]*$", "", path)) for path in _paths_in(command)}


def _probe(situation: Situation, wiring: Wiring, command: str) -> Check:
    """Time the hook on a call that no setting approves. Its reason shows that the call was really judged."""
    fields = wiring.probe(situation.cwd, PROBE_SESSION)
    expected = b"fix the settings" if situation.settings.problems else os.path.basename(PROBED_SECRET).encode()
    environment = {**os.environ, "CLAUDE_PROJECT_DIR": situation.launched}
    times: list[float] = []
    while len(times) <= _TIMED_CALLS:
        started = time.perf_counter()
        try:
            done = subprocess.run(
                command,
                shell=True,
                input=json.dumps(fields).encode(),
                env=environment,
                capture_output=True,
                timeout=_PROBE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return Check("FAIL", "answers", f"the hook gave no answer in {_PROBE_SECONDS} seconds")
        times.append(time.perf_counter() - started)
        if expected not in done.stdout:
            said = (done.stdout or done.stderr).decode(errors="replace")[-300:] or "nothing"
            return Check("FAIL", "answers", f"the hook exited with {done.returncode} and said {one_line(said)}")
        if len(times) == 1 and situation.settings.choice("resident").value:
            _await_resident(situation)
    hook = "the file hook" if "validate-file" in command else "the hook"
    return Check("ok", "answers", f"{hook} answers in {median(times[1:]) * 1000:.0f} ms")


def _await_resident(situation: Situation) -> None:
    """The first call starts it, and the time worth knowing is that of the later ones."""
    deadline = time.monotonic() + _WARM_UP_SECONDS
    while time.monotonic() < deadline and not resident.status(situation.host):
        time.sleep(0.05)


def _resident(situation: Situation, wirings: list[Wiring]) -> Iterator[Check]:
    if situation.settings.choice("resident").value and any(wiring.is_wired() for wiring in wirings):
        if process := resident.status(situation.host):
            yield Check("ok", "resident", f"process {process.pid} keeps the answers fast")
        else:
            yield Check("note", "resident", "not running, so each call starts Python afresh")


def _log(situation: Situation, wirings: list[Wiring]) -> Iterator[Check]:
    log, switch = Log(situation.host), situation.settings.choice("log")
    agents = [wiring.name for wiring in wirings]
    if obstacle := _obstacle_to_writing(Path(log.path)):
        status: Literal["FAIL", "note"] = "FAIL" if switch.value else "note"
        yield Check(status, "last fired", f"not known: the log cannot be kept in {obstacle}")
    elif not switch.value:
        yield Check("note", "last fired", f'not known: "log" is false in {short(switch.source)}')
    elif entry := next(
        (each for each in log.newest_first() if each.interface == "hook" and each.agent in agents), None
    ):
        yield Check("ok", "last fired", f"{_ago(entry.time)}, in {short(entry.project)}")
    else:
        titles = " or ".join(wiring.title for wiring in wirings)
        yield Check("note", "last fired", f"never; restart {titles} and let it run a command")


def _obstacle_to_writing(file: Path) -> str | None:
    """The file, or the nearest folder that exists above it, with the reason why nothing can be written there."""
    nearest = next(path for path in (file, *file.parents) if os.path.lexists(path))
    is_right_kind = os.path.isfile(nearest) if nearest == file else os.path.isdir(nearest)
    if not is_right_kind or not os.access(nearest, os.R_OK | os.W_OK):
        return short(str(nearest))
    folder = file.parent if nearest == file else nearest
    try:  # only a real write shows a full disk or a spent quota
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(os.urandom(_TRIAL_BYTES))
            os.fsync(trial.fileno())
    except OSError as error:
        return f"{short(str(folder))}: {error.strerror}"
    return None


def _ago(moment: datetime) -> str:
    seconds = max(time.time() - moment.timestamp(), 0)
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit} ago"
    return f"{seconds:.0f} s ago"


def _settings(situation: Situation) -> Iterator[Check]:
    files = [file for file in settings_files(situation) if file["state"] != "absent"]
    waiting = [file.path for file in untrusted_files(situation)]
    for file in files:
        if file["problem"]:
            yield Check(
                "FAIL", "settings", f"nothing is approved until you fix {short(file['path'])}: {file['problem']}"
            )
        elif file["path"] not in waiting:
            yield Check("ok", "settings", f"loaded {short(file['path'])}")
        if file["note"]:
            yield Check("note", "settings", f"in {short(file['path'])}, {file['note']}")
    for path in waiting:
        yield Check("note", "settings", f"{short(path)} approves nothing until you run `vannevar trust`")
    if not files:
        yield Check("ok", "settings", "the defaults; there is no settings file")
    yield from _unread_settings(situation)
    try:
        read_records(situation.host)
    except (OSError, ValueError) as error:
        yield Check("FAIL", "settings", f"{short(records_path(situation.host))} is damaged ({error}); delete it")


def _unread_settings(situation: Situation) -> Iterator[Check]:
    """The clone's own settings file counts only where the clone is ~/.claude/vannevar."""
    read, shipped = global_settings(situation.host), f"{checkout()}/vannevar-settings.json"
    if checkout() and os.path.realpath(read) != os.path.realpath(shipped):
        with suppress(OSError, SettingsError):
            if any(value for key, value in parse_json(read_bytes(shipped)).items() if key != "$schema"):
                yield Check("note", "settings", f"{short(shipped)} is not read; move its rules to {short(read)}")
