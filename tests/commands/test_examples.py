"""Runs the examples that stand beside each entry of the catalog."""

import pytest

from vannevar.clients.claude.calls import situation_in
from vannevar.commands import catalog
from vannevar.commands.analyse import analyse
from vannevar.commands.engine.notation import described_commands
from vannevar.host import Host
from vannevar.model.effects import FILE_KINDS
from vannevar.model.request import Request, ShellCommand
from vannevar.policy.checks import is_excused

ENTRIES = list(described_commands(catalog.load()))
EXAMPLES = [example for entry in ENTRIES for example in entry.examples.items()]


def effects_of(box, command):
    situation = situation_in(Host(box.env), str(box.project))
    places = situation.places
    analysis = analyse(Request("Bash", (ShellCommand(command),), situation.cwd), situation.host, places.area)
    assert analysis.failure is None
    summaries = set()
    for effect in analysis.effects:
        path = "." if effect.path == situation.project else effect.path and places.shown(effect.path)
        if effect.kind in FILE_KINDS:
            is_tree = effect.selection and effect.selection.max_depth != 0 and situation.host.is_folder(effect.path)
            summary = f"{effect.kind.value} {path}{'/**' if is_tree else ''}"
        else:
            summary = effect.kind.value + (f" in {path}" if path not in (None, ".") else "")
        summaries |= set() if effect.guess or is_excused(effect, places) else {summary}
    return summaries


@pytest.mark.parametrize(("command", "expected"), EXAMPLES, ids=[command for command, _ in EXAMPLES])
def test_example(pristine, command, expected):
    assert effects_of(pristine, command) == set(filter(None, expected.split(", ")))
