"""Puts the history before the hook's own code, to show what would have been asked with Vannevar installed."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vannevar.audit import Progress
from vannevar.audit.check import decide_in_place, in_place
from vannevar.audit.extract import Call
from vannevar.audit.table import Usage
from vannevar.clients.claude.calls import situation_in
from vannevar.clients.claude.native.files import decide_file
from vannevar.clients.claude.native.model import Client, NativeVerdict
from vannevar.clients.claude.native.outcome import Outcome, outcome_of
from vannevar.clients.claude.tools import request_for
from vannevar.decision import Situation
from vannevar.host import Host, is_within
from vannevar.log.redaction import RedactedCall
from vannevar.masking import mask_remark
from vannevar.model.request import Request
from vannevar.model.rules import Rule
from vannevar.model.verdict import Finding, Verdict
from vannevar.policy.wording import one_line
from vannevar.settings.layers import ExtraSettings

_PART_CHARACTERS = 40


class Replayed(NamedTuple):
    call: Call
    outcome: Outcome
    is_harmless: bool = False  # in any mode
    by_vannevar: bool = False  # it is Vannevar that asks or refuses, and not one of the client's rules
    is_hazard: bool = False
    cause: str = ""  # the effect that decided
    reason: str = ""  # with its secrets masked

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


def as_of_today(
    root: str, call: Call | Usage, mode: str, settings: ExtraSettings | None = None
) -> tuple[Situation, Request]:
    """A folder that is gone is stood in for: a subdirectory by its parent, a worktree or a project by the root."""
    project = call.project or (root if is_within(call.cwd, root) or not os.path.isabs(call.cwd) else call.cwd)
    cwd = call.cwd if os.path.isabs(call.cwd) else project
    tool, given = _tool_and_input(call)
    if not os.path.isdir(project):
        stand_in = _existing(project) if is_within(project, root) and "/.claude/worktrees/" not in project else root
        given |= {name: text.replace(project, stand_in) for name, text in given.items() if isinstance(text, str)}
        cwd, project = cwd.replace(project, stand_in, 1), stand_in
    launched = root if is_within(project, root) else project
    situation = situation_in(Host(os.environ), _existing(cwd), launched, settings)
    return situation, request_for(tool, given, situation.cwd, mode)


def replay(
    client: Client, calls: Sequence[Call], progress: Progress, settings: ExtraSettings | None = None
) -> list[Replayed]:
    known: dict[object, Replayed] = {}
    replayed = []
    with progress("Replaying the history", len(calls)) as advance:
        for call in calls:
            key = (call.command, call.file_call, call.cwd, call.project, call.mode)
            if key not in known:
                situation, request = as_of_today(client.project, call, call.mode or "default", settings)
                known[key] = _replayed(client, call, situation.decide(request))
            replayed.append(known[key]._replace(call=call))
            advance(1)
    return replayed


def replay_profiles(
    client: Client, replayed: Sequence[Replayed], in_force: str, progress: Progress
) -> dict[str, Sequence[Replayed]]:
    """The same calls under each profile. `replayed` is the result under the one in force."""
    if in_force == "relaxed":
        careful = replay(client, [row.call for row in replayed], progress, {"profile": "careful"})
        return {"careful": careful, "relaxed": replayed}
    # The relaxed profile only adds approvals, so what runs need not be judged again.
    again = iter(replay(client, [r.call for r in replayed if r.outcome != "runs"], progress, {"profile": "relaxed"}))
    return {"careful": replayed, "relaxed": [row if row.outcome == "runs" else next(again) for row in replayed]}


def by_command(rows: Iterable[Replayed]) -> dict[str, list[Replayed]]:
    grouped: dict[str, list[Replayed]] = {}
    for row in rows:
        grouped.setdefault(row.call.command, []).append(row)
    return grouped


def _tool_and_input(call: Call | Usage) -> tuple[str, dict[str, object]]:
    if call.file_call:
        return call.file_call.tool, json.loads(call.file_call.input)
    return "Bash", {"command": call.command}


def _native_verdict(client: Client, call: Call) -> NativeVerdict:
    if not call.file_call:
        return decide_in_place(client, call.command, call.cwd, call.project)
    tool, given = _tool_and_input(call)
    return decide_file(in_place(client, call.project), tool, given, call.cwd or client.project, call.mode)


def _replayed(client: Client, call: Call, verdict: Verdict) -> Replayed:
    native = _native_verdict(client, call)
    outcome = outcome_of(verdict.decision, native, call.mode)
    by_vannevar = verdict.decision in ("ask", "deny")
    row = Replayed(call, outcome, is_harmless=all(finding.decision == "allow" for finding in verdict.effects))
    if outcome != "runs" and not by_vannevar and (native.insists or native.decision == "deny"):
        reason = mask_remark(native.reason, call.command)
        return row._replace(cause="Claude Code's own rules", reason=f"Claude Code: {reason}")
    cause = verdict.cause
    if outcome == "runs" or cause is None:
        return row
    is_hazard = cause.hazard and cause.rule_id is not Rule.ERROR
    reason = _reason(call, verdict, cause)
    return row._replace(by_vannevar=by_vannevar, is_hazard=is_hazard, cause=cause.kind, reason=reason)


def _reason(call: Call, verdict: Verdict, cause: Finding) -> str:
    """It says no more than the log would."""
    kept = RedactedCall({"command": call.command}, not call.file_call, verdict.analysis).cause(cause)
    if call.file_call or cause.part in ("", call.command) or kept["part"] == call.command:
        return str(kept["description"])
    return f"`{one_line(str(kept['part']), _PART_CHARACTERS)}` {kept['description']}"


def _existing(folder: str) -> str:
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    return folder
