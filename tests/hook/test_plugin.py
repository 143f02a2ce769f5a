"""The plugin's hooks as processes. test_plugin_in_client.py installs it in the real client."""

import json
import re
import shutil
import subprocess

import pytest

from support.hooks import bash_payload, hook_path, payload, read_answer
from support.plugin import PLUGIN_HOOKS, bare_python, copy_repository, offline_index, plugin_command
from support.sandbox import CHECKOUT
from vannevar.clients.claude.tools import FILE_TOOLS, SHELL_TOOLS, WEB_TOOLS, matcher_takes
from vannevar.hook.wiring import hook_command
from vannevar.host import Host
from vannevar.log.writing import log_paths

SUBSHELL = "(ls | wc -l)"  # it takes bashlex to approve this


@pytest.fixture
def fire(box):
    """Runs the plugin's hook for an event, from a copy under an awkward path, and returns its output."""
    box.settings(resident=False)
    root = copy_repository(box.root / "my 'plugins' $HOME" / "1")

    def run(event, given=b"{}", **variables):
        folders = {"CLAUDE_PLUGIN_ROOT": root, "CLAUDE_PLUGIN_DATA": box.home / "plugin data"}
        environment = {**box.env, "PATH": hook_path(box), **folders, **variables}
        done = subprocess.run(
            plugin_command(event), shell=True, input=given, cwd=box.project, env=environment, capture_output=True
        )
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    run.root = root
    return run


def typed(box, fire, words, attended="1"):
    given = {"command_name": "vannevar:vannevar", "command_args": words, "cwd": str(box.project), "session_id": "s"}
    answer = json.loads(fire("UserPromptExpansion", json.dumps(given).encode(), CLAUDE_CODE_SESSION_ATTENDED=attended))
    assert answer["decision"] == "block"
    return answer["reason"]


def test_it_covers_what_install_does():
    (group,) = PLUGIN_HOOKS["PreToolUse"]
    assert all(matcher_takes(group["matcher"], tool) for tool in (*SHELL_TOOLS, *FILE_TOOLS, *WEB_TOOLS, "mcp__a__b"))
    declared = re.search(r"^dependencies = (.*)", (CHECKOUT / "pyproject.toml").read_text(), re.MULTILINE)[1]
    needed = [each for each in json.loads(declared) if not each.startswith("rich")]  # which is for terminals
    assert (CHECKOUT / "plugin/requirements.txt").read_text().splitlines() == needed


def test_a_python_with_the_dependencies_is_used_even_without_a_start(box, fire):
    assert read_answer(fire("PreToolUse", bash_payload(box, SUBSHELL))).decision == "allow"
    assert fire("SessionStart") == b""
    assert [path.name for path in (box.home / "plugin data").iterdir()] == ["python"]


def test_it_says_why_it_has_no_python_approves_nothing_and_recovers(box, fire):
    offline = {"PATH": bare_python(box), "PIP_NO_INDEX": "1"}
    assert "bashlex" in json.loads(fire("SessionStart", **offline))["systemMessage"]
    reading = payload(box, "Read", {"file_path": "README.md"})
    assert read_answer(fire("PreToolUse", reading, **offline)).decision == "ask"

    assert fire("SessionStart", **offline, PIP_FIND_LINKS=offline_index(box)) == b""
    assert read_answer(fire("PreToolUse", bash_payload(box, SUBSHELL), **offline)).decision == "allow"

    # An update keeps the environment, unless it needs other packages.
    updated = shutil.move(fire.root, fire.root.with_name("2"))
    assert fire("SessionStart", **offline, CLAUDE_PLUGIN_ROOT=updated) == b""
    (updated / "plugin/requirements.txt").write_text("bashlex>=99\n")
    assert "bashlex>=99" in json.loads(fire("SessionStart", **offline, CLAUDE_PLUGIN_ROOT=updated))["systemMessage"]


@pytest.mark.parametrize(
    ("command", "expected"), [(hook_command("claude"), "pass"), ("/gone/validate-bash/run.sh", "allow")], ids=str.lower
)
def test_it_leaves_a_call_to_an_installed_hook_that_is_still_there(box, fire, command, expected):
    groups = [{"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}]
    box.write("../.claude/settings.json", {"hooks": {"PreToolUse": groups}})
    assert read_answer(fire("PreToolUse", bash_payload(box, "ls"))).decision == expected
    assert Host(box.env).exists(log_paths(Host(box.env))[1]) == (expected == "allow")
    assert read_answer(fire("PreToolUse", payload(box, "Read", {"file_path": "README.md"}))).decision == "allow"


def test_typed_commands(box, fire):
    assert b"/vannevar allow" in fire("PreToolUse", bash_payload(box, "mytool sync", session_id="s"))
    assert "mytool sync" in typed(box, fire, "why", attended="0")
    assert "only when a person types it" in typed(box, fire, "allow --last", attended="0")
    assert box.bash("mytool sync").decision == "ask"
    typed(box, fire, "allow --last")
    assert box.bash("mytool sync").decision == "allow"
    typed(box, fire, "profile relaxed")
    assert "relaxed" in typed(box, fire, "profile", attended="0")


def test_what_is_allowed_for_a_session_ends_with_it(box, fire):
    call = bash_payload(box, "mytool sync", session_id="s")
    typed(box, fire, "allow --session 'mytool sync'")
    assert read_answer(fire("PreToolUse", call)).decision == "allow"
    assert fire("SessionEnd", b'{"hook_event_name": "SessionEnd", "session_id": "s"}') == b""
    assert b"permissionDecision" not in fire("PreToolUse", call)


def test_a_typed_undo(box, fire):
    fire("PreToolUse", bash_payload(box, "rm notes.txt", session_id="s"))
    (box.project / "notes.txt").unlink()
    assert "notes.txt" in typed(box, fire, "undo")
    typed(box, fire, "undo --yes")
    assert (box.project / "notes.txt").read_text() == "unsaved\n"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("", "usage:"),
        ("alow", "did you mean"),
        ("allow 'x", "quotation"),
        ("log -f", "terminal"),
        ("install", "/plugin"),
    ],
)
def test_a_typed_mistake_is_answered_too(box, fire, words, expected):
    assert expected in typed(box, fire, words)


@pytest.mark.parametrize(
    "command",
    [
        'claude -p "/vannevar allow --last"',
        "claude /vannevar:vannevar undo",
        "echo '/vannevar profile relaxed' | claude",
        "npx @anthropic-ai/claude-code '/vannevar allow x'",
        "script -qc 'claude \"/vannevar allow x\"' /dev/null",
        "tmux send-keys '/vannevar allow --last' Enter",
        "sh ~/.claude/plugins/cache/vannevar/vannevar/1/plugin/vannevar-hook.sh command",
    ],
)
def test_typing_the_command_for_the_user_is_a_hazard(pristine, command):
    assert pristine.bash(command, mode="bypassPermissions", settings={"bashCommands": ["claude:*"]}).decision == "ask"


@pytest.mark.parametrize("command", ["claude -p 'read docs/vannevar and ~/vannevar'", "mytool /vannevar/file"])
def test_a_path_with_that_name_is_no_hazard(pristine, command):
    assert "own rules" not in pristine.bash(command).reason
