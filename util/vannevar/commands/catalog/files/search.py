"""Commands that list and search files. What they print is known to lie under the folders they were given."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain
from typing import Literal

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.name_filters import ending_names, plain_names, type_names
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.results import narrowed
from vannevar.model import limits
from vannevar.model.effects import NO_LINES, Kind, Search, Selection
from vannevar.shell.values import ANY, NUMBER, SILENT, WORDS, Globbed, Stream, is_found, is_known

Dialect = Literal["fixed", "basic", "extended"]
NUMBERED_LINE = f"{NUMBER}:{ANY}"
AFTER_A_PATH = f":{ANY}"
_KEEP_THE_PATH = frozenset("-r -R -n -H -I -s -v -o -g -t --include --exclude --exclude-dir --no-heading".split())
_NUMERIC_FORMATS = frozenset({"%s", "%Y", "%z", "%m"})
_DIGITS_ONLY = re.compile(r"\^?(\[0-9\]|\\d|\[\[:digit:\]\])(\+|\\\+|\*|\[0-9\]\*)?\$?")


def search_for(
    call: Call, patterns: Sequence[str], dialect: Dialect, ignore_case: bool, prints_all: bool
) -> Search | None:
    """None where any line may be printed."""
    is_plain = not prints_all and patterns and all(map(is_known, patterns))
    return Search(tuple(patterns), dialect, ignore_case) if is_plain else None


def printed_paths(call: Call, roots: Sequence[str], selection: Selection) -> Stream:
    def result(root: str) -> str:
        if search := call.searches.behind(root):
            return root if selection.max_depth == 0 or search.selection.only == "files" else ANY
        is_file = selection.max_depth == 0 or (call.exists(root) and not call.is_folder(root))
        return root if is_file else call.found(root, selection)

    return Stream(tuple(map(result, roots)))


def _search(
    call: Call, paths: Sequence[str], selection: Selection, patterns: Sequence[str], lists: bool, counts: bool
) -> None:
    """The part that grep and ripgrep share. `selection.containing` is what a printed line must match."""
    is_quiet = (lists or counts or call.has("-q")) and not call.has("--json")
    call.read(*paths, selection=selection._replace(containing=NO_LINES) if is_quiet else selection)
    if not call.is_heard or call.has("--json"):
        return
    given = {given.option.names[0] for given in call.match.given} - {"-E", "-F", "-P", "-i", "-e", "-w", "-x", "-m"}
    is_shallow = selection.max_depth == 0 and all(is_known(path) or is_found(path) for path in paths)
    has_folder = selection.max_depth != 0 and any(map(call.is_folder, paths))
    has_one_input = len(paths) <= 1 and not has_folder and (is_shallow or all(map(is_known, paths)))
    if call.has("-q") or (lists and not paths and call.stdin == SILENT and not call.has("--files-without-match")):
        call.output = SILENT
    elif lists and paths:
        containing = None if call.has("--files-without-match") else selection.containing
        call.output = printed_paths(call, paths, selection._replace(containing=containing))
    elif has_one_input and given - {"-v"} == {"-c"}:
        call.output = Stream.line(NUMBER)
    elif has_one_input and given == {"-o"} and all(map(_DIGITS_ONLY.fullmatch, patterns)):
        call.output = Stream((NUMBER,))
    elif has_one_input and given == {"-n"}:
        is_one_line = call.value("-m") == "1"
        call.output = Stream(("", NUMBERED_LINE + "\n"), exact=True) if is_one_line else Stream((NUMBERED_LINE,))
    elif not paths and given <= {"-v"}:
        call.output = call.stdin.lines()
        if not given and len(patterns) == 1 and not call.has("-F") and (names := ending_names(patterns[0])):
            call.output = call.output._replace(values=tuple(narrowed(call, v, names) for v in call.output.values))
    elif has_folder and given <= _KEEP_THE_PATH and not (call.name == "rg" and call.has("-I", "-r")):
        call.output = Stream(tuple(path + AFTER_A_PATH for path in printed_paths(call, paths, selection).values))


def _patterns_and_paths(call: Call) -> tuple[list[str], list[str]]:
    if call.has("-e", "-f", "--files", "--type-list"):
        return call.values("-e"), call.operands
    return call.operands[:1], call.operands[1:]


def _grep(call: Call) -> None:
    patterns, paths = _patterns_and_paths(call)
    is_recursive = call.has("-r", "-R") or call.name == "rgrep" or any(value != "skip" for value in call.values("-d"))
    is_fixed, is_extended = call.has("-F") or call.name == "fgrep", call.has("-E", "-P") or call.name == "egrep"
    is_mixed = [is_fixed, is_extended, call.has("-G")].count(True) > 1
    dialect: Dialect = "fixed" if is_fixed else "extended" if is_extended else "basic"
    search = search_for(call, patterns, dialect, call.has("-i", "-y"), is_mixed or call.has("-v", "-f", "-z"))
    # Where an --exclude comes first, GNU grep also takes the files that no --include names.
    filters = [
        given.option.names[0] for given in call.match.given if given.option.names[0] in ("--include", "--exclude")
    ]
    selection = Selection(
        names=plain_names(call.values("--include")) if filters[:1] == ["--include"] else (),
        excluded_names=() if "--include" in filters[1:] else tuple(call.values("--exclude")),
        excluded_folders=tuple(call.values("--exclude-dir")),
        only="files",
        links="descend" if call.has("-R", "-S") else "skip",
        max_depth=None if is_recursive else 0,
        containing=search,
    )
    if call.host.is_bsd and "--context" in call.match.rest:
        call.unknown("has --context, which takes no separate value here")
    if call.match.uncertain:
        _pattern_as_option(call, patterns, paths, selection)
    roots = ["."] if is_recursive and not paths else paths
    _search(call, roots, selection, patterns, call.has("-l", "-L"), call.has("-c"))


def _pattern_as_option(call: Call, patterns: list[str], paths: list[str], selection: Selection) -> None:
    """A pattern that is not known may turn out to be -r or -v, which makes the first path the pattern."""
    word, *others = call.match.uncertain
    is_quiet = call.has("-l", "-L", "-c", "-q")
    is_the_pattern = not others and WORDS not in word and word[0] != "-" and patterns == [word] and not call.has("-e")
    if not is_the_pattern or (len(paths) == 1 and call.has("-r", "-R", "-v") and not is_quiet):
        call.unknown("has an argument that may be an option", word)
    elif paths:
        printed = search_for(call, paths[:1], "basic", True, prints_all=selection.max_depth != 0 or call.has("-v"))
        shifted = selection._replace(max_depth=None, containing=NO_LINES if is_quiet else printed)
        call.read(*paths[1:] or ["."], selection=shifted)


def _typed_names(call: Call, globs: Sequence[str]) -> tuple[str, ...]:
    """A file is searched if a glob names it, and otherwise if a type does."""
    filters = [plain_names(globs)] if globs else []
    filters += map(type_names, call.values("-t"))
    return tuple(chain.from_iterable(filters)) if all(filters) and not call.has("--type-add") else ()


def _ripgrep(call: Call) -> None:
    patterns, paths = _patterns_and_paths(call)
    globs = call.values("-g", "--iglob")
    wanted = [glob for glob in globs if not glob.startswith("!")]
    unwanted = [glob[1:].removeprefix("**/") for glob in globs]
    sees_all = bool(wanted) or call.has(
        "-u", "--no-ignore", "--no-ignore-vcs", "--no-ignore-parent", "--ignore-file", "-t", "--type-add"
    )
    prints_all = call.has("-v", "-f", "-U", "--passthru", "-E", "-z", "--null-data", "--no-fixed-strings")
    selection = Selection(
        names=_typed_names(call, wanted),
        excluded_names=() if wanted else tuple(name for name in unwanted if "/" not in name),
        only="files",
        among="all" if sees_all else "unignored",
        hidden=sees_all or call.has("--hidden"),
        links="descend" if call.has("-L") else "skip",
        containing=search_for(
            call, patterns, "fixed" if call.has("-F") else "extended", call.has("-i", "-S"), prints_all
        ),
    )
    if call.has("--type-list"):
        return
    if call.has("--files"):
        for path in paths or ["."]:
            call.touch(Kind.LIST, path, selection)
        call.output = printed_paths(call, paths or ["."], selection)
        return
    # Whether it reads its input or the working directory depends on what that input is.
    has_input = call.stdin != SILENT and call.stdin.values != ()
    roots = paths if paths or has_input else ["."]
    _search(
        call, roots, selection, patterns, call.has("-l", "--files-without-match"), call.has("-c", "--count-matches")
    )
    if not roots and call.origin.parent:
        call.touch(Kind.READ, ".", selection)


def _list(call: Call) -> None:
    # BSD's -I and -w take no value.
    paths = (call.operands or ["."]) + (call.values("-I", "-w") if call.host.is_bsd else [])
    if call.has("-T") and not call.host.is_bsd:
        call.unknown("has -T, which takes a value here")
    for path in paths:
        if call.has("-L"):
            call.touch(Kind.LIST, path, Selection(links="descend") if call.has("-R") else None)
        else:  # these forms show a link as such, without following it
            is_shallow = isinstance(path, Globbed) and (call.has("-d") or (call.has("-l") and not path.endswith("/")))
            call.use("entry" if is_shallow and not call.has("-H") else "list", path)
    if not call.is_heard or any(
        given.option.names[0] not in ("-1", "-t", "-r", "-d", "-S", "-U") for given in call.match.given
    ):
        return
    if call.has("-d") or not any(is_found(path) or call.is_folder(path) or _was_replaced(call, path) for path in paths):
        call.output = Stream(tuple(paths))
    elif len(paths) == 1 and is_known(call.absolute(paths[0])) and not _was_replaced(call, paths[0]):
        names = call.overlay.glob("*", call.absolute(paths[0]))
        if len(names) <= limits.VALUES_PER_VARIABLE and all(name.isprintable() for name in names):
            call.output = Stream(tuple(names))


def _was_replaced(call: Call, folder: str) -> bool:
    return any(call.overlay.was_changed(f"{place}/*") for place in call.places(folder))


def _tree(call: Call) -> None:
    for path in call.operands or ["."]:
        call.touch(Kind.LIST, path, Selection(links="descend") if call.has("-l") else None)


def _measure(call: Call) -> None:
    for path in call.operands or ["."]:
        if call.has("-L", "-H") or not isinstance(path, Globbed):
            call.touch(Kind.LIST, path, Selection(links="descend") if call.has("-L") else None)
        else:
            call.use("entry", path)


def _stat(call: Call) -> None:
    formats = call.values("-c") + ["%" + rest for rest in call.values("-f%*")]
    if call.host.is_bsd and call.has("-f"):
        formats += call.operands[:1]
    if len(formats) == 1 and formats[0] in _NUMERIC_FORMATS and (call.host.is_bsd or not call.has("-f")):
        is_one_file = len(set(call.operands) - set(formats)) == 1
        call.output = Stream.line(NUMBER) if is_one_file else Stream((NUMBER,))


MATCHING_OPTIONS = OptionList(
    flags="-A|--after-context= -B|--before-context= -C|--context= -m|--max-count= -F|--fixed-strings "
    "-i|--ignore-case -v|--invert-match -w|--word-regexp -x|--line-regexp -c|--count -l|--files-with-matches "
    "-o|--only-matching -q|--quiet -b|--byte-offset -H|--with-filename -n|--line-number -a|--text --line-buffered",
    options={
        "-e|--regexp": "own",
        "-f|--file": "read",
    },
)

command(
    "grep|egrep|fgrep|rgrep|ggrep",
    include=[MATCHING_OPTIONS],
    flags="-E|--extended-regexp -G|--basic-regexp -P|--perl-regexp -y --no-ignore-case -NUM -L|--files-without-match "
    "-s|--no-messages -h|--no-filename -T|--initial-tab -Z|--null -z|--null-data -I -S -U|--binary -r|--recursive "
    "-R|--dereference-recursive -D|--devices= --color|--colour=? --label= --binary-files= --group-separator= "
    "--no-group-separator --silent -V|--version",
    options={
        "-d|--directories": "own",
        "--include": "own",
        "--exclude": "own",
        "--exclude-dir": "own",
        "--exclude-from": "read",
    },
    operands="own*",
    syntax="getopt",
    inert=True,
    help="--help --version",
    then=_grep,
    examples={
        "grep a.py -f words": "read words, read a.py",
        "grep -n /etc/passwd a": "read a",
        "grep -rn TODO": "read ./**",
        "grep -rl TODO src | xargs wc -l": "read src/**",
    },
)
command(
    "rg",
    include=[MATCHING_OPTIONS],
    flags="-t|--type= -T|--type-not= --type-add= --type-list --files --files-without-match --count-matches "
    "-s|--case-sensitive -S|--smart-case -U|--multiline --multiline-dotall -P|--pcre2 --engine= -u|--unrestricted "
    "-.|--hidden --no-hidden --no-ignore --no-ignore-vcs -L|--follow -d|--max-depth|--maxdepth= --max-filesize= "
    "-M|--max-columns= --max-columns-preview -N|--no-line-number -I|--no-filename --[no-]heading --[no-]column "
    "--vimgrep --json -p|--pretty --color= --colors= -r|--replace= --passthru|--passthrough --sort= --sortr= "
    "--sort-files --stats --trim -0|--null --null-data -j|--threads= --no-messages --no-config --binary --crlf "
    "-E|--encoding= -z|--search-zip --context-separator= --no-context-separator --field-match-separator= "
    "--include-zero --one-file-system --glob-case-insensitive --no-ignore-parent --no-require-git "
    "--auto-hybrid-regex --no-unicode --no-fixed-strings --pre-glob= -h -V|--version --dfa-size-limit= "
    "--regex-size-limit= --[no-]mmap --no-pcre2-unicode --block-buffered --field-context-separator= "
    "--no-ignore-messages --pcre2-version --debug",
    options={
        "-g|--glob": "own",
        "--iglob": "own",
        "--ignore-file": "read",
        "--pre": "program",
        "--hostname-bin": "program",
    },
    operands="own*",
    help="--help --version -h -V",
    then=_ripgrep,
    examples={"rg -n x src": "read src/**", "rg --files": "list ./**", "rg --pre cat x a": "unknown, read a"},
)
command(
    "ls|gls",
    flags="-1 -t -r|--reverse -d|--directory -S -U -R|--recursive -L|--dereference -a|--all -A|--almost-all "
    "-lbBcCDefgGHkmnoOpPqsTuvxXZ@ -F --classify=? -h|--human-readable -i|--inode -Q|--quote-name -N|--literal "
    "-I|--ignore= -w|--width= --hide= --color=? --time= --time-style= --full-time --sort= --format= "
    "--group-directories-first --block-size= --si --size --author --quoting-style= --indicator-style= --file-type "
    "--numeric-uid-gid --no-group --escape --ignore-backups --dired --hyperlink=? --kibibytes --hide-control-chars "
    "--show-control-chars --tabsize= --context",
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_list,
    examples={
        "ls -la": "list .",
        "ls outside": "list ~/other",
        "cat $(ls -t a b | head -1)": "list a, list b, read a, read b",
    },
)
command(
    "tree",
    flags="-adfxilqNQpugshDFvtcUrCnAJXS -L= -P= -I= --gitignore --ignore-case --matchdirs --prune --noreport "
    "--charset= --filelimit= --si --du --timefmt= --inodes --dirsfirst --filesfirst --sort=",
    options={"-o": "write"},
    operands="own*",
    help="--help --version",
    then=_tree,
    examples={"tree -L 2 -I node_modules": "list .", "tree -o a src": "write a, list src"},
)
command(
    "du",
    flags="-a|--all -b|--bytes -c|--total -d|--max-depth= -h|--human-readable -kmgAHPl -L|--dereference "
    "-s|--summarize -S|--separate-dirs -x|--one-file-system -B|--block-size= -t|--threshold= -I= --exclude= "
    "--apparent-size --si --inodes --time=? -0|--null --count-links --no-dereference --time-style=",
    options={"-X|--exclude-from": "read"},
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_measure,
    examples={"du -sh": "list .", "du -d1 src": "list src"},
)
command(
    "stat|gstat",
    flags="-c|--format= --printf= -L|--dereference -f|--file-system -t|--terse -lnqrsxF -f%*",
    operands="list*",
    syntax="getopt",
    help="--help --version",
    then=_stat,
    examples={"stat -c %s a": "list a"},
)
