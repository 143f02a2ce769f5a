"""Which of the entries below a folder an effect really reaches."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from vannevar.host import Host, read_bytes
from vannevar.host.git import Repository, by_work_tree, find_repository, is_tracked
from vannevar.host.search import may_match
from vannevar.host.trees import DEPENDENCY_FOLDERS, Entry, Listing, is_awkward, listing, walk
from vannevar.model.effects import Selection
from vannevar.policy.paths import IN_GIT
from vannevar.shell import globs

_MOST_FILES_READ = 300
_MOST_REMEMBERED = 40_000


class Covered(Protocol):
    """A set of paths, such as those that a client's deny rules name. A folder in it stands for all that it holds."""

    def rule_for(self, path: str) -> object: ...

    def leads_to_one(self, folder: str) -> bool: ...

    def may_match_below(self, folder: str) -> bool: ...


# The covered names in a folder hold for as long as `listing` hands out the same object for it.
_remembered: dict[tuple[Covered, str], tuple[Listing, frozenset[str]]] = {}


def among(host: Host, paths: list[str], selection: Selection) -> list[str]:
    """Those that a command which heeds git's lists would reach."""
    if selection.among == "all":
        return paths
    passed_over: set[str] = set()
    for root, group in by_work_tree(host, paths).items():
        if root is None:
            continue
        passed_over.update(filter(IN_GIT.search, group))
        repository, listed = Repository(host, root), [path for path in group if path not in passed_over]
        if selection.among == "tracked":
            passed_over |= set(listed) - repository.tracked(listed)
        else:
            passed_over |= repository.ignored(listed)
    return [path for path in paths if path not in passed_over]


def may_hold_a_match(entry: Entry, selection: Selection) -> bool:
    if selection.containing is None or entry.type != "file" or selection.suffix:
        return True
    if selection.reparsed and is_awkward(os.path.basename(entry.path)):
        return True
    try:
        # Dropping NULs lets UTF-16 text match too.
        return may_match(selection.containing, read_bytes(entry.path).decode(errors="replace").replace("\0", ""))
    except OSError:
        return bool(selection.containing.patterns)


def covered_below(host: Host, root: str, selection: Selection, covered: Covered) -> list[str]:
    """The covered paths that the selection reaches. Past a limit on their number, a search's pattern is not tried."""
    if selection.containing is not None and not selection.containing.patterns:
        return []
    entries = list(islice(_covered_entries(host, root, selection, covered, {root}), _MOST_FILES_READ + 1))
    if len(entries) > _MOST_FILES_READ:
        return [entry.path for entry in entries]
    return among(host, [entry.path for entry in entries if may_hold_a_match(entry, selection)], selection)


def _covered_entries(host: Host, root: str, selection: Selection, covered: Covered, seen: set[str]) -> Iterator[Entry]:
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


def _covered_in_place(host: Host, root: str, selection: Selection, covered: Covered) -> Iterator[Entry]:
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


def _covered_names(folder: str, entries: Listing, covered: Covered) -> frozenset[str]:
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
