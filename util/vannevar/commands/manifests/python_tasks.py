"""The scripts of PDM, Hatch and Pipenv, and the tasks of Poe the Poet."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator

from vannevar.commands.manifests.documents import Table, items, strings, table
from vannevar.commands.manifests.readings import UNEXPANDED
from vannevar.commands.manifests.recipes import Recipe, as_shell
from vannevar.commands.manifests.sources import Sources
from vannevar.model import limits

_POE_FILES = ("pyproject.toml", "poe_tasks.toml", "poe_tasks.yaml", "poe_tasks.json")
_FILES = {"poe": _POE_FILES, "pipenv": ("Pipfile",), "hatch": ("pyproject.toml", "hatch.toml")}
_STEP_LISTS = ("composite", "sequence", "parallel", "control", "switch")
_PDM_HOOKS = ("pre_run", "pre_script", "post_script", "post_run")
_PLACEHOLDER = re.compile(r"\{args(:[^}]*)?\}")
_VARIABLE = re.compile(r"\$\{(\w+)\}|\$(\w+)")


class PythonTasks:
    def __init__(self, sources: Sources, runner: str, environment: str = "default") -> None:
        """`environment` is Hatch's."""
        self.scripts: Table = {}
        self._sources = sources
        self._runner = runner
        path = sources.call.nearest(*_FILES.get(runner, ["pyproject.toml"]))
        self._folder = os.path.dirname(path or "")
        if path is None:
            return
        if runner == "poe":
            for name in _POE_FILES:
                self._read_poe(f"{self._folder}/{name}", depth=0)
        elif runner == "hatch":
            self._read_hatch(environment)
        elif runner == "pdm":
            self.scripts = table(sources.document(path, "toml"), "tool", "pdm", "scripts")
            self._load_env_files(table(self.scripts, "_"))
        else:
            self.scripts = table(sources.document(path, "toml"), "scripts")
            self._load_env_files({"envfile": ".env"})

    def _read_poe(self, path: str, depth: int) -> None:
        limits.check(depth, limits.NESTING, "levels of included task files")
        self._sources.call.step()
        language = {"json": "json", "yaml": "yaml", "yml": "yaml"}.get(path.rpartition(".")[2], "toml")
        document = self._sources.document(path, language)
        settings = table(document, "tool", "poe") or ({} if path.endswith("pyproject.toml") else document)
        groups = table(settings, "groups").values()
        grouped = {name: task for group in groups for name, task in table(group, "tasks").items()}
        self.scripts = grouped | table(settings, "tasks") | self.scripts  # the first definition wins
        self._load_env_files(settings)
        if "include_script" in settings:
            self._sources.unfollowed("takes tasks from a Python function")
        for entry in items(settings.get("include")):
            for written in strings(table(entry).get("path", entry)):
                included = _VARIABLE.sub(UNEXPANDED, re.sub(r"\$\{?POE_ROOT\}?", lambda _: self._folder, written))
                self._read_poe(self._sources.located(os.path.dirname(path), included), depth + 1)

    def _read_hatch(self, name: str) -> None:
        project = table(self._sources.document(f"{self._folder}/pyproject.toml", "toml"), "tool", "hatch", "envs")
        environments = project | table(self._sources.document(f"{self._folder}/hatch.toml", "toml"), "envs")
        seen = set()
        while name not in seen:  # each inherits from its template
            seen.add(name)
            fields = table(environments, name) or table(environments, name.partition(".")[0])
            self.scripts = table(fields, "extra-scripts") | table(fields, "scripts") | self.scripts
            name = str(fields.get("template", name if name.startswith("hatch-") else "default"))

    def _load_env_files(self, fields: Table) -> None:
        for entry in items(fields.get("envfile", fields.get("env_file"))):
            for paths in table(entry).values() or [entry]:
                for path in strings(paths):
                    self._sources.load_env_file(self._sources.located(self._folder, path))

    def recipe(self, name: str) -> Recipe | None:
        if name not in self.scripts:
            return None
        fields = table(self.scripts[name])
        self._load_env_files(fields)
        bodies: list[str] = []
        references = [*strings(fields.get("deps")), *strings(list(table(fields, "uses").values()))]
        needs = [word for reference in references for word in reference.split()[:1]]
        for step in self._steps(self.scripts[name]):
            first, _, rest = step.partition(" ")
            if first in self.scripts and first != name:
                needs.append(first)
                bodies += (f"{inner} {rest}" for inner in self._steps(self.scripts[first]) if rest)
            if first not in self.scripts or first == name or (rest and self._runner == "pdm"):
                bodies.append(step)
        for body in bodies:
            self._sources.check_printing(body, is_echoed=False)
        hooks = [f"pre_{name}", f"post_{name}", *_PDM_HOOKS] if self._runner == "pdm" else []
        needs += (hook for hook in hooks if hook in self.scripts)
        folder = _VARIABLE.sub(UNEXPANDED, str(fields.get("cwd", fields.get("working_dir", ""))))
        return Recipe(tuple(bodies), tuple(needs), os.path.join(self._folder, folder), takes="appended")

    def _steps(self, entry: object) -> Iterator[str]:
        """Each is a command or another script's name."""
        if isinstance(entry, str):
            yield _PLACEHOLDER.sub("", entry).removeprefix("- ")
        if isinstance(entry, list):
            for item in entry:
                yield from self._steps(item)
        fields = table(entry)
        command = fields.get("cmd")
        if self._runner == "poe":  # it shows a command with its variables filled in
            for text in strings(command or entry):
                filled = _VARIABLE.sub(lambda match: self._sources.variable(match[1] or match[2]), text)
                self._sources.check_printing(filled, is_echoed=True)
        for script in strings(fields.get("shell")):
            interpreter = next(iter(strings(fields.get("interpreter"))), "sh").replace("posix", "sh")
            yield as_shell(_PLACEHOLDER.sub("", script), interpreter)
        for inner in (shlex.join(strings(command)) if isinstance(command, list) else command, fields.get("ref")):
            if inner:
                yield from self._steps(inner)
        for key in _STEP_LISTS:
            if key in fields:
                yield from self._steps(fields[key])
