"""Rules as entries of the lists in a settings file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from vannevar.cli.current_project import short
from vannevar.cli.history import current_session
from vannevar.cli.output import say
from vannevar.cli.rule_files import editing_rules, fresh_session_file, rule_file, team_file
from vannevar.decision import Situation
from vannevar.host import is_within
from vannevar.settings.document import plain_path
from vannevar.settings.files import TEAM_SETTINGS
from vannevar.settings.layers import Scope
from vannevar.settings.patterns import parse_pattern


class RuleFile:
    """The file that a scope names, as seen from where the user stands."""

    def __init__(self, situation: Situation, scope: Scope, session: str | None = None) -> None:
        self.scope = scope
        self._situation = situation
        self._base = situation.project or situation.launched  # where its relative paths start
        if scope == "session":
            self.path = fresh_session_file(situation.host, current_session(situation) if session is None else session)
        elif scope == "team":
            self.path = team_file(situation)
            self._base = self.path.removesuffix(f"/{TEAM_SETTINGS}")
        else:
            self.path = rule_file(situation, everywhere=scope == "global")

    @property
    def name(self) -> str:
        return "this session's settings" if self.scope == "session" else short(self.path)

    @property
    def option(self) -> str:
        return "" if self.scope == "project" else f" --{self.scope}"

    def stored_path(self, typed: str, path: str) -> str:
        """Relative inside the project. For all projects, only a bare dot name such as .planning stays relative."""
        is_dot_name = typed.startswith(".") and typed.split("/")[0] not in (".", "..")
        if self.scope == "global":
            return os.path.normpath(typed) if is_dot_name and self._situation.project else short(path)
        # A teammate's home is another, but a checkout beside this one may be there too.
        is_shared_sibling = self.scope == "team" and typed.startswith("..")
        return os.path.relpath(path, self._base) if is_within(path, self._base) or is_shared_sibling else short(path)

    def add(self, rules: Sequence[tuple[str, str]], message: str | None = None) -> None:
        outcomes = []
        loosens = not rules[0][0].startswith(("ask", "deny"))
        with editing_rules(self.path, loosens) as document:
            for key, value in rules:
                item = {"pattern": value, "message": message} if message else value
                spelled = absolute(value, self._base) if key.endswith("Paths") else value
                items = document.items([key])
                at = next((at for at, old in enumerate(items) if self.is_rule(key, spelled, old)), None)
                if at is None:
                    document.append([key], item)
                    outcomes.append([("Added ", "green"), (value, "bold"), (f" to {key}", "")])
                elif message is not None and items[at] != item:
                    document.set([key, at], item)
                    outcomes.append([("Changed the message of ", "green"), (value, "bold"), (f" in {key}", "")])
                else:
                    outcomes.append([(value, "bold"), (f" is already in {key}", "")])
        for outcome in outcomes:
            say(*outcome, f" in {self.name}")

    def remove(self, keys: Sequence[str], typed: str) -> list[str]:
        """Returns the lists that held it."""
        if not os.path.exists(self.path):
            return []
        with editing_rules(self.path) as document:
            return [key for key in keys if document.remove([key], partial(self.is_rule, key, typed))]

    def is_rule(self, key: str, typed: str, item: object) -> bool:
        """Whether an item of a list means the same as what was typed."""
        written = item.get("pattern") if isinstance(item, dict) else item
        if not isinstance(written, str) or written == typed:
            return written == typed
        if key.endswith("Paths"):
            return bool(typed.strip()) and absolute(written, self._base) == typed_path(self._situation, typed)
        if key.endswith("Hosts"):
            return written.lower() == typed.lower()
        with suppress(ValueError):
            return key.endswith("Commands") and parse_pattern(written) == parse_pattern(typed)
        return False


def absolute(path: str, base: str) -> str:
    return os.path.normpath(os.path.join(base, os.path.expanduser(plain_path(path))))


def typed_path(situation: Situation, typed: str) -> str:
    """A relative path starts here, or at the project, as those in a prompt do, if only that one exists."""
    here, in_project = absolute(typed, situation.cwd), absolute(typed, situation.project or situation.launched)
    return in_project if os.path.lexists(in_project) and not os.path.lexists(here) else here
