"""Named tasks of `npm run`, `make`, `just` and their kin: judged by name, and by their body where it can be read."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.trace import INHERITED_SECRET, names_a_secret
from vannevar.commands.manifests.recipes import Recipe
from vannevar.host import is_within
from vannevar.host.secrets import is_secret
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import is_known, may_be_option, shown

_CHECK_WORDS = re.compile(
    r"""tests?|specs?|e2e|unit(tests?)?|lint(ing|ers?|s)?|builds?|compile|assemble|checks?|typecheck|tsc|types?|fmt|format(ting)?
    |verify|validate|ci|cov|coverage|bench(marks?)?|vet|clippy|analy[sz]e|qa|precommit|jest|vitest|pytest|rspec|mocha|eslint
    |prettier|biome|stylelint|ruff|mypy|pyright|rubocop|shellcheck|knip|oxlint|markdownlint|pylint|flake8|gofmt|golangci|typing
    |doctests?|spellcheck|typechecks|prettify""",
    re.VERBOSE,
)
_RISKY_WORDS = re.compile(
    r"""deploy\w*|publish\w*|release\w*|push|upload|ship|promote|rollout|rollback|(un|re)?install|migrate|seed|reset|drop
    |destroy|delete|purge|prune|wipe|nuke|teardown|provision|start|serve|dev|up|down|kill|login|upgrade|bump|commit|sync
    |restart|stop|docker|compose""",
    re.VERBOSE,
)
# As a variant of a check these only say what is built or tested: `build:release`, `test:sync`.
_ALSO_SUBJECTS = frozenset({"dev", "release", "sync", "login", "commit"})
_REWRITES = frozenset({"fmt", "format", "fix", "write", "prettier", "prettify"})
_TEST_FILTERS = frozenset({"-t", "-g", "-k", "-run", "--grep", "--testNamePattern"})
_WORD = re.compile(r"[a-z0-9]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_UNFOLLOWED = (Kind.UNKNOWN, Kind.RUN_PROJECT)


def _words(name: str) -> list[str]:
    return _WORD.findall(_HUMP.sub(" ", name).lower())


@lru_cache(maxsize=256)
def is_check(name: str) -> bool:
    """Whether a task's name says that it tests, lints, formats or builds, and nothing graver."""
    words = _words(name) if is_known(name) and not name.startswith((".", "/", "~")) else []
    if words[:2] == ["pre", "commit"]:
        words = ["precommit", *words[2:]]
    subjects = _ALSO_SUBJECTS if words[:1] != ["ci"] and {"and", "then"}.isdisjoint(words) else ()
    if not words or any(_RISKY_WORDS.fullmatch(word) and word not in subjects for word in words):
        return False
    is_scoped = len(words) == 2 and not _RISKY_WORDS.fullmatch(words[0]) and words[0] not in ("run", "db")
    # `web:test` and `unit-tests` are checks; `generate-types` and `post-build` are not.
    is_suffixed = is_scoped and bool(re.fullmatch("tests?|lint|check|typecheck" + "|build" * (":" in name), words[1]))
    return bool(_CHECK_WORDS.fullmatch(words[0])) or is_suffixed


def names_a_risk(name: str) -> bool:
    """Whether a name says that something is deployed, installed, started or destroyed."""
    return not is_check(name) and any(map(_RISKY_WORDS.fullmatch, _words(name)))


def manifest_text(call: Call, path: str | None, name: str = "") -> str | None:
    """The file that defines the task `name`. A check stays one whichever version of the file git has left there."""
    if path is None or not call.places(path) or any(map(is_secret, (path, *call.places(path)))):
        return None
    text = call.file_text(path, exactly=bool(name) and not is_check(name))
    return text and text.removeprefix("\ufeff").replace("\r\n", "\n")


@contextmanager
def inside(call: Call, folder: str) -> Iterator[None]:
    """Judge the block as if the command worked in `folder`."""
    outer, call.cwd = call.cwd, call.absolute(folder) if folder else call.cwd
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
        call.trace.step()
        recipes[needed] = recipe = find(needed)
        for inner in recipe.needs if recipe else ():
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
        Kind.RUN_PROJECT, call.context.origin, f"runs the task {shown(name)}", inexcusable=names_a_risk(name)
    )
    call.trace.touch(effect, ".", call.cwd)


@contextmanager
def task(call: Call, name: str, is_read: bool, arguments: Sequence[str] = ()) -> Iterator[None]:
    """Judge a task whose body is walked inside the block. `is_read` says that the block covers all it does."""
    effects = call.trace.effects
    start = len(effects)
    yield
    is_followed = is_read and not any(effect.kind in _UNFOLLOWED for effect in effects[start:])
    if is_check(name):
        effects[start:] = [effect for effect in effects[start:] if not _is_excused(call, effect, arguments)]
        call.does(Kind.RUN_CHECKS)
    elif not is_known(name):
        call.unknown("runs a task", name)
    elif not is_read or names_a_risk(name):
        _runs_project(call, name)
    for previous, word in () if is_followed else zip(("", *arguments), arguments):
        is_filter = previous in _TEST_FILTERS and "test" in _words(name) and not word.startswith("-")
        if is_filter and is_known(word) and not call.exists(word):
            continue  # a test's title, such as "/api/users"
        _guess_argument(call, word, rewrites=not _REWRITES.isdisjoint(_words(name)) or "--fix" in arguments)


def _guess_argument(call: Call, word: str, rewrites: bool) -> None:
    """Judge an argument that goes to a program which could not be followed."""
    if may_be_option(word):
        call.unknown("passes the task an argument", word)
    call.guess_program(word)
    is_written = rewrites or word.startswith("-")
    call.guess_paths([word], [Kind.READ, Kind.WRITE] if is_written else [Kind.READ], always=True)


def _is_excused(call: Call, effect: Effect, arguments: Sequence[str]) -> bool:
    """A check may run the project's code, known or not, as a test could. What its body plainly shows still counts."""
    argv = effect.origin.argv
    if effect.guess:
        return not (effect.path and is_within(effect.path, call.host.home) and call.trace.area(effect.path) == "other")
    if effect.kind is Kind.SECRET_READ:
        is_printed = argv[:1] in (("echo",), ("printf",), ("cat",)) and names_a_secret(effect.origin.text)
        return effect.detail == INHERITED_SECRET and not is_printed
    if effect.kind is Kind.READ and effect.path and call.trace.area(effect.path) == "project":
        # Loading an env file shows no more of it than the tests, which read it anyway, could.
        return argv[:1] in (("dotenv",), ("env-cmd",)) or any(name.startswith("--env-file") for name in effect.option)
    if effect.kind not in _UNFOLLOWED or effect.inexcusable:
        return False
    is_users_option = any(word.startswith(spelling) for word in arguments for spelling in effect.option)
    named = [os.path.basename(word) for word in argv if not word.startswith("-") and word not in arguments][:3]
    return not is_users_option and not any(map(names_a_risk, named))
