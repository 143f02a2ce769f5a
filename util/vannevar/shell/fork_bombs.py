"""Recognises a function that multiplies itself, such as `f() { f | f & }`."""

from __future__ import annotations

from vannevar.shell import tree


def is_fork_bomb(function: tree.Function) -> bool:
    return _multiplies(function.body, function.name)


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
