"""The handler of programs that encode and decode."""

from __future__ import annotations

from vannevar.commands.engine.call import Call
from vannevar.commands.languages import transforms
from vannevar.shell.values import DOWNLOAD, Stream


def encodes(call: Call) -> None:
    """What a decoder makes cannot be read beforehand, any more than a download can."""
    transforms(call)
    if call.has("-d", "-r"):
        call.output = Stream((*call.output.values, DOWNLOAD)).altered()
