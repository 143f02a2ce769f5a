"""Times `vannevar audit` on a generated project, then with ten times its rules and commands. Prints a Markdown table.

    python benchmarks/audit_scale.py [--rules 300] [--commands 1000] [--runs 2]

The rules are of the kinds that pile up in a project's local settings: whole commands, prefixes, inner wildcards and
paths, most for the same few programs, and a tenth of them deny rules. Each run is a process of its own, and the least
processor time counts.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(CHECKOUT / "util"), str(CHECKOUT / "tests")]

from support.sandbox import Sandbox  # noqa: E402
from vannevar.clients.claude.transcripts.finding import slug_of  # noqa: E402

RULES = (
    'Bash(git commit -m "Fix case {}")',
    "Bash(npm run task{}:*)",
    "Bash(python3 scripts/job{}.py *)",
    "Bash(go test ./pkg/p{}/...)",
    "Bash(git * feature-{})",
    "Bash(tool{} report *)",
    "Read(./data/set{}/**)",
)
COMMANDS = (
    'git commit -m "Fix case {}"',
    "npm run task{} -- --watch",
    "python3 scripts/job{}.py --fast 2>&1 | tail -5",
    "go test ./pkg/p{}/...",
    "git log --oneline feature-{}",
    "tool{} report --week 3",
    "cat data/set{}/rows.csv | head -3",
    "grep -rn name_{} src/",
)
TARGET = 12


def numbered(templates, count):
    return [templates[at % len(templates)].format(at // len(templates)) for at in range(count)]


def write_project(box, rules, commands):
    lists = {"allow": [], "deny": []}
    for at, rule in enumerate(numbered(RULES, rules)):
        lists["allow" if at % 10 else "deny"].append(rule)
    box.write(".claude/settings.local.json", {"permissions": lists})
    lines = []
    for at, command in enumerate(numbered(COMMANDS, commands)):
        shared = {"cwd": str(box.project), "timestamp": "2026-03-01T12:00:00.000Z"}
        call = {"type": "tool_use", "id": f"toolu_{at}", "name": "Bash", "input": {"command": command}}
        result = {"type": "tool_result", "tool_use_id": f"toolu_{at}", "content": "ok"}
        decision = {"decision": "accept" if at % 21 else "reject", "source": "user_temporary"}
        lines.append({**shared, "type": "assistant", "message": {"content": [call]}})
        lines.append({**shared, "type": "user", "message": {"content": [result]}, "permissionDecision": decision})
    transcript = box.home / ".claude/projects" / slug_of(str(box.project)) / "session.jsonl"
    box.write(transcript, "".join(json.dumps(line) + "\n" for line in lines))


def seconds(rules, commands, runs):
    with tempfile.TemporaryDirectory() as folder:
        box = Sandbox.create(folder)
        write_project(box, rules, commands)
        return min(run_audit(box, commands) for _ in range(runs))


def run_audit(box, commands):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output(
        [sys.executable, "-m", "vannevar", "audit", "--json"],
        cwd=box.project,
        env={**box.env, "PYTHONPATH": str(CHECKOUT / "util")},
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if json.loads(output)["replay"]["calls"] != commands:
        sys.exit("The audit did not replay every command.")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rules", type=int, default=300)
    parser.add_argument("--commands", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=2)
    arguments = parser.parse_args()
    print("| Rules | Commands | Seconds |\n|---|---|---|")
    times = []
    for factor in (1, 10):
        rules, commands = arguments.rules * factor, arguments.commands * factor
        times.append(seconds(rules, commands, arguments.runs))
        print(f"| {rules:,} | {commands:,} | {times[-1]:.1f} |", flush=True)
    print(f"\nTen times the rules and commands take {times[1] / times[0]:.1f} times as long (target: under {TARGET}).")


if __name__ == "__main__":
    main()
