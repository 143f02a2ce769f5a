"""What Python's file functions and `Path` methods do to the disk."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Hashable
from pathlib import PurePosixPath

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.results import folder_of, name_of
from vannevar.commands.languages.python.handles import Handles
from vannevar.commands.languages.python.texts import as_paths, combined, text_of
from vannevar.commands.languages.python.values import (
    DATA,
    MOST_ALTERNATIVES,
    STREAM,
    Handle,
    Heap,
    Value,
    Walked,
    one,
    union,
)
from vannevar.model.effects import Kind, Selection
from vannevar.shell.values import ANY, is_found, is_known, is_unbounded

_WILDCARD = re.compile(r"[*?\[]")


class Files:
    def __init__(self, call: Call, heap: Heap) -> None:
        self._call = call
        self._heap = heap
        self.touched: dict[tuple[Kind, str, Selection | None], None] = {}
        self.lost_trees: set[str] = set()  # deleted, at a place that is not known
        self.handles = Handles(heap)
        self.folder = ""  # where `os.chdir` has led, in a program that is refused for it

    def finish(self) -> None:
        for path in sorted(self.handles.empty_paths()):
            if not is_known(path) or self._call.exists(path):
                self.touch(Kind.REPLACE, one(path))

    def touch(self, kind: Kind, paths: Value, selection: Selection | None = None) -> Value:
        for path in sorted(map(text_of, paths)) or [ANY]:
            path = os.path.join(self.folder, path)
            if is_unbounded(path):
                self._heap.refuse("uses a path that is known only at run time")
            else:
                self.touched[kind, path or ".", selection] = None
                if kind is Kind.READ and path in self.handles.empty_paths():  # it is read after it was emptied
                    self.touched[Kind.REPLACE, path, None] = None
        return DATA

    def open(self, site: Hashable, paths: Value, modes: Value) -> Value:
        for mode in map(text_of, modes):
            if not is_known(mode):
                self._heap.refuse("opens a file in a mode that is known only at run time")
            if "r" in mode or "+" in mode or not is_known(mode):
                self.touch(Kind.READ, paths)
            if set(mode) - set("rbtU"):
                self.touch(Kind.WRITE, paths)
        if all(set(text_of(mode)) <= set("rbtU") for mode in modes):
            return one(STREAM)
        handles = [Handle(site, text_of(path)) for path in paths]
        for handle in handles:
            self.handles.opened(handle, clears=all("w" in text_of(mode) for mode in modes))
        return frozenset(handles) or DATA

    def write(self, paths: Value, content: Value) -> Value:
        return self.touch(Kind.REPLACE if self.handles.is_blank(content) else Kind.WRITE, paths)

    def delete(self, paths: Value, is_tree: bool) -> Value:
        if is_tree:
            self.lost_trees.update(filter(is_unbounded, (os.path.join(self.folder, text_of(path)) for path in paths)))
        return self.touch(Kind.DELETE, paths)

    def move(self, sources: Value, destinations: Value) -> None:
        self.touch(Kind.MOVE, sources)
        self._put(sources, destinations)

    def copy(self, sources: Value, destinations: Value) -> Value:
        self.touch(Kind.READ, sources)
        return self._put(sources, destinations)

    def _put(self, sources: Value, destinations: Value) -> Value:
        # The program itself may have made a folder there by then.
        files = frozenset(path for path in destinations if not self._call.is_folder(text_of(path)))
        folders = frozenset(p for p in destinations if p not in files or not self._call.exists(text_of(p)))
        return self.touch(Kind.REPLACE, files | self.join(folders, combined(os.path.basename, sources)))

    def make_folder(self, paths: Value) -> Value:
        if any(".." in text_of(path).split("/")[1:] for path in paths):
            self._heap.refuse("makes each folder along a path that turns back")
        there = frozenset(path for path in paths if self._call.is_folder(text_of(path)))
        for kind, group in ((Kind.LIST, there), (Kind.WRITE, paths - there)):
            if group or not paths:
                self.touch(kind, group)
        return DATA

    def join(self, *parts: Value) -> Value:
        names = [name for name in parts[1] if isinstance(name, Walked)] if len(parts) == 2 else []
        if names and len(names) == len(parts[1]) and {name.folder for name in names} == set(map(text_of, parts[0])):
            return union(map(self._walked, names))
        return combined(os.path.join, *parts, holes=True) if parts else one(".")

    def _walked(self, name: Walked) -> Value:
        search = self._call.searches.behind(name.folder)
        if not search:
            return DATA
        return one(self._call.found(search.root, search.selection._replace(only="any", names=name.names)))

    def part(self, name: str, paths: Value) -> Value:
        """`parent`, `name`, `stem` or `suffix`."""
        found = {text for text in map(text_of, paths) if is_found(text)}
        others = frozenset(path for path in paths if text_of(path) not in found)
        parts = combined(lambda path: str(getattr(PurePosixPath(path), name)), others)
        of_result = {"parent": folder_of, "name": name_of, "stem": name_of}.get(name, lambda call, path: ANY)
        parts |= combined(str, frozenset(of_result(self._call, path) for path in found), holes=True)
        return as_paths(parts) if name == "parent" else parts

    def absolute(self, paths: Value) -> Value:
        return self._unless_found(paths, lambda path: os.path.normpath(self._call.absolute(path)))

    def real(self, paths: Value) -> Value:
        def resolved(path: str) -> str:
            places = self._call.places(path)
            return places[0] if len(places) == 1 else ANY

        return combined(resolved, paths)

    def expanded(self, paths: Value) -> Value:
        def expand(path: str) -> str:
            user, slash, rest = path.partition("/")
            return self._call.host.home + slash + rest if user == "~" else ANY if user.startswith("~") else path

        return self._unless_found(paths, expand)

    def _unless_found(self, paths: Value, function: Callable[[str], str]) -> Value:
        """Another spelling of what a search found is still what it found."""
        found = frozenset(text for text in map(text_of, paths) if is_found(text))
        return found | combined(function, frozenset(path for path in paths if text_of(path) not in found))

    def names(self, folders: Value) -> Value:
        """The entries of some folders, and a stand-in so that a loop over an empty one is still judged."""
        self.touch(Kind.LIST, folders)
        places = [self._call.places(text_of(folder) or ".") for folder in folders]
        names = {name for group in places for place in group for name in self._call.overlay.names(place)}
        is_listed = all(places) and len(names) < MOST_ALTERNATIVES and all(map(is_known, names))
        return frozenset(names or ["x"]) if is_listed else DATA

    def glob(self, patterns: Value, hidden: bool) -> Value:
        return union(self._matches(text_of(pattern), hidden) for pattern in patterns)

    def _matches(self, pattern: str, hidden: bool) -> Value:
        parts = pattern.split("/")
        first = next((index for index, part in enumerate(parts) if _WILDCARD.search(part)), None)
        if first is None:
            self.touch(Kind.LIST, one(pattern))
            return one(pattern)
        root, wild = "/".join(parts[:first]) or ("/" if first else "."), parts[first:]
        if not is_known(pattern) or ".." in wild:
            return self._heap.refuse("matches a pattern that may lead anywhere")
        selection = Selection(
            names=() if re.search(r"[\[\\]|^\.?$", wild[-1]) else (wild[-1],),
            hidden=hidden or any(part.startswith((".", "[")) for part in wild),
            links="descend" if wild[1:] or wild == ["**"] else "skip",
            max_depth=None if "**" in wild else len(wild),
        )
        self.touch(Kind.LIST, one(root), selection)
        return one(self._call.found(root, selection))

    def children(self, folders: Value, patterns: Value) -> Value:
        if any(_WILDCARD.search(text_of(folder)) for folder in folders):  # such as app/[id], which is no pattern
            return as_paths(self._heap.refuse("searches a folder whose name looks like a pattern"))
        return as_paths(self.glob(self.join(folders, patterns), hidden=True))

    def walk(self, site: Hashable, roots: Value) -> Value:
        self.touch(Kind.LIST, roots, Selection())
        rows = []
        for root in map(text_of, roots):
            folder = self._call.found(root, Selection(only="folders"))
            names = one(Walked(folder))
            subfolders = self._heap.listing((site, root, "folders"), names)
            if self._heap.items(subfolders) != names:  # the walk goes on into whatever this list holds
                self._heap.refuse("may steer os.walk elsewhere")
            rows.append(self._heap.row((site, root), one(folder), subfolders, self._heap.listing((site, root), names)))
        return self._heap.listing(site, union(rows))


def renamed(paths: Value, names: Value, keeps_stem: bool) -> Value:
    """`with_suffix` and `with_name`."""

    def rename(text: str, name: str) -> str:
        path = PurePosixPath(text)
        return str(path.parent / (path.stem + name if keeps_stem else name))

    return as_paths(combined(rename, paths, names))
