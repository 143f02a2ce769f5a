"""What git would print, stage and overwrite, in repositories with a past."""

import shutil
import subprocess
import time

import pytest

from support.tables import lines
from vannevar.host import git_history


def planted_is_printed(box, command):
    identity = {f"GIT_{role}_{key}": "t" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
    done = subprocess.run(
        ["bash", "-c", command], cwd=box.project, env=box.env | identity, input=b"", capture_output=True, timeout=20
    )
    return b"planted" in done.stdout


def assert_guarded(box, command):
    assert box.bash(command).hazard
    assert planted_is_printed(box, command)


def assert_harmless(box, command):
    assert box.bash(command).decision == "allow"
    assert not planted_is_printed(box, command)


def commit_change(box, path, text):
    box.write(path, text)
    box.commit(path)


@pytest.fixture
def former(box):
    """A secret was committed and dropped, two commits ago."""
    box.commit(".env")
    box.git("branch", "old")
    box.git("rm", "-q", "--cached", ".env")
    box.git("commit", "-qm", "Drop it")
    for value in "23":
        commit_change(box, "src/util.py", f"value = {value}\n")
    return box


@lines("""
    git diff --cached
    git diff HEAD
    git status -v
    git commit -m x && git show
    git grep TOKEN HEAD
    git archive HEAD | tar -xO
""")
def test_a_secret_whose_removal_is_staged(box, command):
    box.commit(".env")
    box.git("rm", "-q", "--cached", ".env")
    assert box.bash("git diff && git add -A && git add -u . && git commit -am x").decision == "allow"
    assert box.bash("git commit -m x .").hazard  # this takes it back
    assert_guarded(box, command)


def test_a_secret_that_an_earlier_part_resets(box):
    box.commit(".env")
    assert_guarded(box, "git reset -q HEAD~1 -- . && git diff --cached")


def test_a_move_of_head_alone_is_noticed(former):
    time.sleep(0.1)  # a fresh file is not remembered
    assert former.bash("git diff --cached").decision == "allow"
    former.git("update-ref", "HEAD", "old")
    assert_guarded(former, "git diff --cached")


@lines("""
    git show
    git diff HEAD~1
    git log -p -1
    git log -p --follow -- notes.md
""")
def test_a_renamed_secret(box, command):
    rest = "".join(f"SETTING_{number}=on\n" for number in range(9))
    commit_change(box, "prod.env", f"TOKEN=planted\n{rest}")
    box.git("mv", "prod.env", "notes.md")
    commit_change(box, "notes.md", rest)
    assert_guarded(box, command)


@lines("""
    git diff
    git add -u
    git commit -am x
    git commit -m x ':/'
    git commit -m x -- '*'
    git -c color.ui=never grep again
    git -P grep 'nothing\\|again'
    git rm -rq --cached . && git diff --cached
""")
def test_a_changed_secret_that_its_folder_marks(box, command):
    commit_change(box, "secrets/database", "planted")
    box.write("secrets/database", "planted-again")
    assert box.bash(command).hazard
    harmless = "git diff -- ':!secrets'; git diff --summary; git archive HEAD src; git commit -m x src; git add -u src"
    assert box.bash(f"{harmless}; git add -u '*.py'").decision == "allow"


@lines("""
    git add -A && git diff --cached
    git commit -am x && git show
    git stash && git diff HEAD && git stash pop
    git switch -c next && git diff
    git add src && git status -v
""")
def test_an_unchanged_secret_is_in_no_patch(box, command):
    box.commit(".env")
    commit_change(box, "src/util.py", "value = 2\n")
    assert_harmless(box, command)


@lines("""
    git log -p
    git log -p --all
    git log -p -3 --oneline
    git log -p --skip=2 -1
    git log -p -1 --grep=drop -i
    git log -p -1 --diff-filter=D
    git log -p -1 -S API_TOKEN=p
    git log -p --graph -3
    git show -1 --diff-filter=D
    git show --stat BLOB
    git format-patch old --stdout
    git format-patch -3 --stdout
    git diff-tree -p HEAD~2
    git diff-index -p old
    git grep TOKEN old -- '*env'
    git branch new old && git show new
    git commit --allow-empty -m x && git show HEAD~3
    git checkout -q old && git show
    git cherry-pick -n old && git diff --cached
""")
def test_patches_that_reach_a_dropped_secret(former, command):
    (former.project / ".env").unlink()
    blob = former.git("rev-parse", "old:.env").strip()
    assert_guarded(former, command.replace("BLOB", blob))


@lines("""
    git log -p -2 --oneline --stat
    git log -p -n 1 --skip=1 --no-merges
    git log -p --grep=nothing
    git -c color.ui=never log
    git format-patch HEAD~2 --stdout
    git format-patch -2 --stdout
    git diff-tree -p HEAD
    git diff-index -p HEAD
    git grep TOKEN old -- src
    git grep --untracked TOKEN
    git cat-file -e old:.env
    git diff -- . ':!.env'
    git diff :2:README.md :3:README.md
    git show :notes.txt
    git stash -q && git stash list -p
    git switch -q --detach HEAD~1 && git diff main~1..main
""")
def test_patches_that_stop_short_of_a_dropped_secret(former, command):
    assert_harmless(former, command)


def test_the_history_is_read_in_batches_that_are_remembered(former, monkeypatch):
    monkeypatch.setattr(git_history, "_BATCH_CHARACTERS", 100)
    command = "git range-diff old...main"
    assert former.bash(command).hazard
    former.git("branch", "-D", "old")
    former.git("reset", "-q", "HEAD~4")
    assert former.bash(command).hazard
    former.git("reflog", "expire", "--expire=now", "--all")
    assert former.bash(command).decision == "allow"


def test_a_secret_that_only_a_merge_added(box):
    box.git("switch", "-qc", "topic")
    commit_change(box, "a.txt", "a")
    box.git("switch", "-q", "main")
    box.git("merge", "--no-ff", "--no-commit", "topic")
    box.commit(".env")
    box.git("switch", "-q", "topic")
    assert box.bash("git show $(git log --all --format=%h)").hazard
    assert_guarded(box, "git log --cc -1 main")


def test_a_secret_that_add_leaves_out(box):
    box.write(".env.local", "A=planted")
    assert box.bash("git add -A -- . ':!.env.local' && git add -u .").decision == "allow"
    box.write("src/.env.local", "A=planted")
    assert box.bash("git add -A -- . ':!.env.local'").hazard


@lines("""
    git remote -v
    git config --list
    git config remote.origin.url
""")
def test_a_password_in_an_address_seen_from_a_worktree(box, command):
    box.git("remote", "add", "origin", "https://me:planted@example.com/a.git")
    box.git("worktree", "add", "-q", ".claude/worktrees/one")
    assert_guarded(box, f"cd .claude/worktrees/one && {command}")


def test_a_password_that_the_users_settings_put_into_an_address(box):
    box.git("remote", "add", "origin", "https://example.com/a.git")
    box.write("../.gitconfig", "[github]\ntoken = planted\n")
    assert_harmless(box, "git remote -v")
    box.write("../.gitconfig", '[url "https://me:planted@example.com/"]\ninsteadOf = https://example.com/\n')
    assert_guarded(box, "git remote -v")


def test_a_worktree_named_by_the_end_of_its_path(box):
    box.git("worktree", "add", "-q", "trees/one")
    assert box.bash("git worktree remove one").decision == "allow"
    box.write("trees/one/.env", "A=other")
    assert box.bash("git worktree remove one").hazard


def test_bisecting_overwrites_an_ignored_file(former):
    assert "overwrites the secret file .env" in former.bash("git bisect start HEAD old~1").reason
    (former.project / ".env").unlink()
    assert former.bash("git bisect start HEAD old~1").decision == "allow"


def test_a_remotes_branch_with_a_name_like_a_files(box):
    assert box.bash("git checkout release/1.x").decision == "ask"
    box.git("update-ref", "refs/remotes/origin/release/1.x", "HEAD")
    assert box.bash("git checkout release/1.x").decision == "allow"


@lines("""
    git grep -O TODO
    git diff --submodule=diff
    git -c grep.patternType=perl grep TODO
""")
def test_what_cannot_be_followed(pristine, command):
    assert pristine.bash(command).decision == "ask"


def test_a_repository_with_no_commit(box):
    shutil.rmtree(box.project / ".git")
    box.git("init", "-q")
    box.git("add", "src")
    assert_harmless(box, "git diff --cached; git diff HEAD; git log -p; git show; git switch main; git commit -am x")


@pytest.mark.parametrize(
    ("command", "most"),
    [
        ("git status && git add -A && git commit -m x && git log -3 && git branch", 0),
        ("git diff HEAD~1 src/app.py && git log -p src/app.py", 0),
        ("git diff", 1),
        ("git diff HEAD~1", 1),
        ("git show HASH", 1),
        ("git switch old", 1),
    ],
)
def test_how_often_git_is_asked(box, monkeypatch, command, most):
    (box.project / ".env").unlink()
    box.git("branch", "old")
    commit_change(box, "src/util.py", "value = 2\n")
    command = command.replace("HASH", box.git("rev-parse", "--short", "HEAD").strip())
    runs, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *words, **options: runs.append(words) or run(*words, **options))
    assert box.bash(command).decision == "allow"
    assert len(runs) <= most


def test_a_credential_that_was_taken_out_of_a_file(box):
    commit_change(box, ".npmrc", "fund=false\n")
    commit_change(box, "web/.npmrc", "_authToken=planted\n")
    box.write("web/.npmrc", "fund=false\n")
    for command in ("git diff", "git diff web", "git add -u && git diff --staged", "git show HEAD:web/.npmrc"):
        assert_guarded(box, command)
    assert_harmless(box, "git diff HEAD src .npmrc; git show HEAD:.npmrc; git commit -qam 'Drop the token'")
    for command in ("git show", "git diff HEAD~1", "git log -p -1"):
        assert_guarded(box, command)
    assert_harmless(box, "git diff; git show HEAD~2")


def test_a_password_in_a_submodules_address(box):
    box.write(".git/modules/vendor/lib/config", "[remote]\nurl = https://me:planted@example.com/a\n")
    assert_guarded(box, "cat .git/modules/vendor/lib/config")


def test_the_remembered_history_follows_commits_and_resets(box):
    assert box.bash("git log -p").decision == "allow"
    box.commit(".env")
    box.git("rm", "-q", "--cached", ".env")
    box.git("commit", "-qm", "Remove it")
    assert [box.bash(command).decision for command in ("git log -p", "git log -p -- src")] == ["ask", "allow"]
    box.git("reset", "-q", "HEAD~2")
    assert box.bash("git log -p").decision == "allow"


def test_the_whole_history_shows_a_credential_that_was_taken_out(box):
    for text in ("//registry.example/:_authToken=planted\n", "fund=false\n"):
        box.write(".npmrc", text)
        box.commit(".npmrc")
    assert box.bash("git log -p | head -50").cause.kind == "secret-read"


def test_git_does_not_remove_a_folder_that_is_no_worktree(box):
    relaxed = {"profile": "relaxed"}
    for path in ("../other", "../gone"):
        assert box.bash(f"git worktree remove {path}", settings=relaxed).decision == "allow"
    assert box.bash("git worktree remove --force ../other", settings=relaxed).hazard
    assert box.bash("mv docs ../gone; git worktree remove ../gone", settings=relaxed).hazard
    box.write("../other/.git", "gitdir: /nowhere\n")
    assert box.bash("git worktree remove ../other", settings=relaxed).hazard


@pytest.mark.parametrize(("folder", "is_hazard"), [("~/other", False), ("~/.config", True), ("~/bin", True)])
def test_a_new_worktree_in_a_read_only_place_is_a_hazard_only_where_tools_load_from(pristine, folder, is_hazard):
    verdict = pristine.bash(f"git worktree add {folder}/new", settings={"readOnlyPaths": [folder]})
    assert (verdict.decision, verdict.hazard) == ("ask", is_hazard)


def test_a_new_worktree_among_downloaded_modules_is_a_hazard(pristine):
    assert pristine.bash("git worktree add ~/go/pkg/mod/example.com/a@v1.0.0").hazard
