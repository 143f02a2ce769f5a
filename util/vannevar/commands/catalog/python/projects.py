"""Poetry, PDM, Hatch, Pipenv and Poe, with the tasks that they run, and Twine."""

from __future__ import annotations

from collections.abc import Sequence

from vannevar.commands import catalog
from vannevar.commands.catalog.python.managers import in_environment
from vannevar.commands.catalog.shared.checks import formats, installs
from vannevar.commands.catalog.shared.secret_words import following
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.task_names import is_check
from vannevar.commands.engine.tasks import run_recipes
from vannevar.commands.manifests.python_tasks import PythonTasks
from vannevar.commands.manifests.sources import Sources
from vannevar.model.effects import Kind

_CHECK = Kind.RUN_CHECKS
_PUBLISHING = "-r|--repository= --repository-url= -u|--username= --skip-existing --build --dry-run --verbose"


def _script_or_program(call: Call) -> None:
    if not call.operands:
        return
    name = call.operands[0]
    environment = ""
    if call.name == "hatch":
        environment, _, name = name.rpartition(":")
        call.operands[0] = name
    tasks = PythonTasks(Sources(call, name), call.name, environment or call.value("--env") or "default")
    is_program = call.name != "poe" and (not is_check(name) or (catalog.describe(name) and name not in ("test", "fmt")))
    if name in tasks.scripts or not is_program:
        run_recipes(call, name, tasks.recipe, call.operands[1:])
    else:
        _run_hooks(call, tasks, ("pre_run", "post_run") if call.name == "pdm" else ())
        in_environment(call, call.operands)


def _run_hooks(call: Call, tasks: PythonTasks, names: Sequence[str]) -> None:
    """Scripts that the tool runs of its own accord."""
    for name in names:
        if name in tasks.scripts:
            run_recipes(call, name, tasks.recipe, judged_as="build")


def _build(call: Call) -> None:
    if call.name == "pdm":
        _run_hooks(call, PythonTasks(Sources(call), "pdm"), ("pre_build", "post_build"))


def _hatch_check(call: Call) -> None:
    """A project may replace the scripts of Hatch's own environments."""
    is_test = call.match.subcommands == ["test"]
    tasks = PythonTasks(Sources(call), "hatch", "hatch-test" if is_test else "hatch-static-analysis")
    _run_hooks(call, tasks, ("run", "run-cov") if is_test else ("lint-check", "lint-fix", "format-check", "format-fix"))


_COMMON = "-q|--quiet -v|--verbose --no-ansi --ansi -n|--no-interaction --no-color"
command(
    "poetry",
    flags="-V",
    shared=OptionList(
        flags=f"{_COMMON} --no-cache",
        options={
            "-C|--directory": "folder",
            "-P|--project": "list",
        },
    ),
    help="--help --version -h -V",
    subcommand_help="--help -h",
    secrets=[following(r"http-basic\..+", 2), following(r"pypi-token\..+")],
)
command(
    "pdm",
    flags="-V",
    shared=OptionList(
        flags="-q|--quiet -v|--verbose",
        options={"-p|--project": "folder"},
    ),
    help="--help --version -h -V",
    subcommand_help="--help -h",
)
command(
    "hatch",
    options={"-e|--env": "own"},
    shared=OptionList(flags="-q|--quiet -v|--verbose --no-color"),
    help="--help --version -h",
    subcommand_help="--help -h",
)
command(
    "pipenv",
    flags="--venv --py --where",
    shared=OptionList(flags="-q|--quiet -v|--verbose"),
    help="--help --version -h",
    subcommand_help="--help -h",
)
command(
    "poetry run",
    _CHECK,
    operands="own*",
    options_first=True,
    then=lambda call: in_environment(call, call.operands),
    examples={"poetry run pytest -q": "run-checks"},
)
command(
    "pdm run, hatch run, pipenv run, poe",
    _CHECK,
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_script_or_program,
    examples={"pdm run lint": "run-checks"},
)
command(
    "poetry install|add|remove|uninstall|update|upgrade|lock|sync|init|new|self|cache|use, "
    "pdm install|add|remove|uninstall|update|upgrade|lock|sync|init|new|self|cache|use, "
    "pipenv install|add|remove|uninstall|update|upgrade|lock|sync|init|new|self|cache|use",
    Kind.INSTALL,
    flags="-d|-D|--dev -G|--group= -E|--extras= --all-extras --with= --without= --only= --no-root --no-update --sync "
    "--dry-run --deploy --check -g|--global --system",
    operands="text*",
    then=installs,
    examples={"poetry install": "install"},
)
command(
    "poetry show|check|about|list|help",
    _CHECK,
    flags="--only= --with= --without= -a|--all --no-truncate -f|--format= -t|--tree -T|--top-level --why --lock "
    "--strict",
    options={"-o|--outdated|-l|--latest": "adds remote-read"},
    operands="text*",
)
command(
    "pdm list|info",
    Kind.MACHINE_READ,
    flags="--tree --graph --json --freeze -r|--reverse --fields= --sort= --csv",
    operands="text*",
)
command("pipenv graph|verify|requirements", Kind.MACHINE_READ, flags="--json --reverse --dev", operands="text*")
command("poetry env")
command(
    "poetry env info|list|activate",
    Kind.MACHINE_READ,
    flags="-p|--path -e|--executable --full-path",
    operands="text*",
)
command("poetry env use|remove", Kind.INSTALL, flags="--all", operands="text*")
command("hatch env")
command("hatch env show|find", Kind.MACHINE_READ, flags="--json", operands="text*")
command("hatch env create|remove|prune", Kind.INSTALL, operands="text*")
command(
    "poetry build, pdm build, hatch build",
    _CHECK,
    flags="-f|--format= -t|--target= --no-sdist --no-wheel",
    options={
        "-o|--output": "write",
        "-d|--dest": "delete",
    },
    then=_build,
    examples={"pdm build": "run-checks"},
)
command(
    "poetry publish, pdm publish, hatch publish",
    Kind.REMOTE_WRITE,
    flags=_PUBLISHING,
    options={"-p|-P|--password|-a|--auth": "secret"},
    operands="text*",
)
command("poetry version, hatch version", Kind.MACHINE_READ, flags="-s|--short")
command(
    "hatch test",
    _CHECK,
    flags="-a|--all -c|--cover -p|--parallel -r|--randomize -py|--python= -k= -m= -x|--exclude= -i|--include= -s "
    "--cover-quiet --retries=",
    operands="target*",
    then=_hatch_check,
    examples={"hatch test -c tests": "run-checks, read tests"},
)
command(
    "hatch fmt",
    _CHECK,
    flags="--check -l|--linter -f|--formatter",
    operands="target*",
    then=[formats("--check"), _hatch_check],
    examples={"hatch fmt": "run-checks, write ."},
)
command("twine", help="--help --version -h", subcommand_help="--help -h")
command("twine check", _CHECK, flags="--strict", operands="target*", examples={"twine check a": "run-checks, read a"})
command(
    "twine upload",
    Kind.REMOTE_WRITE,
    flags=_PUBLISHING,
    options={"-p|--password": "secret"},
    operands="read*",
    examples={"twine upload a": "remote-write, read a, discard"},
)
