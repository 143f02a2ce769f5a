"""Whether a search could print a line of some text.

No pattern is ever run: a line can match only if it holds the literal runs that the pattern requires. That takes linear
time and holds in every dialect. Whatever is not understood counts as a match.
"""

from __future__ import annotations

import re

from vannevar.model.effects import Search

_TOKEN = re.compile(r"\[\^?\]?(?:\[[:=.][^\]]*\]|[^\]])*\]|\\?\{[0-9,]*\\?\}|\(\?[:P]?(?:<\w+>)?|\\.|.", re.DOTALL)
_LONGEST_PATTERN = 4096
_OPERATORS = frozenset("(|)?+")
_SIMPLE_ESCAPES = frozenset("bBsSwWdDAZz<>`'tnr123456789")

_Branches = list[list["str | _Branches"]]  # alternatives, each a list of required runs and groups


class _NotUnderstood(Exception):
    pass


def may_match(search: Search, text: str) -> bool:
    patterns = [line for pattern in search.patterns for line in pattern.split("\n")]
    if sum(map(len, patterns)) > _LONGEST_PATTERN:
        return True
    if search.ignore_case:
        if not (text + "".join(patterns)).isascii():
            return bool(patterns)
        text = text.lower()
    try:
        branches: _Branches = [[p] if search.dialect == "fixed" else [_parse(p, search.dialect)] for p in patterns]
    except _NotUnderstood:
        return True
    return _holds(branches, text, search.ignore_case) and any(
        _holds(branches, line, search.ignore_case) for line in text.split("\n")
    )


def _holds(branches: _Branches, line: str, ignore_case: bool) -> bool:
    return any(
        all(
            (item.lower() if ignore_case else item) in line
            if isinstance(item, str)
            else _holds(item, line, ignore_case)
            for item in branch
        )
        for branch in branches
    )


def _parse(pattern: str, dialect: str) -> _Branches:
    if not pattern.isascii():
        pattern = "".join(c if c.isascii() or c.isprintable() else ".*" for c in pattern)
    groups: list[_Branches] = [[[""]]]
    for token in _TOKEN.findall(pattern):
        if dialect == "basic":
            if token.startswith("(?") or (token.startswith("{") and len(token) > 1):
                token = "."
            elif token[-1] in _OPERATORS:  # a backslash makes an operator, not a literal
                token = token[1:] if len(token) == 2 else "\\" + token
        branch = groups[-1][-1]
        if token in ("(", "(?:") or (token.endswith(">") and token.startswith("(?")):
            groups.append([[""]])
        elif token == ")" and len(groups) > 1:
            group = groups.pop()
            groups[-1][-1].append(group)
        elif token == "|":
            groups[-1].append([""])
        elif token in ("*", "?", "+") or token.lstrip("\\").startswith("{"):
            # What it repeats is not required. After a first quantifier, nothing is left to drop.
            last = branch.pop()
            branch += (last[:-1], "") if isinstance(last, str) else ("",)
        elif _is_obscure(token):
            raise _NotUnderstood
        elif token in (".", "^", "$") or token[0] == "[" or (token[0] == "\\" and token[1] in _SIMPLE_ESCAPES):
            branch.append("")
        elif isinstance(branch[-1], str):
            branch[-1] += token[-1]
        else:
            branch.append(token[-1])
        if len(groups) > 20:
            raise _NotUnderstood
    if len(groups) > 1:
        raise _NotUnderstood
    return groups[0]


def _is_obscure(token: str) -> bool:
    if token[0] == "[":  # dialects disagree on where such a set ends
        return len(token) == 1 or bool(re.search(r"\\\]$|.\[[^:]", token))
    if token[0] == "\\":
        return len(token) == 1 or (token[1].isalnum() and token[1] not in _SIMPLE_ESCAPES)
    return token in ("(?", "(?P", ")")
