"""One hook call: the client's payload in, its answer out. The warm process and the one-shot path both come here."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import NamedTuple

from vannevar import log
from vannevar.clients.adapter import Adapter, Call, Fields
from vannevar.decision import refusal
from vannevar.host import Host
from vannevar.model import limits
from vannevar.model.request import BadInput
from vannevar.model.verdict import Verdict

PAYLOAD_BYTES = 64_000_000
# For each name that may follow `--client`, the class in its package's module `adapter`.
ADAPTERS = {
    "claude": "ClaudeAdapter",
    "codex": "CodexAdapter",
    "gemini": "GeminiAdapter",
    "copilot": "CopilotAdapter",
    "opencode": "OpenCodeAdapter",
}
_BARE = "claude"  # whose protocol a hook speaks when it is not told its client


class Response(NamedTuple):
    output: bytes  # what the hook prints
    verdict: Verdict
    call: Call | None  # none where the input is unusable

    def record(self) -> None:
        """Write the log entry. This is a step of its own so that the answer can go out first."""
        if self.call:
            log.record(self.call.situation, self.call.request, self.call.logged, self.verdict)
            self.call.situation.tidy()


def respond(
    payload: bytes, environment: Mapping[str, str], started_in: str = "", arguments: Sequence[str] = ()
) -> Response:
    """Judge one hook call. Whatever goes wrong on the way becomes a verdict that names the cause.

    An adapter that cannot be loaded raises, as no other can answer in its client's words.
    """
    client = _client_named(arguments)
    adapter = adapter_class(client or _BARE)(arguments, {})
    call = None
    try:
        if not client:
            raise BadInput(f"the hook's command must end in --client and one of {', '.join(ADAPTERS)}, or in nothing")
        adapter.payload = _parse(payload)
        if client == "claude" and _is_from_copilot(adapter.payload):
            adapter = adapter_class("copilot")(arguments, adapter.payload)
        call = adapter.read(Host(environment), started_in)
        verdict = _verdict(adapter, call) if call else Verdict("pass", "Vannevar: nothing to judge")
    except Exception as error:
        verdict = refusal(error, adapter.can_prompt())
    answer = adapter.answer(verdict, call)
    return Response(b"" if answer is None else json.dumps(answer).encode() + b"\n", verdict, call)


def adapter_class(client: str) -> type[Adapter]:
    found: type[Adapter] = getattr(import_module(f"vannevar.clients.{client}.adapter"), ADAPTERS[client])
    return found


def _verdict(adapter: Adapter, call: Call) -> Verdict:
    verdict = call.situation.decide(call.request)
    if call.precedes_run:
        verdict = call.situation.prepare(call.request, verdict)
    return adapter.deliverable(verdict, call)


def _client_named(arguments: Sequence[str]) -> str | None:
    if not arguments:
        return _BARE
    return arguments[1] if len(arguments) > 1 and arguments[0] == "--client" and arguments[1] in ADAPTERS else None


def _is_from_copilot(payload: Fields) -> bool:
    """Copilot also runs a project's Claude Code hooks, with the same names of tools and other fields in them."""
    return "timestamp" in payload and "permission_mode" not in payload and "transcript_path" not in payload


def _parse(payload: bytes) -> Fields:
    limits.check(len(payload), PAYLOAD_BYTES, "bytes")
    if not payload or payload.isspace():
        raise BadInput("the hook's input is empty")
    try:
        fields = json.loads(payload)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"the hook's input is not valid JSON: {error}") from error
    if not isinstance(fields, dict):
        raise BadInput("the hook's input is not a JSON object")
    return fields
