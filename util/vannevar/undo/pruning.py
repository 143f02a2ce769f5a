"""Keeps the store within its limits, by dropping the oldest calls and what only they refer to."""

from __future__ import annotations

import glob
import os
import time
from contextlib import suppress

from vannevar.host import Host
from vannevar.host.locations import OPEN_CALLS
from vannevar.undo import limits
from vannevar.undo.records import Record, Version
from vannevar.undo.store import BLOCK_BYTES, Damaged, Store, encode, write_whole

_DAY_SECONDS = 86_400
_HEADROOM = 0.1  # the share of the store that may fill up between two prunings


def prune_if_due(host: Host) -> None:
    with suppress(OSError):  # the next call tries again
        store = Store(host)
        if _is_due(store):
            prune(store)


def _is_due(store: Store) -> bool:
    try:
        grown = os.stat(store.growth).st_size * BLOCK_BYTES
    except FileNotFoundError:
        grown = 0
    try:
        is_stale = time.time() - os.stat(f"{store.folder}/pruned").st_mtime > _DAY_SECONDS
    except FileNotFoundError:
        is_stale = grown > 0
    return is_stale or grown > limits.STORE_BYTES * _HEADROOM


def prune(store: Store) -> None:
    with store.locked(alone=True):
        entries = store.entries()
        records = [entry for entry in entries if isinstance(entry, Record)]
        kept_ids, needed = _newest_that_fit(store, records)
        write_whole(store.journal, b"".join(encode(entry) for entry in entries if entry.id in kept_ids))
        for kind in ("pages", "contents"):
            for name in os.listdir(f"{store.folder}/{kind}"):
                if f"{kind}/{name}" not in needed:
                    os.unlink(f"{store.folder}/{kind}/{name}")
        for draft in glob.glob(f"{glob.escape(store.journal)}.*"):  # left by a pruning that was killed
            os.unlink(draft)
        _drop_abandoned_calls(store)
        write_whole(store.growth, b"")
        write_whole(f"{store.folder}/pruned", b"")


def _newest_that_fit(store: Store, records: list[Record]) -> tuple[set[str], set[str]]:
    """The ids of the records to keep, and the files of the store that they need."""
    oldest = time.time_ns() - limits.STORE_DAYS * _DAY_SECONDS * 10**9
    room = limits.STORE_BYTES * (1 - _HEADROOM)
    ids: set[str] = set()
    needed: set[str] = set()
    for record in reversed(records[-limits.STORE_CALLS :]):
        if record.time < oldest:
            continue
        further = _files_of(store, [page for page in record.pages if f"pages/{page}" not in needed]) - needed
        room -= len(encode(record)) + sum(_size(f"{store.folder}/{name}") for name in further)
        if room < 0 and ids:
            break
        ids.add(record.id)
        needed |= further
    return ids, needed


def _files_of(store: Store, pages: list[str]) -> set[str]:
    names = set()
    for page in pages:
        with suppress(Damaged):
            names |= {f"contents/{state.digest}" for state in store.page(page).values() if isinstance(state, Version)}
            names.add(f"pages/{page}")
    return names - {"contents/"}


def _size(path: str) -> int:
    try:
        return os.stat(path).st_size + BLOCK_BYTES
    except FileNotFoundError:
        return 0


def _drop_abandoned_calls(store: Store) -> None:
    """A session's last call is followed by no other, which would close it."""
    with suppress(FileNotFoundError), os.scandir(f"{store.top}/{OPEN_CALLS}") as markers:
        for marker in markers:
            if time.time() - marker.stat().st_mtime > _DAY_SECONDS:
                os.unlink(marker)
