"""C and C++ compilers and linters, and tools that look inside binaries."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.checks import fixes, takes_endings
from vannevar.commands.catalog.shared.toolchains import allow_only, refuse_response_files
from vannevar.commands.engine.built_programs import builds_program
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import NAME, Stream

_ATTACHED_RESPONSE_FILE = re.compile(r"^-([A-Za-z]+|Wl,.*,)@(?!(rpath|loader_path|executable_path)\b)")
# Others make it write text, or nothing, or take code from a file that is no operand.
_LINKS_A_PROGRAM = re.compile(r"-([owg]|[IL]\*?|[OWm]\*|[Dl]\*?|std|pedantic|pthread|static|framework|f\*)")
_LINKER = (
    r"(-?-(as-needed|no-as-needed|gc-sections|no-undefined|(no-)?whole-archive|(start|end)-group|dead_strip|s|S)"
    r"|-z,\w+|--wrap=\w+|-(rpath|soname)[,=][^,\ud800-\ud805]+)"
)


def _compile(call: Call) -> None:
    refuse_response_files(call)
    # The driver hands on an attached value as a word of its own, which the next program expands.
    for word in (word for word in call.match.rest if _ATTACHED_RESPONSE_FILE.search(word)):
        call.unknown("takes more arguments from a file", word)
    allow_only(call, "-f*", r"(?!.*(plugin|mapper))[\w+-]+(=[\w,+-]+)?|(file|debug|macro)-prefix-map=[\w./=-]+")
    allow_only(call, "-W*", r"[\w+=#-]*")
    allow_only(call, "-Wl,*", f"{_LINKER}(,{_LINKER})*")
    allow_only(call, "-m*", r"(?!llvm)[\w.,+=-]+")
    links = all(_LINKS_A_PROGRAM.fullmatch(given.option.names[0]) for given in call.match.given)
    defines_no_code = all(re.fullmatch(r"\w+(=\d+)?", value) for value in call.values("-D", "-D*"))
    if links and defines_no_code and "-fsyntax-only" not in call.match.rest:
        builds_program(call, call.value("-o"), call.operands, call.values("-I", "-I*", "-L", "-L*"))


def _tidy(call: Call) -> None:
    refuse_response_files(call)
    sources, flags = call.around_dashes()
    call.use("edit" if call.has("-fix") else "read", *sources)
    if flags := [*flags, *call.values("-extra-arg")]:
        call.run(["clang", *flags], routine=True)


def _package_flags(call: Call) -> None:
    """An installed library's flags are as harmless to a compiler as a definition, which stands for them."""
    options = call.origin.options
    is_installed = all(re.fullmatch(r"[\w.+-]+(?<!\.pc)", name) for name in call.operands)
    if (
        options
        and options <= {"--cflags", "--libs", "--static"}
        and is_installed
        and not call.variable("PKG_CONFIG_PATH")
    ):
        call.output = Stream.line(f"-D{NAME}")


def _format(call: Call) -> None:
    refuse_response_files(call)
    fixes("-i")(call)
    call.use("read", *(style[5:] for style in call.values("-style") if style.startswith("file:")))


command(
    "cc|c++|gcc|g++|clang|clang++|gfortran",
    Kind.RUN_CHECKS,
    flags="-c -S -E -P -C -H -v -w -s -g|-g0|-g1|-g2|-g3 -ggdb* -gdwarf* -gline-tables-only -gsplit-dwarf -O* -x= "
    "-xc -xc++ -std= -stdlib= -ansi -pedantic -pedantic-errors -D= -D* -U= -U* -l= -l* -framework= -M -MM -MD -MMD "
    "-MP -MT= -dM -pthread -pipe -shared -static -static-libgcc -static-libstdc++ -dynamiclib -rdynamic -pie -no-pie "
    "-nostdlib -nostdinc -pg --coverage -arch= -target|--target= -emit-llvm --analyze -dumpversion -dumpfullversion "
    "-dumpmachine -print-search-dirs -print-file-name= -dD -undefined= -nostartfiles -nodefaultlibs -nostdinc++ "
    "-static-pie -save-temps -Qunused-arguments",
    options={
        "-o": "write",
        "-o*": "write",
        "-I": "list",
        "-I*": "list",
        "-L": "list",
        "-L*": "list",
        "-isystem": "list",
        "-iquote": "list",
        "-isysroot": "list",
        "-include": "read",
        "-f*": "own",
        "-W*": "own",
        "-Wl,*": "own",
        "-m*": "own",
        "-MF": "write",
        "-B*": "program",
        "-wrapper": "program",
        "-specs": "program",
        "-Xclang": "program",
        "-Xlinker": "program",
        "-idirafter": "list",
        "--sysroot": "list",
    },
    operands="read*",
    syntax="long",
    help="--help --version",
    then=_compile,
    examples={
        "gcc -std=c11 -O2 -Wall -fsanitize=address -Isrc a.c -o a -lm": "run-checks, list src, read a.c, write a",
        "clang++-17 -fsyntax-only a.cc": "run-checks, read a.cc",
        "gcc -fplugin=a.so": "run-checks, unknown",
        "cc -Wl,-Map,a": "run-checks, unknown",
    },
)
command(
    "clang-format",
    Kind.RUN_CHECKS,
    flags="-i -n|-dry-run -Werror -fallback-style= -lines= -verbose -dump-config -sort-includes "
    "-output-replacements-xml -ferror-limit= -version",
    options={
        "-style": "own",
        "-assume-filename": "list",
    },
    operands="read*",
    syntax="long",
    help="--help --version",
    then=_format,
    examples={
        "clang-format -i a.c": "run-checks, read a.c, write a.c",
        "clang-format --dry-run --Werror": "run-checks",
    },
)
command(
    "clang-tidy",
    Kind.RUN_CHECKS,
    flags="-checks= -warnings-as-errors= -header-filter= -line-filter= -format-style= -fix|-fix-errors|-fix-notes "
    "-quiet -list-checks -dump-config -verify-config -use-color -system-headers -version",
    options={
        "-p": "list",
        "-config-file": "code",
        "-export-fixes": "write",
        "-extra-arg|-extra-arg-before": "own",
        "-load": "program",
    },
    operands="own*",
    syntax="long",
    help="--help --version",
    then=_tidy,
    examples={"clang-tidy -p build --fix a.c -- -std=c11": "run-checks, list build, read a.c, write a.c"},
)
command(
    "cppcheck",
    Kind.RUN_CHECKS,
    flags="--enable= --disable= --std= --language= --suppress= --inline-suppr --inconclusive "
    "--check-level= --error-exitcode= --template= --xml --xml-version= -q|--quiet -v|--verbose -f|--force -j= -D= "
    "-U= -i= --max-configs= --report-progress --check-config --relative-paths=? --config-exclude= --file-filter=",
    options={
        "--suppressions-list": "read",
        "--platform": "read",
        "--library": "read",
        "-I": "list",
        "--project": "code",
        "--output-file": "write",
        "--cppcheck-build-dir": "write",
        "--addon": "program",
    },
    operands="target*",
    help="--help --version",
    examples={"cppcheck --enable=all -q src": "run-checks, read src"},
)
command(
    "cpplint",
    Kind.RUN_CHECKS,
    flags="--filter= --linelength= --recursive --quiet --exclude= --extensions=",
    operands="target*",
    help="--help --version",
    then=takes_endings("--extensions", r"[ch](c|h|pp|xx|\+\+)?|cuh?"),
    examples={"cpplint a.cc": "run-checks, read a.cc"},
)
command(
    "pkg-config|pkgconf",
    Kind.MACHINE_READ,
    flags="--cflags --cflags-only-I --libs --libs-only-l --libs-only-L --static --modversion --exists --list-all "
    "--atleast-version= --exact-version= --max-version= --variable= --print-variables --print-requires "
    "--print-errors --silence-errors --short-errors",
    operands="text*",
    help="--help --version",
    then=_package_flags,
    examples={"cc a.c $(pkg-config --cflags --libs zlib)": "machine-read, run-checks, read a.c"},
)
command(
    "nm|llvm-nm",
    flags="-aAgjlmnoprSuUvDP -C|--demangle --dynamic --defined-only --undefined-only --extern-only --size-sort "
    "--print-size --numeric-sort -t|--radix=",
    options={"--plugin": "program"},
    operands="read*",
    help="--help --version",
    then=refuse_response_files,
    examples={"nm -gC a.o": "read a.o"},
)
command(
    "objdump|llvm-objdump",
    flags="-adDfghlprRsStTwxz -C|--demangle --disassemble=? --source --syms --section-headers --no-show-raw-insn "
    "--dwarf=? -M|--disassembler-options= -j|--section= --architecture= -b|--target= --start-address= "
    "--stop-address= --macho --no-addresses --disassemble-all --reloc --dynamic-syms --line-numbers --wide "
    "--full-contents",
    options={"-m": "maybe-path"},
    operands="read*",
    help="--help --version",
    then=refuse_response_files,
    examples={"objdump -d -M intel a": "read a"},
)
command(
    "readelf|llvm-readelf",
    flags="-aAdeghlnrsStVWC --all --wide --file-header --program-headers --sections --section-headers --symbols "
    "--syms --dyn-syms --dynamic --relocs --notes --debug-dump=? -x|--hex-dump= -p|--string-dump= --version-info "
    "--segments --headers --demangle --arch-specific",
    operands="read*",
    help="--help --version",
    then=refuse_response_files,
    examples={"readelf -dW a": "read a"},
)
command(
    "otool",
    flags="-LlhDtvVfIor -arch=",
    options={"-s": "text text"},
    operands="read*",
    help="--help --version",
    then=refuse_response_files,
    examples={"otool -L a": "read a"},
)
command("ldd", flags="-vudr", operands="read*", help="--help --version", examples={"ldd a": "read a"})
command(
    "size",
    flags="-ABdxmt --format= --totals",
    operands="read*",
    help="--help --version",
    then=refuse_response_files,
    examples={"size a": "read a"},
)
command(
    "addr2line|c++filt",
    flags="-afCinps",
    options={"-e|--exe": "read"},
    operands="text*",
    help="--help --version",
    then=refuse_response_files,
    examples={"addr2line -fe a 0x10": "read a"},
)
command(
    "lipo",
    flags="-info -detailed_info -archs -create -thin=",
    options={"-o|-output": "write"},
    operands="read*",
    syntax="long",
    help="--help --version",
    examples={"lipo -archs a": "read a"},
)
command(
    "gcov",
    Kind.RUN_CHECKS,
    flags="-abcfnprt",
    options={"-o|--object-directory": "list"},
    operands="read*",
    help="--help --version",
    then=refuse_response_files,
    examples={"gcov -b a.c": "run-checks, read a.c"},
)
command(
    "gcovr",
    Kind.RUN_CHECKS,
    flags="-f|--filter= -e|--exclude= -s|--print-summary|--txt-summary -j=? --xml-pretty --json-pretty --sort= "
    "--fail-under-line= --fail-under-branch= --exclude-unreachable-branches --exclude-throw-branches -v|--verbose",
    options={
        "-r|--root": "list",
        "-o|--output": "write",
        "--txt": "write?",
        "--html": "write?",
        "--html-details": "write?",
        "-x|--xml|--cobertura": "write?",
        "--json": "write?",
        "--lcov": "write?",
        "--object-directory": "list",
        "--gcov-executable": "program",
    },
    operands="edit*",  # a folder to search, or the file of the report before it
    help="--help --version",
    examples={"gcovr -r . --html a": "run-checks, list ., read a, write a"},
)
command(
    "valgrind",
    flags="-q|--quiet -v -s --tool=? --leak-check=? --show-leak-kinds=? --errors-for-leak-kinds=? --track-origins=? "
    "--error-exitcode=?",
    options={
        "--suppressions": "read?",
        "--log-file": "write?",
    },
    operands="run*",
    help="--help --version",
    examples={"valgrind --leak-check=full cat a": "read a", "valgrind --tool rm a": "delete a"},
)
