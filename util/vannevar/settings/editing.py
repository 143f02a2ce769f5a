"""Edits JSON files that people also edit by hand. Only the text of the changed value is touched."""

from __future__ import annotations

import errno
import fcntl
import json
import os
import re
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, NamedTuple, Union

from vannevar.host import read_bytes
from vannevar.host.placeholders import is_placeholder
from vannevar.settings.document import SettingsError, parse_json

KeyPath = Sequence[Union[str, int]]
_LARGEST_FILE = 20_000_000
_GAP = re.compile(r"[ \t\r\n,:]*")
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|(//[^\r\n]*|/\*.*?\*/)', re.DOTALL)
_DECODER = json.JSONDecoder()


class EditError(Exception):
    """Names the file and the cause. The file is as it was."""


class _Member(NamedTuple):
    key: str | int
    start: int  # of the key, in an object
    value: int
    end: int


class JsonText:
    """A JSON object together with the way it is written. Raises SettingsError where it is not what an edit needs."""

    def __init__(self, content: bytes | None, allows_comments: bool = False) -> None:
        self._allows_comments = allows_comments
        self.original = content  # None if there is no file yet
        self._encoding = json.detect_encoding(content or b"")
        if not content or not content.decode(self._encoding, "replace").strip():
            content = "{}\n".encode(self._encoding)
        plain = content
        if allows_comments:
            with suppress(UnicodeDecodeError):  # which the next step explains
                plain = _without_comments(content.decode(self._encoding)).encode()
        parse_json(plain)
        self.text = self._unedited = content.decode(self._encoding, "surrogatepass")
        self._newline = "\r\n" if "\r\n" in self.text else "\n"
        indented = re.search(r"\n([ \t]+)\S", self.text)
        self._indent = indented[1] if indented else "  "

    @property
    def is_changed(self) -> bool:
        return self.text != self._unedited

    @property
    def content(self) -> bytes:
        return self.text.encode(self._encoding, "surrogatepass")

    def get(self, keys: KeyPath = ()) -> Any:
        """The value at a key path; None if there is none."""
        start, missing = self._find(keys)
        return None if missing else _DECODER.raw_decode(self._json, start)[0]

    def items(self, keys: KeyPath) -> list[Any]:
        """The list at a key path; empty if there is none."""
        start, missing = self._find(keys)
        if not missing and self.text[start] != "[":
            raise SettingsError(f"{_named(keys)} must be a list")
        return [] if missing else list(_DECODER.raw_decode(self._json, start)[0])

    def set(self, keys: KeyPath, value: object) -> None:
        """Objects on the way are created."""
        start, missing = self._find(keys)
        if missing:
            for key in reversed(missing[1:]):
                value = {key: value}
            self._insert(start, f"{json.dumps(missing[0], ensure_ascii=False)}: ", value)
        else:
            self._splice(start, _DECODER.raw_decode(self._json, start)[1], self._written(value, self._margin(start)))

    def append(self, keys: KeyPath, value: object) -> None:
        if self.items(keys):
            self._insert(self._find(keys)[0], "", value)
        else:
            self.set(keys, [value])

    def delete(self, keys: KeyPath) -> None:
        """Remove an existing key, or an item by its index."""
        start = self._find(keys[:-1])[0]
        members, close = self._members(start)
        at = [member.key for member in members].index(keys[-1])
        if len(members) == 1:
            self._splice(start + 1, close, "")
        elif at:
            self._splice(members[at - 1].end, members[at].end, "")
        else:
            self._splice(members[0].start, members[1].start, "")

    def add(self, keys: KeyPath, values: Iterable[Any]) -> None:
        """Append those of `values` that a list lacks."""
        for value in values:
            if value not in self.items(keys):
                self.append(keys, value)

    def remove(self, keys: KeyPath, is_unwanted: Callable[[Any], bool]) -> list[Any]:
        """Remove items from a list, and return them."""
        unwanted = {index: item for index, item in enumerate(self.items(keys)) if is_unwanted(item)}
        for index in reversed(unwanted):
            self.delete([*keys, index])
        return list(unwanted.values())

    @property
    def _json(self) -> str:
        return _without_comments(self.text) if self._allows_comments else self.text

    def _find(self, keys: KeyPath) -> tuple[int, KeyPath]:
        """Where the deepest existing value on a key path starts, and the keys that are left."""
        start = self._json.index("{")
        for depth, key in enumerate(keys):
            opening, container = ("{", "an object") if isinstance(key, str) else ("[", "a list")
            if self.text[start] != opening:
                raise SettingsError(f"{_named(keys[:depth])} must be {container}")
            member = next((member for member in self._members(start)[0] if member.key == key), None)
            if member is None:
                return start, keys[depth:]
            start = member.value
        return start, ()

    def _members(self, start: int) -> tuple[list[_Member], int]:
        """What an object or a list holds, and where it closes."""
        members: list[_Member] = []
        at = self._skip(start + 1)
        while self.text[at] not in "]}":
            key, key_end = _DECODER.raw_decode(self._json, at) if self.text[start] == "{" else (len(members), at)
            value = self._skip(key_end)
            members.append(_Member(key, at, value, _DECODER.raw_decode(self._json, value)[1]))
            at = self._skip(members[-1].end)
        return members, at

    def _skip(self, at: int) -> int:
        gap = _GAP.match(self._json, at)
        return gap.end() if gap else at

    def _insert(self, start: int, label: str, value: object) -> None:
        members, close = self._members(start)
        if not members:
            outer = self._margin(start)
            inner = outer + self._indent
            written = f"{self._newline}{inner}{label}{self._written(value, inner)}{self._newline}{outer}"
            self._splice(start + 1, close, written)
        elif "\n" in self.text[start : members[0].start]:
            margin = self._margin(members[-1].start)
            written = f",{self._newline}{margin}{label}{self._written(value, margin)}"
            self._splice(members[-1].end, members[-1].end, written)
        else:
            self._splice(members[-1].end, members[-1].end, f", {label}{json.dumps(value, ensure_ascii=False)}")

    def _margin(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip())]

    def _written(self, value: object, margin: str) -> str:
        return json.dumps(value, ensure_ascii=False, indent=self._indent).replace("\n", self._newline + margin)

    def _splice(self, start: int, end: int, text: str) -> None:
        comments = filter(None, _STRING_OR_COMMENT.findall(self.text[start:end]))
        kept = "".join(f" {comment}{self._newline}" for comment in comments)
        self.text = self.text[:start] + kept + text + self.text[end:]


@lru_cache(maxsize=1)
def _without_comments(text: str) -> str:
    """Blanks take their place, so that all else stays where it is."""
    return _STRING_OR_COMMENT.sub(lambda found: re.sub(".", " ", found[1]) if found[1] else found[0], text)


@contextmanager
def editing(
    path: str | os.PathLike[str], dry_run: bool = False, private: bool = False, allows_comments: bool = False
) -> Iterator[JsonText]:
    """Saves, in one step, what the block changes. Other edits in the same folder wait. Raises EditError."""
    real = os.path.realpath(path)
    try:
        if dry_run:
            yield JsonText(_content(real), allows_comments)
            return
        with _locked(os.path.dirname(real)):
            document = JsonText(_content(real), allows_comments)
            yield document
            if document.is_changed:
                if is_placeholder(real) and os.path.isfile(real):
                    os.unlink(real)
                write_atomically(real, document.content, private)
    except (SettingsError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise EditError(f"{os.fspath(path)} was left as it is: {cause}") from error


def write_atomically(path: str, content: bytes, private: bool = False) -> None:
    """Readers see the old content or the new, and a read-only file stays.

    An existing file keeps its owner and, unless it is to be `private` to that owner, its mode.
    """
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # as root, the rename would replace even /dev/null
            raise OSError(errno.EINVAL, "it is not a regular file", path)
        os.close(os.open(path, os.O_WRONLY))
    except FileNotFoundError:
        status = None
    descriptor, draft = tempfile.mkstemp(prefix=".vannevar-", dir=os.path.dirname(path))
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            if status:
                with suppress(PermissionError):
                    os.fchown(descriptor, status.st_uid, status.st_gid)
            if not private:  # which the draft is already
                os.fchmod(descriptor, status.st_mode & 0o7777 if status else 0o644)
            os.fsync(descriptor)
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise


@contextmanager
def _locked(folder: str) -> Iterator[None]:
    """The lock is on the folder, since each edit replaces the file."""
    os.makedirs(folder, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _content(path: str) -> bytes | None:
    try:
        return None if is_placeholder(path) else read_bytes(path, _LARGEST_FILE)
    except FileNotFoundError:
        return None


def _named(keys: KeyPath) -> str:
    return json.dumps(".".join(map(str, keys)))
