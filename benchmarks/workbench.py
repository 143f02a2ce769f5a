"""What the benchmarks share: a temporary home, the programs to time, and the rows of the table."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import NamedTuple

from calls import Call, bash

from support.hooks import BASH_HOOK, FILE_HOOK, hook_path, wait_for
from support.plugin import plugin_command
from support.sandbox import CHECKOUT, Sandbox
from vannevar.hook import resident
from vannevar.hook.wiring import hook_command
from vannevar.host import Host

_TOOLS = os.path.dirname(sys.executable)
PROGRAMS = {
    "bare": [sys.executable, "-IS", "-c", ""],
    "bashgate": [f"{_TOOLS}/bashgate", "hook", "--config", str(files("bashgate") / "bashgate.default.json")],
    "nah": [f"{_TOOLS}/nah", "_claude-hook"],
    "bash": [str(BASH_HOOK)],
    "file": [str(FILE_HOOK)],
    "installed": ["/bin/sh", "-c", hook_command("claude")],
    "plugin": ["/bin/sh", "-c", plugin_command("PreToolUse")],
}
# This peer comes from npm. It only blocks, and never approves.
if _safety_net := shutil.which("cc-safety-net"):
    PROGRAMS["cc-safety-net"] = [_safety_net, "hook", "--claude-code"]


class Row(NamedTuple):
    what: str
    result: str
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        return f"| {self.what} | {self.result} | {self.target}{' (**missed**)' if self.met is False else ''} |"


def at_most(what: str, result: str, value: float, bound: float, unit: str) -> Row:
    """`unit` is what follows the number, as in "0.4 of bashgate's"."""
    return Row(what, f"{result}: {value:.2f} {unit}", f"at most {bound:.3g}", value <= bound)


def milliseconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - start) * 1000


def p95(times: Sequence[float]) -> float:
    return sorted(times)[len(times) * 95 // 100]


class Workbench:
    def __init__(self, box: Sandbox, calls: list[Call]) -> None:
        self.box = box
        plugin = {"CLAUDE_PLUGIN_ROOT": str(CHECKOUT), "CLAUDE_PLUGIN_DATA": str(box.home / "plugin-data")}
        self.environment = {**box.env, "PATH": hook_path(box), **plugin}
        self.calls = calls
        self.bash_calls = [call for call in calls if call.tool == "Bash"]
        self.file_calls = [call for call in calls if call.tool != "Bash"]

    def run(self, program: str, call: Call, **variables: str) -> str:
        """The program's decision. A failure is raised, so that it cannot pass for speed."""
        options = {"env": self.environment | variables, "cwd": call.cwd, "capture_output": True, "check": True}
        output = subprocess.run(PROGRAMS[program], input=call.payload, **options).stdout
        if program in ("bare", "bashgate", "nah", "cc-safety-net"):
            return ""
        if b"internal error" in output:
            raise RuntimeError(f"{call}: {output!r}")
        # Where the client's own dialog is to ask, the answer holds a reason and no decision.
        return json.loads(output or "{}").get("hookSpecificOutput", {}).get("permissionDecision", "pass")

    def command(self, *words: str, **variables: str) -> subprocess.CompletedProcess[str]:
        """Run `vannevar` from this checkout."""
        environment = self.environment | {"PYTHONPATH": str(CHECKOUT / "util")} | variables
        command = [sys.executable, "-m", "vannevar", *words]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    def race(self, programs: Sequence[str], calls: Sequence[Call]) -> dict[str, list[float]]:
        """Whole-process times. The programs take turns on each call, so all feel the same load."""
        times: dict[str, list[float]] = {program: [] for program in programs}
        for turn, call in enumerate(calls):
            first = turn % len(programs)
            for program in (*programs[first:], *programs[:first]):
                times[program].append(milliseconds(self.run, program, call))
        return times

    def warm_up(self) -> resident.Resident:
        """Start a fresh resident process, and let every program cache its bytecode."""
        host = Host(self.environment)
        resident.stop(host)
        self.race(list(PROGRAMS), [bash("(ls | wc -l)", self.box.project)])
        return wait_for(lambda: resident.status(host))
