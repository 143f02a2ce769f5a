"""Lua and its test and lint tools."""

from __future__ import annotations

from vannevar.commands.catalog.shared.checks import formats, widens
from vannevar.commands.catalog.shared.toolchains import allow_only, run_inline, run_script
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.name_filters import plain_names
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind


def _stylua(call: Call) -> None:
    formats("--check")(call)
    if wanted := [glob for glob in call.values("--glob") if not glob.startswith("!")]:
        widens(call, plain_names(wanted), rewrites=not call.has("--check"), hidden=False)


def _lua(call: Call) -> None:
    run_inline(call, call.values("-e"))
    if call.operands or not call.has("-e", "-v"):
        run_script(call, call.operands)


command(
    "lua|luajit",
    options={
        "-v": "becomes machine-read",
        "-e": "own",
    },
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_lua,
    examples={"lua -v": "machine-read", "lua a.lua": "run-project, read a.lua"},
)
command(
    "luac",
    Kind.RUN_CHECKS,
    flags="-plsv",
    options={"-o": "write"},
    operands="read*",
    help="--help --version",
    examples={"luac -p a.lua": "run-checks, read a.lua"},
)
command(
    "luacheck|selene",
    Kind.RUN_CHECKS,
    flags="-q|--quiet -gua --codes --ranges --no-color --no-unused --no-unused-args --no-max-line-length --std= "
    "--max-line-length= --globals= --read-globals= -i|--ignore= --exclude-files= --display-style=",
    options={
        "--config": "code",
        "--formatter": "own",
    },
    operands="target*",
    help="--help --version",
    then=lambda call: allow_only(call, "--formatter", "plain|default|TAP|JUnit|visual_studio"),
    examples={"luacheck src --no-color": "run-checks, read src"},
)
command(
    "stylua",
    Kind.RUN_CHECKS,
    flags="-c|--check -g|--glob= -s|--search-parent-directories -v|--verbose --verify --color= --respect-ignores "
    "--output-format= --indent-type= --indent-width= --column-width= --quote-style=",
    options={"-f|--config-path": "read"},
    operands="target*",
    help="--help --version -h -V",
    then=_stylua,
    examples={"stylua --check .": "run-checks, read ."},
)
command(
    "busted",
    Kind.RUN_CHECKS,
    flags="-v|--verbose -c|--coverage -p|--pattern= -t|--tags= --exclude-tags= --filter= --filter-out= -r|--run= "
    "-l|--list --shuffle --no-keep-going",
    options={
        "-o|--output": "code",
        "--helper": "code",
        "-C|--directory": "folder",
        "-e": "program",
        "--lua": "program",
    },
    operands="target*",
    help="--help --version",
    examples={"busted spec --filter a": "run-checks, read spec"},
)
command("luacheck generate-roblox-std|update-roblox-std", Kind.REMOTE_READ)
