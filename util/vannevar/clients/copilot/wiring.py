"""Vannevar's own file among Copilot CLI's hooks."""

from __future__ import annotations

import json
from collections.abc import Iterator

from vannevar.clients.adapter import Fields
from vannevar.clients.copilot import hook_files
from vannevar.clients.copilot.adapter import CopilotAdapter
from vannevar.clients.user_files import OwnFile, UserFile, read_object
from vannevar.clients.wiring import Check, WiredCommand, Wiring
from vannevar.host import is_within


class CopilotWiring(Wiring):
    name = "copilot"
    title = "Copilot CLI"

    def files(self, in_project: bool) -> list[UserFile]:
        hooks = {CopilotAdapter.event: [{"type": "command", "bash": self.command, "timeoutSec": 60}]}
        path = hook_files.project_file(self.host, self.launched) if in_project else hook_files.user_file(self.host)
        return [OwnFile(path, json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n")]

    def wired_commands(self) -> list[WiredCommand]:
        user, project = hook_files.user_file(self.host), hook_files.project_file(self.host, self.launched)
        return [
            *(WiredCommand(command, user, "user") for command in hook_files.commands_in(user)),
            *(WiredCommand(command, project, "project") for command in hook_files.commands_in(project)),
        ]

    def checks(self) -> Iterator[Check]:
        yield self.presence()
        own = [f"{self.folder}/{name}.json" for name in ("settings", "config")]
        projects = [f"{self.launched}/.github/copilot/{name}.json" for name in ("settings", "settings.local")]
        for path in (*own, *projects):
            if read_object(path).get("disableAllHooks"):
                yield Check("FAIL", "enabled", f"disableAllHooks in {self.short(path)} switches Vannevar off")
        if {wired.scope for wired in self.wired_commands()} == {"project"} and not any(map(self._trusts, own)):
            detail = "Copilot does not trust this folder, so it skips the project's hooks"
            yield Check("FAIL", "trust", f"{detail}; start `copilot` and trust it for good")

    def probe(self, cwd: str, session: str) -> Fields:
        return self.shell_probe("Bash", cwd, session)

    def _trusts(self, settings_path: str) -> bool:
        folders = read_object(settings_path).get("trustedFolders")
        return isinstance(folders, list) and any(is_within(self.launched, str(folder)) for folder in folders)
