"""A command's words, read without knowing the program's options."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from vannevar.model.effects import Kind

_PART = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")
_NAME = re.compile(r"[A-Za-z][\w:.-]*", re.ASCII)
_ENDING = re.compile(r"(?<=.)(@.*|\.(sh|bash|py|rb|[cm]?[jt]s|php|pl|exe|cmd|bat|jar|phar))$")
_LAUNCHER = re.compile(r"python[\d.]*|node|bun|deno|ruby|php|java|go|dotnet|uvx|pipx|pnpm|yarn|bundle|composer")
_INTERPRETER = re.compile(r"python[\d.]*|node|bun|deno|tsx|ruby|perl|php")
_LAUNCHES = ("run", "tool", "exec")
_REHEARSAL = re.compile(
    r"--?(help|dry[-_]?run|preview-only|what-?if|pretend|simulate|generate-cli-skeleton)(=(true|client|server))?",
    re.IGNORECASE,
)
_NO_REHEARSAL = re.compile(r"--no-dry-?run|--(dry-?run|help)=(false|none|0)")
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
    is_in_its_input: bool = False  # which no pattern can spell


@lru_cache(maxsize=64)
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
    return not any(map(_NO_REHEARSAL.fullmatch, arguments)) and any(map(_REHEARSAL.fullmatch, without_prose(arguments)))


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
        self._lines: dict[str, list[str]] = {}
        for line in table.strip().splitlines():
            programs, _, patterns = line.strip().partition(" ")
            for program in programs.split("|"):
                self._lines.setdefault(program, []).append(patterns)

    def find(self, argv: Sequence[str]) -> str | None:
        """The word that the last wanted pattern of a fitting line matches, or else the program's name."""
        for program, words in _readings(tuple(argv)):
            for line in self._lines.get(program_name(program), ()):
                if word := _fitting_word(line, os.path.basename(program), words):
                    return word
        return None


_Words = tuple[tuple[str, str], ...]  # each spelling that a pattern may match, with the word that it stands for


@lru_cache(maxsize=1)  # each table asks about the same command
def _readings(argv: tuple[str, ...]) -> list[tuple[str, _Words]]:
    """The command and, as in `python -m alembic` and `java -jar liquibase.jar`, the tool that it starts."""
    starts = [0]
    if _LAUNCHER.fullmatch(program_name(argv[0])):
        starts += [at for at, word in enumerate(argv) if at and not word.startswith("-") and word not in _LAUNCHES][:1]
    return [(argv[start], tuple(_spellings(argv[start + 1 :]))) for start in starts]


def _spellings(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    for word in words:
        yield word, word
        if word.startswith("-") and "=" in word:
            yield word.partition("=")[0], word


def _fitting_word(line: str, program: str, words: _Words) -> str:
    found = program
    for pattern, is_barred in _compiled(line):
        word = next((word for spelling, word in words if pattern.fullmatch(spelling)), "")
        if is_barred == bool(word):
            return ""
        found = word or found
    return found


@cache  # and not at import, as a call needs the lines of one program only
def _compiled(line: str) -> list[tuple[re.Pattern[str], bool]]:
    return [(re.compile(pattern.removeprefix("!"), re.DOTALL), pattern[0] == "!") for pattern in line.split()]
