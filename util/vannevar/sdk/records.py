"""What a guard hands to the program's own callbacks."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from vannevar.model.verdict import Verdict


class Question(NamedTuple):
    """A call that needs a person's yes or no."""

    tool_name: str
    tool_input: Mapping[str, Any]
    reason: str
    verdict: Verdict


class Outcome(NamedTuple):
    """The last word on a call."""

    tool_name: str
    tool_input: Mapping[str, Any]  # as the model sent it
    allowed: bool
    reason: str
    verdict: Verdict  # with every effect of the call
    redirected_to: str | None = None
    asked: bool = False
