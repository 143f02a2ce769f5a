"""Zig."""

from __future__ import annotations

from vannevar.commands.catalog.shared.checks import formats
from vannevar.commands.catalog.shared.toolchains import (
    define,
    passes_operands,
    refuse_response_files,
    run_tasks,
)
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_COMPILE = OptionList(
    flags="-O= -O* -target= -mcpu= -lc --name= --color= -fno-emit-bin -freference-trace=?",
    options={
        "-I": "list",
        "-femit-bin": "write?",
    },
)


def _build(call: Call) -> None:
    steps, arguments = call.around_dashes()
    define(call, call.values("-D*"))
    run_tasks(call, steps, {"install|docs": Kind.RUN_CHECKS})  # it installs into zig-out
    call.guess_paths(arguments)


command("zig", syntax="long", help="--help --version")
command("zig version|env|targets|help", Kind.MACHINE_READ)
command(
    "zig build",
    Kind.RUN_CHECKS,
    flags="-j* --summary= --release=? --verbose --color= -l|--list-steps -h -freference-trace=?",
    options={
        "-D*": "own",
        "-p|--prefix": "write",
        "--cache-dir": "write",
        "--global-cache-dir": "write",
        "--fetch": "adds install",
        "--watch": "adds process",
    },
    operands="own*",
    then=_build,
    examples={
        "zig build test -Doptimize=Debug --summary all": "run-checks",
        "zig build run": "run-checks, run-project",
    },
)
command(
    "zig test|build-exe|build-lib|build-obj|ast-check",
    Kind.RUN_CHECKS,
    include=[_COMPILE],
    flags="--test-filter=",
    options={"--test-cmd": "program"},
    operands="read*",
    then=refuse_response_files,
    examples={"zig test a.zig --test-filter b": "run-checks, read a.zig"},
)
command(
    "zig fmt",
    Kind.RUN_CHECKS,
    flags="--check --ast-check --stdin --exclude= --color=",
    operands="target*",
    then=formats("--check"),
    examples={"zig fmt src": "run-checks, read src, write src"},
)
command(
    "zig run",
    Kind.RUN_PROJECT,
    include=[_COMPILE],
    operands="own*",
    then=passes_operands,
    examples={"zig run a.zig": "run-project"},
)
command("zig fetch", Kind.INSTALL, flags="--save=?", operands="maybe-path", examples={"zig fetch a": "install, read a"})
