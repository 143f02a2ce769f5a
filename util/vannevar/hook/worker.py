"""One worker of the resident process: its side of the exchange that `client` describes."""

from __future__ import annotations

import os
import resource
import select
import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from vannevar.clients.exchange import Response, respond
from vannevar.hook.client import END, HEARTBEAT, PATIENCE_SECONDS
from vannevar.hook.resident import STOP
from vannevar.host.disk import ENVIRONMENT
from vannevar.host.locations import global_settings
from vannevar.model import limits

_MOST_MEMORY_BYTES = 120_000_000
_MOST_SECONDS = 3 * limits.SECONDS
_BEAT_SECONDS = PATIENCE_SECONDS / 5


def work(channel: socket.socket) -> None:
    """Serve the connections that arrive on `channel`, until it closes or a large call has bloated this process.

    After each connection the supervisor sends a byte once it knows that the code is current, and gets one back when
    this worker is free again.
    """
    supervisor = os.getppid()
    while descriptors := socket.recv_fds(channel, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as connection, _heartbeat(connection):
            request = _read_request(connection, supervisor)
            response = _respond(request) if request not in (b"", STOP) else None
            if not (select.select([channel], [], [], PATIENCE_SECONDS)[0] and channel.recv(1)):
                return
            turned_off_by = _turned_off_by(response)
            if request == STOP or turned_off_by == "user":
                os.kill(supervisor, signal.SIGTERM)
                channel.recv(1)  # the caller is kept waiting until the socket is gone
                return
            if response and not turned_off_by:
                connection.sendall(response.output + END)
                response.record()
            if _peak_memory() > _MOST_MEMORY_BYTES:
                return
            channel.sendall(b".")


def _read_request(connection: socket.socket, supervisor: int) -> bytes:
    """Empty if the caller only wanted to know that a resident is here."""
    try:
        connection.setblocking(True)
        connection.sendall(f"{supervisor} {' '.join(ENVIRONMENT)}\n".encode())
        return b"".join(iter(lambda: connection.recv(65536), b""))
    except ConnectionError:
        return b""


def _respond(request: bytes) -> Response:
    cwd, arguments, *values, payload = request.split(b"\0", len(ENVIRONMENT) + 2)
    environment = dict(zip(ENVIRONMENT, map(os.fsdecode, values)))
    return respond(payload, environment, os.fsdecode(cwd), os.fsdecode(arguments).splitlines())


def _turned_off_by(response: Response | None) -> Literal["user", "project"] | None:
    if not response or not response.call or (wanted := response.call.situation.settings.choice("resident")).value:
        return None
    return "user" if wanted.source == global_settings(response.call.situation.host) else "project"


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
