"""Notices when the code that a resident process runs has changed on disk."""

from __future__ import annotations

import os
from collections.abc import Iterable

# Parts of the package that no decision runs. Leaving them out shortens a check that every call waits for.
UNWATCHED = frozenset({"__pycache__", "audit", "cli", "sdk", "transcripts"})


class Sources:
    def __init__(self, package: str, others: Iterable[str]) -> None:
        self._package = package
        self._folders, self.files = self._survey()
        self.files |= {path: _stamp(path) for path in others}

    def are_unchanged(self) -> bool:
        if not _still(self.files):
            return False
        if _still(self._folders):
            return True
        # A folder's stamp also changes when Python first caches bytecode in it, so look for a new file.
        folders, files = self._survey()
        if not files.keys() <= self.files.keys():
            return False
        self._folders = folders
        return True

    def _survey(self) -> tuple[dict[str, object], dict[str, object]]:
        folders: dict[str, object] = {}
        files: dict[str, object] = {}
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
