"""Handlers that linters, formatters and package managers of any language share."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands.call import Call
from vannevar.commands.spec import PROGRAMS, Handler, command
from vannevar.effects import Kind
from vannevar.shell.values import is_known

_DOTTED_ALTERNATIVE = re.compile(r"(^|/)[@+]?[{(]([^})]*[,|])?\.")


def rewrite(call: Call, targets: Sequence[str]) -> None:
    """A tool changes these files, folders or patterns in place; without any, the working directory."""
    for target in targets or ["."]:
        if _DOTTED_ALTERNATIVE.search(target):
            call.unknown(f"rewrites what matches {target}, which takes in dotfiles")
        call.use("write", target)


def fixes(*options: str) -> Handler:
    """For a linter, which rewrites its operands when one of these options is given."""
    return lambda call: rewrite(call, call.operands) if call.has(*options) else None


def formats(*unless: str) -> Handler:
    """For a formatter, which rewrites its operands unless one of these options is given."""
    return lambda call: None if call.has(*unless) else rewrite(call, call.operands)


def plain_settings(call: Call, option: str, names: str) -> None:
    """An option that overrides any setting is followed only for those whose name matches `names`."""
    for setting in call.values(option):
        if not is_known(setting) or "\n" in setting or not re.match(rf"({names}) *(=|$)", setting):
            call.does(Kind.UNKNOWN, f"overrides a setting through {option}", (option,))


def run_tool(call: Call, argv: Sequence[str]) -> None:
    """Judge what a launcher such as `uv run` starts. A pattern for the launcher covers the project's own programs."""
    if argv:
        call.output = call.run(argv, vouched=argv[0] not in PROGRAMS or argv[0] in ("python", "node", "tsx"))


def group(names: str, effect: Kind, options: str = "") -> None:
    """Subcommands that have one effect, whatever their operands."""
    example = names.partition("|")[0]
    command(names, effect, options=options, operands="text*", examples={example: effect.value})
