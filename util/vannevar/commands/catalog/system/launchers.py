"""Commands that run another one repeatedly, or in an environment of their own."""

from __future__ import annotations

import shlex

from vannevar.commands.catalog.shared.gists import beyond_gist, record_gist
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import SILENT, is_known


def _timed(call: Call, text: str) -> None:
    if not call.has("-N"):
        call.run_shell(text)
        return
    try:
        words = shlex.split(text) if is_known(text) else []
    except ValueError:
        words = []
    if words:
        call.run(words)
    else:
        call.unknown("runs a command whose words are not plain", text)


def _hyperfine(call: Call) -> None:
    call.stdin = SILENT
    # Twice, since a run finds what the one before it has left.
    each_run = [*call.values("--prepare"), *call.values("--reference"), *call.operands, *call.values("--conclude")]
    for text in (*call.values("--setup"), *each_run, *each_run, *call.values("--cleanup")):
        _timed(call, text)


def _direnv_exec(call: Call) -> None:
    """It runs only an `.envrc` that the user has allowed. The command stays in the working directory."""
    record_gist(call, "direnv exec", "loads the project's .envrc", Kind.UNKNOWN)
    for folder in call.operands[:1]:
        if not call.is_folder(folder) or not call.is_in_project(folder):
            beyond_gist(call, folder, "is no folder of the project")
    call.output = call.run(call.operands[1:])


command(
    "hyperfine",
    flags="-w|--warmup= -r|--runs= -m|--min-runs= -M|--max-runs= -n|--command-name= -i|--ignore-failure -N --style= "
    "--sort= -u|--time-unit= --show-output",
    options={
        "-s|--setup": "own",
        "-p|--prepare": "own",
        "-C|--conclude": "own",
        "-c|--cleanup": "own",
        "--reference": "own",
        "--export-json": "write",
        "--export-csv": "write",
        "--export-markdown": "write",
        "-S|--shell": "program",
        "-L|--parameter-list": "text text, adds unknown",
        "-P|--parameter-scan": "text text text, adds unknown",
    },
    operands="own*",
    help="--help --version -h -V",
    then=_hyperfine,
    examples={"hyperfine -w 3 'cat a'": "read a", "hyperfine -N 'cat a ; b'": "read a, read ;, read b"},
)
command("direnv", help="--help --version")
command(
    "direnv exec",
    operands="own*",
    options_first=True,
    then=_direnv_exec,
    examples={"direnv exec . cat a": "unknown, read a"},
)
