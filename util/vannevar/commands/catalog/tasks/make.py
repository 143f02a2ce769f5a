"""make: a target is judged by its name, and by its recipe and prerequisites where the Makefile shows them."""

from __future__ import annotations

import re

from vannevar.commands import catalog
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.commands.engine.task_names import is_check
from vannevar.commands.engine.tasks import run_recipes
from vannevar.commands.manifests.makefile import Makefile, looks_like_a_file
from vannevar.commands.manifests.recipes import Recipe
from vannevar.commands.manifests.sources import Sources
from vannevar.model.effects import Invocation, Kind
from vannevar.shell.values import is_known, is_number

_ASSIGNMENT = re.compile(r"([^=]*?)([:+?!]*)=(.*)", re.DOTALL)
# A value is pasted into shell text, so it must not be able to end the command or start another.
_PLAIN_VALUE = re.compile(r"""(?:[^;&|<>`$\n()\\'"]|'[^'$\n]*'|"[^"$`\\\n]*")*""")
_BUILDS = ("all", "default")


def _variables(call: Call) -> dict[str, str]:
    given = {}
    for word in call.operands:
        if assignment := _ASSIGNMENT.fullmatch(word):
            name, operator, value = assignment.groups()
            if operator or not re.fullmatch(r"\w+", name) or not is_known(word) or not _PLAIN_VALUE.fullmatch(value):
                call.does(Kind.UNKNOWN, "sets a variable that can change what a recipe runs", (word,))
            call.sets(name, value)
            call.guess_paths([piece.strip("'\"") for piece in value.split()], [Kind.READ], always=True)
            if _may_be_a_command(value):
                call.run_shell(value)
            given[name] = value
    return given


def _inherited(outer: Invocation | None) -> dict[str, str]:
    """make hands the variables of its command line to every make below it."""
    if outer is None:
        return {}
    words = outer.rest if outer.head[:1] in (("make",), ("gmake",), ("gnumake",)) else ()
    return _inherited(outer.parent) | {given[1]: given[3] for given in map(_ASSIGNMENT.fullmatch, words) if given}


def _read(call: Call, given: dict[str, str], goal: str) -> Makefile:
    environment = {name: values[0] for name in call.context.state.exported if len(values := call.variable(name)) == 1}
    folder = next(iter(call.places(".")), call.cwd)
    environment |= {"CURDIR": folder, "PWD": folder}
    is_echoed = True if call.has("--dry-run", "--trace", "--debug", "-d") else False if call.has("--silent") else None
    makefile = Makefile(Sources(call, goal), given, environment, is_echoed)
    usual = [name for name in ("GNUmakefile", "makefile") if call.nearest(name) == f"{folder}/{name}"]
    for path in call.values("-f") or usual[:1] or ["Makefile"]:
        if path == "-" or path.startswith("/dev/"):
            call.unknown("reads its rules from a stream")
        else:
            makefile.include(path)
    return makefile


def _run_goal(call: Call, makefile: Makefile, goal: str) -> None:
    is_dry = call.has("--dry-run")

    def find(target: str) -> Recipe | None:
        recipe = makefile.recipe(target, only_forced=is_dry)
        if looks_like_a_file(target) and target != goal:
            is_there = call.exists(target) and not call.has("-B") and not call.was_changed(target)
            if recipe is None or (is_there and recipe.makes_a_file and not recipe.needs):
                return Recipe(is_whole=is_there and makefile.is_whole, makes_a_file=True)
        if recipe is None and target != goal:
            return None
        # Reading the file, and expanding a recipe, runs each `$(shell ...)` on the way.
        commands = makefile.take_commands()
        recipe = recipe or Recipe()
        if target == goal:
            recipe = recipe._replace(needs=(*makefile.remade_files(), *recipe.needs))
        return recipe._replace(bodies=(*commands, *recipe.bodies), makes_a_file=recipe.makes_a_file or is_dry)

    is_build = is_dry or goal in _BUILDS
    run_recipes(call, goal, find, judged_as="build" if is_build else "")


def _may_be_a_command(value: str) -> bool:
    """`PYTHON="uv run python"` is only the start of one."""
    words = value.split()
    return len(words) > 1 and bool(catalog.describe(words[0])) and words[-1] not in ("python", "python3", "node")


def _check_as_on_bsd(call: Call, goal: str) -> None:
    """BSD's make expands a goal, which can run a command. After -d it takes flags, of which F names a log to write."""
    if "$" in goal or (call.has("-d") and "F" in goal):
        call.unknown("has a goal that means more to BSD's make")


def _make(call: Call) -> None:
    given = _inherited(call.origin.parent) | _variables(call)
    goals = [word for word in call.operands if "=" not in word]
    if call.has("-j", "-l"):
        goals = [goal for goal in goals if not is_number(goal)]
    call.use("list", *(goal for goal in goals if "/" in goal))  # make looks for what such a file could be made from
    makefile = _read(call, given, next((goal for goal in goals if not is_check(goal)), ""))
    for goal in goals or makefile.default_goals or ["all"]:
        _check_as_on_bsd(call, goal)
        _run_goal(call, makefile, goal)


command(
    "make|gmake|gnumake",
    flags="-j|--jobs=? -l|--load-average=? -k|--keep-going -S -s|--silent|--quiet -B|--always-make "
    "-i|--ignore-errors -n|-q|--question|--just-print|--recon|--dry-run -r|--no-builtin-rules "
    "-R|--no-builtin-variables -w|--print-directory --no-print-directory -O|--output-sync=? -d --debug=? --trace "
    "--warn-undefined-variables --no-silent --no-keep-going --shuffle=?",
    options={
        "-C|--directory": "folder",
        "-f|--file|--makefile": "code",
        "-E|--eval": "program",
        "-p|--print-data-base": "adds secret-read",
    },
    operands="own*",
    help="--help --version -h -v",
    then=_make,
    examples={
        "make -j 4 test": "run-checks",
        "make": "run-checks",
        "make test deploy": "run-checks, run-project",
        "make -n deploy": "run-checks",
        "make -n outside/a": "run-checks, list ~/other/a",
        "make -C docs lint": "list docs, run-checks in docs",
        "make test SHELL=a": "run-checks, unknown, read a",
        "make test A='$(shell id)'": "run-checks, unknown, read $(shell, read id)",
        "make -v test": "run-checks, unknown",  # BSD's make expands the word after -v, which can run a command
        "make -n '${:!a!}'": "run-checks, unknown",
        "make -n -d Fa": "run-checks, unknown",
        "make --eval=a test": "run-checks, unknown",
    },
)
