"""Haskell and OCaml."""

from __future__ import annotations

from vannevar.commands.catalog.shared.checks import fixes
from vannevar.commands.catalog.shared.toolchains import allow_only, passes_operands, run_tasks
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_HASKELL = OptionList(
    flags="-v|--verbose=? -v* -j|--jobs=? -j* -O* -f|--flag|--flags= --dry-run --enable-tests --enable-benchmarks "
    "--enable-coverage --disable-optimization --offline --test-show-details= --fast --pedantic --test --bench "
    "--no-run-tests --no-run-benchmarks --coverage --keep-going",
    options={
        "--ghc-option|--ghc-options": "own",
        "--test-option|--test-options|--test-arguments|--ta": "own",
        "--builddir": "write",
        "--only-dependencies": "adds install",
        "-w|--with-compiler": "program",
        "--exec": "program",
    },
)


def _haskell(call: Call) -> None:
    if call.match.subcommands == ["clean"]:
        call.use("delete", *call.values("--builddir"))
    allow_only(call, "--ghc-option", r"( *-(W[\w=-]+|O\d?|j\d*|w|fno-code|fforce-recomp|threaded))*")
    call.guess_paths(word for text in call.values("--ta") for word in text.split())


def _format_haskell(call: Call) -> None:
    if call.has("-i") or call.value("-m") not in (None, "check", "stdout"):
        call.use("write", *call.operands)


def _dune(call: Call) -> None:
    if call.match.subcommands == ["clean"]:
        call.use("delete", *call.values("--build-dir"))
    for target in call.operands:
        if target.startswith("@"):
            aliases = {"all|default|runtest|doc|install": Kind.RUN_CHECKS}
            run_tasks(call, [target.lstrip("@").rpartition("/")[2]], aliases)
        else:
            call.use("target", target)


command(
    "cabal|stack",
    flags="--numeric-version --no-terminal --system-ghc --resolver=",
    help="--help --version",
    subcommand_help="--help",
)
command(
    "cabal build|test|bench|haddock|check|clean|list-bin|v2-build|v2-test",
    Kind.RUN_CHECKS,
    include=[_HASKELL],
    operands="target*",
    then=_haskell,
    examples={"cabal test --test-show-details=direct": "run-checks", "stack build --fast": "run-checks"},
)
command(
    "cabal run",
    Kind.RUN_PROJECT,
    operands="own*",
    then=passes_operands,
    examples={"cabal run a -- -b": "run-project"},
)
command("cabal install|update|setup", Kind.INSTALL, operands="text*")
command("ghc", Kind.MACHINE_READ, flags="--numeric-version --info -V", help="--help --version")
command(
    "hlint",
    Kind.RUN_CHECKS,
    flags="-i|--ignore= -j|--threads=? -X= --json --no-exit-code --no-summary",
    options={
        "-h|--hint": "read",
        "--report": "write?",
    },
    operands="target*",
    help="--help --version",
    examples={"hlint src": "run-checks, read src"},
)
command(
    "ormolu|fourmolu|stylish-haskell",
    Kind.RUN_CHECKS,
    flags="-i|--inplace -q|--quiet --check-idempotence",
    options={"-m|--mode": "own"},
    operands="target*",
    help="--help --version",
    then=_format_haskell,
    examples={"ormolu --mode inplace a.hs": "run-checks, read a.hs, write a.hs"},
)
command(
    "dune",
    shared=OptionList(
        flags="--profile= -j= -p= --display= --verbose --release --no-buffer",
        options={
            "--root": "folder",
            "--build-dir": "write",
        },
    ),
    help="--help --version",
    subcommand_help="--help",
)
command(
    "dune build|test|runtest|fmt|clean|promote",
    Kind.RUN_CHECKS,
    flags="-f|--force --auto-promote --preview",
    options={"-w|--watch": "adds process"},
    operands="own*",
    then=_dune,
    examples={"dune build @check": "run-checks", "dune build @deploy": "run-checks, run-project"},
)
command("dune exec", Kind.RUN_PROJECT, operands="own*", then=passes_operands, examples={"dune exec a": "run-project"})
command(
    "ocamlformat",
    Kind.RUN_CHECKS,
    flags="-i|--inplace --check --enable-outside-detected-project",
    options={"-o|--output": "write"},
    operands="read*",
    help="--help --version",
    then=fixes("-i"),
    examples={"ocamlformat -i a.ml": "run-checks, read a.ml, write a.ml"},
)
command("opam", help="--help --version", subcommand_help="--help")
command("opam exec", operands="run*", examples={"opam exec -- dune build": "run-checks"})
command(
    "opam install|update|upgrade|remove",
    Kind.INSTALL,
    flags="-y|--yes --deps-only -t|--with-test",
    operands="text*",
)
