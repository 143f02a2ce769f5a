"""Claude Code's tools and permission modes, as requests."""

from __future__ import annotations

from collections.abc import Mapping

from vannevar.model.request import Action, BadInput, FileAccess, NameSearch, ShellCommand, TextSearch
from vannevar.shell.values import is_known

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


def text_field(tool_input: Mapping[str, object], name: str, default: str | None = None) -> str:
    value = tool_input.get(name)
    if value in (None, "") and default is not None:
        return default
    if not isinstance(value, str) or not value.strip():
        raise BadInput(f'the tool input\'s "{name}" is missing, empty or not text')
    if "\0" in value or not is_known(value):
        raise BadInput(f'the tool input\'s "{name}" holds a NUL or a broken character')
    return value


def action_of(tool: str, given: Mapping[str, object]) -> Action:
    if tool in SHELL_TOOLS:
        return ShellCommand(text_field(given, "command"))
    if tool in PATH_FIELDS:
        return FileAccess("read" if tool == "Read" else "write", text_field(given, PATH_FIELDS[tool]))
    if tool == "Glob":
        return NameSearch(text_field(given, "path", "."), text_field(given, "pattern"))
    pattern = given.get("pattern")
    if not isinstance(pattern, str):
        raise BadInput('the tool input\'s "pattern" is missing or not text')
    return TextSearch(
        text_field(given, "path", "."),
        pattern,
        prints_lines=given.get("output_mode") not in (None, "files_with_matches", "count"),
        glob=text_field(given, "glob", ""),
        ignores_case=bool(given.get("-i")),
        spans_lines=bool(given.get("multiline")),
    )
