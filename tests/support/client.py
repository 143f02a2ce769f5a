"""Plays tool calls through the real Claude Code client, the one that claude-agent-sdk bundles.

    session = run_client(box, [bash("ls"), bash("cat .env")])
    assert session.outcomes == ["ran", "prompted"]

The client reads the sandbox's own ~/.claude/settings.json, and calls that it permits really run, in the sandbox.
A test that uses this module is skipped where the SDK is not installed.
"""

import asyncio
import json
import os
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from support.hooks import hook_path
from support.mock_api import MockAPI, bash

__all__ = ["Call", "Session", "bash", "client_environment", "require_sdk", "run_client"]
_SECONDS = 120


class Call(NamedTuple):
    outcome: str  # "prompted" whatever the answer; otherwise "ran", or "refused" if it never started
    ran: bool
    reason: str  # what the prompt gave as its cause
    result: str  # what the model was told


class Session(NamedTuple):
    calls: list  # a Call for each scripted call
    requests: list  # the bodies that the client sent to the model
    transcript: Path

    @property
    def outcomes(self):
        return [call.outcome for call in self.calls]

    def transcript_rows(self):
        return [json.loads(line) for line in self.transcript.read_bytes().splitlines()]


def require_sdk():
    return pytest.importorskip("claude_agent_sdk", reason="claude-agent-sdk needs Python 3.10 or later")


def client_environment(box, api):
    """The whole environment for the client, or for a program that starts it."""
    scratch = box.root / "tmp"
    scratch.mkdir(exist_ok=True)
    identity = {
        f"GIT_{role}_{key}": value
        for role in ("AUTHOR", "COMMITTER")
        for key, value in (("NAME", "Test"), ("EMAIL", "test@example.com"))
    }
    basics = {"HOME": str(box.home), "PATH": hook_path(box), "TMPDIR": str(scratch), "SHELL": "/bin/bash"}
    return {**basics, **identity, **api.environment()}


def run_client(box, calls, *, approve=False, can_use_tool=None, hooks=None, **options):
    """Run one session in which the model makes `calls`, each a (tool name, input) pair.

    Every prompt is declined, or approved with `approve`, or put to `can_use_tool`. `hooks` and `options` go to
    ClaudeAgentOptions: `permission_mode`, `cwd`, `tools`, `env` and so on.
    """
    sdk = require_sdk()
    prompts, started = {}, set()

    async def on_prompt(tool_name, tool_input, context):
        prompts[context.tool_use_id] = context.decision_reason or ""
        if can_use_tool:
            return await can_use_tool(tool_name, tool_input, context)
        return sdk.PermissionResultAllow() if approve else sdk.PermissionResultDeny(message="The user said no.")

    async def on_finish(_payload, call_id, _context):
        started.add(call_id)
        return {}

    hooks = dict(hooks or {})
    for event in ("PostToolUse", "PostToolUseFailure"):
        hooks[event] = [*hooks.get(event, ()), sdk.HookMatcher(hooks=[on_finish])]
    defaults = {"cwd": box.project, "permission_mode": "default", "setting_sources": ["user", "project", "local"]}
    configured = sdk.ClaudeAgentOptions(can_use_tool=on_prompt, hooks=hooks, **{**defaults, **options})

    # The SDK hands this process's environment on to the client.
    with MockAPI(calls) as api, mock.patch.dict(os.environ, client_environment(box, api), clear=True):
        session_id = asyncio.run(asyncio.wait_for(_converse(sdk, configured), _SECONDS))

    results = api.tool_results()
    outcomes = dict.fromkeys(started, "ran") | dict.fromkeys(prompts, "prompted")
    made = [Call(outcomes.get(i, "refused"), i in started, prompts.get(i, ""), results[i]) for i in api.call_ids]
    (transcript,) = box.root.rglob(f"projects/*/{session_id}.jsonl")
    return Session(made, api.requests, transcript)


async def _converse(sdk, options):
    async with sdk.ClaudeSDKClient(options) as client:
        await client.query("Make the scripted calls.")
        messages = [message async for message in client.receive_response()]
    return messages[-1].session_id
