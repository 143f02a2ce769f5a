"""Collects a project's calls, each with who approved it."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import NamedTuple

from vannevar.audit import Progress
from vannevar.clients.claude.transcripts.approval import Approval, parse_time
from vannevar.clients.claude.transcripts.finding import Transcript, belongs, launch_directory
from vannevar.clients.claude.transcripts.scanning import FileCall, Request, Scan, scan

_LABEL = "Reading transcripts"
_BYTES_WORTH_SHARING = 100_000_000
_MOST_WORKERS = 3


class Call(NamedTuple):
    command: str  # for a file tool, its name and its path or pattern
    approval: Approval
    cwd: str
    project: str  # the launch directory; empty if it cannot be told
    timestamp: str
    mode: str
    file_call: FileCall | None = None


@dataclass
class Extraction:
    transcripts: int
    calls: list[Call] = field(default_factory=list)  # of Bash
    file_calls: list[Call] = field(default_factory=list)
    undecided: int = 0  # Bash calls that were cancelled, or still await their result
    damaged_lines: int = 0
    unreadable: list[str] = field(default_factory=list)


def extract(
    transcripts: Sequence[Transcript],
    roots: tuple[str, ...] | None,
    threshold: float,
    since: datetime | None,
    progress: Progress,
    with_files: bool = False,
) -> Extraction:
    """`roots` of None takes the calls of every project."""

    def is_wanted(request: Request, slug: str) -> bool:
        if roots and not belongs(slug, request.cwd, roots):
            return False
        return since is None or ((time := parse_time(request.timestamp)) is not None and time >= since)

    found = Extraction(len(transcripts))
    seen: set[str] = set()  # a resumed session repeats the calls of the one before
    undecided: set[str] = set()
    for (_, slug, _), scanned in _scans(transcripts, threshold, with_files, progress):
        for request, approval in (*scanned.answered, *((request, None) for request in scanned.unanswered)):
            if request.id in seen or not is_wanted(request, slug):
                continue
            if approval:
                seen.add(request.id)
                calls = found.file_calls if request.file_call else found.calls
                calls.append(_call(request, approval, slug, roots))
            elif not request.file_call:
                undecided.add(request.id)
        found.damaged_lines += scanned.damaged_lines
        if scanned.problem:
            found.unreadable.append(scanned.problem)
    found.undecided = len(undecided - seen)
    for calls in (found.calls, found.file_calls):
        calls.sort(key=lambda call: call.timestamp)
    return found


def worker_count() -> int:
    return min(os.cpu_count() or 1, _MOST_WORKERS)


def _scans(
    transcripts: Sequence[Transcript], threshold: float, with_files: bool, progress: Progress
) -> Iterator[tuple[Transcript, Scan]]:
    """In the order given. A large history is shared out among a few processes."""
    size = sum(transcript.size for transcript in transcripts)
    if size < _BYTES_WORTH_SHARING or min(len(transcripts), worker_count()) == 1:
        with progress(_LABEL, size) as advance:
            yield from (
                (transcript, scan(transcript.path, threshold, with_files, advance)) for transcript in transcripts
            )
        return
    pool = ProcessPoolExecutor(worker_count(), initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        paths = [transcript.path for transcript in transcripts]
        scans = pool.map(
            partial(scan, threshold=threshold, with_files=with_files), paths, chunksize=len(paths) // 100 + 1
        )
        with progress(_LABEL, size) as advance:
            for transcript, scanned in zip(transcripts, scans):
                advance(transcript.size)
                yield transcript, scanned
    finally:
        pool.shutdown(cancel_futures=True)


def _call(request: Request, approval: Approval, slug: str, roots: tuple[str, ...] | None) -> Call:
    project = launch_directory(slug, request.cwd) or ""
    cwd = sys.intern(request.cwd)
    command = request.command.replace(f" {roots[0]}/", " ") if request.file_call and roots else request.command
    return Call(command, approval, cwd, project, request.timestamp, request.mode, request.file_call)
