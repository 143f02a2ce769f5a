"""`vannevar profile`."""

from __future__ import annotations

from argparse import Namespace

from vannevar.cli.current_project import short, situation_at
from vannevar.cli.output import say
from vannevar.cli.rule_files import editing_rules
from vannevar.cli.rules.checks import note
from vannevar.cli.rules.lists import RuleFile
from vannevar.host import read_bytes
from vannevar.settings.layers import DEFAULTS, RELAXED_PROFILE

_MEANINGS = {
    "careful": "It approves only what is harmless, and stands for no further settings.",
    "relaxed": "It also approves the ordinary development loop. Hazards still ask.",
}


def profile(arguments: Namespace) -> int:
    if not arguments.name:
        return _show()
    file = RuleFile(situation_at(), arguments.scope)
    with editing_rules(file.path, loosens=arguments.name == "relaxed") as document:
        document.set(["profile"], arguments.name)
    say(("The profile is now ", "green"), (arguments.name, "bold"), f" in {file.name}. {_MEANINGS[arguments.name]}")
    in_force = situation_at().settings.choice("profile")
    if in_force.value != arguments.name and in_force.source != DEFAULTS and arguments.scope != "session":
        note(f"here {short(in_force.source)} still makes it {in_force.value}.")
    return 0


def _show() -> int:
    in_force = situation_at().settings.choice("profile")
    source = "the default" if in_force.source == DEFAULTS else f"set in {short(in_force.source)}"
    say((in_force.value, "bold"), f" ({source}). {_MEANINGS[in_force.value]}")
    if in_force.value == "relaxed":
        say("It stands for these settings:")
    else:
        say(("vannevar profile relaxed", "cyan"), " would add:")
    for line in read_bytes(RELAXED_PROFILE).decode().splitlines():
        say("  ", line)
    return 0
