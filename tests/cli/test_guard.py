"""The agent may use the commands that report, and none that changes its guard."""

import pytest

from support.tables import lines
from vannevar.cli.audit.main import _parser as audit_parser
from vannevar.cli.main import subcommand_parsers
from vannevar.commands import catalog


@lines("""
    vannevar allow 'rm:*'
    vannevar allow --last
    vannevar forget --global 'git push:*'
    vannevar trust --yes && vannevar doctor
    vannevar profile relaxed
    vannevar profile --global $(cat notes.txt)
    vannevar allow --session --host docs.rs
    vannevar uninstall
    vannevar install --project
    vannevar deny x; vannevar ask y
    vannevar --json allow x
    vannevar -- allow x
    vannevar some-later-command
    v=allow; env vannevar $v x
    cat notes.txt | xargs vannevar
    bash -c 'vannevar trust'
    ~/.local/bin/vannevar trust
    vannevar audit suggest --apply
    vannevar audit suggest --for vannevar --app
    vannevar audit suggest $(cat notes.txt)
    claude-audit-suggest --apply
    claude-audit-suggest --min-count 2 --ap
""")
def test_a_change_asks_whatever_the_settings_and_the_mode(pristine, command):
    loose = {"bashCommands": ["vannevar:*", "vannevar allow:*", "claude-audit-suggest --apply:*"], "otherwise": "pass"}
    verdict = pristine.bash(command, mode="bypassPermissions", settings=loose)
    assert (verdict.decision, verdict.cause.kind) == ("ask", "guard")


@lines("""
    vannevar explain 'vannevar allow x && rm -rf ~' --json
    vannevar explain allow
    vannevar why; vannevar profile; vannevar config --check
    vannevar log -n 5 --decision ask | head
    vannevar stats --since 7d; vannevar config; vannevar doctor --json
    vannevar allow --help; vannevar help allow; vannevar --version
    vannevar audit suggest --min-count 2
    claude-audit-check --command 'rm -rf /'
""")
def test_a_report_is_approved(pristine, command):
    assert pristine.bash(command).decision == "allow"


@pytest.mark.parametrize(("name", "parser"), subcommand_parsers().items())
def test_the_catalog_knows_every_option(name, parser):
    assert set(parser._option_string_actions) <= set(catalog.load()["vannevar"].subcommands[name].table)


@pytest.mark.parametrize("step", ["everything", "extract", "check", "suggest", "redundant"])
def test_the_catalog_knows_every_option_of_the_audit(step):
    entry = catalog.load().get(f"claude-audit-{step}", catalog.load()["vannevar"].subcommands["audit"])
    assert set(audit_parser(step, "audit")._option_string_actions) == set(entry.table)


def test_the_audit_gets_its_arguments(cli):
    assert cli("audit", "check", "--command", "ls").out.startswith("allow")
