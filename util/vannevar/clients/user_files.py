"""Puts Vannevar into a client's files and takes it out again, losing nothing of the user's."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, Union

from vannevar.commands.manifests.documents import Unparsable, parse
from vannevar.host import Host, read_bytes
from vannevar.host.locations import state_folder
from vannevar.settings.document import SettingsError
from vannevar.settings.editing import EditError, JsonText, editing, write_atomically
from vannevar.settings.trust import digest


class Change(NamedTuple):
    """What was done to a file or, in a dry run, would be."""

    path: str
    before: str
    after: str
    backup: str | None = None  # where the earlier content is kept


class SharedFile(NamedTuple):
    """A JSON file that holds the user's own settings too. `wire` and `unwire` change nothing the second time."""

    path: str
    wire: Callable[[JsonText], None]
    unwire: Callable[[JsonText], None]
    allows_comments: bool = False

    def put_in(self, host: Host, dry_run: bool) -> Change | None:
        backup = None
        with editing(self.path, dry_run, allows_comments=self.allows_comments) as document:
            before = document.text
            self.wire(document)
            if document.is_changed and document.original is not None and not dry_run:
                backup = _back_up(host, self.path, document.original)
        return Change(self.path, before, document.text, backup) if document.is_changed else None

    def take_out(self, host: Host, dry_run: bool) -> Change | None:
        backup = _backup_path(host, self.path)
        with editing(
            self.path, dry_run or not os.path.exists(self.path), allows_comments=self.allows_comments
        ) as document:
            before = document.text
            self._restore(document, backup)
            if not document.is_changed:
                self.unwire(document)
        if not document.is_changed:
            return None
        if not dry_run and not document.get() and not os.path.exists(backup) and not os.path.islink(self.path):
            os.unlink(self.path)  # the hooks were all that it ever held
        return Change(self.path, before, document.text)

    def _restore(self, document: JsonText, backup: str) -> None:
        """Go back to the earlier text, to the byte, if installing is all that has happened to it."""
        with suppress(OSError, SettingsError), open(backup, "rb") as file:
            earlier = JsonText(file.read(), self.allows_comments)
            text = earlier.text
            self.unwire(earlier)
            was_wired = earlier.is_changed
            self.wire(earlier)
            if not was_wired and earlier.content == document.content:
                document.text = text


class OwnFile(NamedTuple):
    """A file that bears Vannevar's name and that Vannevar writes whole. Any other content is backed up first."""

    path: str
    text: str

    def put_in(self, host: Host, dry_run: bool) -> Change | None:
        earlier = self._content()
        if earlier == os.fsencode(self.text):
            return None
        backup = None
        if not dry_run:
            backup = _back_up(host, self.path, earlier) if earlier is not None else None
            real = os.path.realpath(self.path)
            os.makedirs(os.path.dirname(real), exist_ok=True)
            write_atomically(real, os.fsencode(self.text))
        return Change(self.path, os.fsdecode(earlier or b""), self.text, backup)

    def take_out(self, host: Host, dry_run: bool) -> Change | None:
        content = self._content()
        if content is None:
            return None
        backup = None
        if not dry_run:
            backup = _back_up(host, self.path, content) if content != os.fsencode(self.text) else None
            os.unlink(self.path)
        return Change(self.path, os.fsdecode(content), "", backup)

    def _content(self) -> bytes | None:
        try:
            return read_bytes(self.path)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise EditError(f"{self.path} was left as it is: {error.strerror}") from error


UserFile = Union[SharedFile, OwnFile]


def read_object(path: str) -> Mapping[str, Any]:
    """A client's JSON or TOML file, to look at. It is empty if the file is missing or cannot be read."""
    try:
        return parse(read_bytes(path).decode("utf-8-sig"), "toml" if path.endswith(".toml") else "json")
    except (OSError, ValueError, Unparsable):
        return {}


def value_at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _backup_path(host: Host, path: str) -> str:
    return f"{state_folder(host)}/settings-backup-{digest(os.fsencode(path))[:8]}{os.path.splitext(path)[1]}"


def _back_up(host: Host, path: str, content: bytes) -> str:
    os.makedirs(state_folder(host), 0o700, exist_ok=True)
    backup = _backup_path(host, path)
    write_atomically(backup, content, private=True)
    return backup
