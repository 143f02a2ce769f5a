"""The tools of data work: csvkit, viewers of scientific files, DVC's reports and Jupyter's converter."""

from __future__ import annotations

import re

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_CSV = OptionList(
    flags="-d|--delimiter= -t|--tabs -q|--quotechar= -e|--encoding= -H|--no-header-row -K|--skip-lines= "
    "-l|--linenumbers -S|--skipinitialspace --zero"
)
_GUESSING = "-y|--snifflimit= -I|--no-inference"
_TEXT_FORMATS = frozenset({"script", "python", "markdown", "notebook"})


def _nbconvert(call: Call) -> None:
    """Another format may be a class to import. It expands patterns itself, and picks the names of new files."""
    formats = set(call.values("--to"))
    if not formats <= _TEXT_FORMATS or any(re.search(r"[*?\[]", path) for path in call.operands):
        call.unknown("converts by a format or a pattern that cannot be followed")
    if not all(path.endswith(".ipynb") for path in call.operands):
        call.unknown("may add an ending to a notebook's name")
    is_in_place = call.has("--inplace", "--clear-output")
    if is_in_place:
        call.use("write", *call.operands)
    if not (formats <= {"notebook"} if is_in_place else call.has("--stdout")):
        call.unknown("writes files under names of its own choice")


command(
    "csvcut",
    include=[_CSV],
    flags="-n|--names -c|--columns= -C|--not-columns= -x|--delete-empty-rows",
    operands="read?",
    help="--help --version",
)
command(
    "csvlook",
    include=[_CSV],
    flags=f"{_GUESSING} --max-rows= --max-columns= --max-column-width=",
    operands="read?",
    help="--help --version",
)
command(
    "csvstat",
    include=[_CSV],
    flags=f"{_GUESSING} -n|--names -c|--columns= --csv --json --type --nulls --unique --min --max --sum --mean "
    "--median --stdev --len --freq --freq-count= --count",
    operands="read?",
    help="--help --version",
)
command("ncdump", flags="-chkst -v=", operands="read")
command("h5ls", flags="-r|--recursive -v|--verbose -f|--full", operands="read")
command("dvc", help="--help --version", subcommand_help="--help")
command("dvc metrics")
command("dvc status|dag, dvc metrics show", Kind.RUN_CHECKS, flags="-q|--quiet --json --md", operands="target*")
command("jupyter", options_first=True, help="--help --version")
command("jupyter kernelspec")
command("jupyter kernelspec list", Kind.MACHINE_READ)
command(
    "jupyter nbconvert",
    Kind.RUN_CHECKS,
    flags="--to= --stdout --inplace --clear-output --no-prompt --no-input --allow-errors",
    options={"--execute": "adds run-project"},
    operands="read*",
    help="--help --version",
    then=_nbconvert,
    examples={
        "jupyter nbconvert --to script --stdout a.ipynb": "run-checks, read a.ipynb",
        "jupyter nbconvert --clear-output --inplace a.ipynb": "run-checks, read a.ipynb, write a.ipynb",
        "jupyter nbconvert --to script a.ipynb": "run-checks, read a.ipynb, unknown",
        "jupyter nbconvert --to shop.Exporter --stdout a.ipynb": "run-checks, read a.ipynb, unknown",
        "jupyter nbconvert --execute --inplace a.ipynb": "run-checks, run-project, read a.ipynb, write a.ipynb",
    },
)
