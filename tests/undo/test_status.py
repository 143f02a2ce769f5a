"""A large work tree is asked about in another way than a small one, and must give the same answer."""

import random
import shutil
import subprocess
import time
from contextlib import suppress

import pytest

from vannevar.host import Host
from vannevar.host.git import Repository
from vannevar.undo import others, status

_FOLDERS = ("", "src/", "docs/", "new/", "new/deep/", "src/new/", "build/", "src/build/", "logs/", ":odd [1]/")
_NAMES = ("a.py", "app.py", "run.log", "keep.log", ".env", "with space", "guide.md")


def scramble(box, rng):
    box.write(".gitignore", ".env\nbuild/\nnode_modules/\n.venv/\n*.log\n!keep.log\n")
    for _ in range(12):
        path = rng.choice(_FOLDERS) + rng.choice(_NAMES)
        box.write(path, str(rng.random()))
        if rng.random() < 0.25:
            box.git("add", "-f", f":(literal){path}")
    (box.project / "empty/inner").mkdir(parents=True)
    box.git("init", "-q", "nested")
    box.write("nested/work.txt", "unsaved")
    box.git("rm", "-q", "--cached", "README.md")
    (box.project / "Makefile").unlink()
    box.write("Makefile/now a folder", "unsaved")
    shutil.rmtree(box.project / "tests")
    box.write("tests", "now a file")


def classified(box, scope):
    """Each file in the scope with what the status makes of it. The innermost entry counts."""
    status._baselines.clear()
    found = status.status_of(Repository(Host(box.env), str(box.project)), str(box.project / scope))
    entries = {**dict.fromkeys(found.ignored, "ignored"), **dict.fromkeys(found.unsaved, "unsaved")}
    top = box.project / scope
    files = (path for path in (top, *top.rglob("*")) if path.is_file() and ".git" not in path.parts)
    return found.commit, {
        file: next((entries[str(path)] for path in (file, *file.parents) if str(path) in entries), "clean")
        for file in files
    }


@pytest.mark.parametrize("seed", range(8))
def test_both_ways_agree(box, monkeypatch, seed):
    scramble(box, random.Random(seed))
    scopes = ("", "src", "new", "new/deep", "build", "notes.txt", "nested")
    as_small = [classified(box, scope) for scope in scopes]
    assert set(as_small[0][1].values()) == {"clean", "unsaved", "ignored"}
    monkeypatch.setattr(status, "_LARGE_INDEX_BYTES", 0)
    assert [classified(box, scope) for scope in scopes] == as_small


def change_something(box, rng):
    path = box.project / rng.choice((*_FOLDERS[1:], "src/new/inner/")).rstrip("/")
    action = rng.choice(["write", "write", "write at the top", "remove", "link", "replace"])
    if action in ("remove", "link", "replace"):
        subprocess.run(["rm", "-rf", path], capture_output=True)
    with suppress(OSError):  # a file or link stands in a folder's place
        if action == "link":
            path.symlink_to(box.home / "other")
        elif action == "replace":
            path.write_text("a file")
        elif action != "remove":
            box.write((path if action == "write" else box.project) / rng.choice(_NAMES), str(rng.random()))


@pytest.mark.parametrize("seed", range(6))
def test_what_is_kept_of_a_large_work_tree_follows_its_changes(box, monkeypatch, seed):
    rng = random.Random(seed)
    scramble(box, rng)
    time.sleep(0.06)
    for _ in range(10):
        change_something(box, rng)
        time.sleep(rng.choice((0, 0.06)))  # a stamp counts only once it has settled
        monkeypatch.setattr(status, "_LARGE_INDEX_BYTES", 0)
        as_large = classified(box, "")
        monkeypatch.setattr(status, "_LARGE_INDEX_BYTES", 10**9)
        assert as_large == classified(box, "")
    assert others._known[str(box.project)].folders
