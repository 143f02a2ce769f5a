"""The answer for a whole call, given its findings and how much autonomy the user has granted."""

from __future__ import annotations

from collections.abc import Sequence

from vannevar.model import limits
from vannevar.model.request import Autonomy, Request
from vannevar.model.rules import TIGHTENING, Rule
from vannevar.model.verdict import STRICTNESS, Decision, Finding, Recovery, Verdict
from vannevar.policy.wording import RECOVERIES, describe_no_copy, fix_command, one_line, reason, sentence
from vannevar.settings.layers import DEFAULTS

_LONGEST_COMMAND = limits.REASON_CHARACTERS // 4
_TRUST = "The project's settings approve this once you accept them: vannevar trust"


def verdict_for(
    findings: Sequence[Finding],
    request: Request,
    otherwise: Decision,
    recovery: Recovery | None = None,
    awaits_trust: bool = False,
) -> Verdict:
    """`otherwise` is the answer, while the user attends, to what asks and is no hazard."""
    effects = tuple(dict.fromkeys(findings))
    objections = [finding for finding in effects if finding.decision != "allow"]
    if objections:
        cause = max(objections, key=_weight)
        decision = _answer(cause, request, otherwise)
        advice = [RECOVERIES[recovery]] if recovery else []
        advice.append(_TRUST if awaits_trust else _advice(cause, objections))
        text = reason(sentence(cause), " ".join(advice).strip())
        return Verdict(decision, text, effects, cause, awaits_trust=awaits_trust)
    if request.is_planning and (change := next((finding for finding in effects if finding.changes), None)):
        return Verdict("pass", reason(f"{sentence(change)}, which plan mode decides"), effects, change)
    kinds = ", ".join(dict.fromkeys(finding.kind for finding in effects)) or "no effects"
    why = "harmless" if all(finding.source == DEFAULTS for finding in effects) else "approved by your settings"
    return Verdict("allow", f"Vannevar: {why} ({kinds})", effects)


def needs_the_user(verdict: Verdict) -> bool:
    """Whether it asks about a hazard, or because of the user's own rule. Only the rest may be left to the client."""
    asking = (finding for finding in verdict.effects if finding.decision == "ask")
    return any(finding.hazard or finding.rule_id in TIGHTENING for finding in asking)


def unjudged(cause: str) -> Finding:
    """For a call that cannot be judged in full. It may hide anything, so it counts as a hazard."""
    return Finding("unknown", "ask", one_line(cause), "", (0, 0), hazard=True, rule="error", rule_id=Rule.ERROR)


def without_a_copy(shown_path: str, cause: str) -> Finding:
    """For a call that names a file which could not be saved for undo."""
    description = describe_no_copy(shown_path, cause)
    return Finding("discard", "ask", description, "", (0, 0), hazard=True, rule="undo", rule_id=Rule.NO_COPY)


def _answer(cause: Finding, request: Request, otherwise: Decision) -> Decision:
    if cause.decision != "ask":
        return cause.decision
    if cause.hazard:
        return "ask" if request.can_prompt else "deny"
    # The user has chosen not to be asked about everything, and a hook's `ask` would overrule them.
    return "pass" if request.autonomy is Autonomy.HANDS_OFF else otherwise


def _advice(cause: Finding, objections: Sequence[Finding]) -> str:
    if cause.hazard:
        return cause.safer
    fixes = {each.fix for each in objections if each.decision == "ask"}
    if cause.decision != "ask" or not cause.fix or None in fixes:
        return ""
    command = fix_command(cause.fix.key, cause.fix.value)
    # A command that is cut short would add another rule, or none.
    is_enough = len(fixes) == 1 and len(command) <= _LONGEST_COMMAND
    return f"To approve: {command if is_enough else 'vannevar allow --last'}"


def _weight(finding: Finding) -> tuple[int, bool, bool, bool, bool]:
    """The heaviest objection decides, and is the one that the reason names."""
    return (
        STRICTNESS[finding.decision],
        finding.hazard,
        finding.kind in ("command", "catastrophe"),
        finding.rule_id is Rule.ERROR,  # such as broken settings, which may well be the cause of the other objections
        finding.kind != "unknown",
    )
