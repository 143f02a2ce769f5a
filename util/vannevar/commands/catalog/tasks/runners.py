"""just, mise and Task."""

from __future__ import annotations

import os
import re
import shlex
from itertools import groupby

from vannevar.commands.catalog.shared.activation import activation
from vannevar.commands.catalog.shared.checks import installs, run_tool
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.task_names import is_check
from vannevar.commands.engine.tasks import note_needed, run_recipes
from vannevar.commands.manifests import justfile, taskfile
from vannevar.commands.manifests.mise import Mise
from vannevar.commands.manifests.recipes import Recipe
from vannevar.commands.manifests.sources import Sources
from vannevar.model.effects import Kind


def _echoing(loud: bool, quiet: bool) -> bool | None:
    """What the command line says about showing each command, if anything."""
    return True if loud else False if quiet else None


def _just(call: Call) -> None:
    path = call.value("--justfile") or call.nearest(*justfile.FILE_NAMES)
    if call.has("--fmt") and not call.effect:
        call.effect = Kind.RUN_CHECKS
        call.use("read" if call.has("--check") else "edit", path or "justfile")
        return
    if call.effect:
        call.touch(Kind.LIST, ".")
        return
    words = list(call.operands)
    sources = Sources(call, next((word for word in words if not is_check(word)), ""))
    recipes = justfile.Justfile(sources, path, _echoing(call.has("--dry-run", "--verbose"), call.has("--quiet")))
    if not call.has("--working-directory"):
        call.cwd = os.path.dirname(call.absolute(path)) if path else call.cwd
    calls = [recipes.take_call(words)]
    while words:
        calls.append(recipes.take_call(words))
    for name, arguments in calls:
        if call.has("--dry-run") and not recipes.calls_shell:
            _show_just_recipe(call, recipes, name, arguments)
        else:
            _run_just_recipe(call, recipes, name, arguments)


def _show_just_recipe(call: Call, recipes: justfile.Justfile, name: str, arguments: list[str]) -> None:
    """Nothing runs. Working out each recipe records any secret that its lines would show."""
    call.effect = Kind.MACHINE_READ
    call.touch(Kind.LIST, ".")
    names = [name]
    for needed in names:
        call.step()
        recipe = recipes.recipe(needed, [(word,) for word in arguments if needed == name]) or Recipe()
        names += (inner for inner in recipe.needs if inner not in names)


def _run_just_recipe(call: Call, recipes: justfile.Justfile, name: str, arguments: list[str]) -> None:
    if "=" in name or "/" in name:
        call.unknown("sets a variable or names another justfile", name)
    if any(re.search(r"[;&|<>`$\n]", word) for word in arguments):
        call.unknown("passes text that a recipe may paste into its commands")
    recipe = recipes.recipe(name, [(word,) for word in arguments])
    if recipe is None:  # what follows may be more recipes
        for word in filter(str.isalpha, arguments):
            note_needed(call, word)
    run_recipes(call, name, lambda needed: recipe if needed == name else recipes.recipe(needed), arguments)


def _mise_run(call: Call) -> None:
    if (call.effect and not call.has("--dry-run")) or not (call.operands or call.match.subcommands):
        return
    tasks = Mise(Sources(call), is_quiet=call.has("--quiet", "--silent"))
    for is_separator, words in groupby(call.operands or ["default"], ":::".__eq__):
        name, *arguments = words
        if not is_separator:
            find = tasks.dry_recipe if call.has("--dry-run") else tasks.recipe
            judged_as = "build" if call.has("--dry-run") else ""
            run_recipes(call, name, find, arguments[1:] if arguments[:1] == ["--"] else arguments, judged_as)


def _mise_exec(call: Call) -> None:
    tools, argv = call.around_dashes()
    if tools:
        call.does(Kind.INSTALL, "installs the tools that it names, if they are missing")
    for text in call.values("--command"):
        call.run_shell(text)
    run_tool(call, argv)


def _task(call: Call) -> None:
    names, arguments = call.around_dashes()
    sources = Sources(call)
    path = call.value("--taskfile") or call.nearest(*taskfile.FILE_NAMES)
    is_echoed = _echoing(call.has("--verbose"), call.has("--silent"))
    tasks = taskfile.Taskfile(sources, path, shlex.join(arguments), is_echoed)
    if call.effect:
        call.touch(Kind.LIST, ".")
        run_recipes(call, "build", lambda _: tasks.loading())
        if call.has("--summary"):
            sources.check_printing_all()
        return
    for name in names or ["default"]:
        if "=" in name:
            call.does(Kind.UNKNOWN, "sets a variable that can change what a task runs", (name,))
        else:
            run_recipes(call, name, tasks.recipe, arguments)


command(
    "just",
    flags="-q|--quiet -v|--verbose --color= -u|--unsorted --yes --no-dotenv --unstable --no-deps --timestamp "
    "-n|--dry-run --list-submodules --no-aliases --[no-]highlight --explain --dump-format= --fmt --check --one "
    "--allow-missing --list-heading= --list-prefix= --alias-style=",
    options={
        "-f|--justfile": "code",
        "-d|--working-directory": "folder",
        "-l|--list|--summary|--dump|--json|--groups|--variables|-V|-h": "becomes machine-read",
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
        "just --fmt --check --unstable": "run-checks, read justfile",
        "just --fmt": "run-checks, read justfile, write justfile",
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
    "mise ls|list|current|which|where|version|v|doctor|dr|bin-paths|registry|help",
    Kind.MACHINE_READ,
    flags="-J|--json -c|--current -i|--installed -g|--global -m|--missing --shims",
    operands="text*",
)
activation("mise activate", "--shims")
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
        "-l|--list|-a|--list-all": "becomes run-checks",
        "--summary": "becomes run-checks",
    },
    operands="own*",
    help="--help --version -h",
    then=_task,
    examples={"task lint test -- -v": "run-checks", "task deploy": "run-project", "task -l": "run-checks, list ."},
)
