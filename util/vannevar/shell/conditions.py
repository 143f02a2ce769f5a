"""`test`, `[` and `[[`: which operands are looked up as files, and which the shell evaluates."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from vannevar.shell.values import WORDS, may_be_option

_FILE_TESTS = frozenset("-a -b -c -d -e -f -g -h -k -p -r -s -u -w -x -G -L -N -O -S".split())
_TEXT_TESTS = frozenset({"-n", "-z", "-o"})
_FILE_COMPARISONS = frozenset({"-nt", "-ot", "-ef"})
_NUMBER_COMPARISONS = frozenset({"-eq", "-ne", "-lt", "-le", "-gt", "-ge"})
_COMPARISONS = _FILE_COMPARISONS | _NUMBER_COMPARISONS | {"=", "==", "!=", "=~", "<", ">"}
_CONNECTIVES = frozenset({"!", "(", ")", "-a", "-o", "&&", "||"})


class Operands(NamedTuple):
    paths: list[str]
    numbers: list[str]  # `[[` evaluates these as arithmetic
    understood: bool


def operands(words: Sequence[str]) -> Operands:
    paths: list[str] = []
    numbers: list[str] = []
    at, after_test = 0, False
    understood = not any(WORDS in word for word in words)
    while at < len(words):
        word, following = words[at], words[at + 1 : at + 3]
        if after_test:
            understood &= word in _CONNECTIVES
            after_test = word == ")"
            at += 1
        elif len(following) == 2 and following[0] in _COMPARISONS:
            paths += (word, following[1]) if following[0] in _FILE_COMPARISONS else ()
            numbers += (word, following[1]) if following[0] in _NUMBER_COMPARISONS else ()
            at, after_test = at + 3, True
        elif word in ("!", "("):
            at += 1
        elif following and (word in _FILE_TESTS or word in _TEXT_TESTS or word in ("-v", "-t")):
            paths += following[:1] if word in _FILE_TESTS else ()
            # A subscript in the name after -v is evaluated, and zsh evaluates the number after -t.
            understood &= word not in ("-v", "-t") or bool(
                re.fullmatch(r"\w+" if word == "-v" else r"\d", following[0])
            )
            at, after_test = at + 2, True
        else:
            understood &= not (following and following[0] not in ("&&", "||") and may_be_option(word))
            at, after_test = at + 1, True
    return Operands(paths, numbers, understood)
