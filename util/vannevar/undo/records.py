"""What the store knows of one call."""

from __future__ import annotations

import os
import stat
from typing import NamedTuple, Union

from vannevar.host import is_within


class Version(NamedTuple):
    """A file, link or folder at one moment."""

    mode: int
    digest: str  # of a file's content or a link's target; empty for a folder
    modified: int = 0  # in nanoseconds
    stamp: str = ""  # while the file shows this stamp it has this content; empty where that is not sure

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)


# What stood at a path: a version, nothing, or something that was left out for the reason given.
State = Union[Version, None, str]


class Tree(NamedTuple):
    """A folder that was surveyed whole. What the record does not list in it was as the commit has it, or not there."""

    folder: str
    repository: str = ""
    commit: str = ""


class Call(NamedTuple):
    tool: str
    text: str  # the command or the path, without secrets
    project: str
    session: str = ""
    is_opaque: bool = False  # it may change files that it does not name
    discards: bool = False  # its purpose is to drop changes
    moves: tuple[str, ...] = ()  # the paths that it moves elsewhere
    undoes: str = ""  # for `vannevar undo` itself, the id of the call that it takes back


class Record(NamedTuple):
    id: str
    time: int  # in nanoseconds, once all was saved
    call: Call
    pages: tuple[str, ...]  # the digests of the lists that hold each path's state before the call
    trees: tuple[Tree, ...]

    def tree_of(self, path: str) -> Tree | None:
        holders = (tree for tree in self.trees if is_within(path, tree.folder))
        return max(holders, key=lambda tree: len(tree.folder), default=None)


class Ending(NamedTuple):
    """What was seen when the session made its next call."""

    id: str
    time: int
    changed: tuple[str, ...]


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def is_same(one: State, other: State) -> bool:
    if isinstance(one, Version) and isinstance(other, Version):
        return (one.mode, one.digest) == (other.mode, other.digest)
    return one is None and other is None
