"""One worker of the resident process: its side of the exchange that `client` describes."""

from __future__ import annotations

import os
import resource
import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from vannevar import limits
from vannevar.hook.client import END, HEARTBEAT, PATIENCE_SECONDS
from vannevar.hook.protocol import respond
from vannevar.hook.resident import STOP
from vannevar.hook.sources import Sources
from vannevar.host.disk import ENVIRONMENT
from vannevar.host.locations import global_settings

_MOST_MEMORY_BYTES = 50_000_000
_MOST_SECONDS = 3 * limits.SECONDS
_BEAT_SECONDS = PATIENCE_SECONDS / 5


class _Retire(Exception):
    """The whole resident process should end."""


def work(channel: socket.socket, sources: Sources) -> None:
    """Serve the connections that arrive on `channel`, until it closes or a large call has bloated this process."""
    supervisor = os.getppid()
    greeting = f"{supervisor} {' '.join(ENVIRONMENT)}\n".encode()
    while descriptors := socket.recv_fds(channel, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as connection:
            try:
                with suppress(ConnectionError):
                    connection.setblocking(True)
                    connection.sendall(greeting)
                    with _heartbeat(connection):
                        _serve(connection, sources)
            except _Retire:
                if os.getppid() == supervisor:
                    os.kill(supervisor, signal.SIGTERM)
                    channel.recv(1)  # the caller is kept until the socket is gone, and then it can start a successor
                return
            if _peak_memory() > _MOST_MEMORY_BYTES:
                return
            channel.sendall(b".")


def _serve(connection: socket.socket, sources: Sources) -> None:
    request = b"".join(iter(lambda: connection.recv(65536), b""))
    if not request:  # someone only wanted to know that we are here
        return
    if request == STOP or not sources.are_unchanged():
        raise _Retire
    cwd, *values, payload = request.split(b"\0", len(ENVIRONMENT) + 1)
    response = respond(payload, dict(zip(ENVIRONMENT, map(os.fsdecode, values))), os.fsdecode(cwd))
    if response.situation and not (wanted := response.situation.settings.choice("resident")).value:
        if wanted.source == global_settings(response.situation.host):
            raise _Retire
        return  # only this project does without
    connection.sendall(response.output + END)
    response.record()


@contextmanager
def _heartbeat(connection: socket.socket) -> Iterator[None]:
    """Lets the caller tell a slow decision from a hung process. Gives up with the caller, or at the time limit."""
    deadline = time.monotonic() + _MOST_SECONDS

    def beat(*_: object) -> None:
        with suppress(OSError):
            if time.monotonic() < deadline:
                connection.send(HEARTBEAT)
                return
        os._exit(0)

    signal.signal(signal.SIGALRM, beat)
    signal.setitimer(signal.ITIMER_REAL, _BEAT_SECONDS, _BEAT_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
