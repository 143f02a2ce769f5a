"""The resident process. It loads everything once, then only says which worker takes the next call.

Workers are forks that serve one call at a time and live on. The oldest waits at the socket whenever it is free, so its
caches stay warm and most calls never pass through here. Once it is busy with a slow call, others go to another
worker, or to a new one. Threads would share one core and one lock.
"""

from __future__ import annotations

import gc
import os
import select
import signal
import socket
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec

from vannevar.hook import interpreter
from vannevar.hook.preloading import load_everything
from vannevar.hook.resident import BUSY, FREE, TAKE_A_CALL
from vannevar.hook.sources import Sources

IDLE_SECONDS = 900.0
_SPARE_WORKER_SECONDS = 5.0
_START_SECONDS = 60
_TICK_SECONDS = 1.0
_MOST_WORKERS = 32


@dataclass
class _Worker:
    pid: int
    idle_since: float | None  # None while it waits for a call or serves one


class Supervisor:
    def __init__(self, listener: socket.socket, path: str, folder: int, sources: Sources) -> None:
        self._listener = listener
        self._path = path
        self._identity = _identity(os.path.basename(path), folder)
        self._sources = sources
        self._workers: dict[socket.socket, _Worker] = {}  # by the channel to each, oldest first
        self._at_socket: socket.socket | None = None  # the worker that takes the next call, or is on a quick one
        self._last_call = self._last_look = time.monotonic()

    def serve(self) -> None:
        try:
            while self._owns_socket() and time.monotonic() - self._last_call < IDLE_SECONDS:
                watched = [*self._workers] if self._at_socket else [*self._workers, self._listener]
                ready, _, _ = select.select(watched, [], [], _TICK_SECONDS)
                for channel in self._workers.keys() & ready:
                    self._hear_from(channel)
                with suppress(OSError):  # a caller that is let down decides for itself
                    self._send_to_socket(is_caller_waiting=self._listener in ready)
                self._dismiss_spares()
                if self._is_out_of_date():
                    return
        finally:
            if self._owns_socket():
                os.unlink(self._path)
            for worker in self._workers.values():
                with suppress(ProcessLookupError):
                    os.kill(worker.pid, signal.SIGKILL)

    def _owns_socket(self) -> bool:
        return self._identity is not None and _identity(self._path) == self._identity

    def _send_to_socket(self, is_caller_waiting: bool) -> None:
        idle = self._idle()
        is_oldest_free = bool(idle) and idle[0] is next(iter(self._workers))
        if self._at_socket or not (is_oldest_free or is_caller_waiting):
            return
        if not idle and len(self._workers) >= _MOST_WORKERS:
            self._listener.accept()[0].close()
            return
        channel = idle[0] if idle else self._fork()
        channel.sendall(TAKE_A_CALL)
        self._workers[channel].idle_since = None
        self._at_socket = channel

    def _fork(self) -> socket.socket:
        from vannevar.hook.worker import work

        ours, theirs = socket.socketpair()
        with theirs:
            if not (pid := os.fork()):
                try:
                    for inherited in (ours, *self._workers):
                        inherited.close()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    signal.signal(signal.SIGTERM, signal.SIG_DFL)
                    work(theirs, self._listener, self._sources)
                finally:
                    os._exit(0)
        self._workers[ours] = _Worker(pid, None)
        return ours

    def _hear_from(self, channel: socket.socket) -> None:
        if channel is self._at_socket:
            self._at_socket = None
        self._last_call = time.monotonic()
        try:
            word = channel.recv(1)
        except ConnectionError:
            word = b""
        if word == FREE:
            self._workers[channel].idle_since = time.monotonic()
        elif word != BUSY:
            self._dismiss(channel)

    def _is_out_of_date(self) -> bool:
        """Looking at every file takes longer than a decision, so it is done once a tick."""
        if time.monotonic() - self._last_look < _TICK_SECONDS:
            return False
        self._last_look = time.monotonic()
        return self._sources.were_edited()

    def _idle(self) -> list[socket.socket]:
        return [channel for channel, worker in self._workers.items() if worker.idle_since is not None]

    def _dismiss_spares(self) -> None:
        for channel in self._idle():
            if time.monotonic() - (self._workers[channel].idle_since or 0) > _SPARE_WORKER_SECONDS:
                self._dismiss(channel)

    def _dismiss(self, channel: socket.socket) -> None:
        del self._workers[channel]
        channel.close()  # which ends the worker


def main() -> None:
    """Takes over the socket and the start-up lock from `resident.start`."""
    path, listening, lock = sys.argv[-3:]
    _set_signals()
    os.umask(0o077)
    interpreter.add_libraries()
    os.environ.clear()
    sources = _watch_sources()  # before the code loads, so that an upgrade under way is noticed too
    listener = socket.socket(fileno=int(listening))
    supervisor = Supervisor(listener, path, int(lock), sources)
    load_everything()
    gc.collect()
    gc.freeze()  # the workers' collections then leave the shared pages alone
    listener.setblocking(False)
    listener.listen(socket.SOMAXCONN)
    os.close(int(lock))
    signal.alarm(0)
    supervisor.serve()


def _set_signals() -> None:
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # finished workers need no reaping
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(_START_SECONDS)  # a start that hangs must not hold the lock for ever


def _watch_sources() -> Sources:
    bashlex = find_spec("bashlex")
    package = os.path.dirname(os.path.dirname(interpreter.ENTRY))
    return Sources(package, [sys.executable, *([bashlex.origin] if bashlex and bashlex.origin else [])])


def _identity(path: str, folder: int | None = None) -> tuple[int, int] | None:
    """A bound socket keeps its inode in use, so no successor at the same path can have the same one."""
    try:
        status = os.lstat(path, dir_fd=folder)
    except OSError:
        return None
    return status.st_dev, status.st_ino
