"""The narrow names of an effect, such as `remote-read:forge`, of which the relaxed profile is made."""

from __future__ import annotations

import os
import re
from collections.abc import Collection

from vannevar.host import is_within
from vannevar.host.secrets import is_secret
from vannevar.model.effects import Effect, Kind, Purpose
from vannevar.model.rules import Rule
from vannevar.policy import network, notes, own_programs
from vannevar.policy.places import Places
from vannevar.policy.ruling import Ruling

_DATABASE_CLIENTS = (("psql",), ("mysql",), ("mariadb",), ("redis-cli",))
_LOADED_BY_TOOLS = re.compile(r"/(\.|(Library|bin|node_modules)(/|$))")


def narrow_names(effect: Effect, ruling: Ruling, places: Places, written: Collection[str]) -> list[str]:
    """No hazard has one. `written` are the paths that the same call writes."""
    kind = effect.kind
    if ruling.hazard or effect.must_be_spelled:
        return []
    if ruling.rule is Rule.DOTFILE and ruling.path and ruling.place:
        is_folder = effect.purpose is Purpose.NEW_FOLDER or places.host.is_real_folder(ruling.path)
        if notes.is_note(ruling.path[len(ruling.place.root) + 1 :], is_folder):
            return ["read:notes" if ruling.kind is Kind.READ else "write:notes"]
    elif ruling.rule is Rule.OUTSIDE:
        if kind is Kind.LIST and not is_secret(ruling.path or ""):
            return ["read:names"]
        if _is_a_new_worktree(effect, places):
            return ["write:worktree"]
    elif kind is Kind.REMOTE_READ and effect.origin.head in _DATABASE_CLIENTS:
        return ["remote-read:database"]
    elif effect.destination or effect.purpose is Purpose.REGISTRY:
        return [f"{kind.value}:{name}" for name in network.narrow_names(effect, places)]
    elif ruling.rule is Rule.EFFECT:
        if effect.purpose is Purpose.DECLARED:
            return ["install:declared"]
        if effect.purpose is Purpose.BACKGROUND:
            return ["process:background"]
        if kind in (Kind.RUN_PROJECT, Kind.UNKNOWN) and own_programs.is_ordinary(effect, places, written):
            return ["run-project:ordinary"]
    return []


def _is_a_new_worktree(effect: Effect, places: Places) -> bool:
    """In an ordinary folder of the user's: a tool could load what appears in a hidden one."""
    if effect.purpose is not Purpose.NEW_FOLDER or effect.origin.head[:2] != ("git", "worktree") or not effect.path:
        return False
    starts = (places.home, os.path.dirname(places.project or places.home))
    ways = [effect.path[len(start) :] for start in starts if start != "/" and is_within(effect.path, start)]
    return bool(ways) and not _LOADED_BY_TOOLS.search(ways[0]) and places.host.is_absent(effect.path)
