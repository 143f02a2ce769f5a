"""Recognises the Perl one-liners that only substitute, select and print. Perl as a whole cannot be parsed."""

from __future__ import annotations

import re

_DELIMITERS = "/|#!,~%"
# A variable in a string may carry a subscript, which is code.
_CAPTURE = r"\$(?:[0-9]+(?![0-9])|\{[0-9]\}|[&_](?!\w))(?![\[{']|->|::)"
_ESCAPE = r"\\[^cNpP]"
_CODE_IN_REGEX = re.compile(r"\(\\?[?*]+\\?\{")


def _pattern(end: str) -> str:
    return rf"(?:{_ESCAPE}|\$(?=[)|]|[{end}])|[^\\$@{end}])*"


def _string(end: str) -> str:
    return rf"(?:{_ESCAPE}|{_CAPTURE}|[^\\$@{end}])*"


_FLAGS = r"[gimsxor]*(?!\w)"
_SUBSTITUTION = "|".join(
    [rf"s[{end}]{_pattern(end)}[{end}]{_string(end)}[{end}]{_FLAGS}" for end in _DELIMITERS]
    + [rf"s\{{{_pattern('{}')}\}}\{{{_string('{}')}\}}{_FLAGS}"]
)
_TEST = rf"(?:!\s*)?(?:m?/{_pattern('/')}/{_FLAGS}|(?:\$\.\s*(?:[=!<>]=|>)\s*)?[0-9]+)"
_CONDITION = rf"{_TEST}(?:\s*(?:\.\.\.?|&&|\|\||and\b|or\b)\s*{_TEST})*"
_PRINT = rf'print(?:\s+(?:{_CAPTURE}|"{_string(chr(34))}"))?'
_STATEMENT = re.compile(
    rf"\s*(?:{_SUBSTITUTION}|{_PRINT}|next|last|exit|chomp)"
    rf"(?:\s+(?:if|unless|while)\s+(?:{_CONDITION}|\(\s*{_CONDITION}\s*\)))?\s*(?:;\s*|\Z)",
    re.ASCII,
)


def only_filters(text: str) -> bool:
    at = 0
    while statement := _STATEMENT.match(text, at):
        at = statement.end()
    return at == len(text) and not _CODE_IN_REGEX.search(text)
