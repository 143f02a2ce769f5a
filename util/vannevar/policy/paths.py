"""The rules for one path, for Bash and the file tools alike."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import cached_property

from vannevar.host import is_within
from vannevar.host.git import is_tracked
from vannevar.host.outputs import is_build_output
from vannevar.host.placeholders import is_placeholder
from vannevar.host.secret_links import SecretLinks
from vannevar.host.secrets import holds_private_key, is_secret
from vannevar.host.trees import DEPENDENCY_FOLDERS, TOOL_SETTINGS
from vannevar.model.effects import WRITING_KINDS, Effect, Kind
from vannevar.model.rules import Rule
from vannevar.policy.places import Place, Places, Zone
from vannevar.policy.recovery import unsaved
from vannevar.policy.ruling import Ruling

READS = frozenset({Kind.READ, Kind.LIST, Kind.GIT_READ})
LOSSES = frozenset({Kind.DELETE, Kind.REPLACE})
_REMOVALS = LOSSES | {Kind.MOVE}
WRITABLE = frozenset({Zone.PROJECT, Zone.TEMPORARY, Zone.ADDITIONAL, Zone.STREAM})
IN_GIT = re.compile(r"/\.git(/|$)", re.IGNORECASE)
LOADED_BY_TOOLS = re.compile(r"/(\.|(Library|bin|node_modules)(/|$))")
_GIT_CONFIG = re.compile(r"/\.git/(.*/)?config(\.worktree)?$", re.IGNORECASE)
_MESSAGE_IN_GIT = re.compile(r"/\.git/(worktrees/[^/]+/)?([\w.-]*(msg|message|body)[\w.-]*|[\w.-]+\.(md|txt))$", re.I)
_ENVIRONMENT_NAME = re.compile(r"\.?venv[\w.-]*|env")
_DISK = re.compile(r"/dev/(r?disk|[shv]d[a-z]|xvd|nvme|mmcblk|md|dm-|mapper/|loop|k?mem)")


class PathRules:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._host = places.host
        self._lost: dict[str, str | None] = {}  # for each path, an entry that would be lost with it

    def work_place(self, effect: Effect) -> Ruling | None:
        """The objection, if any, to the folder in which git or a build works."""
        assert effect.path is not None
        place = self._places.locate(effect.path)
        if _is_open(place, effect.kind):
            return None
        ruling = _outside(Kind.READ if effect.kind in READS else Kind.WRITE, effect.path, place)
        # A commit or a build loses nothing there either. What does is an effect of its own.
        return ruling._replace(reach="work", hazard=effect.kind is Kind.GIT_REWRITE)

    def entry(self, kind: Kind, path: str, named: str, wildcard: bool = False) -> Ruling:
        """The first rule that applies, from the worst case to the harmless one."""
        place = self._places.locate(path)
        if kind is Kind.READ and self._host.is_real_folder(path):
            kind = Kind.LIST
        is_change = _is_change(kind)
        if is_change and (hazard := self._hazardous_change(kind, path, named, place, wildcard)):
            return hazard
        if kind is not Kind.LIST and self._is_secret(kind, path, named, place):
            return secret(kind, path)
        is_shown = kind in (Kind.READ, Kind.STAGE) and place.zone in WRITABLE
        if is_shown and place.zone is not Zone.STREAM and self.secret_links.is_copy(path):
            return secret(kind, path)
        if is_shown and holds_private_key(path):
            return Ruling(Rule.PRIVATE_KEY, kind, "ask", path, hazard=True)
        is_read_only = place.zone is Zone.READ_ONLY and is_change
        is_clients = place.zone is Zone.CLIENT or (is_read_only and self._is_clients(path, place))
        if is_clients and kind is not Kind.DELETE:
            return Ruling(Rule.CLIENT_FILE, kind, "pass", path, place=place)
        if is_read_only and self._is_opened_dotfile(place):
            return Ruling(Rule.READ_ONLY, kind, "ask", path, place=place)
        if not _is_open(place, kind):
            return _outside(kind, path, place)
        if place.zone is Zone.PROJECT and self._is_closed_dotfile(kind, path, place):
            return Ruling(Rule.DOTFILE, kind, "ask", path, place=place)
        if place.zone is Zone.PROJECT and is_change and TOOL_SETTINGS.fullmatch(os.path.basename(path)):
            return Ruling(Rule.TOOL_SETTINGS, kind, "ask", path, place=place)
        return Ruling(Rule.STREAM if place.zone is Zone.STREAM else Rule.OPEN_PLACE, kind, "allow", path, place=place)

    def _is_clients(self, path: str, place: Place) -> bool:
        """To open a folder above the client's own files for reading does not close those for writing."""
        return self._places.client.keeps(path) and not self._places.client.keeps(place.root)

    def _is_opened_dotfile(self, place: Place) -> bool:
        """It is listed to be read, which makes a change to it no more of a hazard than before."""
        project = self._places.project
        return project is not None and is_within(place.root, project) and "/." in place.root[len(project) :]

    @cached_property
    def secret_links(self) -> SecretLinks:
        return SecretLinks(self._host, filter(None, (self._places.project, self._places.cwd)))

    def _is_secret(self, kind: Kind, path: str, named: str, place: Place) -> bool:
        if is_secret(path) or (named != path and is_secret(named)):
            return True
        if kind in (Kind.READ, Kind.STAGE) and place.zone is Zone.PROJECT:
            self.secret_links.search_for(path, place.root)
        return place.zone is not Zone.STREAM and self.secret_links.lead_to(path)

    def _hazardous_change(self, kind: Kind, path: str, named: str, place: Place, wildcard: bool) -> Ruling | None:
        places = self._places
        if place.zone is Zone.STREAM:
            return None if kind in WRITING_KINDS else _outside(kind, path, place)
        if _DISK.match(path):
            return Ruling(Rule.DISK, Kind.CATASTROPHE, "ask", path, hazard=True)
        removes = kind in _REMOVALS
        swept = os.path.dirname(path) if wildcard and place.zone is Zone.ELSEWHERE else path
        if removes and is_within(places.home, swept):
            return Ruling(Rule.HOME, Kind.CATASTROPHE, "ask", path, hazard=True)
        if removes and self._holds_a_place(path, place):
            return Ruling(Rule.WHOLE_PLACE, Kind.DISCARD, "ask", path, hazard=True)
        if places.is_guard(path, with_content=removes) or (named != path and places.is_guard(named)):
            return Ruling(Rule.GUARDED_FILE, Kind.GUARD, "ask", path, hazard=True)
        if IN_GIT.search(path) and not _MESSAGE_IN_GIT.search(path):
            return Ruling(Rule.GIT_FILE, kind, "ask", path, hazard=True)
        if kind is Kind.DELETE and wildcard and place.zone is Zone.TEMPORARY and os.path.dirname(path) == place.root:
            return Ruling(Rule.SHARED_WILDCARD, Kind.DISCARD, "ask", path, hazard=True, place=place)
        return None

    def _holds_a_place(self, path: str, place: Place) -> bool:
        if path != place.root and not self._host.is_real_folder(path):
            return False
        places = [place, *self._places.roots_below(path)]
        return any(is_within(inner.root, path) and inner.zone is not Zone.ADDITIONAL for inner in places)

    def _is_closed_dotfile(self, kind: Kind, path: str, place: Place) -> bool:
        if "/." not in path[len(place.root) :] or kind in (Kind.LIST, Kind.STAGE):
            return False
        if kind is not Kind.READ:
            return True
        names = path[len(place.root) + 1 :].split("/")
        first = next(index for index, name in enumerate(names) if name.startswith("."))
        is_open = (
            is_build_output("/".join(names[: first + 1]))
            or not DEPENDENCY_FOLDERS.isdisjoint(names)
            or (".git" in names and not _GIT_CONFIG.search(path))
        )
        has_content = not is_open and self._host.exists(path) and not is_placeholder(path)
        return has_content and not is_tracked(self._host, path)

    def look_up_losses(self, paths: Iterable[str]) -> None:
        """Find out, in one go, what removing each of these paths would lose."""
        zones = (Zone.PROJECT, Zone.ADDITIONAL)
        new = {path for path in paths if path not in self._lost and self._places.locate(path).zone in zones}
        lost = unsaved(self._host, new)
        self._lost.update({path: lost.get(path) for path in new})

    def losses(self, kind: Kind, paths: list[str]) -> list[Ruling]:
        """One ruling for the worst of what would be lost; none if all can be had back."""
        if kind not in LOSSES:
            return []
        self.look_up_losses(paths)
        lost = {path: entry for path in paths if (entry := self._lost.get(path)) and not _MESSAGE_IN_GIT.search(path)}
        work = [entry for path, entry in lost.items() if not self._is_environment(path)]
        if precious := [entry for entry in work if is_secret(entry) or IN_GIT.search(entry)]:
            return [Ruling(Rule.UNSAVED_SECRET, Kind.DISCARD, "ask", precious[0], hazard=True)]
        if work:
            return [Ruling(Rule.UNSAVED, Kind.DISCARD, "ask", work[0], hazard=True)]
        return [Ruling(Rule.ENVIRONMENT, Kind.DISCARD, "ask", next(iter(lost)))] if lost else []

    def _is_environment(self, path: str) -> bool:
        """It can be made again, though perhaps not with all that was installed by hand."""
        return bool(_ENVIRONMENT_NAME.fullmatch(os.path.basename(path))) and self._host.exists(f"{path}/pyvenv.cfg")


def secret(kind: Kind, path: str) -> Ruling:
    return Ruling(Rule.SECRET_FILE, kind, "ask", path, hazard=True)


def _is_change(kind: Kind) -> bool:
    return kind not in READS and kind is not Kind.STAGE


def _is_open(place: Place, kind: Kind) -> bool:
    return place.zone in WRITABLE or (place.zone is Zone.READ_ONLY and kind in READS)


def _outside(kind: Kind, path: str, place: Place) -> Ruling:
    rule = Rule.READ_ONLY if place.zone is Zone.READ_ONLY else Rule.OUTSIDE
    return Ruling(rule, kind, "ask", path, hazard=_is_change(kind), place=place)
