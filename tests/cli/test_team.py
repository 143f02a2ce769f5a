import io
import json

import pytest

TEAM = ".claude/vannevar-settings.json"
LOCAL = ".claude/vannevar-settings.local.json"
SHARED = {"denyCommands": ["twiddle:*"], "bashCommands": ["frob:*"], "additionalPaths": [".planning"]}


def decisions(box, *commands, **options):
    return [box.bash(command, **options).decision for command in commands]


@pytest.mark.parametrize("is_committed", [True, False])
def test_it_tightens_at_once_and_loosens_after_trust(box, cli, is_committed):
    box.write(TEAM, SHARED)
    if is_committed:
        box.commit(TEAM)
    assert decisions(box, "twiddle", "frob") == ["deny", "ask"]
    assert "frob:*" in cli("trust").out
    assert decisions(box, "twiddle", "frob") == ["deny", "allow"]
    box.write(TEAM, {**SHARED, "profile": "relaxed"})
    assert decisions(box, "twiddle", "frob") == ["deny", "ask"]
    cli("trust")
    cli("trust", "--revoke")
    assert decisions(box, "frob") == ["ask"]


def test_the_prompt_suggests_trust_only_when_that_is_the_cause(box, cli, hook):
    box.write(TEAM, SHARED)
    assert "vannevar trust" in box.bash("frob").reason
    assert "vannevar trust" not in box.bash("frob && other sync").reason
    hook("frob")
    assert "vannevar trust" in cli("allow", "--last").err
    assert not (box.project / LOCAL).exists()


def test_it_lies_between_the_global_and_the_personal_file(box, cli):
    box.settings(profile="relaxed")
    box.write(TEAM, {"profile": "careful", "denyCommands": ["frob:*"]})
    assert decisions(box, "python src/app.py") == ["ask"]
    box.write(LOCAL, {"profile": "relaxed", "bashCommands": ["frob:*"]})
    assert decisions(box, "python src/app.py", "frob") == ["allow", "deny"]
    assert [file["scope"] for file in cli("config", "--json").json["files"]] == ["global", "team", "project"]


def test_it_counts_in_a_subfolder(box, cli):
    box.write(TEAM, SHARED)
    box.write(f"src/{TEAM}", {"denyCommands": ["ls:*"]})
    cli("trust")
    there = {"cwd": box.project / "src", "project": box.project / "src"}
    found = decisions(box, "twiddle", "ls", "frob", "touch ../.planning/a", "touch .planning/a", **there)
    assert found == ["deny", "deny", "allow", "allow", "ask"]


@pytest.mark.parametrize("is_in_branch", [True, False])
@pytest.mark.parametrize("place", ["../feature", ".claude/worktrees/feature"])
def test_it_counts_in_a_worktree(box, cli, place, is_in_branch):
    box.write(TEAM, SHARED)
    if is_in_branch:
        box.commit(TEAM)
    cli("trust")
    box.git("worktree", "add", "-q", place)
    for launched in ((box.project / place).resolve(), (box.project / place / "src").resolve()):
        assert decisions(box, "twiddle", "frob", cwd=launched, project=launched) == ["deny", "allow"]


def test_only_the_team_option_edits_it(box, cli, monkeypatch):
    monkeypatch.chdir(box.project / "src")
    assert cli("deny", "--team", "twiddle:*").status == cli("allow", "--team", "frob:*").status == 0
    content = (box.project / TEAM).read_bytes()
    assert json.loads(content) == {"denyCommands": ["twiddle:*"], "bashCommands": ["frob:*"]}
    assert TEAM in box.git("status", "--porcelain", "-uall")
    box.commit(TEAM)
    assert decisions(box, "frob") == ["allow"]
    cli("allow", "other:*")
    assert "add --team" in cli("forget", "twiddle:*").err
    assert (box.project / TEAM).read_bytes() == content
    assert cli("forget", "--team", "twiddle:*").status == 0
    assert decisions(box, "twiddle") == ["ask"]


def test_an_edit_does_not_trust_what_others_wrote(box, cli):
    box.write(TEAM, SHARED)
    assert "vannevar trust" in cli("allow", "--team", "other:*").out
    assert decisions(box, "frob", "other") == ["ask", "ask"]


def test_the_agent_may_not_edit_it(box):
    assert box.bash(f"echo '{{}}' > {TEAM}", mode="bypassPermissions").cause.kind == "guard"


def test_a_broken_one_approves_nothing_and_still_denies(box):
    box.write(TEAM, {**SHARED, "denyComands": []})
    assert decisions(box, "ls", "twiddle") == ["ask", "deny"]


def test_expectations_are_checked_under_the_teams_rules_alone(box, cli, monkeypatch):
    expectations = [
        {"command": "cd src && twiddle", "decision": "deny"},
        {"command": "frob", "decision": "allow"},
        {"command": "other", "mode": "auto", "decision": "pass"},
        {"tool": "Read", "input": ".env", "decision": "ask"},
        {"tool": "Write", "input": {"file_path": ".planning/a", "content": "a"}, "decision": "allow"},
    ]
    box.write(TEAM, {**SHARED, "expectations": expectations})
    box.settings(denyCommands=["frob:*"], bashCommands=["other:*"])
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert cli("config", "--check")[:2] == (0, f"~/project/{TEAM}: valid; 5 of 5 expectations met.\n")
    box.write(TEAM, {"expectations": expectations[:1]})
    result = cli("config", "--check")
    assert result.status == 1 and "cd src && twiddle: expected deny, got ask" in result.out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "there is no"),
        ({"expectations": [{"command": "ls"}]}, "entry 1: write"),
        ({"expectations": [{"command": "ls", "decision": "yes"}]}, '"decision" must be'),
        ({"expectations": [{"command": "ls", "decision": "ask", "mod": "auto"}]}, 'did you mean "mode"'),
        ({"expectations": [{"tool": "Reed", "input": "a", "decision": "ask"}]}, "Reed is not a tool"),
    ],
)
def test_a_check_that_cannot_run_fails_with_its_cause(box, cli, content, cause):
    if content:
        box.write(TEAM, content)
    result = cli("config", "--check")
    assert result.status == 1 and cause in result.err
