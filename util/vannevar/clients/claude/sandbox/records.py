"""Puts a plan into one of the client's files, and notes what that changed, so that only that is ever taken out."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from vannevar.clients.claude.sandbox.plan import Plan
from vannevar.host import read_bytes
from vannevar.settings.editing import EditError, JsonText, editing, write_atomically

_VERSION = 1
# For each record, all that the last edit which changed nothing went by. Most calls would only repeat it.
_in_step: dict[str, object] = {}


@dataclass
class Record:
    """Keys are dotted."""

    file: str
    launched: str = ""  # for a project's file
    is_own_file: bool = False  # there was none before
    added: dict[str, list[Any]] = field(default_factory=dict)
    switched: dict[str, list[Any]] = field(default_factory=dict)  # the value before, or None, and ours
    created: list[str] = field(default_factory=list)  # objects and lists, outermost first
    variables: list[str] = field(default_factory=list)  # the secret ones seen in the user's shell
    version: int = _VERSION

    @classmethod
    def load(cls, path: str) -> Record | None:
        try:
            record = cls(**json.loads(read_bytes(path)))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError) as error:
            raise EditError(f"{path} is damaged; delete it, and take the sandbox settings out by hand") from error
        if record.version != _VERSION:
            raise EditError(f"{path} was written by another version of Vannevar")
        return record

    def save(self, path: str) -> None:
        os.makedirs(os.path.dirname(os.path.dirname(path)), 0o700, exist_ok=True)
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        write_atomically(path, json.dumps(asdict(self), indent=1).encode(), private=True)


def put_in(plan: Plan, blank: Record, record_path: str, overrule: bool = False) -> bool:
    """True if the file changed. A switch that the user has set is left as it is, unless we are to `overrule` it."""
    inputs = (plan, overrule, blank.file, tuple(blank.variables), _content(blank.file), _content(record_path))
    if _in_step.get(record_path) == inputs:
        return False
    is_changed = _edit(plan, blank, record_path, overrule)
    if not is_changed and None not in inputs:
        _in_step[record_path] = inputs
    return is_changed


def _content(path: str) -> bytes | None:
    try:
        return read_bytes(path)
    except OSError:
        return None


def _edit(plan: Plan, blank: Record, record_path: str, overrule: bool) -> bool:
    with editing(blank.file) as document:
        record = Record.load(record_path) or blank
        before = asdict(record)
        record.is_own_file |= document.original is None
        record.variables = sorted({*record.variables, *blank.variables})
        for key, value in plan.switches.items():
            earlier = document.get(key.split("."))
            if earlier is None or (overrule and earlier != value):
                _note_missing(document, key.rpartition(".")[0], record)
                record.switched[key] = [earlier, value]
                document.set(key.split("."), value)
        for key, wanted in plan.lists.items():
            _add(document, key, wanted, record)
        if record is blank or asdict(record) != before:
            record.save(record_path)  # before the file, so that nothing of ours is ever in it unrecorded
        stale = {
            key: [item for item in items if item not in plan.lists.get(key, [])] for key, items in record.added.items()
        }
        for key, items in stale.items():
            _remove(document, key, items)
    if any(stale.values()):
        record.added = {key: [item for item in items if item not in stale[key]] for key, items in record.added.items()}
        record.save(record_path)
    return document.is_changed


def take_out(record: Record, record_path: str) -> None:
    """What the user has changed since stays."""
    if os.path.exists(record.file):
        with editing(record.file) as document:
            for key, items in record.added.items():
                _remove(document, key, items)
            for key, (earlier, ours) in record.switched.items():
                if document.get(key.split(".")) != ours:
                    continue
                if earlier is None:
                    document.delete(key.split("."))
                else:
                    document.set(key.split("."), earlier)
            for key in reversed(record.created):
                if document.get(key.split(".")) in ({}, []):
                    document.delete(key.split("."))
        if record.is_own_file and not document.get() and not os.path.islink(record.file):
            os.unlink(record.file)
            with suppress(OSError):  # it holds other things
                os.rmdir(os.path.dirname(record.file))
    os.unlink(record_path)


def _add(document: JsonText, key: str, wanted: list[Any], record: Record) -> None:
    present = document.items(key.split("."))
    missing = [item for item in wanted if item not in present]
    if not missing:
        return
    _note_missing(document, key, record)
    added = record.added.setdefault(key, [])
    added += [item for item in missing if item not in added]
    if present:
        document.add(key.split("."), missing)
    else:
        document.set(key.split("."), missing)


def _remove(document: JsonText, key: str, items: list[Any]) -> None:
    if items:
        document.remove(key.split("."), lambda item: item in items)


def _note_missing(document: JsonText, key: str, record: Record) -> None:
    names = key.split(".")
    for length in range(1, len(names) + 1):
        if document.get(names[:length]) is None and ".".join(names[:length]) not in record.created:
            record.created.append(".".join(names[:length]))
