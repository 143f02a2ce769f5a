"""The narrow names of an effect, such as `remote-read:forge`, of which the relaxed profile is made."""

from __future__ import annotations

from collections.abc import Collection

from vannevar.host.secrets import is_secret
from vannevar.model.effects import Effect, Kind, Purpose
from vannevar.model.rules import Rule
from vannevar.policy import network, notes, own_programs
from vannevar.policy.places import Places
from vannevar.policy.ruling import Ruling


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
