"""The logic for macOS, as far as Linux can stand in for it."""

import os
import sys

import pytest


@pytest.fixture
def mac(box, monkeypatch):
    """A disk that ignores letter case."""
    real_lstat = os.lstat
    folded = {str(path).lower(): path for path in (*box.root.parents, box.root, *box.root.rglob("*"))}
    monkeypatch.setattr(os, "lstat", lambda path, **options: real_lstat(folded.get(str(path).lower(), path), **options))
    monkeypatch.setattr(sys, "platform", "darwin")
    return box


def test_a_path_is_judged_by_the_name_on_the_disk(mac):
    assert mac.bash("rm ~/PROJECT/SRC/Util.py").decision == "allow"
    assert mac.bash("rm SRC/Dirty.py").decision == "ask"
    assert mac.bash("cat .ENV").decision == "ask"


@pytest.mark.parametrize(
    "path", [".Claude/Settings.JSON", ".MCP.json", ".CODEX/Config.TOML", ".GIT/config", "~/.CLAUDE/Vannevar-State/a"]
)
def test_no_letter_case_gets_past_a_guard(mac, path):
    assert mac.bash(f"echo a > {path}", mode="bypassPermissions").decision == "ask"


@pytest.mark.parametrize("path", ["LeftHook.YML", ".GitHub/notes.md", ".Cursor/notes.md"])
def test_nor_into_a_tools_settings_under_the_relaxed_profile(mac, path):
    assert mac.bash(f"echo a > {path}", settings={"profile": "relaxed"}).decision == "ask"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("echo a > /private/tmp/a && rm /private/tmp/a", "allow"),
        ("rm -rf /private/tmp", "ask"),
        ("cat /private/tmp/../etc/master.passwd", "ask"),
        ("echo a > /private/tmpfile", "ask"),
    ],
)
def test_the_temporary_folder_under_its_real_name(mac, command, expected):
    assert mac.bash(command).decision == expected


def test_a_temporary_folder_behind_a_link(box):
    """As /var/folders is, which leads into /private."""
    box.write("../private/var/folders/T/job.log", "a\n")
    (box.home / "var").symlink_to("private/var")
    environment = {**box.env, "TMPDIR": f"{box.home}/var/folders/T/"}
    commands = ['rm "$TMPDIR/job.log"', "rm ~/private/var/folders/T/job.log", 'rm "$TMPDIR"/*']
    assert [box.bash(command, environment=environment).decision for command in commands] == ["allow", "allow", "ask"]
