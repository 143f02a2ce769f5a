"""Whether a file that `>` or `tee` empties gets nothing back, or nothing of what it holds that is unsaved."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from vannevar.commands.engine.recorder import Recorder
from vannevar.commands.engine.state.git_state import restores_from_git
from vannevar.host import HostError
from vannevar.host.secrets import is_secret
from vannevar.model.effects import Effect, Invocation, Kind
from vannevar.shell.values import ANY, Stream, example
from vannevar.shell.world import Context

_ONLY_ON_FILES = frozenset({Kind.READ, Kind.LIST, Kind.WRITE, Kind.REPLACE})
_MAY_MAKE_ANY_FILE = frozenset({Kind.RUN_CHECKS, Kind.RUN_PROJECT, Kind.UNKNOWN, Kind.INSTALL, Kind.GIT_LOCAL})
_LONGEST_PIPELINE = 8


class Emptying:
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

    def begin(self, path: str, context: Context, waits: bool) -> Callable[[Stream], None]:
        """Note that a file is emptied. The result is to be called with its new content, once that has been walked."""
        recorder, log = self._recorder, self._recorder.log
        start = len(log)
        last_read = None
        if not context.stdin.exact and context.origin.argv[:1] not in (("echo",), ("printf",)):
            last_read = log.last_read()
            start = start if self._feeding_since is None else self._feeding_since
        search = recorder.searches.behind(path[:1])
        places = recorder.places(search.root if search else example(path), context.cwd)

        def finish(content: Stream) -> None:
            effects = log.since(start)
            # In `sort a > a`, `cat a | sort > a` and `sort a | tee a`, the file is empty by the time it is read.
            read = {last_read, *(effect.path for effect in effects if effect.kind is Kind.READ)}
            if _prints_only_substitutions(context.origin):  # as in `echo "$(cat missing)"`
                effects = self._within(context.origin)
                gets_nothing = self._reads_nothing(effects)
            else:
                gets_nothing = _is_blank(content) or (not content.exact and self._reads_nothing(effects))
            is_emptied_first = not waits and not read.isdisjoint(places)
            existing = [place for place in places if recorder.host.exists(place)]
            if not content.exact and not gets_nothing and "project" in map(recorder.area, existing):
                gets_nothing = self._filters_out_all(effects, context.origin)
            if is_emptied_first or (existing and (gets_nothing or _comes_from_git(effects, path))):
                recorder.touch(Effect(Kind.REPLACE, context.origin), path, context.cwd)

        return finish

    def _within(self, command: Invocation) -> list[Effect]:
        """The effects of the substitutions in a command's words."""
        others = (effect for effect in self._recorder.log.since(0) if effect.origin.text != command.text)
        return [effect for effect in others if effect.origin.text in command.text]

    def _reads_nothing(self, effects: Sequence[Effect]) -> bool:
        """Whether these effects are those of filters whose every input is missing or empty."""
        inputs = [effect for effect in effects if effect.kind is Kind.READ]
        inputs = inputs or [effect for effect in effects if effect.kind is Kind.LIST]
        if not inputs or not all(effect.kind in _ONLY_ON_FILES for effect in effects):
            return False
        return all(map(self._gives_nothing, inputs))

    def _may_have_changed(self, path: str) -> bool:
        log, overlay = self._recorder.log, self._recorder.overlay
        return bool(log.kinds & _MAY_MAKE_ANY_FILE) or overlay.was_changed(path) or overlay.may_be_rewritten(path)

    def _gives_nothing(self, effect: Effect) -> bool:
        host, path = self._recorder.host, effect.path
        if path is None or self._may_have_changed(path):
            return False
        if effect.kind is Kind.LIST:
            return host.is_absent(path)
        return host.is_empty(path) or (host.is_folder(path) and effect.selection is None)

    def _filters_out_all(self, effects: Sequence[Effect], last: Invocation) -> bool:
        """Whether these effects are those of a pipeline such as `grep absent a | sort`, which ends in `last`."""
        reads = [effect for effect in effects if effect.kind is Kind.READ]
        commands = self._recorder.log.last_invocations(_LONGEST_PIPELINE)
        if len({effect.origin for effect in reads}) != 1 or not commands or commands[-1].span != last.span:
            return False
        first = next((at for at, command in enumerate(commands) if command.span == reads[0].origin.span), None)
        texts = [self._present_text(effect.path) for effect in reads]
        if first is None or None in texts:
            return False
        from vannevar.commands.engine.losses.filters import prints_nothing  # few calls write over a file so

        return prints_nothing(commands[first:], "".join(filter(None, texts)))

    def _present_text(self, path: str | None) -> str | None:
        """None for a file that is not ours to look into, or may have changed by then."""
        recorder = self._recorder
        if path is None or recorder.area(path) == "other" or is_secret(path) or self._may_have_changed(path):
            return None
        try:
            return recorder.host.text(path)
        except HostError:  # a folder, or a large file
            return None

    def check_outputs(self, effects: Sequence[Effect]) -> None:
        """Given a program's own effects, record the loss in such a command as `iconv -o notes.txt /dev/null`."""
        if any(effect.kind is Kind.READ for effect in effects) and self._reads_nothing(effects):
            for effect in effects:
                if effect.kind is Kind.WRITE and effect.path and self._recorder.host.is_file(effect.path):
                    self._recorder.touch(effect._replace(kind=Kind.REPLACE), effect.path, "/")


def _comes_from_git(effects: Sequence[Effect], path: str) -> bool:
    """As in `git show HEAD:a.json | jq . > a.json`, whose result has none of the file's uncommitted changes."""
    name = os.path.basename(path)
    commands = (effect.origin.argv for effect in effects if effect.kind is Kind.GIT_READ)
    return any(restores_from_git(argv) and argv[-1].endswith((f":{name}", f"/{name}")) for argv in commands)


def _is_blank(content: Stream) -> bool:
    return content.exact and not any(value.strip() for value in content.values)


def _prints_only_substitutions(command: Invocation) -> bool:
    words = [word for word in command.argv[1:] if word not in ("-n", "%s", "%s\\n")]
    return command.argv[:1] in (("echo",), ("printf",)) and set(words) == {ANY}
