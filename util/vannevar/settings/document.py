"""Reads and checks one settings file. The schema beside this module is the one list of keys, types and defaults."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from vannevar.settings.patterns import parse_pattern

SCHEMA_PATH = os.path.join(os.path.dirname(__file__), "vannevar-settings.schema.json")
with open(SCHEMA_PATH, "rb") as _file:
    _SCHEMA = json.load(_file)
KEYS: dict[str, dict[str, Any]] = _SCHEMA["properties"]
EFFECT_NAMES: list[str] = _SCHEMA["definitions"]["effect"]["enum"]

_HOST = re.compile(r"(\*\.(?=.+\.))?[\w-]+(\.[\w-]+)*|\[[0-9a-fA-F:]+\]", re.ASCII)
_LIBRARY = r"(@[\w.-]+/)?\w[\w.-]*"
_SLIPS = (
    (r",\s*[\]}]", "remove the comma before the closing bracket"),
    (r"\s*(//|/\*|#)", "remove the comment: JSON has none"),
    ("\\s*['\u2018\u2019\u201c\u201d]", 'use straight double quotes (")'),
    (r"\s*(True|False|TRUE|FALSE)", "write true or false in lower case"),
    ("\\s*\u00a0", "replace the no-break space with a plain one"),
)


class SettingsError(Exception):
    """What is wrong, where, and the likely fix. The caller adds the file's name."""


def parse_json(content: bytes) -> dict[str, Any]:
    try:
        document = json.loads(content, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise SettingsError(f"line {error.lineno}, column {error.colno}: {_likely_fix(error)}") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise SettingsError(f"line {line} is not UTF-8; save the file as UTF-8") from None
    except RecursionError:
        raise SettingsError("it is nested too deeply") from None
    if not isinstance(document, dict):
        raise SettingsError("it must hold one object; put the settings between { and }")
    return document


@lru_cache(maxsize=64)
def parse_settings(content: bytes) -> dict[str, Any]:
    """The checked document, which the caller must not change."""
    return checked(parse_json(content))


def checked(document: dict[str, Any]) -> dict[str, Any]:
    for key, value in document.items():
        if key not in KEYS:
            raise SettingsError(f"{json.dumps(key)} is not a setting{_suggestion(key, KEYS)}")
        spec = KEYS[key]
        if spec["type"] == "array":
            if not isinstance(value, list):
                raise SettingsError(f'"{key}" must be a list; write [{json.dumps(value)}]')
            _check_items(key, value)
        elif spec["type"] == "boolean" and not isinstance(value, bool):
            raise SettingsError(f'"{key}" must be true or false, without quotes')
        elif "enum" in spec and value not in spec["enum"]:
            raise SettingsError(f'"{key}" must be {" or ".join(map(json.dumps, spec["enum"]))}')
    return document


def _check_items(key: str, items: list[object]) -> None:
    if key == "programs":
        from vannevar.commands.own_programs import DescriptionError, described  # it loads the catalog

        try:
            described(items)
        except DescriptionError as error:
            raise SettingsError(f'"{key}", {error}') from None
        return
    for index, item in enumerate(items):
        if problem := _item_problem(key, item):
            raise SettingsError(f'"{key}", entry {index + 1}: {problem}')


def _item_problem(key: str, item: object) -> str | None:
    if key == "expectations":
        return _expectation_problem(item)
    if isinstance(item, dict) and key in ("askCommands", "denyCommands"):
        if stray := next((name for name in item if name not in ("pattern", "message")), None):
            return f'{json.dumps(stray)} is not a key here; write {{"pattern": "...", "message": "..."}}'
        if not isinstance(item.get("message", ""), str):
            return '"message" must be text in double quotes'
        item = item.get("pattern")
    if not isinstance(item, str) or not item.strip() or not item.replace("\t", " ").isprintable():
        return f"{json.dumps(item)} must be one line of text in double quotes"
    if key.endswith("Commands"):
        try:
            parse_pattern(item)
        except ValueError as error:
            return f"{json.dumps(item)} {error}"
    elif key.endswith("Effects"):
        names = EFFECT_NAMES if key == "allowEffects" else [*EFFECT_NAMES, "unknown"]
        return None if item in names else f"{json.dumps(item)} is not an effect for this list{_suggestion(item, names)}"
    elif key.endswith("Hosts") and not _HOST.fullmatch(item):
        return (
            f"{json.dumps(item)} must be a host alone, such as docs.rs or *.example.com, with no scheme, port or path"
        )
    elif key == "allowLibraries" and not re.fullmatch(_LIBRARY, item):
        return f"{json.dumps(item)} must be one package's top-level name, such as pandas or @scope/name"
    elif key.endswith("Paths") and re.search(r"[*$]|^~[^/]", plain_path(item)):
        return f"{json.dumps(item)} must be a plain folder or file; name the folder, without wildcards or variables"
    return None


def _expectation_problem(item: object) -> str | None:
    fields = _SCHEMA["definitions"]["expectation"]["properties"]
    if not isinstance(item, dict) or "decision" not in item or ("command" in item) == ("tool" in item):
        return 'write {"command": "...", "decision": "..."} or {"tool": "...", "input": "...", "decision": "..."}'
    for name, value in item.items():
        if name not in fields:
            return f"{json.dumps(name)} is not a key here{_suggestion(name, fields)}"
        if not isinstance(value, (str, dict) if name == "input" else str):
            return f'"{name}" must be text in double quotes'
        if value not in fields[name].get("enum", [value]):
            return f'"{name}" must be {" or ".join(map(json.dumps, fields[name]["enum"]))}'
    return '"input" goes with "tool", not with "command"' if "input" in item and "command" in item else None


def plain_path(written: str) -> str:
    """A path as people write it, reduced to one that starts with `/`, `~` or a name in the project."""
    path = re.sub(r"^\$(HOME|\{HOME\})(?=/|$)", "~", written.strip())
    path = re.sub(r"^\$(CLAUDE_PROJECT_DIR|\{CLAUDE_PROJECT_DIR\})(?=/|$)", ".", path)
    return re.sub(r"(/\*\*?)+/?$", "/", path)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for key, value in pairs:
        if key in document:
            raise SettingsError(f"{json.dumps(key)} appears twice; merge the two")
        document[key] = value
    return document


def _likely_fix(error: json.JSONDecodeError) -> str:
    if not error.doc.strip():
        return "the file is empty; write {} in it"
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    for slip, fix in _SLIPS:
        if re.match(slip, after) or (before.endswith(",") and re.match(slip, "," + after)):
            return fix
    if not after.strip():
        return "the file ends early; close each [ and {"
    return "add the missing comma before this" if "','" in error.msg else f"{error.msg.lower()}; this is not valid JSON"


def _suggestion(word: str, choices: Iterable[str]) -> str:
    import difflib

    by_lower = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower(), by_lower, n=1)
    return f'; did you mean "{by_lower[close[0]]}"?' if close else f"; choose from {', '.join(by_lower.values())}"
