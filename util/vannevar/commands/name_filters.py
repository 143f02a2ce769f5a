"""The file filters of search tools, as globs for names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from vannevar.shell.values import is_known

_TYPE_ENDINGS = {
    "py|python": "py pyi",
    "ts|typescript": "ts tsx cts mts",
    "js": "js jsx vue cjs mjs",
    "rust": "rs",
    "go": "go",
    "java": "java jsp jspx properties",
    "kotlin": "kt kts",
    "swift": "swift",
    "cs|csharp": "cs",
    "css": "css scss",
    "md|markdown": "markdown md mdown mdwn mkd mkdn mdx",
}
_TYPES = {name: endings.split() for names, endings in _TYPE_ENDINGS.items() for name in names.split("|")}


def type_names(file_type: str) -> tuple[str, ...]:
    """The names that one of ripgrep's file types covers; none, so any name, for a type that is not listed."""
    return tuple(f"*.{ending}" for ending in _TYPES.get(file_type, ()))


def plain_names(globs: Iterable[str]) -> tuple[str, ...]:
    """Globs for whole paths, reduced to ones for names; none, so any name, if one of them cannot be."""
    names: list[str] = []
    for glob in globs:
        name = os.path.basename(glob)
        braces = re.fullmatch(r"([^{}]*)\{([^{}]*)\}([^{}]*)", name)
        names += [name, *(braces[1] + arm + braces[3] for arm in braces[2].split(","))] if braces else [name]
        if (
            not name
            or not is_known(glob)
            or (not braces and re.search("[{}]", glob))
            or re.search(r"[!^]|,(?![^{]*})", glob)
        ):
            return ()
    return tuple(names)
