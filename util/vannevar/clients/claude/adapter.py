"""Claude Code's hook protocol."""

from __future__ import annotations

from vannevar.clients.adapter import Adapter, Call, Fields, text_field, working_directory
from vannevar.clients.claude import sandbox
from vannevar.clients.claude.calls import situation_in
from vannevar.clients.claude.client import ClaudeClient
from vannevar.clients.claude.dialog import is_left_to_client
from vannevar.clients.claude.flags import Flags, flags_of
from vannevar.clients.claude.plugins import as_typed
from vannevar.clients.claude.tools import EVENT, NEVER_PROMPTS, SESSION_END, SHELL_TOOLS, logged_call, request_for
from vannevar.host import Host
from vannevar.model.request import BadInput
from vannevar.model.verdict import Verdict
from vannevar.settings.files import end_session


class ClaudeAdapter(Adapter):
    def read(self, host: Host, started_in: str) -> Call | None:
        payload = self.payload
        event = text_field(payload, "hook_event_name", EVENT)
        if event == SESSION_END:
            end_session(host, text_field(payload, "session_id"))
        if event != EVENT:
            return None
        mode = text_field(payload, "permission_mode", "default")
        tool, tool_input = text_field(payload, "tool_name"), payload.get("tool_input")
        if not isinstance(tool_input, dict):
            raise BadInput("tool_input is missing or is not an object")
        cwd, session = working_directory(payload, started_in), payload.get("session_id")
        request = request_for(tool, tool_input, cwd, mode, session if isinstance(session, str) else "")
        flags = flags_of(host.variable("CLAUDE_PID"))
        if not self._is_told_its_client:  # another program may run a bare hook, and have only inherited the variable
            flags = Flags(deny=flags.deny, settings=flags.settings, may_grant=False)
        situation = situation_in(host, cwd, flags=flags)
        if self._is_plugin and isinstance(client := situation.client, ClaudeClient) and _is_wired_too(client, tool):
            return None
        return Call(request, situation, logged_call(tool, tool_input, mode))

    def answer(self, verdict: Verdict, call: Call | None) -> Fields | None:
        if self._is_plugin and verdict.decision != "allow":
            verdict = verdict._replace(reason=as_typed(verdict.reason))
        if self._is_plugin and verdict.notice:
            verdict = verdict._replace(notice=as_typed(verdict.notice))
        fields = {} if verdict.decision == "pass" else decision_fields(verdict)
        if call and self._is_told_its_client and is_left_to_client(verdict, call.request, call.situation):
            fields = self._reason_in_dialog(verdict, call)
        if call and self._is_told_its_client and _would_slip_through_sandbox(verdict, call):
            if not call.request.can_prompt:  # without the sandbox, the client would refuse it
                fields = decision_fields(verdict._replace(decision="deny"))
            elif verdict.decision == "ask":
                fields = decision_fields(verdict)
        if verdict.notice:
            fields |= {"hookEventName": EVENT, "additionalContext": verdict.notice}
            return {"systemMessage": verdict.notice, "hookSpecificOutput": fields}
        return {"hookSpecificOutput": fields} if fields else None

    def can_prompt(self) -> bool:
        return self.payload.get("permission_mode") != NEVER_PROMPTS

    @property
    def _is_told_its_client(self) -> bool:
        return bool(self.arguments)

    @property
    def _is_plugin(self) -> bool:
        return "--plugin" in self.arguments

    def _reason_in_dialog(self, verdict: Verdict, call: Call) -> dict[str, object]:
        """The dialog for Bash shows the call's description. No other tool's has room for a reason."""
        from vannevar.clients.claude.other_hooks import may_be_rewritten

        client, tool_input = call.situation.client, self.payload["tool_input"]
        assert isinstance(client, ClaudeClient) and isinstance(tool_input, dict)
        if call.request.tool != "Bash" or may_be_rewritten(client):
            return {}
        own = tool_input.get("description")
        description = f"{verdict.reason}\n{own}" if isinstance(own, str) and own.strip() else verdict.reason
        return {"hookEventName": EVENT, "updatedInput": {**tool_input, "description": description}}


def _would_slip_through_sandbox(verdict: Verdict, call: Call) -> bool:
    """With the sandbox on, the client runs unasked whatever command the hook makes no decision about.

    This may wait for the client until the decision's time is up, so it is the last thing to look at the disk.
    """
    if call.request.tool not in SHELL_TOOLS or not sandbox.is_on(call.situation.host):
        return False
    from vannevar.clients.claude.sandbox.calls import may_be_left

    return not may_be_left(verdict, call.situation)


def _is_wired_too(client: ClaudeClient, tool: str) -> bool:
    """Then the plugin leaves the call to that hook, so that it is decided, saved and logged once."""
    if not any("hooks" in file.document for file in client.files):
        return False
    from vannevar.clients.claude.other_hooks import has_installed_hook

    return has_installed_hook(client, tool)


def decision_fields(verdict: Verdict) -> dict[str, object]:
    return {"hookEventName": EVENT, "permissionDecision": verdict.decision, "permissionDecisionReason": verdict.reason}
