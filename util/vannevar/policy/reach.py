"""Which of the entries below a folder an effect really reaches."""

from __future__ import annotations

import os

from vannevar.host import Host, read_bytes
from vannevar.host.git import Repository, by_work_tree
from vannevar.host.search import may_match
from vannevar.host.trees import Entry, is_awkward
from vannevar.model.effects import Selection
from vannevar.policy.paths import IN_GIT


def among(host: Host, paths: list[str], selection: Selection) -> list[str]:
    """Those that a command which heeds git's lists would reach."""
    if selection.among == "all":
        return paths
    passed_over: set[str] = set()
    for root, group in by_work_tree(host, paths).items():
        if root is None:
            continue
        passed_over.update(filter(IN_GIT.search, group))
        repository, listed = Repository(host, root), [path for path in group if path not in passed_over]
        if selection.among == "tracked":
            passed_over |= set(listed) - repository.tracked(listed)
        else:
            passed_over |= repository.ignored(listed)
    return [path for path in paths if path not in passed_over]


def may_hold_a_match(entry: Entry, selection: Selection) -> bool:
    if selection.containing is None or entry.type != "file" or selection.suffix:
        return True
    if selection.reparsed and is_awkward(os.path.basename(entry.path)):
        return True
    try:
        # Dropping NULs lets UTF-16 text match too.
        return may_match(selection.containing, read_bytes(entry.path).decode(errors="replace").replace("\0", ""))
    except OSError:
        return bool(selection.containing.patterns)
