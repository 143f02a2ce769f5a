"""Claude Code's own settings files."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from vannevar.clients.claude.flags import NO_FLAGS, Flags
from vannevar.host import Host, read_bytes
from vannevar.host.git import find_repository
from vannevar.host.locations import config_folder
from vannevar.settings.files import main_checkout

MANAGED_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
Scope = Literal["user", "project", "local", "flags", "managed"]
COMMAND_LINE = "Claude Code's command line"
_STATE_BYTES = 64_000_000


class ClientFile(NamedTuple):
    scope: Scope
    path: str
    content: bytes
    document: dict[str, Any]
    problem: str = ""  # the client skips such a file
    anchor: str = ""  # for `base`, where the file's own place does not tell

    @property
    def base(self) -> str:
        """What a single leading `/` stands for in this file's path rules."""
        folder = os.path.dirname(self.path)
        return self.anchor or (folder if self.scope in ("user", "flags") else folder.removesuffix("/.claude"))

    def has_rules(self, key: str) -> bool:
        section = self.document.get("permissions")
        return isinstance(section, dict) and bool(section.get(key))

    def permissions(self, key: str) -> list[str]:
        """One list under "permissions": allow, ask, deny or additionalDirectories."""
        section = self.document.get("permissions")
        items = section.get(key) if isinstance(section, dict) else None
        return [item for item in items if isinstance(item, str)] if isinstance(items, list) else []


def settings_paths(host: Host, launched: str, flags: Flags = NO_FLAGS) -> dict[str, Scope]:
    """Every file that the client would read, from the weakest to the strongest."""
    paths: dict[str, Scope] = {f"{config_folder(host)}/settings.json": "user"}
    paths.setdefault(f"{launched}/.claude/settings.json", "project")
    for folder in (launched, _local_folder(host, launched)):
        paths[f"{folder}/.claude/settings.local.json"] = "local"
    if flags.settings and not _is_inline(flags.settings):
        paths[os.path.normpath(os.path.join(launched, flags.settings))] = "flags"
    for folder in filter(host.is_folder, MANAGED_FOLDERS):
        drop_ins = sorted(name for name in host.names(f"{folder}/managed-settings.d") if name[0] != ".")
        paths[f"{folder}/managed-settings.json"] = "managed"
        paths.update({f"{folder}/managed-settings.d/{name}": "managed" for name in drop_ins if name.endswith(".json")})
    paths[f"{config_folder(host)}/remote-settings.json"] = "managed"  # its copy of an organisation's
    return paths


def client_files(host: Host, launched: str, flags: Flags = NO_FLAGS) -> list[ClientFile]:
    """Those that exist, and what the client's options stand for, from the weakest to the strongest."""
    files = [
        file._replace(anchor=launched) if scope == "local" else file
        for path, scope in settings_paths(host, launched, flags).items()
        if not host.is_absent(path) and (file := client_file(scope, path))
    ]
    managed = [file for file in files if file.scope == "managed"]
    return [*(file for file in files if file.scope != "managed"), *_from_flags(flags, launched), *managed]


def deciding_files(files: Sequence[ClientFile]) -> list[ClientFile]:
    """Those whose rules count. An organisation can set aside all others, though not `--disallowedTools`."""
    key = "allowManagedPermissionRulesOnly"
    choices = [file.document[key] for file in files if file.scope == "managed" and key in file.document]
    if not choices or choices[-1] is not True:
        return list(files)
    denied = [rule for file in files if file.path == COMMAND_LINE for rule in file.permissions("deny")]
    anchor = next((file.base for file in files if file.path == COMMAND_LINE), "")
    return [_given({"deny": denied}, anchor), *(file for file in files if file.scope == "managed")]


def is_folder_trusted(host: Host, launched: str) -> bool:
    """Whether the user has accepted the client's trust dialog here, without which a project's allow rules are idle."""
    folder = config_folder(host) if host.variable("CLAUDE_CONFIG_DIR") else host.home
    try:
        status = os.stat(path := f"{folder}/.claude.json")
        trusted = _trusted_folders(path, (status.st_ino, status.st_ctime_ns, status.st_size))
    except (OSError, ValueError, LookupError, AttributeError, TypeError, RecursionError):
        return False
    return launched in trusted or _local_folder(host, launched) in trusted


@lru_cache(maxsize=2)
def _trusted_folders(path: str, stamp: object) -> set[str]:
    projects = json.loads(read_bytes(path, _STATE_BYTES))["projects"]
    return {folder for folder, facts in projects.items() if facts.get("hasTrustDialogAccepted") is True}


def _local_folder(host: Host, launched: str) -> str:
    """Where the client saves rules: the main checkout, or the launch folder if there is none or that is the home."""
    repository = find_repository(host, launched)
    if not repository:
        return launched
    root = main_checkout(host, repository.root)
    return launched if root == host.real_path(host.home) else root


def _is_inline(settings: str) -> bool:
    return settings.lstrip().startswith("{")


def _from_flags(flags: Flags, launched: str) -> list[ClientFile]:
    files = []
    if _is_inline(flags.settings):
        with suppress(ValueError, RecursionError):  # the client would not have started
            content = os.fsencode(flags.settings)
            files.append(ClientFile("flags", "Claude Code's --settings", content, _parse(content), anchor=launched))
    if flags.allow or flags.deny or flags.folders:
        folders = [os.path.join(launched, folder) if folder[:1] != "~" else folder for folder in flags.folders]
        lists = {"allow": list(flags.allow), "deny": list(flags.deny), "additionalDirectories": folders}
        files.append(_given(lists, launched))
    return files


def _given(permissions: dict[str, list[str]], launched: str) -> ClientFile:
    content = json.dumps([permissions, launched]).encode()
    return ClientFile("flags", COMMAND_LINE, content, {"permissions": permissions}, anchor=launched)


def client_file(scope: Scope, path: str) -> ClientFile | None:
    try:
        content = read_bytes(path)
        return ClientFile(scope, path, content, _parse(content))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, RecursionError) as error:
        return ClientFile(scope, path, b"", {}, str(error))


@lru_cache(maxsize=16)
def _parse(content: bytes) -> dict[str, Any]:
    document = json.loads(content if content.strip() else "{}")
    if not isinstance(document, dict):
        raise ValueError("it does not hold a JSON object")
    return document
