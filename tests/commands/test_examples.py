"""Runs the examples that stand beside each entry of the catalog."""

import re
import subprocess
import sys

import pytest

from support.sandbox import CHECKOUT
from vannevar.commands import catalog
from vannevar.commands.analyse import analyse
from vannevar.commands.engine.notation import described_commands
from vannevar.commands.engine.roles import ROLES
from vannevar.decision import Situation
from vannevar.model.effects import FILE_KINDS
from vannevar.model.request import Request, ShellCommand
from vannevar.policy.checks import is_excused
from vannevar.policy.places import Places

ENTRIES = list(described_commands(catalog.load()))
EXAMPLES = [example for entry in ENTRIES for example in entry.examples.items()]


def effects_of(box, command):
    situation = Situation(box.project, environment=box.env)
    places = Places(situation.host, situation.settings, situation.cwd, situation.launched, situation.project)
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


def test_each_entry_has_an_example_or_subcommands():
    assert [entry.names for entry in ENTRIES if not entry.examples and not entry.subcommands] == []


def test_each_entry_names_only_roles_that_exist():
    for entry in ENTRIES:
        roles = {slot.role for slot in entry.slots}.union(*(option.roles for option in entry.table.values()))
        assert roles <= set(ROLES), entry.names
        assert "own" not in {slot.role for slot in entry.slots} or entry.then, f"{entry.names} lacks a handler"


def test_a_verdict_does_not_depend_on_which_modules_are_loaded(pristine):
    script = "import sys, vannevar; print(vannevar.decide('Bash', {'command': sys.argv[1]}, sys.argv[2]).decision)"
    command = [sys.executable, "-c", script, 'make test RUN="docker rm a"', pristine.project]
    assert subprocess.check_output(command, cwd=CHECKOUT / "util", env=pristine.env, text=True) == "ask\n"
    modules = (CHECKOUT / "util/vannevar/commands/catalog").rglob("*.py")
    assert [module.name for module in modules if re.search(r"\bPROGRAMS\b", module.read_text())] == ["__init__.py"]
