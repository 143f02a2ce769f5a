"""The state of one analysis. It resolves each effect's path, logs the effect and notes what that changes."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from itertools import takewhile

from vannevar.commands.engine.losses.deletes import delete_at_run_time, swept_in_shared_folder
from vannevar.commands.engine.losses.git import git_loss
from vannevar.commands.engine.searches import ON_THE_LINK_ITSELF, Found, Searches, reached
from vannevar.commands.engine.state.effect_log import EffectLog
from vannevar.commands.engine.state.git_state import GitState
from vannevar.commands.engine.state.overlay import Overlay
from vannevar.commands.engine.state.written import WrittenFiles
from vannevar.host import Host
from vannevar.host.secrets import is_secret
from vannevar.model import limits
from vannevar.model.effects import (
    CHANGING_KINDS,
    FILE_KINDS,
    READING_KINDS,
    WRITING_KINDS,
    Area,
    Effect,
    Invocation,
    Kind,
    Selection,
)
from vannevar.shell import globs
from vannevar.shell.values import (
    FORGE_TOKEN,
    NAME,
    NUMBER,
    SECRET,
    Globbed,
    example,
    is_found,
    is_known,
    shown,
    why_unknown,
)

_VERBS = {
    Kind.READ: "reads",
    Kind.LIST: "looks at",
    Kind.WRITE: "writes",
    Kind.REPLACE: "writes",
    Kind.DELETE: "deletes",
    Kind.STAGE: "stages",
    Kind.MOVE: "moves",
    Kind.MODE: "changes",
}


class Recorder:
    def __init__(self, host: Host, area: Callable[[str], Area]) -> None:
        self.host = host
        self.area = area
        self.log = EffectLog()
        self.overlay = Overlay(host)
        self.git = GitState()
        self.searches = Searches()
        self.written = WrittenFiles(self.overlay)
        self.command = ""  # the whole shell text that is being analysed
        self._paths = 0

    def places(self, path: str, cwd: str, follow: bool = True) -> list[str]:
        """The real paths that a path may lead to by now; none where it is not known."""
        path = cwd if path == "." and follow else absolute(path, cwd)
        return self.overlay.real_paths(path, follow) if is_known(path) else []

    def add(self, effect: Effect) -> None:
        """Record an effect that has no path, or whose path is resolved."""
        if loss := git_loss(effect):
            effect = effect._replace(git_loss=loss)
        self.log.add(effect)
        self.git.note(effect)

    def unknown(self, detail: str, origin: Invocation, value: str = "") -> None:
        if FORGE_TOKEN in value:
            self.exposes_forge_token(origin)
        elif SECRET in value:
            self.uses_inherited_variable(origin)
        if not is_known(value):
            detail = f"{detail}, {why_unknown(value)}"
        self.add(Effect(Kind.UNKNOWN, origin, detail, beyond_patterns=not is_known(value)))

    def exposes_forge_token(self, origin: Invocation) -> None:
        self.add(Effect(Kind.SECRET_READ, origin, "may show or pass on GitHub's token", inexcusable=True))

    def uses_inherited_variable(self, origin: Invocation) -> None:
        from vannevar.commands.engine.inherited import use_of_inherited_variable  # few calls need it

        self.add(use_of_inherited_variable(origin, self.command))

    def touch(self, effect: Effect, path: str, cwd: str) -> None:
        """Record `effect` at each place where `path` may lead."""
        if not path:
            return
        self.host.check_time()
        self._paths += 1
        limits.check(self._paths, limits.PATHS, "paths")
        limits.check(len(path), limits.PATH_CHARACTERS, "characters in a path")
        if isinstance(path, Globbed):
            effect = effect._replace(wildcard=True)
        if path == "~" or path.startswith("~/"):  # many programs expand it themselves
            self.touch(effect, self.host.home + path[1:], cwd)
        named = path if path[0] == "/" or is_found(path) else f"{cwd}/{path}"
        if path == "." and effect.kind not in ON_THE_LINK_ITSELF:
            named = cwd
        search = self.searches.behind(named[0])
        if is_known(named):
            self._touch_known(effect, named)
        elif search and (suffix := self._suffix(search, named, cwd if is_found(path) else None)) is not None:
            self._touch_known(effect._replace(selection=self._reached(search, effect, suffix)), search.root)
        elif is_known(example(named)) and named[0] == "/":
            pattern = globs.escape(named).replace(NUMBER, "[0-9]*").replace(NAME, "*")
            swept = set(self.overlay.swept)
            matches = self.overlay.glob(pattern, "/")
            self.overlay.swept = swept  # the command has no wildcard here: it means just one of these
            for match in (*matches, example(named)):
                self._touch_known(effect, match)
        else:
            if effect.kind is Kind.DELETE and (hazard := delete_at_run_time(effect, path, cwd, self.area)):
                self.add(hazard)
            self._touch_unknown(effect, path, named)

    def _reached(self, search: Found, effect: Effect, suffix: str) -> Selection:
        selection = reached(search.selection, effect, suffix)
        # A plain write to a guarded file is judged on its own. A commit or a build may put a match there unseen.
        if effect.kind is Kind.WRITE and not self.log.kinds <= READING_KINDS | {Kind.WRITE}:
            return selection._replace(containing=None)
        return selection

    def _touch_unknown(self, effect: Effect, path: str, named: str) -> None:
        detail = f"{_VERBS.get(effect.kind, 'works in')} {shown(path)}, a path {why_unknown(named)}"
        unknown = effect._replace(kind=Kind.UNKNOWN, detail=detail, selection=None, beyond_patterns=True)
        self.add(unknown._replace(inexcusable=effect.kind in CHANGING_KINDS))
        self._touch_known_ending(effect, named)
        if effect.kind not in FILE_KINDS:
            self.add(effect)

    def _touch_known_ending(self, effect: Effect, named: str) -> None:
        """In whatever folder it lies, a path may end in a secret's name, in git's files or in the client's."""
        ending = "/".join(reversed(list(takewhile(is_known, reversed(named.split("/"))))))
        path = os.path.normpath(f"/\u2026/{ending}")
        is_guarded = effect.kind in CHANGING_KINDS and re.search(r"/\.(git|claude)(/|$)", path)
        if is_guarded or (effect.kind in FILE_KINDS and effect.kind is not Kind.LIST and is_secret(path)):
            self.add(effect._replace(path=path, named=path, selection=None))

    def _suffix(self, search: Found, named: str, cwd: str | None) -> str | None:
        """The text that follows a search's result in a path, if the path can be judged."""
        if search.relative_to and cwd:
            real_paths = self.overlay.real_paths
            if not is_known(cwd) or real_paths(cwd) != real_paths(search.relative_to):
                return None
        # Several results in one word name no file, so the first stands for them.
        suffix = named[1:].partition("\n")[0].removesuffix("/.")
        return suffix if is_known(suffix) and ".." not in suffix.split("/") else None

    def _touch_known(self, effect: Effect, named: str) -> None:
        follow = effect.kind not in ON_THE_LINK_ITSELF or effect.selection is not None
        reals = self.overlay.real_paths(named, follow)
        folder, _, name = named.rstrip("/").rpartition("/")
        if name not in ("", ".", "..") and (follow or len(reals) > 1) and not reals[0].endswith(named):
            named = f"{self.host.real_path(folder or '/').rstrip('/')}/{name}"
        else:
            named = reals[0]
        for real in reals:
            self._add_resolved(effect._replace(path=real, named=named))
        destroys = effect.kind in (Kind.DELETE, Kind.REPLACE)
        if destroys and self.git.may_hold_unsaved_work(reals[0]):
            self.add(Effect(Kind.DISCARD, effect.origin, "may remove work that was just taken from a stash"))
        if destroys or effect.selection is not None:
            self._touch_arrivals(effect, reals)
        for real in reals:
            self.overlay.note(effect, real)

    def _add_resolved(self, effect: Effect) -> None:
        self.add(effect)
        if effect.path in self.written.run_as_written and effect.kind in WRITING_KINDS:
            # In a loop or a pipeline, this may happen before the script runs.
            detail = "changes a script that it also runs"
            self.add(Effect(Kind.UNKNOWN, effect.origin, detail, guess=effect.guess, beyond_patterns=True))
        is_scratch_delete = effect.kind in (Kind.DELETE, Kind.REPLACE) and self.area(effect.path or "/") == "scratch"
        if is_scratch_delete:
            hazard = swept_in_shared_folder(effect, self.overlay.swept, self.command, self.host)
            if hazard:
                self.add(hazard)

    def _touch_arrivals(self, effect: Effect, roots: list[str]) -> None:
        """What was moved or linked into a tree is reached with it."""
        selection = effect.selection and effect.selection._replace(max_depth=None)
        for root in roots:
            for place, source in self.overlay.arrivals_below(root):
                self._add_resolved(effect._replace(path=self.host.real_path(source), named=place, selection=selection))


def absolute(path: str, cwd: str) -> str:
    return path if path[:1] == "/" or is_found(path) else f"{cwd.removesuffix('/')}/{path}"
