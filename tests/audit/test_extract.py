import json

import pytest

from support.client import bash, require_sdk, run_client
from vannevar.cli.audit import main as cli
from vannevar.clients.claude.transcripts.finding import slug_of


def error(text):
    return {"result": {"is_error": True, "content": text}}


def decision(verdict, source, **more):
    return {"permissionDecision": {"decision": verdict, "source": source}, **more}


@pytest.mark.parametrize(
    ("shape", "status", "guessed"),
    [
        (decision("accept", "config", seconds=90), "auto", 0),
        (decision("accept", "hook", seconds=90), "auto", 0),
        (decision("accept", "user_permanent"), "user", 0),
        (decision("reject", "config"), "denied", 0),
        (decision("accept", "config", **error("The user doesn't want to proceed with this tool use")), "auto", 0),
        ({"toolDenialKind": "automode-blocked", **error("No")}, "denied", 0),
        ({"toolUseResult": "User rejected tool use", **error("use yarn")}, "denied", 0),
        (error("The user doesn't want to proceed with this tool use. The tool use was rejected"), "denied", 0),
        (error([{"type": "text", "text": "The user doesn't want to take this action right now."}]), "denied", 0),
        (error("Permission for this tool use was denied. The tool use was rejected"), "denied", 0),
        (error("Permission to use Bash with command a\nb has been denied."), "denied", 0),
        (error("Permission for this action was denied by the Claude Code auto mode classifier."), "denied", 0),
        (error("Hook PreToolUse:Bash denied this tool"), "denied", 0),
        (error("PreToolUse:Bash hook error: [guard.sh]: no"), "denied", 0),
        (error("Exit code 1\nPermission to use Bash has been denied"), "auto", 1),
        ({"result": {"content": "The user doesn't want to proceed with this tool use"}}, "auto", 1),
        ({"seconds": 1.999}, "auto", 1),
        ({"seconds": 2}, "user", 1),
    ],
)
def test_status(audit, shape, status, guessed):
    audit.transcript(audit.records("make", **shape))
    report = audit.json("extract")
    assert (report[status], report["total"], report["guessed"]) == (1, 1, guessed)


def test_statuses_from_a_transcript_that_the_real_client_has_just_written(audit, box):
    sdk = require_sdk()

    async def answer(_tool, tool_input, _context):
        return sdk.PermissionResultAllow() if "yes" in tool_input["command"] else sdk.PermissionResultDeny(message="No")

    audit.rules(box.home / ".claude/settings.json", allow=["Bash(mkdir *)"], deny=["Bash(rmdir *)"])
    expected = {
        "sleep 2.1": "auto",
        "mkdir made": "auto",
        "ls missing": "auto",
        "touch yes": "user",
        "touch no": "denied",
        "rmdir made": "denied",
    }
    run_client(box, list(map(bash, expected)), can_use_tool=answer)
    assert audit.statuses() == expected
    assert audit.json("extract")["guessed"] == 0


def test_summary_and_private_output_at_the_root(audit, box, monkeypatch, capsys):
    audit.history("ls", "ls", status="auto")
    audit.history("make")
    before = box.git("status", "--porcelain")
    monkeypatch.chdir(box.project / "src")
    assert cli.extract_main([]) == 0
    assert capsys.readouterr().out.splitlines()[:2] == [
        "Extracted 2 unique commands (3 total) -> audit-output/claude_bash_commands.tsv",
        "  auto: 2  user: 1  denied: 0",
    ]
    assert box.git("status", "--porcelain") == before
    assert (audit.output / "claude_bash_commands.tsv").stat().st_mode & 0o077 == 0


def test_a_folder_that_was_there_keeps_its_ignore_file_and_gets_a_private_table(audit, box):
    ignore = box.write("audit-output/.gitignore", "!*.tsv")
    table = box.write("audit-output/claude_bash_commands.tsv", "from another tool")
    audit.history("ls")
    audit.json()
    assert (ignore.read_text(), table.stat().st_mode & 0o777) == ("!*.tsv\n*\n", 0o600)


def test_threshold(audit):
    audit.transcript(audit.records("make", seconds=2.5))
    assert (audit.statuses(), audit.statuses("--threshold", "3")) == ({"make": "user"}, {"make": "auto"})


def test_a_hooks_answer_and_the_mode_come_before_timing(audit):
    call, result = audit.records("hooked", seconds=30)
    answer = json.dumps({"hookSpecificOutput": {"permissionDecision": "allow"}})
    hook = {"type": "hook_success", "hookEvent": "PreToolUse", "stdout": answer}
    hook["toolUseID"] = call["message"]["content"][0]["id"]
    bypass = {"type": "permission-mode", "permissionMode": "bypassPermissions"}
    audit.transcript([call, {"attachment": hook}, result, bypass, *audit.records("bypassed", seconds=30)])
    audit.transcript(audit.records("next session", seconds=30))
    assert audit.statuses() == {"hooked": "auto", "bypassed": "auto", "next session": "user"}


def test_subagents_and_resumed_sessions_count_each_call_once(audit):
    main, nested, flow = (audit.records(command, "user") for command in ("main", "nested", "flow"))
    copies = [{"type": "progress", "data": {"type": "agent_progress", "message": record}} for record in nested]
    audit.transcript(main[:1], "a-cut-short.jsonl")
    audit.transcript([*main, *main, *copies], "b.jsonl")
    audit.transcript(main, "resumed.jsonl")
    audit.transcript(flow, "b/subagents/workflows/wf_1/agent-1.jsonl")
    report = audit.json("extract")
    assert (report["unique"], report["total"], report["undecided"]) == (3, 3, 0)


def test_a_large_history_is_shared_out_with_the_same_result(audit, monkeypatch):
    repeated = audit.records("repeated", "user")
    for number in range(5):
        audit.transcript([*repeated, "damaged\n", *audit.records(f"own {number}", "auto")])
    alone = audit.json("extract"), audit.table()
    monkeypatch.setattr("vannevar.audit.extract._BYTES_WORTH_SHARING", 0)
    assert (audit.json("extract"), audit.table()) == alone
    assert (alone[0]["total"], alone[0]["damaged_lines"]) == (6, 5)


def test_results_pair_by_id_and_cancelled_calls_are_left_out(audit):
    first, second = audit.records("first", "user"), audit.records("second", "denied")
    cancelled = audit.records("cancelled", **error("<tool_use_error>Sibling tool call errored</tool_use_error>"))
    audit.transcript([first[0], second[0], second[1], first[1], *cancelled, audit.records("running")[0]])
    assert audit.statuses() == {"first": "user", "second": "denied"}
    assert audit.json("extract")["undecided"] == 2


def test_damaged_lines_are_counted_and_odd_ones_are_read(audit):
    glued, windows = audit.records("glued", "auto"), audit.records("windows", "auto")
    blocks = [7, {"type": "tool_use", "name": "Bash", "input": None}, {"type": "tool_result", "tool_use_id": []}]
    lines = [
        "\ufeff" + "".join(json.dumps(record) + "\r\n" for record in windows),
        "not json\n[1]\n\n" + "[" * 100_000 + "\n",
        {"cwd": 1, "message": {"content": blocks}},
        json.dumps(glued[0]) + json.dumps(glued[1]) + "\n",
        '{"type": "assistant", "mess',
    ]
    audit.transcript(lines)
    assert (audit.json("extract")["damaged_lines"], set(audit.statuses())) == (4, {"glued", "windows"})


def test_subdirectories_and_worktrees_belong_but_a_sibling_does_not(audit, box):
    box.git("worktree", "add", "-q", str(box.home / "linked"))
    launches = ["project/src", "project/.claude/worktrees/gone", "linked", "project-old", "other"]
    for name in launches:
        audit.transcript(audit.records(f"in {name}", "auto", cwd=box.home / name), launched=box.home / name)
    assert set(audit.statuses()) == {f"in {name}" for name in launches[:3]}
    assert len(audit.statuses("--all-projects")) == len(launches)


def test_config_folder_and_since(audit, box, monkeypatch):
    records = audit.records("old", "auto", day="2020-01-01") + audit.records("new", "auto", day="2020-06-01")
    audit.transcript(records, config=box.root / "config")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(box.root / "config"))
    assert list(audit.statuses("--since", "2020-03-01")) == ["new"]
    assert "no Bash calls since 7d" in audit.run("extract", "--since", "7d").err
    assert "--since takes" in audit.run("extract", "--since", "soon").err


def test_a_long_path_has_the_slug_that_the_real_client_gives_it(box):
    folder = box.project / ("\N{ROCKET}" + "long-name_" * 20)
    folder.mkdir()
    assert run_client(box, [bash("pwd")], cwd=folder).transcript.parent.name == slug_of(str(folder))


@pytest.mark.parametrize("step", [["extract"], ["check"], ["suggest"], []])
def test_no_history_says_where_it_looked(audit, step):
    run = audit.run(*step)
    assert run.status == 1
    assert "no Claude Code history for ~/project in ~/.claude/projects" in run.err
    assert not audit.output.exists()
