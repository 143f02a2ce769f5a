"""Parses a sed script, as GNU or BSD reads it, for the files it opens and the programs it runs."""

from __future__ import annotations

import re
from typing import NamedTuple

from vannevar.commands.languages import Access, Unreadable
from vannevar.model.effects import Kind
from vannevar.shell.values import NUMBER

_BLANKS = re.compile(r"[ \t\r\f\v]*")
_SEPARATORS = re.compile(r"[\s;]*", re.ASCII)
_LINE_NUMBER = re.compile(rf"[+~]?[ \t]*[0-9{NUMBER}]+([ \t]*~[ \t]*[0-9{NUMBER}]*)?|\$")
_COUNT = re.compile(rf"[ \t]*[0-9{NUMBER}]*")
_ADDRESS_FLAGS = re.compile(r"[ \tIM]*")
_NEGATION = re.compile(r"[ \t!]*")
_SUBSTITUTION_FLAGS = re.compile(rf"[ \t\r\f\vgpiImMe0-9{NUMBER}]*")
_REST_OF_LINE = re.compile(r"[^\n]*")
_TEXT = re.compile(r"(\\.?|[^\\\n])*", re.DOTALL)
_GNU_LABEL = re.compile(r"[ \t]*[^\s;}#]*", re.ASCII)
_DISPUTED_LABEL = re.compile(r"#|\}+[^\s;}]|\}*[\r\f\v](?!\n|\Z)")
_BRACKET = re.compile(r"\[\^?\]?(\[([:.=])[^\n\]]*?\2\]|\[(?![:.=])|[^\[\]\n])*\]")
_DROPS_EVERY_LINE = re.compile(
    r"""(1\ *,\ *\$|[01]~1|/\^?(\.\*?)?\$?/(?<!/\^\$/)(?<!//))?\ *\{?\ *  # no address, or one that takes in every line
    ([dDQcz]|s(?P<delimiter>.)\^?\.([*+]\$?(?P=delimiter){2}|(?P=delimiter){2}g))|1\ *Q
    |/[^/]*/\ *!\ *d""",  # as with -n, the pattern may match no line
    re.VERBOSE,
)
_FILE_COMMANDS = {"r": Kind.READ, "R": Kind.READ, "w": Kind.WRITE, "W": Kind.WRITE}


class _Rejected(Exception):
    """Sed itself would stop here, before it reads any input."""


class Script(NamedTuple):
    commands: frozenset[str]  # by letter; `e` also stands for `s///e`
    accesses: tuple[Access, ...]  # those before an error too, since sed creates files as it parses
    error: str = ""
    drops_every_line: bool = False

    @property
    def selects_lines(self) -> bool:
        return not self.error and self.commands <= set("pdqQn{}#")


def parse(text: str, is_bsd: bool) -> Script:
    """Raises Unreadable where versions of sed disagree on what follows."""
    parser = _Parser(text, is_bsd)
    try:
        parser.script()
    except _Rejected as error:
        return Script(frozenset(parser.commands), tuple(parser.accesses), str(error))
    return Script(frozenset(parser.commands), tuple(parser.accesses), drops_every_line=parser.drops_every_line)


class _Parser:
    """Takes more than sed does where that hides nothing, so that an error here is an error there."""

    def __init__(self, text: str, is_bsd: bool) -> None:
        self._text = text
        self._is_bsd = is_bsd
        self._at = 0
        self.commands: set[str] = set()
        self.accesses: list[Access] = []
        self.drops_every_line = False

    def script(self) -> None:
        self._take(_SEPARATORS)
        blocks = 0
        while self._at < len(self._text):
            if not blocks and _DROPS_EVERY_LINE.match(self._text, self._at):
                self.drops_every_line = True
            self._address()
            if self._accept(","):
                self._address()
            self._take(_NEGATION)
            self._take(_BLANKS)
            letter = self._next()
            self._command(letter)
            blocks += {"{": 1, "}": -1}.get(letter, 0)
            self._take(_SEPARATORS)

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._at)
        self._at = match.end() if match else self._at
        return match[0] if match else ""

    def _accept(self, character: str) -> bool:
        self._take(_BLANKS)
        is_there = self._text.startswith(character, self._at)
        self._at += is_there
        return is_there

    def _next(self) -> str:
        if self._at >= len(self._text):
            raise _Rejected("ends too early")
        self._at += 1
        return self._text[self._at - 1]

    def _address(self) -> None:
        if self._accept("/"):
            self._delimited("/", is_regex=True)
        elif self._accept("\\"):
            self._delimited(self._delimiter(), is_regex=True)
        else:
            self._take(_LINE_NUMBER)
            return
        self._take(_ADDRESS_FLAGS)

    def _delimiter(self) -> str:
        delimiter = self._next()
        if delimiter in "\\\n[" or delimiter.isdigit() or not delimiter.isascii():
            raise Unreadable("has an odd delimiter")
        return delimiter

    def _delimited(self, delimiter: str, is_regex: bool) -> None:
        while (character := self._next()) != delimiter:
            if character == "\\":
                self._next()
            elif character == "[" and is_regex:
                self._at -= 1
                if not self._take(_BRACKET):
                    raise Unreadable("has an unclosed bracket")

    def _command(self, letter: str) -> None:
        if letter in "sy":
            delimiter = self._delimiter()
            self._delimited(delimiter, is_regex=letter == "s")
            self._delimited(delimiter, is_regex=False)
            if letter == "s":
                self._substitution_flags()
        elif letter in _FILE_COMMANDS:
            self._file(_FILE_COMMANDS[letter])
        elif letter in "aice":
            self._take(_TEXT)
        elif letter in ":btTv":
            self._take(_REST_OF_LINE if self._is_bsd else _GNU_LABEL)
            if self._take(_DISPUTED_LABEL):
                raise Unreadable("has an odd label")
        elif letter == "#":
            self._take(_REST_OF_LINE)
        elif letter in "qQlL":
            self._take(_COUNT)
        elif letter not in "{}=dDgGhHnNpPxzF\n":  # a list of line numbers from `$( )` has newlines, and sed then fails
            raise _Rejected(f"has the unknown command {letter!r}")
        self.commands.add(letter)

    def _substitution_flags(self) -> None:
        if "e" in self._take(_SUBSTITUTION_FLAGS):
            self.commands.add("e")
        if self._accept("w"):
            self._file(Kind.WRITE)

    def _file(self, kind: Kind) -> None:
        self.accesses.append(Access(kind, self._take(_REST_OF_LINE).lstrip(" \t")))
