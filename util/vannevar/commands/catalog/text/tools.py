"""Commands that reshape, encode and split text."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.codecs import encodes
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.losses.outputs import check_output
from vannevar.commands.engine.notation import command
from vannevar.commands.languages import transforms
from vannevar.model.effects import Kind
from vannevar.shell.state import inherited
from vannevar.shell.values import NAME, NUMBER, SECRET, is_known

_MATCHES_ALL = re.compile(r"(\(\?\w+\))?\^?\.[*+]?\$?")
_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)", re.ASCII)


def _reorder(call: Call) -> None:
    transforms(call)
    if not call.has("-e", "-i"):
        call.read(*call.operands)
    if not call.operands and all(given.option.names[0] == "-n" for given in call.match.given):
        call.output = call.stdin.lines()


def _split(call: Call) -> None:
    prefix = (call.operands[1:] or ["x"])[0]
    call.touch(Kind.REPLACE, prefix + NAME + (call.value("--additional-suffix") or ""))


def _split_by_context(call: Call) -> None:
    call.touch(Kind.REPLACE, (call.values("-f") or ["xx"])[-1] + NUMBER)


def _soak_up(call: Call) -> None:
    transforms(call)
    for path in call.operands:
        call.fill_from_input(path, appends=call.has("-a"), waits=True)


def _dump(call: Call) -> None:
    encodes(call)
    for output in call.operands[1:]:
        check_output(call, output)
    for word in call.match.rest[: len(call.match.rest) - len(call.operands)]:
        if re.match(r"-[A-Za-z]{2}", word) and word not in call.match.command.table and word != "-rp":
            call.unknown(f"has the unknown option {word}")


def _strings(call: Call) -> None:
    transforms(call)
    if any(word.startswith("@") for word in call.match.rest):
        call.unknown("takes more arguments from a file")


def _convert_line_ends(call: Call) -> None:
    transforms(call)
    if call.has("-n"):
        if call.match.rest[-len(call.operands) - 1 :] not in (("-n", *call.operands), ("--newfile", *call.operands)):
            call.unknown("mixes files that it rewrites with files that it copies")
        call.read(*call.operands[::2])
        call.use("replace", *call.operands[1::2])
    else:
        call.use(
            "read" if call.match.rest[:1] and call.match.rest[0].startswith(("-i", "--info")) else "edit",
            *call.operands,
        )


def _substitute_variables(call: Call) -> None:
    transforms(call)
    template = call.operands[0] if call.operands else call.stdin.text
    names = _VARIABLE.findall(template or "")
    values = [value for name in names for value in call.variable(name) or inherited(name)[0]]
    if not call.has("-v") and (template is None or not is_known(template) or SECRET in "".join(values)):
        call.does(Kind.SECRET_READ, "prints variables that may hold secrets")


def _replace_text(call: Call) -> None:
    transforms(call)
    call.use("read" if call.has("-p") else "edit", *call.operands[2:])
    if not call.has("-p", "-F") and call.operands[1:2] == [""] and _MATCHES_ALL.fullmatch(call.operands[0]):
        call.use("replace", *call.operands[2:])


command(
    "nl",
    flags="-b|--body-numbering= -d|--section-delimiter= -f|--footer-numbering= -h|--header-numbering= "
    "-i|--line-increment= -l|--join-blank-lines= -n|--number-format= -p|--no-renumber -s|--number-separator= "
    "-v|--starting-line-number= -w|--number-width=",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"nl -ba a": "read a"},
)
command(
    "paste",
    flags="-d|--delimiters= -s|--serial -z|--zero-terminated",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"paste -sd/ - a": "read a"},
)
command(
    "join",
    flags="-a= -e= -i|--ignore-case -j= -o= -t= -v= -1= -2= --check-order --nocheck-order --header "
    "-z|--zero-terminated",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"join -t, -1 2 - a": "read a"},
)
command(
    "rev|tsort",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"rev a": "read a"},
)
command(
    "fold",
    flags="-b|--bytes -s|--spaces -w|--width= -NUM",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"fold -sw 80 a": "read a"},
)
command(
    "fmt",
    flags="-c|--crown-margin --prefix= -s|--split-only -t|--tagged-paragraph -u|--uniform-spacing -w|--width= "
    "-g|--goal= -NUM -mn",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"fmt -w 72 a": "read a"},
)
command(
    "expand|unexpand",
    flags="-a|--all -i|--initial -t|--tabs= --first-only -NUM",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"expand -t 4 a": "read a"},
)
command(
    "column",
    flags="-t|--table -s|--separator= -o|--output-separator= -c|--output-width= -x|--fillrows -N|--table-columns= "
    "-R|--table-right= -T|--table-truncate= -W|--table-wrap= -H|--table-hide= -l|--table-columns-limit= -J|--json "
    "-L|--keep-empty-lines -d|--table-noheadings -e",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"column -ts, a": "read a"},
)
command(
    "pr",
    flags="-NUM --columns= -a|--across -d|--double-space -F|-f|--form-feed -h|--header= -l|--length= -m|--merge "
    "-n|--number-lines=? -o|--indent= -s|--separator=? -t|--omit-header -T|--omit-pagination -w|--width= "
    "-W|--page-width= -e=? -Jr",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"pr -2t a": "read a"},
)
command(
    "od",
    flags="-A|--address-radix= -j|--skip-bytes= -N|--read-bytes= -t|--format= -v|--output-duplicates -w|--width=? "
    "--endian= -abcdfhilosxBDFHILOX",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"od -An -tx1 a": "read a"},
)
command(
    "hexdump|hd",
    flags="-bcCdovx --canonical -e|--format= -n|--length= -s|--skip=",
    options={"-f|--format-file": "read"},
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"hexdump -Cn 16 a": "read a"},
)
command(
    "bc",
    flags="-l|--mathlib -q|--quiet -s|--standard -w|--warn -e|--expression=",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"bc -l a": "read a"},
)
command("col", flags="-bfhpx -l=", help="--help --version", then=transforms, examples={"col -b": ""})
command(
    "tac|gtac",
    flags="-b|--before -r|--regex -s|--separator=",
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_reorder,
    examples={"tac a": "read a", "echo a | tac | xargs cat": "read a"},
)
command(
    "shuf|gshuf",
    flags="-e|--echo -i|--input-range= -n|--head-count= -r|--repeat -z|--zero-terminated",
    options={
        "-o|--output": "write",
        "--random-source": "read",
    },
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_reorder,
    examples={"shuf -n 1 -o b a": "read a, write b", "shuf -e a b": ""},
)
command(
    "numfmt|gnumfmt",
    flags="-d|--delimiter= --field= --format= --from= --from-unit= --grouping --header=? --invalid= --padding= "
    "--round= --suffix= --to= --to-unit= -z|--zero-terminated",
    operands="text*",
    syntax="getopt",
    help="--help --version",
)
command(
    "split|gsplit",
    flags="-a|--suffix-length= -b|--bytes= -C|--line-bytes= -dx --numeric-suffixes=? -e|--elide-empty-files "
    "-l|--lines= -NUM -n|--number= -p= -t|--separator= -u|--unbuffered --verbose",
    options={
        "--additional-suffix": "own",
        "--filter": "program",
    },
    operands="read? own?",
    syntax="getopt",
    help="--help --version",
    then=_split,
    examples={"split -l 9 a docs/part": "read a, replace docs/partx"},
)
command(
    "csplit|gcsplit",
    flags="-k|--keep-files -n|--digits= -s|-q|--quiet|--silent -z|--elide-empty-files --suppress-matched",
    options={"-f|--prefix": "own"},
    operands="read text*",
    syntax="getopt",
    help="--help --version",
    then=_split_by_context,
    examples={"csplit a /x/ '{*}'": "read a, replace xx0"},
)
# Only the first letter of an option counts, so `-ps` is `-p`. Other bundles are left unknown.
command(
    "xxd",
    flags="-abCdeEipru -ps|-plain -include|-i -revert|-r -c|-cols= -g|-groupsize= -l|-len= -n|-name= -o= -s|-seek= -R=",
    operands="read? write?",
    options_first=True,
    help="--help --version",
    then=_dump,
    examples={"xxd -l64 a": "read a", "xxd -r -ps a b": "read a, write b", "xxd -pl a b": "read b, unknown"},
)
command(
    "strings",
    flags="-a|--all -d|--data -f|--print-file-name -n|--bytes= -NUM -t|--radix= -e|--encoding= -ow",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=_strings,
    examples={"strings -n 8 a": "read a", "strings @a": "read @a, unknown"},
)
# BSD's -i names the input, which is then read as an operand; GNU's is a flag.
command(
    "base64|base32|basenc|gbase64",
    flags="-d|-D|--decode -w|--wrap= -b|--break= --base64 --base64url --base32 --base16",
    options={
        "-i|--ignore-garbage": "read?",
        "--input": "read",
        "-o|--output": "write",
    },
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=encodes,
    examples={"base64 -w0 a": "read a", "base64 -i a -o b": "read a, write b"},
)
command(
    "iconv",
    flags="-f|--from-code= -t|--to-code= -l|--list -c -s|--silent --verbose",
    options={"-o|--output": "write"},
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"iconv -f latin1 -t utf-8 -o b a": "read a, write b"},
)
command(
    "dos2unix|unix2dos|mac2unix",
    flags="-k|--keepdate -q|--quiet -v|--verbose -f|--force -s|--safe -b|--keep-bom -r|--remove-bom -m|--add-bom "
    "-n|--newfile -i|--info=?",
    operands="own*",
    help="--help --version",
    then=_convert_line_ends,
    examples={"dos2unix a": "read a, write a", "dos2unix -n a b": "read a, replace b", "dos2unix -i a": "read a"},
)
command(
    "envsubst",
    flags="-v|--variables",
    operands="own?",
    help="--help --version",
    then=_substitute_variables,
    examples={"envsubst < a": "read a, secret-read", "N=1 envsubst '$N' < a": "read a"},
)
command("sponge", flags="-a", operands="write?", then=_soak_up, examples={"ls | sponge a": "list ., write a"})
command(
    "sd",
    flags="-p|--preview -F|-s|--fixed-strings|--string-mode -n|--max-replacements= -f|--flags= -A|--across",
    operands="own*",
    help="--help --version -h -V",
    then=_replace_text,
    examples={"sd /etc x a": "read a, write a", "sd -p x y a": "read a"},
)
