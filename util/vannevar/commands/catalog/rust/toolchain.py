"""Rust's compiler, formatter and toolchain manager."""

from __future__ import annotations

import re

from vannevar.commands.catalog.rust.cargo import TOOLCHAIN
from vannevar.commands.catalog.shared.checks import rewrite
from vannevar.commands.catalog.shared.toolchains import allow_only, refuse_response_files
from vannevar.commands.engine.built_programs import builds_program
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_CODE_GENERATION = (
    r"(opt-level|debuginfo|debug-assertions|overflow-checks|lto|panic|codegen-units|strip|target-(cpu|feature)"
    r"|instrument-coverage|force-frame-pointers|embed-bitcode|prefer-dynamic|relocation-model)(=[\w,.+-]+)?"
)


def _sources(call: Call) -> list[str]:
    return [word for word in call.operands if not re.fullmatch(rf"\+{TOOLCHAIN}", word)]


def _compile(call: Call) -> None:
    refuse_response_files(call)
    allow_only(call, "-C", _CODE_GENERATION)
    allow_only(call, "--emit", r"[a-z,-]+")
    allow_only(call, "--print", r"[a-z-]+")
    _refuse_other_toolchains(call)
    call.use("read", *_sources(call))
    if call.origin.options <= {"-o", "-O", "-g", "--edition", "--test"}:
        builds_program(call, call.value("-o"), call.operands)


def _format(call: Call) -> None:
    _refuse_other_toolchains(call)
    call.operands = _sources(call)
    call.use("read", *call.operands)
    if call.operands and not call.has("--check"):  # without any, it formats its input
        rewrite(call, call.operands)


def _refuse_other_toolchains(call: Call) -> None:
    call.use("program", *(word for word in _sources(call) if word.startswith("+")))


def _run_with_toolchain(call: Call) -> None:
    if call.operands and not re.fullmatch(TOOLCHAIN, call.operands[0]):
        call.use("program", call.operands[0])
    call.output = call.run(call.operands[1:])


def _default(call: Call) -> None:
    call.effect = Kind.INSTALL if call.operands else Kind.MACHINE_READ


def _pack(call: Call) -> None:
    crates, arguments = call.around_dashes()
    call.use("write", *crates)
    if arguments:
        call.run(["cargo", *call.match.subcommands, *arguments], routine=True)


command(
    "rustc|clippy-driver",
    Kind.RUN_CHECKS,
    flags="-gO -V|--version -v|--verbose -A|--allow= -W|--warn= -D|--deny= -F|--forbid= --force-warn= --cap-lints= "
    "--cfg= --check-cfg= --edition= --crate-type= --crate-name= --target= --test --explain= -l= --error-format= "
    "--color= --no-deps",
    options={
        "--print": "own",
        "--emit": "own",
        "-C|--codegen": "own",
        "-o": "write",
        "--out-dir": "write",
        "-L": "maybe-path",
    },
    operands="own*",
    help="--help --version -h -V",
    then=_compile,
    examples={"rustc --edition 2021 -O a.rs -o a": "run-checks, read a.rs, write a", "rustc -vV": "run-checks"},
)
command(
    "rustfmt",
    Kind.RUN_CHECKS,
    flags="--check --edition= --style-edition= --emit= --config= --color= -l|--files-with-diff -v|--verbose "
    "-q|--quiet -V --backup --unstable-features --skip-children",
    options={"--config-path": "read"},
    operands="own*",
    help="--help --version -h -V",
    then=_format,
    examples={"rustfmt a.rs": "run-checks, read a.rs, write a.rs", "rustfmt --check a.rs": "run-checks, read a.rs"},
)
command(
    "rustup",
    flags="-V",
    shared=OptionList(flags="-v|--verbose -q|--quiet -h --toolchain="),
    help="--help --version -h -V",
    subcommand_help="--help -h",
)
command("rustup show|which|help", Kind.MACHINE_READ, operands="text?")
command("rustup check", Kind.REMOTE_READ)
command("rustup default", operands="own?", then=_default, examples={"rustup default nightly": "install"})
command("rustup update|install|uninstall", Kind.INSTALL, flags="--no-self-update --profile=", operands="text*")
command("rustup toolchain|target|component|override")
command("rustup target list", Kind.MACHINE_READ, flags="--installed")
command(
    "rustup target add|install|remove|uninstall|set|unset",
    Kind.INSTALL,
    flags="--profile= -c|--component= -t|--target= --no-self-update",
    operands="text*",
    examples={"rustup component add clippy": "install"},
)
command(
    "rustup run",
    options={"--install": "adds install"},
    operands="own*",
    options_first=True,
    then=_run_with_toolchain,
    examples={"rustup run nightly cargo check": "run-checks"},
)
command("wasm-pack", flags="-V", help="--help --version -h -V", subcommand_help="--help -h")
command(
    "wasm-pack build|test",
    Kind.RUN_CHECKS,
    flags="-t|--target= -s|--scope= -m|--mode= --dev --release --profiling --no-typescript --no-pack --no-opt --node "
    "--chrome --firefox --safari --headless --features= --no-default-features",
    options={
        "-d|--out-dir": "cache",
        "--out-name": "write",
    },
    operands="own*",
    then=_pack,
    examples={"wasm-pack build --target web -d pkg": "run-checks, write pkg"},
)
command("wasm-pack publish", Kind.REMOTE_WRITE, operands="read?")
