"""Facts about the machine, remembered for the length of one decision."""

from __future__ import annotations

import errno
import os
import re
import stat
import sys
import time
from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING

from vannevar.model import limits

if TYPE_CHECKING:
    from vannevar.host.outlines import Listing

# All of the caller's environment that a verdict may depend on.
ENVIRONMENT = (
    "HOME PATH TMPDIR CDPATH SHELL CLAUDE_CODE_SHELL CLAUDE_PROJECT_DIR CLAUDE_CONFIG_DIR XDG_CONFIG_HOME "
    "GOPATH GOMODCACHE GOCACHE GOROOT CARGO_HOME RUSTUP_HOME CLAUDE_PID CLAUDE_CODE_ENTRYPOINT "
    "CODEX_HOME GEMINI_CLI_HOME COPILOT_HOME OPENCODE_CONFIG OPENCODE_CONFIG_DIR CI GITHUB_ACTIONS VANNEVAR_CALLER"
).split()
_MOST_LINKS = 40
# What these lead to depends on the process that opens them, so they are never followed from here.
_PER_PROCESS = frozenset({"/proc", "/dev/fd", "/dev/stdin", "/dev/stdout", "/dev/stderr"})
_TIDY_PATH = re.compile(r"/dev/null|(?!/proc|/dev)(?:/(?!\.\.?(?:/|\Z))[^/]{1,255}){1,64}")


class HostError(Exception):
    """A fact that a verdict depends on cannot be had."""


def is_within(path: str, folder: str) -> bool:
    return path.startswith(folder) and (len(path) == len(folder) or folder == "/" or path[len(folder)] == "/")


def read_bytes(path: str, limit: int = limits.SCRIPT_BYTES) -> bytes:
    """A regular file's content. Raises OSError, without blocking, for anything else or for a larger one."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "it is not a regular file", path)
        if status.st_size > limit:
            raise OSError(errno.EFBIG, f"it is past the limit of {limit:,} bytes", path)
        return os.read(descriptor, status.st_size)
    finally:
        os.close(descriptor)


def _recorded_home() -> str:
    import pwd

    return pwd.getpwuid(os.getuid()).pw_dir


class Host:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._variables: dict[str, str] = {}  # `os.environ` is slow to ask
        self.home = os.path.abspath(self.variable("HOME") or _recorded_home())
        self.is_bsd = sys.platform != "linux"
        self.deadline = time.monotonic() + limits.SECONDS
        self.git_answers: dict[Hashable, str] = {}
        self.git_runs = 0
        self.listings: dict[str, Listing] = {}
        self.checked_walks: set[Hashable] = set()
        self._modes: dict[str, int] = {}
        self._out_of_sight: set[str] = set()
        self._real: dict[str, str] = {}
        self._plain = {""}  # paths that are real, as is each folder on the way

    def variable(self, name: str, default: str = "") -> str:
        if name not in self._variables:
            assert name in ENVIRONMENT
            self._variables[name] = self._environment.get(name, "")
        return self._variables[name] or default

    def without_tilde(self, path: str) -> str:
        """The path with a leading `~/` spelled out."""
        return self.home + path[1:] if path.startswith("~/") else path

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise limits.LimitExceeded(limits.SECONDS, "seconds for a decision")

    def mode(self, path: str) -> int:
        """The type and permissions of the entry itself; 0 if there is none."""
        mode = self._modes.get(path)
        if mode is None:
            try:
                mode = os.lstat(path).st_mode
            except OSError as error:
                if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EACCES, errno.ELOOP):
                    raise HostError(f"cannot look at {path}: {error.strerror}") from error
                if error.errno not in (errno.ENOENT, errno.ENOTDIR):
                    self._out_of_sight.add(path)
                mode = 0
            self._modes[path] = mode
        return mode

    def exists(self, path: str) -> bool:
        return bool(self.mode(path))

    def is_absent(self, path: str) -> bool:
        """Whether there is surely no such entry, as opposed to none that can be seen."""
        return not self.mode(path) and path not in self._out_of_sight

    def is_link(self, path: str) -> bool:
        return stat.S_ISLNK(self.mode(path))

    def is_real_folder(self, path: str) -> bool:
        return stat.S_ISDIR(self.mode(path))

    def is_folder(self, path: str) -> bool:
        return self.is_real_folder(path) or (self.is_link(path) and os.path.isdir(path))

    def is_file(self, path: str) -> bool:
        return stat.S_ISREG(self.mode(self.real_path(path)))

    def is_empty(self, path: str) -> bool:
        """Whether reading this real path surely gives nothing."""
        if path.startswith(("/proc/", "/sys/")):  # their files have no size
            return False
        return path == "/dev/null" or self.is_absent(path) or (self.is_file(path) and not os.path.getsize(path))

    def can_enter(self, folder: str) -> bool:
        return os.access(f"{folder}/.", os.X_OK)

    def link_target(self, link: str) -> str:
        return os.readlink(link)

    def have_same_content(self, first: str, second: str) -> bool:
        import filecmp

        return self.is_file(first) and filecmp.cmp(first, second)

    def names(self, folder: str) -> list[str]:
        try:
            return os.listdir(folder)
        except OSError:  # a shell's glob finds nothing there either
            return []

    def text(self, path: str) -> str | None:
        """A script or manifest as its reader would see it; None where there is no such file."""
        try:
            return None if self.is_absent(path) else read_bytes(path).decode(errors="surrogateescape")
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise HostError(f"cannot read {path}: {error.strerror}") from error

    def real_path(self, path: str) -> str:
        real = self._real.get(path)
        if real is None:
            real = self._real[path] = path if self._is_plainly_real(path) else self._walk(path, {}, follow=True)[0]
        return real

    def _is_plainly_real(self, path: str) -> bool:
        """Most paths hold no link and nothing to tidy, and share their folders with the path before."""
        if not _TIDY_PATH.fullmatch(path):
            return False
        unchecked = []
        while path not in self._plain:
            unchecked.append(path)
            path = path.rpartition("/")[0]
        is_missing = bool(path) and self.is_absent(path)
        for path in reversed(unchecked):
            mode = self._modes.setdefault(path, 0) if is_missing else self.mode(path)
            is_missing = not mode and path not in self._out_of_sight
            if stat.S_ISLNK(mode) or (mode and self.is_bsd and self._as_on_disk(*path.rsplit("/", 1)) != path):
                return False
            self._plain.add(path)
        return True

    def real_paths(self, path: str, moves: Mapping[str, Sequence[str]], follow: bool = True) -> list[str]:
        """Where an absolute path leads. A key of `moves` may by then be a link to any of its values, or not."""
        if not moves and (follow or self._is_plainly_real(path)):
            return [self.real_path(path)]
        return self._walk(path, moves, follow)

    def _walk(self, path: str, moves: Mapping[str, Sequence[str]], follow: bool) -> list[str]:
        if len(path) > 2 * limits.PATH_CHARACTERS:  # a program's text, say, which names no file
            return [path[: 2 * limits.PATH_CHARACTERS]]
        found = []
        walks = [("", path.split("/")[::-1])]
        links = 0
        while walks:
            current, names = walks.pop()
            while names:
                name = names.pop()
                if name in ("", "."):
                    continue
                if name == "..":
                    current = current.rpartition("/")[0]
                    continue
                entry = f"{current}/{name}"
                if entry in _PER_PROCESS:
                    current = "/".join((entry, *reversed(names)))
                    break
                for target in moves.get(entry, ()):
                    walks.append(("", names + target.split("/")[::-1]))
                    links += 1
                mode = self.mode(entry)
                if stat.S_ISLNK(mode) and (follow or names):
                    target = os.readlink(entry)
                    current = "" if target.startswith("/") else current
                    names += target.split("/")[::-1]
                    links += 1
                else:
                    current = self._as_on_disk(current, name) if mode and self.is_bsd else entry
                if links > _MOST_LINKS:
                    raise HostError(f"{path} leads through a loop of links")
            found.append(current or "/")
        return list(dict.fromkeys(found))

    def _as_on_disk(self, folder: str, name: str) -> str:
        """macOS's disks ignore letter case, so the name that opens a file need not be the one it has."""
        if name.swapcase() != name and self.exists(f"{folder}/{name.swapcase()}"):
            names = self.names(folder or "/")
            if name not in names:
                name = next((other for other in names if other.casefold() == name.casefold()), name)
        return f"{folder}/{name}"
