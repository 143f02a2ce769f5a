"""One run of a known program, as its handler sees it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.name_filters import plain_names
from vannevar.commands.engine.trace import Found
from vannevar.host import is_within
from vannevar.host.secrets import is_secret
from vannevar.host.trees import walk
from vannevar.model import limits
from vannevar.model.effects import Effect, Kind, Selection
from vannevar.shell.values import ANY, DOWNLOAD, Globbed, Stream, is_found, is_known, is_unbounded, sampled, shown
from vannevar.shell.walker import run_shell
from vannevar.shell.world import Context

if TYPE_CHECKING:
    from vannevar.commands.engine.dispatcher import Dispatcher

TREE = Selection()
_IN_A_FOLDER = frozenset({Kind.GIT_READ, Kind.GIT_LOCAL, Kind.GIT_REWRITE, Kind.RUN_CHECKS, Kind.RUN_PROJECT})
_RUNS_A_PROGRAM = re.compile(r"--?(exec|execdir|toolexec|vettool|eval|command)(?==|$)")
_URL = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+://", re.IGNORECASE)


class Call:
    def __init__(self, analysis: Dispatcher, context: Context, match: Match) -> None:
        self.trace = analysis
        self.host = analysis.host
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
        return not self.context.origin.options.isdisjoint(names)

    def values(self, *names: str) -> list[str]:
        if not self.has(*names):
            return []
        given = (given for given in self.match.given if any(name in given.option.names for name in names))
        return [value for _, values in given for value in values]

    def value(self, *names: str) -> str | None:
        """The last value given to any of these options."""
        return next(reversed(self.values(*names)), None)

    def variable(self, name: str) -> list[str]:
        """The values that the command itself may have given to a variable."""
        return [" ".join(binding) for binding in self.context.state.variables.get(name, ())]

    # What it does

    def does(self, kind: Kind, detail: str = "", option: Sequence[str] = ()) -> None:
        """Record an effect that is not on a file. A pattern must spell `option` to approve a destructive one."""
        effect = Effect(kind, self.context.origin, detail, option=tuple(option))
        if kind in _IN_A_FOLDER:
            self.trace.touch(effect, ".", self.cwd)
        else:
            self.trace.effects.append(effect)

    def unknown(self, detail: str, value: str = "") -> None:
        """Record what cannot be followed. Where `value` is only partly known, no pattern approves the call."""
        self.trace.unknown(detail, self.context.origin, value)

    def touch(self, kind: Kind, path: str, selection: Selection | None = None, option: Sequence[str] = ()) -> None:
        """Record an effect on a path and, given a selection, on the entries below it."""
        self.trace.touch(Effect(kind, self.context.origin, selection=selection, option=tuple(option)), path, self.cwd)

    def read(self, *paths: str, selection: Selection | None = None) -> None:
        """Record that files are read, by a program for which `-` is its input."""
        is_recursive = selection is not None and selection.max_depth != 0
        for path in paths:
            if isinstance(path, Globbed) and not is_recursive and self.is_folder(path):
                self.use("entry", path)  # it fails on a folder that a wildcard swept up
            elif path != "-":
                self.touch(Kind.READ, path, selection)

    def use(self, role: str, *values: str, option: Sequence[str] = ()) -> None:
        """Give each value a role, as the notation does."""
        for value in values:
            ROLES[role](self, value, option)

    def guess_paths(
        self, words: Iterable[str], kinds: Iterable[Kind] = (Kind.READ, Kind.WRITE), always: bool = False
    ) -> None:
        """Check as a path whatever in these words could be one; unless `always`, only as a guess."""
        for word in words:
            pieces = (
                [word.partition("=")[2], word[2:] * (word[1:2] != "-")]
                if word.startswith("-")
                else [word, word.partition("=")[2]]
            )
            for piece in {piece.removeprefix("@").removeprefix("file://") for piece in pieces}:
                is_prose = (
                    re.search(r"\s", piece) and not piece.startswith(("/", "~/", "../")) and not self.exists(piece)
                )
                if (
                    0 < len(piece) <= limits.PATH_CHARACTERS
                    and not _URL.match(piece)
                    and (not is_prose or is_unbounded(piece[0]))
                ):
                    for kind in kinds:
                        self.trace.touch(Effect(kind, self.context.origin, guess=not always), piece, self.cwd)

    def guess_program(self, word: str) -> None:
        """Check a word that, to a program which is not described, could be an option that runs another."""
        if option := _RUNS_A_PROGRAM.match(word):
            self.use("program", word, option=(option[0],))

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
        origin = self.context.origin
        context = self._inner(environment or {}, stdin)
        return self.trace.run(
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
        return run_shell(self.trace.reparsed(program), self.trace, context._replace(state=state), routine)

    def runs_unknown_code(self, program: str) -> Stream:
        if DOWNLOAD in program:
            self.trace.effects.append(Effect(Kind.CATASTROPHE, self.context.origin, "runs a download as a program"))
        self.unknown("runs code" if not is_known(program) else "runs inline code that cannot be followed", program)
        return Stream((ANY,))

    def program_text(self, text: str) -> str | None:
        """An inline program, ready to be read; None, with the cause recorded, where it is not known."""
        program = sampled(text)
        if program is None:
            self.runs_unknown_code(text)
        return program

    def _inner(self, environment: Mapping[str, str], stdin: Stream | None) -> Context:
        state = self.context.state._replace(
            folders=(self.cwd,), exported=self.context.state.exported.union(environment)
        )
        for name, value in environment.items():
            self.trace.assigned(name, value, True, self.context._replace(state=state))
            state = state.assign(name, [(value,)])
        return Context(self.context.origin, state, stdin or self.stdin, self.context.depth + 1)

    # What is there

    def absolute(self, path: str) -> str:
        return path if path[:1] == "/" or is_found(path) else f"{self.cwd.removesuffix('/')}/{path}"

    def places(self, path: str, follow: bool = True) -> list[str]:
        """The real paths that a path may lead to by now; none where it is not known."""
        path = self.cwd if path == "." and follow else self.absolute(path)
        return self.host.real_paths(path, self.trace.moves, follow) if is_known(path) else []

    def exists(self, path: str) -> bool:
        return any(map(self.host.exists, self.places(path, follow=False)))

    def is_folder(self, path: str) -> bool:
        return any(self.host.is_folder(place) or place in self.trace.made_folders for place in self.places(path))

    def found(self, root: str, selection: Selection) -> str:
        """A value that stands for `root` or any selected entry below it, for a command that prints such paths."""
        search = Found(self.absolute(root), selection, None if root.startswith("/") else self.cwd)
        return self.trace.found(search) if is_known(search.root) else ANY

    def file_text(self, path: str, exactly: bool = True) -> str | None:
        """The text of a script or manifest when this call reaches it; None if there is no such file.

        Where an earlier part of the command may have changed it, that is recorded as unknown. Unless `exactly`, a
        change that git or an archive may have made to the whole tree is let pass.
        """
        places = self.places(path)
        trees = self.trace.rewritten_trees if exactly else ()
        if len(places) != 1 or self.trace.was_changed(places[0]) or any(is_within(places[0], tree) for tree in trees):
            detail = f"depends on {shown(path)}, which may have changed by then"
            self.trace.effects.append(
                Effect(Kind.UNKNOWN, self.context.origin, detail, beyond_patterns=True, inexcusable=True)
            )
            return None
        return self.host.text(places[0])

    def script_text(self, path: str) -> str | None:
        """As `file_text`, but None for a file that is not ours to look into."""
        is_ours = all(self.trace.area(place) != "other" and not is_secret(place) for place in self.places(path))
        return self.file_text(path) if is_ours and not is_secret(self.absolute(path)) else None

    def nearest(self, *names: str) -> str | None:
        """The path of the nearest file with one of these names, in the working directory or above it."""
        for folder in self.places(".")[:1]:
            while True:
                for path in (os.path.join(folder, name) for name in names):
                    if self.host.exists(path) or os.path.basename(path) in self.trace.changed_names(
                        os.path.dirname(path)
                    ):
                        return path
                if folder == "/":
                    break
                folder = os.path.dirname(folder)
        return None


Role = Callable[[Call, str, Sequence[str]], None]


def _file(*kinds: Kind, selection: Selection | None = None, dash_is_stream: bool = True) -> Role:
    def role(call: Call, path: str, option: Sequence[str]) -> None:
        for kind in kinds if path != "-" or not dash_is_stream or call.exists(path) else ():
            call.touch(kind, path, selection, option)

    return role


def _nothing(call: Call, value: str, option: Sequence[str]) -> None:
    """Text, or a word that the command's handler judges."""


def _entry(call: Call, path: str, option: Sequence[str]) -> None:
    is_link = any(map(call.host.is_link, call.places(path.rstrip("/") or "/", follow=False)))
    call.touch(Kind.LIST, (os.path.dirname(path.rstrip("/")) or ".") if is_link else path)


def _change_folder(call: Call, path: str, option: Sequence[str]) -> None:
    call.touch(Kind.LIST, path)
    call.cwd = call.absolute(call.host.home + path[1:] if path.startswith("~/") else path)


def _target(call: Call, target: str, option: Sequence[str]) -> None:
    """A file, folder, package or test name that a check tool works on."""
    path = re.sub(r"::.*|(:[0-9]+)+$|/\.\.\.$", "", target, flags=re.DOTALL) or "/"
    if is_known(path) and re.search(r"[*?{]", path) and not call.exists(path):  # the tool expands it
        if re.search(r"(^|[{,/])\.\.($|[},/])|[{,][/~]", path):
            call.unknown(f"takes the pattern {path}, which may lead anywhere")
        folder = os.path.dirname(re.split(r"[*?{]", path)[0]) or "."
        call.touch(Kind.LIST, folder)
        call.use("read", *_secrets_matched(call, folder, path))
    call.touch(Kind.READ, path, option=option)


def _secrets_matched(call: Call, folder: str, pattern: str) -> list[str]:
    name = os.path.basename(pattern)
    depth = None if "**" in pattern or re.search(r"[*?{].*/", pattern) else 1
    selection = Selection(
        plain_names([name]), only="files", hidden=bool(re.search(r"(^|[{,])\.", name)), max_depth=depth
    )
    roots = [root for root in call.places(folder) if call.trace.area(root) == "project"]
    return [entry.path for root in roots for entry in walk(call.host, root, selection) if is_secret(entry.path)]


def _maybe_path(call: Call, word: str, option: Sequence[str]) -> None:
    call.guess_paths([word], [Kind.READ], always=True)


def _program(call: Call, program: str, option: Sequence[str]) -> None:
    spelling = f" through {option[-1]}" if option else ""
    call.does(Kind.UNKNOWN, f"runs another program{spelling}", option or (program,))


def _code(call: Call, path: str, option: Sequence[str]) -> None:
    if re.match(r"\s*(data|file|https?|npm|jsr):", path, re.IGNORECASE):  # JavaScript runtimes import these
        call.does(Kind.UNKNOWN, "loads code from a URL", option or (path,))
    call.touch(Kind.READ, path, option=option)
    if any(map(call.trace.was_changed, call.places(path))):
        call.file_text(path)


ROLES: dict[str, Role] = {
    "text": _nothing,
    "own": _nothing,
    "run": _nothing,
    "rest": _nothing,
    "read": _file(Kind.READ),
    "list": _file(Kind.LIST),
    "entry": _entry,
    "write": _file(Kind.WRITE),
    "edit": _file(Kind.READ, Kind.WRITE),
    "replace": _file(Kind.REPLACE),
    "delete": _file(Kind.DELETE, dash_is_stream=False),
    "tree": _file(Kind.READ, selection=TREE),
    "folder": _change_folder,
    "target": _target,
    "maybe-path": _maybe_path,
    "code": _code,
    "program": _program,
}
