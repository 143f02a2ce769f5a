"""Expands words into every argument list that bash or zsh could make of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from itertools import chain, product
from math import prod
from typing import TypeVar

from vannevar import limits
from vannevar.shell import globs
from vannevar.shell.braces import expand_braces
from vannevar.shell.parameters import transformed
from vannevar.shell.state import Binding, Bindings, State
from vannevar.shell.tree import Arithmetic, Node, Parameter, Part, ShellSyntaxError, Substitution, Text, Word
from vannevar.shell.values import (
    ANY,
    NAME,
    NUMBER,
    WORDS,
    Globbed,
    Stream,
    blurred,
    is_known,
    is_number,
    is_unbounded,
)
from vannevar.shell.world import Context, World


class _Mode(Enum):
    QUOTED = auto()
    BARE = auto()  # the user's own unquoted text: a wildcard pattern
    PARAMETER = auto()  # bash splits it and reads it as a pattern; zsh does neither
    OUTPUT = auto()  # both split it; only bash reads it as a pattern
    BREAK = auto()  # between the elements of an array


_Item = TypeVar("_Item")
_Pieces = tuple[tuple[str, _Mode], ...]
_BLANKS = re.compile(r"[ \t\n]+")
_READ_DIFFERENTLY = re.compile(r"[ \t\n*?\[\\]")
_ASSIGNED_TILDE = re.compile(r"[A-Za-z_]\w*\+?=(.*:)?~", re.ASCII | re.DOTALL)
_IDENTIFIER = re.compile(r"(?<![\w#])[A-Za-z_]\w*", re.ASCII)
_CALCULATION = re.compile(f"[\\w\\s{NUMBER}+\\-*/%<>=!~&|^?:,;().]*|\\s*10#[0-9{NUMBER}]+\\s*", re.ASCII)
_ARITHMETIC_ASSIGNMENT = re.compile(r"\+\+|--|(?<![=!<>])=(?!=)|<<=|>>=")


def combinations(choices: Sequence[Sequence[tuple[_Item, ...]]]) -> list[tuple[_Item, ...]]:
    """Every way to take one tuple from each choice, joined."""
    limits.check(prod(map(len, choices)), limits.READINGS_PER_COMMAND, "readings of one command")
    limits.check(sum(max(map(len, choice), default=0) for choice in choices), limits.ARGUMENTS, "arguments")
    return [tuple(chain.from_iterable(chosen)) for chosen in product(*choices)]


class Expander:
    """Expands the words of one command. Expansions can set variables, so `state` may change on the way."""

    def __init__(self, world: World, context: Context, capture: Callable[[Node, State], Stream]) -> None:
        self._world = world
        self._context = context
        self._capture = capture
        self.state = context.state

    def arguments(self, words: Iterable[Word]) -> list[tuple[str, ...]]:
        choices: list[list[tuple[str, ...]]] = []
        for word in words:
            if word.literal is not None:
                choices.append([(word.literal,)])
            else:
                arms = self._braces(word)
                limits.check(len(choices) + len(arms), limits.ARGUMENTS, "arguments")
                choices += (self._fields(arm, braced=len(arms) > 1) for arm in arms)
        return combinations(choices)

    def text(self, word: Word, assigned: bool = False) -> list[str]:
        """The values of a word that is neither split nor globbed."""
        if word.literal is not None:
            return [word.literal]
        readings = self._pieces(word, tilde_after_colon=assigned)
        return list(dict.fromkeys(_joined(text for text, _ in pieces) for pieces in readings))

    def calculate(self, expression: Word) -> None:
        for text in self.text(expression):
            self.check_arithmetic(text)

    def check_arithmetic(self, text: str) -> None:
        """The shell evaluates a variable's value as an expression in turn, and runs what its subscripts hold."""
        names = _IDENTIFIER.findall(text)
        if not _CALCULATION.fullmatch(text) or re.search(f"[A-Za-z_]\\w*{NUMBER}", text):
            self._world.unknown("evaluates text as arithmetic", self._context.origin, text)
        for name in names:
            is_counter = name not in self.state.variables and name.islower() and name not in ("path", "argv")
            if not is_counter and not all(map(is_number, chain.from_iterable(self.state.lookup(name)))):
                self._world.unknown(f"evaluates ${name} as arithmetic", self._context.origin)
        if _ARITHMETIC_ASSIGNMENT.search(text):
            for name in names:
                if re.search(
                    rf"\b{name}\s*(\+\+|--|(<<|>>|\*\*|&&|\|\||[-+*/%&|^])?=(?!=))|(\+\+|--)\s*{name}\b", text
                ):
                    self._maybe_assign(name, [NUMBER])

    def _maybe_assign(self, name: str, values: list[str]) -> None:
        for value in values:
            self._world.assigned(name, value, False, self._context)
        earlier = self.state.variables.get(name, ((),) if name.islower() else self.state.lookup(name))
        self.state = self.state.assign(name, [*earlier, *((value,) for value in values)])

    def _braces(self, word: Word) -> list[Word]:
        try:
            return expand_braces(word)
        except ShellSyntaxError:
            self._pieces(word)  # for the commands in its substitutions
            return [Word((Text(ANY + WORDS, True),), word.raw)]

    def _fields(self, word: Word, braced: bool) -> list[tuple[str, ...]]:
        fields: list[tuple[str, ...]] = [("",)] if braced and not word.parts else []  # zsh keeps an empty arm
        readings = self._pieces(word)
        if _ASSIGNED_TILDE.match(word.raw):
            readings += self._pieces(word, tilde_after_colon=True, tilde_after_equals=True)
        for pieces in readings:
            fields += self._split(pieces, as_zsh=False)
            if any(mode in (_Mode.PARAMETER, _Mode.OUTPUT) and _READ_DIFFERENTLY.search(text) for text, mode in pieces):
                fields += self._split(pieces, as_zsh=True)
        return list(dict.fromkeys(fields))

    def _split(self, pieces: _Pieces, as_zsh: bool) -> list[tuple[str, ...]]:
        patterns: list[str | None] = [None]
        for text, mode in pieces:
            if mode is _Mode.BREAK:
                patterns.append(None)
            elif mode is _Mode.QUOTED or (as_zsh and mode is _Mode.PARAMETER and text):
                patterns[-1] = (patterns[-1] or "") + globs.escape(text)
            elif mode is _Mode.BARE:
                patterns[-1] = (patterns[-1] or "") + text
            else:
                for index, chunk in enumerate(_BLANKS.split(self._world.reparsed(text))):
                    if index:
                        patterns.append(None)
                    if "\\" in chunk and not as_zsh and globs.has_wildcard(chunk.replace("\\", "")):
                        chunk = ANY
                    if chunk:
                        chunk = globs.escape(chunk) if as_zsh else chunk.replace("\\", "\\\\")
                        patterns[-1] = (patterns[-1] or "") + chunk + (WORDS if is_unbounded(chunk) else "")
        return combinations([self._globbed(pattern) for pattern in patterns if pattern is not None])

    def _globbed(self, pattern: str) -> list[tuple[str, ...]]:
        literal = globs.unescape(pattern)
        if re.search(r"[*?\[]", re.sub(r"(?s)\\.", "", pattern)):
            limits.check(len(pattern), limits.PATH_CHARACTERS, "characters in a glob")
        if not globs.has_wildcard(pattern):
            return [(literal,)]
        if not is_known(pattern):
            return [(blurred([literal]) + WORDS,)]
        matches = tuple(map(Globbed, self._world.matches(pattern, self._context._replace(state=self.state))))
        unmatched = (Globbed(literal),)
        return [matches or unmatched] if globs.is_exact(pattern) or not matches else [matches, unmatched]

    def _pieces(self, word: Word, tilde_after_colon: bool = False, tilde_after_equals: bool = False) -> list[_Pieces]:
        choices = []
        for index, part in enumerate(word.parts):
            if isinstance(part, Text) and not part.quoted and "~" in part.value:
                starts = ["^"] * (index == 0) + ["(?<=:)"] * tilde_after_colon + ["(?<==)"] * tilde_after_equals
                choices += self._tildes(part.value, starts, ends_word=index + 1 == len(word.parts))
            else:
                choices.append(self._part(part))
        return combinations(choices)

    def _tildes(self, text: str, starts: list[str], ends_word: bool) -> list[list[_Pieces]]:
        stretches = re.split(f"(?:{'|'.join(starts)})(~[^/:]*)", text) if starts else [text]
        choices: list[list[_Pieces]] = []
        for index, stretch in enumerate(stretches):
            if index % 2 == 0:
                choices.append([((stretch, _Mode.BARE),) if stretch else ()])
                continue
            following = stretches[index + 1][:1]
            is_home = stretch == "~" and (following == "/" or (not following and ends_word))
            homes = chain.from_iterable(self.state.lookup("HOME")) if is_home else [ANY]
            choices.append([((home, _Mode.QUOTED),) for home in homes] or [((ANY, _Mode.QUOTED),)])
        return choices

    def _part(self, part: Part) -> list[_Pieces]:
        if isinstance(part, Text):
            return [((part.value, _Mode.QUOTED if part.quoted else _Mode.BARE),)]
        if isinstance(part, Parameter):
            return self._parameter(part)
        if isinstance(part, Arithmetic):
            self.calculate(part.expression)
            return [((NUMBER, _Mode.QUOTED),)]
        output = self._capture(part.body, self.state)
        if isinstance(part, Substitution):
            return [((value, _Mode.QUOTED if part.quoted else _Mode.OUTPUT),) for value in output.captured()]
        return [((self._world.pipe(output), _Mode.QUOTED),)]

    def _parameter(self, part: Parameter) -> list[_Pieces]:
        bindings = self._selected(part)
        arguments = self._pieces(part.argument) if part.argument else []
        mode = _Mode.QUOTED if part.quoted else _Mode.PARAMETER
        if part.operator == "length":
            return [((NUMBER, _Mode.QUOTED),)]
        if part.operator.lstrip(":") in ("-", "=", "+", "?"):
            return self._defaulted(part, bindings, arguments, mode)
        if part.operator:
            patterns = [_joined(globs.escape(t) if m is _Mode.PARAMETER else t for t, m in a) for a in arguments]
            if part.operator == ":":
                for pattern in patterns:
                    self.check_arithmetic(pattern)
            # Quoting inside the braces decides what is a wildcard, and shells disagree on it.
            is_plain = part.argument is not None and not re.search(r"""[\\"'$`]""", part.argument.raw)
            is_sliced_list = part.operator == ":" and (part.name in "@*" or part.subscript is not None)
            bindings = tuple(
                (blurred(binding) + WORDS,)
                if is_sliced_list or len(binding) > 1
                else tuple(
                    transformed(value, part.operator, pattern if is_plain else pattern + ANY) for value in binding
                )
                for binding in bindings
                for pattern in patterns
            )
        readings = [_as_pieces(binding, mode, self._is_list(part)) for binding in bindings]
        if part.zsh_modified:
            # zsh may also swallow the text that follows, so nothing about the word's end is known.
            readings.append(((blurred(chain.from_iterable(bindings)), _Mode.QUOTED),))
        return list(dict.fromkeys(readings))

    def _defaulted(self, part: Parameter, bindings: Bindings, arguments: list[_Pieces], mode: _Mode) -> list[_Pieces]:
        action = part.operator[-1]
        # An unquoted default is split like a value, except for what is quoted inside it.
        words = [tuple((text, mode if m is _Mode.BARE else m) for text, m in pieces) for pieces in arguments]
        words += [pieces for pieces in arguments if not part.quoted]
        if action == "=":
            values = [_joined(text for text, _ in pieces) for pieces in arguments]
            self._maybe_assign(part.name, values)
            words = [((value, mode),) for value in values]
        readings: list[_Pieces] = []
        for binding in bindings:
            text = "".join(binding)
            is_absent = not text if part.operator[0] == ":" else not binding
            in_doubt = is_unbounded(text) or text == NAME or len(binding) > 1
            nothing = _as_pieces((), mode, is_list=False)
            if is_absent or in_doubt:
                readings += [nothing] if action in "+?" else [nothing + pieces for pieces in words]
            if not is_absent or in_doubt:
                value = _as_pieces(binding, mode, self._is_list(part))
                readings += [nothing + pieces for pieces in words] if action == "+" else [value]
        return list(dict.fromkeys(readings))

    @staticmethod
    def _is_list(part: Parameter) -> bool:
        selector = part.subscript.raw if part.subscript else part.name
        return selector == "@" or not part.quoted

    def _selected(self, part: Parameter) -> Bindings:
        name = part.name
        if name == "#":
            return ((NUMBER,),)
        if name in ("@", "*") or (name.isdigit() and int(name)):
            lists = self.state.lookup("@")
            if name in ("@", "*"):
                return lists
            return tuple(_element(arguments, int(name) - 1) for arguments in lists)
        bindings = self.state.lookup(name)
        if part.subscript is None:
            # For an array bash gives the first element and zsh them all.
            return (*bindings, *(binding[:1] for binding in bindings if len(binding) > 1))
        if part.subscript.raw in ("@", "*") or (name, part.subscript.raw) == ("BASH_SOURCE", "0"):
            return bindings
        self.calculate(part.subscript)
        # bash counts from 0 and zsh from 1; zsh takes a character of a plain value.
        elements = [(element.replace(WORDS, ""),) for binding in bindings for element in binding]
        characters = [(blurred(b),) for b in bindings if len(b) == 1 and part.subscript.raw != "0"]
        return (*elements, *characters, ())


def _element(arguments: Binding, index: int) -> Binding:
    if any(WORDS in argument for argument in arguments[: index + 1]):
        return (blurred(arguments),)
    return arguments[index : index + 1]


def _as_pieces(binding: Binding, mode: _Mode, is_list: bool) -> _Pieces:
    if not is_list:
        return ((" ".join(binding), mode),)
    return tuple(piece for element in binding for piece in ((" ", _Mode.BREAK), (element, mode)))[1:]


def _joined(texts: Iterable[str]) -> str:
    text = "".join(texts)
    limits.check(len(text), limits.VALUE_CHARACTERS, "characters in a value")
    return text
