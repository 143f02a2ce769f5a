"""The file filters of search tools, as globs for names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from vannevar.shell.values import is_known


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
