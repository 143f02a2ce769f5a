"""What Vannevar says a script can do, and whether that covers what a shell did."""

import os
import re

from oracles.real_shells import STAND_INS
from vannevar.commands.engine.dispatcher import Dispatcher
from vannevar.commands.engine.recorder import Recorder
from vannevar.host import Host, HostError
from vannevar.model.effects import Kind
from vannevar.model.limits import LimitExceeded
from vannevar.shell.state import State
from vannevar.shell.values import ANY, NAME, NUMBER, SILENT, WORD, WORDS, Globbed, Unordered, is_known
from vannevar.shell.world import Context

# Words are compared as one text, in which a NUL ends each.
_HOLES = {NUMBER: "-?[0-9]+", NAME: r"[\w:+][\w.:+-]*", WORD: "[^-\0][^\0]*", WORDS: ".*"}
_ANY_TEXT = "[^\0]*"
_PIPE = re.compile(r"/(?:dev|proc/self)/fd/[0-9]+")
_DIGITS = re.compile(r"-?[0-9]+")


class _Recorder(Recorder):
    def __init__(self, environment):
        super().__init__(Host(environment), lambda path: "project")
        self.named_at_run_time = []

    def touch(self, effect, path, cwd):
        """For a file named by `$USER` or `$-`, the effects hold only the likely ones and an example."""
        folder, name = os.path.split(os.path.join(cwd, path))
        if NAME in name and is_known(folder) and not effect.guess:
            self.named_at_run_time.append((effect.kind, _pattern(os.path.join(os.path.realpath(folder), name))))
        super().touch(effect, path, cwd)


class Prediction(Dispatcher):
    """The analysis, which here also keeps the directory and the input of each invocation."""

    def __init__(self, script, cwd, environment):
        super().__init__(_Recorder(environment))
        self._contexts = []
        try:
            self.analyse(script, str(cwd))
        except (LimitExceeded, HostError) as error:
            self.doubts = [str(error)]
        else:
            self.doubts = [effect.detail for effect in self.recorder.log.since(0) if _is_doubt(effect)]

    def run(self, context):
        self._contexts.append(context)
        return super().run(context)

    def builtin(self, origin):
        if origin.parent and origin.parent.argv[0] == "command":  # zsh then looks for a program of that name
            self._contexts.append(Context(origin, State((ANY,), {}), SILENT, 0))
        super().builtin(origin)

    def is_untouched(self, path, context):
        """Outside its home, the sandbox lacks files that this machine has."""
        named = os.path.join(context.cwd, path)
        return super().is_untouched(path, context) and os.path.realpath(named).startswith(self.host.home)

    def misses(self, observed):
        """What happened and was not foreseen."""
        contexts = {(c.origin.argv, c.cwd, c.stdin): c for c in self._contexts}.values()
        runs = [run for run in dict.fromkeys(observed.runs) if not any(_covers(c, run) for c in contexts)]
        return [
            *(f"ran {list(run.argv)} in {run.cwd}" + f" on {run.stdin!r}" * bool(run.stdin) for run in runs),
            *(f"read {path}" for path in self._unforeseen(observed.read, Kind.READ)),
            *(f"wrote {path}" for path in self._unforeseen(observed.written, Kind.WRITE, Kind.REPLACE)),
        ]

    def _unforeseen(self, paths, *kinds):
        # An effect names a path that holds an unknown number by one example.
        foreseen = {_DIGITS.sub("0", e.path) for e in self.recorder.log.since(0) if e.kind in kinds and not e.guess}
        patterns = "|".join(pattern for kind, pattern in self.recorder.named_at_run_time if kind in kinds)
        return sorted(path for path in paths if _DIGITS.sub("0", path) not in foreseen and not _matches(patterns, path))


def _is_doubt(effect):
    is_stand_in = effect.detail == "is not a known command" and effect.origin.argv[0] in STAND_INS
    return effect.kind is Kind.UNKNOWN and not effect.guess and not is_stand_in


def _covers(context, run):
    return (
        _covers_words(context.origin.argv, run.argv)
        and (os.path.realpath(context.cwd) == os.path.realpath(run.cwd) if is_known(context.cwd) else True)
        and (run.argv[0] != "feed" or _covers_input(context.stdin, run.stdin))
    )


def _covers_words(predicted, actual):
    if predicted == actual:
        return True
    pattern, matches = "", []
    for word in (*predicted, None):
        if isinstance(word, Unordered):
            matches.append(_pattern(word))
            continue
        # A wildcard's matches come in the locale's order, and some may be files that were never made.
        pattern += f"(?:(?:{'|'.join(dict.fromkeys(matches))})\0)+" if matches else ""
        matches = []
        if word is not None:
            may_vanish = WORDS in word and not any(map(is_known, word))
            pattern += f"(?:{_pattern(word)}\0)" + "?" * may_vanish
    return _matches(pattern, "".join(f"{word}\0" for word in actual))


def _covers_input(stream, text):
    pattern = "|".join(map(_pattern, stream.values))
    if stream.exact:
        return _matches(pattern, text)
    return not text or all(_matches(pattern, line) for line in text.removesuffix("\n").split("\n"))


def _pattern(value):
    characters = _PIPE.sub("<pipe>", value)
    pattern = "".join(re.escape(c) if is_known(c) else _HOLES.get(c, _ANY_TEXT) for c in characters)
    pattern = pattern.replace("<pipe>", _PIPE.pattern)
    pattern = pattern.replace("/", "/+") if isinstance(value, Globbed) else pattern  # the same file either way
    # Neighbouring holes are one, or a failed match would take exponential time.
    return re.sub(r"(?:\[\^\0\]\*|\.\*){2,}", lambda run: ".*" if ".*" in run[0] else _ANY_TEXT, pattern)


def _matches(pattern, text):
    return bool(re.fullmatch(pattern, text, re.DOTALL))
