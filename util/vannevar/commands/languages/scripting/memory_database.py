"""Takes a SQLite database that lives only in memory out of inline JavaScript."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands.languages.scripting.tokens import CONTENT, Token, arguments_after, form_length, is_mark, tokenize
from vannevar.commands.languages.sql import Access, sqlite_access

_CLASSES = {"better-sqlite3": "Database", "bun:sqlite": "{ Database }", "node:sqlite": "{ DatabaseSync }"}
_TAKES_SQL = frozenset({"exec", "run", "prepare", "query"})
# The methods of those three that reach a file, or take SQL in another way.
_REACHES_OUT = frozenset(
    """Database DatabaseSync backup loadExtension enableLoadExtension fileControl pragma unsafeMode createTagStore
    open""".split()
)


def without_memory_database(tokens: list[Token]) -> list[Token]:
    """The tokens as they were, unless every database is opened as `:memory:` and is given only SQL that stays there."""
    if Token("text", ":memory:") not in tokens:
        return tokens
    declarations = [
        tokenize(statement + end, "JavaScript")
        for module, names in _CLASSES.items()
        for statement in (f"const {names} = require('{module}')", f"import {names} from '{module}'")
        for end in ";\n"
    ]
    openings = [tokenize(f"new {name}(':memory:')", "JavaScript") for name in ("Database", "DatabaseSync")]
    kept: list[Token] = []
    at = 0
    while at < len(tokens):
        if length := form_length(tokens, at, declarations):
            at += length - 1  # its end stays
        elif length := form_length(tokens, at, openings):
            kept.append(CONTENT)
            at += length
        else:
            kept.append(Token("name", "get") if _runs_plain_sql(tokens, at) else tokens[at])
            at += 1
    # Any other module's `run` or `exec` would pass for the database's.
    refused = _REACHES_OUT | _TAKES_SQL | {"require", "import"}
    return kept if refused.isdisjoint(token.text for token in kept) else tokens


def _runs_plain_sql(tokens: Sequence[Token], at: int) -> bool:
    kind, name = tokens[at]
    if kind != "name" or name not in _TAKES_SQL or not is_mark(tokens, at - 1, ".") or not is_mark(tokens, at + 1, "("):
        return False
    first, *_ = arguments_after(tokens, at) or [[CONTENT]]
    text = re.sub(r"""\\(['"])""", r"\1", first[0].text)
    if len(first) != 1 or first[0].kind not in ("text", "template", "number") or "${" in text or "\\" in text:
        return False
    is_a_parameter = re.fullmatch(r"[\w.-]*", text)  # a statement's `run` takes values
    return bool(is_a_parameter) or sqlite_access(text) is not Access.UNKNOWN
