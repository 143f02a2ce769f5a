"""Claude Code's deny and ask rules for paths. They reach further than its allow rules do.

They ignore letter case, `docs/**` stands for a folder of that name at any depth, and a later `!name` in the same list
takes a path out again.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vannevar.clients.claude.native.patterns import starts_with
from vannevar.clients.claude.native.rules import Rule
from vannevar.host import is_within
from vannevar.shell import globs

_WILD = re.compile(r"\[.*\]|\\.|[*?]")


class _Pattern(NamedTuple):
    rule: Rule
    folder: str  # as far as it has no wildcard; in lower case, like the rest
    rest: tuple[str, ...]
    piece: str  # literal text that every match holds
    is_exception: bool


class PathList:
    """One list's rules for one tool, from every file. `homes` is the home as it is named and where it really is."""

    def __init__(self, rules: Sequence[Rule], homes: Sequence[str], launched: str) -> None:
        self._patterns = [_pattern(rule, home, launched) for rule in rules for home in _homes_for(rule, homes)]
        self._by_letters: dict[str, list[int]] = {}
        for at, each in enumerate(self._patterns):
            rarest = min(_triples(each.piece), key=lambda key: len(self._by_letters.get(key, ())), default="")
            self._by_letters.setdefault(rarest, []).append(at)
        covering = [each for each in self._patterns if not each.is_exception]
        self._open_ended = {each.folder for each in covering if each.rest}
        self._on_the_way = {above for each in covering for above in _folders_above(each.folder)}

    def rule_for(self, path: str) -> Rule | None:
        path = path.lower()
        keys = self._by_letters.keys() & {"", *_triples(path)}
        candidates = (self._patterns[at] for at in sorted(at for key in keys for at in self._by_letters[key]))
        last_in_file = {each.rule.file.path: each for each in candidates if _matches(each, path)}
        return next((each.rule for each in last_in_file.values() if not each.is_exception), None)

    def leads_to_one(self, folder: str) -> bool:
        """Whether a rule spells out a path below this folder."""
        return folder.lower() in self._on_the_way or folder.lower() in self._open_ended

    def may_match_below(self, folder: str) -> bool:
        """Whether a wildcard may match something below this folder."""
        return not self._open_ended.isdisjoint(_folders_above(f"{folder.lower().rstrip('/')}/"))


def _homes_for(rule: Rule, homes: Sequence[str]) -> Sequence[str]:
    if not rule.pattern.body:
        return ()
    return list(dict.fromkeys(homes)) if rule.pattern.body.startswith("~/") else homes[:1]


def _pattern(rule: Rule, home: str, launched: str) -> _Pattern:
    body = rule.pattern.body or ""
    plain = body.removeprefix("!")
    whole_folder = rule.pattern._replace(body=re.sub(r"(?<=[^/~.])/\*\*$", "", plain))
    root, names = whole_folder.anchored(home, launched, rule.file.base)
    names = [name.lower() for name in names if name]
    fixed = next((at for at, name in enumerate(names) if globs.has_wildcard(name)), len(names))
    folder = "/".join((root.lower().rstrip("/"), *map(globs.unescape, names[:fixed]))) or "/"
    texts = [text for name in names[fixed:] for text in _WILD.split(name) if text]
    piece = max(texts, key=len) if texts else folder
    return _Pattern(rule, folder, tuple(names[fixed:]), piece, is_exception=plain != body)


def _matches(pattern: _Pattern, path: str) -> bool:
    if pattern.piece not in path or not is_within(path, pattern.folder):
        return False
    return starts_with([name for name in path[len(pattern.folder) :].split("/") if name], pattern.rest)


def _triples(text: str) -> list[str]:
    """Rules run into the thousands, so each is filed under three letters in a row that any match holds."""
    return [text[at : at + 3] for at in range(len(text) - 2)]


def _folders_above(path: str) -> Iterator[str]:
    while path:
        path = path.rpartition("/")[0]
        yield path or "/"
