"""What the call has done to its git repositories so far, which git itself cannot be asked about yet."""

from __future__ import annotations

from vannevar.host import is_within
from vannevar.host.outputs import is_build_output
from vannevar.model.effects import READING_KINDS, Effect, Kind, Purpose

_LEAVE_REFS_ALONE = frozenset({Kind.READ, Kind.LIST, Kind.WRITE, Kind.GIT_READ, Kind.MACHINE_READ})


class GitState:
    def __init__(self) -> None:
        self.subcommands: set[str] = set()  # those that may have changed a repository
        self.has_staged = False
        self.has_staged_ignored = False
        self.may_ignore_less = False  # what git ignores now, it may no longer
        self.may_have_moved_refs = False
        self.may_have_lost_head = False  # the work tree can no longer be compared with what HEAD holds now
        self.unsaved_trees: set[str] = set()  # folders into which work may have come that git no longer has

    def note(self, effect: Effect) -> None:
        kind, origin = effect.kind, effect.origin
        if kind not in _LEAVE_REFS_ALONE:
            self.may_have_moved_refs = True
        if kind in (Kind.GIT_LOCAL, Kind.GIT_REWRITE):
            self.subcommands.add("".join(origin.head[1:2]))
        if kind is Kind.STAGE:
            self.has_staged = True
            self.has_staged_ignored |= "-f" in origin.options
        is_change = kind not in READING_KINDS and kind is not Kind.STAGE and not effect.guess
        if is_change and (effect.path or "").endswith("/.gitignore"):
            self.may_ignore_less |= effect.purpose is not Purpose.APPEND or "!" in origin.text
        if kind is Kind.DISCARD or "--orphan" in origin.options:
            self.may_have_lost_head = True

    def may_hold_unsaved_work(self, path: str) -> bool:
        return any(is_within(path, tree) and not is_build_output(path[len(tree) :]) for tree in self.unsaved_trees)


def restores_from_git(argv: tuple[str, ...]) -> bool:
    """`git show HEAD:file > file` is `git restore` by other means."""
    return argv[:1] == ("git",) and not {"show", "cat-file"}.isdisjoint(argv) and any(":" in word for word in argv)
