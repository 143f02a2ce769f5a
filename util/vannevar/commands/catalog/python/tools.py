"""Python's test runners and documentation builders, with pre-commit and Django."""

from __future__ import annotations

import os
import re
import shlex

from vannevar.commands.catalog.shared.checks import plain_settings, rewrite, split_values, widens
from vannevar.commands.catalog.shared.toolchains import refuse_response_files, write_file_or_folder
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.name_filters import plain_names
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.tasks import inside, run_task
from vannevar.model.effects import Kind

# `python -m NAME` does what the program NAME does.
RUNNABLE_MODULES = frozenset(
    """pytest coverage ruff mypy pyright basedpyright ty pyrefly pylint flake8 pyflakes pycodestyle pydocstyle black
    isort autopep8 autoflake yapf bandit vulture mkdocs sphinx pre_commit tox nox pip pip_audit pipx pipenv poetry pdm
    hatch uv twine django build radon pyupgrade yamllint sqlfluff mdformat""".split()
)
_CHECK = Kind.RUN_CHECKS


def report_file(report: str) -> str:
    """What follows `FORMAT:`. A value that is known only at run time may be all file."""
    return re.sub(r"^[\w.-]*(:|$)", "", report)


def _pytest(call: Call) -> None:
    refuse_response_files(call)
    # Before its plug-ins load, it takes the values of their options for paths in which to look for conftest.py.
    texts = (v for o, values in call.match.given for v in values if "text" in o.roles and o.names[0].startswith("--"))
    call.use("list", *(text for text in texts if text in call.match.rest and call.is_folder(text)))
    if call.has("--doctest-glob"):
        widens(call, plain_names(call.values("--doctest-glob")))
    for report in call.values("--cov-report"):
        if report_file(report) and not report.startswith("term"):
            write_file_or_folder(call, report_file(report))
    for setting in call.values("-o"):
        name, _, value = setting.partition("=")
        if name == "addopts" and not re.search(r"""['"\\]""", value):
            call.run(["pytest", *shlex.split(value)])
        elif name == "cache_dir":
            call.use("cache", value)
        elif name == "log_file":
            write_file_or_folder(call, value)
        elif name in ("pythonpath", "testpaths"):
            call.use("target", *value.split())
    names = r"addopts(?=[^'\"\\]*$)|cache_dir|pythonpath|testpaths|(log|asyncio|python|junit|console|timeout|xfail)\w*"
    plain_settings(call, "-o", f"{names}|filterwarnings|markers|norecursedirs|faulthandler_timeout")


def _coverage_run(call: Call) -> None:
    call.use("list", *split_values(call, "--source"))
    python = ["python", "-m"] if call.has("-m") else ["python"]
    call.run([*python, *call.operands], routine=True)


def _sphinx(call: Call) -> None:
    plain_settings(call, "-D", r"language|html_theme|nitpicky|version|release|(autodoc|autosummary|todo)_\w+")
    call.use("delete" if "clean" in call.values("-M") else "output", *call.operands[1:2])
    if "linkcheck" in call.values("-M", "-b"):
        call.does(Kind.REMOTE_READ, "visits every link")


def _mkdocs_build(call: Call) -> None:
    """It first empties `site`, which holds a sitemap if an earlier build made it."""
    settings = call.value("-f") or "mkdocs.yml"
    site = os.path.join(os.path.dirname(settings), "site")
    is_foreign = call.is_folder(site) and not call.exists(f"{site}/sitemap.xml")
    if is_foreign and not call.has("-d", "--dirty") and "site_dir" not in (call.script_text(settings) or ""):
        call.use("output", site)


def _pre_commit(call: Call) -> None:
    """Many hooks are formatters."""
    if call.has("--files", "--all-files"):
        rewrite(call, call.operands if call.has("--files") else ())
    _run_hooks(call)


def _run_hooks(call: Call) -> None:
    from vannevar.commands.manifests import hooks, sources  # pytest needs neither

    names = [".pre-commit-config.yaml"]
    if call.name == "prek":
        names = ["prek.toml", *names, ".pre-commit-config.yml"]
    path = call.value("--config") or call.nearest(*names) or ""
    settings = sources.read_document(call, path or None, "toml" if path.endswith(".toml") else "yaml", "lint")
    if bodies := list(hooks.pre_commit(settings, call.value("--hook-stage") or "pre-commit", call.operands[:1])):
        with inside(call, os.path.dirname(call.nearest(".git") or "")):
            run_task(call, "lint", bodies)


command(
    "pytest|py.test",
    _CHECK,
    flags="-k= -m= -r= -W|--pythonwarnings= -p= -x|--exitfirst -s -v|--verbose -q|--quiet -l|--showlocals -h -V "
    "--no-showlocals --verbosity= --no-header --no-summary --no-fold-skipped --force-short-summary --tb= --xfail-tb "
    "--full-trace --color= --code-highlight= --capture= --show-capture= --maxfail= --strict --strict-markers "
    "--strict-config --markers --fixtures --fixtures-per-test --runxfail --lf|--last-failed --ff|--failed-first "
    "--nf|--new-first --lfnf|--last-failed-no-failures= --sw|--stepwise --sw-skip|--stepwise-skip --cache-clear "
    "--cache-show=? --durations= --durations-min= --disable-warnings|--disable-pytest-warnings --co|--collect-only "
    "--pyargs --ignore= --ignore-glob= --deselect= --noconftest --keep-duplicates --import-mode= "
    "--continue-on-collection-errors --doctest-modules --doctest-glob= --doctest-report= "
    "--doctest-continue-on-failure --doctest-ignore-import-errors --assert= --setup-only --setup-show --setup-plan "
    "--trace-config --pdb --trace --disable-plugin-autoload --junit-prefix= --log-level= --log-format= "
    "--log-cli-level= --log-cli-format= --log-date-format= --log-disable= --log-file-level= --no-cov "
    "--cov-fail-under= --cov-branch --cov-append --cov-context= --cov-reset --no-cov-on-fail -n|--numprocesses= "
    "--maxprocesses= --dist= --max-worker-restart= --forked --timeout= --timeout-method= --session-timeout= "
    "--asyncio-mode= --reruns= --reruns-delay= --only-rerun= --count= --randomly-seed= --randomly-dont-reorganize "
    "--random-order --random-order-seed= --instafail --testmon --picked --snapshot-update --snapshot-details "
    "--snapshot-warn-unused --inline-snapshot= --hypothesis-seed= --hypothesis-profile= --hypothesis-show-statistics "
    "--benchmark-only --benchmark-skip --benchmark-disable --benchmark-enable --benchmark-sort= --benchmark-columns= "
    "--benchmark-min-rounds= --ds= --reuse-db --create-db --nomigrations|--no-migrations --self-contained-html "
    "--json-report --headed --browser= --splits= --group= --nbmake --disable-socket --runslow|--run-slow --slow "
    "--integration|--run-integration --sw-reset|--stepwise-reset --collect-in-virtualenv --max-warnings= "
    "--log-auto-indent= --log-cli-date-format= --log-file-format= --log-file-mode= --asyncio-debug --anyio-mode= "
    "--cov-precision= --benchmark-autosave --benchmark-compare=? --benchmark-group-by= --benchmark-max-time= "
    "--benchmark-warmup=? --benchmark-disable-gc --record-mode= --block-network --disable-recording --tracing= "
    "--screenshot= --video= --base-url= --mypy --ruff --nbval --nbval-lax --run-e2e --e2e --migrations --codspeed "
    "--randomly-dont-reset-seed --force-sugar --funcargs --report-chars= --log-file-date-format=",
    options={
        "--confcutdir": "list",
        "-c|--config-file": "code",
        "--rootdir": "list",
        "--basetemp": "delete",
        "-o|--override-ini": "own",
        "--junitxml|--junit-xml": "write",
        "--pastebin": "text, adds remote-write",
        "--log-file": "write",
        "--cov": "target?",
        "--cov-report": "own",
        "--cov-config": "code",
        "--benchmark-json": "write",
        "--html": "write",
        "--json-report-file": "write",
        "--report-log": "write",
        "--alluredir": "write",
    },
    operands="target*",
    help="--help --version -h -V",
    then=_pytest,
    examples={
        "pytest -xq tests/test_app.py::test_a -k 'a or b'": "run-checks, read tests/test_app.py",
        "pytest --basetemp src --cov-report=html:a --cov-report term:skip-covered": "run-checks, delete src, write a",
        "pytest -o addopts= -o log_cli=true": "run-checks",
        "pytest -o addopts=--basetemp=src": "run-checks, delete src",
        "pytest -o \"addopts='--basetemp=src'\"": "run-checks, unknown",
        'pytest "--cov-report=$(cat a)"': "run-checks, read a, unknown",
        "pytest @a": "run-checks, read @a, unknown",
    },
)
command(
    "coverage",
    shared=OptionList(
        flags="--include= --omit= -q|--quiet",
        options={
            "--rcfile": "code",
            "--data-file": "write",
            "--debug": "text, adds secret-read",  # several of its topics print the environment
        },
    ),
    help="--help --version -h",
    subcommand_help="--help -h",
)
command(
    "coverage run",
    _CHECK,
    flags="-m|--module -a|--append --branch -p|--parallel-mode --concurrency= --context= -L|--pylib --timid",
    options={"--source": "own"},
    operands="own*",
    options_first=True,
    then=_coverage_run,
    examples={"coverage run --help": "machine-read"},
)
command(
    "coverage report|html|xml|json|lcov|annotate",
    _CHECK,
    flags="-m|--show-missing -i|--ignore-errors --[no-]skip-covered --skip-empty --fail-under= --format= --sort= "
    "--precision= --contexts= --show-contexts --pretty-print --title= --keep-combined",
    options={
        "-o": "write",
        "-d|--directory": "output",
    },
    operands="target*",
    options_first=True,
    examples={"coverage xml -o a": "run-checks, write a"},
)
command(
    "coverage erase",
    _CHECK,
    options={"--data-file": "delete"},
    examples={"coverage erase --data-file a": "run-checks, delete a"},
)
command("coverage combine", _CHECK, flags="-a|--append --keep", operands="edit*", options_first=True)
command(
    "sphinx-build|sphinx",
    _CHECK,
    flags="-b|--builder= -M= -a|--write-all -E|--fresh-env -n|--nitpicky -q|--quiet -QvTN -W|--fail-on-warning "
    "--keep-going -j|--jobs= -t|--tag= --[no-]color -A|--html-define=",
    options={
        "-c|--conf-dir": "code",
        "-d|--doctree-dir": "write",
        "-w|--warning-file": "write",
        "-D|--define": "own",
    },
    operands="target write target*",
    help="--help --version",
    then=_sphinx,
    examples={
        "sphinx-build -W docs build": "run-checks, read docs, write build",
        "sphinx-build -b linkcheck docs build": "run-checks, read docs, write build, remote-read",
        "sphinx-build -M clean docs src": "run-checks, read docs, write src, delete src",
    },
)
command(
    "mkdocs",
    shared=OptionList(
        flags="-q|--quiet -v|--verbose -s|--strict -t|--theme= -c|--clean --dirty",
        options={"-f|--config-file": "code"},
    ),
    help="--help --version",
    subcommand_help="--help",
)
command(
    "mkdocs build",
    _CHECK,
    options={"-d|--site-dir": "delete"},
    then=_mkdocs_build,
    examples={"mkdocs build -d a": "run-checks, delete a"},
)
command("mkdocs serve", Kind.RUN_PROJECT, flags="-a|--dev-addr=")
command(
    "mkdocs gh-deploy",
    Kind.REMOTE_WRITE,
    options={"--force": "adds discard"},
)
command(
    "pre-commit|pre_commit|prek",
    shared=OptionList(
        flags="--color= -v|--verbose",
        options={"-c|--config": "code"},
    ),
    help="--help --version -h -V",
    subcommand_help="--help -h",
)
command(
    "pre-commit run",
    _CHECK,
    flags="-a|--all-files --files --show-diff-on-failure --hook-stage= -s|--from-ref= -o|--to-ref= --fail-fast "
    "--source= --origin= --remote-branch= --local-branch= --remote-name= --remote-url=",
    options={"--commit-msg-filename": "edit"},
    operands="target*",
    then=_pre_commit,
    examples={"pre-commit run -a": "run-checks, write .", "pre-commit run --files a": "run-checks, read a, write a"},
)
command("pre-commit validate-config|validate-manifest", _CHECK, operands="read*")
command(
    "pre-commit install|uninstall",
    Kind.GIT_REWRITE,
    flags="-t|--hook-type=",
    options={
        "--install-hooks": "adds install",
        "-f|--overwrite": "adds discard",
    },
)
command("pre-commit autoupdate|install-hooks|clean|gc", Kind.INSTALL)
command(
    "django-admin|django",
    Kind.RUN_PROJECT,
    shared=OptionList(
        flags="--settings= -v|--verbosity= --no-color --traceback --noinput|--no-input",
        options={"--pythonpath": "code"},
    ),
    operands="text*",
    help="--help --version",
    subcommand_help="--help",
)
command(
    "django-admin test|check",
    _CHECK,
    flags="--keepdb --parallel=? --failfast -k= -p|--pattern= --tag= --exclude-tag= -b|--buffer -r|--reverse "
    "--shuffle=? --deploy --fail-level= --timing --database= --debug-mode --debug-sql --durations= --force-color "
    "--list-tags",
    operands="target*",
)
command(
    "django-admin makemigrations",
    Kind.RUN_PROJECT,
    flags="-n|--name= --empty --merge",
    options={
        "--check": "becomes run-checks",
        "--dry-run": "becomes run-checks",
    },
    operands="text*",
    examples={"django-admin makemigrations --check": "run-checks"},
)
command("django-admin flush", Kind.DISCARD)
