"""What can be told of the paths that a search yields, and of paths made from them."""

from __future__ import annotations

import os

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.searches import Found
from vannevar.host.trees import Detail, is_awkward, is_named, walk
from vannevar.shell.values import ANY, NAME


def _may_yield_root(call: Call, search: Found) -> bool:
    may_be_selected = search.selection.only != "files" or not call.is_folder(search.root)
    return may_be_selected and is_named(search.selection, os.path.basename(search.root.rstrip("/")))


def results(call: Call, search: Found, detail: Detail = "all") -> list[str]:
    """The real paths that it would yield now, in the places that are ours to look into."""
    roots = [root for root in call.places(search.root) if call.area(root) != "other"]
    paths = [entry.path for root in roots for entry in walk(call.host, root, search.selection, detail)]
    return paths + roots if _may_yield_root(call, search) else paths


def narrowed(call: Call, value: str, names: tuple[str, ...]) -> str:
    """A value, given that the path in it has one of these names."""
    search = call.searches.behind(value)
    if not search or not names or search.selection.names not in ((), ("*",)):
        return value
    return call.searches.hole(search._replace(selection=search.selection._replace(names=names)))


def folder_of(call: Call, value: str) -> str:
    """What `dirname` makes of a result."""
    search = call.searches.behind(value)
    if not search or _may_yield_root(call, search):
        return ANY
    folders = search.selection._replace(names=(), excluded_names=(), only="folders", among="all", containing=None)
    return call.searches.hole(search._replace(selection=folders))


def name_of(call: Call, value: str) -> str:
    """What `basename` makes of a result."""
    search = call.searches.behind(value)
    if not search or _may_yield_root(call, search) or "other" in map(call.area, call.places(search.root)):
        return ANY
    names = map(os.path.basename, results(call, search, "notable"))
    return ANY if any(name[0] == "." or is_awkward(name) for name in names) else NAME
