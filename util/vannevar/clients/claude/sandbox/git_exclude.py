"""Keeps git away from what the sandbox covers up.

On Linux a hidden file, and a path that may not be created, looks like a device from inside. `git add -A` fails on one
unless it is ignored, so each launch folder has a block in the clone's `info/exclude`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from vannevar.host import Host, is_within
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
    file = Path(host.real_path(f"{os.path.dirname(repository.settings_file)}/info/exclude"))
    before = os.fsdecode(file.read_bytes()) if file.exists() else ""
    start, end = f"# vannevar sandbox, for {launched!a}", "# end of vannevar sandbox"
    lines = sorted(_pattern(path[len(repository.root) :]) for path in paths if is_within(path, repository.root))
    block = "\n".join([start, *lines, end, ""]) if lines else ""
    if found := re.search(rf"{re.escape(start)}\r?\n.*?{end}\r?\n?", before, re.DOTALL):
        after = before[: found.start()] + block + before[found.end() :]
    elif block and before and not before.endswith("\n"):
        after = f"{before}\n{block}"
    else:
        after = before + block
    if after != before:
        file.parent.mkdir(exist_ok=True)
        write_atomically(str(file), os.fsencode(after))


def _pattern(path: str) -> str:
    return re.sub(r"[\r\n]", "?", re.sub(r"[\\*?\[ ]", r"\\\g<0>", path))
