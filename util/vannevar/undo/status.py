"""Which files of a work tree git could not give back.

Starting git takes longer than looking at every file of a small work tree. So there its answer is kept, with the stamps
of the files that it called clean, and serves until HEAD moves or something new appears that only git can place. A file
whose stamp is unchanged still is as that commit has it, whatever has become of the index.

`git status` compares the tracked files and then looks for others. In a large work tree both are done at once.
"""

from __future__ import annotations

import os
import re
import stat
import time
from typing import NamedTuple

from vannevar.host.git import Repository
from vannevar.host.outputs import is_build_output
from vannevar.undo import limits
from vannevar.undo.others import others_in
from vannevar.undo.stamps import Stamp, names_in, stamp_at

_STATUS = "status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --ignore-submodules".split()
_WITH_OTHERS = ("-unormal", "--ignored=matching")
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1, "!": 1}
# Status is silent about submodules, and about files that git was told not to look at, whose tag is not H.
_UNWATCHED_ENTRY = re.compile(r"\0(?:[^H] \d+|H 160000) [^\t]*\t([^\0]*)")
_MOST_WATCHED_FILES = 1_500
_LARGE_INDEX_BYTES = 300_000
_MOST_REPOSITORIES = 16


class Status(NamedTuple):
    """The paths are absolute, and a folder stands for all that it holds."""

    commit: str  # empty before the first one
    unsaved: tuple[str, ...]  # changed, deleted or untracked
    ignored: tuple[str, ...]


class _Index(NamedTuple):
    stamp: Stamp | None
    unwatched: tuple[str, ...]
    files: tuple[str, ...] | None  # None if there are too many to watch


class _Folder(NamedTuple):
    names: frozenset[str]  # those that the baseline accounts for
    stamp: Stamp | None  # from when it held no others


class _Baseline(NamedTuple):
    status: Status
    premises: list[Stamp | None]  # of the reflog, which grows when HEAD moves, and of the ignore rules
    clean: dict[str, Stamp | None]
    folders: dict[str, _Folder]


_indexes: dict[str, _Index] = {}
_baselines: dict[str, _Baseline] = {}


def status_of(repository: Repository, scope: str) -> Status:
    """It covers at least the path `scope`. Raises HostError if git does not answer."""
    root = repository.root
    premises = [stamp_at(path) for path in (f"{repository.git_folder}/logs/HEAD", f"{root}/.gitignore")]
    baseline = _baselines.get(root)
    if baseline and baseline.premises == premises and (status := _brought_up_to_date(baseline)):
        return status
    _baselines.pop(root, None)
    if _is_large(repository):
        return _status_in_halves(repository, scope)
    asked_at = time.time_ns()
    with repository.start(*_STATUS, *_WITH_OTHERS) as git:
        index = _index(repository)
        # A file that changes while git runs gets no stamp.
        stamps = {path: stamp_at(path, settled_at=asked_at) for path in index.files or ()}
        status = _parsed(repository, git.output(), index)
    if index.files is None:
        return status
    for path in status.unsaved:
        stamps.pop(path, None)
    folders = _accounted_for(root, {f"{root}/.git", *stamps, *status.unsaved, *status.ignored})
    if folders and all(stamps.values()):
        _make_room(_baselines)
        _baselines[root] = _Baseline(status, premises, stamps, folders)
    return status


def _brought_up_to_date(baseline: _Baseline) -> Status | None:
    new = [
        f"{path}/{name}"
        for path, folder in baseline.folders.items()
        if not folder.stamp or folder.stamp != stamp_at(path, must_be_settled=False)
        for name in names_in(path) - folder.names
    ]
    if not all(map(_is_saved_even_if_ignored, new)):
        return None
    changed = [path for path, stamp in baseline.clean.items() if stamp_at(path, must_be_settled=False) != stamp]
    return baseline.status._replace(unsaved=(*baseline.status.unsaved, *changed, *new))


def _is_saved_even_if_ignored(path: str) -> bool:
    try:
        status = os.lstat(path)
    except OSError:
        return False
    is_small_file = stat.S_ISREG(status.st_mode) and status.st_size <= limits.IGNORED_FILE_BYTES
    return is_small_file and not is_build_output(os.path.basename(path))


def _is_large(repository: Repository) -> bool:
    try:
        return os.path.getsize(f"{repository.git_folder}/index") > _LARGE_INDEX_BYTES
    except OSError:
        return False


def _status_in_halves(repository: Repository, scope: str) -> Status:
    pathspecs = repository.pathspecs([scope]) if scope != repository.root else []
    with repository.start(*_STATUS, "-uno", *pathspecs) as comparing:
        others = others_in(repository, scope)
        index = _index(repository)
        ignored = repository.ignored_if_untracked(path.rstrip("/") for path in others)
        untracked = [path for path in others if path.rstrip("/") not in ignored]
        # A new folder may hold ignored files, or nothing else.
        folders = [path for path in untracked if path.endswith("/")]
        within = repository.run(*_STATUS, *_WITH_OTHERS, *repository.pathspecs(folders)) if folders else ""
        status = _parsed(repository, comparing.output() + within, index)
    unsaved = (*status.unsaved, *(path for path in untracked if not path.endswith("/")))
    return Status(status.commit, tuple(dict.fromkeys(unsaved)), tuple(sorted({*status.ignored, *ignored})))


def _parsed(repository: Repository, output: str, index: _Index) -> Status:
    commit, unsaved, ignored = "", [], []
    for line in output.split("\0")[:-1]:
        if line.startswith("# branch.oid ") and not line.endswith("(initial)"):
            commit = line.rpartition(" ")[2]
        elif line[0] in _FIELDS_BEFORE_PATH:
            name = line.split(" ", _FIELDS_BEFORE_PATH[line[0]])[-1].rstrip("/")
            if line[0] == "!":
                ignored.append(name)
            else:
                unsaved.append(name)
    return Status(commit, (*repository.absolute(unsaved), *index.unwatched), tuple(repository.absolute(ignored)))


def _index(repository: Repository) -> _Index:
    stamp = stamp_at(f"{repository.git_folder}/index")
    known = _indexes.get(repository.root)
    if known and stamp and known.stamp == stamp:
        return known
    listing = "\0" + repository.run("ls-files", "-z", "-v", "--stage")
    unwatched = filter(os.path.lexists, repository.absolute(_UNWATCHED_ENTRY.findall(listing)))
    files = None
    if listing.count("\0") <= _MOST_WATCHED_FILES:
        names = (line.partition("\t")[2] for line in listing.split("\0") if line.startswith("H "))
        files = tuple(repository.absolute(names))
    _make_room(_indexes)
    index = _indexes[repository.root] = _Index(stamp, tuple(unwatched), files)
    return index


def _accounted_for(root: str, known: set[str]) -> dict[str, _Folder] | None:
    """This takes in empty folders, of which git says nothing. None if there are too many to watch."""
    folders: dict[str, _Folder] = {}
    pending = [root]
    while pending and len(folders) < _MOST_WATCHED_FILES:
        folder = pending.pop()
        stamp = stamp_at(folder)
        paths = {f"{folder}/{name}": name for name in names_in(folder)}
        inner = {path for path in paths.keys() - known if os.path.isdir(path) and not os.path.islink(path)}
        names = frozenset(name for path, name in paths.items() if path in known or path in inner)
        folders[folder] = _Folder(names, stamp if len(names) == len(paths) else None)
        pending += inner
    return None if pending else folders


def _make_room(cache: dict[str, _Index] | dict[str, _Baseline]) -> None:
    if len(cache) >= _MOST_REPOSITORIES:
        cache.clear()
