"""Takes two plain uses of modules that are not listed out of a program, so that the rest can be followed.

One is to import a package only to see that it is there, or what it holds. The other is to run a command that is
written out. A module counts only if every use of its name is such a one.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import NamedTuple

from vannevar.commands.languages.python.project import root_name

_FACTS = frozenset({"__version__", "__file__", "__name__", "__path__"})
_LOOKS = frozenset({"dir", "hasattr"})
_RUNS = frozenset({"run", "call", "check_call", "check_output"})
# With none of these does another program run, or run in another folder or environment.
_PLAIN_KEYWORDS = frozenset("capture_output check encoding errors input stderr stdout text timeout".split())
_STREAMS = frozenset({"PIPE", "STDOUT", "DEVNULL"})
_BINDING_FIELDS = ("name", "arg", "asname", "rest")


class PlainUses(NamedTuple):
    rest: ast.Module
    packages: list[str]  # imported and looked at
    commands: list[list[str]]


def take_out(tree: ast.Module, is_a_package: Callable[[str], bool]) -> PlainUses | None:
    """Changes `tree`. None if there is no such use, or if one of those modules is used in another way too."""
    remover = _Remover(is_a_package)
    remover.remove_imports(tree)
    if not remover.names:
        return None
    rest = remover.visit(tree)
    bound = {getattr(node, field, None) for node in ast.walk(rest) for field in _BINDING_FIELDS}
    names = [node for node in ast.walk(rest) if isinstance(node, ast.Name)]
    bound |= {name.id for name in names if name.id in remover.names or not isinstance(name.ctx, ast.Load)}
    if not bound.isdisjoint({*remover.names, *_LOOKS}) or remover.runners & remover.looked_at:
        return None
    return PlainUses(rest, remover.packages, remover.commands)


class _Remover(ast.NodeTransformer):
    def __init__(self, is_a_package: Callable[[str], bool]) -> None:
        self._is_a_package = is_a_package
        self.looked_at: set[str] = set()  # the names that packages are bound to
        self.runners: set[str] = set()  # those that `subprocess` is bound to
        self.packages: list[str] = []
        self.commands: list[list[str]] = []

    @property
    def names(self) -> set[str]:
        return self.looked_at | self.runners

    def remove_imports(self, tree: ast.Module) -> None:
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                node.names = [alias for alias in node.names if not self._takes(alias.name, alias)]
            elif isinstance(node, ast.ImportFrom) and not node.level:
                node.names = [alias for alias in node.names if not self._takes(f"{node.module}.{alias.name}", alias)]

    def _takes(self, module: str, alias: ast.alias) -> bool:
        name = alias.asname or alias.name.partition(".")[0]
        if module == "subprocess":
            self.runners.add(name)
        elif alias.name != "*" and self._is_a_package(module):
            self.looked_at.add(name)
            self.packages.append(module)
        else:
            return False
        return True

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        is_a_fact = node.attr in _FACTS and root_name(node.value) in self.looked_at
        is_a_stream = node.attr in _STREAMS and _name(node.value) in self.runners
        return _data() if (is_a_fact or is_a_stream) and isinstance(node.ctx, ast.Load) else self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if _name(node.func) in _LOOKS and node.args and root_name(node.args[0]) in self.looked_at:
            node.args[0] = _data()
        elif words := self._command(node):
            self.commands.append(words)
            # What it is given is still read, and what it yields is plain data.
            node.func, node.args = ast.Name("dict", ast.Load()), []
        return self.generic_visit(node)

    def _command(self, node: ast.Call) -> list[str]:
        function = node.func
        if not isinstance(function, ast.Attribute) or function.attr not in _RUNS:
            return []
        has_plain_keywords = _PLAIN_KEYWORDS.issuperset(keyword.arg for keyword in node.keywords)
        if _name(function.value) not in self.runners or len(node.args) != 1 or not has_plain_keywords:
            return []
        items = node.args[0].elts if isinstance(node.args[0], (ast.List, ast.Tuple)) else []
        words = [item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]
        return words if len(words) == len(items) and "\0" not in "".join(words) else []


def _data() -> ast.expr:
    return ast.Constant(None)


def _name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else ""
