"""Proposes entries for Vannevar's own settings: those that the advisor offers, less what needs a closer look."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from vannevar.audit import Progress
from vannevar.audit.replay import as_of_today
from vannevar.audit.suggest import UNDESCRIBED, WAS_DENIED, Candidate, Refusals, Suggestions, select
from vannevar.audit.table import Usage
from vannevar.model.effects import Kind
from vannevar.model.verdict import Finding, Fix
from vannevar.policy.advice.width import Doors
from vannevar.policy.wording import DESCRIPTIONS
from vannevar.remedy import Remedy, find_remedy
from vannevar.settings.patterns import parse_pattern

_NO_RULE = "needs more than a rule; `vannevar explain` says what"


def suggest_settings(root: str, usages: Sequence[Usage], min_count: int, progress: Progress) -> Suggestions:
    asking: dict[Usage, tuple[list[Finding], Remedy]] = {}
    with progress("Looking for rules", len(usages)) as advance:
        for usage in usages:
            situation, request = as_of_today(root, usage, "default")
            if findings := [f for f in situation.decide(request).effects if f.decision in ("ask", "deny")]:
                asking[usage] = findings, find_remedy(situation, request)
            advance(1)
    reviewer = _Reviewer(root, [fix for usage, (_, remedy) in asking.items() if usage.denied for fix in remedy.fixes])
    needs = {usage: reviewer.candidates(findings, remedy) for usage, (findings, remedy) in asking.items()}
    return select(needs, min_count)


class _Reviewer:
    """These rules are added all at once, so it withholds some that a prompt offers for a single call."""

    def __init__(self, root: str, denied: Sequence[Fix]) -> None:
        self._doors = Doors.in_project(root)
        self._denied = set(denied)
        self._denied_commands = Refusals(parse_pattern(fix.value).words for fix in denied if fix.key == "bashCommands")
        self._reviewed = cache(self._review)

    def candidates(self, findings: Sequence[Finding], remedy: Remedy) -> set[Candidate]:
        if remedy.obstacles:
            return {Candidate("", obstacle.kind, _NO_RULE) for obstacle in remedy.obstacles}
        if any(finding.hazard for finding in findings):
            return {Candidate(fix.key, fix.value, "is a hazard") for fix in remedy.fixes}
        if any(finding.kind == Kind.REMOTE_WRITE for finding in findings):
            return {Candidate(fix.key, fix.value, DESCRIPTIONS[Kind.REMOTE_WRITE]) for fix in remedy.fixes}
        return set(map(self._reviewed, remedy.fixes))

    def _review(self, fix: Fix) -> Candidate:
        if fix.key != "bashCommands":
            return Candidate(fix.key, fix.value, WAS_DENIED if fix in self._denied else "")
        words = parse_pattern(fix.value).words
        if self._denied_commands.any_starts_with(words):
            return Candidate(fix.key, fix.value, WAS_DENIED)
        is_prefix = fix.value.endswith(":*")
        door = self._doors.of_prefix(words, with_options=False) if is_prefix else self._doors.of_command(fix.value)
        note = "" if self._doors.is_described(words) else UNDESCRIBED
        return Candidate(fix.key, fix.value, door.reason if door else "", note)
