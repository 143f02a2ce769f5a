"""No rule that is offered for a mild use of a command approves a hazardous use of it."""

import pytest

from vannevar.commands import catalog
from vannevar.commands.engine.notation import described_commands

NEIGHBOURS = {
    "kubectl delete pod web": ("kubectl delete pod --all -A", "kubectl delete pod,pvc web"),
    "kubectl apply -f a.yaml": ("kubectl apply -f https://example.net/a.yaml",),
    "kubectl set image deploy/web web=shop": ("kubectl set env deploy/web --list",),
    "kill 4711": ("kill -9 0", "kill -9 -1"),
}


def variations(entry):
    """An operand, alone and with each option."""
    yield "a"
    for option in dict.fromkeys(entry.table.values()):
        yield " ".join(["a", option.names[0], *("b" for _ in option.roles)])


def offered_prefixes(box, name):
    verdicts = (box.bash(name + operand) for operand in ("", " a"))
    fixes = {verdict.cause.fix for verdict in verdicts if verdict.cause and not verdict.hazard}
    return [fix.value for fix in fixes if fix and fix.value.endswith(":*")]


def test_across_the_catalog(pristine):
    opened, offers = [], 0
    for entry in described_commands(catalog.load()):
        name = entry.names.partition("|")[0]
        if patterns := offered_prefixes(pristine, name):
            offers += 1
            hazards = (command for words in variations(entry) if pristine.bash(command := f"{name} {words}").hazard)
            opened += (c for c in hazards if pristine.bash(c, settings={"bashCommands": patterns}).decision == "allow")
    assert offers > 100
    assert not opened, "\n".join(opened)


@pytest.mark.parametrize("mild", NEIGHBOURS)
def test_telling_operands(pristine, mild):
    fix = pristine.bash(mild).cause.fix
    settings = {fix.key: [fix.value]}
    assert pristine.bash(mild, settings=settings).decision == "allow"
    for command in NEIGHBOURS[mild]:
        assert pristine.bash(command, settings=settings).decision == "ask", command
