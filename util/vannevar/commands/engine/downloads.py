"""Follows what is downloaded or decoded through files and filters, since running it is a catastrophe."""

from __future__ import annotations

from collections.abc import Sequence

from vannevar.commands.engine.call import Call
from vannevar.model.effects import WRITING_KINDS, Effect, Kind
from vannevar.shell.values import DOWNLOAD, Stream, is_unbounded


def follow_downloads(call: Call, effects: Sequence[Effect]) -> None:
    """Look at a command that has been judged, with the effects that are its own."""
    written = call.written
    kinds = {effect.kind for effect in effects}
    is_interpreter = Kind.RUN_PROJECT in kinds and not call.origin.program and "--" not in call.match.rest
    if is_interpreter and call.operands and written.is_download(call.places(call.operands[0])):
        call.runs_unknown_code(DOWNLOAD)
    read = (effect.path for effect in effects if effect.kind is Kind.READ and effect.path)
    is_fed = holds_download(call.stdin) or written.is_download(read)
    if is_fed or holds_download(call.output):
        saved = (effect for effect in effects if effect.kind in WRITING_KINDS and not effect.guess)
        written.downloads.update(effect.path for effect in saved if effect.path and not effect.path.startswith("/dev/"))
    if is_fed:
        written.unpacked_in.update(call.overlay.rewritten_trees)
    if is_fed and any(map(is_unbounded, call.output.values)):
        call.output = Stream((*call.output.values, DOWNLOAD)).altered()


def holds_download(stream: Stream) -> bool:
    return any(DOWNLOAD in value for value in stream.values)
