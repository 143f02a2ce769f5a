"""When a fact cannot be had, nothing that depends on it is approved."""

import errno
import os

import pytest

from vannevar.model import limits

NEED_GIT = ("rm src/util.py", "cat .gitignore", "git show HEAD", "git checkout src")
LOCAL = ".claude/vannevar-settings.local.json"


def with_git(box, script):
    if script:
        box.write("../bin/git", f"#!/bin/sh\n{script}\n", mode=0o755)
    return {**box.env, "PATH": str(box.home / "bin")}


@pytest.mark.parametrize("command", NEED_GIT)
@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "git is not on the PATH"),
        ("echo broken >&2; exit 128", "failed: broken"),
        ("exec /bin/sleep 60", "limit"),
    ],
)
def test_git_missing_broken_or_hung(box, monkeypatch, command, script, cause):
    monkeypatch.setattr(limits, "SECONDS", 0.5 if cause == "limit" else limits.SECONDS)
    verdict = box.bash(command, environment=with_git(box, script))
    assert verdict.decision == "ask"
    assert cause in verdict.reason


def test_without_git_a_projects_settings_may_only_tighten(box):
    box.write(LOCAL, {"bashCommands": ["mytool"]})
    environment = with_git(box, None)
    assert [box.bash(command, environment=environment).decision for command in ("mytool", "ls")] == ["ask", "allow"]


def test_a_locked_index_changes_nothing(box):
    lock = box.write(".git/index.lock", "")
    assert [box.bash(f"rm src/{name}.py").decision for name in ("util", "dirty")] == ["allow", "ask"]
    assert lock.exists()


def test_a_damaged_index(box):
    box.write(".git/index", "garbage")
    assert box.bash("rm src/util.py").decision == "ask"


def test_the_project_cannot_supply_git(box):
    marker = box.root / "ran"
    box.write("tools/git", f"#!/bin/sh\n: > {marker}\n", mode=0o755)
    environment = {**box.env, "PATH": f"tools:{box.project}/tools:{box.env['PATH']}"}
    assert box.bash("rm src/util.py", environment=environment).decision == "allow"
    assert not marker.exists()


@pytest.mark.parametrize("command", ["grep -r planted docs", "rm -r docs", "cp -r docs /tmp/a"])
def test_an_unreadable_folder(box, monkeypatch, command):
    """Permissions do not stop root, so the refusal is played."""
    closed = str(box.write("docs/closed/.env", "A=planted").parent)

    def refusing(real):
        def call(path):
            if path == closed:
                raise PermissionError(errno.EACCES, "Permission denied")
            return real(path)

        return call

    for name in ("scandir", "listdir"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    monkeypatch.setattr(os, "access", lambda path, mode: path != closed)
    assert box.bash(command).decision == "ask"


@pytest.mark.parametrize("command", ["cat loop", "touch loop/a", "cd loop && ls"])
def test_a_loop_of_links(box, command):
    (box.project / "loop").symlink_to("pool")
    (box.project / "pool").symlink_to("loop")
    assert box.bash(command).decision == "ask"


def test_a_link_back_up_the_tree_is_entered_once(box):
    (box.project / "docs/again").symlink_to(".")
    assert box.bash("grep -R x docs").decision == "allow"


@pytest.mark.parametrize(
    ("fifo", "command"), [("a.sh", "bash a.sh"), ("a.sh", "./a.sh"), ("a.sh", "source ./a.sh"), (LOCAL, "ls")]
)
def test_a_fifo_in_place_of_a_file(box, fifo, command):
    (box.project / ".claude").mkdir()
    os.mkfifo(box.project / fifo)
    assert box.bash(command).decision == "ask"


def test_another_users_closed_folder_is_closed_to_the_command_too(box, monkeypatch):
    closed = str(box.write("docs/volume/data", "").parent)
    scandir, owner = os.scandir, os.getuid()

    def refusing(path):
        if path == closed:
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    monkeypatch.setattr(os, "access", lambda path, mode: path != closed)
    monkeypatch.setattr(os, "getuid", lambda: owner + 1)
    assert box.bash("grep -r x docs").decision == "allow"
