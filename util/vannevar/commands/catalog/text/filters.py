"""The everyday filters, whose output is often a part of their input."""

from __future__ import annotations

from vannevar.commands.catalog.files.search import AFTER_A_PATH, NUMBERED_LINE
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import NO_LINES, Selection
from vannevar.shell.values import NUMBER, SILENT, Stream, is_found, is_number


def _input(call: Call) -> Stream | None:
    """What a filter reads, where that is not a file."""
    if call.operands in ([], ["-"]):
        return call.stdin
    return call.pipes.get(call.operands[0]) if len(call.operands) == 1 else None


def _cat(call: Call) -> None:
    call.read(*call.operands)
    if (stream := _input(call)) is not None:
        call.output = stream.altered() if call.match.given else stream
    elif len(call.operands) == 1 and call.is_heard and not call.match.given:
        call.output = call.content(call.operands[0])


def _some_lines(call: Call) -> None:
    if call.name.endswith(("head", "tail")) and call.values("-n", "-c", "-NUM") == ["0"] and not call.has("-f", "-F"):
        call.output = SILENT if len(call.operands) < 2 and not call.has("-v") else call.output
        return
    if call.name.endswith("sort") and all(call.content(path) == SILENT for path in call.operands or ["/dev/stdin"]):
        call.use("replace", *call.values("-o"))
    if not call.is_heard or (stream := _input(call)) is None:
        return
    call.output = (
        stream.altered()
        if call.has("-c", "-v", "-z", "-D", "--group", "-s") and call.name != "sort"
        else stream.lines()
    )
    if call.name in ("head", "tail") and call.values("-n", "-NUM") == ["1"] and call.output == stream.lines():
        call.output = Stream(("", *(line + "\n" for line in call.output.values)), exact=True)


def _count(call: Call) -> None:
    call.read(*call.operands, selection=Selection(max_depth=0, containing=NO_LINES))
    if not call.operands and len(call.match.given) == 1:
        call.output = Stream.line(NUMBER)


def _cut(call: Call) -> None:
    lines = {line.removesuffix("\n") for line in call.stdin.values} - {""}
    takes_first = call.values("-d", "-f") in ([":", "1"], ["1", ":"]) and len(call.match.given) == 2
    if call.operands:
        return
    if takes_first and lines == {NUMBERED_LINE}:
        call.output = Stream(("", NUMBER + "\n"), exact=True) if call.stdin.exact else Stream((NUMBER,))
    elif takes_first and lines and all(is_found(line) and line[1:] == AFTER_A_PATH for line in lines):
        paths = sorted(line[0] for line in lines)
        call.output = Stream(("", *(path + "\n" for path in paths)), True) if call.stdin.exact else Stream(tuple(paths))
    else:
        call.output = call.stdin.altered()


def _translate(call: Call) -> None:
    is_trim = (
        call.has("-d")
        and not call.has("-c")
        and set("".join(call.operands).replace("[:space:]", "").replace("\\n", "")) <= {" "}
    )
    is_count = call.stdin.exact and all(map(is_number, call.stdin.values))
    is_rejoined = call.operands in (["\\n", " "], ["\\n", "\\0"]) and not call.match.given
    is_paths = not call.stdin.exact and all(map(call.searches.behind, call.stdin.values))
    call.output = call.stdin if (is_trim and is_count) or (is_rejoined and is_paths) else call.stdin.altered()


command(
    "cat|gcat",
    flags="-A|--show-all -b|--number-nonblank -E|--show-ends -n|--number -s|--squeeze-blank -T|--show-tabs "
    "-v|--show-nonprinting -eltu",
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_cat,
    examples={"cat -n a b": "read a, read b", "cat $(echo a | cat)": "read a"},
)
_ENDS = "-n|--lines= -c|--bytes= -NUM -q|--quiet|--silent -v|--verbose -z|--zero-terminated"
command(
    "head|ghead",
    flags=_ENDS,
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=_some_lines,
    examples={"head -5 a": "read a"},
)
command(
    "tail|gtail",
    flags=f"{_ENDS} -f --follow=? -Fr --retry --pid= -s|--sleep-interval=",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=_some_lines,
    examples={"tail -n +2 a": "read a"},
)
command(
    "sort|gsort",
    flags="-b|--ignore-leading-blanks -d|--dictionary-order -f|--ignore-case -g|--general-numeric-sort "
    "-i|--ignore-nonprinting -M|--month-sort -h|--human-numeric-sort -n|--numeric-sort -R|--random-sort -r|--reverse "
    "-V|--version-sort --sort= -c -C --check=? -k|--key= -m|--merge -s|--stable -S|--buffer-size= "
    "-t|--field-separator= -u|--unique --parallel= -z|--zero-terminated",
    options={
        "-o|--output": "write",
        "-T|--temporary-directory": "write",
        "--compress-program": "program",
        "--files0-from": "text, adds unknown",
    },
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=_some_lines,
    examples={
        "sort -ro b a": "read a, write b",
        "sort --out=b": "write b, replace b",
        "sort --compress-program=x": "unknown",
    },
)
command(
    "uniq",
    flags="-c|--count -d|--repeated -D --all-repeated=? -f|--skip-fields= -i|--ignore-case -s|--skip-chars= "
    "-u|--unique -w|--check-chars= -z|--zero-terminated --group=?",
    operands="read? replace?",
    syntax="getopt",
    help="--help --version",
    then=_some_lines,
    examples={"uniq a b": "read a, replace b"},
)
command(
    "wc",
    flags="-c|--bytes -m|--chars -l|--lines -L|--max-line-length -w|--words --total=",
    options={"--files0-from": "text, adds unknown"},
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_count,
    examples={"wc -l a": "read a", "echo $(( $(wc -l < a) + 1 ))": "read a"},
)
command(
    "tr",
    flags="-c|-C|--complement -d|--delete -s|--squeeze-repeats -t|--truncate-set1 -u",
    operands="text*",
    syntax="getopt",
    options_first=True,
    inert=True,
    help="--help --version",
    then=_translate,
    examples={"tr -d /": ""},
)
command(
    "cut",
    flags="-b|--bytes= -c|--characters= -d|--delimiter= -f|--fields= -nw --complement -s|--only-delimited "
    "--output-delimiter= -z|--zero-terminated",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=_cut,
    examples={"cut -d/ -f1 a": "read a", "tail -n +$(grep -n x a | head -1 | cut -d: -f1) b": "read a, read b"},
)
