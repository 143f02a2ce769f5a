"""Expands make's variables and functions. Where a choice cannot be decided, a text has one reading for each way."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import product

from vannevar.commands.manifests.make_functions import FUNCTIONS
from vannevar.commands.manifests.readings import HIDDEN, UNEXPANDED, Readings, any_of, joined, output_of, unknown
from vannevar.commands.manifests.sources import Sources
from vannevar.model.limits import NESTING, VALUE_CHARACTERS, LimitExceeded
from vannevar.shell.values import is_known

Scope = Mapping[str, Readings]

_MOST_MATCHES = 64  # each file that a wildcard finds may bring a recipe of its own
_BUILT_IN = {"MAKE": "make", "CC": "cc", "CXX": "g++", "AR": "ar", "RM": "rm -f", "SHELL": "sh"}
_FUNCTION = re.compile(r"([a-z-]+)\s+(.*)", re.DOTALL)


class Variables:
    def __init__(
        self,
        sources: Sources,
        given: Mapping[str, str],
        environment: Mapping[str, str],
        evaluate: Callable[[str], None],
    ) -> None:
        self.values: dict[str, Readings] = {name: (text,) for name, text in {**_BUILT_IN, **environment}.items()}
        self.commands: list[str] = []  # what `$(shell ...)` has been asked to run so far
        self._sources = sources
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

    def override(self, name: str) -> None:
        """The Makefile's next assignment beats the command line's."""
        if name in self._given:
            self.values[name] = self._given.pop(name)

    def may_assign(self, name: str, operator: str, text: str) -> None:
        """An assignment that holds for some targets only, and that may add to another such."""
        old = self.values.get(name, ())
        self.assign(name, operator, text)
        self.values[name] = any_of([old, (UNEXPANDED,), self.values[name]])

    def merge(self, branches: Sequence[Scope]) -> None:
        """After a conditional, a variable may be as any of its branches left it."""
        for name in {name for branch in branches for name, _ in branch.items() ^ self.values.items()}:
            self.values[name] = any_of(branch.get(name, (UNEXPANDED,)) for branch in branches)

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
        readings = joined([*pieces, (text[at:],)]) if pieces else (text,)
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
            stem = "" if "%" in old else "%"
            readings = self._function("patsubst", f"{stem}{old},{stem}{new},$({name})", local)
        else:
            readings = self._variable(reference, local)
        self._open.pop()
        return readings

    def _variable(self, spelling: str, local: Scope) -> Readings:
        def readings(name: str) -> Readings:
            texts = self._given.get(name) or self.values.get(name) or (self._sources.variable(name),)
            return local.get(name) or any_of(self.expand(text, local) for text in texts)

        return any_of(map(readings, self.expand(spelling, local)))

    def _function(self, name: str, text: str, local: Scope) -> Readings:
        if name == "if":
            condition, then, otherwise = _arguments(text, 3)
            tests = [test.strip() for test in self.expand(condition, local)]
            branches = [then] if any(tests) else []
            if not all(any(map(is_known, "".join(test.split()))) for test in tests):  # it may be empty
                branches.append(otherwise)
            return any_of(self.expand(branch, local) for branch in branches)
        if name == "foreach":
            variable, items, body = _arguments(text, 3)
            return any_of(
                joined([self.expand(body, {**local, variable.strip(): (word,)}) for word in reading.split()], " ")
                for reading in self.expand(items, local)
            )
        if name in ("call", "or", "and"):
            arguments = [self.expand(argument, local) for argument in _arguments(text)]
            if name == "call":
                numbered = {str(n): ("",) for n in range(10)} | {str(n): a for n, a in enumerate(arguments)}
                return self._variable(_arguments(text)[0].strip(), {**local, **numbered})
            return any_of(arguments if name == "or" else [("",), arguments[-1]])
        if name in FUNCTIONS:
            count, compute = FUNCTIONS[name]
            choices = product(*(self.expand(argument, local) for argument in _arguments(text, count)))
            return any_of((compute(*chosen),) for chosen in choices)
        if name == "value":
            return any_of(self.values.get(variable, (UNEXPANDED,)) for variable in self.expand(text, local))
        if name == "shell":
            commands = self.expand(text, local)
            self.commands += commands
            return any_of(map(self._output, commands))
        results = any_of((self._result(name, argument),) for argument in self.expand(text, local))
        is_in_recipe = "@" in local  # by then other recipes may have made files
        return any_of([results, (UNEXPANDED,)]) if name == "wildcard" and is_in_recipe else results

    def _result(self, function: str, argument: str) -> str:
        if function == "wildcard":
            return " ".join(filter(None, map(self._matches, argument.split())))
        if function in ("abspath", "realpath") and is_known(argument):
            return " ".join(os.path.normpath(self._sources.call.absolute(word)) for word in argument.split())
        if function == "file":
            self.commands.append(f": {argument.partition(',')[0]}")
        if function == "guile":
            self._sources.unfollowed("runs Guile code")
        if function == "eval":
            self._evaluate(argument)
        if function in ("info", "warning", "error") and HIDDEN in argument:
            self._sources.check_printing(argument, is_echoed=True)
        return "" if function in ("info", "warning", "error", "eval") else unknown(argument)

    def _output(self, command: str) -> Readings:
        """A Makefile often finds its own folder with a command."""
        words = command.split()
        if words == ["pwd"]:
            return self.values["CURDIR"]
        if len(words) == 2 and words[0] == "dirname" and re.fullmatch(r"[\w./][\w./-]*\w", words[1]):
            return (os.path.dirname(words[1]) or ".",)
        if words == ["git", "rev-parse", "--show-toplevel"] and (repository := self._sources.call.nearest(".git")):
            return (os.path.dirname(repository),)
        return output_of(command)

    def _matches(self, pattern: str) -> str:
        found = self._sources.matches(pattern)
        if found is None or len(found) > _MOST_MATCHES:
            return UNEXPANDED + os.path.splitext(pattern)[1].replace("*", "")
        return " ".join(found).replace("$", UNEXPANDED)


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
