import json
import re

import pytest

from vannevar.cli.audit import main as cli

TOKEN = "ghp_" + "a1B2" * 9


def offered(audit, *argv):
    return [entry["rule"] for entry in audit.json("suggest", *argv)["suggestions"]]


@pytest.mark.parametrize(
    ("command", "body"),
    [
        ("git add -A", "git add *"),
        ("git commit -m 'Fix it'", "git commit *"),
        ("go test ./... 2>&1 | tail -5", "go test *"),
        ("CI=1 timeout 60 cargo test --all", "cargo test *"),
        ("pytest -x tests", "pytest *"),
        ("python3 -m pytest -x", "python3 -m pytest *"),
        ("uv run pytest -x", "uv run pytest *"),
        ("npx tsc --noEmit", "npx tsc *"),
        ("npm run lint", "npm run lint *"),
        ("gh pr view 12", "gh pr view *"),
        ("python src/app.py --fast", "python src/app.py *"),
        ("mkdir -p out", "mkdir *"),
        ("housetool report --week 3", "housetool report *"),
        ("npm install", "npm install"),
        ("make test", "make test"),
    ],
)
def test_rules_stop_at_subcommand_depth(audit, command, body):
    audit.history(command, command)
    assert offered(audit) == [f"Bash({body})"]
    assert audit.json("suggest")["resolved"] == 1


@pytest.mark.parametrize(
    "command",
    [
        *("rm {}", "rm -rf build/{}", "python -c 'print({})'", "bash -c 'make {}'", "sudo ls {}", "node -e 'f({})'"),
        *("git push origin {}", "git reset --hard HEAD~{}", "git checkout b{}", "git -C src stash drop {}"),
        *("awk 'NR=={}' README.md", "sed -i {}d README.md", "env A={} make", "xargs -n{} rm", "perl -e {}"),
        *("curl -s https://example.com/{}", "ssh host ls {}", "kill {}", "chmod +x {}", "mv {} README.md"),
        *("npm install p{}", "docker run i{}", "gh api repos/{}", "housetool --flag {}", "housetool exec {}"),
        *("python - <<'E'\nprint({})\nE", "echo {} | sh", "/bin/cat {}", "python /tmp/once.py {}", "bin/deploy {}"),
        *("cat ../other/{}", "go test > out{}", "(go test ./{})", f"API_TOKEN={TOKEN} go test ./{{}}"),
    ],
)
def test_no_rule_that_opens_the_door_holds_a_secret_or_would_not_help(audit, command):
    audit.history(command.format(1), command.format(2))
    assert offered(audit) == []


@pytest.mark.parametrize("command", ["rm -rf src", "sudo ls", "git push", "git reset --hard", f"tool --token {TOKEN}"])
def test_no_exact_rule_for_what_can_do_harm(audit, command):
    audit.history(command, command)
    report = audit.json("suggest")
    assert (report["suggestions"], len(report["withheld"])) == ([], 1)
    assert TOKEN not in json.dumps(report)


def test_no_rule_covers_a_denied_command(audit):
    audit.rules(deny=["Bash(cargo test --release)"])
    audit.history("go test ./a", "cargo test a", "cargo test --release", "git add a")
    audit.history("ls && go test ./b", status="denied")
    assert offered(audit) == ["Bash(git add *)"]


def test_ranking_counts_only_prompts_that_would_go(audit, capsys):
    audit.history("git add a", "git add b && git commit -m b", "git add a")
    audit.history(*["pytest && rm -rf src"] * 9, "pytest -x", "pytest -x")
    audit.history(*["go vet"] * 5, status="auto")
    assert cli.suggest_main([]) == 0
    assert capsys.readouterr().out.splitlines()[:8] == [
        "Suggested allow rules (4 total):",
        "",
        "  Bash(git add *)     # 2 cmd(s), 3 invocation(s), 3 prompt(s)",
        "  Bash(pytest *)      # 1 cmd(s), 2 invocation(s), 2 prompt(s)",
        "  Bash(git commit *)  # 1 cmd(s), 1 invocation(s), 1 prompt(s)",
        "  Bash(go vet *)      # 1 cmd(s), 5 invocation(s), 0 prompt(s)",
        "",
        "With these rules: 4/5 uncovered commands would be resolved.",
    ]


def test_min_count(audit):
    audit.history("git add a", "git add b", "git add c && go vet", "pytest")
    report = audit.json("suggest", "--min-count", "2")
    assert [(entry["rule"], entry["commands"]) for entry in report["suggestions"]] == [("Bash(git add *)", 2)]


def test_apply_keeps_all_else_and_leaves_nothing_to_suggest(audit, box):
    before = '{\r\n\t"env": {"A": "é"},\r\n\t"permissions": {"allow": ["Read"], "deny": ["Bash(rm *)"]}\r\n}'
    file = box.write(".claude/settings.local.json", before)
    audit.history("git add a", "go vet")
    assert audit.json("suggest", "--apply")["applied_to"] == ".claude/settings.local.json"
    assert file.read_bytes().decode() == before.replace('"Read"', '"Read", "Bash(git add *)", "Bash(go vet *)"')
    assert "Nothing to suggest" in audit.run("suggest").out


@pytest.mark.parametrize("target", ["claude", "vannevar"])
def test_apply_adds_nothing_for_git_to_commit(audit, box, target):
    before = box.git("status", "--porcelain")
    audit.history("gh pr view 1")
    assert audit.json("suggest", "--for", target, "--apply")["applied_to"]
    assert box.git("status", "--porcelain") == before


def test_apply_leaves_a_broken_file_alone(audit, box):
    file = box.write(".claude/settings.local.json", "{oops")
    audit.history("git add a")
    run = audit.run("suggest", "--apply")
    assert (run.status, file.read_text()) == (1, "{oops")
    assert "was left as it is" in run.err


def test_patterns_for_vannevar(audit, box):
    audit.history("git add a", "python src/app.py -v", "gh pr view 1", "python -c 'exec(x)'", "rm notes.txt", "sudo ls")
    audit.history("gh run list", status="denied")
    audit.history("curl -d a https://example.com", "git push")
    assert set(offered(audit, "--for", "vannevar", "--apply")) == {"python src/app.py:*", "gh pr view:*"}
    assert box.bash("gh pr view 2 && python src/app.py").decision == "allow"


def test_a_host_is_offered_and_never_one_jobs_address(audit):
    audit.history(*["curl -s https://ci.example.com/job/48213/log"] * 3, "kill 33189", "kill 33189")
    assert offered(audit) == []
    assert [rule for rule in offered(audit, "--for", "vannevar") if re.search(r"\d", rule)] == []
    assert "ci.example.com" in offered(audit, "--for", "vannevar")


def test_the_advice_covers_the_file_tools(audit, box):
    reads = [("Read", {"file_path": str(box.home / path)}) for path in ("other/notes.txt", "other/a/b", ".ssh/id_rsa")]
    audit.history("ls", *reads)
    advice = audit.json()["advice"]["suggestions"]
    assert [(entry["key"], entry["rule"], entry["prompts"]) for entry in advice] == [("readOnlyPaths", "~/other", 2)]
    assert offered(audit, "--for", "vannevar", "--apply") == ["~/other"]
    assert audit.json()["replay"]["file_tools"]["prompts_with_vannevar"] == 1
    assert (box.project / ".claude/vannevar-settings.local.json").stat().st_mode & 0o077 == 0


def test_a_script_that_ships_is_not_offered_among_the_rest(audit):
    audit.history("./deploy.sh", "python src/app.py")
    assert offered(audit, "--for", "vannevar") == ["python src/app.py:*"]
