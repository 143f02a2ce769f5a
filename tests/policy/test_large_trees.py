"""What is remembered of a walk over many folders hides no later change."""

import time

import pytest

SEARCH = "grep -r TOKEN pkg"


@pytest.fixture
def walked(box):
    for number in range(40):
        box.write(f"pkg/group{number % 4}/part{number}/code.py", "value = 1\n")
    box.write("../twin/part0/.env", "TOKEN=planted-secret\n")
    time.sleep(0.06)  # a folder is remembered only once its timestamps have settled
    for _ in range(2):
        assert box.bash(SEARCH).decision == "allow"
    return box


def add_secret(box):
    box.write("pkg/group1/part5/.env", "TOKEN=planted-secret\n")


def add_folder(box):
    box.write("pkg/group1/part5/new/deep/.env", "TOKEN=planted-secret\n")


def swap_folder(box):
    (box.project / "pkg/group0/part0").rename(box.home / "away")
    (box.home / "twin/part0").rename(box.project / "pkg/group0/part0")


def add_secret_after_ordinary_changes(box):
    for name in ("one.py", "two.py"):
        box.write(f"pkg/group1/part5/{name}", "")
        assert box.bash(SEARCH).decision == "allow"
    add_secret(box)


@pytest.mark.parametrize("change", [add_secret, add_folder, swap_folder, add_secret_after_ordinary_changes])
def test_a_new_secret_is_seen_at_once(walked, change):
    change(walked)
    assert walked.bash(SEARCH).hazard


def test_a_secret_that_is_gone_no_longer_asks(walked):
    add_secret(walked)
    time.sleep(0.06)
    assert walked.bash(SEARCH).hazard
    (walked.project / "pkg/group1/part5/.env").unlink()
    assert walked.bash(SEARCH).decision == "allow"


def test_one_search_does_not_answer_for_a_wider_one(walked):
    add_secret(walked)
    time.sleep(0.06)
    assert walked.bash("grep -r --exclude-dir=group1 TOKEN pkg").decision == "allow"
    assert walked.bash(SEARCH).hazard
