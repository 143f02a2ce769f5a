"""Follows the flow of statements. A kind of node that has no method here is refused."""

from __future__ import annotations

import ast
import os
from contextlib import nullcontext

from vannevar.commands.languages.python.expressions import Expressions
from vannevar.commands.languages.python.values import (
    DATA,
    LENT,
    STREAM,
    Container,
    Foreign,
    Handle,
    Lent,
    Own,
    OwnModule,
    Ref,
    Value,
    has_lent,
    one,
    union,
)

_ENTERED_AS_THEY_ARE = (Handle, Own, Lent, Foreign, str)
_WORTH_WATCHING = {
    "os": "system popen remove unlink",
    "shutil": "rmtree move",
    "subprocess": "run call Popen check_output",
}


class Statements(Expressions):
    def _module(self, node: ast.Module) -> None:
        self.values(node.body)

    def _expr(self, node: ast.Expr) -> None:
        self.calls.unused = node.value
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
                caught = self.heap.contents(self.value(handler.type))
                if handler.name:
                    self.bind(handler.name, LENT if has_lent(caught) else DATA)
                self.values(handler.body)
                if handler.name:
                    self.bind(handler.name, self.scope.unassigned(handler.name))
        self.values(node.finalbody)

    def _with(self, node: ast.With | ast.AsyncWith) -> None:
        """Of the context managers that can be had, only a library's may swallow an exception."""
        may_be_left = False
        for item in node.items:
            manager = self.value(item.context_expr)
            may_be_left |= has_lent(manager)
            entered: Value = frozenset(a for a in manager if a == STREAM or isinstance(a, _ENTERED_AS_THEY_ARE))
            if entered != manager or not manager:
                entered |= self.heap.release(manager - entered)
            if item.optional_vars:
                self.assign(item.optional_vars, entered)
        with self.scope.region(node) if may_be_left else nullcontext():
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

    def _classdef(self, node: ast.ClassDef) -> None:
        """Only a list of fields on a library's base, such as a Pydantic model. It is then the library's own."""
        fields = [field for field in node.body if isinstance(field, ast.AnnAssign)]
        names = [field.target.id if isinstance(field.target, ast.Name) else "__" for field in fields]
        parts = [part for field in fields for part in (field.annotation, field.value) if part]
        used = {name.id for part in parts for name in ast.walk(part) if isinstance(name, ast.Name)}
        bases = union(self.values(node.bases))
        has_more = node.keywords or node.decorator_list or getattr(node, "type_params", None)
        is_plain = len(fields) == len(node.body) and not has_more and used.isdisjoint(names)
        is_lent = bases and all(isinstance(base, Lent) for base in bases)
        if is_plain and is_lent and not any(name.startswith("__") for name in names):
            self.calls.packages.hand(bases | union(self.values(parts)))
            self.bind(node.name, one(Lent(node.name)))
        else:
            self.heap.refuse("uses the syntax ClassDef")
            self._read_parts(node)

    def _import(self, node: ast.Import) -> None:
        for alias in node.names:
            (module,) = self.calls.outside.imported(alias.name)
            package, *inner = alias.name.split(".")
            if alias.asname:
                self.bind(alias.asname, one(module))
            elif isinstance(module, OwnModule):
                self.bind(package, one(OwnModule(os.path.normpath(module.stem + "/.." * len(inner)))))
            elif isinstance(module, Lent):
                self.bind(package, one(Lent(package)))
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
