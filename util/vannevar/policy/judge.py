"""Applies the user's settings to the shipped rulings. Deny beats ask beats allow, whatever the file or the order."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from vannevar.host.outputs import is_build_output
from vannevar.host.secrets import is_secret
from vannevar.model.effects import (
    FILE_KINDS,
    PUBLIC_NAME,
    READING_KINDS,
    Destination,
    Effect,
    Invocation,
    Kind,
    Purpose,
)
from vannevar.model.request import Request
from vannevar.model.rules import Rule
from vannevar.model.verdict import Finding, Fix
from vannevar.policy import checks, patterns, wording
from vannevar.policy.files import FilePolicy
from vannevar.policy.paths import LOSSES
from vannevar.policy.places import Places
from vannevar.policy.ruling import ALLOWED, HAZARDS, Ruling, UserRule
from vannevar.policy.user_rules import UserRules
from vannevar.settings import Settings
from vannevar.settings.layers import DEFAULTS

if TYPE_CHECKING:
    from vannevar.policy.advice import Advisor


class Judge:
    def __init__(self, request: Request, settings: Settings, places: Places, commands: Collection[Invocation]) -> None:
        self._request = request
        self._commands = commands
        self._settings = settings
        self._places = places
        self._client = places.client
        self._files = FilePolicy(places)
        self._rules = UserRules(settings, places, commands)

    @cached_property
    def _advisor(self) -> Advisor:
        from vannevar.policy.advice import Advisor  # a call that is approved needs no advice

        return Advisor(self._places, self._rules)

    def commands(self) -> Iterator[Finding]:
        """What the user's rules say of the commands as such, whatever they do."""
        uses_catalog = self._settings.choice("builtinCommands")
        for command in self._commands:
            self._places.host.check_time()
            if rule := self._rules.for_command(command) or self._client.command_restriction(command):
                yield _caught_by(rule, command)
            if not uses_catalog.value:
                ruling = Ruling(Rule.BUILTIN_COMMANDS, Kind.UNKNOWN, "ask")
                finding = self._settled(Effect(Kind.UNKNOWN, command), ruling)
                yield finding._replace(source=uses_catalog.source) if finding.source == DEFAULTS else finding

    def effects(self, effects: Iterable[Effect]) -> Iterator[Finding]:
        effects = list(dict.fromkeys(effects))
        yield from self._restricted_in_client(effects)
        self._rules.note_writes(effects)
        excused = {effect for effect in effects if checks.is_excused(effect, self._places)}
        if excused:
            yield from self._restricted(effect for effect in effects if effect in excused and not effect.guess)
            effects = [effect for effect in effects if effect not in excused]
        yield from self._judged(effects)

    def _judged(self, effects: list[Effect]) -> Iterator[Finding]:
        """The guesses come last, as they count only for a command that would be approved without them."""
        if removed := [e.path for e in effects if e.kind in LOSSES and e.path and not e.selection]:
            self._files.paths.look_up_losses(removed)
        evident = [effect for effect in effects if not effect.guess]
        guesses = [effect for effect in effects if effect.guess]
        objected_to = set()
        for effect in evident:
            for finding in self._findings(effect):
                if finding.decision in ("ask", "deny"):
                    objected_to.add(effect.origin.span)
                yield finding
        for guess in guesses:
            # A secret that is really there is a hazard even in a command that asks for another reason.
            is_secret_there = guess.path and self._places.host.exists(guess.path) and is_secret(guess.path)
            if is_secret_there or guess.origin.span not in objected_to:
                yield from (finding for finding in self._findings(guess) if finding.decision != "allow")

    def leaving_the_sandbox(self) -> Finding:
        effect = Effect(Kind.UNKNOWN, Invocation((), self._request.tool, (0, 0)))
        return self._finding(effect, Ruling(Rule.LEAVES_SANDBOX, Kind.UNKNOWN, "pass"))

    def _restricted_in_client(self, effects: list[Effect]) -> Iterator[Finding]:
        """These stand beside the other findings, so that no approval lifts them and they lift nothing."""
        on_tool = self._client.tool_restriction(self._request)
        for effect in effects:
            if rule := self._client.effect_restriction(effect) or on_tool:
                ruling = Ruling(Rule.EFFECT, effect.kind, rule.decision, effect.path, hazard=rule.decision != "pass")
                if effect.kind in FILE_KINDS:
                    is_below = effect.selection and self._places.host.is_folder(effect.path or "")
                    ruling = ruling._replace(rule=Rule.OPEN_PLACE, reach="below" if is_below else "entry")
                yield self._finding(effect, ruling.overruled(rule))

    def _restricted(self, effects: Iterable[Effect]) -> Iterator[Finding]:
        """A check's name excuses what it runs from the shipped policy, and from none of the user's own rules."""
        for effect in effects:
            for ruling in self._shipped(effect):
                if restriction := self._restriction(effect, ruling):
                    yield self._finding(effect, restriction)

    def _findings(self, effect: Effect) -> list[Finding]:
        self._places.host.check_time()
        findings = [self._settled(effect, ruling) for ruling in self._shipped(effect)]
        if effect.inside and any(_only_lets_in(finding, effect) for finding in findings):
            commands = dict.fromkeys(command for each in effect.inside for command in patterns.lineage(each.origin))
            inner = Judge(self._request, self._settings, self._places, commands)
            findings += [*inner.commands(), *inner.effects(effect.inside)]
        return findings

    def _shipped(self, effect: Effect) -> list[Ruling]:
        kind = effect.kind
        if kind in FILE_KINDS:
            return self._files.rulings(effect)
        if effect.tool and effect.destination and _carries_a_secret(effect.destination):
            return [Ruling(Rule.SENDS_SECRET, Kind.SECRET_READ, "ask", hazard=True)]
        if effect.tool and kind not in HAZARDS:
            return [Ruling(Rule.OTHER_TOOL, kind, "pass")]
        is_hazard = kind in HAZARDS and not effect.must_be_spelled
        ruling = Ruling(Rule.EFFECT, kind, "allow" if kind in ALLOWED else "ask", effect.path, hazard=is_hazard)
        objection = self._files.paths.work_place(effect) if effect.path else None
        return [ruling, objection] if objection else [ruling]

    def _settled(self, effect: Effect, ruling: Ruling) -> Finding:
        """The shipped ruling, with the user's rules applied."""
        if restriction := self._restriction(effect, ruling):
            return self._finding(effect, restriction)
        if ruling.absolute or (ruling.decision != "ask" and not effect.tool):
            return self._finding(effect, ruling)
        if self._is_scripts_output(effect, ruling):
            return self._finding(effect, ruling._replace(rule=Rule.SCRIPT_OUTPUT, decision="allow"))
        approval = self._rules.approval(effect, ruling)
        if not approval and not ruling.hazard:
            approval = self._client.grant(self._request, effect, ruling, self._places)
        if approval and approval.decision == "allow":
            return self._finding(effect, ruling.overruled(approval))
        fix = self._advisor.fix_for(effect, ruling)
        return self._finding(effect, ruling.overruled(approval) if approval else ruling, fix)

    def _restriction(self, effect: Effect, ruling: Ruling) -> Ruling | None:
        if ruling.rule is Rule.STREAM:
            return None
        if rule := self._rules.restriction(effect, ruling):
            # The user has named this host or tool, so no mode passes over it.
            is_named = rule.rule not in (Rule.ASK_EFFECTS, Rule.DENY_EFFECTS)
            return ruling.overruled(rule)._replace(hazard=ruling.hazard or is_named)
        return None

    def _is_scripts_output(self, effect: Effect, ruling: Ruling) -> bool:
        is_by_script = ruling.rule is Rule.DOTFILE and patterns.body_runner(effect.origin) is not None
        return is_by_script and is_build_output(self._places.shown(ruling.path or ""))

    def _finding(self, effect: Effect, ruling: Ruling, fix: Fix | None = None) -> Finding:
        user_rule = ruling.overruled_by
        decided_by = user_rule or ruling.place
        return Finding(
            kind=PUBLIC_NAME[ruling.kind],
            decision=ruling.decision,
            description=wording.describe(ruling, effect, self._places.shown),
            part=effect.origin.text,
            span=effect.origin.span,
            path=ruling.path,
            hazard=ruling.hazard,
            rule=wording.rule_name(ruling),
            source=decided_by.source if decided_by else DEFAULTS,
            fix=fix,
            changes=ruling.kind not in READING_KINDS and ruling.rule is not Rule.STREAM,
            rule_id=user_rule.rule if user_rule else ruling.rule,
            entry=user_rule.entry if user_rule else "",
            destroys=effect.kind is Kind.DELETE or ruling.kind is Kind.DISCARD,
            safer=effect.safer,
        )


def _only_lets_in(finding: Finding, effect: Effect) -> bool:
    """Whether its rule, or the one on offer, opens a container or a terminal and says nothing of what is done there."""
    key = finding.fix.key if finding.fix and finding.decision == "ask" else finding.rule_id
    return key == Rule.ALLOW_CONTAINERS or (key == Rule.ALLOW_EFFECTS and effect.purpose is Purpose.TYPING)


def _caught_by(rule: UserRule, command: Invocation) -> Finding:
    return Finding(
        kind="command",
        decision=rule.decision,
        description=wording.describe_match(rule, command),
        part=command.text,
        span=command.span,
        hazard=True,
        rule=wording.user_rule_name(rule),
        source=rule.source,
        rule_id=rule.rule,
        entry=rule.entry,
    )


def _carries_a_secret(destination: Destination) -> bool:
    from vannevar.masking import holds_secret  # only the web tools need it before the answer

    return holds_secret(destination.url) or holds_secret(destination.query)
