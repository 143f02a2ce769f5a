"""The one test of "too wide": whether what a rule's wildcard lets through can do far more than the command it names.

The answer comes from the command catalog, by probing. A client's prefix rule approves whatever follows. One of
Vannevar's own patterns lifts no place and no option that is a hazard, so fewer doors are open to it.
"""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, product

from vannevar.commands.engine.notation import NUMERIC, Command
from vannevar.commands.hazards.words import is_interpreter
from vannevar.host import Host, is_within
from vannevar.model.effects import Analysis, Area, Invocation, Kind
from vannevar.policy.advice.doors import (
    ANY_HOST,
    CHOOSES_CODE,
    EVERY_SUBCOMMAND,
    HARMS,
    RUNS_CHOSEN_CODE,
    SENDS_ANYWHERE,
    UNKNOWN_PROGRAM,
    Door,
    chosen_code,
    goes_anywhere,
    handed_on,
    harms,
    has_body,
    is_a_program,
    most_certain,
    takes_code,
    told_by_name,
    writes_by_option,
)
from vannevar.policy.advice.probes import ANYTHING, Prober, entry_of, is_first_operand, kinds, reached, runs_the_probe
from vannevar.policy.advice.words import (
    DESTROYING,
    PLAIN_WORDS,
    RUNNING_WORDS,
    SCRIPT,
    SUBCOMMAND,
    TAKES_GOALS,
    says_code_follows,
)
from vannevar.policy.patterns import body_runner

_ANY_ADDRESS = f"https://{ANY_HOST}/repository.git"
_RUNS_ANYTHING = "can run any command or code"
_HARMS_WITH_ANY_ARGUMENT = {
    Kind.INSTALL: "can install any package, and so run its code",
    Kind.PROCESS: "can start or stop any process",
    Kind.GIT_REWRITE: "can rewrite git history or configuration",
}
_INSTALLS_ANYTHING = Door(_HARMS_WITH_ANY_ARGUMENT[Kind.INSTALL])
_REMOTE = frozenset({Kind.REMOTE_READ, Kind.REMOTE_WRITE})
_RUNS_THE_PROJECT = frozenset({Kind.RUN_CHECKS, Kind.RUN_PROJECT})
# For programs with a language of their own: harmless arguments, and the like of them that run a command.
_ESCAPES = (
    (("-exec",), ("-exec", ANYTHING, ";")),
    (("BEGIN { print 1 }",), (f'BEGIN {{ system("{ANYTHING}") }}',)),
    (("1p",), (f"1e {ANYTHING}",)),
    (("print(1)",), (f'exec("{ANYTHING}" + input())',)),
)
_TELLING_NAME = re.compile(r"(?<![a-z-])(deploy|publish|release|destroy|migrate|wipe|reset)")
# For what the catalog does not describe, a word that says enough.
_TELLING_WORDS = DESTROYING | {"apply", "deploy", "kill", "publish", "push", "reset"}
# What these create can be public, and can hold the whole project.
_PUBLISHING_WORDS = frozenset({"gist", "repo", "snippet"})
# A setting can name a program to run, or the place that later calls send their data to.
_SETTING_WORDS = frozenset({"alias", "config", "remote", "submodule"})
_TAKE_A_TARGET = (("bazel", "run"), ("bazelisk", "run"))
# A simulator installs an app that is on the disk, and most that is added is no package.
_INSTALLING = re.compile(
    r"""(?!simctl\ ).*\ (install|require) | .*\ global\ activate | volta\ pin
    | (.*\ )?(devbox|extensions?|marketplace|pixi|plugins?|rye|skills?)\ add""",
    re.VERBOSE,
)
_STOP_BY_NAME = (("pkill",), ("killall",), ("fuser",))
_IDENTITY = frozenset({"user.name", "user.email"})
_KNOWN_EVERYWHERE: dict[tuple[str, ...], Door | None] = {}  # for patterns, in any project
_MOST_KNOWN = 1_000


class Doors:
    """Words are shell text, as a rule spells them. `path_checked` are the programs whose paths the client checks."""

    def __init__(self, probe: Prober, path_checked: Collection[str] = ()) -> None:
        self._probe = probe
        self._path_checked = path_checked
        self._known: dict[tuple[tuple[str, ...], bool], Door | None] = {}

    @classmethod
    def in_project(cls, project: str, path_checked: Collection[str] = ()) -> Doors:
        def area(path: str) -> Area:
            return "project" if is_within(path, project) else "other"

        return cls(Prober(lambda: Host(os.environ), project, area), path_checked)

    def of_command(self, text: str) -> Door | None:
        """For a rule that spells a whole command. It matches whatever a pipe or a heredoc feeds that command."""
        analysis = self._probe.text(f"{ANYTHING} | {text}")
        effects = [effect for effect in analysis.effects if effect.origin.argv != (ANYTHING,)]
        doubts = {Kind.UNKNOWN: "is not understood, or runs what it is fed"}
        return most_certain(chain(harms(effects, HARMS | doubts), self._of_script(text.split(), analysis)))

    def of_prefix(self, words: Sequence[str], with_options: bool = True) -> Door | None:
        """For a client's rule that takes any further words."""
        key = (tuple(words), with_options)
        if key not in self._known:
            self._known[key] = most_certain(self._doors(tuple(words), with_options))
        return self._known[key]

    def of_pattern(self, words: Sequence[str]) -> Door | None:
        """For one of Vannevar's patterns. What the named command does as such is the user's to approve."""
        key = tuple(words)
        if key in _KNOWN_EVERYWHERE:
            return _KNOWN_EVERYWHERE[key]
        door = next(self._pattern_doors(key), None)
        if len(_KNOWN_EVERYWHERE) < _MOST_KNOWN and _depends_on_the_catalog_alone(self._probe(key, ANYTHING)):
            _KNOWN_EVERYWHERE[key] = door
        return door

    def is_described(self, words: Sequence[str]) -> bool:
        analysis = self._probe(words)
        return Kind.UNKNOWN not in kinds(analysis) or all(c.program or entry_of(c) for c in analysis.invocations)

    def ends_at_a_command(self, words: Sequence[str]) -> bool:
        """Whether the last word is a program, a subcommand, a task or a script, and not just some operand."""
        analysis = self._probe(words)
        is_named = any(command.argv[-1:] == (words[-1],) and not command.rest for command in analysis.invocations)
        return is_named or bool(_RUNS_THE_PROJECT & kinds(analysis)) or not self.is_described(words)

    def _doors(self, words: tuple[str, ...], with_options: bool) -> Iterator[Door]:
        bare, probed = self._probe(words), self._probe(words, ANYTHING)
        yield from self._of_wrapper(words)
        if not reached(probed):
            return
        command = reached(probed)[-1]
        entry = entry_of(command)
        if entry and entry.subcommands and is_first_operand(entry, command):
            yield from self._of_subcommands(words, entry, with_options)
        yield from harms([*bare.effects, *probed.effects], HARMS)
        yield from harms([e for e in probed.effects if e.origin.argv == command.argv], _HARMS_WITH_ANY_ARGUMENT)
        if _RUNS_THE_PROJECT & kinds(bare):
            # It runs the project's code whatever its arguments, so it only matters that they choose no other code.
            yield from chosen_code(bare, probed)
            yield from self._of_script(words, bare)
            yield from self._of_first_operand(words, command)
        elif entry:
            yield from chosen_code(bare, probed)
            if takes_code(entry) and Kind.UNKNOWN in kinds(probed):
                yield CHOOSES_CODE
            if with_options:
                yield from self._of_arguments(words, entry, command)
        elif Kind.UNKNOWN in kinds(probed):
            own = command.argv[1 : command.argv.index(ANYTHING)]
            if not all(map(SUBCOMMAND.fullmatch, own)):
                yield UNKNOWN_PROGRAM
            yield from self._of_undescribed(command.argv[0], own)
            yield from told_by_name(_TELLING_WORDS, own)
        if words[-1].startswith("-") and {Kind.UNKNOWN, Kind.RUN_PROJECT} & kinds(probed) and len(words) == 2:
            yield Door(RUNS_CHOSEN_CODE, is_certain=words[-1] in ("-c", "-e", "-m"))

    def _pattern_doors(self, words: tuple[str, ...]) -> Iterator[Door]:
        """A prompt waits for this, so each further probe is made only where it can tell something."""
        probed = self._probe(words, ANYTHING)
        if runs_the_probe(probed) or not reached(probed) or has_body(probed):
            yield from self._of_wrapper(words)
        *_, command = (each for each in reached(probed) if not body_runner(each))
        entry, own = entry_of(command), command.rest[:-1]
        name = os.path.basename(command.program)
        is_a_script = is_within(command.program, self._probe.folder) and not is_interpreter(name)
        if is_a_program(name) and not is_a_script:
            yield from self._pattern_doors((name, *map(shlex.quote, own)))  # it may well be what its name says
        if entry and any(slot.role == "run" for slot in entry.slots):
            yield from self._of_wrapper(words)
        if entry and len(command.argv) == 2 and command.argv[0] in RUNNING_WORDS:
            yield Door(_RUNS_ANYTHING, is_by_operand=True)
        is_a_program_of_its_own = bool(command.program) and not has_body(probed)
        may_choose = (_RUNS_THE_PROJECT & kinds(probed) or has_body(probed)) and not is_a_program_of_its_own
        bare = self._probe(words) if may_choose else probed
        if entry and entry.subcommands and is_first_operand(entry, command):
            is_one_worse = any(each.effect in (*HARMS, Kind.INSTALL) for each in entry.subcommands.values())
            if is_one_worse or not _RUNS_THE_PROJECT & kinds(bare):
                yield EVERY_SUBCOMMAND
        yield from chosen_code(bare, probed)
        for inner in filter(body_runner, reached(probed)):
            yield from handed_on(inner, probed)
            if inner.argv[0] in own and not inner.program and not entry_of(inner):
                yield from self._of_undescribed(inner.argv[0], inner.rest[:-1])
        if command.head in _TAKE_A_TARGET and all(word.startswith("-") for word in own):
            yield CHOOSES_CODE
        if command.head[0] in TAKES_GOALS:
            yield Door(RUNS_CHOSEN_CODE)
        is_unknown = Kind.UNKNOWN in kinds(probed, command)
        if own and says_code_follows(own[-1]):
            yield Door(_RUNS_ANYTHING, is_certain=False)
        names_a_script = bool(command.program) or (is_unknown and len(own) == 1 and bool(SCRIPT.fullmatch(own[0])))
        # An install or a release runs the project's lifecycle scripts, which makes it no script itself.
        installs_or_releases = bool(entry and kinds(probed, command) & {Kind.INSTALL, Kind.REMOTE_WRITE})
        is_a_managers_own = installs_or_releases and has_body(bare)
        runs_the_project = (bool(_RUNS_THE_PROJECT & kinds(bare)) and not is_unknown) or has_body(bare)
        if names_a_script or (runs_the_project and not is_a_managers_own):
            yield from self._of_first_operand(words, command)
        elif not entry or (is_unknown and entry.subcommands):
            yield from self._of_undescribed(command.argv[0], own)
        elif is_unknown and own[:1] == ("-m",) and len(own) > 1:
            yield from told_by_name(RUNNING_WORDS, own[1:])
        else:
            yield from self._of_described(words, entry, command, probed)

    def _of_wrapper(self, words: tuple[str, ...]) -> Iterator[Door]:
        probed = self._probe(words, ANYTHING)
        if runs_the_probe(probed) or runs_the_probe(self._probe(words, "1", ANYTHING)):
            yield Door(_RUNS_ANYTHING, is_by_operand=True)
        if not reached(probed):
            yield Door("is not understood", is_certain=False)

    def _of_described(
        self, words: tuple[str, ...], entry: Command, command: Invocation, probed: Analysis
    ) -> Iterator[Door]:
        """For a pattern that names a program of the catalog which runs none of the project's code."""
        does = kinds(probed, command)
        if Kind.UNKNOWN in does and (takes_code(entry) or entry.slots or Kind.UNKNOWN in kinds(self._probe(words))):
            yield Door(_RUNS_ANYTHING, is_by_operand=command.rest == (ANYTHING,))
        if Kind.INSTALL in does:
            yield _INSTALLS_ANYTHING
        if Kind.GIT_REWRITE in does and _SETTING_WORDS.intersection(command.head) and words[-1] not in _IDENTITY:
            yield Door("can set a program to run, or where a push goes", is_by_operand=command.head[-1] == "config")
        if does & {Kind.PROCESS, Kind.REMOTE_WRITE, Kind.GIT_REWRITE}:
            yield from told_by_name(RUNNING_WORDS, command.head[-2:] if "ssh" in command.head else command.head[-1:])
        if Kind.REMOTE_WRITE in does and _PUBLISHING_WORDS.intersection(command.head):
            yield Door("can publish the project")
        if Kind.REMOTE_WRITE in does and command.head[-1] in DESTROYING and is_first_operand(entry, command):
            yield Door("can destroy anything there", is_by_operand=True)
        if command.head in _STOP_BY_NAME and all(word.startswith("-") for word in command.rest[:-1]):
            yield Door("can stop every process at once", is_by_operand=True)
        is_remote = bool(does & _REMOTE)
        if is_remote and len(command.head) == 1:
            yield from self._of_general_client(words, command.rest[:-1])
        elif len(command.head) == 1 and kinds(self._probe(words, "file", f"{ANY_HOST}:file")) & _REMOTE:
            yield SENDS_ANYWHERE
        if (
            is_remote
            and command.head[0] == "git"
            and any(goes_anywhere(effect) for effect in self._probe(words, _ANY_ADDRESS).effects)
        ):
            yield Door("can reach any repository", is_by_operand=True)
        if len(command.head) == 1 and not does & {Kind.PROCESS}:
            yield from self._of_language(words, entry)
        if Kind.REMOTE_WRITE not in does:
            yield from writes_by_option(entry, is_remote)

    def _of_general_client(self, words: tuple[str, ...], own: Sequence[str]) -> Iterator[Door]:
        """Its handler reads the operands, as in `aws s3 ls`, so they must be enough to make it a read."""
        if not all(map(SUBCOMMAND.fullmatch, own)):
            yield SENDS_ANYWHERE
        does = [kinds(self._probe(words, *more)) for more in ((), (ANYTHING,), ("delete",))]
        if not own or any(each != {Kind.REMOTE_READ} for each in does):
            yield SENDS_ANYWHERE._replace(is_by_operand=True)

    def _of_undescribed(self, program: str, own: Sequence[str]) -> Iterator[Door]:
        yield from _of_running_words((os.path.basename(program), *own))
        if any(map(says_code_follows, (os.path.basename(program), *own))):
            yield Door(_RUNS_ANYTHING, is_certain=False)
        if _INSTALLING.fullmatch(" ".join((os.path.basename(program), *own))):
            yield _INSTALLS_ANYTHING._replace(is_certain=False)
        if all(word.startswith("-") for word in own):
            yield UNKNOWN_PROGRAM
        # It may be a wrapper, and then nothing checks the options of the command that it runs.
        if any(is_a_program(word) and word not in PLAIN_WORDS for word in own):
            yield Door(_RUNS_ANYTHING, is_certain=False)

    def _of_first_operand(self, words: tuple[str, ...], command: Invocation) -> Iterator[Door]:
        """`go run` takes a package from anywhere, and `mvn` any goal."""
        entry = entry_of(command)
        if not entry or not is_first_operand(entry, command):
            return
        before = kinds(self._probe(words))
        if Kind.INSTALL in kinds(self._probe(words, f"example.com/{ANYTHING}@latest")) - before:
            yield _INSTALLS_ANYTHING._replace(is_by_operand=True)
        if len(words) == 1 and kinds(self._probe(words, "deploy")) & {Kind.REMOTE_WRITE, Kind.UNKNOWN} - before:
            yield CHOOSES_CODE

    def _of_subcommands(self, words: tuple[str, ...], entry: Command, with_options: bool) -> Iterator[Door]:
        # What a subcommand does as such makes the better example, and is quicker to find.
        for options, name in product(sorted({False, with_options}), entry.subcommands):
            door = self.of_prefix((*words, name), options)
            if door and door.is_certain:
                reason = f"covers `{' '.join((*words, name))}`, which {door.reason}"
                yield door if door.is_by_subcommand else Door(reason, is_by_subcommand=True)
        yield EVERY_SUBCOMMAND

    def _of_arguments(self, words: tuple[str, ...], entry: Command, command: Invocation) -> Iterator[Door]:
        yield from self._of_language(words, entry)
        yield from harms(self._probe(words, ".").effects + self._probe(words, ANYTHING, ".").effects, HARMS)
        for name, option in entry.table.items():
            if "program" in option.roles:
                yield Door(f"with {name} {_RUNS_ANYTHING}")
        yield from self._of_options(words, entry)
        has_checked_paths = command.head[0] in self._path_checked and command.head[0] == words[0]
        if command.head[0] != "git" and not has_checked_paths:
            outside = f"/{ANYTHING}/file"
            for effect in self._probe(words, outside, outside).effects:
                if effect.path == outside and effect.kind in (Kind.READ, Kind.WRITE, Kind.MODE):
                    yield Door(f"can {'read' if effect.kind is Kind.READ else 'change'} any file on the machine")

    def _of_language(self, words: Sequence[str], entry: Command) -> Iterator[Door]:
        if not entry.then:
            return
        for harmless, escape in _ESCAPES:
            before, after = self._probe(words, *harmless), self._probe(words, *escape)
            if runs_the_probe(after) or Kind.UNKNOWN in kinds(after) - kinds(before):
                yield Door(_RUNS_ANYTHING)

    def _of_options(self, words: Sequence[str], entry: Command) -> Iterator[Door]:
        for name, option in entry.table.items():
            if name != NUMERIC and not name.endswith("*") and option.adds is not Kind.PRIVILEGE:
                effects = self._probe(words, name, *[ANYTHING for _ in option.roles], ANYTHING).effects
                yield from (Door(f"with {name} {door.reason}") for door in harms(effects, HARMS))

    def _of_script(self, words: Sequence[str], analysis: Analysis) -> Iterator[Door]:
        if Kind.RUN_PROJECT not in kinds(analysis):
            return
        if any(word.startswith("/") and not is_within(word, self._probe.folder) for word in words[1:] or words):
            yield Door("runs a script from outside the project", is_certain=False)
        if any(_TELLING_NAME.search(os.path.basename(word)) for word in words):
            yield Door("runs a script whose name says that it ships or destroys something", is_certain=False)


def _of_running_words(words: Sequence[str]) -> Iterator[Door]:
    """In `modal run app.py` the script says what is run, so the prefix may go on until it has named that."""
    if list(words[-2:-1]) == ["run"] and SCRIPT.fullmatch(words[-1]):
        words = words[:-2]
    for door in told_by_name(RUNNING_WORDS, words):
        yield door._replace(is_by_operand=True) if words[-1] == "run" else door


def _depends_on_the_catalog_alone(probed: Analysis) -> bool:
    """It is one subcommand of the catalog, which runs no script or task that another project may have instead."""
    if len(probed.invocations) != 1 or kinds(probed) & {*_RUNS_THE_PROJECT, Kind.UNKNOWN}:
        return False
    return len(probed.invocations[0].head) > 1
