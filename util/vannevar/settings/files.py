"""Which settings files apply to a project and to a session."""

from __future__ import annotations

import os
import time

from vannevar.host import Host, is_within
from vannevar.host.git import Repository, find_repository
from vannevar.host.locations import PROJECT_SETTINGS, state_folder
from vannevar.host.placeholders import is_placeholder

TEAM_SETTINGS = ".claude/vannevar-settings.json"
# A session that crashes never says that it has ended.
SESSION_SECONDS = 24 * 60 * 60


def personal_file(host: Host, project: str) -> str:
    """A linked worktree that has no file of its own shares the main one's, which git does not copy."""
    own = f"{project}/{PROJECT_SETTINGS}"
    return own if host.exists(own) and not is_placeholder(own) else f"{main_checkout(host, project)}/{PROJECT_SETTINGS}"


def team_files(host: Host, launched: str) -> dict[str, str]:
    """Those from the repository's root down to the launch folder, each with the folder that its paths start from."""
    found: list[tuple[str, str]] = []
    folder, home = launched, host.real_path(host.home)
    while folder and not is_within(home, folder):
        path = f"{folder}/{TEAM_SETTINGS}"
        main = main_checkout(host, folder)
        if host.is_absent(path) or is_placeholder(path):
            path = f"{main}/{TEAM_SETTINGS}"  # a worktree's branch may be older than the file
        if not host.is_absent(path) and not is_placeholder(path):
            found.append((path, folder))
        if main != folder or host.is_folder(f"{folder}/.git"):
            break
        folder = folder.rpartition("/")[0]
    return dict(reversed(found))


def copies_in_worktrees(host: Host, team_file: str) -> list[str]:
    """Where the repository's other checkouts have the same file."""
    repository = find_repository(host, os.path.dirname(team_file))
    if not repository:
        return []
    return [root + team_file[len(repository.root) :] for root in repository.work_trees()]


def session_file(host: Host, session: str) -> str:
    return f"{state_folder(host)}/sessions/{session.encode(errors='replace')[-100:].hex()}.json"


def is_current(session_path: str) -> bool:
    try:
        return time.time() - os.stat(session_path).st_mtime < SESSION_SECONDS
    except OSError:
        return False


def end_session(host: Host, session: str) -> None:
    """Withdraw what was granted with `--session`."""
    if os.path.lexists(path := session_file(host, session)):
        os.unlink(path)


def main_checkout(host: Host, folder: str) -> str:
    """The folder itself, unless it is the root of a linked worktree."""
    if host.is_folder(f"{folder}/.git") or not host.exists(f"{folder}/.git"):
        return folder
    return next(iter(Repository(host, folder).work_trees()), folder)
