"""Applies the user's settings to the shipped rulings. Deny beats ask beats allow, whatever the file or the order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from vannevar.clients.claude.settings import NativeRule
from vannevar.host.outputs import is_build_output
from vannevar.host.secrets import is_secret
from vannevar.model.effects import FILE_KINDS, PUBLIC_NAME, READING_KINDS, Effect, Invocation, Kind
from vannevar.model.verdict import Decision, Finding, Fix
from vannevar.policy import commands
from vannevar.policy.files import FilePolicy
from vannevar.policy.paths import LOSSES
from vannevar.policy.places import Places, Zone
from vannevar.policy.ruling import ALLOWED, DESCRIPTIONS, HAZARDS, Ruling
from vannevar.settings import Settings
from vannevar.settings.patterns import parse_pattern

_BY_STRICTNESS: tuple[Decision, ...] = ("deny", "ask")


class Judge:
    def __init__(self, settings: Settings, places: Places, is_shell: bool) -> None:
        self._settings = settings
        self._places = places
        self._files = FilePolicy(places)
        self._is_shell = is_shell

    def commands(self, invocations: Iterable[Invocation]) -> Iterator[Finding]:
        """What the settings say of the commands as such, whatever they do."""
        rules = self._settings.command_rules
        knowledge = self._settings.choice("builtinCommands")
        for command in invocations if rules or not knowledge.value else ():
            self._places.host.check_time()
            for decision, pattern, entry in rules:
                if commands.catches_command(pattern, command):
                    description = (
                        f"matches {entry.value} in {decision}Commands{_through(command)}"
                        + f": {entry.message}" * bool(entry.message)
                    )
                    rule = f"{decision}Commands: {entry.value}"
                    yield Finding(
                        "command", decision, description, command.text, command.span, None, True, rule, entry.source
                    )
                    break
            if not knowledge.value:
                description = "is in no bashCommands pattern, and builtinCommands is off"
                ruling = Ruling(Kind.UNKNOWN, "ask", description, "builtinCommands", source=knowledge.source)
                yield self._finding(Effect(Kind.UNKNOWN, command), ruling)

    def effects(self, effects: Iterable[Effect]) -> Iterator[Finding]:
        guesses = []
        objected_to = set()
        effects = dict.fromkeys(effects)
        if removed := [e.path for e in effects if e.kind in LOSSES and e.path and not e.selection]:
            self._files.paths.weigh(removed)
        for effect in effects:
            if effect.guess:
                guesses.append(effect)
                continue
            for finding in self._findings(effect):
                if finding.decision in _BY_STRICTNESS:
                    objected_to.add(effect.origin.span)
                yield finding
        for effect in guesses:
            # A secret that is really there is a hazard even in a command that asks for another reason.
            is_secret_there = effect.path and self._places.host.exists(effect.path) and is_secret(effect.path)
            if is_secret_there or effect.origin.span not in objected_to:
                yield from (finding for finding in self._findings(effect) if finding.decision != "allow")

    def _findings(self, effect: Effect) -> list[Finding]:
        self._places.host.check_time()
        kind = effect.kind
        if kind in FILE_KINDS:
            rulings = self._files.rulings(effect)
        else:
            decision: Decision = "allow" if kind in ALLOWED else "ask"
            description = effect.detail or DESCRIPTIONS[kind]
            is_hazard, is_guard = kind in HAZARDS, kind is Kind.GUARD
            rulings = [
                Ruling(kind, decision, description, PUBLIC_NAME[kind], effect.path, is_hazard, absolute=is_guard)
            ]
            if effect.path and (objection := self._files.paths.work_place(effect)):
                rulings.append(objection)
        return [self._finding(effect, ruling) for ruling in rulings]

    def _finding(self, effect: Effect, ruling: Ruling) -> Finding:
        if self._settings.effect_rules and (tightened := self._tightened(effect, ruling)):
            ruling = tightened
        elif ruling.decision == "ask":
            ruling = self._loosened(effect, ruling)
        origin = effect.origin
        is_stream = ruling.rule == Zone.STREAM
        return Finding(
            PUBLIC_NAME[ruling.kind],
            ruling.decision,
            ruling.description + _through(origin),
            origin.text,
            origin.span,
            ruling.path,
            ruling.hazard,
            ruling.rule,
            ruling.source,
            ruling.fix,
            changes=ruling.kind not in READING_KINDS and not is_stream,
        )

    def _tightened(self, effect: Effect, ruling: Ruling) -> Ruling | None:
        for decision, listed in self._settings.effect_rules.items():
            if ruling.rule != Zone.STREAM:
                names = (
                    PUBLIC_NAME[ruling.kind],
                    PUBLIC_NAME[effect.kind],
                    "secret-read" * (ruling.secret and ruling.kind is Kind.READ),
                )
                if entry := next(filter(None, map(listed.get, names)), None):
                    description = f"{ruling.description} ({entry.value} is in {decision}Effects)"
                    rule = f"{decision}Effects: {entry.value}"
                    return ruling._replace(
                        decision=decision, description=description, rule=rule, source=entry.source, fix=None
                    )
        return None

    def _loosened(self, effect: Effect, ruling: Ruling) -> Ruling:
        if ruling.absolute:
            return ruling
        allowed = ruling._replace(decision="allow", hazard=False, fix=None)
        if (
            ruling.rule == "dotfiles"
            and _through(effect.origin)
            and is_build_output(self._places.shown(ruling.path or ""))
        ):
            return allowed._replace(rule="a script's own build output")
        # For a place, only "read" and "write" speak: allowing deletes must not open the rest of the disk.
        name = PUBLIC_NAME[ruling.kind]
        if (entry := self._settings.allowed_effects.get(name)) and (not ruling.by_place or name in ("read", "write")):
            return allowed._replace(rule=f"allowEffects: {name}", source=entry.source)
        if not ruling.by_place:
            for pattern, entry in self._settings.patterns("bashCommands"):
                if commands.approves_effect(pattern, effect, ruling, self._places):
                    return allowed._replace(rule=f"bashCommands: {entry.value}", source=entry.source)
            ruling = ruling._replace(fix=self._fix(effect, ruling))
        if not ruling.hazard:
            for rule, text, source, base in self._native_rules:
                if self._covers(rule, base, effect, ruling):
                    return ruling._replace(decision="pass", rule=f"permissions.allow: {text}", source=source)
        return ruling

    def _fix(self, effect: Effect, ruling: Ruling) -> Fix | None:
        text = commands.narrowest_pattern(effect, ruling)
        try:
            if text and commands.approves_effect(parse_pattern(text), effect, ruling, self._places):
                return Fix("bashCommands", text)
        except ValueError:
            pass
        return None if ruling.kind is Kind.UNKNOWN else Fix("allowEffects", PUBLIC_NAME[ruling.kind])

    @cached_property
    def _native_rules(self) -> list[tuple[NativeRule, str, str, str]]:
        files = self._places.client_files
        return [(NativeRule.parse(text), text, f.path, f.base) for f in files for text in f.permissions("allow")]

    def _covers(self, rule: NativeRule, base: str, effect: Effect, ruling: Ruling) -> bool:
        if rule.tool == "Bash":
            texts = (
                text for command in commands.lineage(effect.origin) for text in (command.text, " ".join(command.argv))
            )
            return self._is_shell and any(map(rule.covers_command, texts))
        tools = ("Read", "Edit") if ruling.kind in READING_KINDS else ("Edit", "Write")
        is_about_it = rule.tool in tools and ruling.by_place and ruling.path is not None
        return is_about_it and rule.covers_path(ruling.path or "", self._places.home, self._places.launched, base)


def _through(command: Invocation) -> str:
    """Names the script or task that holds a command which the user's own text does not."""
    if not command.parent:
        return ""
    *_, outermost = commands.lineage(command)
    in_body = any(
        inner.routine and inner.parent and inner.parent.text != inner.text for inner in commands.lineage(command)
    )
    return f" (run by `{' '.join(outermost.argv[:3])}`)" if in_body else ""
