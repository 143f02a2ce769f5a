"""Vannevar's hook in Gemini CLI's settings, and the trust in a folder without which Gemini runs no hook there."""

from __future__ import annotations

import os
from collections.abc import Iterator

from vannevar.clients.adapter import Fields
from vannevar.clients.gemini.adapter import GeminiAdapter
from vannevar.clients.group_wiring import GroupWiring
from vannevar.clients.user_files import read_object, value_at
from vannevar.clients.wiring import Check
from vannevar.host import is_within

_OPTIONS = {"name": "vannevar", "timeout": 60_000}  # without a name, Gemini shows the whole command on each call


class GeminiWiring(GroupWiring):
    name = "gemini"
    title = "Gemini CLI"
    event = GeminiAdapter.event
    file_name = "settings.json"
    allows_comments = True
    options = _OPTIONS

    def checks(self) -> Iterator[Check]:
        yield from super().checks()
        names = [_OPTIONS["name"], *(wired.command for wired in self.wired_commands())]
        for path in map(self.path, self.scopes()):
            switches = read_object(path).get("hooksConfig")
            disabled = value_at(switches, "disabled")
            is_listed = isinstance(disabled, list) and any(name in disabled for name in names)
            if is_listed or value_at(switches, "enabled") is False:
                yield Check("FAIL", "enabled", f"hooksConfig in {self.short(path)} switches Vannevar off")
        if self._trusts_folder():
            yield Check("ok", "trust", "Gemini trusts this folder, so it runs hooks here")
        else:
            detail = "Gemini does not trust this folder, so it runs no hook here, not even yours"
            yield Check("FAIL", "trust", f"{detail}; start `gemini` and trust the folder")

    def probe(self, cwd: str, session: str) -> Fields:
        return self.shell_probe("run_shell_command", cwd, session)

    def next_step(self) -> str:
        return f"{super().next_step()} It runs them only in folders that you trust."

    def _trusts_folder(self) -> bool:
        """The longest entry that covers it decides."""
        if value_at(read_object(self.path(in_project=False)), "security", "folderTrust", "enabled") is False:
            return True
        entries = read_object(f"{self.folder}/trustedFolders.json")
        for path in sorted(entries, key=len, reverse=True):
            covered = os.path.dirname(path) if entries[path] == "TRUST_PARENT" else path
            if is_within(self.launched, os.path.realpath(covered)):
                return entries[path] in ("TRUST_FOLDER", "TRUST_PARENT")
        return False
