"""Small handlers and helpers that tools of any kind share."""

from __future__ import annotations

from collections.abc import Sequence

from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import Handler
from vannevar.model.effects import Kind
from vannevar.shell.values import Stream


def after_word(words: Sequence[str], *skipped: str) -> list[str]:
    """The words without their first, if that is one of `skipped`."""
    return list(words[1:] if words and words[0] in skipped else words)


def cannot_follow(detail: str) -> Handler:
    return lambda call: call.unknown(detail)


def printing(output: Stream, *options: str) -> Handler:
    """For a command whose output is known when it is given no other options than these."""

    def handler(call: Call) -> None:
        if all(given.option.names[0] in options for given in call.match.given):
            call.output = output

    return handler


def destroys(call: Call, by: Sequence[str] = ()) -> None:
    """`by` are the words that make it do so, where the subcommand alone does not."""
    call.does(Kind.DISCARD, "destroys data that may be saved nowhere else", by or call.origin.head[-1:])


def reveals_secrets(call: Call, by: Sequence[str] = ()) -> None:
    call.does(Kind.SECRET_READ, option=by or call.origin.head[-1:])


def receive_files(call: Call, folder: str) -> None:
    """Files whose names another machine chooses arrive in a folder, over whatever is there."""
    call.touch(Kind.WRITE, folder)
    if call.is_folder(folder):
        call.touch(Kind.REPLACE, folder, TREE._replace(links="open"))
    call.overlay.rewritten_trees.update(call.places(folder))
