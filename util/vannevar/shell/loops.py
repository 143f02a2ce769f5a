"""`while`, `until` and `for`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from vannevar.model import limits
from vannevar.shell import tree
from vannevar.shell.expansion import Expander
from vannevar.shell.fork_bombs import floods
from vannevar.shell.state import UNSET, Binding, Outcome, State, either, join
from vannevar.shell.values import Globbed, is_known, single
from vannevar.shell.world import Context

if TYPE_CHECKING:
    from vannevar.shell.walker import Walker

_EXACT_ROUNDS = 3


def while_loop(walker: Walker, node: tree.While, state: State) -> Outcome:
    def one_round(entered: State) -> Outcome:
        with walker.jumps.catching("continue") as continued:
            tested = walker.walk(node.condition, entered)
        inside, left = reversed(tested) if node.until else tested
        # Whether `continue` in the condition ends the loop depends on the shell.
        return Outcome(join(_round(walker, node.body, inside, entered), *continued), join(left, *continued))

    if floods(node):
        walker.world.fork_bomb(walker.context(tree.first_source(node.body), state).origin)
    return _repeat(walker, state, one_round)


def for_loop(walker: Walker, node: tree.For, state: State) -> Outcome:
    header = node.header
    if isinstance(header, tree.Calculation):
        return while_loop(walker, tree.While(header, node.body, until=False), state)

    def visit(context: Context, expander: Expander) -> Outcome:
        lists = context.state.lookup("@") if header.words is None else expander.arguments(header.words)
        values = [value for words in lists for value in words]
        is_ordered = len(lists) == 1 and all(is_known(value) and not isinstance(value, Globbed) for value in values)
        is_sure_to_run = bool(values) and not context.state.may_be("readonly", header.name)
        loop = _for_each_in_turn if is_sure_to_run and is_ordered else _for_any
        return loop(walker, header.name, values, node.body, context._replace(state=expander.state))

    return walker.in_each_folder(header.source, state, visit)


def _round(walker: Walker, body: tree.Node, state: State | None, last_reached: State) -> State | None:
    walker.loop_depth += 1
    with walker.jumps.catching("continue") as continued:
        outcome = walker.walk_branch(body, state, last_reached)
    walker.loop_depth -= 1
    walker.may_exit_on(outcome.failed)
    return join(outcome.either, *continued)


def _repeat(walker: Walker, state: State, one_round: Callable[[State], Outcome]) -> Outcome:
    """Walk a loop until no round starts in a new state. A round succeeds to go on, and fails to leave."""
    with walker.sharing_input(), walker.jumps.catching("break") as broken:
        for count in range(limits.NESTING):
            revision = walker.world.disk.revision
            again, left = one_round(state)
            following = join(state, again) or state
            if count >= _EXACT_ROUNDS:
                following = following.widened(state)
            if following == state and (revision == walker.world.disk.revision or count >= _EXACT_ROUNDS):
                break
            state = following
        else:
            raise limits.LimitExceeded(limits.NESTING, "rounds to follow a loop")
    return either(join(left, *broken))


def _for_each_in_turn(walker: Walker, name: str, values: list[str], body: tree.Node, context: Context) -> Outcome:
    reached: State | None = context.state
    with walker.sharing_input(), walker.jumps.catching("break") as broken:
        for value in values:
            entered = walker.assign_text(reached or context.state, name, [value], context)
            reached = _round(walker, body, reached and entered, entered)
    return either(join(reached, *broken))


def _for_any(walker: Walker, name: str, values: list[str], body: tree.Node, context: Context) -> Outcome:
    """A loop whose values come in no known order or number."""
    choices = [single(value) for value in dict.fromkeys(values or [""])]
    last_values: dict[Binding, None] = {}

    def one_round(state: State) -> Outcome:
        ends = []
        for value in choices:
            entered = walker.assign_text(state, name, [value], context)
            if ended := _round(walker, body, entered, entered):
                # The next round sets the variable anew, so its value need not keep this loop going.
                last_values.update(dict.fromkeys(ended.lookup(name)))
                arrays = [binding for binding in ended.lookup(name) if len(binding) > 1]
                ends.append(ended.assign(name, [*state.lookup(name), *arrays]))
        return Outcome(join(*ends), state)

    start = context.state.assign(name, context.state.variables.get(name, UNSET))
    return _repeat(walker, start, one_round).each(lambda s: s.assign(name, [*s.lookup(name), *last_values]))
