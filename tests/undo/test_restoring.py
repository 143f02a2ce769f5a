"""What `vannevar undo` gives back, and how."""

import os
import shutil
import time

import pytest


def text(box, path):
    return (box.project / path).read_text()


@pytest.mark.parametrize(
    ("command", "path"),
    [
        ("echo x > src/dirty.py", "src/dirty.py"),
        ("echo x > src/util.py", "src/util.py"),
        ("rm notes.txt", "notes.txt"),
        ("rm -r src", "src/dirty.py"),
        ("rm -r src", "src/app.py"),
        ("mv README.md notes.txt", "notes.txt"),
        ("sed -i s/unsaved/x/ notes.txt", "notes.txt"),
        ("find . -name '*.txt' -delete", "notes.txt"),
        ("git reset -q --hard", "src/dirty.py"),
        ("git checkout -- src/dirty.py", "src/dirty.py"),
        ("git clean -qfdx", ".env"),
        ("echo x > ~/.bashrc", "../.bashrc"),
        ("echo x > outside/notes.txt", "../other/notes.txt"),
        ("rm -r ../other", "../other/notes.txt"),
    ],
)
def test_a_command_is_undone(box, agent, undo, command, path):
    before = text(box, path)
    agent.run(command)
    assert undo("--yes").status == 0
    assert text(box, path) == before


@pytest.mark.parametrize("mode", ["default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"])
def test_every_mode_saves(box, agent, undo, mode):
    agent.run("./step.sh", "rm notes.txt", permission_mode=mode)
    undo("--yes")
    assert text(box, "notes.txt") == "unsaved\n"


def test_an_opaque_call_is_undone_with_modes_links_and_clean_files(box, agent, undo):
    box.write("tools/run.sh", "#!/bin/sh\n", mode=0o750)
    (box.project / "tools/empty").mkdir(0o700)
    agent.check("rm -r tools outside .env src; echo x > README.md; echo new > made.txt")

    assert undo("--yes").status == 0

    assert (box.project / "tools/run.sh").stat().st_mode & 0o777 == 0o750
    assert (box.project / "tools/empty").stat().st_mode & 0o777 == 0o700
    assert os.readlink(box.project / "outside") == "../other"
    assert text(box, ".env") == "API_TOKEN=planted-secret\n"
    assert box.git("diff", "--name-only") == "src/dirty.py\n"
    assert text(box, "made.txt") == "new\n"


def test_a_project_without_a_repository(box, agent, undo):
    shutil.rmtree(box.project / ".git")
    agent.check("rm -r src docs")
    undo("--yes")
    assert (text(box, "src/app.py"), text(box, "docs/guide.md")) == ("import util  # TODO\n", "# Guide\n")


def test_files_that_git_status_hides(box, agent, undo):
    box.git("update-index", "--assume-unchanged", "README.md")
    box.write("README.md", "local change\n")
    agent.shell(
        "git init -q inner; echo 1 > inner/a; git -C inner add a; git -C inner commit -qm a; git add inner 2>&-"
    )
    box.write("inner/a", "2\n")
    agent.check("rm README.md inner/a")
    undo("--yes")
    assert (text(box, "README.md"), text(box, "inner/a")) == ("local change\n", "2\n")


def test_a_deleted_repository_comes_back_whole(box, agent, undo):
    agent.shell("git init -q inner; echo 1 > inner/a; git -C inner add a; git -C inner commit -qm kept")
    agent.run("rm -rf inner")
    undo("--yes")
    assert box.git("-C", "inner", "log", "--format=%s") == "kept\n"
    assert box.git("-C", "inner", "status", "--short") == ""


def test_a_discard_in_another_repository(box, agent, undo):
    agent.shell("cd ../other; git init -q; git add .; git commit -qm a; echo changed > notes.txt")
    agent.run("git -C ../other reset -q --hard")
    undo("--yes")
    assert text(box, "../other/notes.txt") == "changed\n"


def test_a_clean_file_comes_back_as_git_would_check_it_out(box, agent, undo):
    box.write(".gitattributes", "*.bat eol=crlf\n")
    box.write("run.bat", b"a\r\nb\r\n")
    box.commit(".gitattributes", "run.bat")
    agent.check("rm run.bat")
    undo("--yes")
    assert (box.project / "run.bat").read_bytes() == b"a\r\nb\r\n"


def test_later_calls_that_lost_nothing_are_skipped(box, agent, undo):
    agent.run("rm notes.txt")
    agent.check("echo more >> src/dirty.py; echo new > build/out.o")
    agent.run("git commit -qam Keep")
    agent.check("true")
    agent.ask("rm .env")  # declined
    agent.pause()
    agent.run("mv README.md docs/")

    shown = undo("--yes").out

    assert "rm notes.txt" in shown
    assert text(box, "notes.txt") == "unsaved\n"
    assert text(box, "src/dirty.py") == "value = 2\nmore\n"


def test_the_users_own_edit_is_not_laid_to_an_earlier_call(box, agent, undo):
    agent.run("rm notes.txt")
    agent.check("true")
    agent.run("ls >/dev/null")
    agent.pause()
    box.write("src/dirty.py", "by hand\n")
    undo("--yes")
    assert (text(box, "notes.txt"), text(box, "src/dirty.py")) == ("unsaved\n", "by hand\n")


def test_a_dropped_stash(box, agent, undo):
    agent.run("git stash -uq")
    agent.run("git stash drop -q")
    undo("--yes")
    assert (text(box, "notes.txt"), text(box, "src/dirty.py")) == ("unsaved\n", "value = 2\n")


def test_what_changed_after_the_next_call_is_restored_only_by_id(box, agent, undo):
    agent.check("true")
    agent.ask("ls")
    agent.pause()
    box.write("notes.txt", "late\n")
    assert undo("--yes").status == 1
    assert "edited since" in undo(undo.listed()[0]["id"], "--yes").out
    assert text(box, "notes.txt") == "unsaved\n"


def test_repeating_it_goes_further_back_and_each_step_can_be_undone(box, agent, undo):
    agent.write("notes.txt", "second\n")
    agent.write("notes.txt", "third\n", tool="Edit")
    first = undo("--yes")
    assert text(box, "notes.txt") == "second\n"
    undo("--yes")
    assert text(box, "notes.txt") == "unsaved\n"
    assert undo("--yes").status == 1

    undo(first.out.split()[-1], "--yes")

    assert text(box, "notes.txt") == "third\n"


def test_it_shows_the_call_and_asks_first(box, agent, undo):
    agent.run("rm notes.txt")
    for typed in ("", "n\n"):
        status, shown = undo(typed=typed)
        assert status == 1
        assert "rm notes.txt" in shown
        assert "deleted  notes.txt" in shown
        assert not (box.project / "notes.txt").exists()
    assert undo(typed="y\n").status == 0
    assert text(box, "notes.txt") == "unsaved\n"


def test_chosen_paths_of_a_chosen_call(box, agent, undo):
    agent.check("rm -r notes.txt src")
    agent.run("rm .env")
    _, earlier = undo.listed()
    assert undo(earlier["id"][:6], "src", "--yes").status == 0
    assert sorted(os.listdir(box.project / "src")) == ["app.py", "dirty.py", "util.py"]
    assert not (box.project / "notes.txt").exists()
    assert not (box.project / ".env").exists()
    assert "has no copy of nothing.txt" in undo(earlier["id"], "nothing.txt").out
    assert "no saved call has the id notes.txt" in undo("notes.txt").out


def test_it_warns_of_a_file_edited_since(box, agent, undo):
    agent.run("echo x > notes.txt")
    assert "edited since" not in undo().out
    later = time.time() + 30
    os.utime(box.write("notes.txt", "by hand\n"), (later, later))
    assert "edited since" in undo().out


def test_it_writes_through_no_link(box, agent, undo):
    box.write("draft/notes.txt", "draft\n")
    agent.run("rm -r draft notes.txt")
    (box.project / "draft").symlink_to("../other")
    (box.project / "notes.txt").symlink_to("../.bashrc")

    undo("--yes")

    assert (text(box, "../other/notes.txt"), text(box, "../.bashrc")) == ("outside\n", "# rc\n")
    assert text(box, "draft.restored/notes.txt") == "draft\n"
    assert text(box, "notes.txt") == "unsaved\n"


def test_the_diff_shows_no_secret(box, agent, undo):
    box.write("deploy.py", 'API_TOKEN = "planted-secret"\nport = 1\n')
    agent.run("rm .env deploy.py notes.txt ~/.ssh/id_rsa ~/other/notes.txt")
    status, shown = undo("--diff")
    assert status == 0
    assert "+unsaved" in shown
    assert "+port = 1" in shown
    assert "planted-secret" not in shown
    assert "+outside" not in shown
    assert not (box.project / "notes.txt").exists()


def test_names_and_commands_stay_text(box, agent, undo):
    name = os.fsdecode(b"a\x1b[31m\n\xff.txt") if os.uname().sysname == "Linux" else "a\x1b[31m\n.txt"
    box.write(name, "odd\x1b[2J\n")
    agent.run("API_TOKEN=planted-secret ./wipe.sh '\x1b[2J'", "rm a*.txt")
    shown = undo("--list").out + undo("--diff").out + undo("--yes").out
    assert "\x1b" not in shown
    assert "planted-secret" not in shown
    assert text(box, name) == "odd\x1b[2J\n"


def test_another_projects_losses_are_not_offered(box, agent, undo, monkeypatch):
    agent.run("rm notes.txt")
    monkeypatch.chdir(box.home / "other")
    assert undo("--yes").status == 1
    assert undo.listed() == []


def test_a_damaged_copy_is_not_restored(box, agent, undo):
    agent.run("rm notes.txt")
    (copy,) = box.home.glob(".claude/*/undo/v1/contents/*")
    copy.write_text("unsavex\n")
    status, shown = undo("--yes")
    assert (status, "damaged" in shown) == (1, True)
    assert not (box.project / "notes.txt").exists()
