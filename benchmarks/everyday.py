"""Ordinary calls, through each way in."""

from __future__ import annotations

import asyncio
import os
import random
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from calls import Call
from workbench import PROGRAMS, Row, Workbench, milliseconds, p95

import vannevar
from support.hooks import wait_for
from vannevar.hook import client, resident
from vannevar.host import Host

_HOOK_CALLS = 400
_MEMORY_CALLS = 100_000
_CLI_COMMANDS = (["--help"], ["explain", "git status | head"], ["log"], ["stats"], ["config"], ["doctor"])


def hooks(bench: Workbench) -> Iterator[Row]:
    bench.warm_up()
    times, for_files = defaultdict(list), defaultdict(list)
    # No call is made twice, as the second way in would find the resident process warm for it.
    shell_calls, file_calls = cycle(bench.bash_calls), cycle(bench.file_calls)
    programs = ["bare", "bashgate", "bash", "installed", "plugin"]
    shuffle = random.Random(1).shuffle
    for _ in range(_HOOK_CALLS):
        shuffle(programs)
        for program in programs:
            times[program].append(milliseconds(bench.run, program, next(shell_calls)))
        for program, call in zip(("file", "installed"), file_calls):
            for_files[program].append(milliseconds(bench.run, program, call))
    bare, peer = median(times["bare"]), median(times["bashgate"])
    yield Row("Bare `python -IS`, median", f"{bare:.1f} ms")
    yield Row("bashgate, median", f"{peer:.1f} ms")
    for slower in ("nah", "cc-safety-net"):
        taken = bench.race([slower], bench.bash_calls[:30])[slower] if slower in PROGRAMS else []
        yield Row(f"{slower}, median", f"{median(taken):.1f} ms" if taken else "not measured: it is not on the PATH")
    for name, ours in {
        "Bash hook through `run.sh`": times["bash"],
        "Bash hook as installed": times["installed"],
        "Bash hook as a plugin": times["plugin"],
        "File hook through `run.sh`": for_files["file"],
        "File hook as installed": for_files["installed"],
    }.items():
        if ours:
            middle, high = median(ours), p95(ours)
            yield Row(
                name,
                f"median {middle:.1f} ms: {middle / peer:.2f} of bashgate's, {middle / bare:.2f} of bare;"
                f" p95 {high:.1f} ms",
                "0.45; 1.5; p95 under bashgate's median",
                middle <= min(0.45 * peer, 1.5 * bare) and high < peer,
            )


def one_shot(bench: Workbench) -> Iterator[Row]:
    settings = bench.box.settings(resident=False)
    for name, program, calls in (("Bash", "bash", bench.bash_calls), ("File", "file", bench.file_calls)):
        if times := bench.race([program], calls[:30])[program]:
            result = f"median {median(times):.0f} ms, p95 {p95(times):.0f} ms"
            yield Row(f"{name} hook with no resident process", result, "median under 200 ms", median(times) < 200)
    settings.unlink()
    yield _first_calls(bench)


def _first_calls(bench: Workbench) -> Row:
    host, starting, ready, served = Host(bench.environment), [], [], []
    for call, following in zip(bench.bash_calls[:9], bench.bash_calls[9:]):
        resident.stop(host)
        starting.append(milliseconds(bench.run, "bash", call))
        ready.append(milliseconds(wait_for, lambda: resident.status(host)))
        served.append(milliseconds(bench.run, "bash", following))
    result = (
        f"median {median(starting):.0f} ms; it is ready {median(ready):.0f} ms later,"
        f" and its first call takes {median(served):.0f} ms"
    )
    return Row("The call that starts the resident process", result, "median under 200 ms", median(starting) < 200)


def sandbox(bench: Workbench) -> Iterator[Row]:
    """With the sandbox on, each shell call also keeps the client's settings in step with the project."""
    what, calls = "Bash hook with `vannevar sandbox on`", bench.bash_calls[:100]
    times = {}
    bench.command("install").check_returncode()
    try:
        bench.warm_up()
        for state in ("off", "on"):
            if (done := bench.command("sandbox", state)).returncode:
                yield Row(what, f"not measured: {' '.join((done.stderr or done.stdout).split())}")
                return
            for program, taken in bench.race(["installed", "bashgate"], calls).items():
                times[state, program] = median(taken)
    finally:
        bench.command("sandbox", "off").check_returncode()
        bench.command("uninstall").check_returncode()
    on, off = (times[state, "installed"] / times[state, "bashgate"] for state in ("on", "off"))
    yield Row(what, f"median {times['on', 'installed']:.1f} ms: {on:.2f} of bashgate's, and {off:.2f} with it off")


def library(bench: Workbench) -> Iterator[Row]:
    from nah.bash import classify_command

    calls = bench.bash_calls[:3000]
    ours, theirs = [], []

    def decide(call: Call) -> None:
        if "internal error" in (reason := vannevar.decide(call.tool, call.tool_input, call.cwd).reason):
            raise RuntimeError(f"{call}: {reason}")  # a failure must not pass for speed

    for call in bench.bash_calls[-100:]:  # both load modules as they first need them
        decide(call)
        classify_command(call.tool_input["command"])
    for start in range(0, len(calls), 100):
        batch = calls[start : start + 100]
        ours += [milliseconds(decide, call) for call in batch]
        theirs += [milliseconds(classify_command, call.tool_input["command"]) for call in batch]
    our_rate, their_rate = (1000 * len(times) / sum(times) for times in (ours, theirs))
    result = f"{our_rate:,.0f} calls a second, {our_rate / their_rate:.2f} times nah's {their_rate:,.0f}"
    yield Row("`vannevar.decide` on Bash calls", result, "at least 1.7", our_rate >= 1.7 * their_rate)
    yield Row("`vannevar.decide`, one call", f"median {median(ours):.2f} ms, p95 {p95(ours):.2f} ms")


def sdk(bench: Workbench) -> Iterator[Row]:
    if not find_spec("claude_agent_sdk"):
        yield Row("SDK callback", "not measured: claude-agent-sdk is not installed")
        return
    from claude_agent_sdk import ToolPermissionContext

    from vannevar.sdk import Guard

    async def time_each() -> list[float]:
        guard, times = Guard(bench.box.project, on_ask=lambda _: False), []
        for call in bench.calls[:1000]:
            start = time.perf_counter()
            await guard.can_use_tool(call.tool, call.tool_input, ToolPermissionContext())
            times.append((time.perf_counter() - start) * 1000)
        return times

    times = asyncio.run(time_each())
    yield Row("SDK callback", f"median {median(times):.2f} ms, p95 {p95(times):.2f} ms")


def memory(bench: Workbench) -> Iterator[Row]:
    supervisor = bench.warm_up().pid

    def ask(payload: bytes) -> None:
        if not client.ask_resident(payload, b"/", len):
            raise RuntimeError(f"the resident process did not answer {payload[:200]!r}")

    # Every call is made once. To finish within two minutes, only the quickest fifth is then repeated.
    payloads = sorted((call.payload for call in bench.calls[:_MEMORY_CALLS]), key=lambda each: milliseconds(ask, each))
    for payload in islice(cycle(payloads[: len(payloads) // 5 + 1]), _MEMORY_CALLS - len(payloads)):
        ask(payload)
    os.chdir(bench.box.project)
    listing = subprocess.check_output(["ps", "ax", "-o", "pid=,ppid=,rss="], text=True)
    rows = [[int(field) for field in line.split()] for line in listing.splitlines()]
    sizes = {pid: kilobytes * 1024 / 1e6 for pid, parent, kilobytes in rows if supervisor in (pid, parent)}
    together = sum(map(_proportional_megabytes, sizes) if sys.platform == "linux" else sizes.values())
    result = f"{together:.0f} MB together; resident sets of {' and '.join(f'{size:.0f}' for size in sizes.values())} MB"
    what = f"Resident process and its workers after {_MEMORY_CALLS:,} calls"
    yield Row(what, result, "under 60 MB", together < 60)


def _proportional_megabytes(pid: int) -> float:
    """Forks share most of their pages, which a sum of resident sets counts twice."""
    words = Path(f"/proc/{pid}/smaps_rollup").read_text().split()
    return int(words[words.index("Pss:") + 1]) * 1024 / 1e6


def command_line(bench: Workbench) -> Iterator[Row]:
    """Comes last, so that `log` and `stats` read the log that the others have filled."""

    def run(words: list[str]) -> None:
        bench.command(*words).check_returncode()

    yield Row("`vannevar install`", f"{milliseconds(run, ['install']):.0f} ms")
    logged = sum(len(file.read_bytes().splitlines()) for file in bench.box.home.glob(".claude/*/decisions*.jsonl"))
    for words in _CLI_COMMANDS:
        scope = f" on {logged:,} entries" if words[0] in ("log", "stats") else ""
        yield Row(f"`vannevar {words[0]}`{scope}", f"{median(milliseconds(run, words) for _ in range(3)):.0f} ms")
