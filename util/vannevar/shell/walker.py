"""Follows every path through a syntax tree and reports each command and redirect to the world.

Code that cannot be reached is walked all the same, so a wrong guess about the flow cannot hide a command.
This module holds what lasts from one command to the next; `_VISITORS` names the module for each kind of node.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from vannevar.model import limits
from vannevar.model.effects import Invocation
from vannevar.shell import conditions, flow, loops, tree
from vannevar.shell.builtins import BUILTINS, Builtin
from vannevar.shell.expansion import Expander
from vannevar.shell.fork_bombs import is_fork_bomb
from vannevar.shell.jumps import SHELL, SUBSHELL, WAYS, Jumps
from vannevar.shell.scanner import parse
from vannevar.shell.simple import simple_command
from vannevar.shell.state import UNSET, Binding, Bindings, Outcome, State, either, join, merge
from vannevar.shell.values import NUMBER, SILENT, UNKNOWN_OUTPUT, Stream, is_number
from vannevar.shell.world import Context, World

_CALLED_BY_THE_SHELL = re.compile(r"command_not_found_handler?|chpwd|precmd|preexec|periodic|zsh\w+|TRAP\w+")
_LONG_WORD = 16  # each so many characters count as one more word
_Result = TypeVar("_Result")
_FRAGMENT = re.compile(r"[^;&|\n`()]+")
_FROM_A_QUOTED_WORD = re.compile(r"""(?<!\S)[^\s'"]*['"].*""")
_LEADING_KEYWORDS = re.compile(r"(\s*(if|then|elif|else|do|while|until|time|coproc(\s+\w+(?=\s+\{))?|[{!])\s)*")


def run_shell(text: str, world: World, context: Context, routine: bool = False) -> Stream:
    """Walk a program in a shell of its own, and say what it prints. `context.origin` is what started it."""
    walker = Walker(world, context)

    def walk() -> Stream:
        return walker.subshell(lambda s: walker.walk_text(text, context.with_state(s), routine), context.state)

    return walker.in_any_order(walk, only_unawaited=True)


class Walker:
    def __init__(self, world: World, context: Context) -> None:
        self.world = world
        self.jumps = Jumps()
        self.stdin = context.stdin
        self.printed_on_success: Stream | None = None  # by the subshell that ended last
        self.loop_depth = 0
        self._depth = context.depth
        self._words_in_deep_loops = 0
        self._parent: Invocation | None = None
        self._is_routine = False
        self._hidden: list[dict[str, Bindings]] = []  # for each running function, what its local variables hide
        self._matched_at: list[int] = []  # the world's revision at each wildcard
        self._unawaited_at: list[int] = []
        self._traps: list[tuple[str, Context]] = []
        self._states_under_traps: list[State] = []

    def walk_text(self, text: str, context: Context, routine: bool = False) -> Outcome:
        """Walk text in this shell, as `eval` does."""
        outer = self._parent, self._is_routine
        self._parent, self._is_routine = context.origin if context.origin.argv else None, routine
        stdin = self._descend(context.stdin)
        try:
            outcome = self.walk(parse(text, self._depth), context.state)
        except tree.ShellSyntaxError as error:
            source = tree.Source(text, (0, len(text)))
            self.world.unknown(f"cannot be read: {error}", self.context(source, context.state).origin)
            self._walk_fragments(text, context.state)
            outcome = either(context.state)
        self._ascend(stdin)
        self._parent, self._is_routine = outer
        return outcome

    def _walk_fragments(self, text: str, state: State) -> None:
        """The verdict is already no approval; this looks for hazards in the parts that can be read."""
        for fragment in _FRAGMENT.finditer(text):
            self.step()
            command = _LEADING_KEYWORDS.sub("", fragment[0], count=1)
            for reading in (command, _FROM_A_QUOTED_WORD.sub("", command)):  # a quote may be left open
                try:
                    node = parse(reading, self._depth, fragment.span())
                except tree.ShellSyntaxError:
                    continue
                state = self.walk(node, state).either or state
                break

    def walk(self, node: tree.Node, state: State) -> Outcome:
        outcome = _VISITORS[type(node)](self, node, state)
        if self._traps:
            self._states_under_traps += filter(None, (state, *outcome))
        return outcome

    def walk_if_reached(self, node: tree.Node, state: State | None, last_reached: State) -> Outcome:
        if state:
            return self.walk(node, state)
        jumps, self.jumps = self.jumps, Jumps()
        self.walk(node, last_reached)
        self.jumps = jumps
        return Outcome(None, None)

    def walk_branch(self, node: tree.Node, state: State | None, last_reached: State) -> Outcome:
        """Walk a part that the shell may skip, or leave early."""
        sure = set(self.world.disk.sure_folders)
        outcome = self.walk_if_reached(node, state, last_reached)
        self.world.disk.sure_folders &= sure
        return outcome

    def step(self) -> None:
        self.world.step()
        self.count_words(("",))

    def count_words(self, words: tuple[str, ...]) -> None:
        """Nested loops multiply the work, so the deepest have a small allowance of their own."""
        if self.loop_depth >= limits.DEEP_LOOPS:
            self._words_in_deep_loops += sum(1 + len(word) // _LONG_WORD for word in words)
            limits.check(self._words_in_deep_loops, limits.WORDS_IN_DEEP_LOOPS, "words in deeply nested loops")

    def may_exit_on(self, failed: State | None) -> None:
        if failed and failed.may_be("errexit"):
            self.jumps.may_take("exit", failed)

    def _descend(self, stdin: Stream) -> Stream:
        """Go one level deeper, with this input, and give the input that `_ascend` is to bring back."""
        self._depth += 1
        limits.check(self._depth, limits.NESTING, "levels of nesting")
        outer, self.stdin = self.stdin, stdin
        return outer

    def _ascend(self, stdin: Stream) -> None:
        self._depth -= 1
        self.stdin = stdin

    def walk_nested(self, node: tree.Node, stdin: Stream, state: State) -> Outcome:
        outer = self._descend(stdin)
        outcome = self.walk(node, state)
        self._ascend(outer)
        return outcome

    @contextmanager
    def sharing_input(self) -> Iterator[None]:
        outer, self.stdin = self.stdin, self.stdin.shared()
        yield
        self.stdin = outer

    def context(self, source: tree.Source, state: State, argv: tuple[str, ...] = ()) -> Context:
        span = self._parent.span if self._parent else source.span
        origin = Invocation(argv, source.text, span, parent=self._parent, routine=self._is_routine)
        return Context(origin, state, self.stdin, self._depth)

    def in_each_folder(
        self, source: tree.Source, state: State, visit: Callable[[Context, Expander], Outcome]
    ) -> Outcome:
        outcomes = []
        for folder in state.folders:
            self.step()
            context = self.context(source, state if len(state.folders) == 1 else state._replace(folders=(folder,)))
            outcomes.append(visit(context, Expander(self, context)))
        return merge(outcomes)

    def matches(self, pattern: str, context: Context) -> list[str]:
        self._matched_at.append(self.world.disk.revision)
        return self.world.matches(pattern, context)

    @contextmanager
    def unawaited(self) -> Iterator[None]:
        """For a part that runs on beside the commands after it."""
        start = len(self._matched_at)
        yield
        self._unawaited_at += self._matched_at[start : start + 1]

    def in_any_order(self, walk: Callable[[], _Result], only_unawaited: bool = False) -> _Result:
        """Walk parts among which a wildcard may match the files that a later part makes: twice, if any does."""
        revisions = self._unawaited_at if only_unawaited else self._matched_at
        start = len(revisions)
        result = walk()
        return result if revisions[start : start + 1] in ([], [self.world.disk.revision]) else walk()

    def at_exit(self, program: str, context: Context) -> None:
        self._traps.append((program, context))
        self._states_under_traps.append(context.state)

    def capture(self, node: tree.Node, state: State, stdin: Stream | None = None) -> Stream:
        return self.subshell(partial(self.walk, node), state, stdin)

    def subshell(self, body: Callable[[State], Outcome], state: State, stdin: Stream | None = None) -> Stream:
        """Walk `body` in a copy of this shell, and say what it prints."""
        outer = self.jumps, self._traps, self._states_under_traps
        is_top = self._depth == 0  # nothing reads what the user's own command prints
        self.jumps, self._traps, self._states_under_traps = Jumps(SHELL if is_top else SUBSHELL), [], []
        outer_stdin = self._descend(stdin or self.stdin)
        outcome = body(state.with_output(None if is_top else SILENT))
        left = [jump.state for jump in self.jumps.under_way]
        ended, succeeded = join(*outcome, *left), join(outcome.succeeded, *left)
        printed = ended.output if ended and not self._traps else None
        printed_on_success = succeeded.output if succeeded and not self._traps else None
        if self._traps:
            self._run_traps()
        self.printed_on_success = printed_on_success
        self._ascend(outer_stdin)
        self.jumps, self._traps, self._states_under_traps = outer
        return printed or UNKNOWN_OUTPUT

    def _run_traps(self) -> None:
        traps, self._traps, self.jumps = self._traps, [], Jumps()
        # The shell may exit at any point after a trap is set.
        anywhere = join(*self._states_under_traps)
        for program, context in traps:
            ended = self.walk_text(program, context._replace(state=anywhere or context.state, stdin=UNKNOWN_OUTPUT))
            anywhere = join(anywhere, ended.either)
            for unwalked, _ in self._traps:
                self.world.unknown(f"sets a trap inside a trap: {unwalked}", context.origin)

    def last_stage(self, node: tree.Node, state: State, stdin: Stream) -> State | None:
        """The state after a pipeline. bash runs its last stage in a subshell, and zsh in the shell itself."""
        with self.jumps.catching(*WAYS, in_doubt=True) as left:
            ended = self.walk_nested(node, stdin, state).either
        in_bash = [state.with_output(end.output) for end in (ended, *left) if end]
        return join(ended, *in_bash)

    def execute(self, context: Context, skip_functions: bool = False) -> Outcome:
        name, state = context.origin.argv[0], context.state
        self.count_words(context.origin.argv)
        if name in state.functions and not skip_functions:
            bodies = state.functions[name]  # None where it may be undefined
            return merge([self._call(body, context) if body else self.execute(context, True) for body in bodies])
        if name in BUILTINS:
            self.world.builtin(context.origin)
            return BUILTINS[name](Builtin(self, context))
        output = self.world.run(context)
        if output.on_success:
            ended = state.printed(output._replace(on_success=""))
            return Outcome(ended.learned(output.on_success), ended)
        if output.unless_it_fails:
            ended = state.printed(output._replace(unless_it_fails=False))
            return Outcome(ended, join(ended, state))
        return either(state.printed(output))

    def _define(self, node: tree.Function, state: State) -> Outcome:
        if _CALLED_BY_THE_SHELL.fullmatch(node.name):
            origin = self.context(tree.first_source(node.body), state).origin
            self.world.unknown(f"defines {node.name}, which the shell calls by itself", origin)
        if is_fork_bomb(node):
            self.world.fork_bomb(self.context(tree.first_source(node.body), state).origin)
            return either(state)  # following its calls would only end at a limit
        return Outcome(state._replace(functions={**state.functions, node.name: (node.body,)}), None)

    def _call(self, body: tree.Node, context: Context) -> Outcome:
        before, (name, *arguments) = context.state, context.origin.argv
        hidden: dict[str, Bindings] = {}

        def run() -> Outcome:
            entered = before.assign("@", [tuple(arguments)]).assign("0", [*before.lookup("0"), (name,)])
            # zsh lets `break` in a function leave the caller's loop, and bash does not.
            outer_loops = self.jumps.catching("break", "continue", in_doubt=True)
            with outer_loops, self.jumps.catching("return") as returned:
                ended = self.walk_nested(body, context.stdin, entered).either
            return either(join(ended, *returned))

        def undo(state: State) -> State:
            # On some paths the variable may never have been made local.
            for local, bindings in hidden.items():
                state = state.assign(local, state.lookup(local) + bindings)
            return state.assign("@", before.lookup("@")).assign("0", before.lookup("0"))

        earlier_traps = len(self._traps)
        self._hidden.append(hidden)
        outcome = self.jumps.undoing(run, undo)
        self._hidden.pop()
        for program, trap in self._traps[earlier_traps:]:  # zsh runs these as the function returns
            ended = outcome.either or before
            outcome = merge([outcome, either(self.walk_text(program, trap._replace(state=ended)).either)])
        return outcome

    @property
    def in_function(self) -> bool:
        return bool(self._hidden)

    def is_local(self, name: str) -> bool:
        return self.in_function and name in self._hidden[-1]

    def make_local(self, name: str, state: State) -> bool:
        if self.in_function:
            hidden = self._hidden[-1]
            hidden[name] = tuple(dict.fromkeys(hidden.get(name, ()) + state.variables.get(name, UNSET)))
        return self.in_function

    def assign_text(
        self, state: State, name: str, values: Iterable[str], context: Context, exported: bool = False
    ) -> State:
        """Given text for an array, bash changes its first element, while zsh replaces it."""
        tails = {binding[1:]: None for binding in ((), *state.variables.get(name, ()))}
        return self.assign(state, name, [(value, *tail) for value in values for tail in tails], context, exported)

    def assign(
        self, state: State, name: str, bindings: Iterable[Binding], context: Context, exported: bool = False
    ) -> State:
        bindings = tuple(bindings)
        exported = exported or name in state.exported
        values = {value for binding in bindings for value in binding or ("",)}
        for value in values:
            self.world.assigned(name, value, exported, context)
        if name == "_":  # the shell sets it anew after each command
            return state
        if state.may_be("integer", name):
            if not all(map(is_number, values)):
                self.world.unknown(f"sets {name}, whose value zsh then evaluates as arithmetic", context.origin)
            bindings += ((NUMBER,),)
        if state.may_be("readonly", name) or name == "status":
            self.jumps.may_take("abort" if name == "status" else "error", state)
            bindings += state.lookup(name) if name != "status" else ()
        state = state.assign(name, bindings)
        return state._replace(exported=state.exported | {name}) if exported else state


_VISITORS: dict[type, Callable[[Walker, Any, State], Outcome]] = {
    tree.Simple: simple_command,
    tree.Condition: conditions.condition,
    tree.Calculation: conditions.calculation,
    tree.Lines: flow.lines,
    tree.Sequence: flow.sequence,
    tree.Pipeline: flow.pipeline,
    tree.Group: flow.group,
    tree.Redirected: flow.redirected,
    tree.If: flow.if_branches,
    tree.Case: flow.case,
    tree.While: loops.while_loop,
    tree.For: loops.for_loop,
    tree.Function: Walker._define,
}
