"""What each client is told, for the tools that it has and the way that it was started."""

import json
import shutil
import subprocess
import sys

import pytest

from support.agent_payloads import AGENTS, as_heard, call, patch, payload, running
from support.hooks import BASH_HOOK, hook_path
from support.sandbox import CHECKOUT
from vannevar.clients.exchange import respond
from vannevar.hook.wiring import ENTRY, hook_command

each_agent = pytest.mark.parametrize("agent", AGENTS)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells whether a process has a terminal")


@pytest.fixture
def headless(agent):
    with running(agent, "-p", "go") as env:
        yield env


@each_agent
def test_a_harmless_command_is_approved_only_where_that_is_safe(box, agent, headless):
    expected = "allow" if agent in ("copilot", "opencode") else "pass"
    assert call(box, agent, "git status", env=headless)[0] == expected


@each_agent
def test_an_ordinary_objection_is_left_to_the_client(box, agent, headless):
    assert call(box, agent, "npm install left-pad", env=headless)[0] == "pass"


@each_agent
@pytest.mark.parametrize("command", ["rm notes.txt", "cat .env", "git push --force"])
def test_a_hazard_is_denied_where_nobody_can_be_prompted(box, agent, headless, command):
    decision, reason = call(box, agent, command, env=headless)
    assert decision == "deny"
    assert "ask the user" in reason


@each_agent
def test_the_users_rules_hold(box, agent, headless):
    box.settings(denyCommands=["make *"], askEffects=["install"])
    decision, reason = call(box, agent, "make test", env=headless)
    assert decision == "deny"
    assert "ask the user" not in reason
    assert call(box, agent, "npm install", env=headless)[0] == "deny"


HAZARDS = [
    ("codex", "view_image", {"path": "../.ssh/id_rsa"}),
    ("gemini", "read_file", {"file_path": ".env"}),
    ("gemini", "read_file", {"file_path": "@.env"}),
    ("gemini", "read_file", {"file_path": "%2Eenv"}),
    ("gemini", "write_file", {"file_path": "notes.txt", "content": ""}),
    ("gemini", "write_file", {"file_path": ".gemini/settings.json", "content": "{}"}),
    ("gemini", "replace", {"file_path": "notes.txt", "old_string": "unsaved", "new_string": ""}),
    ("gemini", "replace", {"file_path": "settings.json", "old_string": "found in a subfolder", "new_string": "x"}),
    ("gemini", "grep_search", {"pattern": "api_token", "no_ignore": True}),
    ("gemini", "read_many_files", {"include": [".env"]}),
    ("gemini", "run_shell_command", {"command": "rm dirty.py", "dir_path": "src"}),
    ("gemini", "mcp_db_drop_table", {"name": "users"}),
    ("copilot", "Read", {"path": ".env"}),
    ("copilot", "Write", {"path": "notes.txt"}),
    ("copilot", "Edit", {"path": ".github/hooks/a.json", "old_str": "a", "new_str": "b"}),
    ("copilot", "Grep", {"pattern": ".", "paths": ["src", "../.ssh"], "output_mode": "content"}),
    ("copilot", "Grep", {"pattern": ".", "paths": [7]}),
    ("opencode", "read", {"filePath": ".env"}),
    ("opencode", "write", {"filePath": "opencode.json", "content": "{}"}),
    ("opencode", "edit", {"filePath": "notes.txt", "oldString": "unsaved\n", "newString": ""}),
    ("opencode", "grep", {"pattern": "TOKEN", "include": ".env"}),
    ("opencode", "grep", {"pattern": "TOKEN", "path": "missing", "include": ".env"}),
    ("opencode", "bash", {"command": "rm dirty.py", "workdir": "src"}),
    ("opencode", "bash", {"command": "ls", "workdir": ["src"]}),
]
HARMLESS = [
    ("gemini", "read_file", {"file_path": "src/app.py", "start_line": 1}),
    ("gemini", "replace", {"file_path": "notes.txt", "old_string": "un", "new_string": "", "instruction": "x"}),
    ("gemini", "list_directory", {"dir_path": "src", "wait_for_previous": True}),
    ("gemini", "glob", {"pattern": "**/*.py"}),
    ("gemini", "grep_search", {"pattern": "TODO", "include_pattern": "*.py"}),
    ("codex", "view_image", {"path": "README.md"}),
    ("copilot", "Read", {"path": "src"}),
    ("copilot", "Write", {"path": "src/new.py", "file_text": "x"}),
    ("copilot", "Glob", {"pattern": "*", "paths": ["src", "docs"]}),
    ("copilot", "Grep", {"pattern": "TODO", "paths": "src", "output_mode": "content", "-n": True}),
    ("opencode", "read", {"filePath": "."}),
    ("opencode", "edit", {"filePath": "src/app.py", "oldString": "util", "newString": "os"}),
    ("opencode", "bash", {"command": "cat ../README.md", "workdir": "src", "timeout": 5}),
    ("opencode", "grep", {"pattern": "TODO"}),
]


def verdict(box, agent, tool, given, env):
    sent = payload(agent, box.project, given, tool)
    return respond(sent, {**box.env, **env}, str(box.project), ["--client", agent]).verdict


@pytest.mark.parametrize(("agent", "tool", "given"), HAZARDS)
def test_hazards_of_each_tool(box, agent, tool, given, headless):
    assert call(box, agent, given, tool, env=headless)[0] == "deny"


@pytest.mark.parametrize(("agent", "tool", "given"), HARMLESS)
def test_harmless_uses_of_each_tool_until_a_field_is_new(box, agent, tool, given, headless):
    assert verdict(box, agent, tool, given, headless).decision == "allow"
    assert verdict(box, agent, tool, {**given, "host": "elsewhere"}, headless).decision == "pass"


@each_agent
def test_what_is_unknown_is_never_approved(box, agent, headless):
    assert call(box, agent, {"path": "src"}, "new_tool", env=headless)[0] == "pass"
    assert call(box, agent, "free text", "new_tool", env=headless)[0] == "pass"
    assert call(box, agent, {"command": "rm notes.txt", "new": 1}, env=headless)[0] == "deny"
    assert call(box, agent, ["ls"], env=headless)[0] == "deny"
    assert as_heard(agent, respond(b"{", box.env, str(box.project), ["--client", agent]).output)[0] == "deny"


def test_a_note_to_self_reads_no_file(box):
    assert call(box, "opencode", {"todos": [{"content": ".env"}]}, "todowrite")[0] == "pass"


def test_opencodes_plan_agent_gets_no_change_approved(box):
    def decision(command):
        sent = json.dumps({**json.loads(payload("opencode", box.project, command)), "agent": "plan"}).encode()
        return respond(sent, box.env, "/", ["--client", "opencode"]).verdict.decision

    assert (decision("ls"), decision("touch new.txt")) == ("allow", "pass")


def test_a_plan_is_left_to_the_client(box):
    plan = {"file_path": f"{box.home}/.gemini/tmp/project/1234/plans/a.md", "content": "x"}
    assert call(box, "gemini", plan, "write_file")[0] == "pass"
    plan = {"path": f"{box.home}/.copilot/session-state/1234/plan.md", "file_text": "x"}
    assert call(box, "copilot", plan, "Write")[0] == "pass"
    assert call(box, "copilot", {**plan, "path": f"{box.home}/.copilot/notes.md"}, "Write")[0] == "ask"


PATCHES = [
    (["*** Add File: new.py", "+x", "*** Update File: src/dirty.py", "@@", "-value = 2", "+value = 3"], "allow"),
    (["*** Delete File: src/util.py", "*** Update File: notes.txt", "*** Move to: docs/notes.txt"], "allow"),
    (["*** Add File: docs/patches.md", "+*** Delete File: notes.txt"], "allow"),
    (["*** Add File: new.py", "+x", "*** Delete File: notes.txt"], "deny"),
    (["*** Add File: new.py", "+x", "  *** Delete File: notes.txt \r"], "deny"),
    (["*** Add File: notes.txt"], "deny"),
    (["*** Update File: notes.txt", "@@", "-unsaved"], "deny"),
    (["*** Update File: README.md", "*** Move to: notes.txt"], "deny"),
    (["*** Update File: notes.txt", "*** Move to: gone.txt", "*** Delete File: ./gone.txt"], "deny"),
    (["*** Update File: .env", "*** Move to: plain.txt"], "deny"),
    (["*** Add File: .codex/hooks.json", "+{}"], "deny"),
    (["*** Add File: outside/new.txt", "+x"], "deny"),
    (["*** Environment ID: remote", "*** Add File: new.py", "+x"], "pass"),
    (["*** Add File: new.py", "+x", "*** Copy File: .env"], "pass"),
    ([], "pass"),
]


@pytest.mark.parametrize(("lines", "expected"), PATCHES)
def test_a_patch_means_the_same_to_each_client(box, lines, expected):
    text = patch(*lines)
    with running("copilot", "-p", "go") as env:
        tools = [("codex", "apply_patch", {"command": text}), ("opencode", "apply_patch", {"patchText": text})]
        for agent, tool, given in [*tools, ("copilot", "Edit", text)]:
            assert verdict(box, agent, tool, given, env).decision == expected, agent


def test_a_patch_inside_a_command_is_read(box):
    def applying(*lines):
        return box.bash(f"cd . ; apply_patch <<'EOF'\n{patch(*lines)}EOF")

    assert applying("*** Add File: new.py", "+x").decision == "allow"
    assert applying("*** Delete File: notes.txt").hazard
    assert applying("*** Update File: README.md", "*** Move to: notes.txt").hazard


def test_a_calls_own_folder_does_not_become_the_project(box):
    other = box.home / "other"
    sent = payload("codex", other, "touch new.txt")
    assert respond(sent, box.env, str(box.project), ["--client", "codex"]).verdict.decision == "deny"
    assert call(box, "opencode", {"command": "touch new.txt", "workdir": str(other)})[0] == "deny"


def test_codex_gets_no_key_that_would_void_a_denial(box):
    sent = payload("codex", box.project, "rm notes.txt")
    answer = json.loads(respond(sent, box.env, str(box.project), ["--client", "codex"]).output)
    assert list(answer) == ["hookSpecificOutput"]


@linux_only
@pytest.mark.parametrize(
    ("options", "in_terminal", "variables", "expected"),
    [
        ([], True, {}, "ask"),
        (["--yolo", "-i", "go"], True, {}, "ask"),
        (["-yp", "go"], True, {}, "deny"),
        (["--prompt=go"], True, {}, "deny"),
        (["go"], False, {}, "deny"),
        ([], True, {"CI": "true"}, "deny"),
        ([], True, {"VANNEVAR_CALLER": ""}, "deny"),
    ],
)
def test_gemini_is_asked_only_where_somebody_is_there(box, options, in_terminal, variables, expected):
    with running("gemini", *options, in_terminal=in_terminal) as env:
        assert call(box, "gemini", "rm notes.txt", env=env | variables)[0] == expected


def test_copilot_prompts_for_a_hazard_and_for_what_the_user_wants_asked(box):
    with running("copilot") as env:
        assert call(box, "copilot", "rm notes.txt", env=env)[0] == "ask"
        assert call(box, "copilot", "npm install left-pad", env=env)[0] == "pass"
        box.settings(otherwise="ask")
        assert call(box, "copilot", "npm install left-pad", env=env)[0] == "ask"


@pytest.mark.parametrize("options", [["--deny-tool", "shell(ls)"], ["--deny-tool=write"], ["--disallow-temp-dir"]])
def test_an_approval_never_overrules_copilots_own_restrictions(box, options):
    with running("copilot", *options) as env:
        assert call(box, "copilot", "ls", env=env)[0] == "pass"
    assert call(box, "copilot", "ls")[0] == "pass"  # its options cannot be seen


def test_a_url_is_left_to_copilot(box):
    box.settings(allowHosts=["example.com"])
    assert box.bash("curl https://example.com").decision == "allow"
    with running("copilot") as env:
        assert call(box, "copilot", "curl https://example.com", env=env)[0] == "pass"


@pytest.mark.parametrize("arguments", [[], ["--client", "claude"]])
def test_copilot_through_a_projects_claude_hook(box, arguments):
    def decision(given, tool=None):
        return call(box, "copilot", given, tool, env=env, arguments=arguments)[0]

    with running("copilot") as env:
        assert decision({"path": "README.md"}, "Read") == "allow"
        assert decision({"pattern": "x", "paths": "../other"}, "Grep") == "pass"
        assert decision("rm notes.txt") == "ask"
        own = {"hooks": {"PreToolUse": [{"type": "command", "bash": hook_command("copilot")}]}}
        box.write(box.home / ".copilot/hooks/vannevar.json", own)
        assert decision("rm notes.txt") == "pass"  # its own hook answers


@pytest.mark.parametrize(
    ("variable", "file"),
    [
        ("CODEX_HOME", "config.toml"),
        ("COPILOT_HOME", "hooks/vannevar.json"),
        ("XDG_CONFIG_HOME", "opencode/plugins/vannevar.js"),
        ("OPENCODE_CONFIG_DIR", "plugins/other.js"),
    ],
)
def test_settings_are_guarded_wherever_a_variable_puts_them(box, variable, file):
    command = f"echo x > agent/{file}"
    assert box.bash(command).decision == "allow"
    assert box.bash(command, environment={**box.env, variable: str(box.project / "agent")}).hazard


def run(box, command, agent):
    sent = payload(agent, box.project, "rm notes.txt")
    env = {**box.env, "PATH": hook_path(box)}
    return subprocess.run(command, shell=True, input=sent, cwd=box.project, env=env, capture_output=True, timeout=60)


@each_agent
def test_a_hook_that_cannot_start_blocks(box, agent):
    shutil.copytree(BASH_HOOK.parent, box.root / "clone/validate-bash")
    shutil.copy(CHECKOUT / "util/launch.sh", box.write(box.root / "clone/util/launch.sh", ""))
    missing = hook_command(agent).replace(ENTRY, f"{box.root}/gone.py")
    for command in (missing, f"{box.root}/clone/validate-bash/run.sh --client {agent}"):
        done = run(box, command, agent)
        assert done.returncode == 2
        assert b"vannevar doctor" in done.stderr


@pytest.mark.parametrize("agent", ["codex", "gemini", "opencode"])
def test_a_hook_whose_code_is_broken_blocks(box, agent):
    copy = shutil.copytree(CHECKOUT / "util/vannevar", box.root / "vannevar")
    (copy / f"clients/{agent}/adapter.py").write_text("broken(")
    done = run(box, hook_command(agent).replace(ENTRY, f"{copy}/hook/entry.py"), agent)
    assert json.loads(done.stdout)["decision"] == "block"


def test_the_hook_finds_the_client_that_started_it(box):
    """The first call decides in its own process, and a later one may be the resident's."""
    (box.root / "copilot").symlink_to("/bin/sh")
    box.write(box.root / "hook", hook_command("copilot"))
    for options, expected in [("", "allow"), ("--deny-tool=shell", "pass"), ("", "allow")]:
        done = subprocess.run(
            [box.root / "copilot", "-c", f"sh {box.root}/hook; exit", "sh", options],
            input=payload("copilot", box.project, "ls"),
            env=box.env,
            capture_output=True,
            timeout=60,
        )
        assert as_heard("copilot", done.stdout)[0] == expected
