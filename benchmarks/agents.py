"""The hook as each of the other agents runs it, beside Claude Code's."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from statistics import median

from calls import Call
from workbench import Row, Workbench, at_most, milliseconds

from support.agent_payloads import AGENTS, payload
from vannevar.hook.wiring import hook_command

_CALLS = 200


def other_agents(bench: Workbench) -> Iterator[Row]:
    bench.warm_up()
    times: dict[str, list[float]] = {agent: [] for agent in ("claude", *AGENTS)}
    agents = list(times)
    for turn, call in enumerate(bench.bash_calls[:_CALLS]):
        first = turn % len(agents)  # they take turns, as the first to meet a command fills the caches
        for agent in (*agents[first:], *agents[:first]):
            times[agent].append(_timed(bench, agent, call))
    claude = median(times["claude"])
    for agent in AGENTS:
        taken = median(times[agent])
        yield at_most(f"Shell hook for {agent}, median", f"{taken:.1f} ms", taken / claude, 1.2, "of Claude Code's")


def _timed(bench: Workbench, agent: str, call: Call) -> float:
    """A failure is raised, so that it cannot pass for speed."""
    command = ["/bin/sh", "-c", hook_command(agent)]
    sent = call.payload if agent == "claude" else payload(agent, call.cwd, call.tool_input["command"], session_id=agent)

    def run() -> None:
        done = subprocess.run(command, input=sent, env=bench.environment, cwd=call.cwd, capture_output=True, check=True)
        if b"internal error" in done.stdout:
            raise RuntimeError(f"{agent}: {call}: {done.stdout!r}")

    return milliseconds(run)
