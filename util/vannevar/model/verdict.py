"""What `vannevar.decide` returns."""

from __future__ import annotations

from enum import Enum
from typing import Literal, NamedTuple

from vannevar.model.effects import Analysis
from vannevar.model.rules import Rule

# "pass" is no decision: the client's own rules and mode settle the call.
Decision = Literal["allow", "pass", "ask", "deny"]
STRICTNESS: dict[Decision, int] = {"allow": 0, "pass": 1, "ask": 2, "deny": 3}
FixKey = Literal[
    "bashCommands",
    "additionalPaths",
    "readOnlyPaths",
    "allowEffects",
    "allowHosts",
    "writeHosts",
    "allowRemotes",
    "allowContainers",
    "allowLibraries",
    "allowTools",
]


class Fix(NamedTuple):
    """One entry that, added to a list in the settings, approves an effect."""

    key: FixKey
    value: str


class Finding(NamedTuple):
    """One effect of a call and what policy makes of it, before the permission mode is applied."""

    kind: str  # an effect name from the settings, or "unknown", "guard", "command" (a pattern) or "tool"
    decision: Decision
    description: str  # a verb phrase: "reads the secret file .env"
    part: str  # the simple command, or the tool and its path
    span: tuple[int, int]  # where `part`, or the command that leads to it, lies in the Bash command
    path: str | None = None  # absolute, with links followed
    hazard: bool = False
    rule: str = ""  # its name, for display
    source: str = "defaults"  # the settings file that holds the rule
    fix: Fix | None = None  # the narrowest entry that approves it; None where none is safe to offer
    changes: bool = True  # it does more than read
    rule_id: Rule = Rule.EFFECT
    entry: str = ""  # the user's rule as they wrote it, where one decided
    destroys: bool = False  # it deletes something, or discards work
    safer: str = ""  # what the agent could do instead


class Recovery(Enum):
    """How much of what a call may destroy `vannevar undo` could give back."""

    ALL = "all"
    PART = "part"
    NONE = "none"


class Verdict(NamedTuple):
    decision: Decision
    reason: str  # one printable line of bounded length
    effects: tuple[Finding, ...] = ()
    cause: Finding | None = None  # the effect that decided, unless all are allowed
    analysis: Analysis = Analysis()  # what policy was given
    notice: str = ""  # a line for the user and the model about what the session's previous call destroyed
    awaits_trust: bool = False  # it would not ask if the project's settings were trusted

    @property
    def hazard(self) -> bool:
        return any(finding.hazard for finding in self.effects)

    def as_json(self) -> dict[str, object]:
        effects = [{**finding._asdict(), "fix": finding.fix and finding.fix._asdict()} for finding in self.effects]
        return {"decision": self.decision, "reason": self.reason, "hazard": self.hazard, "effects": effects}
