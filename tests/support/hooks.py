"""Runs the hooks as processes, as Claude Code does. It needs no pytest, so that the `test.py` suites can use it."""

import json
import os
import site
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from typing import NamedTuple

from support.sandbox import CHECKOUT, Sandbox
from vannevar.clients.exchange import respond
from vannevar.hook import resident
from vannevar.host import Host

BASH_HOOK = CHECKOUT / "validate-bash/run.sh"
FILE_HOOK = CHECKOUT / "validate-file-read-write-edit/run.sh"


class Answer(NamedTuple):
    decision: str  # "pass" for no output
    reason: str = ""


def payload(box, tool, tool_input, **fields):
    call = {"hook_event_name": "PreToolUse", "cwd": str(box.project), "tool_name": tool, "tool_input": tool_input}
    return json.dumps({**call, **fields}).encode()


def bash_payload(box, command, **fields):
    return payload(box, "Bash", {"command": command}, **fields)


def hook_path(box):
    """A PATH whose first python3 is the one that runs the tests, since that one has bashlex."""
    return f"{os.path.dirname(sys.executable)}:{box.env['PATH']}"


def run_hook(box, given, hook=BASH_HOOK, cwd=None, **variables):
    """`hook` is a program, or a command for the shell. It must exit with 0 and keep off stderr."""
    done = subprocess.run(
        hook if isinstance(hook, str) else [hook],
        shell=isinstance(hook, str),
        input=given,
        cwd=cwd or box.project,
        env={**box.env, "PATH": hook_path(box), **{name: str(value) for name, value in variables.items()}},
        capture_output=True,
        timeout=60,
    )
    assert (done.returncode, done.stderr) == (0, b""), done
    return read_answer(done.stdout)


def answer_in_process(box, given):
    """As a worker of the resident process answers, with what it remembers of earlier calls."""
    response = respond(given, box.env)
    response.record()
    return read_answer(response.output)


def read_answer(output):
    if not output:
        return Answer("pass")
    answer = json.loads(output)["hookSpecificOutput"]
    assert answer["hookEventName"] == "PreToolUse"
    return Answer(answer["permissionDecision"], answer["permissionDecisionReason"])


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def stop_residents(folder):
    for state in Path(folder).rglob("vannevar-state"):
        resident.stop(Host({"CLAUDE_CONFIG_DIR": str(state.parent)}))


class HookTestCase(unittest.TestCase):
    """Gives each test a sandbox, as `self.box`."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(stop_residents, folder.name)
        self.box = Sandbox.create(folder.name)
        # `pip3 install bashlex` may have used the real home's site-packages.
        user_site = Path(site.getusersitepackages())
        if user_site.is_relative_to(Path.home()) and user_site.is_dir():
            lent = self.box.home / user_site.relative_to(Path.home())
            lent.parent.mkdir(parents=True)
            lent.symlink_to(user_site)
