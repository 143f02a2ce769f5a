"""Gemini CLI's hook protocol. A hook cannot remove a prompt here, and an "ask" hangs a session without a terminal."""

from __future__ import annotations

from vannevar.clients.adapter import Call, Fields
from vannevar.clients.gemini.tools import BOOKKEEPING, TOOLS
from vannevar.clients.table_adapter import ClientWithNotes, Mode, TableAdapter
from vannevar.host import Host
from vannevar.host.processes import calling_program
from vannevar.model.request import Autonomy
from vannevar.model.verdict import Verdict


class GeminiClient(ClientWithNotes):
    agent = "gemini"
    notes = "tmp/[^/]+/([^/]+/)?(plans|memory|tool-outputs)/"


class GeminiAdapter(TableAdapter):
    name = "gemini"
    event = "BeforeTool"
    tools = TOOLS
    bookkeeping = BOOKKEEPING
    client = GeminiClient

    def find_mode(self, host: Host) -> Mode:
        """The payload does not say, so this goes by the signs that Gemini itself goes by."""
        gemini = calling_program(host, "gemini")
        if not gemini:
            return Mode()
        is_in_ci = "true" in (host.variable("CI"), host.variable("GITHUB_ACTIONS"))
        is_headless = is_in_ci or gemini.was_given(r"-[a-z]*p.*|--prompt(=.*)?") or not gemini.has_terminal()
        if gemini.was_given("-y|--yolo|(--approval-mode=)?yolo"):
            return Mode("yolo", Autonomy.HANDS_OFF, can_prompt=not is_headless)
        return Mode(can_prompt=not is_headless)

    def answer(self, verdict: Verdict, call: Call | None) -> Fields | None:
        if verdict.decision == "deny":
            return {"decision": "deny", "reason": self.told(verdict)}
        if verdict.decision == "ask":  # the prompt shows the message
            return {"decision": "ask", "reason": self.told(verdict), "systemMessage": self.told(verdict)}
        return {"systemMessage": verdict.notice} if verdict.notice else None
