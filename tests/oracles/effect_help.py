"""Compares the catalog's claims about which options take a value with each installed tool's own help.

    PYTHONPATH=util:tests python -m oracles.effect_help

Either mistake shifts the words that follow into the wrong roles.
"""

import re
import sys
import tempfile

from oracles.effect_calls import installed_entries
from oracles.effect_world import World
from support.bubblewrap import obstacle
from vannevar.commands.engine.notation import NUMERIC

_VALUE = r"(?:\[?<[^>]+>\S*|[A-Z][A-Z_:|.-]*\S*|\{[^}]+\}|\([^)]+\|[^)]+\))"
_SPELLING = re.compile(
    rf"(?P<name>--?\w[\w-]*)(?:\.\.\.)?(?:(?P<value>=[^\s,]+| {_VALUE})| ?\[[^\]]*\]+\S*)?(?:, ?| \| |$)"
)
_WANTS_A_VALUE = re.compile(
    rb"requires? (an? |\d )?(\w+ )?(arg|value|param)|value is required|expected (one|\d+|at least one) arg"
    rb"|takes (one|an?|two) (arg|param|value)|(missing|needs an?) (\w+ )?(arg|value|filename|path)"
    rb"|argument to .* missing|takes one|but none was",
    re.IGNORECASE,
)


_EXPLAINED = {
    "git tag --points-at",  # takes the next word if there is one, and so never asks for it
    "dpkg -f",  # these two share an entry with a tool that does take a value, and it is checked as a path
    "llvm-objdump -m",
}


def documented(text):
    """For each option that the help lists, whether it needs a value, which may then be the next word."""
    found = {}
    for line in re.findall(r"^ {1,8}(-\S.*?)(?:\s{2}|\t|$)", text.replace("[no-]", ""), re.MULTILINE):
        spellings = list(_SPELLING.finditer(line))
        if "".join(spelling[0] for spelling in spellings) == line:
            for spelling in spellings:
                found.setdefault(spelling["name"], set()).add(any(other["value"] for other in spellings))
    return {name: needs.pop() for name, needs in found.items() if len(needs) == 1}


def _printed(world, command):
    """What the command prints; None if it is not approved."""
    if world.bash(command).decision != "allow":
        return None
    try:
        return world.shell(command, seconds=10)[0]
    finally:
        world.restore()


def disagreements(world, words, entry):
    """How many options could be compared, and those on which the catalog and the tool differ.

    Where the help is silent or seems to differ, the tool is given the option alone, to see if it asks for a value.
    """
    text = _printed(world, f"{words} {'-h' if words.startswith('git ') else '--help'}")
    if text is None and words.startswith("git "):
        text = b""
    listed = documented(text.decode(errors="replace")) if text else {}
    compared, wrong = 0, []
    for name, option in entry.table.items() if text is not None else ():
        claim = bool(option.roles) and not option.optional
        truth = listed.get(name)
        if truth != claim and (name in listed or words.startswith("git ")) and name != NUMERIC:
            answer = _printed(world, f"{words} {name}")
            is_refused = answer is None or re.search(
                rb"(?i)unknown|unrecognized|invalid option|ambiguous|\Ausage", answer
            )
            truth = None if is_refused else bool(_WANTS_A_VALUE.search(answer))
        compared += truth is not None
        if truth not in (None, claim) and f"{words} {name}" not in _EXPLAINED:
            wrong.append(f"{words} {name} {'needs a value' if truth else 'needs no value'}")
    return compared, wrong


def _has_roles(entry):
    """Whether it matters which word is which."""
    roles = {slot.role for slot in entry.slots}.union(*(option.roles for option in entry.table.values()))
    return bool(entry.table) and bool(entry.then or roles - {"text"})


def main():
    if reason := obstacle("git"):
        sys.exit(reason)
    with tempfile.TemporaryDirectory() as folder:
        world = World(folder)
        entries = installed_entries(sys.argv[1:]).items()
        # An entry's subcommands go by several names, and npm's help has no table.
        distinct = {(words.split()[0], entry): words for words, entry in entries if _has_roles(entry)}
        results = [disagreements(world, words, e) for (name, e), words in distinct.items() if name != "npm"]
    wrong = [line for _, lines in results for line in lines]
    compared = [count for count, _ in results if count]
    print(*wrong, f"{sum(compared)} options of {len(compared)} commands compared, {len(wrong)} differ", sep="\n")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
