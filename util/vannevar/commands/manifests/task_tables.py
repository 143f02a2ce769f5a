"""The tasks of mise and of Task, which are tables in a TOML or YAML document."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from vannevar.commands.manifests.documents import Table, items, strings, table
from vannevar.commands.manifests.recipes import UNEXPANDED, Recipe

_TEMPLATE = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_MISE_NEEDS = ("depends", "depends_post")
_SHELL_SHEBANG = re.compile(r"#!\S*(/| +)(ba|z)?sh\b")


def _script(text: str) -> str:
    return text if not text.lstrip().startswith("#!") or _SHELL_SHEBANG.match(text.lstrip()) else UNEXPANDED


def _mise_needs(steps: Iterable[object], names: Iterable[str]) -> tuple[str, ...]:
    written = [
        name.partition(" ")[0]
        for step in steps
        for name in strings(table(step).get("task") or table(step).get("tasks") or step)
    ]
    return tuple(name for pattern in written for name in [n for n in names if fnmatchcase(n, pattern)] or [pattern])


def mise_task(entry: object, root: str, names: Iterable[str]) -> Recipe:
    """A task of mise.toml. `names` are all the tasks, among which `lint:*` picks."""
    fields = table(entry) or {"run": entry}
    steps = items(fields.get("run"))
    needs = [step for step in steps if isinstance(step, dict)]
    needs += (need for key in _MISE_NEEDS for need in items(fields.get(key)))
    folder, *bodies = (
        _TEMPLATE.sub(UNEXPANDED, re.sub(r"\{\{ *config_root *\}\}", lambda _: root, text))
        for text in (str(fields.get("dir", root)), *strings(steps), *strings(fields.get("file")))
    )
    recipe = Recipe(tuple(map(_script, bodies)), _mise_needs(needs, names), os.path.join(root, folder))
    return recipe if any("\n" in body.strip() for body in bodies[-1:]) else recipe._replace(takes="appended")


def mise_file_task(text: str, root: str, names: Iterable[str]) -> Recipe:
    """A task that is a script, with its settings in comments."""
    headers = re.findall(r"(?mi)^(?:#|//) ?\[?mise\]? +depends(?:_post)? *=(.*)", text)
    needs = [name for header in headers for name in re.findall(r"""["']([^"']+)["']""", header)]
    return Recipe((_script(text),), _mise_needs(needs, names), root)


def taskfile_task(document: Table, name: str, root: str, arguments: str) -> Recipe | None:
    tasks = table(document, "tasks")
    aliased = (entry for entry in tasks.values() if name in strings(table(entry).get("aliases")))
    entry = tasks.get(name) or next(aliased, None)
    if not entry:
        return None
    fields = table(entry) or {"cmds": entry}
    variables = {**table(document, "vars"), **table(fields, "vars"), "CLI_ARGS": arguments}
    variables |= {"ROOT_DIR": root, "TASKFILE_DIR": root}

    def expanded(text: str) -> str:
        def value(match: re.Match[str]) -> str:
            known = variables.get(match[0].strip("{} ").removeprefix("."))
            return known if isinstance(known, str) and "{{" not in known else UNEXPANDED

        return _TEMPLATE.sub(value, text)

    steps = [step for key in ("preconditions", "status", "cmds", "cmd") for step in items(fields.get(key))]
    steps = [table(step).get("defer", step) for step in (*filter(table, variables.values()), *steps)]
    bodies = [text for step in steps for text in strings(table(step).get("cmd") or table(step).get("sh") or step)]
    needs = [name for step in items(fields.get("deps")) for name in strings(table(step).get("task", step))]
    needs += (name for step in steps for name in strings(table(step).get("task")))
    folder = os.path.join(root, expanded(str(fields.get("dir", ""))))
    return Recipe(tuple(map(expanded, bodies)), tuple(needs), folder)
