"""How a version manager puts its tools on the PATH, as in `eval "$(rbenv init -)"`."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.gists import despite_gist
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import Stream

_SHELLS = frozenset({"-", "bash", "zsh", "sh"})
_DOES_NOTHING = Stream.line(":")


def activation(name: str, flags: str = "") -> None:
    """Describe the subcommand that prints the code for it."""
    example = f'eval "$({name} -)"'
    command(
        name, Kind.MACHINE_READ, flags=flags, operands="text*", then=_print, examples={example: "machine-read, unknown"}
    )


def _print(call: Call) -> None:
    """The code is the manager's own. So one rule for the manager stands for it, and it is not followed."""
    if call.origin.head[-1] == "init" and "-" not in call.operands and not call.has("--path"):
        despite_gist(call, "may change the shell's start-up files")
    elif _is_only_evaluated(call) and not call.match.unlisted and _SHELLS.issuperset(call.operands):
        detail = "prints code that puts its tools on the PATH"
        call.record(Effect(Kind.UNKNOWN, call.origin, detail, gist=call.origin.head))
        call.output = _DOES_NOTHING


def _is_only_evaluated(call: Call) -> bool:
    text, whole = call.origin.text, call.whole_command
    evaluations = re.findall(rf'eval "\$\({re.escape(text)}\)"(?= *($|[;&|\n]|\d?>))', whole)
    return bool(evaluations) and len(evaluations) == whole.count(text)
