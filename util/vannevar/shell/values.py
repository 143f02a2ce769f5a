"""Text that is only partly known before the command runs.

A value is a `str` in which each unknown stretch is one *hole*. Holes are lone surrogates, which no accepted input
holds, so they survive joining and slicing and never equal a known name.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from vannevar.model import limits

ANY = "\ud800"  # any text
WORDS = "\ud801"  # any text, split into any number of words
SECRET = "\ud802"  # any text, from a variable that may hold a secret
DOWNLOAD = "\ud803"  # any text, from the network or from a decoder
TOO_MANY = "\ud804"  # any text: one of more values than are tracked
SEARCH_PATH = "\ud805"  # any text: a list of folders, such as PATH, as the command began with it
WORD = "\ud806"  # one word that does not start with a dash, such as a branch name
NAME = "\ud807"  # one word of letters, digits and harmless punctuation: no slash, no leading dot or dash
NUMBER = "\ud808"  # an integer
FORGE_TOKEN = SECRET + "\ud809"  # what `gh auth token` prints: a secret, with a mark that says which
FOUND = range(0xD900, 0xDC00)  # each stands for a path that a search such as `find` yields
HOLES = "\ud800-\udbff"  # all of them, for a regular expression's set

_HOLE = re.compile(f"[{HOLES}]")
_UNBOUNDED = re.compile("[\ud800-\ud805]")
_MAY_BE_BLANK = "\n" + ANY + WORDS + SECRET + DOWNLOAD + TOO_MANY + SEARCH_PATH
_INTEGER = re.compile(f"[-+]?[0-9{NUMBER}]*")


def is_known(value: str) -> bool:
    return value.isascii() or not _HOLE.search(value)


def is_unbounded(value: str) -> bool:
    """Whether some stretch of it may be any text at all."""
    return not value.isascii() and bool(_UNBOUNDED.search(value))


def is_found(value: str) -> bool:
    return bool(value) and ord(value[0]) in FOUND


def is_number(value: str) -> bool:
    return bool(_INTEGER.fullmatch(value.strip()))


def may_be_option(value: str) -> bool:
    """Whether a partly known word could turn out to be an option, or several words."""
    return WORDS in value or is_unbounded(value[:1]) or (value.startswith("-") and not is_known(value))


def blurred(values: Iterable[str]) -> str:
    """Any text derived from `values`, which stays a secret or a download if they were."""
    text = "".join(values)
    return next((hole for hole in (SECRET, DOWNLOAD, TOO_MANY) if hole in text), ANY)


def splittable(value: str) -> str:
    """The value as an unquoted expansion gives it, where any unknown text may hold blanks."""
    return _UNBOUNDED.sub(lambda hole: hole[0] + WORDS, value)


def sampled(value: str) -> str | None:
    """The value with a stand-in for each number, for reading it as a program; None if more is unknown."""
    value = value.replace(NUMBER, "1")
    return value if is_known(value) else None


def example(value: str) -> str:
    """The value with one stand-in for each number or plain name in it."""
    return value.replace(NUMBER, "0").replace(NAME, "x")


def with_variables(program: str) -> str:
    """Shell text in which a variable of unknown value stands for each hole, so that the rest can be read."""
    return _HOLE.sub("${REPLY}", program)


def shown(value: str) -> str:
    return _HOLE.sub("\u2026", value)


def why_unknown(value: str) -> str:
    if TOO_MANY in value:
        return f"past the limit of {limits.VALUES_PER_VARIABLE} values for a variable"
    return "known only at run time"


class Globbed(str):
    """A word that a wildcard produced."""


class Unordered(Globbed):
    """One of a wildcard's several matches. Their order depends on the locale, and some may not be there."""


def is_uncounted(word: str) -> bool:
    """Whether the positions of this word and of those after it are in doubt."""
    return WORDS in word or isinstance(word, Unordered)


def single(word: str) -> str:
    """Any one of the words that `word` stands for."""
    one = blurred([word]) if WORDS in word else word
    return Globbed(one) if isinstance(word, Globbed) else one


class Stream(NamedTuple):
    """What a command prints. If `exact`, all of it is one of `values`; else each of its lines is."""

    values: tuple[str, ...]
    exact: bool = False
    spelled_out: bool = False  # some lines are the command's own text, not a list of like things such as names
    open_ended: bool = False  # its last line may lack a newline
    unless_it_fails: bool = False  # a command that fails prints nothing instead
    on_success: str = ""  # a fact that holds if the command succeeds; see `State.is_sure_of`

    @classmethod
    def line(cls, *values: str) -> Stream:
        """Exactly one line."""
        return cls(tuple(value + "\n" for value in values), exact=True)

    @property
    def text(self) -> str | None:
        """All of it, where that is a single value."""
        return self.values[0] if self.exact and len(self.values) == 1 else None

    def lines(self) -> Stream:
        """Any of its lines, any number of times."""
        if not self.exact:
            return self
        lines = [line for value in self.values if value for line in value.removesuffix("\n").split("\n")]
        stream = _bounded([*lines, *(blurred([line]) for line in lines if is_unbounded(line))], exact=False)
        return stream._replace(
            spelled_out=any(is_known(line[:1]) or len(line) > 1 for line in lines),
            open_ended=not all(value.endswith("\n") for value in self.values if value),
        )

    def shared(self) -> Stream:
        """As input that several commands may each take a part of."""
        return self if self == SILENT else self.lines()

    def altered(self) -> Stream:
        return Stream((blurred(self.values),))

    def either(self, other: Stream) -> Stream:
        if other is self:
            return self
        if self.exact and other.exact:
            return _bounded(self.values + other.values, exact=True)
        first, second = self.lines(), other.lines()
        stream = _bounded(first.values + second.values, exact=False)
        return stream._replace(
            spelled_out=first.spelled_out or second.spelled_out, open_ended=first.open_ended or second.open_ended
        )

    def then(self, other: Stream) -> Stream:
        if SILENT in (self, other):
            return other if self == SILENT else self
        if self.exact and other.exact:
            return _bounded([first + second for first in self.values for second in other.values], exact=True)
        if self.lines().open_ended:
            return Stream(self.values + other.values).altered()
        return self.lines().either(other.lines())

    def captured(self) -> tuple[str, ...]:
        """The values that `$( )` may take. In a list of like things, two stand for any greater number."""
        if self.exact:
            return tuple(dict.fromkeys(map(_without_last_newlines, self.values)))
        is_too_varied = len(self.values) ** 2 > limits.VALUES_PER_VARIABLE
        if self.spelled_out or is_too_varied or any(map(is_unbounded, self.values)):
            return (blurred(self.values),)
        return ("", *self.values, *(f"{first}\n{second}" for first in self.values for second in self.values))


def _without_last_newlines(value: str) -> str:
    """Where the last lines may be empty, the newlines before them may go too."""
    value = value.rstrip("\n")
    first = value.find("\n", len(value.rstrip(_MAY_BE_BLANK)))
    return value if first < 0 else value[:first] + blurred([value[first:]])


def _bounded(values: Iterable[str], exact: bool) -> Stream:
    distinct = tuple(dict.fromkeys(values))
    if len(distinct) > limits.VALUES_PER_VARIABLE or sum(map(len, distinct)) > limits.VALUE_CHARACTERS:
        return Stream(distinct).altered()
    return Stream(distinct, exact)


SILENT = Stream(("",), exact=True)
UNKNOWN_OUTPUT = Stream((ANY,))
