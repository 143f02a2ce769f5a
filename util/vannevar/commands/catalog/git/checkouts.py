"""The git subcommands that put the files of another commit into the work tree."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence

from vannevar.commands.catalog.git.basics import is_pattern, may_name_files, repository, rewrites_tree
from vannevar.commands.catalog.git.secrets import offers_hunks
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.host import is_within
from vannevar.host.git import Repository
from vannevar.host.git_history import files_added_by, files_added_by_any, files_shown, is_remote_branch, is_revision
from vannevar.host.outputs import is_build_output
from vannevar.model.effects import Effect, Kind, Purpose
from vannevar.shell.values import is_known


def _overwrites_files(call: Call, pathspecs: list[str]) -> None:
    call.effect = None
    spellings = ("--", ".") if call.match.subcommands == ["checkout"] else ("restore",)
    if _are_clean_files(call, pathspecs):
        effect = Effect(Kind.DISCARD, call.origin, "restores files that have no changes to lose", option=spellings)
        call.record(effect._replace(must_be_spelled=True, purpose=Purpose.UNCHANGED))
    else:
        call.does(Kind.DISCARD, "overwrites changes to files", spellings)
    call.does(Kind.GIT_LOCAL)
    call.use("write", *(path for path in pathspecs if is_known(path) and not path.startswith(":") and "*" not in path))


def _are_clean_files(call: Call, paths: list[str]) -> bool:
    """Whether each names one file that is committed or deleted, and still will be when this call is reached."""
    found = repository(call)
    is_plain = not call.match.unlisted and not call.has("--git-dir", "--work-tree", "--pathspec-from-file")
    if not found or not paths or not is_plain or call.variable("GIT_WORK_TREE") or call.git.may_have_lost_head:
        return False
    if any(is_pattern(path) or not is_known(path) or call.was_changed(path) for path in paths):
        return False
    places = [os.path.normpath(os.path.join(call.places(".")[0], path)) for path in paths]
    # Git takes `link/..` by its text, where the disk follows the link.
    if any(call.places(path, follow=False) != [place] for path, place in zip(paths, places)):
        return False
    if any(not is_within(place, found.root) or call.overlay.may_be_rewritten(place) for place in places):
        return False
    absent = [place for place in places if _is_free(call, place)]
    present = [place for place in places if place not in absent]
    return _are_only_missing(call, found, absent) and found.saved_files(present).issuperset(present)


def _are_only_missing(call: Call, found: Repository, places: list[str]) -> bool:
    """Each was deleted with no change staged, or is new in the source. Any other name suggests a misread folder."""
    if not places:
        return True
    states = {path: state for state, path in found.states(places)}
    source = call.value("--source") or ("".join(call.operands[:1]) if call.origin.head[-1] == "checkout" else "")
    is_plain = re.fullmatch(r"\w[\w/~^.-]*", source) and ".." not in source and is_revision(found, source)
    new = set(files_added_by(found, source) or ()) if is_plain else set()
    return all(states[place] in (" D", "D ") if place in states else place in new for place in places)


def _is_free(call: Call, place: str) -> bool:
    """Nothing is there, and no file stands where git would make one of its folders."""
    folder = os.path.dirname(place)
    return call.host.is_absent(place) and (call.host.is_real_folder(folder) or _is_free(call, folder))


def _checkout(call: Call) -> None:
    before, paths = call.around_dashes()
    names_branch = call.has("-b", "-B", "--orphan", "--detach", "-t") or call.match.dashes is not None
    if not names_branch and before:
        paths = before[1:] or [word for word in before if may_name_files(call, word) and not _is_guessed(call, word)]
    if paths or call.has("--ours", "--theirs"):
        _overwrites_files(call, paths)
        rewrites_tree(call)
    else:
        _switch(call)


def _is_guessed(call: Call, word: str) -> bool:
    """Whether a name such as `release/1.x` is no file, but a remote's branch."""
    found = repository(call)
    is_free = is_known(word) and not is_pattern(word) and not call.exists(word) and not call.has("--no-guess")
    return found is not None and is_free and is_remote_branch(found, word)


def _switch(call: Call) -> None:
    if call.operands or not call.has("-b", "--create"):
        rewrites_tree(call)
        brings_in(call, call.operands[:1])


def brings_in(call: Call, revisions: Sequence[str]) -> None:
    """Git stops short of overwriting an untracked file, unless it ignores that file."""
    found = repository(call)
    if not found or not revisions:
        return
    names = ["@{-1}" if revision == "-" else revision for revision in revisions]
    is_one = len(names) == 1 and is_known(names[0]) and ".." not in names[0] and not names[0].startswith("-")
    added = files_added_by(found, names[0]) if is_one else None
    if added is None:
        commits = [word for name in names for word in _commits_meant(name)]
        # rev-parse stops at a name that it cannot find.
        added = files_added_by_any(found, sorted(commits, key=lambda word: not word.startswith("--")))
    _overwrites_ignored(call, found, added)


def _commits_meant(revision: str) -> list[str]:
    if not is_known(revision):
        return ["--branches"]
    # A bare name may stand for a remote's branch.
    return [revision] if ".." in revision else [f"--remotes=*/{revision}", f"{revision}^{{commit}}"]


def _overwrites_ignored(call: Call, found: Repository, paths: Iterable[str]) -> None:
    present = [path for path in paths if call.host.exists(path) and not is_build_output(path[len(found.root) :])]
    for path in sorted(found.ignored(present)):
        call.touch(Kind.REPLACE, path)


def _restore(call: Call) -> None:
    offers_hunks(call)
    if call.has("-W") or not call.has("-S"):
        _overwrites_files(call, call.operands)
        rewrites_tree(call)


def _bisect(call: Call) -> None:
    step, found = call.match.subcommands[-1], repository(call)
    if step in ("log", "terms"):
        return
    rewrites_tree(call)
    if step == "run":
        call.run(call.operands)
    # Any commit may be the next to be checked out.
    ignored = [name for name in found.all_ignored() if not is_build_output(name)] if found else []
    if found and ignored:
        arguments = ["--all", "--full-history", "--", *(f":(literal){name}" for name in ignored)]
        _overwrites_ignored(call, found, files_shown(found, "log", arguments, found.root) or ())


command(
    "git checkout",
    Kind.GIT_LOCAL,
    flags="-b= --orphan= -d|--detach -t|--track=? --no-track --[no-]guess -q|--quiet --[no-]progress -2|--ours "
    "-3|--theirs --ignore-other-worktrees --no-recurse-submodules --no-overwrite-ignore",
    options={
        "-B": "text, adds git-rewrite",
        "-f|--force": "adds discard",
        "-p|--patch": "adds discard",
        "-m|--merge": "adds discard",
        "--conflict": "text, adds discard",
        "--pathspec-from-file": "text, adds discard",
    },
    operands="own*",
    then=_checkout,
    examples={
        "git checkout -b topic main": "git-local",
        "git checkout release/1.2": "git-local",
        "git checkout src": "git-local, discard, write src",
        "git checkout main -- a": "git-local, discard, write a",
    },
)
command(
    "git switch",
    Kind.GIT_LOCAL,
    flags="-c|--create= --orphan= -d|--detach -t|--track=? --no-track --[no-]guess -q|--quiet --[no-]progress "
    "--ignore-other-worktrees --conflict=",
    options={
        "-C|--force-create": "text, adds git-rewrite",
        "-f|--force|--discard-changes": "adds discard",
        "-m|--merge": "adds discard",
    },
    operands="own?",
    then=_switch,
    examples={"git switch -": "git-local", "git switch -f main": "git-local, discard"},
)
command(
    "git restore",
    Kind.GIT_LOCAL,
    flags="-S|--staged -W|--worktree -s|--source= -p|--patch -q|--quiet --ours --theirs -m|--merge --[no-]overlay "
    "--ignore-unmerged",
    operands="own*",
    then=_restore,
    examples={"git restore --staged a": "git-local", "git restore -SW a": "git-local, discard, write a"},
)
command(
    "git bisect",
    subcommand_help="",
)
command(
    "git bisect start|good|bad|old|new|skip|reset|log|terms|run",
    Kind.GIT_LOCAL,
    flags="--no-checkout --first-parent",
    operands="own*",
    options_first=True,
    then=_bisect,
    examples={"git bisect start HEAD v1": "git-local", "git bisect run rm -f a": "git-local, delete a"},
)
