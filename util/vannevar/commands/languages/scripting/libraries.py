"""Finds what inline JavaScript or Ruby hands to its libraries.

Values are not traced, so every method is taken for a library's, and every text for one that a library gets.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from vannevar.commands.engine.call import Call
from vannevar.commands.languages import Unreadable
from vannevar.commands.languages.libraries import names
from vannevar.commands.languages.libraries.uses import ENDING, Argument, Role, role_of_option
from vannevar.commands.languages.scripting.names import Loaded
from vannevar.commands.languages.scripting.texts import Texts
from vannevar.commands.languages.scripting.tokens import (
    CONTENT,
    Language,
    Token,
    arguments_after,
    enclosed,
    is_mark,
    outermost,
    split,
)
from vannevar.shell.values import ANY, is_known

# What these are given is a piece of a text, such as "/" or ".js", and no path.
_TEXT_METHODS = frozenset(
    """split startsWith endsWith includes indexOf lastIndexOf padStart padEnd replace replaceAll toString start_with?
    end_with? include? gsub sub""".split()
)
_LITERALS = ("text", "template", "words")


def gather_uses(call: Call, tokens: Sequence[Token], language: Language, loaded: Loaded) -> None:
    """Raises Unreadable at a name or a call that no rule for a library approves."""
    texts, uses = Texts(call, language), loaded.uses
    printed = set(_printed(tokens))
    for at, token in enumerate(tokens):
        call.host.check_time()
        _check_name(tokens, at, language)
        if at in printed:
            continue
        if _is_called(tokens, at, language) and token.text not in _TEXT_METHODS:
            arguments = [] if is_mark(tokens, at + 1, ".", "::") else arguments_after(tokens, at)
            uses.call(token.text, list(_arguments(arguments, texts)))
            put_together = (texts.of(argument) for argument in arguments if len(argument) > 1)
            uses.hand(filter(is_known, put_together))
        elif token.kind in _LITERALS and token.text not in loaded.spellings:
            if re.search(r"\\[xu0-7]", token.text):
                raise Unreadable("has a text whose escapes cannot be followed")
            function = _given_first_to(tokens, at)
            is_a_key = is_mark(tokens, at - 1, "[") and _ends_a_value(tokens, at - 2)
            if is_mark(tokens, at - 1, "+") or _is_a_replacement(tokens, at):
                uses.hand([ANY + token.text] if re.fullmatch(ENDING, token.text) else [])
            if is_a_key or function in _TEXT_METHODS or (function == "join" and is_mark(tokens, at + 1, ")")):
                uses.may_hand(call, texts.all_of([token]))
            else:
                uses.hand(texts.all_of([token]), "input" if names.only_reads(function) else _role(tokens, at))


def _check_name(tokens: Sequence[Token], at: int, language: Language) -> None:
    kind, name = tokens[at]
    is_rubys_call = language == "Ruby" and is_mark(tokens, at, ".") and is_mark(tokens, at + 1, "(")
    if is_rubys_call or (is_mark(tokens, at, "]") and is_mark(tokens, at + 1, "(", "?.")):
        raise Unreadable("calls a library's value whose name cannot be told")
    if _may_be_a_librarys(tokens, at) and name != "push" and names.is_refused(name):  # only a list's has come this far
        raise Unreadable(f"uses a library's {name}")
    is_passed = is_mark(tokens, at - 1, "(") and is_mark(tokens, at + 1, ")")
    is_a_value = (is_passed or is_mark(tokens, at - 1, ".", "?.", "=")) and not _is_called(tokens, at, language)
    if kind == "name" and is_a_value and (names.opens(name) or names.writes(name)):
        raise Unreadable(f"uses a library's {name} as a value")


def _is_called(tokens: Sequence[Token], at: int, language: Language) -> bool:
    needs_no_brackets = language == "Ruby" and is_mark(tokens, at - 1, ".", "::")
    return tokens[at].kind == "name" and (needs_no_brackets or is_mark(tokens, at + 1, "("))


def _given_first_to(tokens: Sequence[Token], at: int) -> str:
    """The function whose first argument is this token alone, if there is one."""
    is_first = at > 1 and is_mark(tokens, at - 1, "(") and is_mark(tokens, at + 1, ",", ")")
    return tokens[at - 2].text if is_first and tokens[at - 2].kind == "name" else ""


def _role(tokens: Sequence[Token], at: int) -> Role:
    if is_mark(tokens, at - 1, ":") and is_mark(tokens, at - 3, "{", "(", ",", "\n"):
        return role_of_option(tokens[at - 2].text)
    is_compared_or_a_key = is_mark(tokens, at - 1, "==", "===", "!=", "!==") or is_mark(tokens, at + 1, ":", "=>")
    return "setting" if is_compared_or_a_key else "any"


def _ends_a_value(tokens: Sequence[Token], at: int) -> bool:
    is_a_name = at >= 0 and tokens[at].kind == "name" and tokens[at].text not in ("of", "in", "return")
    return (is_a_name and not is_mark(tokens, at - 1, ".")) or is_mark(tokens, at, ")", "]")


def _is_a_replacement(tokens: Sequence[Token], at: int) -> bool:
    return at > 3 and is_mark(tokens, at - 1, ",") and tokens[at - 4].text in ("replace", "sub", "gsub")


def _may_be_a_librarys(tokens: Sequence[Token], at: int) -> bool:
    """Whether it is a method, a symbol, or a name that may be taken out of an object. The rest are the program's."""
    if tokens[at].kind == "text":
        return is_mark(tokens, at - 1, "[") and is_mark(tokens, at + 1, "]")
    is_in_a_list = is_mark(tokens, at - 1, "{", ",", "\n") and not is_mark(tokens, at + 1, "(", ".")
    return tokens[at].kind == "name" and (is_in_a_list or is_mark(tokens, at - 1, ".", "?.", "::", ":"))


def _printed(tokens: Sequence[Token]) -> Iterator[int]:
    """The positions of `console`'s methods, and of what they or `puts` are given."""
    for at, (kind, name) in enumerate(tokens):
        if kind != "name" or is_mark(tokens, at - 1, ".", "?."):
            continue
        if name == "console" and is_mark(tokens, at + 1, ".") and is_mark(tokens, at + 3, "("):
            yield at + 2
            yield from (inner for inner in outermost(tokens, at + 4) if tokens[inner].kind in _LITERALS)
        elif name in ("puts", "print") and tokens[at + 1 : at + 2] and tokens[at + 1].kind in _LITERALS:
            yield at + 1


def _arguments(arguments: Sequence[Sequence[Token]], texts: Texts) -> Iterator[Argument]:
    """The fields of an object count as keywords."""
    for position, tokens in enumerate(arguments):
        is_an_object = is_mark(tokens, 0, "{")
        if is_an_object and position == 0:
            yield Argument("", [ANY])
        for field in split(enclosed(tokens, 0), ",") if is_an_object else [tokens]:
            has_a_key = is_mark(field, 1, ":")
            value = list(field[2:] if has_a_key else field)
            is_literal = len(value) == 1 and value[0].kind in _LITERALS and not re.search(r"[$#]\{", value[0].text)
            keyword = field[0].text if has_a_key or is_an_object else ""
            yield Argument(keyword, texts.all_of(value) if is_literal else [ANY], is_stream=value == [CONTENT])
