"""What the functions of `importlib` yield, where they are given a name or a path that is written out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vannevar.commands.languages.python.texts import text_of
from vannevar.commands.languages.python.values import DATA, Arguments, Foreign, Ref, Spec, Value, one, union
from vannevar.shell.values import is_known

if TYPE_CHECKING:
    from vannevar.commands.languages.python.calls import Calls


def import_module(calls: Calls, arguments: Arguments) -> Value:
    """Only the project's modules and libraries: a standard one is imported by a statement."""
    modules = []
    for name in sorted(map(text_of, arguments.get(0, "name"))):
        is_plain = len(arguments.all) == 1 and all(part.isidentifier() for part in name.split("."))
        (module,) = calls.outside.imported(name) if is_plain else DATA
        if not is_plain or isinstance(module, Ref):
            calls.heap.refuse("calls importlib.import_module")
            module = Foreign(name)
        modules.append(one(module))
    return union(modules)


def import_package(calls: Calls, arguments: Arguments) -> Value:
    """`__import__`, which for a dotted name yields another module than the one that is named."""
    names = sorted(map(text_of, arguments.get(0, "name")))
    if len(arguments.all) == 1 and all(name.isidentifier() for name in names):
        return union(map(calls.outside.imported, names))
    calls.heap.refuse("calls __import__")
    return frozenset(map(Foreign, names))


def find_spec(calls: Calls, arguments: Arguments) -> Value:
    """For a dotted name it imports the package that holds the module."""
    if len(arguments.all) != 1 or not all(text_of(name).isidentifier() for name in arguments.get(0, "name")):
        calls.heap.refuse("looks for a module inside a package")
    return DATA


def spec_from_file(calls: Calls, arguments: Arguments) -> Value:
    names, paths = arguments.get(0, "name"), arguments.get(1, "location")
    if len(arguments.all) != 2 or any(not is_known(name) or name == "__main__" for name in map(text_of, names)):
        return calls.heap.refuse("loads a file in a way that cannot be followed")
    return union(map(calls.outside.spec, sorted(map(text_of, paths))))


def module_from_spec(calls: Calls, arguments: Arguments) -> Value:
    return union(
        one(spec.module) if isinstance(spec, Spec) else calls.heap.refuse("loads a module that cannot be told")
        for spec in arguments.get(0, "spec")
    )
