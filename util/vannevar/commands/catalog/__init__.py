"""Command knowledge, in a folder for each ecosystem. A module is loaded when one of its programs is first met."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib import import_module

from vannevar.commands.catalog.index import MODULES
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import PROGRAMS, Command
from vannevar.commands.engine.synonyms import without_version


def describe(program: str) -> Command | None:
    """A program's entry, with all its subcommands; None where what it does is not known."""
    entry = look_up(program)
    return None if entry and entry.secrets_only else entry


def look_up(program: str) -> Command | None:
    """As `describe`, but also an entry that only says where a program's secrets are."""
    name = program if program in MODULES else without_version(program)
    return _loaded(name) if name in MODULES else None


def secrets_in(argv: Sequence[str]) -> tuple[str, ...]:
    """The secrets in a command that is not followed. Its program goes by its name, wherever it lies."""
    entry = look_up(argv[0].rpartition("/")[2])
    return Match(entry, argv[1:]).secrets() if entry else ()


def load() -> dict[str, Command]:
    """Every program."""
    return {name: _loaded(name) for name in MODULES}


@cache
def _loaded(name: str) -> Command:
    # PROGRAMS may already hold the entry without all its subcommands, so each module is asked for. An import waits
    # for another thread that is in the middle of the same one.
    for module in MODULES[name].split():
        import_module(f"{__name__}.{module}")
    return PROGRAMS[name]
