"""Words by which a call says that it does more than the one that a pattern was saved for.

Nothing tells what a script or an unknown subcommand does with its arguments, so they are taken at their word.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from vannevar.commands.engine.task_names import name_words
from vannevar.commands.hazards.words import without_prose

_VERBS = frozenset(
    """apply deploy promote publish push redeploy release ship submit upload
    delete destroy drop purge reset wipe
    eval exec install require ssh""".split()
)
_SECRETS = frozenset("apikey credentials passwd password secret secrets token".split())
# A subcommand, a task or a target, such as `db:push` and `//web:deploy`, and no file.
_TASK = re.compile(r"(//[\w/-]*)?[\w:-]+", re.ASCII)
_OPTION = re.compile(
    r"--(force|trust|share|create-release|(auto-)?(deploy|publish|promote|submit|push|upload))(=(?!false$|never$).*)?"
)
# No rule is offered with one of these: they take a command, let another agent act unasked, or show secrets.
_OPENS_EVERYTHING = re.compile(r"--(exec|execute|yolo|full-auto|(dangerously|trust-all)-[\w-]+|unmask)(=.*)?")
_RUNS_A_PACKAGE = ("npx", "bunx", "uvx", "pipx")
_CODE = re.compile(
    r"""(--[\w-]+=)?(npx|bunx|uvx?|pipx?|npm|pnpm|yarn|bun|node|python3?|(ba|z)?sh|curl|wget|git)\ .+
    | (?is:(insert\ into|update\ \S+\ set|delete\ from|(alter|drop|truncate)\ table)\ .*)
    | (?s:(await\ [\w.]+|require)\(.*)""",
    re.VERBOSE,
)
# After one of these, the words are names or things to look for.
_TAKES_NAMES = frozenset("describe explain find grep help info list log logs ls search show status test view".split())


def is_graver_option(word: str) -> bool:
    return bool(_OPTION.fullmatch(word))


def graver_words(arguments: Sequence[str]) -> Iterator[str]:
    """Those that ship, destroy or install something, hand on a command or code, or fetch a secret."""
    arguments = without_prose(arguments)
    yield from (word for word in arguments if is_graver_option(word) or _OPENS_EVERYTHING.fullmatch(word))
    has_recipient = any(word.partition("=")[0] == "--to" for word in arguments)
    for previous, word in zip(("", *arguments), arguments):
        if previous in _TAKES_NAMES:
            return
        is_code = word in _RUNS_A_PACKAGE or _CODE.fullmatch(word)
        is_a_secret = previous == "get" and not _SECRETS.isdisjoint(name_words(word))
        if is_code or is_a_secret or _is_graver_task(word) or (word == "send" and has_recipient):
            yield word


def _is_graver_task(word: str) -> bool:
    return bool(_TASK.fullmatch(word)) and not _VERBS.isdisjoint(word.split(":"))
