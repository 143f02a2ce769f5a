"""Tells that a file or folder has not changed, without reading it."""

from __future__ import annotations

import os

from vannevar.host.trees import has_settled

Stamp = tuple[int, int, int, int]


def stamp_at(path: str, must_be_settled: bool = True, settled_at: int = 0) -> Stamp | None:
    """None if the entry is not there or, if asked, so new that a further change might not alter its stamp."""
    try:
        status = os.lstat(path)
    except OSError:
        return None
    if must_be_settled and not has_settled(status, settled_at):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def names_in(folder: str) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))
    except OSError:
        return frozenset()
