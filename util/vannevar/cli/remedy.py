"""Finds the narrowest change to the settings that approves a call, by deciding the call again with it."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vannevar.clients.claude.calls import decide
from vannevar.decision import Situation
from vannevar.masking import MASK, holds_secret
from vannevar.model.rules import TIGHTENING, Rule
from vannevar.model.verdict import Finding, Fix
from vannevar.settings.document import SettingsError, checked

_MOST_ROUNDS = 8
_MOST_FIXES_TO_PRUNE = 12


class Remedy(NamedTuple):
    fixes: list[Fix]
    obstacles: list[Finding]  # what still asks or is denied with all the fixes


def find_remedy(situation: Situation, tool: str, tool_input: Mapping[str, object]) -> Remedy:
    def objections(fixes: Sequence[Fix]) -> list[Finding]:
        settings: dict[str, list[str]] = {key: [fix.value for fix in fixes if fix.key == key] for key, _ in fixes}
        verdict = decide(tool, tool_input, situation.cwd, project=situation.launched, settings=settings)
        return [finding for finding in verdict.effects if finding.decision in ("ask", "deny")]

    fixes: list[Fix] = []
    obstacles = objections(fixes)
    for _ in range(_MOST_ROUNDS):  # approving one effect can uncover another
        offered = dict.fromkeys(finding.fix for finding in obstacles)
        if not (new := [fix for fix in offered if fix and fix not in fixes and is_storable(fix)]):
            break
        fixes += new
        obstacles = objections(fixes)
    if not obstacles and 1 < len(fixes) <= _MOST_FIXES_TO_PRUNE:
        for fix in sorted(fixes, key=lambda fix: fix.key != "allowEffects"):
            if not objections([other for other in fixes if other != fix]):
                fixes.remove(fix)
    return Remedy(fixes, obstacles)


def is_storable(fix: Fix) -> bool:
    try:
        checked({fix.key: [fix.value]})
    except SettingsError:
        return False
    return not quotes_secret(fix)


def quotes_secret(fix: Fix) -> bool:
    return MASK in fix.value or holds_secret(fix.value)


def why_not(obstacle: Finding) -> str:
    """Why no added rule approves a finding."""
    if obstacle.rule_id in TIGHTENING:
        forgetting = f"vannevar forget {shlex.quote(obstacle.entry)}"
        return f"your rule in {obstacle.rule_id.value} wins over any approval; `{forgetting}` removes it"
    if obstacle.fix and quotes_secret(obstacle.fix):
        return "the rule would have to hold a secret"
    if obstacle.rule_id is Rule.ERROR:
        return "the call cannot be judged"
    if obstacle.kind == "unknown" or obstacle.fix:
        return "what it does cannot be pinned down in a rule"
    return "this always needs you"
