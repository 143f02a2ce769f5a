"""`git stash`."""

from __future__ import annotations

from vannevar.commands.catalog.git.basics import rewrites_tree, top_folder, touch_pathspecs
from vannevar.commands.catalog.git.checkouts import brings_in
from vannevar.commands.catalog.git.history import DIFF_OPTIONS, REVISION_OPTIONS, prints_patch, read_patch
from vannevar.commands.catalog.git.secrets import offers_hunks, read_any_secret, read_shown_secrets
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind, Selection


def _stash_named(call: Call) -> str:
    named = call.operands[1:] if call.match.subcommands[-1] == "branch" else call.operands
    stash = named[-1] if named else "stash"
    return f"stash@{{{stash}}}" if stash.isdigit() else stash


def _stash(call: Call) -> None:
    offers_hunks(call)
    rewrites_tree(call)
    if call.match.subcommands == ["stash"] and call.around_dashes()[0]:
        call.unknown("has an unknown subcommand")
    if call.has("-u", "-a"):
        pathspecs = call.operands if call.operands and call.match.subcommands[-1] != "save" else [":/"]
        touch_pathspecs(call, Kind.STAGE, pathspecs, Selection(among="all" if call.has("-a") else "unignored"))


def _unstash(call: Call) -> None:
    rewrites_tree(call)
    brings_in(call, [_stash_named(call)])
    call.git.unsaved_trees.update(call.places(top_folder(call)))


def _show_stash(call: Call) -> None:
    is_list = call.match.subcommands[-1] == "list"
    # Any option at all turns the summary of `stash show` into a patch.
    if not prints_patch(call, by_default=not is_list and bool(call.match.given)):
        return
    if is_list and (call.operands or any(given.option.names[0] not in ("-p", "--stat") for given in call.match.given)):
        read_any_secret(call)
        return
    if is_list:
        read_shown_secrets(call, "log", ["refs/stash"], options=["--walk-reflogs", "--first-parent", "-m"])
        return
    stash = _stash_named(call)
    read_patch(call, "diff", [f"{stash}^", stash], ())
    if call.has("-u", "--include-untracked", "--only-untracked"):
        read_shown_secrets(call, "show", [f"{stash}^3"])


_STASHING = """-m|--message= -u|--include-untracked -a|--all -k|--keep-index --no-keep-index -S|--staged -p|--patch
    -q|--quiet"""
command(
    "git stash",
    Kind.GIT_LOCAL,
    flags=_STASHING,
    operands="own*",
    then=_stash,
    examples={"git stash -q": "git-local"},
)
command(
    "git stash push|save",
    Kind.GIT_LOCAL,
    flags=_STASHING,
    operands="own*",
    then=_stash,
    examples={"git stash push -u -m Wip -- src": "git-local, stage src/**"},
)
command(
    "git stash pop|apply|branch",
    Kind.GIT_LOCAL,
    flags="--index -q|--quiet",
    operands="own*",
    then=_unstash,
    examples={
        "git stash pop": "git-local",
        "git stash pop && rm src/util.py": "git-local, delete src/util.py, discard",
    },
)
command(
    "git stash list|show",
    Kind.GIT_READ,
    include=[DIFF_OPTIONS],
    flags=f"{REVISION_OPTIONS} --include-untracked --only-untracked",
    operands="own?",
    then=_show_stash,
    examples={"git stash show -p stash@{0}": "git-read"},
)
command("git stash drop|clear", Kind.DISCARD, flags="-q|--quiet", operands="text?")
command(
    "git stash create",
    Kind.GIT_LOCAL,
    operands="text*",
    help="",
)
