"""Lists the members of tar and zip archives, within fixed bounds."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from vannevar.host.disk import Host, HostError, read_bytes

MOST_BYTES = 64_000_000  # packed or unpacked
MOST_MEMBERS = 5_000
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, NotImplementedError)
_OPENERS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_SECOND_NAME = b"up"  # a zip field in which a member gives another name, which unzip prefers


class Member(NamedTuple):
    name: str
    type: Literal["file", "folder", "other"]


def members(host: Host, path: str, is_zip: bool) -> list[Member]:
    """Raises HostError, with the cause, for an archive that cannot be listed."""
    try:
        data = read_bytes(path, MOST_BYTES)
        found = list(islice(_zip_members(data) if is_zip else _tar_members(host, data), MOST_MEMBERS + 1))
    except OSError as error:
        raise HostError(error.strerror or "it is damaged") from error
    except _DAMAGE as error:
        raise HostError("it is damaged") from error
    if len(found) > MOST_MEMBERS:
        raise HostError(f"it is past the limit of {MOST_MEMBERS:,} members")
    return found


def _zip_members(data: bytes) -> Iterator[Member]:
    for entry in zipfile.ZipFile(io.BytesIO(data)).infolist():
        is_plain = stat.S_IFMT(entry.external_attr >> 16) in (0, stat.S_IFREG, stat.S_IFDIR)
        if not is_plain or _SECOND_NAME in entry.extra or "\\" in entry.filename or not entry.filename.isprintable():
            yield Member(entry.filename, "other")
        else:
            yield Member(entry.filename, "folder" if entry.is_dir() else "file")


def _tar_members(host: Host, data: bytes) -> Iterator[Member]:
    data = _unpacked(host, data)
    if data[257:262] != b"ustar":
        raise HostError("it is in a format that is not read")
    # Like tar, go on past a damaged header.
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", ignore_zeros=True) as archive:
        for entry in archive:
            host.check_time()
            yield Member(entry.name, "folder" if entry.isdir() else "file" if entry.isfile() else "other")


def _unpacked(host: Host, data: bytes) -> bytes:
    unpack = next((opener for magic, opener in _OPENERS.items() if data.startswith(magic)), None)
    if unpack is None:
        return data
    stream = unpack(io.BytesIO(data))
    pieces = []
    while piece := stream.read(1_000_000):
        host.check_time()
        pieces.append(piece)
        if len(pieces) * 1_000_000 > MOST_BYTES:
            raise HostError(f"it is past the limit of {MOST_BYTES:,} bytes")
    return b"".join(pieces)
