"""Notices when the code that a resident process runs has changed on disk."""

from __future__ import annotations

import os
from collections.abc import Iterable

# Parts of the package that no decision runs. Leaving them out shortens a check that every call waits for.
UNWATCHED = frozenset({"__pycache__", "audit", "cli", "sdk", "transcripts"})


class Sources:
    def __init__(self, package: str, others: Iterable[str]) -> None:
        self._package = package
        self._others = {path: _stamp(path) for path in others}
        self._folders, self.files = self._survey()

    def were_replaced(self) -> bool:
        """Git, pip and most editors put a new file in the old one's place, which shows in its folder's stamp."""
        if _still(self._folders) and _still(self._others):
            return False
        # A folder's stamp also changes when Python first caches bytecode in it.
        folders, files = self._survey()
        if files != self.files:
            return True
        self._folders = folders
        return False

    def were_edited(self) -> bool:
        """Whether any file has changed, in place too."""
        return not _still(self.files)

    def _survey(self) -> tuple[dict[str, object], dict[str, object]]:
        folders: dict[str, object] = {}
        files = {path: _stamp(path) for path in self._others}
        for folder, children, names in os.walk(self._package):
            children[:] = set(children) - UNWATCHED
            folders[folder] = _stamp(folder)
            files |= {
                f"{folder}/{name}": _stamp(f"{folder}/{name}") for name in names if name.endswith((".py", ".json"))
            }
        return folders, files


def _still(stamps: dict[str, object]) -> bool:
    return list(map(_stamp, stamps)) == list(stamps.values())


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns, status.st_size
