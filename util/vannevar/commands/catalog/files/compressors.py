"""Compressors, which put a file's content under another name."""

from __future__ import annotations

import re

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.commands.languages import transforms
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

_SUFFIXES = {"gzip": ".gz", "pigz": ".gz", "bzip2": ".bz2", "xz": ".xz", "zstd": ".zst"}
_UNPACKERS = {"gunzip": "gzip", "unpigz": "pigz", "bunzip2": "bzip2", "unxz": "xz", "unzstd": "zstd"}
_PACKED = re.compile(r"(.+)\.(?:(tgz|taz|tbz2?|txz|tlz|tzst)|gz|z|bz2?|xz|lzma|lz|zst)", re.IGNORECASE | re.DOTALL)


def _names(call: Call, path: str) -> tuple[str, str] | None:
    """The file that is read, and the one that is made."""
    suffix = _SUFFIXES[_UNPACKERS.get(call.name, call.name)]
    if call.name not in _UNPACKERS and not call.has("-d"):
        return path, path + suffix
    if is_known(path) and (packed := _PACKED.fullmatch(path)):
        return path, f"{packed[1]}.tar" if packed[2] else packed[1]
    call.unknown("unpacks a file to a name that cannot be told", path)
    return None


def _compress(call: Call) -> None:
    transforms(call)
    call.read(*call.operands)
    removes = call.has("--rm") if "zstd" in call.name else not call.has("-k")
    if call.has("-c", "-t", "-l"):
        return
    for path in call.operands:
        names = (path, call.values("-o")[-1]) if call.values("-o") else path != "-" and _names(call, path)
        if not names:
            continue
        call.touch(Kind.REPLACE if call.has("-f") else Kind.WRITE, names[1])
        if removes:
            call.touch(Kind.MOVE, path)
            if arrivals := call.places(names[1], follow=False):
                for origin in call.places(path, follow=False):
                    call.overlay.moved(origin, arrivals[0])


_COMMON = (
    "-c|--stdout|--to-stdout -d|--decompress|--uncompress -f|--force -k|--keep -l|--list -t|--test -q|--quiet "
    "-v|--verbose -NUM --best"
)
command(
    "gzip|gunzip|pigz|unpigz|bzip2|bunzip2|xz|unxz",
    flags=f"{_COMMON} --fast -n|--no-name -e|--extreme -T|--threads= -p|--processes= --rsyncable",
    options={
        "-r|--recursive": "adds unknown",
        "-N|--name": "adds unknown",
        "-S|--suffix": "text, adds unknown",
    },
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_compress,
    examples={
        "gzip -9 a": "read a, move a, write a.gz",
        "gunzip -kf a.tgz": "read a.tgz, replace a.tar",
        "xz -dc a": "read a",
    },
)
command(
    "zstd|unzstd",
    flags=f"{_COMMON} --fast=? --ultra --long=? -T|--threads=? --rm --no-progress",
    options={
        "-o": "replace",
        "-r": "adds unknown",
    },
    operands="own*",
    help="--help --version",
    then=_compress,
    examples={"zstd -19 a": "read a, write a.zst", "zstd -d --rm a.zst": "read a.zst, move a.zst, write a"},
)
command(
    "zcat|gzcat|bzcat|xzcat|zstdcat",
    flags="-f|--force -q|--quiet",
    operands="read*",
    help="--help --version",
    then=transforms,
    examples={"zcat a.gz": "read a.gz"},
)
