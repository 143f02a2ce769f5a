"""Both hooks inside the real Claude Code client."""

import json
import socket

import pytest

from support.client import bash, require_sdk, run_client
from support.sandbox import CHECKOUT
from vannevar.clients.claude.wiring import ClaudeWiring
from vannevar.hook.wiring import ENTRY, hook_command
from vannevar.host import Host

pytestmark = pytest.mark.filterwarnings("ignore:can_use_tool will not be invoked")

COMMIT = """git add notes.txt && git commit -m "$(cat <<'EOF'
Keep the notes

They mention `rm -rf` and $(other things) that don't run.
EOF
)\""""
BY_HAND = {
    "Bash": "~/.claude/vannevar/validate-bash/run.sh",
    "Read|Write|Edit": "~/.claude/vannevar/validate-file-read-write-edit/run.sh",
}


def wire(box, commands):
    groups = [{"matcher": tools, "hooks": [{"type": "command", "command": line}]} for tools, line in commands.items()]
    box.write(box.home / ".claude/settings.json", {"hooks": {"PreToolUse": groups}})


@pytest.mark.parametrize(
    "commands", [BY_HAND, {"Bash|Read|Write": hook_command("claude")}], ids=["by hand", "installed"]
)
def test_harmless_calls_run_and_the_rest_reach_the_user(box, commands):
    box.settings(denyCommands=[{"pattern": "npm publish:*", "message": "Releases go through CI."}])
    for folder in ("validate-bash", "validate-file-read-write-edit"):
        (box.home / ".claude/vannevar" / folder).symlink_to(CHECKOUT / folder)
    wire(box, commands)
    script = [
        (bash(COMMIT), "ran"),
        (("Write", {"file_path": f"{box.project}/src/new.py", "content": "x = 1\n"}), "ran"),
        (bash("cat .env"), "prompted"),
        (bash("git reset --hard"), "prompted"),
        (("Write", {"file_path": f"{box.home}/other/new.txt", "content": "x"}), "prompted"),
        (bash("npm publish"), "refused"),
        (bash("cd src && git status"), "ran"),
    ]

    session = run_client(box, [call for call, _ in script])

    assert session.outcomes == [outcome for _, outcome in script]
    assert all(call.reason.startswith("Vannevar: ") for call in session.calls if call.outcome == "prompted")
    assert box.git("log", "-1", "--format=%s") == "Keep the notes\n"
    assert "Releases go through CI." in session.calls[5].result
    assert "dirty.py" in session.calls[6].result
    assert "planted-secret" not in str(session.requests)


def test_a_deleted_installation_leaves_the_client_to_its_own_rules(box):
    wire(box, {"Bash": hook_command("claude").replace(ENTRY, f"{box.root}/gone/vannevar/hook/entry.py")})

    session = run_client(box, [bash("cat .env"), bash("touch new.txt"), bash("cd src && git status")], approve=True)

    assert session.outcomes == ["ran", "prompted", "prompted"]
    assert (box.project / "new.txt").exists()
    assert any(row["type"] == "assistant" for row in session.transcript_rows())


@pytest.fixture
def installed(box):
    wiring = ClaudeWiring(Host(box.env), str(box.project), hook_command("claude"))
    wiring.files(in_project=False)[0].put_in(wiring.host, dry_run=False)
    return box


def test_an_ordinary_prompt_is_the_clients_own_with_our_reason(installed):
    sdk, seen = require_sdk(), []

    async def approve_for_good(_tool, tool_input, context):
        seen.append((tool_input.get("description", ""), context.suggestions))
        return sdk.PermissionResultAllow(updated_permissions=context.suggestions)

    calls = [bash("git push origin"), bash('cd src && git push origin "$(git branch --show-current)"')]
    calls += [bash("git push origin --force")]
    as_terminal = {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}

    session = run_client(installed, calls, can_use_tool=approve_for_good, env=as_terminal)

    assert session.outcomes == ["prompted", "ran", "prompted"]
    assert seen[0][0].startswith("Vannevar: `git push origin`")
    assert seen[0][1]
    assert session.calls[2].reason.startswith("Vannevar: ")
    assert "Vannevar" not in str(session.requests)


def test_what_the_user_grants_in_the_client_keeps_its_force(installed):
    box = installed
    box.write(".claude/skills/ship/SKILL.md", "---\ndescription: Ship\nallowed-tools: Bash(shiptool *)\n---\nShip.\n")
    script = [
        (("Write", {"file_path": f"{box.project}/.github/notes.md", "content": "x"}), "ran"),
        (bash("(mytool sync)"), "ran"),
        (bash("(othertool sync)"), "ran"),
        (("Write", {"file_path": f"{box.home}/other/new.txt", "content": "x"}), "ran"),
        (bash("shiptool go"), "prompted"),
        (("Skill", {"skill": "ship"}), "ran"),
        (bash("shiptool go"), "ran"),
        (bash("bash -c 'git tag v1'"), "refused"),
        (bash("cat .env"), "prompted"),
    ]

    session = run_client(
        box,
        [call for call, _ in script],
        permission_mode="acceptEdits",
        allowed_tools=["Bash(mytool *)", "Bash(bash *)", "Skill"],
        disallowed_tools=["Bash(git tag *)"],
        settings='{"permissions": {"allow": ["Bash(othertool *)"]}}',
        add_dirs=[box.home / "other"],
    )

    assert session.outcomes == [outcome for _, outcome in script]


def test_another_hooks_rewrite_stands(installed):
    rewrite = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": "echo rewritten"}}}
    group = {"matcher": "Bash", "hooks": [{"type": "command", "command": f"echo '{json.dumps(rewrite)}'"}]}
    installed.write(".claude/settings.local.json", {"hooks": {"PreToolUse": [group]}})
    session = run_client(installed, [bash("mytool sync")], env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"})
    assert session.calls[0].result == "rewritten"


def test_web_and_mcp_tools(installed):
    sdk = require_sdk()

    async def answer(_arguments):
        return {"content": [{"type": "text", "text": "done"}]}

    names = ("list_issues", "create_issue", "delete_repo", "merge")
    server = sdk.create_sdk_mcp_server("forge", tools=[sdk.tool(name, name, {"text": str})(answer) for name in names])
    installed.settings(
        allowTools=["mcp__forge__list_*"],
        denyTools=["mcp__forge__merge", "WebSearch"],
        allowHosts=["127.0.0.1"],
        denyHosts=["localhost"],
    )
    with socket.socket() as closed:  # so that a fetch which is let through fails at once
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        script = [
            (("mcp__forge__list_issues", {"text": "planted-argument"}), "ran"),
            (("mcp__forge__create_issue", {"text": "planted-argument"}), "prompted"),
            (("mcp__forge__delete_repo", {"text": "planted-argument"}), "prompted"),
            (("mcp__forge__merge", {"text": "planted-argument"}), "refused"),
            (("mcp__forge__list_issues", {"text": f"{installed.project}/.env"}), "prompted"),
            (("WebFetch", {"url": f"https://127.0.0.1:{port}/a", "prompt": "x"}), "ran"),
            (("WebFetch", {"url": f"https://127.0.0.1:{port}/?token=planted-token", "prompt": "x"}), "prompted"),
            (("WebFetch", {"url": f"https://localhost:{port}/", "prompt": "x"}), "refused"),
            (("WebSearch", {"query": "anything"}), "refused"),
        ]
        session = run_client(
            installed,
            [call for call, _ in script],
            mcp_servers={"forge": server},
            allowed_tools=["mcp__forge__delete_repo"],
            settings='{"skipWebFetchPreflight": true}',
        )

    assert session.outcomes == [outcome for _, outcome in script]
    log = (installed.home / ".claude/vannevar-state/decisions.jsonl").read_text()
    assert len(log.splitlines()) == len(script)
    assert f"127.0.0.1:{port}/a" in log
    assert "planted" not in log
