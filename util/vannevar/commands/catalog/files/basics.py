"""Commands that make, change and remove files."""

from __future__ import annotations

import os
import re

from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Effect, Kind, Purpose
from vannevar.shell.values import SILENT, UNKNOWN_OUTPUT, Stream, is_known

_WIDENS_ACCESS = re.compile(
    r"[+=]?(0*[2-7][0-7]{3}|[0-7]*[2367])|[+=]a.*"  # the last adds to an access list on macOS
    r"|(.*,)?([ugo]*[ao][ugoa]*[+=][rwxXst]*[wugo].*|.*[+=][rwxXt]*s.*)"
)
_TEMPORARY_NAME = "tmp.XXXXXXXXXX"


def quiet_unless_verbose(call: Call) -> None:
    call.output = UNKNOWN_OUTPUT if call.has("-v") else SILENT


def forget_folders(call: Call, path: str) -> None:
    for place in call.places(path, follow=False):
        call.overlay.removed(place)


def _remove(call: Call) -> None:
    quiet_unless_verbose(call)
    for path in call.operands:
        forget_folders(call, path)


def _can_be_made(call: Call, place: str, with_parents: bool) -> bool:
    """Whether a new entry at this real path has a folder to go into."""
    parent = os.path.dirname(place)
    while with_parents and not call.host.exists(parent):
        parent = os.path.dirname(parent)
    return call.host.is_folder(parent) if with_parents else call.overlay.enterable(parent)


def _note_folder(call: Call, place: str, with_parents: bool) -> None:
    is_free = not call.host.exists(place) or call.host.can_enter(place)
    if is_free and _can_be_made(call, place, with_parents):
        call.overlay.made(place)
        while with_parents and not call.overlay.enterable(place := os.path.dirname(place)) and place != "/":
            call.overlay.made(place)


def _make_folder(call: Call) -> None:
    quiet_unless_verbose(call)
    check_mode(call, call.value("-m") or "")
    for folder in call.operands:
        is_there = call.is_folder(folder)
        kind = Kind.LIST if is_there and call.has("-p") else Kind.WRITE
        call.record(Effect(kind, call.origin, purpose=Purpose.NEW_FOLDER), folder)
        places = call.places(folder)
        while (
            is_known(folder) and ".." in folder.split("/")[1:] and (folder := os.path.dirname(folder)) not in ("", "/")
        ):
            call.touch(Kind.LIST if call.is_folder(folder) else Kind.WRITE, folder)  # -p makes each step of the way
        for place in places:
            _note_folder(call, place, call.has("-p"))


def check_mode(call: Call, mode: str) -> None:
    if not is_known(mode):
        call.unknown("sets a mode", mode)
    elif _WIDENS_ACCESS.fullmatch(mode):
        call.does(Kind.PRIVILEGE, f"gives every user write access, or a program its owner's rights ({mode})", [mode])
    elif not re.fullmatch(r"[0-7ugoarwxXst,+=-]*", mode):  # after an operand, BSD takes it for one more file
        call.unknown("sets a mode that is not understood")


def _change_mode(call: Call) -> None:
    quiet_unless_verbose(call)
    has_mode = call.has("--reference", "-x", "-w", "-r")
    check_mode(call, "" if has_mode or not call.operands else call.operands[0])
    for path in call.operands if has_mode else call.operands[1:]:
        call.touch(Kind.MODE, path, TREE if call.has("-R") else None)


def _remove_folder(call: Call) -> None:
    _remove(call)
    for folder in call.operands:
        call.touch(Kind.WRITE, folder)  # it fails unless the folder is empty
        while call.has("-p") and (folder := os.path.dirname(folder.rstrip("/"))) not in ("", "/"):
            call.touch(Kind.WRITE, folder)


def _make_temporary(call: Call) -> None:
    template = call.operands[0] if call.operands else None
    folder = call.value("-p", "--tmpdir")
    if folder:
        folders = [folder]
    elif template is None or call.has("-t", "--tmpdir"):
        folders = [value or "/tmp" for value in call.variable("TMPDIR")] or ["/tmp"]
    else:
        folders = [""]
    paths = [os.path.join(folder, template or _TEMPORARY_NAME) + (call.value("--suffix") or "") for folder in folders]
    call.use("write", *paths)
    places = [place for path in paths for place in call.places(path)]
    is_refused = call.has("--suffix") if call.host.is_bsd else "XXX" not in (template or _TEMPORARY_NAME)
    is_homeless = folders != ["/tmp"] and not all(_can_be_made(call, place, False) for place in places)
    if is_refused or is_homeless:
        call.output = Stream.line(*paths).either(SILENT)
    else:
        call.prints_unless_it_fails(Stream.line(*paths))
    if call.has("-d") and not call.has("-u"):
        for place in places:
            call.overlay.made(place)


def _tee(call: Call) -> None:
    for path in call.operands:
        call.fill_from_input(path, appends=call.has("-a"))
    call.output = call.stdin


def _truncate(call: Call) -> None:
    # After an operand, BSD takes an option's value for one more file.
    if call.match.rest[:1] == tuple(call.operands[:1]):
        call.use("replace", *filter(call.exists, call.values("-s", "-r")))
    call.use("write" if (call.value("-s") or "")[:1] in ("+", ">") else "replace", *call.operands)


def _copy_blocks(call: Call) -> None:
    for operand in call.operands:
        name, _, value = operand.partition("=")
        if name in ("if", "of"):
            call.touch(Kind.READ if name == "if" else Kind.REPLACE, value)
        elif name not in ("bs", "ibs", "obs", "cbs", "count", "skip", "seek", "conv", "status", "iflag", "oflag"):
            call.unknown("has an operand that is not understood", operand)


command(
    "rm",
    flags="-f|--force -iIdPx -r|-R|--recursive --dir -v|--verbose --interactive=? --one-file-system --preserve-root=?",
    options={"--no-preserve-root": "adds catastrophe"},
    operands="delete*",
    syntax="getopt",
    help="--help --version",
    then=_remove,
    examples={"rm -rf build notes.txt": "delete build, delete notes.txt", "rm outside": "delete outside"},
)
command("unlink|trash", operands="delete*", prints=SILENT, examples={"unlink a": "delete a"})
command(
    "shred",
    flags="-f|--force -n|--iterations= -s|--size= -u --remove=? -v|--verbose -x|--exact -z|--zero",
    operands="replace*",
    syntax="getopt",
    help="--help --version",
    examples={"shred -u a": "replace a"},
)
command(
    "rmdir",
    flags="-p|--parents -v|--verbose --ignore-fail-on-non-empty",
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_remove_folder,
    examples={"rmdir -p a/b": "write a/b, write a"},
)
command(
    "mkdir",
    flags="-p|--parents -v|--verbose",
    options={"-m|--mode": "own"},
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_make_folder,
    examples={"mkdir -p a/b src": "write a/b, list src", "mkdir -m 777 a": "write a, privilege"},
)
command(
    "touch",
    flags="-afm -c|--no-create -d|--date= -t= -h|--no-dereference --time=",
    options={"-r|--reference": "list"},
    operands="write*",
    syntax="getopt",
    help="--help --version",
    prints=SILENT,
    examples={"touch -r a b": "list a, write b"},
)
command(
    "chmod",
    flags="-R|--recursive -v|--verbose -c|--changes -f|--silent|--quiet -xwr",
    options={"--reference": "list"},
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_change_mode,
    examples={"chmod +x a": "mode a", "chmod -x a": "mode a", "chmod -R 777 src": "privilege, mode src/**"},
)
command(
    "chown|chgrp",
    Kind.PRIVILEGE,
    flags="-R|--recursive -v|--verbose -c|--changes -f|--silent|--quiet -h|--no-dereference",
    operands="text write*",
    syntax="getopt",
    help="--help --version",
    examples={"chown root a": "privilege, write a"},
)
command(
    "mktemp",
    flags="-d|--directory -q|--quiet -u|--dry-run -t",
    options={
        "-p": "own",
        "--tmpdir": "own?",
        "--suffix": "own",
    },
    operands="own?",
    syntax="getopt",
    help="--help --version",
    then=_make_temporary,
    examples={"mktemp -d": f"write /tmp/{_TEMPORARY_NAME}", "mktemp a.XXX": "write a.XXX"},
)
command(
    "mkfifo",
    operands="write*",
    syntax="getopt",
    help="--help --version",
    prints=SILENT,
    examples={"mkfifo a": "write a"},
)
command(
    "truncate",
    flags="-c|--no-create",
    options={
        "-s|--size": "own",
        "-r|--reference": "list",
    },
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_truncate,
    examples={"truncate -s 0 a": "replace a", "truncate -s +1M a": "write a"},
)
command(
    "dd",
    operands="own*",
    help="--help --version",
    then=_copy_blocks,
    examples={"dd if=a of=b bs=1k": "read a, replace b"},
)
command(
    "tee",
    flags="-a|--append -i|--ignore-interrupts -p --output-error=?",
    operands="write*",
    syntax="getopt",
    help="--help --version",
    then=_tee,
    examples={"tee -a a b": "write a, write b", "sort a | tee a": "read a, write a, replace a"},
)
