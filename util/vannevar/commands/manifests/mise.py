"""Reads mise's configuration files and task folders far enough to say what its tasks run."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from vannevar.commands.manifests.documents import Table, items, strings, table
from vannevar.commands.manifests.readings import UNEXPANDED, Readings, any_of
from vannevar.commands.manifests.recipes import Recipe, as_shell
from vannevar.commands.manifests.sources import Sources
from vannevar.commands.manifests.templates import commands_in, render

_STEMS = (".config/mise/config", ".config/mise", ".mise/config", "mise/config", "mise", ".mise")
_FILES = [f"{stem}{local}.toml" for local in ("", ".local") for stem in _STEMS]  # a later one wins
_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
_TOP_NAMES = sorted({path.partition("/")[0] for path in (*_FILES, *_FOLDERS)})
_DEEPEST_TASK = 6
_HEADER = re.compile(r"(?mi)^(?:#|//) ?\[?mise\]? +(.*)")


class _Task(NamedTuple):
    root: str
    fields: Table
    script: str = ""  # the path of a task that is a file


class Mise:
    def __init__(self, sources: Sources, is_quiet: bool) -> None:
        self._sources = sources
        self._is_quiet = is_quiet
        self._tasks: dict[str, _Task] = {}
        self._templates: Table = {}
        self._variables: dict[str, Readings] = {}  # as a template writes them: vars.out, env.HOME
        self._commands: list[str] = []  # what loading the configuration runs
        folders = [next(iter(sources.call.places(".")), "/")]
        while folders[-1] != "/":
            folders.append(os.path.dirname(folders[-1]))
        for root in filter(self._may_hold_tasks, reversed(folders)):  # the nearest definition wins
            self._read_folder(root)
        for name, task in list(self._tasks.items()):
            for alias in strings(task.fields.get("alias")):
                self._tasks.setdefault(alias, _Task(task.root, {"depends": name}))

    def _may_hold_tasks(self, root: str) -> bool:
        """Most folders on the way have none of mise's entries, unless the call itself has made one."""
        call = self._sources.call
        is_bare = all(call.host.is_absent(f"{root.rstrip('/')}/{name}") for name in _TOP_NAMES)
        return bool(call.overlay.revision) or not is_bare

    def _read_folder(self, root: str) -> None:
        fragments = self._sources.call.overlay.glob(".config/mise/conf.d/*.toml", root)
        documents = [self._sources.document(os.path.join(root, file), "toml") for file in (*fragments, *_FILES)]
        settings = {key: value for document in documents for key, value in table(document, "task_config").items()}
        defaults = {"dir": settings["dir"]} if "dir" in settings else {}
        is_ours = self._sources.call.area(root) != "other"  # the user's own setup is no part of a task
        for document in documents:
            commands = self._define(document, root)
            self._commands += commands if is_ours else []
            self._templates |= table(document, "task_templates")
        tables = []
        for written in (*_FOLDERS, *strings(settings.get("includes"))):
            for path in (self._sources.located(root, text) for text in self._rendered(written, root)):
                if self._sources.call.is_folder(path):
                    self._tasks |= {name: _Task(root, defaults, script) for name, script in self._scripts(path, "")}
                elif written not in _FOLDERS:
                    tables.append(self._sources.document(path, "toml"))
        for tasks in (*tables, *(table(document, "tasks") for document in documents)):
            for name, entry in tasks.items():
                fields = table(entry) or {"run": entry}
                earlier = self._tasks.get(name)
                if earlier and earlier.root == root and not {"run", "file"} & set(fields):  # it only adds settings
                    self._tasks[name] = earlier._replace(fields=earlier.fields | fields)
                else:
                    self._tasks[name] = _Task(root, defaults | fields)

    def _scripts(self, folder: str, prefix: str) -> Iterator[tuple[str, str]]:
        call = self._sources.call
        for entry in sorted(set(call.overlay.names(folder))):
            path = f"{folder}/{entry}"
            if not call.is_folder(path):
                yield prefix[:-1] if entry == "_default" else prefix + entry, path
                yield prefix + os.path.splitext(entry)[0], path
            elif prefix.count(":") < _DEEPEST_TASK:
                yield from self._scripts(path, f"{prefix}{entry}:")

    def _define(self, fields: Table, root: str) -> list[str]:
        """Take in the variables of a file or a task, and return the commands that this runs."""
        commands: list[str] = []
        env_files = [*strings(fields.get("env_file")), *strings(fields.get("dotenv"))]
        self._load_env_files(env_files, root)
        for section in ("env", "vars"):
            for definitions in map(table, items(fields.get(section))):
                directives = table(definitions, "_")
                self._load_env_files(_paths(directives.get("file")), root)
                commands += (shlex.join([".", os.path.join(root, path)]) for path in _paths(directives.get("source")))
                for name, definition in definitions.items():
                    for text in strings(table(definition).get("value", definition)):
                        commands += commands_in(text)
                        readings = self._rendered(text, root)
                        earlier = self._variables.get(f"{section}.{name}", ())
                        self._variables[f"{section}.{name}"] = any_of([earlier, readings])
        return commands

    def _load_env_files(self, paths: Iterable[str], root: str) -> None:
        for path in any_of(self._rendered(written, root) for written in paths):
            for name in self._sources.load_env_file(self._sources.located(root, path)):
                if f"env.{name}" in self._variables:
                    self._variables[f"env.{name}"] += (self._sources.variable(name),)

    def _rendered(self, text: str, root: str) -> Readings:
        known: dict[str, Readings] = {
            "config_root": (root,),
            "cwd": (self._sources.call.cwd,),
            "env.HOME": (self._sources.call.host.home,),
        }
        known |= {"mise_bin": ("mise",), **self._variables}
        return render(text, lambda name: known.get(name) or (self._sources.variable(name.removeprefix("env.")),))

    def recipe(self, name: str) -> Recipe | None:
        if name not in self._tasks:
            matches = [other for other in self._tasks if fnmatchcase(other, name)]
            if not matches and (name.startswith(("//", ":")) or UNEXPANDED in name):
                self._sources.unfollowed(f"depends on the task {name}, which cannot be found")
            return Recipe(needs=tuple(matches)) if matches else None
        root, fields, script = self._tasks[name]
        fields = table(self._templates, str(fields.get("extends"))) | fields
        if "file" in fields:
            script = self._sources.located(root, self._rendered(str(fields["file"]), root)[0])
        text = self._sources.text(script) if script else None
        fields = fields | _header_fields(text or "")
        commands = [*self._commands, *self._define(fields, root)]
        steps = items(fields.get("run"))
        commands += (command for step in strings(steps) for command in commands_in(step))
        texts = [text] if text else [body for step in strings(steps) for body in self._rendered(step, root)]
        for body in texts:
            self._sources.check_printing(body, is_echoed=not (self._is_quiet or fields.get("quiet") is True))
        bodies = [as_shell(body, str(fields.get("shell", "sh"))) for body in texts]
        needs = [*filter(table, steps), *items(fields.get("depends")), *items(fields.get("depends_post"))]
        folders = self._rendered(str(fields.get("dir", "")), root)
        folder = self._sources.located(root, folders[0] if len(folders) == 1 else UNEXPANDED)
        recipe = Recipe((*commands, *bodies), tuple(self._names(needs, root)), folder)
        is_one_line = bool(bodies) and not text and "\n" not in bodies[-1].strip()
        return recipe._replace(takes="appended") if is_one_line else recipe

    def dry_recipe(self, name: str) -> Recipe | None:
        """A dry run still loads the configuration, renders the templates and shows each command."""
        recipe = self.recipe(name)
        task = self._tasks.get(name, _Task("", {}))
        rendering = [command for text in strings(task.fields.get("run")) for command in commands_in(text)]
        commands = (*self._commands, *self._define(task.fields, task.root), *rendering)
        return recipe and Recipe(commands, recipe.needs, makes_a_file=True)

    def _names(self, steps: Iterable[object], root: str) -> Iterator[str]:
        for step in steps:
            for written in strings(table(step).get("task") or table(step).get("tasks") or step):
                for words in self._rendered(written, root):
                    yield from [word for word in words.split() if "=" not in word][:1]


def _paths(value: object) -> list[str]:
    return [path for item in items(value) for path in strings(table(item).get("path", item))]


def _header_fields(script: str) -> Table:
    """The settings that a script holds in comments, which may go on over several lines."""
    header = "\n".join(_HEADER.findall(script))
    settings = re.findall(r"""(?m)^(depends|depends_post|dir) *= *(\[[^]]*\]|.*)""", header)
    quoted = {key: re.findall(r"""["']([^"']+)["']""", value) for key, value in settings}
    return {key: "".join(values) if key == "dir" else values for key, values in quoted.items()}
