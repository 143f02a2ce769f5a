"""What each variable may hold at the point that is being read."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager

from vannevar.commands.languages.python.values import NOTHING, Heap, Ref, Value, one

_BUILTINS = frozenset(dir(builtins)).union("copyright credits execfile exit help license quit".split()) - {"_"}
_SHARED = "shared"


class Scope:
    """A module, function or comprehension. The heap has every value ever assigned in it, under its node."""

    def __init__(self, heap: Heap, node: ast.AST, shared: Collection[str], parent: Scope | None = None) -> None:
        self._heap = heap
        self._node = node
        self._shared = shared  # names that other scopes may assign: global, nonlocal, or set by `:=`
        self._parent = parent
        self._regions: list[Hashable] = [node]
        self.variables: dict[str, Value] = {}

    def inner(self, node: ast.AST) -> Scope:
        return Scope(self._heap, node, self._shared, self)

    def unassigned(self, name: str) -> Value:
        is_builtin = name in _BUILTINS and (self._parent is None or name in self._shared)
        return one(Ref(f"builtins.{name}")) if is_builtin else NOTHING

    def get(self, name: str) -> Value:
        if name in self._shared:
            return self._heap.get(_SHARED, name) | self.unassigned(name)
        if name in self.variables or not self._parent:
            return self.variables.get(name, self.unassigned(name))
        runs_at_once = isinstance(self._node, (ast.ListComp, ast.SetComp, ast.DictComp))
        return self._parent.get(name) if runs_at_once else self._parent._at_any_time(name)

    def _at_any_time(self, name: str) -> Value:
        value = self._heap.get(self._node, name)
        return value | self.unassigned(name) if value or not self._parent else self._parent._at_any_time(name)

    def set(self, name: str, value: Value) -> None:
        self.variables[name] = value
        for region in [_SHARED] if name in self._shared else self._regions:
            self._heap.grow(region, name, value)

    def merge(self, other: dict[str, Value]) -> None:
        """Join the variables of another way to reach this point."""
        for name in {*other, *self.variables}:
            mine, theirs = self.variables.get(name), other.get(name)
            if mine is not theirs:
                absent = self.unassigned(name)
                self.variables[name] = (absent if mine is None else mine) | (absent if theirs is None else theirs)

    @contextmanager
    def region(self, node: ast.AST) -> Iterator[Callable[[], None]]:
        """A loop or a `try`, which may be left at any point. Yields the means to go on from any such point."""
        before, owner = dict(self.variables), (node, "region")

        def resume() -> None:
            self.variables = dict(before)
            self.merge({**before, **{str(name): value for name, value in self._heap.cells(owner).items()}})

        self._regions.append(owner)
        yield resume
        self._regions.pop()
        resume()
