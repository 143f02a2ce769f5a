"""The client's own process. Its options are in no payload, so they are read from there."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from typing import NamedTuple

from vannevar.host.disk import Host

_MOST_GENERATIONS = 5  # the hook's parent is the client, or a shell that it started
_TERMINAL = re.compile(r"/dev/(pts/\d+|tty\w*)")
_CTL_KERN, _KERN_PROC, _KERN_PROC_PID, _KERN_PROCARGS2 = 1, 14, 1, 49
_PARENT_IN_KINFO_PROC = slice(560, 564)


class Process(NamedTuple):
    pid: int
    arguments: tuple[str, ...]

    def was_given(self, pattern: str) -> bool:
        return any(map(re.compile(pattern, re.DOTALL).fullmatch, self.arguments[1:]))

    def has_terminal(self) -> bool:
        """For both input and output. Only Linux tells."""
        try:
            return all(_TERMINAL.fullmatch(os.readlink(f"/proc/{self.pid}/fd/{stream}")) for stream in (0, 1))
        except OSError:
            return False


def calling_program(host: Host, name: str) -> Process | None:
    """The hook's nearest ancestor that is this program, or an interpreter running it."""
    with suppress(OSError, ValueError):
        pid = int(host.variable("VANNEVAR_CALLER"))
        for _ in range(_MOST_GENERATIONS):
            arguments = tuple(map(os.fsdecode, arguments_of(pid)))
            words = [os.path.basename(word).removesuffix(".js") for word in arguments if not word.startswith("-")]
            if name in words[:1] or (words[:1] in (["node"], ["bun"]) and name in words[1:2]):
                return Process(pid, arguments)
            pid = _parent_of(pid)
    return None


def arguments_of(pid: int) -> tuple[bytes, ...]:
    """Raises OSError. macOS's `ps` joins them with spaces, so that a prompt could pass for options."""
    if sys.platform == "darwin":
        return arguments_in(_kernel_record(_KERN_PROCARGS2, pid))
    with open(f"/proc/{pid}/cmdline", "rb") as file:
        return tuple(file.read().removesuffix(b"\0").split(b"\0"))


def arguments_in(record: bytes) -> tuple[bytes, ...]:
    """macOS lists their number, the program's path, padding, the arguments, and then the environment."""
    count = int.from_bytes(record[:4], sys.byteorder)
    after_path = record[4:].partition(b"\0")[2].lstrip(b"\0")
    return tuple(after_path.split(b"\0")[:count])


def _parent_of(pid: int) -> int:
    if sys.platform == "darwin":
        return int.from_bytes(_kernel_record(_KERN_PROC, _KERN_PROC_PID, pid)[_PARENT_IN_KINFO_PROC], sys.byteorder)
    with open(f"/proc/{pid}/stat", "rb") as file:
        _state, parent, *_ = file.read().rpartition(b")")[2].split()
    return int(parent)


def _kernel_record(*numbers: int) -> bytes:
    import ctypes

    name = (ctypes.c_int * (len(numbers) + 1))(_CTL_KERN, *numbers)
    record = ctypes.create_string_buffer(os.sysconf("SC_ARG_MAX"))
    size = ctypes.c_size_t(len(record))
    sysctl = ctypes.CDLL(None, use_errno=True).sysctl
    if sysctl(name, len(name), record, ctypes.byref(size), None, ctypes.c_size_t(0)):
        raise OSError(ctypes.get_errno(), "sysctl failed")
    return ctypes.string_at(record, size.value)
