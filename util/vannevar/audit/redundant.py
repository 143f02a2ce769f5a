"""Finds rules that another makes needless, rules that can never match, and rules that are dangerously wide."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vannevar.audit.table import Usage
from vannevar.clients.claude.native.flaws import covered, why_dead
from vannevar.clients.claude.native.model import Client
from vannevar.clients.claude.native.operands import PATH_CHECKED
from vannevar.clients.claude.native.patterns import NativeRule
from vannevar.clients.claude.native.rules import Rule
from vannevar.policy.advice.width import Doors


class Remark(NamedTuple):
    rule: Rule
    commands: int  # distinct ones in the history that it matches
    invocations: int
    covered_by: Rule | None = None
    reason: str = ""


class Review(NamedTuple):
    redundant: list[Remark]
    never_match: list[Remark]
    too_wide: list[Remark]


def review(client: Client, usages: Sequence[Usage]) -> Review:
    commands, invocations = _history_counts(client, usages)

    def remark(rule: Rule, covered_by: Rule | None = None, reason: str = "") -> Remark:
        return Remark(rule, commands[id(rule)], invocations[id(rule)], covered_by, reason)

    bash_rules = [rule for rule in client.rules.all if rule.text.lstrip().lower().startswith("bash")]
    dead = {id(rule): reason for rule in bash_rules if (reason := why_dead(client, rule))}
    allowed = [rule for rule in client.rules.of("allow") if id(rule) not in dead]
    doors = Doors.in_project(client.project, PATH_CHECKED)
    return Review(
        [remark(rule, covered_by=wider) for rule, wider in covered(client, allowed)],
        [remark(rule, reason=dead[id(rule)]) for rule in bash_rules if id(rule) in dead],
        [remark(rule, reason=reason) for rule in allowed if (reason := _why_too_wide(doors, rule.pattern))],
    )


def _history_counts(client: Client, usages: Iterable[Usage]) -> tuple[Counter[int], Counter[int]]:
    commands: Counter[int] = Counter()
    invocations: Counter[int] = Counter()
    for usage in usages:
        for key in set(map(id, client.allow_rules_used(usage.command))):
            commands[key] += 1
            invocations[key] += usage.calls
    return commands, invocations


def _why_too_wide(doors: Doors, pattern: NativeRule) -> str:
    if pattern.is_exact:
        return ""
    words = pattern.shapes()[-1][0].rstrip("'\" ").split()  # saved rules often end inside a quote
    if not words:
        return "matches any program"
    door = doors.of_prefix(words)
    return door.reason if door and door.is_certain else ""
