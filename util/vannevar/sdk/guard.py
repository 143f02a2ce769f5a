"""Wires the policy to the SDK. The hook sees every call and judges it; the callback puts the questions."""

from __future__ import annotations

import inspect
import logging
import os
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

from anyio import to_thread
from claude_agent_sdk import (
    ClaudeAgentOptions,
    HookMatcher,
    PermissionResultAllow,
    PermissionResultDeny,
    ToolPermissionContext,
)

from vannevar import log
from vannevar.clients.claude.adapter import decision_fields
from vannevar.clients.claude.calls import situation_in
from vannevar.clients.claude.tools import logged_call, request_for
from vannevar.decision import Situation
from vannevar.host import Host
from vannevar.model.request import Autonomy, FileAccess, Request
from vannevar.model.text import printable
from vannevar.model.verdict import Verdict
from vannevar.policy.wording import one_line
from vannevar.sdk.records import Outcome, Question
from vannevar.sdk.redirects import Redirects, with_path
from vannevar.settings.layers import ExtraSettings

_logger = logging.getLogger("vannevar.sdk")
# Most calls never reach the callback, so what the hook remembers for it must expire.
_REMEMBERED_CALLS = 256


class _Call(NamedTuple):
    tool_name: str
    tool_input: Mapping[str, Any]
    cwd: str
    mode: str = "default"
    session_id: str = ""

    def request(self, tool_input: Mapping[str, Any] | None = None) -> Request:
        """No permission mode loosens the guard. It asks through `on_ask`, so it can always prompt."""
        request = request_for(self.tool_name, tool_input or self.tool_input, self.cwd, self.mode, self.session_id)
        return request._replace(autonomy=Autonomy.UNATTENDED, can_prompt=True)


class _Judged(NamedTuple):
    call: _Call
    verdict: Verdict  # allow, ask or deny
    situation: Situation | None = None  # none if the guard itself failed
    redirected_to: str | None = None

    @property
    def input_to_run(self) -> Mapping[str, Any]:
        if self.redirected_to:
            return with_path(self.call.tool_name, self.call.tool_input, self.redirected_to)
        return self.call.tool_input


class Guard:
    """Decides an agent's tool calls. Pass `guard.options(...)` to `query` or `ClaudeSDKClient`.

    `project` is where the agent works. `settings` is a file or a mapping, laid over the user's and the project's.
    `redirect_writes_to` is a folder, relative to the project, for files written outside the allowed places.
    `on_ask` approves a `Question` by returning True, and `on_decision` is given each `Outcome`; either may be async.
    Raises ValueError if the project, the settings or the folder cannot be used.
    """

    def __init__(
        self,
        project: str | os.PathLike[str] = ".",
        settings: ExtraSettings | None = None,
        redirect_writes_to: str | os.PathLike[str] | None = None,
        on_ask: Callable[[Question], bool | Awaitable[bool]] | None = None,
        on_decision: Callable[[Outcome], object] | None = None,
    ) -> None:
        self.project = os.path.abspath(project)
        self._settings = settings if settings is None or isinstance(settings, Mapping) else os.path.abspath(settings)
        self._redirects = Redirects(os.path.join(self.project, redirect_writes_to)) if redirect_writes_to else None
        self._on_ask = on_ask
        self._on_decision = on_decision
        self._client_environment: Mapping[str, str] = {}
        self._hooked: dict[str | None, _Judged] = {}
        self._check_arguments()

    def options(self, **options: Any) -> ClaudeAgentOptions:
        """`ClaudeAgentOptions(**options)`, working in the project, with the guard's hook and callback added."""
        if options.pop("can_use_tool", None):
            raise ValueError("the guard is the can_use_tool callback; pass your own function to Guard as on_ask")
        self._client_environment = options.get("env") or {}
        hooks = dict(options.get("hooks") or {})
        hooks["PreToolUse"] = [*self.hooks["PreToolUse"], *hooks.get("PreToolUse", ())]
        options = {"cwd": self.project, **options, "hooks": hooks, "can_use_tool": self.can_use_tool}
        return ClaudeAgentOptions(**options)

    @property
    def hooks(self) -> dict[Any, list[HookMatcher]]:
        return {"PreToolUse": [HookMatcher(hooks=[self._before_tool])]}

    async def can_use_tool(
        self, tool_name: str, tool_input: dict[str, Any], context: ToolPermissionContext
    ) -> PermissionResultAllow | PermissionResultDeny:
        judged = self._hooked.pop(context.tool_use_id, None)
        if judged is None or (tool_name, tool_input) != (judged.call.tool_name, judged.input_to_run):
            # Either the hook is not in use, or another hook has rewritten the call.
            call = judged.call if judged else _Call(tool_name, tool_input, self.project)
            judged = await self._decide(call._replace(tool_name=tool_name, tool_input=tool_input))
        if judged.verdict.decision == "ask":
            judged = judged._replace(verdict=await self._ask(judged))
            await self._announce(judged, asked=True)
        if judged.verdict.decision == "allow":
            return PermissionResultAllow(updated_input=dict(judged.input_to_run) if judged.redirected_to else None)
        return PermissionResultDeny(message=judged.verdict.reason)

    async def _before_tool(self, payload: Any, tool_use_id: str | None, _context: object) -> Any:
        call = _Call(
            payload.get("tool_name"),
            payload.get("tool_input"),
            payload.get("cwd") or self.project,
            payload.get("permission_mode") or "default",
            payload.get("session_id") or "",
        )
        judged = await self._decide(call)
        if tool_use_id := tool_use_id or payload.get("tool_use_id"):
            self._hooked[tool_use_id] = judged
        if len(self._hooked) > _REMEMBERED_CALLS:
            del self._hooked[next(iter(self._hooked))]
        answer = decision_fields(judged.verdict)
        if judged.redirected_to:
            answer |= {"updatedInput": judged.input_to_run, "additionalContext": judged.verdict.reason}
        if notice := judged.verdict.notice:
            answer["additionalContext"] = f"{notice} {answer.get('additionalContext', '')}".strip()
            return {"hookSpecificOutput": answer, "systemMessage": notice}
        return {"hookSpecificOutput": answer}

    async def _decide(self, call: _Call) -> _Judged:
        """Judge a call and, unless it needs an answer first, announce the outcome."""
        try:
            judged: _Judged = await to_thread.run_sync(self._judge, call)
        except Exception as error:  # the client runs the call if a hook raises
            _logger.exception("Could not judge a call")
            judged = _Judged(call, Verdict("deny", one_line(f"Vannevar: internal error: {error!r}")))
        if judged.verdict.decision != "ask":
            await self._announce(judged)
        return judged

    def _judge(self, call: _Call) -> _Judged:
        situation = self._situation(call.cwd)
        verdict = situation.decide(call.request())

        def decide_at(path: str) -> Verdict:
            return situation.decide(call.request(with_path(call.tool_name, call.tool_input, path)))

        judged = _Judged(call, verdict, situation)
        if self._redirects and (moved := self._redirects.redirect(call.tool_name, verdict, decide_at)):
            target, again = moved
            reason = f"Vannevar: that path is outside the allowed places, so the file is at {target}. Use this path."
            judged = _Judged(call, again._replace(reason=printable(reason)), situation, target)
        prepared = situation.prepare(call.request(judged.input_to_run), self._if_answerable(judged.verdict))
        return judged._replace(verdict=self._if_answerable(prepared))

    def _if_answerable(self, verdict: Verdict) -> Verdict:
        if verdict.decision == "ask" and self._on_ask is None:
            return _denied(verdict, "Nobody is here to approve it; find another way, or tell the user.")
        return verdict

    async def _ask(self, judged: _Judged) -> Verdict:
        assert self._on_ask
        verdict = judged.verdict
        question = Question(judged.call.tool_name, judged.call.tool_input, verdict.reason, verdict)
        try:
            answer = await _awaited(await to_thread.run_sync(self._on_ask, question))
        except Exception:
            _logger.exception("on_ask failed")
            return _denied(verdict, "Asking the user failed; tell them.")
        if answer is True:
            return verdict._replace(decision="allow")
        return _denied(verdict, "The user declined; do not try it another way.")

    async def _announce(self, judged: _Judged, asked: bool = False) -> None:
        """A failure to report changes no decision."""
        call, verdict = judged.call, judged.verdict
        allowed = verdict.decision == "allow"
        try:
            await to_thread.run_sync(self._record, judged)
        except Exception:
            _logger.exception("Could not log a decision")
        try:
            if self._on_decision:
                outcome = Outcome(
                    call.tool_name, call.tool_input, allowed, verdict.reason, verdict, judged.redirected_to, asked
                )
                await _awaited(self._on_decision(outcome))
        except Exception:
            _logger.exception("on_decision failed")

    def _record(self, judged: _Judged) -> None:
        call = judged.call
        logged = logged_call(call.tool_name, call.tool_input, call.mode, interface="sdk")
        situation = judged.situation or self._situation(self.project)
        log.record(situation, call.request(), logged, judged.verdict)
        situation.tidy()

    def _situation(self, cwd: str) -> Situation:
        return situation_in(Host({**os.environ, **self._client_environment}), cwd, self.project, self._settings)

    def _check_arguments(self) -> None:
        if not os.path.isdir(self.project):
            raise ValueError(f"the project {self.project} is not a folder")
        situation = self._situation(self.project)
        if situation.settings.problems:
            raise ValueError(f"fix the settings in {situation.settings.problems[0]}")
        if self._redirects:
            verdict = situation.decide(
                Request("Write", (FileAccess("write", f"{self._redirects.folder}/file"),), self.project)
            )
            if verdict.decision != "allow":
                raise ValueError(f"redirect_writes_to must be a folder that the agent may write. {verdict.reason}")


def _denied(verdict: Verdict, advice: str) -> Verdict:
    return verdict._replace(decision="deny", reason=f"{verdict.reason}. {advice}")


async def _awaited(result: object) -> object:
    return await result if inspect.isawaitable(result) else result
