"""just, mise and Task."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import groupby

from vannevar.commands.catalog.shared.checks import installs, run_tool
from vannevar.commands.catalog.shared.toolchains import around_dashes
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.task_names import is_check
from vannevar.commands.engine.tasks import manifest_text, note_needed, run_recipes
from vannevar.commands.manifests.documents import Table, read_toml, read_yaml, strings, table
from vannevar.commands.manifests.justfile import Justfile
from vannevar.commands.manifests.recipes import Recipe
from vannevar.commands.manifests.task_tables import mise_file_task, mise_task, taskfile_task
from vannevar.model.effects import Kind

_MISE_FILES = (
    ".config/mise/config.toml",
    ".config/mise.toml",
    ".mise/config.toml",
    "mise/config.toml",
    ".mise.toml",
    "mise.toml",
    ".mise.local.toml",
    "mise.local.toml",
)
_MISE_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
_DEEPEST_TASK = 3
_TASKFILES = [f"{t}askfile{dist}.{ending}" for dist in ("", ".dist") for ending in ("yml", "yaml") for t in "Tt"]


def _just(call: Call) -> None:
    if call.effect:
        call.touch(Kind.LIST, ".")
        return
    words = list(call.operands)
    path = call.value("--justfile") or call.nearest("justfile", "Justfile", "JUSTFILE", ".justfile")
    text = manifest_text(call, path, next((word for word in words if not is_check(word)), "")) or ""
    # A dry run still calls `shell()`, which may also stand in another file.
    if call.has("--dry-run") and not re.search(r"(?m)shell\s*\(|^(import|mod)\b", text):
        call.effect = Kind.MACHINE_READ
        call.touch(Kind.LIST, ".")
        return
    justfile = Justfile(text)
    if not call.has("--working-directory"):
        call.cwd = os.path.dirname(call.absolute(path)) if path else call.cwd
    words = words or [justfile.default or "default"]
    while words:
        name = words.pop(0)
        arguments = words[: justfile.takes(name)]
        del words[: len(arguments)]
        _run_just_recipe(call, justfile, justfile.own_name(name), arguments)


def _run_just_recipe(call: Call, justfile: Justfile, name: str, arguments: list[str]) -> None:
    if "=" in name or "/" in name:
        call.unknown("sets a variable or names another justfile", name)
    if any(re.search(r"[;&|<>`$\n]", word) for word in arguments):
        call.unknown("passes text that a recipe may paste into its commands")
    if justfile.recipe(name, arguments) is None:  # what follows may be more recipes
        for word in filter(str.isalpha, arguments):
            note_needed(call, word)
    run_recipes(call, name, lambda needed: justfile.recipe(needed, arguments if needed == name else None), arguments)


def _task_files(call: Call, folder: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    for entry in set(call.overlay.names(folder)):
        path = f"{folder}/{entry}"
        if not call.is_folder(path):
            yield prefix[:-1] if entry == "_default" else prefix + entry, path
            yield prefix + os.path.splitext(entry)[0], path
        elif prefix.count(":") < _DEEPEST_TASK:
            yield from _task_files(call, path, f"{prefix}{entry}:")


def _mise_tasks(call: Call) -> dict[str, tuple[str, object]]:
    """Each task's root, with its table or the path of its script. The nearest definition wins."""
    tasks: dict[str, tuple[str, object]] = {}
    root = next(iter(call.places(".")), "/")
    while root != "/" and call.area(root) != "other":
        found: Table = {}
        for folder in _MISE_FOLDERS:
            found |= {name: {"script": path} for name, path in _task_files(call, f"{root}/{folder}")}
        for file in _MISE_FILES:
            found |= table(read_toml(manifest_text(call, f"{root}/{file}")), "tasks")
        found |= {alias: {"depends": name} for name in found for alias in strings(table(found[name]).get("alias"))}
        tasks = {name: (root, entry) for name, entry in found.items()} | tasks
        root = os.path.dirname(root)
    return tasks


def _mise_run(call: Call) -> None:
    if call.effect or not (call.operands or call.match.subcommands):
        return
    tasks = _mise_tasks(call)

    def find(name: str) -> Recipe | None:
        if name not in tasks:
            matches = [other for other in tasks if fnmatchcase(other, name)]
            return Recipe(needs=tuple(matches)) if matches else None
        root, entry = tasks[name]
        if script := table(entry).get("script"):
            return mise_file_task(manifest_text(call, str(script)) or "", root, tasks)
        return mise_task(entry, root, tasks)

    for is_separator, words in groupby(call.operands or ["default"], ":::".__eq__):
        name, *arguments = words
        if not is_separator:
            run_recipes(call, name, find, arguments[arguments[:1] == ["--"] :])


def _mise_exec(call: Call) -> None:
    tools, argv = around_dashes(call)
    if tools:
        call.does(Kind.INSTALL, "installs the tools that it names, if they are missing")
    for text in call.values("--command"):
        call.run_shell(text)
    run_tool(call, argv)


def _task(call: Call) -> None:
    if call.effect:
        call.touch(Kind.LIST, ".")
        return
    names, arguments = around_dashes(call)
    path = call.value("--taskfile") or call.nearest(*_TASKFILES)
    document = read_yaml(manifest_text(call, path))
    root = os.path.dirname(call.absolute(path)) if path else ""
    for name in names or ["default"]:
        if "=" in name:
            call.does(Kind.UNKNOWN, "sets a variable that can change what a task runs", (name,))
        else:
            run_recipes(call, name, lambda n: taskfile_task(document, n, root, shlex.join(arguments)), arguments)


command(
    "just",
    flags="-q|--quiet -v|--verbose --color= -u|--unsorted --yes --no-dotenv --unstable --no-deps --timestamp "
    "-n|--dry-run --list-submodules --no-aliases --[no-]highlight --explain --dump-format=",
    options={
        "-f|--justfile": "code",
        "-d|--working-directory": "folder",
        "-l|--list|--summary|--dump|--groups|--variables|-V|-h": "becomes machine-read",
        "-s|--show": "text, becomes machine-read",
        "--shell": "program",
        "--shell-arg": "program",
        "-c|--command": "program",
    },
    operands="own*",
    options_first=True,
    help="--help --version -h -V",
    then=_just,
    examples={
        "just test": "run-checks",
        "just --list": "machine-read, list .",
        "just lint deploy": "run-checks, read deploy, run-project",
    },
)
command(
    "mise",
    flags="-V",
    shared=OptionList(
        flags="-q|--quiet --silent -v|--verbose -j|--jobs= -r|--raw -y|--yes",
        options={"-C|--cd": "folder"},
    ),
    operands="own*",
    options_first=True,
    help="--help --version -h -V",
    subcommand_help="--help -h",
    then=_mise_run,
    examples={"mise lint": "run-checks"},
)
command(
    "mise tasks|t|task",
    Kind.MACHINE_READ,
    shared=OptionList(flags="-J|--json -x|--extended --hidden --all --no-header"),
)
command("mise tasks ls|info|deps", Kind.MACHINE_READ, operands="text*")
command(
    "mise run|r, mise tasks run|r",
    flags="-f|--force -c|--continue-on-error -o|--output= --no-timings --timeout= --skip-deps",
    options={
        "-s|--shell": "program",
        "-t|--tool": "text, adds install",
        "-n|--dry-run": "becomes machine-read",
    },
    operands="own*",
    options_first=True,
    then=_mise_run,
    examples={"mise run test:unit -- -v": "run-checks", "mise run fmt ::: deploy": "run-checks, run-project"},
)
command(
    "mise exec|x",
    Kind.RUN_CHECKS,
    options={"-c|--command": "own"},
    operands="own*",
    then=_mise_exec,
    examples={"mise exec -- rm a": "run-checks, delete a", "mise x node@20 -- jest": "run-checks, install"},
)
command(
    "mise ls|list|current|which|where|version|v|doctor|dr|bin-paths|registry|activate|help",
    Kind.MACHINE_READ,
    flags="-J|--json -c|--current -i|--installed -g|--global -m|--missing --shims",
    operands="text*",
)
command("mise ls-remote|latest|outdated|search", Kind.REMOTE_READ, flags="-J|--json", operands="text*")
command("mise env|e", Kind.SECRET_READ, flags="-J|--json -s|--shell=", operands="text*")
command("mise set|unset|settings|config|cfg", Kind.UNKNOWN, operands="text*")
command(
    "mise install|i|use|u|uninstall|unuse|upgrade|up|prune|plugins|plugin|p|self-update|reshim|trust|link|lock|sync|"
    "cache|implode|generate|test-tool",
    Kind.INSTALL,
    flags="-g|--global -f|--force -a|--all --pin --bump",
    operands="text*",
    then=installs,
    examples={"mise install": "install"},
)
command(
    "task|go-task",
    flags="-f|--force -p|--parallel -s|--silent -v|--verbose -x|--exit-code -y|--yes -c|--color -C|--concurrency= "
    "-o|--output= -j|--json --sort= -F|--failfast -n|--dry --status --no-status",
    options={
        "-t|--taskfile": "code",
        "-d|--dir": "folder",
        "-l|--list|-a|--list-all|--summary": "becomes run-checks",
    },
    operands="own*",
    help="--help --version -h",
    then=_task,
    examples={"task lint test -- -v": "run-checks", "task deploy": "run-project", "task -l": "run-checks, list ."},
)
