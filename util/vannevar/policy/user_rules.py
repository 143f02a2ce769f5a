"""Finds the rule in the user's settings, if there is one, that speaks about a command or an effect."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from fnmatch import fnmatchcase

from vannevar.model.effects import PUBLIC_NAME, WRITING_KINDS, Effect, Invocation, Kind
from vannevar.model.rules import Rule
from vannevar.model.verdict import Decision
from vannevar.policy import patterns
from vannevar.policy.places import Places
from vannevar.policy.ruling import SECRETS, Ruling, UserRule
from vannevar.settings import Settings
from vannevar.settings.patterns import Pattern

# The lists for tools, hosts and effects that restrict, the strictest first.
_RESTRICTING: dict[Decision, tuple[Rule, Rule, Rule]] = {
    "deny": (Rule.DENY_TOOLS, Rule.DENY_HOSTS, Rule.DENY_EFFECTS),
    "ask": (Rule.ASK_TOOLS, Rule.ASK_HOSTS, Rule.ASK_EFFECTS),
}
_MAY_REACH_A_HOST = (Kind.REMOTE_READ, Kind.REMOTE_WRITE, Kind.INSTALL, Kind.UNKNOWN)


def library_of(effect: Effect, ruling: Ruling) -> str:
    """The library whose rule lifts this ruling. It lifts no objection to the folder that the program runs in."""
    return effect.library if ruling.rule is Rule.EFFECT and not effect.beyond_patterns else ""


class UserRules:
    def __init__(self, settings: Settings, places: Places, commands: Collection[Invocation]) -> None:
        """`commands` are all that the call runs."""
        self._settings = settings
        self._places = places
        self.written: set[str] = set()
        self._commands = commands
        self._has_restrictions = any(settings.entries(rule.value) for rules in _RESTRICTING.values() for rule in rules)

    def note_writes(self, effects: Iterable[Effect]) -> None:
        self.written = {e.path for e in effects if e.kind in WRITING_KINDS and e.path and not e.guess}

    def for_command(self, command: Invocation) -> UserRule | None:
        for pattern, (decision, entry) in self._settings.command_rules.candidates([command]):
            if patterns.catches_command(pattern, command):
                rule = Rule.DENY_COMMANDS if decision == "deny" else Rule.ASK_COMMANDS
                return UserRule(rule, decision, entry.value, entry.source, entry.message)
        return None

    def restriction(self, effect: Effect, ruling: Ruling) -> UserRule | None:
        if not self._has_restrictions:
            return None
        names = {PUBLIC_NAME[ruling.kind], PUBLIC_NAME[effect.kind], *self._narrow_names(effect, ruling)}
        if ruling.rule in SECRETS and ruling.kind is Kind.READ:
            names.add(PUBLIC_NAME[Kind.SECRET_READ])
        for decision, (tools, hosts, effects) in _RESTRICTING.items():
            rule = (
                self._for_tool(tools, decision, effect)
                or self._for_possible_hosts(hosts, decision, effect)
                or self._first(effects, decision, lambda listed: listed in names)
            )
            if rule:
                return rule
        return None

    def approval(self, effect: Effect, ruling: Ruling) -> UserRule | None:
        return (
            self._for_kind(ruling)
            or self._for_tool(Rule.ALLOW_TOOLS, "allow", effect)
            or self._for_pattern(effect, ruling)
            or self._for_destination(effect, ruling)
            or self._for_library(effect, ruling)
            or self._for_narrow_name(effect, ruling)
            or self._first(Rule.ALLOW_CONTAINERS, "allow", lambda listed: listed == effect.container)
        )

    def allows(self, name: str) -> bool:
        return any(entry.value == name for entry in self._settings.entries(Rule.ALLOW_EFFECTS.value))

    def _for_kind(self, ruling: Ruling) -> UserRule | None:
        name = PUBLIC_NAME[ruling.kind]
        # For a place, only "read" and "write" speak: allowing deletes must not open the rest of the disk.
        if ruling.by_place and name not in ("read", "write"):
            return None
        return self._first(Rule.ALLOW_EFFECTS, "allow", lambda listed: listed == name)

    def _for_tool(self, rule: Rule, decision: Decision, effect: Effect) -> UserRule | None:
        return self._first(rule, decision, lambda glob: fnmatchcase(effect.tool, glob)) if effect.tool else None

    def _for_pattern(self, effect: Effect, ruling: Ruling) -> UserRule | None:
        if ruling.by_place:
            return None
        commands = patterns.lineage(effect.origin)
        for pattern, entry in self._settings.approving_patterns.candidates(commands, effect.gist):
            is_covered = self.covers(pattern, effect, ruling)
            if is_covered and (ruling.hazard or self._may_reach(pattern, effect)):  # a hazard has been spelled
                return UserRule(Rule.BASH_COMMANDS, "allow", entry.value, entry.source)
        return None

    def covers(self, pattern: Pattern, effect: Effect, ruling: Ruling) -> bool:
        if not patterns.approves_effect(pattern, effect, ruling, self._places):
            return False
        from vannevar.policy.live_targets import goes_beyond  # only a call that a pattern matches needs it

        return not goes_beyond(pattern, effect, self._commands, self._places)

    def _may_reach(self, pattern: Pattern, effect: Effect) -> bool:
        """`gh issue create:*` must not post the project to a stranger. A script's own targets are its affair."""
        repository = self.unlisted_repository(effect)
        if not repository or patterns.body_runner(effect.origin):
            return True
        return any(f"/{repository}/" in f"/{word.lower().replace('=', '/')}/" for word in pattern.words)

    def unlisted_repository(self, effect: Effect) -> str:
        """The repository that it writes to, if that is neither the project's nor in `allowRemotes`."""
        if not effect.destination or not effect.destination.on_forge:
            return ""
        from vannevar.policy import network

        repository = network.named_repository(effect)
        is_listed = any(entry.value.lower() == repository for entry in self._settings.entries("allowRemotes"))
        return repository if not is_listed and network.is_a_strangers(effect, self._places) else ""

    def _for_destination(self, effect: Effect, ruling: Ruling) -> UserRule | None:
        if not effect.destination or ruling.rule not in (Rule.EFFECT, Rule.OTHER_TOOL) or ruling.hazard:
            return None
        from vannevar.policy import network  # only a remote effect needs it

        def is_its_host(listed: str) -> bool:
            return network.is_host(listed, network.host_of(effect))

        def is_its_remote(listed: str) -> bool:
            is_its_repository = network.is_conversation(effect) and listed.lower() == network.named_repository(effect)
            return is_its_repository or listed == network.remote_of(effect, self._places)

        for_reading = self._first(Rule.ALLOW_HOSTS, "allow", is_its_host) if effect.kind is Kind.REMOTE_READ else None
        return (
            for_reading
            or self._first(Rule.WRITE_HOSTS, "allow", is_its_host)
            or self._first(Rule.ALLOW_REMOTES, "allow", is_its_remote)
        )

    def _for_library(self, effect: Effect, ruling: Ruling) -> UserRule | None:
        library = library_of(effect, ruling)
        return self._first(Rule.ALLOW_LIBRARIES, "allow", lambda listed: listed == library) if library else None

    def _for_possible_hosts(self, rule: Rule, decision: Decision, effect: Effect) -> UserRule | None:
        if effect.kind not in _MAY_REACH_A_HOST or not self._settings.entries(rule.value):
            return None
        from vannevar.policy import network

        hosts = network.possible_hosts(effect, self._places)
        return self._first(rule, decision, lambda listed: any(network.is_host(listed, host) for host in hosts))

    def _for_narrow_name(self, effect: Effect, ruling: Ruling) -> UserRule | None:
        names = self._narrow_names(effect, ruling)
        return self._first(Rule.ALLOW_EFFECTS, "allow", lambda listed: listed in names)

    def _narrow_names(self, effect: Effect, ruling: Ruling) -> list[str]:
        lists = map(self._settings.entries, ("allowEffects", "askEffects", "denyEffects"))
        if ruling.decision == "allow" or not any(":" in entry.value for entries in lists for entry in entries):
            return []
        from vannevar.policy.profiles import narrow_names  # the careful profile never needs it

        return narrow_names(effect, ruling, self._places, self.written, self._commands)

    def _first(self, rule: Rule, decision: Decision, applies: Callable[[str], bool]) -> UserRule | None:
        entry = next((entry for entry in self._settings.entries(rule.value) if applies(entry.value)), None)
        return UserRule(rule, decision, entry.value, entry.source) if entry else None
