"""make's functions that only compute with text."""

from __future__ import annotations

import os
from collections.abc import Callable

from vannevar.commands.manifests.readings import unknown
from vannevar.shell.values import is_known


def stem_of(pattern: str, word: str) -> str | None:
    """What the `%` of a pattern matches in a word; None if the word does not fit."""
    start, is_pattern, end = pattern.partition("%")
    if not is_pattern:
        return "" if word == pattern else None
    is_match = word.startswith(start) and word[len(start) :].endswith(end)
    return word[len(start) : len(word) - len(end)] if is_match else None


def _replace_pattern(old: str, new: str, word: str) -> str:
    stem = stem_of(old, word)
    if stem is None and not is_known(word):  # it may fit, and the new ending then tells what kind of file it is
        return unknown(word) + (new.rpartition("%")[2] if "%" in new else "")
    return word if stem is None else new.replace("%", stem, 1) if "%" in old else new


def _each(change: Callable[..., str]) -> Callable[..., str]:
    """Apply a function to each word of the last argument."""
    return lambda *arguments: " ".join(change(*arguments[:-1], word) for word in arguments[-1].split())


def _if_known(compute: Callable[..., str]) -> Callable[..., str]:
    return lambda *arguments: compute(*arguments) if all(map(is_known, arguments)) else unknown(*arguments)


def _filter(patterns: str, text: str, keeps: bool) -> str:
    def fits(word: str) -> bool:
        return any(stem_of(pattern, word) is not None for pattern in patterns.split())

    return " ".join(word for word in text.split() if fits(word) == keeps)


def _word(number: str, text: str) -> str:
    return "".join(text.split()[int(number) - 1 : int(number)]) if number.strip().isdecimal() else ""


# Each with the number of its arguments.
FUNCTIONS: dict[str, tuple[int, Callable[..., str]]] = {
    "dir": (1, _each(_if_known(lambda word: word.rpartition("/")[0] + "/" if "/" in word else "./"))),
    "notdir": (1, _each(_if_known(os.path.basename))),
    "basename": (1, _each(_if_known(lambda word: os.path.splitext(word)[0]))),
    "addprefix": (2, _each(lambda prefix, word: prefix + word)),
    "addsuffix": (2, _each(lambda suffix, word: word + suffix)),
    "patsubst": (3, _each(_replace_pattern)),
    "subst": (3, lambda old, new, text: text.replace(old, new) if old and is_known(old) else unknown(new, text)),
    "strip": (1, lambda text: " ".join(text.split())),
    "sort": (1, lambda text: " ".join(sorted(set(text.split())))),
    "firstword": (1, _if_known(lambda text: "".join(text.split()[:1]))),
    "lastword": (1, _if_known(lambda text: "".join(text.split()[-1:]))),
    "word": (2, _if_known(_word)),
    "findstring": (2, _if_known(lambda part, text: part if part in text else "")),
    "filter": (2, _if_known(lambda patterns, text: _filter(patterns, text, keeps=True))),
    "filter-out": (2, _if_known(lambda patterns, text: _filter(patterns, text, keeps=False))),
}
