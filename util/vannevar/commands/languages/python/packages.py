"""The values that come from a library. Any name may be used on them, but for those that `libraries.names` refuses."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from vannevar.commands.languages import Unreadable, names_a_secret
from vannevar.commands.languages.libraries import names
from vannevar.commands.languages.libraries.uses import Argument, Uses
from vannevar.commands.languages.python.library import MODULE_FACTS
from vannevar.commands.languages.python.texts import text_of
from vannevar.commands.languages.python.values import (
    CLASS,
    DATA,
    LENT,
    STREAM,
    Arguments,
    Function,
    Handle,
    Lent,
    PathObject,
    Value,
    one,
    parameters,
    union,
)

if TYPE_CHECKING:
    from vannevar.commands.languages.python.calls import Calls

# What a package has imported for itself, and the ways from any object to everything else.
_DOORS = frozenset(
    """os sys posix nt shutil pathlib Path PosixPath builtins importlib pkgutil runpy ctypes ctypeslib cffi marshal
    shelve dill joblib ssl urllib urllib3 httpx aiohttp boto3 tempfile fileinput linecache pty multiprocessing
    webbrowser sqlite3 asyncio gc inspect operator functools modules mro f2py distutils FileIO getattr setattr
    attrgetter methodcaller vars f_back gi_frame cr_frame ag_frame tb_frame write_text write_bytes""".split()
)
# What these are given is a piece of a text, such as "/" or ".py", and no path.
_TEXT_METHODS = frozenset(
    """split rsplit partition rpartition strip lstrip rstrip startswith endswith removeprefix removesuffix count
    contains""".split()
)
# Where the name alone misleads. `torch.load` unpickles.
_RISKS_BY_OWNER = {("random", "seed"): False, ("torch", "load"): True}
_TABLE_OPTIONS = frozenset({"columns", "index", "axis"})


class Packages:
    def __init__(self, calls: Calls) -> None:
        self._heap = calls.heap
        self.uses = Uses()
        self.gets_plain_data = False  # and so, it may be, any text of which track was lost

    def imported(self, module: str) -> Value:
        package, *inner = module.split(".")
        self.uses.packages[package] = None
        value = Lent(package)
        for name in inner:
            self.attribute(value, name)
            value = Lent(name)
        return one(value)

    def attribute(self, owner: Lent, name: str) -> Value:
        if name in MODULE_FACTS:
            return DATA
        if name == "__class__":
            return one(CLASS)
        is_risky = _RISKS_BY_OWNER.get((owner.name, name), names.is_refused(name))
        if is_risky or name == "*" or name.lstrip("_") in _DOORS:
            self._heap.refuse(f"uses a library's {name}")
        return one(Lent(name))

    def item(self, keys: Value) -> Value:
        if any(map(names_a_secret, self._texts(keys))):
            self._heap.refuse("takes from a library what may be a secret")
        return LENT

    def method(self, owner: Lent, name: str, arguments: Arguments) -> Value:
        is_a_tables = name in ("drop", "rename") and not _TABLE_OPTIONS.isdisjoint(arguments.named)
        if is_a_tables or name in _TEXT_METHODS:
            self._heap.release(*arguments.all)
            self.gets_plain_data = True
            return LENT
        return union(
            self.invoke(callee, arguments) if isinstance(callee, Lent) else self._heap.refuse(f"calls {name}")
            for callee in self.attribute(owner, name)
        )

    def invoke(self, callee: Lent, arguments: Arguments) -> Value:
        given = [self._argument("", value) for value in arguments.positional]
        given += (self._argument(keyword, value) for keyword, value in arguments.named.items())
        if not callee.name:
            self._heap.refuse("calls a library's value whose name cannot be told")
        if callee.name == "replace" and len(given) == 1 and self._texts(arguments.get(0)):
            self._heap.refuse("may move a file")  # as a path's `replace` does
        if callee.is_about_files and _is_spread(arguments):
            self._heap.refuse(f"gives {callee.name} arguments that cannot be told apart")
        try:
            self.uses.call(callee.name, given)
        except Unreadable as error:
            self._heap.refuse(str(error))
        first, *others = arguments.all or [DATA]
        self.hand(first, is_only_read=names.only_reads(callee.name))
        return self.hand(union(others))

    def hand(self, value: Value, is_only_read: bool = False) -> Value:
        """Give a value to the library, which may call it with values of its own."""
        for atom in value:
            if isinstance(atom, Function):
                for name in parameters(atom.node):
                    self._heap.grow(atom, name, LENT)
                self._keep(self._heap.get(atom, "return"), is_only_read)
            else:
                self._keep(one(atom), is_only_read)
        return LENT

    def _keep(self, value: Value, is_only_read: bool) -> None:
        contents = self._heap.contents(value)
        self.gets_plain_data |= contents >= DATA
        self.uses.hand(self._texts(contents), is_only_read)
        self._heap.release(frozenset(atom for atom in value if not isinstance(atom, PathObject)))

    @staticmethod
    def _texts(value: Value) -> list[str]:
        return sorted(text_of(atom) for atom in value if isinstance(atom, (str, PathObject)))

    @staticmethod
    def _argument(keyword: str, value: Value) -> Argument:
        is_stream = all(atom == STREAM or isinstance(atom, Handle) for atom in value)
        return Argument(keyword, sorted(map(text_of, value)), is_stream)


def _is_spread(arguments: Arguments) -> bool:
    site = arguments.site
    has_a_star = isinstance(site, ast.Call) and any(isinstance(node, ast.Starred) for node in site.args)
    return has_a_star or any(keyword.startswith("**") for keyword in arguments.named)
