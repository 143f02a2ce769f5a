"""Streams the Bash calls, and on request those of the file tools, out of Claude Code's transcripts.

Most of a transcript is file content and progress records, so a line is parsed only once a search of its bytes shows
that it may hold such a call, the answer to one, or a change of permission mode.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from vannevar.clients.claude.tools import FILE_TOOLS, logged_call
from vannevar.clients.claude.transcripts.approval import Approval, approval_of, hook_decision

_BUFFER_BYTES = 1 << 17
_NAMES_BASH = re.compile(rb'Bash"(?<="Bash")')  # a rare first byte makes the search twice as fast
_NAMES_ANY_TOOL = re.compile(rf'"name": ?"(?:Bash|{"|".join(FILE_TOOLS)})"'.encode())
_MODE_WITHIN_BYTES = 1024  # of the line's end, since the field follows the prompt's text
_MOST_WAITING = 8  # with more calls unanswered, parsing every result is cheaper than searching for each id
_OPENING_BRACE = ord("{")
_RECORD_ENDS = (b"}\n", b"}\r\n")
_DECODER = json.JSONDecoder()

Record = dict[str, Any]


class FileCall(NamedTuple):
    tool: str
    input: str  # as JSON, with only the first character of what it writes


class Request(NamedTuple):
    id: str
    command: str  # for a file tool, its name and its path or pattern
    cwd: str
    timestamp: str
    mode: str  # empty where the transcript does not say
    file_call: FileCall | None = None


class Scan(NamedTuple):
    """What one file holds. The approval is None for a call that was dropped before anyone decided."""

    answered: list[tuple[Request, Approval | None]]
    unanswered: list[Request]
    damaged_lines: int
    problem: str  # why the rest of the file could not be read


def scan(path: str, threshold: float, with_files: bool, advance: Callable[[int], None] = lambda _: None) -> Scan:
    """`advance` is told of the bytes as they are read."""
    return _Scanner(threshold, with_files, advance).scan(path)


class _Scanner:
    def __init__(self, threshold: float, with_files: bool, advance: Callable[[int], None]) -> None:
        self._with_files = with_files
        self._threshold = threshold
        self._advance = advance
        self._answered: list[tuple[Request, Approval | None]] = []
        self._waiting: dict[bytes, Request] = {}
        self._hook_decisions: dict[str, str] = {}
        self._damaged_lines = 0
        self._mode = ""

    def scan(self, path: str) -> Scan:
        problem = ""
        try:
            for line in self._lines_of_interest(path):
                self._read_line(line)
        except OSError as error:
            problem = f"{path}: {error.strerror}"
        return Scan(self._answered, list(self._waiting.values()), self._damaged_lines, problem)

    def _lines_of_interest(self, path: str) -> Iterator[bytes]:
        waiting, names_a_tool = self._waiting, (_NAMES_ANY_TOOL if self._with_files else _NAMES_BASH).search
        with open(path, "rb", buffering=_BUFFER_BYTES) as file:
            while lines := file.readlines(_BUFFER_BYTES):
                for line in lines:
                    if (
                        (waiting and self._may_answer(line))
                        or names_a_tool(line)
                        or line.find(b'"permissionMode"', -_MODE_WITHIN_BYTES) >= 0
                        or line[0] != _OPENING_BRACE
                        or not line.endswith(_RECORD_ENDS)
                    ):
                        yield line
                self._advance(sum(map(len, lines)))

    def _may_answer(self, line: bytes) -> bool:
        names_a_call = len(self._waiting) > _MOST_WAITING or any(map(line.__contains__, self._waiting))
        return names_a_call and (b'"tool_result"' in line or b'"hook_success"' in line)

    def _read_line(self, line: bytes) -> None:
        """Now and then the client writes two records with no newline between them."""
        text = line.decode(errors="replace").strip().removeprefix("\ufeff")
        while text:
            try:
                record, end = _DECODER.raw_decode(text)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                self._damaged_lines += 1
                return
            self._read(record)
            text = text[end:].lstrip()

    def _read(self, record: Record) -> None:
        self._mode = _text(record, "permissionMode") or self._mode
        if "attachment" in record and (decision := hook_decision(attachment := _object(record, "attachment"))):
            self._hook_decisions[_text(attachment, "toolUseID")] = decision
        cwd = _text(record, "cwd")
        if record.get("type") == "progress":  # a subagent's turn, copied into its parent's file
            record = _object(_object(record, "data"), "message")
        blocks = _object(record, "message").get("content")
        if not isinstance(blocks, list):
            return
        for block in blocks:
            if not isinstance(block, dict):
                continue
            if block.get("type") == "tool_use":
                self._expect(block, cwd, _text(record, "timestamp"))
            elif block.get("type") == "tool_result":
                self._answer(record, block)

    def _expect(self, block: Record, cwd: str, timestamp: str) -> None:
        identifier, tool, given = _text(block, "id"), _text(block, "name"), _object(block, "input")
        if identifier and tool == "Bash" and (command := _text(given, "command")).strip():
            self._waiting[_key(identifier)] = Request(identifier, command, cwd, timestamp, self._mode)
        elif identifier and tool in FILE_TOOLS and self._with_files:
            texts = logged_call(tool, given, self._mode).texts
            subject = " ".join([tool, *(text for name, text in texts.items() if name != "output_mode")])
            call = FileCall(tool, json.dumps({**_shortened(given), **texts}))
            self._waiting[_key(identifier)] = Request(identifier, subject, cwd, timestamp, self._mode, call)

    def _answer(self, record: Record, block: Record) -> None:
        if request := self._waiting.pop(_key(_text(block, "tool_use_id")), None):
            hook = self._hook_decisions.pop(request.id, "")
            approval = approval_of(record, block, request.timestamp, request.mode, hook, self._threshold)
            self._answered.append((request, approval))


def _shortened(given: Record) -> Record:
    """A verdict depends only on whether what a tool writes is blank."""
    return {name: value.strip()[:1] if isinstance(value, str) else value for name, value in given.items()}


def _key(identifier: str) -> bytes:
    return identifier.encode(errors="replace")


def _text(record: Record, key: str) -> str:
    value = record.get(key)
    return value if isinstance(value, str) else ""


def _object(record: Record, key: str) -> Record:
    value = record.get(key)
    return value if isinstance(value, dict) else {}
