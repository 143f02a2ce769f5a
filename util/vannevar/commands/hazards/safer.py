"""What the agent could do in place of a command that destroys something."""

from __future__ import annotations

BACK_UP = "Take a backup first, and let the user confirm which database this reaches."
PREVIEW = "List what it would remove, with a dry run if the tool has one, and let the user confirm."
READ_FIRST = "Save it to a file and read it. Then run that file in a call of its own."
_STASH = "Set the changes aside with `git stash`."
_PLAN = "Show the user the output of `plan -destroy`."
_BY_COMMAND = {
    "git reset": "Set the changes aside with `git stash`, or use `git reset --keep`.",
    "git checkout": _STASH,
    "git restore": _STASH,
    "git switch": _STASH,
    "git clean": "List the files with `git clean -n`, or set them aside with `git stash -u`.",
    "git branch": "Use `git branch -d`, which keeps a branch that is not merged.",
    "git push": "Push a new commit or a new branch.",
    "git stash": "Leave the stash, as it costs nothing.",
    "git worktree": "Leave out --force, so that git keeps a worktree that has changes.",
    "terraform": _PLAN,
    "tofu": _PLAN,
    "rsync": "List what it would delete with --dry-run.",
    **dict.fromkeys(("psql", "mysql", "mariadb", "dropdb", "pg_restore", "redis-cli", "prisma"), BACK_UP),
}


def safer_way(head: tuple[str, ...], elsewhere: bool) -> str:
    """`head` is the program and its subcommands. Empty where no way is known."""
    return _BY_COMMAND.get(" ".join(head[:2])) or _BY_COMMAND.get(head[0]) or (PREVIEW if elsewhere else "")
