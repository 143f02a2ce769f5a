"""Calls as Codex, Gemini CLI, Copilot CLI and OpenCode send them, in envelopes recorded from the real clients."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from vannevar.clients.exchange import respond

RECORDED = json.loads(Path(__file__).with_suffix(".json").read_text())
AGENTS = tuple(RECORDED)


def payload(agent, cwd, given, tool=None, **fields):
    """Without a tool, `given` may be a shell command."""
    given = {"command": given} if isinstance(given, str) and not tool else given
    call = {"cwd": str(cwd), "tool_name": tool or RECORDED[agent]["tool_name"], "tool_input": given}
    return json.dumps({**RECORDED[agent], **call, **fields}).encode()


def patch(*lines):
    return "\n".join(("*** Begin Patch", *lines, "*** End Patch", ""))


def call(box, agent, given, tool=None, *, env=None, arguments=None, **fields):
    """Answer and log it as the hook does. Returns the decision and the reason that the client is given."""
    sent = payload(agent, fields.pop("cwd", box.project), given, tool, **fields)
    arguments = ["--client", agent] if arguments is None else arguments
    response = respond(sent, {**box.env, **(env or {})}, str(box.project), arguments)
    response.record()
    return as_heard(agent, response.output)


def as_heard(agent, output):
    answer = json.loads(output or "{}")
    if agent in ("codex", "copilot"):
        answer = answer.get("hookSpecificOutput", {})
        return answer.get("permissionDecision", "pass"), answer.get("permissionDecisionReason", "")
    return answer.get("decision", "pass"), answer.get("reason", "")


@contextmanager
def running(name, *options, in_terminal=True):
    """A stand-in for the client's process. Yields the variable that leads the hook to it."""
    controller, terminal = os.openpty()
    output = terminal if in_terminal else subprocess.DEVNULL
    waiting = [name, "-c", "(echo >&2); read line", "sh", *options]  # a subshell, so its own output stays put
    with subprocess.Popen(waiting, executable="/bin/sh", stdin=terminal, stdout=output, stderr=subprocess.PIPE) as it:
        try:
            it.stderr.readline()
            yield {"VANNEVAR_CALLER": str(it.pid)}
        finally:
            it.kill()
            os.close(controller)
            os.close(terminal)
