"""CMake, CTest, Ninja and Meson."""

from __future__ import annotations

import os
import re

from vannevar.commands.catalog.shared.toolchains import allow_only, build_targets, define, works_in
from vannevar.commands.engine.arguments import write_output
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import NUMBER, is_number

_NATIVE_OPTION = re.compile(rf"(-[jkl])?[\d{NUMBER}]*|-v|-s|-quiet|VERBOSE=1")
_PORTABLE = {"make_directory": "mkdir -p --", "remove_directory": "rm -rf --", "rm": "rm", "echo": "echo"}


def _definitions(call: Call) -> None:
    for text in call.values("-D", "-D*"):
        name, _, value = re.sub(r"^(\w+):[A-Z]+=", r"\1=", text).partition("=")
        if name == "CMAKE_TOOLCHAIN_FILE":
            call.use("code", value)
        elif name == "CMAKE_PREFIX_PATH":
            call.use("code", *value.split(";"))
        elif name != "CMAKE_INSTALL_PREFIX":  # only an install uses it
            define(call, [f"{name}={value}"])


def _portable_command(call: Call, name: str, *arguments: str) -> None:
    if name in _PORTABLE:
        call.run([*_PORTABLE[name].split(), *arguments], routine=True)
    else:
        call.does(Kind.UNKNOWN, "has -E, whose effect cannot be followed", ("-E",))


def _cmake(call: Call) -> None:
    if call.has("-E"):
        _portable_command(call, *call.values("-E") or [""])
        return
    _definitions(call)
    if not call.has("--build"):
        call.use("read", *call.operands)
        if not call.has("-B", "-B*"):  # an operand may be a build folder, which is then configured again
            works_in(call, *(path for path in call.operands if call.exists(f"{path}/CMakeCache.txt")))
        return
    words, native = call.around_dashes()
    folders, targets = ([], words) if call.has("--preset") else (words[:1], words[1:])
    works_in(call, *folders)
    build_targets(call, [*call.values("-t"), *(word for word in targets if not is_number(word))])
    call.use("program", *(word for word in native if not _NATIVE_OPTION.fullmatch(word)))


def _build(call: Call) -> None:
    build_targets(call, call.operands)


def _ninja(call: Call) -> None:
    allow_only(call, "-t", "list|targets|commands|query|deps|graph|rules|inputs|compdb|clean")
    _build(call)


def _test(call: Call) -> None:
    allow_only(call, "-T", "(?i)test|memcheck|coverage")
    for log in call.values("-O"):  # it is opened before CTest moves to --test-dir
        write_output(call, os.path.join(call.context.cwd, log))


def _set_up(call: Call) -> None:
    _definitions(call)
    works_in(call, *call.operands)
    if call.has("--wipe"):
        call.use("delete", *call.operands[:1] or ["."])


command(
    "cmake",
    Kind.RUN_CHECKS,
    flags="-G= -G* -A= -U= --preset= --list-presets=? --fresh -Wno-dev -Wdev -Werror= -Wno-deprecated "
    "--warn-uninitialized --no-warn-unused-cli --log-level= -L -LA -LH -LAH -N -version --build --config= "
    "-j|--parallel=? -j* --clean-first -v|--verbose",
    options={
        "-S": "read",
        "-S*": "read",
        "-B": "write",
        "-B*": "write",
        "-D": "own",
        "-D*": "own",
        "-C": "code",
        "--toolchain": "code",
        "-t|--target": "own",
        "--install": "read, adds install",
        "--prefix": "write",
        "-P": "read, adds run-project",
        "-E": "rest",
    },
    operands="own*",
    syntax="long",
    help="--help --version -h",
    then=_cmake,
    examples={
        "cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Debug": "run-checks, read ., write build",
        "cmake --build build -j 8 --target mylib": "run-checks, read build, run-checks in build",
        "cmake --build --preset a -t install": "run-checks, install",
        "cmake --build build -t Experimental": "run-checks, read build, run-checks in build, remote-write",
        "cmake -E make_directory a": "run-checks, write a",
        "cmake -E env a": "run-checks, unknown",
        "cmake -DCMAKE_C_COMPILER=./x": "run-checks, unknown",
    },
)
command(
    "ctest",
    Kind.RUN_CHECKS,
    flags="--preset= --list-presets -C|--build-config= -R|--tests-regex= -E|--exclude-regex= -L|--label-regex= "
    "-LE|--label-exclude= -I|--tests-information= -j|--parallel=? -j* -N|--show-only=? -V|--verbose "
    "-VV|--extra-verbose -Q|--quiet --output-on-failure --stop-on-failure --rerun-failed --repeat= --timeout= "
    "--schedule-random --progress --no-tests= --print-labels -U|--union --no-label-summary --max-width= "
    "--test-output-size-passed= --test-output-size-failed= --test-load=",
    options={
        "--test-dir": "folder",
        "-O|--output-log": "own",
        "--output-junit": "write",
        "-S|--script": "program",
        "-T|--test-action": "own",
    },
    operands="text?",  # the number after -j
    syntax="long",
    help="--help --version",
    then=_test,
    examples={
        "ctest --test-dir build -j 4 --output-on-failure": "list build, run-checks in build",
        "ctest --test-dir build -O a": "list build, run-checks in build, write a",
    },
)
command(
    "ninja",
    Kind.RUN_CHECKS,
    flags="-j= -k= -l= -d= -n -v|--verbose --quiet",
    options={
        "-C": "folder",
        "-f": "code",
        "-t": "own",
    },
    operands="own*",
    help="--help --version",
    then=_ninja,
    examples={"ninja -C build -j4 all": "list build, run-checks in build", "ninja install": "run-checks, install"},
)
command("meson", flags="-v", help="--help --version", subcommand_help="--help")
command(
    "meson setup|configure|introspect",
    Kind.RUN_CHECKS,
    flags="--buildtype= --backend= --default-library= --warnlevel= --werror --wrap-mode= --prefix= --reconfigure "
    "--wipe --targets --tests --buildoptions --projectinfo",
    options={
        "-D": "own",
        "--native-file": "code",
        "--cross-file": "code",
    },
    operands="own*",
    then=_set_up,
    examples={"meson setup build -Dtests=true": "run-checks, read build, run-checks in build"},
)
command(
    "meson compile",
    Kind.RUN_CHECKS,
    flags="-j|--jobs= -v|--verbose --clean",
    options={"-C": "folder"},
    operands="own*",
    then=_build,
    examples={"meson compile -C build": "list build, run-checks in build"},
)
command(
    "meson test",
    Kind.RUN_CHECKS,
    flags="-j|--num-processes= -v|--verbose -q|--quiet --suite= --no-suite= --print-errorlogs --list --no-rebuild "
    "--repeat= -t|--timeout-multiplier= --benchmark -k|--maxfail= --no-stdsplit --setup= --max-lines= --slice= "
    "--exclude=",
    options={
        "-C": "folder",
        "--wrapper": "program",
    },
    operands="text*",
)
command(
    "meson install",
    Kind.INSTALL,
    options={
        "-C": "folder",
        "--destdir": "write",
    },
)
