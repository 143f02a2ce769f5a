"""One run of a known program, as its handler sees it.

A handler asks what was given and what is there, and records what the program does. It never sees the effects so far.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from vannevar.commands.engine.foreign_paths import other_meaning
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.programs import known_name
from vannevar.commands.engine.recorder import absolute
from vannevar.commands.engine.roles import ROLES
from vannevar.commands.engine.searches import Found
from vannevar.commands.engine.state.git_state import restores_from_git
from vannevar.commands.hazards.safer import safer_way
from vannevar.host.git import find_repository
from vannevar.host.secrets import is_secret
from vannevar.model import limits
from vannevar.model.effects import Check, Effect, Kind, Selection
from vannevar.shell.values import (
    ANY,
    SILENT,
    Globbed,
    Stream,
    is_known,
    is_unbounded,
    sampled,
    shown,
)
from vannevar.shell.walker import run_shell
from vannevar.shell.world import Context

if TYPE_CHECKING:
    from vannevar.commands.engine.dispatcher import Dispatcher

TREE = Selection()
_IN_A_FOLDER = frozenset({Kind.GIT_READ, Kind.GIT_LOCAL, Kind.GIT_REWRITE, Kind.RUN_CHECKS, Kind.RUN_PROJECT})
_SERVERS_CLIENTS = ("cloud.", "containers.", "databases.", "network.")  # folders of the catalog
_RUNS_A_PROGRAM = re.compile(r"--?(exec|execdir|toolexec|vettool|eval|command)(?==|$)")
_URL = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_ROUTE = re.compile(r"(/api|/v\d+)(/\w[\w.-]*)*/?(\?[\w=&,-]*)?", re.ASCII)  # of a web service


class Call:
    def __init__(self, dispatcher: Dispatcher, context: Context, match: Match) -> None:
        self._dispatcher = dispatcher
        self._recorder = recorder = dispatcher.recorder
        self.host = recorder.host  # the disk and git, as they are now
        self.area = recorder.area  # says whose a real path is
        self.overlay = recorder.overlay  # the disk, as the command has left it so far
        self.git = recorder.git  # what the command has done to its repositories so far
        self.searches = recorder.searches  # the values that stand for the results of `find` and its kin
        self.written = recorder.written  # what the command has put into files so far
        self.pipes: Mapping[str, Stream] = dispatcher.pipes  # what each process substitution prints, by its path
        self.whole_command = recorder.command
        self.origin = context.origin
        self.context = context
        self.match = match
        self.name = context.origin.head[0]  # without its folder
        self.operands = match.operands
        self.stdin = context.stdin
        self.cwd = context.cwd  # an option such as -C changes it
        self.effect = match.command.effect  # a handler may change it; it is recorded afterwards
        self.output = match.command.prints
        self.is_heard = context.state.output is not None  # otherwise `output` need not be worked out

    # What was given

    def has(self, *names: str) -> bool:
        """Whether any of these options was given, under any of its spellings."""
        return not self.origin.options.isdisjoint(names)

    def values(self, *names: str) -> list[str]:
        return self.match.values(*names) if self.has(*names) else []

    def value(self, *names: str) -> str | None:
        """The last value given to any of these options."""
        return next(reversed(self.values(*names)), None)

    def around_dashes(self) -> tuple[list[str], list[str]]:
        """The operands before `--`, and those after it."""
        at = len(self.operands) if self.match.dashes is None else self.match.dashes
        return self.operands[:at], self.operands[at:]

    def variable(self, name: str) -> list[str]:
        """The values that the command itself may have given to a variable."""
        return [" ".join(binding) for binding in self.context.state.variables.get(name, ())]

    # What it does

    def does(self, kind: Kind, detail: str = "", option: Sequence[str] = ()) -> None:
        """Record an effect that is not on a file. A pattern must spell `option` to approve a destructive one."""
        effect = Effect(kind, self.origin, detail, option=tuple(option))
        if kind is Kind.DISCARD:
            elsewhere = self.effect is Kind.REMOTE_WRITE or self.match.command.module.startswith(_SERVERS_CLIENTS)
            effect = effect._replace(elsewhere=elsewhere, safer=safer_way(self.origin.head, elsewhere))
        self.record(effect, "." if kind in _IN_A_FOLDER else None)

    def record(self, effect: Effect, path: str | None = None) -> None:
        """Record an effect with facts that `does` and `touch` cannot give; with a path, at each place it leads to."""
        if path is None:
            self._recorder.add(effect)
            return
        self._recorder.touch(effect, path, self.cwd)
        if not effect.guess and (meaning := other_meaning(path)) and not self.exists(path):
            self.record(Effect(Kind.UNKNOWN, self.origin, f"{meaning}: {shown(path)}", beyond_patterns=True))

    def unknown(self, detail: str, value: str = "") -> None:
        """Record what cannot be followed. Where `value` is only partly known, no pattern approves the call."""
        self._recorder.unknown(detail, self.origin, value)

    def touch(self, kind: Kind, path: str, selection: Selection | None = None, option: Sequence[str] = ()) -> None:
        """Record an effect on a path and, given a selection, on the entries below it."""
        self.record(Effect(kind, self.origin, selection=selection, option=tuple(option)), path)

    def read(self, *paths: str, selection: Selection | None = None) -> None:
        """Record that files are read, by a program for which `-` is its input."""
        is_recursive = selection is not None and selection.max_depth != 0
        for path in paths:
            if isinstance(path, Globbed) and not is_recursive and self.is_folder(path):
                self.use("entry", path)  # it fails on a folder that a wildcard swept up
            elif path != "-":
                self.touch(Kind.READ, path, selection)

    def fill_from_input(self, path: str, appends: bool = False, waits: bool = False) -> None:
        """Record what a file holds, and what is lost, once the program has copied its input into it.

        A program that `waits` opens the file only when its input has ended.
        """
        feeders = self._recorder.log.last_invocations(2)
        if not appends and (self.stdin == SILENT or any(restores_from_git(feeder.argv) for feeder in feeders)):
            self.use("replace", path)
        else:
            self._dispatcher.writing(path, self.context, appends, waits)(self.stdin)

    def prints_unless_it_fails(self, stream: Stream) -> None:
        """For a program that prints a path and can fail for reasons which cannot be foreseen."""
        self.output = self._dispatcher.unless_it_fails(stream)

    def sets(self, name: str, value: str) -> None:
        """Record that the program sets a variable for what it runs."""
        self._dispatcher.assigned(name, value, True, self.context)

    def use(self, role: str, *values: str, option: Sequence[str] = ()) -> None:
        """Give each value a role, as the notation does."""
        for value in values:
            ROLES[role](self, value, option)

    def guess_paths(
        self, words: Iterable[str], kinds: Iterable[Kind] = (Kind.READ, Kind.WRITE), always: bool = False
    ) -> None:
        """Check as a path whatever in these words could be one; unless `always`, only as a guess."""
        for word in words:
            for path in filter(self._may_be_path, _pieces(word)):
                for kind in kinds:
                    self.record(Effect(kind, self.origin, guess=not always), path)

    def _may_be_path(self, text: str) -> bool:
        if not 0 < len(text) <= limits.PATH_CHARACTERS or _URL.match(text):
            return False
        if (route := _ROUTE.fullmatch(text)) and not self.exists(route[1]) and not self.was_changed(route[1]):
            return False
        is_prose = re.search(r"\s", text) and not text.startswith(("/", "~/", "../")) and not self.exists(text)
        return not is_prose or is_unbounded(text[0])

    def guess_program(self, word: str) -> None:
        """Check a word that, to a program which is not described, could be an option that runs another."""
        if option := _RUNS_A_PROGRAM.match(word):
            self.use("program", word, option=(option[0],))

    # What it runs

    def run(
        self,
        argv: Sequence[str],
        environment: Mapping[str, str] | None = None,
        stdin: Stream | None = None,
        routine: bool = False,
    ) -> Stream:
        """Judge a program that this one starts. `routine` lets a pattern for this one approve that too."""
        if not argv:
            return self.output
        origin = self.origin
        context = self._inner(environment or {}, stdin)
        return self._dispatcher.run(
            context._replace(origin=origin._replace(argv=tuple(argv), head=(), parent=origin, routine=routine))
        )

    def run_shell(
        self,
        program: str,
        arguments: Sequence[str] = (),
        script: str = "sh",
        environment: Mapping[str, str] | None = None,
        routine: bool = False,
    ) -> Stream:
        """Judge shell text that this program hands to a shell, with `script` as `$0`."""
        if is_unbounded(program):
            return self.runs_unknown_code(program)
        context = self._inner(environment or {}, None)
        state = context.state.child(tuple(arguments)).assign("0", [(script,)]).assign("BASH_SOURCE", [(script,)])
        return run_shell(self.searches.reparsed(program), self._dispatcher, context._replace(state=state), routine)

    def runs_unknown_code(self, program: str) -> Stream:
        self._dispatcher.runs_unknown_code(program, self.origin)
        return Stream((ANY,))

    def program_text(self, text: str) -> str | None:
        """An inline program, ready to be read; None, with the cause recorded, where it is not known."""
        program = sampled(text)
        if program is None:
            self.runs_unknown_code(text)
        return program

    def known_name(self, program: str) -> str:
        """The bare name by which a program given as a path may be judged; "" if it lies in no folder of tools."""
        return known_name(self._recorder, program, self.cwd)

    def through(self, check: Check) -> AbstractContextManager[None]:
        """What is recorded inside the block is the body of this task."""
        return self._recorder.log.through(check)

    @contextmanager
    def watching(self) -> Iterator[set[Kind]]:
        """Gives a set that, after the block, holds the kinds of effect recorded in it."""
        kinds: set[Kind] = set()
        start = len(self._recorder.log)
        yield kinds
        kinds.update(effect.kind for effect in self._recorder.log.since(start))

    def step(self) -> None:
        """Count one piece of work against the limits."""
        self._dispatcher.step()

    def _inner(self, environment: Mapping[str, str], stdin: Stream | None) -> Context:
        state = self.context.state._replace(
            folders=(self.cwd,), exported=self.context.state.exported.union(environment)
        )
        for name, value in environment.items():
            self._dispatcher.assigned(name, value, True, self.context._replace(state=state))
            state = state.assign(name, [(value,)])
        return Context(self.origin, state, stdin or self.stdin, self.context.depth + 1)

    # What is there

    def absolute(self, path: str) -> str:
        return absolute(path, self.cwd)

    def places(self, path: str, follow: bool = True) -> list[str]:
        """The real paths that a path may lead to by now; none where it is not known."""
        return self._recorder.places(path, self.cwd, follow)

    def exists(self, path: str) -> bool:
        return any(map(self.host.exists, self.places(path, follow=False)))

    def content(self, path: str) -> Stream:
        """What reading a file or a process substitution may give."""
        return self._dispatcher.content(
            path, self.context._replace(state=self.context.state._replace(folders=(self.cwd,)))
        )

    def is_folder(self, path: str) -> bool:
        return any(map(self.overlay.is_folder, self.places(path)))

    def is_in_project(self, path: str) -> bool:
        """Whether it is known, and leads nowhere else."""
        return {self.area(place) for place in self.places(path)} == {"project"}

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores it."""
        repositories = ((find_repository(self.host, os.path.dirname(place)), place) for place in self.places(path))
        return any(repository and repository.ignored([place]) for repository, place in repositories)

    def was_changed(self, path: str) -> bool:
        """Whether an earlier part of the command may have written it."""
        return any(map(self.overlay.was_changed, self.places(path)))

    def was_moved_away(self, place: str) -> bool:
        """Whether the last thing done to this real path was to move its entry elsewhere."""
        return self._recorder.log.last_change(place) is Kind.MOVE

    def found(self, root: str, selection: Selection) -> str:
        """A value that stands for `root` or any selected entry below it, for a command that prints such paths."""
        search = Found(self.absolute(root), selection, None if root.startswith("/") else self.cwd)
        return self.searches.hole(search) if is_known(search.root) else ANY

    def file_text(self, path: str, exactly: bool = True) -> str | None:
        """The text of a script or manifest when this call reaches it; None if there is no such file.

        Where an earlier part of the command may have changed it, that is recorded as unknown. Unless `exactly`, a
        change that git or an archive may have made to the whole tree is let pass.
        """
        places = self.places(path)
        if len(places) != 1 or self.was_changed(path) or (exactly and self.overlay.may_be_rewritten(places[0])):
            detail = f"depends on {shown(path)}, which may have changed by then"
            self.record(Effect(Kind.UNKNOWN, self.origin, detail, beyond_patterns=True, inexcusable=True))
            return None
        return self.host.text(places[0])

    def script_text(self, path: str) -> str | None:
        """As `file_text`, but None for a file that is not ours to look into."""
        is_ours = all(self.area(place) != "other" and not is_secret(place) for place in self.places(path))
        return self.file_text(path) if is_ours and not is_secret(self.absolute(path)) else None

    def nearest(self, *names: str) -> str | None:
        """The path of the nearest file with one of these names, in the working directory or above it."""
        places = self.places(".")
        folder = places[0] if places else None
        while folder:
            for path in (os.path.join(folder, name) for name in names):
                holder, name = os.path.split(path)
                if self.host.exists(path) or name in self.overlay.changed_names(holder):
                    return path
            folder = os.path.dirname(folder) if folder != "/" else None
        return None


def _pieces(word: str) -> set[str]:
    """The parts of a word that a program might take for a path."""
    value = word.partition("=")[2]
    if word.startswith("--"):
        pieces = [value]
    elif word.startswith("-"):
        pieces = [value, word[2:]]
    else:
        pieces = [word, value]
    return {piece.removeprefix("@").removeprefix("file://") for piece in pieces}
