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
from vannevar.host.outlines import NO_STAMP, Listing, Outline, folder_stamp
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
_FEWEST_KEPT_FOLDERS = 20
_MOST_KEPT_WALKS = 16

# "dotted" adds what lies in dot-folders; "guarded" also enters `.git` and `.venv`, which only a change could harm.
Detail = Literal["notable", "dotted", "guarded", "all"]


class Entry(NamedTuple):
    path: str
    type: Literal["file", "folder", "link"]


class _Course(NamedTuple):
    """All that decides which folders a walk enters."""

    root: str
    detail: Detail
    hidden: bool
    excluded_folders: tuple[str, ...]
    max_depth: int | None


class _Visit(NamedTuple):
    """The names in one folder that a walk may select from."""

    folder: str
    files: tuple[str, ...]
    links: tuple[str, ...]
    folders: list[str]
    passes_git: bool  # it holds a `.git` that is not entered


_remembered: dict[str, Listing] = {}
_walked: dict[_Course, tuple[Outline, list[_Visit]]] = {}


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

    def is_selected(name: str) -> bool:
        return (not wanted or any(m(name) for m in wanted)) and not any(m(name) for m in unwanted)

    course = _Course(root, detail, selection.hidden, selection.excluded_folders, selection.max_depth)
    for visit in _visits(host, course):
        folder = visit.folder.rstrip("/")
        if passed_links is not None:
            passed_links += (f"{folder}/{name}" for name in visit.links)
        if selection.only != "folders":
            for name in visit.files:
                if (selection.hidden or name[0] != ".") and is_selected(name):
                    yield Entry(f"{folder}/{name}", "file")
        if selection.links != "skip" or selection.only == "any":
            for name in visit.links:
                is_entered = selection.links == "descend" and os.path.isdir(f"{folder}/{name}")
                if (selection.hidden or name[0] != ".") and (is_entered or is_selected(name)):
                    yield Entry(f"{folder}/{name}", "link")
        if selection.only != "files":
            yield from (Entry(f"{folder}/{name}", "folder") for name in visit.folders if is_selected(name))
        if visit.passes_git and selection.only != "folders" and is_selected("config"):
            yield Entry(f"{folder}/.git/config", "file")


def _visits(host: Host, course: _Course) -> Iterator[_Visit]:
    """The folders on the course that hold something to select from. In a large tree they are few, and are kept."""
    if known := _walked.get(course):
        outline, visits = known
        if course in host.checked_walks or outline.still_holds(listing):
            host.checked_walks.add(course)
            yield from visits
            return
        _walked.pop(course, None)  # another thread may have been quicker
    outline, visits = Outline(course.root), []
    for visit in _every_visit(host, course, outline):
        if visit.files or visit.links or visit.folders or visit.passes_git:
            visits.append(visit)
            yield visit
    if course.detail != "all" and len(outline) >= _FEWEST_KEPT_FOLDERS:
        if len(_walked) >= _MOST_KEPT_WALKS:
            _walked.clear()
        _walked[course] = outline, visits
        host.checked_walks.add(course)


def _every_visit(host: Host, course: _Course, outline: Outline) -> Iterator[_Visit]:
    detail = course.detail
    pruned = [globs.matcher(name).fullmatch for name in course.excluded_folders if globs.is_exact(name)]

    def is_listed_whole(name: str) -> bool:
        return detail == "all" or name in STORE_FOLDERS or (detail != "notable" and name.startswith("."))

    def is_entered(name: str) -> bool:
        if name == ".git":
            return detail in ("guarded", "all")
        return detail == "all" or name not in DEPENDENCY_FOLDERS or (detail == "guarded" and name[0] == ".")

    pending = [(course.root, 1, is_listed_whole(course.root.rpartition("/")[2]))]
    count = 0
    while pending:
        folder, depth, whole = pending.pop()
        host.check_time()
        entries = _listed_once(host, folder, whole)
        outline.add(folder, entries, whole)
        count += 1 + len(entries.files) + len(entries.links)
        limits.check(count, limits.TREE_ENTRIES, "entries under a folder")
        names = [n for n in entries.folders if (course.hidden or n[0] != ".") and not any(m(n) for m in pruned)]
        passes_git = False
        if names and (course.max_depth is None or depth < course.max_depth):
            passes_git = ".git" in names and not is_entered(".git")
            base = folder.rstrip("/")
            pending += ((f"{base}/{n}", depth + 1, whole or is_listed_whole(n)) for n in names if is_entered(n))
        shown = names if whole else list(filter(_is_notable, names))
        yield _Visit(folder, entries.files, entries.links, shown, passes_git)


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
        if not whole and (known := _remembered.get(folder)) and known.stamp == folder_stamp(status):
            return known
        is_lasting = has_settled(status)
        with os.scandir(folder) as scan:
            entries = list(scan)
    except (FileNotFoundError, NotADirectoryError):
        return Listing(NO_STAMP)
    except OSError as error:
        # The command cannot enter another user's closed folder either, such as a database's volume.
        if os.path.isdir(folder) and os.stat(folder).st_uid != os.getuid() and not os.access(folder, os.X_OK):
            return Listing(NO_STAMP)
        raise HostError(f"cannot look inside {folder}: {error.strerror}") from error
    files = [entry.name for entry in entries if entry.is_file(follow_symlinks=False)]
    others = (
        [entry for entry in entries if not entry.is_file(follow_symlinks=False)] if len(files) < len(entries) else []
    )
    files += (entry.name for entry in others if not entry.is_symlink() and not entry.is_dir())
    found = Listing(
        folder_stamp(status) if is_lasting else NO_STAMP,
        tuple(entry.name for entry in others if entry.is_dir(follow_symlinks=False)),
        tuple(entry.name for entry in others if entry.is_symlink()),
        tuple(files if whole else filter(_is_notable, files)),
    )
    if is_lasting and not whole:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        _remembered[folder] = found
    return found


def has_settled(status: os.stat_result, at_ns: int = 0) -> bool:
    """Whether a change from now, or from `at_ns`, is sure to show in the timestamps, which lag the clock."""
    tick = 50_000_000 if status.st_ctime_ns % 1_000_000_000 else 2_000_000_000
    return (at_ns or time.time_ns()) - status.st_ctime_ns > tick
