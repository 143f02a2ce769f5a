"""A word between expansion and splitting: stretches of text, each with what the shell may still do to it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from itertools import chain, product
from math import prod
from typing import TypeVar

from vannevar.model import limits


class Mode(IntEnum):
    QUOTED = auto()
    BARE = auto()  # the user's own unquoted text: a wildcard pattern
    PARAMETER = auto()  # bash splits it and reads it as a pattern; zsh does neither
    OUTPUT = auto()  # both split it; only bash reads it as a pattern
    BREAK = auto()  # between the elements of an array


Pieces = tuple[tuple[str, Mode], ...]
_Item = TypeVar("_Item")


def combinations(choices: Sequence[Sequence[tuple[_Item, ...]]]) -> list[tuple[_Item, ...]]:
    """Every way to take one tuple from each choice, joined."""
    if len(choices) == 1 and len(choices[0]) == 1 and len(choices[0][0]) <= limits.ARGUMENTS:
        return list(choices[0])
    limits.check(prod(map(len, choices)), limits.READINGS_PER_COMMAND, "readings of one command")
    limits.check(sum(max(map(len, choice), default=0) for choice in choices), limits.ARGUMENTS, "arguments")
    return [tuple(chain.from_iterable(chosen)) for chosen in product(*choices)]


def joined(texts: Iterable[str]) -> str:
    text = "".join(texts)
    limits.check(len(text), limits.VALUE_CHARACTERS, "characters in a value")
    return text


def text_of(pieces: Pieces) -> str:
    return joined(text for text, _ in pieces)
