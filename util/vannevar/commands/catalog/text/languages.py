"""awk, jq, yq and Perl one-liners, which count as what their programs do."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.handlers import after_word
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.losses.outputs import check_output
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.languages import (
    Unreadable,
    awk,
    edit_in_place,
    jq,
    perl,
    program_texts,
    run_inline,
    run_piped,
    run_script,
    search_for_hazards,
    transforms,
)
from vannevar.model.effects import Kind
from vannevar.shell.values import SILENT, is_found, is_known, sampled

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*(::\w+)?=", re.ASCII)
_BACKUP_SETTING = re.compile(r"(?:inplace::suffix|(?:awk::)?INPLACE_SUFFIX)=(.*)", re.DOTALL)
_SHELL = re.compile(r"\S*sh")
_DATA_FILE = re.compile(r"[\w./-]+\.(ya?ml|json|toml|xml)")
_PLAIN_SUFFIX = re.compile(r"[\w.~-]*")
_ONLY_SELECTS = re.compile(r"""\s*(\.[\w.\[\]"-]+|del\(\.(\[\]|\*)?\)|empty|null|\{\}|\[\]|""|select\(false\))\s*""")
_PERL_PRINTS_THE_REST = re.compile(r"\bprint\b(?!\s*if\b)")
_PERL_BLANKS_LINES = re.compile(r"\s*(s(.)\^?\.[*+]\$?\2\2|(last|exit)\s*;?\s*$)")
_MAGIC_NAME = re.compile(r"^[\s<>|+]|[\s|]$")  # Perl's `<>` takes these for a mode or a command


def _inline(call: Call, texts: list[str]) -> list[str]:
    return [text for text in texts if call.program_text(text) is not None]


def _awk_opens(call: Call, kind: Kind, path: str) -> None:
    if path.startswith("/inet"):
        call.does(Kind.UNKNOWN, "opens a network connection", [path])
    elif path != "-" or kind is Kind.WRITE:
        call.touch(kind, path)


def _awk(call: Call) -> None:
    transforms(call)
    operands = list(call.operands)
    texts = _inline(call, call.values("-e") if call.has("-e", "-f") else [operands.pop(0)] if operands else [])
    texts += (text for path in call.values("-f") for text in program_texts(call, path))
    texts += _inline(call, [word for word in _program_on_bsd(call) if word not in texts]) if texts else []
    if len(call.values("-e", "-f")) > 1 and any(re.search(r"[^\s};]\s*\Z", text) for text in texts):
        call.unknown("has a program in pieces that may join")
    for text in texts:
        try:
            program = awk.parse(text)
        except Unreadable as error:
            call.does(Kind.UNKNOWN, f"has a program that {error}", [text])
            search_for_hazards(call, text, "awk")
            continue
        for access in program.accesses:
            _awk_opens(call, *access)
            if access.kind is Kind.WRITE and ">>" not in text:
                check_output(call, access.path)
        for shell_text in program.commands:
            call.stdin = call.output  # it gets what the program prints
            call.run_shell(shell_text)
        if any(_SHELL.fullmatch(shell_text) for shell_text in program.commands):
            search_for_hazards(call, text, "awk")
        if program.reads_environment:
            call.does(Kind.SECRET_READ, "reads the environment", [text])
    files = [operand for operand in operands if not _ASSIGNMENT.match(operand)]
    for file in files:
        _awk_opens(call, Kind.READ, file)
    if call.has("-i"):
        _awk_in_place(call, files, call.values("-v") + operands, drops_lines=not any(map(_awk_prints_lines, texts)))
    if not call.match.given and texts in (["0"], ["{}"], [""]):
        call.output = SILENT


def _program_on_bsd(call: Call) -> list[str]:
    """The awk of macOS skips the options that it does not know, and takes the next word for its program."""
    words = iter(call.origin.argv[1:])
    for word in words:
        if word.startswith("-f"):
            break
        if word in ("-F", "-v"):
            next(words, None)
        elif not word.startswith("-"):
            return [word] if re.search(r"[({<>|]|ENVIRON", word) else []  # any other can only select lines
    return []


def _awk_prints_lines(text: str) -> bool:
    """Whether a rule other than BEGIN and END may print: by saying so, or by having a pattern and no action."""
    rules = re.sub(r"\b(BEGIN|END)\s*\{[^{}]*\}", "", text).strip("; \n")
    return bool(re.search(r"\bprintf?\b|^1\b", rules)) or (rules not in ("", "0") and not rules.endswith("}"))


def _awk_in_place(call: Call, files: list[str], assignments: list[str], drops_lines: bool) -> None:
    # gawk looks for a library in the working directory first.
    own = [place for name in ("inplace", "inplace.awk") for place in call.places(name)]
    if set(call.values("-i")) != {"inplace"} or any(call.host.exists(p) or call.overlay.was_changed(p) for p in own):
        call.use("program", *call.values("-i"), option=["-i"])
    suffixes = [setting[1] for setting in map(_BACKUP_SETTING.fullmatch, assignments) if setting]
    if not all(map(_PLAIN_SUFFIX.fullmatch, suffixes)) or not all(map(_ASSIGNMENT.match, call.values("-v"))):
        call.unknown("may set a backup suffix that cannot be followed")
    for file in files:
        for suffix in suffixes or [""]:
            edit_in_place(call, file, suffix)
            if drops_lines and not suffix:
                call.use("replace", file)


def _check_filters(call: Call, texts: list[str]) -> None:
    transforms(call)
    is_yq = call.name == "yq"
    for text in texts:
        if jq.reads_environment(text, is_yq):
            call.does(Kind.SECRET_READ, "reads the environment", [text])
        if jq.loads_files(text, is_yq):
            call.does(Kind.UNKNOWN, "has a filter that loads other files or code", [text])


def _jq(call: Call) -> None:
    first, files = call.operands[:1], call.operands[1:]
    _check_filters(call, program_texts(call, first[0]) if first and call.has("-f") else _inline(call, first))
    rest = call.match.rest
    if call.has("--args"):  # the operands after it are text
        end = max(index for index, word in enumerate(rest) if word.startswith(("--args", "--jsonargs")))
        files = [file for file in files if file in rest[:end]]
    call.use("read", *files)
    if not call.match.given and first == ["empty"]:
        call.output = SILENT


def _yq(call: Call) -> None:
    """Two programs have this name. One wraps jq; the other may be given a file where the filter would stand."""
    operands = after_word(call.operands, "e", "eval", "ea", "eval-all")
    texts = _inline(call, call.values("--expression"))
    scripts = call.values("--from-file") + [operand for operand in operands[:1] if operand.endswith(".yq")]
    if operands and not texts and not scripts:
        first = operands[0]
        is_file = is_found(first) or call.exists(first) or call.was_changed(first)
        if not is_found(first) and not _DATA_FILE.fullmatch(first):
            texts = _inline(call, [first])
        operands = operands if is_file and not call.is_folder(first) else operands[1:]
    _check_filters(call, texts + [text for script in scripts for text in program_texts(call, script)])
    call.use("edit" if call.has("-i") else "read", *operands)
    if call.has("-i") and (call.has("-n") or any(map(_ONLY_SELECTS.fullmatch, texts))):
        call.use("replace", *operands)


def _perl(call: Call) -> None:
    transforms(call)
    if call.has("-v"):
        call.effect = Kind.MACHINE_READ
        return
    if not call.has("-e"):
        if not run_piped(call, call.operands, "Perl"):
            run_script(call, *call.operands)
        return
    suffix = call.value("-i") or ""
    text = "\n".join(call.values("-e"))
    program = sampled(text)
    if program is None or not perl.only_filters(program) or not _PLAIN_SUFFIX.fullmatch(suffix) or call.has("-M", "-I"):
        run_inline(call, [text], "Perl")
    program = "\n".join(call.values("-e"))
    is_quiet = call.has("-n", "-a", "-F") and not call.has("-p") and not _PERL_PRINTS_THE_REST.search(program)
    for file in call.operands:
        if call.has("-i"):
            edit_in_place(call, file, suffix)
            if not suffix and (is_quiet or _PERL_BLANKS_LINES.match(program)):
                call.use("replace", file)
        elif _MAGIC_NAME.search(file) or not is_known(file[:1] + file[-1:]):
            call.unknown("may take a file's name for a command", file)
        else:
            call.use("read", file)


command(
    "awk|gawk|mawk|nawk",
    flags="-F|--field-separator= -k|--csv -b|--characters-as-bytes -c|--traditional -P|--posix -r|--re-interval "
    "-M|--bignum -n|--non-decimal-data -N|--use-lc-numeric -S|--sandbox -V",
    options={
        "-v|--assign": "own",
        "-f|--file": "own",
        "-e|--source": "own",
        "-i|--include": "own",
        "-l|--load": "program",
        "-E|--exec": "program",
    },
    operands="own*",
    syntax="getopt",
    options_first=True,
    help="--help --version",
    then=_awk,
    examples={
        "awk -F: -v n=1 'NR > n { print $1 }' x=1 a": "read a",
        """awk '{ getline x < "a"; print x > "b" }'""": "read a, write b",
        """awk '{ print | "sort -o b" }' a""": "read a, write b",
        """echo true | awk '{ print "id" | "sh" }'""": "unknown, machine-read",
        """awk --source=1 '{ print > "b" }'""": 'write b, read { print > "b" }',
        "gawk -i inplace 1 a": "read a, write a",
        """awk 'BEGIN { system("rm a") }'""": "unknown, delete a",
        """awk 'BEGIN { print ENVIRON["TOKEN"] }'""": "secret-read",
    },
)
_JQ = OptionList(
    flags="-n|--null-input -r|--raw-output -j|--join-output -c|--compact-output -e|--exit-status -S|--sort-keys "
    "-C|--color-output -M|--monochrome-output -R|--raw-input -a|--ascii-output --raw-output0 --tab --indent= "
    "--unbuffered --stream --stream-errors --seq -V -h",
    options={
        "--arg": "text text",
        "--argjson": "text text",
        "--rawfile": "text read",
        "--slurpfile": "text read",
        "--argfile": "text read",
    },
)
command(
    "jq|gojq",
    include=[_JQ],
    flags="-s|--slurp -f|--from-file --args|--jsonargs -b|--binary --yaml-input --yaml-output",
    operands="own*",
    help="--help --version -h -V",
    then=_jq,
    examples={
        "jq -r --arg x /etc/passwd '.env[$x]' a": "read a",
        "jq -n --rawfile x a '$ARGS' --args b": "read a",
        "jq -n env.TOKEN": "secret-read",
        """jq 'include "x"; .'""": "unknown",
    },
)
command(
    "yq",
    include=[_JQ],
    flags="-i|--inplace|--in-place -y|--yaml-output -Y|--yaml-roundtrip -w|--width= -o|--output-format= "
    "-p|--input-format= -I= -P|--prettyPrint -N|--no-doc --colors --no-colors --unwrapScalar=? -0|--nul-output "
    "--front-matter= --header-preprocess=? --slurp",
    options={
        "--expression": "own",
        "--from-file": "own",
        "-s|--split-exp": "adds unknown",
    },
    operands="own*",
    help="--help --version -h -V",
    then=_yq,
    examples={
        "yq -o json .jobs a": "read a",
        "yq e -i '.a = 1' a": "read a, write a",
        "yq README.md": "read README.md",
        "yq -n 'strenv(TOKEN)'": "secret-read",
        """yq -n 'load("a")'""": "unknown",
    },
)
command(
    "perl",
    flags="-pnlawv -CS|-CSD|-CSA|-CSDA -NUM",
    options={
        "-i": "own?",
        "-e|-E": "own",
        "-M|-m": "own",
        "-I": "own",
    },
    operands="own*",
    syntax="getopt",
    options_first=True,
    help="--help --version -h -v",
    then=_perl,
    examples={
        "perl -0pi.bak -e 's/(a)/$1b/g' a": "read a, write a, replace a.bak",
        "perl -ne 'print if /x/' a": "read a",
        """perl -lane 'print "$ARGV:$.", $F[0] if length > 9; tr/a/b/' a""": "read a",
        """perl -ne 'while (/(a)/g) { print "$F[`id`]" }'""": "unknown",
        "perl -pe s/a/b/e": "unknown",
        "perl a.pl": "run-project",
    },
)
