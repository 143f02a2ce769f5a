"""Both hooks inside the real Claude Code client."""

import pytest

from support.client import bash, run_client
from support.sandbox import CHECKOUT
from vannevar.hook.wiring import ENTRY, hook_command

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
