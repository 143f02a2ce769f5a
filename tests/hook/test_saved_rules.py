"""The rules that the user has saved in Claude Code, and where it keeps them."""

import json
import os

import pytest

from support.hooks import wait_for
from vannevar.clients.claude import settings as client_settings
from vannevar.clients.claude.native.patterns import NativeRule
from vannevar.host.trees import has_settled

LOCAL = ".claude/settings.local.json"


def save(box, path=LOCAL, **lists):
    box.write(path, {"permissions": lists})


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git commit -m x", "deny"),
        ("git -C src commit -m x", "deny"),
        ("/usr/bin/git commit", "deny"),
        ("timeout 5 git 'commit'", "deny"),
        ("bash -c 'git commit -m x'", "deny"),
        ("sh save.sh", "ask"),
        ("make lint", "ask"),
        ("git tag v1", "ask"),
        ("git status && echo git commit", "allow"),
    ],
)
def test_a_command_rule_is_seen_through_whatever_runs_the_command(box, command, expected):
    box.write("save.sh", "git commit -m x\n")
    box.write("Makefile", "lint:\n\tgit commit -m x\n")
    save(box, deny=["Bash(git commit *)"], ask=["Bash(git tag:*)"], allow=["Bash"])
    verdict = box.bash(command)
    assert verdict.decision == expected
    assert expected == "allow" or "permissions." in verdict.reason


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat docs/guide.md", "deny"),
        ("cd docs && head < guide.md", "deny"),
        ("cat DOCS/guide.md src/docs/x.md", "deny"),
        ("cat shortcut", "deny"),
        ("python3 -c \"print(open('docs/guide.md').read())\"", "deny"),
        ("git show HEAD:docs/guide.md", "deny"),
        ("bash -c 'cat docs/guide.md'", "deny"),
        ("cat */*.md", "ask"),
        ("grep -r Guide .", "ask"),
        ("grep -R Guide tests", "ask"),
        ("rg Guide", "ask"),
        ("git grep Guide", "ask"),
        ("find . -name '*.md' -exec cat {} +", "ask"),
        ("cp -r docs /tmp/vannevar-test-copy", "ask"),
        ("mv docs elsewhere", "deny"),
        ("ls docs", "pass"),
        ("ls -R", "pass"),
        ("find . -name '*.md'", "pass"),
        ("git log -p", "pass"),
        ("git show", "pass"),
        # Nothing of the folder could be printed.
        ("grep -r TODO .", "allow"),
        ("grep -rl Guide .", "allow"),
        ("grep -r Guide --include='*.py' .", "allow"),
        ("grep -r Guide --exclude-dir=docs .", "allow"),
        ("grep -r Guide src", "allow"),
        ("ls -la", "allow"),
        ("find src -name '*.py'", "allow"),
        ("find . -maxdepth 1", "allow"),
        ("git diff", "allow"),
        ("git log --oneline && git show --stat", "allow"),
        ("git show HEAD:README.md", "allow"),
        ("git log -p -- src", "allow"),
    ],
)
def test_a_read_rule_on_a_folder(box, command, expected):
    (box.project / "shortcut").symlink_to("docs/guide.md")
    (box.project / "tests/linked").symlink_to("../docs")
    save(box, deny=["Read(./docs/**)"])
    assert box.bash(command).decision == expected


@pytest.mark.parametrize(
    ("rule", "command", "expected"),
    [
        ("Read(.config*)", "grep -r hidden src", "ask"),
        ("Read(.config*)", "rg hidden src", "allow"),
        ("Read(.config*)", "ls -a src/deep && test -f src/deep/.config.ini", "allow"),
        ("Read(**/*.py)", "grep -r TODO src", "ask"),
        ("Read(/src/*.py)", "grep -r TODO .", "ask"),
        ("Read(~/project/src/app.py)", "grep -r TODO .", "ask"),
        ("Read(build/**)", "grep -r object .", "ask"),
        ("Read(build/**)", "rg object", "allow"),
        ("Read(./node_modules/**)", "grep -r // .", "ask"),
        ("Edit(src/util.py)", "cat src/util.py", "allow"),
        ("Edit(src/util.py)", "sed -i s/1/2/ src/util.py", "deny"),
        ("Edit(src/util.py)", "echo x | tee src/util.py", "deny"),
        ("Edit(docs/guide.md)", "rm -r docs", "ask"),
        ("Edit(docs/guide.md)", "mv docs manual", "ask"),
        ("Edit(docs/guide.md)", "prettier --write .", "pass"),
        ("Edit(docs/guide.md)", "prettier --write src", "allow"),
        ("Write(docs/**)", "touch docs/new.md", "allow"),
    ],
)
def test_path_rules_of_other_shapes(box, rule, command, expected):
    box.write("src/deep/.config.ini", "hidden\n")
    box.commit("src/deep")
    save(box, deny=[rule])
    assert box.bash(command).decision == expected


def test_a_covered_file_that_is_new_since_the_last_search_is_seen(box):
    save(box, deny=["Read(*.sql)"])
    wait_for(lambda: has_settled(os.stat(box.project / "src")))
    assert box.bash("grep -r select src").decision == "allow"
    box.write("src/dump.sql", "select\n")
    assert box.bash("grep -r select src").decision == "ask"


def test_a_later_rule_takes_a_file_out_again(box):
    save(box, deny=["Read(*.md)", "Read(!README.md)"])
    assert [box.bash(f"cat {name}").decision for name in ("README.md", "docs/guide.md")] == ["allow", "deny"]


@pytest.mark.parametrize(
    ("lists", "tool", "tool_input", "expected"),
    [
        ({"deny": ["Read(docs/**)"]}, "Read", {"file_path": "docs/guide.md"}, "deny"),
        ({"deny": ["Read(docs/**)"]}, "Write", {"file_path": "docs/new.md", "content": "x"}, "deny"),
        ({"deny": ["Read(docs/**)"]}, "Grep", {"pattern": "Guide", "output_mode": "content"}, "pass"),
        ({"ask": ["Read(docs/**)"]}, "Grep", {"pattern": "Guide", "output_mode": "content"}, "ask"),
        ({"ask": ["Edit"]}, "Write", {"file_path": "new.md", "content": "x"}, "ask"),
        ({"ask": ["Edit"]}, "Read", {"file_path": "README.md"}, "allow"),
        ({"deny": ["mcp__forge"]}, "mcp__forge__list", {}, "deny"),
        ({"deny": ["mcp__forge"]}, "mcp__forgery__list", {}, "pass"),
    ],
)
def test_rules_for_the_other_tools(box, lists, tool, tool_input, expected):
    save(box, **lists)
    assert box.decide(tool, tool_input).decision == expected


def test_thousands_of_rules_are_indexed_once(box, monkeypatch):
    many = [f"{tool}(x{n}/y{n})" for n in range(3000) for tool in ("Bash", "Read", "Edit")]
    save(box, deny=[*many, "Read(docs/**)"], allow=many)
    assert box.bash("grep -r Guide .").decision == "ask"
    monkeypatch.delattr(NativeRule, "parse")
    monkeypatch.delattr(NativeRule, "anchored")
    assert box.bash("cat README.md && grep -r TODO .").decision == "allow"


@pytest.mark.parametrize(
    ("rule", "command", "expected"),
    [
        ("Bash(git push *)", 'cd src && git push origin "$(git branch --show-current)"', "allow"),
        ("Bash(git push *)", "for r in a b; do (git push $r); done", "allow"),
        ("Bash(git push *)", "cd src && git push --force", "ask"),
        ("Bash(git push *)", "LD_PRELOAD=x git push", "pass"),
        ("Bash(git push)", "git push origin", "ask"),
        ("Bash(git push origin main)", "(git push origin main)", "allow"),
        ("Bash(git * main)", "(git push origin main)", "allow"),
        ("Bash(git * main)", "git push origin side", "ask"),
        ("Bash(mytool*)", "(mytool2 sync)", "allow"),
        ("Bash(mytool *)", "mytool ~/other/new.txt", "ask"),
        ("Bash(cat *)", "cat ~/other/notes.txt", "pass"),
        ("Bash(timeout *)", "timeout 5 mytool", "pass"),
        ("Bash", "mytool", "pass"),
        ("Edit(.github/**)", "touch .github/a", "allow"),
        ("Edit(.vscode/**)", "touch .vscode/notes.md", "pass"),
        ("Edit(docs/**)", "touch docs/lefthook.yml", "pass"),
        ("Write(.github/**)", "touch .github/a", "ask"),
        ("Read", "cat ~/other/notes.txt", "pass"),
    ],
)
def test_an_allow_rule_works_wherever_its_command_stands(box, rule, command, expected):
    save(box, allow=[rule])
    assert box.bash(command).decision == expected


@pytest.mark.parametrize(("command", "expected"), [("gh pr view", "allow"), ("node -e 'go()'", "pass")])
def test_auto_mode_keeps_a_rule_that_is_too_wide_for_its_classifier(box, command, expected):
    save(box, allow=["Bash(gh pr view *)", "Bash(node *)"])
    assert box.bash(f"({command})", mode="auto").decision == expected


@pytest.mark.parametrize("name", ["settings.json", "settings.local.json"])
def test_a_clones_allow_rules_wait_for_the_clients_trust_and_its_deny_rules_do_not(box, name):
    save(box, f".claude/{name}", allow=["Bash(git push *)"], deny=["Bash(ls *)"])
    box.commit(".claude")
    assert (box.bash("git push").decision, box.bash("ls").decision) == ("ask", "deny")
    box.write(box.home / ".claude.json", {"projects": {str(box.project): {"hasTrustDialogAccepted": True}}})
    assert box.bash("git push").decision == "allow"


@pytest.mark.parametrize("started_in", ["project/src", "linked"])
def test_the_main_checkouts_local_file_counts_wherever_the_client_starts(box, started_in):
    box.git("worktree", "add", "-q", "../linked")
    save(box, allow=["Bash(git push *)"], deny=["Bash(ls *)"])
    where = {"cwd": box.home / started_in, "project": box.home / started_in}
    assert (box.bash("git push", **where).decision, box.bash("ls", **where).decision) == ("allow", "deny")


def test_managed_settings(box, monkeypatch):
    managed = box.root / "managed"
    monkeypatch.setattr(client_settings, "MANAGED_FOLDERS", (str(managed),))
    save(box, allow=["Bash(git push *)"])
    save(box, managed / "managed-settings.d/10-team.json", deny=["Bash(ls *)"])
    assert (box.bash("git push").decision, box.bash("ls").decision) == ("allow", "deny")
    box.write(managed / "managed-settings.json", {"allowManagedPermissionRulesOnly": True})
    assert (box.bash("git push").decision, box.bash("ls").decision) == ("ask", "deny")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_editors_save_it(box, encoding):
    text = json.dumps({"permissions": {"deny": ["Bash(ls *)"]}}, indent=1).replace("\n", "\r\n")
    box.write(LOCAL, text.encode(encoding))
    assert box.bash("ls").decision == "deny"
