"""Reads the log back. A line that is damaged, or of a format not known here, is counted and skipped."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, BinaryIO, NamedTuple

from vannevar.host import Host
from vannevar.log.writing import FORMAT_VERSION, log_paths
from vannevar.model.verdict import STRICTNESS, Fix

_ENTRY_START = b'{"version":'
_POLL_SECONDS = 0.2


class Cause(NamedTuple):
    kind: str
    decision: str
    description: str
    fix: Fix | None

    @classmethod
    def parse(cls, fields: dict[str, Any]) -> Cause:
        fix = Fix(fields["fix"]["key"], fields["fix"]["value"]) if fields["fix"] else None
        return cls(fields["kind"], fields["decision"], fields["description"], fix)


class LogEntry(NamedTuple):
    time: datetime  # in UTC
    interface: str
    session_id: str
    mode: str
    cwd: str
    project: str
    tool: str
    input: dict[str, Any]
    exact: bool
    decision: str
    reason: str
    hazard: bool
    cause: Cause | None
    fields: dict[str, Any]  # the line as it stands

    @classmethod
    def parse(cls, line: bytes) -> LogEntry:
        # A full disk can leave half a line in front of the next one.
        fields = json.loads(line[max(line.rfind(_ENTRY_START), 0) :].decode())
        if fields["version"] != FORMAT_VERSION or fields["decision"] not in STRICTNESS:
            raise ValueError("not an entry of this format")
        return cls(
            datetime.fromisoformat(fields["time"].removesuffix("Z") + "+00:00"),
            str(fields["interface"]),
            str(fields["session_id"] or ""),
            str(fields["mode"] or ""),
            str(fields["cwd"]),
            str(fields["project"]),
            str(fields["tool"]),
            dict(fields["input"]),
            bool(fields["exact"]),
            fields["decision"],
            str(fields["reason"]),
            bool(fields["hazard"]),
            Cause.parse(fields["cause"]) if fields["cause"] else None,
            fields,
        )

    @property
    def agent(self) -> str:
        return str(self.fields.get("agent", "claude"))

    @property
    def subject(self) -> str:
        """The command, or the tool with its path or pattern."""
        texts = [text for name, text in self.input.items() if isinstance(text, str) and name != "output_mode"]
        is_command = self.tool == "Bash" or (self.agent != "claude" and "command" in self.input)
        return " ".join(texts if is_command else [self.tool, *texts])

    @property
    def is_prompt(self) -> bool:
        """Whether Vannevar asked, could not and so denied, or left the asking to a client that would ask or refuse."""
        objected = self.cause is not None and self.cause.decision == "ask"
        is_denied = self.interface == "hook" and self.decision == "deny"
        is_stopped = is_denied or self.mode in ("default", "acceptEdits", "dontAsk")
        return self.decision == "ask" or (objected and is_stopped)


class Log:
    def __init__(self, host: Host) -> None:
        self._older, self.path = log_paths(host)
        self.skipped = 0
        self._followed: BinaryIO | None = None

    def newest_first(self) -> Iterator[LogEntry]:
        self._followed = _opened(self.path)
        return self._backwards(_whole_lines(self._followed))

    def follow(self) -> Iterator[LogEntry]:
        """Without end, the entries written since `newest_first` was called, across rotations."""
        while True:
            latest = _opened(self.path)
            yield from self._entries(_whole_lines(self._followed))
            if latest and not (self._followed and os.path.sameopenfile(latest.fileno(), self._followed.fileno())):
                latest, self._followed = self._followed, latest  # rotated: go on with the new file, and close the old
            else:
                time.sleep(_POLL_SECONDS)
            if latest:
                latest.close()

    def _backwards(self, current: list[bytes]) -> Iterator[LogEntry]:
        yield from self._entries(reversed(current))
        with suppress(FileNotFoundError), open(self._older, "rb") as file:
            yield from self._entries(reversed(_whole_lines(file)))

    def _entries(self, lines: Iterable[bytes]) -> Iterator[LogEntry]:
        for line in filter(bytes.strip, lines):
            try:
                yield LogEntry.parse(line)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                self.skipped += 1


def _opened(path: str) -> BinaryIO | None:
    try:
        return open(path, "rb")
    except FileNotFoundError:
        return None


def _whole_lines(file: BinaryIO | None) -> list[bytes]:
    """Those not yet read. A line that is still being written is left for the next time."""
    if file is None:
        return []
    *lines, unfinished = file.read().split(b"\n")
    file.seek(-len(unfinished), os.SEEK_CUR)
    return lines
