"""Expands make's variables and functions. Where a choice cannot be decided, a text has one reading for each way."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from math import prod

from vannevar.commands.manifests.recipes import UNEXPANDED
from vannevar.model.limits import NESTING, VALUE_CHARACTERS, LimitExceeded
from vannevar.shell.values import is_known

Readings = tuple[str, ...]
Scope = Mapping[str, Readings]

_MOST_READINGS = 16
_BUILT_IN = {"MAKE": "make", "CC": "cc", "CXX": "g++", "AR": "ar", "RM": "rm -f", "SHELL": "sh"}
_FUNCTION = re.compile(r"([a-z-]+)\s+(.*)", re.DOTALL)


def _replace_pattern(old: str, new: str, word: str) -> str:
    start, is_pattern, end = old.partition("%")
    if not is_pattern:
        return new if word == old else word
    is_match = word.startswith(start) and word[len(start) :].endswith(end)
    return new.replace("%", word[len(start) : len(word) - len(end)], 1) if is_match else word


# Each takes so many arguments, and then each word of its last.
_ON_WORDS: dict[str, tuple[int, Callable[..., str]]] = {
    "dir": (0, lambda word: (os.path.dirname(word) or ".") + "/"),
    "notdir": (0, os.path.basename),
    "basename": (0, lambda word: os.path.splitext(word)[0]),
    "addprefix": (1, lambda prefix, word: prefix + word),
    "addsuffix": (1, lambda suffix, word: word + suffix),
    "patsubst": (2, _replace_pattern),
}


class Variables:
    def __init__(
        self, given: Mapping[str, str], environment: Mapping[str, str], evaluate: Callable[[str], None]
    ) -> None:
        self.values: dict[str, Readings] = {name: (text,) for name, text in {**_BUILT_IN, **environment}.items()}
        self.commands: list[str] = []  # what `$(shell ...)` has been asked to run so far
        self._given = {name: (text,) for name, text in given.items()}
        self._evaluate = evaluate  # takes in the text of an `$(eval ...)`
        self._open: list[str] = []  # the references that are being expanded
        self._characters = 0

    def assign(self, name: str, operator: str, text: str) -> None:
        """`operator` is what stands before the `=`."""
        new: Readings = (text,)
        if operator == "!":
            operator, text = ":", f"$(shell {text})"
        if operator.startswith(":"):
            new = tuple(reading.replace("$", "$$") for reading in self.expand(text))
        if operator == "+":
            new = tuple(f"{old} {text}".strip() for old in self.values.get(name, ("",)))
        if operator != "?" or name not in self.values:
            self.values[name] = new

    def may_assign(self, name: str, operator: str, text: str) -> None:
        """An assignment that holds for some targets only, and that may add to another such."""
        old = self.values.get(name, ())
        self.assign(name, operator, text)
        self.values[name] = _any_of([old, (UNEXPANDED,), self.values[name]])

    def merge(self, branches: Sequence[Scope]) -> None:
        """After a conditional, a variable may be as any of its branches left it."""
        for name in {name for branch in branches for name, _ in branch.items() ^ self.values.items()}:
            self.values[name] = _any_of(branch.get(name, (UNEXPANDED,)) for branch in branches)

    def words(self, text: str) -> list[str]:
        """The words of every reading."""
        return list(dict.fromkeys(" ".join(self.expand(text)).split()))

    def expand(self, text: str, local: Scope | None = None) -> Readings:
        self._count(len(text) + 20)
        pieces: list[Readings] = []
        at = 0
        while (start := text.find("$", at)) >= 0:
            end = _reference_end(text, start + 1)
            reference = text[start + 2 : end - 1] if end - start > 2 else text[start + 1 : end]
            pieces += ((text[at:start],), ("$",) if reference == "$" else self._reference(reference, local or {}))
            at = end
        readings = _joined([*pieces, (text[at:],)]) if pieces else (text,)
        self._count(sum(map(len, readings)) - len(readings[0]))
        return readings

    def _count(self, characters: int) -> None:
        self._characters += characters
        if self._characters > VALUE_CHARACTERS:
            raise LimitExceeded(VALUE_CHARACTERS, "characters of a Makefile's expansions")

    def _reference(self, reference: str, local: Scope) -> Readings:
        if reference in local:
            return local[reference]
        if reference in self._open or len(self._open) > NESTING:  # a macro that calls itself is followed once
            return (UNEXPANDED,)
        self._open.append(reference)
        name, _, substitution = cut(reference, ":")
        if function := _FUNCTION.fullmatch(reference):
            readings = self._function(function[1], function[2], local)
        elif "=" in substitution:
            old, _, new = substitution.partition("=")
            stem = "%" * ("%" not in old)
            readings = self._function("patsubst", f"{stem}{old},{stem}{new},$({name})", local)
        else:
            readings = self._variable(reference, local)
        self._open.pop()
        return readings

    def _variable(self, spelling: str, local: Scope) -> Readings:
        def readings(name: str) -> Readings:
            texts = self._given.get(name) or self.values.get(name, (UNEXPANDED,))
            return local.get(name) or _any_of(self.expand(text, local) for text in texts)

        return _any_of(map(readings, self.expand(spelling, local)))

    def _function(self, name: str, text: str, local: Scope) -> Readings:
        if name == "if":
            condition, then, otherwise = _arguments(text, 3)
            tests = [test.strip() for test in self.expand(condition, local)]
            may_be_empty = not all(test.replace(UNEXPANDED, "").strip() for test in tests)
            return _any_of(self.expand(branch, local) for branch in [then] * any(tests) + [otherwise] * may_be_empty)
        if name == "foreach":
            variable, items, body = _arguments(text, 3)
            return _any_of(
                _joined([self.expand(body, {**local, variable.strip(): (word,)}) for word in reading.split()], " ")
                for reading in self.expand(items, local)
            )
        if name in ("call", "or", "and"):
            arguments = [self.expand(argument, local) for argument in _arguments(text)]
            if name == "call":
                numbered = {str(n): ("",) for n in range(10)} | {str(n): a for n, a in enumerate(arguments)}
                return self._variable(_arguments(text)[0].strip(), {**local, **numbered})
            return _any_of(arguments if name == "or" else [("",), arguments[-1]])
        if name in _ON_WORDS:
            count, change = _ON_WORDS[name]
            *settings, texts = (self.expand(argument, local) for argument in _arguments(text, count + 1))
            return _any_of(
                (" ".join(_if_known(change, *chosen, word) for word in words.split()),)
                for *chosen, words in product(*settings, texts)
            )
        return _any_of((self._result(name, argument),) for argument in self.expand(text, local))

    def _result(self, function: str, argument: str) -> str:
        if function == "shell":
            self.commands.append(argument)
            return self.values["CURDIR"][0] if argument.strip() == "pwd" else UNEXPANDED
        if function == "file":
            self.commands.append(f": {argument.partition(',')[0]}")
        if function in ("eval", "guile"):
            self._evaluate(argument if function == "eval" else "")
        if function == "strip":
            return " ".join(argument.split())
        return "" if function in ("info", "warning", "error", "eval") else UNEXPANDED


def _if_known(change: Callable[..., str], *arguments: str) -> str:
    return change(*arguments) if all(map(is_known, arguments)) else UNEXPANDED


def _any_of(choices: Iterable[Readings]) -> Readings:
    """Of too many, the first and the last are kept: after a row of optional additions, the last has them all."""
    readings = tuple(dict.fromkeys(reading for choice in choices for reading in choice))
    half = _MOST_READINGS // 2
    return readings if len(readings) <= _MOST_READINGS else (UNEXPANDED, *readings[: half - 1], *readings[-half:])


def _joined(pieces: Sequence[Readings], separator: str = "") -> Readings:
    """Every combination. Of too many: each reading of each piece once, and one that stands for the rest."""
    if prod(map(len, pieces)) <= _MOST_READINGS:
        return tuple(map(separator.join, product(*pieces)))
    rows = [[piece[min(row, len(piece) - 1)] for piece in pieces] for row in range(max(map(len, pieces)))]
    rows.append([piece[0] if len(piece) == 1 else UNEXPANDED for piece in pieces])
    return tuple(map(separator.join, rows))


def _arguments(text: str, count: int = 0) -> list[str]:
    """Given a count, the last argument takes any further commas, and those that are missing are empty."""
    arguments: list[str] = []
    start = depth = 0
    for mark in re.finditer(r"[(){},]", text):
        depth += (mark[0] in "({") - (mark[0] in ")}")
        if mark[0] == "," and depth <= 0 and len(arguments) + 1 != count:
            arguments.append(text[start : mark.start()])
            start = mark.end()
    return [*arguments, text[start:], *[""] * (count - len(arguments) - 1)]


def _reference_end(text: str, start: int) -> int:
    pair = {"(": r"[()]", "{": r"[{}]"}.get(text[start : start + 1])
    if not pair:
        return start + 1
    depth = 0
    for bracket in re.compile(pair).finditer(text, start):
        depth += 1 if bracket[0] == text[start] else -1
        if not depth:
            return bracket.end()
    return len(text)


def cut(text: str, separator: str) -> tuple[str, str, str]:
    """As `str.partition`, but not inside a `$( )`."""
    at = 0
    while at < len(text) and text[at] != separator:
        at = _reference_end(text, at + 1) if text[at] == "$" else at + 1
    return text[:at], text[at : at + 1], text[at + 1 :]
