"""The notation in which command knowledge is written. docs/adding-a-command.md explains it."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict

from vannevar.model.effects import Kind
from vannevar.shell.values import UNKNOWN_OUTPUT, Stream

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from vannevar.commands.engine.call import Call
    from vannevar.commands.engine.matcher import Match

Handler = Callable[["Call"], None]
SecretFinder = Callable[["Match"], Iterable[str]]
Syntax = Literal["short", "getopt", "long"]

NUMERIC = "-NUM"
AFTER_DASHES = "-- run*"  # at the end of `operands`: the words after `--` are a command
_FLAG = re.compile(r"(?P<names>[^=!>]+)(?P<value>=\??)?")
_BUNDLE = re.compile(r"-[^-|*=][^|*=]+")
_NAMES = re.compile(r"[^=!>\s]+")
_EFFECT = re.compile(r"(?:^|, )(?P<verb>adds|becomes) (?P<kind>[a-z-]+)$")
_ROLES = re.compile(r"[a-z-]+\?|[a-z-]+( [a-z-]+)*")


class Option(NamedTuple):
    names: tuple[str, ...]
    roles: tuple[str, ...] = ()  # one for each value it takes
    optional: bool = False  # its value counts only when attached
    adds: Kind | None = None  # an effect besides the command's own
    replaces: Kind | None = None  # an effect in place of the command's own


class Slot(NamedTuple):
    role: str
    repeat: str  # "" for one, "?" for at most one, "*" for any number


class OptionList(NamedTuple):
    """Options as they are written down. Of two with one name, the later of these fields wins."""

    include: Sequence[OptionList] = ()
    flags: str = ""  # those that change nothing of what the command does, packed
    options: Mapping[str, str] = {}  # the others, each with its meaning

    def table(self, syntax: Syntax) -> dict[str, Option]:
        table: dict[str, Option] = {}
        for included in self.include:
            table.update(included.table(syntax))
        table.update(parse_options(self.flags, syntax))
        for names, meaning in self.options.items():
            table.update(_by_name(_option(names, meaning)))
        return table


class Fields(TypedDict, total=False):
    """What an entry may say besides its names and its effect."""

    include: Sequence[OptionList]
    flags: str
    options: Mapping[str, str]
    shared: OptionList  # these hold for its subcommands too
    operands: str
    syntax: Syntax
    options_first: bool  # options end at the first operand
    inert: bool  # no argument, whatever it turns out to be, adds an effect
    help: str  # words that, as the only argument, make it print about itself and stop
    subcommand_help: str  # the same for each subcommand below it that does not say otherwise
    secrets_only: bool  # the entry only says where its secrets are, and the program stays unknown
    prints: Stream
    then: Handler | Sequence[Handler]
    secrets: Sequence[SecretFinder]  # for those that no role can point at, in its subcommands too
    examples: Mapping[str, str]


class Command:
    """One program or subcommand, under any number of names."""

    def __init__(self, names: str, effect: Kind | None = None, **fields: Unpack[Fields]) -> None:
        if unexpected := fields.keys() - Fields.__annotations__.keys():
            raise ValueError(f"{names!r} has the unknown field {min(unexpected)!r}")
        self.names = names
        self.effect = effect
        self.operands = fields.get("operands", "")
        self.runs_after_dashes = self.operands.endswith(AFTER_DASHES)
        self.options_first = fields.get("options_first", False) or "run*" in self.operands.removesuffix(AFTER_DASHES)
        self.inert = fields.get("inert", False)
        self.secrets_only = fields.get("secrets_only", False)
        self.prints = fields.get("prints", UNKNOWN_OUTPUT)
        self.then = _as_one_handler(fields.get("then"))
        self.subcommands: dict[str, Command] = {}
        self.parent: Command | None = None
        self.module = ""  # the catalog module that describes it
        self.described_with = names  # the first of the commands that one entry describes alike
        self._fields = fields

    @cached_property
    def syntax(self) -> Syntax:
        return self._fields.get("syntax", self.parent.syntax if self.parent else "short")

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        words = [word for word in self.operands.split() if word != "--"]
        return tuple(Slot(word[:-1], word[-1]) if word[-1] in "*?" else Slot(word, "") for word in words)

    @cached_property
    def help(self) -> list[str]:
        return self._fields.get("help", self.parent._subcommand_help if self.parent else "").split()

    @cached_property
    def _subcommand_help(self) -> str:
        return self._fields.get("subcommand_help", self.parent._subcommand_help if self.parent else "")

    @cached_property
    def secret_finders(self) -> tuple[SecretFinder, ...]:
        return (*(self.parent.secret_finders if self.parent else ()), *self._fields.get("secrets", ()))

    @cached_property
    def _shared(self) -> dict[str, Option]:
        return self._fields.get("shared", OptionList()).table(self.syntax)

    @cached_property
    def _handed_down(self) -> dict[str, Option]:
        return {**self.parent._handed_down, **self._shared} if self.parent else self._shared

    @cached_property
    def declared(self) -> dict[str, Option]:
        """The options that this entry lists itself."""
        fields = self._fields
        own = OptionList(fields.get("include", ()), fields.get("flags", ""), fields.get("options", {}))
        return {**self._shared, **own.table(self.syntax)}

    @cached_property
    def table(self) -> dict[str, Option]:
        """Every option that it takes, under each of its names."""
        return {**self._handed_down, **self.declared}

    @cached_property
    def families(self) -> list[tuple[str, Option]]:
        """Options written with a final `*`, longest first."""
        found = [(name[:-1], option) for name, option in self.table.items() if name.endswith("*")]
        return sorted(found, key=lambda family: -len(family[0]))

    @cached_property
    def roles(self) -> frozenset[str]:
        """Those of its operands and of its options' values."""
        return frozenset(slot.role for slot in self.slots).union(*(option.roles for option in self.table.values()))

    @cached_property
    def examples(self) -> Mapping[str, str]:
        """An example for the first of several commands described alike holds for each of the others."""
        written = self._fields.get("examples", {})
        if self.described_with == self.names:
            return written
        first, own = self.described_with.partition("|")[0], self.names.partition("|")[0]
        alike = (line for line in written if f"{line} ".startswith(f"{first} "))
        return {own + line.removeprefix(first): written[line] for line in alike}


def parse_options(flags: str, syntax: Syntax) -> dict[str, Option]:
    """The options in a packed list, under each of their names."""
    table = {}
    for word in flags.split():
        flag = _FLAG.fullmatch(word)
        if not flag:
            raise ValueError(f"{word!r} is not a flag; an option with a role or an effect belongs in `options`")
        if syntax != "long" and word != NUMERIC and _BUNDLE.fullmatch(word):
            table.update({f"-{letter}": Option((f"-{letter}",)) for letter in word[1:]})
        else:
            roles = ("text",) if flag["value"] else ()
            table.update(_by_name(Option(tuple(flag["names"].split("|")), roles, optional=flag["value"] == "=?")))
    return table


def _option(names: str, meaning: str) -> Option:
    """Reads a meaning such as `write`, `text?`, `adds discard` or `read, becomes install`."""
    effect = _EFFECT.search(meaning)
    roles = meaning[: effect.start()] if effect else meaning
    if not _NAMES.fullmatch(names):
        raise ValueError(f"{names!r} is not an option's names, such as '-o|--output'")
    if not _ROLES.fullmatch(roles) and (roles or not effect):
        raise ValueError(f"{names} has the meaning {meaning!r}, which is not like 'write' or 'text, adds discard'")
    option = Option(tuple(names.split("|")), tuple(roles.removesuffix("?").split()), optional=roles.endswith("?"))
    if not effect:
        return option
    kind = Kind(effect["kind"])
    return option._replace(adds=kind) if effect["verb"] == "adds" else option._replace(replaces=kind)


def _by_name(written: Option) -> dict[str, Option]:
    """`--[no-]color` stands for the option `--color` and for a flag `--no-color` that means nothing."""
    opposites = [name.replace("[no-]", "no-") for name in written.names if "[no-]" in name]
    if not opposites:
        return dict.fromkeys(written.names, written)
    option = written._replace(names=tuple(name.replace("[no-]", "") for name in written.names))
    return {**dict.fromkeys(option.names, option), **{name: Option((name,)) for name in opposites}}


def _as_one_handler(then: Handler | Sequence[Handler] | None) -> Handler | None:
    return then if then is None or callable(then) else partial(_run_each, then)


def _run_each(handlers: Sequence[Handler], call: Call) -> None:
    for handler in handlers:
        handler(call)


PROGRAMS: dict[str, Command] = {}  # those loaded so far; a handler asks `catalog.describe`


def command(
    names: str, effect: Kind | None = None, *, into: dict[str, Command] = PROGRAMS, **fields: Unpack[Fields]
) -> None:
    """Describe a program, as `"egrep|fgrep"`, or a subcommand of one already described, as `"git stash list|show"`.

    Commas separate commands that are described alike: `"docker ps, docker container ls|list"`.
    """
    paths = [path.strip() for path in names.split(",")]
    for path in paths:
        entry = Command(path, effect, **fields)
        entry.module = _module_being_loaded()
        entry.described_with = paths[0]
        _register(entry, into)


def _register(entry: Command, siblings: dict[str, Command]) -> None:
    *ancestors, own = entry.names.split()
    for name in ancestors:
        if name not in siblings:
            raise ValueError(f"{entry.names!r} is described before {name}")
        entry.parent = siblings[name]
        siblings = entry.parent.subcommands
    for name in own.split("|"):
        if name in siblings:
            raise ValueError(f"{name} is described twice, the second time in {entry.names!r}")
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
