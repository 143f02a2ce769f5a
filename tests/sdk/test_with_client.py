"""The guard and the example, through the real SDK and client, against a scripted model."""

import json
import subprocess
import sys

import pytest

from support.client import bash, client_environment, require_sdk, run_client
from support.mock_api import MockAPI
from support.sandbox import CHECKOUT

require_sdk()

from vannevar.sdk import Guard  # noqa: E402


@pytest.fixture(autouse=True)
def sandbox_home(box, monkeypatch):
    monkeypatch.setenv("HOME", str(box.home))


def write(path, content="Hello\n"):
    return "Write", {"file_path": str(path), "content": content}


def edit(path):
    return "Edit", {"file_path": str(path), "old_string": "Hello", "new_string": "Goodbye"}


def logged(box):
    lines = (box.home / ".claude/vannevar-state/decisions.jsonl").read_text().splitlines()
    return [(entry["interface"], entry["decision"]) for entry in map(json.loads, lines)]


def test_the_example(box):
    calls = [
        ("Glob", {"pattern": "*.md"}),
        write(box.project / "hello.py", "print('Hello')\n"),
        ("Read", {"file_path": str(box.project / "hello.py")}),
        write(box.home / "vannevar-greeting.txt"),
        write("/proc/vannevar-greeting.txt"),  # a system directory that even a broken guard could not write
        bash("chmod 777 hello.py"),
    ]
    with MockAPI(calls) as api:
        done = subprocess.run(
            [sys.executable, CHECKOUT / "examples/tool_permission_callback.py", box.project],
            env={**client_environment(box, api), "PYTHONPATH": str(CHECKOUT / "util")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert done.returncode == 0, done.stderr
    listed, _, read, _, system, command = (api.tool_results()[call_id] for call_id in api.call_ids)
    assert "README.md" in listed
    assert "print('Hello')" in read
    assert "work inside the project" in system
    assert "tell the user what to run" in command
    assert (box.project / "safe_output/vannevar-greeting.txt").read_text() == "Hello\n"
    assert "Use this path" in json.dumps(api.requests[-1])
    assert not (box.home / "vannevar-greeting.txt").exists()
    assert not (box.project / "hello.py").stat().st_mode & 0o111
    assert "redirected Write" in done.stdout
    assert done.stdout.endswith("6 calls: 3 allowed, 1 redirected, 2 denied\n")
    assert logged(box) == [("sdk", "allow")] * 4 + [("sdk", "deny")] * 2


@pytest.mark.parametrize("mode", ["default", "acceptEdits", "dontAsk"])
def test_the_hook_sees_what_the_client_would_approve(box, mode):
    box.write(".claude/settings.json", {"disableAllHooks": True})
    guard = Guard(box.project, on_ask=lambda question: "notes.txt" in question.reason)
    calls = [bash("cat .env"), bash("cat ../other/notes.txt"), bash("cd src"), bash("cat ../README.md")]
    session = run_client(box, calls, hooks=guard.hooks, can_use_tool=guard.can_use_tool, permission_mode=mode)
    assert [call.ran for call in session.calls] == [False, True, True, True]
    assert "planted-secret" not in json.dumps(session.requests)
    assert logged(box) == [("sdk", "deny")] + [("sdk", "allow")] * 3


@pytest.mark.parametrize("hooked", [True, False], ids=["hooked", "callback alone"])
def test_later_calls_follow_a_redirect(box, hooked):
    guard, old = Guard(box.project, redirect_writes_to="safe_output"), box.home / "report.txt"
    new = box.project / "safe_output/report.txt"
    calls = [write(old), ("Read", {"file_path": str(old)}), edit(old), write(old, "Hello again"), edit(new)]
    calls.append(bash("touch ~/report.txt"))
    session = run_client(box, calls, hooks=guard.hooks if hooked else None, can_use_tool=guard.can_use_tool)
    written, read, edited, rewritten, edited_there, touched = session.calls
    assert str(new) in written.result
    assert "Hello" in read.result
    # The client looks for the text to replace before it consults any hook.
    assert "File does not exist" in edited.result
    assert [rewritten.ran, edited_there.ran, touched.ran] == [True, True, False]
    assert new.read_text() == "Goodbye again"
    assert not old.exists()
