"""The calls that people notice: a long history, thousands of rules, nested loops, and the slowest of a day's calls."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from functools import cache
from statistics import median

from calls import Call, bash
from extremes import large_sandbox
from workbench import Row, Workbench, at_most, milliseconds

from support.sandbox import Sandbox

_COMMITS = 80_000
_RULES = 5_000
_DAY_OF_CALLS = 1_500
_MOST_TIMES = 15


def slow_cases(bench: Workbench) -> Iterator[Row]:
    project, old = bench.box.project, _with_history(bench)
    bench.warm_up()
    ordinary = median(bench.race(["bash"], bench.bash_calls[:100])["bash"])

    def compared(what: str, call: Call, **variables: str) -> Row:
        first, *later = (milliseconds(lambda: bench.run("bash", call, **variables)) for _ in range(12))
        result = f"{bench.run('bash', call, **variables)} in {median(later):.0f} ms; the first time {first:.0f} ms"
        return at_most(what, result, median(later) / ordinary, _MOST_TIMES, "ordinary calls")

    history = bash("git log -p | head -50", old.project)
    yield compared(f"`git log -p` with {_COMMITS:,} commits", history, CLAUDE_PROJECT_DIR=str(old.project))
    loops = "".join(f"for v{depth} in a b c d; do " for depth in range(9)) + "cat README.md" + "; done" * 9
    yield compared("Nine nested loops around one `cat`", bash(loops, project))
    settings = bench.box.settings(
        bashCommands=[f"tool{number % 50} job{number}:*" for number in range(_RULES)],
        denyCommands=[f"tool{number % 50} --mode{number}:*" for number in range(_RULES)],
    )
    chain = " && ".join(f"tool{number % 50} job{number} README.md" for number in range(_RULES - 20, _RULES))
    yield compared(f"20 commands under {_RULES:,} allow and {_RULES:,} deny rules", bash(chain, project))
    settings.unlink()


def slowest_calls(bench: Workbench) -> Iterator[Row]:
    """Undo is off, as its `git status` is timed on its own."""
    old, settings = _with_history(bench), bench.box.settings(undo=False)
    bench.warm_up()
    ours, theirs = [], []
    for turn, call in enumerate(bench.calls[:_DAY_OF_CALLS]):
        given = {name: _moved(value, bench.box, old) for name, value in call.tool_input.items()}
        program, moved = "bash" if call.tool == "Bash" else "file", Call(call.tool, given, str(old.project))
        ours.append(milliseconds(lambda: bench.run(program, moved, CLAUDE_PROJECT_DIR=str(old.project))))  # noqa: B023
        if turn % 10 == 0:
            theirs.append(milliseconds(bench.run, "bashgate", bench.bash_calls[turn // 10]))
    settings.unlink()
    high = sorted(ours)[len(ours) * 99 // 100]
    what = f"99th percentile among 100,000 files and {_COMMITS:,} commits"
    yield at_most(
        what, f"{high:.1f} ms; the slowest {max(ours):.0f} ms", high / median(theirs), 1, "of bashgate's median"
    )


def _moved(value: object, source: Sandbox, target: Sandbox) -> object:
    return value.replace(str(source.project), str(target.project)) if isinstance(value, str) else value


@cache
def _with_history(bench: Workbench) -> Sandbox:
    """The large repository, after many commits that each change one small file."""
    large = large_sandbox(bench)
    commits = (
        f"commit refs/heads/main\ncommitter Test <test@example.com> {1_700_000_000 + number} +0000\ndata 6\nChange\n"
        + ("from refs/heads/main^0\n" if number == 0 else "")
        + f"M 644 inline docs/page{number % 20}.md\ndata 7\n{number:06}\n\n"
        for number in range(_COMMITS)
    )
    stream = "".join(commits).encode()
    subprocess.run(["git", "fast-import", "--quiet"], input=stream, cwd=large.project, env=large.env, check=True)
    large.git("checkout", "HEAD", "--", "docs")
    return large
