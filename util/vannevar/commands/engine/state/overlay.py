"""The disk as the call would leave it so far: what is there now, with the call's own changes laid over it.

Paths are real and absolute unless a method says otherwise.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection

from vannevar.host import Host, is_within
from vannevar.host.trees import up_to
from vannevar.model import limits
from vannevar.model.effects import CHANGING_KINDS, Effect, Kind
from vannevar.shell import globs
from vannevar.shell.values import is_known


class Overlay:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.revision = 0  # grows whenever the call is found to change another file
        self.moves: dict[str, list[str]] = {}  # a path, to the places whose entries may stand there by now
        self.made_folders: set[str] = set()
        self.sure_folders: set[str] = set()  # those of them that are there whichever way the shell came
        self.rewritten_trees: set[str] = set()  # folders in which git or an archive may have changed any file
        self.swept: set[str] = set()  # folders in which a wildcard has matched
        self._holding_moves = {"/"}  # the folders above the keys of `moves`
        self._changed: dict[str, dict[str, Kind]] = {}  # by folder, then by name
        self._edited: set[tuple[str, str]] = set()  # folders, each with a glob for files written below it
        self._with_new_mode: set[str] = set()
        self._writes: Counter[str] = Counter()

    # What the call does

    def note(self, effect: Effect, path: str) -> None:
        if effect.kind is Kind.MODE and self.is_folder(path):
            self._with_new_mode.add(path)
        elif effect.kind in CHANGING_KINDS and not effect.guess:
            self._writes[path] += 1
            self._note_change(path, effect)

    def _note_change(self, path: str, effect: Effect) -> None:
        kind, selection = effect.kind, effect.selection
        if selection and kind is Kind.WRITE and selection.names and not selection.suffix and self._host.is_folder(path):
            edited = {(path, name) for name in selection.names}
            if not edited <= self._edited:
                self._edited |= edited
                self.revision += 1
            return
        kind = Kind.REPLACE if selection else kind
        folder, _, name = path.rpartition("/")
        changes = self._changed.setdefault(folder or "/", {})
        if changes.get(name) in (None, Kind.WRITE) and changes.get(name) != kind:
            changes[name] = kind
            self.revision += 1

    def moved(self, source: str, destination: str) -> None:
        """Note that the real path `destination` may now lead to `source`."""
        sources = self.moves.setdefault(destination, [])
        self._holding_moves.update(up_to(os.path.dirname(destination), "/"))
        if source not in sources and not is_within(source, destination):
            sources.append(source)
            self.revision += 1

    def made(self, folder: str) -> None:
        self.made_folders.add(folder)
        self.sure_folders.add(folder)

    def removed(self, path: str) -> None:
        """A folder that the call made at this path, or below it, may now be gone, so that a `cd` to it fails."""
        self.made_folders -= {folder for folder in self.made_folders if is_within(folder, path)}
        self.sure_folders &= self.made_folders

    # What is there by now

    def is_folder(self, path: str) -> bool:
        return self._host.is_folder(path) or path in self.made_folders

    def names(self, folder: str) -> list[str]:
        return [*self._host.names(folder), *self.changed_names(folder)]

    def changed_names(self, folder: str) -> Collection[str]:
        return self._changed.get(folder, ())

    def changed_paths(self) -> list[str]:
        """All that the call has changed by now. Files that are known only by a glob end in that."""
        named = [os.path.join(folder, name) for folder, names in self._changed.items() for name in names]
        return named + [os.path.join(folder, glob) for folder, glob in self._edited]

    def was_changed(self, path: str) -> bool:
        """Whether the call has by now written this real path, or replaced a folder that holds it."""
        if not self.revision:
            return False
        folder, name = os.path.split(path)
        return name in self.changed_names(folder) or self._was_changed_with_others(path)

    def arrivals_below(self, folder: str) -> list[tuple[str, str]]:
        """Each path in a folder to which something was moved or linked, with where that came from."""
        if folder not in self._holding_moves:
            return []
        places = (place for place in self.moves if place != folder and is_within(place, folder))
        return [(place, source) for place in places for source in self.moves[place]]

    def was_written_once(self, path: str) -> bool:
        """Whether a single write is all that the call may have done to this file."""
        return self._writes[path] == 1 and not self._was_changed_with_others(path) and not self.may_be_rewritten(path)

    def _was_changed_with_others(self, path: str) -> bool:
        folder, name = os.path.split(path)
        edited = (globs.matcher(glob, ignore_case=True) for root, glob in self._edited if is_within(path, root))
        if any(names.fullmatch(name) for names in edited):
            return True
        while name:
            folder, name = os.path.split(folder)
            if self._changed.get(folder, {}).get(name, Kind.WRITE) is not Kind.WRITE:
                return True
        return False

    def may_be_rewritten(self, path: str) -> bool:
        return any(is_within(path, tree) for tree in self.rewritten_trees)

    def real_paths(self, path: str, follow: bool = True) -> list[str]:
        """Where an absolute path may lead."""
        return self._host.real_paths(path, self.moves, follow)

    def enterable(self, folder: str) -> bool:
        """Whether `cd` to an absolute path is sure to succeed."""
        if not is_known(folder):
            return False
        real, *others = self.real_paths(folder)
        if any(is_within(real, path) for path in self._with_new_mode):
            return False
        if others or real in self.sure_folders:
            return not others
        return self._host.can_enter(folder) and not (self.revision and self._was_removed(real))

    def _was_removed(self, folder: str) -> bool:
        changed = self._changed.get(os.path.dirname(folder), {}).get(os.path.basename(folder))
        return self.was_changed(folder) and changed is not Kind.WRITE

    def glob(self, pattern: str, cwd: str) -> list[str]:
        """The names that a shell would find, now or after the call's own changes; `**` counts as zsh reads it."""
        paths = ["/" if pattern.startswith("/") else ""]
        *folders, last = re.split("/+", pattern.lstrip("/"))
        for component in folders:
            matches = [f"{path}/" for path in self._matches(paths, component, cwd)]
            if component in ("**", "***"):
                matches += self._descendants(paths, cwd, follow=component == "***")
            paths = [path for path in dict.fromkeys(matches) if self._may_exist(path, cwd, as_folder=True)]
        return sorted(path for path in self._matches(paths, last, cwd) if self._may_exist(path, cwd, as_folder=False))

    def _matches(self, prefixes: list[str], component: str, cwd: str) -> list[str]:
        if not globs.has_wildcard(component):
            return [prefix + globs.unescape(component) for prefix in prefixes]
        matches = globs.matcher(component).fullmatch
        dotted = globs.unescape(component).startswith(".")
        found: list[str] = []
        for prefix in prefixes:
            self._host.check_time()
            reals = self.real_paths(os.path.join(cwd, prefix))
            names = {name for real in reals for name in self.names(real)}
            names |= {".", ".."} if self._host.is_bsd else set()  # bash before 5.2, as on macOS, matches these too
            found += (prefix + name for name in names - {""} if (dotted or name[0] != ".") and matches(name))
            self.swept.update(reals)
            limits.check(len(found), limits.GLOB_MATCHES, "matches of a glob")
        return found

    def _descendants(self, prefixes: list[str], cwd: str, follow: bool) -> list[str]:
        is_entered = self._host.is_folder if follow else self._host.is_real_folder
        found = list(prefixes)
        for prefix in found:
            found += (f"{path}/" for path in self._matches([prefix], "*", cwd) if is_entered(os.path.join(cwd, path)))
            limits.check(len(found), limits.GLOB_MATCHES, "matches of a glob")
        return found

    def _may_exist(self, path: str, cwd: str, as_folder: bool) -> bool:
        is_there = self._host.is_folder if as_folder else self._host.exists
        if not self.revision:
            return is_there(os.path.join(cwd, path))
        reals = self.real_paths(os.path.join(cwd, path), follow=as_folder)
        return any(is_there(real) or self.was_changed(real) for real in reals)
