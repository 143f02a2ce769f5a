"""Whether what a command removes can be had back: from git, or by building again."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from vannevar import limits
from vannevar.effects import Selection
from vannevar.host import Host
from vannevar.host.git import Repository, find_repository
from vannevar.host.secrets import is_secret
from vannevar.host.trees import DEPENDENCY_FOLDERS, walk

BUILD_OUTPUT = re.compile(
    r"""build|builds|_build|dist|out|bin|obj|lib|esm|cjs|target|coverage|htmlcov|node_modules|__pycache__|_site|DerivedData
    |test-results|playwright-report|storybook-static|TestResults|CMakeFiles|cmake-build-\w+|zig-(out|cache)|.+\.egg-info
    |\.(next|nuxt|output|svelte-kit|astro|turbo|nx|vite|parcel-cache|cache|docusaurus|angular|nyc_output|gradle|build|tox|nox)
    |\.(\w+_cache|eslintcache|stylelintcache|coverage|hypothesis|DS_Store|dart_tool|zig-cache)
    |.+\.(py[co]|o|obj|a|so|dylib|class|beam|tsbuildinfo|test|gcda|gcno|profraw)|(coverage|cover)\.(out|xml|html)|lcov\.info""",
    re.VERBOSE,
)
_ALWAYS_REMADE = re.compile(r".*/__pycache__(/[^/]+\.pyc)?")


def unsaved(host: Host, paths: Iterable[str]) -> dict[str, str]:
    """For each real path whose removal would lose something for good, one entry that would be lost."""
    by_root: dict[str | None, list[str]] = {}
    for path in filter(host.exists, paths):
        repository = find_repository(host, os.path.dirname(path))
        by_root.setdefault(repository.root if repository else None, []).append(path)
    return {path: lost for root, group in by_root.items() for path, lost in _Recovery(host, root, group).losses()}


class _Recovery:
    """Paths in one repository, or in none. Git is asked about all of them at once."""

    def __init__(self, host: Host, root: str | None, paths: list[str]) -> None:
        self._host = host
        self._paths = paths
        self._root = root or "/"
        self._repository = Repository(host, root) if root else None
        self._saved = self._repository.saved_files(paths) if self._repository else set()
        parents = {os.path.dirname(path) for path in self._saved}
        self._holding_saved = {folder for parent in parents for folder in _up_to(parent, self._root)}

    def losses(self) -> Iterator[tuple[str, str]]:
        outputs: list[tuple[str, str, list[str]]] = []
        for path in self._paths:
            for entry in self._unsaved_entries(path):
                builds = [place for place in _up_to(entry, self._root) if _is_output(place)]
                if not builds or not self._repository:
                    yield path, entry
                    break
                outputs.append((path, entry, builds))
        ignored = self._repository.ignored({b for *_, builds in outputs for b in builds}) if self._repository else set()
        for path, entry, builds in outputs:
            if lost := entry if ignored.isdisjoint(builds) else self._stowaway(entry):
                yield path, lost

    def _unsaved_entries(self, path: str) -> Iterator[str]:
        """Files that git does not have, with a build folder that holds nothing of git's as one entry."""
        pending = [path]
        for entry in pending:
            self._host.check_time()
            if entry in self._saved or _ALWAYS_REMADE.fullmatch(entry):
                continue
            is_listable = self._host.is_real_folder(entry) and os.access(entry, os.R_OK | os.X_OK)
            if is_listable and (entry in self._holding_saved or not _is_output(entry)):
                pending += (f"{entry}/{name}" for name in self._host.names(entry))
            else:
                yield entry
            limits.check(len(pending), limits.TREE_ENTRIES, "entries under a folder")

    def _stowaway(self, output: str) -> str | None:
        """A secret or a repository among build output."""
        is_searched = os.path.basename(output) not in DEPENDENCY_FOLDERS and self._host.is_real_folder(output)
        inner = (entry.path for entry in walk(self._host, output, Selection())) if is_searched else ()
        return next((path for path in (output, *inner) if path.endswith("/.git") or is_secret(path)), None)


def _is_output(path: str) -> bool:
    return bool(BUILD_OUTPUT.fullmatch(os.path.basename(path)))


def _up_to(path: str, root: str) -> Iterator[str]:
    """The path and the folders above it, short of `root`."""
    while len(path) > len(root):
        yield path
        path = os.path.dirname(path)
