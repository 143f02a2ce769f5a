"""Copilot CLI's hook protocol, for its own hook and for a project's Claude Code hooks, which it runs too."""

from __future__ import annotations

from vannevar.clients.adapter import Call, Fields, working_directory
from vannevar.clients.copilot.hook_files import has_own_hook
from vannevar.clients.copilot.tools import BOOKKEEPING, PATCH, TOOLS
from vannevar.clients.table_adapter import ClientWithNotes, Mode, TableAdapter, pre_tool_use
from vannevar.clients.toolbox import Tool
from vannevar.host import Host
from vannevar.host.processes import Process, calling_program
from vannevar.model.request import Autonomy
from vannevar.model.verdict import Verdict

# With these the user has restricted Copilot, or a program decides on its permissions. A hook's "allow" beats both.
_RESTRICTING = r"--(deny-[a-z]+|disallow-[a-z-]+|acp|server|headless|stdio)(=.*)?"


class CopilotClient(ClientWithNotes):
    agent = "copilot"
    notes = r"session-state/[^/]+/(plan\.md$|files/)"


class CopilotAdapter(TableAdapter):
    name = "copilot"
    event = "PreToolUse"
    tools = TOOLS
    bookkeeping = BOOKKEEPING
    client = CopilotClient
    _copilot: Process | None = None

    def find_mode(self, host: Host) -> Mode:
        """Copilot itself denies an "ask" that nobody can answer, so in doubt it gets one."""
        self._copilot = copilot = calling_program(host, "copilot")
        can_prompt = not (copilot and copilot.was_given("-s?p.*|--prompt(=.*)?"))
        if copilot and copilot.was_given("--allow-all|--allow-all-tools|--yolo"):
            return Mode("allow-all", Autonomy.HANDS_OFF, can_prompt)
        return Mode(can_prompt=can_prompt)

    def tool_of(self, name: str, given: object) -> tuple[Tool | None, Fields]:
        if name == "Edit" and isinstance(given, str):
            return PATCH, {"patch": given}
        return super().tool_of(name, given)

    def read(self, host: Host, started_in: str) -> Call | None:
        is_claudes_hook = self.name not in self.arguments
        if is_claudes_hook and has_own_hook(host, working_directory(self.payload, started_in)):
            return None
        return super().read(host, started_in)

    def deliverable(self, verdict: Verdict, call: Call) -> Verdict:
        if verdict.decision == "allow" and not self._may_approve(verdict):
            return verdict._replace(decision="pass")
        return super().deliverable(verdict, call)

    def answer(self, verdict: Verdict, call: Call | None) -> Fields | None:
        fields = {"additionalContext": verdict.notice} if verdict.notice else {}
        if verdict.decision != "pass":
            fields |= {"permissionDecision": verdict.decision, "permissionDecisionReason": self.told(verdict)}
        return pre_tool_use(**fields) if fields else None

    def _may_approve(self, verdict: Verdict) -> bool:
        """Its settings can deny a URL too, so whatever names one is left to it."""
        is_unrestricted = self._copilot is not None and not self._copilot.was_given(_RESTRICTING)
        return is_unrestricted and not any(effect.destination for effect in verdict.analysis.effects)
