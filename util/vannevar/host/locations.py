"""Where Vannevar's own files are, and what "the project" is."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec
from typing import NamedTuple

from vannevar.host.disk import Host, is_within
from vannevar.host.git import find_repository
from vannevar.host.placeholders import is_placeholder

PROJECT_SETTINGS = ".claude/vannevar-settings.local.json"
OPEN_CALLS = "open"
PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))


def config_folder(host: Host) -> str:
    """Claude Code's folder, in which Vannevar keeps its own files too, whichever agent it guards."""
    if chosen := host.variable("CLAUDE_CONFIG_DIR"):
        return os.path.normpath(os.path.join(host.home, chosen.removeprefix("~/")))
    return f"{host.home.rstrip('/')}/.claude"


def agent_folders(host: Host) -> dict[str, str]:
    """Where each agent keeps the user's settings."""
    folders = {
        "claude": config_folder(host),
        "codex": host.variable("CODEX_HOME", ".codex"),
        "gemini": os.path.join(host.variable("GEMINI_CLI_HOME"), ".gemini"),
        "copilot": host.variable("COPILOT_HOME", ".copilot"),
        "opencode": os.path.join(host.variable("XDG_CONFIG_HOME", ".config"), "opencode"),
    }
    return {agent: os.path.normpath(os.path.join(host.home, folder)) for agent, folder in folders.items()}


def global_settings(host: Host) -> str:
    return f"{config_folder(host)}/vannevar/vannevar-settings.json"


def state_folder(host: Host) -> str:
    """Holds the decision log, the trust records, the copies for undo and the resident process's socket."""
    return f"{config_folder(host)}/vannevar-state"


def undo_folder(host: Host) -> str:
    return f"{state_folder(host)}/undo"


def open_call(host: Host, session: str) -> str:
    """The file that is there from a saved command until its session's next call."""
    return f"{undo_folder(host)}/{OPEN_CALLS}/{session.encode(errors='replace')[-100:].hex()}"


def with_tilde(host: Host, path: str) -> str:
    """A path for display, with `~` for the home folder."""
    for folder in {host.home, os.path.realpath(host.home)} - {"/"}:
        if is_within(path, folder):
            return "~" + path[len(folder) :]
    return path


def go_folders(host: Host) -> dict[str, str]:
    """The folders that `go env` names, as far as the environment and Go's defaults tell."""
    path = host.variable("GOPATH", f"{host.home}/go")
    usual = {
        "GOPATH": path,
        "GOMODCACHE": f"{path.split(':')[0]}/pkg/mod",
        "GOROOT": "/usr/local/go",
        "GOCACHE": f"{host.home}/{'Library/Caches' if host.is_bsd else '.cache'}/go-build",
    }
    return {name: host.variable(name, folder) for name, folder in usual.items()}


def has_bashlex() -> bool:
    return "bashlex" in sys.modules or find_spec("bashlex") is not None


def checkout() -> str | None:
    """The clone that this code runs from, unless it was installed as a package."""
    root = os.path.dirname(os.path.dirname(PACKAGE_FOLDER))
    return root if os.path.isfile(f"{root}/validate-bash/run.sh") else None


class Project(NamedTuple):
    launched: str  # the real folder in which the agent was started
    root: str | None  # none in home and above


def find_project(host: Host, cwd: str, launched: str | None = None) -> Project:
    """The nearest folder at or above the launch folder that holds the user's settings; else the launch folder."""
    launched = host.real_path(launched) if launched else _likely_launch_folder(host, host.real_path(cwd))
    folder = launched
    while may_be_project(host, folder):
        if host.exists(marker := f"{folder}/{PROJECT_SETTINGS}") and not is_placeholder(marker):
            return Project(launched, folder)
        folder = folder.rpartition("/")[0]
    return Project(launched, None if folder == launched else launched)


def _likely_launch_folder(host: Host, cwd: str) -> str:
    """The nearest folder of the repository that holds `.claude`; else its root; outside git, `cwd`."""
    repository = find_repository(host, cwd)
    if not repository or not may_be_project(host, repository.root):
        return cwd
    while cwd != repository.root and not host.is_folder(f"{cwd}/.claude"):
        cwd = os.path.dirname(cwd)
    return cwd


def may_be_project(host: Host, folder: str) -> bool:
    """Home is never a project, and so neither is a folder that holds it."""
    return not f"{host.real_path(host.home)}/".startswith(folder.rstrip("/") + "/")
