"""Runs git so that a repository's configuration can start no program, and nothing in it is written."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Sequence

from vannevar.host.disk import Host, HostError, is_within

_INERT = ("core.fsmonitor=false", "core.hooksPath=/dev/null", "protocol.allow=never", "log.showSignature=false")
_NO_SUCH_REVISION = re.compile(
    rb"revision|object|commits yet|merge base|symmetric|outside repo|usage|log for|upstream|such path|branch|tree-ish"
    rb"|MERGE_HEAD|push destination|does not exist|but not"
)
_MAY_SAY_NO = ("config", "check-ignore", "rev-parse", "merge-base", "symbolic-ref")


class NoSuchRevision(HostError):
    """Git cannot find a commit or path that it was asked about."""


class GitProcess:
    """It starts at once, so that several can work side by side, and is gone when its `with` block ends.

    No git that lies in the work tree `root` is run. `index` names a file to take for the index.
    """

    def __init__(
        self, host: Host, root: str, cwd: str, arguments: Sequence[str], settings: Sequence[str], index: str = ""
    ) -> None:
        import shutil
        import subprocess

        self._host = host
        self._subcommand = arguments[0]
        folders = host.variable("PATH", os.defpath).split(":")
        search_path = ":".join(f for f in folders if f.startswith("/") and not is_within(f, root))
        program = shutil.which("git", path=search_path)
        if not program:
            raise HostError("git is not on the PATH")
        environment = {name: value for name in ("HOME", "XDG_CONFIG_HOME") if (value := host.variable(name))}
        if index:
            environment["GIT_INDEX_FILE"] = index
        options = [word for setting in (*_INERT, *settings) for word in ("-c", setting)]
        host.check_time()
        host.git_runs += 1
        try:
            self._process = subprocess.Popen(
                [program, "--no-optional-locks", "--no-pager", *options, *arguments],
                cwd=cwd,
                env={**environment, "PATH": search_path, "LC_ALL": "C"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise HostError(f"git cannot be run: {error.strerror}") from error

    def __enter__(self) -> GitProcess:
        return self

    def __exit__(self, *_: object) -> None:
        with self._process:
            self._process.kill()

    def output(self, stdin: bytes = b"", may_fail: bool = False) -> str:
        """`may_fail` lets a revision be missing."""
        import subprocess

        try:
            output, errors = self._process.communicate(stdin, self._host.deadline - time.monotonic())
        except subprocess.TimeoutExpired as error:
            raise HostError(f"git {self._subcommand} did not answer within the time limit") from error
        status = self._process.returncode
        is_plain_no = status == 1 and self._subcommand in _MAY_SAY_NO and not errors
        is_missing = _NO_SUCH_REVISION.search(errors)
        if status and not is_plain_no and not (may_fail and is_missing):
            failure = NoSuchRevision if is_missing and not output else HostError
            raise failure(f"git {self._subcommand} failed: {errors.decode(errors='replace').strip()}")
        return os.fsdecode(output)
