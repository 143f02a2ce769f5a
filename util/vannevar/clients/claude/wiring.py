"""Vannevar's hooks in Claude Code's settings."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from vannevar.clients.adapter import Fields
from vannevar.clients.claude.plugins import OWN_PLUGIN, data_folder, enabled_plugins
from vannevar.clients.claude.settings import ClientFile, client_files
from vannevar.clients.claude.tools import (
    EVENT,
    FILE_TOOLS,
    MCP_PREFIX,
    SESSION_END,
    SHELL_TOOLS,
    WEB_TOOLS,
    matcher_takes,
)
from vannevar.clients.hook_groups import HookGroup, hooks_file, wired_hooks
from vannevar.clients.user_files import UserFile
from vannevar.clients.wiring import PROBED_SECRET, Check, WiredCommand, Wiring
from vannevar.host import read_bytes
from vannevar.host.locations import config_folder

MATCHERS = ("|".join(SHELL_TOOLS), "|".join(FILE_TOOLS), f"^({'|'.join(WEB_TOOLS)}|{MCP_PREFIX}.*)$")
_WIRED_TOOLS = {**{tool: tool for tool in (*SHELL_TOOLS, *FILE_TOOLS, *WEB_TOOLS)}, f"{MCP_PREFIX}a__b": "MCP tools"}
_ESSENTIAL_TOOLS = ("Bash", "Read", "Write", "Edit")
_SCOPES: dict[str, Literal["user", "project"]] = {"user": "user", "local": "project"}


class ClaudeWiring(Wiring):
    name = "claude"
    title = "Claude Code"

    def files(self, in_project: bool) -> list[UserFile]:
        # The hook's path is true of this machine only, so it does not go into the project's shared settings.json.
        project, user = f"{self.launched}/.claude/settings.local.json", f"{config_folder(self.host)}/settings.json"
        hook = {"type": "command", "command": self.command}
        groups = [*(HookGroup(EVENT, tools, hook) for tools in MATCHERS), HookGroup(SESSION_END, "*", hook)]
        return [hooks_file(project if in_project else user, groups)]

    def wired_commands(self) -> list[WiredCommand]:
        wired = [
            WiredCommand(hook.command, file.path, _SCOPES.get(file.scope, "other"))
            for file in self._settings
            for hook in wired_hooks(file.document)
        ]
        if self._plugin and sys.executable == self._plugin_record("python"):  # as under `/vannevar doctor`
            wired.append(WiredCommand(self.command, self._plugin, "plugin"))
        return wired

    def is_wired(self) -> bool:
        return bool(self._plugin) or super().is_wired()

    def checks(self) -> Iterator[Check]:
        for file in self._settings:
            if file.problem:
                yield Check("FAIL", "wiring", f"Claude Code cannot use {self.short(file.path)}: {file.problem}")
        yield self._plugin_check() if self._plugin else self._coverage()
        commands = (hook.command for file in self._settings for hook in wired_hooks(file.document))
        if any("--client" not in command for command in commands):
            detail = 'these hooks overrule what you allow in Claude Code; `vannevar install` keeps "don\'t ask again"'
            yield Check("note", "wiring", detail)
        yield self._switches()

    def probe(self, cwd: str, session: str) -> Fields:
        tool_input = {"command": f"cat {PROBED_SECRET}"}
        return {"tool_name": "Bash", "tool_input": tool_input, "cwd": cwd, "session_id": session}

    @cached_property
    def _settings(self) -> list[ClientFile]:
        return client_files(self.host, self.launched)

    @cached_property
    def _plugin(self) -> str | None:
        return enabled_plugins(self.host, self._settings).get(OWN_PLUGIN)

    def _plugin_record(self, name: str) -> str:
        try:
            return os.fsdecode(read_bytes(f"{data_folder(self.host)}/{name}")).rstrip("\n")
        except OSError:
            return ""

    def _plugin_check(self) -> Check:
        python, failure = self._plugin_record("python"), self._plugin_record("failed")
        if python and os.access(python, os.X_OK):
            return Check("ok", "wiring", f"the plugin covers every tool, and runs on {self.short(python)}")
        if failure:
            return Check("FAIL", "wiring", f"the plugin could not install its dependencies: {failure}")
        return Check("note", "wiring", "the plugin is enabled, and finds its Python when Claude Code next starts")

    def _coverage(self) -> Check:
        wired = {file.path: hooks for file in self._settings if (hooks := wired_hooks(file.document))}
        matchers = [hook.matcher for hooks in wired.values() for hook in hooks if hook.event == EVENT]
        missed = [name for tool, name in _WIRED_TOOLS.items() if not any(matcher_takes(m, tool) for m in matchers)]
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
