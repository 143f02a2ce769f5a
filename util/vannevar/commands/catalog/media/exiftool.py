"""ExifTool. Any word after a dash may be a tag, and some tags rename files, so only listed ones pass."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.gists import beyond_gist, record_gist
from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

_TAG = r"""((exif|xmp|iptc|gps|icc_profile|time):)?
    (all|alldates|(create|modify)date|datetimeoriginal|gps(latitude|longitude|altitude|position)|orientation|make|model
    |lensmodel|iso|software|artist|author|creator|copyright|title|subject|keywords|comment|(image)?description
    |image(width|height|size)|[xy]resolution|colorspace|duration)"""
_SHOWS = re.compile(
    rf"-({_TAG}|file(name|size|type)|mimetype|s[23]?|g[0-4]?|[afjmnqu]|json|csv|sort)", re.IGNORECASE | re.VERBOSE
)
_SETS = re.compile(rf"-{_TAG}=.*", re.IGNORECASE | re.VERBOSE | re.DOTALL)


def _exiftool(call: Call) -> None:
    options = [word for word in call.match.rest if word.startswith("-") and word != "-"]
    changes = [word for word in options if not _SHOWS.fullmatch(word)]
    for word in changes:
        if not _SETS.fullmatch(word):
            beyond_gist(call, word, "may run code or write files")
    for name in call.operands:
        if re.search(r"[=<|*?]", name):
            beyond_gist(call, name, "may be more than a local file")
    call.read(*call.operands, selection=TREE)
    if changes:
        record_gist(call, "exiftool", "changes what files say about themselves")
    if any("=" in word for word in changes):
        for name in call.operands:
            call.touch(Kind.WRITE, name, TREE)


command(
    "exiftool",
    flags="-*",
    operands="own*",
    syntax="long",
    help="-ver",
    then=_exiftool,
    examples={"exiftool -s -ImageSize a.jpg": "read a.jpg", "exiftool -all= a.jpg": "unknown, read a.jpg, write a.jpg"},
)
