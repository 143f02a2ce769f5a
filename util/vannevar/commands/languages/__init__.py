"""Readers of the small programs that commands take inline."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from vannevar.commands.engine.call import Call
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import Stream, blurred, shown

if TYPE_CHECKING:
    from vannevar.commands.languages.scripting.tokens import Language

_INSTALLED = re.compile(r"/((site|dist)-packages|node_modules|vendor|gems)/")
_SECRET_FIELD = re.compile(
    r"(\w*_|\w*(api|secret|access|private|auth))?(key|token|secret|password)|(database|db)_?ur[li]|dsn", re.IGNORECASE
)


class Unreadable(Exception):
    """A program does something whose effect cannot be proved. The message is a verb phrase."""


class Access(NamedTuple):
    kind: Kind
    path: str


def source(call: Call, path: str) -> Stream | None:
    """What arrives through a path that names the standard input or a process substitution."""
    return call.stdin if path in ("-", "/dev/stdin", "/dev/fd/0") else call.pipes.get(path)


def program_texts(call: Call, path: str) -> list[str]:
    """Each text that a program in a file or a stream may have; none, with the cause recorded, if it is not known."""
    return [text for text in input_texts(call, path) if call.program_text(text) is not None]


def input_texts(call: Call, path: str) -> list[str]:
    """Each text that a file or a stream may hold. A stream's may be only partly known."""
    if (stream := source(call, path)) is not None:
        return list(stream.values) if stream.exact else [blurred(stream.values)]
    call.touch(Kind.READ, path)
    text = call.script_text(path)
    if text is None:
        call.unknown(f"follows {shown(path)}, which cannot be read", path)
    return [] if text is None else [text]


def run_script(call: Call, path: str, *arguments: str) -> None:
    """A program in a language other than the shell's, which is not looked into."""
    places = call.places(path)
    if (stream := source(call, path)) is not None:
        call.runs_unknown_code("".join(stream.values))
    elif places and all(call.area(place) != "other" for place in places):
        call.does(Kind.RUN_PROJECT, f"runs {shown(path)}")
    else:
        call.unknown("runs a program from outside the project", path)
    call.guess_paths([path], [Kind.READ])
    call.guess_paths(arguments)


def run_inline(call: Call, texts: Iterable[str], language: Language, prints_its_value: bool = False) -> None:
    """A program that cannot be proved harmless. It is searched for hazards, and may only run the project's code."""
    from vannevar.commands.languages.scripting.program import judge  # most calls have no such program

    for text in texts:
        judge(call, text, language, prints_its_value)


def run_piped(call: Call, words: Iterable[str], language: Language) -> bool:
    """Judge the program, and say so, if an interpreter with these operands takes it from a stream.

    A script that the same command has written is searched for hazards, and left to the caller.
    """
    path = next(iter(words), "-")
    stream = source(call, path)
    if stream is not None:
        run_inline(call, stream.values if stream.exact else [blurred(stream.values)], language)
        return True
    for text in call.written.texts(call.places(path)):
        search_for_hazards(call, text, language)
    return False


def search_for_hazards(call: Call, text: str, language: Language) -> None:
    from vannevar.commands.languages.scripting.hazards import look_for_hazards  # most calls have no such program

    look_for_hazards(call, text, language)


def is_own_file(call: Call, path: str) -> bool:
    """Installed packages lie in the project too, but are not its own."""
    places = call.places(path)
    return len(places) == 1 and call.area(places[0]) != "other" and not _INSTALLED.search(f"{places[0]}/")


def note_loaded(call: Call, path: str) -> None:
    """Code that an inline program loads from a temporary folder runs there, and not in the project."""
    if any(call.area(place) != "project" for place in call.places(path)):
        call.record(Effect(Kind.RUN_PROJECT, call.origin, f"runs {shown(path)}"), path)


def names_a_secret(field: str) -> bool:
    """Whether a value goes by a name such as `apiKey`. A plain `key` or `token` is a map's or a parser's."""
    return field not in ("key", "token") and bool(_SECRET_FIELD.fullmatch(field))


def transforms(call: Call) -> None:
    """The handler of a filter: what it prints stays a secret or a download if its input was one."""
    piped = [value for word in call.match.rest if word in call.pipes for value in call.pipes[word].values]
    call.output = Stream((*call.stdin.values, *piped)).altered()


def edit_in_place(call: Call, path: str, suffix: str = "") -> None:
    """Rewrite a file, keeping a backup if there is a suffix. In that, `*` stands for the file's name."""
    call.touch(Kind.READ, path)
    call.touch(Kind.WRITE, path)
    folder, slash, name = path.rpartition("/")
    if "*" not in suffix:
        backups = [path + suffix]
    else:  # versions differ on whether the name includes its folder
        backups = [suffix.replace("*", path), folder + slash + suffix.replace("*", name)]
    for backup in backups:
        if backup != path:
            call.touch(Kind.REPLACE, backup)
