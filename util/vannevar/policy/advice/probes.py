"""Analyses a rule's words with made-up arguments, as if the agent had written that. Nothing is run."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence

from vannevar.commands import catalog
from vannevar.commands.analyse import analyse
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import Command
from vannevar.host import Host
from vannevar.model.effects import Analysis, Area, Invocation, Kind
from vannevar.model.request import Request, ShellCommand

ANYTHING = "anything-at-all"


class Prober:
    def __init__(self, new_host: Callable[[], Host], folder: str, area: Callable[[str], Area]) -> None:
        self.folder = folder
        self._new_host = new_host
        self._area = area
        self._analyses: dict[str, Analysis] = {}

    def __call__(self, words: Sequence[str], *arguments: str) -> Analysis:
        """`words` are shell text, as a rule spells them."""
        return self.text(" ".join([*words, *map(shlex.quote, arguments)]))

    def text(self, command: str) -> Analysis:
        """An analysis that fails has no invocations."""
        if command not in self._analyses:
            analysis = analyse(Request("", (ShellCommand(command),), self.folder), self._new_host(), self._area)
            self._analyses[command] = analysis._replace(invocations=()) if analysis.failure else analysis
        return self._analyses[command]


def kinds(analysis: Analysis, origin: Invocation | None = None) -> set[Kind]:
    """Those of all its effects, or of one command's."""
    return {e.kind for e in analysis.effects if origin is None or (e.origin.argv == origin.argv and not e.guess)}


def reached(probed: Analysis) -> list[Invocation]:
    """The commands that get the made-up word, outermost first."""
    return [command for command in probed.invocations if ANYTHING in command.argv]


def runs_the_probe(probed: Analysis) -> bool:
    return any(command.argv[:1] == (ANYTHING,) for command in probed.invocations)


def entry_of(command: Invocation) -> Command | None:
    name = "" if command.program or not command.head else command.head[0]
    program = catalog.describe(name)
    return Match(program, command.head[1:]).command if program and not program.secrets_only else None


def is_first_operand(entry: Command, command: Invocation) -> bool:
    match = Match(entry, command.rest)
    return match.operands == [ANYTHING] and match.dashes is None
