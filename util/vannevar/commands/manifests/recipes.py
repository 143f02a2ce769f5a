"""What the reader of a task file says about one task."""

from __future__ import annotations

import re
import shlex
from typing import Generic, Literal, NamedTuple, TypeVar

from vannevar.commands.manifests.readings import UNEXPANDED

Passed = TypeVar("Passed")

_INLINE_OPTIONS = {"python": "-c", "node": "-e", "bun": "-e", "ruby": "-e", "perl": "-e"}
_INTERPRETER = re.compile(rf"(?<![^\s/])((?:ba|da|z)?sh|{'|'.join(_INLINE_OPTIONS)})[\d.]*(?!\S)")


class Recipe(NamedTuple):
    bodies: tuple[str, ...] = ()  # shell programs, each run by a shell of its own
    needs: tuple[str, ...] = ()  # other tasks that run with it
    folder: str = ""
    is_whole: bool = False  # it does nothing but what `bodies` and `needs` say
    takes: Literal["appended", "positional"] = "positional"  # how the user's arguments reach it
    makes_a_file: bool = False  # its name is a path, and says nothing of what it does


class TaskCalls(Generic[Passed]):
    """One task may be called with different values. Each such call gets a label of its own for `Recipe.needs`."""

    def __init__(self) -> None:
        self._passed: dict[str, list[Passed]] = {}

    def label(self, name: str, passed: Passed) -> str:
        earlier = self._passed.setdefault(name, [])
        if passed not in earlier:
            earlier.append(passed)
        return f"{name} #{earlier.index(passed) + 1}"

    def lookup(self, label: str) -> tuple[str, Passed | None]:
        name, _, number = label.rpartition(" #")
        return (name, self._passed[name][int(number) - 1]) if name in self._passed else (label, None)


def as_shell(script: str, interpreter: str = "sh") -> str:
    """A shell program that does what a script does. A `#!` line overrules `interpreter`."""
    if script.lstrip().startswith("#!"):
        interpreter = script.lstrip()[2:].partition("\n")[0]
    language = _INTERPRETER.search(interpreter)
    if not language:
        return UNEXPANDED
    option = _INLINE_OPTIONS.get(language[1])
    return shlex.join([language[1], option, script]) if option else script
