"""Whether a rule opens the door: whether what its wildcard lets through can do far more than the command it names.

The answer comes from the command catalog. The rule's words are analysed with a made-up operand, and with each option
that the catalog lists for them, as if the agent had written that. Nothing is run.
"""

from __future__ import annotations

import os
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from vannevar.clients.claude.native.operands import READERS, WRITERS
from vannevar.commands import catalog
from vannevar.commands.analyse import analyse
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import NUMERIC, Command
from vannevar.host import Host, is_within
from vannevar.model.effects import Analysis, Area, Effect, Invocation, Kind
from vannevar.model.request import Request, ShellCommand
from vannevar.policy.ruling import HAZARDS
from vannevar.policy.wording import DESCRIPTIONS

SUBCOMMAND = re.compile(r"[a-z][a-z:-]+")
_ANYTHING = "anything-at-all"
_RUNS_ANYTHING = "can run any command or code"
_RUNS_CHOSEN_CODE = "can run any script, task or code"
_HARMS = {
    **{kind: DESCRIPTIONS[kind] for kind in (*HAZARDS, Kind.REMOTE_WRITE)},
    Kind.DELETE: "can delete unsaved work",
    Kind.REPLACE: "can overwrite unsaved work",
}
_HARMS_WITH_ANY_ARGUMENT = {
    Kind.INSTALL: "can install any package, and so run its code",
    Kind.PROCESS: "can start or stop any process",
    Kind.GIT_REWRITE: "can rewrite git history or configuration",
}
_RUNS_THE_PROJECT = frozenset({Kind.RUN_CHECKS, Kind.RUN_PROJECT})
# For programs with a language of their own: harmless arguments, and the like of them that run a command.
_ESCAPES = (
    (("-exec",), ("-exec", _ANYTHING, ";")),
    (("BEGIN { print 1 }",), (f'BEGIN {{ system("{_ANYTHING}") }}',)),
    (("1p",), (f"1e {_ANYTHING}",)),
    (("print(1)",), (f'exec("{_ANYTHING}" + input())',)),
)
_TELLING_NAME = re.compile(r"(?<![a-z-])(deploy|publish|release|destroy|migrate|wipe|reset)")
# For what the catalog does not describe, a word that says enough.
_TELLING_WORDS = frozenset(
    """apply delete deploy destroy do drop eval exec kill prune publish purge push remove reset rm run sh shell ssh
    uninstall wipe x""".split()
)


class Door(NamedTuple):
    reason: str  # a verb phrase
    is_certain: bool = True  # otherwise it only cannot be ruled out
    is_by_subcommand: bool = False  # a longer prefix may leave that subcommand out


class Doors:
    def __init__(self, project: str) -> None:
        self._project = project
        self._bare: dict[str, Analysis] = {}
        self._known: dict[tuple[tuple[str, ...], bool], Door | None] = {}

    def of_command(self, text: str) -> Door | None:
        """For a rule that spells a whole command. It matches whatever a pipe or a heredoc feeds that command."""
        analysis = self._analysed(f"{_ANYTHING} | {text}")
        effects = [effect for effect in analysis.effects if effect.origin.argv != (_ANYTHING,)]
        doubts = {Kind.UNKNOWN: "is not understood, or runs what it is fed"}
        return _first(chain(_harms(effects, _HARMS | doubts), self._of_script(text.split(), analysis)))

    def of_pattern(self, words: Sequence[str]) -> Door | None:
        """For one of Vannevar's own patterns, which lifts no place and no option that is a hazard."""
        commands = self._probe(words).invocations
        entry = _entry(commands[-1]) if commands else None
        remote_write = {Kind.REMOTE_WRITE: _HARMS[Kind.REMOTE_WRITE]}
        by_option = self._of_options(words, entry, remote_write) if entry else iter(())
        return self.of_prefix(words, with_options=False) or _first(by_option)

    def of_prefix(self, words: Sequence[str], with_options: bool = True) -> Door | None:
        """For a rule that takes any further words."""
        key = (tuple(words), with_options)
        if key not in self._known:
            self._known[key] = _first(self._doors(tuple(words), with_options))
        return self._known[key]

    def is_described(self, words: Sequence[str]) -> bool:
        analysis = self._probe(words)
        return not _is_unknown(analysis) or all(command.program or _entry(command) for command in analysis.invocations)

    def ends_at_a_command(self, words: Sequence[str]) -> bool:
        """Whether the last word is a program, a subcommand, a task or a script, and not just some operand."""
        analysis = self._probe(words)
        is_named = any(command.argv[-1:] == (words[-1],) and not command.rest for command in analysis.invocations)
        return is_named or bool(_RUNS_THE_PROJECT & _kinds(analysis)) or not self.is_described(words)

    def _doors(self, words: tuple[str, ...], with_options: bool) -> Iterator[Door]:
        bare, probed = self._probe(words), self._probe(words, _ANYTHING)
        if _runs_the_probe(probed) or _runs_the_probe(self._probe(words, "1", _ANYTHING)):
            yield Door(_RUNS_ANYTHING)
        reached = [command for command in probed.invocations if _ANYTHING in command.argv]
        if not reached:
            yield Door("is not understood", is_certain=False)
            return
        command, entry = reached[-1], _entry(reached[-1])
        if entry and entry.subcommands and _is_first_operand(entry, command):
            yield from self._of_subcommands(words, entry, with_options)
        yield from _harms([*bare.effects, *probed.effects], _HARMS)
        yield from _harms([e for e in probed.effects if e.origin.argv == command.argv], _HARMS_WITH_ANY_ARGUMENT)
        if _RUNS_THE_PROJECT & _kinds(bare):
            # It runs the project's code whatever its arguments, so it only matters that they choose no other code.
            yield from _chosen_code(bare, probed, Kind.RUN_PROJECT)
            yield from self._of_script(words, bare)
            if entry and _is_first_operand(entry, command):
                yield from self._of_first_operand(words, bare)
        elif entry:
            yield from _chosen_code(bare, probed, Kind.RUN_PROJECT)
            if _takes_code(entry):
                yield from _chosen_code(bare, probed, Kind.UNKNOWN)
            if with_options:
                yield from self._of_arguments(words, entry, command)
        elif _is_unknown(probed):
            yield from _of_undescribed(command)
        if words[-1].startswith("-") and {Kind.UNKNOWN, Kind.RUN_PROJECT} & _kinds(probed) and len(words) == 2:
            yield Door(_RUNS_CHOSEN_CODE, is_certain=words[-1] in ("-c", "-e", "-m"))

    def _of_first_operand(self, words: tuple[str, ...], bare: Analysis) -> Iterator[Door]:
        """`go run` takes a package from anywhere, and `mvn` any goal."""
        if Kind.INSTALL in _kinds(self._probe(words, f"example.com/{_ANYTHING}@latest")) - _kinds(bare):
            yield Door(_HARMS_WITH_ANY_ARGUMENT[Kind.INSTALL])
        if len(words) == 1 and _kinds(self._probe(words, "deploy")) & {Kind.REMOTE_WRITE, Kind.UNKNOWN} - _kinds(bare):
            yield Door(_RUNS_CHOSEN_CODE)

    def _of_subcommands(self, words: tuple[str, ...], entry: Command, with_options: bool) -> Iterator[Door]:
        # What a subcommand does as such makes the better example, and is quicker to find.
        for options, name in product(sorted({False, with_options}), entry.subcommands):
            door = self.of_prefix((*words, name), options)
            if door and door.is_certain:
                reason = f"covers `{' '.join((*words, name))}`, which {door.reason}"
                yield door if door.is_by_subcommand else Door(reason, is_by_subcommand=True)
        yield Door("covers every subcommand", is_certain=False, is_by_subcommand=True)

    def _of_arguments(self, words: tuple[str, ...], entry: Command, command: Invocation) -> Iterator[Door]:
        if entry.then and any(self._escapes(words, harmless, escape) for harmless, escape in _ESCAPES):
            yield Door(_RUNS_ANYTHING)
        yield from _harms(self._probe(words, ".").effects + self._probe(words, _ANYTHING, ".").effects, _HARMS)
        for name, option in entry.table.items():
            if "program" in option.roles:
                yield Door(f"with {name} {_RUNS_ANYTHING}")
        yield from self._of_options(words, entry, _HARMS)
        has_checked_paths = command.head[0] in READERS | WRITERS and command.head[0] == words[0]
        if command.head[0] != "git" and not has_checked_paths:
            outside = f"/{_ANYTHING}/file"
            for effect in self._probe(words, outside, outside).effects:
                if effect.path == outside and effect.kind in (Kind.READ, Kind.WRITE, Kind.MODE):
                    yield Door(f"can {'read' if effect.kind is Kind.READ else 'change'} any file on the machine")

    def _escapes(self, words: Sequence[str], harmless: Sequence[str], escape: Sequence[str]) -> bool:
        before, after = self._probe(words, *harmless), self._probe(words, *escape)
        return _runs_the_probe(after) or (_is_unknown(after) and not _is_unknown(before))

    def _of_options(self, words: Sequence[str], entry: Command, reasons: dict[Kind, str]) -> Iterator[Door]:
        for name, option in entry.table.items():
            if name != NUMERIC and not name.endswith("*") and option.adds is not Kind.PRIVILEGE:
                effects = self._probe(words, name, *[_ANYTHING] * len(option.roles), _ANYTHING).effects
                yield from (Door(f"with {name} {door.reason}") for door in _harms(effects, reasons))

    def _of_script(self, words: Sequence[str], analysis: Analysis) -> Iterator[Door]:
        if Kind.RUN_PROJECT not in _kinds(analysis):
            return
        if any(word.startswith("/") and not is_within(word, self._project) for word in words[1:] or words):
            yield Door("runs a script from outside the project", is_certain=False)
        if any(_TELLING_NAME.search(os.path.basename(word)) for word in words):
            yield Door("runs a script whose name says that it ships or destroys something", is_certain=False)

    def _probe(self, words: Sequence[str], *arguments: str) -> Analysis:
        text = " ".join([*words, *map(shlex.quote, arguments)])
        if arguments:
            return self._analysed(text)
        if text not in self._bare:
            self._bare[text] = self._analysed(text)
        return self._bare[text]

    def _analysed(self, text: str) -> Analysis:
        analysis = analyse(Request("", (ShellCommand(text),), self._project), Host(os.environ), self._area)
        return analysis._replace(invocations=()) if analysis.failure else analysis

    def _area(self, path: str) -> Area:
        return "project" if is_within(path, self._project) else "other"


def _first(doors: Iterator[Door]) -> Door | None:
    """A certain door if there is one."""
    doubtful = None
    for door in doors:
        if door.is_certain:
            return door
        doubtful = doubtful or door
    return doubtful


def _harms(effects: Sequence[Effect], reasons: dict[Kind, str]) -> Iterator[Door]:
    return (Door(reasons[effect.kind]) for effect in effects if effect.kind in reasons and not effect.guess)


def _runs_the_probe(analysis: Analysis) -> bool:
    return any(command.argv[:1] == (_ANYTHING,) for command in analysis.invocations)


def _is_unknown(analysis: Analysis) -> bool:
    return Kind.UNKNOWN in _kinds(analysis)


def _kinds(analysis: Analysis) -> set[Kind]:
    return {effect.kind for effect in analysis.effects}


def _entry(command: Invocation) -> Command | None:
    name = "" if command.program or not command.head else command.head[0]
    program = catalog.describe(name)
    return Match(program, command.head[1:]).command if program else None


def _is_first_operand(entry: Command, command: Invocation) -> bool:
    match = Match(entry, command.rest)
    return match.operands == [_ANYTHING] and match.dashes is None


def _takes_code(entry: Command) -> bool:
    """Whether a word that is not understood may be a program, and not just one operand too many."""
    return entry.then is not None and entry.effect is None


def _chosen_code(bare: Analysis, probed: Analysis, kind: Kind) -> Iterator[Door]:
    """An operand picks the script, task or code if it brings an effect of running something, or changes which."""
    before = Counter(effect.task for effect in bare.effects if effect.kind is kind and kind is not Kind.UNKNOWN)
    if Counter(effect.task for effect in probed.effects if effect.kind is kind) - before:
        yield Door(_RUNS_CHOSEN_CODE)


def _of_undescribed(command: Invocation) -> Iterator[Door]:
    words = command.argv[1 : command.argv.index(_ANYTHING)]
    if not words or not all(map(SUBCOMMAND.fullmatch, words)):
        yield Door("is a program that Vannevar does not know", is_certain=False)
    for word in sorted(_TELLING_WORDS.intersection(words)):
        yield Door(f"is unknown to Vannevar, and `{word}` may do anything", is_certain=False)
