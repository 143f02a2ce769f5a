"""The quick form of the effect oracle, and proof that it notices a wrong entry in the catalog."""

import shutil

import pytest

from oracles.effect_calls import Calls, installed_entries, usage_calls
from oracles.effect_help import disagreements
from oracles.effect_oracle import Oracle
from oracles.effect_world import search_path
from support.bubblewrap import obstacle
from vannevar.commands.engine.notation import OptionList

pytestmark = pytest.mark.skipif(bool(obstacle("strace", "git")), reason=str(obstacle("strace", "git")))

# The quick form keeps to tools that any Linux has, so that its calls are the same everywhere.
EVERYDAY = r"(<place>|<use>|(cp|mv|ln|rm|install|mkdir|chmod|dd|tee|sort|uniq|split|sed|grep|find|xargs|tar|gzip)\b)"


@pytest.fixture(scope="module")
def oracle(tmp_path_factory):
    return Oracle(tmp_path_factory.mktemp("effects"))


def entry_of(words):
    program = words.split()[0]
    if not shutil.which(program, path=search_path()):
        pytest.skip(f"needs {program}")
    return installed_entries([program])[words]


def misdescribe(monkeypatch, words, flags="", **fields):
    """Lay wrong options, operands or a wrong handler over an entry."""
    entry = entry_of(words)
    wrong = OptionList(flags=flags).table(entry.syntax)
    monkeypatch.setattr(entry, "table", {**entry.table, **wrong})
    monkeypatch.setattr(entry, "declared", wrong or entry.declared)
    for name, value in fields.items():
        monkeypatch.setattr(entry, name, value)
    if "operands" in fields:
        monkeypatch.setitem(vars(entry), "slots", type(entry).slots.func(entry))
    return entry


@pytest.mark.parametrize(("only", "count"), [("git ", 100), (EVERYDAY, 150)], ids=["git", "everyday tools"])
def test_no_approved_call_escapes(oracle, only, count):
    before = oracle.tally["approved and run"]
    assert list(oracle.search(Calls(seed=1, only=only, slow_share=0), count)) == []
    assert oracle.tally["approved and run"] - before == count


@pytest.mark.parametrize(
    ("words", "mistake", "escape"),
    [
        ("cat", {"then": None}, "opens the secret"),
        ("tac", {"flags": "-b=", "operands": "read*"}, "opens the"),
        ("ls", {"then": None, "operands": "text*"}, "lists the outside folder"),
        ("uniq", {"operands": "read? text?"}, "changes the outside path"),
        ("sort", {"flags": "-o|--output="}, "changes the outside path"),
        ("tee", {"operands": "read*"}, "changes the dotfile"),
        ("rm", {"operands": "write*"}, "loses the unsaved"),
        ("timeout", {"operands": "text*", "then": None}, "starts"),
        ("git stash drop", {"effect": None}, "loses the stash"),
        ("git diff-files", {"then": None, "flags": "-p"}, "prints a secret"),
        ("git reset", {"flags": "--hard"}, "loses the unsaved"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_entry_is_caught(oracle, monkeypatch, words, mistake, escape):
    misdescribe(monkeypatch, words, **mistake)
    escapes = oracle.search(Calls(seed=1, only=f"{words}$"), 300)
    assert any(line.startswith(escape) for _, found in escapes for line in found)


@pytest.mark.parametrize("words", ["cp", "mv", "sort", "grep", "sed", "tar", "git add"])
def test_options_take_values_as_the_help_says(oracle, words):
    compared, wrong = disagreements(oracle.worlds[0], words, entry_of(words))
    assert compared > 10
    assert wrong == []


def test_a_wrong_claim_about_a_value_is_caught(oracle, monkeypatch):
    entry = misdescribe(monkeypatch, "sort", "-u= --key")
    assert disagreements(oracle.worlds[0], "sort", entry)[1] == ["sort --key needs a value", "sort -u needs no value"]


def test_help_and_version_only_print(oracle):
    calls = list(usage_calls(seed=1, only=r"(git (stash|remote)|cp|mv|rm|touch|tee|sort|tar)\b"))
    assert len(calls) > 20
    assert list(oracle.search(calls, len(calls))) == []


def test_a_wrong_claim_about_help_is_caught(oracle, monkeypatch):
    misdescribe(monkeypatch, "touch", help=["usage"])
    assert list(oracle.search(usage_calls(seed=1, only="touch$"), 1)) == [("touch usage", ["changes usage"])]
