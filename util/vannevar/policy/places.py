"""Which place a real path lies in. The innermost place that holds it counts."""

from __future__ import annotations

import os
import re
import sys
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from vannevar.host import is_within, locations
from vannevar.host.git import find_repository
from vannevar.model.effects import Area
from vannevar.policy.client import Client
from vannevar.policy.guards import chosen_folders, configures_an_agent
from vannevar.settings import Settings
from vannevar.settings.document import plain_path
from vannevar.settings.layers import DEFAULTS


class Zone(str, Enum):
    PROJECT = "the project"
    TEMPORARY = "temporary files"
    STREAM = "a standard stream"
    ADDITIONAL = "additionalPaths"
    READ_ONLY = "readOnlyPaths"
    CLIENT = "the client's own files"
    ELSEWHERE = "outside the allowed places"


class Place(NamedTuple):
    zone: Zone
    root: str
    source: str = DEFAULTS


_STREAM = re.compile(r"/dev/(null|zero|u?random|stdout|stderr|fd/([12]|6[3-9]|[7-9][0-9]|[0-9]{3,}))")
_SYSTEM_FACT_PATHS = """
    /dev/stdin /dev/fd/0 /etc/os-release /usr/lib/os-release /etc/lsb-release /etc/debian_version /etc/redhat-release
    /etc/alpine-release /etc/issue /etc/timezone /etc/shells /proc/cpuinfo /proc/meminfo /proc/version /proc/loadavg
    /proc/uptime /usr/include /usr/local/include /opt/homebrew/include
""".split()
_SYSTEM_FACTS = {root: Place(Zone.READ_ONLY, root) for root in _SYSTEM_FACT_PATHS}
_CLIENT_WORKTREE = re.compile(r"/\.claude/worktrees/[^/]+")


class Places:
    def __init__(self, client: Client, settings: Settings, cwd: str, project: str | None) -> None:
        self.client = client
        self.host = host = client.host
        self.cwd = cwd
        self.project = project
        self.launched = client.launched
        self.home = host.real_path(host.home)
        self._settings = settings
        self._scope = None if settings.choice("allowAllChildPaths").value else host.real_path(cwd)
        self._located: dict[str, Place] = {}
        self._base = project or client.launched
        self._roots = {project: Place(Zone.PROJECT, project)} if project else {}
        for key, zone in (("readOnlyPaths", Zone.READ_ONLY), ("additionalPaths", Zone.ADDITIONAL)):
            for entry in settings.entries(key):
                root = self.real(entry.value)
                if root != project or zone is Zone.READ_ONLY:
                    self._roots[root] = Place(zone, root, entry.source)

    def real(self, written: str) -> str:
        """Where a path from the settings leads."""
        path = plain_path(written)
        return self.host.real_path(self.home + path[1:] if path[0] == "~" else os.path.join(self._base, path))

    def locate(self, path: str) -> Place:
        if path not in self._located:
            self._located[path] = self._locate(path)
        return self._located[path]

    def _locate(self, path: str) -> Place:
        if _STREAM.fullmatch(path):
            return Place(Zone.STREAM, path)
        if ".." in path and ".." in path.split("/"):  # under /proc, where paths are not followed
            return Place(Zone.ELSEWHERE, "/")
        place = _innermost(self._roots, path)
        # The rest is costly to list, and matters inside the project only in a dot-folder, which may be a worktree.
        if not (place and place.zone is Zone.PROJECT and "/." not in path[len(place.root) :]):
            place = _innermost(self._further_roots, path)
        if not place or place.zone not in (Zone.PROJECT, Zone.TEMPORARY):
            place = _innermost(self._all_roots, path) or Place(Zone.ELSEWHERE, "/")
        if place.zone is Zone.PROJECT:
            if nested := _CLIENT_WORKTREE.match(path, len(place.root)):
                place = Place(Zone.PROJECT, path[: nested.end()])
            if self._scope and not is_within(path, self._scope):
                return Place(Zone.ELSEWHERE, "/", self._settings.choice("allowAllChildPaths").source)
        elif place.zone is Zone.ELSEWHERE and self.client.keeps(path):
            return Place(Zone.CLIENT, path)
        return place

    def area(self, path: str) -> Area:
        zone = self.locate(path).zone
        if zone is Zone.PROJECT:
            return "project"
        return "scratch" if zone in (Zone.TEMPORARY, Zone.ADDITIONAL) else "other"

    def roots_below(self, folder: str) -> list[Place]:
        return [place for root, place in self._all_roots.items() if root != folder and is_within(root, folder)]

    def read_only_below(self, folder: str) -> list[str]:
        """The user's `readOnlyPaths` in a folder. A dotfile is listed there to open it, and not to protect it."""
        roots = (root for root, place in self._roots.items() if place.zone is Zone.READ_ONLY)
        return [root for root in roots if is_within(root, folder) and "/." not in root[len(folder) :]]

    def is_guard(self, path: str, with_content: bool = False) -> bool:
        """Whether a change here could change Vannevar or an agent; `with_content` counts what lies below it too."""
        lower = path.lower()
        return configures_an_agent(path, self._agent_folders) or any(
            is_within(lower, guard) or (with_content and is_within(guard, lower)) for guard in self._guards
        )

    def shown(self, path: str) -> str:
        if self.project and is_within(path, self.project) and path != self.project:
            return path[len(self.project) + 1 :]
        return "~" + path[len(self.home) :] if is_within(path, self.home) and self.home != "/" else path

    @cached_property
    def _config(self) -> str:
        return self.host.real_path(locations.config_folder(self.host))

    @cached_property
    def _agent_folders(self) -> list[str]:
        return chosen_folders(self.host)

    @cached_property
    def _guards(self) -> set[str]:
        return {path.lower() for path in self.guarded_paths()}

    def guarded_paths(self) -> set[str]:
        """Vannevar's code, settings and state, and the client's settings."""
        paths = [f"{self._config}/vannevar", locations.state_folder(self.host), *self.client.guarded_paths()]
        paths += (layer.source for layer in self._settings.layers if layer.source.startswith("/"))
        paths += [sys.prefix] if sys.prefix != sys.base_prefix else []
        code = locations.checkout() or locations.PACKAGE_FOLDER
        return {code, *map(self.host.real_path, paths)}

    @cached_property
    def _all_roots(self) -> dict[str, Place]:
        cargo = self.host.variable("CARGO_HOME", f"{self.home}/.cargo")
        sources = (locations.go_folders(self.host)["GOMODCACHE"], f"{cargo}/registry", f"{cargo}/git/checkouts")
        real = (root for root in map(self.host.real_path, sources) if not is_within(self.home, root))
        return _SYSTEM_FACTS | {root: Place(Zone.READ_ONLY, root) for root in real} | self._further_roots

    @cached_property
    def _further_roots(self) -> dict[str, Place]:
        """The places of the settings, with the temporary folders, the client's and the project's worktrees."""
        temporary = ["/tmp", "/private/tmp"]
        chosen = self.host.variable("TMPDIR")
        if chosen.startswith("/") and not is_within(self.home, real := self.host.real_path(chosen)):
            temporary.append(real)
        roots = {root: Place(Zone.TEMPORARY, root) for root in temporary}
        # A home or a client's folder that lies in a temporary folder is not scratch space.
        for root in (self.home, self._config):
            if root.startswith(tuple(f"{folder}/" for folder in temporary)):
                roots[root] = Place(Zone.ELSEWHERE, root)
        for folder in self.client.opened_folders():
            root = self.real(folder.value)
            roots[root] = Place(Zone.ADDITIONAL, root, folder.source)
        roots |= {root: Place(Zone.PROJECT, root) for root in self._work_trees() if not is_within(self.home, root)}
        # Naming /tmp as an additional path, as is common, must not make it any stricter.
        return roots | {r: p for r, p in self._roots.items() if r not in temporary or p.zone is not Zone.ADDITIONAL}

    def _work_trees(self) -> list[str]:
        repository = find_repository(self.host, self.project) if self.project else None
        if not repository or not self.project:
            return []
        return [root + self.project[len(repository.root) :] for root in repository.work_trees()]


def _innermost(roots: dict[str, Place], path: str) -> Place | None:
    while path:
        if place := roots.get(path):
            return place
        path = path.rpartition("/")[0]
    return roots.get("/")
