"""Finds the effects of a Bash command: the world that the shell walker reports to."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import takewhile
from typing import TYPE_CHECKING

from vannevar.commands import catalog
from vannevar.commands.engine.arguments import guess_words, run_described
from vannevar.commands.engine.built_programs import run_built, sources_of
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.downloads import follow_downloads, holds_download
from vannevar.commands.engine.losses.emptying import Emptying
from vannevar.commands.engine.losses.failures import losses_on_failure
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import Command
from vannevar.commands.engine.programs import known_name, run_file, script_texts
from vannevar.commands.engine.recorder import Recorder
from vannevar.commands.engine.state.git_state import restores_from_git
from vannevar.model import limits
from vannevar.model.effects import READING_KINDS, Effect, Invocation, Kind, Purpose
from vannevar.shell import globs
from vannevar.shell.state import UNSET, Bindings, State
from vannevar.shell.values import (
    ANY,
    DOWNLOAD,
    FORGE_TOKEN,
    SECRET,
    SILENT,
    UNKNOWN_OUTPUT,
    Stream,
    is_known,
    shown,
)
from vannevar.shell.walker import run_shell
from vannevar.shell.world import Context, Disk

if TYPE_CHECKING:
    from vannevar.commands.own_programs import OwnPrograms

_UNDESCRIBED = Command("", operands="own*", options_first=True)
_FIRST_PIPE = 63
_EXPORTED = frozenset({"HOME", "TMPDIR"})
_NOT_FOLLOWED = (Kind.UNKNOWN, Kind.RUN_PROJECT, Kind.INSTALL)
_MAY_HIDE_A_HAZARD = (
    *_NOT_FOLLOWED,
    Kind.REMOTE_READ,
    Kind.REMOTE_WRITE,
    Kind.PROCESS,
    Kind.PRIVILEGE,
    Kind.GIT_REWRITE,
)
_SUBCOMMAND = re.compile(r"[a-z][a-z-]+")
_NAMES_A_SHELL = re.compile(r"""\$\{?(SHELL|BASH)\b|^"?\$(0|\((which|command -v) (ba|z)?sh\))""")
_ACTIVATION = re.compile(r"(.*)/bin/activate")
# The plugin's slash command, which a nested client would take for typed, and the hook that serves it.
_TYPED_COMMAND = re.compile(r"""(^|[\s"'=])/vannevar(:vannevar)?(\s|$)|vannevar-hook\.sh$""")
_NETWORK_DEVICE = re.compile(r"/dev/(tcp|udp)/")


class Dispatcher:
    def __init__(
        self, recorder: Recorder, own_programs: OwnPrograms | None = None, assumes_failures: bool = False
    ) -> None:
        self.recorder = recorder
        self.host = recorder.host
        self.disk: Disk = recorder.overlay
        self.pipes: dict[str, Stream] = {}  # what each process substitution prints, by its path
        self._emptying = Emptying(recorder)
        self._own_programs = own_programs
        self._assumes_failures = assumes_failures
        self._has_met_fallible = False
        self._steps = 0
        self._words = 0
        self._doubtful = 0
        self._earlier_git_runs = self.host.git_runs

    def analyse(self, command: str, cwd: str) -> None:
        known: dict[str, Bindings] = {"TMPDIR": UNSET, "HOME": ((self.host.home,),), "@": UNSET}
        for name in ("TMPDIR", "CDPATH"):
            if value := self.host.variable(name):
                known[name] = ((value,),)
        state = State((cwd,), known, _EXPORTED)
        self.recorder.command = command
        run_shell(command, self, Context(Invocation((), command, (0, len(command))), state, SILENT, depth=0))
        if self._has_met_fallible and not self._assumes_failures and not self.recorder.log.kinds <= READING_KINDS:
            failing = Recorder(self.host, self.recorder.area)
            Dispatcher(failing, self._own_programs, assumes_failures=True).analyse(command, cwd)
            for effect in losses_on_failure(failing.log.since(0), self.recorder.log.since(0), self.host):
                self.recorder.add(effect)

    def unless_it_fails(self, stream: Stream) -> Stream:
        self._has_met_fallible = True
        return stream._replace(unless_it_fails=self._assumes_failures)

    def run(self, context: Context) -> Stream:
        self.step()
        limits.check(context.depth, limits.NESTING, "levels of nesting")
        argv = context.origin.argv
        self._words += len(argv)
        limits.check(self._words, limits.WORDS, "words in all commands")
        program = argv[0] if "/" not in argv[0] else known_name(self.recorder, argv[0], context.cwd)
        described = catalog.describe(program)
        is_built_in = described is not None
        if self._own_programs and not is_built_in:
            described = self._own_programs.find(program, argv[0], context.cwd, self.recorder)
        match = Match(described or _UNDESCRIBED, argv[1:])
        origin = Invocation(
            argv,
            context.origin.text,
            context.origin.span,
            head=(argv[0].rpartition("/")[2], *match.subcommands),
            rest=match.rest,
            options=frozenset([name for given in match.given for name in given.option.names]),
            program="" if program else os.path.normpath(os.path.join(context.cwd, argv[0])),
            built_from=() if described else sources_of(self.recorder, context),
            parent=context.origin.parent,
            routine=context.origin.routine,
            secrets=match.secrets() if is_built_in else match.secrets() + catalog.secrets_in(argv),
        )
        self.recorder.log.add_invocation(origin)
        call = Call(self, context._replace(origin=origin), match)
        if SECRET in "".join(argv):
            self._passes_on_a_secret(call)
        earlier = len(self.recorder.log)
        if not described:
            _run_undescribed(call, argv)
        elif match.only_asks_for_help:
            call.does(Kind.MACHINE_READ)
            return UNKNOWN_OUTPUT
        else:
            run_described(call)
        self._look_again(call, [effect for effect in self.recorder.log.since(earlier) if effect.origin is origin])
        return call.output

    def _passes_on_a_secret(self, call: Call) -> None:
        if FORGE_TOKEN not in "".join(call.origin.argv):
            self.recorder.uses_inherited_variable(call.origin)
            return
        from vannevar.commands.forge_token import read_of_the_forge  # few calls need it

        if read := read_of_the_forge(call):
            self.recorder.add(read)
        else:
            self.recorder.exposes_forge_token(call.origin)

    def _look_again(self, call: Call, own_effects: list[Effect]) -> None:
        """Add what only a command's effects, taken together, show or leave open."""
        argv = call.origin.argv
        words = "".join(argv)
        if self.recorder.written.downloads or holds_download(call.stdin) or holds_download(call.output):
            follow_downloads(call, own_effects)
        kinds = {effect.kind for effect in own_effects}
        if Kind.READ in kinds and Kind.WRITE in kinds:
            self._emptying.check_outputs(own_effects)
        if not kinds.isdisjoint(_NOT_FOLLOWED) and ("vannevar" in words or "claude-audit" in words):
            _look_for_vannevar(call, argv)
        if not kinds.isdisjoint(_MAY_HIDE_A_HAZARD):
            from vannevar.commands.hazards.guess import look_for_hazards  # a harmless call never loads it

            self._doubtful += 1
            limits.check(self._doubtful, limits.DOUBTFUL_COMMANDS, "commands that are not plainly harmless")
            if any(map(_TYPED_COMMAND.search, (*argv, *call.stdin.values))):
                call.does(Kind.GUARD, "gives Vannevar a command that only the user may type")
            look_for_hazards(call, kinds, self.recorder.log.last_read())

    def step(self) -> None:
        self.host.check_time()
        self._steps += 1
        limits.check(self._steps, limits.COMMANDS, "commands")
        limits.check(self.host.git_runs - self._earlier_git_runs, limits.GIT_QUESTIONS, "questions to git")

    def unknown(self, detail: str, origin: Invocation, value: str = "") -> None:
        self.recorder.unknown(detail, origin, value)

    def runs_unknown_code(self, program: str, origin: Invocation) -> None:
        if DOWNLOAD in program:
            safer = "Save it to a file and read it. Then run that file in a call of its own."
            self.recorder.add(
                Effect(Kind.CATASTROPHE, origin, "runs a download or decoded text as a program", safer=safer)
            )
        self.unknown("runs inline code that cannot be followed" if is_known(program) else "runs code", origin, program)

    def fork_bomb(self, origin: Invocation) -> None:
        self.recorder.add(Effect(Kind.CATASTROPHE, origin, "starts copies of itself without end"))

    def reparsed(self, value: str) -> str:
        return self.recorder.searches.reparsed(value)

    def pipe(self, stream: Stream) -> str:
        path = f"/dev/fd/{_FIRST_PIPE + len(self.pipes)}"
        self.pipes[path] = stream
        return path

    def builtin(self, origin: Invocation) -> None:
        self.recorder.log.add_invocation(origin._replace(head=origin.argv[:1], rest=origin.argv[1:]))
        if FORGE_TOKEN in "".join(origin.argv):
            self.recorder.exposes_forge_token(origin)

    def background(self, origin: Invocation) -> None:
        self.recorder.add(Effect(Kind.PROCESS, origin, "is left running in the background", purpose=Purpose.BACKGROUND))

    def redirected(self, kind: Kind, path: str, context: Context, appends: bool = False) -> Stream:
        if _NETWORK_DEVICE.match(path):
            self.recorder.add(Effect(Kind.REMOTE_WRITE, context.origin, "opens a connection", beyond_patterns=True))
            return Stream((DOWNLOAD,))
        if SECRET in path and kind is not Kind.LIST:  # an error message would print it
            self.unknown("opens a path", context.origin, path)
        if kind is Kind.WRITE and not path.startswith("/dev/") and restores_from_git(context.origin.argv):
            kind = Kind.REPLACE
        self.recorder.touch(
            Effect(kind, context.origin, purpose=Purpose.APPEND if appends else None), path, context.cwd
        )
        return self.content(path, context) if kind is Kind.READ else UNKNOWN_OUTPUT

    def content(self, path: str, context: Context) -> Stream:
        """What reading a path may give."""
        if path in ("/dev/null", "/dev/stdin"):
            return SILENT if path == "/dev/null" else context.stdin
        if path in self.pipes or not self.recorder.overlay.revision:
            return self.pipes.get(path, UNKNOWN_OUTPUT)
        places, written = self.recorder.places(path, context.cwd), self.recorder.written
        if written.is_download(places):
            return Stream((DOWNLOAD,))
        texts = written.texts(places)
        return Stream((ANY, *texts), exact=True) if texts else UNKNOWN_OUTPUT

    def feeding(self) -> AbstractContextManager[None]:
        return self._emptying.feeding()

    def writing(self, path: str, context: Context, appends: bool, waits: bool = False) -> Callable[[Stream], None]:
        check_for_loss = None if appends else self._emptying.begin(path, context, waits)
        places = self.recorder.places(path, context.cwd)

        def receive(content: Stream) -> None:
            if check_for_loss:
                check_for_loss(content)
            for place in places:
                self.recorder.written.note(place, content, appends)

        return receive

    def matches(self, pattern: str, context: Context) -> list[str]:
        if not pattern.startswith("/") and not is_known(context.cwd):
            return [ANY]
        fixed = list(takewhile(lambda component: not globs.has_wildcard(component), pattern.split("/")))
        listed = ("/".join(map(globs.unescape, fixed)) or "/") if fixed else "."
        self.recorder.touch(Effect(Kind.LIST, context.origin), listed, context.cwd)
        found = self.recorder.overlay.glob(pattern, context.cwd)
        for folder in {os.path.dirname(path.rstrip("/")) for path in found} - {""}:
            self.recorder.touch(Effect(Kind.LIST, context.origin), folder, context.cwd)
        return found

    def is_untouched(self, path: str, context: Context) -> bool:
        named, overlay = os.path.join(context.cwd, path), self.recorder.overlay
        return is_known(named) and not (overlay.revision and any(map(overlay.was_changed, overlay.real_paths(named))))

    def sourced(self, path: str, context: Context) -> list[str]:
        call = self.call_of("source", context)
        environment = _ACTIVATION.fullmatch(path)
        if environment and not call.was_changed(path):
            is_virtual = call.exists(f"{environment[1]}/pyvenv.cfg") or not call.exists(path)
            if is_virtual:
                call.cwd = call.absolute(environment[1] or "/")
                call.does(Kind.RUN_CHECKS, "activates a virtual environment")
                return []
        if path in self.pipes or path.startswith("/dev/"):
            call.runs_unknown_code("".join(self.pipes.get(path, context.stdin).values))
            return []
        call.touch(Kind.READ, path)
        # For a bare name the shell searches PATH first.
        on_path = "/" not in path and any(
            call.exists(f"{f}/{path}") for f in self.host.variable("PATH").split(":") if f
        )
        if call.written.is_download(call.places(path)):
            call.runs_unknown_code(DOWNLOAD)
        texts = [] if on_path else script_texts(call, path)
        if not texts:
            call.unknown(f"runs the commands in {shown(path)}", path)
        return texts

    def assigned(self, name: str, value: str, exported: bool, context: Context) -> None:
        from vannevar.commands.engine.assignments import record_assignment  # slow to load, and seldom needed

        record_assignment(self, name, value, exported, context)

    def call_of(self, name: str, context: Context) -> Call:
        """For what the shell itself does, so that it can be recorded as a program's work is."""
        return Call(self, context._replace(origin=context.origin._replace(head=(name,))), Match(_UNDESCRIBED, ()))


def _run_undescribed(call: Call, argv: tuple[str, ...]) -> None:
    if not is_known(argv[0]):
        call.runs_unknown_code(argv[0])
        if _NAMES_A_SHELL.search(call.origin.text):
            call.run(["bash", *argv[1:]])
    elif call.origin.built_from:
        run_built(call)
    elif "/" in argv[0]:
        run_file(call, argv[0], argv[1:])
    elif not re.search(r"\s", argv[0]):  # a name with a space in it, as zsh makes of "$command", is never found
        call.record(Effect(Kind.UNKNOWN, call.origin, "is not a known command", gist=_gist_of_help(argv)))
        guess_words(call, argv[1:])


def _gist_of_help(argv: tuple[str, ...]) -> tuple[str, ...]:
    """One rule serves the help of each subcommand, but of none that would do harm if the option were ignored."""
    subcommands = argv[1:-1]
    if argv[-1] != "--help" or not all(map(_SUBCOMMAND.fullmatch, subcommands)):
        return ()
    from vannevar.commands.project_code import is_risky_name  # few calls need it

    may_do_harm = any(is_risky_name(word) or catalog.describe(word) for word in subcommands)
    return () if may_do_harm else (argv[0], "--help")


def _look_for_vannevar(call: Call, argv: tuple[str, ...]) -> None:
    """A pattern for some launcher must not let the agent run `vannevar allow` through it."""
    for at, word in enumerate(argv):
        name, rest = os.path.basename(word).partition(".")[0], argv[at + 1 :]
        entry = catalog.describe(name) if name == "vannevar" else None
        is_ours = name == "claude-audit-suggest" or bool(entry and rest and rest[0] in entry.subcommands)
        if is_ours and (at > 0 or call.origin.program):
            call.run([name, *rest])
