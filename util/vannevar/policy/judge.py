"""Applies the user's settings to the shipped rulings. Deny beats ask beats allow, whatever the file or the order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from vannevar.host.outputs import is_build_output
from vannevar.host.secrets import is_secret
from vannevar.model.effects import FILE_KINDS, PUBLIC_NAME, READING_KINDS, Effect, Invocation, Kind
from vannevar.model.request import Request
from vannevar.model.rules import Rule
from vannevar.model.verdict import Decision, Finding, Fix
from vannevar.policy import advice, checks, patterns, wording
from vannevar.policy.files import FilePolicy
from vannevar.policy.paths import LOSSES
from vannevar.policy.places import Places
from vannevar.policy.ruling import ALLOWED, HAZARDS, SECRETS, Ruling, UserRule
from vannevar.settings import Settings
from vannevar.settings.layers import DEFAULTS

_COMMAND_RULES: dict[Decision, Rule] = {"deny": Rule.DENY_COMMANDS, "ask": Rule.ASK_COMMANDS}
_EFFECT_RULES: dict[Decision, Rule] = {"deny": Rule.DENY_EFFECTS, "ask": Rule.ASK_EFFECTS}


class Judge:
    def __init__(self, request: Request, settings: Settings, places: Places) -> None:
        self._request = request
        self._settings = settings
        self._places = places
        self._client = places.client
        self._files = FilePolicy(places)

    def commands(self, invocations: Iterable[Invocation]) -> Iterator[Finding]:
        """What the user's rules say of the commands as such, whatever they do."""
        knowledge = self._settings.choice("builtinCommands")
        for command in invocations:
            self._places.host.check_time()
            if rule := self._command_rule(command) or self._client.command_restriction(command):
                yield Finding(
                    "command",
                    rule.decision,
                    wording.describe_match(rule, command),
                    command.text,
                    command.span,
                    hazard=True,
                    rule=wording.user_rule_name(rule),
                    source=rule.source,
                    rule_id=rule.rule,
                    entry=rule.entry,
                )
            if not knowledge.value:
                finding = self._settled(
                    Effect(Kind.UNKNOWN, command), Ruling(Rule.BUILTIN_COMMANDS, Kind.UNKNOWN, "ask")
                )
                yield finding._replace(source=knowledge.source) if finding.source == DEFAULTS else finding

    def effects(self, effects: Iterable[Effect]) -> Iterator[Finding]:
        effects = list(dict.fromkeys(effects))
        excused = {effect for effect in effects if checks.is_excused(effect, self._places)}
        if excused:
            yield from self._restricted(effect for effect in effects if effect in excused and not effect.guess)
            effects = [effect for effect in effects if effect not in excused]
        if removed := [e.path for e in effects if e.kind in LOSSES and e.path and not e.selection]:
            self._files.paths.weigh(removed)
        objected_to = set()
        for effect in (effect for effect in effects if not effect.guess):
            for finding in self._findings(effect):
                if finding.decision in ("ask", "deny"):
                    objected_to.add(effect.origin.span)
                yield finding
        for guess in (effect for effect in effects if effect.guess):
            # A secret that is really there is a hazard even in a command that asks for another reason.
            is_secret_there = guess.path and self._places.host.exists(guess.path) and is_secret(guess.path)
            if is_secret_there or guess.origin.span not in objected_to:
                yield from (finding for finding in self._findings(guess) if finding.decision != "allow")

    def other_tool(self, name: str) -> Finding:
        ruling = Ruling(Rule.OTHER_TOOL, Kind.UNKNOWN, "pass")
        if entry := next((e for e in self._settings.entries("allowTools") if fnmatchcase(name, e.value)), None):
            ruling = ruling.overruled(UserRule(Rule.ALLOW_TOOLS, "allow", entry.value, entry.source))
        return self._about_the_call(ruling)._replace(kind="tool")

    def leaving_the_sandbox(self) -> Finding:
        return self._about_the_call(Ruling(Rule.LEAVES_SANDBOX, Kind.UNKNOWN, "pass"))

    def _about_the_call(self, ruling: Ruling) -> Finding:
        return self._finding(Effect(ruling.kind, Invocation((), self._request.tool, (0, 0))), ruling)

    def _command_rule(self, command: Invocation) -> UserRule | None:
        for pattern, (decision, entry) in self._settings.command_rules.candidates([command]):
            if patterns.catches_command(pattern, command):
                return UserRule(_COMMAND_RULES[decision], decision, entry.value, entry.source, entry.message)
        return None

    def _restricted(self, effects: Iterable[Effect]) -> Iterator[Finding]:
        """A check's name excuses what it runs from the shipped policy, and from none of the user's own rules."""
        for effect in effects:
            for ruling in self._shipped(effect):
                if restriction := self._restriction(effect, ruling):
                    yield self._finding(effect, restriction)

    def _findings(self, effect: Effect) -> list[Finding]:
        self._places.host.check_time()
        return [self._settled(effect, ruling) for ruling in self._shipped(effect)]

    def _shipped(self, effect: Effect) -> list[Ruling]:
        kind = effect.kind
        if kind in FILE_KINDS:
            return self._files.rulings(effect)
        ruling = Ruling(Rule.EFFECT, kind, "allow" if kind in ALLOWED else "ask", effect.path, hazard=kind in HAZARDS)
        objection = self._files.paths.work_place(effect) if effect.path else None
        return [ruling, objection] if objection else [ruling]

    def _settled(self, effect: Effect, ruling: Ruling) -> Finding:
        """The shipped ruling, with the user's rules applied."""
        if restriction := self._restriction(effect, ruling):
            return self._finding(effect, restriction)
        if ruling.decision != "ask" or ruling.absolute:
            return self._finding(effect, ruling)
        if self._is_scripts_output(effect, ruling):
            return self._finding(effect, ruling._replace(rule=Rule.SCRIPT_OUTPUT, decision="allow"))
        approval = self._approval(effect, ruling)
        if not approval and not ruling.hazard:
            approval = self._client.grant(self._request, effect, ruling)
        if approval and approval.decision == "allow":
            return self._finding(effect, ruling.overruled(approval))
        fix = advice.fix_for(effect, ruling, self._places)
        return self._finding(effect, ruling.overruled(approval) if approval else ruling, fix)

    def _restriction(self, effect: Effect, ruling: Ruling) -> Ruling | None:
        if ruling.rule is Rule.STREAM:
            return None
        for decision, listed in self._settings.effect_rules.items():
            for name in _names(effect, ruling):
                if entry := listed.get(name):
                    return ruling.overruled(UserRule(_EFFECT_RULES[decision], decision, entry.value, entry.source))
        if rule := self._client.effect_restriction(effect):
            return ruling.overruled(rule)._replace(hazard=True)
        return None

    def _is_scripts_output(self, effect: Effect, ruling: Ruling) -> bool:
        is_by_script = ruling.rule is Rule.DOTFILE and patterns.body_runner(effect.origin) is not None
        return is_by_script and is_build_output(self._places.shown(ruling.path or ""))

    def _approval(self, effect: Effect, ruling: Ruling) -> UserRule | None:
        name = PUBLIC_NAME[ruling.kind]
        # For a place, only "read" and "write" speak: allowing deletes must not open the rest of the disk.
        if (entry := self._settings.allowed_effects.get(name)) and (not ruling.by_place or name in ("read", "write")):
            return UserRule(Rule.ALLOW_EFFECTS, "allow", name, entry.source)
        if not ruling.by_place:
            for pattern, entry in self._settings.approving_patterns.candidates(patterns.lineage(effect.origin)):
                if patterns.approves_effect(pattern, effect, ruling, self._places):
                    return UserRule(Rule.BASH_COMMANDS, "allow", entry.value, entry.source)
        return None

    def _finding(self, effect: Effect, ruling: Ruling, fix: Fix | None = None) -> Finding:
        user_rule, decided_by = ruling.overruled_by, ruling.overruled_by or ruling.place
        return Finding(
            PUBLIC_NAME[ruling.kind],
            ruling.decision,
            wording.describe(ruling, effect, self._places.shown),
            effect.origin.text,
            effect.origin.span,
            ruling.path,
            ruling.hazard,
            wording.rule_name(ruling),
            decided_by.source if decided_by else DEFAULTS,
            fix,
            changes=ruling.kind not in READING_KINDS and ruling.rule is not Rule.STREAM,
            rule_id=user_rule.rule if user_rule else ruling.rule,
            entry=user_rule.entry if user_rule else "",
            destroys=effect.kind is Kind.DELETE or ruling.kind is Kind.DISCARD,
            safer=effect.safer,
        )


def _names(effect: Effect, ruling: Ruling) -> list[str]:
    """The names under which `askEffects` and `denyEffects` catch it."""
    names = [PUBLIC_NAME[ruling.kind], PUBLIC_NAME[effect.kind]]
    if ruling.rule in SECRETS and ruling.kind is Kind.READ:
        names.append(PUBLIC_NAME[Kind.SECRET_READ])
    return names
