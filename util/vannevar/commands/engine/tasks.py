"""Named tasks of `npm run`, `make`, `just` and their kin: judged by name, and by their body where it can be read."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.task_names import is_check, name_words, names_a_risk
from vannevar.commands.manifests.recipes import Recipe
from vannevar.host.secrets import is_secret
from vannevar.model.effects import Check, Effect, Kind
from vannevar.shell.values import is_known, may_be_option, shown

_REWRITES = frozenset({"fmt", "format", "fix", "write", "prettier", "prettify"})
_TEST_FILTERS = frozenset({"-t", "-g", "-k", "-run", "--grep", "--testNamePattern"})


def manifest_text(call: Call, path: str | None, name: str = "") -> str | None:
    """The file that defines the task `name`. A check stays one whichever version of the file git has left there."""
    if path is None or not call.places(path) or any(map(is_secret, (path, *call.places(path)))):
        return None
    text = call.file_text(path, exactly=bool(name) and not is_check(name))
    return text and text.removeprefix("\ufeff").replace("\r\n", "\n")


@contextmanager
def inside(call: Call, folder: str) -> Iterator[None]:
    """Judge the block as if the command worked in `folder`."""
    outer = call.cwd
    if folder:
        call.cwd = call.absolute(folder)
    yield
    call.cwd = outer


def run_body(
    call: Call, body: str, arguments: Sequence[str] = (), environment: Mapping[str, str] | None = None
) -> None:
    """Judge one shell program of a task, with the user's arguments added to its end."""
    if all(map(is_known, arguments)):
        call.run_shell(f"{body.rstrip()} {shlex.join(arguments)}", environment=environment, routine=True)
    else:
        call.run_shell(f'{body.rstrip()} "$@"', arguments, environment=environment, routine=True)


def run_task(
    call: Call,
    name: str,
    bodies: Sequence[str] = (),
    arguments: Sequence[str] = (),
    environment: Mapping[str, str] | None = None,
) -> None:
    """Judge a task. `bodies` are the shell programs that it runs, as far as they can be read; each gets its own shell.

    `arguments` are the user's, and are added to the last body.
    """
    with task(call, name, is_read=bool(bodies), arguments=arguments):
        for index, body in enumerate(bodies, 1):
            run_body(call, body, arguments if index == len(bodies) else (), environment)


def run_recipes(
    call: Call, name: str, find: Callable[[str], Recipe | None], arguments: Sequence[str] = (), judged_as: str = ""
) -> None:
    """Judge a task with all the others that it needs. `judged_as` stands in for a name that says nothing."""
    recipes: dict[str, Recipe | None] = {}

    def collect(needed: str) -> None:
        call.step()
        recipes[needed] = recipe = find(needed)
        if recipe:
            for inner in recipe.needs:
                if inner not in recipes:
                    collect(inner)
        recipes[needed] = recipes.pop(needed)  # it runs after them

    collect(name)
    is_read = all(recipe and recipe.is_whole and all(map(is_known, recipe.bodies)) for recipe in recipes.values())
    with task(call, judged_as or name, is_read, arguments):
        for needed, recipe in recipes.items():
            if needed != name and not (recipe and recipe.makes_a_file):
                note_needed(call, needed)
            if recipe:
                _run_recipe(call, recipe, arguments if needed == name else ())


def _run_recipe(call: Call, recipe: Recipe, arguments: Sequence[str]) -> None:
    with inside(call, recipe.folder):
        for index, body in enumerate(recipe.bodies, 1):
            if recipe.takes == "appended":
                run_body(call, body, arguments if index == len(recipe.bodies) else ())
            else:
                call.run_shell(body, arguments, routine=True)


def note_needed(call: Call, name: str) -> None:
    """A task that another one starts can give itself away by its name, as one that is asked for can."""
    if names_a_risk(name):
        _runs_project(call, name)


def _runs_project(call: Call, name: str) -> None:
    effect = Effect(
        Kind.RUN_PROJECT, call.origin, f"runs the task {shown(name)}", task=name, inexcusable=names_a_risk(name)
    )
    call.record(effect, ".")


@contextmanager
def task(call: Call, name: str, is_read: bool, arguments: Sequence[str] = ()) -> Iterator[None]:
    """Judge a task whose body is walked inside the block. `is_read` says that the block covers all it does."""
    as_a_check = call.through(Check(name, tuple(arguments))) if is_check(name) else nullcontext()
    with call.watching() as kinds, as_a_check:
        yield
    if is_check(name):
        call.does(Kind.RUN_CHECKS)
    elif not is_known(name):
        call.unknown("runs a task", name)
    elif not is_read or names_a_risk(name):
        _runs_project(call, name)
    if not is_read or Kind.UNKNOWN in kinds or Kind.RUN_PROJECT in kinds:
        _guess_arguments(call, name, arguments)


def _guess_arguments(call: Call, name: str, arguments: Sequence[str]) -> None:
    """Judge the arguments that go to a program which could not be followed."""
    words = name_words(name)
    rewrites = not _REWRITES.isdisjoint(words) or "--fix" in arguments
    if rewrites and not arguments and is_check(name) and "check" not in words:  # as a formatter, on all it finds
        call.record(Effect(Kind.WRITE, call.origin, guess=True, sweeps=True), ".")
    for previous, word in zip(("", *arguments), arguments):
        is_filter = previous in _TEST_FILTERS and "test" in words and not word.startswith("-")
        if is_filter and is_known(word) and not call.exists(word):
            continue  # a test's title, such as "/api/users"
        if may_be_option(word):
            call.unknown("passes the task an argument", word)
        call.guess_program(word)
        is_written = rewrites or word.startswith("-")
        call.guess_paths([word], [Kind.READ, Kind.WRITE] if is_written else [Kind.READ], always=True)
