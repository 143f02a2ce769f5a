"""Finds the few patterns that could match a command, so that thousands of rules cost no more than a handful."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from vannevar.commands.engine.synonyms import usual_spelling
from vannevar.model.effects import Invocation
from vannevar.settings.patterns import Pattern

Item = TypeVar("Item")


class PatternIndex(Generic[Item]):
    """Each pattern is filed under the rarest text that a word of a matching command must start with."""

    def __init__(self, rules: Iterable[tuple[Pattern, Item]]) -> None:
        self.rules = list(rules)
        readings = [
            (at, _starts(words)) for at, (pattern, _) in enumerate(self.rules) for words in _spellings(pattern.words)
        ]
        counts = Counter(start for _, starts in readings for start in starts)
        self._filed: dict[str, set[int]] = {}
        for at, starts in readings:
            self._filed.setdefault(min(starts, key=counts.__getitem__, default=""), set()).add(at)
        self._lengths = {len(start) for start in self._filed}

    def candidates(self, commands: Iterable[Invocation], gist: Sequence[str] = ()) -> list[tuple[Pattern, Item]]:
        """In their own order, all the patterns that may match one of these commands or the gist, and perhaps others."""
        if not self.rules:
            return []
        words = {word for command in commands for word in _words(command)} | set(gist)
        found = {at for word in words for length in self._lengths for at in self._filed.get(word[:length], ())}
        return [self.rules[at] for at in sorted(found)]


def _spellings(words: Sequence[str]) -> set[tuple[str, ...]]:
    bare = (os.path.basename(os.path.normpath(words[0])), *words[1:])
    return {bare, usual_spelling(bare)}


def _starts(words: Sequence[str]) -> list[str]:
    """A short option may match inside a bundle, and a star may match a whole path, so neither says anything."""
    program = [] if "*" in words[0] else [words[0]]
    others = (word.partition("*")[0] for word in words[1:] if word.startswith("--") or not word.startswith("-"))
    return [start for start in (*program, *others) if start]


def _words(command: Invocation) -> set[str]:
    readings = [words for words in (command.argv, command.head + command.rest) if words]
    words = {word for reading in readings for spelling in _spellings(reading) for word in spelling}
    return words | command.options
