"""Starts, finds and stops the resident process."""

from __future__ import annotations

import fcntl
import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import NamedTuple

from vannevar.hook import client
from vannevar.hook.interpreter import ENTRY, FLAGS
from vannevar.host import Host
from vannevar.host.locations import state_folder

STOP = b"stop"
# The supervisor says the first to a worker, which says the second while its call is slow, and the third at the end.
TAKE_A_CALL, BUSY, FREE = b"t", b"b", b"f"


class Resident(NamedTuple):
    pid: int
    socket: str


def socket_folder(host: Host) -> str:
    return f"{state_folder(host)}/{client.SOCKET_FOLDER}"


def start(host: Host) -> None:
    """Start one unless it runs or is on its way. Raises OSError where it cannot have a private socket.

    The socket is made here, so nothing appears on disk after the hook has exited. It refuses callers until the resident
    is warm, and for that long the resident holds the folder's lock, which keeps other first calls from starting more.
    """
    folder, name = socket_folder(host), client.socket_name()
    os.makedirs(state_folder(host), 0o700, exist_ok=True)
    os.makedirs(folder, 0o700, exist_ok=True)
    with _inside(folder), ExitStack() as cleanup:
        lock = os.open(".", os.O_RDONLY)
        cleanup.callback(os.close, lock)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        if _is_listening(name):
            return
        with suppress(FileNotFoundError):
            os.unlink(name)
        listener = cleanup.enter_context(socket.socket(socket.AF_UNIX))
        listener.bind(name)
        passed = (listener.fileno(), lock)
        subprocess.Popen(
            [sys.executable, *FLAGS, ENTRY, "--resident", f"{folder}/{name}", *map(str, passed)],
            cwd="/",
            env={"HOME": host.home},  # for the user's site-packages
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=passed,
            start_new_session=True,
        )


def status(host: Host) -> Resident | None:
    """This installation's resident process, if one answers."""
    folder = socket_folder(host)
    installation = client.socket_name().partition("-")[0]
    for name in host.names(folder):
        if name.startswith(f"{installation}-"):
            with suppress(OSError), _inside(folder), closing(client.connect(name)) as connection:
                return Resident(int(client.receive(connection, b"\n").split()[0]), f"{folder}/{name}")
    return None


def stop(host: Host) -> bool:
    """Stop the user's resident processes, of any installation. Returns whether one was running."""
    folder = socket_folder(host)
    was_running = False
    for name in host.names(folder):
        with suppress(OSError), _inside(folder), closing(client.connect(name)) as connection:
            client.receive(connection, b"\n")
            was_running = True
            connection.sendall(STOP)
            connection.shutdown(socket.SHUT_WR)
            client.receive(connection, client.END)  # returns by raising, when the resident has gone
        with suppress(OSError):
            os.unlink(f"{folder}/{name}")  # one that is hung or still starting leaves when it sees this
    return was_running


def _is_listening(name: str) -> bool:
    try:
        client.connect(name).close()
    except OSError:
        return False
    return True


@contextmanager
def _inside(folder: str) -> Iterator[None]:
    origin = os.open(".", os.O_RDONLY)
    try:
        client.enter_private(folder)
        yield
    finally:
        os.fchdir(origin)
        os.close(origin)
