"""The commands that the targets of Nx run. An executor that is a plugin's code is not looked into."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from vannevar.commands.manifests.documents import Table, items, strings, table
from vannevar.commands.manifests.recipes import Recipe
from vannevar.commands.manifests.sources import Sources

_DEEPEST_PROJECT = 4
_HOLD_NO_PROJECTS = frozenset({"node_modules", "dist", "tmp", "src"})


class NxTargets:
    def __init__(self, sources: Sources, defaults: Table, selected: Sequence[str]) -> None:
        """Without a project of a selected name, every project counts."""
        self._sources = sources
        self._defaults = defaults
        self._root = os.path.dirname(sources.call.nearest("nx.json") or sources.call.absolute("nx.json"))
        self._projects = dict(self._below(self._root, depth=0))
        self._selected = [
            folder
            for folder, fields in self._projects.items()
            if fields.get("name", os.path.basename(folder)) in selected
        ]
        self._first: str | None = None

    def _below(self, folder: str, depth: int) -> Iterator[tuple[str, Table]]:
        call = self._sources.call
        call.host.check_time()
        names = set(call.overlay.names(folder))
        if "project.json" in names:
            yield folder, self._sources.document(f"{folder}/project.json", "json")
        if depth < _DEEPEST_PROJECT:
            for name in sorted(names - _HOLD_NO_PROJECTS):
                if not name.startswith(".") and call.host.is_real_folder(f"{folder}/{name}"):
                    yield from self._below(f"{folder}/{name}", depth + 1)

    def recipe(self, name: str) -> Recipe | None:
        """The target that is asked for first runs in the selected projects, and those that it needs in any."""
        self._first = self._first or name
        folders = self._selected if name == self._first and self._selected else list(self._projects)
        bodies: list[str] = []
        needs: list[str] = []
        for folder in folders:
            targets = table(self._projects[folder], "targets")
            if name in targets:
                for target in (table(self._defaults, name), table(targets, name)):
                    needs += (
                        str(table(need).get("target", need)).lstrip("^") for need in items(target.get("dependsOn"))
                    )
                    bodies += self._commands(target, folder)
        return Recipe(tuple(dict.fromkeys(bodies)), tuple(needs), self._root) if bodies or needs else None

    def _commands(self, target: Table, folder: str) -> Iterator[str]:
        options = table(target, "options")
        steps = [target.get("command"), options.get("command"), *items(options.get("commands"))]
        for command in strings([table(step).get("command", step) for step in steps]):
            text = f"cd '{options['cwd']}' || exit\n{command}" if options.get("cwd") else command
            yield text.replace("{projectRoot}", os.path.relpath(folder, self._root)).replace("{workspaceRoot}", ".")
