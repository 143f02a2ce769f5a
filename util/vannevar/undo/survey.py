"""Finds the entries that have to be copied. It follows no link."""

from __future__ import annotations

import os
import stat
import time
from collections import deque
from collections.abc import Collection

from vannevar.host import Host, HostError, is_within
from vannevar.host.git import Repository, find_repository
from vannevar.host.locations import may_be_project, state_folder
from vannevar.host.outputs import is_output
from vannevar.host.placeholders import looks_like_placeholder
from vannevar.host.secrets import is_secret
from vannevar.host.trees import DEPENDENCY_FOLDERS, up_to, walk
from vannevar.model.effects import Selection
from vannevar.policy.destruction import holds_files
from vannevar.undo import limits
from vannevar.undo.records import Tree
from vannevar.undo.status import status_of

OUT_OF_TIME = f"saving took more than {limits.CALL_SECONDS:.0f} seconds"
_ALWAYS_REMADE = DEPENDENCY_FOLDERS | {"__pycache__"}
_CLIENT_WORKTREES = "/.claude/worktrees"  # each is a project of its own


class Survey:
    def __init__(self, host: Host, project: str) -> None:
        self._host = host
        self._own_state = host.real_path(state_folder(host))
        self._project = project
        self.found: dict[str, os.stat_result] = {}  # the most precious first
        self.absent: set[str] = set()
        self.left_out: dict[str, str] = {}  # each with the reason
        self.trees: list[Tree] = []
        self.sampled: list[str] = []  # what git ignores or what looks like build output, of which only some is taken
        self.passed_over: list[str] = []  # what can be built or installed again

    def add_named(self, path: str, is_deleted: bool) -> None:
        """A file or folder that the call names."""
        if not holds_files(path) or is_within(path, self._own_state):
            return
        status = self._look_at(path)
        if status is None:
            return
        if self._is_projects_git(path):
            self.left_out[path] = "it is git's own"
        elif stat.S_ISDIR(status.st_mode) or status.st_size > limits.FILE_BYTES:
            self.add_tree(path, is_named=True, is_deleted=is_deleted)  # git may have it, or call it build output
        else:
            self._take(path, status, limits.FILE_BYTES)

    def add_tree(self, folder: str, is_named: bool = False, is_deleted: bool = False) -> None:
        """All that git could not give back. A repository that is deleted with the folder gives nothing back."""
        if not is_named and any(tree.folder == folder for tree in self.trees):
            return
        repository = find_repository(self._host, os.path.dirname(folder) if is_deleted else folder)
        if repository and may_be_project(self._host, repository.root) and "/.git/" not in f"{folder}/":
            try:
                self._add_work_tree(repository, folder, is_named, is_deleted)
                return
            except HostError:  # without git's word, every file counts as unsaved
                pass
        self.trees.append(Tree(folder))
        self._add_all(folder, (), is_named, is_deleted)

    def _add_work_tree(self, repository: Repository, folder: str, is_named: bool, is_deleted: bool) -> None:
        status = status_of(repository, folder)
        self.trees.append(Tree(folder, repository.root, status.commit))
        ignored = set(status.ignored)
        for path in _parts_within(status.unsaved, folder):
            self._add_all(path, ignored, is_named, is_deleted)
        for path in _parts_within(status.ignored, folder):
            if not self._is_in_output(path, repository.root):
                self._add_all(path, (), is_named, is_deleted, is_sampled=not is_named)
                continue
            self.passed_over.append(path)
            if is_deleted and os.path.basename(path) not in _ALWAYS_REMADE:
                self._add_secrets_in(path)

    def _is_in_output(self, path: str, root: str) -> bool:
        way = up_to(path, root)
        return any(os.path.basename(entry) in _ALWAYS_REMADE or is_output(self._host, entry) for entry in way)

    def _add_secrets_in(self, output: str) -> None:
        for entry in walk(self._host, output, Selection(only="files")):
            if is_secret(entry.path):
                self.add_named(entry.path, is_deleted=True)

    def _add_all(
        self, top: str, skipped: Collection[str], is_named: bool, is_deleted: bool, is_sampled: bool = False
    ) -> None:
        """`top` and what lies below it, level by level. A sample is of small files only, and of a limited number."""
        largest = limits.IGNORED_FILE_BYTES if is_sampled else limits.FILE_BYTES
        if is_sampled:
            self.sampled.append(top)
        pending = deque([top])
        outputs = []
        count = 0
        while pending:
            count += 1
            if obstacle := self._obstacle(count, is_sampled):
                self.left_out[top] = obstacle
                return
            path = pending.popleft()
            status = self._look_at(path)
            if status is None or path in skipped:
                continue
            if not stat.S_ISDIR(status.st_mode):
                self._take(path, status, largest)
            elif self._is_passed_over(path, is_deleted):
                self.passed_over.append(path)
            elif not is_deleted and self._is_other_repository(path):
                self.add_tree(path, is_named)
            elif path != top and not is_sampled and is_output(self._host, path) and "/.git/" not in path:
                outputs.append(path)
            else:
                self.found[path] = status
                pending += self._children(path)
        for path in outputs:
            self._add_all(path, skipped, is_named, is_deleted, is_sampled=True)

    def _obstacle(self, count: int, is_sampled: bool) -> str | None:
        if is_sampled and count > limits.IGNORED_FOLDER_ENTRIES:
            return f"only its first {limits.IGNORED_FOLDER_ENTRIES} entries are saved"
        if len(self.found) >= limits.CALL_ENTRIES:
            return f"the call reaches more than {limits.CALL_ENTRIES:,} unsaved files"
        return OUT_OF_TIME if time.monotonic() > self._host.deadline else None

    def _is_passed_over(self, folder: str, is_deleted: bool) -> bool:
        name = os.path.basename(folder)
        if name in _ALWAYS_REMADE or folder == self._own_state or not holds_files(folder):
            return True
        if not is_deleted:
            return name == ".git" or folder.endswith(_CLIENT_WORKTREES)
        if self._is_projects_git(folder):
            self.left_out[folder] = "it is git's own"
            return True
        return False

    def _is_projects_git(self, path: str) -> bool:
        holder, is_in_git, _ = f"{path}/".partition("/.git/")
        return bool(is_in_git) and is_within(self._project, holder)

    def _is_other_repository(self, folder: str) -> bool:
        return self._host.exists(f"{folder}/.git") and all(tree.folder != folder for tree in self.trees)

    def _look_at(self, path: str) -> os.stat_result | None:
        try:
            return os.lstat(path)
        except (FileNotFoundError, NotADirectoryError):
            self.absent.add(path)
        except OSError as error:
            self.left_out[path] = reason_for(error)
        return None

    def _children(self, folder: str) -> list[str]:
        try:
            return [os.path.join(folder, name) for name in sorted(os.listdir(folder))]
        except OSError as error:
            self.left_out[folder] = reason_for(error)
            return []

    def _take(self, path: str, status: os.stat_result, largest: int) -> None:
        if path in self.found or not (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)):
            return
        if looks_like_placeholder(status):  # it vanishes by itself, which is no loss
            return
        if status.st_size > largest:
            self.left_out[path] = f"it is larger than {largest / 1e6:g} MB"
        else:
            self.found[path] = status


def reason_for(error: OSError) -> str:
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]


def _parts_within(paths: tuple[str, ...], folder: str) -> list[str]:
    """What the paths and the folder have in common."""
    if any(is_within(folder, path) for path in paths):
        return [folder]
    return [path for path in paths if is_within(path, folder)]
