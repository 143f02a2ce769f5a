"""A door is a way in which a rule approves more than it seems to. These are the ones that need no further probe."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vannevar.commands import catalog
from vannevar.commands.engine.notation import Command
from vannevar.model.effects import Analysis, Effect, Invocation, Kind
from vannevar.policy.advice.probes import ANYTHING, entry_of, kinds
from vannevar.policy.advice.words import VERBS
from vannevar.policy.patterns import body_runner
from vannevar.policy.ruling import HAZARDS
from vannevar.policy.wording import DESCRIPTIONS

ANY_HOST = f"{ANYTHING}.example"
RUNS_CHOSEN_CODE = "can run any script, task or code"
# With one of these, the handler of a client such as curl or psql decides whether the request writes.
_SHAPES_A_REQUEST = frozenset({"--request", "--method", "--command", "--execute"})
HARMS = {
    **{kind: DESCRIPTIONS[kind] for kind in (*HAZARDS, Kind.REMOTE_WRITE)},
    Kind.DELETE: "can delete unsaved work",
    Kind.REPLACE: "can overwrite unsaved work",
}


class Door(NamedTuple):
    reason: str  # a verb phrase
    is_certain: bool = True  # otherwise it only cannot be ruled out
    is_by_subcommand: bool = False  # a longer prefix may leave that subcommand out
    is_by_operand: bool = False  # the next word picks what runs, so a prefix that names it may be narrow


CHOOSES_CODE = Door(RUNS_CHOSEN_CODE, is_by_operand=True)
SENDS_ANYWHERE = Door("can send anything to any machine")
EVERY_SUBCOMMAND = Door("covers every subcommand", is_certain=False, is_by_subcommand=True)
UNKNOWN_PROGRAM = Door("is a program that Vannevar does not know", is_certain=False, is_by_operand=True)


def is_a_program(word: str) -> bool:
    return word not in VERBS and catalog.describe(word) is not None


def most_certain(doors: Iterator[Door]) -> Door | None:
    """A certain door if there is one."""
    doubtful = None
    for door in doors:
        if door.is_certain:
            return door
        doubtful = doubtful or door
    return doubtful


def harms(effects: Iterable[Effect], reasons: dict[Kind, str]) -> Iterator[Door]:
    return (Door(reasons[effect.kind]) for effect in effects if effect.kind in reasons and not effect.guess)


def told_by_name(telling: frozenset[str], words: Iterable[str]) -> Iterator[Door]:
    for word in sorted(telling.intersection(words)):
        yield Door(f"is unknown to Vannevar, and `{word}` may do anything", is_certain=False)


def goes_anywhere(effect: Effect) -> bool:
    return effect.destination is not None and effect.destination.host == ANY_HOST and not effect.destination.on_forge


def has_body(analysis: Analysis) -> bool:
    return any(map(body_runner, analysis.invocations))


def handed_on(inner: Invocation, probed: Analysis) -> Iterator[Door]:
    """A pattern that names a script approves all that its body does, so here every option of the command counts."""
    entry = entry_of(inner)
    if not entry:
        return
    does = kinds(probed, inner)
    by_option = {kind for option in entry.table.values() for kind in (option.adds, option.replaces)}
    if does & {*HARMS, Kind.INSTALL, Kind.GIT_REWRITE, Kind.UNKNOWN} or by_option & HARMS.keys():
        yield Door(f"hands its arguments to `{' '.join(inner.head)}`", is_by_operand=True)


def writes_by_option(entry: Command, is_remote: bool) -> Iterator[Door]:
    """A pattern need not spell an option that turns a command into a remote write."""
    for name, option in entry.table.items():
        if Kind.REMOTE_WRITE in (option.adds, option.replaces) or (is_remote and name in _SHAPES_A_REQUEST):
            yield Door(f"with {name} {DESCRIPTIONS[Kind.REMOTE_WRITE]}")


def takes_code(entry: Command) -> bool:
    """Whether a word that is not understood may be a program, and not just one operand too many."""
    return entry.then is not None and entry.effect is None


def chosen_code(bare: Analysis, probed: Analysis) -> Iterator[Door]:
    """An operand picks the script or task if it brings an effect of running one, or changes which."""
    before, after = (Counter(e.task for e in each.effects if e.kind is Kind.RUN_PROJECT) for each in (bare, probed))
    if after - before:
        yield CHOOSES_CODE
