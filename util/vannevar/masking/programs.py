"""The arguments that the catalog marks as secrets, wherever a program's name stands in a text.

The words are read loosely, so that this also works inside quotes, in a branch that is never taken, in text that does
not parse and in a saved rule.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from vannevar.masking.values import WORD, Span, compiled, value_at

_NAME = r"""(?<![\w.-]) ([\w-]+) ["']? (?=[ \t])"""
_NEXT_WORD = rf"(?: [ \t] | \\\n | \d*[<>]{{1,2}}&?\ ?{WORD}(?=[ \t]) )+ (?!\d[<>]) ({WORD})"
_QUOTING = r"""\\(?=.)|["']"""
_VARIABLE = r"""(?: ^ | [:=%/,] ) (?: \$[A-Z_{(] | ` )"""
_MOST_WORDS = 200
_SHORTEST_INNER = 4  # a shorter secret counts only at the end of a word


class _Word(NamedTuple):
    raw: str
    value: str
    start: int


def secret_arguments(text: str) -> Iterator[Span]:
    if " " not in text:  # such as a file tool's path, for which the catalog need not be loaded
        return
    from vannevar.commands import catalog
    from vannevar.commands.catalog.index import TAKE_SECRETS

    if TAKE_SECRETS.isdisjoint(compiled(_NAME).findall(text)):
        return
    already_read: set[tuple[str, int]] = set()
    for name in compiled(_NAME).finditer(text):
        if name[1] in TAKE_SECRETS and (name[1], name.start()) not in already_read:
            words = _words_from(text, name.end())
            already_read.update((word.raw, word.start) for word in words)
            for secret in catalog.secrets_in([name[1], *(word.value for word in words)]):
                yield from filter(None, (_place_of(secret, word, text) for word in words))


def _words_from(text: str, position: int) -> list[_Word]:
    """Up to the end of the simple command."""
    words: list[_Word] = []
    while len(words) < _MOST_WORDS and (found := compiled(_NEXT_WORD).match(text, position)):
        words.append(_Word(found[1], compiled(_QUOTING).sub("", found[1]), found.start(1)))
        position = found.end()
    return words


def _place_of(secret: str, word: _Word, text: str) -> Span | None:
    if len(secret) < _SHORTEST_INNER:
        is_there = word.value == secret or (word.value.startswith("-") and word.value.endswith(secret))
    else:
        is_there = secret in word.value
    if not is_there or ("'" not in word.raw and compiled(_VARIABLE).search(secret)):
        return None
    if secret in word.raw:
        start = word.start + word.raw.rindex(secret)
        return start, start + len(secret)
    # Quotes or escapes break it up, so the rest of the word goes too.
    before = word.value[: word.value.index(secret)]
    return value_at(text, word.start + len(before) if word.raw.startswith(before) else word.start)
