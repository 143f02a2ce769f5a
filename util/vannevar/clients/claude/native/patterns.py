"""The text of one permission rule, such as `Bash(npm run:*)`, and what it matches."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from vannevar.host import is_within
from vannevar.shell import globs

_RULE = re.compile(r"([^(]+)(?:\((.*)\))?", re.DOTALL)
_STAR = re.compile(r"(?<!\\)\*")
_BLANKS = re.compile(r"[ \t]+")


class NativeRule(NamedTuple):
    tool: str
    body: str | None  # None where the rule covers the whole tool

    @classmethod
    def parse(cls, text: str) -> NativeRule:
        match = _RULE.fullmatch(text.strip())
        if not match:
            return cls("", None)
        return cls(match[1], None if match[2] in (None, "*") else re.sub(r"\\([()])", r"\1", match[2]))

    @property
    def is_exact(self) -> bool:
        """Whether a Bash rule stands for one text only."""
        return self.body is not None and not _STAR.search(self.body)

    def shapes(self) -> tuple[tuple[str, ...], ...]:
        """What a Bash rule matches: each shape is the literal stretches of a text, with anything between them."""
        return _shapes(self)

    def covers_command(self, text: str) -> bool:
        """Whether a Bash rule matches the text of one simple command."""
        if self.is_exact:
            return text.strip() == self.body
        text = _BLANKS.sub(" ", text.strip())
        return any(text.startswith(shape[0]) and fits(shape, text) for shape in self.shapes())

    def covers_path(self, path: str, home: str, launched: str, base: str) -> bool:
        """Whether a Read or Edit rule matches, as a .gitignore line would. `base` is what a single `/` stands for."""
        if self.body is None:
            return True
        if not self.body:
            return False
        root, components = self.anchored(home, launched, base)
        return is_within(path, root) and starts_with(os.path.relpath(path, root).split("/"), components)

    def anchored(self, home: str, launched: str, base: str) -> tuple[str, list[str]]:
        """The folder in which a path rule starts, and a glob for each name from there."""
        anchors, body = {"//": "/", "~/": home, "./": launched, "/": base}, self.body or ""
        prefix = next((prefix for prefix in anchors if body.startswith(prefix)), "")
        pattern = body[len(prefix) :].rstrip("/")
        is_at_any_depth = prefix in ("", "./") and "/" not in pattern
        return anchors.get(prefix, launched), ["**", pattern] if is_at_any_depth else pattern.split("/")


@lru_cache(maxsize=8192)
def _shapes(rule: NativeRule) -> tuple[tuple[str, ...], ...]:
    if rule.body is None:
        return (("", ""),)
    if rule.is_exact:
        return ((rule.body,),)
    body = _BLANKS.sub(" ", rule.body.strip())
    if body.endswith(":*"):
        return (body[:-2],), (body[:-2] + " ", "")
    stretches = tuple(stretch.replace("\\*", "*") for stretch in _STAR.split(body))
    return ((stretches[0][:-1],), stretches) if len(stretches) == 2 and body.endswith(" *") else (stretches,)


def fits(shape: tuple[str, ...], text: str) -> bool:
    if len(shape) == 1:
        return text == shape[0]
    first, *inner, last = shape
    at, end = len(first), len(text) - len(last)
    for stretch in inner:
        at = text.find(stretch, at, end)
        if at < 0:
            return False
        at += len(stretch)
    return at <= end and text.startswith(first) and text.endswith(last)


def starts_with(names: Sequence[str], components: Sequence[str]) -> bool:
    positions = {0}
    for component in components:
        if component == "**":
            positions = set(range(min(positions, default=len(names) + 1), len(names) + 1))
        else:
            positions = {
                at + 1 for at in positions if at < len(names) and globs.matcher(component).fullmatch(names[at])
            }
    return bool(positions)
