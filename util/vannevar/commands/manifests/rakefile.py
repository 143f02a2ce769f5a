"""The commands and prerequisites that Rake's tasks spell out. Blocks are told by their indentation."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Iterator

from vannevar.commands.manifests.recipes import Recipe
from vannevar.commands.manifests.sources import Sources

_HEADING = re.compile(r"""(namespace|task|multitask)[ (]+:?["']?(\w+(?:[:-]\w+)*)["']?(.*)""")
_NEEDS = re.compile(r"(?:^:|=>) *(?:%[iw])?([\[(][^\])]*|[^\s{]+)")
_INVOKED = re.compile(r"""Rake::Task\[:?["']?([\w:-]+)["']?\]\.(?:invoke|execute)""")
_STRING = r"""(?:"(?:[^"\\#]|\\"|#(?!\{))*"|'[^'\\]*')"""  # without interpolation
_COMMAND = re.compile(
    rf"(?:^|[{{;|]|\bdo|\bunless|\bif) *(?:FileUtils\.)?(sh|system|exec|rm_rf|rm_r|rm_f|rm)[ (]+"
    rf"({_STRING}(?:, *{_STRING})*)(?= *(?:$|[)}};#]|, *\w+:|(?:do|if|unless|or)\b|\|\|))"
)


def recipes(sources: Sources, rakefile: str) -> dict[str, Recipe]:
    folder = os.path.dirname(rakefile)
    others = [sources.matches(f"{folder}/{pattern}/*.rake") or () for pattern in ("rakelib", "lib/tasks")]
    lines: dict[str, list[str]] = {}
    for path in (rakefile, *(path for paths in others for path in paths if sources.is_there(path))):
        for name, line in _task_lines(sources.text(path) or ""):
            lines.setdefault(name, []).append(line)
    return {
        name: Recipe(
            bodies=tuple(_shell(*command) for line in own for command in _COMMAND.findall(line)),
            needs=tuple(_in_scope(needed, name, lines) for line in own for needed in _needs(line)),
            folder=folder,
        )
        for name, own in lines.items()
    }


def _task_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line of a task, with the task's full name."""
    blocks: list[tuple[int, str, str]] = []  # the indentation, keyword and name of each that is open
    for line in text.splitlines():
        code = line.strip()
        if not code or code.startswith("#"):
            continue
        indentation = len(line) - len(line.lstrip())
        blocks = [block for block in blocks if block[0] < indentation]
        if heading := _HEADING.match(code):
            blocks.append((indentation, heading[1], heading[2]))
        if blocks and blocks[-1][1] != "namespace":
            yield ":".join(name for _, _, name in blocks), code


def _needs(line: str) -> list[str]:
    heading = _HEADING.match(line)
    listed = _NEEDS.search(heading[3]) if heading else None
    return re.findall(r"\w[\w:-]*", listed[1] if listed else "") + _INVOKED.findall(line)


def _in_scope(needed: str, task: str, known: Iterable[str]) -> str:
    """Rake looks in the task's own namespace first, then outward."""
    scopes = task.split(":")[:-1]
    names = (":".join([*scopes[:depth], needed]) for depth in range(len(scopes), 0, -1))
    return next((name for name in names if name in known), needed)


def _shell(method: str, arguments: str) -> str:
    texts = [text[1:-1].replace('\\"', '"') for text in re.findall(_STRING, arguments)]
    if method.startswith("rm"):
        return shlex.join(["rm", "-rf", texts[0]])
    return texts[0] if len(texts) == 1 else shlex.join(texts)
