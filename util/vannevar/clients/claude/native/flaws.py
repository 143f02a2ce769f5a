"""Which of the client's Bash rules another makes needless, and which can never match."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from vannevar.clients.claude.native.model import Client
from vannevar.clients.claude.native.patterns import NativeRule, fits
from vannevar.clients.claude.native.rules import BEHAVIOURS, Rule, Rules
from vannevar.clients.claude.native.syntax import read_command
from vannevar.masking import mask_rule

_ANY_TEXT = "\0"  # in no rule, so only a wildcard matches it
# A rule is best removed from the file that reaches least far.
_REACH = {"local": 0, "project": 1, "user": 2, "managed": 3}


def covers(wide: NativeRule, narrow: NativeRule) -> bool:
    """Whether `wide` matches every command that `narrow` does, whatever its wildcards stand for."""
    if wide.body is None or narrow.body is None:
        return wide.body is None
    if wide.is_exact:
        return narrow.is_exact and wide.body == narrow.body
    if narrow.is_exact:
        return wide.covers_command(narrow.body)
    return all(any(fits(shape, _ANY_TEXT.join(own)) for shape in wide.shapes()) for own in narrow.shapes())


def covered(client: Client, rules: Sequence[Rule]) -> Iterator[tuple[Rule, Rule]]:
    """Each pair's second rule is one that stays, so all the first ones can be removed together."""
    ordered = sorted(rules, key=lambda rule: -_REACH[rule.file.scope])[::-1]  # of equals, the first written stays
    kept = {id(rule): rule for rule in ordered}

    def cover_of(rule: Rule) -> Rule | None:
        rivals = (other for other in client.rules.matching("allow", [_example(rule)]) if id(other) in kept)
        return next((other for other in rivals if other is not rule and _replaces(client, other, rule)), None)

    for rule in ordered:
        if cover_of(rule):
            del kept[id(rule)]
    return ((rule, wider) for rule in rules if id(rule) not in kept and (wider := cover_of(rule)))


def _example(rule: Rule) -> str:
    """A text that every rule matches which covers this one."""
    return _ANY_TEXT.join(rule.pattern.shapes()[-1])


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


def why_dead(client: Client, rule: Rule) -> str:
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
        for stronger in client.rules.matching(behaviour, [_example(rule)]):
            if covers(stronger.pattern, rule.pattern):
                return f"is overruled by the {behaviour} rule {mask_rule(stronger.text)}"
    return ""
