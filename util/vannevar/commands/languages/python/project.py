"""The project's own modules, read far enough to tell what they define from what they merely import."""

from __future__ import annotations

import ast
import os
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from vannevar.commands.engine.call import Call
from vannevar.commands.languages import is_own_file
from vannevar.commands.languages.guesses import names_a_hazard
from vannevar.commands.languages.libraries import standard
from vannevar.commands.languages.python.values import Foreign, Own, OwnModule
from vannevar.host import Host

_MOST_MODULES = 60
_DEEPEST = 8  # modules that hand a name on, one to the next
_FILE_NAME = "<module of the project>"

warnings.filterwarnings("ignore", module=_FILE_NAME)


class _Import(NamedTuple):
    level: int  # the number of leading dots
    module: str
    name: str = ""  # none where the module itself is meant


class _Names(NamedTuple):
    """What a module binds. Where it binds a name in several ways, all must be the project's own."""

    bindings: dict[str, list[_Import | Literal["code", "object"]]]
    functions: frozenset[str]  # at any depth, with classes
    fields: frozenset[str]  # of its classes and their instances
    imports: tuple[_Import, ...]


class Project:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._roots = [".", *(entry for value in call.variable("PYTHONPATH") for entry in value.split(":") if entry)]
        self._loaded: list[OwnModule] = []
        self.imported: list[str] = []  # by the inline program, as it names them
        self.files: list[str] = []  # of those modules
        self.named_files: list[str] = []  # those of them that it loads by their paths

    def search_in(self, folder: str) -> None:
        self._roots.insert(0, folder)

    def has(self, name: str) -> bool:
        return self._find(name) is not None

    def may_be_installed(self, name: str) -> bool:
        """Whether it is neither Python's own module, nor one that is seen here, nor named like a program."""
        package, *inner = parts = name.split(".")
        is_a_program = any(part in ("__main__", "setup") or names_a_hazard(part) for part in parts)
        is_seen = any(self.has(".".join([package, *inner[:count]])) for count in range(len(parts)))
        return not (is_a_program or is_seen or _is_standard(self._call.host, package))

    def is_a_library(self, name: str) -> bool:
        """Whether a rule for its package may approve the use of this module."""
        from vannevar.commands.languages.libraries.packages import is_barred  # most programs import no library

        package = name.partition(".")[0]
        is_plain = package.isidentifier() and not package.startswith("_") and package not in standard.PYTHON
        return is_plain and not is_barred(package) and self.may_be_installed(name)

    def searches_elsewhere(self) -> bool:
        """Whether an import may find code in a folder that was added and is not the project's, or has been filled."""
        is_inside = all(self._call.is_in_project(root) for root in self._roots if root != ".")
        return not is_inside or any(self._call.was_changed(f"{root}/*") for root in (*self._roots, "src"))

    def load(self, name: str) -> OwnModule | None:
        return self._note(name, self._find(name))

    def load_file(self, path: str) -> OwnModule | None:
        """The module in a file of the project's, which need not exist."""
        if not path.endswith(".py") or names_a_hazard(os.path.basename(path)) or not is_own_file(self._call, path):
            return None
        module = OwnModule(self._call.absolute(path.removesuffix(".py")))
        self.named_files.append(path)
        return None if self._call.is_folder(module.stem) else self._note(path, module)

    def _note(self, name: str, module: OwnModule | None) -> OwnModule | None:
        if module:
            self.imported.append(name)
            self.files.append(self._file(module) or module.stem)
            self._loaded.append(module)
        return module

    def _find(self, name: str) -> OwnModule | None:
        if not self._call.places(".") or name.startswith(".") or _is_standard(self._call.host, name.partition(".")[0]):
            return None
        modules = (OwnModule(self._call.absolute(f"{root}/{name.replace('.', '/')}")) for root in (*self._roots, "src"))
        return next((module for module in modules if self._file(module)), None)

    def _file(self, module: OwnModule) -> str | None:
        """A folder without `__init__.py` has none, and yields to an installed package of its name."""
        paths = (f"{module.stem}/__init__.py", f"{module.stem}.py")
        return next((path for path in paths if self._call.exists(path) and is_own_file(self._call, path)), None)

    def _names(self, module: OwnModule) -> _Names:
        self._call.step()
        path = self._file(module)
        return _read(self._call.script_text(path) or "" if path else "")

    def _source(self, module: OwnModule, imported: _Import) -> OwnModule | None:
        if not imported.level:
            return self._find(imported.module)
        folder = os.path.dirname(self._file(module) or "")
        stem = os.path.join(folder, "../" * (imported.level - 1), *imported.module.split("."))
        return OwnModule(os.path.normpath(stem))

    def member(self, module: OwnModule, name: str, depth: int = 0) -> Own | OwnModule | Foreign | None:
        """None where the module is not seen to have it."""
        names = self._names(module)
        inner = OwnModule(f"{module.stem}/{name}")
        stars = [] if self._file(inner) else [star._replace(name=name) for star in names.imports if star.name == "*"]
        found = [self._bound(module, way, depth) for way in names.bindings.get(name) or stars if depth < _DEEPEST]
        if foreign := next((atom for atom in found if isinstance(atom, Foreign)), None):
            return foreign
        if not any(found) and (self._file(inner) or self._call.is_folder(inner.stem)):
            self._loaded.append(inner)
            return inner
        return next((atom for atom in found if atom == Own("object")), next(filter(None, found), None))

    def _bound(
        self, module: OwnModule, way: _Import | Literal["code", "object"], depth: int
    ) -> Own | OwnModule | Foreign | None:
        if not isinstance(way, _Import):
            return Own(way)
        source = self._source(module, way)
        if source is None:
            return Foreign(f"{way.module}.{way.name}".removesuffix("."))
        return self.member(source, way.name, depth + 1) if way.name else source

    def attribute(self, name: str) -> Own | None:
        """An object's attribute, if a module that has been loaded, or one that it imports in turn, defines it."""
        modules = list(dict.fromkeys(self._loaded))
        for module in modules:
            names = self._names(module)
            if name in names.functions or name in names.fields:
                return Own("code" if name in names.functions else "object")
            if len(modules) < _MOST_MODULES:
                for imported in names.imports:
                    source = self._source(module, imported)
                    inner = [source, OwnModule(f"{source.stem}/{imported.name}")] if source else []
                    modules += (other for other in inner if other not in modules and self._file(other))
        return None


def _is_standard(host: Host, package: str) -> bool:
    stem = f"{os.path.dirname(os.__file__)}/{package}"
    return package in sys.builtin_module_names or host.exists(stem) or host.exists(f"{stem}.py")


@lru_cache(maxsize=_MOST_MODULES)
def _read(text: str) -> _Names:
    try:
        tree = ast.parse(text.removeprefix("\ufeff"), _FILE_NAME)
    except (SyntaxError, ValueError, MemoryError):
        return _Names({}, frozenset(), frozenset(), ())
    statements = list(_statements(tree, is_outermost=True))
    imports = [pair for node, _ in statements for pair in _imports(node)]
    imported = {name for name, _ in imports}
    bindings: dict[str, list[_Import | Literal["code", "object"]]] = {}
    functions, fields = set(), set()
    for node, is_outermost in statements:
        if is_outermost:
            for name, source in _imports(node):
                bindings.setdefault(name, []).append(source)
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            functions.add(node.name)
            bindings.setdefault(node.name, []).extend(["code"] if is_outermost else [])
        # What is assigned `os.system` is only another name for what was imported.
        elif isinstance(node, (ast.Assign, ast.AnnAssign)) and root_name(node.value) not in imported:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                name = target.attr if isinstance(target, ast.Attribute) else getattr(target, "id", "")
                fields.add(name)
                bindings.setdefault(name, []).extend(["object"] if is_outermost else [])
    return _Names(bindings, frozenset(functions), frozenset(fields), tuple(source for _, source in imports))


def _statements(parent: ast.AST, is_outermost: bool) -> Iterator[tuple[ast.AST, bool]]:
    for node in ast.iter_child_nodes(parent):
        if not isinstance(node, ast.expr):
            yield node, is_outermost
            opens_a_scope = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
            yield from _statements(node, is_outermost and not opens_a_scope)


def _imports(node: ast.AST) -> Iterator[tuple[str, _Import]]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            package = alias.name.partition(".")[0]
            yield alias.asname or package, _Import(0, alias.name if alias.asname else package)
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names:
            yield alias.asname or alias.name, _Import(node.level, node.module or "", alias.name)


def root_name(node: ast.expr | None) -> str:
    """The `os` of `os.path.join`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
