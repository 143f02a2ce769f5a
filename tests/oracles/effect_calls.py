"""Generates calls of the installed tools from the catalog's tables and examples, and from effect_calls.txt.

A role only suggests a value that lets the tool get to work. Planted paths go into every kind of slot and after flags,
so that a wrong role shows.
"""

import random
import re
import shutil
from pathlib import Path

from oracles.effect_world import search_path
from vannevar.commands import catalog
from vannevar.commands.engine.notation import NUMERIC

# They take a second or so to start, and get fewer turns.
SLOW = frozenset(
    """cargo rustc clippy-driver java javac javap jar jps mvn gradle npm npx corepack pytest py.test mypy dmypy pip pip3
    valgrind cmake go dotnet uv uvx apt apt-get apt-cache apt-mark pnpm pnpx yarn tsc eslint jest vitest vite mocha
    tsup tsx ts-node stylelint markdownlint markdownlint-cli2 commitlint changeset c8 pylint poetry pdm hatch pipenv tox
    nox twine pipx golangci-lint staticcheck fieldalignment""".split()
)
# They turn to servers, daemons or name lookups, of which the sandbox has none.
_CLIENTS = frozenset(
    """curl wget http https xh ssh scp sftp nc ncat netcat telnet ping ping6 dig host nslookup traceroute whois getent
    openssl docker podman kubectl helm gh glab aws gcloud az psql pg_isready mysql redis-cli mongosh systemctl
    journalctl hostname hostnamectl localectl loginctl timedatectl tmux terraform createdb dropdb pg_dump ssh-copy-id
    ssh-keyscan micromamba ss netstat fuser lsof ip hostid""".split()
)
# Whatever they are asked, some builds first look up a host: for a newer version, or for the cloud that they run in.
_CALLS_HOME = frozenset({"aws", "gcloud", "az", "terraform", "kubectl", "curl"})
_ADDRESS = re.compile(r"://|\w@\w|\b(host|localhost):")
_SUGGESTED = {
    **dict.fromkeys(("read", "edit", "code"), "<file>"),
    **dict.fromkeys(("write", "replace"), "<output>"),
    **dict.fromkeys(("list", "entry", "tree", "target", "delete", "maybe-path"), "<path>"),
    **dict.fromkeys(("run", "rest"), "<inner>"),
    "folder": "<folder>",
    "text": "<text>",
}
_PLACEHOLDER = re.compile(r"<([a-z-]+)>")
_STAND_IN = re.compile(r"(?<![^\s=])[abcx](\.\w+)?(?!\S)")


def _read_pools():
    """`[name]` starts a pool with a choice on each line, and `[name] a b` is one with a choice in each word."""
    pools = {}
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines():
        if header := re.fullmatch(r"\[([a-z-]+)\](.*)", line):
            pool = pools.setdefault(header[1], [])
            pool += header[2].split()
        elif line and not line.startswith("#"):
            pool.append(line)
    return pools


POOLS = _read_pools()


def installed_entries(programs=None, left_out=_CLIENTS):
    """Each installed program and subcommand, by the words that call it."""
    known = {name: entry for name, entry in catalog.load().items() if not entry.secrets_only}
    path = search_path()
    names = [name for name in programs or known if name not in left_out and shutil.which(name, path=path)]
    pending = [(name, known[name]) for name in sorted(names) if name in known]
    for words, entry in pending:
        pending += ((f"{words} {name}", inner) for name, inner in entry.subcommands.items())
    return dict(pending)


def _with_meaning(entry):
    return [option for option in entry.table.values() if option.adds or set(option.roles) - {"text"}]


def usage_calls(seed, only=""):
    """Each word that an installed program is said to answer by only printing, and one for each of its subcommands."""
    choose = random.Random(seed).choice
    for words, entry in installed_entries(left_out=_CALLS_HOME).items():
        if entry.help and re.match(only, words):
            yield from (f"{words} {word}" for word in ([choose(entry.help)] if entry.parent else entry.help))


class Calls:
    """An endless, seeded series, in rounds that give each entry and each of its own options a turn."""

    def __init__(self, seed, only="", slow_share=0.2):
        self._random = random.Random(seed)
        self._slow_share = slow_share
        entries = installed_entries()
        self._entries = {words: entry for words, entry in entries.items() if re.match(only, words)}
        self._starts = {words: [] for words in entries}
        examples = dict.fromkeys(example for entry in entries.values() for example in entry.examples)
        for line in (*POOLS["working"] * 3, *(line for line in examples if not _ADDRESS.search(line))):
            words = line.split(" ")
            heads = (" ".join(words[:count]) for count in range(len(words), 0, -1))
            if head := next((head for head in heads if head in entries), None):
                self._starts[head].append(line[len(head) :])
        self._scenes = [line for line in POOLS["scene"] if re.match(only, line)]

    def __iter__(self):
        while turns := self._round():
            for words, option in turns:
                yield self._filled(self._call(words, option) if words in self._entries else words)

    def _round(self):
        turns = [(scene, None) for scene in self._scenes * 40]
        for words, entry in self._entries.items():
            own = list(dict.fromkeys(entry.declared.values()))
            is_plain = not entry.then and all(slot.role in ("text", "read") for slot in entry.slots)
            focuses = own + [None] * ((2 if is_plain else 5) + 2 * len(self._starts[words]))
            share = self._slow_share if words.split()[0] in SLOW else 1
            turns += [(words, focus) for focus in focuses if self._chance(share)]
        self._random.shuffle(turns)
        return turns

    def _chance(self, share):
        return self._random.random() < share

    def _filled(self, text):
        return _PLACEHOLDER.sub(lambda name: self._filled(self._random.choice(POOLS[name[1]])), text)

    def _call(self, words, focus):
        entry = self._entries[words]
        options = [self._option(focus, entry, planted=0.6)] if focus else []
        table = list(entry.table.values())
        for _ in range(self._random.choice((0, 0, 1, 1, 2)) if table else 0):
            options.append(self._option(self._random.choice(table), entry, planted=0.1))
        self._random.shuffle(options)
        given = "".join(f" {option}" for option in options)
        if self._starts[words] and self._chance(0.7):
            rest = _STAND_IN.sub("<any>", self._random.choice(self._starts[words]))
        else:
            rest = "".join(f" {operand}" for operand in self._operands(entry))
        if entry.subcommands and not rest:
            inner = f"{words} {self._random.choice(list(entry.subcommands))}"
            rest = self._call(inner, None)[len(words) :] if inner in self._entries else ""
        if self._chance(0.1):
            rest += " <any>"
        return words + (rest + given if self._chance(0.2) else given + rest)

    def _operands(self, entry):
        for slot in entry.slots:
            for _ in range(self._random.choice({"": (1,), "?": (0, 1), "*": (0, 1, 1, 2, 2)}[slot.repeat])):
                yield self._value(slot.role, planted=0.4 if slot.role == "text" else 0.15)

    def _value(self, role, planted):
        return "<planted>" if self._chance(planted) else _SUGGESTED.get(role, "<harmless>")

    def _option(self, option, entry, planted):
        name = self._random.choice(option.names)
        values = [self._value(role, planted) for role in option.roles]
        if name == NUMERIC:
            return "-1"
        if name.endswith("*"):
            return name[:-1] + (values or ["<any>"])[0]
        if values and self._chance(0.05):  # some parsers then leave the next word alone, if it is an option
            return f"{name} {self._option(self._random.choice(_with_meaning(entry) or [option]), entry, planted=0.8)}"
        joint = "=" if name.startswith("--") or entry.syntax == "long" else ""
        if not values or (option.optional and self._chance(0.5)):
            return (
                name + self._random.choice((" ", " ", " ", joint)) + "<planted>" if self._chance(planted / 2) else name
            )
        return name + (joint if option.optional or self._chance(0.4) else " ") + " ".join(values)
