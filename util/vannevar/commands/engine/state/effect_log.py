"""The effects and commands of one call, in order. Nothing is ever taken out or changed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from vannevar.model.effects import READING_KINDS, Analysis, Check, Effect, Invocation, Kind


class EffectLog:
    def __init__(self) -> None:
        self._effects: list[Effect] = []
        self._invocations: list[Invocation] = []
        self.kinds: set[Kind] = set()  # of the effects so far
        self._checks: tuple[Check, ...] = ()
        self._last_change: dict[str | None, Kind] = {}

    def __len__(self) -> int:
        return len(self._effects)

    def add(self, effect: Effect) -> None:
        self._effects.append(effect._replace(checks=self._checks) if self._checks else effect)
        self.kinds.add(effect.kind)
        if effect.kind not in READING_KINDS:
            self._last_change[effect.path] = effect.kind

    def add_invocation(self, invocation: Invocation) -> None:
        self._invocations.append(invocation)

    @contextmanager
    def through(self, check: Check) -> Iterator[None]:
        """Mark what is added inside the block as coming through this task."""
        outer, self._checks = self._checks, (*self._checks, check)
        yield
        self._checks = outer

    def since(self, length: int) -> list[Effect]:
        """What was added after the log had this length."""
        return self._effects[length:]

    def last_read(self) -> str | None:
        return next((effect.path for effect in reversed(self._effects) if effect.kind is Kind.READ), None)

    def last_change(self, path: str) -> Kind | None:
        return self._last_change.get(path)

    def last_invocations(self, count: int) -> list[Invocation]:
        return self._invocations[-count:]

    def analysis(self, failure: Exception | None = None) -> Analysis:
        return Analysis(tuple(self._effects), tuple(self._invocations), failure)
