"""Commands that print what they are given, or something computed from it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from itertools import cycle

from vannevar.commands.catalog.shared.handlers import after_word
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.commands.engine.results import folder_of, name_of
from vannevar.model import limits
from vannevar.model.effects import Kind
from vannevar.shell.state import inherited
from vannevar.shell.values import (
    DOWNLOAD,
    NAME,
    NUMBER,
    SECRET,
    SILENT,
    WORDS,
    Stream,
    blurred,
    is_found,
    is_known,
    is_number,
    is_uncounted,
    may_be_option,
)

_DIRECTIVE = re.compile(r"%%|%([-+ #0]*[0-9*]*(?:\.[0-9*]*)?)[hlL]*(.?)|\\(.?)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\"}
_ENCODED_LETTER = re.compile(r"\\((x|u00)[4-7][0-9a-fA-F]|0?1[0-7]{2})")
_NUMERIC_DATE = re.compile(r"\+(%[3-9]?[sN])+")
_DATE_AS_NAME = re.compile(r"\+(?![.-])([\w.:+-]|%[3-9]?[YymdHMSNsFTjz])+", re.ASCII)


def _echo(call: Call) -> None:
    if not call.is_heard:
        return
    words = list(call.match.rest)
    flags = ""
    while words and re.fullmatch("-[neE]+", words[0]):
        flags += words.pop(0)
    text = " ".join(words).replace(WORDS, "")
    # zsh and sh read escapes that bash prints, and sh prints the flags.
    is_plain = "\\" not in text and flags in ("", "-n") and words[:1] != ["-"]
    is_plain = is_plain and not any(map(is_uncounted, words)) and not (words and may_be_option(words[0]))
    line = text if flags else f"{text}\n"
    call.output = Stream((line,), exact=True) if is_plain else Stream((blurred([text]),))
    if "\\n" in text and is_known(text):  # the likely reading, for whatever goes on to run it
        call.output = Stream((blurred([text]), text.replace("\\n", "\n") + "\n"), exact=True)


def _printf(call: Call) -> None:
    template, *values = after_word(call.match.rest, "--") or [""]
    if not is_known(template) and not values and WORDS not in template:  # with no argument, nothing can be set
        call.output = Stream((blurred([template]),))
        return
    directives = list(_DIRECTIVE.finditer(template))
    slots = [directive for directive in directives if directive[2] is not None]
    if not is_known(template) or "".join(call.match.rest[:1]).startswith("-v") or any(slot[2] == "n" for slot in slots):
        call.unknown("may set a variable", template)
        return
    numeric = [slot[2] not in "sbcq" or "*" in slot[1] for slot in slots]
    is_in_step = WORDS not in "".join(values) and not any("*" in slot[1] or slot[2] == "$" for slot in slots)
    for value, wants_number in zip(values, cycle(numeric if is_in_step else [any(numeric)])):
        if wants_number and not _is_inert_arithmetic(call, value):
            call.unknown("has zsh evaluate an argument as arithmetic", value)
    is_plain = all(d[0] in ("%s", "%%") or d[3] in _ESCAPES for d in directives)
    is_plain = is_plain and not (template.startswith("-") and call.match.rest[0] != "--")  # bash refuses it
    if not is_in_step or not is_plain or any(map(is_uncounted, values)):
        is_decoded = any(map(_ENCODED_LETTER.search, call.match.rest))
        call.output = Stream((blurred([*values, DOWNLOAD] if is_decoded else values),))
        return
    pending = iter(values)
    rounds = -(-len(values) // len(slots)) if slots and values else 1
    limits.check(rounds * len(template), limits.VALUE_CHARACTERS, "characters in a value")
    text = _DIRECTIVE.sub(lambda d: next(pending, "") if d[0] == "%s" else _ESCAPES.get(d[3], "%"), template * rounds)
    call.output = Stream((text,), exact=True)


def _is_inert_arithmetic(call: Call, value: str) -> bool:
    """Whether evaluating it can neither run nor set anything, nor print a secret."""
    names = re.findall(r"[A-Za-z_]\w*", value)
    is_plain = bool(re.fullmatch(r"-?[\w./ ]*", value, re.ASCII))
    return is_number(value) or (is_plain and not any(name.isupper() or call.variable(name) for name in names))


def _path_part(part: Callable[[str], str], of_result: Callable[[Call, str], str]) -> Callable[[Call], None]:
    def handler(call: Call) -> None:
        path, *suffix = call.operands or [""]
        if not call.is_heard or call.match.given:
            return
        if is_found(path):
            # Several results in one word name no file, so the first stands for them.
            words = call.operands if call.name == "dirname" else call.operands[: 1 if len(suffix) == 1 else None]
            parts = tuple(dict.fromkeys(of_result(call, word.partition("\n")[0]) for word in words))
            call.output = Stream.line(*parts) if len(words) == 1 else Stream(parts)
        elif is_known(path) and len(suffix) <= (call.name == "basename") and is_known("".join(suffix)):
            text = part(path.rstrip("/") or path[:1])
            call.output = Stream.line(text.removesuffix("".join(suffix)) or text)

    return handler


def _real_path(call: Call) -> None:
    resolves = call.has("-f", "-e", "-m") if "readlink" in call.name else not call.has("-s", "--relative-to", "-L")
    call.use("entry" if "readlink" in call.name and not resolves else "list", *call.operands)
    if resolves and len(call.operands) == 1 and not call.has("-z", "-n") and (places := call.places(call.operands[0])):
        is_there = all(call.host.exists(place) or place in call.overlay.made_folders for place in places)
        call.output = Stream.line(*places) if is_there else Stream.line(*places).either(SILENT)


def _date(call: Call) -> None:
    formats = [word for word in call.operands if word.startswith("+")]
    if len(formats) < len(call.operands) and not call.has("-j"):
        call.does(Kind.PRIVILEGE, "sets the clock")
    if not call.has("-j"):
        call.use("read", *call.values("-f"))
    if len(formats) == 1 and _DATE_AS_NAME.fullmatch(formats[0]) and not call.has("-f"):
        call.output = Stream.line(NUMBER if _NUMERIC_DATE.fullmatch(formats[0]) else NAME)
    elif not formats and call.has("-I"):
        call.output = Stream.line(NAME)
    if call.has("-d", "-r", "-j", "-v") and call.output.exact:  # it may not understand the date
        call.prints_unless_it_fails(call.output)


def _calculate(call: Call) -> None:
    words = call.match.rest
    if words and all(map(is_number, words[::2])) and set(words[1::2]) <= set("+-*/%"):
        call.prints_unless_it_fails(Stream.line(NUMBER))


def _count(call: Call) -> None:
    if not call.has("-f", "-s") and all(map(is_number, call.operands)):
        call.output = Stream((NUMBER,))


def _print_variables(call: Call) -> None:
    if not call.operands or any(may_be_option(name) or SECRET in inherited(name)[0][0] for name in call.operands):
        call.effect = Kind.SECRET_READ


def _test(call: Call) -> None:
    words = call.match.rest
    for operator, path in zip(words, words[1:]):
        if not is_known(operator) or re.fullmatch("-[bcdefgGhkLNOprsSuwx]|-[no]t|-ef", operator):
            call.use("list", path)
    call.use("list", *(path for path, operator in zip(words, words[1:]) if operator in ("-nt", "-ot", "-ef")))


command(
    "echo",
    flags="-*",
    operands="text*",
    inert=True,
    help="--help --version",
    then=_echo,
    examples={"echo -n --x a": ""},
)
command(
    "printf",
    flags="-*",
    operands="own*",
    options_first=True,
    inert=True,
    help="--help --version",
    then=_printf,
    examples={"printf '%s: %d\\n' a 1": "", "printf -v x a": "unknown", "printf %d 'a[1]'": "unknown"},
)
command("true|false", flags="-*", operands="text*", help="--help --version", prints=SILENT)
command("yes|factor", flags="-*", operands="text*", help="--help --version")
command(
    "expr",
    flags="-*",
    operands="text*",
    inert=True,
    help="--help --version",
    then=_calculate,
    examples={"head -$(expr 1 + 2)": ""},
)
command("sleep", Kind.MACHINE_READ, operands="text*", help="--help --version", prints=SILENT)
command(
    "seq",
    flags="-f|--format= -s|--separator= -w|--equal-width -NUM",
    operands="text*",
    inert=True,
    help="--help --version",
    then=_count,
    examples={"for i in $(seq 3); do cat /tmp/log$i; done": "read /tmp/log0"},
)
command(
    "basename",
    flags="-a|--multiple -s|--suffix= -z|--zero",
    operands="text*",
    inert=True,
    help="--help --version",
    then=_path_part(lambda path: os.path.basename(path) or path, name_of),
    examples={"cat $(basename src/a.py .py)": "read a"},
)
command(
    "dirname",
    flags="-z|--zero",
    operands="text*",
    inert=True,
    help="--help --version",
    then=_path_part(lambda path: os.path.dirname(path) or ".", folder_of),
    examples={"cat $(dirname src/a.py)/b": "read src/b"},
)
command(
    "realpath|readlink|greadlink",
    flags="-f|--canonicalize -e|--canonicalize-existing -m|--canonicalize-missing -n|--no-newline -q|--quiet "
    "-v|--verbose -s|--strip|--no-symlinks -L|--logical -P|--physical -z|--zero",
    options={"--relative-to": "list"},
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_real_path,
    examples={"cat $(realpath src/../a)": "list a, read a"},
)
command(
    "date|gdate",
    Kind.MACHINE_READ,
    flags="-u|--utc|--universal -R|--rfc-email -I|--iso-8601=? --rfc-3339= -d|--date= -jn -v=",
    options={
        "-r|--reference": "list",
        "-f|--file": "own",
        "-s|--set": "text, adds privilege",
    },
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_date,
    examples={
        "date +%s": "machine-read",
        "date -f a": "machine-read, read a",
        "date 01010000": "machine-read, privilege",
    },
)
command(
    "printenv",
    Kind.MACHINE_READ,
    flags="-0|--null",
    operands="own*",
    help="--help --version",
    then=_print_variables,
    examples={"printenv HOME_DIR PATH": "machine-read", "printenv TOKEN": "secret-read", "printenv": "secret-read"},
)
command("pwd", Kind.MACHINE_READ, flags="-L|--logical -P|--physical", help="--help --version")
# The shell has its own `test`. This is the program, as `env`, `xargs` and `find` run it.
command("test|[", flags="-*", operands="own*", then=_test, examples={"env test -f a": "list a"})
