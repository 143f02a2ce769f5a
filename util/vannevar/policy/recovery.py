"""Whether what a command removes can be had back: from git, or by building again."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from vannevar.host import Host
from vannevar.host.git import Repository, by_work_tree
from vannevar.host.outputs import is_output
from vannevar.host.secrets import is_secret
from vannevar.host.trees import DEPENDENCY_FOLDERS, can_list, up_to, walk
from vannevar.model import limits
from vannevar.model.effects import Selection

_ALWAYS_REMADE = re.compile(r".*/__pycache__(/[^/]+\.pyc)?")


def unsaved(host: Host, paths: Iterable[str]) -> dict[str, str]:
    """For each real path whose removal would lose something for good, one entry that would be lost."""
    groups = by_work_tree(host, filter(host.exists, paths))
    return {path: lost for root, group in groups.items() for path, lost in _Recovery(host, root, group).losses()}


class _Recovery:
    """Paths in one repository, or in none. Git is asked about all of them at once."""

    def __init__(self, host: Host, root: str | None, paths: list[str]) -> None:
        self._host = host
        self._paths = paths
        self._root = root or "/"
        self._repository = Repository(host, root) if root else None
        self._saved = self._repository.saved_files(paths) if self._repository else set()
        parents = {os.path.dirname(path) for path in self._saved}
        self._holding_saved = {folder for parent in parents for folder in up_to(parent, self._root)}

    def losses(self) -> Iterator[tuple[str, str]]:
        outputs: list[tuple[str, str, list[str]]] = []
        for path in self._paths:
            for entry in self._unsaved_entries(path):
                builds = [place for place in up_to(entry, self._root) if is_output(self._host, place)]
                if not builds or not self._repository:
                    yield path, entry
                    break
                outputs.append((path, entry, builds))
        ignored = self._repository.ignored({b for *_, builds in outputs for b in builds}) if self._repository else set()
        for path, entry, builds in outputs:
            lost = entry if ignored.isdisjoint(builds) else self._precious_in(entry)
            if lost:
                yield path, lost

    def _unsaved_entries(self, path: str) -> Iterator[str]:
        """Files that git does not have, with a build folder that holds nothing of git's as one entry."""
        pending = [path]
        for entry in pending:
            self._host.check_time()
            # Git tracks a submodule as one entry, which says nothing of the files in it.
            if (entry in self._saved and not self._host.is_real_folder(entry)) or _ALWAYS_REMADE.fullmatch(entry):
                continue
            is_listable = self._host.is_real_folder(entry) and can_list(entry)
            if is_listable and (entry in self._holding_saved or not is_output(self._host, entry)):
                pending += (f"{entry}/{name}" for name in self._host.names(entry))
            else:
                yield entry
            limits.check(len(pending), limits.TREE_ENTRIES, "entries under a folder")

    def _precious_in(self, output: str) -> str | None:
        """A secret or a repository among build output."""
        is_searched = os.path.basename(output) not in DEPENDENCY_FOLDERS and self._host.is_real_folder(output)
        inner = (entry.path for entry in walk(self._host, output, Selection())) if is_searched else ()
        return next((path for path in (output, *inner) if path.endswith("/.git") or is_secret(path)), None)
