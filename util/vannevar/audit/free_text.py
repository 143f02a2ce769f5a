"""Whether a rule's words are all names: programs, subcommands, tasks, options, paths and hosts.

Any other word may be a password, or belongs to one occasion, as a job's number does.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from vannevar.commands import catalog
from vannevar.commands.analyse import analyse
from vannevar.host import Host
from vannevar.model.effects import Analysis, Kind
from vannevar.model.request import Request, ShellCommand
from vannevar.policy.advice.words import SIGNING_IN, SUBCOMMAND, VERBS, is_name, looks_like_a_path

_OPTION = re.compile(r"--[a-z-]*|-[A-Za-z]{1,3}")  # a longer one may have its value attached
_HOST = re.compile(r"https?://[\w.-]+(?::\d+)?/?", re.ASCII)
_RUNS_TASKS = (Kind.RUN_CHECKS, Kind.RUN_PROJECT)


def holds_only_names(words: Sequence[str], project: str) -> bool:
    request = Request("", (ShellCommand(" ".join(words)),), project)
    analysis = analyse(request, Host(os.environ), lambda _: "other")
    names = _names(analysis)
    paths = {effect.named for effect in analysis.effects} | {command.program for command in analysis.invocations}

    def is_lasting_place(word: str) -> bool:
        path = os.path.normpath(os.path.join(project, os.path.expanduser(word)))
        is_path = os.path.lexists(path) or (path in paths and looks_like_a_path(word))
        return (is_path and is_name(word.removeprefix(project))) or _HOST.fullmatch(word) is not None

    return all(word in names or _OPTION.fullmatch(word) or is_lasting_place(word) for word in words)


def _names(analysis: Analysis) -> set[str]:
    runs_tasks = any(effect.kind in _RUNS_TASKS for effect in analysis.effects)
    names = set()
    for command in analysis.invocations:
        names |= {*command.head, *command.options}
        if command.head and not command.program and catalog.describe(command.head[0]):
            first_operand = next((word for word in command.rest if not word.startswith("-")), "")
            if runs_tasks and is_name(first_operand) and not looks_like_a_path(first_operand):
                names.add(first_operand)
        else:
            names.update(filter(is_name, command.argv[:1]), filter(SUBCOMMAND.fullmatch, command.argv[1:2]))
            # After an unknown program's first word, only a common verb can be told from an operand.
            if SIGNING_IN.isdisjoint(command.argv):
                names |= VERBS
    return names
