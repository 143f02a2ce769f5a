"""Commands that change an agent's hooks, MCP servers or permissions, or start one without its limits."""

from __future__ import annotations

from collections.abc import Sequence

from vannevar.commands.hazards.words import Hazard, Signs, is_name, parts, program_name, without_prose
from vannevar.model.effects import Kind

_AGENTS = frozenset(
    "claude codex gemini qwen opencode cursor copilot amp goose droid kiro auggie crush windsurf cline".split()
)
_RULES = frozenset("mcp hook hooks permissions".split())
_OWN_SETTINGS = frozenset("extension extensions plugin plugins config configure".split())
_CHANGES = frozenset("add install uninstall remove rm enable disable link connect import edit set".split())
_INSTALLERS = Signs(r"""
    mcp|fastmcp|mcpm|mcp-get|smithery install
    add-mcp|install-mcp
    q mcp add|import|remove
    code|code-insiders|cursor --add-mcp
    rtk init -g|--global !--show
    nah|dcg|cc-safety-net install|uninstall|trust|untrust|allow(-\w+)?|add|disable|nap
""")
_WITHOUT_LIMITS = frozenset(
    "--yolo --allow-all --allow-all-tools --dangerously-allow-all --skip-permissions-unsafe".split()
)
_SAFER = "Show the user the command, and let them run it."


def changed_rules(argv: Sequence[str]) -> Hazard | None:
    if word := _INSTALLERS.find(argv) or _changing_word(argv):
        return Hazard(Kind.GUARD, "changes an agent's hooks, MCP servers or permissions", word, _SAFER)
    lifting = [word for word in argv[1:] if word in _WITHOUT_LIMITS]
    if lifting and _is_agent(argv[0]):
        return Hazard(Kind.PRIVILEGE, "lifts the agent's limits", lifting[0])
    return None


def _changing_word(argv: Sequence[str]) -> str | None:
    """As in `codex mcp add`, `tool hooks install claude` and `tool install server --client cursor`."""
    names = [word for word in without_prose(argv[1:]) if is_name(word)]
    if _is_agent(argv[0]):
        is_about_rules = not (_RULES | _OWN_SETTINGS).isdisjoint(names[:1])
    else:
        is_client = any(before == "--client" and _is_agent(word) for before, word in zip(argv, argv[1:]))
        is_about_rules = is_client or (not _RULES.isdisjoint(names[:2]) and any(map(_is_agent, names)))
    return next((name for name in names if name in _CHANGES), None) if is_about_rules else None


def _is_agent(word: str) -> bool:
    return not _AGENTS.isdisjoint(parts(program_name(word))[:1])
