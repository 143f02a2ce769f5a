"""What a test such as `name.endswith(".py")` tells about the path in a variable."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.results import narrowed
from vannevar.commands.languages.python.values import Atom, PathObject, Value, Walked
from vannevar.shell.values import is_known

_PLAIN_ENDING = re.compile(r"[\w.-]+", re.ASCII)


def endings(test: ast.expr, holds: bool) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Variables, each with the endings of which it has one where the test comes out this way."""
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        yield from endings(test.operand, not holds)
    elif isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) == holds:
        for part in test.values:
            yield from endings(part, holds)
    elif isinstance(test, ast.BoolOp):
        arms = [dict(endings(part, holds)) for part in test.values]
        yield from ((name, sum((arm[name] for arm in arms), ())) for name in arms[0] if all(name in a for a in arms))
    elif isinstance(test, ast.Call) and holds and len(test.args) == 1:
        yield from _fact(test.func, "endswith", test.args[0])
    elif isinstance(test, ast.Compare) and len(test.ops) == 1:
        same, among = (ast.Eq, ast.In) if holds else (ast.NotEq, ast.NotIn)
        if isinstance(test.ops[0], same if isinstance(test.comparators[0], ast.Constant) else among):
            yield from _fact(test.left, "suffix", test.comparators[0])


def _fact(subject: ast.expr, attribute: str, given: ast.expr) -> Iterator[tuple[str, tuple[str, ...]]]:
    nodes = given.elts if isinstance(given, (ast.Tuple, ast.List, ast.Set)) else [given]
    texts = tuple(node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    is_plain = texts and len(texts) == len(nodes) and all(map(_PLAIN_ENDING.fullmatch, texts))
    owner = subject.value if isinstance(subject, ast.Attribute) and subject.attr == attribute else None
    if is_plain and isinstance(owner, ast.Name):
        yield owner.id, texts


def ending_in(call: Call, value: Value, wanted: tuple[str, ...]) -> Value:
    """The part of a value that may have one of these endings. Where none has, a stand-in for a later file."""
    names = tuple(f"*{ending}" for ending in wanted)

    def kept(atom: Atom) -> Atom | None:
        if isinstance(atom, Walked):
            return Walked(atom.folder, names)
        text = atom.text if isinstance(atom, PathObject) else atom
        if not isinstance(text, str):
            return atom
        if is_known(text):
            return atom if text.endswith(wanted) else None
        return PathObject(narrowed(call, text, names)) if isinstance(atom, PathObject) else narrowed(call, text, names)

    atoms: Value = frozenset(atom for atom in map(kept, value) if atom)
    stand_in = f"x{wanted[0]}"
    stand_ins: list[Atom] = [PathObject(stand_in) if isinstance(atom, PathObject) else stand_in for atom in value]
    return atoms or frozenset(stand_ins)
