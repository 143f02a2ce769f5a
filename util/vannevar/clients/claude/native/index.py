"""Narrows thousands of saved rules down to the few that may match. Each rule is filed under a piece of its own text."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from vannevar.clients.claude.native.patterns import NativeRule

_PIECE = 4  # characters
_BLANKS = re.compile(r"[ \t]+")
_WILDCARD = re.compile(r"[*?\[\\]")


class CommandIndex:
    def __init__(self, patterns: Sequence[NativeRule]) -> None:
        self._by_text: defaultdict[str, list[int]] = defaultdict(list)
        self._by_start: defaultdict[str, list[int]] = defaultdict(list)
        self._by_piece: defaultdict[str, list[int]] = defaultdict(list)  # for `git * main`, whose start many share
        for position, pattern in enumerate(patterns):
            shapes = pattern.shapes()
            if pattern.is_exact:
                self._by_text[shapes[0][0]].append(position)
            elif pieces := [piece for stretch in shapes[0][1:] for piece in _pieces(stretch)]:
                emptiest = min(pieces, key=lambda piece: len(self._by_piece.get(piece, ())))
                self._by_piece[emptiest].append(position)
            else:
                self._by_start[shapes[0][0]].append(position)
        self._start_lengths = set(map(len, self._by_start))

    def candidates(self, text: str) -> list[int]:
        """The positions, in order, of every pattern that matches, and of a few more."""
        found = list(self._by_text.get(text.strip(), ()))
        text = _BLANKS.sub(" ", text.strip())
        for start in self._by_start.keys() & {text[:length] for length in self._start_lengths}:
            found += self._by_start[start]
        if self._by_piece:
            for piece in self._by_piece.keys() & _pieces(text):
                found += self._by_piece[piece]
        return sorted(found)


class PathIndex:
    def __init__(self, patterns: Sequence[NativeRule]) -> None:
        self._by_name: defaultdict[str, list[int]] = defaultdict(list)
        for position, pattern in enumerate(patterns):
            names = [
                name for name in (pattern.body or "").split("/") if name.strip(".~") and not _WILDCARD.search(name)
            ]
            emptiest = min(reversed(names), key=lambda name: len(self._by_name.get(name, ())), default="")
            self._by_name[emptiest].append(position)

    def candidates(self, path: str) -> list[int]:
        return sorted(position for name in {"", *path.split("/")} for position in self._by_name.get(name, ()))


def _pieces(text: str) -> list[str]:
    return [text[at : at + _PIECE] for at in range(len(text) - _PIECE + 1)]
