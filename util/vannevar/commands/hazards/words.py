"""A command's words, read without knowing the program's options."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from vannevar.model.effects import Kind

_PART = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")
_NAME = re.compile(r"[A-Za-z][\w:.-]*", re.ASCII)
_ENDING = re.compile(r"(?<=.)(@.*|\.(sh|bash|py|rb|[cm]?[jt]s|php|pl|exe|cmd|bat|jar|phar))$")
_LAUNCHER = re.compile(r"python[\d.]*|node|bun|deno|ruby|php|java|go|dotnet|uvx|pipx|pnpm|yarn|bundle|composer")
_INTERPRETER = re.compile(r"python[\d.]*|node|bun|deno|tsx|ruby|perl|php")
_LAUNCHES = ("run", "tool", "exec")
_REHEARSAL = re.compile(
    r"--?(help|dry[-_]?run|preview(-only)?|what-?if|pretend|simulate|generate-cli-skeleton)(=(true|client|server))?",
    re.IGNORECASE,
)
# The value of one of these is prose or a pattern, whatever it looks like.
_TAKES_TEXT = re.compile(
    r"-k|--?(message|msg|body|title|subject|description|desc|notes?|comment|prompt|reason|text|label|name|grep"
    r"|filter|search|pattern|run|testNamePattern)"
)


class Hazard(NamedTuple):
    kind: Kind
    detail: str
    word: str  # what gave it away, which a pattern must spell to approve it
    safer: str = ""


def program_name(path: str) -> str:
    """Without its folder, its version or a script's ending."""
    return _ENDING.sub("", os.path.basename(path))


def is_interpreter(path: str) -> bool:
    return bool(_INTERPRETER.fullmatch(program_name(path)))


def is_name(word: str) -> bool:
    """Whether a word could be a subcommand or a task, and is no path, address or sentence."""
    return bool(_NAME.fullmatch(word))


def parts(name: str) -> list[str]:
    """`db:drop`, `delete-bucket` and `deleteMany` have two each."""
    return [part.lower() for part in _PART.findall(name)]


def is_rehearsal(arguments: Sequence[str]) -> bool:
    """Whether the command only says what it would do."""
    is_taken_back = any(re.fullmatch(r"--no-dry-?run|--dry-?run=(false|none)", word) for word in arguments)
    return not is_taken_back and any(map(_REHEARSAL.fullmatch, without_prose(arguments)))


def without_prose(arguments: Sequence[str]) -> list[str]:
    """Less the messages, titles and filters."""
    return [
        word
        for before, word in zip(("", *arguments), arguments)
        if word.startswith("-") or not (_TAKES_TEXT.fullmatch(before) or (before == "-m" and " " in word))
        if "=" not in word or not _TAKES_TEXT.fullmatch(word.partition("=")[0])
    ]


class Signs:
    """A table of particular tools. Each line names programs, then patterns that must each match one of the words.

    The order of the words is free. A pattern after `!` must match none, and an option's also fits `--option=value`.
    """

    def __init__(self, table: str) -> None:
        self._lines: dict[str, list[list[str]]] = {}
        for line in table.strip().splitlines():
            programs, *patterns = line.split()
            for program in programs.split("|"):
                self._lines.setdefault(program, []).append(patterns)

    def find(self, argv: Sequence[str]) -> str | None:
        """The word that the last wanted pattern of a fitting line matches, or else the program's name."""
        return next(filter(None, map(self._find_for_program, _readings(argv))), None)

    def _find_for_program(self, argv: Sequence[str]) -> str | None:
        for patterns in self._lines.get(program_name(argv[0]), ()):
            wanted = [_matching(pattern, argv[1:]) for pattern in patterns if pattern[0] != "!"]
            barred = [_matching(pattern[1:], argv[1:]) for pattern in patterns if pattern[0] == "!"]
            if all(wanted) and not any(barred):
                return wanted[-1] if wanted else os.path.basename(argv[0])
        return None


def _readings(argv: Sequence[str]) -> list[Sequence[str]]:
    """The command and, as in `python -m alembic` and `java -jar liquibase.jar`, the tool that it starts."""
    if not _LAUNCHER.fullmatch(program_name(argv[0])):
        return [argv]
    tools = (at for at, word in enumerate(argv) if at and not word.startswith("-") and word not in _LAUNCHES)
    return [argv, argv[next(tools, 0) :]]


def _matching(pattern: str, words: Sequence[str]) -> str:
    for word in words:
        spellings = (word, word.partition("=")[0]) if word.startswith("-") else (word,)
        if any(re.fullmatch(pattern, spelling, re.DOTALL) for spelling in spellings):
            return word
    return ""
