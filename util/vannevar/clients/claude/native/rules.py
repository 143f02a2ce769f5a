"""The permission rules of all the client's settings files, ready for matching."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from vannevar.clients.claude.settings import ClientFile, NativeRule

Behaviour = Literal["allow", "ask", "deny"]
BEHAVIOURS: tuple[Behaviour, ...] = ("deny", "ask", "allow")


class Rule(NamedTuple):
    behaviour: Behaviour
    text: str  # as written
    pattern: NativeRule
    file: ClientFile


class Rules:
    def __init__(self, files: Sequence[ClientFile]) -> None:
        self.files = files
        self.all = [
            Rule(behaviour, text, NativeRule.parse(text), file)
            for file in files
            for behaviour in BEHAVIOURS
            for text in file.permissions(behaviour)
        ]
        self._by_tool: dict[tuple[Behaviour, str], list[Rule]] = {}
        # Saved rules run into the thousands, so they are looked up by their program wherever they name one.
        self._by_program: dict[tuple[Behaviour, str], list[Rule]] = {}
        for rule in self.all:
            self._by_tool.setdefault((rule.behaviour, rule.pattern.tool), []).append(rule)
            if rule.pattern.tool == "Bash":
                self._by_program.setdefault((rule.behaviour, _program(rule.pattern)), []).append(rule)

    def with_allowed(self, texts: Iterable[str]) -> Rules:
        added = ClientFile("local", "the suggestions", b"", {"permissions": {"allow": list(texts)}})
        return Rules([*self.files, added])

    def of(self, behaviour: Behaviour, tool: str = "Bash") -> list[Rule]:
        return self._by_tool.get((behaviour, tool), [])

    def blanket(self, behaviour: Behaviour) -> Rule | None:
        """A rule for the whole Bash tool."""
        return next((rule for rule in self._by_program.get((behaviour, ""), ()) if rule.pattern.body is None), None)

    def matching(self, behaviour: Behaviour, texts: Iterable[str]) -> Iterator[Rule]:
        for text in texts:
            for program in {"", _first_word(text)}:
                for rule in self._by_program.get((behaviour, program), ()):
                    if rule.pattern.covers_command(text):
                        yield rule

    def first(self, behaviour: Behaviour, texts: Iterable[str]) -> Rule | None:
        return next(self.matching(behaviour, texts), None)


def _first_word(text: str) -> str:
    return "".join(text.split(maxsplit=1)[:1])


def _program(pattern: NativeRule) -> str:
    """The first word of every command that a rule matches; empty if that can vary."""
    shape = pattern.shapes()[0]
    return _first_word(shape[0]) if len(shape) == 1 or " " in shape[0] else ""
