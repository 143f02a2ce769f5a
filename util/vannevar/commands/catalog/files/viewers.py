"""Commands that show, identify and search files of particular kinds."""

from __future__ import annotations

import re

from vannevar.commands.catalog.files.search import Dialect, search_for
from vannevar.commands.catalog.shared.handlers import after_word
from vannevar.commands.engine.arguments import guess_words
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.name_filters import plain_names
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.languages import transforms
from vannevar.model.effects import Kind, Selection
from vannevar.shell.values import SILENT

# A URL, a decoder's prefix, a list of more files, a command, or a pattern that the tool expands.
_MORE_THAN_A_FILE = re.compile(r"^[\w+.,-]+:|^[@|]|[*?{%]|\[(?![\d,-]+\]$)")
_ONLY_AST_GREPS = re.compile(r"-[plr]|--(pattern|lang|rule|config|json)")
_PAGER_POSITION = re.compile(r"\+(\d+g?|G|F)")


def _page(call: Call) -> None:
    transforms(call)
    for operand in call.operands:
        if not operand.startswith("+"):
            call.read(operand)
        elif not _PAGER_POSITION.fullmatch(operand):
            call.use("program", operand)


def _plain_files(call: Call) -> None:
    """For tools that give some names a meaning of their own."""
    transforms(call)
    for name in call.operands + call.values("-i", "--schema", "--relaxng", "--dtdvalid"):
        if _MORE_THAN_A_FILE.search(name):
            call.unknown("takes a name that may be more than a local file", name)
        call.read(re.sub(r"\[[\d,-]+\]$", "", name))
    if any(template.lstrip().startswith("@") for template in call.values("-format")):
        call.unknown("takes its format from a file")


def _pdf_to_text(call: Call) -> None:
    if len(call.operands) == 1:
        call.use("replace", re.sub(r"\.(pdf|PDF)$", "", call.operands[0]) + ".txt")


def _list(call: Call) -> None:
    for path in call.operands or ["."]:
        call.touch(Kind.LIST, path, Selection(links="descend") if call.has("--dereference") else None)


def _search_compressed(call: Call) -> None:
    call.run(["grep", *call.match.rest])
    transforms(call)


def _silver_searcher(call: Call) -> None:
    has_pattern = not call.has("-g")
    patterns, paths = (call.operands[:1], call.operands[1:]) if has_pattern else ([], call.operands)
    # A pattern may match across lines, and then prints them all.
    prints_all = call.has("-v") or bool(re.search(r"\\[^\W_bdw]|\[[\^[]|\(\?|\n", "".join(patterns)))
    dialect: Dialect = "fixed" if call.has("-Q") else "extended"
    selection = Selection(
        only="files",
        hidden=call.has("-u", "--hidden"),
        links="descend" if call.has("-f") else "skip",
        containing=search_for(call, patterns, dialect, True, prints_all),
    )
    if not all(map(str.isdigit, call.values("-A", "-B", "-C"))):  # it would be the pattern instead
        call.unknown("has a context option without its number")
    for path in paths or ["."]:
        call.touch(Kind.READ if has_pattern else Kind.LIST, path, selection)


def _search_syntax(call: Call) -> None:
    wanted = [glob for glob in call.values("--globs") if not glob.startswith("!")]
    selection = Selection(
        plain_names(wanted), only="files", among="all" if wanted else "unignored", hidden=bool(wanted)
    )
    for path in call.operands if call.operands or call.has("--stdin") else ["."]:
        call.touch(Kind.READ, path, selection)
        if call.has("-U"):
            call.touch(Kind.WRITE, path, selection)


def _sg(call: Call) -> None:
    """It is ast-grep, or the system's `sg GROUP [-c] COMMAND`, to which these first words give nothing to run."""
    words = call.match.rest
    own = after_word(words, "run", "scan")
    is_login = words[:1] == ("-l",) and words[2:3] not in (("-p",), ("--pattern",))  # `sg -l GROUP COMMAND`
    if (own and _ONLY_AST_GREPS.fullmatch(own[0]) and not is_login) or (words == ("scan",) and call.stdin == SILENT):
        call.run(["ast-grep", *words], routine=True)
    else:
        call.unknown("may run a command as another group")
        guess_words(call, words)


command(
    "less|more|zless|zmore",
    flags="-EFGiIMmNqQRrsSXf -x= -NUM --no-init --quit-if-one-screen --RAW-CONTROL-CHARS --chop-long-lines",
    options={"-o|-O": "write"},
    operands="own*",
    help="--help --version",
    then=_page,
    examples={"less -R +G a": "read a", "less '+!id' a": "unknown, read a"},
)
command(
    "bat|batcat",
    flags="-A|--show-all -p|--plain -P|--no-paging -n|--number -l|--language= -r|--line-range= -H|--highlight-line= "
    "--style= --color= --paging= --theme= --decorations= --wrap= --tabs= --terminal-width= --file-name= "
    "-f|--force-colorization -s|--squeeze-blank -u|--unbuffered -L|--list-languages --list-themes",
    options={"--pager": "program"},
    operands="read*",
    help="--help --version -h -V",
    then=transforms,
    examples={"bat -pr 1:9 a": "read a", "bat --pager x a": "unknown, read a"},
)
command(
    "eza|exa",
    flags="-1|--oneline -l|--long -G|--grid -R|--recurse -T|--tree -a|--all -A|--almost-all -d|--list-dirs "
    "-D|--only-dirs -f|--only-files -r|--reverse -h|--header -bBgHimSuUx -F|--classify=? -L|--level|--depth= "
    "-s|--sort= -I|--ignore-glob= --git --git-ignore --group-directories-first --icons=? --color|--colour=? "
    "--time-style= --no-permissions --no-user --no-time --no-filesize --total-size",
    operands="own*",
    help="--help --version",
    then=_list,
    examples={"eza -T -L 2": "list .", "eza -la src": "list src"},
)
command(
    "lsd",
    flags="-1|--oneline -l|--long -R|--recursive --tree -a|--all -A|--almost-all -d|--directory-only -r|--reverse "
    "-h|--human-readable -F|--classify -gitSUvX -L|--dereference --depth= --sort= -I|--ignore-glob= --git --header "
    "--group-directories-first --group-dirs= --icon= --color= --date= --total-size",
    operands="own*",
    help="--help --version",
    then=_list,
    examples={"lsd --tree --depth 2": "list .", "lsd -RL src": "list src/**"},
)
command(
    "file",
    flags="-b|--brief -i|-I|--mime --mime-type --mime-encoding --extension -k|--keep-going -L|--dereference "
    "-h|--no-dereference -N|--no-pad -0|--print0 -r|--raw -s|--special-files -z|--uncompress -E -F|--separator= "
    "-e|--exclude=",
    options={"-f|--files-from": "text, adds unknown"},
    operands="read*",
    syntax="getopt",
    help="--help --version",
    examples={"file -b --mime-type a": "read a"},
)
command(
    "zgrep|zegrep|zfgrep|bzgrep|xzgrep|zstdgrep",
    flags="-*",
    operands="own*",
    help="--help --version",
    then=_search_compressed,
    examples={"zgrep -c x a.gz": "read a.gz"},
)
command(
    "xmllint",
    flags="--noout --format --pretty= --xpath= --html --xmlout --recover --noblanks --nonet --nowarning --nocdata "
    "--nsclean --quiet --huge --encode=",
    options={
        "--schema": "own",
        "--relaxng": "own",
        "--dtdvalid": "own",
        "-o|--output": "write",
    },
    operands="own*",
    syntax="long",
    help="--help --version",
    then=_plain_files,
    examples={"xmllint --xpath //a a": "read a", "xmllint --format -o b a": "read a, write b"},
)
_PDF = "-f= -l= -enc= -opw= -upw="
command(
    "pdftotext",
    flags=f"{_PDF} -layout -raw -nopgbrk -q -r= -x= -y= -W= -H= -fixed= -eol=",
    options={"-upw|-opw": "secret"},
    operands="read replace?",
    syntax="long",
    help="--help --version",
    then=_pdf_to_text,
    examples={"pdftotext -layout a.pdf -": "read a.pdf", "pdftotext a.pdf": "read a.pdf, replace a.txt"},
)
command(
    "pdfinfo|pdffonts",
    flags=f"{_PDF} -box -meta -isodates -rawdates -url",
    options={"-upw|-opw": "secret"},
    operands="read",
    syntax="long",
    help="--help --version",
    examples={"pdfinfo a": "read a"},
)
command(
    "identify",
    flags="-verbose -ping -quiet -precision= -units=",
    options={"-format": "own"},
    operands="own*",
    syntax="long",
    help="--help --version",
    then=_plain_files,
    examples={"identify -format %wx%h 'a[0]'": "read a", "identify @a": "unknown, read @a"},
)
command(
    "ffprobe",
    flags="-v|-loglevel= -hide_banner -of|-print_format|-output_format= -show_format -show_streams -show_chapters "
    "-show_frames -show_packets -show_error -show_entries= -select_streams= -count_frames -count_packets -pretty "
    "-sexagesimal -read_intervals= -version",
    options={
        "-i": "own",
        "-o": "write",
    },
    operands="own?",
    syntax="long",
    help="--help --version",
    then=_plain_files,
    examples={"ffprobe -v error -show_format a": "read a", "ffprobe concat:a": "unknown, read concat:a"},
)
command(
    "ag",
    flags="-i|--ignore-case -s|--case-sensitive -S|--smart-case -w|--word-regexp -Q|-F|--literal -v|--invert-match "
    "-l|--files-with-matches -L|--files-without-matches -c|--count -o|--only-matching -G|--file-search-regex= -g= "
    "-m|--max-count= -u|--unrestricted -U|--skip-vcs-ignores --hidden -f|--follow --ignore= --ignore-dir= --depth= "
    "--[no-]color --nocolor --nogroup --noheading --column --numbers --vimgrep --silent --stats -0|--null --python "
    "--js --ts --go --rust --java --ruby --cpp --cc",
    options={
        "-A|--after": "own",
        "-B|--before": "own",
        "-C|--context": "own",
        "--pager": "program",
    },
    operands="own*",
    help="--help --version",
    then=_silver_searcher,
    examples={"ag -l TODO src": "read src/**"},
)
_SYNTAX_SEARCH = "-p|--pattern= -r|--rewrite= -l|--lang= --selector= --strictness= --debug-query=?"
command(
    "ast-grep",
    flags=_SYNTAX_SEARCH,
    shared=OptionList(
        flags="-U|--update-all --json=? --stdin --color= --heading= -A|--after= -B|--before= -C|--context= "
        "-j|--threads= --files-with-matches",
        options={"--globs": "own"},
    ),
    operands="own*",
    help="--help --version -h -V",
    subcommand_help="--help",
    then=_search_syntax,
    examples={"ast-grep -p 'f($A)' -r 'g($A)' -U src": "read src/**, write src/**"},
)
command(
    "ast-grep run",
    flags=_SYNTAX_SEARCH,
    operands="own*",
    then=_search_syntax,
    examples={"ast-grep run -p x": "read ./**"},
)
command(
    "ast-grep scan",
    Kind.RUN_CHECKS,
    flags="--inline-rules= --filter= --format= --report-style=",
    options={
        "-c|--config": "code",
        "-r|--rule": "read",
    },
    operands="own*",
    then=_search_syntax,
    examples={"ast-grep scan -r a src": "run-checks, read a, read src/**"},
)
command("ast-grep test", Kind.RUN_CHECKS, flags="--skip-snapshot-tests")
command("ast-grep new|lsp", Kind.UNKNOWN, operands="text*")
command(
    "sg",
    flags="-*",
    operands="own*",
    help="--help --version",
    then=_sg,
    examples={"sg run -p x src": "read src/**", "sg run ls": "unknown"},
)
