"""The git subcommands that add, move and remove linked work trees."""

from __future__ import annotations

from vannevar.commands.catalog.git.basics import repository, top_folder
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.host import is_within
from vannevar.host.git import Repository
from vannevar.host.trees import DEPENDENCY_FOLDERS, walk
from vannevar.model.effects import Effect, Kind, Purpose, Selection

_OWN_FILES = Selection(only="files", excluded_folders=(*DEPENDENCY_FOLDERS, ".git", "target", "__pycache__"))


def _add_worktree(call: Call) -> None:
    """Git does not fill a folder that holds anything."""
    if call.operands:
        folder = call.operands[0]
        call.record(Effect(Kind.WRITE, call.origin, purpose=Purpose.WORKTREE), folder)
        call.overlay.rewritten_trees.update(call.places(folder))


def _named_worktrees(call: Call) -> list[str]:
    """A work tree may be named by the end of its path, wherever it lies."""
    found = repository(call)
    name = "".join(call.operands[:1])
    roots = [root for root in found.work_trees() if root.endswith(f"/{name}")] if found else []
    call.use("write", *roots)
    return [*roots, *call.places(name)] if name else []


def _unseen_by_git(work_tree: Repository, files: list[str]) -> set[str]:
    shows_untracked = work_tree.run("config", "--get", "status.showUntrackedFiles").strip() in ("", "normal", "all")
    if shows_untracked:
        return work_tree.ignored(files)
    return set(files) - work_tree.tracked(files) - {f"{work_tree.root}/.git"}


def _may_be_a_worktree(call: Call, path: str) -> bool:
    """Git leaves alone a folder that has no `.git`, even with --force."""
    places = call.places(path)
    may_be_new = call.was_changed(path) or call.was_changed(f"{path}/.git")
    return not places or may_be_new or any(map(call.overlay.may_be_rewritten, places)) or call.exists(f"{path}/.git")


def _remove_worktree(call: Call) -> None:
    """Git refuses to remove changed or untracked files, but not ignored ones."""
    for path in call.operands:
        call.use("write" if _may_be_a_worktree(call, path) else "list", path)
    for root in _named_worktrees(call):
        call.use("delete", *(place for place in list(call.overlay.moves) if is_within(place, root)))
        if call.area(root) != "other" and call.host.is_file(f"{root}/.git"):
            files = [entry.path for entry in walk(call.host, root, _OWN_FILES, "all")]
            for path in sorted(_unseen_by_git(Repository(call.host, root), files)):
                original = top_folder(call) + path[len(root) :]
                if original == path or not call.host.have_same_content(original, path):
                    call.use("delete", path)


command("git worktree")
command("git worktree list", Kind.GIT_READ, flags="--porcelain -z -v|--verbose")
command(
    "git worktree add",
    Kind.GIT_LOCAL,
    flags="-b= -d|--detach -f|--force --[no-]checkout --[no-]track --[no-]guess-remote --lock --reason= --orphan "
    "-q|--quiet",
    options={"-B": "text, adds git-rewrite"},
    operands="own*",
    then=_add_worktree,
    examples={"git worktree add -b x ../x main": "git-local, write ~/x"},
)
command(
    "git worktree remove",
    Kind.GIT_LOCAL,
    options={"-f|--force": "adds discard"},
    operands="own",
    then=_remove_worktree,
    examples={"git worktree remove /tmp/x": "git-local, list /tmp/x"},
)
command(
    "git worktree move",
    Kind.GIT_LOCAL,
    operands="write write",
    examples={"git worktree move a b": "git-local, write a, write b"},
)
command(
    "git worktree prune|lock|unlock|repair",
    Kind.GIT_LOCAL,
    flags="-n|--dry-run -v|--verbose --expire= --reason=",
    operands="list*",
)
