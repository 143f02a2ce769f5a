"""`test`, `[`, `[[` and `((`: which operands are looked up as files, and which the shell evaluates."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from vannevar.model.effects import Kind
from vannevar.shell import tree
from vannevar.shell.expansion import Expander
from vannevar.shell.pieces import combinations
from vannevar.shell.state import Outcome, State, either
from vannevar.shell.values import NUMBER, WORDS, blurred, may_be_option
from vannevar.shell.world import Context

if TYPE_CHECKING:
    from vannevar.shell.walker import Walker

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


def condition(walker: Walker, node: tree.Condition, state: State) -> Outcome:
    def visit(context: Context, expander: Expander) -> Outcome:
        readings = combinations([[(text.replace(WORDS, ""),) for text in expander.text(word)] for word in node.words])
        for words in readings:
            found = operands(words)
            for path in found.paths:
                walker.world.redirected(Kind.LIST, path, context)
            for number in found.numbers:
                expander.check_arithmetic(number)
            if not found.understood:
                expander.unknown("tests something that is not understood")
        if any(re.search(r"[\[(]", word.raw[1:]) or word.raw == "[" for word in node.words):
            expander.may_stop("abort")  # zsh refuses a bad pattern
        ended = expander.state
        if any(word.raw == "=~" for word in node.words):
            matched = blurred(word for words in readings for word in words)
            for name in ("BASH_REMATCH", "match", "MATCH"):
                ended = ended.assign(name, [(matched if name == "MATCH" else matched + WORDS,), *ended.earlier(name)])
            for name in ("mbegin", "mend", "MBEGIN", "MEND"):
                ended = ended.assign(name, [(NUMBER + WORDS,), *ended.earlier(name)])
        return either(ended)

    return walker.in_each_folder(node.source, state, visit)


def calculation(walker: Walker, node: tree.Calculation, state: State) -> Outcome:
    def visit(_: Context, expander: Expander) -> Outcome:
        expander.calculate(node.arithmetic.expression)
        return either(expander.state)

    return walker.in_each_folder(node.source, state, visit)
