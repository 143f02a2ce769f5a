"""Reads a Taskfile, with those that it includes, far enough to say what its tasks run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from vannevar.commands.manifests.documents import Table, items, strings, table
from vannevar.commands.manifests.readings import UNEXPANDED, Readings, any_of, output_of
from vannevar.commands.manifests.recipes import Recipe, TaskCalls
from vannevar.commands.manifests.sources import Sources
from vannevar.commands.manifests.templates import render
from vannevar.model import limits

FILE_NAMES = [f"{t}askfile{dist}.{ending}" for dist in ("", ".dist") for ending in ("yml", "yaml") for t in "Tt"]

Variables = dict[str, Readings]


class _File(NamedTuple):
    document: Table
    namespace: str  # with its colon
    folder: str  # where its tasks run
    variables: Variables


class Taskfile:
    def __init__(self, sources: Sources, path: str | None, arguments: str, is_echoed: bool | None) -> None:
        """`is_echoed` is what the command line says about showing each command, if anything."""
        self._sources = sources
        self._is_echoed = is_echoed
        self._tasks: dict[str, tuple[_File, Table]] = {}
        self._calls: TaskCalls[Variables] = TaskCalls()
        self._commands: list[str] = []  # those of dynamic variables, since the last recipe
        if path:
            root = os.path.dirname(sources.call.absolute(path))
            given: Variables = {"ROOT_DIR": (root,), "USER_WORKING_DIR": (sources.call.cwd,), "CLI_ARGS": (arguments,)}
            given |= {"TASK_EXE": ("task",), "ROOT_TASKFILE": (sources.call.absolute(path),)}
            self._read(sources.call.absolute(path), [""], root, given, depth=0)

    def _read(self, path: str, namespaces: list[str], folder: str, given: Variables, depth: int) -> None:
        limits.check(depth, limits.NESTING, "levels of included Taskfiles")
        self._sources.call.step()
        if self._sources.call.is_folder(path):
            paths = [f"{path}/{name}" for name in FILE_NAMES]
            path = next(filter(self._sources.is_there, paths), paths[0])
        document = self._sources.document(path, "yaml")
        variables = {**given, "TASKFILE": (path,), "TASKFILE_DIR": (os.path.dirname(path),)}
        self._load_env_files(document, folder, self._with(variables, table(document, "vars")))
        variables = self._with(self._with(variables, table(document, "env")), table(document, "vars"))
        # Versions differ on whether an included file's own value beats the one that it is given.
        variables |= {name: any_of([given[name], variables[name]]) for name in table(document, "vars") if name in given}
        file = _File(document, namespaces[0], folder, variables)
        for key, entry in table(document, "includes").items():
            self._include(file, namespaces, str(key), table(entry) or {"taskfile": entry}, depth)
        for key, entry in table(document, "tasks").items():
            fields = table(entry) or {"cmds": entry}
            names = [space + name for space in namespaces for name in (str(key), *strings(fields.get("aliases")))]
            if key == "default":
                names += (space.removesuffix(":") for space in namespaces)
            self._tasks.update(dict.fromkeys(names, (file, fields)))

    def _include(self, file: _File, outer: list[str], key: str, fields: Table, depth: int) -> None:
        here = file.variables["TASKFILE_DIR"][0]
        inner = [f"{space}{name}:" for space in outer for name in (key, *strings(fields.get("aliases")))]
        paths = self._rendered(str(fields.get("taskfile")), file.variables)
        folder = self._folder(here, fields, file.variables) if "dir" in fields else file.folder
        variables = self._with(file.variables, table(fields, "vars"))
        path = self._sources.located(here, paths[0] if len(paths) == 1 else UNEXPANDED)
        self._read(path, outer if _is_set(fields, "flatten") else inner, folder, variables, depth + 1)

    def _load_env_files(self, fields: Table, folder: str, variables: Variables) -> None:
        for written in strings(fields.get("dotenv")):
            for path in self._rendered(written, variables):
                self._sources.load_env_file(self._sources.located(folder, path))

    def _rendered(self, text: str, variables: Variables) -> Readings:
        def lookup(written: str) -> Readings:
            if written in ("OS", "exeExt"):
                return ("darwin" if self._sources.call.host.is_bsd else "linux",) if written == "OS" else ("",)
            name = written.removeprefix("env").removeprefix(".")
            return variables.get(name) or (self._sources.variable(name),)

        return render(text, lookup)

    def _folder(self, base: str, fields: Table, variables: Variables) -> str:
        folders = self._rendered(str(fields.get("dir") or ""), variables)
        return self._sources.located(base, folders[0] if len(folders) == 1 else UNEXPANDED)

    def _with(self, outer: Variables, definitions: Table) -> Variables:
        variables = dict(outer)
        for name, definition in definitions.items():
            if command := table(definition).get("sh"):
                commands = self._rendered(str(command), variables)
                self._commands += commands
                variables[name] = any_of(map(output_of, commands))
            elif reference := table(definition).get("ref"):
                variables[name] = self._rendered("{{" + str(reference) + "}}", variables)
            else:  # a list stands for each of its items, as in a loop over it
                variables[name] = any_of(self._rendered(text, variables) for text in strings(definition))
        return variables

    def _find(self, name: str) -> tuple[_File, Table, Readings] | None:
        """A task, with what the wildcards in its name have matched."""
        if name in self._tasks:
            return (*self._tasks[name], ())
        for pattern, task in self._tasks.items():
            if "*" in pattern and (match := re.fullmatch("(.*)".join(map(re.escape, pattern.split("*"))), name)):
                return (*task, match.groups())
        return None

    def loading(self) -> Recipe:
        """What runs even if the tasks are only listed."""
        return Recipe(tuple(self._commands))

    def recipe(self, label: str) -> Recipe | None:
        name, passed = self._calls.lookup(label)
        found = self._find(name)
        if found is None:
            if UNEXPANDED in name:
                self._sources.unfollowed("calls a task whose name is known only at run time")
            return None
        file, fields, matched = found
        variables = {**file.variables, **(passed or {}), "TASK": (name,), "MATCH": matched}
        variables = self._with(variables, table(fields, "vars"))
        folder = self._folder(file.folder, fields, variables)
        self._load_env_files(fields, folder, variables)
        self._with(variables, table(fields, "env"))
        bodies: list[str] = []
        needs: list[str] = []
        for step, is_command in _steps(fields):
            is_silent = any(_is_set(level, "silent") for level in (step, fields, file.document))
            is_echoed = is_command and (not is_silent if self._is_echoed is None else self._is_echoed)
            local = {**variables, **self._loop(step.get("for"), variables)}
            for text in (text for key in ("if", "cmd", "sh") for text in strings(step.get(key))):
                for body in self._rendered(text, local):
                    self._sources.check_printing(body, is_echoed)
                    bodies.append(body)
            needs += self._called(file, step, local)
        commands, self._commands = self._commands, []
        return Recipe(tuple(dict.fromkeys([*commands, *bodies])), tuple(needs), folder)

    def _loop(self, loop: object, variables: Variables) -> Variables:
        if isinstance(loop, list):
            return self._with(variables, {"ITEM": loop})
        fields = table(loop)
        values = variables.get(str(fields.get("var")), ())
        words = any_of(tuple(value.split(str(fields.get("split") or "") or None)) for value in values)
        return {str(fields.get("as", "ITEM")): words} if fields else {}

    def _called(self, file: _File, step: Table, variables: Variables) -> Iterator[str]:
        given = self._with(variables, table(step, "vars"))
        passed = {name: given[name] for name in table(step, "vars")}
        for written in strings(step.get("task")):
            for name in self._rendered(written, variables):
                name = name[1:] if name.startswith(":") else file.namespace + name
                yield self._calls.label(name, passed) if passed else name


def _steps(fields: Table) -> Iterator[tuple[Table, bool]]:
    """Each step as a table, and whether it is one of the commands that Task shows."""
    for key in ("if", "preconditions", "status", "deps", "cmds", "cmd"):
        for entry in items(fields.get(key)):
            step = table(entry) or {"task" if key == "deps" else "cmd": entry}
            if deferred := step.get("defer"):
                step = {**step, **(table(deferred) or {"cmd": deferred})}
            yield step, key in ("cmds", "cmd")


def _is_set(fields: Table, key: str) -> bool:
    return str(fields.get(key)).lower() in ("true", "yes", "on")
