"""Copies a call's targets into the store, and records the call."""

from __future__ import annotations

import errno
import os
import stat
import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from vannevar.host import Host, is_within
from vannevar.host.git import find_repository
from vannevar.host.trees import has_settled
from vannevar.undo import limits
from vannevar.undo.records import Call, Record, State, Tree, Version, stamp_of
from vannevar.undo.store import Damaged, Store
from vannevar.undo.survey import OUT_OF_TIME, Survey, reason_for
from vannevar.undo.targets import Targets

_STATES_PER_PAGE = 256
_MOST_NAMED_ONE_BY_ONE = 256
_MOST_REMEMBERED = 64
_TOO_MUCH = f"the call reaches more than {limits.CALL_BYTES / 1e6:g} MB of unsaved files"
# The pages that were last written for a set of folders. Files whose stamps are on them need not be read again.
_latest_pages: dict[tuple[str, ...], tuple[str, ...]] = {}


class Saved(NamedTuple):
    record: Record | None  # None if there was nothing to save, or no way to
    states: Mapping[str, State]
    missed: dict[str, str]  # what the call names and is not saved, with the reason
    sampled: list[str]  # as in the survey
    passed_over: list[str]


def save(host: Host, call: Call, targets: Targets) -> Saved:
    survey = _surveyed(host, call, targets)
    if not (survey.found or survey.left_out or survey.trees):
        return _saved(None, {}, targets, survey)
    store = Store(host)
    try:
        with store.locked():
            earlier = _earlier_pages(store, survey)
            states = _copied(store, survey, earlier, host.deadline)
            pages = _paged(store, states, earlier)
            record = Record(os.urandom(4).hex(), time.time_ns(), call, pages, tuple(survey.trees))
            store.append(record)
    except OSError as error:
        reason = f"the store cannot be written: {reason_for(error)}"
        states = {**dict.fromkeys(survey.found, reason), **survey.left_out}
        return _saved(None, states, targets, survey)
    if survey.trees:
        if len(_latest_pages) >= _MOST_REMEMBERED:
            _latest_pages.clear()
        _latest_pages[_scope(store, record.trees)] = pages
    return _saved(record, states, targets, survey)


def foresee(host: Host, call: Call, targets: Targets) -> Saved:
    """What `save` would hold if the store has room. No file is read or written, so the versions have no digests."""
    survey = _surveyed(host, call, targets)
    states: dict[str, State] = {**dict.fromkeys(survey.absent), **survey.left_out}
    size = 0
    for path, status in survey.found.items():
        size += status.st_size if stat.S_ISREG(status.st_mode) else 0
        states.setdefault(path, Version(status.st_mode, "") if size <= limits.CALL_BYTES else _TOO_MUCH)
    return _saved(Record("", 0, call, (), tuple(survey.trees)), states, targets, survey)


def _surveyed(host: Host, call: Call, targets: Targets) -> Survey:
    survey = Survey(host, call.project)
    named = dict(targets.named)
    for folder, paths in _crowds(host, named).items():
        survey.add_tree(folder, is_named=True)
        for path in paths:
            del named[path]
    for path, is_deleted in named.items():
        survey.add_named(path, is_deleted)
    for folder in targets.trees:
        survey.add_tree(folder)
    for path in targets.optional:
        survey.add_named(path, is_deleted=False)
    return survey


def _crowds(host: Host, named: Iterable[str]) -> dict[str, list[str]]:
    """Where git has most of a great many paths, one question about their folder beats copying them."""
    paths = list(named)
    if len(paths) <= _MOST_NAMED_ONE_BY_ONE:
        return {}
    by_root: dict[str, list[str]] = {}
    for path in paths:
        repository = find_repository(host, path)
        if repository and repository.root != path and "/.git/" not in f"{path}/":
            by_root.setdefault(repository.root, []).append(path)
    return {os.path.commonpath(group): group for group in by_root.values() if len(group) > _MOST_NAMED_ONE_BY_ONE}


def _scope(store: Store, trees: Iterable[Tree]) -> tuple[str, ...]:
    return (store.folder, *(tree.folder for tree in trees))


def _earlier_pages(store: Store, survey: Survey) -> dict[str, Mapping[str, State]]:
    """Those of the latest call over the same folders, as far as they have not been pruned."""
    if not survey.trees:
        return {}
    scope = _scope(store, survey.trees)
    digests = _latest_pages.get(scope)
    if digests is None:
        records = (entry for entry in reversed(store.entries(only_recent=True)) if isinstance(entry, Record))
        digests = next((record.pages for record in records if _scope(store, record.trees) == scope), ())
    pages = {}
    for digest in filter(store.has_page, digests):
        with suppress(Damaged):
            pages[digest] = store.page(digest)
    return pages


def _copied(
    store: Store, survey: Survey, earlier: Mapping[str, Mapping[str, State]], deadline: float
) -> dict[str, State]:
    known = {path: state for page in earlier.values() for path, state in page.items()}
    states: dict[str, State] = {**dict.fromkeys(survey.absent), **survey.left_out}
    for path, status in survey.found.items():
        version = known.get(path)
        if stat.S_ISDIR(status.st_mode):
            states.setdefault(path, Version(status.st_mode, ""))
        elif isinstance(version, Version) and version.stamp == stamp_of(status):
            states[path] = version
        elif store.added_bytes + status.st_size > limits.CALL_BYTES:
            states[path] = _TOO_MUCH
        elif time.monotonic() > deadline:
            states[path] = OUT_OF_TIME
        else:
            states[path] = _copy(store, path, status)
    return states


def _copy(store: Store, path: str, status: os.stat_result) -> State:
    # The stamp is from before the reading, so a change in between makes the next call read the file again.
    stamp = stamp_of(status) if has_settled(status) else ""
    try:
        content = content_of(path, status)
    except FileNotFoundError:
        return None
    except OSError as error:
        return reason_for(error)
    try:
        return Version(status.st_mode, store.put(content), status.st_mtime_ns, stamp)
    except OSError as error:
        return f"the store cannot be written: {reason_for(error)}"


def content_of(path: str, status: os.stat_result) -> bytes:
    """A file's content or a link's target."""
    if stat.S_ISLNK(status.st_mode):
        return os.fsencode(os.readlink(path))
    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY), "rb", buffering=0) as file:
        now = os.fstat(file.fileno())
        if not stat.S_ISREG(now.st_mode) or now.st_size > limits.FILE_BYTES:
            raise OSError(errno.EINVAL, f"it is no file of at most {limits.FILE_BYTES / 1e6:g} MB")
        return file.readall()


def _paged(store: Store, states: Mapping[str, State], earlier: Mapping[str, Mapping[str, State]]) -> tuple[str, ...]:
    """A path always goes to the same page, so one changed file among thousands costs one new page."""
    count = 2 ** (len(states) // _STATES_PER_PAGE).bit_length()  # a power of two, so that it seldom changes
    pages: list[dict[str, State]] = [{} for _ in range(count)]
    for path, state in states.items():
        pages[zlib.crc32(path.encode(errors="surrogatepass")) % count][path] = state
    unchanged = (next((digest for digest, old in earlier.items() if old == page), None) for page in pages)
    return tuple(digest or store.put_page(page) for digest, page in zip(unchanged, pages))


def _saved(record: Record | None, states: Mapping[str, State], targets: Targets, survey: Survey) -> Saved:
    missed = {
        path: reason
        for path, reason in states.items()
        if isinstance(reason, str)
        and any(is_within(path, named) or is_within(named, path) for named in targets.named)
        and not any(is_within(path, sampled) for sampled in survey.sampled)
    }
    return Saved(record, states, missed, survey.sampled, survey.passed_over)
