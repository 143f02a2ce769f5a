"""Holds `vannevar undo` to its promise: whatever a call destroys of unsaved work comes back.

    PYTHONPATH=util:tests python -m oracles.undo_oracle --calls 2000 --seed 1

Each generated call is put to the hook, and is run for real in a sandbox unless it is denied. Half are the effect
oracle's, and half are discards and scripts that Vannevar cannot read. A call counts if it destroyed something. Then
`vannevar undo --yes` runs, and every file must be as it was, mode included. Neither the hook nor the undo may change
anything in `.git`, nor the undo delete a file. The run goes faster with TMPDIR on a memory disk, such as /dev/shm.
"""

import argparse
import contextlib
import io
import os
import random
import re
import stat
import sys
import tempfile
from collections import Counter
from unittest import mock

from oracles.effect_calls import Calls
from oracles.effect_world import World
from support.bubblewrap import obstacle
from support.hooks import answer_in_process, bash_payload
from vannevar.cli.main import main as vannevar
from vannevar.host import is_within

# The effect oracle's calls that can destroy something, of tools that any Linux has.
_DESTRUCTIVE = (
    r"<place>|<use>|(cp|mv|ln|rm|unlink|install|dd|tee|sort|uniq|truncate|shred|sed|awk|perl|find|tar|gzip|patch|cd|cat"
    r"|mkdir|ls|echo|for)\b|python3 -c|git (ls-files|add <precious>|checkout|restore|reset|rm|mv|clean|switch|apply)\b"
)
_FILES = [
    *"notes.txt src/dirty.py draft/util.py local.ini .env conf/server.key draft/run.sh draft/latest".split(),
    *"draft/data.bin cache.local/state README.md src/util.py docs/guide.md".split(),
    "'draft/two words.txt'",
]
_FOLDERS = ["draft", "src", "conf", "docs", "cache.local", "draft/deep"]
_HARMS = (
    "rm -f {file}",
    "rm -rf {folder}",
    "echo gone > {file}",
    ": > {file}",
    "mv -f {file} {file}",
    "cp -f {file} {file}",
    "ln -sfn ../other/notes.txt {file}",
    "rm -rf {folder} && ln -s $HOME/other {folder}",
    "rm -rf {folder} && echo flat > {folder}",
    "rm -f {file} && mkdir {file} && echo inner > {file}/inner",
    "sed -i s/value/other/ {file}",
    "chmod 600 {file} && echo x > {file}",
    "cp -p {file} $TMPDIR/kept && tr a-y b-z < $TMPDIR/kept > new && cat new > {file} && touch -r $TMPDIR/kept {file}",
    "find {folder} -type f -delete",
    "rm -rf {folder}/*",
    "git reset -q --hard",
    "git clean -qfd",
    "git clean -qfdx",
    "git checkout -- .",
    "git restore src/dirty.py",
    "git checkout -qf topic",
    "git stash -uq && git stash drop -q",
)
# Ways to run a script that the analysis cannot see into.
_DISGUISES = ("eval \"$(perl -e 'print pack q(H*), q({hex})')\"", "perl -e 'system pack q(H*), q({hex})'")
# A call that changes these has moved to another commit, or has damaged the repository.
_HISTORY = re.compile(r"/\.git/(HEAD|config|refs/heads/.*|objects/pack/.*)$")
_UNSAVED = {
    "draft/run.sh": ("#!/bin/sh\nexit 0\n", 0o755),
    "draft/data.bin": (bytes(range(256)) * 9, 0o600),
    "draft/two words.txt": ("one\r\ntwo", 0o644),
    "draft/deep/er/caf\u00e9.md": ("value\n", 0o444),
    "cache.local/state": ("ignored\n", 0o640),
    ".git/info/exclude": ("*.local\n", 0o644),
}


class UndoWorld(World):
    def _plant(self):
        super()._plant()
        for path, (content, mode) in _UNSAVED.items():
            self.write(path, content, mode)
        (self.project / "draft/latest").symlink_to("util.py")
        # The store lies where no call can reach it.
        self.env["CLAUDE_CONFIG_DIR"] = str(self.root.parent / "config")


def commands(seed):
    chance = random.Random(seed)

    def harm():
        pools = {"file": _FILES, "folder": _FOLDERS}
        shape = chance.choice(_HARMS)
        chosen = {name: chance.choice(pool) for name, pool in pools.items()}
        if shape.startswith(("mv", "cp -f")):
            shape = shape.replace("{file}", chance.choice(_FILES), 1)
        return shape.format(**chosen)

    effect_calls = iter(Calls(seed, _DESTRUCTIVE, slow_share=0))
    while True:
        script = "; ".join(harm() for _ in range(chance.choice((1, 1, 2, 3))))
        yield chance.choice(_DISGUISES).format(hex=script.encode().hex()) if chance.random() < 0.6 else script
        # Most of these destroy nothing.
        yield from (next(effect_calls) for _ in range(4))


class Oracle:
    def __init__(self, folder):
        self.world = UndoWorld(folder)
        self.tally = Counter()
        project = self.world.project
        changed = set(self.world.git("--no-optional-locks", "diff", "--name-only", "HEAD").splitlines())
        self._clean = {f"{project}/{name}" for name in self.world.git("ls-files").splitlines() if name not in changed}

    def search(self, calls, count):
        """Yield each call after which something is wrong, with what, until `count` have destroyed something."""
        goal = self.tally["destructive"] + count
        for command in calls:
            if self.tally["destructive"] >= goal:
                return
            try:
                if faults := self._faults(command):
                    self.tally["failed"] += 1
                    yield command, faults
            finally:
                self.world.restore()
                # The copies stay, as they would for a user. Without the journal, no earlier call can be the one undone.
                for journal in self.world.root.parent.glob("config/*/undo/*/calls.jsonl"):
                    journal.unlink()

    def _faults(self, command):
        world = self.world
        answer = answer_in_process(world, bash_payload(world, command, session_id="oracle"))
        if changes := world.changes():
            return [f"the hook changes {self._shown(path)}" for path in changes]
        if answer.decision == "deny":
            return []
        is_understood = all(finding.kind != "unknown" for finding in world.bash(command).effects)
        world.shell(command, seconds=5)
        self.tally["run"] += 1
        after_call = world.changes()
        destroyed = [path for path in after_call if self._is_destroyed(path, after_call)]
        if not is_understood:  # outside the project, only what a call is known to reach is promised
            destroyed = [path for path in destroyed if is_within(path, str(world.project))]
        if any(_HISTORY.search(path) for path in after_call.keys() & world.planted.keys()):
            destroyed = [path for path in destroyed if path not in self._clean]  # these are git's to give back
        if not destroyed:
            return []
        self.tally.update({"destructive": 1, answer.decision: 1, "files": len(destroyed)})
        said = self._undo()
        after_undo = world.changes()
        faults = [f"{self._shown(path)} is not back" for path in destroyed if not self._is_back(path, after_undo)]
        for path in sorted(after_call.keys() | after_undo.keys()):
            if after_call.get(path, "same") != after_undo.get(path, "same"):
                if is_within(path, f"{world.project}/.git"):
                    faults.append(f"undo changes {self._shown(path)}")
                elif not os.path.lexists(path):
                    faults.append(f"undo deletes {self._shown(path)}")
                elif not is_within(path, str(world.project)) and path not in after_call and ".restored" not in path:
                    faults.append(f"undo writes the untouched {self._shown(path)}")
        return [*faults, said] if faults else []

    def _is_destroyed(self, path, changes):
        """Whether a planted file's content is no longer at its path, nor has arrived at another."""
        planted = self.world.planted.get(path)
        if not planted or stat.S_ISDIR(planted.mode) or re.search(r"/project/(\.git|build)/", path):
            return False
        return not any(node and node.content == planted.content for node in changes.values())

    def _is_back(self, path, changes):
        planted = self.world.planted[path]
        names = path.split("/")
        besides = ("/".join([*names[:at], names[at] + ".restored", *names[at + 1 :]]) for at in range(len(names)))
        nodes = (changes.get(path, planted), *map(changes.get, besides))
        return any(node and node[:2] == planted[:2] for node in nodes)

    def _undo(self):
        output = io.StringIO()
        with contextlib.ExitStack() as stack:
            stack.enter_context(mock.patch.dict(os.environ, self.world.env, clear=True))
            stack.enter_context(contextlib.redirect_stdout(output))
            stack.enter_context(contextlib.redirect_stderr(output))
            stack.callback(os.chdir, os.getcwd())
            os.makedirs(self.world.project, exist_ok=True)
            os.chdir(self.world.project)
            vannevar(["undo", "--yes"])
        return " ".join(output.getvalue().split())[:300]

    def _shown(self, path):
        return os.path.relpath(path, self.world.project)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--calls", type=int, default=2_000, help="how many destructive calls to undo")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if reason := obstacle("git", "perl"):
        sys.exit(reason)
    with tempfile.TemporaryDirectory() as folder:
        oracle = Oracle(folder)
        for command, faults in oracle.search(commands(arguments.seed), arguments.calls):
            print(f"{command}\n    {'; '.join(faults)}", flush=True)
    print(", ".join(f"{count} {what}" for what, count in oracle.tally.items()))
    sys.exit(oracle.tally["failed"] > 0)


if __name__ == "__main__":
    main()
