"""The git subcommands that change the index, the work tree or the current branch."""

from __future__ import annotations

import os
import re

from vannevar.commands.catalog.files.copying import move
from vannevar.commands.catalog.git.basics import (
    is_exclusion,
    is_pattern,
    may_name_files,
    repository,
    rewrites_tree,
    top_folder,
    touch_pathspecs,
    tracked_files,
)
from vannevar.commands.catalog.git.checkouts import brings_in
from vannevar.commands.catalog.git.secrets import offers_hunks, read_tracked_secrets, tracked_secrets
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.host.trees import DEPENDENCY_FOLDERS, walk
from vannevar.model.effects import Kind, Selection

_STRATEGIES = frozenset({"ort", "recursive", "resolve", "octopus", "ours", "subtree"})
_COMMITTING = "-S|--gpg-sign=? --no-gpg-sign --[no-]signoff -e|--edit --no-edit --cleanup= -q|--quiet"
_MERGING = OptionList(
    flags=f"{_COMMITTING} -X|--strategy-option= --[no-]rerere-autoupdate --continue --quit",
    options={
        "--strategy": "own",
        "--abort": "adds discard",
    },
)
MERGE_OPTIONS = OptionList(
    include=[_MERGING],
    flags="--[no-]commit --[no-]ff --ff-only --log=? --no-log --[no-]squash --[no-]stat -n -v|--verbose "
    "--[no-]progress --[no-]autostash --allow-unrelated-histories --verify --no-verify-signatures --[no-]summary "
    "--no-overwrite-ignore",
    options={
        "-s": "own",
        "--no-verify": "adds git-rewrite",
    },
)
_FROM_A_FILE = OptionList(options={"--pathspec-from-file": "text, adds unknown"})


def _stage_tracked_secrets(call: Call) -> None:
    found, secrets = repository(call), tracked_secrets(call, call.operands)
    # Given paths, a commit takes back a file that was removed from the index.
    takes_back = bool(call.operands) and call.match.subcommands == ["commit"]
    if found and secrets:
        for state, path in found.states(secrets):
            if state != "D " or takes_back:
                call.touch(Kind.STAGE, path)


def _add(call: Call) -> None:
    offers_hunks(call)
    if call.has("-n"):
        return
    if call.has("-u", "--patch"):
        _stage_tracked_secrets(call)
        for path in call.operands:
            if not call.is_folder(path) and not is_pattern(path):
                call.touch(Kind.STAGE, path)
    else:
        named = [word for word in call.operands if not is_exclusion(word)] or call.operands
        selection = Selection(among="all" if call.has("-f") else "unignored", excluded_names=_excluded_names(call))
        if call.git.may_ignore_less and not call.has("-f"):
            selection = selection._replace(among="all", excluded_folders=tuple(DEPENDENCY_FOLDERS))
        touch_pathspecs(call, Kind.STAGE, [":/"] if call.has("-A", "-i") and not named else named, selection)


def _excluded_names(call: Call) -> tuple[str, ...]:
    """The names of secrets that pathspecs such as `:!.env.local` leave out, where no other file has that name."""
    names = []
    for word in call.operands:
        path = re.fullmatch(r"(?::[!^]|:\(exclude\))([\w.][\w./-]*)", word)
        found = repository(call) if path and not call.has("--literal-pathspecs") else None
        if path and found:
            name = os.path.basename(path[1])
            namesakes = [entry.path for entry in walk(call.host, found.root, Selection((name,)))]
            if namesakes == [os.path.normpath(f"{call.places('.')[0]}/{path[1]}")]:
                names.append(name)
    return tuple(names)


def _commit(call: Call) -> None:
    offers_hunks(call)
    if call.has("--verbose"):
        read_tracked_secrets(call, only_changed=True)
    if call.has("-a", "--patch") or any(call.is_folder(path) or is_pattern(path) for path in call.operands):
        _stage_tracked_secrets(call)
    for path in call.operands:
        if not is_exclusion(path):
            call.touch(Kind.STAGE, path)


def _reset(call: Call) -> None:
    offers_hunks(call)
    before, paths = call.around_dashes()
    is_of_paths = (
        bool(paths) or len(before) > 1 or (call.match.dashes is None and any(may_name_files(call, w) for w in before))
    )
    if not is_of_paths and before not in ([], ["HEAD"], ["@"]):
        call.effect = Kind.GIT_REWRITE
    if call.has("--hard", "--merge", "--keep"):
        rewrites_tree(call)


def _remove(call: Call) -> None:
    if not call.has("--cached", "-n"):
        touch_pathspecs(call, Kind.DELETE, call.operands, tracked_files(call)._replace(links="skip"))
        # A submodule goes with all that it holds, ignored files too.
        call.use("delete", *(path for path in call.operands if _is_submodule(call, path)))


def _move(call: Call) -> None:
    if not call.has("--dry-run"):
        move(call)


def _is_submodule(call: Call, path: str) -> bool:
    return call.exists(f"{path}/.git") and call.places(path) != [top_folder(call)]


def _clean(call: Call) -> None:
    if not call.has("-n"):
        call.effect = Kind.DISCARD


def merge(call: Call) -> None:
    rewrites_tree(call)
    for strategy in call.values("-s", "--strategy"):
        if strategy not in _STRATEGIES:
            call.use("program", strategy, option=("-s", "--strategy"))


def _merge_commits(call: Call) -> None:
    merge(call)
    if call.match.subcommands == ["revert"]:
        brings_in(call, [word if ".." in word else f"{word}^" for word in call.operands])
    elif not call.has("--continue", "--quit", "--abort"):
        brings_in(call, call.operands or ["@{upstream}"])


command(
    "git add|stage",
    Kind.GIT_LOCAL,
    include=[_FROM_A_FILE],
    flags="-A|--all -u|--update -p|--patch -i|--interactive -f|--force -v|--verbose -N|--intent-to-add "
    "--ignore-errors --ignore-missing --ignore-removal --no-all --renormalize --refresh --sparse --chmod=",
    options={"-n|--dry-run": "becomes git-read"},
    operands="own*",
    then=_add,
    examples={
        "git add a .env": "git-local, stage a, stage .env",
        "git -C src add -A": "list src, git-local in src, stage ./**",
    },
)
command(
    "git commit",
    Kind.GIT_LOCAL,
    include=[_FROM_A_FILE],
    flags=f"{_COMMITTING} -m|--message= -a|--all -p|--patch -s -v|--verbose -C|--reuse-message= -c|--reedit-message= "
    "--fixup= --squash= --author= --date= --reset-author --trailer= --allow-empty --allow-empty-message -o|--only "
    "-i|--include -u|--untracked-files=? --[no-]status --short --long --branch --no-post-rewrite --porcelain "
    "--verify --[no-]ahead-behind -z|--null",
    options={
        "-F|--file": "read",
        "-t|--template": "read",
        "--dry-run": "becomes git-read",
        "--amend": "adds git-rewrite",
        "-n|--no-verify": "adds git-rewrite",
    },
    operands="own*",
    then=_commit,
    examples={"git commit -qam Fix": "git-local", "git commit -nm Fix": "git-local, git-rewrite"},
)
command(
    "git reset",
    Kind.GIT_LOCAL,
    flags="--soft --mixed --keep --[no-]refresh -q|--quiet -p|--patch -N|--intent-to-add",
    options={
        "--hard": "adds discard",
        "--merge": "adds discard",
    },
    operands="own*",
    then=_reset,
    examples={
        "git reset HEAD a": "git-local",
        "git reset src/app.py": "git-local",
        "git reset --soft HEAD~1": "git-rewrite",
        "git reset --hard": "git-local, discard",
    },
)
command(
    "git rm",
    Kind.GIT_LOCAL,
    include=[_FROM_A_FILE],
    flags="-r -f|--force --cached -q|--quiet --ignore-unmatch --sparse",
    options={"-n|--dry-run": "becomes git-read"},
    operands="own*",
    then=_remove,
    examples={"git rm -r src": "git-local, delete src/**", "git rm --cached .env": "git-local"},
)
command(
    "git mv",
    Kind.GIT_LOCAL,
    flags="-f|--force -k -v|--verbose --sparse",
    options={"-n|--dry-run": "becomes git-read"},
    operands="own*",
    then=_move,
    examples={"git mv a b": "git-local, move a, replace b"},
)
command(
    "git clean",
    Kind.GIT_READ,
    flags="-dxX -f|--force -n|--dry-run -q|--quiet -e|--exclude=",
    operands="own*",
    then=_clean,
    examples={"git clean -ndx": "git-read", "git clean -fd -e -n": "discard"},
)
command(
    "git merge",
    Kind.GIT_LOCAL,
    include=[MERGE_OPTIONS],
    flags="-m|--message= --into-name=",
    options={"-F|--file": "read"},
    operands="own*",
    then=_merge_commits,
    examples={"git merge --no-ff -m Merge topic": "git-local", "git merge -s own topic": "git-local, unknown"},
)
command(
    "git cherry-pick|revert",
    Kind.GIT_LOCAL,
    include=[_MERGING],
    flags="-s -n|--no-commit -m|--mainline= -x --ff --allow-empty --allow-empty-message --empty= --reference "
    "--keep-redundant-commits",
    options={"--skip": "adds discard"},
    operands="own*",
    then=_merge_commits,
    examples={"git cherry-pick -x abc123": "git-local", "git revert --abort": "git-local, discard"},
)
command(
    "git rebase",
    Kind.GIT_REWRITE,
    include=[_MERGING],
    flags="--onto= --keep-base -i|--interactive --[no-]autosquash --[no-]autostash --root --no-ff "
    "-r|--rebase-merges=? --[no-]update-refs --[no-]fork-point -f|--force-rebase -v|--verbose --no-verify --empty= "
    "--committer-date-is-author-date",
    options={
        "-s": "own",
        "--skip": "adds discard",
        "--show-current-patch": "becomes git-read",
        "-x|--exec": "program",
    },
    operands="own*",
    then=merge,
    examples={"git rebase -i main": "git-rewrite", "git rebase -x make main": "git-rewrite, unknown"},
)
