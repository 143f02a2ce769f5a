"""What the user sees of a call, given the hook's answer, the client's own rules and the permission mode."""

from __future__ import annotations

from typing import Literal

from vannevar.clients.claude.native.model import NativeVerdict
from vannevar.clients.claude.tools import NEVER_PROMPTS
from vannevar.model.verdict import Decision

Outcome = Literal["runs", "asks", "refused"]
_MODES_THAT_RUN_IT = ("auto", "bypassPermissions")


def outcome_of(answer: Decision, native: NativeVerdict, mode: str) -> Outcome:
    if "deny" in (answer, native.decision):
        return "refused"
    if answer == "ask":
        return "asks"
    is_left_to_ask = answer == "pass" and native.decision == "ask" and mode not in _MODES_THAT_RUN_IT
    if native.insists or is_left_to_ask:
        return "refused" if mode == NEVER_PROMPTS else "asks"
    return "runs"
