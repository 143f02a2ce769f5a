"""The effects of the client's tools, from their input."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

from vannevar.commands.name_filters import plain_names
from vannevar.commands.trace import Trace
from vannevar.effects import Effect, Invocation, Kind, Search, Selection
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


class BadInput(Exception):
    pass


def text_field(tool_input: Mapping[str, object], name: str, default: str | None = None) -> str:
    value = tool_input.get(name)
    if value in (None, "") and default is not None:
        return default
    if not isinstance(value, str) or not value.strip():
        raise BadInput(f'the tool input\'s "{name}" is missing, empty or not text')
    if "\0" in value or not is_known(value):
        raise BadInput(f'the tool input\'s "{name}" holds a NUL or a broken character')
    return value


def trace_file_tool(trace: Trace, tool: str, tool_input: Mapping[str, object], cwd: str) -> None:
    path = text_field(tool_input, PATH_FIELDS[tool]) if tool in PATH_FIELDS else text_field(tool_input, "path", ".")
    origin = Invocation((), f"{tool} {path}", (0, 0))
    # The client trims a path and expands its `~`.
    for spelling in {path, path.strip()}:
        spelling = trace.host.home + spelling[1:] if spelling == "~" or spelling.startswith("~/") else spelling
        for effect, target in _effects(tool, tool_input, origin, spelling):
            # The client drops `..` before it follows links, and the system does so after.
            for reading in {target, os.path.normpath(os.path.join(cwd, target))} if ".." in target else (target,):
                trace.touch(effect, reading, cwd)


def _effects(tool: str, tool_input: Mapping[str, object], origin: Invocation, path: str) -> list[tuple[Effect, str]]:
    if tool == "Grep":
        return [(Effect(Kind.READ, origin, selection=_searched(tool_input)), path)]
    if tool != "Glob":
        return [(Effect(Kind.READ if tool == "Read" else Kind.WRITE, origin), path)]
    pattern = text_field(tool_input, "pattern")
    fixed, *wild = re.split(r"(?=[*?\[{])", pattern, maxsplit=1)
    if wild and re.search(r"\.\.(?![\w.])|[{,][/~]", wild[0].replace("...", "")):
        return [(Effect(Kind.UNKNOWN, origin, f"has the pattern {pattern}, which may lead anywhere"), "/")]
    folder = os.path.dirname(fixed) if wild else fixed
    return [(Effect(Kind.LIST, origin), folder if folder.startswith("~") else os.path.join(path, folder))]


def _searched(tool_input: Mapping[str, object]) -> Selection:
    """The client runs ripgrep on hidden files too. A glob can bring back files that git ignores."""
    pattern = tool_input.get("pattern")
    if not isinstance(pattern, str):
        raise BadInput('the tool input\'s "pattern" is missing or not text')
    prints_lines = tool_input.get("output_mode") not in (None, "files_with_matches", "count")
    search = Search((pattern,) if prints_lines else (), "extended", bool(tool_input.get("-i")))
    glob = text_field(tool_input, "glob", "")
    names = plain_names([glob]) if glob and not re.search(r"\s", glob) else ()
    is_multiline = prints_lines and bool(tool_input.get("multiline"))
    return Selection(
        names, only="files", among="all" if glob else "unignored", containing=None if is_multiline else search
    )
