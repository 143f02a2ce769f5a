"""Appends to the log. Each entry is one write in append mode, so hooks that run at once leave whole lines."""

from __future__ import annotations

import fcntl
import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple, Protocol

from vannevar.host import Host
from vannevar.host.locations import state_folder
from vannevar.log.redaction import RedactedCall, redacted
from vannevar.model.request import Request, ShellCommand
from vannevar.model.verdict import Verdict
from vannevar.settings import Settings

FORMAT_VERSION = 1
ROTATION_BYTES = 8_000_000
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"
PROBE_SESSION = "vannevar-doctor"  # its calls must not pass for the client's
_LABEL_CHARACTERS = 200


class LoggedCall(NamedTuple):
    """What the log is told of a call, in its client's own words."""

    agent: str
    interface: str  # "hook" or "sdk"
    mode: str
    texts: Mapping[str, str]  # the fields of its input that decide the verdict
    flags: tuple[str, ...] = ()  # those of them that are only on or off


class Circumstances(Protocol):
    host: Host
    settings: Settings
    launched: str
    project: str | None


def log_paths(host: Host) -> tuple[str, str]:
    """The older file and the current one."""
    folder = state_folder(host)
    return f"{folder}/decisions.1.jsonl", f"{folder}/decisions.jsonl"


def record(situation: Circumstances, request: Request, logged: LoggedCall, verdict: Verdict) -> None:
    """Log a verdict, unless the settings say not to. It never raises: the log must not change a verdict."""
    with suppress(Exception):
        if request.session == PROBE_SESSION or not situation.settings.choice("log").value:
            return
        is_shell = any(isinstance(action, ShellCommand) for action in request.actions)
        call = RedactedCall(logged.texts, is_shell, verdict.analysis)
        cause = call.cause(verdict.cause) if verdict.cause else None
        entry = {
            "version": FORMAT_VERSION,
            "time": time.strftime(TIME_FORMAT, time.gmtime()),
            "agent": logged.agent,
            "interface": logged.interface,
            "session_id": request.session[:_LABEL_CHARACTERS],
            "mode": logged.mode[:_LABEL_CHARACTERS],
            "cwd": request.cwd,
            "project": situation.project or situation.launched,
            "tool": request.tool[:_LABEL_CHARACTERS],
            "input": {**call.texts, **dict.fromkeys(logged.flags, True)},
            "exact": call.is_exact,
            "decision": verdict.decision,
            # The verdict's own reason quotes the command as it was.
            "reason": _reason(cause) if cause else redacted(verdict.reason).removeprefix("Vannevar: "),
            "hazard": verdict.hazard,
            "cause": cause,
        }
        _append(situation.host, json.dumps(entry, separators=(",", ":")).encode() + b"\n")


def _reason(cause: Mapping[str, object]) -> str:
    return f"`{cause['part']}` {cause['description']}" if cause["part"] else str(cause["description"])


def _append(host: Host, line: bytes) -> None:
    older, current = log_paths(host)
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK | os.O_NOFOLLOW
    try:
        descriptor = os.open(current, flags, 0o600)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(current), 0o700, exist_ok=True)
        descriptor = os.open(current, flags, 0o600)
    try:
        status = os.fstat(descriptor)
        if status.st_mode & 0o077:
            os.fchmod(descriptor, 0o600)
        os.write(descriptor, line)
        if status.st_size + len(line) > ROTATION_BYTES:
            # Of the hooks that find the file full, one renames it and none waits.
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.path.samestat(status, os.stat(current)):
                os.replace(current, older)
    finally:
        os.close(descriptor)
