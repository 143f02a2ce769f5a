"""Keeps git away from what the sandbox covers up.

On Linux a hidden file, and a path that may not be created, looks like a device from inside. `git add -A` fails on one
unless it is ignored, so each launch folder has a block in the clone's `info/exclude`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import lru_cache

from vannevar.host import Host, is_within, read_bytes
from vannevar.host.git import find_repository
from vannevar.host.placeholders import is_placeholder
from vannevar.settings.editing import write_atomically

# What Claude Code blocks in the launch folder.
_BLOCKED = """
    .bash_profile .bashrc .gitconfig .gitmodules .idea .mcp.json .profile .ripgreprc .vscode .zprofile .zshrc
    .claude/agents .claude/commands .claude/hooks .claude/launch.json .claude/loop.md .claude/output-styles
    .claude/routines .claude/scheduled_tasks.json .claude/settings.json .claude/skills .claude/workflows
""".split()


def cover(host: Host, launched: str, private: Iterable[str], unwritable: Iterable[str]) -> None:
    """A blocked path is listed only while nothing real is there, so that the user can still commit their own."""
    blocked = [] if host.is_bsd else [*unwritable, *(f"{launched}/{name}" for name in _BLOCKED)]
    absent = (path for path in blocked if not os.path.lexists(path) or is_placeholder(path))
    _write(host, launched, {*private, *absent})


def uncover(host: Host, launched: str) -> None:
    _write(host, launched, set())


def _write(host: Host, launched: str, paths: set[str]) -> None:
    repository = find_repository(host, launched)
    if not repository:
        return
    file = host.real_path(f"{os.path.dirname(repository.settings_file)}/info/exclude")
    before = os.fsdecode(read_bytes(file)) if os.path.exists(file) else ""
    inside = frozenset(path[len(repository.root) :] for path in paths if is_within(path, repository.root))
    after = _with_block(before, launched, inside)
    if after != before:
        os.makedirs(os.path.dirname(file), exist_ok=True)
        write_atomically(file, os.fsencode(after))


@lru_cache(maxsize=4)
def _with_block(before: str, launched: str, paths: frozenset[str]) -> str:
    start, end = f"# vannevar sandbox, for {launched!a}", "# end of vannevar sandbox"
    block = "\n".join([start, *sorted(map(_pattern, paths)), end, ""]) if paths else ""
    if found := re.search(rf"{re.escape(start)}\r?\n.*?{end}\r?\n?", before, re.DOTALL):
        return before[: found.start()] + block + before[found.end() :]
    if block and before and not before.endswith("\n"):
        return f"{before}\n{block}"
    return before + block


def _pattern(path: str) -> str:
    return re.sub(r"[\r\n]", "?", re.sub(r"[\\*?\[ ]", r"\\\g<0>", path))
