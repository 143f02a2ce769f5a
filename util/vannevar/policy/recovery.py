"""Whether what a command removes can be had back: from git, or by building again."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from vannevar import limits
from vannevar.effects import Selection
from vannevar.host import Host
from vannevar.host.git import find_repository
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


def first_unsaved(host: Host, paths: list[str]) -> str | None:
    """An entry at or under these real paths whose loss would be for good, if there is one."""
    by_repository: dict[str | None, list[str]] = {}
    for path in filter(host.exists, paths):
        repository = find_repository(host, os.path.dirname(path))
        by_repository.setdefault(repository.root if repository else None, []).append(path)
    return next(filter(None, (_first_unsaved_in(host, root, group) for root, group in by_repository.items())), None)


def _first_unsaved_in(host: Host, root: str | None, paths: list[str]) -> str | None:
    repository = find_repository(host, root) if root else None
    saved = repository.saved_files(paths) if repository else set()
    holding_saved = {os.path.dirname(path) for path in saved}
    holding_saved |= {folder for path in holding_saved for folder in _up_to(path, root or "/")}
    outputs: dict[str, list[str]] = {}
    for entry in _unsaved_entries(host, paths, saved, holding_saved):
        if _ALWAYS_REMADE.fullmatch(entry):
            continue
        outputs[entry] = [
            place for place in _up_to(entry, root or "/") if BUILD_OUTPUT.fullmatch(os.path.basename(place))
        ]
        if not repository or not outputs[entry]:
            return entry
    ignored = repository.ignored({place for places in outputs.values() for place in places}) if repository else set()
    for entry, places in outputs.items():
        if ignored.isdisjoint(places) or is_secret(entry):
            return entry
        if os.path.basename(entry) not in DEPENDENCY_FOLDERS and host.is_real_folder(entry):
            for inner in walk(host, entry, Selection()):
                if inner.path.endswith("/.git") or is_secret(inner.path):
                    return inner.path
    return None


def _unsaved_entries(host: Host, paths: list[str], saved: set[str], holding_saved: set[str]) -> Iterator[str]:
    """Files that git does not have, with a build folder that holds nothing of git's as one entry."""
    pending = [path for path in paths if path not in saved]
    for path in pending:
        host.check_time()
        if (
            not host.is_real_folder(path)
            or (path not in holding_saved and BUILD_OUTPUT.fullmatch(os.path.basename(path)))
            or not os.access(path, os.R_OK | os.X_OK)
        ):
            yield path
        else:
            pending += (inner for name in host.names(path) if (inner := f"{path}/{name}") not in saved)
            if len(pending) > limits.TREE_ENTRIES:
                raise limits.LimitExceeded(limits.TREE_ENTRIES, "entries under a folder")


def _up_to(path: str, root: str) -> Iterator[str]:
    """The path and the folders above it, short of `root`."""
    while len(path) > len(root):
        yield path
        path = os.path.dirname(path)
