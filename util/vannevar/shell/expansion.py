"""Expands words into every argument list that bash or zsh could make of them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

from vannevar.model import limits
from vannevar.shell import arithmetic, globs
from vannevar.shell.braces import expand_braces
from vannevar.shell.jumps import Way
from vannevar.shell.parameters import expand_parameter
from vannevar.shell.pieces import Mode, Pieces, combinations, text_of
from vannevar.shell.state import UNSET
from vannevar.shell.tree import Arithmetic, Parameter, Part, ShellSyntaxError, Substitution, Text, Word
from vannevar.shell.values import (
    ANY,
    NUMBER,
    UNKNOWN_OUTPUT,
    WORDS,
    Globbed,
    Unordered,
    blurred,
    is_known,
    is_number,
    is_unbounded,
    splittable,
)
from vannevar.shell.world import Context

if TYPE_CHECKING:
    from vannevar.shell.walker import Walker

_ODD_HOME = ANY + WORDS
_ALL_QUOTED = {Mode.QUOTED}
_BLANKS = re.compile(r"[ \t\n]+")
_WILDCARD = re.compile(r"[*?\[]")
_QUOTED_CHARACTER = re.compile(r"\\.", re.DOTALL)
_SET_WITH_A_SLASH = re.compile(r"\[[!^]?\]?(\[:\w+:\]|[^\]/])*/[^\]]*\]")
_READ_DIFFERENTLY = re.compile(r"[ \t\n*?\[\\]")
_ASSIGNED_TILDE = re.compile(r"[A-Za-z_]\w*\+?=.*~", re.ASCII | re.DOTALL)


class Expander:
    """Expands the words of one command. Expansions can set variables, so `state` may change on the way."""

    def __init__(self, walker: Walker, context: Context) -> None:
        self._walker = walker
        self._world = walker.world
        self._context = context
        self.state = context.state
        self.stdin = context.stdin  # what a substitution may read

    def arguments(self, words: Sequence[Word]) -> list[tuple[str, ...]]:
        literals = tuple([word.literal for word in words if word.literal is not None])
        if len(literals) == len(words) <= limits.ARGUMENTS:
            return [literals]
        # The shell matches wildcards after it has run every substitution.
        return self._walker.in_any_order(lambda: self._arguments(words))

    def _arguments(self, words: Sequence[Word]) -> list[tuple[str, ...]]:
        choices: list[list[tuple[str, ...]]] = []
        count = 0
        for word in words:
            choices.append(self._readings(word) if word.literal is None else [(word.literal,)])
            count += max(map(len, choices[-1]), default=0)
            limits.check(count, limits.ARGUMENTS, "arguments")
        return combinations(choices)

    def text(self, word: Word, assigned: bool = False) -> list[str]:
        """The values of a word that is neither split nor globbed."""
        if word.literal is not None:
            return [word.literal]
        return list(dict.fromkeys(map(text_of, self.pieces(word, tilde_after_colon=assigned))))

    def match_pattern(self, word: Word) -> None:
        if any(re.search(r"[\[(]", text) for text in self.text(word)):
            self.may_stop("abort")  # zsh refuses a bad pattern

    def calculate(self, expression: Word) -> list[str]:
        """The values that it may have."""
        texts = self.text(expression)
        for text in texts:
            self.check_arithmetic(text)
        return [ANY if any(map(arithmetic.may_be_fraction, texts)) else NUMBER]

    def check_arithmetic(self, text: str) -> None:
        """The shell evaluates a variable's value as an expression in turn."""
        if not arithmetic.is_plain(text):
            self.unknown("evaluates text as arithmetic", text)
            return
        may_fail = arithmetic.may_fail(text)
        for name in arithmetic.names(text):
            is_counter = name not in self.state.variables and name.islower() and name not in ("path", "argv")
            bindings = UNSET if is_counter else self.state.lookup(name)
            if not all(is_number(line) for value in chain(*bindings) for line in value.split("\n")):
                self.unknown(f"evaluates ${name} as arithmetic")
            may_fail |= any(arithmetic.may_fail(" ".join(binding) or "0") for binding in bindings)
            if () in bindings and self.state.may_be("nounset"):
                self.may_stop("abort")
        for name in arithmetic.assigned_names(text):
            is_new = () in self.state.variables.get(name, UNSET)
            self.maybe_assign(name, [ANY if arithmetic.may_be_fraction(text) else NUMBER])
            self.state = self.state.marked("integer", name) if is_new else self.state
        if may_fail:
            self.may_stop("error")

    def maybe_assign(self, name: str, values: list[str]) -> None:
        earlier = self.state.earlier(name)
        assigned = self._walker.assign_text(self.state, name, values, self._context)
        self.state = assigned.assign(name, [*earlier, *assigned.lookup(name)])

    def may_stop(self, way: Way) -> None:
        self._walker.jumps.may_take(way, self.state)

    def unknown(self, detail: str, value: str = "") -> None:
        self._world.unknown(detail, self._context.origin, value)

    def _braces(self, word: Word) -> list[Word]:
        try:
            return expand_braces(word)
        except ShellSyntaxError:
            self.pieces(word)  # for the commands in its substitutions
            if any(isinstance(part, Parameter) and not part.quoted for part in word.parts):
                self.unknown("has braces that may change the name of a variable")
            self.may_stop("abort")
            return [Word((Text(ANY + WORDS, True),), word.raw)]

    def _readings(self, word: Word) -> list[tuple[str, ...]]:
        arms = [self._argument_pieces(arm) for arm in self._braces(word)]
        choices = list(map(self._fields, arms))
        if len(word.parts) > 1 and "@" in word.raw:  # an empty "$@" takes the rest of an empty word with it
            choices = [[*fields, ()] if any(map(_may_be_empty_word, fields)) else fields for fields in choices]
        if len(arms) == 1:
            return choices[0]
        # zsh keeps an empty arm, and expands braces last, in each word that the other expansions have made.
        readings = combinations([[*fields, ("",)] if () in fields else fields for fields in choices])
        if any(map(_may_be_several_words, chain(*arms))):
            readings.append((blurred(map(text_of, chain(*arms))) + WORDS,))
        return readings

    def _argument_pieces(self, word: Word) -> list[Pieces]:
        readings = self.pieces(word)
        if _ASSIGNED_TILDE.match(word.raw):
            readings += self.pieces(word, tilde_after_colon=True, tilde_after_equals=True)
        return readings

    def _fields(self, readings: list[Pieces]) -> list[tuple[str, ...]]:
        fields: list[tuple[str, ...]] = []
        for pieces in readings:
            if {mode for _, mode in pieces} == _ALL_QUOTED:  # it is neither split nor matched
                fields.append(("".join([text for text, _ in pieces]),))
                continue
            fields += self._split(pieces, as_zsh=False)
            if any(mode in (Mode.PARAMETER, Mode.OUTPUT) and _READ_DIFFERENTLY.search(text) for text, mode in pieces):
                fields += self._split(pieces, as_zsh=True)
        # A variable's value that came from a wildcard still counts as such.
        globbed: dict[str, str] = {text: text for pieces in readings for text, _ in pieces if isinstance(text, Globbed)}
        return [
            tuple(field if isinstance(field, Globbed) else globbed.get(field, field) for field in reading)
            for reading in dict.fromkeys(fields)
        ]

    def _split(self, pieces: Pieces, as_zsh: bool) -> list[tuple[str, ...]]:
        patterns: list[str | None] = [None]
        for text, mode in pieces:
            if mode is Mode.BREAK:
                patterns.append(None)
            elif mode is Mode.QUOTED or (as_zsh and mode is Mode.PARAMETER and text):
                patterns[-1] = (patterns[-1] or "") + globs.escape(text)
            elif mode is Mode.BARE:
                patterns[-1] = (patterns[-1] or "") + text
            else:
                for index, chunk in enumerate(_BLANKS.split(self._world.reparsed(text))):
                    if index:
                        patterns.append(None)
                    if "\\" in chunk and not as_zsh and any(_WILDCARD.search(other) for other, _ in pieces):
                        chunk = ANY  # in a pattern, bash lets it quote the next character
                    if chunk:
                        chunk = globs.escape(chunk) if as_zsh else chunk.replace("\\", "\\\\")
                        patterns[-1] = (patterns[-1] or "") + splittable(chunk)
        return combinations([self._globbed(pattern) for pattern in patterns if pattern is not None])

    def _globbed(self, pattern: str) -> list[tuple[str, ...]]:
        literal = globs.unescape(pattern)
        unquoted = _QUOTED_CHARACTER.sub("_", pattern) if literal != pattern else pattern
        if not _WILDCARD.search(unquoted):
            return [(literal,)]
        limits.check(len(pattern), limits.PATH_CHARACTERS, "characters in a glob")
        if _SET_WITH_A_SLASH.search(unquoted):  # zsh reads it as a set, and bash as two names
            self.may_stop("abort")
            return [(blurred([literal]) + WORDS,)]
        if is_known(pattern) and globs.has_wildcard(pattern):
            return self._matches(pattern)
        if pattern != "[":
            self.may_stop("abort")  # zsh refuses a bad pattern
        return [(literal if is_known(pattern) else Globbed(blurred([literal]) + WORDS),)]

    def _matches(self, pattern: str) -> list[tuple[str, ...]]:
        context = self._context._replace(state=self.state)
        names = self._walker.matches(pattern, context)
        matches: tuple[str, ...] = tuple(map(Unordered if len(names) > 1 else Globbed, names))
        is_exact = globs.is_exact(pattern) and "**" not in pattern
        if is_exact and any(self._world.is_untouched(name, context) for name in names):
            return [matches]
        self.may_stop("abort")  # as zsh does where nothing matches
        return [*filter(None, [matches]), (Globbed(globs.unescape(pattern)),)]

    def pieces(self, word: Word, tilde_after_colon: bool = False, tilde_after_equals: bool = False) -> list[Pieces]:
        choices: list[list[Pieces]] = []
        modified = None
        for index, part in enumerate(word.parts):
            if isinstance(part, Parameter) and part.zsh_modified and modified is None:
                modified = len(choices)
            if isinstance(part, Text) and not part.quoted and "~" in part.value:
                offset = part.value.find("=") + 1 if tilde_after_equals else 0
                starts = [f"(?<=^.{{{offset}}})"] if index == 0 else []
                if tilde_after_colon:
                    starts.append("(?<=:)")
                choices += self._tildes(part.value, starts, ends_word=index + 1 == len(word.parts))
            else:
                choices.append(self._part(part, is_whole_word=len(word.parts) == 1))
        readings = combinations(choices)
        if "~" in word.raw and (odd := [p for p in readings if _has_odd_tilde(p, tilde_after_colon)]):
            self.may_stop("abort")
            readings.append(((blurred(map(text_of, odd)) + WORDS, Mode.QUOTED),))
        if modified is not None:
            # zsh takes the text that follows as part of the expansion, so nothing about the word's end is known.
            self.may_stop("abort")
            rest = blurred(text_of(pieces) for choice in choices[modified:] for pieces in choice)
            is_one_word = "@" not in word.raw and all(getattr(part, "quoted", True) for part in word.parts)
            readings += combinations([*choices[:modified], [((rest if is_one_word else rest + WORDS, Mode.QUOTED),)]])
        return readings

    def _tildes(self, text: str, starts: list[str], ends_word: bool) -> list[list[Pieces]]:
        stretches = re.split(f"(?:{'|'.join(starts)})(~[^/:]*)", text) if starts else [text]
        choices: list[list[Pieces]] = []
        for index, stretch in enumerate(stretches):
            if index % 2 == 0:
                choices.append([((stretch, Mode.BARE),) if stretch else ()])
                continue
            following = stretches[index + 1][:1]
            if stretch == "~" and (following == "/" or (not following and ends_word)):
                choices.append([(("".join(home) if home else ANY, Mode.QUOTED),) for home in self.state.lookup("HOME")])
            else:
                self.may_stop("abort")  # zsh refuses a user that does not exist
                is_plain = (ends_word or following) and not globs.has_wildcard(stretch)
                choices.append([((ANY if is_plain else _ODD_HOME, Mode.QUOTED),)])
        return choices

    def _part(self, part: Part, is_whole_word: bool) -> list[Pieces]:
        if isinstance(part, Text):
            return [((part.value, Mode.QUOTED if part.quoted else Mode.BARE),)]
        if isinstance(part, Parameter):
            return expand_parameter(part, self, is_whole_word)
        if isinstance(part, Arithmetic):
            return [((value, Mode.QUOTED),) for value in self.calculate(part.expression)]
        if isinstance(part, Substitution):
            values = self._walker.capture(part.body, self.state, self.stdin.shared()).captured()
            return [((value, Mode.QUOTED if part.quoted else Mode.OUTPUT),) for value in values]
        with self._walker.unawaited():
            output = self._walker.capture(part.body, self.state, UNKNOWN_OUTPUT if part.reads else self.stdin.shared())
        if part.reads:  # what it prints joins this shell's output, at any time
            self.state = self.state.printed(output.altered())
        return [((self._world.pipe(UNKNOWN_OUTPUT if part.reads else output), Mode.QUOTED),)]


def _has_odd_tilde(pieces: Pieces, after_colon: bool) -> bool:
    """zsh looks for a tilde after the other expansions, and so finds one behind text that turned out empty."""
    last = ""
    for text, mode in pieces:
        may_start = not last or is_unbounded(last) or (after_colon and last in ":=")
        # And bash leaves the expansions in a user's name as they are written.
        if (mode is Mode.BARE and text.startswith("~") and may_start) or text == _ODD_HOME:
            return True
        last = "" if mode is Mode.BREAK or (mode is Mode.OUTPUT and text[-1:].isspace()) else text[-1:] or last
    return False


def _may_be_empty_word(fields: tuple[str, ...]) -> bool:
    return len(fields) == 1 and not any(map(is_known, fields[0]))


def _may_be_several_words(pieces: Pieces) -> bool:
    return any(
        mode is Mode.BREAK or WORDS in text or (mode is Mode.OUTPUT and (_BLANKS.search(text) or is_unbounded(text)))
        for text, mode in pieces
    )
