"""Words that look like a relative path, but that a program may take to mean another place."""

from __future__ import annotations

import re

_URL = re.compile(r"file:|[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"""\$[A-Z_]{2}|\$[{(]|\$env:|%[A-Za-z_]\w{2,}%|\{env:  # a variable, as one tool or another writes it
    |^(\$\w+|[{<]\w+[}>])/  # a folder that the tool has a name for, such as Jest's <rootDir>
    |^~[\w+-]  # another user's home
    |(\$\w+|[{<]\w+[}>])/(.*/)?\.\.(/|$)  # `..` after a name that may stand for any number of folders""",
    re.VERBOSE,
)


def other_meaning(path: str) -> str | None:
    """Why a program may not take this for the file of that name, as a verb phrase."""
    if _URL.match(path):
        return "may open a URL in place of a file"
    if _PLACEHOLDER.search(path):
        return "may itself expand a variable in a path"
    return None
