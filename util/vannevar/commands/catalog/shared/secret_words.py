"""Finds the secrets in a command's words where no role can point at them, so that they are kept out of the log."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from vannevar.commands import catalog
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import SecretFinder

# The name of a setting, as in `npm config set NAME VALUE`.
SECRET_SETTING = r"(?i)(?!-)[^=\s]{0,200}(token|secret|password|_auth|[_.-]key)[\w.-]{0,200}"
_PROGRAMS_TRIED = 32


def following(pattern: str, distance: int = 1) -> SecretFinder:
    """The word that comes `distance` words after one that matches."""

    def finder(match: Match) -> Iterator[str]:
        words = match.words
        return (later for word, later in zip(words, words[distance:]) if re.fullmatch(pattern, word))

    return finder


def within_words(pattern: str) -> SecretFinder:
    """What the pattern's one group takes from any word."""
    return lambda match: (found for word in match.words for found in re.findall(pattern, word, re.DOTALL))


def assigned(match: Match) -> Iterator[str]:
    """The value of each `NAME=VALUE`, for a command that stores secrets."""
    return (operand.partition("=")[2] for operand in match.operands)


def of_inner_command(match: Match) -> Iterator[str]:
    """Those of what is run where we do not follow it, such as in a container. Any word may be its program."""
    words = [piece for word in match.operands for piece in _pieces(word)]
    programs = [(at, entry) for at, word in enumerate(words) if (entry := catalog.look_up(word.rpartition("/")[2]))]
    for at, entry in programs[:_PROGRAMS_TRIED]:
        inner = Match(entry, words[at + 1 :])
        if of_inner_command not in inner.command.secret_finders:  # this loop goes through its words anyway
            yield from inner.secrets()


def _pieces(word: str) -> list[str]:
    """The word and, if it may be shell text, the words in it."""
    if " " not in word:
        return [word]
    lexer = shlex.shlex(word, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    try:
        return [word, *lexer]
    except ValueError:  # an unclosed quotation
        return [word, *word.split()]
