"""Writes out the constants of inline JavaScript, so that `${base}/health` is as plain as the text that it yields."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands.languages.scripting.tokens import Token, is_mark

_INSERTION = re.compile(r"\$\{(\w+)\}")
_PLAIN_TEXT = re.compile(r"[^\\$`]+")
_PLAIN_NUMBER = re.compile(r"[1-9]\d{0,8}")
_TAKE_A_PLACE = [Token("name", name) for name in ("fetch", "readFileSync", "writeFileSync")]
_LONGEST = 2_000


def with_constants(tokens: Sequence[Token]) -> list[Token]:
    constants: dict[str, str] = {}
    written: list[Token] = []
    for at, token in enumerate(tokens):
        is_tagged = at > 0 and (tokens[at - 1].kind != "mark" or is_mark(tokens, at - 1, ")", "]"))
        if token.kind == "template" and not is_tagged:
            text = _INSERTION.sub(lambda insertion: constants.get(insertion[1], insertion[0]), token.text)
            token = Token("text", text) if _PLAIN_TEXT.fullmatch(text) and len(text) < _LONGEST else token
        elif token.kind == "name" and token.text in constants and _is_a_place(tokens, at):
            token = Token("text", constants[token.text])
        written.append(token)
        if _is_a_constants_value(tokens, at, token):
            constants[tokens[at - 2].text] = token.text
    return written


def _is_a_place(tokens: Sequence[Token], at: int) -> bool:
    return at > 1 and tokens[at - 2] in _TAKE_A_PLACE and is_mark(tokens, at - 1, "(")


def _is_a_constants_value(tokens: Sequence[Token], at: int, value: Token) -> bool:
    """Scopes are not followed, so the name must stand nowhere else where it could be bound again."""
    plain = {"text": _PLAIN_TEXT, "number": _PLAIN_NUMBER}.get(value.kind)
    is_declared = at > 2 and tokens[at - 3] == Token("name", "const") and is_mark(tokens, at - 1, "=")
    if not (is_declared and plain and plain.fullmatch(value.text) and _ends_a_statement(tokens, at + 1)):
        return False
    name = tokens[at - 2].text
    templates = (_INSERTION.sub("", token.text) for token in tokens if token.kind == "template")
    if any(re.search(rf"\$\{{.*\b{re.escape(name)}\b", text, re.DOTALL) for text in templates):
        return False
    others = (other for other, token in enumerate(tokens) if token == tokens[at - 2] and other != at - 2)
    return all(_is_a_place(tokens, other) for other in others)


def _ends_a_statement(tokens: Sequence[Token], at: int) -> bool:
    """After a line break, an operator or a bracket would carry the expression on."""
    following = next((token for token in tokens[at:] if token != Token("mark", "\n")), None)
    starts_another = following is not None and following.kind == "name" and following.text not in ("in", "instanceof")
    return is_mark(tokens, at, ";") or (is_mark(tokens, at, "\n") and starts_another)
