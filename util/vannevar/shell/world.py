"""What the walker needs from outside the shell, and where it reports what a command can do."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from vannevar.model.effects import Invocation, Kind
from vannevar.shell.state import State
from vannevar.shell.values import Stream


class Context(NamedTuple):
    """The circumstances in which one program starts."""

    origin: Invocation
    state: State  # with a single working directory
    stdin: Stream
    depth: int

    @property
    def cwd(self) -> str:
        return self.state.folders[0]

    def with_state(self, state: State) -> Context:
        return self if state is self.state else Context(self.origin, state, self.stdin, self.depth)


class Disk(Protocol):
    """The files as the command has left them so far."""

    sure_folders: set[str]  # those that the command has made; the walker drops the ones that a branch made
    revision: int  # grows whenever the command is found to change another file

    def enterable(self, folder: str) -> bool:
        """Whether `cd` to it is sure to succeed."""

    def real_paths(self, path: str) -> list[str]:
        """Where an absolute path may lead."""


class World(Protocol):
    disk: Disk

    def run(self, context: Context) -> Stream:
        """Record a program's run, and say what it prints."""

    def builtin(self, origin: Invocation) -> None:
        """Record the run of a command that the shell itself handles."""

    def sourced(self, path: str, context: Context) -> list[str]:
        """Each text that a file may have which the shell is to read as commands; none if no more is to be done."""

    def assigned(self, name: str, value: str, exported: bool, context: Context) -> None:
        """Record that a variable is set."""

    def redirected(self, kind: Kind, path: str, context: Context, appends: bool = False) -> Stream:
        """Record that the shell opens a path, and say what reading it gives."""

    def feeding(self) -> AbstractContextManager[None]:
        """Surrounds a pipeline or a redirected block, in which what is read may be a later command's input."""

    def writing(self, path: str, context: Context, appends: bool) -> Callable[[Stream], None]:
        """Note that `>` or `>>` has opened a file. The result is to be called with what the command prints to it."""

    def runs_unknown_code(self, program: str, origin: Invocation) -> None:
        """Record that the shell runs text which is only partly known."""

    def fork_bomb(self, origin: Invocation) -> None:
        """Record a function or a loop that would start copies of itself without end."""

    def unknown(self, detail: str, origin: Invocation, value: str = "") -> None:
        """Record something that cannot be followed, with the text at fault if that is partly known."""

    def background(self, origin: Invocation) -> None:
        """Record a command that is left running."""

    def matches(self, pattern: str, context: Context) -> list[str]:
        """The matches of a pattern in which a backslash quotes the next character."""

    def is_untouched(self, path: str, context: Context) -> bool:
        """Whether the command has so far left this entry as it was."""

    def pipe(self, stream: Stream) -> str:
        """The path of a process substitution that prints `stream`."""

    def reparsed(self, value: str) -> str:
        """`value`, for when the file names in it are split into words or read as code."""

    def step(self) -> None:
        """Count one command against the limits."""
