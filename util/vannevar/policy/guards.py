"""The files in which coding agents keep their hooks, MCP servers and permissions, known by name in any folder."""

from __future__ import annotations

import re

_SINGLE_FILES = re.compile(
    r"""/(\.claude(\.json|/(settings[^/]*\.json|(vannevar[^/]*|hooks)(/.*)?|plugins/[^/]+\.json))?
         |\.mcp\.json|mcp_(config|settings)\.json|cline_mcp_settings\.json|claude_desktop_config\.json
         |\.?opencode\.jsonc?|\.?crush\.json|\.aider\.conf\.ya?ml|\.roomodes
         |\.vscode/mcp\.json|Code/User/mcp\.json|\.github/(hooks|copilot)/.*\.json|\.clinerules/hooks/.*)$""",
    re.VERBOSE | re.IGNORECASE,
)
_AGENT_FOLDER = re.compile(
    r"""/\.(codex|gemini|cursor|copilot|opencode|config/(opencode|goose|amp|crush)|qwen|windsurf|codeium|cline|roo|kilocode
           |kiro|continue|amazonq|augment|factory|trae|pi)(?=/|$)""",
    re.VERBOSE | re.IGNORECASE,
)
# Agents also keep checkouts, which are ordinary projects, and the records of their sessions there.
_WORKING_DATA = re.compile(r"/(worktrees|projects|sessions|tmp|logs?|plans)/")
_SETS_SOMETHING = re.compile(
    r"|.*/(hooks?|plugins?|tools?|policies)(/.*)?|.*\.(jsonc?|toml|ya?ml|rules|[cm]?[jt]s)", re.I
)


def configures_an_agent(path: str) -> bool:
    """Prose in an agent's folder, such as a rule for the model, is an ordinary dotfile."""
    if _SINGLE_FILES.search(path):
        return True
    insides = (path[folder.end() :] for folder in _AGENT_FOLDER.finditer(path))
    return any(_SETS_SOMETHING.fullmatch(inside) and not _WORKING_DATA.match(inside) for inside in insides)
