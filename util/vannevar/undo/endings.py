"""Notices what a command destroyed, when its session makes the next call.

A saved command leaves a marker under its session's name, so all that other calls pay is to look for that.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress
from typing import NamedTuple

from vannevar.host import Host, HostError, is_within
from vannevar.host.git import find_repository
from vannevar.host.locations import open_call
from vannevar.undo.committed import committed_files
from vannevar.undo.losses import is_made_by_a_build, state_on_disk
from vannevar.undo.records import Ending, Record, State, Tree, Version, is_same
from vannevar.undo.saving import content_of
from vannevar.undo.store import Damaged, Store, decode, digest_of, encode, write_whole


class Destruction(NamedTuple):
    record: Record
    paths: list[str]


def leave_open(host: Host, session: str, record: Record) -> None:
    marker = open_call(host, session)
    try:
        write_whole(marker, encode(record))
    except FileNotFoundError:
        os.makedirs(os.path.dirname(marker), 0o700, exist_ok=True)
        write_whole(marker, encode(record))


def close(host: Host, session: str) -> Destruction | None:
    """Record how the session's open call ended. Returns the project's unsaved files that it destroyed, if any."""
    marker = open_call(host, session)
    with open(marker, "rb") as file:
        os.unlink(marker)  # of calls that run at once, all but one fail here
        record = next(decode(file), None)
    if not isinstance(record, Record):
        return None
    store = Store(host)
    with store.locked():
        changes = {}
        for path, before in store.states(record).items():
            if isinstance(before, Version) and not before.is_folder:
                now = state_on_disk(path, before)
                if not is_same(before, now):
                    changes[path] = before, now
        store.append(Ending(record.id, time.time_ns(), tuple(changes)))
        destroyed = {
            path: before
            for path, (before, now) in sorted(changes.items())
            if _is_work(host, record, path) and _is_destroyed(store, record, path, before, now)
        }
    named = {path: version for path, version in destroyed.items() if not record.tree_of(path)}
    committed = _committed(host, record.call.project, named) if named else set()
    paths = sorted(destroyed.keys() - committed)
    return Destruction(record, paths) if paths else None


def _committed(host: Host, project: str, versions: dict[str, Version]) -> set[str]:
    """A file that a call names is saved without asking git whether it has it."""
    with suppress(HostError):
        if repository := find_repository(host, project):
            files = committed_files(host, Tree(project, repository.root, "HEAD"), list(versions))
            return {path for path, _, text in files if text is not None and digest_of(text) == versions[path].digest}
    return set()


def _is_work(host: Host, record: Record, path: str) -> bool:
    call = record.call
    is_moved = any(is_within(path, moved) for moved in call.moves)
    return is_within(path, call.project) and not is_moved and not is_made_by_a_build(host, path, call.project)


def _is_destroyed(store: Store, record: Record, path: str, before: Version, now: State) -> bool:
    """An edit or a formatter leaves most of a file's words in place."""
    if not isinstance(now, Version) or now.is_folder:
        return not isinstance(now, str)
    if record.call.discards:
        return before.digest != now.digest
    with suppress(OSError, Damaged):
        old, new = set(store.get(before.digest).split()), set(content_of(path, os.lstat(path)).split())
        return len(old & new) < len(old) / 2
    return False
