"""The client's checks on the paths in a command. No `Bash(...)` rule with a pattern lifts them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from vannevar.clients.claude.native.operands import Access, accesses
from vannevar.clients.claude.native.rules import Behaviour, Rule, Rules
from vannevar.clients.claude.native.syntax import RUN_TIME, Part
from vannevar.clients.claude.native.wrappers import program_of, unwrapped
from vannevar.host import is_within

_PROTECTED = re.compile(
    r"/\.(git|vscode|idea|husky|claude(?!/worktrees/))(/|$)"
    r"|/\.(bashrc|bash_profile|zshrc|zprofile|profile|gitconfig|gitmodules|npmrc|ripgreprc|mcp\.json|claude\.json)$",
    re.IGNORECASE,
)
_BACK_OUT_OF_A_FOLDER = re.compile(r"(^|/)(?!\.\.?/)[^/]+/\.\.(/|$)")
_EMPTY_VARIABLE_ROOT = re.compile(r"""["']?\$\{?\w+\}?["']?/\*?["']?""")


class PathChecks:
    def __init__(self, rules: Rules, home: str, project: str, cwd: str, parts: Sequence[Part]) -> None:
        self._rules = rules
        self._home = home
        self._project = project
        self._cwd = cwd
        self._parts = parts
        self._accesses = [access for part in parts for access in accesses(part)]
        self._destinations = [self.absolute(a.path.value, cwd) for a in self._accesses if a.program == "cd"]
        self._open_folders = [project, *(self.absolute(folder, project) for folder in rules.added_folders)]

    def denial(self) -> tuple[Rule, str] | None:
        """A Read or Edit rule that denies one of the paths, and that path."""
        for access in self._accesses:
            tools = ("Read", "Edit") if access.program in ("cp", "mv") else ("Edit" if access.writes else "Read",)
            for folder in (self._cwd, *self._destinations):
                for tool in tools:
                    if rule := self._rule("deny", tool, self.absolute(access.path.value, folder)):
                        return rule, access.path.raw
        return None

    def dangerous_removal(self) -> str:
        for path in (access.path for access in self._accesses if access.program in ("rm", "rmdir")):
            target = self.absolute(re.sub(r"(^|(?<=/))\*$", ".", path.value), self._cwd)
            is_vital = os.path.dirname(target) == "/" or target == self._home or is_within(self._cwd, target)
            if _EMPTY_VARIABLE_ROOT.fullmatch(path.raw) or (is_vital and RUN_TIME not in target):
                return f"removing {path.raw} always asks"
        return ""

    def protected_write(self) -> str:
        for access in self._accesses:
            if access.writes and is_protected(self.absolute(access.path.value, self._cwd)):
                return f"{access.path.raw} is protected, so writing it always asks"
        return ""

    def objections(self) -> Iterator[str]:
        yield from self._after_cd()
        for words in map(unwrapped, self._parts):
            if program_of(words) in ("cp", "mv") and any(word.value.startswith("-") for word in words):
                yield f"the client does not follow {program_of(words)} with options"
        yield from filter(None, map(self._objection, self._accesses))

    def _after_cd(self) -> Iterator[str]:
        if sum(program_of(unwrapped(part)) == "cd" for part in self._parts) > 1:
            yield "it changes directory more than once"
        if all(folder == self._cwd for folder in self._destinations):
            return
        if any(map(_runs_git, self._parts)):
            yield "it changes directory and runs git"
        if any(access.writes or not access.program for access in self._accesses):
            yield "it changes directory and writes a file, or redirects one"

    def _objection(self, access: Access) -> str:
        written = access.path.value
        is_vague = re.search(rf"[$`{RUN_TIME}]|^~[^/]", written) or _BACK_OUT_OF_A_FOLDER.search(written)
        is_wild = re.search(r"[*?[]", written) and (access.writes or not access.program)
        if is_vague or is_wild or (written.startswith("~") and not access.program):
            return f"the client cannot tell where {access.path.raw} leads"
        path = self.absolute(written, self._cwd)
        if self._rule("allow", "Edit" if access.writes else "Read", path):
            return ""
        if access.writes and not access.program:
            return f"the redirect to {access.path.raw} needs an Edit rule"
        return "" if self.is_open(path) else f"{access.path.raw} is outside the project"

    def is_open(self, path: str) -> bool:
        return any(is_within(path, folder) for folder in self._open_folders)

    def _rule(self, behaviour: Behaviour, tool: str, path: str) -> Rule | None:
        rules = self._rules.for_path(behaviour, tool, path, self._home, self._project)
        return next((rule for rule in rules if rule.pattern.body), None)

    def absolute(self, path: str, folder: str) -> str:
        path = self._home + path[1:] if path == "~" or path.startswith("~/") else path
        return os.path.normpath(os.path.join(folder, path))


def is_protected(path: str) -> bool:
    return _PROTECTED.search(path) is not None


def _runs_git(part: Part) -> bool:
    words = unwrapped(part)
    return program_of(words) == "git" or (program_of(words) == "xargs" and any(word.value == "git" for word in words))
