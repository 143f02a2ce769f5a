"""Reads the patch format of `apply_patch`, which several agents have as a tool and Codex also has as a program.

*** Begin Patch
*** Update File: old.py
*** Move to: new.py
@@
-removed
+added
*** Delete File: other.py
*** End Patch
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

# Codex trims a line before it looks for a header. A line of context that looks like one counts too, which is safe.
_HEADER = re.compile(r"[\s\ufeff]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)", re.DOTALL)
_FRAME = re.compile(r"\s*(\*\*\* (Begin Patch|End Patch|End of File)|<<['\"]?EOF['\"]?|EOF)?\s*")
_PADDING = re.compile(r"^[\s\ufeff]+|(?<![\s\ufeff])[\s\ufeff]+$")


@dataclass
class FileChange:
    verb: str  # "Add", "Update" or "Delete". Adding a file that exists overwrites it.
    path: str
    destination: str = ""
    removed: list[str] = field(default_factory=list)
    keeps_text: bool = False  # it adds a line that is not blank, or has one as context


@dataclass
class Patch:
    changes: list[FileChange] = field(default_factory=list)
    is_understood: bool = True  # otherwise it may do more than `changes`


def read_patch(text: str) -> Patch:
    patch = Patch()
    for line in text.split("\n"):
        current = patch.changes[-1] if patch.changes else None
        header = _HEADER.fullmatch(line)
        if header and (path := _PADDING.sub("", header[2])):
            if header[1] != "Move to":
                patch.changes.append(FileChange(header[1].split()[0], path))
            elif current and not current.destination:
                current.destination = path
            else:
                patch.changes.append(FileChange("Add", path))
                patch.is_understood = False
        elif current and line.startswith("-"):
            current.removed.append(line[1:])
        elif current and line.startswith(("+", " ")) and not _FRAME.fullmatch(line):
            current.keeps_text = current.keeps_text or bool(line[1:].strip())
        elif not (_FRAME.fullmatch(line) or (current and line.startswith("@@"))):
            patch.is_understood = False
    patch.is_understood = patch.is_understood and bool(patch.changes)
    return patch
