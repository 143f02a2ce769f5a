"""The tokens of a justfile, and the values of its expressions."""

from __future__ import annotations

import os
import re
import shlex
import textwrap
from collections.abc import Callable, Mapping, Sequence

from vannevar.commands.manifests.documents import Unparsable
from vannevar.commands.manifests.readings import UNEXPANDED, Readings, any_of, joined, output_of, unknown
from vannevar.commands.manifests.sources import Sources
from vannevar.shell.values import is_known

TOKEN = re.compile(
    r"""(?:[ \t]|\\\n|\#[^\n]*)*
    ([xf]?(?:'{3}.*?'{3}|"{3}.*?"{3}|'[^']*'|"(?:\\.|[^"\\])*")|`{3}.*?`{3}|`[^`]*`
    |\w[\w-]*(?:::[\w-]+)*|:=|\+\+|[=!][=~]|&&|\|\||\n|\S|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_OPERATORS = ("+", "++", "/", "&&", "||", "==", "!=", "=~", "!~")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


def tokens_of(text: str) -> list[str]:
    return [token for token in TOKEN.findall(text) if token.strip()]


def is_string(token: str) -> bool:
    return len(token) > 1 and token[-1] in "'\""


def text_of(token: str) -> str:
    """What a string or a command in backticks holds."""
    quoted = token.lstrip("xf")
    is_block = len(quoted) > 5 and quoted[:3] == quoted[0] * 3
    text = textwrap.dedent(quoted[3:-3]).removeprefix("\n") if is_block else quoted[1:-1]
    if quoted[0] == '"':
        text = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text, flags=re.DOTALL)
    return text if quoted == token else re.sub(r"\$\{.*?\}|\$\w+|\{\{.*?\}\}", UNEXPANDED, text)


class Evaluator:
    """Each method takes what it reads off the front of `tokens`."""

    def __init__(
        self, sources: Sources, places: Mapping[str, str], lookup: Callable[[str], Readings], commands: list[str]
    ) -> None:
        self._sources = sources
        self._places = places  # what functions such as `justfile()` yield
        self._lookup = lookup
        self._commands = commands  # gets those in backticks and `shell()`

    def expression(self, tokens: list[str]) -> Readings:
        value = self.term(tokens)
        while tokens and tokens[0] in _OPERATORS:
            operator, right = tokens.pop(0), self.term(tokens)
            if operator in ("+", "/"):
                value = joined([value, right], operator.strip("+"))
            else:
                value = any_of([value, right, ("",)] if operator == "&&" else [value, right])
        return value

    def term(self, tokens: list[str]) -> Readings:
        if not tokens:
            raise Unparsable("an expression ends too soon")
        token = tokens.pop(0)
        if is_string(token):
            return (text_of(token),)
        if token[0] == "`" and len(token) > 1:
            self._commands.append(text_of(token))
            return output_of(text_of(token))
        if token in ("!", "*"):
            return self.term(tokens)
        if token == "[":
            return joined(self.arguments(tokens), " ")
        if token == "/":
            return joined([("/",), self.term(tokens)])
        if token in ("(", "{"):
            return any_of(self.arguments(tokens)) or (UNEXPANDED,)
        if token == "if":
            self.expression(tokens)
            taken = self.term(tokens)
            if tokens[:1] != ["else"]:
                return any_of([taken, ("",)])
            del tokens[0]
            return any_of([taken, self.term(tokens)])
        if tokens[:1] == ["("]:
            del tokens[0]
            return self._function(token, self.arguments(tokens) or [("",)])
        return self._lookup(token)

    def arguments(self, tokens: list[str]) -> list[Readings]:
        """The values up to a closing bracket."""
        values = []
        while tokens[:1] not in ([")"], ["}"], ["]"]):
            if tokens[:1] == [","]:
                del tokens[0]
            else:
                values.append(self.expression(tokens))
        del tokens[0]
        return values

    def _function(self, name: str, arguments: Sequence[Readings]) -> Readings:
        first = arguments[0]
        if name in ("env", "env_var", "env_var_or_default"):
            return any_of([tuple(map(self._sources.variable, first)), *arguments[1:]])
        if place := self._places.get(name.replace("_directory", "_dir")):
            return (place,)
        if name in ("require", "which"):
            return any_of([first, (UNEXPANDED,)])
        if name == "join":
            return joined(arguments, os.sep)
        if name == "quote":
            return tuple(shlex.quote(text) if is_known(text) else text for text in first)
        if name == "shell":
            self._commands += first
        if name == "read":
            self._commands += (f": < {shlex.quote(path)}" for path in first)
        defined = self._lookup(f"{name}()")  # a function of the justfile's own, with its parameters left open
        return tuple(text.replace(UNEXPANDED, unknown(*any_of(arguments))) for text in defined)
