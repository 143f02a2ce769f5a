"""One worker of the resident process: its side of the exchange that `client` describes."""

from __future__ import annotations

import gc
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
from vannevar.hook.resident import BUSY, FREE, STOP
from vannevar.hook.sources import Sources
from vannevar.host.disk import ENVIRONMENT
from vannevar.host.locations import global_settings
from vannevar.model import limits

_MOST_MEMORY_BYTES = 120_000_000
_MOST_SECONDS = 3 * limits.SECONDS
_BEAT_SECONDS = PATIENCE_SECONDS / 5
_QUICK_SECONDS = 0.005  # behind a call that ends within this, waiting beats a new worker


def work(channel: socket.socket, listener: socket.socket, sources: Sources) -> None:
    """Serve a call whenever the supervisor says so, until it hangs up or a large call has bloated this process."""
    supervisor = os.getppid()
    while channel.recv(1) and (connection := _next_caller(channel, listener)):
        gc.disable()  # garbage can wait until the caller has its answer
        with connection, _heartbeat(connection, channel):
            if not _serve(connection, supervisor, sources):
                os.kill(supervisor, signal.SIGTERM)
                channel.recv(1)  # the caller is kept waiting until the socket is gone
                return
        gc.enable()
        if _peak_memory() > _MOST_MEMORY_BYTES:
            return
        channel.sendall(FREE)


def _serve(connection: socket.socket, supervisor: int, sources: Sources) -> bool:
    """Returns whether the resident process is to go on."""
    with suppress(ConnectionError):
        connection.sendall(f"{supervisor} {' '.join(ENVIRONMENT)}\n".encode())
    is_out_of_date = sources.were_replaced()  # while the caller writes
    request = _read_request(connection)
    if is_out_of_date or request == STOP:
        return False
    if not request:
        return True
    response = _respond(request)
    turned_off_by = _turned_off_by(response)
    if not turned_off_by:
        connection.sendall(response.output + END)
        response.record()
    return turned_off_by != "user"


def _next_caller(channel: socket.socket, listener: socket.socket) -> socket.socket | None:
    """None once the supervisor has gone."""
    while channel not in select.select([channel, listener], [], [])[0]:
        with suppress(BlockingIOError, ConnectionError):  # the caller has given up
            connection, _ = listener.accept()
            connection.setblocking(True)
            return connection
    return None


def _read_request(connection: socket.socket) -> bytes:
    """Empty if the caller only wanted to know that a resident is here."""
    try:
        return b"".join(iter(lambda: connection.recv(65536), b""))
    except ConnectionError:
        return b""


def _respond(request: bytes) -> Response:
    cwd, arguments, *values, payload = request.split(b"\0", len(ENVIRONMENT) + 2)
    environment = dict(zip(ENVIRONMENT, map(os.fsdecode, values)))
    return respond(payload, environment, os.fsdecode(cwd), os.fsdecode(arguments).splitlines())


def _turned_off_by(response: Response) -> Literal["user", "project"] | None:
    if not response.call or (wanted := response.call.situation.settings.choice("resident")).value:
        return None
    return "user" if wanted.source == global_settings(response.call.situation.host) else "project"


@contextmanager
def _heartbeat(connection: socket.socket, channel: socket.socket) -> Iterator[None]:
    """Lets the caller tell a slow decision from a hung process, and the supervisor send others to another worker.

    Gives up with the caller, or at the time limit.
    """
    deadline = time.monotonic() + _MOST_SECONDS

    def beat(*_: object) -> None:
        with suppress(OSError):
            if time.monotonic() < deadline:
                connection.send(HEARTBEAT)
                channel.send(BUSY)
                return
        os._exit(0)

    signal.signal(signal.SIGALRM, beat)
    signal.setitimer(signal.ITIMER_REAL, _QUICK_SECONDS, _BEAT_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
