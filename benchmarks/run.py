"""Times Vannevar beside its peers, and prints a Markdown table. docs/performance.md explains the method."""

from __future__ import annotations

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1] / "util"))
sys.path.insert(1, str(Path(__file__).resolve().parents[1] / "tests"))

if not (find_spec("nah") and find_spec("bashgate")):
    sys.exit(f"The peers are missing. Run: {sys.executable} -m pip install -r {Path(__file__).parent}/requirements.txt")

import calls
import everyday
import extremes
import tail
from workbench import Workbench

import agents
import undo
from support.hooks import stop_residents
from support.sandbox import Sandbox

HERE = Path(__file__).resolve().parent
SECTIONS = {
    section.__name__: section
    for section in (
        everyday.hooks,
        everyday.one_shot,
        everyday.sandbox,
        agents.other_agents,
        everyday.library,
        everyday.sdk,
        extremes.long_commands,
        extremes.neighbours,
        extremes.large_repository,
        undo.saving,
        undo.saving_in_a_large_repository,
        tail.slow_cases,
        tail.slowest_calls,
        everyday.memory,
        everyday.command_line,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", nargs="?", type=Path, help="JSON Lines of tool_name, tool_input and cwd")
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run this section; may be repeated")
    arguments = parser.parse_args()
    del sys.argv[1:]  # the hook's client, which some sections call, would take them for its own
    with tempfile.TemporaryDirectory() as folder:
        box = Sandbox.create(folder)
        try:
            replayed = calls.recorded(arguments.calls, box.project) if arguments.calls else calls.generated(box.project)
        except (OSError, ValueError, KeyError, AttributeError) as error:
            parser.error(f"cannot read calls from {arguments.calls}: {error!r}")
        bench = Workbench(box, replayed)
        if len(bench.bash_calls) < 2:
            parser.error(f"{arguments.calls} holds fewer than two Bash calls")
        os.environ.clear()
        os.environ.update(bench.environment)
        os.chdir(box.project)
        print(
            f"{len(replayed):,} {'recorded' if arguments.calls else 'generated'} calls;"
            f" Python {platform.python_version()}; {platform.system()} on {os.cpu_count()} {platform.machine()} cores;"
            f" load average {os.getloadavg()[0]:.1f} at the start.\n"
        )
        print("| Measurement | Result | Target |\n|---|---|---|")
        try:
            for name in arguments.only or SECTIONS:
                for row in SECTIONS[name](bench):
                    print(row, flush=True)
        finally:
            stop_residents(box.home)
        if not arguments.only:
            print("\nThe audit's extraction: ", end="", flush=True)
            subprocess.run([sys.executable, HERE / "audit_extract.py", "--megabytes", "200"], check=True)
            print("\nThe whole audit, as the project grows:\n", flush=True)
            subprocess.run([sys.executable, HERE / "audit_scale.py"], check=True)


if __name__ == "__main__":
    main()
