"""Gemini CLI's tools."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from urllib.parse import unquote

from vannevar.clients import toolbox
from vannevar.clients.adapter import Fields, text_field
from vannevar.clients.fields import search_pattern
from vannevar.clients.toolbox import Tool
from vannevar.model.request import Action, BadInput, Fetch, FileAccess, NameSearch, TextSearch, WebSearch

BOOKKEEPING = frozenset(
    "update_topic write_todos ask_user enter_plan_mode exit_plan_mode activate_skill invoke_agent complete_task "
    "list_background_processes read_background_output".split()
)
_EDITOR = toolbox.editor("file_path", "old_string", "new_string", "instruction allow_multiple")


def _replace(given: Fields, cwd: str) -> Iterator[Action]:
    path = text_field(given, "file_path")
    if given.get("old_string") and not os.path.isabs(path) and not os.path.exists(os.path.join(cwd, path)):
        raise BadInput(f"{path} is not there, so Gemini would edit a file of that name elsewhere; give the full path")
    yield from _EDITOR.actions(given, cwd)


def _list(given: Fields, cwd: str) -> Iterator[Action]:
    yield FileAccess("list", text_field(given, "dir_path", "."))


def _glob(given: Fields, cwd: str) -> Iterator[Action]:
    yield NameSearch(text_field(given, "dir_path", "."), text_field(given, "pattern"))


def _grep(given: Fields, cwd: str) -> Iterator[Action]:
    pattern = search_pattern(given)
    yield TextSearch(
        text_field(given, "dir_path", "."),
        re.escape(pattern) if given.get("fixed_strings") else pattern,
        prints_lines=not given.get("names_only"),
        glob=text_field(given, "include_pattern", "*" if given.get("no_ignore") else ""),
        ignores_case=True,  # without ripgrep it does, whatever it is told
    )


def _fetch(given: Fields, cwd: str) -> Iterator[Action]:
    words = f"{text_field(given, 'url', '')} {text_field(given, 'prompt', '')}".split()
    return map(Fetch, [word for word in words if "://" in word] or [""])


def _search_the_web(given: Fields, cwd: str) -> Iterator[Action]:
    yield WebSearch(text_field(given, "query"))


def _in_each_spelling(path_field: str, tool: Tool) -> Tool:
    """Gemini may drop a path's leading `@` or `file://`, and decodes `%2E`."""

    def actions(given: Fields, cwd: str) -> Iterator[Action]:
        yield from tool.actions(given, cwd)
        path = text_field(given, path_field, ".")
        bare = re.sub(r"^@[/\\]*|^file://(localhost)?", "", path)
        for spelling in sorted({bare, unquote(bare), unquote(path)} - {path}):
            yield from tool.actions({**given, path_field: spelling}, cwd)

    return tool._replace(actions=actions)


_GREP_FIELDS = (
    "pattern dir_path include_pattern exclude_pattern names_only case_sensitive fixed_strings context after before "
    "no_ignore max_matches_per_file total_max_matches"
)
_GLOB_FIELDS = "pattern dir_path case_sensitive respect_git_ignore respect_gemini_ignore"
_TOOLS = {
    "run_shell_command": toolbox.shell("description is_background delay_ms", folder_field="dir_path"),
    "read_file": _in_each_spelling("file_path", toolbox.reader("file_path", "start_line end_line")),
    "write_file": _in_each_spelling("file_path", toolbox.writer("file_path", "content")),
    "replace": _in_each_spelling("file_path", _EDITOR._replace(actions=_replace)),
    "list_directory": _in_each_spelling("dir_path", Tool("dir_path ignore file_filtering_options", _list)),
    "glob": _in_each_spelling("dir_path", Tool(_GLOB_FIELDS, _glob)),
    "grep_search": _in_each_spelling("dir_path", Tool(_GREP_FIELDS, _grep)),
    "web_fetch": Tool("prompt url", _fetch),
    "google_web_search": Tool("query", _search_the_web),
}
TOOLS = {name: tool._replace(fields=f"{tool.fields} wait_for_previous") for name, tool in _TOOLS.items()}
