"""Python's package and environment managers, and the tasks that they run."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence

from vannevar.commands import catalog
from vannevar.commands.catalog.shared.checks import formats, group, installs, run_tool
from vannevar.commands.catalog.shared.toolchains import works_in
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.commands.engine.roles import ROLES
from vannevar.commands.engine.task_names import is_check
from vannevar.commands.engine.tasks import manifest_text, run_recipes
from vannevar.commands.manifests.documents import Table, read_toml, strings, table
from vannevar.commands.manifests.recipes import Recipe
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known, shown

_CHECK = Kind.RUN_CHECKS
_PIP = (
    "-r|--requirement=read -c|--constraint=read -e|--editable=maybe-path -U|--upgrade --user --no-deps --pre -y|--yes "
    "--force-reinstall --no-cache-dir --no-build-isolation --dry-run -t|--target=write -i|--index-url= --system "
    "--extra-index-url= --break-system-packages --only-binary= --no-binary="
)
_PYTHON_REQUEST = re.compile(r"(c?python|pypy|graalpy)?[@-]?[0-9.,<>=!~]*t?(?<=.)|\.?venv[\w.-]*")
_LISTING = (
    "--format= -o|--outdated>remote-read -l -e|--editable --exclude-editable --exclude= --not-required --user "
    "--all --system --depth= --package= --invert --strict -u|--uptodate>remote-read --include-editable"
)
_UV_PROJECT = (
    "--extra= --all-extras --no-extra= --dev --no-dev --only-dev --group= --no-group= --only-group= --all-groups "
    "--no-default-groups --package= --all-packages --no-sync --locked --frozen --active --no-project --no-editable "
    "--exact --inexact --isolated -U|--upgrade!install -P|--upgrade-package=!install --reinstall!install "
    "--reinstall-package=!install --refresh!install --refresh-package=!install --no-sources --no-build-isolation "
    "--no-build --link-mode= --compile-bytecode"
)
_UV_WITH = "-w|--with=!install --with-editable=!install --with-requirements=read!install"
_PUBLISHING = "-r|--repository= --repository-url= -u|--username= --skip-existing --build --dry-run --verbose"


def _python_request(call: Call, request: str, option: Sequence[str]) -> None:
    """What is neither a version nor an environment, a tool runs to see whether it is Python."""
    name = call.known_name(request) if "/" in request else request
    if not _PYTHON_REQUEST.fullmatch(name):
        call.use("program", request, option=option)


ROLES["python-request"] = _python_request


def _in_environment(call: Call, words: list[str]) -> None:
    """A program that the environment holds and the catalog does not is one of the project's, as a rule."""
    if not words:
        return
    if (
        is_known(words[0])
        and "/" not in words[0]
        and not catalog.describe(words[0])
        and call.nearest(f".venv/bin/{words[0]}")
    ):
        call.does(Kind.RUN_PROJECT, f"runs {words[0]}")
        call.guess_paths(words[1:])
    else:
        run_tool(call, words)


def _uv_run(call: Call) -> None:
    works_in(call, *call.values("--project"))
    words = call.operands
    if call.has("--module"):
        words = ["python", "-m", *words]
    elif words and (call.has("--script") or words[0] == "-" or words[0].endswith((".py", ".pyw"))):
        words = ["python", *words]
        if re.match("https?://", words[1]):
            call.does(Kind.CATASTROPHE, "runs a download as a program")
        elif "# /// script" in ("".join(call.stdin.values) if words[1] == "-" else call.script_text(words[1]) or ""):
            call.does(Kind.INSTALL, f"installs what {shown(words[1])} declares")
    _in_environment(call, words)


def _download_and_run(call: Call) -> None:
    run_tool(call, [*(re.sub("[@=].*", "", name) for name in call.operands[:1]), *call.operands[1:]])


def _project_tasks(call: Call, name: str, *keys: str) -> tuple[Table, str]:
    path = call.nearest("Pipfile" if call.name == "pipenv" else "pyproject.toml")
    return table(read_toml(manifest_text(call, path, name)), *keys), os.path.dirname(path or "")


def _script(entry: object, folder: str, scripts: Table) -> Recipe:
    """A script of PDM, Hatch, Pipenv or Poe. In a list, a step is a command or another script's name."""
    fields = table(entry)
    command_line = fields.get("cmd", fields.get("shell", entry))
    if isinstance(fields.get("cmd"), list):
        command_line = shlex.join(strings(command_line))
    steps = strings(fields.get("composite") or fields.get("sequence") or command_line)
    needs = [word for step in steps for word in step.split()[:1] if word in scripts]
    bodies = [re.sub(r"\{args(:[^}]*)?\}", "", step).removeprefix("- ") for step in steps if step not in scripts]
    return Recipe(tuple(bodies), (*needs, *strings(fields.get("deps"))), folder, takes="appended")


def _run_script(call: Call, name: str, scripts: Table, folder: str) -> None:
    def find(needed: str) -> Recipe | None:
        recipe = _script(scripts[needed], folder, scripts) if needed in scripts else None
        hooks = [hook for hook in (f"pre_{needed}", f"post_{needed}") if hook in scripts]
        return recipe and recipe._replace(needs=(*recipe.needs, *hooks))

    run_recipes(call, name, find, call.operands[1:])


def _script_or_program(call: Call) -> None:
    if not call.operands:
        return
    name = call.operands[0]
    keys = {"pdm": ("tool", "pdm", "scripts"), "pipenv": ("scripts",), "poe": ("tool", "poe", "tasks")}.get(call.name)
    if keys is None:
        environment, _, name = name.rpartition(":")
        call.operands[0] = name
        keys = ("tool", "hatch", "envs", environment or call.value("--env") or "default", "scripts")
    scripts, folder = _project_tasks(call, name, *keys)
    is_program = call.name != "poe" and (not is_check(name) or (catalog.describe(name) and name not in ("test", "fmt")))
    if name in scripts or not is_program:
        _run_script(call, name, scripts, folder)
    else:
        _in_environment(call, call.operands)


command(
    "uv",
    options="-V",
    shared="-q|--quiet -v|--verbose --color= --no-progress --offline -n|--no-cache --cache-dir=write --no-config "
    "--directory=folder --project=list -p|--python=python-request --native-tls --no-python-downloads "
    "--managed-python --preview",
)
command(
    "uv run",
    _CHECK,
    options=f"{_UV_PROJECT} {_UV_WITH} -m|--module -s|--script --env-file=read --no-env-file",
    operands="own*",
    options_first=True,
    then=_uv_run,
    examples={
        "uv run --frozen pytest -q": "run-checks",
        "uv run --with a ruff check": "run-checks, install",
        "uv run -p ../other/a pytest": "run-checks, unknown",
        "uv --directory docs run rm a": "list docs, run-checks in docs, delete docs/a",
    },
)
group("uv sync|add|remove|init|self", Kind.INSTALL, f"{_UV_PROJECT} --optional= --editable --dry-run --check", installs)
group("uv self version", Kind.MACHINE_READ, "--short")
group("uv lock", Kind.INSTALL, f"{_UV_PROJECT} --dry-run --check|--locked|--check-exists>run-checks")
command(
    "uv venv",
    Kind.INSTALL,
    options="--seed --clear --allow-existing --system-site-packages --prompt=",
    operands="delete?",
    examples={"uv venv src": "install, delete src"},
)
command(
    "uv tree|export",
    _CHECK,
    options=f"{_UV_PROJECT} -d|--depth= --invert --prune= --no-dedupe --universal --outdated!remote-read --format= "
    "--no-hashes --no-header --no-annotate --no-emit-project -o|--output-file=write --no-emit-workspace "
    "--no-emit-local --no-emit-package= --show-sizes --python-version= --python-platform=",
    examples={"uv tree --depth 1": "run-checks"},
)
command(
    "uv build",
    _CHECK,
    options="--sdist --wheel --package= --all-packages --no-sources --no-build-isolation -o|--out-dir=write",
    operands="folder?",
    examples={"uv build -o a": "run-checks, write a"},
)
command(
    "pyproject-build",
    _CHECK,
    options="-s|--sdist -w|--wheel -n|--no-isolation -x|--skip-dependency-check -o|--outdir=write --installer= "
    "-q|--quiet -v|--verbose",
    operands="own?",
    then=lambda call: works_in(call, *call.operands),
    examples={"python -m build --wheel -o a": "run-checks, write a"},
)
command(
    "uv format",
    _CHECK,
    options="--check --diff",
    then=formats("--check", "--diff"),
    examples={"uv format --check": "run-checks"},
)
command(
    "uv version",
    Kind.MACHINE_READ,
    options="--short --output-format= --bump=!install",
    examples={"uv version": "machine-read"},
)
command("uv cache")
group("uv cache dir|size", Kind.MACHINE_READ)
group("uv cache clean|prune", Kind.INSTALL)
group("uv help", Kind.MACHINE_READ)
group("uv publish", Kind.REMOTE_WRITE, "--index= --publish-url= --dry-run")
command("uv python")
command(
    "uv python list|find|dir",
    Kind.MACHINE_READ,
    options="--only-installed --all-versions --system",
    operands="python-request?",
    examples={"uv python find 3.12": "machine-read", "uv python find x": "machine-read, unknown"},
)
group("uv python install|uninstall|upgrade|pin", Kind.INSTALL)
command("uv tool")
group("uv tool list|dir", Kind.MACHINE_READ, "--show-paths --bin")
group("uv tool install|uninstall|upgrade", Kind.INSTALL, f"{_UV_WITH} --from= --force -e|--editable --all")
command("pipx")
group("pipx list|environment", Kind.MACHINE_READ, "--short --json")
group(
    "pipx install|uninstall|upgrade|upgrade-all|inject|reinstall|ensurepath", Kind.INSTALL, "-f|--force -e|--editable"
)
for _launcher in ("uvx", "uv tool run", "pipx run"):
    command(
        _launcher,
        Kind.INSTALL,
        options=f"{_UV_WITH} --from|--spec= -p|--python= -q|--quiet --isolated",
        operands="own*",
        options_first=True,
        then=_download_and_run,
        examples={f"{_launcher} ruff@1 check": "install, run-checks"},
    )

command("pip", options="-V", shared="-q|--quiet -v|--verbose --no-color --disable-pip-version-check")
command("uv pip")
for _pip in ("pip", "uv pip"):
    group(f"{_pip} install|uninstall|sync|compile|download|wheel", Kind.INSTALL, _PIP, installs)
    command(
        f"{_pip} list|freeze|inspect",
        Kind.MACHINE_READ,
        options=f"{_LISTING} --local",
        operands="text*",
        examples={f"{_pip} list --local": "machine-read", f"{_pip} list --outdated": "remote-read"},
    )
    command(
        f"{_pip} show|check|tree|debug|help",
        Kind.MACHINE_READ,
        options=f"{_LISTING} -f|--files",  # these take --local for --local-log, which writes a file
        operands="text*",
        examples={f"{_pip} show a": "machine-read"},
    )
group("pipdeptree", Kind.MACHINE_READ, "-p|--packages= -r|--reverse -d|--depth= -w|--warn= -j|--json --json-tree")
group("pip index|search", Kind.REMOTE_READ, "--pre")
command("pip config")
group("pip config list|get|debug", Kind.SECRET_READ)  # an index's address often holds its password
command("pip cache")
group("pip cache dir|info|list", Kind.MACHINE_READ)
group("pip cache purge|remove", Kind.INSTALL)
group(
    "pip-audit|pip_audit|safety", Kind.REMOTE_READ, "-r|--requirement=read -f|--format= --strict --desc --fix!install"
)
group("pip-compile|pip-sync", Kind.INSTALL, "-o|--output-file=write -U|--upgrade --generate-hashes -q|--quiet")

_COMMON = "-q|--quiet -v|--verbose --no-ansi --ansi -n|--no-interaction --no-color"
command("poetry", options="-V", shared=f"{_COMMON} -C|--directory=folder -P|--project=list --no-cache")
command("pdm", options="-V", shared="-q|--quiet -v|--verbose -p|--project=folder")
command("hatch", options="-e|--env=own", shared="-q|--quiet -v|--verbose --no-color")
command("pipenv", options="--venv --py --where", shared="-q|--quiet -v|--verbose")
command(
    "poetry run",
    _CHECK,
    operands="own*",
    options_first=True,
    then=lambda call: _in_environment(call, call.operands),
    examples={"poetry run pytest -q": "run-checks"},
)
for _runner in ("pdm run", "hatch run", "pipenv run", "poe"):
    command(
        _runner,
        _CHECK,
        operands="own*",
        options_first=True,
        then=_script_or_program,
        examples={f"{_runner} lint": "run-checks"},
    )
for _manager in ("poetry", "pdm", "pipenv"):
    group(
        f"{_manager} install|add|remove|uninstall|update|upgrade|lock|sync|init|new|self|cache|use",
        Kind.INSTALL,
        "-d|-D|--dev -G|--group= -E|--extras= --all-extras --with= --without= --only= --no-root --no-update --sync "
        "--dry-run --deploy --check -g|--global --system",
        installs,
    )
group(
    "poetry show|check|about|list|help",
    _CHECK,
    "--only= --with= --without= -a|--all --no-truncate -f|--format= "
    "-t|--tree -T|--top-level --why --lock --strict -o|--outdated|-l|--latest!remote-read",
)
group("pdm list|info", Kind.MACHINE_READ, "--tree --graph --json --freeze -r|--reverse --fields= --sort= --csv")
group("pipenv graph|verify|requirements", Kind.MACHINE_READ, "--json --reverse --dev")
command("poetry env")
group("poetry env info|list|activate", Kind.MACHINE_READ, "-p|--path -e|--executable --full-path")
group("poetry env use|remove", Kind.INSTALL, "--all")
command("hatch env")
group("hatch env show|find", Kind.MACHINE_READ, "--json")
group("hatch env create|remove|prune", Kind.INSTALL)
for _manager in ("poetry", "pdm", "hatch"):
    command(
        f"{_manager} build",
        _CHECK,
        options="-f|--format= -t|--target= --no-sdist --no-wheel -o|--output=write -d|--dest=delete",
        examples={f"{_manager} build": "run-checks"},
    )
    group(f"{_manager} publish", Kind.REMOTE_WRITE, _PUBLISHING)
for _manager in ("poetry", "hatch"):
    command(
        f"{_manager} version", Kind.MACHINE_READ, options="-s|--short", examples={f"{_manager} version": "machine-read"}
    )
command(
    "hatch test",
    _CHECK,
    options="-a|--all -c|--cover -p|--parallel -r|--randomize -py|--python= -k= -m= -x|--exclude= -i|--include= -s "
    "--cover-quiet --retries=",
    operands="target*",
    examples={"hatch test -c tests": "run-checks, read tests"},
)
command(
    "hatch fmt",
    _CHECK,
    options="--check -l|--linter -f|--formatter",
    operands="target*",
    then=formats("--check"),
    examples={"hatch fmt": "run-checks, write ."},
)
command("twine")
command("twine check", _CHECK, options="--strict", operands="target*", examples={"twine check a": "run-checks, read a"})
command(
    "twine upload",
    Kind.REMOTE_WRITE,
    options=_PUBLISHING,
    operands="read*",
    examples={"twine upload a": "remote-write, read a"},
)
