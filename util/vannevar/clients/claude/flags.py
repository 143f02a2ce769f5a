"""The options that Claude Code was started with. They are in no payload, so they are read from its process."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from vannevar.host.processes import arguments_of

_LISTS = {
    "--allowedTools": "allow",
    "--allowed-tools": "allow",
    "--disallowedTools": "deny",
    "--disallowed-tools": "deny",
    "--add-dir": "folders",
}
# The last two take free text, which must not be read as an option.
_VALUED = ("--settings", "--setting-sources", "--plugin-dir", "--plugin-url", "--agents")
_VALUED_WITH_TEXT = ("--system-prompt", "--append-system-prompt")
_RULE_IN_A_LIST = re.compile(r"(?:\([^)]*\)?|[^\s,(])+")


class Flags(NamedTuple):
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    settings: str = ""  # a file's name, or JSON
    sources: tuple[str, ...] = ("user", "project", "local")  # the settings files that it loads
    plugins: tuple[str, ...] = ()  # folders, archives and URLs
    agents: str = ""  # a file's name, or JSON
    may_grant: bool = True  # otherwise only what they restrict counts


NO_FLAGS = Flags()


def flags_of(process: str) -> Flags:
    """None are found where the process has gone, or has replaced its arguments with a title."""
    if process.isdecimal():
        with suppress(OSError):
            return parse_flags(arguments_of(int(process)))
    return NO_FLAGS


@lru_cache(maxsize=16)
def parse_flags(arguments: tuple[bytes, ...]) -> Flags:
    given: dict[str, list[str]] = {}
    words = [os.fsdecode(word) for word in reversed(arguments[1:])]
    while words and (word := words.pop()) != "--":
        name, has_value, value = word.partition("=")
        if name not in (*_LISTS, *_VALUED, *_VALUED_WITH_TEXT) or not (has_value or words):
            continue
        values = given.setdefault(_LISTS.get(name, name), [])
        values.append(value if has_value else words.pop())
        while name in _LISTS and not has_value and words and not words[-1].startswith("-"):
            values.append(words.pop())
    sources = given.get("--setting-sources")
    return Flags(
        allow=_rules(given.get("allow", ())),
        deny=_rules(given.get("deny", ())),
        folders=tuple(given.get("folders", ())),
        settings=given.get("--settings", [""])[-1],
        sources=tuple(name.strip() for name in sources[-1].split(",")) if sources else NO_FLAGS.sources,
        plugins=(*given.get("--plugin-dir", ()), *given.get("--plugin-url", ())),
        agents=given.get("--agents", [""])[-1],
    )


def _rules(lists: Sequence[str]) -> tuple[str, ...]:
    return tuple(rule for text in lists for rule in _RULE_IN_A_LIST.findall(text))
