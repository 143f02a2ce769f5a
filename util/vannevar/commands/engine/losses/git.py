"""What a git command takes away without naming the files, so that undo need not know git's syntax."""

from __future__ import annotations

from vannevar.model.effects import Effect, GitLoss, Kind

_STASHING = (("git", "stash"), ("git", "stash", "push"), ("git", "stash", "save"))
_ON_THE_WORK_TREE = frozenset("reset clean checkout restore switch checkout-index read-tree worktree".split())


def git_loss(effect: Effect) -> GitLoss | None:
    head, options = effect.origin.head, effect.origin.options
    if effect.kind is Kind.GIT_LOCAL:
        if head in _STASHING:
            return GitLoss.STASHED
        return GitLoss.RESOLUTIONS if "--abort" in options or "--skip" in options else None
    if effect.kind is not Kind.DISCARD or head[:1] != ("git",):
        return None
    if effect.elsewhere or len(head) < 2 or head[1] not in _ON_THE_WORK_TREE:
        return GitLoss.OTHER
    takes_ignored = head[1] == "worktree" or "-x" in options or "-X" in options
    return GitLoss.IGNORED_TOO if takes_ignored else GitLoss.WORK_TREE
