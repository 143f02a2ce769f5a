"""The commands that change the shell itself: its directory, variables, options and flow."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, cast

from vannevar.model.effects import Kind
from vannevar.shell import conditions
from vannevar.shell.jumps import Way
from vannevar.shell.state import FOLDER_STACK, UNSET, Binding, Outcome, State, either, join, merge
from vannevar.shell.tree import DECLARATIONS
from vannevar.shell.values import (
    ANY,
    NUMBER,
    SECRET,
    UNKNOWN_OUTPUT,
    WORDS,
    Stream,
    blurred,
    is_known,
    is_number,
    is_uncounted,
)
from vannevar.shell.world import Context

if TYPE_CHECKING:
    from vannevar.shell.walker import Walker

_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(?:=(.*))?", re.ASCII | re.DOTALL)
_HARMLESS_FLAGS = re.compile(r"[-+][euxvE]*(o?)")
_HARMLESS_OPTIONS = frozenset({"pipefail", "errexit", "nounset", "xtrace", "errtrace", "verbose"})


class Builtin(NamedTuple):
    walker: Walker
    context: Context

    @property
    def name(self) -> str:
        return self.context.origin.argv[0]

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.context.origin.argv[1:]

    @property
    def state(self) -> State:
        return self.context.state

    def unknown(self, detail: str, value: str = "") -> Outcome:
        self.walker.world.unknown(detail, self.context.origin, value)
        return either(self.state.printed(UNKNOWN_OUTPUT))

    def unknown_argument(self, argument: str) -> Outcome:
        return self.unknown(f"gives {self.name} an argument that is not understood", argument)


def _without_first(words: tuple[str, ...], word: str) -> tuple[str, ...]:
    return words[1:] if words[:1] == (word,) else words


def _change_folder(call: Builtin) -> Outcome:
    state, world = call.state, call.walker.world
    options = [word for word in call.arguments[:1] if word in ("-L", "-P", "--")]
    operands = call.arguments[len(options) :]
    if len(operands) > 1 or (operands and operands[0] != "-" and operands[0][:1] in "-+" and operands[0]):
        return call.unknown_argument(operands[-1])
    if call.name != "cd" and not operands:
        return call.unknown_argument("")
    by_variable = {(): "HOME", ("-",): "OLDPWD"}.get(operands)
    targets = ["".join(binding) for binding in state.lookup(by_variable)] if by_variable else list(operands)
    if "CDPATH" in state.variables:
        targets += [ANY for target in targets if not target.startswith(("/", "./", "../"))]
    folders: list[str] = []
    for target in targets:
        path = os.path.join(call.context.cwd, target) if is_known(target[:1]) else target
        if not is_known(path):
            world.redirected(Kind.LIST, target, call.context)
            folders.append(path)
            continue
        # `..` strips a name from the path as typed, unless -P is given or the result does not exist.
        logical = os.path.normpath(path)
        places = [] if "-P" in options else list({logical: None, logical.replace("//", "/"): None})  # bash keeps //
        if not places or (".." in path.split("/") and not world.disk.enterable(logical)):
            places += world.disk.real_paths(path)
        for place in places:
            world.redirected(Kind.LIST, place, call.context)
        folders += places
    moved = state._replace(folders=tuple(dict.fromkeys(folders))).assign("OLDPWD", [(call.context.cwd,)])
    if call.name == "pushd":
        stacks = state.variables.get(FOLDER_STACK, UNSET)
        moved = moved.assign(FOLDER_STACK, [(call.context.cwd, *stack) for stack in stacks])
    if call.name == "pushd" or operands == ("-",):
        moved = moved.printed(UNKNOWN_OUTPUT)
    paths = {*folders, *(os.path.join(call.context.cwd, target) for target in targets)}
    return Outcome(moved, None if all(targets) and all(map(world.disk.enterable, paths)) else state)


def _pop_folder(call: Builtin) -> Outcome:
    if call.arguments:
        return call.unknown_argument(call.arguments[0])
    stacks = call.state.variables.get(FOLDER_STACK, UNSET)
    state = call.state.printed(UNKNOWN_OUTPUT)
    popped = [
        state._replace(folders=stack[:1]).assign(FOLDER_STACK, [stack[1:]]).assign("OLDPWD", [(call.context.cwd,)])
        for stack in stacks
        if stack
    ]
    is_sure = all(stack and call.walker.world.disk.enterable(stack[0]) for stack in stacks)
    return Outcome(join(*popped), None if is_sure else state)


def _declare(call: Builtin) -> Outcome:
    state = call.state
    flags = "".join(word[1:] for word in call.arguments if word.startswith("-"))
    words = [word for word in call.arguments if not word.startswith("-")]
    if not words or "p" in flags:
        return call.unknown("prints every variable", SECRET)
    if not set(flags) <= set("axr-"):
        return call.unknown_argument("-" + flags)
    exported = call.name == "export" or "x" in flags
    for word in words:
        match = _ASSIGNMENT.fullmatch(word)
        # bash evaluates a value in parentheses as an array, substitutions and all.
        if not match or (match[2] and (match[2][0] == "(" or ("a" in flags and not is_known(match[2])))):
            return call.unknown_argument(word)
        name, value = match.groups()
        if state.may_be("array", name) or "a" in flags:  # zsh refuses to declare an array as text
            call.walker.jumps.may_take("abort", state)
        if value is None and call.walker.is_local(name):  # zsh prints it
            state = state.printed(Stream((blurred(sum(state.lookup(name), ())),)))
        # To zsh, `readonly` makes a local variable too.
        is_local = call.name != "export" and call.walker.make_local(name, state)
        if value is not None:
            assigned = call.walker.assign_text(state, name, [value], call.context, exported)
            # Outside a function `local` fails in bash and works in zsh.
            state = assigned if is_local or call.name != "local" else join(state, assigned) or assigned
        elif exported:
            state = call.walker.assign(state, name, state.lookup(name), call.context, exported)
        elif is_local:
            state = call.walker.assign(state, name, [(), ("",), *state.variables.get(name, ())], call.context)
        elif call.name != "readonly":
            return call.unknown(f"prints ${name} in zsh", blurred(sum(state.lookup(name), ())))
        if call.name == "readonly" or "r" in flags:
            state = state.marked("readonly", name)
        if "a" in flags:
            state = state.marked("array", name)
    return either(state)


def _unset(call: Builtin) -> Outcome:
    state = call.state
    for name in _without_first(call.arguments, "-v"):
        if not _IDENTIFIER.fullmatch(name):
            return call.unknown_argument(name)
        # In a function it may uncover an outer variable of the same name.
        bindings = [(), (ANY,)] if call.walker.in_function else UNSET
        state = call.walker.assign(state, name, bindings, call.context)
    return either(state)


def _set(call: Builtin) -> Outcome:
    words, state = list(call.arguments), call.state
    if not words:
        return call.unknown("prints every variable", SECRET)
    while words:
        word = words.pop(0)
        if word == "--":
            return Outcome(state.assign("@", [tuple(words)]), None)
        flags = _HARMLESS_FLAGS.fullmatch(word)
        option = words.pop(0) if flags and flags[1] and words else ""
        if not flags or len(word) == 1 or (flags[1] and option not in _HARMLESS_OPTIONS):
            return call.unknown("changes how the shell reads later commands")
        state = state.marked("errexit") if "e" in word or option == "errexit" else state
        state = state.marked("nounset") if "u" in word or option == "nounset" else state
        state = state.marked("xtrace") if "x" in word or option == "xtrace" else state
    return either(state)


def _shift(call: Builtin) -> Outcome:
    if len(call.arguments) > 1 or not all(word.isascii() and word.isdigit() for word in call.arguments):
        return call.unknown_argument(call.arguments[-1])
    count = int(call.arguments[0]) if call.arguments else 1
    return either(call.state.assign("@", [_shifted(words, count) for words in call.state.lookup("@")]))


def _shifted(words: Binding, count: int) -> Binding:
    if any(map(is_uncounted, words[:count])):
        return (blurred(words) + WORDS,)
    return words[count:] if count <= len(words) else words


def _read(call: Builtin) -> Outcome:
    words, flags = list(call.arguments), ""
    while words and re.fullmatch(r"-r?d?", words[0]):
        flags += words.pop(0)
        # A delimiter other than NUL would leave part of a line for the next reader.
        if flags.endswith("d") and words and (delimiter := words.pop(0)):
            return call.unknown_argument(delimiter)
    names = words or ["REPLY"]
    if not all(map(_IDENTIFIER.fullmatch, names)):
        return call.unknown_argument(" ".join(names))
    lines = call.context.stdin.lines().values
    keeps_lines = len(names) == 1 and "d" not in flags and call.state.variables.get("IFS", (("",),)) == (("",),)
    if keeps_lines and not any("\\" in line for line in lines):
        values = [*lines, *(line.strip(" \t") for line in lines)]
        if "r" not in flags:
            values = [call.walker.world.reparsed(value) for value in values]
    else:
        is_search = (
            flags.endswith("d") and len(names) == 1 and all(len(line) == 1 and not is_known(line) for line in lines)
        )
        values = list(lines) if is_search else [blurred(lines)]
    succeeded = failed = call.state
    for name in names:
        succeeded = call.walker.assign_text(succeeded, name, values or [""], call.context)
        failed = call.walker.assign_text(failed, name, ["", *values], call.context)
    return Outcome(succeeded, failed)


def _jump(call: Builtin) -> Outcome:
    # zsh evaluates the argument as arithmetic.
    if len(call.arguments) > 1 or not all(map(is_number, call.arguments)):
        return call.unknown_argument(call.arguments[-1])
    way, jumps = cast(Way, call.name), call.walker.jumps
    outcome = jumps.take(way, call.state, is_sure=way in ("exit", "return") or not call.arguments)
    # zsh stops if there is nothing to leave, and bash leaves every loop at `continue 0`.
    jumps.may_take("abort", outcome.failed)
    if way == "continue" and call.arguments:
        jumps.may_take("break", outcome.failed)
    return outcome


def _test(call: Builtin) -> Outcome:
    words = call.arguments[:-1] if call.name == "[" and call.arguments[-1:] == ("]",) else call.arguments
    operands = conditions.operands(words)
    for path in operands.paths:
        call.walker.world.redirected(Kind.LIST, path, call.context)
    return either(call.state) if operands.understood else call.unknown_argument(ANY)


def _evaluate(call: Builtin) -> Outcome:
    text = " ".join(call.arguments)
    if not _is_readable(text):
        call.walker.world.runs_unknown_code(text, call.context.origin)
        return either(call.state.printed(UNKNOWN_OUTPUT))
    if text.startswith("-"):
        return call.unknown("runs text as commands", text)
    return _walk_text(call, text, call.state)


def _is_readable(program: str) -> bool:
    return is_known(program.replace(NUMBER, ""))


def _walk_text(call: Builtin, text: str, state: State, routine: bool = False) -> Outcome:
    with call.walker.jumps.catching("abort", "error") as stopped:
        outcome = call.walker.walk_text(text, call.context._replace(state=state), routine)
    return Outcome(outcome.succeeded, join(outcome.failed, *stopped))


def _source(call: Builtin) -> Outcome:
    if len(call.arguments) != 1:
        return call.unknown_argument(" ".join(call.arguments))
    texts = call.walker.world.sourced(call.arguments[0], call.context)
    if not texts:
        return either(call.state)
    routine = call.walker.world.is_untouched(call.arguments[0], call.context)
    state = call.state.assign("BASH_SOURCE", [call.arguments, ()])
    with call.walker.jumps.catching("return") as returned:
        outcome = merge([_walk_text(call, text, state, routine) for text in texts])
    ended = join(outcome.either, *returned)
    return either(ended and ended.assign("BASH_SOURCE", call.state.lookup("BASH_SOURCE")))


def _trap(call: Builtin) -> Outcome:
    program = call.arguments[0] if call.arguments else ""
    if not _is_readable(program) or not set(call.arguments[1:]) <= {"EXIT", "0", "INT", "TERM", "HUP"}:
        return call.unknown("runs text as commands", " ".join(call.arguments))
    call.walker.at_exit(program if program != "-" else "", call.context)
    return either(call.state)


def _run_builtin(call: Builtin) -> Outcome:
    """`command` and `builtin` skip functions. In zsh `command cd` is not the builtin, and changes nothing."""
    words = _without_first(call.arguments, "--")
    if not words or words[0].startswith("-"):
        return either(call.state.printed(call.walker.world.run(call.context)))
    origin = call.context.origin._replace(argv=words, head=(), parent=call.context.origin)
    outcome = call.walker.execute(call.context._replace(origin=origin), skip_functions=True)
    return either(join(outcome.either, call.state) or call.state)


def _succeed(call: Builtin) -> Outcome:
    return Outcome(call.state, None)


def _print_folder(call: Builtin) -> Outcome:
    if call.arguments not in ((), ("-L",), ("-P",)):
        return call.unknown_argument(call.arguments[-1])
    cwd = call.context.cwd
    real = call.walker.world.disk.real_paths(cwd) if call.arguments == ("-P",) and is_known(cwd) else [cwd]
    return Outcome(call.state.printed(Stream.line(*real)), None)


def _wait(call: Builtin) -> Outcome:
    is_plain = all(is_number(word.removeprefix("%")) for word in call.arguments)
    return either(call.state) if is_plain else call.unknown_argument(call.arguments[-1])


BUILTINS: dict[str, Callable[[Builtin], Outcome]] = {
    **dict.fromkeys(("cd", "pushd"), _change_folder),
    **dict.fromkeys(DECLARATIONS, _declare),
    **dict.fromkeys(("exit", "return", "break", "continue"), _jump),
    **dict.fromkeys(("test", "["), _test),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(("command", "builtin"), _run_builtin),
    **dict.fromkeys((":", "true"), _succeed),
    "eval": _evaluate,
    "popd": _pop_folder,
    "pwd": _print_folder,
    "read": _read,
    "set": _set,
    "shift": _shift,
    "trap": _trap,
    "unset": _unset,
    "wait": _wait,
}
