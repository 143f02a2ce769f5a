"""Vannevar's plugin for OpenCode."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress

from vannevar.clients.adapter import Fields
from vannevar.clients.hook_groups import is_ours
from vannevar.clients.user_files import OwnFile, UserFile
from vannevar.clients.wiring import Check, WiredCommand, Wiring
from vannevar.host import read_bytes

_TEMPLATE = os.path.join(os.path.dirname(__file__), "plugin.js")
_HOOK_LINE = re.compile(r'^const HOOK = (".*")', re.MULTILINE)


class OpenCodeWiring(Wiring):
    name = "opencode"
    title = "OpenCode"

    def files(self, in_project: bool) -> list[UserFile]:
        return [OwnFile(self._path(in_project), _plugin(self.command))]

    def wired_commands(self) -> list[WiredCommand]:
        return [
            WiredCommand(command, self._path(in_project), "project" if in_project else "user")
            for in_project in (False, True)
            if is_ours(command := _command_in(self._path(in_project)))
        ]

    def checks(self) -> Iterator[Check]:
        yield self.presence()
        for wired in self.wired_commands():
            if read_bytes(wired.path) != _plugin(wired.command).encode():
                detail = f"{self.short(wired.path)} is old or edited, and OpenCode skips a broken plugin without a word"
                yield Check("FAIL", "wiring", f"{detail}; run `{self.own_command('install')}`")

    def probe(self, cwd: str, session: str) -> Fields:
        return self.shell_probe("bash", cwd, session)

    def _path(self, in_project: bool) -> str:
        return f"{f'{self.launched}/.opencode' if in_project else self.folder}/plugins/vannevar.js"


def _plugin(command: str) -> str:
    return _HOOK_LINE.sub(lambda _: f"const HOOK = {json.dumps(command)}", read_bytes(_TEMPLATE).decode())


def _command_in(path: str) -> str:
    with suppress(OSError, ValueError):
        if line := _HOOK_LINE.search(read_bytes(path).decode()):
            return str(json.loads(line[1]))
    return ""
