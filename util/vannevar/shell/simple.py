"""One simple command: its words, redirects and assignments, in the order in which the shell takes them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from vannevar.shell import tree
from vannevar.shell.braces import has_braces
from vannevar.shell.builtins import BUILTINS
from vannevar.shell.expansion import Expander
from vannevar.shell.pieces import combinations
from vannevar.shell.redirects import Plumbing
from vannevar.shell.state import Binding, Outcome, State, either, join, merge
from vannevar.shell.values import SILENT, WORDS, blurred, is_uncounted
from vannevar.shell.words import make_word
from vannevar.shell.world import Context

if TYPE_CHECKING:
    from vannevar.shell.walker import Walker

_DECLARED = re.compile(r"[A-Za-z_]\w*=", re.ASCII)
_PRINT_NOTHING = frozenset(
    {(), (":",), ("true",), ("cat", "/dev/null"), ("printf", "")}
    | {("echo",), ("echo", ""), ("echo", "-n"), ("echo", "-n", "")}
)


def simple_command(walker: Walker, node: tree.Simple, state: State) -> Outcome:
    if node.argv and not (node.assignments or node.redirects) and len(state.folders) == 1:  # nothing to expand
        walker.step()
        return walker.execute(walker.context(node.source, state, node.argv))
    return walker.in_each_folder(node.source, state, partial(_in_one_folder, walker, node))


def _in_one_folder(walker: Walker, node: tree.Simple, context: Context, expander: Expander) -> Outcome:
    declares = bool(node.words) and node.words[0].raw in tree.DECLARATIONS
    if declares:
        readings = _declaration(node.words, expander)
    else:
        readings = [node.argv] if node.argv else expander.arguments(node.words)
    stdin = context.stdin.shared() if context.stdin != SILENT and tree.may_substitute(node) else context.stdin
    outcomes: list[Outcome] = []
    for argv in readings:
        if outcomes:
            walker.step()
        started = Context(context.origin._replace(argv=argv), context.state, stdin, context.depth)
        if node.redirects:
            plumbing = _plumbing(walker, node, started, expander)
            before = expander.state
            started = started if plumbing.stdin is stdin else started._replace(stdin=plumbing.stdin)
            run = partial(_run, walker, node, started, expander, declares)
            outcomes.append(plumbing.around(run, before, walker.jumps))
        else:
            before = expander.state
            outcomes.append(_run(walker, node, started, expander, declares, before))
        expander.state = before
    return merge(outcomes)


def _plumbing(walker: Walker, node: tree.Simple, context: Context, expander: Expander) -> Plumbing:
    words = (word for redirect in node.redirects for word in (redirect.target, redirect.body) if word)
    if node.assignments and any(word.literal is None for word in words):
        # Shells disagree on whether the assignments come before the redirects.
        before = expander.state
        assigned = _assigned(walker, node.assignments, context, expander, before)
        expander.state = join(before, assigned) or before
    return Plumbing(node.redirects, expander, walker.world, context, context.origin.argv in _PRINT_NOTHING)


def _run(
    walker: Walker, node: tree.Simple, context: Context, expander: Expander, declares: bool, state: State
) -> Outcome:
    argv, context = context.origin.argv, context.with_state(state)
    if argv and not node.assignments:
        return walker.execute(context)
    assigned = partial(_assigned, walker, node.assignments, context, expander)
    if not argv:
        after = assigned(state)
        if node.assignments:
            return Outcome(after if node.redirects else _after_success(walker, node.assignments[-1], after), after)
        ended = either(after)
        if not node.redirects:
            return ended
        # With a redirect alone, zsh runs `cat`.
        return merge([ended, walker.execute(context._replace(origin=context.origin._replace(argv=("cat",))))])
    if declares and all(assignment.elements is not None for assignment in node.assignments):
        # The array's words are expanded before the name is declared.
        arrays = assigned(context.state)
        outcome = walker.execute(context._replace(state=state._replace(marks=arrays.marks)))
        return outcome.each(lambda after: _copied(arrays, after, node.assignments))
    prefixed = context._replace(state=assigned(state, is_prefix=True))
    may_outlast = (argv[0] in BUILTINS and argv[0] != "read") or argv[0] in state.functions
    may_outlast |= argv[0] == "read" and any(assignment.name != "IFS" for assignment in node.assignments)

    def restored(after: State) -> State:
        undone = _copied(state, after, node.assignments)._replace(exported=state.exported)
        return (join(undone, after) or after) if may_outlast else undone

    return walker.jumps.undoing(partial(walker.execute, prefixed), restored)


def _after_success(walker: Walker, last: tree.Assignment, state: State) -> State:
    """`name=$(command)` succeeds only where the command does, which may rule out an empty value."""
    parts = [part for part in last.value.parts if part != tree.Text("", True)]
    is_plain = not last.appends and last.elements is None and not state.may_be("readonly", last.name)
    if not is_plain or len(parts) != 1 or not isinstance(parts[0], tree.Substitution):
        return state
    printed = walker.printed_on_success
    if printed is None or "" in printed.captured():
        return state
    return state.assign(last.name, [binding for binding in state.lookup(last.name) if binding != ("",)])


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
        readings: list[tuple[str, ...]] = []
        if name and isinstance(first, tree.Text):
            rest = [tree.Text(first.value[name.end() :], False)] if first.value != name[0] else []
            value = make_word([*rest, *word.parts[1:]], word.raw)
            readings += ((name[0] + text,) for text in expander.text(value, assigned=True))
        if not readings or has_braces(word):  # which bash expands here, and zsh does not
            readings += expander.arguments([word])
        choices.append(readings)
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
            expander.state = walker.assign(expander.state, assignment.name, bindings, context, is_prefix)
        if assignment.elements is not None:
            expander.state = expander.state.marked("array", assignment.name)
    return expander.state


def _bindings(assignment: tree.Assignment, expander: Expander) -> list[Binding]:
    name, value, appends, elements = assignment
    is_array = elements is not None
    new: list[Binding] = (
        expander.arguments(elements or ()) if is_array else [(text,) for text in expander.text(value, assigned=True)]
    )
    pairs = [(old, binding) for old in expander.state.earlier(name) for binding in new]
    if is_array:
        return [old + binding for old, binding in pairs] if appends else new
    # Given text for an array, bash changes its first element, while zsh replaces it or adds one.
    in_bash = [("".join(old[:1] + binding if appends else binding), *old[1:]) for old, binding in pairs]
    if not expander.state.may_be("array", name):
        return in_bash
    uncounted = [(blurred(old + binding) + WORDS,) for old, binding in pairs if any(map(is_uncounted, old[:1]))]
    return in_bash + uncounted + [old + binding if appends else binding for old, binding in pairs]
