"""The one path policy, for Bash and the file tools alike."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from vannevar.effects import Effect, Kind, Selection
from vannevar.host import is_within, read_bytes
from vannevar.host.git import find_repository, is_tracked
from vannevar.host.search import may_match
from vannevar.host.secrets import is_secret
from vannevar.host.trees import DEPENDENCY_FOLDERS, Detail, Entry, is_awkward, walk
from vannevar.policy.places import Place, Places, Zone
from vannevar.policy.recovery import BUILD_OUTPUT, first_unsaved
from vannevar.policy.ruling import DESCRIPTIONS, Ruling
from vannevar.shell.globs import matcher
from vannevar.verdict import Fix

_READS = frozenset({Kind.READ, Kind.LIST, Kind.GIT_READ})
_REMOVALS = frozenset({Kind.DELETE, Kind.REPLACE, Kind.MOVE})
_WRITABLE = frozenset({Zone.PROJECT, Zone.TEMPORARY, Zone.ADDITIONAL, Zone.STREAM})
_IN_GIT = re.compile(r"/\.git(/|$)", re.IGNORECASE)
_GIT_CONFIG = re.compile(r"/\.git/(.*/)?config(\.worktree)?$", re.IGNORECASE)
_DISK = re.compile(r"/dev/(r?disk|[shv]d[a-z]|xvd|nvme|mmcblk|md|dm-|mapper/|loop|k?mem)")
_MOST_OBJECTIONS = 8


class FilePolicy:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._host = places.host

    def rulings(self, effect: Effect) -> list[Ruling]:
        """One ruling on the path itself, and one on each entry below it that is not simply allowed."""
        assert effect.path is not None
        kind, path, selection = effect.kind, effect.path, effect.selection
        named = effect.named or path
        if selection is None or selection.max_depth == 0 or not self._host.is_folder(path):
            suffix = selection.suffix if selection else ""
            if selection and selection.results and kind is not Kind.LIST and not _names_it(selection, named):
                kind = Kind.LIST
            ruling = self._entry(kind, path + suffix, named + suffix, effect.wildcard)
            return [ruling, *self._losses(kind, [path + suffix])]
        if kind is Kind.STAGE:
            return [self._entry(Kind.LIST, path, named)._replace(kind=kind), *self._staged_secrets(path, selection)]
        root = self._entry(Kind.LIST if kind in _READS else Kind.WRITE, path, named)
        root = root._replace(
            kind=kind, description=root.description.replace("looks at", f"{DESCRIPTIONS[kind]} files in", 1)
        )
        if kind is Kind.READ and (is_secret(path) or is_within(self._places.home, path)):
            return [self._secret(kind, path, "secret files in")]
        if kind is Kind.DELETE and (
            is_within(self._places.home, path) or self._places.locate(path)[:2] == (Zone.TEMPORARY, path)
        ):
            return [self._entry(kind, path, named)]
        if root.decision != "allow" and (root.hazard or kind is Kind.LIST):
            return [root]
        return [root, *self._below(kind, path, selection, seen={path})]

    def work_place(self, effect: Effect) -> Ruling | None:
        """The objection, if any, to the folder in which git or a build works."""
        assert effect.path is not None
        place = self._places.locate(effect.path)
        if place.zone in _WRITABLE or (place.zone is Zone.READ_ONLY and effect.kind in _READS):
            return None
        return self._outside(Kind.READ if effect.kind in _READS else Kind.WRITE, effect.path, place, "works in")

    def _entry(self, kind: Kind, path: str, named: str, wildcard: bool = False) -> Ruling:
        places = self._places
        place = places.locate(path)
        if kind is Kind.READ and self._host.is_real_folder(path):
            kind = Kind.LIST
        if (
            kind not in _READS
            and kind is not Kind.STAGE
            and (grave := self._grave_change(kind, path, named, place, wildcard))
        ):
            return grave
        if kind is not Kind.LIST and (is_secret(path) or (named != path and is_secret(named))):
            return self._secret(kind, path, "the secret file")
        if place.zone is Zone.CLIENT and kind is not Kind.DELETE:
            return Ruling(kind, "pass", f"{DESCRIPTIONS[kind]} {places.shown(path)}", place.zone.value, path)
        if place.zone not in _WRITABLE and not (place.zone is Zone.READ_ONLY and kind in _READS):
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
        if _IN_GIT.search(path):
            return Ruling(kind, "ask", f"{action}, which is git's own", "git's files", path, True, absolute=True)
        if kind is Kind.DELETE and wildcard and place.zone is Zone.TEMPORARY and os.path.dirname(path) == place.root:
            return Ruling(
                Kind.DISCARD, "ask", f"deletes by wildcard in the shared folder {place.root}", "discard", path, True
            )
        return None

    def _secret(self, kind: Kind, path: str, what: str) -> Ruling:
        description = f"{DESCRIPTIONS[kind]} {what} {self._places.shown(path)}"
        return Ruling(kind, "ask", description, "secrets", path, True, absolute=True, secret=True)

    def _outside(self, kind: Kind, path: str, place: Place, verb: str) -> Ruling:
        shown = self._places.shown(path)
        is_read = kind in _READS or kind is Kind.STAGE
        where = "which is read-only" if place.zone is Zone.READ_ONLY else Zone.ELSEWHERE.value
        fix = Fix("readOnlyPaths" if is_read else "additionalPaths", shown if shown[0] in "/~" else path)
        return Ruling(
            kind, "ask", f"{verb} {shown}, {where}", place.zone.value, path, not is_read, place.source, True, fix=fix
        )

    def _dotfile_fix(self, kind: Kind, path: str, place: Place) -> Fix | None:
        """How to approve this use of a dotfile in the project; None if it needs no approval."""
        names = path[len(place.root) + 1 :].split("/")
        first = next(index for index, name in enumerate(names) if name.startswith("."))
        is_output = any(BUILD_OUTPUT.fullmatch(name) for name in names[: first + 1])
        if kind in (Kind.LIST, Kind.STAGE) or (kind is Kind.DELETE and is_output):
            return None
        if kind is Kind.READ:
            is_open = (
                is_output
                or not DEPENDENCY_FOLDERS.isdisjoint(names)
                or (".git" in names and not _GIT_CONFIG.search(path))
            )
            if is_open or not self._host.exists(path) or is_tracked(self._host, path):
                return None
        dotted = self._places.shown("/".join((place.root, *names[: first + 1])))
        return Fix("readOnlyPaths" if kind is Kind.READ else "additionalPaths", dotted)

    def _losses(self, kind: Kind, paths: list[str]) -> list[Ruling]:
        if kind not in (Kind.DELETE, Kind.REPLACE):
            return []
        kept = [path for path in paths if self._places.locate(path).zone in (Zone.PROJECT, Zone.ADDITIONAL)]
        if not (lost := first_unsaved(self._host, kept)):
            return []
        description = f"{DESCRIPTIONS[kind]} {self._places.shown(lost)}, which git cannot give back"
        return [
            Ruling(
                Kind.DISCARD,
                "ask",
                description,
                "discard",
                lost,
                True,
                absolute=is_secret(lost) or bool(_IN_GIT.search(lost)),
            )
        ]

    def _staged_secrets(self, folder: str, selection: Selection) -> list[Ruling]:
        repository = find_repository(self._host, folder)
        if not repository or self._places.locate(folder).zone not in _WRITABLE:
            return []
        secrets = [e.path for e in walk(self._host, folder, selection._replace(only="files")) if is_secret(e.path)]
        secrets = [path for path in secrets if not _IN_GIT.search(path)]
        changed = repository.changed_files(secrets, untracked=True) if secrets else set()
        changed |= repository.ignored(secrets) if selection.among == "all" else set()
        return [self._secret(Kind.STAGE, path, "the secret file") for path in secrets if path in changed]

    def _below(self, kind: Kind, root: str, selection: Selection, seen: set[str]) -> list[Ruling]:
        if kind is Kind.LIST and selection.links == "skip" and not selection.reparsed and not selection.suffix:
            return []
        removes = kind in (Kind.DELETE, Kind.REPLACE)
        is_search = kind is Kind.LIST or (kind is Kind.READ and (not selection.results or selection.containing))
        detail: Detail = "all" if removes or selection.suffix else "notable" if is_search else "dotted"
        entries = list(walk(self._host, root, selection, detail))
        if (
            selection.results
            and selection.only != "files"
            and (removes or selection.suffix)
            and _names_it(selection, root)
        ):
            entries.append(Entry(root, "folder"))
        if kind not in _READS:
            entries += (Entry(place.root, "folder") for place in self._places.roots_below(root))
        objections: list[Ruling] = []
        for entry in entries:
            found = [r for r in self._member(kind, entry, selection, bool(is_search), seen) if r.decision != "allow"]
            if found and self._is_reached(entry, selection):
                objections += (r for r in found if r.hazard or len(objections) < _MOST_OBJECTIONS)
                if sum(ruling.hazard for ruling in objections) >= _MOST_OBJECTIONS:
                    break
        reached = [entry.path + selection.suffix for entry in entries if removes and self._is_reached(entry, selection)]
        return objections + self._losses(kind, reached)

    def _member(
        self, kind: Kind, entry: Entry, selection: Selection, is_search: bool, seen: set[str]
    ) -> Iterator[Ruling]:
        self._host.check_time()
        named = path = entry.path + selection.suffix
        if selection.reparsed and is_awkward(os.path.basename(entry.path)):
            description = f"passes on the name {self._places.shown(entry.path)!r}, which would be misread"
            yield Ruling(Kind.UNKNOWN, "ask", description, "unknown", entry.path, absolute=True)
        if (entry.type == "link" and selection.links != "skip") or selection.suffix:
            path = self._host.real_paths(
                named, {}, follow=kind not in (Kind.DELETE, Kind.MOVE) or selection.links == "descend"
            )[0]
            if (
                selection.links == "descend"
                and not selection.suffix
                and self._host.is_folder(path)
                and path not in seen
            ):
                seen.add(path)
                yield (ruling := self._entry(Kind.LIST if kind in _READS else Kind.WRITE, path, named))
                yield from self._below(kind, path, selection, seen) if ruling.decision == "allow" else ()
                return
        if not is_search or (path != named and not self._host.is_folder(path)):
            yield self._entry(kind, path, named)
        elif kind is Kind.READ and entry.type == "file" and is_secret(path):
            yield self._secret(kind, path, "the secret file")

    def _is_reached(self, entry: Entry, selection: Selection) -> bool:
        if selection.containing is not None and entry.type == "file":
            try:
                if not may_match(
                    selection.containing, read_bytes(entry.path).decode(errors="replace").replace("\0", "")
                ):
                    return False
            except OSError:
                return bool(selection.containing.patterns)
        repository = find_repository(self._host, os.path.dirname(entry.path)) if selection.among != "all" else None
        if repository and selection.among == "tracked":
            return repository.tracks(entry.path)
        return not (repository and (_IN_GIT.search(entry.path) or repository.ignored([entry.path])))


def _names_it(selection: Selection, root: str) -> bool:
    """Whether a search yields its own starting point."""
    name = os.path.basename(root)
    return not selection.names or any(matcher(glob, ignore_case=True).fullmatch(name) for glob in selection.names)
