"""The git subcommands that show history and changes."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from vannevar.commands.catalog.git.basics import (
    is_exclusion,
    pathspec_scope,
    repository,
    revisions_and_paths,
    top_folder,
    tracked_files,
)
from vannevar.commands.catalog.git.secrets import read_any_secret, read_blobs, read_old_version, read_shown_secrets
from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.host.secrets import is_secret
from vannevar.model.effects import Kind
from vannevar.shell.values import NAME, NUMBER, WORD, Stream, is_found, is_known, is_unbounded

_PATCH = """--patch -U --cc --word-diff --color-words --binary -W --patch-with-stat --patch-with-raw -L --check
    --diff-merges --word-diff-regex --remerge-diff --dd""".split()
_SUMMARY = """--stat --shortstat --numstat --name-only --name-status -s --quiet --raw --dirstat --dirstat-by-file
    --summary --compact-summary""".split()
_SETS_OF_COMMITS = ("--all", "--branches", "--tags", "--remotes", "--reflog", "-g")
# Git is given these when it lists the files in a patch. Any other option can only make the patch cover less.
_SELECTING = frozenset(_SETS_OF_COMMITS).union(
    """--cached --merge-base -m --cc --first-parent --boundary --follow --full-history --simplify-merges --sparse
    --ancestry-path --show-pulls --simplify-by-decoration --merges --no-merges --since --until --author --committer
    --grep --all-match --invert-grep -i -E -F --perl-regexp --basic-regexp --mailmap --no-mailmap --use-mailmap
    --topo-order --date-order --author-date-order""".split()
)
_COUNTING = ("--max-count", "-NUM", "--skip")
# With any further option, the first few commits may be other ones.
_KEEP_THE_COUNT = _SELECTING.union(
    _COUNTING,
    _PATCH,
    _SUMMARY,
    """--oneline --format --pretty --date --decorate --no-decorate --color --no-color --abbrev-commit --reverse -M -w
    --no-ext-diff --no-renames""".split(),
)
# What these bring into a patch is not worked out: any commit may be in it, and any file.
_WIDENING = (
    "--remerge-diff",
    "--dd",
    "--not",
    "--glob",
    "--diff-merges",
    "--merge",
    "--find-copies-harder",
    "--full-diff",
)

DIFF_OPTIONS = OptionList(
    flags="-p|-u|--patch -s|--no-patch -U|--unified=? --raw --patch-with-stat --stat=? --stat-width= --stat-count= "
    "--stat-name-width= --stat-graph-width= --compact-summary --numstat --shortstat --dirstat=? --summary -z "
    "--name-only --name-status --submodule=? --color=? --no-color --color-moved=? --color-moved-ws= --word-diff=? "
    "--word-diff-regex= --color-words=? --no-renames --check --ws-error-highlight= --full-index --binary --abbrev=? "
    "-B|--break-rewrites=? -M|--find-renames=? -C|--find-copies=? --find-copies-harder -D|--irreversible-delete -l= "
    "--diff-filter= -S= -G= --find-object= --pickaxe-all --pickaxe-regex -R --relative=? --no-relative -a|--text "
    "--ignore-cr-at-eol --ignore-space-at-eol -b|--ignore-space-change -w|--ignore-all-space --ignore-blank-lines "
    "-I|--ignore-matching-lines= --inter-hunk-context= -W|--function-context --exit-code --quiet --no-ext-diff "
    "--no-textconv --ignore-submodules=? --src-prefix= --dst-prefix= --no-prefix --default-prefix --line-prefix= "
    "--minimal --patience --histogram --diff-algorithm= --anchored= --[no-]indent-heuristic -c|--cc --patch-with-raw "
    "--dirstat-by-file=? --output-indicator-new= --output-indicator-old= --output-indicator-context= "
    "--ita-invisible-in-index --ita-visible-in-index --no-color-moved --textconv --cumulative --[no-]rename-empty "
    "--no-color-moved-ws --skip-to= --rotate-to= --no-function-context",
    options={
        "-O": "read",
        "--output": "write",
        "--ext-diff": "adds unknown",
    },
)
REVISION_OPTIONS = """-n|--max-count= -NUM --skip= --since|--after= --until|--before= --author= --committer= --grep=
    --all-match --invert-grep -i|--regexp-ignore-case -E|--extended-regexp -F|--fixed-strings -P|--perl-regexp
    --basic-regexp --merges --no-merges --min-parents=? --max-parents=? --first-parent --not --all --branches=? --tags=?
    --remotes=? --glob= --exclude= --reflog -g|--walk-reflogs --cherry --cherry-mark --cherry-pick --left-only
    --right-only --left-right --boundary --merge --simplify-by-decoration --full-history --simplify-merges
    --ancestry-path=? --dense --sparse --date-order --author-date-order --topo-order --reverse --no-walk=? --pretty=?
    --format=? --oneline --[no-]abbrev-commit --no-abbrev --encoding= --notes=? --no-notes --show-signature
    --no-show-signature --relative-date --date= --parents --children --graph --source --decorate=? --no-decorate
    --decorate-refs= --decorate-refs-exclude= --follow --[no-]mailmap --use-mailmap --full-diff -m --diff-merges=
    --no-diff-merges --root --count --ignore-missing --show-notes=? --since-as-filter= --show-linear-break=?
    --expand-tabs=? --no-expand-tabs --do-walk --exclude-first-parent-only --no-graph --show-pulls --remove-empty"""


def prints_patch(call: Call, by_default: bool) -> bool:
    return call.has(*_PATCH) or (by_default and not call.has(*_SUMMARY))


def judge_operands(call: Call, words: Sequence[str], kind: Kind) -> None:
    """Each word may be a revision, a path, or `REVISION:PATH`."""
    for word in words:
        if is_found(word) or is_unbounded(word):
            call.touch(kind, word)
        elif is_exclusion(word):
            continue
        elif (in_revision := re.fullmatch(r"(?::[0-3]|[^:]*):(.+)", word)) and not word.startswith(":("):
            path = (
                in_revision[1] if in_revision[1].startswith(("./", "../")) else f"{top_folder(call)}/{in_revision[1]}"
            )
            if not is_known(in_revision[1]) or is_secret(call.absolute(path)) or path.endswith("/.git/config"):
                call.touch(Kind.READ, path)
            elif kind is Kind.READ:
                read_old_version(call, word)
        elif is_known(word) and (word.startswith(("/", "../")) or call.exists(word) or is_secret(call.absolute(word))):
            call.touch(kind, word)


def read_patch(call: Call, subcommand: str, revisions: Sequence[str], paths: Sequence[str]) -> None:
    given = [given for given in call.match.given if given.option is call.match.command.table.get(given.option.names[0])]
    is_counted = all(not _KEEP_THE_COUNT.isdisjoint(option.names) for option, _ in given)
    passed = _SELECTING.union(_COUNTING if is_counted else ())
    options = [
        "=".join(("--max-count" if option.names == ("-NUM",) else option.names[-1], *values))
        for option, values in given
        if not passed.isdisjoint(option.names)
    ]
    if subcommand == "show" and call.has(*_COUNTING) and not is_counted:  # a count makes it walk the history
        subcommand = "log"
    if "diff" in call.values("--submodule"):
        call.unknown("shows the changes in submodules")
    is_wide = call.has(*_WIDENING) or (subcommand == "diff" and call.has(*_SETS_OF_COMMITS))
    if is_wide or not "".join(options).isascii():  # git is asked in the C locale, where such a pattern may match less
        read_any_secret(call)
    else:
        read_shown_secrets(call, subcommand, revisions, paths, options)


def _changed_names(call: Call) -> None:
    is_names_alone = call.has("--name-only") and not call.has("--relative", "--no-index", "--line-prefix")
    if is_names_alone and call.places(".") == [top_folder(call)]:
        # Only after `--` is a word surely a pathspec.
        files, named = tracked_files(call), [word for word in call.around_dashes()[1] if not is_exclusion(word)]
        scopes = [pathspec_scope(call, word, files) for word in named] or [(".", files)]
        call.output = Stream(tuple(call.found(folder, narrowed) for folder, narrowed in scopes))


def _diff(call: Call) -> None:
    prints_content = prints_patch(call, by_default=True)
    kind = Kind.READ if prints_content else Kind.LIST
    found = repository(call)
    # Given a path outside the work tree, git compares the two paths as plain files.
    places = [place for word in call.operands for place in call.places(word)]
    is_beyond_git = not found or any(not f"{place}/".startswith(found.root + "/") for place in places)
    if call.has("--no-index") or (is_beyond_git and len(call.operands) == 2):
        for path in call.operands:
            call.touch(kind, path, TREE)
    judge_operands(call, call.operands, kind)
    if prints_content and not call.has("--no-index"):
        read_patch(call, "diff", *revisions_and_paths(call))
    _changed_names(call)


def _log(call: Call) -> None:
    is_show = call.match.subcommands[0] == "show"
    prints_content = prints_patch(call, by_default=is_show)
    judge_operands(call, call.operands, Kind.READ if prints_content else Kind.LIST)
    judge_operands(call, [lines.rpartition(":")[2] for lines in call.values("-L")], Kind.READ)
    revisions, paths = revisions_and_paths(call)
    commits = [word for word in revisions if ":" not in word or word.startswith(":/") or "{" in word]
    if prints_content and not call.has("-L") and (commits or not revisions or call.has(*_SETS_OF_COMMITS, *_WIDENING)):
        read_patch(call, "show" if is_show else "log", commits, paths)
    elif is_show and not paths:  # no option stops it from printing a blob
        read_blobs(call, list(filter(is_known, commits)))
    formats = [re.sub("^t?format:", "", text) for text in call.values("--format", "--pretty")]
    if formats in (["%H"], ["%h"]) and not prints_content and not call.has(*_SUMMARY, "--graph", "--oneline", "-z"):
        call.output = Stream((NAME,))


def _compare(call: Call) -> None:
    subcommand = call.match.subcommands[0]
    revisions, paths = revisions_and_paths(call)
    if subcommand == "range-diff" or (subcommand == "diff-tree" and len(revisions) != 1 and call.has(*_PATCH)):
        read_any_secret(call)
    elif call.has(*_PATCH):
        read_patch(call, "show" if subcommand == "diff-tree" else "diff", revisions, paths)


def _format_patches(call: Call) -> None:
    revisions, paths = revisions_and_paths(call)
    if len(revisions) == 1 and ".." not in revisions[0] and not call.has("-NUM", "--root"):
        revisions = [f"{revisions[0]}..HEAD"]
    counts = [f"--max-count={count}" for count in call.values("-NUM") if count.isascii()]
    read_shown_secrets(call, "log", revisions, paths, ["--no-merges", *counts])
    if not call.has("--stdout", "-o"):
        call.touch(Kind.WRITE, os.curdir)


def _list_commits(call: Call) -> None:
    judge_operands(call, call.operands, Kind.LIST)
    if call.has("--count"):
        call.output = Stream.line(f"{NUMBER}\t{NUMBER}" if call.has("--left-right") else NUMBER)
    elif not call.has("--format", "--pretty", "--oneline", "--objects", "--graph", "--boundary", "--parents"):
        call.output = Stream((WORD,))


command(
    "git diff",
    Kind.GIT_READ,
    include=[DIFF_OPTIONS],
    flags="--cached|--staged --no-index --merge-base -1|--base -2|--ours -3|--theirs --oneline",
    operands="own*",
    then=_diff,
    examples={
        "git diff HEAD~1 -- src/app.py": "git-read, read src/app.py",
        "git diff --stat .env": "git-read, list .env",
        "git diff --no-index src docs": "git-read, read src/**, read docs/**, read src, read docs",
        "git diff --name-only | xargs wc -l": "git-read, read ./**",
    },
)
command(
    "git log|show|whatchanged",
    Kind.GIT_READ,
    include=[DIFF_OPTIONS],
    flags=f"{REVISION_OPTIONS} -q --no-stat --remerge-diff --dd --combined-all-paths --log-size --clear-decorations "
    "--single-worktree --no-min-parents --no-max-parents --grep-reflog= --no-standard-notes",
    options={"-L": "own"},
    operands="own*",
    then=_log,
    examples={
        "git -C docs log -3 --output=x": "list docs, git-read in docs, write docs/x",
        "git show HEAD:.env": "git-read, read .env",
        "git show HEAD:src/app.py": "git-read",
        "git log -L1,5:.env": "git-read, read .env",
    },
)
command(
    "git diff-tree|diff-index|diff-files|range-diff",
    Kind.GIT_READ,
    include=[DIFF_OPTIONS],
    flags="-rtmq --no-commit-id --root --cached --pretty=? --format=? --creation-factor=",
    operands="own*",
    then=_compare,
    examples={"git diff-tree --no-commit-id --name-only -r HEAD": "git-read"},
)
command(
    "git rev-list",
    Kind.GIT_READ,
    flags=f"{REVISION_OPTIONS} --objects --quiet --timestamp --disk-usage=? --no-commit-header --no-object-names "
    "--abbrev=?",
    operands="own*",
    then=_list_commits,
    examples={"git rev-list --count HEAD": "git-read"},
)
command(
    "git shortlog",
    Kind.GIT_READ,
    flags=f"{REVISION_OPTIONS} -n|--numbered -s|--summary -e|--email -c -w=? --group=",
    operands="text*",
)
command(
    "git format-patch",
    Kind.GIT_READ,
    flags="-NUM --stdout -n|--numbered -N|--no-numbered -k|--keep-subject -s|--signoff --root --cover-letter "
    "--subject-prefix= -v|--reroll-count= --no-stat --binary -q|--quiet --base= --no-signature --no-prefix "
    "-U|--unified=? -M|--find-renames=? --no-renames --full-index --zero-commit --numbered-files --start-number= "
    "--filename-max-length= --rfc=? --no-binary --ignore-if-in-upstream -p --add-header= --to= --cc= --from=? "
    "--in-reply-to= --thread=? --signature= --progress",
    options={"-o|--output-directory": "write"},
    operands="own*",
    then=_format_patches,
    examples={"git format-patch -1": "git-read, write ."},
)
command(
    "git difftool|mergetool",
    Kind.UNKNOWN,
    flags="-y|--no-prompt",
    options={
        "-x|--extcmd": "program",
        "-t|--tool": "program",
    },
    operands="text*",
)
