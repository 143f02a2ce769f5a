"""Puts the history before `vannevar.decide`, to show what would have been asked with Vannevar installed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from vannevar import Finding, Verdict, decide
from vannevar.audit import Progress
from vannevar.audit.check import decide_in_place
from vannevar.audit.extract import Call
from vannevar.clients.claude.native import Client, NativeVerdict
from vannevar.clients.claude.transcripts.approval import MODES_WITHOUT_PROMPTS
from vannevar.host import is_within
from vannevar.masking import mask, secrets_in
from vannevar.model.rules import Rule
from vannevar.policy.wording import one_line
from vannevar.settings.layers import ExtraSettings

Outcome = Literal["runs", "asks", "refused"]
_PART_CHARACTERS = 40
_MODES_THAT_RUN_IT = MODES_WITHOUT_PROMPTS - {"dontAsk"}


class Replayed(NamedTuple):
    call: Call
    outcome: Outcome
    by_vannevar: bool  # it is Vannevar that asks or refuses, and not one of the client's rules
    is_hazard: bool
    cause: str  # the effect that decided
    reason: str  # with its secrets masked

    @property
    def was_denied(self) -> bool:
        return self.call.approval.status == "denied"

    @property
    def is_spared(self) -> bool:
        return self.call.approval.prompted and self.outcome == "runs"

    @property
    def is_stopped(self) -> bool:
        """It ran unasked, and Vannevar itself would have stepped in."""
        return self.call.approval.status == "auto" and self.by_vannevar


def decide_today(root: str, command: str, cwd: str, project: str, mode: str, settings: ExtraSettings | None) -> Verdict:
    """A folder that is gone is stood in for: a subdirectory by its parent, a worktree or a project by the root."""
    project = project or (root if is_within(cwd, root) or not os.path.isabs(cwd) else cwd)
    cwd = cwd if os.path.isabs(cwd) else project
    if not os.path.isdir(project):
        stand_in = _existing(project) if is_within(project, root) and "/.claude/worktrees/" not in project else root
        command, cwd, project = command.replace(project, stand_in), cwd.replace(project, stand_in, 1), stand_in
    launched = root if is_within(project, root) else project
    return decide("Bash", {"command": command}, _existing(cwd), mode=mode, project=launched, settings=settings)


def replay(
    client: Client, calls: Sequence[Call], progress: Progress, settings: ExtraSettings | None = None
) -> list[Replayed]:
    known: dict[tuple[str, str, str, str], Replayed] = {}
    replayed = []
    with progress("Replaying the history", len(calls)) as advance:
        for call in calls:
            mode = call.mode or "default"
            key = (call.command, call.cwd, call.project, mode)
            if key not in known:
                verdict = decide_today(client.project, call.command, call.cwd, call.project, mode, settings)
                known[key] = _replayed(client, call, verdict)
            replayed.append(known[key]._replace(call=call))
            advance(1)
    return replayed


def by_command(rows: Iterable[Replayed]) -> dict[str, list[Replayed]]:
    grouped: dict[str, list[Replayed]] = {}
    for row in rows:
        grouped.setdefault(row.call.command, []).append(row)
    return grouped


def _replayed(client: Client, call: Call, verdict: Verdict) -> Replayed:
    native = decide_in_place(client, call.command, call.cwd, call.project)
    outcome = _outcome(verdict, native, call.mode)
    by_vannevar = verdict.decision in ("ask", "deny")
    if outcome != "runs" and not by_vannevar and (native.insists or native.decision == "deny"):
        reason = mask(native.reason, secrets_in(call.command))
        return Replayed(call, outcome, False, False, "Claude Code's own rules", f"Claude Code: {reason}")
    cause = verdict.cause
    if outcome == "runs" or cause is None:
        return Replayed(call, outcome, False, False, "", "")
    is_hazard = cause.hazard and cause.rule_id is not Rule.ERROR
    return Replayed(call, outcome, by_vannevar, is_hazard, cause.kind, _reason(cause, call.command))


def _reason(cause: Finding, command: str) -> str:
    secrets = secrets_in(command)
    description = one_line(mask(cause.description, secrets))
    if cause.part in ("", command):
        return description
    return f"`{one_line(mask(cause.part, secrets), _PART_CHARACTERS)}` {description}"


def _outcome(verdict: Verdict, native: NativeVerdict, mode: str) -> Outcome:
    """The hook's answer, the client's own rules and the mode, taken together."""
    if "deny" in (verdict.decision, native.decision):
        return "refused"
    if verdict.decision == "ask":
        return "asks"
    is_left_to_ask = verdict.decision == "pass" and native.decision == "ask" and mode not in _MODES_THAT_RUN_IT
    if native.insists or is_left_to_ask:
        return "refused" if mode == "dontAsk" else "asks"
    return "runs"


def _existing(folder: str) -> str:
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    return folder
