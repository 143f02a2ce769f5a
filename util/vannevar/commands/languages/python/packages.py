"""The values that come from a library. Any name may be used on them, but for those that `libraries.names` refuses."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from vannevar.commands.languages import Unreadable, names_a_secret
from vannevar.commands.languages.libraries import names
from vannevar.commands.languages.libraries.uses import ENDING, Argument, Role, Uses, role_of_option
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
from vannevar.shell.values import ANY, is_unbounded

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
_RISKS_BY_OWNER = {("random", "seed"): False} | {(owner, "load"): True for owner in ("torch", "jit", "serialization")}
_TABLE_OPTIONS = frozenset({"columns", "index", "axis"})


class Packages:
    def __init__(self, calls: Calls) -> None:
        self._heap = calls.heap
        self.uses = Uses()
        self.gets_plain_data = False  # and so, it may be, any text of which track was lost
        self.may_get_a_computed_name = False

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
        if is_a_tables or name in _TEXT_METHODS or (name == "replace" and len(arguments.positional) > 1):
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
        self.may_get_a_computed_name |= any(value >= DATA for value in _computed(arguments))
        roles: list[Role] = ["any" for _ in arguments.positional]
        roles += map(role_of_option, arguments.named)
        if roles and names.only_reads(callee.name):
            roles[0] = "input"
        for value, role in zip(arguments.all, roles):
            self.hand(value, role)
        self.gets_plain_data |= not roles
        return LENT

    def hand(self, value: Value, role: Role = "any") -> Value:
        """Give a value to the library, which may call it with values of its own."""
        for atom in value:
            if isinstance(atom, Function):
                for name in parameters(atom.node):
                    self._heap.grow(atom, name, LENT)
                self._keep(self._heap.get(atom, "return"), role)
            else:
                self._keep(one(atom), role)
        return LENT

    def _keep(self, value: Value, role: Role) -> None:
        contents = self._heap.contents(value)
        self.gets_plain_data |= contents >= DATA
        if any(isinstance(atom, PathObject) and is_unbounded(atom.text) for atom in contents):
            self._heap.refuse("gives a library a path that is known only at run time")
        self.uses.hand(self._texts(contents), role)
        self._heap.release(frozenset(atom for atom in value if not isinstance(atom, PathObject)))

    @staticmethod
    def _texts(value: Value) -> list[str]:
        return sorted(text_of(atom) for atom in value if isinstance(atom, (str, PathObject)))

    @staticmethod
    def _argument(keyword: str, value: Value) -> Argument:
        is_stream = all(atom == STREAM or isinstance(atom, Handle) for atom in value)
        return Argument(keyword, sorted(map(text_of, value)), is_stream)


def computed_names(tree: ast.Module) -> Iterator[str]:
    """The names of files that the program makes by giving some text an ending, each with a hole for that text."""
    for node in ast.walk(tree):
        parts: list[ast.expr] = []
        if isinstance(node, ast.JoinedStr):
            parts = node.values[1:]
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            parts = [node.right]
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "replace":
            parts = node.args[1:2]
        for last in parts[-1:]:
            if isinstance(last, ast.Constant) and re.fullmatch(ENDING, str(last.value)):
                yield f"{ANY}{last.value!s}"


def _computed(arguments: Arguments) -> list[Value]:
    """Those that may be texts. A number is plain data too, but is most often written out."""
    site = arguments.site
    nodes = [*site.args, *(keyword.value for keyword in site.keywords)] if isinstance(site, ast.Call) else []
    literals = {at for at, node in enumerate(nodes) if isinstance(node, ast.Constant)}
    return [value for at, value in enumerate(arguments.all) if at not in literals]


def _is_spread(arguments: Arguments) -> bool:
    site = arguments.site
    has_a_star = isinstance(site, ast.Call) and any(isinstance(node, ast.Starred) for node in site.args)
    return has_a_star or any(keyword.startswith("**") for keyword in arguments.named)
