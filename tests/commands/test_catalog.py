"""The notation, the index, and what every entry must keep to."""

import json
import re
import subprocess
import sys

import pytest

from support.sandbox import CHECKOUT
from vannevar.commands import catalog
from vannevar.commands.engine.notation import Option, OptionList, command, described_commands
from vannevar.commands.engine.roles import ROLES
from vannevar.model.effects import Kind

ENTRIES = list(described_commands(catalog.load()))
CATALOG = CHECKOUT / "util/vannevar/commands/catalog"

_PRELUDE = """
import sys
from vannevar.commands import catalog
from vannevar.commands.catalog.index import MODULES
from vannevar.commands.engine.notation import PROGRAMS, described_commands

def loaded():
    return sorted(name for name in sys.modules if name.startswith("vannevar.commands.catalog.") and name.count(".") > 3)

def unload():
    for name in loaded():
        folder, _, module = name.rpartition(".")
        delattr(sys.modules[folder], module)
        del sys.modules[name]
    PROGRAMS.clear()
    catalog._loaded.cache_clear()

def size(program):
    return len(list(described_commands(catalog.look_up(program).subcommands)))
"""


def in_a_new_process(script):
    return subprocess.check_output([sys.executable, "-c", _PRELUDE + script], cwd=CHECKOUT / "util", text=True)


def test_the_index_is_current():
    fresh = in_a_new_process("from vannevar.commands.engine import indexer; print(indexer.index_source(), end='')")
    assert (CATALOG / "index.py").read_text() == fresh, "run: python -m vannevar.commands.engine.indexer"


def test_an_unknown_program_loads_no_module():
    assert in_a_new_process("print(catalog.describe('frobnicate'), loaded())") == "None []\n"


def test_a_program_is_whole_when_it_is_the_first_to_be_loaded():
    script = """
catalog.load()
whole = {program: size(program) for program in {modules: name for name, modules in MODULES.items()}.values()}
for program, expected in whole.items():
    unload()
    assert size(program) == expected, program
print(len(whole))
"""
    assert int(in_a_new_process(script)) > 50


def test_threads_that_load_at_once_each_see_whole_programs():
    script = """
from concurrent.futures import ThreadPoolExecutor
programs = "git cp gh docker docker-compose npm corepack yarn cargo cross uv mypy".split() * 2
expected = list(map(size, programs))
sys.setswitchinterval(1e-5)
for _ in range(3):
    unload()
    with ThreadPoolExecutor(len(programs)) as pool:
        print(list(pool.map(size, programs)) == expected)
"""
    assert in_a_new_process(script).split() == ["True"] * 3


def test_no_module_looks_at_what_has_loaded_or_adds_a_role():
    assert [file.name for file in CATALOG.glob("*/*.py") if re.search(r"\b(PROGRAMS|ROLES)\b", file.read_text())] == []


def test_each_entry_names_only_roles_that_exist():
    assert [entry.names for entry in ENTRIES if not entry.roles <= ROLES.keys()] == []


def test_operands_that_are_left_to_a_handler_have_one():
    assert [entry.names for entry in ENTRIES if "own" in entry.operands and not entry.then] == []


def test_each_handler_has_an_example():
    def handlers(entry):
        return entry.then.args[0] if hasattr(entry.then, "args") else [entry.then]

    shown = {handler for entry in ENTRIES if entry.examples or entry.subcommands for handler in handlers(entry)}
    assert [entry.names for entry in ENTRIES if entry.then and not shown.issuperset(handlers(entry))] == []


@pytest.mark.parametrize(
    ("meaning", "expected"),
    [
        ("write", {"roles": ("write",)}),
        ("write?", {"roles": ("write",), "optional": True}),
        ("text read", {"roles": ("text", "read")}),
        ("adds discard", {"adds": Kind.DISCARD}),
        ("read, becomes install", {"roles": ("read",), "replaces": Kind.INSTALL}),
    ],
)
def test_the_meaning_of_an_option(meaning, expected):
    option = Option(("-o", "--out"), **expected)
    assert OptionList(options={"-o|--out": meaning}).table("short") == {"-o": option, "--out": option}


@pytest.mark.parametrize(
    ("listed", "named"),
    [
        (OptionList(flags="-o=write"), "-o=write"),
        (OptionList(flags="--force!discard"), "--force!discard"),
        (OptionList(options={"-o=": "write"}), "-o="),
        (OptionList(options={"-o": ""}), "-o"),
        (OptionList(options={"-o": "adds discard, write"}), "-o"),
        (OptionList(options={"-o": "adds trouble"}), "trouble"),
    ],
)
def test_a_mistake_in_an_option_is_named(listed, named):
    with pytest.raises(ValueError, match=re.escape(named)):
        listed.table("short")


def test_an_entry_without_a_handler_is_plain_json():
    tools = {}
    command("ship", into=tools, **json.loads('{"flags": "-qv", "help": "--help"}'))
    command("ship up|push, ship down", Kind.REMOTE_WRITE, into=tools, **json.loads('{"options": {"-o": "write"}}'))
    assert sorted(tools["ship"].table) == ["-q", "-v"]
    assert [entry.table["-o"].roles for entry in tools["ship"].subcommands.values()] == [("write",)] * 3
    assert catalog.describe("ship") is None


@pytest.mark.parametrize(
    "command", ["git --version", "git stash drop --help", "docker volume prune --help", "uv -h", "changeset --help"]
)
def test_help_that_is_known_to_be_harmless_is_approved(pristine, command):
    assert pristine.bash(command).decision == "allow"


@pytest.mark.parametrize(
    "command",
    [
        "husky --version",
        "simple-git-hooks --help",
        "changeset publish --help",
        "adb reboot --help",
        "shutdown --help",
        "git push origin --help",
        "git -C .. push --help",
    ],
)
def test_other_help_counts_as_the_command(pristine, command):
    assert pristine.bash(command).decision == "ask"
