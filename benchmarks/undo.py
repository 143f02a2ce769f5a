"""What saving for `vannevar undo` adds to a call."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from itertools import count
from statistics import median

from calls import Call, bash
from extremes import large_sandbox
from workbench import Row, Workbench, at_most, milliseconds

from support.sandbox import Sandbox
from vannevar.hook import client
from vannevar.host import Host
from vannevar.undo.store import Store

_OPAQUE = "pytest -q"
_REPEATED_CALLS = 1_000
_PAUSE_SECONDS = 0.06  # an agent's next call never comes within the same tick of the disk's clock
_numbers = count()


def saving(bench: Workbench) -> Iterator[Row]:
    box = Sandbox.create(bench.box.root / "saving")
    bench.warm_up()
    for tool in ("Write", "Edit"):
        call = Call(tool, {"file_path": f"{box.project}/src/dirty.py"}, str(box.project))
        on, off = _with_and_without(bench, box, "file", call, _edit, turns=40)
        yield at_most(f"{tool} with undo", f"median {on:.1f} ms against {off:.1f} ms", on / off, 1.2, "times without")
    yield from _opaque_call(bench, box, "in a small repository", turns=40)
    yield _repeated_calls(bench, box)


def saving_in_a_large_repository(bench: Workbench) -> Iterator[Row]:
    box = large_sandbox(bench)
    bench.warm_up()
    yield from _opaque_call(bench, box, "among 100,000 files", turns=11)


def _opaque_call(bench: Workbench, box: Sandbox, where: str, turns: int) -> Iterator[Row]:
    shadow = ["--git-dir", str(box.root / "shadow.git"), "--work-tree", str(box.project), "-c", "gc.auto=0"]
    box.git("init", "-q", "--bare", shadow[1])

    def checkpoint() -> None:
        box.git(*shadow, "add", "-A")
        box.git(*shadow, "commit", "-qm", "Checkpoint", "--allow-empty")

    def after_an_edit(action: Callable[[], object]) -> float:
        _edit(box)
        return milliseconds(action)

    checkpoint()
    status = median(after_an_edit(lambda: box.git("status")) for _ in range(turns))
    usual = median(after_an_edit(checkpoint) for _ in range(turns))
    for after, change in (("an edit", _edit), ("a new file", _add_file), ("a commit", _commit)):
        on, off = _with_and_without(bench, box, "bash", bash(_OPAQUE, box.project), change, turns)
        added = on - off
        yield Row(
            f"Undo adds to `{_OPAQUE}` {where}, after {after}",
            f"{added:.1f} ms: {added / status:.2f} of `git status` ({status:.1f} ms),"
            f" {added / usual:.2f} of a shadow repository's checkpoint ({usual:.1f} ms)",
            "1.3; 0.5",
            added <= min(1.3 * status, 0.5 * usual),
        )


def _with_and_without(
    bench: Workbench, box: Sandbox, program: str, call: Call, change: Callable[[Sandbox], None], turns: int
) -> tuple[float, float]:
    """The hook's median time with undo on and off, in turns. The project changes before each call."""
    times: dict[bool, list[float]] = {True: [], False: []}
    store = Store(Host(bench.environment))
    recorded = len(store.entries())
    for _ in range(turns):
        for is_on, taken in times.items():
            settings = bench.box.settings(undo=is_on)
            change(box)
            taken.append(milliseconds(lambda: bench.run(program, call, CLAUDE_PROJECT_DIR=str(box.project))))
    settings.unlink()
    if len(store.entries()) < recorded + turns:
        raise RuntimeError(f"not every call was saved: {call}")  # doing nothing must not pass for speed
    return median(times[True]), median(times[False])


def _edit(box: Sandbox) -> None:
    box.write("src/dirty.py", "".join(f"value_{line} = {next(_numbers)}\n" for line in range(500)))
    time.sleep(_PAUSE_SECONDS)


def _add_file(box: Sandbox) -> None:
    for old in box.project.glob("src/new_*.py"):
        old.unlink()
    box.write(f"src/new_{next(_numbers)}.py", "value = 1\n")
    time.sleep(_PAUSE_SECONDS)


def _commit(box: Sandbox) -> None:
    box.write("src/util.py", f"value = {next(_numbers)}\n")
    box.commit("src/util.py")
    time.sleep(_PAUSE_SECONDS)


def _repeated_calls(bench: Workbench, box: Sandbox) -> Row:
    for number in range(20):
        box.write(f"draft/part{number}.bin", os.urandom(250_000))
    time.sleep(_PAUSE_SECONDS)
    store, payload = Store(Host(bench.environment)), bash(_OPAQUE, box.project).payload
    sizes = [store.size()]
    os.environ["CLAUDE_PROJECT_DIR"] = str(box.project)
    try:
        for calls in (1, _REPEATED_CALLS - 1):
            if not all(client.ask_resident(payload, b"/", len) for _ in range(calls)):
                raise RuntimeError("the resident process did not answer")
            sizes.append(store.size())
    finally:
        os.environ.update(bench.environment)
        os.chdir(bench.box.project)
    first, total = ((size - sizes[0]) / 1e6 for size in sizes[1:])
    what = f"The store after {_REPEATED_CALLS:,} calls over the same 5 MB of unsaved files"
    return Row(
        what, f"{total:.2f} MB, and {first:.2f} MB after one", "the files once", 5 <= first <= total < 1.2 * first
    )
