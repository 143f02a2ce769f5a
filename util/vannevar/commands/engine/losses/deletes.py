"""Deletes that reach further than their words show."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from itertools import takewhile

from vannevar.host import Host, is_within
from vannevar.model.effects import Area, Effect, Kind
from vannevar.shell.values import is_known, shown

_RECURSIVE = frozenset({"-r", "-R", "--recursive"})
_WALKERS = frozenset({"find", "gfind", "fd", "fdfind", "rimraf", "xargs"})
_UNGUARDED_EXPANSION = re.compile(r"\$(?!\{\w+:\?)|`|(^|\s)~\w")
_GUARD_IT = 'Name the path literally, or write it as "${dir:?}" in the command that deletes, with no cd before it.'


def delete_at_run_time(effect: Effect, path: str, cwd: str, area: Callable[[str], Area]) -> Effect | None:
    """The hazard, if any, in a delete whose place is not known: an empty or wrong value takes a whole tree with it."""
    if not _takes_many(effect) or _is_guarded(effect, path, cwd):
        return None
    known_start = "".join(takewhile(is_known, os.path.join(cwd, path) if is_known(path[0]) else path))
    if known_start and area(os.path.dirname(os.path.normpath(known_start))) == "scratch":
        return None  # such as /tmp/job-$ID
    detail = f"deletes {shown(path)} with all it holds, in a place that is known only at run time"
    return Effect(Kind.DISCARD, effect.origin, detail, beyond_patterns=True, safer=_GUARD_IT)


def _takes_many(effect: Effect) -> bool:
    origin = effect.origin
    programs = origin.head[:1] + (origin.parent.head[:1] if origin.parent else ())
    is_walked = effect.selection is not None or not _WALKERS.isdisjoint(programs)
    return effect.wildcard or is_walked or not _RECURSIVE.isdisjoint(origin.options)


def _is_guarded(effect: Effect, path: str, cwd: str) -> bool:
    """Whether all that is unknown comes from `${name:?}`, at which the shell stops if the value is empty."""
    text = effect.origin.text
    is_placed = is_known(cwd) or path.startswith("/")
    return is_placed and ":?" in text and not _UNGUARDED_EXPANSION.search(text)


def swept_in_shared_folder(effect: Effect, swept: set[str], command: str, host: Host) -> Effect | None:
    """The hazard, if any, in deleting an entry of the temporary folder that only a wildcard led the command to.

    `swept` are the real folders in which a wildcard has matched.
    """
    assert effect.path is not None
    for folder in swept & {host.real_path("/tmp"), host.real_path(host.variable("TMPDIR", "/tmp"))}:
        if effect.path == folder or not is_within(effect.path, folder):
            continue
        name = effect.path[len(folder) + 1 :].partition("/")[0]
        is_spelled = re.search(rf"(?<![\w.*?\]-]){re.escape(name)}(?![\w.*?\[-])", command)
        if not is_spelled and host.exists(f"{folder}/{name}"):
            detail = f"deletes by wildcard in the shared folder {folder}"
            return Effect(Kind.DISCARD, effect.origin, detail, safer="Name each entry that you made.")
    return None
