import pytest
from hypothesis import given
from hypothesis import strategies as st

from vannevar.cli.audit import main as cli
from vannevar.clients.claude.native.flaws import covers
from vannevar.clients.claude.native.patterns import NativeRule


def review(audit, *bodies, **lists):
    audit.rules(allow=[f"Bash({body})" for body in bodies], **lists)
    return audit.json("redundant")


@pytest.mark.parametrize(
    ("narrow", "wide", "is_redundant"),
    [
        ("git log --oneline", "git log*", True),
        ("git log", "git log *", True),
        ("git log:*", "git *", True),
        ("git log *", "git log*", True),
        ("git * origin main", "git * main", True),
        ("make a && make b", "*", True),
        ("make a && make b", "make *", True),
        ("npm run test:unit", "npm run test:*", False),
        ("git log*", "git l *", False),
        ("git * main", "git push *", False),
        ("make a && npm test", "make *", False),
        ("find . -delete", "find *", False),
        ("make $TARGET", "make *", False),
    ],
)
def test_coverage_is_proved_without_any_history(audit, narrow, wide, is_redundant):
    found = [(entry["rule"], entry["covered_by"]["rule"]) for entry in review(audit, narrow, wide)["redundant"]]
    assert found == [(f"Bash({narrow})", f"Bash({wide})")] * is_redundant


BODIES = st.lists(st.sampled_from(["a", "b", " ", "*", " *", ":*"]), min_size=1, max_size=4).map("".join)


@given(BODIES, BODIES, st.lists(st.text("ab :", max_size=2), min_size=5, max_size=5))
def test_a_covering_rule_matches_whatever_the_covered_one_does(wide, narrow, fillers):
    wide, narrow = NativeRule("Bash", wide), NativeRule("Bash", narrow)
    for shape in narrow.shapes():
        command = "".join(text + filler for text, filler in zip(shape[:-1], fillers)) + shape[-1]
        if narrow.covers_command(command) and covers(wide, narrow):
            assert wide.covers_command(command)


def test_of_equal_rules_the_one_that_reaches_furthest_stays(audit, box):
    audit.rules(box.home / ".claude/settings.json", allow=["Bash(go test:*)"])
    found = review(audit, "go test *", "go test *", "go test ./a")["redundant"]
    assert [entry["covered_by"]["file"] for entry in found] == ["~/.claude/settings.json"] * 3


def test_output_shows_the_history_count(audit, capsys):
    audit.rules(allow=["Bash(git log --oneline *)", "Bash(git log*)"])
    audit.history("git log --oneline", "git log --oneline", "ls && git log --oneline -3", "git log")
    audit.run("extract")
    assert cli.redundant_main([]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "Found 1 potentially redundant rules:",
        "",
        "  REDUNDANT:  Bash(git log --oneline *)  in .claude/settings.local.json",
        "  COVERED BY: Bash(git log*)  in .claude/settings.local.json",
        "  (matched 2 real commands, 3 invocations)",
    ]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("Bash(cd * && git *)", "split at operators"),
        ("Bash(go * 2>&1)", "redirects are taken off"),
        ("Bash(git * push:*)", "stands for itself"),
        ("Bash(git:* push)", "stands for itself"),
        ("Bash(make | sh)", "pipeline"),
        ("Bash(make &)", "no pattern approves"),
        ("Bash(yarn :*)", "space"),
        ("Bash()", "names no command"),
        ("bash(ls)", "not of the form"),
        ("Bash(ls", "not of the form"),
        ("Bash(git push origin)", "overruled by the deny rule Bash(git push *)"),
    ],
)
def test_rules_that_can_never_match(audit, rule, cause):
    denied = ["Bash(git push *)", "Bash(curl * | bash)"]
    audit.rules(allow=[rule, "Bash(grep 'a|b' *)", "Bash(a && b)", "BashOutput"], deny=denied)
    (entry,) = audit.json("redundant")["never_match"]
    assert entry["rule"] == rule
    assert cause in entry["reason"]


def test_dangerously_wide_rules(audit):
    wide = ["*", "* --help", "rm *", "python:*", "python3 -c *", "git *", "bash *", "sudo *", "xargs *", "npx *"]
    wide += ["uv run *", "git push *", "curl:*", "env *", "node *", "docker *", "gh api *", "awk *", "eval *"]
    wide += ["python3 -c ':*", "python -m *", "timeout *", "go run *"]
    fine = ["git add *", "git log*", "npm test *", "pytest *", "ls *", "grep *", "echo *", "rm a", "housetool *"]
    assert [entry["rule"] for entry in review(audit, *wide, *fine)["too_wide"]] == [f"Bash({body})" for body in wide]


def test_no_settings(audit):
    assert audit.run("redundant").out == "There are no permission rules to review.\n"
