"""A call of one of Claude Code's tools, from the tool's name and one line of text."""

from __future__ import annotations

import json

from vannevar.cli.output import UserError
from vannevar.clients.claude.tools import FILE_TOOLS, PATH_FIELDS, SHELL_TOOLS

WEB_TOOLS = {"WebFetch": "url", "WebSearch": "query"}
_FIELDS = {**dict.fromkeys(SHELL_TOOLS, "command"), **PATH_FIELDS, "Glob": "pattern", **WEB_TOOLS}


def is_mcp_tool(name: str) -> bool:
    return name.startswith("mcp__")


def tool_named(name: str) -> str:
    tools = {tool.lower(): tool for tool in (*SHELL_TOOLS, *FILE_TOOLS, *WEB_TOOLS)}
    if is_mcp_tool(name):
        return name
    if name.lower() not in tools:
        choices = f"{', '.join(tools.values())} and mcp__SERVER__TOOL"
        raise UserError(f"{name} is not a tool that the hooks judge; choose from {choices}")
    return tools[name.lower()]


def tool_input_for(tool: str, text: str) -> dict[str, object]:
    """For an MCP tool, the text is its arguments as a JSON object, or the value of a single one."""
    if tool == "Grep":
        return {"pattern": "", "path": text, "output_mode": "content"}
    if tool in _FIELDS:
        return {_FIELDS[tool]: text}
    if not text.lstrip().startswith("{"):
        return {"argument": text} if text else {}
    try:
        return dict(json.loads(text))
    except ValueError as error:
        raise UserError(f"the tool's arguments are not valid JSON: {error}") from None
