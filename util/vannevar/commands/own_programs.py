"""The programs that users describe themselves, in the part of the catalog's notation that is plain data."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from vannevar.commands import catalog
from vannevar.commands.engine.notation import AFTER_DASHES, Command, Fields, OptionList, command
from vannevar.model.effects import Kind
from vannevar.shell.builtins import BUILTINS
from vannevar.shell.values import is_known

if TYPE_CHECKING:
    from vannevar.commands.engine.recorder import Recorder

EFFECTS = """none machine-read git-local run-checks discard git-rewrite run-project remote-read remote-write install
    process secret-read privilege catastrophe unknown""".split()
ROLES = "text secret read tree list entry write edit replace delete folder target code maybe-path program".split()
SYNTAXES = ("short", "getopt", "long")
_TEXT_FIELDS = ("command", "effect", "flags", "operands", "syntax", "help")
FIELDS = (*_TEXT_FIELDS, "options", "shared")
_NAME = r"[\w@+][\w@+.:-]*"
_COMMAND = re.compile(rf"((\.{{0,2}}|~)(/[\w@+.:-]+)+|{_NAME})( {_NAME})*(\|{_NAME})*")


class DescriptionError(ValueError):
    """What is wrong, with the entry and the field that hold it."""


class OwnPrograms(NamedTuple):
    by_name: Mapping[str, Command]  # a name with a slash is a file
    project: str  # where such a file's relative path starts

    def find(self, name: str, written: str, cwd: str, recorder: Recorder) -> Command | None:
        """The entry of a command whose first word is `written`, and which may be judged by the bare `name`."""
        if name in self.by_name and "/" not in name:
            return self.by_name[name]
        if "/" not in written or not is_known(written):
            return None
        places = recorder.places(written, cwd)
        if len(places) != 1 or recorder.overlay.was_changed(places[0]):
            return None  # the description is of the file as it is
        for path, entry in self.by_name.items():
            if "/" in path and self._real(path, recorder) == places[0]:
                return entry
        return None

    def _real(self, path: str, recorder: Recorder) -> str:
        host = recorder.host
        return host.real_path(os.path.join(self.project, host.without_tilde(path)))


def described(entries: Sequence[object]) -> dict[str, Command]:
    """The programs of one settings file that are not built in. Raises DescriptionError."""
    return {name: entry for name, entry in _all_described(entries).items() if not _is_built_in(name)}


def passed_over(entries: Sequence[object]) -> list[str]:
    """The described programs that are built in. That is no mistake: a release may have added them since."""
    return list(filter(_is_built_in, _all_described(entries)))


def _is_built_in(program: str) -> bool:
    return program in BUILTINS or catalog.describe(program) is not None


def _all_described(entries: Sequence[object]) -> dict[str, Command]:
    table: dict[str, Command] = {}
    numbered = sorted(enumerate(entries, 1), key=lambda pair: len(_title(pair[1]).split()))  # parents first
    for number, entry in numbered:
        try:
            _describe(entry, table)
        except ValueError as error:
            title = f" ({_title(entry)})" if _COMMAND.fullmatch(_title(entry)) else ""
            raise DescriptionError(f"entry {number}{title}: {error}") from None
    return table


def _title(entry: object) -> str:
    return " ".join(str(entry.get("command", "")).split()) if isinstance(entry, dict) else ""


def _describe(entry: object, table: dict[str, Command]) -> None:
    if not isinstance(entry, dict) or not isinstance(entry.get("command"), str):
        raise ValueError('write it as {"command": "mytool status", "effect": "remote-read"}')
    _check_choices(entry, FIELDS, "a field")
    for field in _TEXT_FIELDS:
        if not isinstance(entry.get(field, ""), str):
            raise ValueError(f'"{field}" must be text in double quotes')
    names, effect = _title(entry), entry.get("effect", "unknown")
    if not _COMMAND.fullmatch(names):
        raise ValueError('"command" must be a program and its subcommands, like "mytool db list|show" or "./bin/tool"')
    _check_choices([effect], EFFECTS, "an effect")
    parent = _parent(names.split()[:-1], table)
    syntax = entry.get("syntax", parent.syntax if parent else "short")
    _check_choices([syntax], SYNTAXES, "a syntax")
    shared = entry.get("shared", {})
    if not isinstance(shared, dict):
        raise ValueError('"shared" must be like {"flags": "-v", "options": {"-C": "folder"}}')
    _check_choices(shared, ("flags", "options"), 'a field of "shared"')
    fields: Fields = {
        "include": [_options(entry, syntax)],
        "shared": _options(shared, syntax),
        "operands": _operands(entry.get("operands", "")),
        "syntax": syntax,
    }
    if "help" in entry:
        fields["help"] = fields["subcommand_help"] = entry["help"]
    command(names, None if effect == "none" else Kind(effect), into=table, **fields)


def _parent(names: Sequence[str], table: dict[str, Command]) -> Command | None:
    """A parent that is not described is unknown when it runs by itself."""
    parent, siblings = None, table
    for depth, name in enumerate(names, 1):
        if name not in siblings:
            command(" ".join(names[:depth]), Kind.UNKNOWN, into=table)
        parent = siblings[name]
        siblings = parent.subcommands
    return parent


def _options(holder: Mapping[str, Any], syntax: Any) -> OptionList:
    flags, options = holder.get("flags", ""), holder.get("options", {})
    if not isinstance(flags, str):
        raise ValueError('"flags" must be one text, like "-q -v|--verbose --name="')
    if not isinstance(options, dict) or not all(isinstance(meaning, str) for meaning in options.values()):
        raise ValueError('"options" must be like {"-o|--output": "write", "--force": "adds discard"}')
    for names, meaning in options.items():
        for verb, effect in re.findall(r"\b(adds|becomes) (\S+)", meaning):
            _check_choices([effect], EFFECTS[1:], f"an effect that {names} {verb}")
    listed = OptionList(flags=flags, options=options)
    for name, option in listed.table(syntax).items():
        if not name.startswith("-"):
            raise ValueError(f"the option {name!r} must start with a dash")
        _check_choices(option.roles, ROLES, f"a role for {name}")
    return listed


def _operands(written: str) -> str:
    operands = " ".join(written.split())
    slots = operands.removesuffix(AFTER_DASHES if operands.endswith(AFTER_DASHES) else "run*").split()
    if any(slot.startswith(("run", "--")) for slot in slots):
        raise ValueError(f'in "operands", a command stands last, as "run*" or "{AFTER_DASHES}"')
    _check_choices((re.sub(r"[*?]$", "", slot) for slot in slots), ROLES, 'a role in "operands"')
    if operands.removesuffix(AFTER_DASHES).count("*") > 1:
        raise ValueError('in "operands", only one role may end in *')
    return operands


def _check_choices(words: Iterable[str], choices: Sequence[str], what: str) -> None:
    for word in words:
        if word not in choices:
            raise ValueError(f"{word!r} is not {what}; choose from {', '.join(choices)}")
