"""The TSV files: one line for each distinct command, safe to open in a spreadsheet and readable once saved from one."""

from __future__ import annotations

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from vannevar.audit import AuditError
from vannevar.audit.extract import Call
from vannevar.clients.claude.transcripts.approval import STATUSES, Status
from vannevar.clients.claude.transcripts.scanning import FileCall
from vannevar.masking import MASK, mask, mask_remark

FORMAT_VERSION = 1
COMMANDS_FILE = "claude_bash_commands.tsv"
_COUNTS = (*STATUSES, "guessed")
_READ_COLUMNS = ("command", *STATUSES, "last_seen", "cwd", "project", "format")  # each of them can change a result
_REMEDY = "claude-audit-extract writes it anew"
_LONGEST_CELL = 2**31 - 1

_CONTROL = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffd"
# A backslash is doubled only where it could be mistaken for an escape, so most commands read as they were typed.
_TO_ESCAPE = re.compile(rf"\\(?=[\\nrtu{_CONTROL}])|[{_CONTROL}]")
_ESCAPE = re.compile(r"\\(?:[\\nrt]|u[0-9a-f]{4})")
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(r"(?![a-z/]|\.\.?/).|(true|false)\s*$|[a-z]{3,9}[ /-]\d[\d ,/-]*$", re.IGNORECASE)


class Usage(NamedTuple):
    """All the calls of one command."""

    command: str
    auto: int = 0
    user: int = 0
    denied: int = 0
    guessed: int = 0
    cwd: str = ""  # these three are those of the latest call
    project: str = ""
    last_seen: str = ""
    file_call: FileCall | None = None  # never in a table

    @property
    def calls(self) -> int:
        return self.auto + self.user + self.denied

    @property
    def status(self) -> Status:
        """The most frequent one; of equals, the strictest."""
        return max(reversed(STATUSES), key=lambda status: getattr(self, status))


def summarise(calls: Iterable[Call]) -> list[Usage]:
    """The most frequent first. `calls` are in order of time."""
    counts: Counter[tuple[str, str]] = Counter()
    latest = {}
    for call in calls:
        latest[call.command] = call
        counts[call.command, call.approval.status] += 1
        if call.approval.guessed:
            counts[call.command, "guessed"] += 1
    usages = []
    for command, call in latest.items():
        auto, user, denied, guessed = (counts[command, name] for name in _COUNTS)
        usages.append(
            Usage(command, auto, user, denied, guessed, call.cwd, call.project, call.timestamp, call.file_call)
        )
    return sorted(usages, key=lambda usage: (-usage.calls, usage.command))


def is_masked(usage: Usage) -> bool:
    return MASK in usage.command


def unmasked(usages: Iterable[Usage], calls: Iterable[Call]) -> list[Usage]:
    """A rule may spell what a table masks, so each such row gets its command back from the call that it names."""
    by_time: dict[str, dict[str, None]] = {}
    for call in calls:
        by_time.setdefault(call.timestamp, {})[call.command] = None
    restored = []
    for usage in usages:
        commands = by_time.get(usage.last_seen, {}) if is_masked(usage) else {}
        command = next((command for command in commands if mask(command) == usage.command), usage.command)
        commands.pop(command, None)  # another row may differ from this one only in its secret
        restored.append(usage._replace(command=command))
    return restored


def format_table(usages: Iterable[Usage], reasons: Mapping[str, str] | None = None) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    extra = ["reason"] if reasons is not None else []
    writer.writerow(["count", "status", *_COUNTS, "command", *extra, "last_seen", "cwd", "project", "format"])
    for usage in usages:
        reason = [mask_remark(reasons[usage.command], usage.command)] if reasons is not None else []
        cells = map(_cell, [mask(usage.command), *reason, usage.last_seen, usage.cwd, usage.project])
        counts = (usage.auto, usage.user, usage.denied, usage.guessed)
        writer.writerow([usage.calls, usage.status, *counts, *cells, FORMAT_VERSION])
    return text.getvalue()


def read_table(path: str) -> tuple[list[Usage], str]:
    """The rows, and a warning if some text was lost. Columns may come in any order. Raises OSError or AuditError."""
    content = Path(path).read_bytes()
    text = content.decode(json.detect_encoding(content), errors="replace")
    warning = f"{path} is not saved as UTF-8, so some of its characters were replaced" if "\ufffd" in text else ""
    separator = re.search(r'(?i)\bcommand"? *([\t,;])|([\t,;]) *"?command\b', text)
    delimiter = separator[1] or separator[2] if separator else "\t"
    csv.field_size_limit(_LONGEST_CELL)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    try:
        rows = (row for row in reader if any(cell.strip() for cell in row))
        headers = ([re.sub(r"[\s-]+", "_", name.strip().lower()) for name in row] for row in rows)
        header = next((names for names in headers if "command" in names), [])  # a title may stand above it
        for name in _READ_COLUMNS:
            if header.count(name) != 1:
                problem = "is there twice" if name in header else "is missing, or has another heading"
                raise AuditError(f"{path}: the column {name!r} {problem}. {_REMEDY}")
        return [_usage(header, row) for row in rows], warning
    except (ValueError, OverflowError, csv.Error) as error:
        raise AuditError(f"{path}, line {reader.line_num}: {error}. {_REMEDY}") from error


def _usage(header: Sequence[str], row: Sequence[str]) -> Usage:
    cells = dict(zip(header, row))
    if not cells.get("command"):
        raise ValueError("it holds no command")
    if any(name not in cells for name in _READ_COLUMNS):
        raise ValueError("it has fewer cells than the headings")
    if _number(cells, "format") > FORMAT_VERSION:
        raise ValueError("a later version of Vannevar wrote it")
    auto, user, denied, guessed = (_number(cells, name) for name in _COUNTS)
    command, cwd, project, last_seen = (_text(cells[name]) for name in ("command", "cwd", "project", "last_seen"))
    return Usage(command, auto, user, denied, guessed, cwd, project, last_seen)


def _number(cells: Mapping[str, str], name: str) -> int:
    whole = re.fullmatch(r"\s*(\d*|[1-9]\d{0,2}(?:[\s.,']\d{3})+)([.,]0{1,2})?\s*", cells.get(name, ""))
    if not whole:
        raise ValueError(f"{cells[name][:40]!r} in the column {name!r} is not a count")
    return int(re.sub(r"\D", "", whole[1]) or 0)


@lru_cache(maxsize=64)  # most rows share their folders
def _cell(text: str) -> str:
    text = _TO_ESCAPE.sub(lambda found: _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04x}", text)
    return f"'{text}" if _NOT_TEXT.match(text) else text


def _text(cell: str) -> str:
    return _ESCAPE.sub(lambda found: _UNESCAPES.get(found[0]) or chr(int(found[0][2:], 16)), cell.removeprefix("'"))
