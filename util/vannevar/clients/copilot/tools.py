"""Copilot CLI's tools, under the names that its `PreToolUse` gives them. Their fields are not Claude Code's."""

from __future__ import annotations

from collections.abc import Iterator

from vannevar.clients import toolbox
from vannevar.clients.adapter import Fields, text_field
from vannevar.clients.fields import ripgrep_search
from vannevar.clients.toolbox import Tool
from vannevar.model.request import Action, NameSearch

BOOKKEEPING = frozenset(
    "read_bash list_bash stop_bash report_intent skill sql session_store_sql fetch_copilot_cli_documentation "
    "task Task Agent read_agent write_agent list_agents ask_user AskUserQuestion TodoWrite task_complete".split()
)
PATCH = toolbox.patcher("patch")


def _paths(given: Fields) -> list[str]:
    paths = given.get("paths") or "."
    return [text_field({"paths": path}, "paths") for path in (paths if isinstance(paths, list) else [paths])]


def _glob(given: Fields, cwd: str) -> Iterator[Action]:
    return (NameSearch(path, text_field(given, "pattern")) for path in _paths(given))


def _grep(given: Fields, cwd: str) -> Iterator[Action]:
    return (ripgrep_search(given, path) for path in _paths(given))


TOOLS = {
    "Bash": toolbox.shell("description shellId mode detach initial_wait"),
    "Read": toolbox.reader("path", "view_range forceReadLargeFiles"),
    "Write": toolbox.writer("path", "file_text"),
    "Edit": toolbox.editor("path", "old_str", "new_str"),
    "Glob": Tool("pattern paths", _glob),
    "Grep": Tool("pattern paths output_mode glob type head_limit multiline -i -n -A -B -C", _grep),
    **dict.fromkeys(("WebFetch", "web_fetch"), toolbox.fetcher("max_length start_index raw")),
}
