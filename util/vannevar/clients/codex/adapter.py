"""Codex's hook protocol. A hook can only deny here: an "ask" runs the call, and an approval can lift the sandbox."""

from __future__ import annotations

from vannevar.clients import toolbox
from vannevar.clients.adapter import Call, Fields, text_field
from vannevar.clients.table_adapter import Mode, TableAdapter, pre_tool_use
from vannevar.host import Host
from vannevar.model.request import Autonomy, BadInput
from vannevar.model.verdict import Verdict

_TOOLS = {
    "Bash": toolbox.shell("description"),
    "apply_patch": toolbox.patcher("command"),
    "view_image": toolbox.reader("path", "detail"),
}


class CodexAdapter(TableAdapter):
    name = "codex"
    event = "PreToolUse"
    tools = _TOOLS
    bookkeeping = frozenset(
        "update_plan request_user_input tool_search list_agent_models "
        "Agent spawn_agent send_input wait_agent resume_agent close_agent".split()
    )

    def find_mode(self, host: Host) -> Mode:
        name = text_field(self.payload, "permission_mode", "default")
        return Mode(name, Autonomy.HANDS_OFF if name == "bypassPermissions" else Autonomy.ATTENDED)

    def launch_folder(self, cwd: str, started_in: str) -> str:
        """The payload's `cwd` is the call's own, which the model chooses."""
        if not started_in:
            raise BadInput("the session's folder does not exist")
        return started_in

    def read(self, host: Host, started_in: str) -> Call | None:
        call = super().read(host, started_in)
        # A patch inside a shell command comes a second time, as that command's child. A review runs nothing.
        if call and (self.payload.get("parent_tool_use_id") or self.payload.get("review_only")):
            return call._replace(precedes_run=False)
        return call

    def answer(self, verdict: Verdict, call: Call | None) -> Fields | None:
        if verdict.decision in ("ask", "deny"):  # with one more key, Codex would take it for a failure and go on
            return pre_tool_use(permissionDecision="deny", permissionDecisionReason=self.told(verdict))
        if verdict.notice:
            return {"systemMessage": verdict.notice, **pre_tool_use(additionalContext=verdict.notice)}
        return None
