"""The narrow names of an effect, such as `remote-read:forge`, of which the relaxed profile is made."""

from __future__ import annotations

import os
import re
from collections.abc import Collection

from vannevar.commands import project_code, stages
from vannevar.host import is_within
from vannevar.host.secrets import is_secret
from vannevar.model.effects import FOLDER_PURPOSES, Effect, Invocation, Kind, Purpose
from vannevar.model.rules import Rule
from vannevar.policy import network, notes
from vannevar.policy.paths import LOADED_BY_TOOLS
from vannevar.policy.patterns import body_runner, lineage
from vannevar.policy.places import Places
from vannevar.policy.ruling import Ruling

_NAMED_BY_PURPOSE = {
    Purpose.DATABASE: "remote-read:database",
    Purpose.CLUSTER: "remote-read:cluster",
    Purpose.CLOUD: "remote-read:cloud",
    Purpose.DECLARED: "install:declared",
    Purpose.BACKGROUND: "process:background",
    Purpose.CONTAINERS: "process:containers",
    Purpose.KEYS: "process:keys",
    Purpose.TYPING: "process:typing",
    Purpose.UNCHANGED: "discard:unchanged",
}
_INSTALLED = re.compile(r"/(node_modules|(site|dist)-packages|\.?venv|vendor)/")


def narrow_names(
    effect: Effect, ruling: Ruling, places: Places, written: Collection[str], commands: Collection[Invocation] = ()
) -> list[str]:
    """No hazard has one. `written` are the paths that the same call writes, and `commands` all that it runs."""
    kind = effect.kind
    if ruling.hazard or (effect.must_be_spelled and effect.purpose is not Purpose.UNCHANGED):
        return []
    if ruling.rule is Rule.DOTFILE and ruling.path and ruling.place:
        is_folder = effect.purpose in FOLDER_PURPOSES or places.host.is_real_folder(ruling.path)
        if notes.is_note(ruling.path[len(ruling.place.root) + 1 :], is_folder):
            return ["read:notes" if ruling.kind is Kind.READ else "write:notes"]
    elif ruling.rule is Rule.OUTSIDE:
        if kind is Kind.LIST and not is_secret(ruling.path or ""):
            return ["read:names"]
        if _is_a_new_worktree(effect, places):
            return ["write:worktree"]
    elif effect.destination or effect.purpose is Purpose.REGISTRY:
        return [f"{kind.value}:{name}" for name in network.narrow_names(effect, places)]
    elif ruling.rule is Rule.EFFECT:
        if effect.purpose in _NAMED_BY_PURPOSE:
            return [_NAMED_BY_PURPOSE[effect.purpose]]
        if effect.purpose is Purpose.REDO_BRANCH and effect.path and places.area(effect.path) == "project":
            return ["git-rewrite:branch"] if network.is_on_a_side_branch(effect.path, places) else []
        if kind in (Kind.RUN_PROJECT, Kind.UNKNOWN) and not any(map(stages.exported_production, commands)):
            return _names_of_a_run(effect, places, written)
    return []


def _names_of_a_run(effect: Effect, places: Places, written: Collection[str]) -> list[str]:
    """It has one if it runs the project's own code, or the agent's, and neither its name nor its body shows worse."""
    host, folder = places.host, effect.path or places.cwd
    is_in_a_body = body_runner(effect.origin) is not None
    if effect.kind is Kind.UNKNOWN:
        # As in a check, a project's script may call tools that are not in the catalog.
        is_own = is_in_a_body and not effect.inexcusable and not effect.option and bool(effect.origin.argv)
    else:
        is_own = bool(effect.task) or project_code.names_own_code(effect.origin, folder, host, is_in_a_body)
    if not is_own or (effect.path and places.area(effect.path) == "other"):
        return []
    commands = list(lineage(effect.origin))
    scripts = {script for command in commands for script in project_code.scripts_of(command, folder, host)}
    if project_code.is_named_for_a_risk(effect.task, commands, is_understood=effect.kind is Kind.RUN_PROJECT):
        return []
    if any(_is_new(s, places, written) for s in scripts):
        return []
    drafts = {script for script in scripts if _is_in_the_scratchpad(script, places)}
    if not all(_is_the_projects(script, places) for script in scripts - drafts):
        return []
    if not scripts and places.area(folder) != "project":
        return []
    if any(project_code.shows_a_risk(script, host) for script in scripts):
        return []
    return ["run-project:scratchpad" if drafts else "run-project:ordinary"]


def _is_new(script: str, places: Places, written: Collection[str]) -> bool:
    """To run what the same call writes is to run inline code."""
    return any(is_within(script, path) for path in written if path != places.project)


def _is_the_projects(script: str, places: Places) -> bool:
    return places.area(script) == "project" and not _INSTALLED.search(f"/{places.shown(script)}")


def _is_in_the_scratchpad(script: str, places: Places) -> bool:
    """At its top, since a folder there may hold a stranger's checkout."""
    return places.area(script) == "scratch" and places.client.is_scratchpad(os.path.dirname(script))


def _is_a_new_worktree(effect: Effect, places: Places) -> bool:
    """In an ordinary folder of the user's: a tool could load what appears in a hidden one."""
    if effect.purpose is not Purpose.WORKTREE or not effect.path:
        return False
    starts = (places.home, os.path.dirname(places.project or places.home))
    ways = [effect.path[len(start) :] for start in starts if start != "/" and is_within(effect.path, start)]
    return bool(ways) and not LOADED_BY_TOOLS.search(ways[0]) and places.host.is_absent(effect.path)
