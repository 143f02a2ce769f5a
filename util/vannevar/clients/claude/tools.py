"""Claude Code's tools and permission modes, as requests."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from vannevar.clients.adapter import Fields, text_field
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
    TextSearch,
    ToolCall,
)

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
NEVER_PROMPTS = "dontAsk"
MODES = {
    "default": Autonomy.ATTENDED,
    "acceptEdits": Autonomy.EDITS_ACCEPTED,
    "plan": Autonomy.HANDS_OFF,
    "auto": Autonomy.HANDS_OFF,
    NEVER_PROMPTS: Autonomy.HANDS_OFF,
    "bypassPermissions": Autonomy.HANDS_OFF,
}
_LOGGED_FIELDS = {
    **dict.fromkeys(SHELL_TOOLS, ("command",)),
    **dict.fromkeys(FILE_TOOLS, ("pattern", "path", "glob", "output_mode")),
    **{tool: (field,) for tool, field in PATH_FIELDS.items()},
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
        actions = tuple(_actions(request.tool, tool_input))
    except BadInput as error:
        return request._replace(problem=f"the tool input's {error}")
    return request._replace(actions=actions, leaves_sandbox=bool(tool_input.get("dangerouslyDisableSandbox")))


def logged_call(tool: object, tool_input: object, mode: str, interface: str = "hook") -> LoggedCall:
    """The fields that decide the verdict, so that `request_for` can read the logged call again."""
    given = tool_input if isinstance(tool_input, Mapping) else {}
    texts = {name: given[name] for name in _LOGGED_FIELDS.get(str(tool), ()) if isinstance(given.get(name), str)}
    return LoggedCall("claude", interface, mode, texts, tuple(name for name in _LOGGED_FLAGS if given.get(name)))


def _actions(tool: str, given: Fields) -> Iterator[Action]:
    if tool == "Monitor" and "ws" in given:
        yield Fetch("")
        if "command" in given:
            yield ShellCommand(text_field(given, "command"))
    elif tool in SHELL_TOOLS:
        yield ShellCommand(text_field(given, "command"))
    elif tool in PATH_FIELDS:
        yield FileAccess("read" if tool == "Read" else "write", text_field(given, PATH_FIELDS[tool]))
    elif tool == "Glob":
        yield NameSearch(text_field(given, "path", "."), text_field(given, "pattern"))
    elif tool == "Grep":
        yield _text_search(given)
    else:
        yield ToolCall(tool)


def _text_search(given: Fields) -> TextSearch:
    pattern = given.get("pattern")
    if not isinstance(pattern, str):
        raise BadInput('"pattern" is missing or not text')
    return TextSearch(
        text_field(given, "path", "."),
        pattern,
        prints_lines=given.get("output_mode") not in (None, "files_with_matches", "count"),
        glob=text_field(given, "glob", ""),
        ignores_case=bool(given.get("-i")),
        spans_lines=bool(given.get("multiline")),
    )
