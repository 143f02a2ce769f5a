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
_BY_PLACE = frozenset({Rule.OUTSIDE, Rule.READ_ONLY, Rule.DOTFILE, Rule.TOOL_SETTINGS, Rule.WHOLE_PLACE})
ABSOLUTE = SECRETS | {Rule.GIT_FILE, Rule.DISK, Rule.HOME, Rule.UNSAVED_SECRET, Rule.MISREAD_NAME, Rule.SENDS_SECRET}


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
        return self.rule in _BY_PLACE

    @property
    def absolute(self) -> bool:
        """No setting at all lifts it."""
        return self.rule in ABSOLUTE or self.kind is Kind.GUARD

    def overruled(self, by: UserRule) -> Ruling:
        return self._replace(decision=by.decision, hazard=self.hazard and by.decision != "allow", overruled_by=by)
