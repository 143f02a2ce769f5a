"""Shorthand for tools that have many subcommands, and the handlers that such tools share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product

from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import Handler, command
from vannevar.model.effects import Kind
from vannevar.shell.values import Stream


def groups(parent: str, names: str, shared: str = "") -> None:
    """Describe subcommands that only hold other subcommands."""
    for name in names.split():
        command(f"{parent} {name}", shared=shared)


class Verbs:
    """Describes commands that lie below each of `parents`, and for which `handlers` run before their own."""

    def __init__(self, *handlers: Handler, parents: Sequence[str] = ("",)) -> None:
        self._handlers = handlers
        self._parents = parents

    def __call__(
        self,
        paths: str,
        effect: Kind | None,
        options: str = "",
        operands: str = "text*",
        *,
        then: Handler | None = None,
        options_first: bool = False,
        inert: bool = False,
        examples: Mapping[str, str],
    ) -> None:
        """Describe several commands alike, as `"docker ps, docker container ls|list"`.

        An example gives only the arguments, and holds for each of the commands.
        """
        for parent, path in product(self._parents, paths.split(",")):
            names = f"{parent} {path.strip()}".strip()
            first = names.partition("|")[0]
            command(
                names,
                effect,
                options=options,
                operands=operands,
                options_first=options_first,
                inert=inert,
                then=partial(self._handle, then) if self._handlers else then,
                examples={f"{first} {arguments}".strip(): effects for arguments, effects in examples.items()},
            )

    def _handle(self, own: Handler | None, call: Call) -> None:
        for handler in filter(None, (*self._handlers, own)):
            handler(call)


verbs = Verbs()


def cannot_follow(detail: str) -> Handler:
    return lambda call: call.unknown(detail)


def printing(output: Stream, *options: str) -> Handler:
    """For a command whose output is known when it is given no other options than these."""

    def handler(call: Call) -> None:
        if all(given.option.names[0] in options for given in call.match.given):
            call.output = output

    return handler


def destroys(call: Call) -> None:
    call.does(Kind.DISCARD, "destroys data that may be saved nowhere else", call.origin.head[-1:])


def reveals_secrets(call: Call) -> None:
    call.does(Kind.SECRET_READ, option=call.origin.head[-1:])


def receive_files(call: Call, folder: str) -> None:
    """Files whose names another machine chooses arrive in a folder, over whatever is there."""
    call.touch(Kind.WRITE, folder)
    if call.is_folder(folder):
        call.touch(Kind.REPLACE, folder, TREE._replace(links="open"))
    call.overlay.rewritten_trees.update(call.places(folder))
