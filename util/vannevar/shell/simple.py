"""One simple command: its words, redirects and assignments, in the order in which the shell takes them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from vannevar.shell import tree
from vannevar.shell.builtins import BUILTINS
from vannevar.shell.expansion import Expander, combinations
from vannevar.shell.redirects import plumb
from vannevar.shell.state import UNSET, Binding, Outcome, State, join, merge
from vannevar.shell.values import SILENT, UNKNOWN_OUTPUT
from vannevar.shell.words import make_word
from vannevar.shell.world import Context

if TYPE_CHECKING:
    from vannevar.shell.walker import Walker

_DECLARED = re.compile(r"[A-Za-z_]\w*=", re.ASCII)
_PRINT_NOTHING = frozenset({(), (":",), ("true",), ("cat", "/dev/null"), ("echo", "-n"), ("printf", "")})


def run_simple(walker: Walker, node: tree.Simple, context: Context, expander: Expander) -> Outcome:
    declares = bool(node.words) and node.words[0].raw in tree.DECLARATIONS
    readings = _declaration(node.words, expander) if declares else expander.arguments(node.words)
    outcomes = []
    for argv in readings:
        started = context._replace(origin=context.origin._replace(argv=argv))
        plumbing = None
        if node.redirects:
            plumbing = plumb(node.redirects, expander, walker.world, started, argv in _PRINT_NOTHING)
            started = started._replace(stdin=plumbing.stdin)
        before = expander.state
        state = before._replace(output=SILENT) if plumbing and before.output else before
        outcome = _run(walker, node, started._replace(state=state), expander, declares)
        expander.state = before
        outcomes.append(plumbing.applied(outcome, before) if plumbing else outcome)
    return merge(outcomes)


def _run(walker: Walker, node: tree.Simple, context: Context, expander: Expander, declares: bool) -> Outcome:
    argv = context.origin.argv
    if argv and not node.assignments:
        return walker.execute(context)
    assigned = partial(_assigned, walker, node.assignments, context, expander)
    if not argv:
        # With a redirect alone, zsh runs `cat`.
        ended = assigned(context.state.printed(UNKNOWN_OUTPUT) if node.redirects else context.state)
        return Outcome(ended, ended)
    if declares and all(assignment.elements is not None for assignment in node.assignments):
        # The array's words are expanded before the name is declared.
        arrays = assigned(context.state)
        return walker.execute(context).each(lambda state: _copied(arrays, state, node.assignments))
    outcome = walker.execute(context._replace(state=assigned(context.state, is_prefix=True)))
    may_outlast = (argv[0] in BUILTINS and argv[0] != "read") or argv[0] in context.state.functions

    def restored(after: State) -> State:
        undone = _copied(context.state, after, node.assignments)._replace(exported=context.state.exported)
        return (join(undone, after) or after) if may_outlast else undone

    return outcome.each(restored)


def _copied(source: State, target: State, assignments: Iterable[tree.Assignment]) -> State:
    """`target`, with the assigned variables as they are in `source`."""
    names = {assignment.name for assignment in assignments}
    kept = {name: bindings for name, bindings in target.variables.items() if name not in names}
    return target._replace(
        variables={**kept, **{name: source.variables[name] for name in names & set(source.variables)}}
    )


def _declaration(words: Iterable[tree.Word], expander: Expander) -> list[tuple[str, ...]]:
    """The `name=value` arguments of `export` and its kin expand as assignments do."""
    choices: list[list[tuple[str, ...]]] = []
    for word in words:
        name, first = _DECLARED.match(word.raw), word.parts[0]
        if name and isinstance(first, tree.Text) and not re.search(r"\{.*(,|\.\.)", first.value):
            rest = [tree.Text(first.value[name.end() :], False)] if first.value != name[0] else []
            value = make_word([*rest, *word.parts[1:]], word.raw)
            choices.append([(name[0] + text,) for text in expander.text(value, assigned=True)])
        else:
            choices.append(expander.arguments([word]))
    return combinations(choices)


def _assigned(
    walker: Walker,
    assignments: Iterable[tree.Assignment],
    context: Context,
    expander: Expander,
    state: State,
    is_prefix: bool = False,
) -> State:
    expander.state = state
    for assignment in assignments:
        bindings = _bindings(assignment, expander)
        if assignment.name == "IFS" and context.origin.argv[:1] == ("read",) and "read" not in state.functions:
            expander.state = expander.state.assign("IFS", bindings)
        else:
            expander.state = walker.assign(expander.state, assignment.name, bindings, is_prefix, context)
    return expander.state


def _bindings(assignment: tree.Assignment, expander: Expander) -> list[Binding]:
    name, value, appends, elements = assignment
    is_array = elements is not None
    new: list[Binding] = (
        expander.arguments(elements or ()) if is_array else [(text,) for text in expander.text(value, assigned=True)]
    )
    earlier = expander.state.variables.get(name) or (UNSET if name.islower() else expander.state.lookup(name))
    pairs = [(old, binding) for old in earlier for binding in new]
    if is_array:
        return [old + binding for old, binding in pairs] if appends else new
    # Given text for an array, bash changes its first element, while zsh replaces it or adds one.
    in_bash = [("".join(old[:1] * appends + binding), *old[1:]) for old, binding in pairs]
    return in_bash + [old + binding if appends else binding for old, binding in pairs if len(old) > 1]
