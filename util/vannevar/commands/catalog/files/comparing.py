"""Commands that compare files, check their digests and apply their differences."""

from __future__ import annotations

import os
import re

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.commands.languages import input_texts, transforms
from vannevar.commands.languages.patches import apply_patch
from vannevar.model.effects import NO_LINES, Selection
from vannevar.shell.values import is_found, is_known

_LISTED_FILE = re.compile(r"\s*(?:[\w/-]+ ?\((.*)\) ?= ?\S+|\S+[ \t][ *^U]?(.*))")


def _diff(call: Call) -> None:
    transforms(call)
    paths = call.operands + call.values("--from-file", "--to-file")
    folders = [path for path in paths if call.is_folder(path)]
    files = [path for path in paths if path not in folders]
    excluded = tuple(call.values("-x"))
    selection = Selection(
        excluded_names=excluded,
        excluded_folders=excluded,
        only="files",
        links="skip" if call.has("--no-dereference") else "descend" if call.has("-r") else "open",
        max_depth=None if call.has("-r") else 1,
        containing=NO_LINES if call.has("-q") else None,
    )
    for file in files:
        call.read(file, selection=selection if is_found(file) else None)
    for folder in folders:
        # Against a file, a folder stands for its entry of the same name.
        call.read(*(f"{folder}/{os.path.basename(file)}" for file in files))
        if len(folders) > 1 or not all(map(call.exists, files)):
            call.read(folder, selection=selection)


def _digest(call: Call) -> None:
    if not call.has("-c"):
        call.read(*call.operands)
        return
    for text in (text for path in call.operands or ["-"] for text in input_texts(call, path)):
        for line in text.split("\n"):
            if line.lstrip().startswith("\\") or not is_known(line):
                call.unknown("checks a file whose name cannot be read", line)
            elif listed := _LISTED_FILE.fullmatch(line.removesuffix("\r")):
                call.read(listed[1] or listed[2] or "-")


def _patch(call: Call) -> None:
    sources = call.values("-i") + call.operands[1:] or ["-"]
    if call.has("--dry-run"):
        call.read(*sources, *call.operands[:1])
        return
    strip = call.value("-p")
    if strip is not None and not re.fullmatch("[0-9]{1,4}", strip):
        call.unknown("strips a number of folders that cannot be read", strip)
        return
    call.use("edit", *call.operands[:1])
    paths = call.operands[:1]
    call.use("write", *(f"{path}.rej" for path in paths if path.endswith(("/", ".")) and call.is_folder(path)))
    for text in (text for source in sources for text in input_texts(call, source)):
        paths += apply_patch(call, text, int(strip) if strip else None)
    call.use("replace", *(f"{path}.orig" for path in paths if call.has("-b")))


_IGNORING = (
    "-i|--ignore-case -E|--ignore-tab-expansion -Z|--ignore-trailing-space -b|--ignore-space-change "
    "-B|--ignore-blank-lines -I|--ignore-matching-lines= -a|--text --strip-trailing-cr -t|--expand-tabs --tabsize= "
    "-d|--minimal --speed-large-files"
)
command(
    "diff|gdiff|colordiff",
    flags=f"{_IGNORING} -w|--ignore-all-space --normal -q|--brief -s|--report-identical-files -cu -C= -U= -NUM "
    "--context=? --unified=? -e|--ed -n|--rcs -y|--side-by-side -W|--width= --left-column --suppress-common-lines "
    "-p|--show-c-function -F|--show-function-line= -L|--label= -T|--initial-tab --suppress-blank-empty "
    "-r|--recursive --no-dereference -N|--new-file -P|--unidirectional-new-file -S|--starting-file= -D|--ifdef= "
    "--line-format= --old-line-format= --new-line-format= --unchanged-line-format= --old-group-format= "
    "--new-group-format= --changed-group-format= --unchanged-group-format= --horizon-lines= --color=? --palette= "
    "--binary",
    options={
        "-x|--exclude": "own",
        "-X|--exclude-from": "read",
        "--from-file": "own",
        "--to-file": "own",
    },
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_diff,
    examples={
        "diff -u a b": "read a, read b",
        "diff -r src docs": "read src/**, read docs/**",
        "diff README.md docs": "read README.md, read docs/README.md",
    },
)
command(
    "sdiff",
    flags=f"{_IGNORING} -W|--ignore-all-space -w|--width= -l|--left-column -s|--suppress-common-lines",
    options={"--diff-program": "program"},
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_diff,
    examples={"sdiff -s a b": "read a, read b"},
)
command(
    "diff3",
    flags="-A|--show-all -e|--ed -E|--show-overlap -3|--easy-only -x|--overlap-only -Xi -m|--merge -a|--text "
    "--strip-trailing-cr -T|--initial-tab -L|--label=",
    options={"--diff-program": "program"},
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_diff,
    examples={"diff3 -m a b c": "read a, read b, read c"},
)
command(
    "cmp",
    flags="-b|--print-bytes -i|--ignore-initial= -l|--verbose -n|--bytes= -s|--quiet|--silent -hxz",
    operands="read read? text*",
    syntax="getopt",
    help="--help --version",
    examples={"cmp -s a b 1 2": "read a, read b"},
)
command(
    "comm",
    flags="-123i --check-order --nocheck-order --output-delimiter= --total -z|--zero-terminated",
    operands="read*",
    syntax="getopt",
    help="--help --version",
    then=transforms,
    examples={"comm -23 a b": "read a, read b"},
)
command(
    "md5sum|sha1sum|sha224sum|sha256sum|sha384sum|sha512sum|b2sum|b3sum|shasum|cksum|sum",
    flags="-a|--algorithm= -b|--binary -c|--check -l|--length= --tag --untagged -t|--text -z|--zero --base64 "
    "--ignore-missing -q|--quiet -s|--status --strict -w|--warn -r --no-names",
    operands="own*",
    syntax="getopt",
    help="--help --version",
    then=_digest,
    examples={"shasum -a 256 a": "read a", "echo '00  a' | sha256sum -c": "read a", "md5sum -c a": "read a, unknown"},
)
command(
    "md5|sha1|sha256|sha512",
    flags="-pqr -s=",
    operands="read*",
    help="--help --version",
    examples={"md5 -q -s /etc a": "read a"},
)
command(
    "patch|gpatch",
    flags="-F|--fuzz= -l|--ignore-whitespace -c|--context -u|--unified -N|--forward -R|--reverse "
    "-E|--remove-empty-files -b|--backup --backup-if-mismatch --no-backup-if-mismatch --merge=? -t|--batch "
    "-f|--force -s|--quiet|--silent --verbose --dry-run|--check|-C --binary --reject-format=",
    options={
        "-p|--strip": "own",
        "-i|--input": "own",
        "-d|--directory": "folder",
        "-o|--output": "replace",
        "-r|--reject-file": "write",
        "-e|--ed": "adds unknown",
    },
    operands="own? own?",
    syntax="getopt",
    help="--help --version",
    then=_patch,
    examples={
        "echo '+++ b/c' | patch -d src -p1": "list src, read src/c, write src/c",
        "patch --dry-run -i a": "read a",
        "patch -p1 < a": "read a, unknown",
    },
)
