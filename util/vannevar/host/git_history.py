"""What git knows about commits."""

from __future__ import annotations

import os
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from vannevar.host.git import Repository, may_be_secret
from vannevar.host.git_process import NoSuchRevision
from vannevar.host.secrets import is_credential, is_judged_by_content, is_secret

# Looking for renames would be slower, and would hide the old name of a file whose old lines are shown.
_NAMES = ("--name-only", "-z", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-relative", "--ignore-submodules")
_BATCH_CHARACTERS = 160_000  # about 2,000 commits
_MOST_REMEMBERED = 2048


class _Found(NamedTuple):
    suspects: frozenset[str] = frozenset()  # the files that may be secrets, by their names
    holders: frozenset[str] = frozenset()  # those judged by content whose changes show a credential


_changes: dict[bytes, _Found] = {}  # by a digest of a batch of commits and their parents
_histories: dict[Hashable, tuple[frozenset[str], _Found]] = {}  # each with the commits that it starts from


def is_revision(repository: Repository, name: str) -> bool:
    return bool(repository.run("rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"))


def is_remote_branch(repository: Repository, name: str) -> bool:
    return bool(repository.run("rev-parse", f"--remotes=*/{name}"))


def commit_printed(repository: Repository, *arguments: str) -> str | None:
    """The one hash that `git rev-parse` or `git merge-base` prints, if it does."""
    output = repository.run(*arguments, may_fail=True).strip()
    return output if re.fullmatch("[0-9a-f]{40,64}", output) else None


def has_blob(repository: Repository, names: Sequence[str]) -> bool:
    """Whether any of these names a file's content, not a commit."""
    return "blob" in repository.run("cat-file", "--batch-check=%(objecttype)", stdin=_lines(names)).split("\n")


def files_shown(repository: Repository, subcommand: str, arguments: Sequence[str], cwd: str) -> set[str] | None:
    """The files that `git diff`, `git show` or `git log` covers; None if git cannot find one of its revisions."""
    unformatted = () if subcommand == "diff" else ("--format=", "--root")
    try:
        output = repository.run(subcommand, *_NAMES, *unformatted, *arguments, cwd=cwd)
    except NoSuchRevision:
        return None
    return set(repository.absolute(name.strip("\n") for name in set(output.split("\0")) if name))


def prints_credential(repository: Repository, subcommand: str, arguments: Sequence[str], cwd: str) -> bool:
    """Whether the output of `git diff`, `git show` or `git log -p` holds one."""
    plain = ("-p", "--no-color", "--no-ext-diff", "--no-textconv", *(() if subcommand == "diff" else ("--format=",)))
    return is_credential(os.fsencode(repository.run(subcommand, *plain, *arguments, cwd=cwd, may_fail=True)))


def secrets_ever_held(repository: Repository, tips: Sequence[str]) -> set[str]:
    """The secrets in the history of these commits. What is learned outlasts a decision that runs out of time."""
    return set(filter(is_secret, repository.absolute(_history(repository, tips).suspects)))


def credentials_ever_held(repository: Repository, tips: Sequence[str]) -> set[str]:
    """Files such as `.npmrc` that held a credential at some point in that history, and do not now."""
    return {path for path in repository.absolute(_history(repository, tips).holders) if not is_secret(path)}


def _history(repository: Repository, tips: Sequence[str]) -> _Found:
    """Only the commits that have come since the last call are read."""
    commits = frozenset(repository.run("rev-list", "--no-walk", *tips, "--", may_fail=True).split())
    question = (repository.root, tuple(tips), repository.shallow_ends)
    known, found = _histories.get(question, (frozenset(), _Found()))
    if known != commits:
        if known and _commits(repository, known, without=commits, most=1) != "":  # some are no longer part of it
            known, found = frozenset(), _Found()
        for batch in _batches(_commits(repository, commits, without=known) or ""):
            more = _changed_by(repository, batch)
            found = _Found(found.suspects | more.suspects, found.holders | more.holders)
        if len(_histories) >= _MOST_REMEMBERED:
            _histories.clear()
        _histories[question] = commits, found
    return found


def _commits(repository: Repository, tips: Iterable[str], without: Iterable[str], most: int = -1) -> str | None:
    """A line for each commit, with its parents, oldest first. None if one of those named has been pruned."""
    asked = _lines([*sorted(tips), *(f"^{commit}" for commit in sorted(without))])
    try:
        return repository.run("rev-list", "--parents", "--reverse", f"--max-count={most}", "--stdin", stdin=asked)
    except NoSuchRevision:
        return None


def _batches(lines: str) -> Iterator[bytes]:
    start = 0
    while start < len(lines):
        end = lines.find("\n", start + _BATCH_CHARACTERS) + 1 or len(lines)
        yield lines[start:end].encode()
        start = end


def _changed_by(repository: Repository, commits: bytes) -> _Found:
    import hashlib

    key = hashlib.sha256(commits).digest()
    if key not in _changes:
        # With -c a merge lists only what it took from no parent. The rest is listed where it was made.
        compare = ("diff-tree", "--stdin", "-r", "-c", "--root", "--no-commit-id")
        suspects = frozenset(filter(may_be_secret, set(repository.names(*compare, *_NAMES, stdin=commits))))
        patch = (*compare, "-p", "--no-ext-diff", "--no-textconv", "--")
        holders = frozenset(
            name
            for name in filter(is_judged_by_content, suspects)
            if is_credential(os.fsencode(repository.run(*patch, f":(literal){name}", stdin=commits)))
        )
        if len(_changes) >= _MOST_REMEMBERED:
            _changes.clear()
        _changes[key] = _Found(suspects, holders)
    return _changes[key]


def files_added_by(repository: Repository, revision: str) -> set[str] | None:
    """The files that HEAD lacks and this commit has; None if git cannot find both."""
    try:
        added = repository.names("diff-tree", "-r", "--diff-filter=A", *_NAMES, "HEAD", f"{revision}^{{commit}}", "--")
    except NoSuchRevision:
        return None
    return set(repository.absolute(added))


def files_added_by_any(repository: Repository, revisions: Sequence[str]) -> set[str]:
    """The files that HEAD lacks and any of these commits has. Each is an argument of `rev-parse`."""
    head, *commits = repository.run("rev-parse", "--revs-only", "HEAD", *revisions, may_fail=True).split() or [""]
    pairs = [f"{commit} {head}" for commit in {commit.lstrip("^") for commit in commits} - {head}]
    options = ("--stdin", "-r", "--no-commit-id", "--diff-filter=A", *_NAMES)
    return set(repository.absolute(repository.names("diff-tree", *options, stdin=_lines(pairs)) if pairs else ()))


def _lines(texts: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(text) + b"\n" for text in texts)
