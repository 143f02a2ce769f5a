"""Takes the plain uses of the machine out of inline JavaScript, so that the rest can be judged by its names.

They are: to read, write or look at a file that is written out, to `fetch` such an address on this machine, and to use
the standard streams or plain facts of `process`. Any other use of those stays in, and is refused.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands.catalog.shared.requests import request
from vannevar.commands.engine.call import Call
from vannevar.commands.languages.scripting.tokens import (
    CONTENT,
    Token,
    arguments_after,
    enclosed,
    form_length,
    is_blank,
    is_mark,
    split,
    tokenize,
)
from vannevar.commands.urls import LOOPBACK, destination
from vannevar.model.effects import Kind

_STATEMENTS = [
    statement
    for module in ("'fs'", "'node:fs'")
    for names in ("fs", "{ readFileSync }", "{ readFileSync, writeFileSync }")
    for statement in (f"const {names} = require({module})", f"import {names} from {module}")
]
_DECLARATIONS = [tokenize(statement + end, "JavaScript") for statement in _STATEMENTS for end in ";\n"]
_FIRST_OF_SEVERAL = [tokenize(f"{statement},", "JavaScript") for statement in _STATEMENTS if "require" in statement]
_OWNERS = ("require('fs').", "require('node:fs').", "fs.", "")
_READS = [tokenize(f"{owner}readFileSync(", "JavaScript") for owner in _OWNERS]
_LOOKS = [tokenize(f"{owner}{name}Sync(", "JavaScript") for owner in _OWNERS for name in ("exists", "readdir", "stat")]
_WRITES = [tokenize(f"{owner}writeFileSync(", "JavaScript") for owner in _OWNERS]
_ENCODINGS: list[list[list[Token]]] = [[], [[Token("text", "utf8")]], [[Token("text", "utf-8")]]]
# Each with a harmless form of the same shape. In those, `` is a text that is not known.
_STAND_INS = [
    (tokenize(form, "JavaScript"), tokenize(stand_in, "JavaScript"))
    for form, stand_in in {
        **{f"process.{fact}": "``" for fact in ("version", "versions", "platform", "arch")},
        "process.cwd()": "'.'",
        "process.exit(": "Number(",
        "process.stdout.write(": "console.log(",
        "process.stdin.on(": "``.on(",
        "process.stdin.setEncoding(": "``.on(",
        "require.resolve(": "String(",
    }.items()
]
# An object in place of the encoding could give a flag that empties the file.
_ENDINGS = [tokenize(ending, "JavaScript") for ending in (")", ", 'utf8')", ", 'utf-8')")]
_STANDARD_INPUT = (Token("number", "0"), Token("text", "/dev/stdin"))
_PLAIN_PATH = re.compile(r"[^\\~][^\\]*")
_PLAIN_OPTIONS = [Token("name", name) for name in ("method", "headers", "body", "redirect")]


def without_plain_uses(call: Call, tokens: Sequence[Token]) -> list[Token]:
    """They are recorded, and a text stands in for each."""
    kept: list[Token] = []
    at = 0
    while at < len(tokens):
        is_property = is_mark(kept, len(kept) - 1, ".", "?.")
        start = 0 if is_property else form_length(tokens, at, _READS + _LOOKS)
        ending = form_length(tokens, at + start + 1, _ENDINGS) if start else 0
        if ending and _record_file(call, _kind_of_use(tokens, at), tokens[at + start]):
            kept.append(CONTENT)
            at += start + 1 + ending
        elif not is_property and tokens[at] == Token("name", "fetch") and _record_request(call, tokens, at):
            kept.append(CONTENT)  # its arguments are still read
            at += 1
        elif not is_property and (use := _writing(call, tokens, at) or _stand_in(tokens, at)):
            length, stand_in = use
            kept += stand_in
            at += length
        elif declaration := form_length(tokens, at, _FIRST_OF_SEVERAL):
            kept.append(tokens[at])
            at += declaration
        elif declaration := form_length(tokens, at, _DECLARATIONS):
            at += declaration - 1  # its end stays
        else:
            kept.append(tokens[at])
            at += 1
    return kept


def _kind_of_use(tokens: Sequence[Token], at: int) -> Kind:
    return Kind.READ if form_length(tokens, at, _READS) else Kind.LIST


def _stand_in(tokens: Sequence[Token], at: int) -> tuple[int, list[Token]] | None:
    """The number of tokens in the use that starts here, and those that stand in for them."""
    for form, stand_in in _STAND_INS:
        # The standard input may be a socket, and `on` hands it out.
        if form_length(tokens, at, [form]) and not (form[2].text == "stdin" and Token("name", "connect") in tokens):
            return len(form), stand_in
    return None


def _writing(call: Call, tokens: Sequence[Token], at: int) -> tuple[int, list[Token]] | None:
    length = form_length(tokens, at, _WRITES)
    arguments = [list(argument) for argument in arguments_after(tokens, at + length - 2)] if length else []
    if len(arguments) < 2 or arguments[2:] not in _ENCODINGS or len(arguments[0]) != 1:
        return None
    if is_blank(arguments[1]) or is_mark(arguments[1], 0, "...") or tokens[at + length] in _STANDARD_INPUT:
        return None
    if not _record_file(call, Kind.WRITE, tokens[at + length]):
        return None
    return length + 1, [*tokenize("String(", "JavaScript"), CONTENT]  # what it writes is still read


def _record_file(call: Call, kind: Kind, file: Token) -> bool:
    if file in _STANDARD_INPUT:
        return True
    is_plain = file.kind == "text" and bool(_PLAIN_PATH.fullmatch(file.text))
    if is_plain:
        call.touch(kind, file.text)
    return is_plain


def _record_request(call: Call, tokens: Sequence[Token], at: int) -> bool:
    address, *options = (arguments_after(tokens, at) if is_mark(tokens, at + 1, "(") else []) or [[]]
    url = address[0].text if [token.kind for token in address] == ["text"] else ""
    is_local = url.startswith("http") and "\\" not in url and bool(LOOPBACK.fullmatch(destination(url).host))
    if not is_local or not all(map(_are_plain_options, options)):
        return False
    request(call, [url], changes=bool(options), follows=True)
    return True


def _are_plain_options(tokens: Sequence[Token]) -> bool:
    """They name no proxy or socket, and no method that deletes."""
    if not is_mark(tokens, 0, "{") or len(enclosed(tokens, 0)) != len(tokens) - 2:
        return False
    fields = [list(field) for field in split(tokens[1:-1], ",")]
    methods = [field[2:] for field in fields if field[0].text == "method"]
    is_listed = all(field[0] in _PLAIN_OPTIONS and field[1:2] in ([], [Token("mark", ":")]) for field in fields)
    return is_listed and all(method in ([Token("text", "GET")], [Token("text", "POST")]) for method in methods)
