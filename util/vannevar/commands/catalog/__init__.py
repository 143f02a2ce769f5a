"""Command knowledge, in a folder for each ecosystem."""

from __future__ import annotations

import importlib
import os
import threading

from vannevar.commands.engine.notation import PROGRAMS, Command
from vannevar.commands.engine.synonyms import without_version

_LOADING = threading.Lock()  # no thread may see a program before all its subcommands are there


def describe(program: str) -> Command | None:
    load()
    return PROGRAMS.get(program) or PROGRAMS.get(without_version(program))


def load() -> dict[str, Command]:
    """Every program."""
    with _LOADING:
        if not PROGRAMS:
            root = os.path.dirname(__file__)
            for folder, _, files in sorted(os.walk(root)):
                for file in sorted(file for file in files if file.endswith(".py") and not file.startswith("_")):
                    importlib.import_module(f"{__name__}.{os.path.basename(folder)}.{file[:-3]}")
    return PROGRAMS
