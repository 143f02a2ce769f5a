"""Merges the shipped defaults, the user's file and the project's. Lists add up; for other keys the last file wins."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple, Union

from vannevar.host import Host, read_bytes
from vannevar.host.git import Repository
from vannevar.host.locations import PROJECT_SETTINGS, global_settings
from vannevar.settings.document import KEYS, SettingsError, checked, parse_json, parse_settings
from vannevar.settings.trust import is_trusted

DEFAULTS = "defaults"
ExtraSettings = Union[str, "os.PathLike[str]", Mapping[str, Any]]
_TIGHTENING_LISTS = frozenset({"askCommands", "denyCommands", "askEffects", "denyEffects"})
_TIGHTER_VALUES = {"allowAllChildPaths": False, "builtinCommands": False, "otherwise": "ask"}


class Entry(NamedTuple):
    value: Any
    source: str  # the file it stands in
    message: str = ""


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
            for key, value in layer.document.items():
                if layer.trusted or key in _TIGHTENING_LISTS or _TIGHTER_VALUES.get(key, KEYS) == value:
                    self._entries.setdefault(key, []).extend(
                        Entry(item["pattern"], layer.source, item.get("message", ""))
                        if isinstance(item, dict)
                        else Entry(item, layer.source)
                        for item in (value if isinstance(value, list) else [value])
                    )

    def entries(self, key: str) -> list[Entry]:
        """The merged items of a list."""
        return self._entries.get(key, [])

    def choice(self, key: str) -> Entry:
        """The value in force for a key that is not a list."""
        return self._entries[key][-1] if key in self._entries else Entry(KEYS[key]["default"], DEFAULTS)


def load_settings(host: Host, project: str | None, extra: ExtraSettings | None = None) -> Settings:
    """`extra` is one more file, or its content, laid over the rest."""
    layers = _file_layer(host, global_settings(host))
    if project:
        layers += _file_layer(host, _project_file(host, project), may_be_cloned=True)
    if isinstance(extra, Mapping):
        layers.append(_layer("the given settings", json.dumps(dict(extra), default=os.fspath).encode()))
    elif extra is not None:
        path = os.path.abspath(extra)
        layers += _file_layer(host, path) or [Layer(path, {}, "there is no such file")]
    return Settings(layers)


def _project_file(host: Host, project: str) -> str:
    """A linked worktree that has no file of its own shares the main one's, which git does not copy."""
    own = f"{project}/{PROJECT_SETTINGS}"
    if not host.exists(f"{project}/.git") or host.is_folder(f"{project}/.git") or host.exists(own):
        return own
    return f"{next(iter(Repository(host, project).work_trees()), project)}/{PROJECT_SETTINGS}"


def _file_layer(host: Host, path: str, may_be_cloned: bool = False) -> list[Layer]:
    try:
        content = read_bytes(path)
    except (FileNotFoundError, NotADirectoryError):
        return [Layer(path, {}, "it is a link that leads nowhere")] if host.is_link(path) else []
    except OSError as error:
        return [Layer(path, {}, f"cannot be read: {error.strerror}")]
    return [_layer(path, content)._replace(trusted=not may_be_cloned or is_trusted(host, path, content))]


def _layer(source: str, content: bytes) -> Layer:
    try:
        return Layer(source, parse_settings(content))
    except SettingsError as error:
        return Layer(source, _sound_denials(content), str(error))


def _sound_denials(content: bytes) -> dict[str, Any]:
    """A mistake in one key must not turn the file's refusals into prompts."""
    try:
        return checked(
            {key: value for key, value in parse_json(content).items() if key in ("denyCommands", "denyEffects")}
        )
    except SettingsError:
        return {}
