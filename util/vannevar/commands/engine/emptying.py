"""Whether a file that `>` or `tee` empties gets content that was not made from its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from vannevar.commands.engine.recorder import Recorder
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import example
from vannevar.shell.world import Context


class Emptying:
    """In `sort a > a`, `cat a | sort > a` and `sort a | tee a`, the file is empty by the time it is read."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._feeding_since: int | None = None

    @contextmanager
    def feeding(self) -> Iterator[None]:
        """Whatever is read inside the block may be the input of a later command in it."""
        outer = self._feeding_since
        if outer is None:
            self._feeding_since = len(self._recorder.log)
        yield
        self._feeding_since = outer

    def begin(self, path: str, context: Context) -> Callable[[], None]:
        """Note that a file is emptied. The result is to be called once the command has been walked."""
        log = self._recorder.log
        start = len(log)
        feeding = set()
        if not context.stdin.exact and context.origin.argv[:1] not in (("echo",), ("printf",)):
            feeding.add(log.last_read())
            start = start if self._feeding_since is None else self._feeding_since
        search = self._recorder.searches.behind(path[:1])
        places = self._recorder.places(search.root if search else example(path), context.cwd)

        def finish() -> None:
            read = feeding | {effect.path for effect in log.since(start) if effect.kind is Kind.READ}
            if not read.isdisjoint(places):
                self._recorder.touch(Effect(Kind.REPLACE, context.origin), path, context.cwd)

        return finish
