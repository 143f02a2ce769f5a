"""What it means that a command uses a variable whose value comes from the environment."""

from __future__ import annotations

import re

from vannevar.model.effects import Effect, Invocation, Kind
from vannevar.shell.state import inherited
from vannevar.shell.tree import DECLARATIONS
from vannevar.shell.values import SECRET

_PRINTERS = frozenset({"echo", "printf", "set", *DECLARATIONS})
_EXPANDED = re.compile(r"\$\{?([A-Za-z_]\w*)")
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS|CRED|AUTH|DSN|UR[LI]|COOKIE|PRIVATE|_PAT$", re.IGNORECASE)
_COMMAND_START = r"(^|[;&|({\n]|\b(then|else|do|while|export|local|readonly)\s)\s*"
_MAY_HOLD_A_SECRET = "uses a variable that may hold a secret"
_NOT_SET = "uses a variable that it does not set"


def use_of_inherited_variable(origin: Invocation, command: str) -> Effect:
    """Printing one may show a secret. Any other use is merely unknown, unless its name gives it away.

    `command` is the whole text of the call.
    """
    program = origin.argv[0] if origin.argv else ""
    names = set(_EXPANDED.findall(origin.text))
    if any(map(_SECRET_NAME.search, names)):
        is_printed = program in ("echo", "printf", "cat")
        return Effect(Kind.SECRET_READ, origin, _MAY_HOLD_A_SECRET, inexcusable=is_printed, inherited_variable=True)
    if program not in _PRINTERS and "<<" not in origin.text:
        return Effect(Kind.UNKNOWN, origin, _NOT_SET, beyond_patterns=True)
    if names and (_is_in_a_script(origin) or _are_set_in(command, names)):
        return Effect(Kind.UNKNOWN, origin, _NOT_SET, beyond_patterns=True, inherited_variable=True)
    return Effect(Kind.SECRET_READ, origin, _MAY_HOLD_A_SECRET, inherited_variable=True)


def _is_in_a_script(origin: Invocation | None) -> bool:
    return origin is not None and (origin.routine or _is_in_a_script(origin.parent))


def _are_set_in(command: str, names: set[str]) -> bool:
    """Whether the command sets each variable on some branch, from nothing but itself and other such variables."""
    pending = list(names)
    for name in pending:
        if inherited(name) != ((SECRET,),):
            continue
        setters = rf"{_COMMAND_START}({name}\+?=|for {name} in|read\b[^;\n]*\b{name}\b)|\$\{{{name}:?="
        settings = [match["value"] for match in re.finditer(rf"(?:{setters})(?P<value>[^;\n]*)", command)]
        if not settings or _SECRET_NAME.search(name):
            return False
        pending += set(_EXPANDED.findall(" ".join(settings))).difference(pending)
    return True
