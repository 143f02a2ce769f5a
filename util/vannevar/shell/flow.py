"""Lists, pipelines, groups and branches."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from vannevar.shell import tree
from vannevar.shell.expansion import Expander
from vannevar.shell.jumps import Way
from vannevar.shell.redirects import Plumbing
from vannevar.shell.state import Outcome, State, either, join, merge
from vannevar.shell.values import SILENT, UNKNOWN_OUTPUT
from vannevar.shell.world import Context

if TYPE_CHECKING:
    from vannevar.shell.walker import Walker


def lines(walker: Walker, node: tree.Lines, state: State) -> Outcome:
    outcome = Outcome(state, None)
    with walker.sharing_input():
        for line in node.lines:
            walker.may_exit_on(outcome.failed)
            entered = outcome.either
            state = entered or state
            with walker.jumps.catching("error") as skipped:
                outcome = walker.walk_if_reached(line, entered, state)
            outcome = Outcome(outcome.succeeded, join(outcome.failed, *skipped))
    return outcome


def sequence(walker: Walker, node: tree.Sequence, state: State) -> Outcome:
    outcome, last_reached = Outcome(state, None), state
    with walker.sharing_input():
        for chain in _chains(node):
            walker.may_exit_on(outcome.failed)
            entered = outcome.either
            last_reached = entered or last_reached
            if chain[-1][1] != "&":
                outcome = _chain(walker, chain, entered, last_reached)
                continue
            walker.world.background(walker.context(tree.first_source(chain[-1][0]), last_reached).origin)
            with walker.unawaited():
                walker.subshell(partial(_chain, walker, chain, last_reached=last_reached), last_reached)
            # zsh runs all but the last of `a && b &` in the shell itself.
            ended = join(entered, _chain(walker, chain[:-1], entered, last_reached).either)
            outcome = Outcome(ended and ended.printed(UNKNOWN_OUTPUT), None)
    return outcome


def _chains(node: tree.Sequence) -> list[list[tuple[tree.Node, str]]]:
    """The runs of commands that `&&` and `||` join."""
    chains: list[list[tuple[tree.Node, str]]] = [[]]
    for item in node.items:
        chains[-1].append(item)
        if item[1] in (";", "&"):
            chains.append([])
    return chains[:-1]


def _chain(walker: Walker, chain: list[tuple[tree.Node, str]], state: State | None, last_reached: State) -> Outcome:
    outcome, joiner = Outcome(state, None), "&&"
    leaving: dict[Way, State | None] = {}
    sure = None  # the folders that were surely made before the first command that may be skipped
    for command, operator in chain:
        # After `break &&` and the like, zsh still does what needs no command, such as an assignment.
        if leaving and not (isinstance(command, tree.Simple) and command.words):
            for way, left in leaving.items():
                leaving[way] = left and join(left, walker.walk(command, left).either)
                walker.jumps.may_take(way, leaving[way])
        entered = outcome.succeeded if joiner == "&&" else outcome.failed
        last_reached = entered or last_reached
        skipped = Outcome(None, outcome.failed) if joiner == "&&" else Outcome(outcome.succeeded, None)
        if sure is None and any(skipped):
            sure = set(walker.world.disk.sure_folders)
        was_alternative = joiner == "||"
        earlier_jumps = len(walker.jumps.under_way)
        outcome, joiner = merge([walker.walk_if_reached(command, entered, last_reached), skipped]), operator
        for way, left, _ in walker.jumps.under_way[earlier_jumps:]:
            if way in ("break", "continue", "return"):
                leaving[way] = join(leaving.get(way), left)
        if sure is not None and (joiner != "&&" or was_alternative):
            walker.world.disk.sure_folders &= sure
    return outcome


def pipeline(walker: Walker, node: tree.Pipeline, state: State) -> Outcome:
    if len(node.stages) == 1:
        outcome = walker.walk(node.stages[0], state)
        return Outcome(outcome.failed, outcome.succeeded) if node.negated else outcome
    with walker.world.feeding():
        return walker.in_any_order(lambda: _stages(walker, node, state))


def _stages(walker: Walker, node: tree.Pipeline, state: State) -> Outcome:
    stream = outer = walker.stdin.shared()
    for stage, following in zip(node.stages, node.stages[1:]):
        stream = stream if stage is tree.TIMER else walker.capture(stage, state, stream)
        stream = stream.altered() if node.joins_errors else stream
        if outer != SILENT and tree.may_substitute(following):  # zsh expands a stage before it connects the pipe
            stream = stream.either(outer)
    return either(walker.last_stage(node.stages[-1], state, stream))


def group(walker: Walker, node: tree.Group, state: State) -> Outcome:
    if not node.subshell:
        return walker.walk(node.body, state)
    return either(state.printed(walker.capture(node.body, state)))


def redirected(walker: Walker, node: tree.Redirected, state: State) -> Outcome:
    def visit(context: Context, expander: Expander) -> Outcome:
        plumbing = Plumbing(node.redirects, expander, walker.world, context, prints_nothing=False)
        return plumbing.around(partial(walker.walk_nested, node.body, plumbing.stdin), expander.state, walker.jumps)

    with walker.world.feeding():
        return walker.in_each_folder(node.source, state, visit)


def if_branches(walker: Walker, node: tree.If, state: State) -> Outcome:
    outcomes = []
    remaining: State | None = state
    with walker.sharing_input():
        for condition, body in node.branches:
            tested = walker.walk_if_reached(condition, remaining, state)
            outcomes.append(walker.walk_branch(body, tested.succeeded, state))
            remaining = tested.failed
        otherwise = walker.walk_branch(node.otherwise or tree.EMPTY, remaining, state)
    return merge([*outcomes, otherwise])


def case(walker: Walker, node: tree.Case, state: State) -> Outcome:
    def visit(context: Context, expander: Expander) -> Outcome:
        expander.text(node.subject)
        ends = []
        for patterns, body in node.arms:
            for pattern in patterns:
                expander.match_pattern(pattern)
            ends.append(walker.walk_branch(body, expander.state, expander.state).either)
        has_default = any(pattern.raw == "*" for patterns, _ in node.arms for pattern in patterns)
        return either(join(*ends, None if has_default else expander.state))

    with walker.sharing_input():
        return walker.in_each_folder(node.source, state, visit)
