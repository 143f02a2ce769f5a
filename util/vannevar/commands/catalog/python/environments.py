"""Tools that keep several Python environments: tox, nox, conda and pyenv."""

from __future__ import annotations

import os
import re

from vannevar.commands.catalog.shared.activation import activation
from vannevar.commands.catalog.shared.checks import split_values
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.tasks import note_needed, run_body, run_recipes, task
from vannevar.commands.manifests import tox
from vannevar.commands.manifests.documents import Unparsable
from vannevar.commands.manifests.sources import Sources
from vannevar.model.effects import Kind

_CHECK = Kind.RUN_CHECKS

# An environment or session that is named after an interpreter runs the tests.
_INTERPRETER = re.compile(r"(py|pypy|python)?[0-9.]*(-(?=.)|$)")


def _environments(call: Call) -> None:
    """tox and nox set up what their own file lists, then run it."""
    names, arguments = call.around_dashes()
    listed = [name for value in call.values("--env", "--session", "--label") for name in value.split(",")]
    names = [name for name in names if not (call.has("--parallel") and re.fullmatch(r"auto|all|\d+", name))]
    for name in listed + names or ["test"]:
        known_as = _known_as(name)
        with task(call, known_as, is_read=False, arguments=arguments):
            if call.name == "tox" and not call.has("--listenvs", "--listenvs-all", "--notest"):
                for body in tox.commands(Sources(call, known_as), call.value("--conf"), name if listed else ""):
                    run_body(call, body)


def _known_as(name: str) -> str:
    interpreter = _INTERPRETER.match(name)
    return f"test-{name[interpreter.end() :]}" if interpreter else "build" if name == "docs" else name


def _nox(call: Call) -> None:
    _environments(call)
    if call.has("--list"):
        return
    from vannevar.commands.manifests import noxfile  # it loads Python's parser

    sources, path = Sources(call, "test"), call.absolute(call.value("--noxfile") or "noxfile.py")
    try:
        sessions = noxfile.sessions(sources.text(path) or "", os.path.dirname(path))
    except Unparsable as error:
        sources.unparsable(path, error)
        return
    # A name may carry an interpreter or parameters, as in `tests-3.12(django='5')`.
    words = [*split_values(call, "--session"), *split_values(call, "--tags"), *call.around_dashes()[0]]
    chosen = {re.sub(r"(-(pypy)?[0-9.]+)?(\(.*)?$", "", word) for word in words}
    recipes = {name: session.recipe for name, session in sessions.items()}
    for name, session in sessions.items():
        if chosen.intersection((name, *session.tags)) or (session.is_default and not chosen):
            note_needed(call, name)
            run_recipes(call, name, recipes.get, judged_as="test")  # the name that was asked for is judged already


command(
    "tox",
    shared=OptionList(
        flags="-q|--quiet -v|--verbose -r|--recreate -p|--parallel=? --colored= -s|--skip-missing-interpreters=? "
        "--skip-pkg-install --parallel-no-spinner --develop -l|--listenvs -a|--listenvs-all --notest --skip-env= "
        "--hashseed= --fail-fast --skip-env-install",
        options={
            "-e|--env": "own",
            "-m|-f|--label": "own",
            "-c|--conf": "code",
            "--workdir": "delete",
            "--result-json": "write",
        },
    ),
    operands="own*",
    help="--help --version -h",
    subcommand_help="--help -h",
    then=_environments,
    examples={"tox -e py311,lint -- tests": "run-checks, read tests", "tox -e py3-publish": "run-project"},
)
command("tox run|r|run-parallel|p", operands="own*", then=_environments, examples={"tox run": "run-checks"})
command("tox list|l", _CHECK, flags="--no-desc", operands="text*")
command(
    "nox",
    flags="-l|--list -rRxv --reuse-existing-virtualenvs --no-install --no-venv --stop-on-first-error "
    "--json -db|--default-venv-backend= -fb|--force-venv-backend= --reuse-venv= --error-on-missing-interpreters "
    "--no-error-on-missing-interpreters --non-interactive --no-color --forcecolor",
    options={
        "-s|-e|--sessions|--session": "own",
        "-p|--python": "python-request",
        "-t|--tags|--label": "own",
        "-f|--noxfile": "code",
    },
    operands="own*",
    help="--help --version -h",
    then=_nox,
    examples={"nox -s tests lint": "run-checks", "nox -s lint release": "run-checks, run-project"},
)

command(
    "conda|mamba|micromamba",
    flags="-V",
    shared=OptionList(
        flags="-n|--name= --json -q|--quiet",
        options={"-p|--prefix": "list"},
    ),
    help="--help --version -h -V",
    subcommand_help="--help -h",
)
command("conda list|info", Kind.MACHINE_READ, flags="-e|--envs --base --explicit", operands="text*")
command(
    "conda install|create|update|upgrade|remove|uninstall|clean|init",
    Kind.INSTALL,
    flags="-y|--yes -c|--channel= --all",
    operands="text*",
)
command("conda search", Kind.REMOTE_READ, flags="-c|--channel=", operands="text*")
command("conda env")
command("conda env list", Kind.MACHINE_READ, operands="text*")
command(
    "conda env create|update|remove",
    Kind.INSTALL,
    flags="-y|--yes --prune",
    options={"-f|--file": "read"},
    operands="text*",
)
command("conda activate|deactivate", _CHECK, operands="list?", examples={"conda activate a": "run-checks, list a"})
command(
    "conda run",
    flags="--no-capture-output|--live-stream",
    options={"--cwd": "folder"},
    operands="run*",
    examples={"conda run -n a pytest": "run-checks"},
)
command("pyenv", help="--help --version", subcommand_help="--help")
command(
    "pyenv version|versions|version-name|which|whence|root|prefix|shims",
    Kind.MACHINE_READ,
    flags="--bare",
    operands="text*",
)
command(
    "pyenv install|uninstall|global|local|rehash|virtualenv",
    Kind.INSTALL,
    flags="-s|--skip-existing -f|--force -l|--list",
    operands="text*",
)
activation("pyenv init", "--path --no-rehash")
command("pyenv exec", operands="run*", examples={"pyenv exec pytest": "run-checks"})
