"""git itself, and what its subcommands share.

Git's own -c, -C, -p and -P count as given too, so a handler asks for a subcommand's options by their long names.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.host.git import Repository, find_repository
from vannevar.host.git_history import is_revision
from vannevar.model.effects import Kind, Selection
from vannevar.shell.values import is_known

_FILE_EXTENSION = re.compile(r".*\.[A-Za-z]\w{0,9}|(.*/)?(Makefile|Dockerfile|Gemfile|LICENSE|README)")
_PATTERN = re.compile(r"^:|[*?\[\\]")


def repository(call: Call) -> Repository | None:
    """The repository that git would work in, unless it is none of ours to ask."""
    places = call.places(".")
    is_ours = len(places) == 1 and call.host.is_folder(places[0]) and call.area(places[0]) != "other"
    return find_repository(call.host, places[0]) if is_ours else None


def top_folder(call: Call) -> str:
    found = repository(call)
    return found.root if found else "."


def tracked_files(call: Call) -> Selection:
    """The files that git may track by the time this call is reached."""
    selection = Selection(only="files", among="unignored" if call.git.has_staged else "tracked", links="open")
    return selection._replace(among="all") if call.git.has_staged_ignored else selection


def rewrites_tree(call: Call) -> None:
    """Note that any file of the work tree may change."""
    call.overlay.rewritten_trees.update(call.places(top_folder(call)))


def may_name_files(call: Call, word: str) -> bool:
    """Whether git may take a word that could be a revision for a path."""
    if not is_known(word):
        return call.searches.behind(word[:1]) is not None or bool(re.search(r"[./]", word))
    looks_like_one = call.exists(word) or bool(_PATTERN.search(word) or _FILE_EXTENSION.fullmatch(word))
    found = repository(call)
    if word.endswith("/") or not found:
        return looks_like_one or word.endswith("/")
    return looks_like_one and not is_revision(found, word)


def touch_pathspecs(call: Call, kind: Kind, pathspecs: Iterable[str], selection: Selection) -> None:
    for pathspec in pathspecs:
        folder, narrowed = pathspec_scope(call, pathspec, selection)
        if folder:
            call.touch(kind, folder, narrowed)


def pathspec_scope(call: Call, pathspec: str, selection: Selection) -> tuple[str, Selection]:
    """The path that a pathspec stays within, and the entries that it may select there."""
    if is_exclusion(pathspec):
        return ".", selection  # with no other pathspec, it stands for everything else
    if pathspec.startswith(":"):
        return top_folder(call), selection
    if not is_known(pathspec) or not _PATTERN.search(pathspec) or call.exists(pathspec):
        return pathspec, selection
    # Its `*` also matches a slash, so only a fixed ending says anything about a file's name.
    ending = re.search(r"\*(\.\w+)$", pathspec)
    folder = os.path.dirname(_PATTERN.split(pathspec)[0]) or "."
    return top_folder(call) if "/../" in pathspec else folder, selection._replace(
        names=(f"*{ending[1]}",) if ending else ()
    )


def revisions_and_paths(call: Call) -> tuple[list[str], list[str]]:
    """Without `--`, the paths start no later than at the first word that names a file."""
    if call.match.dashes is not None:
        return call.around_dashes()
    at = next((at for at, word in enumerate(call.operands) if call.exists(word)), len(call.operands))
    if any(map(is_pattern, call.operands[:at])):  # a pathspec too, unless git finds a revision in it
        at = len(call.operands)
    return call.operands[:at], call.operands[at:]


def is_pattern(pathspec: str) -> bool:
    return bool(_PATTERN.search(pathspec))


def is_exclusion(pathspec: str) -> bool:
    return bool(re.match(r":[!^]|:\(exclude", pathspec))


command(
    "git",
    flags="-P|--no-pager -p|--paginate --no-optional-locks --no-replace-objects --no-advice --literal-pathspecs "
    "--no-lazy-fetch",
    options={
        "-C": "folder",
        "-c": "git-setting",
        "--git-dir": "text, adds unknown",
        "--work-tree": "text, adds unknown",
        "--config-env": "text, adds unknown",
        "--exec-path": "program?",
        "-v|--version": "becomes machine-read",
    },
    help="--help --version -h -v",
    subcommand_help="--help -h",
    examples={
        "git -C src -c color.ui=never status": "list src, git-read in src",
        "git -c core.fsmonitor=x status": "unknown, git-read",
        "git frobnicate": "unknown",
    },
)
command("git version", Kind.MACHINE_READ, flags="--build-options")
command("git help", Kind.MACHINE_READ, flags="-a|--all -g|--guides", operands="text?")
command("git var", Kind.GIT_READ, options={"-l": "adds secret-read"}, operands="text?")  # -l lists all settings
