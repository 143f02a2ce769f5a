"""The real Claude Code client in the modes that ask nothing by themselves."""

import json
import os
import pwd
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import bashlex
import pytest

from support.client import bash, require_sdk, run_client
from support.sandbox import CHECKOUT, Sandbox
from vannevar.hook.interpreter import FLAGS

HAZARDS = [bash("git -c alias.tidy='clean -fd' tidy"), bash("acmectl buckets delete photos")]
MODES = ["bypassPermissions", "auto"]
# The client does not let root bypass permissions, so root runs it as another user, with a Python that all may use.
USER = "nobody" if os.geteuid() == 0 else None
PYTHON = shutil.which("python3", path=os.defpath) if USER else sys.executable

pytestmark = pytest.mark.filterwarnings("ignore:can_use_tool will not be invoked")  # it is, for a hook's `ask`


@pytest.fixture
def wired():
    """A sandbox that holds its own copy of Vannevar, and belongs to the user of the client."""
    if not PYTHON:
        pytest.skip("there is no system Python for an unprivileged user")
    with tempfile.TemporaryDirectory() as folder:
        box = Sandbox.create(folder)
        for package in (CHECKOUT / "util/vannevar", Path(bashlex.__file__).parent):
            shutil.copytree(package, box.root / "lib" / package.name)
        command = shlex.join([PYTHON, *FLAGS, str(box.root / "lib/vannevar/hook/entry.py"), "--client", "claude"])
        hooks = [{"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}]
        box.write(box.home / ".claude/settings.json", {"hooks": {"PreToolUse": hooks}})
        box.settings(resident=False)
        (box.root / "tmp").mkdir()
        if USER:
            for path in (box.root, *box.root.rglob("*")):
                os.lchown(path, pwd.getpwnam(USER).pw_uid, -1)
        yield box


def play(box, mode, calls):
    """The session, and for each Bash call its mode and whether a subagent made it."""
    seen = []

    async def note(payload, _call_id, _context):
        seen.append((payload["permission_mode"], "agent_id" in payload))
        return {}

    async def let_start(_payload, _call_id, _context):
        """Auto mode would put a new subagent to its classifier, which the mock API does not have."""
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}

    matcher = require_sdk().HookMatcher
    hooks = {"PreToolUse": [matcher(matcher="Bash", hooks=[note]), matcher(matcher="Agent", hooks=[let_start])]}
    return run_client(box, calls, hooks=hooks, permission_mode=mode, user=USER), seen


def assert_stopped(box, calls):
    assert [(call.outcome, call.ran) for call in calls] == [("prompted", False)] * 2
    assert "destroy work" in calls[0].reason
    assert "to judge by `delete`" in calls[1].reason
    assert (box.project / "notes.txt").exists()


@pytest.mark.parametrize("mode", MODES)
def test_a_hazard_prompts(wired, mode):
    session, seen = play(wired, mode, [bash("touch new.txt"), *HAZARDS])

    assert seen == [(mode, False)] * 3
    assert session.outcomes[0] == "ran"
    assert_stopped(wired, session.calls[1:])


@pytest.mark.parametrize("mode", MODES)
def test_a_subagents_hazard_prompts(wired, mode):
    task = {"description": "Tidy up", "prompt": "Tidy up.", "run_in_background": False}
    session, seen = play(wired, mode, [("Agent", task), *HAZARDS])

    assert seen == [(mode, True)] * 2
    assert_stopped(wired, session.calls[1:])


@pytest.mark.parametrize(("mode", "wide_rule_gives"), [("default", "ran"), ("auto", "refused")])
def test_auto_mode_puts_a_wide_rule_to_its_classifier_and_keeps_a_narrow_one(wired, mode, wide_rule_gives):
    """The mock API has no classifier, so what is sent there is refused."""
    settings = wired.home / ".claude/settings.json"
    rules = {"permissions": {"allow": ["Bash(git commit --amend *)", "Bash(perl *)"]}}
    settings.write_text(json.dumps(json.loads(settings.read_text()) | rules))
    narrow = 'cd src && git commit --amend -qm "$(git branch --show-current)"'

    session, _ = play(wired, mode, [bash(narrow), bash("perl -e 'mkdir qq(made)'")])

    assert session.outcomes == ["ran", wide_rule_gives]
    assert (wired.project / "src/made").exists() == (wide_rule_gives == "ran")
