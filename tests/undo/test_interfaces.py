"""Undo through the real client, the SDK guard, `doctor` and `uninstall`."""

import asyncio

from support.client import bash, require_sdk, run_client
from vannevar.cli.main import main
from vannevar.undo import limits


def test_work_that_a_check_destroys_in_the_real_client_comes_back(box, undo):
    box.write("Makefile", 'test:\n\t@sh -c "$$(cat steps)"\n')
    box.write("steps", "rm -r notes.txt .env src\n")
    main(["install"])
    script = [bash("echo x > README.md"), bash("make test"), bash("ls"), bash("vannevar undo --yes")]

    session = run_client(box, script, can_use_tool=approving_all_but_undo)

    assert [call.ran for call in session.calls] == [True, True, True, False]
    assert session.outcomes[3] == "prompted"
    assert not (box.project / "src").exists()
    assert "destroyed unsaved work in .env, notes.txt, src/dirty.py" in str(session.requests[-1])
    assert [undo("--yes").status for _ in range(3)] == [0, 0, 1]
    assert (box.project / "notes.txt").read_text() == "unsaved\n"
    assert (box.project / ".env").read_text() == "API_TOKEN=planted-secret\n"
    assert box.git("diff", "--name-only").split() == ["Makefile", "src/dirty.py"]


async def approving_all_but_undo(_tool, tool_input, _context):
    sdk = require_sdk()
    return sdk.PermissionResultDeny() if "undo" in tool_input["command"] else sdk.PermissionResultAllow()


def test_the_sdk_guard_saves_what_it_does_not_deny(box, agent, undo):
    sdk = require_sdk()
    from vannevar.sdk import Guard

    def behavior(command):
        call = Guard(box.project).can_use_tool("Bash", {"command": command}, sdk.ToolPermissionContext())
        return asyncio.run(call).behavior

    assert behavior("./step.sh") == "deny"
    assert agent.contents() == []
    assert behavior("npm test") == "allow"
    agent.shell("rm notes.txt")
    undo("--yes")
    assert (box.project / "notes.txt").read_text() == "unsaved\n"


def test_doctor_names_what_was_left_out_and_uninstall_where_the_copies_are(box, agent, undo, monkeypatch, capsys):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    box.write("data.csv", bytes(101))
    agent.check("true")
    main(["doctor"])
    assert "not saved in this project: data.csv" in capsys.readouterr().out
    main(["uninstall"])
    assert "~/.claude/vannevar-state/undo" in capsys.readouterr().out
