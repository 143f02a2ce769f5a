"""The files in which coding agents keep their hooks, MCP servers and permissions, known by name in any folder."""

from __future__ import annotations

import re
from collections.abc import Iterable

from vannevar.host import Host, is_within
from vannevar.host.locations import agent_folders

_SINGLE_FILES = re.compile(
    r"""/(\.claude(\.json|/(settings[^/]*\.json|(vannevar[^/]*|hooks)(/.*)?|plugins/[^/]+\.json))?
         |\.mcp\.json|mcp_(config|settings)\.json|cline_mcp_settings\.json|claude_desktop_config\.json
         |\.?opencode\.jsonc?|\.?crush\.json|\.aider\.conf\.ya?ml|\.roomodes
         |\.[\w-]+/((mcp/)?mcp|hooks)\.json|\.(vscode|zed)/settings\.json|Code/User/mcp\.json
         |\.github/(hooks(/.*)?|copilot/.*\.json)|\.clinerules/hooks/.*)$""",
    re.VERBOSE | re.IGNORECASE,
)
_AGENT_FOLDER = re.compile(
    r"""/\.(codex|gemini|cursor|copilot|opencode|config/(opencode|goose|amp|crush)|qwen|windsurf|codeium|cline|roo|kilocode
           |kiro|continue|amazonq|augment|factory|trae|pi|junie|vibe|amp)(?=/|$)
        |^(/private)?/etc/(codex|gemini-cli|opencode)(?=/|$)""",
    re.VERBOSE | re.IGNORECASE,
)
# Agents also keep checkouts, which are ordinary projects, and the records of their sessions there.
_WORKING_DATA = re.compile(r"/(worktrees|projects|sessions|tmp|logs?|plans)/")
_SETS_SOMETHING = re.compile(
    r"|.*/(hooks?|plugins?|tools?|policies)(/.*)?|.*\.(jsonc?|toml|ya?ml|rules|env|[cm]?[jt]s)", re.I
)


def configures_an_agent(path: str, chosen_folders: Iterable[str] = ()) -> bool:
    """Prose in an agent's folder, such as a rule for the model, is an ordinary dotfile."""
    if _SINGLE_FILES.search(path):
        return True
    insides = [path[folder.end() :] for folder in _AGENT_FOLDER.finditer(path)]
    insides += (path[len(folder) :] for folder in chosen_folders if is_within(path, folder))
    return any(_SETS_SOMETHING.fullmatch(inside) and not _WORKING_DATA.match(inside) for inside in insides)


def chosen_folders(host: Host) -> list[str]:
    """Where the agents' settings really lie, which a variable or a link may have put under any name."""
    paths = [folder for agent, folder in agent_folders(host).items() if agent != "claude"]
    paths += (host.variable(name) for name in ("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"))
    return [host.real_path(path) for path in paths if path.startswith("/")]
