"""The exchange with `plugin.js`. In OpenCode a plugin can stop a call or answer a prompt, but not cause one."""

from __future__ import annotations

import os
from collections.abc import Iterator

from vannevar.clients import toolbox
from vannevar.clients.adapter import Call, Fields, text_field
from vannevar.clients.fields import search_pattern
from vannevar.clients.table_adapter import Mode, TableAdapter
from vannevar.clients.toolbox import Tool
from vannevar.host import Host
from vannevar.model.request import Action, NameSearch, TextSearch
from vannevar.model.verdict import Verdict


def _glob(given: Fields, cwd: str) -> Iterator[Action]:
    yield NameSearch(text_field(given, "path", "."), text_field(given, "pattern"))


def _grep(given: Fields, cwd: str) -> Iterator[Action]:
    path = text_field(given, "path", ".")
    if not os.path.exists(os.path.join(cwd, path)):  # then it searches the folder above
        path = os.path.dirname(os.path.normpath(path)) or "."
    yield TextSearch(path, search_pattern(given), glob=text_field(given, "include", ""))


_TOOLS = {
    "bash": toolbox.shell("description timeout", folder_field="workdir"),
    "read": toolbox.reader("filePath", "offset limit"),
    "write": toolbox.writer("filePath", "content"),
    "edit": toolbox.editor("filePath", "oldString", "newString", "replaceAll"),
    "apply_patch": toolbox.patcher("patchText"),
    "glob": Tool("pattern path", _glob),
    "grep": Tool("pattern path include", _grep),
    "webfetch": toolbox.fetcher("format timeout"),
}


class OpenCodeAdapter(TableAdapter):
    name = "opencode"
    event = "tool.execute.before"
    tools = _TOOLS
    bookkeeping = frozenset("todowrite todoread task skill question invalid plan_enter plan_exit".split())

    def find_mode(self, host: Host) -> Mode:
        return Mode("plan", is_planning=True) if self.payload.get("agent") == "plan" else Mode()

    def answer(self, verdict: Verdict, call: Call | None) -> Fields | None:
        return {"decision": verdict.decision, "reason": self.told(verdict), "notice": verdict.notice}
