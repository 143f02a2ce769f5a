"""The generators that `go generate` usually runs, and Air, which rebuilds and restarts the project."""

from __future__ import annotations

from vannevar.commands.catalog.shared.frameworks import loads_own_code
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

_RUN = Kind.RUN_PROJECT

command(
    "air",
    _RUN,
    options={"-c": "own"},
    syntax="long",
    then=loads_own_code("-c"),
    examples={"air -c air.toml": "run-project, read air.toml"},
)
command(
    "mockgen",
    _RUN,
    flags="-package= -self_package= -mock_names= -typed",
    options={
        "-source": "read",
        "-destination": "write",
    },
    syntax="long",
    help="--help --version",
)
command("mockery", _RUN, flags="--all --name= --log-level=", help="--help")
command("templ", help="--help --version")
command(
    "templ generate",
    _RUN,
    flags="-v -lazy",
    options={
        "-f": "edit",
        "-path": "edit",
    },
    syntax="long",
)
command("swag", help="--help --version")
command(
    "swag init",
    _RUN,
    flags="--parseDependency|--pd --parseInternal --parseDepth= -q|--quiet",
    options={
        "-g|--generalInfo": "read",
        "-o|--output": "output",
    },
)
