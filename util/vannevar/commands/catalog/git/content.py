"""The git subcommands that print, search and list files."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands.catalog.files.search import MATCHING_OPTIONS, Dialect, search_for
from vannevar.commands.catalog.git.basics import is_exclusion, pathspec_scope, tracked_files
from vannevar.commands.catalog.git.history import judge_operands
from vannevar.commands.catalog.git.secrets import read_any_secret, read_blobs, read_shown_secrets, tracked_secrets
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import NO_LINES, Kind, Selection
from vannevar.shell.values import Stream, is_known


def _read_operands(call: Call) -> None:
    judge_operands(call, call.operands, Kind.READ)


def _print_object(call: Call) -> None:
    if not call.has("-t", "-s", "-e"):
        _read_operands(call)
        read_blobs(call, call.operands)


def _read_dropped_secrets(call: Call, revisions: Sequence[str], paths: Sequence[str]) -> None:
    """A commit may hold a secret that the work tree no longer does, or not with that content."""
    read_blobs(call, revisions)
    for revision in revisions:
        if is_known(revision) and ":" not in revision:
            read_shown_secrets(call, "diff", [revision], paths)
        else:
            read_any_secret(call)


def _grep(call: Call) -> None:
    words = call.operands if call.has("-e", "-f") else call.operands[1:]
    patterns = call.values("-e") or call.operands[:1]
    before, _ = call.around_dashes()
    revisions = [
        word for word in words if word in before and not call.exists(word) and not re.search("[*?]|^:[!^(]", word)
    ]
    is_indirect = (
        bool(revisions)
        or call.has("--cached", "-v", "-f", "--not")
        or [call.has("-F"), call.has("-E", "--perl-regexp"), call.has("-G")].count(True) > 1
    )
    dialect: Dialect = "fixed" if call.has("-F") else "extended" if call.has("-E", "--perl-regexp") else "basic"
    search = search_for(call, patterns, dialect, call.has("-i"), is_indirect)
    selection = Selection(only="files", among="tracked", containing=search)
    if call.has("--no-index", "--untracked"):
        selection = selection._replace(among="all" if call.has("--no-index") else "unignored")
    paths = [word for word in words if word not in revisions]
    scopes = [pathspec_scope(call, path, selection) for path in paths if not is_exclusion(path)] or [(".", selection)]
    is_quiet = call.has("-l", "-L", "--count", "-q", "--name-only")
    judge_operands(call, revisions, Kind.READ)
    _read_dropped_secrets(call, () if is_quiet else revisions, paths)
    for folder, narrowed in scopes:
        call.touch(Kind.READ, folder, narrowed._replace(containing=NO_LINES) if is_quiet else narrowed)
    if call.has("-l") and not revisions and not call.has("--full-name", "-L"):
        call.output = Stream(tuple(call.found(folder, narrowed) for folder, narrowed in scopes))


def _list_files(call: Call) -> None:
    is_untracked = call.has("-o", "-k")
    is_unignored = call.has("--exclude-standard") and not call.has("-i", "-k")
    selection = tracked_files(call)
    if is_untracked and selection.among != "all":
        selection = selection._replace(among="unignored" if is_unignored else "all")
    scopes = [pathspec_scope(call, word, selection) for word in call.operands or ["."]]
    call.use("list", *(folder for folder, _ in scopes))
    if not call.has("-s", "-t", "-v", "-u", "--eol", "--format", "--full-name", "--directory"):
        call.output = Stream(tuple(call.found(folder, narrowed) for folder, narrowed in scopes))


def _archive(call: Call) -> None:
    call.use("read", *tracked_secrets(call, call.operands[1:]))
    _read_dropped_secrets(call, call.operands[:1], call.operands[1:])


command(
    "git blame|annotate",
    Kind.GIT_READ,
    flags="-L= -bltpcfnsewk -M=? -C=? --root --porcelain --line-porcelain --incremental --date= --show-name "
    "--show-number --show-email --abbrev=? --since= --first-parent --reverse --ignore-rev= --color-lines "
    "--color-by-age --minimal --no-progress --show-stats --[no-]progress --score-debug",
    options={
        "--ignore-revs-file": "read",
        "--contents": "read",
    },
    operands="own*",
    then=_read_operands,
    examples={"git blame -L1,5 src/app.py": "git-read, read src/app.py"},
)
command(
    "git cat-file",
    Kind.GIT_READ,
    flags="-ptse --batch-check=? --batch-all-objects",
    operands="own*",
    then=_print_object,
    examples={"git cat-file -p HEAD:.env": "git-read, read .env"},
)
command(
    "git grep",
    Kind.GIT_READ,
    include=[MATCHING_OPTIONS],
    flags="-E|--extended-regexp -G|--basic-regexp -P|--perl-regexp -IhzrpW -NUM --name-only --cached "
    "-L|--files-without-match --untracked --no-index --recurse-submodules --full-name --max-depth= --column "
    "--color=? --no-color --break --heading --show-function --function-context --and --or --not --all-match "
    "--threads= --exclude-standard --no-textconv --[no-]recursive",
    options={"-O|--open-files-in-pager": "program?, adds unknown"},
    operands="own*",
    then=_grep,
    examples={"git grep -n x -- src": "git-read, read src/**", "git grep -Ocat x": "git-read, read ./**, unknown"},
)
command(
    "git ls-files",
    Kind.GIT_READ,
    flags="-c|--cached -d|--deleted -m|--modified -o|--others -i|--ignored -s|--stage -u|--unmerged -k|--killed "
    "-fztv --directory --no-empty-directory --eol --exclude-standard -x|--exclude= --error-unmatch --full-name "
    "--recurse-submodules --deduplicate --abbrev=? --format= --with-tree= --sparse --empty-directory --resolve-undo "
    "--debug",
    options={"-X|--exclude-from": "read"},
    operands="own*",
    then=_list_files,
    examples={"git ls-files 'src/*.py' | xargs cat": "git-read, list src, read src/**"},
)
command(
    "git archive",
    Kind.GIT_READ,
    flags="--format= -l|--list -v|--verbose --prefix= -NUM --worktree-attributes",
    options={
        "-o|--output": "write",
        "--add-file": "read",
    },
    operands="own*",
    then=_archive,
    examples={"git archive -o /tmp/a.tar HEAD": "git-read, write /tmp/a.tar"},
)
