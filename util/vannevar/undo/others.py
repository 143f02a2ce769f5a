"""The entries of a large work tree that are not in git's index, ignored or not.

Each lies in a folder that holds tracked files. So while the index stands, git is asked again only about the entries of
those folders that have changed.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

from vannevar.host.git import Repository
from vannevar.host.trees import up_to
from vannevar.undo.stamps import Stamp, names_in, stamp_at

_LIST_OTHERS = ("ls-files", "-z", "--others", "--directory")
_MOST_NAMED = 100  # git holds each name against each entry of the index


class _Known(NamedTuple):
    index_stamp: Stamp | None
    folders: dict[str, Stamp | None]  # none are watched until a second call finds the same index
    others: list[str]


_known: dict[str, _Known] = {}


def others_in(repository: Repository, scope: str) -> list[str]:
    """Absolute paths. A folder stands for all that it holds, and ends in a slash."""
    root = repository.root
    if scope != root:
        return _listed(repository, [scope])
    index, known = stamp_at(f"{repository.git_folder}/index"), _known.get(root)
    if not index or not known or known.index_stamp != index:
        now = _Known(index, {}, _listed(repository, []))
    else:
        # The stamps are taken first, so that a change made while git runs shows the next time.
        folders = {folder: stamp_at(folder) for folder in known.folders or _tracked_folders(repository)}
        changed = {folder for folder, stamp in folders.items() if not stamp or stamp != known.folders.get(folder)}
        now = _Known(index, folders, _brought_up_to_date(repository, known, changed))
    _known.clear()  # one work tree's folders are enough to hold in memory
    _known[root] = now
    return now.others


def _brought_up_to_date(repository: Repository, known: _Known, changed: set[str]) -> list[str]:
    if not known.folders or len(changed) > _MOST_NAMED:
        return _listed(repository, [])
    entries = (f"{folder}/{name}" for folder in changed for name in names_in(folder) if name != ".git")
    asked = [path for path in entries if path not in known.folders or os.path.islink(path) or not os.path.isdir(path)]
    if len(asked) > _MOST_NAMED:
        return _listed(repository, [])
    kept = [path for path in known.others if os.path.dirname(path.rstrip("/")) not in changed]
    return list(dict.fromkeys([*kept, *(_listed(repository, asked) if asked else ())]))


def _tracked_folders(repository: Repository) -> set[str]:
    root = repository.root
    parents = repository.absolute({name.rpartition("/")[0] for name in repository.names("ls-files", "-z")} - {""})
    return {root, *(folder for parent in parents for folder in up_to(parent, root))}


def _listed(repository: Repository, paths: Sequence[str]) -> list[str]:
    return list(repository.absolute(repository.names(*_LIST_OTHERS, *(repository.pathspecs(paths) if paths else ()))))
