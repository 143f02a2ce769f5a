"""The files that a converter reads and writes."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands.catalog.shared.gists import beyond_gist
from vannevar.commands.engine.arguments import write_output
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.losses.outputs import is_in_a_task
from vannevar.shell.values import is_unbounded

PICTURES = "a?png|jpe?g|gif|webp|avif|hei[cf]|jxl|bmp|tiff?|tga|ico|icns|p[bgp]m|psd|exr|dds|svg|pdf"
RECORDINGS = "mp[34]|m4[av]|mov|mkv|webm|avi|flv|wmv|mpe?g|og[agv]|opus|wav|flac|aac|aiff?|caf|pcm|srt|vtt"
_DOCUMENTS = "html|docx|odt|pptx|epub|rtf|e?ps|dvi"
_NUMBERING = re.compile(r"%\d*d(?=[^/]*$)")
# A URL, a decoder's prefix, a list of more files, a command, or a pattern that the tool expands.
_MORE_THAN_A_FILE = re.compile(r"^[\w+.,-]+:|^[@|~]|[*?{%\[]")


def has_ending(name: str, endings: str) -> bool:
    return re.fullmatch(rf".*\.({endings})", name, re.IGNORECASE) is not None


def check_name(call: Call, name: str) -> None:
    """A number in it, as in `frame%03d.png`, leads to no other folder or kind of file."""
    plain = _NUMBERING.sub("1", name) if has_ending(name, f"{PICTURES}|{RECORDINGS}") else name
    if _MORE_THAN_A_FILE.search(plain) or is_unbounded(name):
        beyond_gist(call, name, "may be more than a local file")


def write_result(call: Call, path: str, inputs: Sequence[str]) -> None:
    """A picture, recording or document that is there counts as an earlier result, unless it is also an input."""
    write_output(call, path)
    is_an_input = any(set(call.places(path)) & set(call.places(name)) for name in inputs)
    is_a_result = has_ending(path, f"{PICTURES}|{RECORDINGS}|{_DOCUMENTS}") and not is_an_input
    if not is_a_result and not is_in_a_task(call.origin):
        call.use("replace", path)
