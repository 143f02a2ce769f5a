"""The ways to leave a block before its end, each carried outwards to the block that catches it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple, get_args

from vannevar.shell.state import Outcome, State

# After an "abort" zsh gives up the innermost `eval`, sourced file or subshell. An "error" is an abort after which
# bash, at the top level, goes on with the next line.
Way = Literal["break", "continue", "return", "exit", "abort", "error"]
WAYS: tuple[Way, ...] = get_args(Way)


class _Jump(NamedTuple):
    way: Way
    state: State
    is_sure: bool  # otherwise it may also stop at any block further out


class Jumps:
    """Those of one shell or subshell."""

    def __init__(self) -> None:
        self._catchers: list[tuple[tuple[Way, ...], bool]] = []  # the ways of each, and whether it is in doubt
        self._under_way: list[_Jump] = []

    def take(self, way: Way, state: State, is_sure: bool = True) -> Outcome:
        """Jump, and give what is left for the next command."""
        doubts = [in_doubt for ways, in_doubt in self._catchers if way in ways]
        is_sure = is_sure and doubts[-1:] == [False]
        if doubts:
            self._under_way.append(_Jump(way, state, is_sure))
        return Outcome(None, None) if is_sure else Outcome(state, state)

    def may_take(self, way: Way, state: State | None) -> None:
        if state:
            self.take(way, state, is_sure=False)

    @contextmanager
    def catching(self, *ways: Way, in_doubt: bool = False) -> Iterator[list[State]]:
        """Gives a list that, after the block, holds the states in which it was left in one of these ways.

        `in_doubt` is for a block in which shells disagree on such a jump: it may do nothing, or go further.
        """
        caught: list[State] = []
        start = len(self._under_way)
        self._catchers.append((ways, in_doubt))
        yield caught
        self._catchers.pop()
        jumps = self._under_way[start:]
        caught += (jump.state for jump in jumps if jump.way in ways)
        self._under_way[start:] = (jump for jump in jumps if not (jump.is_sure and jump.way in ways))

    @contextmanager
    def watching(self, *ways: Way) -> Iterator[list[tuple[Way, State]]]:
        """Like `catching`, but the jumps go on."""
        seen: list[tuple[Way, State]] = []
        start = len(self._under_way)
        yield seen
        seen += ((jump.way, jump.state) for jump in self._under_way[start:] if jump.way in ways)

    def undoing(self, block: Callable[[], Outcome], undo: Callable[[State], State]) -> Outcome:
        """Walk a block that has something to undo however it is left, as a function has its local variables."""
        start = len(self._under_way)
        outcome = block()
        self._under_way[start:] = (jump._replace(state=undo(jump.state)) for jump in self._under_way[start:])
        return outcome.each(undo)
