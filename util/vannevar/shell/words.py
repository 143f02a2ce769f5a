"""Cuts one word into typed parts: quotes, parameters, substitutions and arithmetic."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

from vannevar.model import limits
from vannevar.shell.tree import (
    EMPTY,
    Arithmetic,
    Node,
    Parameter,
    Part,
    ProcessSubstitution,
    ShellSyntaxError,
    Substitution,
    Text,
    Word,
)

WORD_END = " \t\n;&|()<>"
_QUOTED_WORD = re.compile(r"""(?:'[^']*'|"[^\\"`$]*")(?=[ \t\n;&|)]|\Z)""")
_PLAIN_WORD = re.compile(r"""[^ \t\n;&|()<>\\'"`$*?\[{~]+(?=[ \t\n;&|)]|\Z)""")
_UNQUOTED_RUN = re.compile(r"""[^ \t\n;&|()<>\\'"`$]+""")
_QUOTED_RUN = re.compile(r"""[^\\"`$]+""")
_HEREDOC_RUN = re.compile(r"[^\\`$]+")
_BRACED_RUN = re.compile(r"""[^\\'"`${}()<>]+""")
_ARITHMETIC_RUN = re.compile(r"""[^\\'"`$()\[\]]+""")
_EXPANDS = re.compile(r"[*?\[{~]")
_NAME = re.compile(r"[A-Za-z_]\w*|[0-9@*#?$!-]", re.ASCII)
_BRACED_NAME = re.compile(r"(#(?=[\w@*]))?([A-Za-z_]\w*|[0-9]+|[@*#?$]|[!-](?=\}))", re.ASCII)
_OPERATOR = re.compile(r":?[-+=?]|##?|%%?|/[/#%]?|\^\^?|,,?|:(?![A-Za-z&#|*^/:])")
_ZSH_SUFFIX = re.compile(r"\[|:[aAcehlPqQrstu&]|:[gfFwW]+[aAcehlPqQrstu&:]")
_ZSH_PREFIX = re.compile(r"[~=^]|\++[\w{(@*]|#[\w@*?$!#{-]|[0-9]{2}")
_INERT_SUBSCRIPT = re.compile(r"\[[-0-9,@*^./:]*\]")
_ANSI_C = re.compile(r"\$'((?:[^'\\]|\\.)*)'", re.DOTALL)
_ANSI_ESCAPE = re.compile(r"\\(x[0-9A-Fa-f]{1,2}|[0-7]{1,3}|u[0-9A-Fa-f]{4}|.)", re.DOTALL)
_ANSI_LETTERS = dict(zip("abeEfnrtv\\'\"", "\a\b\x1b\x1b\f\n\r\t\v\\'\""))
_BACKTICKS = re.compile(r"`((?:[^`\\]|\\.)*)`", re.DOTALL)
_ESCAPE_IN_BACKTICKS = re.compile(r"\\(?:([\\`$])|\n)")
_SIGN_PARAMETER = re.compile(r"\$\{?[!-]")
_LONE_DOLLAR = Text("$", True)


def make_word(parts: list[Part], raw: str) -> Word:
    """Join neighbouring text, and note the word's value where nothing in it expands."""
    joined: list[Part] = []
    run: list[str] = []
    for index, part in enumerate(parts):
        if not isinstance(part, Text):
            joined.append(part)
            continue
        run.append(part.value)
        following = parts[index + 1] if index + 1 < len(parts) else None
        if not isinstance(following, Text) or following.quoted != part.quoted:
            joined.append(Text("".join(run), part.quoted))
            run = []
    fixed = [
        part.value for part in joined if isinstance(part, Text) and (part.quoted or not _EXPANDS.search(part.value))
    ]
    if len(fixed) < len(joined):
        unquoted = sum(len(part.value) for part in joined if isinstance(part, Text) and not part.quoted)
        limits.check(unquoted, limits.PATH_CHARACTERS, "unquoted characters in a word that expands")
    return Word(tuple(joined), raw, "".join(fixed) if len(fixed) == len(joined) else None)


def _holds_split_expansion(parts: list[Part]) -> bool:
    unchecked = takewhile(lambda part: part is not _LONE_DOLLAR, reversed(parts))
    return any(isinstance(part, (Parameter, Substitution)) and not part.quoted for part in unchecked)


def _opens_bracket(part: Part) -> bool:
    return isinstance(part, Text) and not part.quoted and "[" in part.value


def _ansi_character(escape: re.Match[str]) -> str:
    code = escape[1]
    if code in _ANSI_LETTERS:
        return _ANSI_LETTERS[code]
    number = int(code, 8) if code[0] in "01234567" else int(code[1:] or "0", 16)
    if not 0 < number < (0xD800 if code[0] == "u" else 0x80):
        raise ShellSyntaxError(f"the escape \\{code} differs between shells")
    return chr(number)


class WordScanner(ABC):
    def __init__(self, text: str, depth: int) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self._pieces = 0

    @abstractmethod
    def commands_until_parenthesis(self) -> Node:
        """Scan the body of a substitution and its closing parenthesis."""

    @abstractmethod
    def commands_in(self, text: str, start: int) -> Node:
        """Scan text that was cut out from `start` to the present position."""

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.depth += 1
        limits.check(self.depth, limits.NESTING, "levels of nesting")
        yield
        self.depth -= 1

    def count_piece(self, count: int = 1) -> None:
        self._pieces += count
        limits.check(self._pieces, limits.PIECES, "words, quotes and expansions")

    def peek(self, length: int = 1) -> str:
        return self.text[self.at : self.at + length]

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.at)
        if match:
            self.at = match.end()
        return match

    def expect(self, closer: str) -> None:
        if not self.text.startswith(closer, self.at):
            raise ShellSyntaxError(f"{closer} is missing")
        self.at += len(closer)

    def word(self, run: re.Pattern[str] = _UNQUOTED_RUN) -> Word:
        start = self.at
        self.count_piece()
        if run is _UNQUOTED_RUN and (plain := self.take(_PLAIN_WORD)):
            return Word((Text(plain[0], False),), plain[0], plain[0])
        if run is _UNQUOTED_RUN and (quoted := self.take(_QUOTED_WORD)):
            value = quoted[0][1:-1]
            return Word((Text(value, True),), quoted[0], value)
        parts: list[Part] = []
        while character := self.peek():
            if text := self.take(run):
                parts.append(Text(text[0], False))
            elif self.peek(2) in ("<(", ">("):
                self.at += 2
                if not all(isinstance(part, Text) for part in parts):
                    raise ShellSyntaxError("a process substitution follows an expansion")
                if self.peek() == "(" or (body := self.commands_until_parenthesis()) is EMPTY:
                    raise ShellSyntaxError("a process substitution is empty, or starts with ((")
                if self.peek() not in " \t\n;&|)" and self.peek(2) != "\\\n":
                    raise ShellSyntaxError("text follows a process substitution")
                parts.append(ProcessSubstitution(body, reads=character == ">"))
            elif character in WORD_END:
                break
            elif self.peek(2) == "\\\n":
                # It could join the halves of a keyword, a name or an operator.
                if self.text[self.at + 2 : self.at + 3] not in ("", " ", "\t", "\n"):
                    raise ShellSyntaxError("a line continuation splits a word")
                break
            else:
                self._special(parts)
        if self.at == start:
            raise ShellSyntaxError(f"a word is missing before {self.peek() or 'the end'!r}")
        raw = self.text[start : self.at]
        if _SIGN_PARAMETER.search(raw) and any(map(_opens_bracket, parts)):
            raise ShellSyntaxError("after [, zsh may leave $! and $- as they are")
        return make_word(parts, raw)

    def heredoc_word(self) -> Word:
        """Read the whole text as the body of an unquoted heredoc."""
        parts: list[Part] = []
        self._quoted(parts, _HEREDOC_RUN, "")
        return make_word(parts, self.text)

    def arithmetic(self, closer: str) -> Word:
        start, depth = self.at, 0
        parts: list[Part] = []
        while depth or not self.text.startswith(closer, self.at):
            character = self.peek()
            if text := self.take(_ARITHMETIC_RUN):
                parts.append(Text(text[0], True))
            elif character in ("$", "`"):
                self._expansion(parts, quoted=True)
            elif character == "(" or (character == ")" and depth):
                depth += 1 if character == "(" else -1
                parts.append(Text(character, True))
                self.at += 1
            else:
                raise ShellSyntaxError("arithmetic holds quotes or a subscript, or is not closed")
        word = make_word(parts, self.text[start : self.at])
        self.at += len(closer)
        return word

    def _special(self, parts: list[Part]) -> None:
        """Scan one quote, escape or expansion outside double quotes."""
        character = self.peek()
        self.count_piece()
        if character == "'":
            end = self.text.find("'", self.at + 1)
            if end < 0:
                raise ShellSyntaxError("a single quote is not closed")
            parts.append(Text(self.text[self.at + 1 : end], True))
            self.at = end + 1
        elif character == '"':
            self.at += 1
            before = len(parts)
            self._quoted(parts, _QUOTED_RUN, '"')
            if len(parts) == before:
                parts.append(Text("", True))
        elif character == "\\":
            if self.peek(2) in ("\\", "\\\n"):
                raise ShellSyntaxError("a backslash escapes nothing")
            parts.append(Text(self.text[self.at + 1], True))
            self.at += 2
        elif ansi := self.take(_ANSI_C):
            parts.append(Text(_ANSI_ESCAPE.sub(_ansi_character, ansi[1]), True))
        elif self.peek(2) in ("$'", '$"'):
            raise ShellSyntaxError(f"{self.peek(2)} is not closed, or differs between shells")
        else:
            self._expansion(parts, quoted=False)

    def _quoted(self, parts: list[Part], run: re.Pattern[str], closer: str) -> None:
        while (character := self.peek()) != closer:
            if text := self.take(run):
                parts.append(Text(text[0], True))
            elif not character:
                raise ShellSyntaxError("a double quote is not closed")
            elif character == "\\":
                escaped = self.peek(2)[1:]
                if escaped != "\n":
                    parts.append(Text(escaped if escaped and escaped in "\\$`" + closer else "\\" + escaped, True))
                self.at += 1 + len(escaped)
            else:
                self._expansion(parts, quoted=True)
        self.at += len(closer)

    def _expansion(self, parts: list[Part], quoted: bool) -> None:
        start = self.at
        self.count_piece()
        if self.peek() == "`":
            body = self.take(_BACKTICKS)
            if not body or (quoted and '\\"' in body[1]):
                raise ShellSyntaxError("a backtick is not closed, or its quoting differs between shells")
            parts.append(Substitution(self.commands_in(_ESCAPE_IN_BACKTICKS.sub(r"\1", body[1]), start), quoted))
            return
        self.at += 1
        if self.peek(2) == "((":
            self.at += 2
            with self.nested():
                parts.append(Arithmetic(self.arithmetic("))")))
        elif self.peek() == "(":
            self.at += 1
            parts.append(Substitution(self.commands_until_parenthesis(), quoted))
        elif self.peek() == "{":
            self.at += 1
            with self.nested():
                parts.append(self._braced(quoted))
        elif self.peek() == "[" or self.peek(2) in ("$(", "${") or _ZSH_PREFIX.match(self.text, self.at):
            raise ShellSyntaxError(f"${self.peek(2)} differs between shells")
        else:
            name = self.take(_NAME)
            if self.peek(2) == "\\\n" and not self.peek(3)[2:].isspace():
                raise ShellSyntaxError("a line continuation splits an expansion")
            if name:
                modified = bool(_ZSH_SUFFIX.match(self.text, self.at)) or self.peek().isalnum()
                if self.peek() == "[" and not _INERT_SUBSCRIPT.match(self.text, self.at):
                    raise ShellSyntaxError(f"zsh reads ${name[0]}[ as a subscript")
                parts.append(Parameter(name[0], quoted, zsh_modified=modified))
            elif not quoted and _holds_split_expansion(parts):
                raise ShellSyntaxError("a lone $ keeps bash from splitting the expansion before it")
            else:
                parts.append(_LONE_DOLLAR)

    def _braced(self, quoted: bool) -> Parameter:
        head = self.take(_BRACED_NAME)
        if not head:
            raise ShellSyntaxError(f"${{{self.peek(8)} evaluates data or differs between shells")
        subscript = None
        if self.peek() == "[":
            self.at += 1
            subscript = self.arithmetic("]")
        operator, argument = "length" if head[1] else "", None
        if not operator and (written := self.take(_OPERATOR)):
            operator, argument = written[0], self._braced_argument(quoted)
        if self.peek() != "}":
            raise ShellSyntaxError(f"${{{head[0]}{self.peek(2)} evaluates data or differs between shells")
        self.at += 1
        return Parameter(head[2], quoted, operator, argument, subscript)

    def _braced_argument(self, quoted: bool) -> Word:
        start = self.at
        parts: list[Part] = []
        while (character := self.peek()) != "}":
            if text := self.take(_BRACED_RUN):
                parts.append(Text(text[0], quoted))
            elif quoted and character in ("(", ")", "<", ">") and self.peek(2) not in ("<(", ">("):
                parts.append(Text(character, True))
                self.at += 1
            elif character in ("$", "`") and quoted and self.peek(2) not in ("$'", '$"'):
                self._expansion(parts, quoted)
            elif quoted and character == "\\" and self.peek(2)[1:] not in '\\$`"}\n':
                parts.append(Text(self.peek(2), True))
                self.at += 2
            elif character in ('"', "\\") or (not quoted and character in ("'", "$", "`")):
                self._special(parts)
            else:
                raise ShellSyntaxError(f"{character or 'the end'!r} inside ${{ }} differs between shells")
        has_inner_quotes = quoted and '"' in self.text[start : self.at]
        if has_inner_quotes and any(isinstance(part, Text) and re.search(r"[{\\]", part.value) for part in parts):
            raise ShellSyntaxError("bash takes a brace or backslash between the inner quotes of ${ } for unquoted")
        return make_word(parts, self.text[start : self.at])
