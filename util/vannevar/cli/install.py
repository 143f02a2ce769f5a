"""`vannevar install` and `uninstall`."""

from __future__ import annotations

import difflib
import os
import shlex
from argparse import Namespace
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from vannevar.cli.current_project import keep_out_of_git, short, situation_at
from vannevar.cli.output import UserError, say
from vannevar.clients.claude.settings import client_files
from vannevar.clients.claude.tools import FILE_TOOLS, SHELL_TOOLS
from vannevar.decision import Situation
from vannevar.hook import resident
from vannevar.hook.wiring import hook_command, is_ours
from vannevar.host.locations import config_folder, state_folder
from vannevar.masking import mask
from vannevar.settings.document import SettingsError
from vannevar.settings.editing import JsonText, editing, write_atomically
from vannevar.settings.trust import digest

_GROUPS = ("hooks", "PreToolUse")
_MATCHERS = ("|".join(SHELL_TOOLS), "|".join(FILE_TOOLS))


class WiredHook(NamedTuple):
    group: int
    position: int
    matcher: str
    command: str


def wired_hooks(settings: Mapping[str, Any]) -> list[WiredHook]:
    """Vannevar's hooks in one of the client's settings files, whoever wrote them there."""
    return [
        WiredHook(group_at, at, str(group.get("matcher") or ""), command)
        for group_at, group in enumerate(_list_in(settings.get("hooks"), "PreToolUse"))
        for at, hook in enumerate(_list_in(group, "hooks"))
        if is_ours(command := _command_line(hook))
    ]


def install(arguments: Namespace) -> int:
    situation = situation_at()
    path = _settings_path(situation, arguments.project)
    backup = _backup_path(situation, path)
    with editing(path, arguments.dry_run) as document:
        before = document.text
        _wire(document)
        if document.is_changed and document.original is not None and not arguments.dry_run:
            os.makedirs(state_folder(situation.host), 0o700, exist_ok=True)
            write_atomically(backup, document.original, private=True)
    if not document.is_changed:
        say("Vannevar is already wired into ", (short(path), "bold"), ".")
    elif arguments.dry_run:
        _show_change(path, before, document.text)
    else:
        say(("Wired", "green"), " Vannevar into ", (short(path), "bold"), ".")
        if document.original is not None:
            say((f"The earlier file is kept as {short(backup)}.", "dim"))
        if arguments.project and keep_out_of_git(path):
            say(("The file is listed in .git/info/exclude, so it stays out of git.", "dim"))
        say("Restart Claude Code to load the hooks. `vannevar doctor` checks them.")
    return 0


def uninstall(arguments: Namespace) -> int:
    situation = situation_at()
    path = _settings_path(situation, arguments.project)
    backup = _backup_path(situation, path)
    with editing(path, arguments.dry_run or not os.path.exists(path)) as document:
        before = document.text
        if not _restore(document, backup):
            _unwire(document)
    if not document.is_changed:
        say("Vannevar is not wired into ", (short(path), "bold"), ".")
    elif arguments.dry_run:
        _show_change(path, before, document.text)
        return 0
    else:
        if not document.get() and not os.path.exists(backup) and not os.path.islink(path):
            os.unlink(path)  # the hooks were all that it ever held
        say(("Removed", "green"), " Vannevar's hooks from ", (short(path), "bold"), ". Your rules and log are kept.")
    if not arguments.dry_run:
        resident.stop(situation.host)  # wherever the hooks remain, the next call starts it again
    for file in client_files(situation.host, situation.launched):
        if wired_hooks(file.document):
            how = {"user": "run `vannevar uninstall`", "local": "run `vannevar uninstall --project`"}
            say(("It is still wired", "yellow"), f" into {short(file.path)}: {how.get(file.scope, 'edit that file')}.")
    return 0


def _settings_path(situation: Situation, in_project: bool) -> str:
    if not in_project:
        return f"{config_folder(situation.host)}/settings.json"
    if not situation.project:
        raise UserError(f"{short(situation.launched)} is not a project; run this in one, or leave out --project")
    # The hook's path is true of this machine only, so it does not go into the shared settings.json.
    return f"{situation.launched}/.claude/settings.local.json"


def _backup_path(situation: Situation, path: str) -> str:
    return f"{state_folder(situation.host)}/settings-backup-{digest(os.fsencode(path))[:8]}.json"


def _wire(document: JsonText) -> None:
    command = hook_command()
    present = sorted((hook.matcher, hook.command) for hook in wired_hooks(document.get()))
    if present != sorted((matcher, command) for matcher in _MATCHERS):
        _remove_hooks(document)
        for matcher in _MATCHERS:
            document.append(_GROUPS, {"matcher": matcher, "hooks": [{"type": "command", "command": command}]})


def _remove_hooks(document: JsonText) -> None:
    for hook in reversed(wired_hooks(document.get())):
        siblings = (*_GROUPS, hook.group, "hooks")
        document.delete((*siblings, hook.position) if len(document.items(siblings)) > 1 else siblings[:-1])


def _unwire(document: JsonText) -> None:
    _remove_hooks(document)
    for keys in (_GROUPS, _GROUPS[:1]):
        if document.is_changed and not document.get(keys):
            document.delete(keys)


def _restore(document: JsonText, backup: str) -> bool:
    """Go back to the earlier text, to the byte, if installing is all that has happened to it."""
    with suppress(OSError, SettingsError), open(backup, "rb") as file:
        earlier = JsonText(file.read())
        text, was_wired = earlier.text, bool(wired_hooks(earlier.get()))
        _wire(earlier)
        if not was_wired and earlier.content == document.content:
            document.text = text
    return document.is_changed


def _show_change(path: str, before: str, after: str) -> None:
    say("Would change ", (short(path), "bold"), ":")
    # No context is shown, as the lines around may hold an API key.
    for line in list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm=""))[2:]:
        say((mask(line.expandtabs(4)), {"+": "green", "-": "red"}.get(line[0], "dim")))


def _list_in(parent: object, key: str) -> list[Any]:
    items = parent.get(key) if isinstance(parent, dict) else None
    return items if isinstance(items, list) else []


def _command_line(hook: object) -> str:
    command = hook.get("command") if isinstance(hook, dict) else None
    if not isinstance(command, str):
        return ""
    words = _list_in(hook, "args")
    return shlex.join([command, *map(str, words)]) if words else command
