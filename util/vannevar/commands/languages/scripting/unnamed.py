"""The values that inline JavaScript gets hold of without naming them, by `a[key]` or by going through an object.

Functions are judged by their names, so such a value may be looked at, but not called.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from vannevar.commands.languages import Unreadable
from vannevar.commands.languages.scripting.slashes import KEYWORDS
from vannevar.commands.languages.scripting.tokens import Token, enclosed, is_mark, outermost

_LISTS_VALUES = (Token("name", "values"), Token("name", "entries"))
_TAKES_A_FUNCTION = frozenset("map flatMap forEach filter find some every reduce sort then finally from".split())
_CONSOLE = Token("name", "console")


def check_calls(tokens: Sequence[Token], bound: set[str]) -> None:
    """For a program that loads code, whose exports `Object.values` hands out."""
    if not any(token in _LISTS_VALUES for token in tokens):
        return
    unnamed = bound - set(_functions(tokens))
    openings = (at for at in range(len(tokens)) if is_mark(tokens, at, "(") and _starts_a_statement(tokens, at))
    written_out = {_after(tokens, at) - 1 for at in openings if _starts_a_function(tokens, at + 1)}  # (() => {})()
    for at, (kind, name) in enumerate(tokens):
        before = tokens[at - 1].text if at else ""
        is_called = is_mark(tokens, at + 1, "(") or (is_mark(tokens, at + 1, "?.") and is_mark(tokens, at + 2, "("))
        if kind == "name" and before not in (".", "?."):
            is_a_callback = before == "(" and is_mark(tokens, at + 1, ")") and tokens[at - 2].text in _TAKES_A_FUNCTION
            calls = name in unnamed - KEYWORDS and (is_called or is_a_callback or before == "new")
        elif kind == "name":
            calls = name in ("apply", "bind", "call")
        else:
            calls = is_called and is_mark(tokens, at, ")", "]") and at not in written_out
        if calls:
            raise Unreadable("may call a function that it takes from an object without naming it")


def _functions(tokens: Sequence[Token]) -> Iterator[str]:
    """The names that are given to a module, to one of its exports, or to a function that is written out."""
    for at, (kind, text) in enumerate(tokens):
        if kind != "name" or text not in ("const", "let", "var", "function", "import"):
            continue
        if is_mark(tokens, at + 1, "{"):
            yield from (token.text for token in enclosed(tokens, at + 1))
        elif text in ("function", "import") or _starts_a_function(tokens, at + 3):
            yield from (token.text for token in tokens[at + 1 : at + 2])


def _starts_a_statement(tokens: Sequence[Token], at: int) -> bool:
    return at == 0 or is_mark(tokens, at - 1, ";", "\n")


def _starts_a_function(tokens: Sequence[Token], at: int) -> bool:
    parameters_end = _after(tokens, at) if is_mark(tokens, at, "(") else at + 1
    first = [token.text for token in tokens[at : at + 1]]
    return first in (["require"], ["async"], ["function"]) or is_mark(tokens, parameters_end, "=>")


def only_shown(tokens: Sequence[Token]) -> set[int]:
    """The steps of each chain such as `a.b[key].c` that is only printed or added to, so that its value is not kept."""
    consoles = [at for at, token in enumerate(tokens) if token == _CONSOLE]
    is_the_real_one = all(is_mark(tokens, at + 1, ".") and is_mark(tokens, at + 3, "(") for at in consoles)
    printed = {inner for at in consoles if is_the_real_one for inner in outermost(tokens, at + 4)}
    shown: set[int] = set()
    for start, token in enumerate(tokens):
        if token.kind != "name" or token.text in KEYWORDS or not is_mark(tokens, start - 1, "(", ",", "+"):
            continue
        steps = list(_steps(tokens, start))
        end = steps[-1]
        is_added_to = is_mark(tokens, end, "+") and not is_mark(tokens, end + 1, "+", "=")
        is_consumed = start in printed or (is_mark(tokens, start - 1, "+") and not is_mark(tokens, start - 2, "+"))
        if is_added_to or (is_consumed and is_mark(tokens, end, ",", ")", ";")):
            shown.update(steps[:-1])
    return shown


def _steps(tokens: Sequence[Token], start: int) -> Iterator[int]:
    """Where each property of the chain is taken, and lastly where the chain ends."""
    at = start + 1
    while is_mark(tokens, at, ".", "?.", "["):
        yield at
        if is_mark(tokens, at, "["):
            at = _after(tokens, at)
        else:
            at += 1 if is_mark(tokens, at + 1, "[", "(") else 2
    yield at


def _after(tokens: Sequence[Token], opening: int) -> int:
    return max(outermost(tokens, opening + 1), default=opening) + 2
