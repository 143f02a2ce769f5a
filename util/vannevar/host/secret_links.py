"""Secrets that go by another name: a link with a secret's name leads to them, or they are copies of an env file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from vannevar.host.disk import Host, HostError, is_within, read_bytes
from vannevar.host.git import is_tracked
from vannevar.host.secrets import (
    SECRET_OR_SUSPECT_NAME,
    SOURCE_NAME,
    STORE_FOLDERS,
    is_credential,
    is_public,
    is_secret,
)
from vannevar.host.trees import listing, walk
from vannevar.model.effects import Search, Selection

_SETS_A_VARIABLE = re.compile(rb"(?m)^(\xef\xbb\xbf)?(export )?[A-Z][A-Z0-9_]*=")
_NAMES_A_CREDENTIAL = re.compile(r"TOKEN|SECRET|PASSW|_KEY|(?i:api.?key|secret|passw)")
_LARGEST_ENV_FILE = 32_000
_PACKAGE_FOLDERS = Selection(only="folders", hidden=False, max_depth=4)  # as deep as packages/group/name/.env
_ALL_FOLDERS = Selection(only="folders", excluded_folders=(".git",))


class SecretLinks:
    """The links in home, in its credential folders and in `folders`. A search adds those that it passes."""

    def __init__(self, host: Host, folders: Iterable[str]) -> None:
        self._host = host
        self.links_by_target: dict[str, list[str]] = {}
        self._folders = tuple(dict.fromkeys(folders))
        self._contents: dict[str, bytes] = {}
        self._searched: set[Selection] = set()
        for folder in dict.fromkeys((host.home, *self._folders)):
            self._look_into(folder)

    def _look_into(self, folder: str, is_store: bool = False) -> None:
        with suppress(HostError):  # a folder that cannot be listed shows the agent no link either
            entries = listing(folder)
            for name in entries.links:
                self.note(f"{folder}/{name}", is_store)
            if folder == self._host.home or is_store:
                stores = STORE_FOLDERS if not is_store else _STORES_IN_CONFIG
                for name in stores.intersection((*entries.folders, *entries.links)):
                    self._look_into(f"{folder}/{name}", is_store=True)

    def search_for(self, path: str, project: str) -> None:
        """Add the links in the project's subfolders, if this file's content makes that worth the time."""
        content = self._small_content(path)
        sets_a_variable = _SETS_A_VARIABLE.search(content)
        holds_credential = is_credential(content)
        if sets_a_variable or holds_credential:
            self._search(project, _ALL_FOLDERS if sets_a_variable and holds_credential else _PACKAGE_FOLDERS)

    def search_before(self, search: Search | None, project: str) -> None:
        """Add the links in all the project's folders, if a search is after what secrets hold."""
        if search and any(map(_NAMES_A_CREDENTIAL.search, search.patterns)):
            self._search(project, _ALL_FOLDERS)

    def _search(self, project: str, folders: Selection) -> None:
        if folders in self._searched:
            return
        self._searched.add(folders)
        links: list[str] = []
        with suppress(HostError):
            list(walk(self._host, project, folders, passed_links=links))
        for link in links:
            self.note(link)

    def is_copy(self, path: str) -> bool:
        """Whether a file holds just what a secret env file does, beside it or in one of `folders`."""
        content = self._small_content(path)
        if not _SETS_A_VARIABLE.search(content) or is_public(path):
            return False
        folders = dict.fromkeys((os.path.dirname(path), *self._folders))
        files = (f"{folder}/{name}" for folder in folders for name in self._host.names(folder) if ".env" in name)
        is_same = any(is_secret(file) and self._small_content(file) == content for file in files)
        return is_same and not is_tracked(self._host, path)  # else it is the template from which that was copied

    def _small_content(self, path: str) -> bytes:
        """Empty for source code, and for whatever else cannot be an env file."""
        if path not in self._contents:
            self._contents[path] = b""
            if not SOURCE_NAME.fullmatch(os.path.basename(path)) and self._host.is_file(path):
                with suppress(OSError):
                    self._contents[path] = read_bytes(path, _LARGEST_ENV_FILE)
        return self._contents[path]

    def note(self, link: str, in_store: bool = False) -> None:
        name = os.path.basename(link)
        if in_store or name in STORE_FOLDERS or SECRET_OR_SUSPECT_NAME.fullmatch(name):
            with suppress(HostError):  # a loop leads to nothing
                target = self._host.real_path(link)
                if not is_within(self._host.home, target):
                    self.links_by_target.setdefault(target, []).append(link)

    def lead_to(self, path: str) -> bool:
        """Whether a real path is a secret under the name that one of the links gives it."""
        return any(
            is_secret(link + path[len(target) :])
            for target, links in self.links_by_target.items()
            if is_within(path, target)
            for link in links
        )


_STORES_IN_CONFIG = frozenset({"gh", "gcloud", "op"})
