"""Reads a justfile far enough to say what its recipes run."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from vannevar.commands.manifests.recipes import UNEXPANDED, Recipe

_STRING = r"""'[^'\n]*'|"[^"\\\n]*\""""
_ASSIGNMENT = re.compile(r"(export +)?([\w-]+) *:= *(.*)")
_HEADER = re.compile(rf"@?([\w-]+)((?:{_STRING}|[^:'\"])*):(?!=)([^#]*).*")
_PARAMETER = re.compile(rf"([*+]?)\$?([\w-]+)(?: *= *({_STRING}|\(.*\)|\S+))?")
_HARMLESS_LINE = re.compile(
    r"\[(private|no-exit-message|linux|macos|unix|windows|default|(group|doc)[(:][^],]*)\]|set (quiet|windows-\w+)\b.*"
)
_SHELL_SHEBANG = re.compile(r"#!\S*(/| +)(ba|z)?sh\b")


class _Entry(NamedTuple):
    parameters: list[tuple[str, str, str]]  # each with its `*` or `+`, its name and its default
    needs: list[str]
    lines: list[str]


def _commands(expression: str) -> list[str]:
    return [(quoted or called)[1:-1] for quoted, called in re.findall(rf"(`[^`]+`)|shell\(\s*({_STRING})", expression)]


class Justfile:
    def __init__(self, text: str) -> None:
        self.default = ""
        self.is_whole = True  # nothing was passed over that could change what a recipe runs
        self.commands: list[str] = []  # in backticks or `shell()`, which run whatever the recipe
        self._variables: dict[str, str] = {}
        self._aliases: dict[str, str] = {}
        self._entries: dict[str, _Entry] = {}
        lines: list[str] = []
        is_default = False
        for line in text.split("\n"):
            if line[:1] in " \t":
                lines.append(line)
            elif line[0] != "#":
                lines = self._statement(line.rstrip(), is_default)
                is_default = line[0] == "[" and (is_default or "default" in re.sub(r"\(.*\)", "", line))

    def _statement(self, line: str, is_default: bool) -> list[str]:
        """Take in a line at the margin, and return the list for the indented lines below it."""
        self.commands += _commands(line.partition(" #")[0])
        self.is_whole &= "shell(" not in line and "```" not in line and "$" not in line
        if alias := re.match(r"alias +([\w-]+) *:= *([\w:-]+)", line):
            self._aliases[alias[1]] = alias[2]
        elif assignment := _ASSIGNMENT.fullmatch(line):
            self._variables[assignment[2]] = self._value(assignment[3], {})
            self.is_whole &= not assignment[1] and self._variables[assignment[2]] != UNEXPANDED
        elif header := _HEADER.fullmatch(line):
            needs = re.findall(r"\( *([\w:-]+)[^)]*\)|([\w:-]+)", header[3])
            self.is_whole &= "(" not in header[2] + header[3]
            self.default = header[1] if is_default else self.default or header[1]
            entry = self._entries.setdefault(header[1], _Entry(_PARAMETER.findall(header[2]), [], []))
            entry.needs.extend(map("".join, needs))  # a recipe may be given once for each platform
            return entry.lines
        else:
            self.is_whole &= bool(_HARMLESS_LINE.fullmatch(line))
        return []

    def _value(self, expression: str, parameters: dict[str, str]) -> str:
        if literal := re.fullmatch(rf"\s*({_STRING})\s*(#.*)?", expression):
            return literal[1][1:-1]
        return {**self._variables, **parameters}.get(expression.strip(), UNEXPANDED)

    def own_name(self, name: str) -> str:
        return self._aliases.get(name, name)

    def takes(self, name: str) -> int | None:
        """How many of the words after its name a recipe takes; None if it may take them all."""
        entry = self._entries.get(self.own_name(name))
        return None if entry is None or any(mark for mark, _, _ in entry.parameters) else len(entry.parameters)

    def recipe(self, name: str, arguments: Sequence[str] | None) -> Recipe | None:
        """`arguments` is None where another recipe passes them."""
        entry = self._entries.get(self.own_name(name))
        if entry is None:
            return None
        values: dict[str, str] = {}
        for at, (is_variadic, parameter, default) in enumerate(entry.parameters):
            words = [UNEXPANDED] if arguments is None else arguments[at : None if is_variadic else at + 1]
            values[parameter] = " ".join(words) if words or not default else self._value(default, values)
        text = textwrap.dedent("\n".join(entry.lines)).strip()
        commands = [command for inner in re.findall(r"\{\{.*?\}\}", text) for command in _commands(inner)]
        text = re.sub(r"\{\{(.*?)\}\}", lambda match: self._value(match[1], values), text)
        if text.startswith("#!"):
            bodies = [text if _SHELL_SHEBANG.match(text) else UNEXPANDED]
        else:
            bodies = [line.lstrip("@-") for line in re.split(r"(?<!\\)\n", text) if line]
        return Recipe((*self.commands, *commands, *bodies), tuple(entry.needs), "", self.is_whole)
