"""The hooks that Claude Code runs beside this one."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from glob import escape, iglob
from typing import Any

from vannevar.clients.claude.client import ClaudeClient
from vannevar.clients.claude.plugins import PLUGIN_SCRIPT, enabled_plugins
from vannevar.clients.claude.tools import EVENT, matcher_takes
from vannevar.clients.hook_groups import all_hooks, is_ours
from vannevar.host import read_bytes
from vannevar.host.locations import config_folder

_HOME = re.compile(r"^(~|\$HOME|\$\{HOME\})(?=/)")
_WITH_FRONT_MATTER = ("skills/*/SKILL.md", "agents/*.md", "agents/*/*.md", "commands/*.md", "commands/*/*.md")


def has_installed_hook(client: ClaudeClient, tool: str) -> bool:
    """Whether the settings run Vannevar for this tool, from an installation that is still there."""
    files = client.files
    managed = [file for file in files if file.scope == "managed"]
    if any(file.document.get("allowManagedHooksOnly") for file in managed):
        files = managed
    hooks = (hook for file in files for hook in all_hooks(file.document, EVENT) if matcher_takes(hook.matcher, tool))
    return any(is_ours(hook.command) and _is_intact(hook.command, client.host.home) for hook in hooks)


def _is_intact(command: str, home: str) -> bool:
    paths = (_HOME.sub(lambda _: home, word) for word in shlex.split(command) if "/" in word)
    return all(path.startswith("/") and os.path.isfile(path) for path in paths)


def may_be_rewritten(client: ClaudeClient) -> bool:
    """Whether another hook may rewrite a Bash call. Of two rewrites the later one wins, so Vannevar then makes none."""
    entry = client.host.variable("CLAUDE_CODE_ENTRYPOINT")
    if entry.startswith("sdk-") and entry != "sdk-cli":  # a program's own hooks are in no file
        return True
    if EVENT in client.flags.agents or any(_has_other_hook(file.document) for file in client.files):
        return True
    by_flag = [os.path.join(client.launched, plugin) for plugin in client.flags.plugins]
    if not all(map(os.path.isdir, by_flag)):  # an archive or a URL
        return True
    plugins = [*by_flag, *enabled_plugins(client.host, client.files).values()]
    if any(_has_other_hook(document) for root in plugins for document in _hook_documents(root)):
        return True
    return any(map(_declares_hooks, (config_folder(client.host), f"{client.launched}/.claude", *plugins)))


def _has_other_hook(document: dict[str, Any]) -> bool:
    commands = (hook.command for hook in all_hooks(document, EVENT) if matcher_takes(hook.matcher, "Bash"))
    return any(not is_ours(command) and PLUGIN_SCRIPT not in command for command in commands)


def _hook_documents(root: str) -> Iterator[dict[str, Any]]:
    """A plugin's manifest holds hooks, or names files that do."""
    declared = _document(f"{root}/.claude-plugin/plugin.json").get("hooks")
    for each in ["hooks/hooks.json", *(declared if isinstance(declared, list) else [declared])]:
        if isinstance(each, str):
            yield _document(os.path.join(root, each))
        elif isinstance(each, dict):
            yield each if "hooks" in each else {"hooks": each}


def _document(path: str) -> dict[str, Any]:
    with suppress(OSError, ValueError, RecursionError):
        if isinstance(document := json.loads(read_bytes(path)), dict):
            return document
    return {}


def _declares_hooks(folder: str) -> bool:
    """A skill or an agent can bring hooks, which run while it does."""
    for pattern in _WITH_FRONT_MATTER:
        for path in iglob(f"{escape(folder)}/{pattern}"):
            with suppress(OSError):
                if f"{EVENT}:".encode() in read_bytes(path).partition(b"\n---")[0]:
                    return True
    return False
