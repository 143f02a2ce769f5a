"""The kinds of tool that agents have. An adapter's table gives each tool a kind, and the names of its fields."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from vannevar.clients.adapter import Fields, text_field
from vannevar.clients.fields import is_blank, leaves_nothing
from vannevar.commands.agent_patch import read_patch
from vannevar.model.request import Action, BadInput, Fetch, FileAccess, FileMove, ShellCommand, Unfamiliar
from vannevar.shell.values import is_known


class Tool(NamedTuple):
    fields: str  # the names of all of them
    actions: Callable[[Fields, str], Iterable[Action]]  # from its input and the folder that it works in
    folder_field: str = ""  # the one that may name that folder


def shell(more: str = "", folder_field: str = "") -> Tool:
    def actions(given: Fields, cwd: str) -> Iterator[Action]:
        yield ShellCommand(text_field(given, "command"))

    return Tool(f"command {folder_field} {more}", actions, folder_field)


def reader(path_field: str, more: str = "") -> Tool:
    """It lists a folder."""

    def actions(given: Fields, cwd: str) -> Iterator[Action]:
        path = text_field(given, path_field)
        is_plain = path == path.strip() and ".." not in path and "~" not in path  # else a client may mean another
        yield FileAccess("list" if is_plain and os.path.isdir(os.path.join(cwd, path)) else "read", path)

    return Tool(f"{path_field} {more}", actions)


def writer(path_field: str, content_field: str, more: str = "") -> Tool:
    def actions(given: Fields, cwd: str) -> Iterator[Action]:
        content = given.get(content_field) or ""
        yield FileAccess("empty" if is_blank(content) else "write", text_field(given, path_field))

    return Tool(f"{path_field} {content_field} {more}", actions)


def editor(path_field: str, old_field: str, new_field: str, more: str = "") -> Tool:
    def actions(given: Fields, cwd: str) -> Iterator[Action]:
        path, edit = text_field(given, path_field), (given.get(old_field), given.get(new_field) or "")
        yield FileAccess("empty" if leaves_nothing(os.path.join(cwd, path), [edit]) else "write", path)

    return Tool(f"{path_field} {old_field} {new_field} {more}", actions)


def fetcher(more: str = "") -> Tool:
    def actions(given: Fields, cwd: str) -> Iterator[Action]:
        yield Fetch(text_field(given, "url"))

    return Tool(f"url {more}", actions)


def patcher(patch_field: str) -> Tool:
    def actions(given: Fields, cwd: str) -> Iterator[Action]:
        text = given.get(patch_field)
        if not isinstance(text, str):
            raise BadInput(f'"{patch_field}" is missing or not text')
        return _patch_actions(text, cwd)

    return Tool(patch_field, actions)


def _patch_actions(text: str, cwd: str) -> Iterator[Action]:
    patch = read_patch(text)
    names = [name for change in patch.changes for name in (change.path, change.destination) if name]
    if any("\0" in name or not is_known(name) for name in names):
        raise BadInput("patch has a NUL or a broken character in a file's name")
    uses = Counter(os.path.realpath(os.path.join(cwd, name)) for name in names)
    for change in patch.changes:
        if change.verb == "Delete":
            yield FileAccess("delete", change.path)
        elif change.verb == "Add":
            yield FileAccess("write" if change.keeps_text else "empty", change.path)
        else:
            edit = ("".join(change.removed), "")
            empties = not change.keeps_text and leaves_nothing(os.path.join(cwd, change.path), [edit])
            yield FileAccess("empty" if empties else "write", change.path)
        if change.destination:
            yield FileMove(change.path, change.destination)
            if uses[os.path.realpath(os.path.join(cwd, change.destination))] > 1:  # it may not survive there
                yield FileAccess("delete", change.path)
    if not patch.is_understood:
        yield Unfamiliar("has a patch in a form that Vannevar does not know")
