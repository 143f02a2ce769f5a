"""The answer for a whole call, given its findings and the client's permission mode."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from vannevar.model import limits
from vannevar.model.verdict import STRICTNESS, Decision, Finding, Verdict
from vannevar.shell.values import shown

# In these modes the user has chosen not to be asked about everything, and a hook's `ask` would overrule them.
_HANDS_OFF_MODES = frozenset({"plan", "auto", "bypassPermissions", "dontAsk"})
_FIX_COMMANDS = {
    "bashCommands": "",
    "additionalPaths": "--path ",
    "readOnlyPaths": "--read-path ",
    "allowEffects": "--effect ",
}
_PART_CHARACTERS = 72


def verdict_for(findings: Sequence[Finding], mode: str, otherwise: Decision) -> Verdict:
    effects = tuple(dict.fromkeys(findings))
    objections = [finding for finding in effects if finding.decision != "allow"]
    if not objections:
        if mode == "plan" and (change := next((finding for finding in effects if finding.changes), None)):
            return Verdict("pass", one_line(f"{_said(change)}, which plan mode decides"), effects, change)
        kinds = ", ".join({finding.kind: None for finding in effects}) or "no effects"
        return Verdict("allow", f"Vannevar: harmless ({kinds})", effects)
    cause = max(objections, key=_gravity)
    decision: Decision = cause.decision
    if decision == "ask" and cause.hazard:
        decision = "deny" if mode == "dontAsk" else "ask"
    elif decision == "ask":
        decision = "pass" if mode in _HANDS_OFF_MODES else otherwise
    reason = _said(cause)
    is_fixable = all(finding.fix for finding in objections if finding.decision == "ask")
    if cause.decision == "ask" and cause.fix and not cause.hazard and is_fixable:
        reason += f". To approve: {fix_command(cause.fix.key, cause.fix.value)}"
    return Verdict(decision, one_line(reason), effects, cause)


def refusal(cause: str, mode: str, part: str = "", decided: Sequence[Finding] = ()) -> Verdict:
    """The verdict for a call that cannot be judged in full. It may hide anything, so it counts as a hazard."""
    finding = Finding("unknown", "ask", cause, part, (0, len(part)), hazard=True, rule="error")
    return verdict_for([finding, *decided], mode, "ask")


def fix_command(key: str, value: str) -> str:
    return f"vannevar allow {_FIX_COMMANDS[key]}{shlex.quote(value)}"


def one_line(text: str, length: int = limits.REASON_CHARACTERS) -> str:
    """Users' text, made safe for a terminal or a dialog."""
    text = " ".join(shown(text[: 4 * length]).split())
    if not text.isprintable():
        text = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
    return text if len(text) <= length else text[: length - 1] + "\u2026"


def _gravity(finding: Finding) -> tuple[int, bool, bool, bool, bool]:
    return (
        STRICTNESS[finding.decision],
        finding.hazard,
        finding.kind in ("command", "catastrophe"),
        finding.rule == "error",  # such as broken settings, which may well be the cause of the other objections
        finding.kind != "unknown",
    )


def _said(finding: Finding) -> str:
    part = one_line(finding.part.strip().partition("\n")[0], _PART_CHARACTERS)
    return f"Vannevar: `{part}` {finding.description}" if part else f"Vannevar: {finding.description}"
