"""Claude Code's hook JSON in, the answer out. The warm process and the one-shot path both come through here."""

from __future__ import annotations

import json
import os
import shlex
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from vannevar.clients.claude.tools import SHELL_TOOLS
from vannevar.decision import Situation
from vannevar.hook.client import hook_output
from vannevar.hook.interpreter import has_bashlex
from vannevar.host import HostError
from vannevar.model.limits import LimitExceeded
from vannevar.model.request import BadInput
from vannevar.model.verdict import Verdict
from vannevar.policy.modes import refusal

PAYLOAD_BYTES = 64_000_000
_EVENT = "PreToolUse"


class Request(NamedTuple):
    tool_name: str
    tool_input: Mapping[str, object]
    cwd: str
    mode: str
    session_id: str


class Response(NamedTuple):
    verdict: Verdict
    request: Request | None = None  # neither is there when the input is unusable
    situation: Situation | None = None

    @property
    def output(self) -> bytes:
        """What the hook prints: nothing for no decision."""
        if self.verdict.decision == "pass":
            return b""
        return json.dumps(hook_output(self.verdict.decision, self.verdict.reason)).encode() + b"\n"

    def record(self) -> None:
        """Write the log entry. This is a step of its own so that the answer can go out first."""
        if self.request and self.situation:
            from vannevar.log import record

            tool_name, tool_input, _, mode, session_id = self.request
            record(
                self.situation, tool_name, tool_input, self.verdict, mode=mode, session_id=session_id, interface="hook"
            )


def respond(payload: bytes, environment: Mapping[str, str], started_in: str = "") -> Response:
    """Judge one hook call; nothing is raised. `started_in` stands in for a `cwd` that the payload leaves out."""
    mode = "default"
    try:
        fields = _parse(payload)
        if _text(fields, "hook_event_name", _EVENT) != _EVENT:
            return Response(Verdict("pass", f"Vannevar: answers only {_EVENT}"))
        mode = _text(fields, "permission_mode", mode)
        request = _request(fields, mode, started_in)
        situation = Situation(request.cwd, environment=environment)
        return Response(_decide(situation, request), request, situation)
    except (BadInput, HostError) as error:
        return Response(refusal(str(error), mode))
    except LimitExceeded as error:
        return Response(refusal(f"the call is {error}", mode))
    except Exception as error:
        return Response(refusal(f"internal error: {error!r}", mode))


def _decide(situation: Situation, request: Request) -> Verdict:
    verdict = situation.decide(request.tool_name, request.tool_input, request.mode)
    if request.tool_name in SHELL_TOOLS and not has_bashlex():
        cause = f"bashlex is not installed. Run: {shlex.quote(sys.executable)} -m pip install bashlex"
        return refusal(cause, request.mode, decided=[found for found in verdict.effects if found.decision == "deny"])
    return verdict


def _parse(payload: bytes) -> dict[str, Any]:
    if len(payload) > PAYLOAD_BYTES:
        raise LimitExceeded(PAYLOAD_BYTES, "bytes")
    if not payload or payload.isspace():
        raise BadInput("the hook's input is empty")
    try:
        fields = json.loads(payload)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"the hook's input is not valid JSON: {error}") from error
    if not isinstance(fields, dict):
        raise BadInput("the hook's input is not a JSON object")
    return fields


def _request(fields: dict[str, Any], mode: str, started_in: str) -> Request:
    tool_name, tool_input = _text(fields, "tool_name"), fields.get("tool_input")
    if not isinstance(tool_input, dict):
        raise BadInput("tool_input is missing or is not an object")
    cwd = os.path.join(started_in, _text(fields, "cwd", "."))
    if not os.path.isabs(cwd):
        raise BadInput("the working directory does not exist")
    session_id = fields.get("session_id")
    return Request(tool_name, tool_input, cwd, mode, session_id if isinstance(session_id, str) else "")


def _text(fields: dict[str, Any], key: str, default: str | None = None) -> str:
    value = fields.get(key, default)
    if not isinstance(value, str) or not value:
        raise BadInput(f"{key} is missing, empty or not a string")
    if "\0" in value:
        raise BadInput(f"{key} holds a NUL character")
    return value
