"""What the commands print: colour on a terminal, plain unwrapped lines in a pipe, and users' text only ever as text."""

from __future__ import annotations

import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Union

from vannevar.model.text import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

Piece = Union[str, tuple[str, str]]  # text, or text and a rich style
Cell = Union[Piece, list[Piece]]
DECISION_STYLES = {"allow": "green", "pass": "cyan", "ask": "yellow", "deny": "red"}


class UserError(Exception):
    """Something that the user can put right. It is printed without a traceback."""


def run(command: Callable[[], int], program: str = "vannevar") -> int:
    """Run a command's body, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = command()
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from vannevar.host import HostError
        from vannevar.settings.editing import EditError

        if not isinstance(error, (UserError, EditError, HostError, OSError)):
            raise
        message = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        print(*map(printable, f"{program}: {message}".split("\n")), sep="\n", file=sys.stderr)
        return 1


def say(*pieces: Piece) -> None:
    """Print one line. The terminal wraps it, so a command in it can be copied."""
    if is_styled():
        _console().print(_styled(list(pieces)), soft_wrap=True)
    else:
        print(_plain(list(pieces)))


def table(
    rows: Iterable[Sequence[Cell]], header: Sequence[str] = (), right: Sequence[int] = (), indent: int = 0
) -> None:
    """Print aligned columns, of which those numbered in `right` are flush right. A terminal folds the long ones."""
    lines = [*([[(title, "bold") for title in header]] if header else []), *rows]
    if not lines:
        return
    widths = [max(len(_plain(cell)) for cell in column) for column in zip(*lines)]
    if not is_styled():
        for line in lines:
            texts = enumerate(map(_plain, line))
            cells = (text.rjust(widths[at]) if at in right else text.ljust(widths[at]) for at, text in texts)
            print((" " * indent + "  ".join(cells)).rstrip())
        return
    from rich.padding import Padding
    from rich.table import Table

    grid = Table.grid(padding=(0, 2))
    for at, width in enumerate(widths):
        grid.add_column(justify="right" if at in right else "left", overflow="fold", no_wrap=width <= 16)
    for line in lines:
        grid.add_row(*map(_styled, line))
    _console().print(Padding(grid, (0, 0, 0, indent), expand=False))


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function that advances a bar on a terminal's standard error, and does nothing elsewhere."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        yield partial(bar.advance, bar.add_task(label, total=total))


def confirmed(question: str) -> bool:
    print(f"{question} [y/N] ", end="", flush=True)
    return bool(sys.stdin) and sys.stdin.readline().strip().lower() in ("y", "yes")


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def is_styled() -> bool:
    return sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR"))


@lru_cache(maxsize=1)
def _console() -> Console:
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def _pieces(cell: Cell) -> list[tuple[str, str]]:
    if isinstance(cell, list):
        return [styled for piece in cell for styled in _pieces(piece)]
    text, style = (cell, "") if isinstance(cell, str) else cell
    return [(printable(text), style)]


def _plain(cell: Cell) -> str:
    return "".join(text for text, _ in _pieces(cell))


def _styled(cell: Cell) -> Text:
    from rich.text import Text

    return Text.assemble(*_pieces(cell))
