"""What policy says of one effect, as data."""

from __future__ import annotations

from typing import Literal, NamedTuple

from vannevar.model.effects import Kind
from vannevar.model.rules import Rule
from vannevar.model.verdict import Decision
from vannevar.policy.places import Place

HAZARDS = frozenset({Kind.DISCARD, Kind.SECRET_READ, Kind.PRIVILEGE, Kind.CATASTROPHE, Kind.GUARD})
ALLOWED = frozenset({Kind.MACHINE_READ, Kind.GIT_READ, Kind.GIT_LOCAL, Kind.RUN_CHECKS})
SECRETS = frozenset({Rule.SECRET_FILE, Rule.PRIVATE_KEY})
# What in the user's settings can approve a call that a shipped rule objects to. A rule that is missing here is an
# error, and so asks: no rule yields to a pattern by default.
_LIFTED_BY: dict[Rule, Literal["nothing", "a place", "a pattern"]] = {
    Rule.SECRET_FILE: "nothing",
    Rule.PRIVATE_KEY: "nothing",
    Rule.SENDS_SECRET: "nothing",
    Rule.UNSAVED_SECRET: "nothing",
    Rule.GUARDED_FILE: "nothing",
    Rule.GIT_FILE: "nothing",
    Rule.DISK: "nothing",
    Rule.HOME: "nothing",
    Rule.MISREAD_NAME: "nothing",
    Rule.OUTSIDE: "a place",
    Rule.READ_ONLY: "a place",
    Rule.DOTFILE: "a place",
    Rule.TOOL_SETTINGS: "a place",
    Rule.WHOLE_PLACE: "a place",
    Rule.EFFECT: "a pattern",
    Rule.SHARED_WILDCARD: "a pattern",
    Rule.ENVIRONMENT: "a pattern",
    Rule.UNSAVED: "a pattern",
    Rule.OTHER_TOOL: "a pattern",
    Rule.BUILTIN_COMMANDS: "a pattern",
    # These never ask.
    Rule.OPEN_PLACE: "a pattern",
    Rule.STREAM: "a pattern",
    Rule.SCRIPT_OUTPUT: "a pattern",
    Rule.CLIENT_FILE: "a pattern",
    Rule.LEAVES_SANDBOX: "a pattern",
}
ABSOLUTE = frozenset(rule for rule, lifter in _LIFTED_BY.items() if lifter == "nothing")


class UserRule(NamedTuple):
    """A rule in Vannevar's settings or in the client's, and what it says."""

    rule: Rule
    decision: Decision
    entry: str  # as the user wrote it
    source: str  # the file it stands in
    message: str = ""


class Ruling(NamedTuple):
    rule: Rule  # the shipped rule that applies
    kind: Kind  # may be worse than the effect's: a delete can be a discard
    decision: Decision
    path: str | None = None
    hazard: bool = False
    place: Place | None = None  # where the path lies, if that decided
    reach: Literal["entry", "below", "work"] = "entry"  # the path itself, the files below it, or as a working folder
    overruled_by: UserRule | None = None

    @property
    def by_place(self) -> bool:
        """No command pattern lifts it."""
        return _LIFTED_BY[self.rule] == "a place"

    @property
    def absolute(self) -> bool:
        """No setting at all lifts it."""
        return _LIFTED_BY[self.rule] == "nothing" or self.kind is Kind.GUARD

    def overruled(self, by: UserRule) -> Ruling:
        return self._replace(decision=by.decision, hazard=self.hazard and by.decision != "allow", overruled_by=by)
