"""`go tool`: the tools that come with Go, and those that a module declares."""

from __future__ import annotations

import re

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

# Tools that a module may declare, and that are judged like the installed program of that name.
_MODULE_TOOLS = "golangci-lint|staticcheck|govulncheck|gotestsum|gofumpt|goimports|revive|errcheck|deadcode|actionlint"


def _module_tool(call: Call) -> None:
    if call.operands and re.fullmatch(_MODULE_TOOLS, call.operands[0]):
        call.output = call.run(call.operands, routine=True)
    elif call.operands:
        call.effect = Kind.RUN_PROJECT
        call.guess_paths(call.operands[1:])


def _cover(call: Call) -> None:
    if call.has("-html") and not call.has("-o"):
        call.does(Kind.PROCESS, "opens a browser")


def _profile(call: Call) -> None:
    bases = call.values("-base", "-diff_base")
    call.use("read", *bases)
    if any(":" in source for source in (*call.operands, *bases)):
        call.does(Kind.REMOTE_READ)


command(
    "go tool",
    operands="own*",
    options_first=True,
    then=_module_tool,
    examples={"go tool staticcheck ./...": "run-checks, read .", "go tool stringer -type=T": "run-project"},
)
command(
    "go tool cover",
    Kind.RUN_CHECKS,
    options={
        "-func": "read",
        "-html": "read",
        "-o": "write",
    },
    then=_cover,
    examples={"go tool cover -func=c.out": "run-checks, read c.out"},
)
command("go tool covdata")
command(
    "go tool covdata percent|func|pkglist|textfmt|merge",
    Kind.RUN_CHECKS,
    flags="-pkg=",
    options={
        "-i": "read",
        "-o": "write",
    },
    examples={"go tool covdata textfmt -i a -o b": "run-checks, read a, write b"},
)
command(
    "go tool nm|objdump|buildid",
    flags="-n -size -type -sort= -s= -S -gnu",
    operands="read*",
    options_first=True,
    examples={"go tool nm -size a": "read a"},
)
command("go tool dist")
command("go tool dist list", Kind.MACHINE_READ, flags="-json")
command(
    "go tool pprof|trace",
    Kind.PROCESS,  # an interactive session or a web server, unless a report is asked for
    flags="-cum -flat -lines -nodecount= -focus= -ignore= -sample_index= -alloc_space -alloc_objects -inuse_space "
    "-inuse_objects -unit= -functions -files -nodefraction= -edgefraction= -show= -hide=",
    options={
        "-top": "becomes run-checks",
        "-text": "becomes run-checks",
        "-tree": "becomes run-checks",
        "-traces": "becomes run-checks",
        "-list": "text, becomes run-checks",
        "-peek": "text, becomes run-checks",
        "-http": "text, adds process",
        "-base": "own",
        "-diff_base": "own",
    },
    operands="read*",
    then=_profile,
    examples={"go tool pprof -top cpu.out": "run-checks, read cpu.out"},
)
