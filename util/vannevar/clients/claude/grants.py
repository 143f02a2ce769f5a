"""What the user's allow rules in Claude Code cover.

A rule approves what the same pattern would in Vannevar's own settings, wherever in a command that stands. Whatever else
it matches is left to the client, which applies it only to what it can parse.
"""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from typing import Literal, NamedTuple

from vannevar.clients.claude.native.places import is_protected
from vannevar.clients.claude.native.rules import Rule, Rules
from vannevar.clients.claude.tools import SHELL_TOOLS
from vannevar.model.effects import READING_KINDS, Effect, Invocation, Kind
from vannevar.model.request import Autonomy, Request
from vannevar.model.rules import Rule as RuleId
from vannevar.policy.patterns import approves_effect, lineage
from vannevar.policy.places import Places
from vannevar.policy.ruling import Ruling
from vannevar.settings.patterns import Pattern, parse_pattern


class Grant(NamedTuple):
    decision: Literal["allow", "pass"]
    rule: Rule


def grants(rules: Rules, request: Request, effect: Effect, ruling: Ruling, places: Places) -> Iterator[Grant]:
    if ruling.by_place and ruling.path:
        yield from _for_path(rules, ruling, ruling.path, places)
    if request.tool not in SHELL_TOOLS:
        return
    for command in lineage(effect.origin):
        for rule in rules.matching("allow", (command.text, " ".join(command.argv))):
            pattern = None if ruling.by_place else _as_pattern(rule, command, effect)
            is_approved = pattern is not None and approves_effect(pattern, effect, ruling, places)
            if pattern and is_approved and request.autonomy is Autonomy.HANDS_OFF:
                is_approved = not _is_too_wide(pattern, places)  # auto mode sets such a rule aside
            yield Grant("allow" if is_approved else "pass", rule)


def _for_path(rules: Rules, ruling: Ruling, path: str, places: Places) -> Iterator[Grant]:
    is_read = ruling.kind in READING_KINDS
    is_kept_back = is_protected(path) or ruling.rule is RuleId.TOOL_SETTINGS  # no rule makes the client approve these
    is_approved = is_read or (ruling.kind is Kind.WRITE and ruling.reach == "entry" and not is_kept_back)
    for tool in ("Read", "Edit") if is_read else ("Edit", "Write"):
        for rule in rules.for_path("allow", tool, path, places.home, places.launched):
            if rule.pattern.body is None:  # it is about the client's own tool, and says nothing of a place
                yield Grant("pass", rule)
            elif tool != "Write":  # the client ignores `Write(path)`
                yield Grant("allow" if is_approved else "pass", rule)


def _as_pattern(rule: Rule, command: Invocation, effect: Effect) -> Pattern | None:
    """None for a rule that names no one command."""
    shape = rule.pattern.shapes()[-1]
    has_inner_star = any(shape[1:])
    if rule.pattern.body is None or (has_inner_star and command is not effect.origin):
        return None
    try:
        pattern = parse_pattern(shape[0] if rule.pattern.is_exact else f"{shape[0]}*")
    except ValueError:
        return None
    stars = sum(word.count("*") for word in pattern.words)
    is_star_literal = stars > int(not rule.pattern.is_exact and not shape[0].endswith(" "))
    return None if is_star_literal or pattern.words[0] == "*" else pattern


def _is_too_wide(pattern: Pattern, places: Places) -> bool:
    from vannevar.policy.advice.probes import Prober
    from vannevar.policy.advice.width import Doors

    if any("*" in word for word in pattern.words):
        return True
    doors = Doors(Prober(lambda: places.host, places.project or places.launched, places.area))
    words = [shlex.quote(word) for word in pattern.words]
    return bool(doors.of_pattern(words) if pattern.open_ended else doors.of_command(" ".join(words)))
