"""What a command's words say of the stage that it works on: production, one that is safer, or none at all."""

from __future__ import annotations

import os
import re

from vannevar.commands.engine.task_names import name_words
from vannevar.model.effects import Invocation

_PRODUCTION = frozenset({"prod", "production", "prd"})
_SAFER_STAGES = frozenset({"dev", "development", "staging", "stg", "preview", "sandbox", "qa", "uat", "minikube"})
_SHIPPING = frozenset({"deploy", "publish", "release", "promote", "ship", "submit"})
_GOES_LIVE = re.compile(r"--(live|remote|linked|public|no-dry-?run)(=true)?|--dry-?run=(false|none|0)")
_HOLDS_BACK = re.compile(
    r"--(dry[-_]?run|what-?if|pretend|simulate|check|snapshot|draft|local)(=(true|client|server))?"
)
_REMOTE_DATABASE = re.compile(
    r"""(postgres|mysql|mongodb|redis)[\w+]*://(?!([^/]*@)?(localhost|127\.0\.0\.1)?[:/])
    |(^|[;=])(Server|Host|Data\ Source)=(?!localhost\b|127\.0\.0\.1|\(localdb\)|\.|[\w/]+\.db\b)""",
    re.VERBOSE,
)
_SETS_PRODUCTION = re.compile(r"(?<!\S)[A-Z_]+=\S*?(?<![a-z])[Pp]rod(?:uction)?(?![a-z])\S*")
_EXPORTERS = (("export",), ("declare",), ("typeset",))
_WORKS_ON_A_DATABASE = re.compile(r"\b(db|migrat\w+|seeds?)\b")


def is_live(word: str) -> bool:
    """Whether an argument names production, a database on another machine, or the real thing in place of a copy."""
    return bool(_GOES_LIVE.fullmatch(word)) or is_remote_database(word) or _names_one_of(_PRODUCTION, word)


def is_remote_database(word: str) -> bool:
    return bool(_REMOTE_DATABASE.search(word))


def is_safer_stage(word: str) -> bool:
    return "/" not in word and _names_one_of(_SAFER_STAGES, word)


def ships(word: str) -> bool:
    """Whether a subcommand, a task or a script is named for deploying or publishing."""
    return _names_one_of(_SHIPPING, word)


def holds_back(word: str) -> bool:
    """Whether an option makes a command rehearse, or stay on this machine."""
    return bool(_HOLDS_BACK.fullmatch(word))


def production_settings(text: str) -> list[str]:
    """The assignments in a command's text that select production. Mostly NODE_ENV only selects a kind of build."""
    found = _SETS_PRODUCTION.findall(text)
    return [each for each in found if not each.startswith("NODE_ENV=") or _WORKS_ON_A_DATABASE.search(text)]


def exported_production(command: Invocation) -> list[str]:
    """As in `export RAILS_ENV=production`, which holds for whatever else the call runs."""
    return production_settings(" ".join(command.argv)) if command.argv[:1] in _EXPORTERS else []


def _names_one_of(names: frozenset[str], word: str) -> bool:
    return " " not in word and not names.isdisjoint(name_words(os.path.basename(word)))
