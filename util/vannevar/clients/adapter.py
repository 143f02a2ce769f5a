"""What a client's adapter provides, and the checks on a payload's fields that all adapters share."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vannevar.decision import Situation
from vannevar.host import Host
from vannevar.log import LoggedCall
from vannevar.model.request import BadInput, Request
from vannevar.model.verdict import Verdict
from vannevar.shell.values import is_known

Fields = Mapping[str, object]


class Call(NamedTuple):
    """One tool call, as its adapter has read it."""

    request: Request
    situation: Situation
    logged: LoggedCall
    precedes_run: bool = True  # this is the call's one event at which to save what it may destroy


class Adapter(ABC):
    """Serves one hook call. `arguments` are the hook command's own, and `payload` is empty if it was unreadable."""

    def __init__(self, arguments: Sequence[str], payload: Fields) -> None:
        self.arguments = arguments
        self.payload = payload

    @abstractmethod
    def read(self, host: Host, started_in: str) -> Call | None:
        """None for an event that needs no verdict. Raises BadInput. `started_in` is the hook's own directory."""

    @abstractmethod
    def answer(self, verdict: Verdict, call: Call | None) -> Fields | None:
        """The JSON that the client expects; None for no output. There is no call if `read` gave none or failed."""

    def can_prompt(self) -> bool:
        """Whether a verdict of "ask" reaches a person."""
        return True

    def deliverable(self, verdict: Verdict, call: Call) -> Verdict:
        """The verdict as far as this client can carry it out, which is what is answered and logged."""
        return verdict


def text_field(fields: Fields, name: str, default: str | None = None) -> str:
    value = fields.get(name)
    if value in (None, "") and default is not None:
        return default
    if not isinstance(value, str) or not value.strip():
        raise BadInput(f'"{name}" is missing, empty or not text')
    if "\0" in value or not is_known(value):
        raise BadInput(f'"{name}" holds a NUL or a broken character')
    return value


def working_directory(payload: Fields, started_in: str) -> str:
    cwd = os.path.join(started_in, text_field(payload, "cwd") if "cwd" in payload else ".")
    if not os.path.isabs(cwd):
        raise BadInput("the working directory does not exist")
    return os.path.abspath(cwd)
