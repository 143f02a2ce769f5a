"""Vannevar's own commands. The agent may look at its guard, and may not change it."""

from __future__ import annotations

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.host.git import find_repository
from vannevar.model.effects import Kind

_HISTORY_OPTIONS = "--all-projects --since= --threshold="


def _no_subcommand(call: Call) -> None:
    """Any word that is not known to be harmless may be one that changes the rules."""
    if call.operands or call.match.uncertain:
        call.effect = Kind.GUARD


def _undo(call: Call) -> None:
    """Any saved file may be put back, the settings among them."""
    if not call.has("--list", "--diff", "--help") or call.match.uncertain:
        call.effect = None
        call.does(Kind.GUARD, "puts saved files back over the present ones")


def _audit(call: Call) -> None:
    _no_subcommand(call)
    if not call.has("--command", "--help"):
        for folder in call.places("."):
            repository = find_repository(call.host, folder)
            call.touch(Kind.WRITE, f"{repository.root if repository else folder}/audit-output")


command(
    "vannevar",
    Kind.MACHINE_READ,
    shared=OptionList(flags="-h|--help --json"),
    operands="own*",
    help="--help --version -h",
    subcommand_help="--help -h",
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
    flags="""-g|--global --team --session -y|--yes -m|--message= --project --agent= --dry-run --last --revoke
    --effect= --path= --read-path= --host= --write-host= --remote= --tool= --sandbox-read= --sandbox-variable=
    --library= --container=""",
    operands="text*",
)
command(
    "vannevar profile",
    Kind.MACHINE_READ,
    flags="-g|--global --team --session",
    operands="own*",
    then=_no_subcommand,
    examples={"vannevar profile": "machine-read", "vannevar profile relaxed --global": "guard"},
)
command(
    "vannevar sandbox",
    Kind.MACHINE_READ,
    operands="own*",
    then=_no_subcommand,
    examples={"vannevar sandbox": "machine-read", "vannevar sandbox on": "guard", "vannevar sandbox off": "guard"},
)
command("vannevar config", Kind.MACHINE_READ, flags="--check", operands="text*")
command(
    "vannevar explain",
    Kind.MACHINE_READ,
    flags="--tool= --mode=",
    options={"--cwd": "list"},
    operands="text*",
)
command(
    "vannevar log|stats",
    Kind.MACHINE_READ,
    flags="-n|--limit= --here --since= --tool= --session= -f|--follow --decision= --grep=",
)
command(
    "vannevar undo",
    Kind.MACHINE_READ,
    flags="--list --diff -y|--yes -n|--limit=",
    operands="own*",
    syntax="getopt",
    then=_undo,
    examples={
        "vannevar undo --list --json": "machine-read",
        "vannevar undo --diff 3f9c a": "machine-read",
        "vannevar undo --yes": "guard",
        "vannevar undo -y -- 3f9c --list": "guard",
    },
)
command("vannevar help|why", Kind.MACHINE_READ, operands="text*")
command("vannevar doctor", Kind.MACHINE_READ, flags="--agent=", operands="text*")
command(
    "vannevar audit",
    Kind.MACHINE_READ,
    flags=f"{_HISTORY_OPTIONS} --min-count=",
    options={
        "--html": "write",
        "--settings": "read",
    },
    operands="own*",
    syntax="getopt",
    then=_audit,
    examples={"vannevar audit --html": "machine-read, write audit-output"},
)
command(
    "vannevar audit extract, claude-audit-extract",
    Kind.MACHINE_READ,
    flags="-h|--help --json --all-projects --since= --threshold=",
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_audit,
    examples={"vannevar audit extract": "machine-read, write audit-output"},
)
command(
    "vannevar audit check, claude-audit-check",
    Kind.MACHINE_READ,
    flags="-h|--help --json --command=",
    options={"--settings": "read"},
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_audit,
    examples={"vannevar audit check": "machine-read, write audit-output"},
)
command(
    "vannevar audit suggest, claude-audit-suggest",
    Kind.MACHINE_READ,
    flags="-h|--help --json --min-count= --for=",
    options={"--apply": "adds guard"},
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_audit,
    examples={"vannevar audit suggest": "machine-read, write audit-output"},
)
command(
    "vannevar audit redundant, claude-audit-redundant",
    Kind.MACHINE_READ,
    flags="-h|--help --json",
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_audit,
    examples={"vannevar audit redundant": "machine-read, write audit-output"},
)
