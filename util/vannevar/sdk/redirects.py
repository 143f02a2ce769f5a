"""Gives a write outside the allowed places a file in one folder instead, and remembers where each went."""

from __future__ import annotations

import itertools
import os
import threading
from collections.abc import Callable, Mapping
from typing import Any

from vannevar.clients.claude.tools import PATH_FIELDS
from vannevar.host import is_within
from vannevar.model.effects import Kind
from vannevar.model.rules import Rule
from vannevar.model.verdict import Finding, Verdict


def with_path(tool_name: str, tool_input: Mapping[str, Any], path: str) -> dict[str, Any]:
    return {**tool_input, PATH_FIELDS[tool_name]: path}


class Redirects:
    def __init__(self, folder: str) -> None:
        self.folder = os.path.realpath(folder)
        self._targets: dict[str, str] = {}
        self._lock = threading.Lock()

    def redirect(
        self, tool_name: str, verdict: Verdict, decide_at: Callable[[str], Verdict]
    ) -> tuple[str, Verdict] | None:
        """The file that this call should use instead, with the verdict on the call so rewritten."""
        paths = {finding.path for finding in verdict.effects}
        if tool_name not in PATH_FIELDS or verdict.decision == "deny" or len(paths) != 1 or not (path := paths.pop()):
            return None
        with self._lock:
            target = self._targets.get(path)
            if tool_name == "Write" and all(map(_is_outside_write, verdict.effects)):
                target = target or self._free_name(os.path.basename(path))
            elif target is None or not os.path.lexists(target):
                return None
            again = decide_at(target)
            if again.decision != "allow" or not all(is_within(e.path or "", self.folder) for e in again.effects):
                return None
            self._targets[path] = target
        return target, again

    def _free_name(self, name: str) -> str:
        """A name that neither a file nor an earlier redirect has, even on a disk that ignores letter case."""
        stem, extension = os.path.splitext(name)
        taken = {target.casefold() for target in self._targets.values()}
        names = itertools.chain([name], (f"{stem}-{number}{extension}" for number in itertools.count(2)))
        paths = (os.path.join(self.folder, name) for name in names)
        return next(path for path in paths if path.casefold() not in taken and not os.path.lexists(path))


def _is_outside_write(finding: Finding) -> bool:
    return finding.kind == Kind.WRITE and finding.rule_id in (Rule.OUTSIDE, Rule.READ_ONLY)
