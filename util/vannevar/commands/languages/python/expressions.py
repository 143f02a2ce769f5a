"""Works out what an expression may be. A kind of node that has no method here is refused."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence

from vannevar.commands.languages.python.calls import Calls
from vannevar.commands.languages.python.guards import ending_in, endings
from vannevar.commands.languages.python.scopes import Scope
from vannevar.commands.languages.python.texts import as_paths, formatted, is_plain_template, joined
from vannevar.commands.languages.python.values import (
    DATA,
    LENT,
    NOTHING,
    Arguments,
    Atom,
    Container,
    Foreign,
    Function,
    Lent,
    Own,
    PathObject,
    Ref,
    Value,
    has_lent,
    one,
    parameters,
    union,
)

_ENVIRONMENT = Ref("os.environ")
_SHOWING_THE_ENVIRONMENT = frozenset({_ENVIRONMENT, Ref("os.environ.get")})
_MOST_WORDS = 64  # of a list, kept in order
_PRINT = one(Ref("builtins.print"))
_SHOWING_ONE_VARIABLE_AT_MOST = ("get", "setdefault", "update", "pop")


class Expressions:
    def __init__(self, calls: Calls, scope: Scope) -> None:
        self.calls = calls
        self.heap = calls.heap
        self.scope = scope
        self.function: Function | None = None

    def value(self, node: ast.AST | None) -> Value:
        value = self._owner(node)
        self.calls.environment.shows_secrets |= not value.isdisjoint(_SHOWING_THE_ENVIRONMENT)
        return value

    def _owner(self, node: ast.AST | None) -> Value:
        """A value of which only one item or method is then taken."""
        if node is None:
            return DATA
        self.calls.call.host.check_time()
        reader = getattr(self, f"_{type(node).__name__.lower()}", None)
        if reader is None:
            self.heap.refuse(f"uses the syntax {type(node).__name__}")
            self._read_parts(node)
            return DATA
        return reader(node) or NOTHING

    def _read_parts(self, node: ast.AST) -> None:
        """What is refused is still read for the hazards in it."""
        for part in ast.iter_child_nodes(node):
            if isinstance(part, (ast.stmt, ast.expr)):
                self.value(part)
            else:
                self._read_parts(part)

    def values(self, nodes: Iterable[ast.AST | None]) -> list[Value]:
        return [self.value(node) for node in nodes]

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.bind(target.id, value)
        elif isinstance(target, (ast.Tuple, ast.List)):
            self._unpack(target.elts, value)
        elif isinstance(target, ast.Starred):
            self.assign(target.value, self.heap.listing(target, value))
        elif isinstance(target, ast.Subscript):
            self._store(target, value)
        else:
            self.heap.refuse("assigns to an attribute")

    def bind(self, name: str, value: Value) -> None:
        if name.startswith("__"):
            self.heap.refuse(f"sets {name}")
        self.scope.set(name, value)

    def assume(self, test: ast.expr, holds: bool) -> None:
        variables = self.scope.variables
        for name, wanted in endings(test, holds):
            if name in variables:
                variables[name] = ending_in(self.calls.call, variables[name], wanted)

    def _unpack(self, targets: Sequence[ast.expr], value: Value) -> None:
        is_fixed = not any(isinstance(target, ast.Starred) for target in targets)
        rows = {a for a in value if is_fixed and isinstance(a, Container) and a.size == len(targets)}
        others = self.heap.items(value - rows)
        for position, target in enumerate(targets):
            self.assign(target, others.union(*(self.heap.get(row, position) for row in rows)))

    def _store(self, target: ast.Subscript, value: Value) -> None:
        owners, key = self._owner(target.value), self.value(target.slice)
        for owner in owners:
            if isinstance(owner, Container) and owner.kind == "dict":
                self.heap.table(owner.site, key, value)
            elif isinstance(owner, Container) and owner.kind == "list":
                self.heap.grow(owner, "items", self.heap.items(value) if isinstance(target.slice, ast.Slice) else value)
                if not isinstance(target.slice, ast.Slice) and _integer(target.slice) is None:
                    self.heap.release(one(owner), value)  # the index may be a slice
            elif owner == _ENVIRONMENT:
                self.calls.environment.set(key, value)
            elif isinstance(owner, Lent):
                self.calls.packages.hand(key | value)
            else:
                self.heap.release(one(owner), key, value)

    def _constant(self, node: ast.Constant) -> Value:
        if node.value == b"":
            return one("")
        if isinstance(node.value, bytes):
            return self.heap.release(one(node.value.decode("latin-1")))
        return one(node.value) if isinstance(node.value, str) else DATA

    def _name(self, node: ast.Name) -> Value:
        if node.id.startswith("__") and node.id != "__import__":
            if node.id == "__name__":
                return DATA
            return self.calls.outside.foreign(f"builtins.{node.id}", f"uses {node.id}")
        value = self.scope.get(node.id)
        builtin = Ref(f"builtins.{node.id}")
        return (value - {builtin}) | self.calls.member("builtins", node.id) if builtin in value else value

    def _namedexpr(self, node: ast.NamedExpr) -> Value:
        self.assign(node.target, value := self.value(node.value))
        return value

    def _attribute(self, node: ast.Attribute) -> Value:
        return union(self.calls.attribute(owner, node.attr) for owner in self.value(node.value))

    def _call(self, node: ast.Call) -> Value:
        method = node.func if isinstance(node.func, ast.Attribute) else None
        owners = (
            self._owner(method.value)
            if method and method.attr in _SHOWING_ONE_VARIABLE_AT_MOST
            else self.value(method.value if method else node.func)
        )
        if not owners and not method:
            self.heap.refuse("calls something that it does not define")
        named = {
            keyword.arg or f"**{index}": self._keyword_value(keyword, owners)
            for index, keyword in enumerate(node.keywords)
        }
        arguments = Arguments(node, self.values(node.args), named)
        is_spread = any(isinstance(a, ast.Starred) for a in node.args) or not all(k.arg for k in node.keywords)
        if is_spread and method and method.attr == "format" and all(map(_is_template, owners)):
            return DATA
        if is_spread and (method or owners != _PRINT):
            callees = union(self.calls.attribute(owner, method.attr) for owner in owners) if method else owners
            outside = frozenset(callee for callee in callees if isinstance(callee, (Own, Foreign, Lent)))
            result = self.calls.invoke(outside, arguments)
            return result if outside and outside == callees else result | self.heap.release(callees, *arguments.all)
        if method:
            return union(self.calls.method(owner, method.attr, arguments) for owner in owners)
        return self.calls.invoke(owners, arguments)

    def _keyword_value(self, keyword: ast.keyword, callees: Value) -> Value:
        """Handing the environment to another program shows none of it."""
        before = self.calls.environment.shows_secrets
        value = self.value(keyword.value)
        if keyword.arg == "env" and all(isinstance(callee, Foreign) for callee in callees):
            self.calls.environment.shows_secrets = before
        return value

    def _await(self, node: ast.Await) -> Value:
        """A coroutine stands for its result."""
        return self.value(node.value)

    def _starred(self, node: ast.Starred) -> Value:
        return self.heap.items(self.value(node.value))

    def _subscript(self, node: ast.Subscript) -> Value:
        owners, key = self._owner(node.value), self.value(node.slice)
        self.heap.release(key)  # a KeyError carries it off
        return union(self._item(owner, key, node) for owner in owners)

    def _item(self, owner: Atom, key: Value, node: ast.Subscript) -> Value:
        heap = self.heap
        if owner == _ENVIRONMENT:
            return self.calls.environment.get(key)
        if isinstance(owner, Lent):
            return self.calls.packages.item(key)
        if not isinstance(owner, Container):
            return heap.items(one(owner))
        if owner.kind == "dict":
            return heap.get(owner, "values")
        if isinstance(node.slice, ast.Slice):
            start = _integer(node.slice.lower)
            if owner.size and start is not None and not node.slice.step:
                return heap.listing(node, union(heap.get(owner, at) for at in range(owner.size)[start:]))
            return heap.listing(node, heap.items(one(owner)))
        position = _integer(node.slice)
        if position is not None and position < owner.size:
            return heap.get(owner, position)
        items = heap.items(one(owner))
        # An index that is computed may be a slice, which yields a list.
        is_number = position is not None or isinstance(node.slice, (ast.UnaryOp, ast.BinOp))
        return items if is_number else items | heap.listing(node, items)

    def _slice(self, node: ast.Slice) -> Value:
        return self.heap.release(*self.values([node.lower, node.upper, node.step]))

    def _binop(self, node: ast.BinOp) -> Value:
        return self.operate(node, node.op, self.value(node.left), self.value(node.right))

    def operate(self, site: ast.AST, operator: ast.operator, left: Value, right: Value) -> Value:
        both = left | right
        if has_lent(left):  # it may be a path, which `/` extends
            return self.calls.packages.hand(both)
        if isinstance(operator, ast.Div) and any(isinstance(atom, PathObject) for atom in both):
            return as_paths(self.calls.files.join(left, right)) | (DATA if _may_be_number(left, right) else NOTHING)
        if isinstance(operator, ast.Mod):
            # A text stands for itself; a tuple would stand for its items.
            is_plain = all(isinstance(atom, str) for atom in both)
            return union(formatted(str(text), "%s", [right]) for text in left) if is_plain else self.heap.release(left)
        if isinstance(operator, ast.Add) and all(isinstance(atom, str) for atom in both):
            return joined(left, right)
        if isinstance(operator, ast.Add) and all(isinstance(atom, str) for atom in left):
            return joined(left, right | self.heap.release(right))  # the start of a command line is worth knowing
        if all(isinstance(atom, Container) and atom.kind != "dict" for atom in both):
            parts = [atom for side in (left, right) for atom in side if isinstance(atom, Container)]
            self.heap.sequence(site, [item for part in parts[:2] for item in self.heap.in_order(part)][:_MOST_WORDS])
            return self.heap.listing(site, self.heap.items(both))
        if has_lent(right):
            return self.calls.packages.hand(both)
        self.heap.release(both)
        # What is made from the project's values may be a path, and is no plain data.
        return DATA | one(Own("object")) if any(isinstance(atom, Own) for atom in both) else DATA

    def _unaryop(self, node: ast.UnaryOp) -> Value:
        return LENT if has_lent(self.value(node.operand)) else DATA

    def _compare(self, node: ast.Compare) -> Value:
        left = self.value(node.left)
        for operator, operand in zip(node.ops, node.comparators):
            # Whether the environment has a name shows none of its values.
            (self._owner if isinstance(operator, (ast.In, ast.NotIn)) and len(node.ops) == 1 else self.value)(operand)
        return LENT if has_lent(left) else DATA  # a table compares cell by cell

    def _boolop(self, node: ast.BoolOp) -> Value:
        return union(self.values(node.values))

    def _ifexp(self, node: ast.IfExp) -> Value:
        return union(self.values([node.test, node.body, node.orelse])[1:])

    def _joinedstr(self, node: ast.JoinedStr) -> Value:
        return joined(*self.values(node.values))

    def _formattedvalue(self, node: ast.FormattedValue) -> Value:
        value, _ = self.values([node.value, node.format_spec])
        return value if node.conversion in (-1, ord("s")) and not node.format_spec else DATA

    def _list(self, node: ast.List | ast.Set | ast.Tuple) -> Value:
        return self.heap.sequence(node, self.values(node.elts))

    _set = _list

    def _tuple(self, node: ast.Tuple) -> Value:
        if any(isinstance(item, ast.Starred) for item in node.elts):
            return self._list(node)
        return self.heap.row(node, *self.values(node.elts))

    def _dict(self, node: ast.Dict) -> Value:
        values = [
            self.value(value) if key else self.heap.release(self.value(value))
            for key, value in zip(node.keys, node.values)
        ]
        return self.heap.table(node, union(self.values(node.keys)), union(values))

    def _comprehend(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Value:
        first = self.value(node.generators[0].iter)
        outer, self.scope = self.scope, self.scope.inner(node)
        with self.scope.region(node) as resume:
            if len(node.generators) > 1:  # an earlier clause may see what a later one has set
                resume()
            for index, clause in enumerate(node.generators):
                self.assign(clause.target, self.heap.items(self.value(clause.iter) if index else first))
                for test in clause.ifs:
                    self.value(test)
                    self.assume(test, True)
            if isinstance(node, ast.DictComp):
                result = self.heap.table(node, self.value(node.key), self.value(node.value))
            else:
                result = self.heap.listing(node, self.value(node.elt))
        self.scope = outer
        return result

    _listcomp = _setcomp = _generatorexp = _dictcomp = _comprehend

    def _lambda(self, node: ast.Lambda) -> Value:
        return self.define(node, [ast.Return(node.body)])

    def define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, body: Sequence[ast.stmt]) -> Value:
        """Read a function once, for all the arguments that any caller passes."""
        function, signature = Function(node), node.args
        by_position = [*signature.posonlyargs, *signature.args]
        defaults = [
            *zip(by_position[::-1], signature.defaults[::-1]),
            *zip(signature.kwonlyargs, signature.kw_defaults),
        ]
        for parameter, default in defaults:
            self.heap.grow(function, parameter.arg, self.value(default) if default else NOTHING)
        spread = [parameter for parameter in (signature.vararg, signature.kwarg) if parameter]
        self.values(parameter.annotation for parameter in (*by_position, *signature.kwonlyargs, *spread))
        outer = self.scope, self.function
        self.scope, self.function = self.scope.inner(node), function
        for name in parameters(node):
            self.bind(name, self.heap.get(function, name))
        for parameter in spread:
            self.bind(parameter.arg, DATA)
        self.values(body)
        if not isinstance(body[-1], ast.Return):
            self.heap.grow(function, "return", DATA)
        self.scope, self.function = outer
        return one(function)

    def _return(self, node: ast.Return) -> None:
        self.heap.grow(self.function, "return", self.value(node.value))

    def _yield(self, node: ast.Yield | ast.YieldFrom) -> Value:
        self.heap.grow(self.function, "return", DATA)
        return self.heap.release(self.value(node.value), self.heap.get(self.function, "return"))

    _yieldfrom = _yield


def _integer(node: ast.expr | None) -> int | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, int) else None


def _is_template(atom: Atom) -> bool:
    return isinstance(atom, str) and is_plain_template(atom)


def _may_be_number(*operands: Value) -> bool:
    return all(operand >= DATA for operand in operands)
