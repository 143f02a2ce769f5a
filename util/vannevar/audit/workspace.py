"""The project that is audited, its settings, and the folder that the results go to."""

from __future__ import annotations

import os
from pathlib import Path

from vannevar.audit import AuditError
from vannevar.clients.claude.native.model import Client
from vannevar.clients.claude.native.rules import Rules
from vannevar.clients.claude.settings import client_file, client_files
from vannevar.host import Host, is_within
from vannevar.host.git import find_repository
from vannevar.host.locations import config_folder, find_project
from vannevar.settings.editing import write_atomically

OUTPUT_FOLDER = "audit-output"


class Workspace:
    def __init__(self) -> None:
        self.host = Host(os.environ)
        self.home = self.host.home
        self.cwd = os.getcwd()
        self.root = self._find_root()
        self.projects_folder = f"{config_folder(self.host)}/projects"

    def _find_root(self) -> str:
        """The whole repository, as the results go to its root. Outside one, `.claude` or earlier results mark it."""
        home, repository = self.host.real_path(self.home), find_repository(self.host, self.cwd)
        if repository and not is_within(home, repository.root):
            return repository.root
        folders = map(str, (Path(self.cwd), *Path(self.cwd).parents))
        marked = (at for at in folders if os.path.exists(f"{at}/.claude") or os.path.exists(f"{at}/{OUTPUT_FOLDER}"))
        return find_project(self.host, self.cwd, next(marked, None)).root or self.cwd

    def work_trees(self) -> tuple[str, ...]:
        repository = find_repository(self.host, self.root)
        linked = repository.work_trees() if repository and repository.root == self.root else []
        return tuple(dict.fromkeys([self.root, *linked]))

    def client(self, extra_settings: str | None = None) -> Client:
        files = client_files(self.host, self.root)
        if extra_settings is not None:
            extra = client_file("local", os.path.abspath(extra_settings))
            if extra is None or extra.problem:
                raise AuditError(f"cannot use {extra_settings}: {extra.problem if extra else 'there is no such file'}")
            files.append(extra)
        return Client(Rules.cached(files), self.home, self.root)

    def output_path(self, name: str) -> str:
        return f"{self.root}/{OUTPUT_FOLDER}/{name}"

    def save(self, name: str, text: str) -> str:
        """Commands can hold secrets, so the file is private and its folder ignores itself in git."""
        os.makedirs(self.output_path(""), mode=0o700, exist_ok=True)
        self._ignore_in_git()
        write_atomically(self.output_path(name), text.encode(errors="backslashreplace"), private=True)
        return f"{OUTPUT_FOLDER}/{name}"

    def _ignore_in_git(self) -> None:
        file = Path(self.output_path(".gitignore"))
        lines = file.read_bytes().splitlines() if file.is_file() and not file.is_symlink() else []
        if lines[-1:] != [b"*"]:
            write_atomically(str(file), b"\n".join([*lines, b"*", b""]))
