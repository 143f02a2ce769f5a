"""Python searches the working directory and PYTHONPATH before its own library, so a file there can stand in for it."""

from __future__ import annotations

import re
from collections.abc import Collection

from vannevar.commands.engine.call import Call
from vannevar.shell.values import shown

_MODULE_FILE = re.compile(r"(\w+)(\.pyc?|(\.[\w-]+)?\.so)?")
_PRIVATE = re.compile(r"_[a-z]\w*")  # such as _json, which json imports


def check_imports(call: Call, modules: Collection[str], strictly: bool = True) -> None:
    """Record as unknown whatever may be imported in place of one of these modules.

    Unless `strictly`, as for a tool that runs the project's code anyway, only a file of that very name counts.
    """
    for folder in (".", *(entry for value in call.variable("PYTHONPATH") for entry in value.split(":"))):
        places = call.places(folder or ".")
        if not places:
            call.unknown("imports from a folder", call.absolute(folder))
        for place in places:
            is_archive = call.host.exists(place) and not call.host.is_folder(place)
            if strictly and (is_archive or call.overlay.was_changed(f"{place}/*")):
                call.unknown(f"imports from {shown(folder)}, whose content cannot be told")
            elif shadow := _shadow(call, place, modules, strictly):
                call.unknown(f"may import {shown(shadow)} in place of Python's own module")


def _shadow(call: Call, folder: str, modules: Collection[str], private_too: bool) -> str | None:
    names = set(call.overlay.names(folder))
    if call.overlay.revision:
        names.update(module for module in modules if call.overlay.changed_names(f"{folder}/{module}"))
    for name in sorted(names):
        match = _MODULE_FILE.fullmatch(name)
        is_named = match and (match[1] in modules or (private_too and _PRIVATE.fullmatch(match[1])))
        if match and is_named and (match[2] or _is_package(call, f"{folder}/{name}")):
            return name
    return None


def _is_package(call: Call, path: str) -> bool:
    """A folder without `__init__` yields to a module of the same name further along the search path."""
    return any(
        call.overlay.was_changed(f"{place}/__init__.py")
        or any(n.startswith("__init__.") for n in call.overlay.names(place))
        for place in call.places(path)
    )
