"""Vannevar's hooks in Claude Code's settings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from vannevar.clients.adapter import Fields
from vannevar.clients.claude.adapter import EVENT
from vannevar.clients.claude.settings import ClientFile, client_files
from vannevar.clients.claude.tools import FILE_TOOLS, SHELL_TOOLS
from vannevar.clients.hook_groups import HookGroup, hooks_file, wired_hooks
from vannevar.clients.user_files import UserFile
from vannevar.clients.wiring import PROBED_SECRET, Check, WiredCommand, Wiring
from vannevar.host.locations import config_folder

MATCHERS = ("|".join(SHELL_TOOLS), "|".join(FILE_TOOLS))
_ESSENTIAL_TOOLS = ("Bash", "Read", "Write", "Edit")
_SCOPES: dict[str, Literal["user", "project"]] = {"user": "user", "local": "project"}


class ClaudeWiring(Wiring):
    name = "claude"
    title = "Claude Code"

    def files(self, in_project: bool) -> list[UserFile]:
        # The hook's path is true of this machine only, so it does not go into the project's shared settings.json.
        project, user = f"{self.launched}/.claude/settings.local.json", f"{config_folder(self.host)}/settings.json"
        hook = {"type": "command", "command": self.command}
        return [hooks_file(project if in_project else user, [HookGroup(EVENT, tools, hook) for tools in MATCHERS])]

    def wired_commands(self) -> list[WiredCommand]:
        return [
            WiredCommand(hook.command, file.path, _SCOPES.get(file.scope, "other"))
            for file in client_files(self.host, self.launched)
            for hook in wired_hooks(file.document)
        ]

    def checks(self) -> Iterator[Check]:
        for file in self._settings:
            if file.problem:
                yield Check("FAIL", "wiring", f"Claude Code cannot use {self.short(file.path)}: {file.problem}")
        yield self._coverage()
        yield self._switches()

    def probe(self, cwd: str, session: str) -> Fields:
        tool_input = {"command": f"cat {PROBED_SECRET}"}
        return {"tool_name": "Bash", "tool_input": tool_input, "cwd": cwd, "session_id": session}

    @cached_property
    def _settings(self) -> list[ClientFile]:
        return client_files(self.host, self.launched)

    def _coverage(self) -> Check:
        wired = {file.path: hooks for file in self._settings if (hooks := wired_hooks(file.document))}
        matchers = [hook.matcher for hooks in wired.values() for hook in hooks if hook.event == EVENT]
        missed = [tool for tool in (*SHELL_TOOLS, *FILE_TOOLS) if not any(matches(m, tool) for m in matchers)]
        where = " and ".join(map(self.short, wired))
        if not wired:
            return Check("FAIL", "wiring", "the hooks are not wired; run `vannevar install`")
        if missed:
            detail = f"wired in {where}, but not for {', '.join(missed)}; `vannevar install` covers every tool"
            return Check("note" if set(missed).isdisjoint(_ESSENTIAL_TOOLS) else "FAIL", "wiring", detail)
        return Check("ok", "wiring", f"every tool is wired in {where}")

    def _switches(self) -> Check:
        strongest = next((file for file in reversed(self._settings) if "disableAllHooks" in file.document), None)
        if strongest and strongest.document["disableAllHooks"]:
            detail = f"disableAllHooks in {self.short(strongest.path)} switches Vannevar off here"
            return Check("FAIL", "enabled", detail)
        managed = [file for file in self._settings if file.scope == "managed"]
        if not any(wired_hooks(file.document) for file in managed):
            for file in managed:
                if file.document.get("allowManagedHooksOnly"):
                    return Check("FAIL", "enabled", f"allowManagedHooksOnly in {file.path} switches Vannevar off")
        return Check("ok", "enabled", "no setting switches hooks off here")


def matches(matcher: str, tool: str) -> bool:
    """Whether a hook's matcher takes this tool."""
    if re.fullmatch(r"[\w|, ]+", matcher):
        return tool in re.split(r"[|, ]", matcher)
    try:
        return matcher == "*" or bool(re.search(matcher, tool))
    except re.error:
        return False
