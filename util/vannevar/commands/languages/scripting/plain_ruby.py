"""Takes the plain uses of names that are otherwise refused out of inline Ruby.

They are: reading or writing a file that is written out, parsing YAML, and reflection that only describes.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands.engine.call import Call
from vannevar.commands.languages.scripting.tokens import (
    CONTENT,
    Token,
    arguments_after,
    form_length,
    is_blank,
    is_mark,
    tokenize,
)
from vannevar.model.effects import Kind


def _forms(*texts: str) -> list[list[Token]]:
    return [tokenize(text, "Ruby") for text in texts]


_READS = _forms("File.read(", "File.readlines(", "YAML.safe_load_file(")
_LOOKS = _forms("File.exist?(", "File.file?(", "File.directory?(", "File.size(")
_LOADS = _forms("YAML.load_file(")  # before Ruby 3.1 it constructs any object that the file names
_WRITES = _forms("File.write(")
_PLAIN_PATH = re.compile(r"[^\\~|#][^\\#]*")
# Each with a harmless form of the same shape.
_STAND_INS = (
    (_forms("YAML.safe_load(", "YAML.dump("), "JSON.parse("),
    (_forms("STDIN.read", "$stdin.read", "$!"), "nil"),
    (_forms("Thread::Queue"), "Queue"),
)
_KINDS_OF_MODULE = _forms("is_a?(Module)", "is_a?(Class)", "kind_of?(Module)", "kind_of?(Class)")
_DESCRIPTIONS = frozenset({"source_location", "parameters", "arity", "inspect", "to_s"})


def without_plain_ruby(call: Call, tokens: Sequence[Token]) -> list[Token]:
    """The files are recorded, and something harmless stands in for each use."""
    kept: list[Token] = []
    at = 0
    while at < len(tokens):
        length, stand_in = _plain_use(call, tokens, at) or (1, [tokens[at]])
        kept += stand_in
        at += length
    return kept


def _plain_use(call: Call, tokens: Sequence[Token], at: int) -> tuple[int, list[Token]] | None:
    """The number of tokens in the use that starts here, and those that stand in for them."""
    if length := form_length(tokens, at, _KINDS_OF_MODULE):
        return length, [tokens[at]]
    if _describes_a_method(tokens, at):
        return 5, [Token("name", "inspect") if is_mark(tokens, at - 1, ".") else CONTENT]
    if is_mark(tokens, at - 1, ".", "::"):
        return None
    for forms, stand_in in _STAND_INS:
        if length := form_length(tokens, at, forms):
            return length, tokenize(stand_in, "Ruby")
    if (length := form_length(tokens, at, _WRITES)) and _record_writing(call, arguments_after(tokens, at + 2)):
        return length + 1, [*tokenize("format(", "Ruby"), CONTENT]  # what it writes is still read
    length = form_length(tokens, at, [*_READS, *_LOOKS, *_LOADS])
    if not length or not is_mark(tokens, at + length + 1, ")"):
        return None
    kind, path = tokens[at + length]
    if kind not in ("text", "template") or not _PLAIN_PATH.fullmatch(path):
        return None
    if form_length(tokens, at, _LOADS) and not _is_the_projects(call, path):
        return None
    call.touch(Kind.LIST if form_length(tokens, at, _LOOKS) else Kind.READ, path)
    return length + 2, [CONTENT]


def _record_writing(call: Call, arguments: Sequence[Sequence[Token]]) -> bool:
    if len(arguments) != 2 or len(arguments[0]) != 1 or is_blank(arguments[1]) or is_mark(arguments[1], 0, "*"):
        return False
    kind, path = arguments[0][0]
    is_plain = kind in ("text", "template") and bool(_PLAIN_PATH.fullmatch(path))
    if is_plain:
        call.touch(Kind.WRITE, path)
    return is_plain


def _describes_a_method(tokens: Sequence[Token], at: int) -> bool:
    """As `method(:name).arity` does, which keeps nothing that could be called."""
    texts = [token.text for token in tokens[at : at + 7] if token.kind in ("name", "mark")]
    is_a_lookup = len(texts) == 7 and texts[0] in ("method", "instance_method")
    return is_a_lookup and texts[1:3] == ["(", ":"] and texts[4:6] == [")", "."] and texts[6] in _DESCRIPTIONS


def _is_the_projects(call: Call, path: str) -> bool:
    """Then whatever loading it may run is the project's own code."""
    return call.is_in_project(path) and not call.was_changed(path)
