"""Finds the offered rules that together approve a call, by deciding the call again with them."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import NamedTuple

from vannevar.decision import Situation
from vannevar.model import limits
from vannevar.model.request import Request
from vannevar.model.verdict import Finding, Fix
from vannevar.settings import Layer

_MOST_ROUNDS = 8
_MOST_FIXES_TO_PRUNE = 12


class Remedy(NamedTuple):
    fixes: list[Fix]
    obstacles: list[Finding]  # what still asks or is denied with all the fixes


def find_remedy(situation: Situation, request: Request) -> Remedy:
    def objections(fixes: Sequence[Fix]) -> list[Finding]:
        lists: dict[str, list[str]] = {key: [fix.value for fix in fixes if fix.key == key] for key, _ in fixes}
        situation.host.deadline = time.monotonic() + limits.SECONDS
        verdict = situation.under(situation.settings.with_layer(Layer("the offered rules", lists))).decide(request)
        # What is left to the client counts only if a rule can approve it, as for a web or an MCP tool.
        return [f for f in verdict.effects if f.decision in ("ask", "deny") or (f.decision == "pass" and f.fix)]

    fixes: list[Fix] = []
    obstacles = objections(fixes)
    for _ in range(_MOST_ROUNDS):  # approving one effect can uncover another
        offered = dict.fromkeys(finding.fix for finding in obstacles)
        if not (new := [fix for fix in offered if fix and fix not in fixes]):
            break
        fixes += new
        obstacles = objections(fixes)
    if not obstacles and 1 < len(fixes) <= _MOST_FIXES_TO_PRUNE:
        for fix in sorted(fixes, key=lambda fix: fix.key != "allowEffects"):
            if not objections([other for other in fixes if other != fix]):
                fixes.remove(fix)
    return Remedy(fixes, obstacles)
