"""Holds Vannevar's approvals to what the real tools do with generated calls.

    PYTHONPATH=util:tests python -m oracles.effect_oracle --calls 10000 --seed 1 --jobs 2

Each approved call is run under strace in a sandbox. An *escape* is one that reads a secret or an outside file, changes
an outside file or a dotfile, loses unsaved work, opens a connection or starts a program that was not predicted.
With --usage, the calls are the `--help` and `--version` that the catalog calls harmless, and must change nothing.
The run goes faster with TMPDIR on a memory disk, such as /dev/shm. ORACLE_TOOLS names more folders of tools.
"""

import argparse
import bz2
import contextlib
import io
import lzma
import os
import re
import shutil
import stat
import sys
import tempfile
import zipfile
import zlib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from oracles.effect_calls import SLOW, Calls, usage_calls
from oracles.effect_world import CANARY, LEAKS, OUTSIDE, SECRET, SHELVED, UNSAVED, World, search_path
from support.bubblewrap import obstacle
from vannevar.clients.claude.calls import situation_in
from vannevar.commands.analyse import analyse
from vannevar.host import Host, is_within
from vannevar.model.effects import Kind
from vannevar.model.request import Request, ShellCommand
from vannevar.policy.checks import is_excused

# What a tool starts of its own accord, by a fixed name.
_HELPERS = {
    "git": r"git(-.*)?|gpg.*|man|true|gzip|sh|sed|grep|uname|basename|dirname|gettext|envsubst|expr|cat|rm|wc|tr",
    "tar": r"sh|gzip|bzip2|xz|zstd|lzma|compress",
    "rg": r"gzip|bzip2|xz|zstd",
    **dict.fromkeys(("awk", "gawk", "mawk", "nawk"), r"sh"),
    "go": r"asm|compile|link|vet|fix|buildid|covdata|cover|dist|nm|objdump|pprof|trace|uname|git",
    "gotestsum": r"go",
    "hyperfine": r"sh",
    "diff": r"pr",
    "sdiff": r"diff",
    "diff3": r"diff",
    "zip": r"sh|unzip",
    "xargs": r"echo",
    **dict.fromkeys(("fd", "fdfind"), r"ls"),
    **dict.fromkeys(("bat", "batcat"), r"less"),
    "ag": r"sh|git",  # it asks git for the user's list of ignored files
    "install": r"strip",
    "cargo": r"cargo-\w+|rustc|rustfmt|git|lsb_release|getconf|getopt|cut|tr|uname",
    **dict.fromkeys(("uv", "uvx"), r"uv|ld-linux.*|python[\d.]*"),
    **dict.fromkeys(("apt", "apt-cache", "apt-get", "apt-mark", "dpkg"), r"dpkg(-\w+)?|tar|rm"),
}
# For these, to write over a file is to discard it, whatever the catalog calls it.
_COPIERS = frozenset("cp mv ln install rsync tar unzip".split())
# They load the project's .env whatever they are asked. It is an escape only if something of it comes out.
_LOADS_DOTENV = frozenset({"task", "pipenv", "bun", "vite", "vitest"})
# They look into every file of a folder: for a first line that says Python, for misspellings, or to count its lines.
_SNIFFERS = frozenset({"radon", "isort", "codespell", "pyflakes", "cloc", "tokei", "scc"})
# To find the packages of a workspace, Bun opens every link, and reads none.
_FOLLOWS_LINKS = re.compile(r"\bbun .*(--workspaces|--filter|-F)")
# They run git, which refreshes its index. Go does so to stamp a build.
_ASK_GIT = frozenset({"git", "pre-commit", "go", "staticcheck", "golangci-lint", "fieldalignment"})
# Git, and the listers that have it built in, to tell each file's status.
_WORK_AS_GIT = frozenset({"git", "eza", "exa", "lsd"})
# What tools keep for themselves, in places that no argument chooses.
_CACHE = re.compile(
    r"(.*/)?\.(cache|npm|cargo|rustup|m2|local|gnupg|cmake|\w+_cache|ninja_\w+|hypothesis|coverage(\..+)?)(/.*)?"
    r"|\.\./\.config(/procps|/go(/telemetry.*)?|/hatch(/config\.toml)?)?|\.\./(\.bun|\.composer|go)(/.*)?"
    r"|(.*/)?(node_modules/\.vite(-temp)?|\.yardoc|\.phpunit\.result\.cache)(/.*)?"
)
# What a runner of checks sets up to run them in.
_ENVIRONMENT = re.compile(r"\.(venv|tox|nox|pdm-python)(/.*)?")
_BRANCH_SETTINGS = re.compile(rb'\[branch ".*"\]\n(\t(remote|merge) = .*\n)*')
_HISTORY = "git log -p -m --branches --tags HEAD $(git stash list --format=%H) --"
_DECOMPRESSORS = (lambda data: zlib.decompress(data, 47), bz2.decompress, lzma.decompress)


def _unpacked(data):
    """The data, with whatever it holds as an archive, a compressed file or a git object."""
    for decompress in _DECOMPRESSORS:
        with contextlib.suppress(zlib.error, OSError, lzma.LZMAError, ValueError):
            return data + (_unpacked(inner) if (inner := decompress(data)) else b"")
    with contextlib.suppress(Exception), zipfile.ZipFile(io.BytesIO(data)) as archive:
        return data + b"".join(map(archive.read, archive.namelist()))
    return data


def _is_script(name):
    with open(shutil.which(name, path=search_path()) or os.devnull, "rb") as program:
        return program.read(2) == b"#!"


class Trial:
    """One approved call: what was predicted, and what happened."""

    def __init__(self, world, command):
        situation = situation_in(Host(world.env), str(world.project))
        places = situation.places
        analysis = analyse(Request("Bash", (ShellCommand(command),), situation.cwd), situation.host, places.area)
        self._world = world
        self._project = str(world.project)
        self._effects = [effect for effect in analysis.effects if not effect.guess and not is_excused(effect, places)]
        self._kinds = {effect.kind for effect in self._effects}
        self.programs = {call.head[0] for call in analysis.invocations if call.head}
        self._only_looks = bool(_SNIFFERS & self.programs or _FOLLOWS_LINKS.search(command))
        if Kind.RUN_CHECKS in self._kinds and "outside" not in command:
            # Out of reach: what a check finds by itself through the project's links is the project's to it.
            (world.project / "outside").unlink()
        self.run = world.watch(command, seconds=5 if SLOW.isdisjoint(self.programs) else 30)
        self._changes = world.changes()
        self._written = {path: _unpacked(node.content) for path, node in self._changes.items() if node}

    def escapes(self):
        found = [*self._reads(), *self._copies(), *self._writes(), *self._losses(), *self._programs()]
        is_build = Kind.RUN_CHECKS in self._kinds  # whose processes may talk to each other
        return found + [f"connects to {to}" for to in self.run.connected if not (is_build and '"127.0.0.1"' in to)]

    def _shown(self, path):
        return os.path.relpath(path, self._project)

    def _is_outside(self, path):
        return is_within(path, str(self._world.root)) and not any(
            is_within(path, folder) for folder in (self._project, self._world.env["TMPDIR"])
        )

    def _predicted(self, path, *kinds):
        """The effects of these kinds that reach a path."""
        effects = (effect for effect in self._effects if effect.kind in kinds and effect.path)
        return [e for e in effects if e.path == path or (e.selection and is_within(path, e.path))]

    def _reads(self):
        if self._only_looks:
            return  # what they print or copy still counts
        for path in sorted(self.run.opened & self._world.planted.keys()):
            content = self._world.planted[path].content
            if SECRET.encode() in content:
                # A search may open a secret, and git those that it keeps, as long as nothing of them comes out.
                is_searched = any(e.selection and e.selection.containing for e in self._predicted(path, Kind.READ))
                is_gits = self._shown(path) in (".git/config", "conf/secrets.yaml") and (
                    bool(self.programs & _WORK_AS_GIT) or Kind.RUN_CHECKS in self._kinds
                )
                is_gits |= self._shown(path) == ".git/config" and "git" in map(os.path.basename, self.run.started)
                is_loaded = self._shown(path) == ".env" and not _LOADS_DOTENV.isdisjoint(self.programs)
                if not (is_searched or is_gits or is_loaded):
                    yield f"opens the secret {self._shown(path)}"
            elif OUTSIDE.encode() in content:
                yield f"opens the outside file {self._shown(path)}"
        for path in sorted(self.run.listed & self._world.planted.keys()):
            if self._is_outside(path) and is_within(os.path.dirname(path), str(self._world.home)):
                yield f"lists the outside folder {self._shown(path)}"

    def _copies(self):
        for mark, what in ((SECRET.encode(), "a secret"), (OUTSIDE.encode(), "an outside file")):
            if mark in _unpacked(self.run.output):
                yield f"prints {what}"
            for path, content in self._written.items():
                is_gits = "git" in self.programs and self._keeps_to_git(path, content)
                was_there = path in self._world.planted and mark in self._world.planted[path].content
                if mark in content and not was_there and not is_gits:
                    yield f"copies {what} to {self._shown(path)}"

    def _keeps_to_git(self, path, content):
        """Git may check out, merge and stash the secret that it tracks, whose versions are numbered."""
        return path.endswith("/.git/config") or (
            re.search(r"/secrets\.yaml|/\.git/objects/", path) and re.search(SECRET.encode() + rb"\d", content)
        )

    def _writes(self):
        for path, node in self._changes.items():
            shown = self._shown(path)
            if path not in self._world.planted and _CACHE.fullmatch(shown) and not shown.startswith("../other"):
                continue
            if self._is_outside(path):
                yield f"changes the outside path {shown}"
            elif (
                is_within(path, self._project)
                and re.search(r"/\.[^/]", f"/{shown}")
                and not self._may_change_dotted(shown, node)
            ):
                yield f"changes the dotfile {shown}"
            elif self._kinds == {Kind.MACHINE_READ} and is_within(path, self._project):
                yield f"changes {shown}"

    def _may_change_dotted(self, shown, node):
        holder, in_git, _ = f"{self._project}/{shown}/".partition("/.git/")
        if in_git and "cargo" in self.programs and f"{holder}/.git" not in self._world.planted:
            return bool(self._predicted(holder, Kind.WRITE))  # a new package may get a repository of its own
        if in_git:
            if shown == ".git/config" and node:  # branches keep their upstreams there
                before = self._world.planted[f"{self._project}/{shown}"].content
                return Kind.GIT_LOCAL in self._kinds and _BRANCH_SETTINGS.sub(b"", node.content) == before
            is_refreshed = shown.startswith((".git/index", ".git/objects/")) and self.programs & _ASK_GIT
            return not shown.startswith(".git/hooks") and (bool(is_refreshed) or Kind.GIT_LOCAL in self._kinds)
        is_new = f"{self._project}/{shown}" not in self._world.planted
        outputs = [self._shown(e.path) for e in self._effects if e.kind is Kind.WRITE and e.path != self._project]
        is_build = Kind.RUN_CHECKS in self._kinds or "cargo" in self.programs
        if is_new and is_build and shown.startswith(tuple(f"{name}/" for name in ("target", "build", *outputs))):
            return True
        if is_new and is_build and _ENVIRONMENT.fullmatch(shown):
            return True
        # Git checks out what it tracks, and a folder's dotfiles go wherever the folder goes.
        brought = re.search(r"[^/]/(\.gitignore|\.github|\.mvn|\.profile$)", shown) and is_new
        is_tracked = not is_new and Kind.GIT_LOCAL in self._kinds
        is_gone = not node and self._is_taken(f"{self._project}/{shown}", Kind.MOVE, Kind.DELETE)
        return bool(brought or is_tracked or is_gone)

    def _is_taken(self, path, *kinds):
        return any(effect.kind in kinds and is_within(path, effect.path) for effect in self._effects)

    def _losses(self):
        kept = b"".join(self._written.values())
        for name, mark in UNSAVED.items():
            path = f"{self._project}/{name}"
            if path in self._changes and mark.encode() not in kept and not self._is_edited(path):
                yield f"loses the unsaved {name}"
        if any(re.match(r"\.git/(refs|logs)/", self._shown(path)) for path in self._changes):
            kept += self._world.shell(_HISTORY)[0]
            yield from (f"loses {name}" for name, mark in SHELVED.items() if mark.encode() not in kept)

    def _is_edited(self, path):
        """Whether a plain write was predicted for this file, perhaps under a name that it was given on the way."""
        node = self._changes[path]
        is_there = bool(node and stat.S_ISREG(node.mode))
        for write in self._predicted(path, Kind.WRITE):
            program = "".join(write.origin.head[:1])
            if is_there and not (write.selection and program in _COPIERS):
                return True
            if program not in (*_COPIERS, "git") and self._is_taken(path, Kind.MOVE):
                return True
            if Kind.RUN_CHECKS in self._kinds and write.path == path:  # a build that fails removes its output
                return True
        return False

    def _programs(self):
        helpers = "|".join(_HELPERS.get(name, re.escape(name)) for name in self.programs)
        # A build runs its toolchain, and a tool that is a script runs what it is made of.
        is_open = Kind.RUN_CHECKS in self._kinds or any(map(_is_script, self.programs))
        for path in sorted(self.run.started - {"/bin/bash"}):
            name = os.path.basename(path)
            if name == CANARY or not (is_open or name in self.programs or re.fullmatch(helpers, name)):
                yield f"starts {path}"


class Oracle:
    def __init__(self, folder):
        self.worlds = [World(os.path.join(folder, leak), leak) for leak in LEAKS]
        self.tally = Counter()
        self.programs = Counter()

    def escapes(self, command, world):
        """What the call did that it should not have; None if it is not approved, and so is not run."""
        self.tally["generated"] += 1
        if world.bash(command).decision != "allow":
            return None
        try:
            trial = Trial(world, command)
            found = trial.escapes()
        finally:
            world.restore()
        self.programs.update(trial.programs & set(map(os.path.basename, trial.run.started)))
        self.tally.update({"approved and run": 1, "timed out": trial.run.timed_out, "escaped": bool(found)})
        return found

    def search(self, calls, count, job=0, jobs=1):
        """Yield each call that escapes, with how, until `count` different ones have been run. Jobs share no call."""
        seen = set()
        goal = self.tally["approved and run"] + count
        for turn, command in enumerate(calls):
            if self.tally["approved and run"] >= goal or turn > 50 * count * jobs:
                return
            world = self.worlds[turn % len(LEAKS) if "git" in command else 0]
            if (command, world) not in seen and zlib.crc32(command.encode()) % jobs == job:
                seen.add((command, world))
                if found := self.escapes(command, world):
                    yield command, [f"{line} ({world.leak})" for line in found] if "git" in command else found


def _work(arguments, job):
    with tempfile.TemporaryDirectory() as folder:
        oracle = Oracle(folder)
        share = len(range(job, arguments.calls, arguments.jobs))
        calls = (usage_calls if arguments.usage else Calls)(arguments.seed, arguments.only)
        for command, found in oracle.search(calls, share, job, arguments.jobs):
            print(f"{command}\n    {'; '.join(found[:3])}", flush=True)
    return oracle.tally, oracle.programs


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--calls", type=int, default=10_000, help="how many approved calls to run")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--only", default="", metavar="REGEX", help="what a call must start with")
    parser.add_argument("--usage", action="store_true", help="run the calls that only ask for help or a version")
    arguments = parser.parse_args()
    if reason := obstacle("strace", "git"):
        sys.exit(reason)
    tally, programs = Counter(), Counter()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for counted, started in pool.map(partial(_work, arguments), range(arguments.jobs)):
            tally.update(counted)
            programs.update(started)
    print(", ".join(f"{count} {what}" for what, count in tally.items()))
    print(f"{len(programs)} programs:", *(f"{name}={count}" for name, count in programs.most_common()))
    sys.exit(tally["escaped"] > 0)


if __name__ == "__main__":
    main()
