"""Works out what each call destroyed, by comparing what stood at a path before it with what was next seen there."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from vannevar.host import Host, HostError, is_within
from vannevar.host.git import Repository
from vannevar.host.outputs import is_build_output, is_output
from vannevar.host.trees import up_to
from vannevar.undo.committed import committed_files
from vannevar.undo.records import Ending, Record, State, Tree, Version, is_same, stamp_of
from vannevar.undo.saving import content_of
from vannevar.undo.status import status_of
from vannevar.undo.store import Damaged, Store, digest_of
from vannevar.undo.survey import reason_for

# How long a call is taken to have run where no later call of its session tells.
_NAMED_NANOSECONDS = 2 * 10**9
_OPAQUE_NANOSECONDS = 60 * 10**9


class Loss(NamedTuple):
    path: str
    before: Version
    after: State
    now: State
    is_minor: bool = False  # no reason to choose this call: lines were only added, git has it, it is build output
    is_late: bool = False  # it changed only after the call had ended, so probably by another hand
    is_edited_since: bool = False
    was_restored: bool = False

    @property
    def is_back(self) -> bool:
        return is_same(self.before, self.now)


class History:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.store = Store(host)
        entries = self.store.entries()
        self.records = [entry for entry in entries if isinstance(entry, Record)]
        self._positions = {record.id: position for position, record in enumerate(self.records)}
        self._endings = {entry.id: entry for entry in entries if isinstance(entry, Ending)}
        self._from_git: dict[str, bytes] = {}
        self._now: dict[str, State] = {}

    def latest_loss(self, records: Iterable[Record]) -> tuple[Record, list[Loss]] | None:
        """The first of the calls that lost something which is not back; failing that, the first that changed a file."""
        fallback = None
        for record in records:
            if record.call.undoes:
                continue
            losses = [loss for loss in self.losses(record) if not (loss.is_back or loss.was_restored or loss.is_late)]
            if any(not loss.is_minor for loss in losses):
                return record, losses
            if losses and not fallback:
                fallback = record, losses
        return fallback

    def losses(self, record: Record) -> list[Loss]:
        """Each saved path that was different when it was next seen."""
        later = self.records[self._positions[record.id] + 1 :]
        if later and later[0].pages == record.pages and later[0].trees == record.trees:
            return []
        states = self.store.states(record)
        clean = self._changed_clean_files(record, states, later)
        saved = {path: state for path, state in (states | clean).items() if isinstance(state, Version)}
        afterwards = self._next_seen(saved, later)
        restored = {path for other in later if other.call.undoes == record.id for path in self.store.states(other)}
        return [
            self._loss(record, path, before, afterwards[path], path in clean, path in restored)
            for path, before in sorted(saved.items())
            if not _is_kept(before, afterwards[path], path in clean)
        ]

    def as_before(self, record: Record, paths: Iterable[str]) -> list[Loss]:
        """Every version that the record has at or below the paths, whoever has changed the file since."""
        wanted, states = list(paths), self.store.states(record)
        found = {loss.path: loss for loss in self.losses(record)}
        unlisted = [path for path in wanted if path not in states and path not in found]
        for path, state in (states | self._unlisted(record, states, unlisted)).items():
            if isinstance(state, Version) and path not in found and any(is_within(path, top) for top in wanted):
                now = self.now(path)
                found[path] = Loss(path, state, after=now, now=now, is_edited_since=True)
        return [loss for path, loss in sorted(found.items()) if any(is_within(path, top) for top in wanted)]

    def content(self, version: Version) -> bytes:
        """Raises Damaged."""
        return self._from_git[version.digest] if version.digest in self._from_git else self.store.get(version.digest)

    def now(self, path: str, known: Version | None = None) -> State:
        if path not in self._now:
            self._now[path] = state_on_disk(path, known)
        return self._now[path]

    def _loss(self, record: Record, path: str, before: Version, after: State, is_clean: bool, restored: bool) -> Loss:
        now = self.now(path, before)
        ending = self._endings.get(record.id)
        allowance = _OPAQUE_NANOSECONDS if record.call.is_opaque else _NAMED_NANOSECONDS
        ended = ending.time if ending else record.time + allowance
        is_newer = isinstance(after, Version) and after.modified > ended
        is_late = is_newer and ending is not None and path not in ending.changed
        is_minor = (
            before.is_folder
            or (after is None and ending is not None and _was_deleted_later(path, ending, is_clean))
            or (is_clean and after is not None)
            or is_made_by_a_build(self.host, path, record.call.project)
            or any(is_within(path, moved) for moved in record.call.moves)
            or self._only_grew(path, before, after)
        )
        is_edited = now is not None and (is_newer or not is_same(after, now))
        return Loss(path, before, after, now, is_minor, is_late, is_edited, restored)

    def _only_grew(self, path: str, before: Version, after: State) -> bool:
        if not isinstance(after, Version) or stat.S_IFMT(before.mode) != stat.S_IFMT(after.mode):
            return False
        try:
            newer = content_of(path, os.lstat(path)) if is_same(after, self.now(path)) else self.content(after)
            remaining = iter(newer.splitlines())  # `in` consumes it, so the old lines must come in their order
            return all(line in remaining for line in self.content(before).splitlines())
        except (OSError, Damaged):
            return False

    def _next_seen(self, saved: dict[str, Version], later: list[Record]) -> dict[str, State]:
        seen: dict[str, State] = {}
        pending = set(saved)
        for record in later:
            if not pending:
                break
            states = self.store.states(record)
            unlisted = [path for path in pending if path not in states and not saved[path].is_folder]
            found = {path: states[path] for path in pending if path in states}
            if record.trees:
                found |= self._unlisted(record, states, unlisted)
            seen |= {path: state for path, state in found.items() if not isinstance(state, str)}
            pending -= seen.keys()
            if record.trees:  # which does not list the folders that git knows
                folders = {path for path in pending if saved[path].is_folder and record.tree_of(path)}
                seen |= {path: self.now(path) for path in folders}
                pending -= folders
        return seen | {path: self.now(path, saved[path]) for path in pending}

    def _unlisted(self, record: Record, states: dict[str, State], paths: Iterable[str]) -> dict[str, State]:
        """What stood at paths that the record does not list, for those of them that its survey would have found."""
        gaps = [path for path, state in states.items() if not isinstance(state, Version)]
        by_tree: dict[Tree, list[str]] = {}
        for path in paths:
            if (tree := record.tree_of(path)) and not any(is_within(path, gap) for gap in gaps):
                by_tree.setdefault(tree, []).append(path)
        found: dict[str, State] = {}
        for tree, group in by_tree.items():
            with suppress(HostError):  # the repository or the commit is gone
                committed = dict(self._committed(tree, group))
                found |= {path: None for path in group if not is_build_output(path[len(tree.folder) :])} | committed
        return found

    def _committed(self, tree: Tree, paths: list[str]) -> Iterator[tuple[str, State]]:
        if not tree.commit:
            return
        for path, mode, content in committed_files(self.host, tree, paths):
            if content is None:
                yield path, "it goes through a git filter; use `git restore`"
            else:
                digest = digest_of(content)
                self._from_git[digest] = content
                yield path, Version(mode, digest)

    def _changed_clean_files(self, record: Record, states: dict[str, State], later: list[Record]) -> dict[str, State]:
        """The committed versions of files that were clean before the call, and not when git was next asked."""
        suspects: set[str] = set()
        for tree in record.trees:
            if not tree.commit:
                continue
            following = next((other for other in later if other.tree_of(tree.folder)), None)
            with suppress(HostError):
                if following:
                    suspects.update(self.store.states(following))
                else:
                    suspects.update(status_of(Repository(self.host, tree.repository), tree.folder).unsaved)
        return self._unlisted(record, states, sorted(suspects - states.keys()))


def _was_deleted_later(path: str, ending: Ending, is_clean: bool) -> bool:
    """Clean files are not looked at when a call ends, so for them the time of their folder has to tell."""
    if not is_clean:
        return path not in ending.changed
    folder = os.path.dirname(path)
    while not os.path.lexists(folder):
        folder = os.path.dirname(folder)
    return os.lstat(folder).st_mtime_ns > ending.time


def _is_kept(before: Version, after: State, is_from_git: bool) -> bool:
    if is_from_git and isinstance(after, Version):  # of a mode, git keeps only the owner's right to execute
        return before.digest == after.digest and not (before.mode ^ after.mode) & stat.S_IXUSR
    if isinstance(after, Version) and not after.modified and not after.is_folder:
        return before.digest == after.digest  # it was committed in between
    return is_same(before, after)


def is_made_by_a_build(host: Host, path: str, project: str) -> bool:
    return is_within(path, project) and any(is_output(host, entry) for entry in up_to(path, project))


def state_on_disk(path: str, known: Version | None = None) -> State:
    """What stands at a real path. Nothing does if a link has taken the place of a folder on the way."""
    try:
        status = os.lstat(path)
        if known and known.stamp == stamp_of(status):
            return known
        folder = os.path.dirname(path)
        if os.path.realpath(folder) != folder:
            return None
        if stat.S_ISDIR(status.st_mode):
            return Version(status.st_mode, "")
        return Version(status.st_mode, digest_of(content_of(path, status)), status.st_mtime_ns)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        return reason_for(error)
