"""Whether a rule's words are all names: programs, subcommands, tasks, options, paths and hosts.

Any other word may be a password, or belongs to one occasion, as a job's number does.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from vannevar.commands.analyse import analyse
from vannevar.host import Host
from vannevar.model.effects import Analysis, Kind
from vannevar.model.request import Request, ShellCommand

_OPTION = re.compile(r"--[a-z-]*|-[A-Za-z]{1,3}")
_HOST = re.compile(r"https?://[\w.-]+(?::\d+)?/?", re.ASCII)
_PATH = re.compile(r"[\w./~@+-]+", re.ASCII)
_SERIAL = re.compile(r"(?<![:\d])\d{4,}|(?=[a-f]*\d)[0-9a-f]{7,}")  # not a port
_TASK = re.compile(r"[a-z][a-z0-9:_-]*")
_SUBCOMMAND = re.compile(r"[a-z][a-z:-]+")
# After an unknown program's first word, nothing else tells a subcommand from an operand.
_VERBS = frozenset(
    "build check describe diff get help info lint list log logs ls show status test version view".split()
)
_RUNS_TASKS = (Kind.RUN_CHECKS, Kind.RUN_PROJECT)


def holds_only_names(words: Sequence[str], project: str) -> bool:
    request = Request("", (ShellCommand(" ".join(words)),), project)
    analysis = analyse(request, Host(os.environ), lambda _: "other")
    names = _names(analysis)
    paths = {effect.named for effect in analysis.effects} | {command.program for command in analysis.invocations}

    def is_lasting_place(word: str) -> bool:
        path = os.path.normpath(os.path.join(project, os.path.expanduser(word)))
        is_path = _PATH.fullmatch(word) and (os.path.lexists(path) or (path in paths and re.search(r"[./]", word)))
        return bool(is_path or _HOST.fullmatch(word)) and not _SERIAL.search(word.removeprefix(project))

    return all(word in names or _OPTION.fullmatch(word) or is_lasting_place(word) for word in words)


def _names(analysis: Analysis) -> set[str]:
    from vannevar.commands import catalog  # extract and check need not load it

    runs_tasks = any(effect.kind in _RUNS_TASKS for effect in analysis.effects)
    names = set()
    for command in analysis.invocations:
        names |= {*command.head, *command.options}
        if command.head and not command.program and catalog.describe(command.head[0]):
            first_operand = next((word for word in command.rest if not word.startswith("-")), "")
            if runs_tasks and _TASK.fullmatch(first_operand):
                names.add(first_operand)
        else:
            names.update(name for name in command.argv[:1] if _TASK.fullmatch(name))
            names.update(filter(_SUBCOMMAND.fullmatch, command.argv[1:2]), _VERBS)
    return names
