"""`find` and `fd`: a search of folders, whose results may be printed, deleted or handed to another command."""

from __future__ import annotations

import re
from typing import NamedTuple

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.name_filters import ending_names, plain_names
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind, Selection
from vannevar.shell.values import ANY, SILENT, UNKNOWN_OUTPUT, WORDS, Stream, is_known, may_be_option, shown

_FLAGS = frozenset(
    """-empty -readable -writable -executable -nouser -nogroup -true -false -depth -d -xdev -mount -daystart -noleaf
    -quit -ignore_readdir_race -warn -nowarn -prune -follow""".split()
)
_TAKE_TEXT = frozenset(
    """-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -ilname -type -xtype -size
    -perm -user -group -uid -gid -links -inum -mtime -mmin -atime -amin -ctime -cmin -Btime -Bmin -used -fstype
    -flags -maxdepth -mindepth -newermt -newerat -newerct -newerBt""".split()
)
_TAKE_PATH = frozenset({"-newer", "-anewer", "-cnewer", "-Bnewer", "-mnewer", "-samefile"})
_WRITE_PATH = {"-fprint": 1, "-fprint0": 1, "-fls": 1, "-fprintf": 2}
_RUN = frozenset({"-exec", "-execdir", "-ok", "-okdir"})
_LEADING = re.compile(r"-[HLPEXsx]|-O[0-3]")


class _Known(NamedTuple):
    """What is known of an entry at some point of the expression."""

    names: tuple[str, ...] = ()
    only: str = "any"
    excluded_names: tuple[str, ...] = ()

    def either(self, other: _Known) -> _Known:
        names = self.names + other.names if self.names and other.names else ()
        excluded = tuple(name for name in self.excluded_names if name in other.excluded_names)
        return _Known(tuple(dict.fromkeys(names)), self.only if self.only == other.only else "any", excluded)


class _Expression:
    """Reads the expression from left to right, and judges each action with what the tests before it establish."""

    def __init__(self, call: Call, roots: list[str], words: list[str], follows_links: bool) -> None:
        self._call = call
        self._roots = roots
        self._words = words
        self._at = 0
        depths = [after for word, after in zip(words, words[1:]) if word == "-maxdepth"]
        is_plain = not _RUN.intersection(words[: words.index("-maxdepth")]) if len(depths) == 1 else False
        self.base = Selection(
            links="descend" if follows_links or "-follow" in words else "skip",
            max_depth=int(depths[0]) if is_plain and re.fullmatch("[0-9]+", depths[0]) else None,
        )
        self._skipped: list[str] = []  # folders that every result lies outside
        self._hidden = True
        self.output: Stream | None = None

    def read(self) -> None:
        known = self._alternatives(_Known(), top=True)
        if self._at < len(self._words):
            self._call.unknown("has parentheses that do not pair")
        if self.output is None:
            self._prints(Stream(tuple(self._results(known))))

    def _next(self) -> str:
        self._at += 1
        word = self._words[self._at - 1] if self._at <= len(self._words) else ""
        if WORDS in word:
            self._call.unknown("has an argument that may be an option", word)
        return word

    def _peek(self) -> str | None:
        return self._words[self._at] if self._at < len(self._words) else None

    def _alternatives(self, given: _Known, top: bool = False) -> _Known:
        is_chain = top and not {"-o", "-or", ","}.intersection(self._top_level_words())
        known = self._chain(given, is_chain)
        while self._peek() in ("-o", "-or", ","):
            self._next()
            known = known.either(self._chain(given, False))
        return known

    def _top_level_words(self) -> list[str]:
        level, words = 0, []
        for word in self._words:
            level += {"(": 1, ")": -1}.get(word, 0)
            if level <= 0:
                words.append(word)
        return words

    def _chain(self, known: _Known, holds_for_all: bool) -> _Known:
        while (word := self._peek()) not in (None, ")", "-o", "-or", ","):
            negations = 0
            while word in ("!", "-not", "-a", "-and"):
                negations += word in ("!", "-not")
                self._next()
                word = self._peek()
            argument = self._words[self._at + 1] if self._at + 1 < len(self._words) else ""
            passed = self._primary(known)
            if not negations:
                known = passed
            elif negations == 1 and word == "-name" and is_known(argument):
                known = known._replace(excluded_names=(*known.excluded_names, argument))
            elif negations == 1 and word == "-path" and holds_for_all:
                self._skip(argument)
        return known

    def _skip(self, pattern: str) -> None:
        if pattern in ("*/.*", "*/\\.*"):
            self._hidden = False
        elif folder := re.fullmatch(r"\*/([\w.*-]+)/\*", pattern):
            self._skipped.append(folder[1])

    def _primary(self, known: _Known) -> _Known:
        call, word = self._call, self._next()
        if word == "(":
            known = self._alternatives(known)
            self._next()
        elif word in _TAKE_TEXT:
            value = self._next()
            if word in ("-name", "-iname") and is_known(value):
                return known._replace(names=(value,))
            if word in ("-path", "-ipath") and (ending := re.search(r"(?<=[*/])[\w.-]+$", value)):
                return known._replace(names=(f"*{ending[0]}",))
            if word in ("-regex", "-iregex") and (names := ending_names(value.removesuffix("$") + "$")):
                return known._replace(names=names)
            if word == "-type" and value in ("f", "d"):
                return known._replace(only="files" if value == "f" else "folders")
        elif word in _TAKE_PATH:
            call.touch(Kind.LIST, self._next())
        elif word in _WRITE_PATH:
            path, *_ = [self._next() for _ in range(_WRITE_PATH[word])]
            call.touch(Kind.REPLACE, path)  # it is emptied even if nothing is found
            self._prints(SILENT)
        elif word in ("-print", "-print0"):
            self._prints(Stream(tuple(self._results(known))))
        elif word in ("-printf", "-ls"):
            self._at += word == "-printf"
            self._prints(UNKNOWN_OUTPUT)
        elif word == "-delete":
            is_empty_folder = known.only == "folders"  # it fails on any other
            for result in self._results(known):
                call.touch(Kind.WRITE if is_empty_folder else Kind.DELETE, result, option=["-delete"])
            self._prints(SILENT)
        elif word in _RUN:
            self._run(word, known)
        elif word == "-depth" and re.fullmatch("[-+]?[0-9]+", self._peek() or ""):  # BSD's test of the level
            self._next()
        elif word not in _FLAGS:
            call.unknown(f"has the unknown option {shown(word)}", word)
            call.guess_paths([word])
        return known

    def _run(self, action: str, known: _Known) -> None:
        argv: list[str] = []
        while self._peek() is not None and (word := self._next()) != ";" and (word, argv[-1:]) != ("+", ["{}"]):
            argv.append(word)
            if may_be_option(word):  # it could be the `;`
                self._call.unknown("has an argument that may be an option", word)
        is_batch = self._words[self._at - 1] == "+"
        outer = self._call.cwd
        # With -execdir, `{}` is the result as seen from its own folder, and any other relative path is unknown.
        roots = list(map(self._call.absolute, self._roots)) if action.endswith("dir") else self._roots
        for result in self._results(known, roots):
            self._call.cwd = ANY if action.endswith("dir") else outer
            words = [word.replace("{}", result) for word in argv]
            for run in (words, [*words, result]) if is_batch else (words,):
                self._prints(self._call.run(run).lines())
            self._call.cwd = outer

    def _results(self, known: _Known, roots: list[str] | None = None) -> list[str]:
        selection = self.base._replace(
            names=known.names,
            hidden=self._hidden,
            excluded_names=known.excluded_names,
            excluded_folders=tuple(self._skipped) if known.only == "files" or known.names else (),
            only="files" if known.only == "files" else "folders" if known.only == "folders" else "any",
        )
        return [self._call.found(root, selection) for root in roots or self._roots]

    def _prints(self, stream: Stream) -> None:
        self.output = stream if self.output is None else self.output.either(stream)


def _find(call: Call) -> None:
    words = list(call.match.rest)
    leading = []
    while words and _LEADING.fullmatch(words[0]):
        leading.append(words.pop(0))
    count = next((at for at, word in enumerate(words) if word.startswith("-") or word in ("(", "!")), len(words))
    roots = words[:count] or ["."]
    expression = _Expression(call, roots, words[count:], follows_links="-L" in leading)
    for root in roots:
        call.touch(Kind.LIST, root, expression.base)
    expression.read()
    call.output = expression.output or SILENT


def _fd(call: Call) -> None:
    roots = call.operands[1:] + call.values("--search-path") or ["."]
    sees_all = call.has("-u", "-I", "--no-ignore-vcs", "--no-ignore-parent")
    pattern = "" if call.has("-g", "-F") else "".join(call.operands[:1])
    selection = Selection(
        names=plain_names(f"*.{extension.lstrip('.')}" for extension in call.values("-e")) or ending_names(pattern),
        only="files" if set(call.values("-t")) in ({"f"}, {"file"}) else "any",
        among="all" if sees_all else "unignored",
        hidden=call.has("-H", "-u"),
        links="descend" if call.has("-L") else "skip",
    )
    for root in roots:
        call.touch(Kind.LIST, root, selection)
    results = [call.found(root, selection) for root in roots]
    argv = call.values("-x", "-X")
    if ";" in argv or any(re.search(r"\{[./]+\}", word) for word in argv):
        call.unknown("builds a command that is not understood")
    if argv:
        for result in results:
            words = [word.replace("{}", result) for word in argv] if "{}" in "".join(argv) else [*argv, result]
            for run in (words, [*words, result]) if call.has("-X") else (words,):
                call.run(run)
    call.output = UNKNOWN_OUTPUT if argv or call.has("-l") else Stream(tuple(results))


command(
    "find|gfind|bfs",
    flags="-*",
    operands="own*",
    inert=True,
    help="--help --version",
    then=_find,
    examples={
        "find src -name '*.py' -newer a": "list src/**, list a",
        "find src -type f -exec wc -l {} +": "list src/**, read src/**",
        "find build -name '*.o' -delete": "list build/**, delete build/**",
        "find . -fprint a": "list ./**, replace a",
    },
)
command(
    "fd|fdfind",
    flags="-H|--hidden -I|--no-ignore -u|--unrestricted -s|--case-sensitive -i|--ignore-case -g|--glob --regex "
    "-F|--fixed-strings -a|--absolute-path -l|--list-details -L|--follow -p|--full-path -0|--print0 -d|--max-depth= "
    "--min-depth= --exact-depth= -E|--exclude= --prune -S|--size= --changed-within= --changed-before= -o|--owner= "
    "-c|--color= -j|--threads= --max-results= -1 -q|--quiet --and= --no-ignore-vcs --no-ignore-parent "
    "--strip-cwd-prefix --no-require-git --batch-size= --show-errors --one-file-system",
    options={
        "-t|--type": "own",
        "-e|--extension": "own",
        "--search-path": "own",
        "--base-directory": "folder",
        "-x|--exec": "rest",
        "-X|--exec-batch": "rest",
    },
    operands="own*",
    help="--help --version -h -V",
    then=_fd,
    examples={"fd -e py app src": "list src/**", "fd -e py -x wc -l": "list ./**, read ./**"},
)
