"""What the shipped policy says of one effect, before the user's patterns and effect lists."""

from __future__ import annotations

from typing import NamedTuple

from vannevar.model.effects import Kind
from vannevar.model.verdict import Decision, Fix
from vannevar.settings.layers import DEFAULTS

HAZARDS = frozenset({Kind.DISCARD, Kind.SECRET_READ, Kind.PRIVILEGE, Kind.CATASTROPHE, Kind.GUARD})
ALLOWED = frozenset({Kind.MACHINE_READ, Kind.GIT_READ, Kind.GIT_LOCAL, Kind.RUN_CHECKS})
DESCRIPTIONS = {
    Kind.READ: "reads",
    Kind.LIST: "looks at",
    Kind.WRITE: "writes",
    Kind.REPLACE: "overwrites",
    Kind.MODE: "changes the mode of",
    Kind.MOVE: "moves",
    Kind.DELETE: "deletes",
    Kind.STAGE: "stages",
    Kind.MACHINE_READ: "reads the machine's state",
    Kind.GIT_READ: "reads the repository",
    Kind.GIT_LOCAL: "changes the repository without losing anything",
    Kind.RUN_CHECKS: "runs a check or a build",
    Kind.DISCARD: "can destroy work that is saved nowhere else",
    Kind.GIT_REWRITE: "rewrites git history or configuration, or skips its hooks",
    Kind.RUN_PROJECT: "runs the project's own code",
    Kind.REMOTE_READ: "reads from another machine",
    Kind.REMOTE_WRITE: "can change a server or another machine",
    Kind.INSTALL: "installs, updates or removes packages",
    Kind.PROCESS: "starts or stops a process or service",
    Kind.SECRET_READ: "can print secrets",
    Kind.PRIVILEGE: "uses or grants privileges",
    Kind.CATASTROPHE: "can wreck the machine",
    Kind.GUARD: "changes Vannevar's or Claude Code's own rules",
    Kind.UNKNOWN: "is not understood",
}


class Ruling(NamedTuple):
    kind: Kind  # may be graver than the effect's: a delete can be a discard
    decision: Decision
    description: str
    rule: str
    path: str | None = None
    hazard: bool = False
    source: str = DEFAULTS
    by_place: bool = False  # no command pattern lifts it
    absolute: bool = False  # nor does any other setting
    secret: bool = False
    fix: Fix | None = None
