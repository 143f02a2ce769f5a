"""`$name` and `${name...}`, as bash and zsh each expand them."""

from __future__ import annotations

import re
from itertools import chain
from typing import TYPE_CHECKING

from vannevar.shell import globs
from vannevar.shell.pieces import Mode, Pieces, joined, text_of
from vannevar.shell.state import Binding, Bindings
from vannevar.shell.transforms import may_be_refused, transformed
from vannevar.shell.tree import Parameter
from vannevar.shell.values import ANY, NUMBER, SECRET, WORDS, Unordered, blurred, is_unbounded, is_uncounted, single

if TYPE_CHECKING:
    from vannevar.shell.expansion import Expander

_QUOTES_OR_EXPANDS = re.compile(r"""[\\"'$`]""")


def expand_parameter(part: Parameter, expander: Expander, is_whole_word: bool) -> list[Pieces]:
    bindings = _selected(part, expander)
    arguments = expander.pieces(part.argument) if part.argument else []
    if not (is_whole_word and part.quoted and _is_list(part) and not part.operator):
        bindings = tuple(map(_in_any_order, bindings))
    if part.operator.lstrip(":") in ("-", "=", "+", "?"):
        return _defaulted(part, bindings, arguments, expander)
    if expander.state.may_be("nounset") and (() in bindings or is_unbounded("".join(chain(*bindings)))):
        expander.may_stop("abort")
    if part.operator == "length":
        return [((NUMBER, Mode.QUOTED),)]
    if part.operator:
        bindings = _transformed(part, bindings, arguments, expander)
    return list(dict.fromkeys(pieces for binding in bindings for pieces in _as_pieces(part, binding)))


def _selected(part: Parameter, expander: Expander) -> Bindings:
    name, state = part.name, expander.state
    if name == "#":
        return ((NUMBER,),)
    if name.isdigit() and name.strip("0"):
        bindings = tuple(_positional(arguments, int(name[:9])) for arguments in state.lookup("@"))
    else:
        bindings = state.lookup("@" if name == "*" else "0" if name.isdigit() else name)
    if part.subscript is None:
        # For an array bash gives the first element and zsh them all.
        firsts = (_positional(binding, 1) for binding in bindings if len(binding) > 1 and name not in "@*")
        return (*bindings, *firsts)
    if part.subscript.raw in ("@", "*") or (name, part.subscript.raw) == ("BASH_SOURCE", "0"):
        return bindings
    expander.calculate(part.subscript)
    if not re.fullmatch(r"\w+", part.subscript.raw):
        expander.may_stop("error")
    if "," in part.subscript.raw:  # a range, in zsh
        return ((blurred(chain(*bindings)) + WORDS,),)
    # bash counts from 0 and zsh from 1; zsh takes a character of a plain value.
    elements = [(single(element),) for binding in bindings for element in binding]
    characters = [(blurred(b),) for b in bindings if len(b) == 1 and part.subscript.raw != "0"]
    return (*elements, *characters, ())


def _positional(arguments: Binding, number: int) -> Binding:
    if any(map(is_uncounted, arguments[:number])):
        return (blurred(arguments),)
    return arguments[number - 1 : number]


def _in_any_order(binding: Binding) -> Binding:
    return (blurred(binding) + WORDS,) if any(isinstance(word, Unordered) for word in binding) else binding


def _transformed(part: Parameter, bindings: Bindings, arguments: list[Pieces], expander: Expander) -> Bindings:
    assert part.argument
    patterns = [joined(globs.escape(t) if mode is Mode.PARAMETER else t for t, mode in a) for a in arguments]
    if part.operator == ":":
        for pattern in patterns:
            expander.check_arithmetic(pattern.replace(":", ","))
    if any(may_be_refused(part.operator, pattern) for pattern in patterns):
        expander.may_stop("error" if part.operator == ":" else "abort")
    if _QUOTES_OR_EXPANDS.search(part.argument.raw):  # quoting decides what is a wildcard, and shells disagree on it
        patterns = [pattern + ANY for pattern in patterns]
    is_array = part.name in "@*" or part.subscript is not None or expander.state.may_be("array", part.name)
    results: list[Binding] = []
    for binding in bindings:
        if len(binding) > 1 or WORDS in "".join(binding) or (is_array and part.operator == ":"):
            results.append((blurred([*binding, *patterns]) + WORDS,))
            continue
        results += [] if binding else [()]
        results += ((transformed("".join(binding), part.operator, pattern),) for pattern in patterns)
    return tuple(results)


def _defaulted(part: Parameter, bindings: Bindings, arguments: list[Pieces], expander: Expander) -> list[Pieces]:
    action, mode = part.operator[-1], _mode(part)
    # bash splits an unquoted default like a value, except for what is quoted inside it.
    words = [tuple((text, mode if m is Mode.BARE else m) for text, m in pieces) for pieces in arguments]
    words += [pieces for pieces in arguments if not part.quoted]
    if any(m is Mode.BARE and "|" in text for pieces in arguments for text, m in pieces):
        expander.may_stop("abort")
        words.append(((blurred(map(text_of, arguments)) + WORDS, Mode.OUTPUT),))  # to zsh it is a wildcard
    if action == "?" and SECRET in (message := "".join(map(text_of, arguments))):
        expander.unknown("may print a variable in an error", message)
    if action == "=":
        values = list(map(text_of, arguments))
        if not part.name.isidentifier() or part.subscript or expander.state.may_be("array", part.name):
            expander.unknown("gives a default to an argument or an array")
        elif any(_may_be_absent(part, binding) for binding in bindings):
            expander.maybe_assign(part.name, values)
        words = [((value, mode),) for value in values]
    nothing: Pieces = (("", mode),)
    defaults = [nothing + pieces for pieces in words]
    if _is_list(part):
        defaults.append(())
    readings: list[Pieces] = []
    for binding in bindings:
        if _may_be_absent(part, binding):
            if action == "?":
                expander.may_stop("abort")
            else:
                readings += defaults if action in "-=" else [nothing, *_as_pieces(part, ())]
        if _may_be_present(part, binding) or expander.state.may_be("array", part.name):
            readings += defaults if action == "+" else _as_pieces(part, binding)
    # Where `${name:?}` is sure to stop the shell, the command is still walked.
    return list(dict.fromkeys(readings or [((ANY, mode),)]))


def _may_be_absent(part: Parameter, binding: Binding) -> bool:
    text = "".join(binding)
    is_inherited = len(text) == 1 and not text.isascii()
    return not binding or is_inherited or is_unbounded(text) or (part.operator[0] == ":" and not text)


def _may_be_present(part: Parameter, binding: Binding) -> bool:
    # To zsh an empty array is set, and one with an empty element is not empty.
    is_array = part.name in "@*" or part.subscript is not None or len(binding) > 1
    return is_array or any(binding) or (bool(binding) and part.operator[0] != ":")


def _mode(part: Parameter) -> Mode:
    return Mode.QUOTED if part.quoted else Mode.PARAMETER


def _is_list(part: Parameter) -> bool:
    selector = part.subscript.raw if part.subscript else part.name
    return selector == "@" or not part.quoted


def _as_pieces(part: Parameter, binding: Binding) -> list[Pieces]:
    mode = _mode(part)
    if not _is_list(part):
        return [((binding[0] if len(binding) == 1 else " ".join(binding), mode),)]
    readings = [tuple(piece for element in binding for piece in ((" ", Mode.BREAK), (element, mode)))[1:]]
    if part.subscript and len(binding) == 1 and is_unbounded(binding[0]):  # an inherited variable may be unset
        readings.append(())
    # zsh makes one empty word of "${unset[@]}".
    return [*readings, (("", mode),)] if not binding and part.name != "@" and part.quoted else readings
