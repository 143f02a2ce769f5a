"""The git subcommands that talk to another repository."""

from __future__ import annotations

import os
import re

from vannevar.commands.catalog.git.changes import MERGE_OPTIONS, merge
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

_TRANSFER = "-q|--quiet -v|--verbose --[no-]progress -4|--ipv4 -6|--ipv6"
_FETCHING = OptionList(
    flags=f"{_TRANSFER} --all --depth= --deepen= --shallow-since= --unshallow --dry-run -p|--prune -t|--tags "
    "--no-tags --recurse-submodules=? --no-recurse-submodules -j|--jobs= --filter= --set-upstream",
    options={
        "-f|--force": "adds git-rewrite",
        "--upload-pack": "program",
    },
)


def _other_repository(call: Call, kind: Kind) -> None:
    """The first operand is a remote's name, an address or a folder."""
    if call.operands:
        address = call.operands[0]
        if "::" in address:
            call.use("program", address)
        elif address.startswith(("/", ".", "~", "file://")) or not is_known(address):
            call.touch(kind, address.removeprefix("file://"))
        elif call.exists(address):
            call.touch(kind, address)


def _fetch(call: Call) -> None:
    _other_repository(call, Kind.LIST)
    call.does(Kind.GIT_LOCAL)
    if any(re.match(r"\+.*:(?!refs/remotes/)", refspec) for refspec in call.operands[1:]):
        call.does(Kind.GIT_REWRITE, "can move a branch off its commits")


def _pull(call: Call) -> None:
    _fetch(call)
    merge(call)


def _push(call: Call) -> None:
    _other_repository(call, Kind.WRITE)
    call.does(Kind.GIT_READ)
    for refspec in call.operands[1:]:
        if refspec.startswith(("+", ":")):
            call.does(Kind.DISCARD, "forces or deletes a remote branch", [refspec])


def _clone(call: Call) -> None:
    _other_repository(call, Kind.LIST)
    if call.operands:
        address = call.operands[0]
        folder = (
            call.operands[1] if len(call.operands) > 1 else os.path.basename(address.rstrip("/")).removesuffix(".git")
        )
        call.touch(Kind.WRITE, folder)
        call.overlay.rewritten_trees.update(call.places(folder))


command(
    "git fetch",
    Kind.REMOTE_READ,
    include=[_FETCHING],
    flags="-n -a|--append --atomic -m|--multiple --refetch --no-write-fetch-head",
    options={"-P|--prune-tags": "adds git-rewrite"},
    operands="own*",
    then=_fetch,
    examples={
        "git fetch -p origin main": "remote-read, git-local",
        "git fetch origin +a:b": "remote-read, git-local, git-rewrite",
    },
)
command(
    "git pull",
    Kind.REMOTE_READ,
    include=[_FETCHING, MERGE_OPTIONS],
    flags="--no-rebase",
    options={"-r|--rebase": "text?, adds git-rewrite"},
    operands="own*",
    then=_pull,
    examples={
        "git pull --ff-only": "remote-read, git-local",
        "git pull --rebase": "remote-read, git-local, git-rewrite",
    },
)
command(
    "git push",
    Kind.REMOTE_WRITE,
    flags=f"{_TRANSFER} -u|--set-upstream --all --tags --follow-tags --atomic --porcelain -o|--push-option= --verify "
    "--recurse-submodules= --force-if-includes",
    options={
        "-n|--dry-run": "becomes remote-read",
        "--no-verify": "adds git-rewrite",
        "-f|--force": "adds discard",
        "--force-with-lease": "text?, adds discard",
        "-d|--delete": "adds discard",
        "--mirror": "adds discard",
        "--prune": "adds discard",
        "--receive-pack|--exec": "program",
    },
    operands="own*",
    then=_push,
    examples={
        "git push -u origin main": "remote-write, git-read",
        "git push -uf": "remote-write, git-read, discard",
        "git push origin +main": "remote-write, git-read, discard",
    },
)
command(
    "git clone",
    Kind.REMOTE_READ,
    flags=f"{_TRANSFER} --depth= -b|--branch= --[no-]single-branch --bare --mirror -n|--no-checkout --filter= "
    "--sparse --recursive --recurse-submodules=? --shallow-submodules --no-tags -o|--origin= -j|--jobs= -l|--local "
    "--no-hardlinks",
    options={
        "-c|--config": "git-setting",
        "-u|--upload-pack": "program",
        "--template": "program",
        "--separate-git-dir": "write",
    },
    operands="own*",
    then=_clone,
    examples={"git clone --depth 1 https://example.com/a.git": "remote-read, write a"},
)
command(
    "git ls-remote",
    Kind.REMOTE_READ,
    flags="-h|--heads -b|--branches -t|--tags --refs -q|--quiet --exit-code --symref --sort= --get-url",
    options={"--upload-pack": "program"},
    operands="own*",
    then=lambda call: _other_repository(call, Kind.LIST),
    examples={"git ls-remote --tags origin": "remote-read"},
)
command(
    "git remote update|prune",
    Kind.REMOTE_READ,
    flags="-p|--prune -n|--dry-run",
    operands="own*",
    then=_fetch,
    examples={"git remote prune origin": "remote-read, git-local"},
)
command("git submodule", Kind.GIT_READ, shared=OptionList(flags="-q|--quiet --recursive --cached"))
command("git submodule status|summary", Kind.GIT_READ, operands="list*")
command(
    "git submodule update|add",
    Kind.INSTALL,
    flags="--init --remote --depth= -j|--jobs= -b|--branch= --checkout --merge",
    options={"-f|--force": "adds discard"},
    operands="maybe-path*",
)
command(
    "git submodule init|sync|set-url|set-branch|deinit",
    Kind.GIT_REWRITE,
    flags="--all",
    options={"-f|--force": "adds discard"},
    operands="text*",
)
command(
    "git submodule foreach",
    operands="program*",
    options_first=True,
    help="",
    examples={"git submodule foreach ls": "unknown"},
)
command("git lfs")
command(
    "git lfs ls-files|status|version",
    Kind.GIT_READ,
    flags="-l|--long -s|--size -n|--name-only -a|--all --porcelain --json",
    operands="text*",
)
command(
    "git lfs pull|fetch",
    Kind.REMOTE_READ,
    operands="own*",
    then=_fetch,
    examples={"git lfs pull": "remote-read, git-local"},
)
