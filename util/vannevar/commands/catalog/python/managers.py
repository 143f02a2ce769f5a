"""uv, pip and pipx."""

from __future__ import annotations

import re

from vannevar.commands import catalog
from vannevar.commands.catalog.shared.checks import formats, installs, run_tool
from vannevar.commands.catalog.shared.toolchains import works_in
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import is_known, shown

_CHECK = Kind.RUN_CHECKS
_PIP = OptionList(
    flags="-U|--upgrade --user --no-deps --pre -y|--yes --force-reinstall --no-cache-dir --no-build-isolation "
    "--dry-run -i|--index-url= --system --extra-index-url= --break-system-packages --only-binary= --no-binary=",
    options={
        "-r|--requirement": "read",
        "-c|--constraint": "read",
        "-e|--editable": "maybe-path",
        "-t|--target": "write",
    },
)
_LISTING = OptionList(
    flags="--format= -l -e|--editable --exclude-editable --exclude= --not-required --user --all --system --depth= "
    "--package= --invert --strict --include-editable",
    options={
        "-o|--outdated": "becomes remote-read",
        "-u|--uptodate": "becomes remote-read",
    },
)
_UV_PROJECT = OptionList(
    flags="--extra= --all-extras --no-extra= --dev --no-dev --only-dev --group= --no-group= --only-group= "
    "--all-groups --no-default-groups --package= --all-packages --no-sync --locked --frozen --active --no-project "
    "--no-editable --exact --inexact --isolated --no-sources --no-build-isolation --no-build --link-mode= "
    "--compile-bytecode --python-platform= --no-index --index-strategy= --resolution= --prerelease= --fork-strategy= "
    "--exclude-newer= --no-build-isolation-package= --no-build-package= --no-binary --no-binary-package=",
    options={
        "-U|--upgrade": "adds install",
        "-P|--upgrade-package": "text, adds install",
        "--reinstall": "adds install",
        "--reinstall-package": "text, adds install",
        "--refresh": "adds install",
        "--refresh-package": "text, adds install",
    },
)
_UV_WITH = OptionList(
    options={
        "-w|--with": "own",
        "--with-editable": "text, adds install",
        "--with-requirements": "read, adds install",
    }
)


def in_environment(call: Call, words: list[str]) -> None:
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


def _adds_packages(call: Call) -> None:
    """One rule may let a package be fetched, as the command that it is for is judged on its own."""
    for package in call.values("--with"):
        gist = (*call.origin.head, "--with", package) if re.fullmatch(r"[A-Za-z][\w-]*", package) else ()
        call.record(Effect(Kind.INSTALL, call.origin, option=("-w", "--with"), gist=gist))


def _uv_run(call: Call) -> None:
    _adds_packages(call)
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
    in_environment(call, words)


def _download_and_run(call: Call) -> None:
    _adds_packages(call)
    run_tool(call, [*(re.sub("[@=].*", "", name) for name in call.operands[:1]), *call.operands[1:]])


command(
    "uv",
    flags="-V",
    shared=OptionList(
        flags="-q|--quiet -v|--verbose --color= --no-progress --offline -n|--no-cache --no-config --native-tls "
        "--no-python-downloads --managed-python --preview --no-managed-python --system-certs",
        options={
            "--cache-dir": "cache",
            "--directory": "folder",
            "--project": "list",
            "-p|--python": "python-request",
        },
    ),
    help="--help --version -h -V",
    subcommand_help="--help -h",
)
command(
    "uv run",
    _CHECK,
    include=[_UV_PROJECT, _UV_WITH],
    flags="-m|--module -s|--script --no-env-file",
    options={"--env-file": "read"},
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
command(
    "uv sync|add|remove|init, uv self",
    Kind.INSTALL,
    include=[_UV_PROJECT],
    flags="--optional= --editable --dry-run --check",
    operands="text*",
    then=installs,
    examples={"uv sync": "install"},
)
command("uv self version", Kind.MACHINE_READ, flags="--short", operands="text*")
command(
    "uv lock",
    Kind.INSTALL,
    include=[_UV_PROJECT],
    flags="--dry-run",
    options={"--check|--locked|--check-exists": "becomes run-checks"},
    operands="text*",
)
command(
    "uv venv",
    Kind.INSTALL,
    flags="--seed --clear --allow-existing --system-site-packages --prompt=",
    operands="delete?",
    examples={"uv venv src": "install, delete src"},
)
command(
    "uv tree|export",
    _CHECK,
    include=[_UV_PROJECT],
    flags="-d|--depth= --invert --prune= --no-dedupe --universal --format= --no-hashes --no-header --no-annotate "
    "--no-emit-project --no-emit-workspace --no-emit-local --no-emit-package= --show-sizes --python-version= "
    "--python-platform=",
    options={
        "--outdated": "adds remote-read",
        "-o|--output-file": "write",
    },
)
command(
    "uv build",
    _CHECK,
    flags="--sdist --wheel --package= --all-packages --no-sources --no-build-isolation --no-build-logs "
    "--force-pep517 --require-hashes --no-verify-hashes --no-index --exclude-newer= --link-mode= "
    "--no-create-gitignore",
    options={
        "-o|--out-dir": "cache",
        "-b|--build-constraints": "read",
    },
    operands="folder?",
    examples={"uv build -o a": "run-checks, write a"},
)
command(
    "pyproject-build",
    _CHECK,
    flags="-s|--sdist -w|--wheel -n|--no-isolation -x|--skip-dependency-check --installer= -q|--quiet -v|--verbose",
    options={"-o|--outdir": "write"},
    operands="own?",
    help="--help --version",
    then=lambda call: works_in(call, *call.operands),
    examples={"python -m build --wheel -o a": "run-checks, write a"},
)
command(
    "uv format",
    _CHECK,
    flags="--check --diff",
    then=formats("--check", "--diff"),
    examples={"uv format --check": "run-checks"},
)
command(
    "uv version",
    Kind.MACHINE_READ,
    flags="--short --output-format=",
    options={"--bump": "text, adds install"},
)
command("uv cache")
command("uv cache dir|size", Kind.MACHINE_READ, operands="text*")
command("uv cache clean|prune", Kind.INSTALL, operands="text*")
command("uv help", Kind.MACHINE_READ, operands="text*")
command(
    "uv publish",
    Kind.REMOTE_WRITE,
    flags="--index= --publish-url= --dry-run",
    options={
        "-p|--password": "secret",
        "-t|--token": "secret",
    },
    operands="text*",
)
command("uv python")
command(
    "uv python list|find|dir",
    Kind.MACHINE_READ,
    flags="--only-installed --all-versions --system",
    operands="python-request?",
    examples={"uv python find x": "machine-read, unknown"},
)
command("uv python install|uninstall|upgrade|pin", Kind.INSTALL, operands="text*")
command("uv tool")
command("uv tool list|dir", Kind.MACHINE_READ, flags="--show-paths --bin", operands="text*")
command(
    "uv tool install|uninstall|upgrade",
    Kind.INSTALL,
    include=[_UV_WITH],
    flags="--from= --force -e|--editable --all",
    operands="text*",
)
command("pipx", help="--help --version -h", subcommand_help="--help -h")
command("pipx list|environment", Kind.MACHINE_READ, flags="--short --json", operands="text*")
command(
    "pipx install|uninstall|upgrade|upgrade-all|inject|reinstall|ensurepath",
    Kind.INSTALL,
    flags="-f|--force -e|--editable",
    operands="text*",
)
command(
    "uvx, uv tool run, pipx run",
    Kind.INSTALL,
    include=[_UV_WITH],
    flags="--from|--spec= -p|--python= -q|--quiet --isolated",
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_download_and_run,
    examples={"uvx ruff@1 check": "install, run-checks"},
)

command(
    "pip",
    flags="-V",
    shared=OptionList(
        flags="-q|--quiet -v|--verbose --no-color --disable-pip-version-check --isolated --require-virtualenv "
        "--no-input --retries= --timeout=",
    ),
    help="--help --version -h -V",
    subcommand_help="--help -h",
)
command("uv pip")
# These take --local for --local-log, which writes a file.
command(
    "pip install|uninstall|sync|compile|download|wheel, uv pip install|uninstall|sync|compile|download|wheel",
    Kind.INSTALL,
    include=[_PIP],
    operands="text*",
    then=installs,
    examples={"pip install": "install"},
)
command(
    "pip list|freeze|inspect, uv pip list|freeze|inspect",
    Kind.MACHINE_READ,
    include=[_LISTING],
    flags="--local --pre --no-index --no-cache-dir",
    options={
        "--path": "read",
        "-r|--requirement": "read",
    },
    operands="text*",
    examples={"pip list --outdated": "remote-read"},
)
command(
    "pip show|check|tree|debug|help, uv pip show|check|tree|debug|help",
    Kind.MACHINE_READ,
    include=[_LISTING],
    flags="-f|--files",
    operands="text*",
)
command(
    "pipdeptree",
    Kind.MACHINE_READ,
    flags="-p|--packages= -r|--reverse -d|--depth= -w|--warn= -j|--json --json-tree",
    operands="text*",
    help="--help --version",
)
command("pip index|search", Kind.REMOTE_READ, flags="--pre", operands="text*")
command("pip config")
# An index's address often holds its password.
command("pip config list|get|debug", Kind.SECRET_READ, operands="text*")
command("pip cache")
command("pip cache dir|info|list", Kind.MACHINE_READ, operands="text*")
command("pip cache purge|remove", Kind.INSTALL, operands="text*")
command(
    "pip-audit|pip_audit|safety",
    Kind.REMOTE_READ,
    flags="-f|--format= --strict --desc",
    options={
        "-r|--requirement": "read",
        "--fix": "adds install",
    },
    operands="text*",
    help="--help --version",
)
command(
    "pip-compile|pip-sync",
    Kind.INSTALL,
    flags="-U|--upgrade --generate-hashes -q|--quiet",
    options={"-o|--output-file": "write"},
    operands="text*",
    help="--help --version",
)
