"""JSON, TOML and YAML documents, and the means to look into them without trusting their shape."""

from __future__ import annotations

import json
import re
import shlex
import sys
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from vannevar.model import limits

Table = dict[str, Any]

_STRING = r'("(?:[^"\\\n]|\\.)*")'
_JSON_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?\*/", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")
_MOST_YAML_VALUES = 100_000


class Unparsable(Exception):
    """The message says why, and quotes nothing of the file."""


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


def words(value: object) -> list[str]:
    """A command that no shell reads, given as one text or as a list. The tool fails on an unclosed quote."""
    try:
        return shlex.split(value) if isinstance(value, str) else strings(value)
    except ValueError:
        return []


@lru_cache(maxsize=16)  # a project's few manifests are read for call after call, and never changed
def parse(text: str, language: str) -> Table:
    """`language` is json, toml or yaml."""
    try:
        document = {"json": _json, "toml": _toml, "yaml": _yaml}[language](text) if text.strip() else None
    except ImportError as error:
        package = "PyYAML" if language == "yaml" else "tomli"
        raise Unparsable(f"the Python package {package} is not installed (pip3 install {package})") from error
    except RecursionError as error:
        raise Unparsable("it is nested too deeply") from error
    except (ValueError, limits.LimitExceeded) as error:
        raise Unparsable(str(error)) from error
    if document is not None and not isinstance(document, dict):
        raise Unparsable("it holds no table")
    return table(document)


def _json(text: str) -> object:
    """Deno, Turborepo and Nx allow comments and a last comma."""
    for extra in (_JSON_COMMENT, _LAST_COMMA):
        text = extra.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    return json.loads(text, strict=False)


def _toml(text: str) -> object:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    return tomllib.loads(text)


def _yaml(text: str) -> object:
    import yaml

    try:
        _check_size(yaml.parse(text, _yaml_loader()))
        return yaml.load(text, _yaml_loader())
    except yaml.MarkedYAMLError as error:
        line = f" (line {error.problem_mark.line + 1})" if error.problem_mark else ""
        raise Unparsable(f"{error.problem}{line}") from error
    except yaml.YAMLError as error:
        raise Unparsable("it holds a character that YAML does not allow") from error


@lru_cache(maxsize=1)
def _yaml_loader() -> Any:
    """A safe loader that leaves scalars as text: the command `true` is no boolean, nor the task `on`."""
    import yaml

    loader: Any = type("TextLoader", (getattr(yaml, "CSafeLoader", yaml.SafeLoader),), {"yaml_implicit_resolvers": {}})
    loader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile("<<$"), ["<"])
    loader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile("(~|null|)$"), ["~", "n", ""])
    return loader


def _check_size(events: Iterable[Any]) -> None:
    """A few lines of aliases can stand for billions of values, and deep nesting overflows the loader's C stack."""
    import yaml

    count = 0
    sizes: dict[str, int] = {}
    unfinished: list[tuple[str, int]] = []  # each anchor, with the count at its start
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            unfinished.append((str(event.anchor), count))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = unfinished.pop()
            sizes[anchor] = count - start
        if isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in unfinished):
                raise Unparsable("it holds a value that contains itself")
            count += sizes.get(str(event.anchor), 0)
        count += 1
        limits.check(count, _MOST_YAML_VALUES, "values")
        limits.check(len(unfinished), limits.NESTING, "levels of nesting")
