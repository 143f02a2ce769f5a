"""`vannevar doctor`. A hook that fails counts as no opinion, so nothing else would show that it is broken."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import Literal, NamedTuple

from vannevar.cli.config import settings_files
from vannevar.cli.current_project import short, situation_at
from vannevar.cli.install import wired_hooks
from vannevar.cli.output import print_json, table
from vannevar.cli.trust import untrusted_files
from vannevar.clients.claude.settings import ClientFile, client_files
from vannevar.clients.claude.tools import FILE_TOOLS, SHELL_TOOLS
from vannevar.decision import Situation
from vannevar.hook import resident
from vannevar.hook.wiring import hook_command
from vannevar.host import read_bytes
from vannevar.host.locations import checkout, global_settings
from vannevar.log.reading import Log
from vannevar.log.writing import PROBE_SESSION
from vannevar.policy.wording import one_line
from vannevar.settings.document import SettingsError, parse_json
from vannevar.settings.trust import read_records, records_path

_STYLES = {"ok": "green", "note": "yellow", "FAIL": "bold red"}
_ESSENTIAL_TOOLS = ("Bash", "Read", "Write", "Edit")
_PROBE_SECONDS = 20
_WARM_UP_SECONDS = 3
_TIMED_CALLS = 5


class Check(NamedTuple):
    status: Literal["ok", "note", "FAIL"]
    name: str
    detail: str


def doctor(arguments: Namespace) -> int:
    situation = situation_at()
    files = client_files(situation.host, situation.launched)
    checks = [*_wiring(files), *_switches(files), *_answers(situation, files), *_log(situation), *_settings(situation)]
    is_healthy = all(check.status != "FAIL" for check in checks)
    if arguments.json:
        print_json({"ok": is_healthy, "checks": [{**c._asdict(), "status": c.status.lower()} for c in checks]})
    else:
        table([(check.status, _STYLES[check.status]), (check.name, "bold"), check.detail] for check in checks)
    return int(not is_healthy)


def _wiring(files: list[ClientFile]) -> Iterator[Check]:
    for file in files:
        if file.problem:
            yield Check("FAIL", "wiring", f"Claude Code cannot use {short(file.path)}: {file.problem}")
    wired = {file.path: hooks for file in files if (hooks := wired_hooks(file.document))}
    matchers = [hook.matcher for hooks in wired.values() for hook in hooks]
    missed = [tool for tool in (*SHELL_TOOLS, *FILE_TOOLS) if not any(_matches(m, tool) for m in matchers)]
    where = " and ".join(map(short, wired))
    if not wired:
        yield Check("FAIL", "wiring", "the hooks are not wired; run `vannevar install`")
    elif missed:
        detail = f"wired in {where}, but not for {', '.join(missed)}; `vannevar install` covers every tool"
        yield Check("note" if set(missed).isdisjoint(_ESSENTIAL_TOOLS) else "FAIL", "wiring", detail)
    else:
        yield Check("ok", "wiring", f"every tool is wired in {where}")


def _matches(matcher: str, tool: str) -> bool:
    if re.fullmatch(r"[\w|, ]+", matcher):
        return tool in re.split(r"[|, ]", matcher)
    try:
        return matcher == "*" or bool(re.search(matcher, tool))
    except re.error:
        return False


def _switches(files: list[ClientFile]) -> Iterator[Check]:
    strongest = next((file for file in reversed(files) if "disableAllHooks" in file.document), None)
    if strongest and strongest.document["disableAllHooks"]:
        yield Check("FAIL", "enabled", f"disableAllHooks in {short(strongest.path)} switches Vannevar off here")
        return
    for file in files:
        if file.scope == "managed" and file.document.get("allowManagedHooksOnly") and not wired_hooks(file.document):
            yield Check("FAIL", "enabled", f"allowManagedHooksOnly in {file.path} switches Vannevar off")
            return
    yield Check("ok", "enabled", "no setting switches hooks off here")


def _answers(situation: Situation, files: list[ClientFile]) -> Iterator[Check]:
    """The text of a settings file is never run: it may have come with a clone, and the agent may run this command."""
    own = []
    for command in dict.fromkeys(hook.command for file in files for hook in wired_hooks(file.document)):
        words = [os.path.expanduser(os.path.expandvars(word)) for word in shlex.split(command)]
        paths = [word for word in words if "/" in word]
        if gone := next((path for path in paths if not os.path.exists(path)), None):
            yield Check("FAIL", "answers", f"the hook runs {short(gone)}, which is gone; run `vannevar install`")
        elif known := _own_command(words):
            own.append(known)
        else:
            detail = f"not tried, as `{one_line(command, 200)}` is not this installation's; run `vannevar install`"
            yield Check("FAIL", "answers", detail)
    yield from (_probe(situation, command) for command in dict.fromkeys(own))
    if own and situation.settings.choice("resident").value:
        if process := resident.status(situation.host):
            yield Check("ok", "resident", f"process {process.pid} keeps the answers fast")
        else:
            yield Check("note", "resident", "not running, so each call starts Python afresh")


def _own_command(words: list[str]) -> str | None:
    """The command of this installation that the words stand for."""
    hooks = ("validate-bash", "validate-file-read-write-edit") if checkout() else ()
    commands = [hook_command(), *(shlex.quote(f"{checkout()}/{hook}/run.sh") for hook in hooks)]
    return next((command for command in commands if _program(shlex.split(command)) == _program(words)), None)


def _program(words: list[str]) -> list[str]:
    """The words of a command, whichever link or name of the same interpreter it goes by."""
    return [os.path.realpath(re.sub(r"/python[\d.]*$", "", word)) if "/" in word else word for word in words]


def _probe(situation: Situation, command: str) -> Check:
    """Time the hook on a call that no setting approves. Its reason shows that the call was really judged."""
    is_for_files = "validate-file" in command
    call = ("Read", {"file_path": "/.ssh/id_rsa"}) if is_for_files else ("Bash", {"command": "cat /.ssh/id_rsa"})
    fields = {"tool_name": call[0], "tool_input": call[1], "cwd": situation.cwd, "session_id": PROBE_SESSION}
    expected = b"fix the settings" if situation.settings.problems else b"id_rsa"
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
    hook = "the file hook" if is_for_files else "the hook"
    return Check("ok", "answers", f"{hook} answers in {median(times[1:]) * 1000:.0f} ms")


def _await_resident(situation: Situation) -> None:
    """The first call starts it, and the time worth knowing is that of the later ones."""
    deadline = time.monotonic() + _WARM_UP_SECONDS
    while time.monotonic() < deadline and not resident.status(situation.host):
        time.sleep(0.05)


def _log(situation: Situation) -> Iterator[Check]:
    log, switch = Log(situation.host), situation.settings.choice("log")
    if not switch.value:
        yield Check("note", "last fired", f'not known: "log" is false in {short(switch.source)}')
    elif obstacle := _obstacle_to_writing(Path(log.path)):
        yield Check("FAIL", "last fired", f"not known: the log cannot be kept in {short(obstacle)}")
    elif entry := next((entry for entry in log.newest_first() if entry.interface == "hook"), None):
        yield Check("ok", "last fired", f"{_ago(entry.time)}, in {short(entry.project)}")
    else:
        yield Check("note", "last fired", "never; restart Claude Code and let it run a command")


def _obstacle_to_writing(file: Path) -> str | None:
    """The file, or the nearest folder that exists above it, if that is of the wrong kind or may not be written."""
    nearest = next(path for path in (file, *file.parents) if os.path.lexists(path))
    is_right_kind = os.path.isfile(nearest) if nearest == file else os.path.isdir(nearest)
    return None if is_right_kind and os.access(nearest, os.R_OK | os.W_OK) else str(nearest)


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
