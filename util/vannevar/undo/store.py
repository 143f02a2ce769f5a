"""The folder that holds the copies.

A content, a page and a line of the journal are written in that order, each in one step, and are pruned in the reverse
order. So whatever a line or a page refers to is there, wherever a process was killed. Processes share one lock, which
only pruning takes for itself.
"""

from __future__ import annotations

import errno
import fcntl
import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from typing import Any

from vannevar.host import Host, HostError
from vannevar.host.locations import undo_folder
from vannevar.undo import limits
from vannevar.undo.records import Call, Ending, Record, State, Tree, Version

FORMAT_VERSION = 1
BLOCK_BYTES = 4096
_PRIVATE = os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW | os.O_CLOEXEC
_TAIL_BYTES = 200_000
_MOST_REMEMBERED_STATES = 25_000

Page = Mapping[str, State]
_remembered: dict[str, Page] = {}


class Damaged(HostError):
    """A part of the store is missing, or is not what was written."""


def digest_of(content: bytes) -> str:
    return sha256(content).hexdigest()


class Store:
    def __init__(self, host: Host) -> None:
        self.top = undo_folder(host)
        self.folder = f"{self.top}/v{FORMAT_VERSION}"
        self.journal = f"{self.folder}/calls.jsonl"
        self.growth = f"{self.folder}/growth"  # one byte for each block written since the last pruning
        self.added_bytes = 0

    @contextmanager
    def locked(self, alone: bool = False) -> Iterator[None]:
        """Makes the store if need be. Raises OSError if the lock cannot be had in the time that a call may wait."""
        if not os.path.isdir(f"{self.folder}/pages"):
            self._create()
        descriptor = os.open(self.top, os.O_RDONLY | os.O_DIRECTORY | os.O_CLOEXEC)
        try:
            if os.fstat(descriptor).st_mode & 0o077:
                os.fchmod(descriptor, 0o700)
            deadline = time.monotonic() + limits.CALL_SECONDS
            while not _try_lock(descriptor, fcntl.LOCK_EX if alone else fcntl.LOCK_SH):
                if time.monotonic() > deadline:
                    raise OSError(errno.EBUSY, "another process holds the store")
                time.sleep(0.01)
            yield
        finally:
            os.close(descriptor)

    def _create(self) -> None:
        for folder in (os.path.dirname(self.top), self.top, self.folder):
            os.makedirs(folder, 0o700, exist_ok=True)
        for name in ("contents", "pages"):
            os.makedirs(f"{self.folder}/{name}", 0o700, exist_ok=True)

    # Contents and pages

    def put(self, content: bytes, kind: str = "contents") -> str:
        digest = digest_of(content)
        path = f"{self.folder}/{kind}/{digest}"
        with suppress(FileNotFoundError):
            if os.stat(path).st_size == len(content):  # a power cut may leave a file short
                return digest
        write_whole(path, content)
        self.added_bytes += len(content) + BLOCK_BYTES
        return digest

    def get(self, digest: str, kind: str = "contents") -> bytes:
        try:
            with open(f"{self.folder}/{kind}/{digest}", "rb") as file:
                content = file.read()
        except FileNotFoundError:
            raise Damaged("its copy is gone from the store") from None
        if digest_of(content) != digest:
            raise Damaged("its copy in the store is damaged")
        return content

    def put_page(self, page: Page) -> str:
        digest = self.put(json.dumps(page, sort_keys=True, separators=(",", ":")).encode(), "pages")
        _remember(digest, page)
        return digest

    def page(self, digest: str) -> Page:
        page = _remembered.get(digest)
        if page is None:
            saved = json.loads(self.get(digest, "pages"))
            page = {path: Version(*state) if isinstance(state, list) else state for path, state in saved.items()}
            _remember(digest, page)
        return page

    def has_page(self, digest: str) -> bool:
        return os.path.exists(f"{self.folder}/pages/{digest}")

    def states(self, record: Record) -> dict[str, State]:
        """What stood at each path before the call, as far as the record's pages can still be read."""
        states: dict[str, State] = {}
        for digest in record.pages:
            with suppress(Damaged):
                states.update(self.page(digest))
        return states

    def left_out(self, record: Record) -> dict[str, str]:
        """Each path with the reason."""
        return {path: state for path, state in sorted(self.states(record).items()) if isinstance(state, str)}

    # The journal

    def append(self, entry: Record | Ending) -> None:
        line = encode(entry)
        _append(self.journal, line)
        _append(self.growth, b"." * (1 + (self.added_bytes + len(line)) // BLOCK_BYTES))
        self.added_bytes = 0

    def entries(self, only_recent: bool = False) -> list[Record | Ending]:
        """Oldest first."""
        try:
            with open(self.journal, "rb") as file:
                if only_recent:
                    file.seek(max(os.fstat(file.fileno()).st_size - _TAIL_BYTES, 0))
                return list(decode(file))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def size(self) -> int:
        """In bytes on disk."""
        total = 0
        for folder, _, names in os.walk(self.top):
            for name in names:
                with suppress(FileNotFoundError):
                    total += os.lstat(f"{folder}/{name}").st_blocks * 512
        return total


def encode(entry: Record | Ending) -> bytes:
    """It starts with a line break, so that a line which a full disk cut short spoils no other."""
    fields = entry._asdict()
    if isinstance(entry, Record):
        fields["call"] = {name: value for name, value in entry.call._asdict().items() if value}
    return b"\n" + json.dumps(fields, separators=(",", ":")).encode()


def decode(lines: Iterable[bytes]) -> Iterator[Record | Ending]:
    for line in lines:
        with suppress(ValueError, TypeError, KeyError):
            yield _entry(json.loads(line))


def _entry(fields: dict[str, Any]) -> Record | Ending:
    if "changed" in fields:
        return Ending(fields["id"], fields["time"], tuple(fields["changed"]))
    trees = tuple(Tree(*tree) for tree in fields["trees"])
    call = Call(**{"tool": "", "text": "", **fields["call"]})
    return Record(fields["id"], fields["time"], call, tuple(fields["pages"]), trees)


def write_whole(path: str, content: bytes) -> None:
    draft = f"{path}.{os.urandom(4).hex()}"
    try:
        with open(os.open(draft, _PRIVATE | os.O_EXCL, 0o600), "wb") as file:
            file.write(content)
        os.replace(draft, path)
    except OSError:
        with suppress(OSError):
            os.unlink(draft)
        raise


def _append(path: str, content: bytes) -> None:
    descriptor = os.open(path, _PRIVATE | os.O_APPEND, 0o600)
    try:
        if os.write(descriptor, content) < len(content):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _remember(digest: str, page: Page) -> None:
    if len(_remembered) > 256 or sum(map(len, _remembered.values())) > _MOST_REMEMBERED_STATES:
        _remembered.clear()
    _remembered[digest] = page
