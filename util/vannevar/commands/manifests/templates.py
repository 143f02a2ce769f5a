"""The templates of Task (Go's) and mise (Tera's), as far as they insert values and choose between texts."""

from __future__ import annotations

import re
from collections.abc import Callable

from vannevar.commands.manifests.readings import Readings, any_of, joined, unknown
from vannevar.model import limits

_TAG = re.compile(r"\{[{%](.*?)[}%]\}", re.DOTALL)
_TRIMMED = re.compile(r"\s*(\{[{%])-|-([}%]\})\s*")
_LITERAL = r"""(?:"([^"\\]*)"|'([^']*)'|`([^`]*)`)"""
_DEFAULT_FILTER = re.compile(rf"(.*)\|\s*default\s*(?:\(\s*value\s*=)?\s*{_LITERAL}\s*\)?", re.DOTALL)
_DEFAULT_CALL = re.compile(rf"default\s+{_LITERAL}\s+(\S+)")
_ENVIRONMENT = re.compile(r"""\b(?:env +|get_env\(\s*name\s*=\s*)["'](\w+)["']""")
_NAME = re.compile(r"\.?[A-Za-z_][\w.]*")
_EXEC = re.compile(rf"\bexec\(\s*command\s*=\s*{_LITERAL}")
_READ_FILE = re.compile(rf"\bread_file\(\s*path\s*=\s*{_LITERAL}")

Lookup = Callable[[str], Readings]  # takes a name as it is written: `.OUT`, `vars.out`, `env.HOME`


def render(text: str, lookup: Lookup) -> Readings:
    """Every branch of a condition counts, and the body of a loop counts once."""
    blocks: list[list[list[Readings]]] = [[[]]]  # each open block has branches, and each branch pieces
    for index, piece in enumerate(_TAG.split(_TRIMMED.sub(r"\1\2", text))):
        keyword = "".join(piece.split()[:1])
        if index % 2 == 0:
            blocks[-1][-1].append((piece,))
        elif keyword in ("if", "range", "with", "for"):
            blocks.append([[]])
        elif keyword in ("else", "elif") and len(blocks) > 1:
            blocks[-1].append([])
        elif keyword in ("end", "endif", "endfor") and len(blocks) > 1:
            branches = [joined(branch) for branch in blocks.pop()]
            blocks[-1][-1].append(any_of(branches if len(branches) > 1 else [*branches, ("",)]))
        elif not keyword.startswith("/*") and keyword not in ("set", "raw", "endraw") and ":=" not in piece:
            blocks[-1][-1].append(_value(piece.strip(), lookup))
    readings = any_of(joined(branch) for block in blocks for branch in block)
    limits.check(sum(map(len, readings)), limits.VALUE_CHARACTERS, "characters of a template's expansions")
    return readings


def commands_in(text: str) -> list[str]:
    """Shell programs that do what Tera's functions do while a text is rendered."""
    tags = "\n".join(_TAG.findall(text))
    return [*map("".join, _EXEC.findall(tags)), *(f': < "{"".join(path)}"' for path in _READ_FILE.findall(tags))]


def _value(expression: str, lookup: Lookup) -> Readings:
    if literal := re.fullmatch(_LITERAL, expression):
        return ("".join(literal.groups("")),)
    if name := re.fullmatch(rf"({_NAME.pattern})|index +({_NAME.pattern}) +\d+", expression):
        return lookup(name[1] or name[2])  # a list stands for each of its items
    if default := _DEFAULT_FILTER.fullmatch(expression):
        return _or_else(_value(default[1].strip(), lookup), "".join(default.groups("")[1:]))
    if default := _DEFAULT_CALL.fullmatch(expression):
        return _or_else(_value(default[4], lookup), "".join(default.groups("")[:3]))
    names = [*_NAME.findall(expression), *(f"env.{name}" for name in _ENVIRONMENT.findall(expression))]
    return (unknown(*(reading for name in names for reading in lookup(name))),)


def _or_else(readings: Readings, default: str) -> Readings:
    return any_of((reading, default) if reading == unknown(reading) else (reading or default,) for reading in readings)
