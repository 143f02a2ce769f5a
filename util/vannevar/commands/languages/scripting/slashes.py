"""Checks that each `/` was read as the language reads it. A wrong guess would hide code in a regular expression."""

from __future__ import annotations

from collections.abc import Sequence

from vannevar.commands.languages import Unreadable
from vannevar.commands.languages.scripting.tokens import Language, Token, is_mark

_BEFORE_A_PATTERN = ("(", "[", "{", ",", ";", "=", "=>", "==", "===", "!=", "!==", "&&", "||", "|", "~")
KEYWORDS = frozenset(
    """await break case continue default delete do else extends in instanceof new of return throw typeof void
    yield""".split()
)


def check_slashes(tokens: Sequence[Token], language: Language) -> None:
    for at, token in enumerate(tokens):
        may_be_a_division = token.kind == "regex" and not _is_a_pattern(tokens, at, language)
        if may_be_a_division or (is_mark(tokens, at, "/") and not _is_a_division(tokens, at, language)):
            raise Unreadable("has a / that cannot be followed")


def _is_a_pattern(tokens: Sequence[Token], at: int, language: Language) -> bool:
    before = at - 1
    while is_mark(tokens, before, "\n", "!"):  # either may follow a value, the second in TypeScript
        before -= 1
    is_a_fields_value = language == "JavaScript" and is_mark(tokens, before, ":", "?")
    is_added = is_mark(tokens, before, "+") and not is_mark(tokens, before - 1, "+", ":")
    return before < 0 or is_a_fields_value or is_added or is_mark(tokens, before, *_BEFORE_A_PATTERN)


def _is_a_division(tokens: Sequence[Token], at: int, language: Language) -> bool:
    """A pattern may follow `if (a)`, and in Ruby any name, but only if another slash can close it."""
    kind, text = tokens[at - 1] if at else Token("mark", "")
    is_a_variable = language == "JavaScript" and kind == "name" and text not in KEYWORDS
    if is_a_variable or kind == "number" or is_mark(tokens, at - 1, "]"):
        return True
    may_end_a_value = kind != "mark" or text in (")", "}")
    return may_end_a_value and not any("/" in token.text for token in tokens[at + 1 :])
