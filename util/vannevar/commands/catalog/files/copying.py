"""Commands that copy, move and link files."""

from __future__ import annotations

import os

from vannevar.commands.catalog.files.basics import check_mode, forget_folders, quiet_unless_verbose
from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.results import results
from vannevar.commands.engine.searches import Found
from vannevar.host.trees import walk
from vannevar.model.effects import Kind, Search, Selection
from vannevar.shell.globs import escape
from vannevar.shell.values import example, is_found, is_known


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
    is_folder = [call.overlay.is_folder(place) for place in places]
    is_sure = bool(places) and all(is_folder) and not call.has("--no-dereference") and call.overlay.enterable(places[0])
    # An earlier part of the command may or may not have made a folder there.
    may_be_folder = any(is_folder) or len(sources) > 1 or last.endswith("/")
    pairs = [(source, _inside(call, last, source)) for source in sources if may_be_folder]
    is_itself = not is_sure and len(sources) == 1 and (not last.endswith("/") or call.is_folder(sources[0]))
    return [*pairs, (sources[0], last)] if is_itself else pairs


def _inside(call: Call, folder: str, source: str) -> str:
    if is_found(source):
        return folder  # any name in it
    if call.has("--parents"):
        return f"{folder}/{source}"
    # BSD's cp copies the content of `folder/`, and not the folder.
    is_content = call.name == "cp" and call.host.is_bsd and source.endswith("/")
    return folder if is_content else f"{folder.rstrip('/')}/{os.path.basename(source.rstrip('/'))}"


def _keeps_old(call: Call) -> bool:
    return call.has("-n") and call.name != "ln" and not call.has("-f", "-i", "--update")


def _arrive(call: Call, source: str, destination: str) -> None:
    search = call.searches.behind(source)
    if search and call.is_folder(destination) and not call.has("-T", "--parents"):
        names = Selection(search.selection.names, max_depth=1, links="open")
        call.touch(Kind.REPLACE, destination, names)
        call.touch(Kind.WRITE, source)  # a dotfile's copy is a dotfile
    else:
        call.touch(Kind.WRITE if _keeps_old(call) else Kind.REPLACE, destination)
    folder, name = os.path.split(destination)
    if is_known(source) and "*" in name and source.endswith(name) and not call.exists(source) and not _keeps_old(call):
        # A wildcard that matches nothing yet is there for files that an earlier part of the command makes.
        call.touch(Kind.REPLACE, folder, Selection((name,), max_depth=1, links="open", results=True))
    if call.is_folder(source) and call.exists(destination):  # files merge into what is there, through its links
        call.touch(Kind.WRITE, destination, Selection(links="open", names=tuple(_names_in(call, source))))
    if call.is_folder(source) and call.name == "cp":
        for place in call.places(source):
            for name in call.overlay.names(place):
                if name.startswith(".") and call.exists(destination):
                    call.touch(Kind.WRITE, f"{destination}/{name}")


def _names_in(call: Call, folder: str) -> list[str]:
    return [escape(name) for place in call.places(folder) for name in call.host.names(place)] or ["/"]


def _arrivals(call: Call, destination: str) -> list[str]:
    """Its real path, if that can be told, with a stand-in for a number or a date in it."""
    return call.places(example(destination), follow=False)[:1]


def _leads_to(call: Call, destination: str, target: str) -> None:
    """Note that a link to `target` now stands at `destination`."""
    for place in _arrivals(call, destination):
        resolved = os.path.join(os.path.dirname(place), target)
        call.overlay.moved(resolved, place)


def _carry_links(call: Call, place: str, destination: str) -> None:
    """A relative link, at `place` or below it, leads somewhere else once it is moved or copied."""
    links = [place] if call.host.is_link(place) else []
    if call.host.is_real_folder(place) and call.area(place) != "other":
        links = [entry.path for entry in walk(call.host, place, TREE) if entry.type == "link"]
    for link in links:
        _leads_to(call, destination + link[len(place) :], call.host.link_target(link))


def _copy(call: Call) -> None:
    quiet_unless_verbose(call)
    is_recursive = call.has("-r", "-a")
    for source, destination in destinations(call):
        tree = Selection(links="descend") if call.has("-L") else TREE
        call.touch(Kind.READ, source, tree if is_recursive else None)
        _arrive(call, source, destination)
        keeps_links = (is_recursive or call.has("-P", "-d")) and not call.has("-L")
        if keeps_links:
            for place in call.places(source, follow=False):
                _carry_links(call, place, destination)


def move(call: Call) -> None:
    quiet_unless_verbose(call)
    for source, destination in destinations(call):
        arrivals = _arrivals(call, destination)
        if search := call.searches.behind(source):
            _move_results(call, source, search, destination, arrivals)
        else:
            _move_entry(call, source, destination, arrivals)


def _depart(call: Call, source: str, destination: str, entries: list[str], is_followed: bool) -> None:
    """What cannot be followed to its new place counts as lost, since a later part could remove it unseen."""
    call.touch(Kind.MOVE if is_followed and not destination.startswith("/dev/") else Kind.DELETE, source)
    for folder in filter(call.is_folder, entries):
        # A secret must not lose the folder that marks it. This search finds each one.
        call.touch(Kind.READ, folder, Selection(containing=Search(("",), "fixed")))
        forget_folders(call, folder)


def _move_entry(call: Call, source: str, destination: str, arrivals: list[str]) -> None:
    origins = call.places(source, follow=False)
    if (
        arrivals
        and origins
        and origins[0] in call.overlay.moves.get(arrivals[0], ())
        and call.was_moved_away(origins[0])
    ):
        return  # the same move, seen again in a loop
    is_put_back = _is_put_back(call, origins, arrivals)
    _depart(call, source, destination, [source], bool(origins and arrivals))
    if is_put_back:
        call.touch(Kind.WRITE, destination)
        return
    _arrive(call, source, destination)
    for origin in origins:
        _carry_links(call, origin, destination)
        for arrival in arrivals:
            call.overlay.moved(origin, arrival)


def _move_results(call: Call, source: str, search: Found, destination: str, arrivals: list[str]) -> None:
    found = results(call, search)
    ending = destination[1:] if destination[:1] == source and is_known(destination[1:]) else None
    _depart(call, source, destination, found, bool(arrivals) or ending is not None)
    _arrive(call, source, destination)
    into_folder = call.is_folder(destination) and not call.has("-T")
    if arrivals and not _keeps_old(call):
        _collide(call, source, found, into_folder)
    for arrival in arrivals:
        call.overlay.moved(search.root, arrival)
        if into_folder:
            for path in found:
                call.overlay.moved(path, f"{arrival}/{os.path.basename(path)}")
    if ending:
        for path in found:
            call.touch(Kind.WRITE, f"{path}{ending}")
            call.overlay.moved(path, f"{path}{ending}")


def _is_put_back(call: Call, origins: list[str], arrivals: list[str]) -> bool:
    """Whether all that can stand at the source is what the command moved there from the destination."""
    is_return = len(origins) == 2 and origins[1:] == arrivals and arrivals[0] not in call.overlay.moves
    return is_return and not call.host.exists(origins[0])


def _collide(call: Call, source: str, found: list[str], into_folder: bool) -> None:
    """The results of a search replace each other where they are moved to the same name."""
    if not into_folder:
        call.touch(Kind.DELETE, source)
        return
    by_name: dict[str, list[str]] = {}
    for path in found:
        by_name.setdefault(os.path.basename(path), []).append(path)
    call.use("delete", *(path for paths in by_name.values() if len(paths) > 1 for path in paths))


def _link(call: Call) -> None:
    quiet_unless_verbose(call)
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


def _install(call: Call) -> None:
    check_mode(call, call.value("-m") or "")
    if call.has("-d"):
        call.use("write", *call.operands)
        return
    for source, destination in destinations(call):
        call.touch(Kind.READ, source)
        _arrive(call, source, destination)


_BACKUP = OptionList(
    flags="-b --backup=? -T|--no-target-directory -v|--verbose",
    options={"-t|--target-directory": "own"},
)

command(
    "cp",
    include=[_BACKUP],
    flags="-a|--archive -r|-R|--recursive -f|--force -i|--interactive -n|--no-clobber -u --update=? -p --preserve=? "
    "--no-preserve= -L|--dereference -P|--no-dereference -d -H -c -X -x|--one-file-system --parents --reflink=? "
    "--sparse= --remove-destination --strip-trailing-slashes",
    operands="own*",
    syntax="getopt",
    help="--help --version",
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
    include=[_BACKUP],
    flags="-f|--force -i|--interactive -n|--no-clobber -u --update=? --strip-trailing-slashes -h|--no-dereference",
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=move,
    examples={"mv a docs": "move a, replace docs/a", "mv a /dev/null": "delete a, replace /dev/null"},
)
command(
    "ln",
    include=[_BACKUP],
    flags="-s|--symbolic -f|--force -i|--interactive -n|-h|--no-dereference -r|--relative",
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_link,
    examples={
        "ln -s ../README.md docs/b": "write docs/b, move docs/b, list README.md",
        "ln a b": "read a, write a, write b, move b",
    },
)
command(
    "install",
    include=[_BACKUP],
    flags="-cD -C|--compare -d|--directory -p|--preserve-timestamps",
    options={
        "-m|--mode": "own",
        "-o|--owner": "text, adds privilege",
        "-g|--group": "text, adds privilege",
    },
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_install,
    examples={"install -m 755 a b": "read a, replace b", "install -d a b": "write a, write b"},
)
