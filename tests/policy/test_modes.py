import pytest

from vannevar.model import limits

COMMANDS = ("ls", "touch a", "cat .env", "mytool", "git log")


@pytest.mark.parametrize(
    ("mode", "otherwise", "expected"),
    [
        ("default", "ask", "allow allow ask ask deny"),
        ("acceptEdits", "pass", "allow allow ask pass deny"),
        ("someNewMode", "ask", "allow allow ask ask deny"),
        ("plan", "ask", "allow pass ask pass deny"),
        ("auto", "ask", "allow allow ask pass deny"),
        ("bypassPermissions", "ask", "allow allow ask pass deny"),
        ("dontAsk", "ask", "allow allow deny pass deny"),
    ],
)
def test_the_answer_table(pristine, mode, otherwise, expected):
    settings = {"denyCommands": ["git log:*"], "otherwise": otherwise}
    assert [pristine.bash(command, mode=mode, settings=settings).decision for command in COMMANDS] == expected.split()


@pytest.mark.parametrize(
    "command",
    [
        "mytool && cat .env",
        "mytool $(git reset --hard)",
        "cat --newer-flag .env",
        "git reset --newer-flag --hard",
        "rm -rf ~; echo ${(x)y}",
        "select x in a; do rm notes.txt; done",
        "mytool > ~/.bashrc",
        "mytool .env",
        'cd "$(mytool)" && cat .env',
        'rm -rf "$(mytool)/.git"',
        'mytool --token "$API_TOKEN"',
    ],
)
def test_an_unknown_part_hides_no_hazard(pristine, command):
    assert pristine.bash(command, mode="bypassPermissions").decision == "ask"


@pytest.mark.parametrize(
    ("command", "expected"),
    [("git diff 2>/dev/null", "allow"), ("git add .", "pass"), ("git branch a", "pass"), ("mkdir a", "pass")],
)
def test_plan_mode_approves_only_reading(pristine, command, expected):
    assert pristine.bash(command, mode="plan").decision == expected


def test_a_reason_names_the_part_its_effect_and_the_fix(pristine):
    reason = pristine.bash("git status && git push origin main").reason
    assert reason == (
        "Vannevar: `git push origin main` can change a server or another machine. "
        "To approve: vannevar allow 'git push origin:*'"
    )


def test_a_reason_is_one_short_printable_line(pristine):
    reason = pristine.bash("cat '/outside/\x1b[2J\u202e\n" + "a" * 3000 + "'").reason
    assert reason.isprintable()
    assert len(reason) <= limits.REASON_CHARACTERS


@pytest.mark.parametrize("command", ['cat "$TARGET"', "git checkout $BRANCH", "BASE_URL=/api mytool"])
def test_an_unknown_value_is_no_hazard(pristine, command):
    assert pristine.bash(command, mode="auto").decision == "pass"


def test_a_reason_names_the_task_that_holds_the_part(box):
    box.write("package.json", {"scripts": {"test": "git push"}})
    assert "`git push` can change a server or another machine (run by `npm test`)" in box.bash("npm test").reason


def test_leaving_the_clients_sandbox_is_the_clients_decision(pristine):
    assert pristine.decide("Bash", {"command": "ls", "dangerouslyDisableSandbox": True}).decision == "pass"
