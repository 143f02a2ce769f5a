"""Finds the files below a folder that the client's deny or ask rules cover, and that an effect would reach."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from vannevar.clients.claude.path_rules import PathList
from vannevar.host import Host
from vannevar.host.git import find_repository, is_tracked
from vannevar.host.outlines import Listing
from vannevar.host.trees import DEPENDENCY_FOLDERS, Entry, listing, walk
from vannevar.model.effects import Selection
from vannevar.policy.reach import among, may_hold_a_match
from vannevar.shell import globs

_MOST_FILES_READ = 300
_MOST_REMEMBERED = 40_000
# The covered names in a folder hold for as long as `listing` hands out the same object for it.
_remembered: dict[tuple[PathList, str], tuple[Listing, frozenset[str]]] = {}


def covered_below(host: Host, root: str, selection: Selection, covered: PathList) -> list[str]:
    """The covered paths that the selection reaches. Past a limit on their number, a search's pattern is not tried."""
    if selection.containing is not None and not selection.containing.patterns:
        return []
    entries = list(islice(_covered_entries(host, root, selection, covered, {root}), _MOST_FILES_READ + 1))
    if len(entries) > _MOST_FILES_READ:
        return [entry.path for entry in entries]
    return among(host, [entry.path for entry in entries if may_hold_a_match(entry, selection)], selection)


def _covered_entries(host: Host, root: str, selection: Selection, covered: PathList, seen: set[str]) -> Iterator[Entry]:
    if selection.suffix:  # it leads anywhere below or beside an entry
        for entry in walk(host, root, selection, "all"):
            if covered.rule_for(path := host.real_path(entry.path + selection.suffix)):
                yield Entry(path, "file")
        return
    yield from _covered_in_place(host, root, selection, covered)
    if selection.links == "skip":
        return
    for link in walk(host, root, selection):
        target = host.real_path(link.path) if link.type == "link" else root
        if target in seen:
            continue
        seen.add(target)
        if not host.is_folder(target):
            if covered.rule_for(target):
                yield Entry(target, "file")
        elif selection.links == "descend":
            yield from _covered_entries(host, target, selection, covered, seen)


def _covered_in_place(host: Host, root: str, selection: Selection, covered: PathList) -> Iterator[Entry]:
    """Follows no link, and lists only the folders that may hold something covered."""
    pruned = [globs.matcher(name).fullmatch for name in selection.excluded_folders if globs.is_exact(name)]
    pending = [(root, 1, bool(covered.rule_for(root)))]
    while pending:
        host.check_time()
        folder, depth, is_covered = pending.pop()
        entries = listing(folder)
        names = frozenset() if is_covered else _covered_names(folder, entries, covered)
        if is_covered or names:
            selected = walk(host, folder, selection._replace(max_depth=1), "all")
            yield from (entry for entry in selected if covered.rule_for(entry.path))
        if depth == selection.max_depth:
            continue
        for name in entries.folders:
            path = f"{folder.rstrip('/')}/{name}"
            if (name[0] == "." and not selection.hidden) or any(matches(name) for matches in pruned):
                continue
            if is_covered or name in names:
                if is_covered or _is_entered(host, path, selection):
                    pending.append((path, depth + 1, True))
            elif covered.leads_to_one(path) or (covered.may_match_below(path) and not _is_foreign(name)):
                pending.append((path, depth + 1, False))


def _covered_names(folder: str, entries: Listing, covered: PathList) -> frozenset[str]:
    known = _remembered.get((covered, folder))
    if known and known[0] is entries:
        return known[1]
    whole = listing(folder, whole=True)
    every_name = (*whole.files, *whole.links, *whole.folders)
    names = frozenset(name for name in every_name if covered.rule_for(f"{folder.rstrip('/')}/{name}"))
    if len(_remembered) >= _MOST_REMEMBERED:
        _remembered.clear()
    _remembered[covered, folder] = (entries, names)
    return names


def _is_entered(host: Host, folder: str, selection: Selection) -> bool:
    if selection.among == "tracked":
        return is_tracked(host, folder) or not find_repository(host, folder)
    return bool(among(host, [folder], selection))


def _is_foreign(name: str) -> bool:
    """A wildcard is not followed into other people's code, which can be huge."""
    return name in DEPENDENCY_FOLDERS or name == ".git"
