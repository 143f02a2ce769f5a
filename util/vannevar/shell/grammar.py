"""Has bashlex arrange a skeleton of keywords, operators and placeholders, then puts the scanner's atoms back.

bashlex never sees the user's words. Each atom must come back exactly once and in order, or the text is refused.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar, Union

from vannevar.model import limits
from vannevar.shell.tree import (
    TIMER,
    Calculation,
    For,
    ForHeader,
    Function,
    Group,
    If,
    Node,
    Pipeline,
    Redirected,
    Sequence,
    ShellSyntaxError,
    While,
)

_ATOM = "x"
Atom = Union[Node, ForHeader]
_Expected = TypeVar("_Expected")
_OPENERS = frozenset({"if", "while", "until", "for", "{", "("})
_CLOSERS = frozenset({"fi", "done", "}", ")"})
_AFTER_A_LIST = frozenset({"then", "elif", "else", "fi", "do", "done", "}"})
_SEPARATORS = frozenset({";", "&", "&&", "||"})
_CACHED_TOKENS = 64
_PARSER_LOCK = threading.Lock()  # bashlex keeps its parser's stacks in a module


class Skeleton:
    def __init__(self) -> None:
        self.tokens: list[str] = []
        self._atoms: list[Atom] = []
        self._depth = 0
        self._timed_depth: int | None = None

    def add(self, *items: str | Atom) -> None:
        for item in items:
            if not isinstance(item, str):
                self._atoms.append(item)
                self.tokens.append(_ATOM)
                continue
            if item in _AFTER_A_LIST and self.ends_compound:
                self.tokens.append(";")  # bashlex wants what bash lets one leave out
            self._depth += (item in _OPENERS) - (item in _CLOSERS)
            limits.check(self._depth, limits.NESTING, "levels of nesting")
            if self._depth < 0:
                raise ShellSyntaxError(f"{item} closes nothing")
            self.tokens.append(item)
            if item in _SEPARATORS and self._depth == self._timed_depth:
                self._timed_depth = None

    def start_timing(self) -> None:
        self._timed_depth = self._depth
        self.add(TIMER, "|")

    @property
    def is_timing(self) -> bool:
        return self._timed_depth is not None

    @property
    def ends_compound(self) -> bool:
        return bool(self.tokens) and self.tokens[-1] in _CLOSERS

    def end_line(self) -> None:
        if self.ends_compound or self.tokens[-1:] == [_ATOM]:
            self.add(";")

    @property
    def is_complete(self) -> bool:
        return not self._depth and self.tokens[-1:] in ([";"], ["&"])

    def arranged(self) -> Node:
        builder = _Builder(self._atoms)
        items = [(builder.item(tokens), operator) for tokens, operator in _items(self.tokens)]
        if builder.used != len(self._atoms):
            raise ShellSyntaxError("the grammar lost a command")
        return _sequence(items)


def _items(tokens: list[str]) -> list[tuple[tuple[str, ...], str]]:
    """Cut a list at its top-level separators: bashlex is quadratic in a list's length, and the items repeat."""
    items = []
    start = depth = 0
    for index, token in enumerate(tokens):
        if token in _SEPARATORS and not depth:
            items.append((tuple(tokens[start:index]), token))
            start = index + 1
        elif token != _ATOM:
            depth += (token in _OPENERS) - (token in _CLOSERS)
    is_ended = start == len(tokens) and tokens[-1] in (";", "&")
    return items if is_ended else [*items, (tuple(tokens[start:]), ";")]


def _sequence(items: list[tuple[Node, str]]) -> Node:
    return items[0][0] if len(items) == 1 and items[0][1] == ";" else Sequence(tuple(items))


def _parsed(tokens: tuple[str, ...]) -> Any:
    """bashlex's node for one pipeline or compound command."""
    import bashlex

    try:
        with _PARSER_LOCK:
            (group,) = bashlex.parse(" ".join(("{", *tokens, ";", "}")))
        _, body, _ = group.list
        node, _ = body.parts
    except (bashlex.errors.ParsingError, NotImplementedError, ValueError, AttributeError, AssertionError) as error:
        raise ShellSyntaxError("its keywords and operators do not fit together") from error
    except RecursionError:  # to bashlex, each `elif` is one level deeper
        raise limits.LimitExceeded(limits.NESTING, "levels of nesting") from None
    return node


_parsed_before = lru_cache(maxsize=512)(_parsed)


class _Builder:
    def __init__(self, atoms: list[Atom]) -> None:
        self._atoms = atoms
        self.used = 0

    def _atom(self) -> Atom:
        if self.used == len(self._atoms):
            raise ShellSyntaxError("the grammar took a keyword for a command")
        self.used += 1
        return self._atoms[self.used - 1]

    def _expected(self, kind: type[_Expected]) -> _Expected:
        atom = self._atom()
        if not isinstance(atom, kind):
            raise ShellSyntaxError("the grammar misplaced a command")
        return atom

    def command(self, node: Any = None) -> Node:
        atom = self._atom()
        if isinstance(atom, (ForHeader, Function)) or (node and len(node.parts) != 1):
            raise ShellSyntaxError("an operator is missing between two commands")
        return atom

    def item(self, tokens: tuple[str, ...]) -> Node:
        limits.check(len(tokens), limits.COMPOUND_TOKENS, "commands, keywords and operators in one compound command")
        # In these two there is nothing to arrange, which spares a one-shot caller the import of bashlex.
        if tokens == (_ATOM,):
            return self.command()
        if tokens == (_ATOM, "|") * (len(tokens) // 2) + (_ATOM,):
            return Pipeline(tuple(self.command() for _ in tokens[::2]), False, False)
        return self._node((_parsed_before if len(tokens) <= _CACHED_TOKENS else _parsed)(tokens))

    def _node(self, node: Any) -> Node:
        build: Callable[[_Builder, Any], Node] | None = _BUILDERS.get(node.kind)
        if build is None:
            raise ShellSyntaxError(f"a {node.kind} is not understood here")
        return build(self, node)

    def _children(self, parts: list[Any]) -> list[Node]:
        return [self._node(part) for part in parts if part.kind not in ("reservedword", "pipe", "operator")]

    def _list(self, node: Any) -> Node:
        operators = [part.op for part in node.parts[1::2]] + [";"]
        return _sequence([(self._node(part), operator) for part, operator in zip(node.parts[::2], operators)])

    def _pipeline(self, node: Any) -> Node:
        negations = [part.kind for part in node.parts].count("reservedword")
        stages = tuple(self._children(node.parts))
        if negations > 1 or not stages:
            raise ShellSyntaxError("! is repeated, or stands alone")
        joins_errors = "|&" in [part.pipe for part in node.parts if part.kind == "pipe"]
        return Pipeline(stages, bool(negations), joins_errors)

    def _compound(self, node: Any) -> Node:
        (body,) = self._children(node.list)
        if node.list[0].kind == "reservedword":
            body = Group(body, subshell=node.list[0].word == "(")
        return replace(self._expected(Redirected), body=body) if node.redirects else body

    def _if(self, node: Any) -> Node:
        children = self._children(_flattened(node.parts))
        return If(tuple(zip(children[::2], children[1::2])), children[-1] if len(children) % 2 else None)

    def _while(self, node: Any) -> Node:
        condition, body = self._children(node.parts)
        return While(condition, body, until=node.kind == "until")

    def _for(self, node: Any) -> Node:
        header = self._atom()
        if not isinstance(header, (ForHeader, Calculation)):
            raise ShellSyntaxError("the grammar misplaced a command")
        (body,) = self._children(node.parts[2:])
        return For(header, body)

    def _function(self, node: Any) -> Node:
        function, body = self._expected(Function), self._node(node.body)
        redirects = body.redirects if isinstance(body, Redirected) else ()
        if any(redirect.target.literal is None or redirect.operator in ("<<", "<<-") for redirect in redirects):
            raise ShellSyntaxError("shells expand a function's own redirects at different times")
        return replace(function, body=body)


def _flattened(parts: list[Any]) -> list[Any]:
    """bashlex hides the clauses from a second `elif` on in the `word` of a keyword."""
    leaves, waiting = [], parts[::-1]
    while waiting:
        part = waiting.pop()
        if isinstance(getattr(part, "word", None), list):
            waiting += part.word[::-1]
        else:
            leaves.append(part)
    return leaves


_BUILDERS: dict[str, Callable[[_Builder, Any], Node]] = {
    "command": _Builder.command,
    "list": _Builder._list,
    "pipeline": _Builder._pipeline,
    "compound": _Builder._compound,
    "if": _Builder._if,
    "while": _Builder._while,
    "until": _Builder._while,
    "for": _Builder._for,
    "function": _Builder._function,
}
