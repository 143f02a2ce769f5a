"""Brace expansion, which comes before every other expansion."""

from __future__ import annotations

import re
from typing import Union

from vannevar.model import limits
from vannevar.shell.tree import Part, ShellSyntaxError, Text, Word
from vannevar.shell.words import make_word

_Item = Union[str, Part]  # unquoted text, with each brace and comma on its own, or any other part
_NUMBERS = re.compile(r"(-?[0-9]{1,18})\.\.(-?[0-9]{1,18})(?:\.\.([1-9][0-9]{0,17}))?")
_LETTERS = re.compile(r"([a-z])\.\.([a-z])|([A-Z])\.\.([A-Z])")
_ODD_RANGE = re.compile(r".\.\..(\.\..*)?|[-+0-9.\s]+", re.DOTALL)


def has_braces(word: Word) -> bool:
    return word.literal is None and any(
        isinstance(part, Text) and not part.quoted and "{" in part.value for part in word.parts
    )


def expand_braces(word: Word) -> list[Word]:
    if not has_braces(word):
        return [word]
    items: list[_Item] = []
    for part in word.parts:
        is_bare = isinstance(part, Text) and not part.quoted
        items += re.findall(r"[{},]|[^{},]+", part.value) if is_bare and isinstance(part, Text) else [part]
    words = _expand(items, 0)
    # bash glues what follows a brace onto a bare `$name` or `$`.
    if words != [items] and re.search(r"\$\w*[,}]|\$\w+\{", word.raw):
        raise ShellSyntaxError("braces touch a variable's name")
    return [
        make_word([Text(item, False) if isinstance(item, str) else item for item in expanded], word.raw)
        for expanded in words
    ]


def _expand(items: list[_Item], depth: int) -> list[list[_Item]]:
    limits.check(depth, limits.NESTING, "levels of nesting")
    words: list[list[_Item]] = [[]]
    at = 0
    while at < len(items):
        arms: list[list[_Item]] = [[items[at]]]
        if items[at] == "{":
            arms, at = _group(items, at, depth)
        elif items[at] == "}" and "{" in items[:at]:
            raise ShellSyntaxError("shells pair these braces differently")
        if len(arms) == 1:
            for word in words:
                word += arms[0]
        else:
            _check(len(words) * len(arms))
            words = [word + arm for word in words for arm in arms]
        at += 1
    return words


def _group(items: list[_Item], start: int, depth: int) -> tuple[list[list[_Item]], int]:
    """The words that the brace at `start` stands for, and the index of its partner."""
    arms: list[list[_Item]] = [[]]
    level = 0
    for end in range(start + 1, len(items)):
        item = items[end]
        if item == "}" and not level:
            break
        level += (item == "{") - (item == "}")
        if item == "," and not level:
            arms.append([])
        else:
            arms[-1].append(item)
    else:
        if "}" in items[start:]:
            raise ShellSyntaxError("shells pair these braces differently")
        return [items[start:]], len(items)
    if len(arms) == 1:
        sequence = _sequence(arms[0])
        return sequence or [["{", *inner, "}"] for inner in _expand(arms[0], depth + 1)], end
    words: list[list[_Item]] = []
    for arm in arms:
        words += _expand(arm, depth + 1)
        _check(len(words))
    return words, end


def _sequence(items: list[_Item]) -> list[list[_Item]] | None:
    text = "".join(item if isinstance(item, str) else item.value if isinstance(item, Text) else "$" for item in items)
    if ".." not in text and all(isinstance(item, (str, Text)) for item in items):  # zsh counts `{$range}` too
        return None
    is_bare = len(items) == 1 and isinstance(items[0], str)
    if is_bare and (numbers := _NUMBERS.fullmatch(text)):
        first, last, step = int(numbers[1]), int(numbers[2]), int(numbers[3] or 1)
        _check(abs(last - first) // step + 1)
        ends = numbers[1], numbers[2]
        padded = [len(end) for end in ends if re.match("-?0.", end)]
        if not padded or (len(ends[0]) <= padded[0] >= len(ends[1]) and "-" not in text):
            span = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
            return [[str(number).zfill(max(padded, default=0))] for number in span]
    elif is_bare and _LETTERS.fullmatch(text):
        step = 1 if text[0] <= text[-1] else -1
        return [[chr(code)] for code in range(ord(text[0]), ord(text[-1]) + step, step)]
    if _ODD_RANGE.fullmatch(text) or not is_bare:
        raise ShellSyntaxError("shells count this brace range differently")
    return None


def _check(count: int) -> None:
    limits.check(count, limits.BRACE_WORDS, "words from braces")
