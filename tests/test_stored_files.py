"""What release 0.1.0 wrote opens whole. Its code, at commit 5e1cf39, made the files in stored/0.1.0."""

import json
import subprocess
import sys

import pytest

from support.sandbox import CHECKOUT

STORED = CHECKOUT / "tests/stored/0.1.0"
PLACES = {
    "vannevar-settings.json": "../.claude/vannevar",
    "vannevar-settings.local.json": ".claude",
    "trust.json": "../.claude/vannevar-state",
    "decisions.jsonl": "../.claude/vannevar-state",
    "claude_bash_commands.tsv": "audit-output",
    "commands_not_allowed.tsv": "audit-output",
}


@pytest.fixture
def upgraded(box):
    for name, folder in PLACES.items():
        box.write(f"{folder}/{name}", (STORED / name).read_text().replace("/home/dev", str(box.home)))
    box.commit(".claude")
    return box


def run(box, *words):
    environment = {**box.env, "PYTHONPATH": str(CHECKOUT / "util")}
    done = subprocess.run(
        [sys.executable, "-m", "vannevar", *words], cwd=box.project, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_settings_and_the_trust_record(upgraded):
    commands = ["git fetch", "npm publish", "git commit -m a", "mytool build", "cat ../other/notes.txt"]
    assert [upgraded.bash(command).decision for command in commands] == ["allow", "deny", "ask", "allow", "allow"]
    (upgraded.home / ".claude/vannevar-state/trust.json").unlink()
    assert upgraded.bash("mytool build").decision == "ask"


def test_the_log(upgraded):
    entries = [json.loads(line) for line in run(upgraded, "log", "--json").splitlines()]
    assert [entry["decision"] for entry in entries] == ["allow", "ask", "deny", "ask"]
    assert json.loads(run(upgraded, "stats", "--json"))["calls"] == 4
    run(upgraded, "allow", "--last")
    assert upgraded.bash("git push origin main").decision == "allow"


def test_the_audit_files(upgraded):
    assert "make test" in run(upgraded, "audit", "suggest", "--min-count", "1")
    report = json.loads(run(upgraded, "audit", "check", "--json"))
    assert (report["checked"], report["not_allowed"]) == (
        {"unique": 3, "invocations": 6},
        {"unique": 2, "invocations": 4},
    )
