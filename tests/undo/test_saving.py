"""What is saved, what the answers say of it, and the store."""

import errno
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.hooks import bash_payload, run_hook, wait_for
from support.sandbox import CHECKOUT
from vannevar.undo import limits, store
from vannevar.undo.pruning import prune
from vannevar.undo.records import Record, Version

ALL, PART, NOTHING = "can give the files back", "only part", "Nothing can give it back"
_ANSWERING = """
import os, sys
from vannevar.clients.exchange import respond
respond(sys.stdin.buffer.read(), os.environ).record()
print(*[name for name in sys.modules if name.startswith("vannevar.undo")])
"""
_SAVING_FOR_EVER = """
import itertools, os, sys
from vannevar.clients.exchange import respond
from vannevar.undo import limits
limits.STORE_BYTES = 1_000_000
given = sys.stdin.buffer.read()
for number in itertools.count():
    with open("notes.txt", "wb") as file:
        file.write(os.urandom(50_000))
    respond(given, os.environ).record()
"""


def python(box, program):
    environment = {**box.env, "PYTHONPATH": str(CHECKOUT / "util")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", program], cwd=box.project, env=environment, **pipes)


def records(agent):
    return [entry for entry in agent.store.entries() if isinstance(entry, Record)]


def assert_whole(agent):
    for record in records(agent):
        for page in record.pages:
            agent.store.get(page, "pages")
        for state in agent.store.states(record).values():
            if isinstance(state, Version) and state.digest:
                agent.store.get(state.digest)


def test_a_read_loads_none_of_it(box):
    def loaded(command):
        return python(box, _ANSWERING).communicate(bash_payload(box, command, session_id="one"))[0].split()

    assert loaded("grep -r x src 2>/dev/null; git status") == []
    assert loaded("rm notes.txt")


def test_judging_alone_a_denial_and_the_switch_save_nothing(box, agent):
    box.bash("rm notes.txt")
    box.settings(denyCommands=["rm:*"])
    assert agent.ask("rm notes.txt").decision == "deny"
    box.settings(undo=False)
    assert "undo" not in agent.ask("rm notes.txt").reason
    assert not os.path.exists(agent.store.top)


def test_a_cloned_project_cannot_turn_it_off(box, agent):
    box.write(".claude/vannevar-settings.local.json", {"undo": False})
    box.commit(".claude")
    agent.check("true")
    assert b"unsaved\n" in agent.contents()


def test_an_opaque_call_copies_only_what_git_lacks_and_only_once(box, agent):
    for _ in range(30):
        agent.check("true")
    assert sorted(agent.contents()) == [b"../other", b"API_TOKEN=planted-secret\n", b"unsaved\n", b"value = 2\n"]
    assert len({record.pages for record in records(agent)}) <= 3  # at first the files are too new to go by their stamps


@pytest.mark.parametrize("path", ["src/util.py", "src/new.py", "src/new/deep.py", "notes.txt", "empty/inner/new.py"])
def test_what_is_remembered_hides_no_later_change(box, agent, path):
    (box.project / "empty/inner").mkdir(parents=True)
    for _ in range(2):
        agent.pause()
        agent.check("true")
    before = (box.project / path).stat() if (box.project / path).exists() else None
    content = b"x" * (before.st_size if before else 5)
    file = box.write(path, content)
    if before:
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    agent.check("true")
    assert content in agent.contents()


def test_git_is_not_written_and_runs_nothing(box, agent, undo):
    trap = box.write("../trap", f"#!/bin/sh\ntouch {box.root}/sprung\ncat\n", mode=0o755)
    box.write(".gitattributes", "*.py filter=own\n*.md filter=users\n")
    for key in ("core.fsmonitor", "filter.own.clean", "filter.own.smudge"):
        box.git("config", key, str(trap))
    box.git("config", "--global", "filter.users.clean", str(trap))

    def stamps():
        return {path: path.stat().st_ctime_ns for path in (box.project / ".git").rglob("*")}

    before = stamps()
    agent.check("rm -r src docs")
    undo("--yes")
    assert (box.project / "src/dirty.py").exists()
    assert stamps() == before
    assert not (box.root / "sprung").exists()


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("rm notes.txt", ALL),
        ("rm -r src .env", ALL),
        ("git reset --hard", ALL),
        ("git clean -fd", ALL),
        ("echo x > ~/.bashrc", ALL),
        ("git clean -fdx", PART),
        ("rm notes.txt; git stash drop", PART),
        ("git push --force", NOTHING),
        ("git stash drop", NOTHING),
        ("rm -rf .git", NOTHING),
        ("dropdb orders", NOTHING),
    ],
)
def test_a_prompt_says_what_can_be_given_back(box, agent, command, said):
    box.write(".env.large", bytes(limits.IGNORED_FILE_BYTES + 1))
    box.write(".git/info/exclude", ".env.large\n")
    verdict = agent.ask(command)
    assert (verdict.decision, verdict.hazard) == ("ask", True)
    assert said in verdict.reason


def test_a_folder_that_is_never_copied_is_not_promised(agent):
    assert ALL not in agent.ask("rm -rf .venv").reason


def test_a_prompt_about_something_else_does_not_speak_of_undo(agent):
    assert "undo" not in agent.ask("npm install").reason + agent.ask("cat .env").reason


@pytest.mark.parametrize("mode", ["default", "bypassPermissions"])
def test_a_named_file_that_is_too_large_asks(box, agent, monkeypatch, mode):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    for path in ("data.csv", "build/app", "docs/clean.csv"):
        box.write(path, bytes(101))
    box.commit("docs")
    verdict = agent.ask("echo x > data.csv", permission_mode=mode)
    assert verdict.decision == "ask"
    assert "no copy of data.csv" in verdict.reason
    scratch = box.write(box.root / "app", bytes(101))
    for harmless in ("echo x > build/app", "rm -r build", "rm docs/clean.csv", "echo x >> data.csv", f"rm {scratch}"):
        assert agent.ask(harmless, permission_mode=mode).decision == "allow"


def test_an_opaque_call_goes_on_and_what_it_left_out_is_named(box, agent, undo, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    box.write("data.csv", bytes(101))
    agent.check("true")
    assert "not saved  data.csv: it is larger than" in undo("--list").out


def test_a_full_disk(agent, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(store, "write_whole", full)
    verdict = agent.ask("echo x > notes.txt")
    assert (verdict.decision, "no space left" in verdict.reason) == ("ask", True)
    assert agent.ask("echo x > new.txt").decision == "allow"
    assert agent.ask("npm test").decision == "allow"
    assert NOTHING in agent.ask("git reset --hard").reason


def test_the_next_call_tells_once_of_destroyed_work(agent):
    agent.check("rm notes.txt; echo new > build/out.o")
    assert not agent.ask("ls", session_id="another").notice
    notice = agent.ask("ls").notice
    assert "`npm test` destroyed unsaved work in notes.txt." in notice
    assert f"vannevar undo {records(agent)[0].id}" in notice
    assert not agent.ask("ls").notice


@pytest.mark.parametrize(
    "command", ["sed -i s/2/3/ src/dirty.py", "rm src/util.py", "git stash -uq", "mv notes.txt a; npm -v || true"]
)
def test_ordinary_changes_are_not_told_of(agent, command):
    agent.run(command, command.partition(";")[0])
    assert not agent.ask("ls").notice


def test_the_store_is_private_and_guarded(box, agent):
    agent.check("true")
    (copy, *_) = paths = list(box.home.glob(".claude/*/undo/v1/contents/*"))
    assert all(os.stat(path).st_mode & 0o077 == 0 for path in (agent.store.top, agent.store.journal, *paths))
    box.settings(readOnlyPaths=["~/.claude"])
    for command in (f"cat {copy}", "grep -r TOKEN ~/.claude", f"rm -r {agent.store.top}"):
        verdict = box.bash(command, mode="bypassPermissions")
        assert (verdict.decision, verdict.hazard) == ("ask", True)


def test_the_oldest_calls_are_pruned(box, agent, undo, monkeypatch):
    monkeypatch.setattr(limits, "STORE_BYTES", 1_000_000)
    for number in range(30):
        agent.write("notes.txt", f"{number:02}" * 50_000)
    assert agent.store.size() < 1_100_000
    assert b"unsaved\n" not in agent.contents()
    assert_whole(agent)
    undo("--yes")
    assert (box.project / "notes.txt").read_text().startswith("28")


def test_what_has_aged_out_is_saved_afresh(agent, monkeypatch):
    agent.pause()
    agent.check("true")
    with monkeypatch.context() as patch:
        patch.setattr(limits, "STORE_DAYS", 0)
        prune(agent.store)
    assert (records(agent), agent.contents()) == ([], [])
    agent.check("true")
    assert b"unsaved\n" in agent.contents()


def test_a_line_cut_short_spoils_no_other(box, agent, undo):
    agent.check("true")
    with open(agent.store.journal, "ab") as journal:
        journal.write(b'\n{"id":"12')
    agent.run("rm notes.txt")
    assert undo("--yes").status == 0


def test_parallel_hooks_each_leave_their_record(box, agent):
    box.settings(resident=False)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: run_hook(box, bash_payload(box, "npm test", session_id=str(n))), range(4)))
    assert len(records(agent)) == 4
    assert_whole(agent)


def test_killed_processes_leave_it_whole(box, agent):
    savers = [python(box, _SAVING_FOR_EVER) for _ in range(2)]
    try:
        for saver in savers:
            saver.stdin.write(bash_payload(box, "npm test"))
            saver.stdin.close()
        wait_for(lambda: len(records(agent)) > 5)
        time.sleep(0.3)
    finally:
        for saver in savers:
            saver.send_signal(signal.SIGKILL)
    assert [saver.wait() for saver in savers] == [-signal.SIGKILL] * 2
    assert_whole(agent)
    assert agent.ask("echo x > notes.txt").decision == "allow"
