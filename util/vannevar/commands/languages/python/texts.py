"""Computes with the strings that are known, since any of them may become a path."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from pathlib import PurePosixPath

from vannevar.commands.languages.python.values import DATA, MOST_ALTERNATIVES, PLAIN, Atom, PathObject, Value, one
from vannevar.shell.values import ANY, is_known, is_unbounded

_LONGEST = 4096
_PLAIN_TEMPLATE = re.compile(r"([^{}]|\{\{|\}\}|\{\w*(![rsa])?(:([^{}]|\{\w*\})*)?\})*")


def text_of(atom: Atom) -> str:
    """What `str()` makes of it, with a hole where that is not known."""
    return atom if isinstance(atom, str) else atom.text if isinstance(atom, PathObject) else ANY


def combined(function: Callable[..., str], *values: Value, holes: bool = False) -> Value:
    """Apply a function to each choice of texts. With `holes`, it is one that can work around what is not known."""
    choices = [set(map(text_of, value)) for value in values]
    if prod(map(len, choices)) > MOST_ALTERNATIVES:
        return DATA
    results = (
        function(*texts) if sum(map(len, texts)) < _LONGEST and (holes or all(map(is_known, texts))) else ANY
        for texts in product(*choices)
    )
    return frozenset(PLAIN if is_unbounded(text[:1]) or len(text) > _LONGEST else text for text in results)


def joined(*values: Value) -> Value:
    return combined(lambda *texts: "".join(texts), *values, holes=True)


def formatted(template: str, field: str, values: Sequence[Value]) -> Value:
    """A template with each of its fields, such as `%s`, filled in turn."""
    pieces = template.split(field)
    if len(pieces) != len(values) + 1 or re.search(r"[%{}]", "".join(pieces)):
        return DATA
    parts = [part for piece, value in zip(pieces, values) for part in (one(piece), value)]
    return joined(*parts, one(pieces[-1]))


def as_paths(value: Value) -> Value:
    return frozenset(PathObject(str(PurePosixPath(text_of(atom)))) for atom in value)


def is_plain_template(text: str) -> bool:
    """Whether `text.format` only inserts its arguments, and follows none of their attributes or items."""
    return is_known(text) and bool(_PLAIN_TEMPLATE.fullmatch(text))
