"""Text that a task runner works out. Where a choice cannot be decided, it has one reading for each way."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import product
from math import prod

from vannevar.shell.values import NAME, WORD

Readings = tuple[str, ...]

# Stands in a body for what the task runner works out by itself. The commands around it can still be read.
UNEXPANDED = WORD
# The same for a value that may be a secret, such as one from `.env`.
HIDDEN = WORD + NAME

_MOST_READINGS = 16
_FINDS_A_PROGRAM = re.compile(r"\s*(?:which|command -v|type -[pP]) +(\w[\w.+-]*)")


def unknown(*sources: str) -> str:
    """Some text made from these, which stays a secret if one of them was."""
    return HIDDEN if any(HIDDEN in source for source in sources) else UNEXPANDED


def output_of(command: str) -> Readings:
    """What a command may print. Manifests often find a program with one, and then run that."""
    found = _FINDS_A_PROGRAM.match(command)
    return (found[1], UNEXPANDED) if found else (unknown(command),)


def any_of(choices: Iterable[Readings]) -> Readings:
    """Of too many, the first and the last are kept: after a row of optional additions, the last has them all."""
    readings = tuple(dict.fromkeys(reading for choice in choices for reading in choice))
    half = _MOST_READINGS // 2
    if len(readings) <= _MOST_READINGS:
        return readings
    return (unknown(*readings), *readings[: half - 1], *readings[-half:])


def joined(pieces: Sequence[Readings], separator: str = "") -> Readings:
    """Every combination. Of too many: each reading of each piece once, and one that stands for the rest."""
    if prod(map(len, pieces)) <= _MOST_READINGS:
        return tuple(map(separator.join, product(*pieces)))
    rows = [[piece[min(row, len(piece) - 1)] for piece in pieces] for row in range(max(map(len, pieces)))]
    rows.append([piece[0] if len(piece) == 1 else UNEXPANDED for piece in pieces])
    return tuple(map(separator.join, rows))
