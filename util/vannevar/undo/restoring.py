"""Puts saved versions back. It deletes nothing, follows no link, and first saves whatever it overwrites."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from vannevar.undo.losses import History, Loss, state_on_disk
from vannevar.undo.records import Call, Record, State, Version
from vannevar.undo.saving import content_of
from vannevar.undo.store import Damaged
from vannevar.undo.survey import reason_for

BESIDE = ".restored"
# With O_PATH, which only Linux has, a folder on the way need not be readable.
_OPEN_FOLDER = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW


class Outcome(NamedTuple):
    record: Record  # the restoring itself, which can be undone in its turn
    failures: dict[str, str]  # by path, the reason


def destination_of(loss: Loss) -> str:
    """The path itself, unless something is in the way that could only be deleted. Then a new name beside that."""
    place = ""
    names = loss.path.split("/")[1:]
    for depth, name in enumerate(names, 1):
        needs_folder = depth < len(names) or loss.before.is_folder
        place = f"{place}/{name}"
        while _is_in_the_way(place, needs_folder, may_be_replaced=place == loss.path):
            place += BESIDE
    return place


def _is_in_the_way(path: str, needs_folder: bool, may_be_replaced: bool) -> bool:
    try:
        mode = os.lstat(path).st_mode
    except OSError:
        return False
    if needs_folder:
        return not stat.S_ISDIR(mode)
    return not (may_be_replaced and isinstance(state := state_on_disk(path), Version) and not state.is_folder)


def restore(history: History, undone: Record, losses: Sequence[Loss]) -> Outcome:
    """Raises OSError, with nothing changed, if what would be overwritten cannot be saved."""
    store = history.store
    with store.locked():
        destinations = {loss.path: destination_of(loss) for loss in losses}
        present = {path: _saved(history, path) if place == path else None for path, place in destinations.items()}
        call = Call("undo", f"vannevar undo {undone.id}", undone.call.project, undoes=undone.id)
        record = Record(os.urandom(4).hex(), time.time_ns(), call, (store.put_page(present),), ())
        store.append(record)
        failures = {}
        # A folder gets its mode after its files are in, since that mode may forbid writing.
        for loss in sorted(losses, key=lambda loss: loss.path, reverse=True):
            try:
                content = b"" if loss.before.is_folder else history.content(loss.before)
                _put(destinations[loss.path], loss.before.mode, content)
            except Damaged as error:
                failures[loss.path] = str(error)
            except OSError as error:
                failures[loss.path] = reason_for(error)
    return Outcome(record, failures)


def _saved(history: History, path: str) -> State:
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    digest = "" if stat.S_ISDIR(status.st_mode) else history.store.put(content_of(path, status))
    return Version(status.st_mode, digest, status.st_mtime_ns)


def _put(path: str, mode: int, content: bytes) -> None:
    parent, name = os.path.split(path)
    folder = _opened(path if stat.S_ISDIR(mode) else parent)
    draft = f".vannevar-{os.urandom(4).hex()}"
    try:
        if stat.S_ISDIR(mode):
            os.chmod(".", stat.S_IMODE(mode), dir_fd=folder)
            return
        if stat.S_ISLNK(mode):
            os.symlink(content, draft, dir_fd=folder)
        else:
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder), "wb") as file:
                file.write(content)
                file.flush()
                os.fchmod(file.fileno(), stat.S_IMODE(mode))
        os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
    except OSError:
        with suppress(OSError):
            os.unlink(draft, dir_fd=folder)
        raise
    finally:
        os.close(folder)


def _opened(folder: str) -> int:
    """A descriptor of the folder, which is made if need be. Raises OSError if a link stands on the way."""
    descriptor = os.open("/", _OPEN_FOLDER)
    for name in filter(None, folder.split("/")):
        try:
            inner = os.open(name, _OPEN_FOLDER, dir_fd=descriptor)
        except FileNotFoundError:
            os.mkdir(name, dir_fd=descriptor)
            inner = os.open(name, _OPEN_FOLDER, dir_fd=descriptor)
        finally:
            os.close(descriptor)
        descriptor = inner
    return descriptor
