"""Follows the flow of statements. A kind of node that has no method here is refused."""

from __future__ import annotations

import ast
import os

from vannevar.commands.languages.python.expressions import Expressions
from vannevar.commands.languages.python.values import (
    DATA,
    Container,
    Foreign,
    Handle,
    Own,
    OwnModule,
    Ref,
    Value,
    one,
    union,
)

_WORTH_WATCHING = {
    "os": "system popen remove unlink",
    "shutil": "rmtree move",
    "subprocess": "run call Popen check_output",
}


class Statements(Expressions):
    def _module(self, node: ast.Module) -> None:
        self.values(node.body)

    def _expr(self, node: ast.Expr) -> None:
        self.value(node.value)

    def _pass(self, node: ast.stmt) -> None:
        """Regions allow for every jump, and shared names for every declaration."""

    _break = _continue = _global = _nonlocal = _pass

    def _assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.assign(target, value)

    def _annassign(self, node: ast.AnnAssign) -> None:
        self.value(node.annotation)
        if node.value:
            self.assign(node.target, self.value(node.value))
        else:
            self.value(node.target)

    def _augassign(self, node: ast.AugAssign) -> None:
        old, operand = self.values([node.target, node.value])
        lists: Value = frozenset(atom for atom in old if isinstance(atom, Container) and atom.kind == "list")
        for container in lists:  # changed in place, under all its names
            self.heap.grow(container, "items", self.heap.items(operand))
        if any(isinstance(atom, Container) for atom in old - lists):
            self.heap.release(old, operand)
        self.assign(node.target, lists if old == lists else lists | self.operate(node, node.op, old - lists, operand))

    def _delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if isinstance(target, ast.Name):
                self.bind(target.id, self.scope.unassigned(target.id))
            elif isinstance(target, ast.Subscript):
                self.heap.release(*self.values([target.value, target.slice]))
            else:
                self.heap.refuse("deletes an attribute or a group of names")

    def _if(self, node: ast.If) -> None:
        self.value(node.test)
        before = dict(self.scope.variables)
        self.assume(node.test, True)
        self.values(node.body)
        taken, self.scope.variables = self.scope.variables, before
        self.assume(node.test, False)
        self.values(node.orelse)
        if not isinstance(node.body[-1], (ast.Continue, ast.Return)):  # the region around it allows for the jump
            self.scope.merge(taken)

    def _for(self, node: ast.For | ast.AsyncFor | ast.While) -> None:
        iterable = DATA if isinstance(node, ast.While) else self.value(node.iter)
        with self.scope.region(node) as resume:
            resume()
            if not isinstance(node, ast.While):
                self.assign(node.target, self.heap.items(iterable))
            else:
                self.value(node.test)
            self.values(node.body)
            resume()
            self.values(node.orelse)

    _while = _asyncfor = _for

    def _try(self, node: ast.Try) -> None:
        with self.scope.region(node) as resume:
            self.values([*node.body, *node.orelse])
            for handler in node.handlers:
                resume()
                self.value(handler.type)
                if handler.name:
                    self.bind(handler.name, DATA)
                self.values(handler.body)
                if handler.name:
                    self.bind(handler.name, self.scope.unassigned(handler.name))
        self.values(node.finalbody)

    def _with(self, node: ast.With | ast.AsyncWith) -> None:
        """None of the context managers that can be had swallows an exception."""
        for item in node.items:
            manager = self.value(item.context_expr)
            entered: Value = frozenset(atom for atom in manager if isinstance(atom, (Handle, Own, Foreign, str)))
            if entered != manager or not manager:
                entered |= self.heap.release(manager - entered)
            if item.optional_vars:
                self.assign(item.optional_vars, entered)
        self.values(node.body)

    _asyncwith = _with

    def _raise(self, node: ast.Raise) -> None:
        self.heap.release(*self.values([node.exc, node.cause]))

    def _assert(self, node: ast.Assert) -> None:
        self.value(node.test)
        self.heap.release(self.value(node.msg))

    def _functiondef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        if node.decorator_list or getattr(node, "type_params", None):
            self.heap.refuse("uses a decorator or a type parameter")
        self.value(node.returns)
        self.bind(node.name, self.define(node, node.body))

    _asyncfunctiondef = _functiondef

    def _import(self, node: ast.Import) -> None:
        for alias in node.names:
            (module,) = self.calls.outside.imported(alias.name)
            package, *inner = alias.name.split(".")
            if alias.asname:
                self.bind(alias.asname, one(module))
            elif isinstance(module, OwnModule):
                self.bind(package, one(OwnModule(os.path.normpath(module.stem + "/.." * len(inner)))))
            else:
                self.bind(package, one(Ref(package) if isinstance(module, Ref) else Foreign(package)))

    def _importfrom(self, node: ast.ImportFrom) -> None:
        outside, module = self.calls.outside, "." * node.level + (node.module or "")
        for alias in node.names:
            if alias.name == "*":
                for name in _WORTH_WATCHING.get(module, "").split():
                    self.bind(name, outside.foreign(f"{module}.{name}", f"imports all of {module}"))
            # A folder without `__init__.py` is the project's where the module taken from it is.
            inner = None if outside.project.has(module) else outside.project.load(f"{module}.{alias.name}")
            if inner:
                value = one(inner)
            else:
                value = union(self.calls.attribute(owner, alias.name) for owner in outside.imported(module))
            self.bind(alias.asname or alias.name, value)
