"""Zig."""

from __future__ import annotations

from vannevar.commands.catalog.shared.checks import formats
from vannevar.commands.catalog.shared.toolchains import (
    around_dashes,
    define,
    passes_operands,
    refuse_response_files,
    run_tasks,
)
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

_COMPILE = "-O= -O* -target= -mcpu= -lc -I=list --name= --color= -femit-bin=?write -fno-emit-bin -freference-trace=?"


def _build(call: Call) -> None:
    steps, arguments = around_dashes(call)
    define(call, call.values("-D*"))
    run_tasks(call, steps, {"install|docs": Kind.RUN_CHECKS})  # it installs into zig-out
    call.guess_paths(arguments)


command("zig", syntax="long")
command("zig version|env|targets|help", Kind.MACHINE_READ, examples={"zig version": "machine-read"})
command(
    "zig build",
    Kind.RUN_CHECKS,
    options="-D*=own -j* -p|--prefix=write --summary= --release=? --verbose --color= -l|--list-steps -h "
    "-freference-trace=? --cache-dir=write --global-cache-dir=write --fetch!install --watch!process",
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
    options=f"{_COMPILE} --test-filter= --test-cmd=program",
    operands="read*",
    then=refuse_response_files,
    examples={"zig test a.zig --test-filter b": "run-checks, read a.zig"},
)
command(
    "zig fmt",
    Kind.RUN_CHECKS,
    options="--check --ast-check --stdin --exclude= --color=",
    operands="target*",
    then=formats("--check"),
    examples={"zig fmt src": "run-checks, read src, write src"},
)
command(
    "zig run",
    Kind.RUN_PROJECT,
    options=_COMPILE,
    operands="own*",
    then=passes_operands,
    examples={"zig run a.zig": "run-project"},
)
command(
    "zig fetch", Kind.INSTALL, options="--save=?", operands="maybe-path", examples={"zig fetch a": "install, read a"}
)
