"""What is known of Python's values. A value is the set of things that an expression may be."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Union

from vannevar.commands.languages.libraries import names
from vannevar.commands.languages.python.library import PURE
from vannevar.shell.values import ANY

MOST_ALTERNATIVES = 512
_PASSES_BEFORE_WIDENING = 6


@dataclass(frozen=True, eq=False)  # there are just the three below
class Opaque:
    what: Literal["data", "stream", "type"]


@dataclass(frozen=True)
class Ref:
    """A module, or something in one, by its dotted name."""

    name: str


@dataclass(frozen=True)
class Foreign:
    """Something that is not listed, by its dotted name. The program was refused where it got hold of it."""

    name: str


@dataclass(frozen=True)
class OwnModule:
    stem: str  # its path, without `.py` or `/__init__.py`


@dataclass(frozen=True)
class Own:
    """A function or class that the project defines, or whatever else its code yields."""

    what: Literal["code", "object"]


@dataclass(frozen=True)
class Spec:
    """What `importlib` makes of a file of the project's, and its loader."""

    module: OwnModule | Lent


@dataclass(frozen=True)
class Lent:
    """A library, or whatever it yields."""

    name: str = ""  # by which it was last reached; none for a result or an item

    @property
    def is_about_files(self) -> bool:
        return names.opens(self.name) or names.writes(self.name)


@dataclass(frozen=True)
class Handle:
    """A file that is open for writing."""

    site: Hashable
    path: str


@dataclass(frozen=True)
class PathObject:
    text: str


@dataclass(frozen=True)
class Walked:
    """The name of an entry in a folder that `os.walk` has reached."""

    folder: str
    names: tuple[str, ...] = ()  # globs, one of which it matches; none means any name


@dataclass(frozen=True)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass(frozen=True)
class Container:
    """All containers made at one place. The heap has a tuple's items by position, and a dict's keys as items."""

    site: Hashable
    kind: Literal["list", "tuple", "dict"]
    size: int = 0


Atom = Union[str, Opaque, Ref, Foreign, OwnModule, Own, Spec, Lent, Handle, PathObject, Walked, Function, Container]
Value = frozenset[Atom]

PLAIN = Opaque("data")  # any text, number, container of such, open file or pure function
STREAM = Opaque("stream")  # plain data that is known to be an open file, and so is no path
CLASS = Opaque("type")  # what type() returns: called, the class of a raw file would open another
NOTHING: Value = frozenset()
DATA: Value = frozenset({PLAIN})
LENT: Value = frozenset({Lent()})


def one(atom: Atom) -> Value:
    return frozenset({atom})


def union(values: Iterable[Value]) -> Value:
    return NOTHING.union(*values)


def has_lent(value: Value) -> bool:
    return any(isinstance(atom, Lent) for atom in value)


class Arguments(NamedTuple):
    site: Hashable
    positional: Sequence[Value]
    named: dict[str, Value]

    def get(self, position: int, name: str = "", default: Value = DATA) -> Value:
        return self.positional[position] if position < len(self.positional) else self.named.get(name, default)

    @property
    def all(self) -> list[Value]:
        return [*self.positional, *self.named.values()]


class Heap:
    """What may be stored anywhere in the program. It only grows, and the program is read again until it stops."""

    def __init__(self) -> None:
        self.passes = 0
        self.is_stale = True  # something grew after this pass had looked at it
        self.refusals: list[str] = []
        self._cells: dict[Hashable, dict[Hashable, Value]] = {}
        self._seen: set[tuple[Hashable, Hashable]] = set()
        self._released: set[Atom] = set()
        self._orders: dict[Hashable, list[Value]] = {}

    def start_pass(self) -> None:
        self.passes += 1
        self.is_stale = False
        self.refusals.clear()
        self._seen.clear()
        self._released.clear()

    def refuse(self, reason: str) -> Value:
        """Reading goes on, so that what is not understood hides no hazard elsewhere."""
        self.refusals.append(reason)
        return DATA

    def get(self, owner: Hashable, key: Hashable) -> Value:
        self._seen.add((owner, key))
        return self._cells.get(owner, {}).get(key, NOTHING)

    def cells(self, owner: Hashable) -> dict[Hashable, Value]:
        self._seen.add((owner, None))
        return dict(self._cells.get(owner, {}))

    def grow(self, owner: Hashable, key: Hashable, value: Value) -> None:
        cells = self._cells.setdefault(owner, {})
        old = cells.get(key, NOTHING)
        added = value - old
        if self.passes > _PASSES_BEFORE_WIDENING or len(old) > MOST_ALTERNATIVES:
            added = frozenset(map(_widened, added)) - old
        if added:
            cells[key] = old | added
            self.is_stale |= (owner, key) in self._seen or (owner, None) in self._seen

    def listing(self, site: Hashable, items: Value) -> Value:
        container = Container(site, "list")
        self.grow(container, "items", items)
        return one(container)

    def sequence(self, site: Hashable, items: list[Value]) -> Value:
        """A list whose first order is kept, for guessing at a command line."""
        self._orders[site] = items
        return self.listing(site, union(items))

    def in_order(self, container: Container) -> list[Value]:
        if container.kind == "tuple":
            return [self.get(container, position) for position in range(container.size)]
        return self._orders.get(container.site, [])

    def row(self, site: Hashable, *items: Value) -> Value:
        container = Container(site, "tuple", len(items))
        for position, item in enumerate(items):
            self.grow(container, position, item)
        return one(container)

    def table(self, site: Hashable, keys: Value, values: Value) -> Value:
        container = Container(site, "dict")
        self.grow(container, "items", keys)
        self.grow(container, "values", values)
        return one(container)

    def items(self, value: Value) -> Value:
        """What a loop over it yields."""
        return union(map(self._items, value))

    def _items(self, atom: Atom) -> Value:
        if isinstance(atom, Container):
            return union(self.get(atom, key) for key in _keys(atom) if key != "values")
        if isinstance(atom, Own):
            return one(Own("object"))
        return LENT if isinstance(atom, Lent) else self.release(one(atom))

    def contents(self, value: Value) -> Value:
        """A value with all that its containers hold, at any depth."""
        found, new = NOTHING, value
        while new:
            found |= new
            containers = [atom for atom in new if isinstance(atom, Container)]
            new = union(self.get(atom, key) for atom in containers for key in _keys(atom)) - found
        return found

    def released_texts(self) -> list[str]:
        return sorted(atom for atom in self._released if isinstance(atom, str))

    def was_released(self, atom: Atom) -> bool:
        return atom in self._released

    def release(self, *values: Value) -> Value:
        """Hand values to code that is not followed, which may call them, change them and give them back as data."""
        for atom in union(values) - self._released - DATA:
            self._released.add(atom)
            if isinstance(atom, Container):
                for key in _keys(atom):
                    self.grow(atom, key, DATA)
                    self.release(self.get(atom, key))
            elif isinstance(atom, Function):
                for name in parameters(atom.node):
                    self.grow(atom, name, DATA)
                self.release(self.get(atom, "return"))
            elif isinstance(atom, Ref) and atom.name not in PURE:
                self.refuse(f"uses {atom.name.removeprefix('builtins.')} as a value")
            elif isinstance(atom, Lent) and atom.is_about_files:
                self.refuse(f"uses a library's {atom.name} as a value")
            elif isinstance(atom, PathObject) or atom == CLASS:
                self.refuse(f"passes {'a class' if atom == CLASS else 'a Path'} to where it cannot be followed")
        return DATA


def parameters(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> list[str]:
    return [argument.arg for argument in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)]


def _keys(container: Container) -> Iterable[Hashable]:
    return {"list": ("items",), "dict": ("items", "values"), "tuple": range(container.size)}[container.kind]


def _widened(atom: Atom) -> Atom:
    return PLAIN if isinstance(atom, (str, Foreign)) else PathObject(ANY) if isinstance(atom, PathObject) else atom
