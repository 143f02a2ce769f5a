"""`vannevar trust`: records the content of a team's settings, and of any others that came with a clone."""

from __future__ import annotations

import json
import os
import sys
from argparse import Namespace
from typing import Any, NamedTuple

from vannevar.cli.current_project import short, situation_at
from vannevar.cli.output import UserError, confirmed, say, table
from vannevar.clients.claude.settings import client_files
from vannevar.decision import Situation
from vannevar.host import Host, read_bytes
from vannevar.host.locations import state_folder
from vannevar.settings import Layer
from vannevar.settings.document import SettingsError, parse_settings
from vannevar.settings.editing import editing
from vannevar.settings.files import copies_in_worktrees, personal_file
from vannevar.settings.trust import FORMAT_VERSION, digest, is_trusted, records_path


class Untrusted(NamedTuple):
    path: str
    content: bytes
    held_back: list[tuple[str, Any]]  # each key and value that waits for trust


def trust(arguments: Namespace) -> int:
    situation = situation_at()
    if arguments.revoke:
        return _revoke(situation)
    if situation.settings.problems:
        raise UserError(f"first fix {short(situation.settings.problems[0])}")
    files = untrusted_files(situation, even_if_harmless=True)
    if not files:
        say("Nothing here is waiting for your trust.")
        return 0
    for file in files:
        say((short(file.path), "bold"), " would set:" if file.held_back else " loosens nothing.")
        table(([key, shown_value(value)] for key, value in file.held_back), indent=2)
    if sys.stdin and sys.stdin.isatty() and not arguments.yes and not confirmed("Trust this?"):
        say("Nothing was trusted.")
        return 1
    for file in files:
        record_trust(situation.host, file.path, file.content)
    say(("Trusted.", "green"), " A later change that you do not make with `vannevar` needs your trust again.")
    return 0


def untrusted_files(situation: Situation, even_if_harmless: bool = False) -> list[Untrusted]:
    host = Host(os.environ)
    files = []
    for layer in situation.settings.layers:
        if not layer.trusted and not layer.problem:
            content = read_bytes(layer.source)  # what is shown and what is recorded come from one reading
            files.append(Untrusted(layer.source, content, _held_back(layer.source, content)))
    for file in client_files(host, situation.launched):
        folders = [("additionalDirectories", folder) for folder in file.permissions("additionalDirectories")]
        if folders and file.scope in ("project", "local") and not is_trusted(host, file.path, file.content):
            files.append(Untrusted(file.path, file.content, list(folders)))
    return [file for file in files if file.held_back or even_if_harmless]


def record_trust(host: Host, path: str, content: bytes | None) -> bool:
    """Accept this content of a file, or with None for no content. True if that changed the records."""
    os.makedirs(state_folder(host), 0o700, exist_ok=True)
    keys = ["files", os.path.realpath(path)]
    with editing(records_path(host), private=True) as records:
        if records.get() and records.get(["version"]) != FORMAT_VERSION:
            raise SettingsError(f"it is not a version {FORMAT_VERSION} trust file; upgrade Vannevar, or delete it")
        if content is not None:
            records.set(["version"], FORMAT_VERSION)
            records.set(keys, digest(content))
        elif records.get(keys):
            records.delete(keys)
    return records.is_changed


def shown_value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _held_back(path: str, content: bytes) -> list[tuple[str, Any]]:
    try:
        document = parse_settings(content)
    except SettingsError as error:
        raise UserError(f"{short(path)}: {error}") from error
    loosening = Layer(path, document).loosening()
    return [(key, item) for key, value in loosening.items() for item in (value if isinstance(value, list) else [value])]


def _revoke(situation: Situation) -> int:
    paths = [file.path for file in client_files(situation.host, situation.launched)]
    paths += [personal_file(situation.host, situation.project)] if situation.project else []
    for layer in situation.settings.layers:
        if layer.scope == "team":
            paths += [layer.source, *copies_in_worktrees(situation.host, layer.source)]
    revoked = [path for path in paths if record_trust(situation.host, path, None)]
    for path in revoked:
        say((short(path), "bold"), " is no longer trusted.")
    if not revoked:
        say("Nothing here had been trusted.")
    return 0
