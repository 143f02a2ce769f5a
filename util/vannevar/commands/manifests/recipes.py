"""What the reader of a task file says about one task."""

from __future__ import annotations

from typing import Literal, NamedTuple

from vannevar.shell.values import WORD

# Stands in a body for what the task runner works out by itself. The commands around it can still be read.
UNEXPANDED = WORD


class Recipe(NamedTuple):
    bodies: tuple[str, ...] = ()  # shell programs, each run by a shell of its own
    needs: tuple[str, ...] = ()  # other tasks that run with it
    folder: str = ""
    is_whole: bool = False  # it does nothing but what `bodies` and `needs` say
    takes: Literal["appended", "positional"] = "positional"  # how the user's arguments reach it
    makes_a_file: bool = False  # its name is a path, and says nothing of what it does
