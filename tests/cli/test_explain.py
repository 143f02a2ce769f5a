import re
import shlex

import pytest

from support.tables import lines


def test_the_deciding_part_its_rule_and_its_fix_are_shown(cli):
    assert cli("explain", "cat README.md && frob build").out.splitlines() == [
        "  cat README.md && frob build",
        "                   ^^^^^^^^^^",
        "",
        "  cat README.md",
        "    allow  read     reads README.md (~/project/README.md)",
        "  frob build",
        "    ask    unknown  is not a known command",
        "",
        "Verdict  ask: Claude Code asks you first",
        "Because  `frob build` is not a known command",
        "Rule     unknown (built in)",
        "Approve  vannevar allow 'frob build:*'",
    ]


@lines("""
    git fetch && git push
    frob ~/other/notes.txt
    cat outside/notes.txt > .planning/x
    sleep 9 &
    rm notes.txt
""")
def test_the_commands_offered_approve_the_call(box, cli, command):
    report = cli("explain", command, "--json").json
    assert report["decision"] == "ask"
    for fix in report["fixes"]:
        assert cli(*shlex.split(fix["command"])[1:]).status == 0
    assert box.bash(command).decision == "allow"


@pytest.mark.parametrize(
    ("arguments", "decision"),
    [
        ("--tool Write ~/.bashrc", "ask"),
        ("--tool read README.md", "allow"),
        ("--tool Grep .env", "ask"),
        ("--tool Glob 'src/**/*.py'", "allow"),
        ("--mode auto frob", "pass"),
        ("--mode dontAsk 'cat .env'", "deny"),
        ("--cwd src 'cat ../README.md'", "allow"),
        ("'echo \"open'", "ask"),
    ],
)
def test_tools_modes_and_folders(cli, arguments, decision):
    assert cli("explain", "--json", *shlex.split(arguments)).json["decision"] == decision
    assert f"Verdict  {decision}:" in cli("explain", *shlex.split(arguments)).out


def test_a_users_rule_is_named_with_its_file(box, cli):
    box.settings(denyCommands=["ls:*"])
    shown = cli("explain", "ls").out
    assert "denyCommands: ls:* (in ~/.claude/vannevar/vannevar-settings.json)" in shown
    assert "vannevar forget 'ls:*'" in shown


def test_nothing_is_run(box, cli):
    assert "Verdict  allow" in cli("explain", "touch made; echo $(touch made)").out
    assert not (box.project / "made").exists()


@pytest.mark.parametrize("colour", ["", "1"])
def test_a_command_is_shown_as_text(cli, monkeypatch, colour):
    monkeypatch.setenv("FORCE_COLOR", colour)
    shown = cli("explain", "frob '[/bold] :smile: \x1b[2J\u202e'").out
    plain = re.sub(r"\x1b\[[\d;]*m", "", shown)
    assert (plain != shown) == bool(colour)
    assert r"'[/bold] :smile: \x1b[2J\u202e'" in plain and "\x1b" not in plain


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("rm notes.txt", "can give the files back"),
        ("git reset --hard", "can give the files back"),
        ("rm notes.txt large.csv", "only part"),
        ("git push --force", "Nothing can"),
    ],
)
def test_a_loss_says_what_undo_could_give_back_and_nothing_is_saved(box, cli, command, answer):
    if "large.csv" in command:
        with open(box.project / "large.csv", "wb") as file:
            file.truncate(30_000_000)
    assert re.search(f"^Undo .*{answer}", cli("explain", command).out, re.MULTILINE)
    assert not (box.home / ".claude/vannevar-state/undo").exists()
    box.settings(undo=False)
    assert "Undo" not in cli("explain", command).out


def test_an_approval_by_a_rule_is_not_called_harmless(box, cli):
    box.settings(bashCommands=["frob:*"])
    assert cli("explain", "--json", "frob").json["reason"] == "Vannevar: approved by your settings (unknown)"
    assert cli("explain", "--json", "ls").json["reason"] == "Vannevar: harmless (read)"
