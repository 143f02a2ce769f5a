"""Recognises what starts processes without end, such as `f() { f | f & }` and `while :; do job & done`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from vannevar.shell import tree

_ALWAYS = re.compile(r"(/[\w/]+/)?true|:|\[+ \w+ \]+|\(\( *[1-9] *\)\)|(for *)?\(\([^;]*; *;.*", re.DOTALL)
_NEVER = re.compile(r"(/[\w/]+/)?false")
_PACES_OR_ENDS = frozenset("wait sleep read break exit return inotifywait fswatch".split())


def is_fork_bomb(function: tree.Function) -> bool:
    return _multiplies(function.body, function.name)


def floods(loop: tree.While) -> bool:
    """Whether it never ends, and leaves one more job behind in each round without a pause."""
    (test, _), *more_tests = list(_steps(loop.condition)) or [(tree.EMPTY, False)]
    is_endless = (_NEVER if loop.until else _ALWAYS).fullmatch(tree.first_source(test).text)
    if not is_endless or more_tests or not isinstance(test, (tree.Simple, tree.Condition, tree.Calculation)):
        return False
    steps = list(_steps(loop.body))
    awaited = [step for step, is_job in steps if not is_job]
    return len(awaited) < len(steps) and not any(map(_may_pace_or_end, awaited))


def _steps(node: tree.Node) -> Iterator[tuple[tree.Node, bool]]:
    """Each command of a list, with whether it is left in the background."""
    if isinstance(node, tree.Sequence):
        for item, after in node.items:
            yield from [(item, True)] if after == "&" else _steps(item)
    elif isinstance(node, tree.Group):
        yield from _steps(node.body)
    else:
        yield node, False


def _may_pace_or_end(node: tree.Node) -> bool:
    return not isinstance(node, tree.Simple) or any(_calls(node, name) for name in _PACES_OR_ENDS)


def _multiplies(node: tree.Node, name: str) -> bool:
    """Whether it starts the function beside itself, with no test that could end the recursion."""
    if isinstance(node, tree.Pipeline):
        return sum(_calls(stage, name) for stage in node.stages) > 1
    if isinstance(node, tree.Sequence):
        return any(_multiplies(item, name) or (after == "&" and _calls(item, name)) for item, after in node.items)
    if isinstance(node, (tree.Group, tree.Redirected, tree.While)):
        return _multiplies(node.body, name)
    return False


def _calls(node: tree.Node, name: str) -> bool:
    if isinstance(node, tree.Simple):
        return bool(node.words) and node.words[0].literal == name
    if isinstance(node, tree.Pipeline):
        return any(_calls(stage, name) for stage in node.stages)
    if isinstance(node, tree.Sequence):
        return any(_calls(item, name) for item, _ in node.items)
    return isinstance(node, (tree.Group, tree.Redirected)) and _calls(node.body, name)
