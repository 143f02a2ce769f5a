"""Finds rules that another makes needless, rules that can never match, and rules that are dangerously wide."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from vannevar.audit.table import Usage
from vannevar.audit.wide_rules import Doors
from vannevar.clients.claude.native import Client, Rule, Rules
from vannevar.clients.claude.native.rules import BEHAVIOURS
from vannevar.clients.claude.native.syntax import read_command
from vannevar.clients.claude.settings import NativeRule, fits

_ANY_TEXT = "\0"  # in no rule, so only a wildcard matches it
# A rule is best removed from the file that reaches least far.
_REACH = {"local": 0, "project": 1, "user": 2, "managed": 3}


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


def covers(wide: NativeRule, narrow: NativeRule) -> bool:
    """Whether `wide` matches every command that `narrow` does, whatever its wildcards stand for."""
    if wide.body is None or narrow.body is None:
        return wide.body is None
    if wide.is_exact:
        return narrow.is_exact and wide.body == narrow.body
    if narrow.is_exact:
        return wide.covers_command(narrow.body)
    return all(any(fits(shape, _ANY_TEXT.join(own)) for shape in wide.shapes()) for own in narrow.shapes())


def review(client: Client, usages: Sequence[Usage]) -> Review:
    commands, invocations = _history_counts(client, usages)

    def remark(rule: Rule, covered_by: Rule | None = None, reason: str = "") -> Remark:
        return Remark(rule, commands[id(rule)], invocations[id(rule)], covered_by, reason)

    bash_rules = [rule for rule in client.rules.all if rule.text.lstrip().lower().startswith("bash")]
    dead = {id(rule): reason for rule in bash_rules if (reason := _why_dead(client, rule))}
    allowed = [rule for rule in client.rules.of("allow") if id(rule) not in dead]
    doors = Doors(client.project)
    return Review(
        [remark(rule, covered_by=wider) for rule, wider in _covered(client, allowed)],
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


def _covered(client: Client, rules: Sequence[Rule]) -> Iterator[tuple[Rule, Rule]]:
    """Each pair's second rule is one that stays, so all the first ones can be removed together."""
    ordered = sorted(rules, key=lambda rule: -_REACH[rule.file.scope])[::-1]  # of equals, the first written stays
    kept = {id(rule): rule for rule in ordered}

    def cover_of(rule: Rule) -> Rule | None:
        example = _ANY_TEXT.join(rule.pattern.shapes()[-1])
        rivals = (other for other in client.rules.matching("allow", [example]) if id(other) in kept)
        return next((other for other in rivals if other is not rule and _replaces(client, other, rule)), None)

    for rule in ordered:
        if cover_of(rule):
            del kept[id(rule)]
    return ((rule, wider) for rule in rules if id(rule) not in kept and (wider := cover_of(rule)))


def _replaces(client: Client, wide: Rule, narrow: Rule) -> bool:
    if not covers(wide.pattern, narrow.pattern):
        return False
    spelled = (narrow.pattern.body or "").removesuffix(":*")
    if "*" in spelled or wide.pattern.body is None or wide.pattern == narrow.pattern:
        return True
    # A rule that spells a whole command also approves what no wildcard does: `a && b`, `find -delete`, `make $X`.
    by_wide, by_narrow = (_alone(client, rule).decide(spelled).decision for rule in (wide, narrow))
    return by_wide == "allow" or by_narrow != "allow"


def _alone(client: Client, rule: Rule) -> Client:
    return client._replace(rules=Rules([]).with_allowed([rule.text]))


def _why_dead(client: Client, rule: Rule) -> str:
    tool, body = rule.pattern
    if tool != "Bash":
        is_other_tool = re.fullmatch(r"Bash\w+", tool)
        return "" if is_other_tool else "is not of the form Bash(...), to the letter"
    if body is None:
        return ""
    if not body.removesuffix(":*").strip():
        return "names no command"
    if (rule.pattern.is_exact and body != body.strip()) or body.endswith(" :*"):
        return "has a space that no command has there"
    return _why_unmatched(client, rule, body) or _why_overruled(client, rule)


def _why_unmatched(client: Client, rule: Rule, body: str) -> str:
    text = body.removesuffix(":*")
    reading = read_command(text, client.home)
    is_compound = len(reading.parts) > 1 and not re.search(r"\$\(|`", text)
    if "*" in text and is_compound and not (rule.behaviour == "deny" and " | " in text):
        return "has a wildcard and an operator, but commands are split at operators before wildcards are tried"
    if "*" in text and not reading.obstacle and any(part.written != part.text for part in reading.parts):
        return "has a wildcard and a redirect, but redirects are taken off before wildcards are tried"
    if "*" in text and body.endswith(":*"):
        return "has a * before the final :*, where it stands for itself"
    if re.match(r"\S+:\* ", body):
        return "has :* in the middle, where the colon stands for itself"
    if rule.behaviour == "allow" and rule.pattern.is_exact and not reading.obstacle:
        if reading.grouping:
            return f"holds {reading.grouping}, which no pattern approves"
        if is_compound and _alone(client, rule).decide(text).uncovered:
            return "spells a pipeline, whose commands each need a rule of their own"
    return ""


def _why_overruled(client: Client, rule: Rule) -> str:
    for behaviour in BEHAVIOURS[: BEHAVIOURS.index(rule.behaviour)]:
        for stronger in client.rules.of(behaviour):
            if covers(stronger.pattern, rule.pattern):
                return f"is overruled by the {behaviour} rule {stronger.text}"
    return ""


def _why_too_wide(doors: Doors, pattern: NativeRule) -> str:
    if pattern.is_exact:
        return ""
    words = pattern.shapes()[-1][0].rstrip("'\" ").split()  # saved rules often end inside a quote
    if not words:
        return "matches any program"
    door = doors.of_prefix(words)
    return door.reason if door and door.is_certain else ""
