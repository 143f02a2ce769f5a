"""What git knows about files."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from vannevar.host.disk import Host, HostError, is_within, read_bytes
from vannevar.host.git_process import GitProcess, NoSuchRevision
from vannevar.host.secrets import STORE_FOLDERS, has_suspect_name, is_credential, is_judged_by_content, is_secret
from vannevar.host.trees import has_settled

_MOST_REMEMBERED = 256
_LARGEST_REMEMBERED = 1000
_MOST_PATHSPECS = 100
# Answers that hold while the index does, by repository and question.
_remembered: dict[tuple[str, Hashable], tuple[object, frozenset[str]]] = {}
_configurations: dict[tuple[str, ...], tuple[object, Mapping[str, str]]] = {}  # by the files that hold each


def find_repository(host: Host, path: str) -> Repository | None:
    """The innermost work tree that holds a real path."""
    while not _marks_a_repository(host, f"{path.rstrip('/')}/.git"):
        if path == "/":
            return None
        path = os.path.dirname(path)
    return Repository(host, path)


def _marks_a_repository(host: Host, marker: str) -> bool:
    """Git passes over an empty `.git` folder, such as a sandbox may leave behind."""
    return host.exists(marker) and not (host.is_folder(marker) and host.is_absent(f"{marker}/HEAD"))


def by_work_tree(host: Host, paths: Iterable[str]) -> dict[str | None, list[str]]:
    """The paths, under the root of the work tree in which each is an entry, or under None."""
    groups: dict[str | None, list[str]] = {}
    for path in paths:
        repository = find_repository(host, os.path.dirname(path))
        groups.setdefault(repository.root if repository else None, []).append(path)
    return groups


def is_tracked(host: Host, path: str) -> bool:
    repository = find_repository(host, os.path.dirname(path))
    return repository is not None and repository.tracks(path)


class Repository:
    def __init__(self, host: Host, root: str) -> None:
        self._host = host
        self.root = root

    @cached_property
    def git_folder(self) -> str:
        marker = f"{self.root}/.git"
        return marker if self._host.is_folder(marker) else self._pointed_to(marker, self.root) or marker

    @cached_property
    def _common_folder(self) -> str:
        return self._pointed_to(f"{self.git_folder}/commondir", self.git_folder) or self.git_folder

    @property
    def settings_file(self) -> str:
        return f"{self._common_folder}/config"

    @property
    def shallow_ends(self) -> str:
        """The commits at which a shallow clone's history stops."""
        return self._host.text(f"{self._common_folder}/shallow") or ""

    @property
    def branch_being_rebased(self) -> str:
        names = (self._host.text(f"{self.git_folder}/{way}/head-name") for way in ("rebase-merge", "rebase-apply"))
        return next((name.strip().removeprefix("refs/heads/") for name in names if name), "")

    def target_of(self, reference: str) -> str:
        """The full name that a symbolic reference such as HEAD stands for; empty if it is none."""
        if self._host.exists(f"{self._common_folder}/reftable"):
            return self.run("symbolic-ref", "--quiet", reference).strip()
        target = self._written_target(reference)
        if not target:
            return ""
        return self._written_target(target) or target  # a branch may be another name for one

    def _written_target(self, reference: str) -> str:
        folder = self.git_folder if reference == "HEAD" else self._common_folder
        return (self._host.text(f"{folder}/{reference}") or "").partition("ref:")[2].strip()

    def _pointed_to(self, pointer: str, base: str) -> str | None:
        if self._host.is_absent(pointer):
            return None
        with suppress(OSError):
            target = os.fsdecode(read_bytes(pointer)).removeprefix("gitdir: ").rstrip("\r\n")
            return self._host.real_path(os.path.join(base, target))
        return None

    def work_trees(self) -> list[str]:
        """The main work tree and the linked ones, where both ends of the link agree."""
        common = self._common_folder
        roots = [os.path.dirname(common)] if os.path.basename(common) == ".git" else []
        for name in self._host.names(f"{common}/worktrees"):
            folder = f"{common}/worktrees/{name}"
            marker = self._pointed_to(f"{folder}/gitdir", folder)
            if marker and self._pointed_to(marker, os.path.dirname(marker)) == self._host.real_path(folder):
                roots.append(os.path.dirname(marker))
        return roots if self.root in roots else []

    def tracks(self, path: str) -> bool:
        """Whether git tracks the file, or any file in the folder, in any letter case."""
        relative = self._relative(path).lower()
        top = relative.partition("/")[0] if relative.startswith(".") else relative
        tracked = self._while_index_stands(
            top, lambda: map(str.lower, self.names("ls-files", "-z", f":(literal,icase){top}"))
        )
        return relative in tracked or any(is_within(name, relative) for name in tracked)

    def tracked(self, paths: Sequence[str]) -> set[str]:
        return set(self.absolute(self.names("ls-files", "-z", *self.pathspecs(paths)))) if paths else set()

    def tracked_secrets(self) -> list[str]:
        """Those in the index or in HEAD: a patch prints one whose removal is staged."""
        return sorted(filter(is_secret, self.absolute(self._suspects)))

    def removed_credentials(self) -> list[str]:
        """The files that hold a credential in the index or in HEAD, and no longer do on disk."""

        def ask() -> Iterable[str]:
            names = sorted(filter(is_judged_by_content, self._suspects))
            # Git repeats what follows an object's name, which here marks where each version starts.
            asked = "".join(f"{at}:{name} {index}\n" for index, name in enumerate(names) for at in (":0", "HEAD"))
            batch = ("cat-file", "--batch=@version %(rest)@")
            _, *parts = re.split(r"(?m)^@version (\d+)@$", self.run(*batch, stdin=os.fsencode(asked)) if names else "")
            return [
                names[int(index)] for index, text in zip(parts[::2], parts[1::2]) if is_credential(os.fsencode(text))
            ]

        holders = self._while_index_stands(("credentials",), ask, self._head_files) if self._suspects else ()
        return sorted(path for path in self.absolute(holders) if not is_secret(path))

    @cached_property
    def _suspects(self) -> frozenset[str]:
        def ask() -> Iterable[str]:
            try:
                return filter(may_be_secret, self.names("ls-files", "-z", "--with-tree=HEAD"))
            except NoSuchRevision:
                return filter(may_be_secret, self.names("ls-files", "-z"))

        return self._while_index_stands(("suspects",), ask, self._head_files)

    @cached_property
    def _head_files(self) -> list[str]:
        """One of these changes whenever HEAD comes to mean another commit."""
        own = (f"{self.git_folder}/{name}" for name in ("HEAD", "reftable"))
        branch = self._written_target("HEAD")
        return [*own, *(f"{self._common_folder}/{name}" for name in (branch, "packed-refs", "reftable") if name)]

    def saved_files(self, paths: Sequence[str]) -> set[str]:
        """The files at or under `paths` whose present content is committed."""
        if not any(map(self._host.exists, paths)):
            return set()
        specs = self.pathspecs(paths)
        # Any tag but H marks a file that git has been told not to look at, or one in conflict.
        watched = {line[2:] for line in self.names("ls-files", "-z", "-v", *specs) if line.startswith("H ")}
        return set(self.absolute(watched)) - self.changed_files(paths) if watched else set()

    def changed_files(self, paths: Sequence[str], untracked: bool = False) -> set[str]:
        """A file that was taken out of the index counts as untracked."""
        if untracked and len(paths) == 1 and self._is_an_ignored_file(paths[0]):
            return set()
        return {path for state, path in self.states(paths, untracked) if state != "D "}

    def _is_an_ignored_file(self, path: str) -> bool:
        """For the usual `.env` this is quicker than a status, for which git loads its whole index."""
        return self._host.is_file(path) and bool(self.ignored_if_untracked([path])) and not self.tracks(path)

    def states(self, paths: Sequence[str], untracked: bool = False) -> list[tuple[str, str]]:
        """The two letters of `git status --short` for each file that differs from HEAD, with its path."""
        options = ("--porcelain", "-z", "--no-renames", "--ignore-submodules", "-uall" if untracked else "-uno")
        lines = self.names("status", *options, *self.pathspecs(paths))
        return list(zip((line[:2] for line in lines), self.absolute(line[3:] for line in lines)))

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of `paths` that git ignores. A tracked file is never ignored."""
        return self._check_ignore(paths)

    def ignored_if_untracked(self, paths: Iterable[str]) -> set[str]:
        """Quicker, as git need not load its index."""
        return self._check_ignore(paths, "--no-index")

    def _check_ignore(self, paths: Iterable[str], *options: str) -> set[str]:
        names = b"".join(os.fsencode("./" + self._relative(path)) + b"\0" for path in paths)
        lines = self.names("check-ignore", "-z", "--stdin", *options, stdin=names) if names else []
        return set(self.absolute(line.removeprefix("./") for line in lines))

    def all_ignored(self) -> list[str]:
        """The ignored files in the work tree, with a folder that holds nothing else as one entry."""
        return self.names("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")

    def has_stored(self, path: str, content: bytes) -> bool:
        """Whether this content, which is the file's, was ever added or fetched under any name."""

        name = "".join(self._while_index_stands(content, lambda: self.run("hash-object", "--", path).split()))
        stores = [f"{self._common_folder}/objects/{folder}" for folder in (name[:2], "pack")]
        return "blob" in self._while_index_stands(
            ("stored", name), lambda: self.run("cat-file", "--batch-check", stdin=name.encode()).split(), stores
        )

    def settings(self) -> Mapping[str, str]:
        """Git's configuration here, with the last value of each key. It is kept while its files stand."""
        user_folder = self._host.variable("XDG_CONFIG_HOME", f"{self._host.home}/.config")
        own = (self.settings_file, f"{self.git_folder}/config.worktree")
        files = (*own, f"{self._host.home}/.gitconfig", f"{user_folder}/git/config", "/etc/gitconfig")
        statuses = list(map(_status, files))
        known = _configurations.get(files)
        if known and known[0] == _stamp(statuses):
            return known[1]
        entries = (entry.partition("\n") for entry in self.names("config", "-z", "--list"))
        settings = {key: value for key, _, value in entries}
        includes_others = any(key.startswith("include") for key in settings)
        if not includes_others and all(map(has_settled, filter(None, statuses))):
            if len(_configurations) >= _MOST_REMEMBERED:
                _configurations.clear()
            _configurations[files] = _stamp(statuses), settings
        return settings

    def _while_index_stands(
        self, question: Hashable, ask: Callable[[], Iterable[str]], other_files: Sequence[str] = ()
    ) -> frozenset[str]:
        statuses = [_status(path) for path in (f"{self.git_folder}/index", *other_files)]
        if not statuses[0]:
            return frozenset()
        stamp = _stamp(statuses)
        known = _remembered.get((self.root, question))
        if known and known[0] == stamp:
            return known[1]
        is_lasting = all(map(has_settled, filter(None, statuses)))
        answer = frozenset(ask())
        if is_lasting and len(answer) < _LARGEST_REMEMBERED:
            if len(_remembered) >= _MOST_REMEMBERED:
                _remembered.clear()
            _remembered[self.root, question] = stamp, answer
        return answer

    def _relative(self, path: str) -> str:
        return path[len(self.root) :].lstrip("/") or "."

    def absolute(self, names: Iterable[str]) -> Iterable[str]:
        return (f"{self.root.rstrip('/')}/{name}" for name in names)

    def pathspecs(self, paths: Sequence[str]) -> list[str]:
        paths = paths if len(paths) <= _MOST_PATHSPECS else [os.path.commonpath(paths)]
        return ["--", *(f":(literal){self._relative(path)}" for path in paths)]

    def names(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        return self.run(*arguments, stdin=stdin).split("\0")[:-1]

    @cached_property
    def _no_filters(self) -> list[str]:
        """Comparing a file with the index runs its clean filter, so one that the repository sets up is blanked."""
        files = (self.settings_file, f"{self.git_folder}/config.worktree", f"{self.root}/.gitattributes")
        if not any(re.search("(?i)filter|include", self._host.text(file) or "") for file in files):
            return []
        keys = self.names("config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.(clean|process|required)$")
        if any("=" in key for key in keys):
            raise HostError(f"a git filter in {self.root} cannot be switched off")
        return [f"{key}=" for key in keys]

    def run(self, *arguments: str, stdin: bytes = b"", cwd: str | None = None, may_fail: bool = False) -> str:
        """Git's output. A loop asks the same again and again, so the decision remembers it."""
        question = (cwd or self.root, arguments, stdin, may_fail)
        if question not in self._host.git_answers:
            with self.start(*arguments, cwd=cwd) as git:
                self._host.git_answers[question] = git.output(stdin, may_fail)
        return self._host.git_answers[question]

    def start(self, *arguments: str, cwd: str | None = None) -> GitProcess:
        settings = self._no_filters if arguments[0] in ("status", "diff", "hash-object") else ()
        # Git would load the index, which has no bearing on this answer and can take ten times as long.
        index = f"{self.git_folder}/no-index" if arguments[0] == "diff-tree" and "--name-only" in arguments else ""
        return GitProcess(self._host, self.root, cwd or self.root, arguments, settings, index)


def _stamp(statuses: Iterable[os.stat_result | None]) -> object:
    return [status and (status.st_ino, status.st_ctime_ns, status.st_size) for status in statuses]


def _status(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def may_be_secret(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    return has_suspect_name(name) or not STORE_FOLDERS.isdisjoint(folder.split("/"))
