"""Commands that make, copy, move and remove files."""

from __future__ import annotations

import os
import re

from vannevar.commands.call import TREE, Call
from vannevar.commands.spec import command
from vannevar.effects import Kind, Selection
from vannevar.host.trees import walk
from vannevar.shell.globs import escape
from vannevar.shell.values import SILENT, UNKNOWN_OUTPUT, Stream, is_found, is_known

_WIDENS_ACCESS = re.compile(
    r"0*[2-7][0-7]{3}|[0-7]*[2367]|(.*,)?([ugo]*[ao][ugoa]*[+=][rwxXst]*[wugo].*|.*[+=][rwxXt]*s.*)"
)
_TEMPORARY_NAME = "tmp.XXXXXXXXXX"


def _quiet_unless_verbose(call: Call) -> None:
    call.output = UNKNOWN_OUTPUT if call.has("-v") else SILENT


def destinations(call: Call) -> list[tuple[str, str]]:
    """Each source of `cp`, `mv`, `ln` or `install`, with each path at which it may arrive."""
    folder, sources = call.value("-t"), call.operands
    if folder is None and len(sources) < 2:
        folder = "." if call.name == "ln" else ""
    if folder is not None:
        return [(source, _inside(call, folder, source)) for source in sources if folder]
    *sources, last = sources
    if call.has("-T"):
        return [(source, last) for source in sources]
    places = call.places(last)
    is_folder = [call.host.is_folder(place) or place in call.trace.made_folders for place in places]
    is_sure = bool(places) and all(is_folder) and not call.has("--no-dereference") and call.trace.enterable(places[0])
    # An earlier part of the command may or may not have made a folder there.
    may_be_folder = any(is_folder) or len(sources) > 1 or last.endswith("/")
    pairs = [(source, _inside(call, last, source)) for source in sources if may_be_folder]
    is_itself = not is_sure and len(sources) == 1 and (not last.endswith("/") or call.is_folder(sources[0]))
    return pairs + [(sources[0], last)] * is_itself


def _inside(call: Call, folder: str, source: str) -> str:
    if is_found(source):
        return folder  # any name in it
    if call.has("--parents"):
        return f"{folder}/{source}"
    # BSD's cp copies the content of `folder/`, and not the folder.
    is_content = call.name == "cp" and call.host.is_bsd and source.endswith("/")
    return folder if is_content else f"{folder.rstrip('/')}/{os.path.basename(source.rstrip('/'))}"


def _arrive(call: Call, source: str, destination: str) -> None:
    keeps_old = call.has("-n") and call.name != "ln" and not call.has("-f", "-i", "--update")
    if is_found(source) and (search := call.trace.search_behind(source)) and call.is_folder(destination):
        names = Selection(search.selection.names, max_depth=1, links="open")
        call.touch(Kind.REPLACE, destination, names)
        call.touch(Kind.WRITE, source)  # a dotfile's copy is a dotfile
    else:
        call.touch(Kind.WRITE if keeps_old else Kind.REPLACE, destination)
    if call.is_folder(source) and call.exists(destination):  # files merge into what is there, through its links
        call.touch(Kind.WRITE, destination, Selection(links="open", names=tuple(_names_in(call, source))))
    for place in call.places(source) if call.is_folder(source) and call.name == "cp" else ():
        for name in call.host.names(place):
            if name.startswith(".") and call.exists(destination):
                call.touch(Kind.WRITE, f"{destination}/{name}")


def _names_in(call: Call, folder: str) -> list[str]:
    return [escape(name) for place in call.places(folder) for name in call.host.names(place)] or ["/"]


def _leads_to(call: Call, destination: str, target: str) -> None:
    """Note that a link to `target` now stands at `destination`."""
    for place in call.places(destination, follow=False)[:1]:
        resolved = os.path.join(os.path.dirname(place), target)
        call.trace.moved(resolved, place)


def _carry_links(call: Call, place: str, destination: str) -> None:
    """A relative link, at `place` or below it, leads somewhere else once it is moved or copied."""
    links = [place] if call.host.is_link(place) else []
    if call.host.is_real_folder(place) and call.trace.area(place) != "other":
        links = [entry.path for entry in walk(call.host, place, TREE) if entry.type == "link"]
    for link in links:
        _leads_to(call, destination + link[len(place) :], os.readlink(link))


def _copy(call: Call) -> None:
    _quiet_unless_verbose(call)
    is_recursive = call.has("-r", "-a")
    for source, destination in destinations(call):
        tree = Selection(links="descend") if call.has("-L") else TREE
        call.touch(Kind.READ, source, tree if is_recursive else None)
        _arrive(call, source, destination)
        keeps_links = (is_recursive or call.has("-P", "-d")) and not call.has("-L")
        for place in call.places(source, follow=False) if keeps_links else ():
            _carry_links(call, place, destination)


def move(call: Call) -> None:
    _quiet_unless_verbose(call)
    for source, destination in destinations(call):
        origins, arrivals = call.places(source, follow=False), call.places(destination, follow=False)[:1]
        if arrivals and origins and origins[0] in call.trace.moves.get(arrivals[0], ()):
            continue  # the same move, seen again in a loop
        call.touch(Kind.DELETE if destination.startswith("/dev/") else Kind.MOVE, source)
        if call.is_folder(source) and not is_found(source):
            call.touch(Kind.READ, source, TREE)  # a secret must not lose the folder that marks it
        _arrive(call, source, destination)
        for origin in origins:
            _carry_links(call, origin, destination)
            for arrival in arrivals:
                call.trace.moved(origin, arrival)
        if search := call.trace.search_behind(source):
            for arrival in arrivals:
                call.trace.moved(search.root, arrival)


def _link(call: Call) -> None:
    _quiet_unless_verbose(call)
    for source, destination in destinations(call):
        call.touch(Kind.DELETE if call.has("-f") else Kind.WRITE, destination)
        call.touch(Kind.MOVE, destination)
        if not call.has("-s"):  # a second name for the same content
            call.use("edit", source)
        elif is_known(source):
            _leads_to(call, destination, call.absolute(source) if call.has("-r") else source)
            call.touch(Kind.LIST, os.path.join(os.path.dirname(destination), source) if not call.has("-r") else source)
        else:
            call.unknown("links to a path", source)


def _make_folder(call: Call) -> None:
    _quiet_unless_verbose(call)
    _check_mode(call, call.value("-m") or "")
    for folder in call.operands:
        is_there = call.is_folder(folder)
        call.touch(Kind.LIST if is_there and call.has("-p") else Kind.WRITE, folder)
        while (
            is_known(folder) and ".." in folder.split("/")[1:] and (folder := os.path.dirname(folder)) not in ("", "/")
        ):
            call.touch(Kind.LIST if call.is_folder(folder) else Kind.WRITE, folder)  # -p makes each step of the way
    call.trace.made_folders.update(
        place for folder in call.operands for place in call.places(folder) if not call.host.exists(place)
    )


def _check_mode(call: Call, mode: str) -> None:
    if not is_known(mode):
        call.unknown("sets a mode", mode)
    elif _WIDENS_ACCESS.fullmatch(mode):
        call.does(Kind.PRIVILEGE, f"gives every user write access, or a program its owner's rights ({mode})", [mode])


def _change_mode(call: Call) -> None:
    _quiet_unless_verbose(call)
    has_mode = call.has("--reference", "-x", "-w", "-r")
    _check_mode(call, "" if has_mode or not call.operands else call.operands[0])
    for path in call.operands[not has_mode :]:
        call.touch(Kind.MODE, path, TREE if call.has("-R") else None)


def _install(call: Call) -> None:
    _check_mode(call, call.value("-m") or "")
    if call.has("-d"):
        call.use("write", *call.operands)
        return
    for source, destination in destinations(call):
        call.touch(Kind.READ, source)
        _arrive(call, source, destination)


def _remove_folder(call: Call) -> None:
    _quiet_unless_verbose(call)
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
    call.output = Stream.line(*paths)
    if call.has("-d") and not call.has("-u"):
        call.trace.made_folders.update(place for path in paths for place in call.places(path))


def _pass_input_on(call: Call) -> None:
    call.output = call.stdin


def _truncate(call: Call) -> None:
    call.use("write" if (call.value("-s") or "")[:1] in ("+", ">") else "replace", *call.operands)


def _copy_blocks(call: Call) -> None:
    for operand in call.operands:
        name, _, value = operand.partition("=")
        if name in ("if", "of"):
            call.touch(Kind.READ if name == "if" else Kind.REPLACE, value)
        elif name not in ("bs", "ibs", "obs", "cbs", "count", "skip", "seek", "conv", "status", "iflag", "oflag"):
            call.unknown("has an operand that is not understood", operand)


_BACKUP = "-b --backup=? -T|--no-target-directory -t|--target-directory=own -v|--verbose"

command(
    "rm",
    options="-f|--force -iIdPx -r|-R|--recursive --dir -v|--verbose --interactive=? --one-file-system "
    "--preserve-root=? --no-preserve-root!catastrophe",
    operands="delete*",
    syntax="getopt",
    then=_quiet_unless_verbose,
    examples={"rm -rf build notes.txt": "delete build, delete notes.txt", "rm outside": "delete outside"},
)
command("unlink|trash", operands="delete*", prints=SILENT, examples={"unlink a": "delete a"})
command(
    "shred",
    options="-f|--force -n|--iterations= -s|--size= -u --remove=? -v|--verbose -x|--exact -z|--zero",
    operands="replace*",
    syntax="getopt",
    examples={"shred -u a": "replace a"},
)
command(
    "rmdir",
    options="-p|--parents -v|--verbose --ignore-fail-on-non-empty",
    operands="own*",
    syntax="getopt",
    then=_remove_folder,
    examples={"rmdir -p a/b": "write a/b, write a"},
)
command(
    "mkdir",
    options="-p|--parents -m|--mode=own -v|--verbose",
    operands="own*",
    syntax="getopt",
    then=_make_folder,
    examples={"mkdir -p a/b src": "write a/b, list src", "mkdir -m 777 a": "write a, privilege"},
)
command(
    "touch",
    options="-afm -c|--no-create -d|--date= -t= -h|--no-dereference -r|--reference=list --time=",
    operands="write*",
    syntax="getopt",
    prints=SILENT,
    examples={"touch -r a b": "list a, write b"},
)
command(
    "cp",
    options=f"{_BACKUP} -a|--archive -r|-R|--recursive -f|--force -i|--interactive -n|--no-clobber -u --update=? -p "
    "--preserve=? --no-preserve= -L|--dereference -P|--no-dereference -d -H -c -X -x|--one-file-system --parents "
    "--reflink=? --sparse= --remove-destination --strip-trailing-slashes",
    operands="own*",
    syntax="getopt",
    then=_copy,
    examples={
        "cp a b": "read a, replace b",
        "cp -t docs a b": "read a, read b, replace docs/a, replace docs/b",
        "cp -rn src copy": "read src/**, write copy",
        "cp a outside": "read a, replace ~/other/a",
    },
)
command(
    "mv",
    options=f"{_BACKUP} -f|--force -i|--interactive -n|--no-clobber -u --update=? --strip-trailing-slashes",
    operands="own*",
    syntax="getopt",
    then=move,
    examples={"mv a docs": "move a, replace docs/a", "mv a /dev/null": "delete a, replace /dev/null"},
)
command(
    "ln",
    options=f"{_BACKUP} -s|--symbolic -f|--force -i|--interactive -n|-h|--no-dereference -r|--relative",
    operands="own*",
    syntax="getopt",
    then=_link,
    examples={
        "ln -s ../README.md docs/b": "write docs/b, move docs/b, list README.md",
        "ln a b": "read a, write a, write b, move b",
    },
)
command(
    "install",
    options=f"{_BACKUP} -cD -C|--compare -d|--directory -m|--mode=own -p|--preserve-timestamps -o|--owner=!privilege "
    "-g|--group=!privilege",
    operands="own*",
    syntax="getopt",
    then=_install,
    examples={"install -m 755 a b": "read a, replace b", "install -d a b": "write a, write b"},
)
command(
    "chmod",
    options="-R|--recursive -v|--verbose -c|--changes -f|--silent|--quiet --reference=list -xwr",
    operands="own*",
    syntax="getopt",
    then=_change_mode,
    examples={"chmod +x a": "mode a", "chmod -x a": "mode a", "chmod -R 777 src": "privilege, mode src/**"},
)
command(
    "chown|chgrp",
    Kind.PRIVILEGE,
    options="-R|--recursive -v|--verbose -c|--changes -f|--silent|--quiet -h|--no-dereference",
    operands="text write*",
    syntax="getopt",
    examples={"chown root a": "privilege, write a"},
)
command(
    "mktemp",
    options="-d|--directory -q|--quiet -u|--dry-run -t -p=own --tmpdir=?own --suffix=own",
    operands="own?",
    syntax="getopt",
    then=_make_temporary,
    examples={"mktemp -d": f"write /tmp/{_TEMPORARY_NAME}", "mktemp a.XXX": "write a.XXX"},
)
command("mkfifo", operands="write*", syntax="getopt", prints=SILENT, examples={"mkfifo a": "write a"})
command(
    "truncate",
    options="-c|--no-create -s|--size=own -r|--reference=list",
    operands="own*",
    syntax="getopt",
    then=_truncate,
    examples={"truncate -s 0 a": "replace a", "truncate -s +1M a": "write a"},
)
command("dd", operands="own*", then=_copy_blocks, examples={"dd if=a of=b bs=1k": "read a, replace b"})
command(
    "tee",
    options="-a|--append -i|--ignore-interrupts -p --output-error=?",
    operands="write*",
    syntax="getopt",
    then=_pass_input_on,
    examples={"tee -a a b": "write a, write b"},
)
