"""Archivers. Packing reads whole trees, so that a secret stays one; unpacking replaces each member's file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from itertools import accumulate, takewhile
from typing import TYPE_CHECKING

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import command
from vannevar.commands.languages import source, transforms
from vannevar.host import HostError, is_within
from vannevar.host.secrets import is_secret
from vannevar.model.effects import Kind, Selection
from vannevar.shell.values import is_known, shown

if TYPE_CHECKING:
    from vannevar.host.archives import Member

_ANY_FOLDER = re.compile(r"\*([\w.-]+)/?\*")
_ARCHIVE_NAME = re.compile(r"\.(tar|t?[gx]z|t?bz2?|t?zst|lzma|crate|gem)$")
_REMOTE = re.compile(r"[^/]*:")


def _members(call: Call, archive: str, is_zip: bool) -> list[Member]:
    """Raises HostError where it cannot be told what the archive will hold when the call reaches it."""
    places = call.places(archive)
    if source(call, archive) is not None or len(places) != 1:
        raise HostError("it is known only at run time")
    if call.was_changed(archive) or call.overlay.may_be_rewritten(places[0]):
        raise HostError("it may have changed by then")
    if call.area(places[0]) == "other" or is_secret(places[0]):
        raise HostError("it is not the project's")
    try:
        from vannevar.host.archives import members  # slow to import, and Python may be built without its codecs
    except ImportError as error:
        raise HostError(str(error)) from error
    return members(call.host, places[0], is_zip)


def _print_members(call: Call, archive: str, is_zip: bool) -> None:
    try:
        names = [member.name for member in _members(call, archive, is_zip)]
    except HostError:
        if not is_zip and call.exists(archive) and not _ARCHIVE_NAME.search(archive):
            call.unknown(f"prints from {shown(archive)}, which bsdtar may take for a list of other files")
        return  # otherwise it is one more file whose content is read
    wanted = call.operands[1:] if is_zip else call.operands
    is_exact = wanted and set(wanted) <= set(names) and not call.has("-x" if is_zip else "--exclude")
    for name in names:
        is_printed = not is_exact or any(is_within(name, chosen.rstrip("/")) for chosen in wanted)
        if is_printed and is_secret(f"/{name}"):
            call.does(Kind.SECRET_READ, f"prints the secret file {name} from an archive")


def _extract(call: Call, archive: str, folders: Iterable[str], is_zip: bool, strip: int | None) -> None:
    """With `strip` None, members lose all their folders."""
    for folder in folders:
        try:
            members = _members(call, archive, is_zip)
            odd = next((m for m in members if m.type == "other" or re.search(r"^/|(^|/)\.\.(/|$)", m.name)), None)
            if odd:
                raise HostError(f"{odd.name!r} is a link or may lead out")
        except HostError as error:
            call.does(Kind.UNKNOWN, f"unpacks {shown(archive)}, whose members cannot be followed: {error}")
            call.touch(Kind.LIST if call.is_folder(folder) and _is_ours(call, folder) else Kind.WRITE, folder)
            call.overlay.rewritten_trees.update(call.places(folder))
            continue
        for member in members:
            parts = [part for part in member.name.split("/") if part]
            kept = parts[-1:] if strip is None else parts[strip:]
            if kept and (strip is not None or member.type == "file"):
                _place(call, os.path.join(folder, *kept), member.type == "folder")


def _is_ours(call: Call, folder: str) -> bool:
    return all(call.area(place) != "other" for place in call.places(folder))


def _place(call: Call, path: str, is_folder: bool) -> None:
    if is_folder and call.is_folder(path):
        call.touch(Kind.LIST if _is_ours(call, path) else Kind.WRITE, path)
        return
    call.touch(Kind.WRITE if is_folder and not call.exists(path) else Kind.REPLACE, path)
    if is_folder:
        call.overlay.made_folders.update(call.places(path))


def _tar(call: Call) -> None:
    transforms(call)
    words = call.match.rest
    if words and not words[0].startswith("-"):
        _old_style(call, words[0], list(words[1:]))
        return
    archives = call.values("-f") or ["-"]
    if any(map(_REMOTE.match, archives)):
        call.does(Kind.REMOTE_WRITE, "may use an archive on another host")
    if call.has("-c", "-r", "-u"):
        _pack_tar(call)
        call.use("replace" if call.has("-c") else "edit", *archives)
    if call.has("-x", "-t"):
        for archive in archives:
            call.read(archive)
            if call.has("-O"):
                _print_members(call, archive, is_zip=False)
            elif call.has("-x"):
                _unpack_tar(call, archive)


def _old_style(call: Call, letters: str, words: list[str]) -> None:
    """In `tar czf FILE`, the letters that take values take the next words in turn."""
    if not is_known(letters):
        call.unknown("has options", letters)
        return
    options = []
    for letter in letters:
        option = call.match.command.table.get(f"-{letter}")
        options += [f"-{letter}", *([words.pop(0)] if option and option.roles and words else [])]
    call.output = call.run([call.name, *options, *words], routine=True) if options else call.output


def _leading(call: Call) -> Match:
    """The options before the first operand. Some versions take later ones for names, or apply them to later names."""
    words, program = call.match.rest, call.match.command
    ends = (index for index, word in enumerate(words) if word in call.operands[:1])
    return Match(program, words[: next((end for end in ends if Match(program, words[: end + 1]).operands), len(words))])


def _given(match: Match, name: str) -> list[tuple[str, ...]]:
    return [values for option, values in match.given if name in option.names]


def _tar_folders(call: Call) -> list[str]:
    """The working directory, and where each -C then leads."""
    return list(accumulate(call.values("-C"), os.path.join, initial="."))


def _late_names(call: Call) -> list[str]:
    """After the first name bsdtar knows no option but -C, so it packs the value of any other."""
    words = call.match.rest[len(_leading(call).words) :]
    return [word for before, word in zip(words, words[1:]) if before != "-C" and not word.startswith("-")]


def _pack_tar(call: Call) -> None:
    excluded = tuple(glob for values in _given(_leading(call), "--exclude") for glob in values if "/" not in glob)
    if _given(_leading(call), "--exclude-vcs"):
        excluded += (".git",)
    selection = Selection(
        excluded_names=excluded, excluded_folders=excluded, links="descend" if call.has("-h") else "skip"
    )
    folders, words = _tar_folders(call), call.match.rest
    is_leading = len(_given(_leading(call), "-C")) == len(folders) - 1
    for name in dict.fromkeys([*call.operands, *_late_names(call)]):
        if name.startswith("@") and not call.exists(name):
            call.unknown(f"takes in {shown(name[1:])}, which bsdtar may take for a list of other files", name)
        # A -C applies to the names after it.
        ends = [] if is_leading else [index for index, word in enumerate(words) if word == name]
        call.host.check_time()
        counts = {sum(map(len, _given(Match(call.match.command, words[:end]), "-C"))) for end in ends}
        for count in counts or [-1]:
            for spelling in {name, name.removeprefix("@")}:  # BSD copies the members of @archive
                path = spelling if folders[count] == "." else os.path.join(folders[count], spelling)
                call.touch(Kind.READ, path, selection)


def _unpack_tar(call: Call, archive: str) -> None:
    strip = call.value("--strip-components") or "0"
    if not re.fullmatch("[0-9]{1,4}", strip):
        call.unknown("strips a number of folders that cannot be read", strip)
        return
    folders = _tar_folders(call)
    is_leading = len(_given(_leading(call), "-C")) == len(folders) - 1
    _extract(call, archive, folders[-1:] if is_leading else folders, False, int(strip))


def _zip(call: Call) -> None:
    words, names = call.match.rest, list(call.operands)
    patterns: list[str] = []
    if "-x" in words and "@" not in words and call.match.dashes is None:
        patterns = list(takewhile(lambda word: not word.startswith("-"), words[words.index("-x") + 1 :]))
    call.read(*(word[1:] for word in call.operands if word.startswith("@") and call.has("-x")))  # a list of patterns
    for pattern in patterns:
        del names[len(names) - 1 - names[::-1].index(pattern)]
    selection = Selection(
        excluded_names=tuple(pattern for pattern in patterns if pattern.startswith("*") and "/" not in pattern),
        excluded_folders=tuple(found[1] for found in map(_ANY_FOLDER.fullmatch, patterns) if found),
        links="skip" if call.has("-y") else "descend",
    )
    if names:
        archive = names[0]
        has_suffix = "." in os.path.basename(archive) or archive == "-"
        call.use("edit", archive if has_suffix else f"{archive}.zip")
    call.read(*names[1:], selection=selection if call.has("-r") else None)


def _unzip(call: Call) -> None:
    transforms(call)
    if not call.operands:
        return
    archive, leading = call.operands[0], _leading(call)
    if re.search(r"[*?\[]", archive):
        call.unknown("expands a pattern for archives itself")
    if not call.exists(archive) and call.exists(f"{archive}.zip"):
        archive += ".zip"
    call.read(archive)
    if _given(leading, "-p"):
        _print_members(call, archive, is_zip=True)
    elif call.name != "zipinfo" and not _given(leading, "-l"):
        strip = None if _given(leading, "-j") else 0
        _extract(call, archive, call.values("-d") or ["."], True, strip)


command(
    "tar|gtar|bsdtar",
    flags="-c|--create -x|--extract|--get -t|--list -r|--append -u|--update -z|--gzip|--gunzip -j|--bzip2 -J|--xz "
    "--zstd --lzma -a|--auto-compress -v|--verbose -O|--to-stdout -k|--keep-old-files --skip-old-files --overwrite "
    "-m|--touch -p|--preserve-permissions|--same-permissions -o|--no-same-owner --no-same-permissions "
    "-h|--dereference --exclude-vcs --exclude-vcs-ignores --wildcards --no-recursion --one-file-system "
    "--numeric-owner --owner= --group= --mtime= --mode= --sort= --format= --totals --warning= --ignore-failed-read "
    "--no-xattrs --no-acls --no-mac-metadata --disable-copyfile --checkpoint=?",
    options={
        "-f|--file": "own",
        "-C|--directory": "own",
        "--exclude": "own",
        "-X|--exclude-from": "read",
        "--strip-components": "own",
        "-T|--files-from": "text, adds unknown",
        "-P|--absolute-names": "adds unknown",
        "--transform|--xform": "text, adds unknown",
        "--remove-files": "adds discard",
        "--recursive-unlink": "adds discard",
        "-I|--use-compress-program": "program",
        "--to-command": "program",
        "--checkpoint-action": "program",
        "-F|--info-script|--new-volume-script": "program",
        "--rsh-command": "program",
        "--rmt-command": "program",
    },
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_tar,
    examples={
        "tar czf a.tgz src": "replace a.tgz, read src/**",
        "tar -cf - docs -C src app.py": "read docs/**, read src/app.py",
        "tar tvf a": "read a",
        "tar xf a -C docs": "read a, unknown, list docs",
        "tar -cf a --to-command=x b": "replace a, read b, unknown",
    },
)
command(
    "zip",
    flags="-r|--recurse-paths -q|--quiet -v|--verbose -j|--junk-paths -u|--update -y|--symlinks -XD -NUM -x "
    "-FS|--filesync",
    options={
        "-m|--move": "adds discard",
        "-TT|--unzip-command": "program",
        "-@": "adds unknown",
        "-P|--password": "secret",
    },
    operands="own*",
    help="--help --version",
    then=_zip,
    examples={"zip -qr a src -x '*.pyc'": "read a.zip, write a.zip, read src/**"},
)
command(
    "unzip|zipinfo",
    flags="-l|-t|-v|-z|-Z -p|-c -j -1aCnoqux",
    options={
        "-d": "own",
        "-:": "adds unknown",
        "-P": "secret",
    },
    operands="own*",
    help="--help --version",
    then=_unzip,
    examples={"unzip -l a": "read a", "unzip -q a -d docs": "read a, unknown, list docs"},
)
