"""What `doctor` and `uninstall` say of the copies that are kept for `vannevar undo`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Literal

from vannevar.cli.current_project import short
from vannevar.cli.output import say
from vannevar.decision import Situation
from vannevar.undo.records import Record
from vannevar.undo.store import Store

_PATHS_NAMED = 5
_NEARLY_FULL_BYTES = 50_000_000


def undo_checks(situation: Situation) -> Iterator[tuple[Literal["ok", "note", "FAIL"], str]]:
    """Each with its status."""
    store, switch = Store(situation.host), situation.settings.choice("undo")
    if not switch.value:
        yield "note", f'nothing is saved: "undo" is false in {short(switch.source)}'
        return
    nearest = store.folder
    while not os.path.lexists(nearest):
        nearest = os.path.dirname(nearest)
    if not os.path.isdir(nearest) or not os.access(nearest, os.R_OK | os.W_OK | os.X_OK):
        yield "FAIL", f"no copies can be kept in {short(nearest)}, so every edit asks"
        return
    records = [entry for entry in store.entries() if isinstance(entry, Record)]
    yield "ok", f"{_size(store)} in {short(store.top)}; calls saved: {len(records):,}"
    disk = os.statvfs(nearest)
    if disk.f_bavail * disk.f_frsize < _NEARLY_FULL_BYTES:
        yield "note", "the disk is nearly full, so copies may fail"
    here = (record for record in reversed(records) if record.call.project == (situation.project or situation.launched))
    latest = next((record for record in here if record.call.is_opaque), None)
    if latest and (left_out := store.left_out(latest)):
        named = [f"{situation.places.shown(path)} ({reason})" for path, reason in left_out.items()]
        others = [f"{len(named) - _PATHS_NAMED:,} more"] if len(named) > _PATHS_NAMED else []
        yield "note", f"not saved in this project: {'; '.join(named[:_PATHS_NAMED] + others)}"


def say_where_copies_are(situation: Situation) -> None:
    store = Store(situation.host)
    if os.path.isdir(store.top):
        copies = f"The copies for `vannevar undo` ({_size(store)}; they may hold secrets)"
        say(f"{copies} stay until you delete ", (short(store.top), "bold"), ".")


def _size(store: Store) -> str:
    return f"{store.size() / 1e6:.1f} MB"
