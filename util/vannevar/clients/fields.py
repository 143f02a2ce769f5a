"""What the input of a tool means, as far as that is alike in every client."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from vannevar.clients.adapter import Fields, text_field
from vannevar.host import read_bytes
from vannevar.model.request import Action, BadInput, TextSearch, ToolCall, Unfamiliar

_BLANKS = re.compile(r"[\s\ufeff]*")
_EDITED_BYTES = 8_000_000
_MOST_TEXTS = 5_000


def unknown_fields(given: Fields, known: str) -> Iterator[Unfamiliar]:
    """`known` has the names of all the tool's fields. Any other may change what the call does."""
    if unknown := given.keys() - known.split():
        yield Unfamiliar(f'has the field "{min(map(str, unknown))}", which Vannevar does not know')


def other_tool(tool: str, given: Fields) -> Iterator[Action]:
    texts = tuple(dict.fromkeys(_texts_in(given)))
    yield ToolCall(tool, texts[:_MOST_TEXTS])
    if len(texts) > _MOST_TEXTS:
        yield Unfamiliar(f"has more than {_MOST_TEXTS:,} texts in its input")


def search_pattern(given: Fields) -> str:
    """Unlike a path, it may be blank."""
    pattern = given.get("pattern")
    if not isinstance(pattern, str):
        raise BadInput('"pattern" is missing or not text')
    return pattern


def ripgrep_search(given: Fields, path: str) -> TextSearch:
    """The search tool of Claude Code and of Copilot."""
    return TextSearch(
        path,
        search_pattern(given),
        prints_lines=given.get("output_mode") not in (None, "files_with_matches", "count"),
        glob=text_field(given, "glob", text_field(given, "include", "")),
        ignores_case=bool(given.get("-i")),
        spans_lines=bool(given.get("multiline")),
    )


def is_blank(value: object) -> bool:
    return isinstance(value, str) and _BLANKS.fullmatch(value) is not None


def leaves_nothing(path: str, edits: Sequence[tuple[object, object]]) -> bool:
    """Whether replacing each old text with its new one empties the file. Blanks count for nothing, there and here."""
    if not edits or not is_blank(edits[-1][1]):
        return False
    try:
        left = _without_blanks(read_bytes(path, _EDITED_BYTES).decode(errors="replace"))
    except OSError:
        return False
    for old, new in edits:
        if found := _without_blanks(str(old or "")):
            left = left.replace(found, _without_blanks(str(new or "")))
    return not left


def _without_blanks(text: str) -> str:
    return _BLANKS.sub("", text)


def _texts_in(value: object) -> Iterator[str]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, Mapping):
            pending += item.values()
        elif isinstance(item, (list, tuple)):
            pending += item
