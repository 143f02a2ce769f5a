"""What `vannevar install`, `uninstall` and `doctor` need to know of a client."""

from __future__ import annotations

import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Literal, NamedTuple

from vannevar.clients.adapter import Fields
from vannevar.clients.user_files import UserFile
from vannevar.host import Host
from vannevar.host.locations import agent_folders, with_tilde

# For each name that may follow `--agent`, the class in its package's module `wiring`.
WIRINGS = {
    "claude": "ClaudeWiring",
    "codex": "CodexWiring",
    "gemini": "GeminiWiring",
    "copilot": "CopilotWiring",
    "opencode": "OpenCodeWiring",
}
DEFAULT_AGENT = "claude"
PROBED_SECRET = "/.ssh/id_rsa"


class Check(NamedTuple):
    status: Literal["ok", "note", "FAIL"]
    name: str
    detail: str


class WiredCommand(NamedTuple):
    command: str
    path: str  # the file that holds it
    scope: Literal["user", "project", "plugin", "other"]  # the first two are those of `files`


class Wiring(ABC):
    """`launched` is the project's folder, and `command` the shell command that runs the hook for this client."""

    name: str
    title: str  # as its makers spell it

    def __init__(self, host: Host, launched: str, command: str) -> None:
        self.host = host
        self.launched = launched
        self.command = command

    @abstractmethod
    def files(self, in_project: bool) -> Sequence[UserFile]:
        """What installing writes, in a safe order. Uninstalling goes through them backwards."""

    @abstractmethod
    def wired_commands(self) -> Sequence[WiredCommand]:
        """Vannevar's hooks in any file that the client reads here, whoever wrote them."""

    @abstractmethod
    def checks(self) -> Iterable[Check]:
        """Whether every tool is wired, and no setting of the client's switches the hooks off."""

    @abstractmethod
    def probe(self, cwd: str, session: str) -> Fields:
        """The payload of a call that reads PROBED_SECRET. The hook's answer to it must name that file."""

    @property
    def folder(self) -> str:
        """Where the client keeps the user's settings."""
        return agent_folders(self.host)[self.name]

    def is_on_this_machine(self) -> bool:
        return self.host.is_folder(self.folder) or bool(shutil.which(self.name, path=self.host.variable("PATH")))

    def presence(self) -> Check:
        """For a client that has one hook for every tool."""
        wired = self.wired_commands()
        where = " and ".join(dict.fromkeys(self.short(each.path) for each in wired))
        if not wired:
            return Check("FAIL", "wiring", f"the hook is not wired; run `{self.own_command('install')}`")
        if not all(f"--client {self.name}" in each.command for each in wired):
            detail = f"a hook in {where} lacks `--client {self.name}`, so its answers are for another agent"
            return Check("FAIL", "wiring", f"{detail}; run `{self.own_command('install')}`")
        if len(wired) > 1:
            return Check("note", "wiring", f"wired more than once, in {where}; a call may be judged and logged twice")
        return Check("ok", "wiring", f"wired in {where}")

    def shell_probe(self, tool: str, cwd: str, session: str) -> Fields:
        return {"tool_name": tool, "tool_input": {"command": f"cat {PROBED_SECRET}"}, "cwd": cwd, "session_id": session}

    def is_wired(self) -> bool:
        return bool(self.wired_commands())

    def next_step(self) -> str:
        return f"Restart {self.title} to load the hooks."

    def own_command(self, verb: str) -> str:
        """How the user runs `install`, `uninstall` or `doctor` for this client."""
        return f"vannevar {verb}" if self.name == DEFAULT_AGENT else f"vannevar {verb} --agent {self.name}"

    def short(self, path: str) -> str:
        return with_tilde(self.host, path)


def wiring_class(agent: str) -> type[Wiring]:
    found: type[Wiring] = getattr(import_module(f"vannevar.clients.{agent}.wiring"), WIRINGS[agent])
    return found
