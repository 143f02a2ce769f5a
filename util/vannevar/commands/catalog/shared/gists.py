"""For commands that ask, and whose plain uses one rule can cover. docs/adding-a-command.md says how to word a gist."""

from __future__ import annotations

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import Handler
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import is_known, shown


def record_gist(call: Call, gist: str, detail: str, kind: Kind | None = None) -> None:
    """Record the command's own effect. What its options and files add is not covered by the rule."""
    call.record(Effect(kind or call.effect or Kind.UNKNOWN, call.origin, detail, gist=tuple(gist.split(" "))))
    call.effect = None


def has_gist(gist: str, detail: str) -> Handler:
    return lambda call: record_gist(call, gist, detail)


def beyond_gist(call: Call, word: str, why: str) -> None:
    """A word makes the command do what cannot be followed, so only a pattern that spells it approves that."""
    detail = f"has {shown(word)}, which {why}"
    call.record(Effect(Kind.UNKNOWN, call.origin, detail, option=(word,), beyond_patterns=not is_known(word)))


def takes_a_program_from_its_input(call: Call) -> None:
    despite_gist(call, "follows what its input says")


def despite_gist(call: Call, detail: str) -> None:
    """The rule for a gist also matches those very words as a command. This is for where they alone do more."""
    call.record(Effect(Kind.UNKNOWN, call.origin, detail, beyond_patterns=True))
