"""Rulings on a file effect: on its path and, where it reaches into a folder, on the entries there."""

from __future__ import annotations

import os
from collections.abc import Iterator

from vannevar.host import is_within
from vannevar.host.git import find_repository
from vannevar.host.secrets import is_secret
from vannevar.host.trees import Detail, Entry, is_awkward, is_named, walk
from vannevar.model.effects import FOLDER_PURPOSES, Effect, Kind, Selection
from vannevar.model.rules import Rule
from vannevar.policy.paths import IN_GIT, LOADED_BY_TOOLS, LOSSES, READS, WRITABLE, PathRules, secret
from vannevar.policy.places import Places, Zone
from vannevar.policy.reach import among, may_hold_a_match
from vannevar.policy.ruling import Ruling
from vannevar.settings.layers import DEFAULTS

_MOST_OBJECTIONS = 8


class FilePolicy:
    def __init__(self, places: Places) -> None:
        self.paths = PathRules(places)
        self._places = places
        self._host = places.host

    def rulings(self, effect: Effect) -> list[Ruling]:
        """One ruling on the path itself, and some on the entries below it that are not simply allowed."""
        assert effect.path is not None
        path, selection = effect.path, effect.selection
        if selection is None or selection.max_depth == 0 or not self._host.is_folder(path):
            return self._one_entry(effect, path, effect.named or path)
        return self._tree(effect.kind, path, effect.named or path, selection)

    def _one_entry(self, effect: Effect, path: str, named: str) -> list[Ruling]:
        kind, selection = effect.kind, effect.selection
        suffix = selection.suffix if selection else ""
        if selection and selection.results and not is_named(selection, os.path.basename(named)):
            kind = Kind.LIST  # the search starts here, and does not yield it
        ruling = self.paths.entry(kind, path + suffix, named + suffix, effect.wildcard)
        if effect.purpose in FOLDER_PURPOSES and (ruling.rule is Rule.OUTSIDE or _is_only_opened_to_read(ruling)):
            return [ruling._replace(hazard=False)]
        if effect.sweeps:
            return [ruling, *(self._folder(kind, root, root) for root in self._places.read_only_below(path))]
        losses = self.paths.losses(kind, [path + suffix])
        return losses if losses and ruling.decision == "allow" else [ruling, *losses]

    def _tree(self, kind: Kind, path: str, named: str, selection: Selection) -> list[Ruling]:
        holds_home = is_within(self._places.home, path)
        if kind is Kind.READ and (holds_home or is_secret(path)):
            return [secret(kind, path)._replace(reach="below")]
        if kind is Kind.DELETE and (holds_home or self._is_temporary_root(path)):
            return [self.paths.entry(kind, path, named)]
        root = self._folder(kind, path, named)
        if kind is Kind.STAGE:
            return [root, *self._staged_secrets(path, selection)]
        if root.decision != "allow" and (root.hazard or kind is Kind.LIST):
            return [root]
        return [root, *self._below(kind, path, selection, seen={path})]

    def _is_temporary_root(self, path: str) -> bool:
        place = self._places.locate(path)
        return place.zone is Zone.TEMPORARY and place.root == path

    def _folder(self, kind: Kind, path: str, named: str) -> Ruling:
        judged_as = Kind.LIST if kind in READS or kind is Kind.STAGE else Kind.WRITE
        ruling = self.paths.entry(judged_as, path, named)
        return ruling._replace(kind=kind if ruling.kind is judged_as else ruling.kind, reach="below")

    def _staged_secrets(self, folder: str, selection: Selection) -> list[Ruling]:
        repository = find_repository(self._host, folder)
        if not repository or self._places.locate(folder).zone not in WRITABLE:
            return []
        files = (entry.path for entry in walk(self._host, folder, selection._replace(only="files")))
        linked = (entry.path for entry in self._linked_secrets(folder, selection._replace(only="files"), []))
        secrets = [path for path in files if is_secret(path) and not IN_GIT.search(path)]
        secrets += filter(self.paths.secret_links.lead_to, linked)
        staged = repository.changed_files(secrets, untracked=True) if secrets else set()
        if selection.among == "all":
            staged |= repository.ignored(secrets)
        return [secret(Kind.STAGE, path) for path in secrets if path in staged]

    def _below(self, kind: Kind, root: str, selection: Selection, seen: set[str]) -> list[Ruling]:
        if kind is Kind.LIST and selection.links == "skip" and not selection.reparsed and not selection.suffix:
            return []
        needs_every_entry = kind in LOSSES or bool(selection.suffix)
        links: list[str] = []
        detail: Detail = "all" if needs_every_entry else _detail(kind, selection)
        entries = list(walk(self._host, root, selection, detail, links))
        if kind is not Kind.LIST and not needs_every_entry:
            entries += self._linked_secrets(root, selection, links)
        may_yield_folders = needs_every_entry and selection.results and selection.only != "files"
        if may_yield_folders and is_named(selection, os.path.basename(root)):
            entries.append(Entry(root, "folder"))
        if kind not in READS:
            entries += (Entry(place.root, "folder") for place in self._places.roots_below(root))
        goes_by_content = kind in READS or (kind is Kind.WRITE and selection.results)
        objections = {}
        for entry in entries:
            self._host.check_time()
            rulings = [ruling for ruling in self._member(kind, entry, selection, seen) if ruling.decision != "allow"]
            if (rulings or kind in LOSSES) and (not goes_by_content or may_hold_a_match(entry, selection)):
                objections[entry.path] = rulings
        reached = among(self._host, list(objections), selection)
        worst_first = sorted(
            (r for path in reached for r in objections[path]), key=lambda r: (not r.absolute, not r.hazard)
        )
        return _varied(worst_first) + self.paths.losses(kind, [path + selection.suffix for path in reached])

    def _linked_secrets(self, root: str, selection: Selection, links: list[str]) -> Iterator[Entry]:
        """A walk passes over files with ordinary names, which a link may make secrets."""
        secrets = self.paths.secret_links
        if self._places.project:
            secrets.search_before(selection.containing, self._places.project)
        for link in links:
            secrets.note(link)
        for target in secrets.links_by_target:
            if target != root and is_within(target, root) and not self._host.is_folder(target):
                if is_named(selection, os.path.basename(target)) and self._host.exists(target):
                    yield Entry(target, "file")
            elif is_within(target, root) or is_within(root, target):
                inner = target if is_within(target, root) else root
                yield from walk(self._host, inner, selection, "all")

    def _member(self, kind: Kind, entry: Entry, selection: Selection, seen: set[str]) -> Iterator[Ruling]:
        named = path = entry.path + selection.suffix
        if selection.reparsed and is_awkward(os.path.basename(entry.path)):
            yield Ruling(Rule.MISREAD_NAME, Kind.UNKNOWN, "ask", entry.path)
        descends = selection.links == "descend"
        if (entry.type == "link" and selection.links != "skip") or selection.suffix:
            path = self._host.real_paths(named, {}, follow=descends or kind not in (Kind.DELETE, Kind.MOVE))[0]
        is_folder = path != named and self._host.is_folder(path)
        if is_folder and descends and not selection.suffix:
            folder = self._folder(kind, path, named)
            yield folder
            if path not in seen and not folder.hazard:
                seen.add(path)
                yield from self._below(kind, path, selection, seen)
        elif not _is_search(kind, selection) or (path != named and not is_folder) or selection.suffix:
            yield self.paths.entry(kind, path, named)
        elif kind is Kind.READ and entry.type == "file" and (is_secret(path) or self.paths.secret_links.lead_to(path)):
            yield secret(kind, path)


def _is_only_opened_to_read(ruling: Ruling) -> bool:
    """Listing a folder to be read makes a new one in it no more of a hazard, unless tools load what appears there."""
    is_listed = ruling.rule is Rule.READ_ONLY and ruling.place is not None and ruling.place.source != DEFAULTS
    return is_listed and not LOADED_BY_TOOLS.search(ruling.path or "")


def _detail(kind: Kind, selection: Selection) -> Detail:
    if _is_search(kind, selection):
        return "notable"
    return "dotted" if kind in READS else "guarded"


def _is_search(kind: Kind, selection: Selection) -> bool:
    """A search answers only for secrets and for links, and not for every dotfile that it passes."""
    return kind is Kind.LIST or (kind is Kind.READ and selection.containing is not None)


def _varied(rulings: list[Ruling]) -> list[Ruling]:
    """A few under each rule, so that a setting which lifts one rule leaves the others in sight."""
    by_rule: dict[tuple[Kind, Rule], list[Ruling]] = {}
    for ruling in rulings:
        by_rule.setdefault((ruling.kind, ruling.rule), []).append(ruling)
    return [ruling for group in by_rule.values() for ruling in group[:_MOST_OBJECTIONS]]
