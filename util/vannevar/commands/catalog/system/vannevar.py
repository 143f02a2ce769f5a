"""Vannevar's own commands. The agent may look at its guard, and may not change it."""

from __future__ import annotations

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.host.git import find_repository
from vannevar.model.effects import Kind

_HISTORY_OPTIONS = "--all-projects --since= --threshold="
_AUDIT_STEPS = {
    "extract": _HISTORY_OPTIONS,
    "check": "--command= --settings=read",
    "suggest": "--apply!guard --min-count= --for=",
    "redundant": "",
}


def _no_subcommand(call: Call) -> None:
    """Any word that is not known to be harmless may be one that changes the rules."""
    if call.operands or call.match.uncertain:
        call.effect = Kind.GUARD


def _audit(call: Call) -> None:
    _no_subcommand(call)
    for folder in call.places(".") if not call.has("--command", "--help") else ():
        repository = find_repository(call.host, folder)
        call.touch(Kind.WRITE, f"{repository.root if repository else folder}/audit-output")


command(
    "vannevar",
    Kind.MACHINE_READ,
    shared="-h|--help --json",
    operands="own*",
    then=_no_subcommand,
    examples={
        "vannevar": "machine-read",
        "vannevar -- allow x": "guard",
        "vannevar $(cat README.md)": "guard, unknown, read README.md",
    },
)
command(
    "vannevar install|uninstall|allow|ask|deny|forget|trust",
    Kind.GUARD,
    options="-g|--global -y|--yes -m|--message= --project --dry-run --last --revoke --effect= --path= --read-path=",
    operands="text*",
    examples={"vannevar allow --global 'rm:*'": "guard", "vannevar uninstall": "guard"},
)
command(
    "vannevar explain",
    Kind.MACHINE_READ,
    options="--tool= --mode= --cwd=list",
    operands="text*",
    examples={"vannevar explain --json 'rm -rf /'": "machine-read"},
)
command(
    "vannevar log|stats",
    Kind.MACHINE_READ,
    options="-n|--limit= --here --since= --tool= --session= -f|--follow --decision= --grep=",
    examples={"vannevar log -n 5 --decision ask": "machine-read"},
)
command(
    "vannevar config|doctor|help", Kind.MACHINE_READ, operands="text*", examples={"vannevar doctor": "machine-read"}
)
command(
    "vannevar audit",
    Kind.MACHINE_READ,
    options=f"{_HISTORY_OPTIONS} --min-count= --html=write --settings=read",
    operands="own*",
    syntax="getopt",
    then=_audit,
    examples={"vannevar audit --html": "machine-read, write audit-output"},
)
for _step, _options in _AUDIT_STEPS.items():
    for _name in (f"vannevar audit {_step}", f"claude-audit-{_step}"):
        command(
            _name,
            Kind.MACHINE_READ,
            options=f"-h|--help --json {_options}",
            operands="own*",
            syntax="getopt",
            then=_audit,
            examples={_name: "machine-read, write audit-output"},
        )
