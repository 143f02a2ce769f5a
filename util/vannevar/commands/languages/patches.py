"""Finds the files that a patch changes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from vannevar.commands.engine.call import Call
from vannevar.commands.languages import Access, Unreadable
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

# patch also finds headers in indented or quoted text. A hunk's line that looks like one counts too, which is safe.
_HEADER = re.compile(
    r"^[ \tX]*(?:- )*(---|\+\+\+|\*\*\*|Index:|diff --git|(?:rename|copy) (?:from|to|old|new))"
    r"(?:(?<=:)|[ \t])[ \t]*(.*)",
    re.MULTILINE,
)
_LINE_RANGE = re.compile(r"\d+(,\d+)? (\*{4}|-{4})")
_LINK_MODE = re.compile(r"^[ \tX]*(\w+ (file )?mode|index \S+)\s+0*1[26]\d{4}\b", re.MULTILINE)
_ED_COMMAND = re.compile(r"^[ \tX]*\d+(,\d+)?([acdi]|s/.*)\r?$", re.MULTILINE)


def apply_patch(call: Call, text: str, strip: int | None) -> list[str]:
    """Record what a patch does, and return the paths it writes. `strip` is -p's number, or None without one."""
    if not is_known(text):
        call.unknown("applies a patch", text)
        return []
    try:
        accesses = dict.fromkeys(_accesses(text, strip))
    except Unreadable as error:
        call.unknown(f"applies a patch that {error}")
        return []
    for kind, path in accesses:
        call.touch(kind, path)
    return [path for kind, path in accesses if kind is Kind.WRITE]


def _accesses(text: str, strip: int | None) -> Iterator[Access]:
    if _LINK_MODE.search(text):
        raise Unreadable("changes a link or a submodule")
    if _ED_COMMAND.search(text):
        raise Unreadable("may be a script for ed")
    previous: list[str] = []
    for header, rest in _HEADER.findall(text.removeprefix("\ufeff").replace("\r\n", "\n")):
        if not rest or _LINE_RANGE.fullmatch(rest):
            continue
        is_unprefixed = header.startswith(("rename", "copy"))
        names = _git_names(rest) if header == "diff --git" else _names(rest)
        paths = [
            path
            for name in names
            if name != "/dev/null"
            for path in _stripped(name, max(strip - is_unprefixed, 0) if strip else strip)
        ]
        if header == "+++" and "/dev/null" in names:
            yield from (Access(Kind.DELETE, path) for path in previous)
        kinds = (Kind.READ, Kind.REPLACE if header.endswith((" to", " new")) else Kind.WRITE)
        yield from (Access(kind, path) for path in paths for kind in kinds)
        previous = paths


def _names(rest: str) -> list[str]:
    """A name ends at a tab; without one it may end at any blank, before a date."""
    if rest.startswith('"'):
        raise Unreadable("has a quoted file name")
    name = rest.partition("\t")[0]
    ends = [] if "\t" in rest else [blank.start() for blank in re.finditer(r"\s+", name)]
    return [name.rstrip(), *(name[:end] for end in ends[:1] + ends[-4:])]


def _git_names(rest: str) -> list[str]:
    names = rest.split(" ")
    if '"' in rest or len(names) % 2:
        raise Unreadable("has a quoted or ambiguous file name")
    return [" ".join(names[: len(names) // 2]), " ".join(names[len(names) // 2 :])]


def _stripped(name: str, strip: int | None) -> list[str]:
    parts = re.split("/+", name)
    if strip is None:  # versions differ
        return [name, parts[-1]]
    return ["/".join(parts[min(strip, len(parts) - 1) :])]
