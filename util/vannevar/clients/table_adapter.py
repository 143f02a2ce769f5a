"""An adapter for a client whose tools fit a table, and whose saved rules Vannevar leaves to it."""

from __future__ import annotations

import os
import re
from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from vannevar.clients.adapter import Adapter, Call, Fields, text_field, working_directory
from vannevar.clients.fields import other_tool, unknown_fields
from vannevar.clients.logged_actions import logged_call
from vannevar.clients.toolbox import Tool
from vannevar.decision import Situation
from vannevar.host import Host
from vannevar.host.locations import agent_folders
from vannevar.model.request import Action, Autonomy, BadInput, Request, ToolCall
from vannevar.model.verdict import Verdict
from vannevar.policy.client import Client
from vannevar.policy.modes import needs_the_user
from vannevar.settings.layers import DEFAULTS

_ASK_THE_USER = "Nobody can be prompted here. Do not try another way: ask the user, who can do it or run `vannevar why`"


class Mode(NamedTuple):
    """How the client runs."""

    name: str = "default"
    autonomy: Autonomy = Autonomy.ATTENDED
    can_prompt: bool = False
    is_planning: bool = False


class ClientWithNotes(Client):
    """Its model keeps plans and long outputs among the client's own files."""

    agent: ClassVar[str]
    notes: ClassVar[str]  # a pattern for the start of their paths, below the agent's folder

    def keeps(self, path: str) -> bool:
        folder = self.host.real_path(agent_folders(self.host)[self.agent])
        return bool(re.match(f"{re.escape(folder)}/({self.notes})", path))


class TableAdapter(Adapter):
    name: ClassVar[str]
    event: ClassVar[str]
    tools: ClassVar[Mapping[str, Tool]]
    bookkeeping: ClassVar[frozenset[str]]  # the tools that touch only the session, whatever their input names
    client: ClassVar[type[Client]] = Client
    mode = Mode()

    @abstractmethod
    def find_mode(self, host: Host) -> Mode: ...

    def tool_of(self, name: str, given: object) -> tuple[Tool | None, Fields]:
        if name not in self.tools:
            return None, {"input": given}
        if not isinstance(given, dict):
            raise BadInput("tool_input is missing or is not an object")
        return self.tools[name], given

    def launch_folder(self, cwd: str, started_in: str) -> str:
        return cwd

    def read(self, host: Host, started_in: str) -> Call | None:
        if text_field(self.payload, "hook_event_name", self.event) != self.event:
            return None
        self.mode = self.find_mode(host)
        name, cwd = text_field(self.payload, "tool_name"), working_directory(self.payload, started_in)
        request = Request(
            name,
            (),
            cwd,
            self.mode.autonomy,
            is_planning=self.mode.is_planning,
            can_prompt=self.mode.can_prompt,
            session=str(self.payload.get("session_id") or ""),
        )
        tool, given = self.tool_of(name, self.payload.get("tool_input"))
        try:
            if tool and tool.folder_field:
                folder = os.path.join(cwd, text_field(given, tool.folder_field, "."))
                request = request._replace(cwd=os.path.normpath(folder))
            request = request._replace(actions=self._actions(name, tool, given, request.cwd))
        except BadInput as error:
            request = request._replace(problem=f"the tool input's {error}")
        situation = Situation(host, request.cwd, self.launch_folder(cwd, started_in), self.client)
        logged = logged_call(self.name, self.mode.name, request.actions)
        return Call(request, situation, logged, precedes_run=name not in self.bookkeeping)

    def can_prompt(self) -> bool:
        return self.mode.can_prompt

    def deliverable(self, verdict: Verdict, call: Call) -> Verdict:
        """A hook's prompt overrules what the user has granted in the client, so it is forced only for a reason."""
        if verdict.decision != "ask":
            return verdict
        if needs_the_user(verdict):
            return verdict if self.can_prompt() else verdict._replace(decision="deny")
        is_wanted = call.situation.settings.choice("otherwise").source != DEFAULTS
        return verdict if is_wanted and self.can_prompt() else verdict._replace(decision="pass")

    def told(self, verdict: Verdict) -> str:
        """The reason, with what the model should do about a denial that stands for a prompt."""
        stands_for_prompt = verdict.decision == "deny" and verdict.cause and verdict.cause.decision == "ask"
        if stands_for_prompt and not self.can_prompt():
            return f"{verdict.reason.rstrip('.')}. {_ASK_THE_USER}. {verdict.notice}".strip()
        return f"{verdict.reason} {verdict.notice}".strip()

    def _actions(self, name: str, tool: Tool | None, given: Fields, cwd: str) -> tuple[Action, ...]:
        if tool:
            return (*tool.actions(given, cwd), *unknown_fields(given, tool.fields))
        return (ToolCall(name),) if name in self.bookkeeping else tuple(other_tool(name, given))


def pre_tool_use(**fields: str) -> Fields:
    """An answer in the shape that Codex and Copilot share with Claude Code."""
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **fields}}
