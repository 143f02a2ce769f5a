"""sed, whose GNU and BSD versions read the same words differently."""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import product

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.losses.outputs import check_output
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import Command, command
from vannevar.commands.languages import Unreadable, edit_in_place, program_texts, sed, transforms
from vannevar.host import HostError
from vannevar.model.effects import Kind
from vannevar.shell.values import SILENT

_BSD = Command("sed", flags="-EHalnru -e= -f= -i|-I=", operands="own*", syntax="getopt", options_first=True)


def _suffixes(match: Match) -> list[str]:
    return ["".join(values) for option, values in match.given if "-i" in option.names]


def _scripts_and_files(call: Call, match: Match) -> tuple[list[str], list[str]]:
    pieces = [
        program_texts(call, value) if "-f" in option.names else [value]
        for option, values in match.given
        for value in values
        if option.names[0] in ("-e", "-f")
    ]
    if not pieces:
        return match.operands[:1], match.operands[1:]
    if sum(len(texts) > 1 for texts in pieces) > 1:
        raise Unreadable("is put together from several streams")
    return ["\n".join(texts) for texts in product(*pieces)], match.operands


def _follow(call: Call, text: str, is_meant: bool) -> sed.Script:
    """Record what a script does under either grammar, and return the reading that gets further."""
    if call.program_text(text) is None:
        return sed.Script(frozenset(), (), "is not known")
    readings = [sed.parse(text, is_bsd) for is_bsd in (False, True)]
    for script in readings:
        for kind, path in script.accesses:
            call.touch(kind, path)
            if kind is Kind.WRITE:
                check_output(call, path)
        if "e" in script.commands and not script.error:
            call.use("program", text)
    if is_meant and readings[0].error:  # BSD's longer labels must not hide what could not be read
        raise Unreadable(readings[0].error)
    return min(readings, key=lambda script: bool(script.error))


def _run(call: Call, match: Match, is_meant: bool) -> None:
    """One reading of the words. One that the agent did not mean counts only as far as it would work."""
    texts, files = _scripts_and_files(call, match)
    scripts = [_follow(call, text, is_meant) for text in texts]
    if not is_meant:
        works = not all(script.error for script in scripts)
        files = [f for f in files if works and (call.exists(f) or call.was_changed(f))]
    is_quiet = any("-n" in given.option.names for given in match.given) or any(t.startswith("#n\n") for t in texts)
    prints_all = all(text.rpartition(";")[2].strip() == "p" for text in texts)
    drops_lines = (is_quiet and not prints_all) or any(script.drops_every_line for script in scripts)
    for file in files:
        call.read(file)
        for suffix in _suffixes(match):
            edit_in_place(call, file, suffix)
            if not suffix and (drops_lines or _drops_whole_file(call, texts, file)):  # nothing at all may be left
                call.use("replace", file)
    if is_meant and not files and not call.has("-z", "--debug") and all(script.selects_lines for script in scripts):
        call.output = call.stdin.lines() if scripts else call.output
    if is_meant and texts and not call.has("--debug") and all(_prints_nothing(text, is_quiet) for text in texts):
        call.output = SILENT


def _prints_nothing(text: str, is_quiet: bool) -> bool:
    if is_quiet and re.fullmatch(r"|s/[\w .]*/[\w .]*/g?", text, re.ASCII):
        return True
    return text in ("d", "1,$d")


def _drops_whole_file(call: Call, texts: list[str], file: str) -> bool:
    deletes = [text for text in texts if text.rstrip().endswith("d") and text.lstrip().startswith("1")]
    if not deletes:
        return False
    from vannevar.commands.engine.losses.filters import sed_drops_all  # few scripts need it

    places = [place for place in call.places(file) if call.area(place) == "project"]
    with suppress(HostError):  # a file too large to read has more lines
        contents = [content for content in map(call.host.text, places) if content is not None]
        return any(sed_drops_all(script, content) for script, content in product(deletes, contents))
    return False


def _sed(call: Call) -> None:
    transforms(call)
    bsd = Match(_BSD, call.match.rest)
    may_be_bsd = call.name == "sed" and not bsd.unlisted
    has_separate_suffix = any(suffix[:1] in ("", ".", "~") and suffix in call.operands[:1] for suffix in _suffixes(bsd))
    means_bsd = may_be_bsd and has_separate_suffix
    try:
        _run(call, call.match, is_meant=not means_bsd)
        if means_bsd or (may_be_bsd and call.host.is_bsd):
            _run(call, bsd, is_meant=means_bsd or call.has("-l"))
        elif may_be_bsd and call.has("-l"):  # there it takes no value, so the next word is the script
            _run(call, bsd, is_meant=False)
    except Unreadable as error:
        call.unknown(f"has a script that {error}")


command(
    "sed|gsed",
    flags="-n|--quiet|--silent -E|-r|--regexp-extended -s|--separate -u|--unbuffered "
    "-z|--null-data|--zero-terminated -l|--line-length= -b|--binary -aH --posix --debug --sandbox --follow-symlinks",
    options={
        "-e|--expression": "own",
        "-f|--file": "own",
        "-i|-I|--in-place": "own?",
    },
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_sed,
    examples={
        "sed -n '/^def /,/^$/p' a": "read a",
        "sed -ni.bak s/a/b/p a": "read a, write a, replace a.bak",
        "sed -i '' -e /x/d a": "read a, write a",
        "sed -e '1r a' -e 's/x/y/w b'": "read a, write b",
        'sed -n "$(grep -n x a | cut -d: -f1),+9p" a': "read a",
        "sed s/x/y/e": "unknown",
        "echo a | sed -n 1p | xargs cat": "read a",
    },
)
