"""The git subcommands about branches, tags and the state of the repository."""

from __future__ import annotations

import re

from vannevar.commands.catalog.git.basics import repository, top_folder
from vannevar.commands.catalog.git.history import REVISION_OPTIONS
from vannevar.commands.catalog.git.secrets import read_any_secret, read_tracked_secrets
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.host.git_history import commit_printed
from vannevar.model.effects import Kind
from vannevar.shell.values import NAME, WORD, Stream

_FILTERS = """--contains --no-contains --merged --no-merged --points-at= --sort= --format= -i|--ignore-case
    --color=? --no-color --column=? --no-column --omit-empty"""
_LISTS = ("-l", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at")
_PLAIN_REVISION = re.compile(r"(\w[\w/-]*|@\{u\})([~^][0-9]*)*")


def _prints_names(call: Call, by_default: bool = False) -> None:
    formats = call.values("--format")
    is_bare = by_default and not formats and not call.has("-n", "--column")
    if is_bare or formats in (["%(refname:short)"], ["%(refname)"]):
        call.output = Stream((WORD,))


def _status(call: Call) -> None:
    if call.has("--verbose") or call.match.uncertain:
        read_tracked_secrets(call, only_changed=True)


def _merge_trees(call: Call) -> None:
    if len(call.operands) > 2:  # its older form prints a patch
        read_any_secret(call)


def _branch(call: Call) -> None:
    if call.has("-f") and call.has("-d"):
        call.does(Kind.DISCARD, option=("-f", "--force", "-D"))
    elif call.has("-f"):
        call.does(Kind.GIT_REWRITE, "can move a branch off its commits", ("-f", "--force"))
    if call.has("-d", "-D", "-m", "-M", "--copy", "-u", "--unset-upstream") or (
        call.operands and not call.has(*_LISTS)
    ):
        call.effect = Kind.GIT_LOCAL
    if call.has("--show-current"):
        call.output = Stream.line(WORD)
    else:
        _prints_names(call)


def _tag(call: Call) -> None:
    if call.operands and not call.has(*_LISTS, "-n", "-v"):
        call.effect = Kind.GIT_LOCAL
    _prints_names(call, by_default=not call.operands or call.has(*_LISTS))


def _parse_revision(call: Call) -> None:
    given = [given.option.names[0] for given in call.match.given]
    is_plain = len(call.operands) == 1 and bool(_PLAIN_REVISION.fullmatch(call.operands[0]))
    if given == ["--show-toplevel"] and not call.operands and repository(call):
        call.output = Stream.line(top_folder(call))
    elif is_plain and set(given) <= {"--short", "--verify", "-q", "--abbrev-ref", "--symbolic-full-name"}:
        # It prints back a word that is no revision.
        is_hash = call.operands[0].startswith("HEAD") and not call.has("--abbrev-ref", "--symbolic-full-name")
        call.prints_unless_it_fails(Stream.line(NAME if is_hash else WORD))
        if not given:
            _prints_commit(call)


def _prints_commit(call: Call) -> None:
    """A patch against a known commit covers a few files. Against an unknown one it may show any that git has held."""
    is_plain = call.is_heard and not call.match.given and all(map(_PLAIN_REVISION.fullmatch, call.operands))
    found = repository(call) if is_plain and not call.git.may_have_moved_refs else None
    if found and (commit := commit_printed(found, *call.match.subcommands, *call.operands)):
        call.output = Stream.line(commit)


def _symbolic_ref(call: Call) -> None:
    if len(call.operands) > 1:
        call.effect = Kind.GIT_REWRITE


def _init(call: Call) -> None:
    call.use("write", *call.operands)
    places = call.places(call.operands[0] if call.operands else ".")
    if not places or any(call.area(place) != "scratch" for place in places):
        call.effect = Kind.GIT_REWRITE


command(
    "git status",
    Kind.GIT_READ,
    flags="-s|--short -b|--branch --porcelain=? --long --show-stash -u|--untracked-files=? --ignored=? -z --column=? "
    "--no-column --ignore-submodules=? --[no-]ahead-behind --[no-]renames -M|--find-renames=? -v|--verbose --null",
    operands="text*",
    inert=True,
    then=_status,
    examples={"git status -sb -uall": "git-read"},
)
command(
    "git branch",
    Kind.GIT_READ,
    flags=f"{_FILTERS} -l|--list -a|--all -v|--verbose -q|--quiet --show-current --abbrev=? --no-abbrev -d|--delete "
    "-m|--move -c|--copy -f|--force -t|--track=? --no-track --create-reflog -u|--set-upstream-to= --unset-upstream "
    "-r|--remotes|--remote",
    options={
        "-D": "adds discard",
        "-M": "adds discard",
        "-C": "adds discard",
    },
    operands="own*",
    then=_branch,
    examples={
        "git branch -avv --merged main": "git-read",
        "git branch -d old": "git-local",
        "git branch -df old": "git-local, discard",
    },
)
command(
    "git tag",
    Kind.GIT_READ,
    flags=f"{_FILTERS} -l|--list -n=? -v|--verify -a|--annotate -s|--sign --no-sign -u|--local-user= -m|--message= "
    "--cleanup= --create-reflog --trailer=",
    options={
        "-F|--file": "read",
        "-f|--force": "adds git-rewrite",
        "-d|--delete": "adds git-rewrite",
    },
    operands="own*",
    then=_tag,
    examples={
        "git tag -l 'v*'": "git-read",
        "git tag -am One v1": "git-local",
        "git tag -d v1": "git-local, git-rewrite",
    },
)
command(
    "git for-each-ref",
    Kind.GIT_READ,
    flags=f"{_FILTERS} --count= --exclude= --shell --python -sp --perl --tcl --include-root-refs",
    operands="text*",
    inert=True,
    then=_prints_names,
    examples={"git for-each-ref --sort=-committerdate refs/heads": "git-read"},
)
command(
    "git rev-parse",
    Kind.GIT_READ,
    flags="--verify -q|--quiet --short=? --abbrev-ref=? --symbolic --symbolic-full-name --show-toplevel "
    "--show-prefix --show-cdup --git-dir --git-common-dir --absolute-git-dir --git-path= --is-inside-work-tree "
    "--is-inside-git-dir --is-bare-repository --is-shallow-repository --show-superproject-working-tree "
    "--show-object-format=? --path-format= --all --branches=? --tags=? --remotes=? --not --revs-only "
    "--show-ref-format --local-env-vars --no-revs --flags --no-flags --default= --sq --glob= --exclude= "
    "--disambiguate= --shared-index-path --since|--after= --until|--before= --end-of-options",
    operands="own*",
    then=_parse_revision,
    examples={"cat $(git rev-parse --show-toplevel)/a": "git-read, read a"},
)
command(
    "git merge-base",
    Kind.GIT_READ,
    # It has no --short. Agents try it, and get an error.
    flags="-a|--all --octopus --independent --is-ancestor --fork-point --short",
    operands="text*",
    inert=True,
    prints=Stream.line(NAME),
    then=_prints_commit,
    examples={"git log $(git merge-base main HEAD)..HEAD": "git-read"},
)
command(
    "git describe",
    Kind.GIT_READ,
    flags="--tags --all --always --long --abbrev=? --dirty=? --broken=? --contains --exact-match --match= --exclude= "
    "--first-parent --candidates= --debug",
    operands="text*",
    prints=Stream.line(WORD),
    examples={"git log $(git describe --tags --abbrev=0)..HEAD": "git-read"},
)
command(
    "git symbolic-ref",
    Kind.GIT_READ,
    flags="--short -q|--quiet",
    options={"-d|--delete": "adds git-rewrite"},
    operands="own*",
    prints=Stream.line(WORD),
    then=_symbolic_ref,
    examples={"git symbolic-ref --short HEAD": "git-read", "git symbolic-ref HEAD refs/heads/x": "git-rewrite"},
)
command(
    "git ls-tree",
    Kind.GIT_READ,
    flags="-drtz -l|--long --name-only --name-status --object-only --full-name --full-tree --abbrev=? --format=",
    operands="text*",
    inert=True,
)
command(
    "git check-ignore|check-attr|check-mailmap",
    Kind.GIT_READ,
    flags="-q|--quiet -v|--verbose -n|--non-matching --no-index --stdin -z -a|--all --cached",
    operands="text*",
    inert=True,
)
command(
    "git show-ref|show-branch|name-rev|cherry|count-objects|check-ref-format|verify-commit|verify-tag|patch-id|fsck",
    Kind.GIT_READ,
    flags="-v|--verbose -q|--quiet -H|--human-readable -a|--all -r|--remotes -d|--dereference -s|--hash=? --head "
    "--heads --branches --tags --verify --exists --abbrev=? --name-only --always --branch --list --current --stable "
    "--raw --full --[no-]dangling --unreachable --no-reflogs --connectivity-only --strict --[no-]progress --more=? "
    "--no-undefined --refs= --sha1-name --topics --undefined --exclude= --annotate-stdin --no-name --merge-base "
    "--independent --topo-order --date-order --sparse --color=? --no-color --allow-onelevel --normalize --root "
    "--name-objects --cache",
    operands="text*",
)
command(
    "git hash-object",
    Kind.GIT_READ,
    flags="-t= --stdin --no-filters",
    options={"-w": "becomes git-local"},
    operands="read*",
    prints=Stream((NAME,)),
    examples={"git hash-object a": "git-read, read a"},
)
command(
    "git merge-tree",
    Kind.GIT_READ,
    flags="--write-tree --name-only --[no-]messages -z --merge-base= --allow-unrelated-histories --quiet",
    operands="text*",
    then=_merge_trees,
    examples={"git merge-tree --write-tree main topic": "git-read"},
)
command(
    "git reflog",
    Kind.GIT_READ,
    shared=OptionList(flags=f"{REVISION_OPTIONS} --stat=? --name-only --name-status --color=? --no-color"),
    operands="text*",
)
command("git reflog show|list|exists", Kind.GIT_READ, operands="text*")
command("git reflog expire|delete|drop|write", Kind.DISCARD, flags="--expire= --expire-unreachable=", operands="text*")
command(
    "git init",
    Kind.GIT_LOCAL,
    flags="-q|--quiet -b|--initial-branch= --bare --object-format=",
    options={
        "--template": "program",
        "--separate-git-dir": "text, adds unknown",
    },
    operands="own?",
    then=_init,
    examples={"git init -q /tmp/a": "git-local, write /tmp/a", "git init": "git-rewrite"},
)
command(
    "git update-ref|update-index|replace|filter-branch|filter-repo|read-tree|checkout-index",
    Kind.GIT_REWRITE,
    flags="--assume-unchanged --no-assume-unchanged --skip-worktree --no-skip-worktree --chmod= --refresh -q",
    options={
        "-d": "adds discard",
        "-u": "adds discard",
        "-f|--force": "adds discard",
    },
    operands="text*",
)
command("git sparse-checkout", Kind.GIT_REWRITE, flags="--[no-]cone", operands="text*")
command("git sparse-checkout list", Kind.GIT_READ)
command("git gc|prune|repack", Kind.DISCARD, flags="--aggressive --auto --prune=? -q|--quiet -adv -n|--dry-run")
command("git credential", Kind.SECRET_READ, operands="text*")
command("git write-tree", Kind.GIT_LOCAL)
command("git stripspace", Kind.GIT_READ, flags="-s|--strip-comments")
command("git rerere")
command("git rerere status|remaining", Kind.GIT_READ)
command("git notes", Kind.GIT_READ, shared=OptionList(flags="--ref="))
command("git notes list|show", Kind.GIT_READ, operands="text?")
command(
    "git notes add|append",
    Kind.GIT_LOCAL,
    flags="-m|--message=",
    options={
        "-F|--file": "read",
        "-f|--force": "adds git-rewrite",
    },
    operands="text?",
)
