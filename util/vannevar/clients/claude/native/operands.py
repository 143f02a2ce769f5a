"""The paths that the client finds in a simple command. It knows those of some fifty programs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from vannevar.clients.claude.native.flags import READ_ONLY_OPTIONS
from vannevar.clients.claude.native.readonly import sed_only_prints
from vannevar.clients.claude.native.syntax import Argument, Part
from vannevar.clients.claude.native.wrappers import program_of, unwrapped

READERS = frozenset(
    """awk base64 cat cd cmp column comm cut diff egrep expand fgrep file find fmt fold grep head hexdump jq ls md5sum
    nl numfmt od paste pr rev rg sed sha1sum sha256sum sort stat strings tac tail tsort unexpand uniq wc""".split()
) | {"git diff", "git grep"}
WRITERS = frozenset("cp mkdir mv rm rmdir sed tee touch".split())
PATH_CHECKED = READERS | WRITERS
_PROGRAM_FIRST = frozenset({"awk", "egrep", "fgrep", "git grep", "grep", "jq", "rg", "sed"})
_TEXT_OPTIONS = {"awk": "-F -v -e", "column": "-s -o", "cut": "-d -f", "jq": "--indent", "paste": "-d", "sed": "-e"}
_FILE_OPTION = re.compile(r"--(?:file|exclude-from|from-file|to-file)=(.+)")
_FIND_PATH_TESTS = re.compile(r"-([ac]?newer\w*|samefile|i?path|i?wholename|i?lname)")


class Access(NamedTuple):
    path: Argument
    writes: bool
    program: str = ""  # empty for a redirect


def accesses(part: Part) -> list[Access]:
    found = [Access(path, writes=False) for path in part.reads] + [Access(path, writes=True) for path in part.writes]
    words = unwrapped(part)
    length = 2 if program_of(words) == "git" else 1
    program, rest = " ".join(word.value for word in words[:length]), words[length:]
    if program not in PATH_CHECKED:
        return found
    writes = program in WRITERS and not (program == "sed" and sed_only_prints([word.value for word in rest]))
    paths = _find_paths(rest) if program == "find" else _paths(program, rest)
    paths += (word._replace(value=option[1]) for word in rest if (option := _FILE_OPTION.fullmatch(word.value)))
    if program == "cd" and not rest:
        paths = [Argument("~", "~")]
    return found + [Access(path, writes, program) for path in paths if path.value and not _is_sink(program, path)]


def _is_sink(program: str, path: Argument) -> bool:
    return program == "tee" and path.value in ("/dev/null", "/dev/stdout", "/dev/stderr")


def _paths(program: str, words: Sequence[Argument]) -> list[Argument]:
    takes_program = program in _PROGRAM_FIRST
    listed = READ_ONLY_OPTIONS.get(program, {}) if takes_program else {}
    with_text = {name for name, has_value in listed.items() if has_value} | set(_TEXT_OPTIONS.get(program, "").split())
    operands: list[Argument] = []
    remaining = iter(word for word in words if word.value or program != "sed")
    for word in remaining:
        if word.value == "--":
            operands += remaining
        elif not word.value.startswith("-"):
            operands.append(word)
        elif word.value in ("--arg", "--argjson") and program == "jq":
            next(remaining, None), next(remaining, None)
        elif word.value in ("-e", "--regexp", "-f", "--file", "--exclude-from") and program in _PROGRAM_FIRST:
            if word.value in ("-e", "--regexp") and program != "jq":
                next(remaining, None)
            takes_program = program == "jq"
        elif word.value in with_text:
            next(remaining, None)
    return operands[1:] if takes_program else operands


def _find_paths(words: Sequence[Argument]) -> list[Argument]:
    words = [word for word in words if word.value not in ("-H", "-L", "-P")]
    first_test = next((at for at, word in enumerate(words) if word.value.startswith(("-", "(", "!"))), len(words))
    tested = [word for test, word in zip(words, words[1:]) if _FIND_PATH_TESTS.fullmatch(test.value)]
    return [*words[:first_test], *tested]
