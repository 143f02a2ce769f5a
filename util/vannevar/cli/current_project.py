"""Where the user stands when they run a command, seen as the hook would see it."""

from __future__ import annotations

import os
import subprocess

from vannevar.cli.output import UserError
from vannevar.clients.claude.calls import situation_in
from vannevar.decision import Situation
from vannevar.host import Host
from vannevar.host.git import find_repository
from vannevar.host.locations import with_tilde


def situation_at(folder: str | None = None) -> Situation:
    try:
        cwd = os.path.realpath(os.path.expanduser(folder) if folder else os.getcwd())
    except FileNotFoundError:
        raise UserError("the current folder has been deleted") from None
    if not os.path.isdir(cwd):
        raise UserError(f"{folder} is not a folder")
    return situation_in(Host(os.environ), cwd)


def short(path: str) -> str:
    return with_tilde(Host(os.environ), path)


def keep_out_of_git(path: str) -> bool:
    """List an agent's file in the clone's exclude file, unless git ignores or tracks it. True if that was done."""
    host = Host(os.environ)
    real = host.real_path(path)
    repository = find_repository(host, os.path.dirname(path))
    if not repository or real != path or repository.tracks(path) or repository.ignored([path]):
        return False
    asked = ["git", "rev-parse", "--git-path", "info/exclude"]
    answer = subprocess.run(asked, cwd=repository.root, capture_output=True)
    if answer.returncode:
        raise UserError(f"git cannot say where its exclude file is, so keep {short(path)} out of git yourself")
    exclude = os.path.join(repository.root, os.fsdecode(answer.stdout.rstrip(b"\n")))
    in_agents_folder = path[os.path.dirname(path).rfind("/.") + 1 :]
    os.makedirs(os.path.dirname(exclude), exist_ok=True)
    with open(exclude, "ab+") as file:
        file.seek(0)
        separator = b"" if file.read()[-1:] in (b"", b"\n") else b"\n"
        file.write(separator + f"**/{in_agents_folder}\n".encode())
    return True
