"""The rules for one path, for Bash and the file tools alike."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from vannevar.host import is_within
from vannevar.host.git import is_tracked
from vannevar.host.outputs import is_build_output
from vannevar.host.secrets import holds_private_key, is_secret
from vannevar.host.trees import DEPENDENCY_FOLDERS
from vannevar.model.effects import Effect, Kind
from vannevar.model.verdict import Fix
from vannevar.policy.places import Place, Places, Zone
from vannevar.policy.recovery import unsaved
from vannevar.policy.ruling import DESCRIPTIONS, Ruling

READS = frozenset({Kind.READ, Kind.LIST, Kind.GIT_READ})
LOSSES = frozenset({Kind.DELETE, Kind.REPLACE})
_REMOVALS = LOSSES | {Kind.MOVE}
WRITABLE = frozenset({Zone.PROJECT, Zone.TEMPORARY, Zone.ADDITIONAL, Zone.STREAM})
IN_GIT = re.compile(r"/\.git(/|$)", re.IGNORECASE)
_GIT_CONFIG = re.compile(r"/\.git/(.*/)?config(\.worktree)?$", re.IGNORECASE)
_DISK = re.compile(r"/dev/(r?disk|[shv]d[a-z]|xvd|nvme|mmcblk|md|dm-|mapper/|loop|k?mem)")


class PathRules:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._host = places.host
        self._lost: dict[str, str | None] = {}

    def work_place(self, effect: Effect) -> Ruling | None:
        """The objection, if any, to the folder in which git or a build works."""
        assert effect.path is not None
        place = self._places.locate(effect.path)
        if place.zone in WRITABLE or (place.zone is Zone.READ_ONLY and effect.kind in READS):
            return None
        return self._outside(Kind.READ if effect.kind in READS else Kind.WRITE, effect.path, place, "works in")

    def entry(self, kind: Kind, path: str, named: str, wildcard: bool = False) -> Ruling:
        places = self._places
        place = places.locate(path)
        if kind is Kind.READ and self._host.is_real_folder(path):
            kind = Kind.LIST
        if (
            kind not in READS
            and kind is not Kind.STAGE
            and (grave := self._grave_change(kind, path, named, place, wildcard))
        ):
            return grave
        if kind is not Kind.LIST and (is_secret(path) or (named != path and is_secret(named))):
            return self.secret(kind, path, "the secret file")
        if kind in (Kind.READ, Kind.STAGE) and place.zone in WRITABLE and holds_private_key(path):
            return self.secret(kind, path, "the private key")
        if place.zone is Zone.CLIENT and kind is not Kind.DELETE:
            return Ruling(kind, "pass", f"{DESCRIPTIONS[kind]} {places.shown(path)}", place.zone.value, path)
        if place.zone not in WRITABLE and not (place.zone is Zone.READ_ONLY and kind in READS):
            return self._outside(kind, path, place, DESCRIPTIONS[kind])
        description = f"{DESCRIPTIONS[kind]} {places.shown(path)}"
        if (
            place.zone is Zone.PROJECT
            and "/." in path[len(place.root) :]
            and (fix := self._dotfile_fix(kind, path, place))
        ):
            state = "an untracked dotfile" if kind is Kind.READ else "a dotfile or in a dot-folder"
            return Ruling(kind, "ask", f"{description}, which is {state}", "dotfiles", path, by_place=True, fix=fix)
        return Ruling(kind, "allow", description, place.zone.value, path, source=place.source)

    def _grave_change(self, kind: Kind, path: str, named: str, place: Place, wildcard: bool) -> Ruling | None:
        places = self._places
        action = f"{DESCRIPTIONS[kind]} {places.shown(path)}"
        removes = kind in _REMOVALS and place.zone is not Zone.STREAM
        swept = os.path.dirname(path) if wildcard and place.zone is Zone.ELSEWHERE else path
        if _DISK.match(path) or (removes and is_within(places.home, swept)):
            what = "a disk" if _DISK.match(path) else "which holds the user's files"
            return Ruling(Kind.CATASTROPHE, "ask", f"{action}, {what}", "catastrophe", path, True, absolute=True)
        if place.zone is Zone.STREAM:
            return None if kind in (Kind.WRITE, Kind.REPLACE) else self._outside(kind, path, place, DESCRIPTIONS[kind])
        if removes and (path == place.root or self._host.is_real_folder(path)):
            below = [place, *places.roots_below(path)]
            if any(is_within(inner.root, path) and inner.zone is not Zone.ADDITIONAL for inner in below):
                return Ruling(Kind.DISCARD, "ask", f"{action} with all it holds", "discard", path, True, by_place=True)
        if places.is_guard(path, with_content=removes) or (named != path and places.is_guard(named)):
            description = f"{action}, which holds Vannevar's or Claude Code's own rules"
            return Ruling(Kind.GUARD, "ask", description, "own settings", path, True, absolute=True)
        if IN_GIT.search(path):
            return Ruling(kind, "ask", f"{action}, which is git's own", "git's files", path, True, absolute=True)
        if kind is Kind.DELETE and wildcard and place.zone is Zone.TEMPORARY and os.path.dirname(path) == place.root:
            return Ruling(
                Kind.DISCARD, "ask", f"deletes by wildcard in the shared folder {place.root}", "discard", path, True
            )
        return None

    def secret(self, kind: Kind, path: str, what: str) -> Ruling:
        description = f"{DESCRIPTIONS[kind]} {what} {self._places.shown(path)}"
        return Ruling(kind, "ask", description, "secrets", path, True, absolute=True, secret=True)

    def _outside(self, kind: Kind, path: str, place: Place, verb: str) -> Ruling:
        shown = self._places.shown(path)
        is_read = kind in READS or kind is Kind.STAGE
        where = "which is read-only" if place.zone is Zone.READ_ONLY else Zone.ELSEWHERE.value
        fix = Fix("readOnlyPaths" if is_read else "additionalPaths", shown if shown[0] in "/~" else path)
        narrow_fix = None if is_within(self._places.home, path) else fix
        return Ruling(
            kind,
            "ask",
            f"{verb} {shown}, {where}",
            place.zone.value,
            path,
            not is_read,
            place.source,
            True,
            fix=narrow_fix,
        )

    def _dotfile_fix(self, kind: Kind, path: str, place: Place) -> Fix | None:
        """How to approve this use of a dotfile in the project; None if it needs no approval."""
        names = path[len(place.root) + 1 :].split("/")
        first = next(index for index, name in enumerate(names) if name.startswith("."))
        if kind in (Kind.LIST, Kind.STAGE):
            return None
        if kind is Kind.READ:
            is_open = (
                is_build_output("/".join(names[: first + 1]))
                or not DEPENDENCY_FOLDERS.isdisjoint(names)
                or (".git" in names and not _GIT_CONFIG.search(path))
            )
            if is_open or not self._host.exists(path) or is_tracked(self._host, path):
                return None
        depth = first + 1 + (names[first] == ".claude")  # the whole of it would open the project's hooks
        dotted = self._places.shown("/".join((place.root, *names[:depth])))
        return Fix("readOnlyPaths" if kind is Kind.READ else "additionalPaths", dotted)

    def weigh(self, paths: Iterable[str]) -> None:
        """Find out, in one go, what removing each of these paths would lose."""
        zones = (Zone.PROJECT, Zone.ADDITIONAL)
        kept = {path for path in paths if path not in self._lost and self._places.locate(path).zone in zones}
        self._lost |= {**dict.fromkeys(kept), **unsaved(self._host, kept)}

    def losses(self, kind: Kind, paths: list[str]) -> list[Ruling]:
        if kind not in LOSSES:
            return []
        self.weigh(paths)
        rulings = []
        for lost in filter(None, map(self._lost.get, paths)):
            description = f"{DESCRIPTIONS[kind]} {self._places.shown(lost)}, which git cannot give back"
            is_precious = is_secret(lost) or bool(IN_GIT.search(lost))
            rulings.append(Ruling(Kind.DISCARD, "ask", description, "discard", lost, True, absolute=is_precious))
        return sorted(rulings, key=lambda ruling: not ruling.absolute)[:1]
