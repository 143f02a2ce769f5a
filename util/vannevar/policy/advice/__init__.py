"""The one advisor: the entry in the settings that approves an effect, where one is safe to offer.

An offer names the narrowest meaning that is likely to come again: a host, a remote, a script, a subcommand or a
checkout. It is never too wide (`width.py`), never a one-off, and holds no free text.
"""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from vannevar.commands import stages
from vannevar.model.effects import Effect, Kind
from vannevar.model.verdict import Fix
from vannevar.policy import network
from vannevar.policy.advice.folders import place_for
from vannevar.policy.advice.words import is_one_off
from vannevar.policy.places import Places
from vannevar.policy.profiles import narrow_names
from vannevar.policy.ruling import HAZARDS, Ruling
from vannevar.policy.user_rules import UserRules, library_of
from vannevar.settings.document import SettingsError, checked

if TYPE_CHECKING:
    from vannevar.policy.advice.commands import PatternAdvisor

# Anybody can have an account on these, so the host says nothing of who gets what is sent.
_OPEN_TO_ALL = re.compile(
    r"""(.+\.)?((github|gitlab|slack|discord(app)?|pastebin|npmjs|googleapis|zapier|dropboxapi)\.com
               |(bitbucket|codeberg|telegram|npmjs|pypi|httpbin|rubygems)\.org
               |webhook\.site|transfer\.sh|ntfy\.sh|0x0\.st|file\.io|crates\.io|huggingface\.co)
      | s3([.-][\w-]+)?\.amazonaws\.com""",
    re.VERBOSE,
)
_REPOSITORY = re.compile(r"[\w.-]+(/[\w.-]+)+", re.ASCII)
_ONLY_COPY = (("scp",), ("rsync",))
_LAST_RESORTS = ("run-project:ordinary", "write:notes", "read:names")  # one script or one folder is narrower


class Advisor:
    def __init__(self, places: Places, rules: UserRules) -> None:
        self._places = places
        self._rules = rules

    def fix_for(self, effect: Effect, ruling: Ruling) -> Fix | None:
        fix = self._narrowest(effect, ruling)
        try:
            return fix if fix and checked({fix.key: [fix.value]}) else None
        except SettingsError:
            return None

    def _narrowest(self, effect: Effect, ruling: Ruling) -> Fix | None:
        if effect.gist and not ruling.hazard and not ruling.by_place:
            gist = self._patterns.gist_of(effect)
            return Fix("bashCommands", gist) if gist else None
        if ruling.absolute:
            return None
        by_name = self._by_name(effect, ruling)
        # A pattern that is taken with no confirmation must not approve the same call on the day that it is a hazard.
        if ruling.kind in HAZARDS and not ruling.hazard:
            return by_name
        if library := library_of(effect, ruling):
            return Fix("allowLibraries", library)
        if by_name and by_name.value not in _LAST_RESORTS:
            return by_name
        if effect.container and not stages.is_live(effect.container.replace("/", "-")):
            return None if is_one_off(effect.container) else Fix("allowContainers", effect.container)
        if ruling.by_place:
            return place_for(ruling, self._places) or by_name
        if not ruling.hazard and (repository := self._rules.unlisted_repository(effect)):
            return Fix("allowRemotes", repository) if _REPOSITORY.fullmatch(repository) else None
        if effect.destination and not ruling.hazard and (fix := self._for_destination(effect)):
            return fix
        if effect.tool:  # to approve a tool that fetches would approve every host
            return None if effect.destination else Fix("allowTools", effect.tool)
        pattern = self._patterns.pattern_for(effect, ruling)
        return Fix("bashCommands", pattern) if pattern else by_name

    def _by_name(self, effect: Effect, ruling: Ruling) -> Fix | None:
        name = next(iter(narrow_names(effect, ruling, self._places, self._rules.written)), "")
        # The agent writes those scripts unasked, which adds nothing only where it can already do so in the project.
        is_too_wide = name == "run-project:scratchpad" and not self._rules.allows("run-project:ordinary")
        return Fix("allowEffects", name) if name and not is_too_wide else None

    def _for_destination(self, effect: Effect) -> Fix | None:
        host = network.host_of(effect)
        if effect.kind is Kind.REMOTE_READ:
            return Fix("allowHosts", host) if host else None
        if remote := network.remote_of(effect, self._places):
            return Fix("allowRemotes", remote)
        if effect.origin.head in _ONLY_COPY:  # the rule for the host would also approve commands there
            return None
        return Fix("writeHosts", host) if host and not _OPEN_TO_ALL.fullmatch(host) else None

    @cached_property
    def _patterns(self) -> PatternAdvisor:
        from vannevar.policy.advice.commands import PatternAdvisor  # it loads the analysis of commands

        return PatternAdvisor(self._places, self._rules)
