"""Claude Code's tools and permission modes, as requests."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping

from vannevar.clients.adapter import Fields, text_field
from vannevar.clients.fields import is_blank, leaves_nothing, other_tool, ripgrep_search, unknown_fields
from vannevar.log import LoggedCall
from vannevar.model.request import (
    Action,
    Autonomy,
    BadInput,
    Fetch,
    FileAccess,
    NameSearch,
    Request,
    ShellCommand,
    WebSearch,
)

EVENT = "PreToolUse"
SESSION_END = "SessionEnd"
SHELL_TOOLS = ("Bash", "Monitor")
# Each tool that works on one file, with the field that names it.
PATH_FIELDS = {
    "Read": "file_path",
    "Write": "file_path",
    "Edit": "file_path",
    "MultiEdit": "file_path",
    "NotebookEdit": "notebook_path",
}
FILE_TOOLS = (*PATH_FIELDS, "Glob", "Grep")
WEB_TOOLS = ("WebFetch", "WebSearch")
MCP_PREFIX = "mcp__"
EDIT_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
NEVER_PROMPTS = "dontAsk"
MODES = {
    "default": Autonomy.ATTENDED,
    "acceptEdits": Autonomy.EDITS_ACCEPTED,
    "plan": Autonomy.HANDS_OFF,
    "auto": Autonomy.HANDS_OFF,
    NEVER_PROMPTS: Autonomy.HANDS_OFF,
    "bypassPermissions": Autonomy.HANDS_OFF,
}
# Every field of each tool, those of older clients included. Any other may change what the call does.
_KNOWN_FIELDS = {
    "Bash": "command description timeout run_in_background dangerouslyDisableSandbox sandbox",
    "Monitor": "command ws description timeout_ms persistent",
    "Read": "file_path offset limit pages allow_large",
    "Write": "file_path content",
    "Edit": "file_path old_string new_string replace_all expected_replacements",
    "MultiEdit": "file_path edits",
    "NotebookEdit": "notebook_path new_source cell_id cell_number cell_type edit_mode",
    "Glob": "pattern path",
    "Grep": "pattern path glob include type output_mode multiline head_limit offset context -A -B -C -i -n -o",
    "WebFetch": "url prompt offset",
    "WebSearch": "query allowed_domains blocked_domains",
}
_FIELDS_OF_AN_EDIT = "old_string new_string replace_all expected_replacements"
_LOGGED_FIELDS = {
    **dict.fromkeys(SHELL_TOOLS, ("command",)),
    **dict.fromkeys(FILE_TOOLS, ("pattern", "path", "glob", "include", "output_mode")),
    **{tool: (field,) for tool, field in PATH_FIELDS.items()},
    "WebFetch": ("url",),
    "WebSearch": ("query",),
}
_LOGGED_FLAGS = ("dangerouslyDisableSandbox", "ws", "-i", "multiline")


def request_for(tool: object, tool_input: object, cwd: str, mode: str = "default", session: str = "") -> Request:
    """Input that cannot be read makes a request that says so. A mode that is new counts as the default."""
    request = Request(
        tool if isinstance(tool, str) else "",
        (),
        cwd,
        MODES.get(mode, Autonomy.ATTENDED),
        is_planning=mode == "plan",
        can_prompt=mode != NEVER_PROMPTS,
        session=session,
    )
    if not request.tool or not isinstance(tool_input, Mapping):
        return request._replace(problem="the tool's name or input is missing or of the wrong type")
    try:
        actions = (*_actions(request.tool, tool_input, cwd), *_unfamiliar(request.tool, tool_input))
    except BadInput as error:
        return request._replace(problem=f"the tool input's {error}")
    return request._replace(actions=actions, leaves_sandbox=bool(tool_input.get("dangerouslyDisableSandbox")))


def logged_call(tool: object, tool_input: object, mode: str, interface: str = "hook") -> LoggedCall:
    """The fields that decide the verdict, so that `request_for` can read the logged call again."""
    given = tool_input if isinstance(tool_input, Mapping) else {}
    texts = {name: given[name] for name in _LOGGED_FIELDS.get(str(tool), ()) if isinstance(given.get(name), str)}
    if tool == "Write" and is_blank(given.get("content")):
        texts["content"] = ""
    return LoggedCall("claude", interface, mode, texts, tuple(name for name in _LOGGED_FLAGS if given.get(name)))


def matcher_takes(matcher: str, tool: str) -> bool:
    """Whether a hook with this matcher is run for this tool."""
    if re.fullmatch(r"[\w|, ]+", matcher):
        return tool in re.split(r"[|, ]", matcher)
    try:
        return matcher == "*" or bool(re.search(matcher, tool))
    except re.error:
        return False


def _actions(tool: str, given: Fields, cwd: str) -> Iterator[Action]:
    if tool == "Monitor" and "ws" in given:
        yield Fetch("")
        if "command" in given:
            yield ShellCommand(text_field(given, "command"))
    elif tool in SHELL_TOOLS:
        yield ShellCommand(text_field(given, "command"))
    elif tool in PATH_FIELDS:
        path = text_field(given, PATH_FIELDS[tool])
        if tool == "Read":
            yield FileAccess("read", path)
        else:
            yield FileAccess("empty" if _leaves_nothing(tool, given, os.path.join(cwd, path)) else "write", path)
    elif tool == "Glob":
        yield NameSearch(text_field(given, "path", "."), text_field(given, "pattern"))
    elif tool == "Grep":
        yield ripgrep_search(given, text_field(given, "path", "."))
    elif tool == "WebFetch":
        yield Fetch(text_field(given, "url"))
    elif tool == "WebSearch":
        yield WebSearch(text_field(given, "query"))
    else:
        yield from other_tool(tool, given)


def _unfamiliar(tool: str, given: Fields) -> Iterator[Action]:
    if tool in _KNOWN_FIELDS:
        yield from unknown_fields(given, _KNOWN_FIELDS[tool])
    if tool == "MultiEdit":
        edits = given.get("edits", [])
        if not isinstance(edits, list) or not all(isinstance(edit, Mapping) for edit in edits):
            raise BadInput('"edits" is not a list of objects')
        yield from unknown_fields({name: None for edit in edits for name in edit}, _FIELDS_OF_AN_EDIT)


def _leaves_nothing(tool: str, given: Fields, path: str) -> bool:
    if tool == "Write":
        return is_blank(given.get("content"))
    edits = given.get("edits", [given])
    if not isinstance(edits, list):
        return False
    edits = [edit for edit in edits if isinstance(edit, Mapping)]
    return leaves_nothing(path, [(edit.get("old_string"), edit.get("new_string")) for edit in edits])
