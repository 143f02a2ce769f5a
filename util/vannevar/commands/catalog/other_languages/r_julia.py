"""R and Julia."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.gists import record_gist
from vannevar.commands.catalog.shared.toolchains import run_inline, run_script, starts_project
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

# Both languages start their tests from inline code. The group names the function.
_CHECKS = {
    "Rscript": re.compile(
        r"""(devtools::(?:test|check|document)|testthat::test_(?:local|dir|file)|lintr::lint_(?:package|dir))
        \((?:(?:filter\ ?=\ ?)?(["'])\w[\w-]*(?:/\w[\w-]*)*(?:\.[Rr])?\2)?\)""",
        re.VERBOSE,
    ),
    "julia": re.compile(r"(?:using|import) Pkg; ?(Pkg\.(?:test|status))\(\)"),
}


def _interpret(call: Call) -> None:
    programs = call.values("-e")
    if not programs:
        run_script(call, call.operands)
        if call.values("--project"):
            starts_project(call, *call.values("--project"))
        return
    check = _CHECKS[call.name].fullmatch(programs[0]) if len(programs) == 1 and not call.operands else None
    folders = [".", *call.values("--project"), *re.findall(r"""\(["'](.+)["']\)""", check[0] if check else "")]
    if check and {call.area(place) for folder in folders for place in call.places(folder)} == {"project"}:
        record_gist(call, f"{call.name} -e {check[1]}", "runs the project's checks", Kind.UNKNOWN)
    else:
        run_inline(call, programs)
        call.guess_paths(call.operands)


command(
    "Rscript",
    flags="--vanilla --verbose --no-save --no-restore --no-environ --no-site-file --no-init-file",
    options={"-e": "own"},
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_interpret,
    examples={"Rscript a.R": "run-project, read a.R", "Rscript -e 'print(1)'": "unknown"},
)
command(
    "julia",
    flags="-q|--quiet -t|--threads= --startup-file= --history-file= --color= --check-bounds= --depwarn= -O*",
    options={
        "--project": "read?",
        "-e|--eval": "own",
        "-L|--load": "program",
        "-J|--sysimage": "program",
    },
    operands="own*",
    options_first=True,
    help="--help --version -h -v",
    then=_interpret,
    examples={"julia --project a.jl": "run-project, read a.jl"},
)
