"""What redirects open, and what they make of a command's input and output."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import reduce

from vannevar.model.effects import Kind
from vannevar.shell.braces import has_braces
from vannevar.shell.expansion import Expander
from vannevar.shell.jumps import Jumps
from vannevar.shell.state import Outcome, State, join
from vannevar.shell.tree import Redirect
from vannevar.shell.values import NAME, NUMBER, SECRET, SILENT, UNKNOWN_OUTPUT, Globbed, Stream
from vannevar.shell.world import Context, World

_DESCRIPTORS = frozenset("0123456789-")
_LOG_NAME = re.compile(r"(log|err|out|trace|debug|warn|time|te?mp)[^/]*$|logs?/", re.IGNORECASE)
_PLAIN_PATH = re.compile(f"[\\w./:@%+{NAME}{NUMBER}-]+(?<!-)")  # `2-` moves a descriptor


class Plumbing:
    """The redirects of one command. `prints_nothing` says that `>` only wipes its target."""

    def __init__(
        self, redirects: Sequence[Redirect], expander: Expander, world: World, context: Context, prints_nothing: bool
    ) -> None:
        self._expander, self._world, self._context = expander, world, context
        self._prints_nothing = prints_nothing
        self.stdin = expander.stdin = context.stdin
        self._diverted_by: Redirect | None = None  # the last one that took the standard output
        self._mixes_output = False  # other text, such as error messages, may join the standard output
        self._takes_errors = False  # with `&>`
        self._may_fail = False  # in which case the command does not run
        self._output_files: list[Callable[[Stream], None]] = []
        self._other_files: list[tuple[Callable[[Stream], None], Stream]] = []  # each with what it gets
        for redirect in redirects:
            if redirect.descriptor in (("1", "2") if redirect.operator[0] == "<" else ("0",)):
                world.unknown("turns a standard stream around", context.origin)
            if redirect.operator.startswith("<<"):
                self._feed_text(redirect)
            elif redirect.operator in ("<&", ">&") and redirect.target.literal in _DESCRIPTORS:
                self._copy(redirect, redirect.target.literal)
            else:
                self._expand_target(redirect)

    def around(self, command: Callable[[State], Outcome], before: State, jumps: Jumps) -> Outcome:
        """The outcome of a command as seen from outside its redirects."""
        earlier = before.output
        printed: list[Stream] = []

        def restored(state: State) -> State:
            printed.append(state.output or UNKNOWN_OUTPUT)
            return state.with_output(earlier and earlier.then(self._output(state.output or SILENT)))

        if self._output_files or (earlier and (self._diverted_by or self._mixes_output)):
            outcome = jumps.undoing(lambda: command(before.with_output(SILENT)), restored)
        else:
            outcome = command(before)
        for receive, content in self._other_files:
            receive(content)
        for receive in self._output_files:
            output = reduce(Stream.either, printed) if printed else UNKNOWN_OUTPUT
            receive(output.altered() if self._mixes_output or self._takes_errors else output)
        return Outcome(outcome.succeeded, join(outcome.failed, before)) if self._may_fail else outcome

    def _output(self, printed: Stream) -> Stream:
        # With MULTIOS, zsh feeds a pipe as well as the file.
        return printed.altered() if self._mixes_output else printed.either(SILENT)

    def _add_input(self, stream: Stream) -> None:
        """zsh joins several inputs, and a pipe with them; bash takes the last."""
        self.stdin = stream if self.stdin == SILENT else self.stdin.then(stream).either(stream)
        self._expander.stdin = self._context.stdin.either(self.stdin)

    def _feed_text(self, redirect: Redirect) -> None:
        is_string = redirect.operator == "<<<"
        values = self._expander.text(redirect.body or redirect.target)
        if is_string and ":~" in redirect.target.raw:  # bash reads it as it does an assignment
            values += self._expander.text(redirect.target, assigned=True)
        if any(SECRET in value for value in values):
            self._world.unknown("passes on a variable", self._context.origin, SECRET)
        if redirect.descriptor in ("", "0"):
            self._add_input(Stream.line(*values) if is_string else Stream(tuple(values), exact=True))

    def _copy(self, redirect: Redirect, target: str) -> None:
        if redirect.descriptor == "0" or (redirect.operator == "<&" and not redirect.descriptor):
            self._add_input(UNKNOWN_OUTPUT)
        self._mixes_output |= target == "1"
        if redirect.descriptor in ("", "1") and target != "1":
            self._divert_output(redirect)
        self._may_fail |= target not in ("1", "2")

    def _divert_output(self, redirect: Redirect) -> None:
        """In bash, the files that earlier redirects gave the output to now get none of it."""
        if self._diverted_by is not redirect and not self._mixes_output:
            self._other_files += ((receive, SILENT) for receive in self._output_files)
            self._output_files = []
        self._diverted_by = redirect

    def _expand_target(self, redirect: Redirect) -> None:
        readings = self._expander.arguments((redirect.target,))
        is_one_word = set(map(len, readings)) <= {1}
        self._may_fail |= not is_one_word
        for target in {word: None for words in readings for word in words}:
            if redirect.operator in ("<&", ">&"):
                if target in _DESCRIPTORS:
                    self._copy(redirect, target)
                    # zsh takes a digit for a file's name where braces, an array or a wildcard made it.
                    if is_one_word and not isinstance(target, Globbed) and not has_braces(redirect.target):
                        continue
                if not _PLAIN_PATH.fullmatch(target):
                    detail = f"has a name after {redirect.operator} that bash reads a second time"
                    self._world.unknown(detail, self._context.origin, target)
            self._open(redirect, target)

    def _open(self, redirect: Redirect, path: str) -> None:
        operator, world, context = redirect.operator, self._world, self._context
        self._may_fail |= path != "/dev/null"
        if operator[0] == "<":
            stream = world.redirected(Kind.READ, path, context._replace(stdin=self.stdin))
            if redirect.descriptor in ("", "0"):
                self._add_input(stream)
        if ">" in operator:
            empties = not operator.endswith(">>") and operator != "<>"
            kind = Kind.REPLACE if empties and self._prints_nothing else Kind.WRITE
            world.redirected(kind, path, context, appends=operator.endswith(">>"))
            is_output = redirect.descriptor in ("", "1")
            if is_output:
                self._divert_output(redirect)
            if operator != "<>" and not path.startswith("/dev/"):
                receive = world.writing(path, context._replace(stdin=self.stdin), appends=not empties)
                self._takes_errors |= "&" in operator
                if is_output:
                    self._output_files.append(receive)
                else:  # most commands print no errors, so a file that is no log is likely left empty
                    self._other_files.append((receive, UNKNOWN_OUTPUT if _LOG_NAME.search(path) else SILENT))
            self._mixes_output |= path.startswith("/dev/") and path not in ("/dev/null", "/dev/stderr")
