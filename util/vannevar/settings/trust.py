"""Which settings files that came with a clone the user has accepted, by content."""

from __future__ import annotations

import json
import os

from vannevar.host import Host, HostError, read_bytes
from vannevar.host.git import find_repository, is_tracked
from vannevar.host.locations import state_folder
from vannevar.settings.files import TEAM_SETTINGS, copies_in_worktrees

FORMAT_VERSION = 1


def records_path(host: Host) -> str:
    return f"{state_folder(host)}/trust.json"


def digest(content: bytes) -> str:
    import hashlib

    return hashlib.sha256(content).hexdigest()


def read_records(host: Host) -> dict[str, str]:
    """Digests by real path. Raises OSError or ValueError for a damaged file."""
    try:
        document = json.loads(read_bytes(records_path(host)))
    except FileNotFoundError:
        return {}
    if (
        not isinstance(document, dict)
        or document.get("version") != FORMAT_VERSION
        or not isinstance(document.get("files"), dict)
    ):
        raise ValueError(f"it is not a version {FORMAT_VERSION} trust file")
    return dict(document["files"])


def is_trusted(host: Host, path: str, content: bytes) -> bool:
    """A project's file is the user's own, unless it came through git or from another user; then it must be recorded."""
    real = host.real_path(path)
    if path.endswith(f"/{TEAM_SETTINGS}"):  # it is meant to be shared, however it came here
        return _is_recorded(host, real, content) or any(
            _is_recorded(host, copy, content) for copy in copies_in_worktrees(host, path)
        )
    try:
        if not _came_through_git(host, path, real, content) and os.stat(real).st_uid in (0, os.getuid()):
            return True
    except (HostError, OSError):
        pass
    return _is_recorded(host, real, content)


def _is_recorded(host: Host, real: str, content: bytes) -> bool:
    try:
        return read_records(host).get(real) == digest(content)
    except (OSError, ValueError):
        return False


def _came_through_git(host: Host, path: str, real: str, content: bytes) -> bool:
    # A tracked link or a submodule can bring the file in as well.
    if any(is_tracked(host, place) for place in {path, real}) or host.exists(f"{os.path.dirname(path)}/.git"):
        return True
    # Unstaging is harmless and so approved, and must not turn a clone's file into the user's.
    repository = find_repository(host, os.path.dirname(real))
    return repository is not None and repository.has_stored(real, content)
