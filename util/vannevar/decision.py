"""The one flow behind every interface: a tool call, to effects, to findings, to a verdict."""

from __future__ import annotations

import os
from collections.abc import Mapping
from fnmatch import fnmatchcase

from vannevar.clients.claude.tools import FILE_TOOLS, SHELL_TOOLS, action_of
from vannevar.commands.analyse import analyse
from vannevar.host import Host, HostError
from vannevar.host.locations import find_project, launch_folder
from vannevar.model import limits
from vannevar.model.effects import Effect, Invocation, Kind
from vannevar.model.request import BadInput, Request
from vannevar.model.verdict import Finding, Verdict
from vannevar.policy.judge import Judge
from vannevar.policy.modes import refusal, verdict_for
from vannevar.policy.places import Places
from vannevar.settings import load_settings
from vannevar.settings.layers import ExtraSettings


class Situation:
    """Where a call is made and under which settings. It remembers facts about the disk, so it serves one decision."""

    def __init__(
        self,
        cwd: str | os.PathLike[str] | None = None,
        project: str | os.PathLike[str] | None = None,
        environment: Mapping[str, str] | None = None,
        settings: ExtraSettings | None = None,
    ) -> None:
        self.host = Host(os.environ if environment is None else environment)
        self.cwd = os.path.abspath(cwd or ".")
        self.launched = self.host.real_path(os.path.abspath(project)) if project else launch_folder(self.host, self.cwd)
        self.project = find_project(self.host, self.launched)
        self.settings = load_settings(self.host, self.project, settings)

    def decide(self, tool_name: str, tool_input: Mapping[str, object], mode: str = "default") -> Verdict:
        findings: list[Finding] = []
        try:
            self._judge(tool_name, tool_input, findings)
        except Exception as error:
            return refusal(_explained(error), mode, decided=findings)
        if self.settings.problems:
            return refusal(f"fix the settings in {self.settings.problems[0]}", mode, decided=findings)
        return verdict_for(findings, mode, self.settings.choice("otherwise").value)

    def _judge(self, tool: str, tool_input: Mapping[str, object], findings: list[Finding]) -> None:
        if not isinstance(tool, str) or not tool or not isinstance(tool_input, Mapping):
            raise BadInput("the tool's name or input is missing or of the wrong type")
        if not self.host.is_folder(self.cwd):
            raise BadInput(f"the working directory {self.cwd} does not exist")
        if tool not in SHELL_TOOLS and tool not in FILE_TOOLS:
            findings.append(self._other_tool(tool))
            return
        places = Places(self.host, self.settings, self.cwd, self.launched, self.project)
        judge = Judge(self.settings, places, is_shell=tool in SHELL_TOOLS)
        if tool == "Monitor" and "ws" in tool_input:
            findings += judge.effects([Effect(Kind.REMOTE_READ, Invocation((), tool, (0, 0)), "opens a WebSocket")])
            if "command" not in tool_input:
                return
        analysis = analyse(Request(tool, (action_of(tool, tool_input),), self.cwd), self.host, places.area)
        findings += judge.commands(analysis.invocations)
        if analysis.failure:
            raise analysis.failure
        findings += judge.effects(analysis.effects)
        if tool_input.get("dangerouslyDisableSandbox"):
            findings.append(Finding("unknown", "pass", "asks to leave the client's sandbox", tool, (0, 0)))

    def _other_tool(self, tool: str) -> Finding:
        for entry in self.settings.entries("allowTools"):
            if fnmatchcase(tool, entry.value):
                rule = f"allowTools: {entry.value}"
                return Finding("tool", "allow", "is an allowed tool", tool, (0, 0), rule=rule, source=entry.source)
        return Finding("tool", "pass", "is a tool that Vannevar does not judge", tool, (0, 0), rule="allowTools")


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
        situation = Situation(cwd, project, environment, settings)
    except Exception as error:
        return refusal(_explained(error), mode)
    return situation.decide(tool_name, tool_input, mode)


def _explained(error: Exception) -> str:
    if isinstance(error, RecursionError):
        error = limits.LimitExceeded(limits.NESTING, "levels of nesting")
    if isinstance(error, limits.LimitExceeded):
        return f"the call is {error}"
    return str(error) if isinstance(error, (BadInput, HostError)) else f"internal error: {error!r}"
