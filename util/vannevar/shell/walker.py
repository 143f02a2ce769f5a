"""Follows every path through a syntax tree and reports each command and redirect to the world.

Code that cannot be reached is walked all the same, so a wrong guess about the flow cannot hide a command.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from vannevar import limits
from vannevar.effects import Invocation, Kind
from vannevar.shell import conditions, tree
from vannevar.shell.builtins import BUILTINS, Builtin, is_read_only
from vannevar.shell.expansion import Expander, combinations
from vannevar.shell.redirects import plumb
from vannevar.shell.scanner import parse
from vannevar.shell.simple import run_simple
from vannevar.shell.state import UNSET, Binding, Outcome, State, join, merge
from vannevar.shell.values import SILENT, UNKNOWN_OUTPUT, WORDS, Globbed, Stream, blurred, is_known
from vannevar.shell.world import Context, World

_CALLED_BY_THE_SHELL = re.compile(r"command_not_found_handler?|chpwd|precmd|preexec|periodic|zsh\w+|TRAP\w+")
_FRAGMENT = re.compile(r"[^;&|\n`()]+")
_LEADING_KEYWORDS = re.compile(r"(\s*(if|then|elif|else|do|while|until|[{!])\s)*")
_EXACT_ROUNDS = 3
_NOWHERE = Outcome(None, None)


def run_shell(text: str, world: World, context: Context, vouched: bool = False) -> Stream:
    """Walk a program in a shell of its own, and say what it prints. `context.origin` is what started it."""
    walker = Walker(world, context)
    return walker.subshell(lambda state: walker.walk_text(text, context._replace(state=state), vouched), context.state)


class Walker:
    def __init__(self, world: World, context: Context) -> None:
        self.world = world
        self._stdin = context.stdin
        self._depth = context.depth
        self._parent: Invocation | None = None
        self._vouched = False
        self._catchers: dict[str, list[list[State]]] = {}
        self._locals: list[set[str]] = []
        self._traps: list[tuple[str, Context]] = []
        self._states_under_traps: list[State] = []

    def walk_text(self, text: str, context: Context, vouched: bool = False) -> Outcome:
        """Walk text in this shell, as `eval` does."""
        outer = self._parent, self._vouched
        self._parent, self._vouched = context.origin if context.origin.argv else None, vouched
        with self._nested(context.stdin):
            try:
                outcome = self.walk(parse(text, self._depth), context.state)
            except tree.ShellSyntaxError as error:
                source = tree.Source(text, (0, len(text)))
                self.world.unknown(f"cannot be read: {error}", self._context(source, context.state).origin)
                self._walk_fragments(text, context.state)
                outcome = Outcome(context.state, context.state)
        self._parent, self._vouched = outer
        return outcome

    def _walk_fragments(self, text: str, state: State) -> None:
        """The verdict is already no approval; this looks for hazards in the parts that can be read."""
        for fragment in _FRAGMENT.finditer(text):
            self.world.step()
            try:
                node = parse(_LEADING_KEYWORDS.sub("", fragment[0], count=1), self._depth, fragment.span())
            except tree.ShellSyntaxError:
                continue
            state = self.walk(node, state).either or state

    def walk(self, node: tree.Node, state: State) -> Outcome:
        outcome = _VISITORS[type(node)](self, node, state)
        if self._traps:
            self._states_under_traps += filter(None, outcome)
        return outcome

    def _walk_if_reached(self, node: tree.Node, state: State | None, last_reached: State) -> Outcome:
        outcome = self.walk(node, state or last_reached)
        return outcome if state else _NOWHERE

    @contextmanager
    def _nested(self, stdin: Stream) -> Iterator[None]:
        if self._depth >= limits.NESTING:
            raise limits.LimitExceeded(limits.NESTING, "levels of nesting")
        outer, self._stdin = self._stdin, stdin
        self._depth += 1
        yield
        self._depth -= 1
        self._stdin = outer

    @contextmanager
    def catching(self, *jumps: str) -> Iterator[list[State]]:
        """Collect the states in which `break`, `continue`, `return` or `exit` leaves the block."""
        caught: list[State] = []
        for jump in jumps:
            self._catchers.setdefault(jump, []).append(caught)
        yield caught
        for jump in jumps:
            self._catchers[jump].pop()

    def jump(self, name: str, state: State, is_sure: bool) -> Outcome:
        catchers = self._catchers.get(name, [])
        for caught in catchers[-1:] if is_sure else catchers:
            caught.append(state)
        if name == "return":  # outside a function, zsh takes it for `exit`
            self.jump("exit", state, is_sure)
        return _NOWHERE if catchers and is_sure else Outcome(state, state)

    def at_exit(self, program: str, context: Context) -> None:
        self._traps.append((program, context))
        self._states_under_traps.append(context.state)

    def subshell(self, body: Callable[[State], Outcome], state: State, stdin: Stream | None = None) -> Stream:
        return self._subshell(body, state, stdin)[0]

    def _subshell(self, body: Callable[[State], Outcome], state: State, stdin: Stream | None) -> tuple[Stream, Outcome]:
        outer = self._catchers, self._traps, self._states_under_traps
        self._catchers, self._traps, self._states_under_traps = {}, [], []
        is_top = self._depth == 0  # nothing reads what the user's own command prints
        with self._nested(stdin or self._stdin), self.catching("exit") as exits:
            outcome = body(state._replace(output=None if is_top else SILENT))
            ended = join(outcome.either, *exits)
            traps, self._traps = self._traps, []
            for program, context in traps:
                # The shell may exit at any point after the trap is set.
                anywhere = join(*self._states_under_traps) or state
                self.walk_text(program, context._replace(state=anywhere))
                for unwalked, _ in self._traps:
                    self.world.unknown(f"sets a trap inside a trap: {unwalked}", context.origin)
        self._catchers, self._traps, self._states_under_traps = outer
        return ended.output if ended and ended.output and not traps else UNKNOWN_OUTPUT, outcome

    def _capture(self, node: tree.Node, state: State) -> Stream:
        return self.subshell(partial(self.walk, node), state, _shared(self._stdin))

    def _context(self, source: tree.Source, state: State) -> Context:
        span = self._parent.span if self._parent else source.span
        origin = Invocation((), source.text, span, parent=self._parent, vouched=self._vouched)
        return Context(origin, state, self._stdin, self._depth)

    def _in_each_folder(
        self, source: tree.Source, state: State, visit: Callable[[Context, Expander], Outcome]
    ) -> Outcome:
        outcomes = []
        for folder in state.folders:
            self.world.step()
            context = self._context(source, state if len(state.folders) == 1 else state._replace(folders=(folder,)))
            outcomes.append(visit(context, Expander(self.world, context, self._capture)))
        return merge(outcomes)

    @property
    def in_function(self) -> bool:
        return bool(self._locals)

    def make_local(self, name: str) -> bool:
        for names in self._locals[-1:]:
            names.add(name)
        return self.in_function

    def assign(
        self,
        state: State,
        name: str,
        bindings: Iterable[Binding],
        exported: bool,
        context: Context,
        values: Iterable[str] = (),
    ) -> State:
        bindings = tuple(bindings)
        exported = exported or name in state.exported
        for value in {*values, *(value for binding in bindings for value in binding)}:
            self.world.assigned(name, value, exported, context)
        if name == "_":  # the shell sets it anew after each command
            return state
        if is_read_only(name, state):
            bindings += state.lookup(name)
        state = state.assign(name, bindings)
        return state._replace(exported=state.exported | {name}) if exported else state

    def _simple(self, node: tree.Simple, state: State) -> Outcome:
        return self._in_each_folder(
            node.source, state, lambda context, expander: run_simple(self, node, context, expander)
        )

    def execute(self, context: Context, skip_functions: bool = False) -> Outcome:
        name, state = context.origin.argv[0], context.state
        outcomes = []
        for body in (None,) if skip_functions else state.functions.get(name, (None,)):
            if body is not None:
                outcomes.append(self._call(body, context))
            elif name in BUILTINS:
                self.world.builtin(context.origin)
                outcomes.append(BUILTINS[name](Builtin(self, context)))
            else:
                ended = state.printed(self.world.run(context))
                outcomes.append(Outcome(ended, ended))
        return merge(outcomes)

    def _call(self, body: tree.Node, context: Context) -> Outcome:
        before = context.state
        entered = before.assign("@", [context.origin.argv[1:]]).assign(
            "0", [*before.lookup("0"), context.origin.argv[:1]]
        )
        loops = {jump: self._catchers.get(jump, []) for jump in ("break", "continue")}
        self._locals.append(set())
        # zsh lets `break` in a function leave the caller's loop, and bash does not.
        with self._nested(_shared(context.stdin)), self.catching("return") as returned:
            self._catchers.update({jump: [] for jump in loops})
            ended = join(self.walk(body, entered).either, *returned)
            self._catchers.update(loops)
        for name in self._locals.pop():
            ended = ended and ended.assign(name, ended.lookup(name) + before.variables.get(name, ((),)))
        ended = ended and ended.assign("@", before.lookup("@")).assign("0", before.lookup("0"))
        return Outcome(ended, ended)

    def _condition(self, node: tree.Condition, state: State) -> Outcome:
        def visit(context: Context, expander: Expander) -> Outcome:
            for words in combinations([[(text,) for text in expander.text(word)] for word in node.words]):
                operands = conditions.operands([word.replace(WORDS, "") for word in words])
                for path in operands.paths:
                    self.world.redirected(Kind.LIST, path, context)
                for number in operands.numbers:
                    expander.check_arithmetic(number)
                if not operands.understood:
                    self.world.unknown("tests something that is not understood", context.origin)
            ended = expander.state
            if any(word.raw == "=~" for word in node.words):
                for name in ("BASH_REMATCH", "match", "MATCH"):
                    ended = ended.assign(name, [(blurred(words),) * 2])
            return Outcome(ended, ended)

        return self._in_each_folder(node.source, state, visit)

    def _calculation(self, node: tree.Calculation, state: State) -> Outcome:
        def visit(context: Context, expander: Expander) -> Outcome:
            expander.calculate(node.arithmetic.expression)
            return Outcome(expander.state, expander.state)

        return self._in_each_folder(node.source, state, visit)

    def _case(self, node: tree.Case, state: State) -> Outcome:
        def visit(context: Context, expander: Expander) -> Outcome:
            expander.text(node.subject)
            ends = []
            for patterns, body in node.arms:
                for pattern in patterns:
                    expander.text(pattern)
                ends.append(self.walk(body, expander.state).either)
            has_default = any(pattern.raw == "*" for patterns, _ in node.arms for pattern in patterns)
            ended = join(*ends, None if has_default else expander.state)
            return Outcome(ended, ended)

        return self._in_each_folder(node.source, state, visit)

    def _redirected(self, node: tree.Redirected, state: State) -> Outcome:
        def visit(context: Context, expander: Expander) -> Outcome:
            plumbing = plumb(node.redirects, expander, self.world, context, empty=False)
            before = expander.state
            with self._nested(_shared(plumbing.stdin)):
                outcome = self.walk(node.body, before._replace(output=before.output and SILENT))
            return plumbing.applied(outcome, before)

        return self._in_each_folder(node.source, state, visit)

    def _sequence(self, node: tree.Sequence, state: State) -> Outcome:
        outcome, last_reached, joiner = Outcome(state, None), state, ";"
        start: State | None = state
        outer, self._stdin = self._stdin, _shared(self._stdin)
        for command, operator in node.items:
            entered = {";": outcome.either, "&&": outcome.succeeded, "||": outcome.failed}[joiner]
            start = entered if joiner == ";" else start
            last_reached = entered or last_reached
            result = self._walk_if_reached(command, entered, last_reached)
            outcome = Outcome(
                join(result.succeeded, outcome.succeeded if joiner == "||" else None),
                join(result.failed, outcome.failed if joiner == "&&" else None),
            )
            joiner = operator
            if operator == "&":
                self.world.background(self._context(tree.first_source(command), last_reached).origin)
                outcome, joiner = Outcome(join(start and start.printed(UNKNOWN_OUTPUT), outcome.either), None), ";"
        self._stdin = outer
        return outcome

    def _pipeline(self, node: tree.Pipeline, state: State) -> Outcome:
        if len(node.stages) == 1:
            outcome = self.walk(node.stages[0], state)
            return Outcome(outcome.failed, outcome.succeeded) if node.negated else outcome
        stream = _shared(self._stdin)
        for stage in node.stages:
            stream, last = self._subshell(partial(self.walk, stage), state, stream)
            stream = stream.altered() if node.joins_errors else stream
        # zsh runs the last stage in the shell itself.
        kept = last.either
        ended = join(state, kept and kept._replace(output=state.output)) or state
        if not isinstance(node.stages[-1], tree.Simple):
            for jump in ("break", "continue", "return"):
                self.jump(jump, ended, is_sure=False)
        ended = ended.printed(stream)
        return Outcome(ended, ended)

    def _group(self, node: tree.Group, state: State) -> Outcome:
        if not node.subshell:
            return self.walk(node.body, state)
        ended = state.printed(self.subshell(partial(self.walk, node.body), state))
        return Outcome(ended, ended)

    def _if(self, node: tree.If, state: State) -> Outcome:
        outcomes = []
        remaining: State | None = state
        with self._nested(_shared(self._stdin)):
            for condition, body in node.branches:
                tested = self._walk_if_reached(condition, remaining, state)
                outcomes.append(self._walk_if_reached(body, tested.succeeded, state))
                remaining = tested.failed
            otherwise = self._walk_if_reached(node.otherwise or tree.EMPTY, remaining, state)
        return merge([*outcomes, otherwise])

    def _repeat(self, state: State, one_round: Callable[[State], Outcome]) -> Outcome:
        """Walk a loop until no round starts in a new state. A round succeeds to go on, and fails to leave."""
        with self._nested(_shared(self._stdin)), self.catching("break") as exits:
            for count in range(limits.NESTING):
                revision = self.world.revision()
                with self.catching("continue") as continued:
                    again, left = one_round(state)
                exits += filter(None, [left])
                following = join(state, again, *continued) or state
                if count >= _EXACT_ROUNDS:
                    following = following.widened(state)
                if following == state and (revision == self.world.revision() or count >= _EXACT_ROUNDS):
                    ended = join(*exits)
                    return Outcome(ended, ended)
                state = following
        raise limits.LimitExceeded(limits.NESTING, "rounds to follow a loop")

    def _while(self, node: tree.While, state: State) -> Outcome:
        def one_round(entered: State) -> Outcome:
            tested = self.walk(node.condition, entered)
            inside, left = reversed(tested) if node.until else tested
            return Outcome(self._walk_if_reached(node.body, inside, entered).either, left)

        return self._repeat(state, one_round)

    def _for(self, node: tree.For, state: State) -> Outcome:
        header = node.header
        if isinstance(header, tree.Calculation):
            return self._while(tree.While(header, node.body, until=False), state)

        def visit(context: Context, expander: Expander) -> Outcome:
            lists = context.state.lookup("@") if header.words is None else expander.arguments(header.words)
            values = [value for words in lists for value in words]
            is_ordered = len(lists) == 1 and all(is_known(value) and not isinstance(value, Globbed) for value in values)
            loop = self._for_each_in_turn if values and is_ordered else self._for_any
            return loop(header.name, values, node.body, context._replace(state=expander.state))

        return self._in_each_folder(header.source, state, visit)

    def _for_each_in_turn(self, name: str, values: list[str], body: tree.Node, context: Context) -> Outcome:
        state = context.state
        reached: State | None = state
        with self._nested(_shared(self._stdin)), self.catching("break") as exits:
            for value in values:
                with self.catching("continue") as continued:
                    entered = self.assign(reached or state, name, [(value,)], False, context)
                    reached = join(self.walk(body, entered).either, *continued)
        ended = join(reached, *exits)
        return Outcome(ended, ended)

    def _for_any(self, name: str, values: list[str], body: tree.Node, context: Context) -> Outcome:
        """A loop whose values come in no known order or number."""
        bindings = [(value.replace(WORDS, ""),) for value in dict.fromkeys(values or [""])]
        last_values: set[Binding] = set(bindings)

        def one_round(state: State) -> Outcome:
            ends = []
            for binding in bindings:
                if ended := self.walk(body, self.assign(state, name, [binding], False, context)).either:
                    # The next round sets the variable anew, so its value need not keep this loop going.
                    last_values.update(ended.lookup(name))
                    ends.append(ended.assign(name, state.lookup(name)))
            return Outcome(join(*ends), state)

        start = context.state.assign(name, context.state.variables.get(name, UNSET))
        return self._repeat(start, one_round).each(lambda s: s.assign(name, [*s.lookup(name), *sorted(last_values)]))

    def _function(self, node: tree.Function, state: State) -> Outcome:
        if _CALLED_BY_THE_SHELL.fullmatch(node.name):
            origin = self._context(tree.first_source(node.body), state).origin
            self.world.unknown(f"defines {node.name}, which the shell calls by itself", origin)
        return Outcome(state._replace(functions={**state.functions, node.name: (node.body,)}), None)


def _shared(stdin: Stream) -> Stream:
    """Input that several commands may each take a part of."""
    return stdin if stdin == SILENT else stdin.lines()


_VISITORS: dict[type, Callable[[Walker, Any, State], Outcome]] = {
    tree.Simple: Walker._simple,
    tree.Condition: Walker._condition,
    tree.Calculation: Walker._calculation,
    tree.Case: Walker._case,
    tree.Redirected: Walker._redirected,
    tree.Sequence: Walker._sequence,
    tree.Pipeline: Walker._pipeline,
    tree.Group: Walker._group,
    tree.If: Walker._if,
    tree.While: Walker._while,
    tree.For: Walker._for,
    tree.Function: Walker._function,
}
