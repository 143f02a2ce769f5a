"""Vannevar's entries in the layout that several clients give their hooks.

{"hooks": {EVENT: [{"matcher": TOOLS, "hooks": [{"type": "command", "command": COMMAND}]}]}}
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from vannevar.clients.user_files import SharedFile
from vannevar.settings.editing import JsonText

_OUR_SCRIPT = re.compile(r"(^|/)(vannevar/hook/entry\.py|validate-(bash|file-read-write-edit)/run\.(sh|py))$")


class HookGroup(NamedTuple):
    event: str
    matcher: str
    hook: Mapping[str, object]  # its type, its command and whatever else the client takes


class WiredHook(NamedTuple):
    event: str
    group: int
    position: int
    matcher: str
    command: str


def is_ours(command: object) -> bool:
    """Whether a hook's command runs Vannevar, from this installation or from another."""
    try:
        return isinstance(command, str) and any(map(_OUR_SCRIPT.search, shlex.split(command)))
    except ValueError:
        return False


def all_hooks(settings: Mapping[str, Any], event: str) -> list[WiredHook]:
    """Everybody's. The command is empty where a hook is of another type."""
    return [
        WiredHook(event, group_at, at, str(group.get("matcher") or ""), _command_line(hook))
        for group_at, group in enumerate(_list_in(settings.get("hooks"), event))
        for at, hook in enumerate(_list_in(group, "hooks"))
    ]


def wired_hooks(settings: Mapping[str, Any]) -> list[WiredHook]:
    """Vannevar's, for any event, whoever wrote them there."""
    events = settings["hooks"] if isinstance(settings.get("hooks"), dict) else ()
    return [hook for event in events for hook in all_hooks(settings, event) if is_ours(hook.command)]


def hooks_file(path: str, groups: Sequence[HookGroup]) -> SharedFile:
    return SharedFile(path, partial(wire, groups=groups), unwire)


def wire(document: JsonText, groups: Sequence[HookGroup]) -> None:
    """Make these groups Vannevar's only hooks."""
    present = sorted((hook.event, hook.matcher, hook.command) for hook in wired_hooks(document.get()))
    if present != sorted((group.event, group.matcher, _command_line(dict(group.hook))) for group in groups):
        _remove(document)
        for group in groups:
            document.append(("hooks", group.event), {"matcher": group.matcher, "hooks": [dict(group.hook)]})


def unwire(document: JsonText) -> None:
    events = {hook.event for hook in wired_hooks(document.get())}
    _remove(document)
    for event in events:
        if not document.get(("hooks", event)):
            document.delete(("hooks", event))
    if events and not document.get(("hooks",)):
        document.delete(("hooks",))


def _remove(document: JsonText) -> None:
    for hook in reversed(wired_hooks(document.get())):
        siblings = ("hooks", hook.event, hook.group, "hooks")
        document.delete((*siblings, hook.position) if len(document.items(siblings)) > 1 else siblings[:-1])


def _list_in(parent: object, key: str) -> list[Any]:
    items = parent.get(key) if isinstance(parent, dict) else None
    return items if isinstance(items, list) else []


def _command_line(hook: object) -> str:
    command = hook.get("command") if isinstance(hook, dict) else None
    if not isinstance(command, str):
        return ""
    words = _list_in(hook, "args")
    return shlex.join([command, *map(str, words)]) if words else command
