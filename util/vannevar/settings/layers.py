"""Merges the shipped defaults, the user's file, the team's and the user's for the project.

Lists add up; for other keys the last file wins.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Union

from vannevar.host import Host, read_bytes
from vannevar.host.locations import Project, global_settings
from vannevar.host.placeholders import is_placeholder
from vannevar.model.verdict import Decision
from vannevar.settings.document import KEYS, SettingsError, checked, parse_json, parse_settings, plain_path
from vannevar.settings.files import is_current, personal_file, session_file, team_files
from vannevar.settings.pattern_index import PatternIndex
from vannevar.settings.patterns import Pattern, parse_pattern
from vannevar.settings.trust import is_trusted

if TYPE_CHECKING:
    from vannevar.commands.engine.notation import Command
    from vannevar.commands.own_programs import OwnPrograms

DEFAULTS = "defaults"
ExtraSettings = Union[str, "os.PathLike[str]", Mapping[str, Any]]
_TIGHTENING: tuple[Decision, ...] = ("deny", "ask")
_TIGHTENING_LISTS = frozenset(key for key in KEYS if key.startswith(_TIGHTENING))
_TIGHTER_VALUES = {"allowAllChildPaths": False, "builtinCommands": False, "otherwise": "ask", "profile": "careful"}
_DECIDE_NOTHING = frozenset({"$schema", "expectations"})
Scope = Literal["global", "team", "project", "session", "given"]
RELAXED_PROFILE = os.path.join(os.path.dirname(__file__), "relaxed-profile.json")


class Entry(NamedTuple):
    value: Any
    source: str  # the file it stands in
    message: str = ""


_DEFAULT_CHOICES = {key: Entry(spec.get("default"), DEFAULTS) for key, spec in KEYS.items()}


class _File(NamedTuple):
    """A layer before its content is parsed."""

    source: str
    content: bytes = b"{}"
    problem: str = ""
    trusted: bool = True
    scope: Scope = "given"
    base: str = ""  # where its relative paths start, if that is not the project


class Layer(NamedTuple):
    source: str
    document: Mapping[str, Any]
    problem: str = ""  # why the file cannot be used
    trusted: bool = True  # otherwise it may only tighten
    scope: Scope = "given"

    def loosening(self) -> dict[str, Any]:
        """The part of it that counts only once it is trusted."""
        items = self.document.items()
        return {k: v for k, v in items if v != [] and k not in _DECIDE_NOTHING and not _tightens(k, v)}


class Settings:
    def __init__(self, layers: list[Layer]) -> None:
        self.layers = layers
        self.problems = [f"{layer.source}: {layer.problem}" for layer in layers if layer.problem]
        self.awaits_trust = any(not layer.trusted and layer.loosening() for layer in layers)
        self._entries: dict[str, list[Entry]] = {}
        for layer in layers:
            self._add(layer)
        if self.choice("profile").value == "relaxed":
            self._add(Layer("the relaxed profile", parse_settings(read_bytes(RELAXED_PROFILE))))
        self.approving_patterns = PatternIndex(self._patterns("bashCommands"))
        # It starts with the strictest.
        self.command_rules = PatternIndex(
            (pattern, (decision, entry))
            for decision in _TIGHTENING
            for pattern, entry in self._patterns(f"{decision}Commands")
        )

    def with_layer(self, layer: Layer) -> Settings:
        return Settings([*self.layers, layer])

    def as_if_trusted(self) -> Settings:
        return Settings([layer._replace(trusted=True) for layer in self.layers])

    def _add(self, layer: Layer) -> None:
        for key, value in layer.document.items():
            if key not in _DECIDE_NOTHING and (layer.trusted or _tightens(key, value)):
                items = value if isinstance(value, list) else [value]
                self._entries.setdefault(key, []).extend(_entry(item, layer.source) for item in items)

    def _patterns(self, key: str) -> list[tuple[Pattern, Entry]]:
        return [(parse_pattern(entry.value), entry) for entry in self.entries(key)]

    def own_programs(self, project: str) -> OwnPrograms | None:
        if not self.entries("programs"):
            return None
        from vannevar.commands.own_programs import OwnPrograms

        return OwnPrograms(self._described, project)

    @cached_property
    def _described(self) -> dict[str, Command]:
        """Where two files describe one program, the later one's description stands alone."""
        from vannevar.commands.own_programs import described

        table: dict[str, Command] = {}
        for layer in self.layers:
            if layer.trusted:
                table.update(described(layer.document.get("programs", [])))
        return table

    def entries(self, key: str) -> list[Entry]:
        """The merged items of a list."""
        return self._entries.get(key, [])

    def choice(self, key: str) -> Entry:
        """The value in force for a key that is not a list."""
        return self._entries[key][-1] if key in self._entries else _DEFAULT_CHOICES[key]


def _tightens(key: str, value: object) -> bool:
    return key in _TIGHTENING_LISTS or (key, value) in _TIGHTER_VALUES.items()


def _entry(item: Any, source: str) -> Entry:
    if isinstance(item, dict) and "pattern" in item:
        return Entry(item["pattern"], source, item.get("message", ""))
    return Entry(item, source)


def load_settings(host: Host, project: Project, extra: ExtraSettings | None = None) -> Settings:
    """`extra` is one more file, or its content, laid over the rest."""
    files = _read(host, global_settings(host), "global")
    if project.root:
        for path, base in team_files(host, project.launched).items():
            files += _read(host, path, "team", base="" if base == project.root else base)
        files += _read(host, personal_file(host, project.root), "project")
    return _merged(files if extra is None else files + _extra(host, extra))


def session_layer(host: Host, session: str) -> Layer | None:
    """What the user has granted to this session alone."""
    path = session_file(host, session)
    files = _read(host, path, "session") if session and is_current(path) else ()
    return _layer(files[0]) if files else None


def _extra(host: Host, extra: ExtraSettings) -> tuple[_File, ...]:
    if isinstance(extra, Mapping):
        return (_File("the given settings", json.dumps(dict(extra), default=os.fspath).encode()),)
    path = os.path.abspath(extra)
    return _read(host, path) or (_File(path, problem="there is no such file"),)


@lru_cache(maxsize=16)
def _merged(files: tuple[_File, ...]) -> Settings:
    return Settings(list(map(_layer, files)))


def _read(host: Host, path: str, scope: Scope = "given", base: str = "") -> tuple[_File, ...]:
    if host.is_absent(path) or is_placeholder(path):
        return ()
    file = _File(path, scope=scope, base=base)
    try:
        content = read_bytes(path)
    except (FileNotFoundError, NotADirectoryError):
        return (file._replace(problem="it is a link that leads nowhere"),) if host.is_link(path) else ()
    except OSError as error:
        return (file._replace(problem=f"cannot be read: {error.strerror}"),)
    may_be_cloned = scope in ("team", "project")
    return (file._replace(content=content, trusted=not may_be_cloned or is_trusted(host, path, content)),)


def _layer(file: _File) -> Layer:
    try:
        document = parse_settings(file.content)
    except SettingsError as error:
        return Layer(file.source, _sound_denials(file.content), str(error), file.trusted, file.scope)
    if file.base:
        lists = (key for key in document if key.endswith("Paths"))
        document = document | {key: [_from(file.base, path) for path in document[key]] for key in lists}
    return Layer(file.source, document, file.problem, file.trusted, file.scope)


def _from(base: str, written: str) -> str:
    path = plain_path(written)
    return path if path.startswith("~") else os.path.join(base, path)


def _sound_denials(content: bytes) -> dict[str, Any]:
    """A mistake in one key must not turn the file's refusals into prompts."""
    try:
        return checked(
            {key: value for key, value in parse_json(content).items() if key in KEYS and key.startswith("deny")}
        )
    except SettingsError:
        return {}
