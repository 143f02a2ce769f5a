"""Past a limit the answer is a prompt that names it, in every mode and within 1 GB of memory."""

import json
import subprocess
import sys

import pytest

from support.sandbox import CHECKOUT
from vannevar.model import limits

EXCESSES = {
    "characters in a command": "echo " + "a" * limits.COMMAND_CHARACTERS,
    "words, quotes and expansions": "echo " + "''" * limits.PIECES,
    "levels of nesting": "echo " + "$(echo " * 5000 + ")" * 5000,
    "levels of nesting, in groups": "( " * 5000 + "ls" + " )" * 5000,
    "levels of nesting, in wrappers": "env " * 5000 + "ls",
    "levels of nesting, in calls": "f() { f; }; f",
    "commands": ":;" * (limits.COMMANDS + 1),
    "commands, keywords and operators in one compound command": "ls|" * limits.COMPOUND_TOKENS + "ls",
    "commands that are not plainly harmless": "frob;" * (limits.DOUBTFUL_COMMANDS + 1),
    "words in deeply nested loops": "for v in a b c; do " * 9 + "cat $v" + "; done" * 9,
    "words from braces": "echo " + "{a,b}" * 40,
    "words from braces, in a range": "echo {1..999999999}",
    "arguments": "a=(x y);" + 'a=("${a[@]}" "${a[@]}");' * 60,
    "characters in a value": "a=aaaaaaaa;" + "a=$a$a;" * 60,
    "characters in a path": "cat " + "a/" * 100_000,
    "readings of one command": "[ -f x ] && v=a || v=b; echo" + " $v" * 40,
}
CAPPED_DECISION = """
import json, resource, sys
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
import vannevar
print(json.dumps([vannevar.decide("Bash", {"command": c}, mode="bypassPermissions")[:2] for c in json.load(sys.stdin)]))
"""


def test_each_excess_is_named(pristine):
    done = subprocess.run(
        [sys.executable, "-c", CAPPED_DECISION],
        input=json.dumps(list(EXCESSES.values())).encode(),
        cwd=pristine.project,
        env={**pristine.env, "PYTHONPATH": str(CHECKOUT / "util")},
        capture_output=True,
        check=True,
    )
    for limit, (decision, reason) in zip(EXCESSES, json.loads(done.stdout)):
        assert decision == "ask", limit
        assert "past the limit of" in reason
        assert reason.endswith(limit.partition(", in ")[0])
        assert len(reason) <= limits.REASON_CHARACTERS


@pytest.mark.parametrize(
    ("name", "bound", "command", "unit"),
    [
        ("COMMANDS", 50, "for a in {1..9}; do for b in {1..9}; do ls; done; done", "commands"),
        ("WORDS", 5, "echo a b c; echo a b c", "words in all commands"),
        ("PATHS", 2, "cat a b c", "paths"),
        ("GIT_QUESTIONS", 0, "git show HEAD~1; ls", "questions to git"),
        ("GLOB_MATCHES", 2, "ls src/*", "matches of a glob"),
        ("TREE_ENTRIES", 2, "grep -r x .", "entries under a folder"),
        ("SECONDS", -1, "ls", "seconds for a decision"),
    ],
)
def test_limits_on_work(pristine, monkeypatch, name, bound, command, unit):
    assert pristine.bash(command).decision == "allow"
    monkeypatch.setattr(limits, name, bound)
    assert pristine.bash(command).reason.endswith(f"past the limit of {bound} {unit}")


def test_too_many_values_make_a_variable_unknown(pristine):
    command = "v=a; " + "".join(f"[ -f x ] && v=${{v}}{digit}; " for digit in range(8))
    assert pristine.bash(command + "echo $v").decision == "allow"
    assert "past the limit of 64 values" in pristine.bash(command + 'cat "$v"').reason


def test_a_denial_holds_in_a_command_past_a_limit(pristine):
    assert pristine.bash("git push; echo {1..999999}", settings={"denyCommands": ["git push:*"]}).decision == "deny"


@pytest.mark.parametrize(
    "command",
    ["cat > a <<'EOF'\n" + "a line of text\n" * 70_000 + "EOF", " && ".join(["git status"] * 2000)],
    ids=["heredoc", "chain"],
)
def test_large_but_real_commands_are_judged(pristine, command):
    assert pristine.bash(command).decision == "allow"
