"""Judges a call of one of Claude Code's tools, for the library, the commands and the audit."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import partial

from vannevar.clients.claude.client import ClaudeClient
from vannevar.clients.claude.flags import NO_FLAGS, Flags
from vannevar.clients.claude.tools import NEVER_PROMPTS, request_for
from vannevar.decision import Situation, refusal
from vannevar.host import Host
from vannevar.model.verdict import Verdict
from vannevar.settings.layers import ExtraSettings


def situation_in(
    host: Host, cwd: str, launched: str | None = None, settings: ExtraSettings | None = None, flags: Flags = NO_FLAGS
) -> Situation:
    if not launched and (announced := host.variable("CLAUDE_PROJECT_DIR")):
        launched = os.path.join(cwd, announced)
    return Situation(host, cwd, launched, partial(ClaudeClient, flags=flags), settings)


def decide(
    tool_name: str,
    tool_input: Mapping[str, object],
    cwd: str | os.PathLike[str] | None = None,
    *,
    mode: str = "default",
    project: str | os.PathLike[str] | None = None,
    environment: Mapping[str, str] | None = None,
    settings: ExtraSettings | None = None,
) -> Verdict:
    """Judge one tool call. Nothing is run, written or raised: a call that cannot be judged asks, with the cause.

    `mode` is the client's permission mode. `project` stands for the launch directory, and `environment` for this
    process's. `settings` is a file, or its content as a mapping, laid over the user's and the project's.
    """
    try:
        host = Host(os.environ if environment is None else environment)
        situation = situation_in(
            host, os.path.abspath(cwd or "."), os.path.abspath(project) if project else None, settings
        )
        return situation.decide(request_for(tool_name, tool_input, situation.cwd, mode))
    except Exception as error:
        return refusal(error, can_prompt=mode != NEVER_PROMPTS)
