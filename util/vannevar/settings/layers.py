"""Merges the shipped defaults, the user's file and the project's. Lists add up; for other keys the last file wins."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from vannevar.host import Host, read_bytes
from vannevar.host.git import Repository
from vannevar.host.locations import PROJECT_SETTINGS, global_settings
from vannevar.model.verdict import Decision
from vannevar.settings.document import KEYS, SettingsError, checked, parse_json, parse_settings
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


class Layer(NamedTuple):
    source: str
    document: Mapping[str, Any]
    problem: str = ""  # why the file cannot be used
    trusted: bool = True  # otherwise it may only tighten


class Settings:
    def __init__(self, layers: list[Layer]) -> None:
        self.layers = layers
        self.problems = [f"{layer.source}: {layer.problem}" for layer in layers if layer.problem]
        self._entries: dict[str, list[Entry]] = {}
        for layer in layers:
            self._add(layer)
        if self.choice("profile").value == "relaxed":
            self._add(Layer("the relaxed profile", parse_settings(read_bytes(RELAXED_PROFILE))))
        self.approving_patterns = PatternIndex(self._patterns("bashCommands"))
        # These two start with the strictest.
        self.command_rules = PatternIndex(
            (pattern, (decision, entry))
            for decision in _TIGHTENING
            for pattern, entry in self._patterns(f"{decision}Commands")
        )
        self.effect_rules = {d: listed for d in _TIGHTENING if (listed := self._by_value(f"{d}Effects"))}
        self.allowed_effects = self._by_value("allowEffects")

    def _add(self, layer: Layer) -> None:
        for key, value in layer.document.items():
            tightens = key in _TIGHTENING_LISTS or (key, value) in _TIGHTER_VALUES.items()
            if layer.trusted or tightens:
                items = value if isinstance(value, list) else [value]
                self._entries.setdefault(key, []).extend(_entry(item, layer.source) for item in items)

    def _by_value(self, key: str) -> dict[str, Entry]:
        return {entry.value: entry for entry in self.entries(key)}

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


def _entry(item: Any, source: str) -> Entry:
    if isinstance(item, dict) and "pattern" in item:
        return Entry(item["pattern"], source, item.get("message", ""))
    return Entry(item, source)


def load_settings(host: Host, project: str | None, extra: ExtraSettings | None = None) -> Settings:
    """`extra` is one more file, or its content, laid over the rest."""
    files = _read(host, global_settings(host))
    if project:
        files += _read(host, _project_file(host, project), may_be_cloned=True)
    return _merged(files if extra is None else files + _extra(host, extra))


def _extra(host: Host, extra: ExtraSettings) -> tuple[_File, ...]:
    if isinstance(extra, Mapping):
        return (_File("the given settings", json.dumps(dict(extra), default=os.fspath).encode()),)
    path = os.path.abspath(extra)
    return _read(host, path) or (_File(path, problem="there is no such file"),)


@lru_cache(maxsize=16)
def _merged(files: tuple[_File, ...]) -> Settings:
    return Settings(list(map(_layer, files)))


def _project_file(host: Host, project: str) -> str:
    """A linked worktree that has no file of its own shares the main one's, which git does not copy."""
    own = f"{project}/{PROJECT_SETTINGS}"
    if host.is_folder(f"{project}/.git") or not host.exists(f"{project}/.git") or host.exists(own):
        return own
    return f"{next(iter(Repository(host, project).work_trees()), project)}/{PROJECT_SETTINGS}"


def _read(host: Host, path: str, may_be_cloned: bool = False) -> tuple[_File, ...]:
    if host.is_absent(path):
        return ()
    try:
        content = read_bytes(path)
    except (FileNotFoundError, NotADirectoryError):
        return (_File(path, problem="it is a link that leads nowhere"),) if host.is_link(path) else ()
    except OSError as error:
        return (_File(path, problem=f"cannot be read: {error.strerror}"),)
    return (_File(path, content, trusted=not may_be_cloned or is_trusted(host, path, content)),)


def _layer(file: _File) -> Layer:
    try:
        return Layer(file.source, parse_settings(file.content), file.problem, file.trusted)
    except SettingsError as error:
        return Layer(file.source, _sound_denials(file.content), str(error), file.trusted)


def _sound_denials(content: bytes) -> dict[str, Any]:
    """A mistake in one key must not turn the file's refusals into prompts."""
    try:
        return checked(
            {key: value for key, value in parse_json(content).items() if key in KEYS and key.startswith("deny")}
        )
    except SettingsError:
        return {}
