"""The entries below a folder.

Most questions concern only the few *notable* entries: links, dotfiles, possible secrets and awkward names. A folder's
notable entries are kept between decisions for as long as its timestamps show no change.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from typing import Literal, NamedTuple

from vannevar.host.disk import Host, HostError
from vannevar.host.secrets import SECRET_OR_SUSPECT_NAME, SOURCE_NAME, STORE_FOLDERS
from vannevar.model import limits
from vannevar.model.effects import Selection
from vannevar.shell import globs

# Other people's code: it holds no secret and no unsaved work of the user's, and it can be huge.
DEPENDENCY_FOLDERS = frozenset("node_modules .venv venv site-packages .tox .nox .pnpm-store .terraform".split())
_AWKWARD_NAME = re.compile(r"""^[-+~]|[\s'"\\`$;&|<>(){}*?]""")
# No dotfiles, and yet they choose code that a tool runs.
TOOL_SETTINGS = re.compile(
    r"lefthook(-local)?\.(ya?ml|toml|jsonc?)|bunfig\.toml|(gradle|maven)-wrapper\.properties|pyrightconfig\.json|opencode\.jsonc?",
    re.IGNORECASE,
)
_MOST_REMEMBERED = 40_000

# "dotted" adds what lies in dot-folders; "guarded" also enters `.git` and `.venv`, which only a change could harm.
Detail = Literal["notable", "dotted", "guarded", "all"]


class Entry(NamedTuple):
    path: str
    type: Literal["file", "folder", "link"]


class Listing(NamedTuple):
    stamp: tuple[int, int, int]
    folders: tuple[str, ...]
    links: tuple[str, ...]
    files: tuple[str, ...]


_remembered: dict[str, Listing] = {}


def up_to(path: str, root: str) -> Iterator[str]:
    """A path within `root` and the folders above it, short of `root`."""
    while len(path) > len(root):
        yield path
        path = os.path.dirname(path)


def can_list(folder: str) -> bool:
    return os.access(folder, os.R_OK | os.X_OK)


def is_awkward(name: str) -> bool:
    """Whether a file's name could turn into other words, an option or code when it is parsed again."""
    return bool(_AWKWARD_NAME.search(name))


def is_named(selection: Selection, name: str) -> bool:
    """Whether the selection's names admit this one."""
    globs_match = (globs.matcher(glob, ignore_case=True).fullmatch(name) for glob in selection.names)
    return not selection.names or any(globs_match)


def walk(
    host: Host, root: str, selection: Selection, detail: Detail = "notable", passed_links: list[str] | None = None
) -> Iterator[Entry]:
    """The selected entries below `root`, in at least the given detail. `passed_links` gets every link on the way."""
    wanted = [globs.matcher(name, ignore_case=True).fullmatch for name in selection.names]
    unwanted = [globs.matcher(name).fullmatch for name in selection.excluded_names if globs.is_exact(name)]
    pruned = [globs.matcher(name).fullmatch for name in selection.excluded_folders if globs.is_exact(name)]

    def is_selected(name: str) -> bool:
        return (not wanted or any(m(name) for m in wanted)) and not any(m(name) for m in unwanted)

    def is_listed_whole(name: str) -> bool:
        return name in STORE_FOLDERS or (detail != "notable" and name.startswith("."))

    everything = detail == "all"
    pending = [(root, 1, everything or is_listed_whole(root.rpartition("/")[2]))]
    count = 0
    while pending:
        folder, depth, whole = pending.pop()
        host.check_time()
        entries = _listed_once(host, folder, whole)
        count += 1 + len(entries.files) + len(entries.links)
        limits.check(count, limits.TREE_ENTRIES, "entries under a folder")
        if not (entries.files or entries.links or entries.folders):  # as most are, but for ordinary files
            continue
        folder = folder.rstrip("/")
        if entries.links and passed_links is not None:
            passed_links += (f"{folder}/{name}" for name in entries.links)
        if selection.only != "folders":
            for name in entries.files:
                if (selection.hidden or name[0] != ".") and is_selected(name):
                    yield Entry(f"{folder}/{name}", "file")
        if selection.links != "skip" or selection.only == "any":
            for name in entries.links:
                is_entered = selection.links == "descend" and os.path.isdir(f"{folder}/{name}")
                if (selection.hidden or name[0] != ".") and (is_entered or is_selected(name)):
                    yield Entry(f"{folder}/{name}", "link")
        for name in entries.folders:
            if (name[0] == "." and not selection.hidden) or (pruned and any(m(name) for m in pruned)):
                continue
            path = f"{folder}/{name}"
            if selection.only != "files" and (whole or _is_notable(name)) and is_selected(name):
                yield Entry(path, "folder")
            if selection.max_depth is not None and depth >= selection.max_depth:
                continue
            if name == ".git" and detail in ("notable", "dotted"):
                if is_selected("config") and selection.only != "folders":
                    yield Entry(f"{path}/config", "file")
            elif everything or name not in DEPENDENCY_FOLDERS or (detail == "guarded" and name[0] == "."):
                pending.append((path, depth + 1, whole or is_listed_whole(name)))


def _listed_once(host: Host, folder: str, whole: bool) -> Listing:
    """`find | xargs grep` goes over the same tree twice."""
    if whole:
        return listing(folder, whole)
    if folder not in host.listings:
        host.listings[folder] = listing(folder)
    return host.listings[folder]


def _is_notable(name: str) -> bool:
    return not SOURCE_NAME.fullmatch(name) and (
        name[0] == "."
        or is_awkward(name)
        or bool(TOOL_SETTINGS.fullmatch(name) or SECRET_OR_SUSPECT_NAME.fullmatch(name))
    )


def listing(folder: str, whole: bool = False) -> Listing:
    try:
        status = os.stat(folder)
        stamp = (status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
        if not whole and (known := _remembered.get(folder)) and known.stamp == stamp:
            return known
        with os.scandir(folder) as scan:
            entries = list(scan)
    except (FileNotFoundError, NotADirectoryError):
        return Listing((0, 0, 0), (), (), ())
    except OSError as error:
        # The command cannot enter another user's closed folder either, such as a database's volume.
        if os.path.isdir(folder) and os.stat(folder).st_uid != os.getuid() and not os.access(folder, os.X_OK):
            return Listing((0, 0, 0), (), (), ())
        raise HostError(f"cannot look inside {folder}: {error.strerror}") from error
    files = [entry.name for entry in entries if entry.is_file(follow_symlinks=False)]
    others = (
        [entry for entry in entries if not entry.is_file(follow_symlinks=False)] if len(files) < len(entries) else []
    )
    files += (entry.name for entry in others if not entry.is_symlink() and not entry.is_dir())
    found = Listing(
        stamp,
        tuple(entry.name for entry in others if entry.is_dir(follow_symlinks=False)),
        tuple(entry.name for entry in others if entry.is_symlink()),
        tuple(files if whole else filter(_is_notable, files)),
    )
    if not whole and has_settled(status):
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        _remembered[folder] = found
    return found


def has_settled(status: os.stat_result) -> bool:
    """Whether a further change is sure to show in the timestamps, which are coarser than the clock."""
    tick = 50_000_000 if status.st_ctime_ns % 1_000_000_000 else 2_000_000_000
    return time.time_ns() - status.st_ctime_ns > tick
