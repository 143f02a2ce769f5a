"""Claude Code's hook protocol."""

from __future__ import annotations

from vannevar.clients.adapter import Adapter, Call, Fields, text_field, working_directory
from vannevar.clients.claude.calls import situation_in
from vannevar.clients.claude.tools import NEVER_PROMPTS, logged_call, request_for
from vannevar.host import Host
from vannevar.model.request import BadInput
from vannevar.model.verdict import Verdict

EVENT = "PreToolUse"


class ClaudeAdapter(Adapter):
    def read(self, host: Host, started_in: str) -> Call | None:
        payload = self.payload
        if text_field(payload, "hook_event_name", EVENT) != EVENT:
            return None
        mode = text_field(payload, "permission_mode", "default")
        tool, tool_input = text_field(payload, "tool_name"), payload.get("tool_input")
        if not isinstance(tool_input, dict):
            raise BadInput("tool_input is missing or is not an object")
        cwd, session = working_directory(payload, started_in), payload.get("session_id")
        request = request_for(tool, tool_input, cwd, mode, session if isinstance(session, str) else "")
        return Call(request, situation_in(host, cwd), logged_call(tool, tool_input, mode))

    def answer(self, verdict: Verdict, call: Call | None) -> Fields | None:
        fields = {} if verdict.decision == "pass" else decision_fields(verdict)
        if verdict.notice:
            fields |= {"hookEventName": EVENT, "additionalContext": verdict.notice}
            return {"systemMessage": verdict.notice, "hookSpecificOutput": fields}
        return {"hookSpecificOutput": fields} if fields else None

    def can_prompt(self) -> bool:
        return self.payload.get("permission_mode") != NEVER_PROMPTS


def decision_fields(verdict: Verdict) -> dict[str, object]:
    return {"hookEventName": EVENT, "permissionDecision": verdict.decision, "permissionDecisionReason": verdict.reason}
