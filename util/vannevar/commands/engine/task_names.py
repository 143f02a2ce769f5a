"""What the name of a task says about it."""

from __future__ import annotations

import re
from functools import lru_cache

from vannevar.shell.values import is_known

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
_CHECK_ENDINGS = frozenset({"test", "tests", "lint", "check", "typecheck"})
_WORD = re.compile(r"[a-z0-9]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def name_words(name: str) -> list[str]:
    return _WORD.findall(_HUMP.sub(" ", name).lower())


@lru_cache(maxsize=256)
def is_check(name: str) -> bool:
    """Whether a task's name says that it tests, lints, formats or builds, and nothing more."""
    words = name_words(name) if is_known(name) and not name.startswith((".", "/", "~")) else []
    if words[:2] == ["pre", "commit"]:
        words = ["precommit", *words[2:]]
    subjects = _ALSO_SUBJECTS if words[:1] != ["ci"] and {"and", "then"}.isdisjoint(words) else ()
    if not words or any(_RISKY_WORDS.fullmatch(word) and word not in subjects for word in words):
        return False
    is_scoped = len(words) == 2 and not _RISKY_WORDS.fullmatch(words[0]) and words[0] not in ("run", "db")
    # `web:test` and `unit-tests` are checks; `generate-types` and `post-build` are not.
    is_suffixed = is_scoped and (words[1] in _CHECK_ENDINGS or (words[1] == "build" and ":" in name))
    return bool(_CHECK_WORDS.fullmatch(words[0])) or is_suffixed


def names_a_risk(name: str) -> bool:
    """Whether a name says that something is deployed, installed, started or destroyed."""
    return not is_check(name) and any(map(_RISKY_WORDS.fullmatch, name_words(name)))
