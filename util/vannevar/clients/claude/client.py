"""Claude Code's own folders, files and saved rules, as policy asks for them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from vannevar.clients.claude.settings import MANAGED_FOLDERS, ClientFile, NativeRule, client_files
from vannevar.clients.claude.tools import SHELL_TOOLS
from vannevar.host import is_within
from vannevar.host.locations import config_folder
from vannevar.model.effects import READING_KINDS, Effect
from vannevar.model.request import Request
from vannevar.model.rules import Rule
from vannevar.policy.client import Client
from vannevar.policy.patterns import lineage
from vannevar.policy.ruling import Ruling, UserRule
from vannevar.settings import Entry
from vannevar.settings.trust import is_trusted

_OWN_FILE = re.compile(r"/(plans|skills|plugins/cache|projects/[^/]+/(memory|[^/]+/tool-results))(/|$)")


class ClaudeClient(Client):
    def opened_folders(self) -> Iterator[Entry]:
        for file in self._files:
            folders = [folder for folder in file.permissions("additionalDirectories") if folder.strip()]
            if folders and (file.scope in ("user", "managed") or is_trusted(self.host, file.path, file.content)):
                yield from (Entry(folder, file.path) for folder in folders)

    def guarded_paths(self) -> Iterator[str]:
        yield from MANAGED_FOLDERS
        for folder in (self._config, f"{self.launched}/.claude"):
            yield from (f"{folder}/settings.json", f"{folder}/settings.local.json")

    def keeps(self, path: str) -> bool:
        return is_within(path, self._config) and bool(_OWN_FILE.match(path, len(self._config)))

    def grant(self, request: Request, effect: Effect, ruling: Ruling) -> UserRule | None:
        for rule, text, file in self._allow_rules:
            if rule.tool == "Bash":
                is_covered = request.tool in SHELL_TOOLS and _covers_command(rule, effect)
            else:
                is_covered = self._covers_path(rule, file, ruling)
            if is_covered:
                return UserRule(Rule.CLIENT_ALLOW, "pass", text, file.path)
        return None

    def _covers_path(self, rule: NativeRule, file: ClientFile, ruling: Ruling) -> bool:
        tools = ("Read", "Edit") if ruling.kind in READING_KINDS else ("Edit", "Write")
        if rule.tool not in tools or not ruling.by_place or not ruling.path:
            return False
        return rule.covers_path(ruling.path, self.host.real_path(self.host.home), self.launched, file.base)

    @cached_property
    def _config(self) -> str:
        return self.host.real_path(config_folder(self.host))

    @cached_property
    def _files(self) -> list[ClientFile]:
        return client_files(self.host, self.launched)

    @cached_property
    def _allow_rules(self) -> list[tuple[NativeRule, str, ClientFile]]:
        return [(NativeRule.parse(text), text, file) for file in self._files for text in file.permissions("allow")]


def _covers_command(rule: NativeRule, effect: Effect) -> bool:
    commands = lineage(effect.origin)
    return any(rule.covers_command(each.text) or rule.covers_command(" ".join(each.argv)) for each in commands)
