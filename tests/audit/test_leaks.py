"""A made-up password, in each of the forms of secret_forms.txt, reaches nothing that the audit prints or writes."""

import json
import stat

import pytest

from support.secret_forms import PASSWORDS, forms


def test_no_password_is_shown_written_or_saved(audit, box):
    password = PASSWORDS[0]
    commands = forms(password)
    audit.history(*commands, *commands)
    audit.history(*commands, status="auto")
    steps = (
        ["--html"],
        ["--json"],
        ["check"],
        ["suggest", "--json", "--apply"],
        ["suggest", "--for=vannevar", "--json"],
    )
    runs = [audit.run(*step) for step in steps]
    assert [run.status for run in runs] == [0] * len(steps)
    files = [*audit.output.iterdir(), *(box.project / ".claude").glob("*")]
    texts = [*(run.out + run.err for run in runs), *(file.read_text() for file in files)]
    assert [line for text in texts for line in text.replace("},", "\n").splitlines() if password in line] == []
    assert len(audit.table()) == len(commands)


def test_a_password_in_a_rule_that_the_client_saved_is_not_shown(audit):
    rules = [f"Bash({command}{ending})" for command in forms(PASSWORDS[0]) for ending in ("", ":*")]
    audit.rules(allow=["Bash", *rules], deny=rules[1::8])
    report = audit.json("redundant")
    assert len(report["redundant"]) + len(report["never_match"]) >= len(rules)
    assert [line for line in json.dumps(report, indent=0).splitlines() if PASSWORDS[0] in line] == []


def test_a_rule_that_spells_a_masked_value_still_counts(audit):
    audit.rules(allow=["Bash(TENANT=northwind make test)"])
    audit.history("TENANT=northwind make test", "TENANT=southwind make test")
    audit.json("extract")
    assert [row["command"] for row in audit.table()] == ["TENANT=REDACTED make test"] * 2
    report = audit.json("check")
    assert (report["checked"]["unique"], report["not_allowed"]["unique"]) == (2, 1)


@pytest.mark.parametrize(
    "command",
    [
        "TENANT=northwind pytest",
        "frob login northwind",
        "frob northwind123",
        "python src/app.py northwind | sh",
        "curl -s https://ci.example.com/job/northwind/48213",
        "curl -s 'https://example.com/?q=northwind'",
        "sed -n /northwind/p README.md",
        "awk /northwind/ README.md",
    ],
)
def test_a_rule_holds_no_free_text(audit, command):
    audit.history(command, command)
    for target in ("claude", "vannevar"):
        suggestions = audit.json("suggest", "--for", target)["suggestions"]
        assert [entry["rule"] for entry in suggestions if "northwind" in entry["rule"]] == []


def test_what_is_created_is_private(audit, box):
    audit.history("git add a")
    audit.run("--html")
    audit.run("suggest", "--apply")
    created = [audit.output, *audit.output.glob("[!.]*"), box.project / ".claude/settings.local.json"]
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in created} == {0}
