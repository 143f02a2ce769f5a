"""A request's actions as the log keeps them, and back. No action holds a file's content, so none can be logged.

{"write": "a.py", "delete 2": "b.py", "move 3": "c.py", "to 3": "d.py"}
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final

from vannevar.clients.adapter import Fields
from vannevar.log import LoggedCall
from vannevar.model.request import (
    Action,
    Fetch,
    FileAccess,
    FileMove,
    NameSearch,
    ShellCommand,
    TextSearch,
    ToolCall,
    Unfamiliar,
    WebSearch,
)

_MOST_ACTIONS = 100
_USES: Final = ("read", "list", "write", "empty", "replace", "delete")


def logged_call(agent: str, mode: str, actions: Sequence[Action]) -> LoggedCall:
    if len(actions) > _MOST_ACTIONS:
        actions = (*actions[:_MOST_ACTIONS], Unfamiliar("is too long for the log"))
    fields = {
        name if number == 1 else f"{name} {number}": value
        for number, action in enumerate(actions, 1)
        for name, value in _fields(action).items()
    }
    texts = {name: value for name, value in fields.items() if isinstance(value, str)}
    return LoggedCall(agent, "hook", mode, texts, tuple(name for name, value in fields.items() if value is True))


def logged_actions(tool: str, logged: Fields) -> Iterator[Action]:
    by_number: dict[str, dict[str, str]] = {}
    for key, value in logged.items():
        name, _, number = key.partition(" ")
        by_number.setdefault(number, {})[name] = str(value)
    return (_action(tool, fields) for fields in by_number.values() or [{}])


def _fields(action: Action) -> Fields:
    if isinstance(action, ShellCommand):
        return {"command": action.text}
    if isinstance(action, FileAccess):
        return {action.use: action.path}
    if isinstance(action, FileMove):
        return {"move": action.source, "to": action.destination}
    if isinstance(action, NameSearch):
        return {"names": action.glob, "path": action.folder}
    if isinstance(action, TextSearch):
        switches = {"lines": action.prints_lines, "-i": action.ignores_case, "multiline": action.spans_lines}
        return {"pattern": action.pattern, "path": action.path, "glob": action.glob or None, **switches}
    if isinstance(action, Fetch):
        return {"url": action.url}
    if isinstance(action, WebSearch):
        return {"query": action.query}
    return {"tool" if isinstance(action, ToolCall) else "unfamiliar": True}


def _action(tool: str, fields: dict[str, str]) -> Action:
    if "command" in fields:
        return ShellCommand(fields["command"])
    for use in _USES:
        if use in fields:
            return FileAccess(use, fields[use])
    if "move" in fields:
        return FileMove(fields["move"], fields.get("to", ""))
    if "names" in fields:
        return NameSearch(fields.get("path", "."), fields["names"])
    if "pattern" in fields:
        return TextSearch(
            fields.get("path", "."),
            fields["pattern"],
            prints_lines="lines" in fields,
            glob=fields.get("glob", ""),
            ignores_case="-i" in fields,
            spans_lines="multiline" in fields,
        )
    if "url" in fields:
        return Fetch(fields["url"])
    if "query" in fields:
        return WebSearch(fields["query"])
    return ToolCall(tool) if "tool" in fields else Unfamiliar("has a part that Vannevar could not read")
