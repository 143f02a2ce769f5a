"""The notation in which command knowledge is written. docs/adding-a-command.md explains it."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from vannevar.model.effects import Kind
from vannevar.shell.values import UNKNOWN_OUTPUT, Stream

if TYPE_CHECKING:
    from vannevar.commands.engine.call import Call

Handler = Callable[["Call"], None]
Syntax = Literal["short", "getopt", "long"]

_OPTION = re.compile(
    r"(?P<names>[^=!>]+)(?P<takes>=(?P<optional>\?)?(?P<roles>[a-z,-]*))?(?:(?P<mark>[!>])(?P<kind>[a-z-]+))?"
)
NUMERIC = "-NUM"


class Option(NamedTuple):
    names: tuple[str, ...]
    roles: tuple[str, ...] = ()  # one for each value it takes
    optional: bool = False  # its value counts only when attached
    adds: Kind | None = None  # an effect besides the command's own
    replaces: Kind | None = None  # an effect in place of the command's own


class Slot(NamedTuple):
    role: str
    repeat: str  # "" for one, "?" for at most one, "*" for any number


class Command:
    """One program or subcommand, under any number of names."""

    def __init__(
        self,
        names: str,
        effect: Kind | None,
        options: str,
        operands: str,
        shared: str,
        syntax: Syntax | None,
        options_first: bool,
        inert: bool,
        prints: Stream,
        then: Handler | None,
        examples: Mapping[str, str],
    ) -> None:
        self.names = names
        self.effect = effect
        self.options = options
        self.operands = operands
        self.shared = shared
        self.inert = inert
        self.prints = prints
        self.then = then
        self.examples = examples
        self.options_first = options_first or "run*" in operands
        self.subcommands: dict[str, Command] = {}
        self.parent: Command | None = None
        self.family = ""  # the catalog module that describes it
        self._syntax = syntax

    @cached_property
    def syntax(self) -> Syntax:
        return self._syntax or (self.parent.syntax if self.parent else "short")

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(Slot(word.rstrip("*?"), word[-1] * (word[-1] in "*?")) for word in self.operands.split())

    @cached_property
    def _inherited(self) -> dict[str, Option]:
        return {**(self.parent._inherited if self.parent else {}), **parse_options(self.shared, self.syntax)}

    @cached_property
    def table(self) -> dict[str, Option]:
        return {**self._inherited, **parse_options(self.options, self.syntax)}

    @cached_property
    def families(self) -> list[tuple[str, Option]]:
        """Options written with a final `*`, longest first."""
        found = [(name[:-1], option) for name, option in self.table.items() if name.endswith("*")]
        return sorted(found, key=lambda family: -len(family[0]))


def parse_options(notation: str, syntax: Syntax) -> dict[str, Option]:
    table = {}
    for word in notation.split():
        match = _OPTION.fullmatch(word)
        if not match:
            raise ValueError(f"{word!r} is not an option's notation")
        names, kind = match["names"], Kind(match["kind"]) if match["kind"] else None
        roles = tuple((match["roles"] or "text").split(",")) if match["takes"] else ()
        adds, replaces = (kind if match["mark"] == "!" else None), (kind if match["mark"] == ">" else None)
        if syntax != "long" and word == names != NUMERIC and re.fullmatch(r"-[^-|*][^|*]+", word):
            table.update({f"-{letter}": Option((f"-{letter}",)) for letter in word[1:]})
            continue
        option = Option(tuple(names.replace("[no-]", "").split("|")), roles, bool(match["optional"]), adds, replaces)
        table.update(dict.fromkeys(option.names, option))
        for name in names.split("|"):
            if "[no-]" in name:
                table[name.replace("[no-]", "no-")] = Option((name.replace("[no-]", "no-"),))
    return table


PROGRAMS: dict[str, Command] = {}  # those loaded so far; a handler asks `catalog.describe`


def command(
    names: str,
    effect: Kind | None = None,
    *,
    options: str = "",
    operands: str = "",
    shared: str = "",
    syntax: Syntax | None = None,
    options_first: bool = False,
    inert: bool = False,
    prints: Stream = UNKNOWN_OUTPUT,
    then: Handler | None = None,
    examples: Mapping[str, str] | None = None,
) -> None:
    """Describe a program, as `"egrep|fgrep"`, or a subcommand of one already described, as `"git stash list|show"`."""
    entry = Command(
        names, effect, options, operands, shared, syntax, options_first, inert, prints, then, examples or {}
    )
    entry.family = _module_being_loaded()
    *path, own = names.split()
    siblings = PROGRAMS
    for name in path:
        entry.parent = siblings[name]
        siblings = entry.parent.subcommands
    for name in own.split("|"):
        if name in siblings:
            raise ValueError(f"{name} is described twice, the second time in {names!r}")
        siblings[name] = entry


def _module_being_loaded() -> str:
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return str(frame.f_globals["__name__"]).partition(".catalog.")[2]


def described_commands(siblings: Mapping[str, Command]) -> Iterator[Command]:
    """Every entry once, each followed by its subcommands."""
    for entry in dict.fromkeys(siblings.values()):
        yield entry
        yield from described_commands(entry.subcommands)
