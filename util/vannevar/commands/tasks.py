"""Named tasks of `npm run`, `make`, `just` and their kin: judged by name, and by their body where it can be read."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from vannevar.commands.call import Call
from vannevar.effects import Effect, Kind
from vannevar.shell.values import is_known, may_be_option, shown

_CHECK_WORDS = re.compile(
    r"""tests?|specs?|e2e|unit(tests?)?|lint(ing|ers?|s)?|builds?|compile|assemble|checks?|typecheck|tsc|types?|fmt|format(ting)?
    |verify|validate|ci|cov|coverage|bench(marks?)?|vet|clippy|analy[sz]e|qa|precommit|jest|vitest|pytest|rspec|mocha|eslint
    |prettier|biome|stylelint|ruff|mypy|pyright|rubocop|shellcheck|knip""",
    re.VERBOSE,
)
_ALARMING_WORDS = re.compile(
    r"""deploy\w*|publish\w*|release\w*|push|upload|ship|promote|rollout|rollback|(un|re)?install|migrate|seed|reset|drop
    |destroy|delete|purge|prune|wipe|nuke|teardown|provision|start|serve|dev|up|down|kill|login|upgrade|bump|commit|sync""",
    re.VERBOSE,
)
# As a variant of a check these only say what is built or tested: `build:release`, `test:sync`.
_ALSO_SUBJECTS = frozenset({"dev", "release", "sync", "login", "commit"})


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_check(name: str) -> bool:
    """Whether a task's name says that it tests, lints, formats or builds, and nothing graver."""
    words = _words(name) if is_known(name) else []
    if words[:2] == ["pre", "commit"]:
        words = ["precommit", *words[2:]]
    if not words or any(_ALARMING_WORDS.fullmatch(word) and word not in _ALSO_SUBJECTS for word in words):
        return False
    is_scoped = len(words) == 2 and not _ALARMING_WORDS.fullmatch(words[0]) and words[0] not in ("run", "db")
    # `web:test` and `unit-tests` are checks; `generate-types` and `post-build` are not.
    is_suffixed = is_scoped and bool(re.fullmatch("tests?|lint|check|typecheck" + "|build" * (":" in name), words[1]))
    return bool(_CHECK_WORDS.fullmatch(words[0])) or is_suffixed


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
            added = [shlex.quote(word) for word in arguments if index == len(bodies)]
            call.run_shell(" ".join((body.rstrip(), *added)), environment=environment, vouched=True)


@contextmanager
def task(call: Call, name: str, is_read: bool, arguments: Sequence[str] = ()) -> Iterator[None]:
    """Judge a task whose body is walked inside the block. `is_read` says that the block covers all it does."""
    effects = call.trace.effects
    start = len(effects)
    yield
    if is_check(name):
        effects[start:] = [effect for effect in effects[start:] if not _is_excused(effect, arguments)]
        call.does(Kind.RUN_CHECKS)
    elif not is_known(name):
        call.unknown("runs a task", name)
    elif not is_read or any(_ALARMING_WORDS.fullmatch(word) for word in _words(name)):
        call.does(Kind.RUN_PROJECT, f"runs the task {shown(name)}")
    for word in arguments:
        if may_be_option(word):
            call.unknown("passes the task an argument", word)
        call.guess_paths([word], [Kind.READ, Kind.WRITE] if word.startswith("-") else [Kind.READ], always=True)


def _is_excused(effect: Effect, arguments: Sequence[str]) -> bool:
    """A check may run the project's code, known or not, as a test could. What its body plainly shows still counts."""
    argv = effect.origin.argv
    if effect.guess:
        return True
    if effect.kind is Kind.SECRET_READ:
        return not effect.option and argv[:1] not in (("echo",), ("printf",), ("cat",))
    if effect.kind not in (Kind.UNKNOWN, Kind.RUN_PROJECT) or effect.alarming:
        return False
    is_users_option = any(word.startswith(spelling) for word in arguments for spelling in effect.option)
    named = [os.path.basename(word) for word in argv if not word.startswith("-")][:3]
    is_alarming = any(_ALARMING_WORDS.fullmatch(word) for name in named if not is_check(name) for word in _words(name))
    return not is_users_option and not is_alarming
