"""Reads an awk program, token by token, for the files it opens and the ways it can leave the language."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from vannevar.commands.languages import Access, Unreadable
from vannevar.model.effects import Kind
from vannevar.shell.values import NUMBER

_TOKEN = re.compile(
    rf"""(?P<blank>[ \t\r]+|\\\r?\n|\#[^\n]*)
    |"(\\.|[^"\\\n])*"
    |[A-Za-z_][\w{NUMBER}]*
    |(?P<number>[0-9{NUMBER}.]+([eE][-+]?[0-9]+)?)
    |&&|\|\||>>|\+\+|--|\*\*=?|[-+*/%^<>=!]=|[-+*/%^<>=!~?:;,$(){{}}\[\]|@\n]""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_REGEX = re.compile(r"/(\\.|\[\^?\]?(\[:\w+:\]|\\.|\[(?![:.=])|[^\[\]\\\n])*\]|[^/\[\\\n])*/")
_A_REGEX = "/regex/"
_HEADER_END = ")header"  # closes the condition of `if`, `while` or `for`
_BEFORE_A_VALUE = frozenset("print printf return else do in exit".split())
# Implementations disagree on whether a slash after these divides or opens a regular expression.
_DISPUTED = frozenset({_HEADER_END, _A_REGEX, "++", "--", "length", "getline", "case", "$"})
_STATEMENT_ENDS = frozenset({";", "}", "\n"})
_AFTER_GETLINE = _STATEMENT_ENDS | {")", ">", "==", "!=", "&&", "||"}
_REFUSED = {
    "system": "runs a command with system()",
    "|": "runs a command through a pipe",
    "@": "loads code or calls a function by name",
    "extension": "loads code",
    "SYMTAB": "reaches variables by name",
    "ARGV": "may change the files it reads",
    "inplace": "sets its own backup suffix",
    "INPLACE_SUFFIX": "sets its own backup suffix",
}


class Program(NamedTuple):
    accesses: tuple[Access, ...]
    reads_environment: bool
    commands: tuple[str, ...]  # those that it prints into


def parse(text: str) -> Program:
    """Raises Unreadable for anything but computing, printing, and files and pipes that it names literally."""
    tokens = [*_tokens(text), "\n", "\n", "\n", "\n"]
    commands = []
    for index, token in enumerate(tokens):
        if token == "|" and _is_literal(tokens[index + 1]) and tokens[index + 2] in _STATEMENT_ENDS:
            commands.append(tokens[index + 1][1:-1])
        elif token in _REFUSED and not _compares_argument(tokens, index):
            raise Unreadable(_REFUSED[token])
    return Program(tuple(_redirects(tokens)), "ENVIRON" in tokens, tuple(commands))


def _is_literal(token: str) -> bool:
    return token[0] == '"' and "\\" not in token


def _compares_argument(tokens: list[str], index: int) -> bool:
    """Whether this is the idiom `FILENAME == ARGV[1]`."""
    before, name, opening, _, closing, after = (tokens[index + offset] for offset in range(-1, 5))
    return before in ("==", "!=") and (name, opening, closing) == ("ARGV", "[", "]") and after in ("{", ")", "&&", "||")


def _ends_a_value(token: str) -> bool:
    is_word = token[0].isalnum() or token[0] in f'_."{NUMBER}'
    return (is_word and token not in _BEFORE_A_VALUE) or token in (")", "]", "++", "--", _A_REGEX)


def _tokens(text: str) -> Iterator[str]:
    at, previous = 0, "\n"
    closers: list[str] = []
    while at < len(text):
        is_slash = text[at] == "/"
        if is_slash and (previous in _DISPUTED or (text.startswith("/=", at) and re.match(r'["\d.)]', previous))):
            raise Unreadable("has a slash that may divide or open a regular expression")
        is_regex = is_slash and not _ends_a_value(previous)
        match = (_REGEX if is_regex else _TOKEN).match(text, at)
        if not match or (match.lastgroup == "number" and text[match.end() : match.end() + 1].isalpha()):
            raise Unreadable(f"cannot be read from {text[at : at + 12]!r} on")
        at, token = match.end(), _A_REGEX if is_regex else match[0]
        if match.lastgroup == "blank" or (token == "\n" and previous in (",", "&&", "||", "?", ":")):
            continue
        if token == "(":
            closers.append(_HEADER_END if previous in ("if", "while", "for") else ")")
        previous = closers.pop() if token == ")" and closers else token
        yield token


def _redirects(tokens: list[str]) -> Iterator[Access]:
    pending: list[set[str]] = [set()]  # for each open bracket, the operators that would redirect inside it
    for index, token in enumerate(tokens):
        if token in pending[-1]:
            access = _target(token, tokens[index + 1], tokens[index + 2])
            writes_nothing = token == ">" and tokens[index - 2 : index] == ["printf", '""']
            is_only_use = tokens.count(tokens[index + 1]) == 1
            yield access._replace(kind=Kind.REPLACE) if writes_nothing and is_only_use else access
            pending[-1].discard(token)
        elif token in ("print", "printf"):
            pending[-1] |= {">", ">>"}
        elif token == "getline":
            pending[-1].add("<")
        elif token in ("(", "["):
            pending.append(set())
        elif token in (")", "]") and len(pending) > 1:
            pending.pop()
        elif token in _STATEMENT_ENDS:
            pending[-1].clear()
        elif token in ("&&", "||"):
            pending[-1].discard("<")


def _target(operator: str, name: str, after: str) -> Access:
    is_read = operator == "<"
    if not _is_literal(name) or after not in (_AFTER_GETLINE if is_read else _STATEMENT_ENDS):
        raise Unreadable(f"{'reads' if is_read else 'writes'} a file whose name is known only at run time")
    return Access(Kind.READ if is_read else Kind.WRITE, name[1:-1])
