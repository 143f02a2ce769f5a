"""The effects of one call, and the disk as that call would leave it so far."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection
from itertools import takewhile
from typing import NamedTuple

from vannevar.host import Host, is_within
from vannevar.host.outputs import is_build_output
from vannevar.host.secrets import is_secret
from vannevar.model import limits
from vannevar.model.effects import FILE_KINDS, Area, Effect, Invocation, Kind, Links, Selection
from vannevar.shell import globs
from vannevar.shell.tree import DECLARATIONS
from vannevar.shell.values import (
    ANY,
    FOUND,
    NAME,
    NUMBER,
    SECRET,
    SILENT,
    UNKNOWN_OUTPUT,
    Globbed,
    Stream,
    is_found,
    is_known,
    shown,
    why_unknown,
)

INHERITED_SECRET = "uses a variable that may hold a secret"
_CHANGES = frozenset({Kind.WRITE, Kind.REPLACE, Kind.DELETE, Kind.MOVE})
_ON_THE_LINK_ITSELF = frozenset({Kind.DELETE, Kind.MOVE, Kind.STAGE})
_VERBS = {
    Kind.READ: "reads",
    Kind.LIST: "looks at",
    Kind.DELETE: "deletes",
    Kind.STAGE: "stages",
    Kind.MOVE: "moves",
    Kind.MODE: "changes",
}
_PRINTERS = frozenset({"echo", "printf", "set", *DECLARATIONS})
_FIRST_PIPE = 63


class Found(NamedTuple):
    """The paths that a search prints: `root`, or any selected entry below it."""

    root: str  # absolute
    selection: Selection
    relative_to: str | None  # they mean something else in any other working directory


class Trace:
    def __init__(self, host: Host, area: Callable[[str], Area]) -> None:
        self.host = host
        self.area = area
        self.effects: list[Effect] = []
        self.invocations: list[Invocation] = []
        self.moves: dict[str, list[str]] = {}  # a path, to the places whose entries may stand there by now
        self.made_folders: set[str] = set()
        self.sure_folders: set[str] = set()  # those of them that are there whichever way the shell came
        self.rewritten_trees: set[str] = set()  # folders in which git or an archive may have changed any file
        self.unsaved_trees: set[str] = set()  # folders into which work may have come that git no longer has
        self.pipes: dict[str, Stream] = {}
        self._changed: dict[str, dict[str, Kind]] = {}  # by folder, then by name
        self._edited: set[tuple[str, str]] = set()  # folders, each with a glob for files written below it
        self._with_new_mode: set[str] = set()
        self._revision = 0
        self._found: dict[Found, str] = {}
        self._searches: dict[str, Found] = {}
        self._steps = 0

    def step(self) -> None:
        self.host.check_time()
        self._steps += 1
        limits.check(self._steps, limits.COMMANDS, "commands")

    def revision(self) -> int:
        return self._revision

    def unknown(self, detail: str, origin: Invocation, value: str = "") -> None:
        if SECRET in value:
            self.uses_inherited_variable(origin)
        if not is_known(value):
            detail = f"{detail}, {why_unknown(value)}"
        self.effects.append(Effect(Kind.UNKNOWN, origin, detail, beyond_patterns=not is_known(value)))

    def uses_inherited_variable(self, origin: Invocation) -> None:
        """Printing one may show a secret. Any other use is merely unknown, unless its name gives it away."""
        if "".join(origin.argv[:1]) in _PRINTERS or "<<" in origin.text or names_a_secret(origin.text):
            self.effects.append(Effect(Kind.SECRET_READ, origin, INHERITED_SECRET))
        else:
            self.effects.append(
                Effect(Kind.UNKNOWN, origin, "uses a variable that it does not set", beyond_patterns=True)
            )

    def touch(self, effect: Effect, path: str, cwd: str) -> None:
        """Record `effect` at each place where `path` may lead."""
        if not path:
            return
        self.host.check_time()
        limits.check(len(path), limits.PATH_CHARACTERS, "characters in a path")
        if isinstance(path, Globbed):
            effect = effect._replace(wildcard=True)
        if path[0] == "~" and (path == "~" or path[1] == "/"):  # many programs expand it themselves
            self.touch(effect, self.host.home + path[1:], cwd)
        named = path if path[0] == "/" or is_found(path) else f"{cwd}/{path}"
        if path == "." and effect.kind not in _ON_THE_LINK_ITSELF:
            named = cwd
        if is_known(named):
            self._touch_known(effect, named)
        elif is_found(named) and (suffix := self._suffix(named, cwd if is_found(path) else None)) is not None:
            root, selection, _ = self._searches[named[0]]
            self._touch_known(effect._replace(selection=_within(selection, effect, suffix)), root)
        elif is_known(named.replace(NUMBER, "").replace(NAME, "")) and named[0] == "/":
            pattern = globs.escape(named).replace(NUMBER, "[0-9]*").replace(NAME, "*")
            for match in (*self.glob(pattern, "/"), named.replace(NUMBER, "0").replace(NAME, "x")):
                self._touch_known(effect, match)
        else:
            verb = _VERBS.get(effect.kind, "writes" if effect.kind in _CHANGES else "works in")
            detail = f"{verb} {shown(path)}, a path {why_unknown(named)}"
            unknown = effect._replace(kind=Kind.UNKNOWN, detail=detail, selection=None, beyond_patterns=True)
            self.effects.append(unknown._replace(inexcusable=effect.kind in _CHANGES))
            self._touch_known_ending(effect, named)
            if effect.kind not in _VERBS and effect.kind not in _CHANGES:
                self.effects.append(effect)

    def _touch_known_ending(self, effect: Effect, named: str) -> None:
        """In whatever folder it lies, a path may end in a secret's name, in git's files or in the client's."""
        ending = "/".join(reversed(list(takewhile(is_known, reversed(named.split("/"))))))
        path = os.path.normpath(f"/\u2026/{ending}")
        is_guarded = effect.kind in _CHANGES and re.search(r"/\.(git|claude)(/|$)", path)
        if is_guarded or (effect.kind in FILE_KINDS and effect.kind is not Kind.LIST and is_secret(path)):
            self.effects.append(effect._replace(path=path, named=path, selection=None))

    def _suffix(self, named: str, cwd: str | None) -> str | None:
        """The text that follows a search's result in a path, if the path can be judged."""
        relative_to = self._searches[named[0]].relative_to
        if relative_to and cwd and not (is_known(cwd) and self.real_paths(cwd) == self.real_paths(relative_to)):
            return None
        # Several results in one word name no file, so the first stands for them.
        suffix = named[1:].partition("\n")[0].removesuffix("/.")
        return suffix if is_known(suffix) and ".." not in suffix.split("/") else None

    def _touch_known(self, effect: Effect, named: str) -> None:
        follow = effect.kind not in _ON_THE_LINK_ITSELF or effect.selection is not None
        reals = self.host.real_paths(named, self.moves, follow)
        folder, _, name = named.rstrip("/").rpartition("/")
        if name not in ("", ".", "..") and (follow or len(reals) > 1) and not reals[0].endswith(named):
            named = f"{self.host.real_path(folder or '/').rstrip('/')}/{name}"
        else:
            named = reals[0]
        self.effects += [effect.at(real, named) for real in reals]
        trees = self.unsaved_trees if effect.kind in (Kind.DELETE, Kind.REPLACE) else ()
        if trees and any(is_within(reals[0], tree) and not is_build_output(reals[0][len(tree) :]) for tree in trees):
            self.effects.append(Effect(Kind.DISCARD, effect.origin, "may remove work that was just taken from a stash"))
        if self.moves and (effect.selection is not None or effect.kind in (Kind.DELETE, Kind.REPLACE)):
            self._touch_arrivals(effect, reals)
        if effect.kind is Kind.MODE:
            self._with_new_mode.update(real for real in reals if self.host.is_folder(real) or real in self.made_folders)
        elif effect.kind in _CHANGES and not effect.guess:
            for real in reals:
                self._note_change(real, effect)

    def _touch_arrivals(self, effect: Effect, roots: list[str]) -> None:
        """What was moved or linked into a tree is reached with it."""
        selection = effect.selection and effect.selection._replace(max_depth=None)
        for place, sources in self.moves.items():
            if any(place != root and is_within(place, root) for root in roots):
                for source in sources:
                    self.effects.append(
                        effect._replace(path=self.host.real_path(source), named=place, selection=selection)
                    )

    def _note_change(self, path: str, effect: Effect) -> None:
        kind, selection = effect.kind, effect.selection
        if selection and kind is Kind.WRITE and selection.names and not selection.suffix and self.host.is_folder(path):
            edited = {(path, name) for name in selection.names}
            self._revision += not edited <= self._edited
            self._edited |= edited
            return
        kind = Kind.REPLACE if selection else kind
        folder, _, name = path.rpartition("/")
        changes = self._changed.setdefault(folder or "/", {})
        if changes.get(name) in (None, Kind.WRITE) and changes.get(name) != kind:
            changes[name] = kind
            self._revision += 1

    def moved(self, source: str, destination: str) -> None:
        """Note that the real path `destination` may now lead to `source`."""
        sources = self.moves.setdefault(destination, [])
        if source not in sources and not is_within(source, destination):
            sources.append(source)
            self._revision += 1

    def made(self, folder: str) -> None:
        self.made_folders.add(folder)
        self.sure_folders.add(folder)

    def changed_names(self, folder: str) -> Collection[str]:
        return self._changed.get(folder, ())

    def was_changed(self, path: str) -> bool:
        """Whether the call has by now written this real path, or replaced a folder that holds it."""
        if not self._revision:
            return False
        folder, name = os.path.split(path)
        edited = (globs.matcher(glob, ignore_case=True) for root, glob in self._edited if is_within(path, root))
        if name in self.changed_names(folder) or any(names.fullmatch(name) for names in edited):
            return True
        while name:
            folder, name = os.path.split(folder)
            if self._changed.get(folder, {}).get(name, Kind.WRITE) is not Kind.WRITE:
                return True
        return False

    def real_paths(self, path: str) -> list[str]:
        return self.host.real_paths(path, self.moves)

    def enterable(self, folder: str) -> bool:
        if not is_known(folder):
            return False
        real, *others = self.real_paths(folder)
        if any(is_within(real, path) for path in self._with_new_mode):
            return False
        if others or real in self.sure_folders:
            return not others
        return os.access(f"{folder}/.", os.X_OK) and not (self._revision and self._was_removed(real))

    def _was_removed(self, folder: str) -> bool:
        changed = self._changed.get(os.path.dirname(folder), {}).get(os.path.basename(folder))
        return self.was_changed(folder) and changed is not Kind.WRITE

    def pipe(self, stream: Stream) -> str:
        path = f"/dev/fd/{_FIRST_PIPE + len(self.pipes)}"
        self.pipes[path] = stream
        return path

    def content(self, path: str) -> Stream:
        return SILENT if path == "/dev/null" else self.pipes.get(path, UNKNOWN_OUTPUT)

    def found(self, search: Found) -> str:
        """The hole that stands for a search's results."""
        if search not in self._found:
            if len(self._found) == len(FOUND):
                return ANY
            hole = self._found[search] = chr(FOUND[len(self._found)])
            self._searches[hole] = search
        return self._found[search]

    def search_behind(self, value: str) -> Found | None:
        return self._searches.get(value)

    def reparsed(self, value: str) -> str:
        searches = (
            {hole: self._searches[hole] for hole in set(value) & set(self._searches)} if not value.isascii() else {}
        )
        marked = {ord(hole): s._replace(selection=s.selection._replace(reparsed=True)) for hole, s in searches.items()}
        return value.translate({code: self.found(search) for code, search in marked.items()}) if marked else value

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
            self.host.check_time()
            reals = self.real_paths(os.path.join(cwd, prefix))
            names = {name for real in reals for name in (*self.host.names(real), *self.changed_names(real))}
            names |= {".", ".."} if self.host.is_bsd else set()  # bash before 5.2, as on macOS, matches these too
            found += (prefix + name for name in names - {""} if (dotted or name[0] != ".") and matches(name))
            limits.check(len(found), limits.GLOB_MATCHES, "matches of a glob")
        return found

    def _descendants(self, prefixes: list[str], cwd: str, follow: bool) -> list[str]:
        is_entered = self.host.is_folder if follow else self.host.is_real_folder
        found = list(prefixes)
        for prefix in found:
            found += (f"{path}/" for path in self._matches([prefix], "*", cwd) if is_entered(os.path.join(cwd, path)))
            limits.check(len(found), limits.GLOB_MATCHES, "matches of a glob")
        return found

    def _may_exist(self, path: str, cwd: str, as_folder: bool) -> bool:
        is_there = self.host.is_folder if as_folder else self.host.exists
        if not self._revision:
            return is_there(os.path.join(cwd, path))
        reals = self.host.real_paths(os.path.join(cwd, path), self.moves, follow=as_folder)
        return any(is_there(real) or self.was_changed(real) for real in reals)


def restores_from_git(argv: tuple[str, ...]) -> bool:
    """`git show HEAD:file > file` is `git restore` by other means."""
    return argv[:1] == ("git",) and not {"show", "cat-file"}.isdisjoint(argv) and any(":" in word for word in argv)


def names_a_secret(text: str) -> bool:
    """Whether shell text expands a variable whose name suggests a secret."""
    return bool(re.search(r"(?i)\$\{?\w*(KEY|TOKEN|SECRET|PASS|CRED|AUTH|DSN|UR[LI]|COOKIE|PRIVATE|_PAT\b)", text))


def _within(found: Selection, effect: Effect, suffix: str) -> Selection:
    """What an effect reaches when it is applied to each result of a search."""
    links: Links = "descend" if found.links == "descend" or suffix.startswith("/") else found.links
    if found.only == "any" and links == "skip" and effect.kind not in _ON_THE_LINK_ITSELF:
        links = "open"  # the search yields a link as it is, and the program then follows it
    own = effect.selection
    if own and own.max_depth != 0 and links == "open" and effect.kind not in _ON_THE_LINK_ITSELF:
        links = "descend"  # a recursive command enters a link that it is given by name
    if own is None or own.max_depth == 0 or (found.only == "files" and not suffix):
        containing = own.containing if own and own.containing else found.containing
        return found._replace(suffix=suffix, links=links, containing=containing, results=True)
    # A recursive command on each folder found reaches no more than it would from the root, links aside.
    return own._replace(
        links="descend" if links != "skip" else own.links, max_depth=None, hidden=True, reparsed=found.reparsed
    )
