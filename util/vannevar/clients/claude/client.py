"""Claude Code's own folders, files and saved rules, as policy asks for them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from vannevar.clients.claude.flags import NO_FLAGS, Flags
from vannevar.clients.claude.plugins import data_folder
from vannevar.clients.claude.settings import (
    MANAGED_FOLDERS,
    ClientFile,
    client_files,
    deciding_files,
    is_folder_trusted,
    settings_paths,
)
from vannevar.host import Host, is_within
from vannevar.host.locations import config_folder
from vannevar.model.effects import Effect, Invocation
from vannevar.model.request import Request
from vannevar.model.rules import Rule
from vannevar.model.verdict import Decision
from vannevar.policy.client import Client
from vannevar.policy.places import Places
from vannevar.policy.ruling import Ruling, UserRule
from vannevar.settings import Entry
from vannevar.settings.trust import is_trusted

if TYPE_CHECKING:
    from vannevar.clients.claude.native.rules import Rules
    from vannevar.clients.claude.restrictions import Restrictions

_OWN_FILE = re.compile(r"/(plans|skills|plugins/cache|projects/[^/]+/(memory|[^/]+/tool-results))(/|$)")
_SCRATCHPAD = re.compile(r"/claude-\d+/[^/]+/[0-9a-f-]{36}/scratchpad$")


class ClaudeClient(Client):
    """Most users have no rules of one kind or another, so what matches them is loaded only when there are some."""

    def __init__(self, host: Host, launched: str, flags: Flags = NO_FLAGS) -> None:
        super().__init__(host, launched)
        self.flags = flags
        self._standings: dict[str, Decision] = {}

    def opened_folders(self) -> Iterator[Entry]:
        for file in self.files:
            folders = [folder for folder in file.permissions("additionalDirectories") if folder.strip()]
            if folders and self.is_the_users(file):
                yield from (Entry(folder, file.path) for folder in folders)

    def guarded_paths(self) -> Iterator[str]:
        yield from (*MANAGED_FOLDERS, data_folder(self.host))
        yield from settings_paths(self.host, self.launched, self.flags)

    def keeps(self, path: str) -> bool:
        return is_within(path, self._config) and bool(_OWN_FILE.match(path, len(self._config)))

    def is_scratchpad(self, folder: str) -> bool:
        return bool(_SCRATCHPAD.search(folder))

    def grant(self, request: Request, effect: Effect, ruling: Ruling, places: Places) -> UserRule | None:
        if not any(file.has_rules("allow") for file in self.files):
            return None
        from vannevar.clients.claude.grants import grants

        left_to_client = None
        for decision, rule in grants(self.rules, request, effect, ruling, places):
            standing = self._standing(rule.file)
            if decision == standing == "allow":
                return UserRule(Rule.CLIENT_ALLOW, "allow", rule.text, rule.file.path)
            if standing != "ask" and not left_to_client:
                left_to_client = UserRule(Rule.CLIENT_ALLOW, "pass", rule.text, rule.file.path)
        return left_to_client

    def tool_restriction(self, request: Request) -> UserRule | None:
        return self._restrictions.on_tool(request.tool) if self._restrictions else None

    def command_restriction(self, command: Invocation) -> UserRule | None:
        return self._restrictions.on_command(command) if self._restrictions else None

    def effect_restriction(self, effect: Effect) -> UserRule | None:
        return self._restrictions.on_effect(effect) if self._restrictions else None

    @cached_property
    def files(self) -> list[ClientFile]:
        loaded = ("managed", "flags", *self.flags.sources)
        return [file for file in client_files(self.host, self.launched, self.flags) if file.scope in loaded]

    @cached_property
    def rules(self) -> Rules:
        from vannevar.clients.claude.native.rules import Rules

        return Rules.cached(deciding_files(self.files))

    @cached_property
    def _restrictions(self) -> Restrictions | None:
        if not any(file.has_rules("deny") or file.has_rules("ask") for file in self.files):
            return None
        from vannevar.clients.claude.restrictions import Restrictions

        return Restrictions(self.rules, self.host, self.launched)

    def _standing(self, file: ClientFile) -> Decision:
        """The best that this file's allow rules can make of a call that would ask."""
        if file.path not in self._standings:
            self._standings[file.path] = self._find_standing(file)
        return self._standings[file.path]

    def _find_standing(self, file: ClientFile) -> Decision:
        if file.scope != "project" and self.is_the_users(file):
            return "allow"
        if file.scope == "flags":
            return "ask"
        if is_folder_trusted(self.host, self.launched):
            return "allow"
        return "pass" if self.is_the_users(file) else "ask"

    def is_the_users(self, file: ClientFile) -> bool:
        """As opposed to a file that came with a clone."""
        if file.scope == "flags":
            return self.flags.may_grant
        return file.scope in ("user", "managed") or is_trusted(self.host, file.path, file.content)

    @cached_property
    def _config(self) -> str:
        return self.host.real_path(config_folder(self.host))
