"""Finds the transcripts of a project, including sessions launched in its subdirectories and worktrees."""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from vannevar.host import is_within

_LONGEST_SLUG = 200
_BASE_36 = "0123456789abcdefghijklmnopqrstuvwxyz"


class Transcript(NamedTuple):
    path: str
    slug: str  # the name of the client's folder for the launch directory
    size: int


def slug_of(folder: str) -> str:
    """The client works on UTF-16 units, and ends a name that it has cut short with a hash of the path."""
    units = [unit for (unit,) in struct.iter_unpack("<H", folder.encode("utf-16-le", "surrogatepass"))]
    slug = re.sub(r"[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    if len(slug) <= _LONGEST_SLUG:
        return slug
    digest, digits = 0, ""
    for unit in units:
        digest = (digest * 31 + unit) % 2**32
    digest = min(digest, 2**32 - digest)
    while digest or not digits:
        digest, digit = divmod(digest, 36)
        digits = _BASE_36[digit] + digits
    return f"{slug[:_LONGEST_SLUG]}-{digits}"


def find_transcripts(projects_folder: str, roots: Sequence[str] | None) -> list[Transcript]:
    """Those that may belong to the roots, or all. A slug is lossy, so `belongs` has the last word on each call."""
    prefixes = tuple(f"{slug_of(root)}-"[:_LONGEST_SLUG] for root in roots) if roots else ("",)
    return [
        Transcript(str(file), folder.name, file.stat().st_size)
        for folder in sorted(Path(projects_folder).glob("*"))
        if f"{folder.name}-".startswith(prefixes)
        for file in sorted(folder.rglob("*.jsonl"))
        if file.is_file()
    ]


@lru_cache(maxsize=4096)
def launch_directory(slug: str, cwd: str) -> str | None:
    """The folder at or above `cwd` that a slug stands for."""
    folders = (cwd, *map(str, PurePosixPath(cwd).parents)) if os.path.isabs(cwd) else ()
    return next((folder for folder in folders if slug_of(folder) == slug), None)


@lru_cache(maxsize=4096)
def belongs(slug: str, cwd: str, roots: tuple[str, ...]) -> bool:
    launched = launch_directory(slug, cwd)
    if launched is None and slug in map(slug_of, roots):  # the session has moved out of its launch directory
        return True
    return any(is_within(launched or cwd, root) for root in roots)
