"""The everyday forms of JSON, TOML and YAML in which tasks are written. Any other document reads as empty."""

from __future__ import annotations

import json
import re
import textwrap
from functools import lru_cache
from typing import Any

Table = dict[str, Any]

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_JSON_EXTRAS = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/|,(?=\s*[\]}}])", re.DOTALL)
_TOML_TOKEN = re.compile(
    rf'''#[^\n]*|("""(?:[^\\]|\\.)*?""""?"?|\'\'\'.*?\'\'\''?'?|{_STRING}|'[^'\n]*'|[\w:+-]+|\S)''', re.DOTALL
)
_YAML_KEY = re.compile(r"""("[^"]*"|'[^']*'|[\w.*/:-]+?) *:(?: +|$)(.*)""")
_remembered = lru_cache(maxsize=8)  # a project's few manifests are read for call after call, and never changed


def table(value: object, *keys: str) -> Table:
    """The table that these keys lead to, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    """A setting that may be one value or a list, as a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def strings(value: object) -> list[str]:
    return [item for item in items(value) if isinstance(item, str)]


@_remembered
def read_json(text: str | None) -> Table:
    try:
        return table(json.loads(_JSON_EXTRAS.sub(lambda match: match[1] or "", text or ""), strict=False))
    except (ValueError, RecursionError):
        return {}


@_remembered
def read_toml(text: str | None) -> Table:
    """Numbers, dates and booleans come back as they are written."""
    tokens = [token for token in reversed(_TOML_TOKEN.findall(text or "")) if token]
    root = current = table(None)
    try:
        while tokens:
            if tokens[-1] != "[":
                _toml_pair(tokens, current)
                continue
            brackets = 2 if tokens[-2] == "[" else 1
            del tokens[-brackets:]
            keys = _toml_keys(tokens)
            del tokens[-brackets:]
            current = _made(root, keys) if brackets == 1 else {}  # no task is kept in an array of tables
    except (IndexError, ValueError, AttributeError, TypeError, RecursionError):
        return {}
    return root


def _made(parent: Table, keys: list[str]) -> Table:
    for key in keys:
        parent = parent.setdefault(key, {})
    return parent


def _toml_keys(tokens: list[str]) -> list[str]:
    keys = [_toml_text(tokens.pop())]
    while tokens and tokens[-1] == ".":
        tokens.pop()
        keys.append(_toml_text(tokens.pop()))
    return keys


def _toml_pair(tokens: list[str], parent: Table) -> None:
    *path, key = _toml_keys(tokens)
    if tokens.pop() != "=":
        raise ValueError(f"{key} has no value")
    _made(parent, path)[key] = _toml_value(tokens)


def _toml_value(tokens: list[str]) -> object:
    if tokens[-1] not in ("[", "{"):
        return ".".join(_toml_keys(tokens))
    closing = "]" if tokens.pop() == "[" else "}"
    values, pairs = [], table(None)
    while tokens[-1] != closing:
        if tokens[-1] == ",":
            tokens.pop()
        elif closing == "]":
            values.append(_toml_value(tokens))
        else:
            _toml_pair(tokens, pairs)
    tokens.pop()
    return values if closing == "]" else pairs


def _toml_text(token: str) -> str:
    if token[0] not in "\"'":
        return token
    inner = token[3:-3].removeprefix("\n") if token[:3] == token[0] * 3 else token[1:-1]
    if token[0] == "'":
        return inner
    return re.sub(r"\\\s+|(\\u....|\\.)", lambda match: str(json.loads(f'"{match[1] or ""}"')), inner)


@_remembered
def read_yaml(text: str | None) -> Table:
    """Block style and flat `[a, b]` lists. An anchor, an alias or a `{}` table comes back as False."""
    lines = [line.rstrip() for line in reversed(re.split("[\r\n]", text or "")) if line.rstrip() != "---"]
    try:
        document = _yaml_block(lines, 0)
        return table(document) if _next_indent(lines) < 0 else {}
    except (ValueError, RecursionError):
        return {}


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _next_indent(lines: list[str]) -> int:
    while lines and lines[-1].lstrip()[:1] in ("", "#"):
        lines.pop()
    return _indent(lines[-1]) if lines else -1


def _is_item(line: str) -> bool:
    return line.lstrip()[:2] in ("-", "- ")


def _yaml_block(lines: list[str], least: int) -> object:
    indent = _next_indent(lines)
    if indent < least:
        return None
    if _is_item(lines[-1]):
        values = []
        while _next_indent(lines) == indent and _is_item(lines[-1]):
            line = lines.pop().replace("-", " ", 1)
            is_table = _YAML_KEY.fullmatch(line.lstrip())
            lines += [line] if is_table else []
            values.append(_yaml_value("" if is_table else line.lstrip(), lines, indent))
        return values
    pairs = {}
    while _next_indent(lines) == indent:
        if not (pair := _YAML_KEY.fullmatch(lines.pop().lstrip())):
            raise ValueError("a line of a table has no key")
        is_flush_list = not pair[2] and _next_indent(lines) == indent and _is_item(lines[-1])
        pairs[pair[1].strip("\"'")] = _yaml_value(pair[2], lines, indent - is_flush_list)
    return pairs


def _yaml_value(first: str, lines: list[str], indent: int) -> object:
    if first[:1] in ("", "#"):
        return _yaml_block(lines, indent + 1)
    more = []
    while lines and (not lines[-1] or _indent(lines[-1]) > indent):
        more.append(lines.pop())
    if first[0] == "|":
        return textwrap.dedent("\n".join(more))
    if first[0] == ">":
        return re.sub(r"(?m)^(\S.*)\n(?=\S)", r"\1 ", textwrap.dedent("\n".join(more)))
    return _yaml_scalar(" ".join((first, *(line.strip() for line in more if line.lstrip()[:1] not in ("", "#")))))


def _yaml_scalar(text: str) -> object:
    if quoted := re.match(r"'((?:[^']|'')*)'", text):
        return quoted[1].replace("''", "'")
    if quoted := re.match(_STRING, text):
        return json.loads(quoted[0], strict=False)
    text = text.partition(" #")[0].strip()
    if re.fullmatch(r"\[[^][{}]*\]", text):
        return [_yaml_scalar(item.strip()) for item in re.findall(r"""(?:"[^"]*"|'[^']*'|[^,])+""", text[1:-1])]
    return text if text[:1] not in "&*{[!" else False
