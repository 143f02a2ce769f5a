import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.sandbox import CHECKOUT
from support.tables import lines
from vannevar.clients.claude.calls import situation_in
from vannevar.clients.claude.tools import logged_call, request_for
from vannevar.host import Host
from vannevar.log import writing


@pytest.fixture
def log_file(box):
    return box.home / ".claude/vannevar-state/decisions.jsonl"


def logged(cli, *arguments):
    return [json.loads(line)["input"].get("command") for line in cli("log", "--json", *arguments).out.splitlines()]


def test_an_entry_is_versioned_and_private(box, hook, log_file):
    hook("frob build", session_id="abc")
    entry = json.loads(log_file.read_text())
    assert (entry["version"], entry["session_id"], entry["input"]) == (1, "abc", {"command": "frob build"})
    assert entry["cause"]["fix"] == {"key": "bashCommands", "value": "frob build:*"}
    assert (log_file.stat().st_mode & 0o777, log_file.parent.stat().st_mode & 0o777) == (0o600, 0o700)


@lines("""
    TOKEN=planted frob
    frob --password planted
    mysql -pplanted
    TOKEN=planted; $TOKEN
    TOKEN=planted; cat /$TOKEN
    TOKEN=planted; cat /x$TOKEN
    TOKEN=planted; frob x$TOKEN
    frob a-long-argument-that-fills-the-reason-up postgres://someone:planted-and-long@localhost/db
    cat > /etc/x <<'EOF'\\nplanted\\nEOF
    cat <<A <<-"B"; frob\\nplanted\\nA\\nplanted\\n\tB
    frob "$(cat <<'EOF'\\nplanted\\nEOF\\n)"
    cat "/$(cat <<'EOF'\\nplanted\\nEOF\\n)"
    bash <<EOF\\nplanted --now\\nEOF
    bash <<EOF\\ntouch /planted\\nEOF
    cat <<EOF\\n$(planted)\\nEOF
    bash -c 'cat <<EOF | frob\\nplanted\\nEOF'
    python3 - <<EOF\\nopen('/planted', 'w')\\nEOF
    echo "open <<EOF\\nplanted
    sh run.sh
    source run.sh
""")
def test_secrets_heredocs_and_scripts_reach_no_field(box, hook, log_file, command):
    box.write("run.sh", "planted > /planted\n")
    assert hook(command) == "ask"
    assert "planted" not in log_file.read_text()


@pytest.mark.parametrize("tool", ["Write", "Edit", "NotebookEdit", "WebFetch"])
def test_what_a_tool_writes_is_not_logged(hook, log_file, tool):
    content = dict.fromkeys(("content", "old_string", "new_string", "new_source", "prompt"), "planted")
    content["url"] = "https://me:planted@example.com/a?code=planted"
    hook({"file_path": "/etc/x", "notebook_path": "/etc/x", **content}, tool)
    assert tool in log_file.read_text() and "planted" not in log_file.read_text()


def test_a_huge_command_makes_a_short_entry(hook, log_file):
    hook("frob " + "x" * 1_000_000)
    assert log_file.stat().st_size < 2_000


def test_the_log_can_be_switched_off(box, cli, hook, log_file):
    box.settings(log=False)
    hook("ls")
    assert not log_file.exists()
    assert "The log is off" in cli("log").err


def test_a_log_that_cannot_be_written_changes_no_verdict(hook, log_file):
    log_file.mkdir(parents=True)
    assert [hook("ls"), hook("frob")] == ["allow", "ask"]


def test_rotation_bounds_the_log_and_keeps_the_newest(cli, hook, log_file, monkeypatch):
    monkeypatch.setattr(writing, "ROTATION_BYTES", 2_000)
    for number in range(40):
        hook(f"echo {number}")
    kept = logged(cli, "-n", "0")
    assert len(kept) > 3 and kept == [f"echo {number}" for number in range(40 - len(kept), 40)]
    assert sum(file.stat().st_size for file in log_file.parent.iterdir()) < 5_000


def test_hooks_at_once_leave_whole_lines(cli, hook):
    commands = [f"echo {number} {'word ' * 700}" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(hook, commands))
    assert sorted(logged(cli, "-n", "0")) == sorted(commands)


def test_damaged_lines_are_counted_and_cost_no_other_entry(cli, hook, log_file):
    hook("echo 1")
    with log_file.open("ab") as file:
        file.write(b'\xff\n[]\n{"version":2}\n{"version":1,"time":"20')
    hook("echo 2")
    assert logged(cli) == ["echo 1", "echo 2"]
    assert "Skipped 3" in cli("log").err


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("-n 2", ["frob", None]),
        ("--decision ask", ["frob"]),
        ("--tool read", [None]),
        ("--grep KNOWN", ["frob"]),
        ("--session ab", ["ls"]),
        ("--since 1h", ["pwd", "ls", "frob", None]),
        ("--here", ["ls", "frob", None]),
        ("--since 2999-01-01", []),
    ],
)
def test_filters(box, cli, hook, monkeypatch, arguments, expected):
    with monkeypatch.context() as elsewhere:
        elsewhere.setitem(box.env, "CLAUDE_PROJECT_DIR", str(box.home / "other"))
        hook("pwd", cwd=str(box.home / "other"))
    hook("ls", session_id="abc")
    hook("frob")
    hook({"file_path": "README.md"}, "Read")
    assert logged(cli, *arguments.split()) == expected


def test_following_goes_on_across_rotations(box, hook, monkeypatch):
    hook("echo first")
    command = [sys.executable, "-m", "vannevar", "log", "--follow"]
    with subprocess.Popen(command, cwd=CHECKOUT / "util", env=box.env, stdout=subprocess.PIPE, text=True) as follower:
        watchdog = threading.Timer(60, follower.kill)
        watchdog.start()
        try:
            assert "echo first" in follower.stdout.readline()
            for number, limit in enumerate([9_000, 1, 9_000, 1, 9_000]):
                monkeypatch.setattr(writing, "ROTATION_BYTES", limit)
                hook(f"echo {number}")
                assert follower.stdout.readline().endswith(f"echo {number}\n")
        finally:
            watchdog.cancel()
            follower.kill()


def test_stats_rank_the_causes_with_their_fixes(cli, hook):
    assert "No decisions are logged yet" in cli("stats").err
    for command in ("ls", "cat .env", "frob build -a", "frob build -b"):
        hook(command)
    report = cli("stats", "--json").json
    assert report["decisions"] == {"allow": 1, "ask": 3, "deny": 0, "pass": 0}
    assert [(cause["count"], cause["hazard"]) for cause in report["causes"]] == [(2, False), (1, True)]
    assert "vannevar allow 'frob build:*'" in cli("stats").out
    cli("allow", "frob build:*")
    assert "now allowed by frob build:*" in cli("stats").out


def test_stats_do_not_repeat_a_wide_rule_from_an_older_log(box, cli, hook):
    hook("ruby -e 'eval(ARGV[0])'")
    path = Path(writing.log_paths(Host(box.env))[1])
    entry = json.loads(path.read_text())
    entry["cause"]["fix"] = {"key": "bashCommands", "value": "ruby -e:*"}
    path.write_text(json.dumps(entry, separators=(",", ":")) + "\n")
    assert [cause["fix"] for cause in cli("stats", "--json").json["causes"]] == [None]


def test_only_a_prompt_that_the_client_would_have_shown_counts_as_saved(box, cli, hook):
    for command in ("ls", "git -C src status", "mkdir new", "mkdir new", "frob"):
        hook(command)
    hook("mkdir new", permission_mode="bypassPermissions")
    hook({"file_path": "README.md"}, "Read")
    hook({"file_path": "README.md"}, "Edit")
    assert cli("stats", "--json").json["promptsSaved"] == 4
    box.write(".claude/settings.local.json", {"permissions": {"allow": ["Bash(git -C src status)", "Edit"]}})
    assert "Prompts saved: 2 " in cli("stats").out


def test_a_call_that_the_user_approved_in_an_sdk_program_saved_no_prompt(box, cli):
    situation, call = situation_in(Host(box.env), str(box.project)), {"command": "frob"}
    request = request_for("Bash", call, situation.cwd)
    approved = situation.decide(request)._replace(decision="allow")
    writing.record(situation, request, logged_call("Bash", call, "default", "sdk"), approved)
    report = cli("stats", "--json").json
    assert (report["promptsSaved"], report["causes"][0]["count"]) == (0, 1)
