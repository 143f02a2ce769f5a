"""Proposes entries for Vannevar's own settings, from the fixes that its verdicts name."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from vannevar import Finding, Verdict
from vannevar.audit import Progress
from vannevar.audit.replay import decide_today
from vannevar.audit.suggest import UNDESCRIBED, WAS_DENIED, Candidate, Needs, Refusals, Suggestions, select
from vannevar.audit.table import Usage
from vannevar.audit.wide_rules import Doors
from vannevar.settings.patterns import parse_pattern

# The one effect that changes nothing, and so may be allowed whole once it takes this many patterns.
_REMOTE_READ = Candidate("allowEffects", "remote-read", note="any read from another machine")
_PATTERNS_PER_EFFECT = 3


def suggest_settings(root: str, usages: Sequence[Usage], min_count: int, progress: Progress) -> Suggestions:
    def verdict(usage: Usage, settings: dict[str, list[str]] | None = None) -> Verdict:
        return decide_today(root, usage, "default", settings)

    def resolves(candidates: set[Candidate], wanted: list[Usage]) -> list[Usage]:
        settings = {key: [c.value for c in candidates if c.key == key] for key in {c.key for c in candidates}}
        return [usage for usage in wanted if verdict(usage, settings).decision == "allow"]

    asking: dict[Usage, list[Finding]] = {}
    with progress("Replaying the history", len(usages)) as advance:
        for usage in usages:
            effects = verdict(usage).effects
            if findings := [finding for finding in effects if finding.decision in ("ask", "deny")]:
                asking[usage] = findings
            advance(1)
    return select(_needs(Doors(root), asking), min_count, resolves)


def _needs(doors: Doors, asking: dict[Usage, list[Finding]]) -> Needs:
    refused = [finding for usage, findings in asking.items() if usage.denied for finding in findings]
    denied = Refusals(parse_pattern(f.fix.value).words for f in refused if f.fix and f.fix.key == "bashCommands")
    remote_reads = {f.fix for findings in asking.values() for f in findings if f.kind == _REMOTE_READ.value}
    whole_effect = len(remote_reads) >= _PATTERNS_PER_EFFECT and all(f.kind != _REMOTE_READ.value for f in refused)
    of_pattern = cache(doors.of_pattern)

    def objection(words: tuple[str, ...], is_hazard: bool) -> str:
        if door := of_pattern(words):
            return door.reason
        if not doors.ends_at_a_command(words):
            return "pins an operand"
        if is_hazard:
            return "is a hazard"
        return WAS_DENIED if denied.any_starts_with(words) else ""

    def candidate(finding: Finding) -> Candidate:
        if finding.kind == _REMOTE_READ.value and whole_effect and finding.decision == "ask":
            return _REMOTE_READ
        if not finding.fix or finding.fix.key != "bashCommands":
            return Candidate("", finding.kind, "needs more than a pattern; `vannevar explain` says what")
        words = parse_pattern(finding.fix.value).words
        note = "" if doors.is_described(words) else UNDESCRIBED
        return Candidate(finding.fix.key, finding.fix.value, objection(words, finding.hazard), note)

    needs = {usage: set(map(candidate, findings)) for usage, findings in asking.items()}
    return {usage: set() if usage.denied else wanted for usage, wanted in needs.items()}
