"""All that a shell may have come to hold at one point of a command, whichever branches it took."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from vannevar.model import limits
from vannevar.shell.tree import Node
from vannevar.shell.values import ANY, NAME, NUMBER, SEARCH_PATH, SECRET, TOO_MANY, WORD, WORDS, Stream, blurred

Binding = tuple[str, ...]  # the elements of an array; a plain value is one element, and an unset variable none
Bindings = tuple[Binding, ...]  # any one of these

Mark = Literal["errexit", "nounset", "xtrace", "readonly", "array", "integer"]

FOLDER_STACK = "pushd stack"  # kept among the variables, under a name that none can have
UNSET: Bindings = ((),)
_TRUE: Bindings = (("true",),)
_NUMBERS = frozenset("? $ RANDOM SECONDS LINENO UID EUID PPID SHLVL OPTIND".split())
_NAMES = frozenset("USER LOGNAME OSTYPE MACHTYPE -".split())
# Only one of the shells sets these, or only at times.
_NUMBERS_IF_SET = frozenset("! SRANDOM BASHPID EPOCHSECONDS COLUMNS LINES".split())
_NAMES_IF_SET = frozenset("HOSTNAME HOSTTYPE BASH_VERSION ZSH_VERSION EPOCHREALTIME".split())
_UUID = "-".join([NAME] * 5)
_HARMLESS = re.compile(
    r"""(MAN|GO|PYTHON|NODE_|CLASS|LD_LIBRARY_|PKG_CONFIG_)?PATH|TERM\w*|COLORTERM|LANG(UAGE)?|LC_\w+|TZ|EDITOR|VISUAL
    |PAGER|DISPLAY|WAYLAND_DISPLAY|XDG_\w+|CI|DEBUG|VERBOSE|PORT|(NO|FORCE)_COLOR|TMUX(_PANE)?|VIRTUAL_ENV|TMP|TEMP
    |CONDA_(PREFIX|DEFAULT_ENV)|GO(ROOT|BIN|OS|ARCH|CACHE|MODCACHE)|CLAUDECODE
    |CLAUDE_CODE_ENTRYPOINT
    |(NODE|RAILS|RACK|MIX|APP)_ENV|[A-Z_]+_(HOME|ROOT|DIR)|OLDPWD|TMPDIR|BASH_(REMATCH|SOURCE)|FUNCNAME|REPLY|_""",
    re.VERBOSE,
)


def inherited(name: str) -> Bindings:
    """What is known of a variable that the command has not set."""
    if name in _NUMBERS:
        return ((NUMBER,),)
    if name in _NUMBERS_IF_SET or name in _NAMES_IF_SET:
        return ((NUMBER if name in _NUMBERS_IF_SET else NAME,), ())
    if name in ("CLAUDE_SESSION_ID", "CLAUDE_CODE_SESSION_ID"):
        return ((_UUID,), ())
    if name in ("PIPESTATUS", "pipestatus"):
        return ((NUMBER, NUMBER), (NUMBER,), ())
    if name in ("PATH", "PYTHONPATH", "NODE_PATH"):
        return ((SEARCH_PATH,),)
    if name in ("SHELL", "0"):
        return ((WORD,),)
    return ((NAME if name in _NAMES else ANY if _HARMLESS.fullmatch(name) else SECRET,),)


class State(NamedTuple):
    folders: tuple[str, ...]  # the working directory is one of these
    variables: Mapping[str, Bindings]  # "@" holds the positional parameters
    exported: frozenset[str] = frozenset()
    functions: Mapping[str, tuple[Node | None, ...]] = {}  # None where it may be undefined
    output: Stream | None = None  # what has been printed so far, while something captures it
    marks: frozenset[tuple[Mark, str]] = frozenset()  # what may be true of the shell, or of the variable named

    def lookup(self, name: str) -> Bindings:
        if name == "PWD":
            return tuple((folder,) for folder in self.folders)
        return self.variables.get(name) or inherited(name)

    def assign(self, name: str, bindings: Iterable[Binding]) -> State:
        return self._replace(variables={**self.variables, name: _bounded(bindings)})

    def earlier(self, name: str) -> Bindings:
        """What a variable holds before the command changes it."""
        return self.variables.get(name) or _unassigned(name)

    def may_be(self, mark: Mark, name: str = "") -> bool:
        return (mark, name) in self.marks

    def marked(self, mark: Mark, name: str = "") -> State:
        return self._replace(marks=self.marks | {(mark, name)})

    def learned(self, fact: str) -> State:
        """A fact is kept among the variables, under a name that none can have, so that a join can put it in doubt."""
        return self.assign(f"fact: {fact}", _TRUE)

    def is_sure_of(self, fact: str) -> bool:
        """Whether every way to this point has learned it."""
        return self.variables.get(f"fact: {fact}") == _TRUE

    def with_output(self, output: Stream | None) -> State:
        return self if output is self.output else self._replace(output=output)

    def printed(self, stream: Stream) -> State:
        return self if self.output is None else self.with_output(self.output.then(stream))

    def child(self, arguments: Binding) -> State:
        """The state in which a shell started from this one begins."""
        variables = {
            # A plain assignment reaches the child only if the variable was exported before the command began.
            name: bindings if name in self.exported else _bounded(bindings + _unassigned(name))
            for name, bindings in self.variables.items()
            if name != FOLDER_STACK
        }
        started = State(self.folders, {**variables, "@": (arguments,)}, self.exported)
        return started.marked("errexit").marked("nounset")  # as with `bash -eu`

    def widened(self, earlier: State) -> State:
        """Give up on whatever still changes from one round of a loop to the next."""
        variables = {
            name: bindings if bindings == earlier.variables.get(name) else _blurred(bindings, ANY)
            for name, bindings in self.variables.items()
        }
        return self._replace(
            folders=self.folders if self.folders == earlier.folders else (ANY,),
            variables=variables,
            output=self.output if self.output == earlier.output or not self.output else self.output.altered(),
        )


def join(*states: State | None) -> State | None:
    """A state that covers each of `states`. None is a point that cannot be reached."""
    joined = None
    for state in states:
        if state is not None and state is not joined:
            joined = state if joined is None else _join(joined, state)
    return joined


def _join(first: State, second: State) -> State:
    variables, functions = first.variables, first.functions
    if variables is not second.variables:
        variables = {
            name: _any_binding(first.variables.get(name), second.variables.get(name), name)
            for name in {**first.variables, **second.variables}
        }
    if functions is not second.functions:
        functions = {
            name: tuple({id(f): f for f in functions.get(name, (None,)) + second.functions.get(name, (None,))}.values())
            for name in {**functions, **second.functions}
        }
    folders = tuple(dict.fromkeys(first.folders + second.folders))
    return State(
        folders if len(folders) <= limits.VALUES_PER_VARIABLE else (TOO_MANY,),
        variables,
        first.exported | second.exported,
        functions,
        first.output.either(second.output) if first.output and second.output else None,
        first.marks | second.marks,
    )


def _any_binding(first: Bindings | None, second: Bindings | None, name: str) -> Bindings:
    if first is second and first:
        return first
    return _bounded((first or _unassigned(name)) + (second or _unassigned(name)))


def _unassigned(name: str) -> Bindings:
    """A lower-case name that the command sets on another branch is the command's own, not the environment's."""
    return UNSET if name.islower() and not name.endswith("_proxy") else inherited(name)


def _bounded(bindings: Iterable[Binding]) -> Bindings:
    distinct = tuple(dict.fromkeys(bindings))
    return distinct if len(distinct) <= limits.VALUES_PER_VARIABLE else _blurred(distinct, TOO_MANY)


def _blurred(bindings: Bindings, hole: str) -> Bindings:
    value = blurred([hole, *(element for binding in bindings for element in binding)])
    is_array = any(len(binding) > 1 or WORDS in "".join(binding) for binding in bindings)
    return ((value + WORDS if is_array else value,), *(UNSET if () in bindings else ()))


class Outcome(NamedTuple):
    """The states after a command succeeds and after it fails."""

    succeeded: State | None
    failed: State | None

    @property
    def either(self) -> State | None:
        return self.failed if self.failed is self.succeeded else join(self.succeeded, self.failed)

    def each(self, change: Callable[[State], State]) -> Outcome:
        succeeded = self.succeeded and change(self.succeeded)
        if self.failed is self.succeeded:
            return Outcome(succeeded, succeeded)
        return Outcome(succeeded, self.failed and change(self.failed))


def either(state: State | None) -> Outcome:
    """The outcome of a command that may succeed or fail."""
    return Outcome(state, state)


def merge(outcomes: Sequence[Outcome]) -> Outcome:
    if len(outcomes) == 1:
        return outcomes[0]
    succeeded = failed = None
    for outcome in outcomes:
        succeeded = join(succeeded, outcome.succeeded) if succeeded else outcome.succeeded
        failed = join(failed, outcome.failed) if failed else outcome.failed
    return Outcome(succeeded, failed)
