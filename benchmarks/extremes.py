"""Very long commands, a very large repository, and a slow call beside quick ones."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from functools import cache
from statistics import median

from calls import Call, bash
from workbench import Row, Workbench, at_most, milliseconds

import vannevar
from support.sandbox import Sandbox

_FOLDERS, _FILES_PER_FOLDER = 5_000, 20


def heredoc(size: int) -> str:
    lines = (f"line {number:07}: it's `quoted`, so $(nothing) runs\n" for number in range(size // 48))
    return f"cat > docs/long.md <<'EOF'\n{''.join(lines)}EOF"


def chain(length: int) -> str:
    shapes = ("echo step {}", "ls src/part{}", "grep -n word{} README.md", "wc -l docs/page{}.md")
    return " && ".join(shapes[number % 4].format(number) for number in range(length))


def long_commands(bench: Workbench) -> Iterator[Row]:
    bench.warm_up()
    cases = (("A 1 MB heredoc", heredoc, 1_000_000, 1 / 2), ("A chain of 2,000 commands", chain, 2_000, 1 / 6))
    for what, write, size, share in cases:
        small, large = (bash(write(each), bench.box.project) for each in (size // 10, size))
        _require_approval(bench, large)
        times = bench.race(["bash", "nah"], [large] * 5)
        ours, theirs = median(times["bash"]), median(times["nah"])
        yield at_most(what, f"{ours:.0f} ms against {theirs:.0f} ms", ours / theirs, share, "of nah's")
        turns = [[milliseconds(vannevar.decide, *call) for call in (small, large)] for _ in range(9)]
        short, long = map(median, zip(*turns))
        result = f"{long:.1f} ms against {short:.1f} ms"
        yield at_most(f"{what} against a tenth of it, in process", result, long / short, 12, "times")


def neighbours(bench: Workbench) -> Iterator[Row]:
    bench.warm_up()
    slow, finished = bash(chain(20_000), bench.box.project), threading.Event()

    def keep_busy() -> None:
        while not finished.is_set():
            bench.run("bash", slow)

    busy = threading.Thread(target=keep_busy)
    busy.start()
    try:
        times = bench.race(["bash"], bench.bash_calls[:100])["bash"]
    finally:
        finished.set()
        busy.join()
    yield Row("Bash hook while a chain of 20,000 commands is being judged", f"median {median(times):.1f} ms")


def large_repository(bench: Workbench) -> Iterator[Row]:
    large = large_sandbox(bench)
    bench.warm_up()

    def time_in(box: Sandbox, command: str) -> float:
        call = bash(command.replace(str(bench.box.project), str(box.project)), box.project)
        return milliseconds(lambda: bench.run("bash", call, CLAUDE_PROJECT_DIR=str(box.project)))

    commands = [call.tool_input["command"] for call in bench.bash_calls[:150]]
    small, big = map(median, zip(*([time_in(box, command) for box in (bench.box, large)] for command in commands)))
    where = f"among {_FOLDERS * _FILES_PER_FOLDER:,} files"
    yield at_most(f"Ordinary calls {where}", f"median {big:.1f} ms", big / small, 1.05, "of a small project's")
    for command in ("rm packages/p7/m7/f7.py", "grep -r TODO packages"):
        bench.warm_up()
        first, *later = (time_in(large, command) for _ in range(10))
        _require_approval(bench, bash(command, large.project), CLAUDE_PROJECT_DIR=str(large.project))
        result = f"median {median(later):.0f} ms; the first time {first:.0f} ms"
        yield Row(f"`{command}` {where}", result, "median under 100 ms", median(later) < 100)


@cache
def large_sandbox(bench: Workbench) -> Sandbox:
    large = Sandbox.create(bench.box.root / "large")
    for number in range(_FOLDERS):
        folder = large.project / f"packages/p{number // 50}/m{number % 50}"
        folder.mkdir(parents=True)
        for file in range(_FILES_PER_FOLDER):
            (folder / f"f{file}.py").write_bytes(b"")
    time.sleep(1)  # git rereads files that are as new as its index
    large.git("config", "gc.auto", "0")
    large.commit("packages")
    return large


def _require_approval(bench: Workbench, call: Call, **variables: str) -> None:
    """A refusal at some limit would be quick, and prove nothing."""
    if bench.run("bash", call, **variables) != "allow":
        raise RuntimeError(f"not approved: {call.tool_input['command'][:60]}")
