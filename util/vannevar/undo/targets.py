"""What a call may destroy, as far as its effects tell."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from vannevar.host import Host, is_within
from vannevar.host.git import find_repository
from vannevar.host.locations import may_be_project
from vannevar.host.secrets import is_secret
from vannevar.host.trees import walk
from vannevar.model.effects import Analysis, Effect, Kind, Purpose, Selection
from vannevar.policy.destruction import OPAQUE_KINDS, overwrites
from vannevar.policy.places import Places

_WORKS_IN_A_FOLDER = OPAQUE_KINDS | {Kind.GIT_LOCAL}


class Targets(NamedTuple):
    named: dict[str, bool]  # each path, with whether it is deleted. The call must not go unasked without their copies.
    optional: list[str]  # files that are moved, compressed or appended to, or that an unknown program is given
    trees: list[str]  # folders in which any file may change


def targets_of(analysis: Analysis, is_opaque: bool, places: Places, cwd: str) -> Targets:
    host = places.host
    targets = Targets({}, [], list(_work_places(analysis, places, cwd)) if is_opaque else [])
    for effect in analysis.effects:
        if not overwrites(effect) or not effect.path:
            continue
        is_folder = host.is_real_folder(effect.path)
        if effect.guess:
            if not is_folder and host.exists(effect.path) and not is_secret(effect.path):
                targets.optional.append(effect.path)
        elif effect.kind is Kind.MOVE or (effect.kind is Kind.WRITE and effect.purpose is Purpose.APPEND):
            if effect.selection or not is_folder:
                targets.optional.extend(_reached(host, effect))
        elif is_folder and effect.kind is Kind.WRITE and effect.selection is None:
            # A formatter's folder, or one for a tool's output.
            if effect.sweeps or places.area(effect.path) == "project":
                targets.trees.append(effect.path)
        else:
            if effect.named and effect.named != effect.path and not host.exists(effect.named):
                # It goes through a link that the call itself makes, and may replace another that it finds there.
                targets.trees.extend(_work_places(analysis, places, cwd))
            for path in _reached(host, effect):
                targets.named[path] = targets.named.get(path, False) or effect.kind is Kind.DELETE
    return targets


def _work_places(analysis: Analysis, places: Places, cwd: str) -> Iterator[str]:
    """The project, and the work tree around each folder in which the call works."""
    host = places.host
    kinds = _WORKS_IN_A_FOLDER
    if any(effect.kind is Kind.DISCARD for effect in analysis.effects):
        kinds |= {Kind.LIST}  # all that shows of `cd` and of `git -C`
    folders = (effect.path for effect in analysis.effects if effect.kind in kinds and effect.path)
    for folder in dict.fromkeys(filter(None, (places.project, host.real_path(cwd), *folders))):
        repository = find_repository(host, folder)
        if repository and may_be_project(host, repository.root):
            yield repository.root
        elif folder == places.project:
            yield folder


def _reached(host: Host, effect: Effect) -> Iterator[str]:
    assert effect.path
    path, selection = effect.path, effect.selection
    if effect.named and effect.named != path and host.is_link(effect.named):
        yield effect.named  # some programs put a file in the link's place
    if selection is None or not host.is_real_folder(path):
        yield path + (selection.suffix if selection else "")
    elif selection.max_depth == 0:
        yield path + selection.suffix
    else:
        yield from _selected(host, path, selection, seen={path})


def _selected(host: Host, folder: str, selection: Selection, seen: set[str]) -> Iterator[str]:
    is_whole = not (selection.names or selection.suffix or selection.max_depth)
    if is_whole:
        yield folder
        if selection.links == "skip":
            return
    for entry in walk(host, folder, selection, "notable" if is_whole else "all"):
        path = entry.path + selection.suffix
        if not is_whole:
            yield os.path.normpath(path)
        if selection.links != "skip" and (real := host.real_path(path)) != path:
            if not host.is_real_folder(real):
                yield real
            elif selection.links == "descend" and not any(is_within(real, other) for other in seen):
                seen.add(real)
                yield from _selected(host, real, selection, seen)
