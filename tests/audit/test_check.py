"""Each verdict in the tables was seen from Claude Code 2.1.358."""

import pytest

from support.client import bash, run_client
from vannevar.cli.audit import main as cli

MESSAGE = "\"$(cat <<'E'\nFix it\nE\n)\""
VERDICTS = [
    (
        {},
        {
            "allow": [
                *("cat .env", "ls sub/* | wc -l", "cd sub && ls", "git log -n 5 --oneline", "grep -A10 /etc a.txt"),
                *("sed -n '1,5p' a.txt", "sed 's/a/b/g'", "ls | xargs -0 grep x", "du -sh /tmp", "timeout 5 ls", "X=1"),
            ],
            "ask": [
                *("cat ../o.txt", "ls sub/..", "git log -n5", "git branch -a x", "sort -k2", "sort *.txt", "ls\npwd"),
                *("ls;", "echo $HOME", "CI=1 ls", "time ls", "git status && cd sub", "cd sub && cd a", "ls 'a"),
                *("grep 'a$' a.txt", "uniq a.txt", "sed -n '/a/p' a.txt", "ls | xargs cat", "[[ -f a.txt ]]"),
            ],
        },
    ),
    (
        {"allow": ["Bash(make *)"]},
        {
            "allow": [
                *("make", "make a\nmake b", "make 2>&1 | tail", "CI=1 timeout 5 make", "xargs make", '"make" a'),
                *('make "x $PWD"', "make $HOME/x", "make <<'E'\nx\nE", f"make -m {MESSAGE}", "X=$(make a); make b"),
                *("for i in 1 2; do make; done", "cd sub && make", "make /etc/passwd", "make a@{1}", "! make"),
            ],
            "ask": [
                *("makes", "make\nls", "CI=1 make | head", "FOO=1 make", "env make", "xargs -0 make", "make &"),
                *("(make)", "{ make; }", "make $X", 'make "$PWD"', "make {a,b}", "make $(pwd)/x", "make a\\ b"),
                *("make > x", "make <<E\nx\nE", "make <<'E' | head\na\nE", f"make {MESSAGE}", 'make "a\n# b"'),
                *("PATH=x; make", "make a 2>&1 b", "cd /tmp && make", "make <<'E'\n{\"a\":1}\nE"),
            ],
        },
    ),
    (
        {"allow": ["Bash(npm test)", "Bash(make f; make g)", "Bash(make $FOO)", "Bash(a | b)", "Bash()", "Bash(x :*)"]},
        {
            "allow": ["npm test 2>&1 | tail", "CI=1 npm test", "npm test # a", "make f; make g", "make $FOO"],
            "ask": ["npm test a", "npm  test", 'npm "test"', "xargs npm test", "make $FOO && ls", "a | b", "x a"],
        },
    ),
    (
        {"allow": ["Bash(rm *)", "Bash(cp *)", "Bash(find *)", "Bash(make *)", "Edit(sub/**)", "Read(~/r/**)"]},
        {
            "allow": ["rm .env", "cp a.txt b", "make > sub/x", "cat ../r/x"],
            "ask": ["rm *.txt", "rm .git/x", "cp -r sub b", "find . -delete", "cd sub && rm b.txt", "make > a/sub/x"],
        },
    ),
    (
        {"allow": ["Bash"], "deny": ["Bash(rm *)", "Read(./.env)", "Edit(a.txt)"], "ask": ["Bash(npm publish *)"]},
        {
            "allow": ["make $FOO &", "cat /etc/passwd", "eval 'rm a'", "find . -exec rm {} +", "cat .en?"],
            "ask": ["sudo npm publish", "ls | npm publish", "touch .git/x", "bash -c 'rm a'"],
            "deny": ["sudo -u a /bin/rm a", "xargs -n 1 rm", "X=$(rm a)", "x=rm; $x a", "cat sub/.env", "ls >> a.txt"],
        },
    ),
    (
        {"allow": ["Bash(make *)"], "deny": ["Bash(curl * | bash)", "Bash(make * | head)", "Bash(make * && npm *)"]},
        {"allow": ["make a | head"], "ask": ["make a && npm b", "ls; curl a | bash"], "deny": ["curl a|bash"]},
    ),
    ({"allow": ["Bash(*)"]}, {"allow": ["rm -rf /tmp/x"], "ask": ["rm -rf *", "rm -rf ~", 'rm -rf "$D"/*']}),
]


def verdicts(audit, commands):
    return {command: audit.run("check", f"--command={command}").out.split()[0] for command in commands}


def by_command(table):
    return {command: verdict for verdict, commands in table.items() for command in commands}


@pytest.mark.parametrize(("rules", "table"), VERDICTS)
def test_verdicts(audit, rules, table):
    audit.rules(**rules)
    assert verdicts(audit, by_command(table)) == by_command(table)


def test_the_real_client_agrees(audit, box):
    audit.rules(box.home / ".claude/settings.json", allow=["Bash(touch *)"], deny=["Bash(id *)"], ask=["Bash(uname)"])
    commands = ["pwd", "touch a && ls", "touch b\nls", "CI=1 touch c", "A=1 touch d", "cd src && touch e", "uname"]
    commands += ["echo $(id -u)", "git log -n1", "git log -n 1", "cat ../other/notes.txt", "echo a > f"]
    outcomes = run_client(box, list(map(bash, commands))).outcomes
    real = [{"ran": "allow", "prompted": "ask", "refused": "deny"}[outcome] for outcome in outcomes]
    assert verdicts(audit, commands) == dict(zip(commands, real))


def test_every_settings_file_counts_and_the_reason_names_it(audit, box, capsys):
    audit.rules(box.home / ".claude/settings.json", allow=["Bash(make *)"])
    audit.rules(".claude/settings.json", deny=["Bash(make clean)"])
    audit.rules(ask=["Bash(make install *)"], additionalDirectories=["../other"])
    expected = {"make": "allow", "make install": "ask", "cat ../other/notes.txt": "allow"}
    assert verdicts(audit, expected) == expected
    assert cli.check_main(["--command", "make clean"]) == 0
    assert (
        capsys.readouterr().out == "deny because it matches the deny rule Bash(make clean) in .claude/settings.json\n"
    )


def test_extra_and_broken_settings(audit, box):
    box.write(".claude/settings.json", "{,}")
    audit.rules("extra.json", allow=["Bash(make)"])
    run = audit.run("check", "--command", "make", "--settings", "extra.json")
    assert run.out.startswith("allow")
    assert ".claude/settings.json is skipped" in run.err
    assert "no such file" in audit.run("check", "--command", "make", "--settings", "missing.json").err


def test_summary_and_files(audit):
    audit.rules(allow=["Bash(make *)"], deny=["Bash(rm *)"])
    audit.history("make", "ls", "rm a", "npm test", "make && npm test", "make && npm test")
    assert audit.run("check").out.splitlines()[:5] == [
        "Commands checked: 5 unique",
        "Not allowed:  2 unique (3 invocations)",
        "  simple:     1",
        "  compound:   1 (2 invocations)",
        "Denied:       1 unique",
    ]
    files = {name: audit.table(f"commands_{name}.tsv") for name in ("not_allowed", "denied", "compound_not_allowed")}
    assert {name: [row["command"] for row in rows] for name, rows in files.items()} == {
        "not_allowed": ["make && npm test", "npm test"],
        "denied": ["rm a"],
        "compound_not_allowed": ["make && npm test"],
    }
    assert files["not_allowed"][0]["reason"] == "no rule covers `npm test`"


def test_no_settings_is_explained(audit):
    audit.history("ls")
    run = audit.run("check")
    assert run.status == 0
    assert "no permission rules in ~/.claude/settings.json" in run.err
