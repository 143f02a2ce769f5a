"""The variables that a program reads from its environment, and those that it sets."""

from __future__ import annotations

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.variables import meaning
from vannevar.commands.languages.python.texts import combined, text_of
from vannevar.commands.languages.python.values import DATA, NOTHING, Arguments, Container, Heap, Value, one, union
from vannevar.shell.state import inherited
from vannevar.shell.values import SECRET, is_known

_SET = "environment"  # under this owner the heap has what the program gives each variable


class Environment:
    def __init__(self, call: Call, heap: Heap) -> None:
        self._call = call
        self._heap = heap
        self.shows_secrets = False
        self.assigned: dict[tuple[str, str], None] = {}

    def get(self, names: Value, default: Value = NOTHING) -> Value:
        values, state = [default], self._call.context.state
        for name in map(text_of, names):
            is_set = name in state.exported and name in state.variables
            texts = self._call.variable(name) if is_set else [inherited(name)[0][0]]
            self.shows_secrets |= SECRET in "".join(texts)
            values += [combined(str, frozenset(texts), holes=True), self._heap.get(_SET, name)]
        return union(values)

    def set(self, names: Value, values: Value) -> Value:
        """It counts as `NAME=value` before the command would, but only where that changes nothing about what runs."""
        from vannevar.commands import stages  # few programs set a variable

        for name in sorted(map(text_of, names)):
            self._heap.grow(_SET, name, values)
            for value in sorted(map(text_of, values)):
                if not is_known(name + value) or meaning(name, value, True) != "harmless" or stages.is_live(value):
                    self._heap.refuse(f"sets the variable {name}")
                else:
                    self.assigned[name, value] = None
        return DATA

    def update(self, arguments: Arguments) -> Value:
        for name, value in arguments.named.items():
            self.set(one(name), value)
        for table in union(arguments.positional):
            if isinstance(table, Container) and table.kind == "dict":
                self.set(self._heap.get(table, "items"), self._heap.get(table, "values"))
            else:
                self._heap.refuse("sets variables that cannot be told")
        return DATA
