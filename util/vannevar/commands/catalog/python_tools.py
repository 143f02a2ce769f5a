"""Python's test runners, linters, formatters and documentation builders."""

from __future__ import annotations

import re
import shlex

from vannevar.commands.call import Call
from vannevar.commands.catalog._checks import fixes, formats, plain_settings, rewrite
from vannevar.commands.catalog._toolchains import refuse_response_files
from vannevar.commands.spec import command
from vannevar.effects import Kind

# `python -m NAME` does what the program NAME does.
RUNNABLE_MODULES = frozenset(
    """pytest coverage ruff mypy pyright basedpyright ty pyrefly pylint flake8 pyflakes pycodestyle pydocstyle black
    isort autopep8 autoflake yapf bandit vulture mkdocs sphinx pre_commit tox nox pip pip_audit pipx pipenv poetry pdm
    hatch uv twine django""".split()
)
_CHECK = Kind.RUN_CHECKS


def _report_file(report: str) -> str:
    """What follows `FORMAT:`. A value that is known only at run time may be all file."""
    return re.sub(r"^[\w.-]*(:|$)", "", report)


def _pytest(call: Call) -> None:
    refuse_response_files(call)
    call.use("write", *(_report_file(report) for report in call.values("--cov-report") if report[:4] != "term"))
    for setting in call.values("-o"):
        name, _, value = setting.partition("=")
        if name == "addopts" and not re.search(r"""['"\\]""", value):
            call.run(["pytest", *shlex.split(value)])
        elif name in ("cache_dir", "log_file"):
            call.use("write", value)
        elif name in ("pythonpath", "testpaths"):
            call.use("target", *value.split())
    names = r"addopts(?=[^'\"\\]*$)|cache_dir|pythonpath|testpaths|(log|asyncio|python|junit|console|timeout|xfail)\w*"
    plain_settings(call, "-o", f"{names}|filterwarnings|markers|norecursedirs|faulthandler_timeout")


def _coverage_run(call: Call) -> None:
    call.run(["python", *["-m"] * call.has("-m"), *call.operands], vouched=True)


def _ruff(call: Call) -> None:
    refuse_response_files(call)
    for setting in call.values("--config"):
        if "=" not in setting:
            call.use("code", setting)
        elif not re.fullmatch(r"(lint\.|format\.|line-length|target-version|preview|(extend-)?exclude).*", setting):
            call.does(Kind.UNKNOWN, "overrides a setting through --config", ("--config",))
    is_changing = call.match.subcommands == ["format"] or call.has("--fix", "--fix-only", "--add-noqa")
    if is_changing and not call.has("--check", "--diff"):
        rewrite(call, call.operands)


def _pylint(call: Call) -> None:
    for formats_and_files in call.values("-f"):
        call.use("write", *(_report_file(report) for report in formats_and_files.split(",")))


command(
    "pytest|py.test",
    _CHECK,
    options="-k= -m= -r= -W|--pythonwarnings= -p= -x|--exitfirst -s -v|--verbose -q|--quiet -l|--showlocals -h -V "
    "--no-showlocals --verbosity= --no-header --no-summary --no-fold-skipped --force-short-summary --tb= --xfail-tb "
    "--full-trace --color= --code-highlight= --capture= --show-capture= --maxfail= --strict --strict-markers "
    "--strict-config --markers --fixtures --fixtures-per-test --runxfail --lf|--last-failed --ff|--failed-first "
    "--nf|--new-first --lfnf|--last-failed-no-failures= --sw|--stepwise --sw-skip|--stepwise-skip --cache-clear "
    "--cache-show=? --durations= --durations-min= --disable-warnings|--disable-pytest-warnings --co|--collect-only "
    "--pyargs --ignore= --ignore-glob= --deselect= --confcutdir=list --noconftest --keep-duplicates --import-mode= "
    "--continue-on-collection-errors --doctest-modules --doctest-glob= --doctest-report= --doctest-continue-on-failure "
    "--doctest-ignore-import-errors -c|--config-file=code --rootdir=list --basetemp=delete -o|--override-ini=own "
    "--assert= --setup-only --setup-show --setup-plan --trace-config --pdb --trace --disable-plugin-autoload "
    "--junitxml|--junit-xml=write --junit-prefix= --pastebin=!remote-write --log-level= --log-format= --log-cli-level= "
    "--log-cli-format= --log-date-format= --log-disable= --log-file=write --log-file-level= --cov=?target --no-cov "
    "--cov-report=own --cov-config=code --cov-fail-under= --cov-branch --cov-append --cov-context= --cov-reset "
    "--no-cov-on-fail -n|--numprocesses= --maxprocesses= --dist= --max-worker-restart= --forked --timeout= "
    "--timeout-method= --session-timeout= --asyncio-mode= --reruns= --reruns-delay= --only-rerun= --count= "
    "--randomly-seed= --randomly-dont-reorganize --random-order --random-order-seed= --instafail --testmon --picked "
    "--snapshot-update --snapshot-details --snapshot-warn-unused --inline-snapshot= --hypothesis-seed= "
    "--hypothesis-profile= --hypothesis-show-statistics --benchmark-only --benchmark-skip --benchmark-disable "
    "--benchmark-enable --benchmark-sort= --benchmark-columns= --benchmark-min-rounds= --benchmark-json=write --ds= "
    "--reuse-db --create-db --nomigrations|--no-migrations --html=write --self-contained-html --json-report "
    "--json-report-file=write --report-log=write --alluredir=write --headed --browser= --splits= --group= --nbmake "
    "--disable-socket --runslow|--run-slow --slow --integration|--run-integration",
    operands="target*",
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
command("coverage", shared="--rcfile=code --data-file=write --debug= --include= --omit= -q|--quiet")
command(
    "coverage run",
    _CHECK,
    options="-m|--module -a|--append --branch -p|--parallel-mode --source= --concurrency= --context= -L|--pylib "
    "--timid",
    operands="own*",
    options_first=True,
    then=_coverage_run,
    examples={"coverage run --help": "machine-read"},
)
command(
    "coverage report|html|xml|json|lcov|annotate|erase",
    _CHECK,
    options="-m|--show-missing -i|--ignore-errors --[no-]skip-covered --skip-empty --fail-under= --format= --sort= "
    "--precision= --contexts= --show-contexts --pretty-print --title= -o=write -d|--directory=write",
    operands="target*",
    examples={"coverage xml -o a": "run-checks, write a"},
)
command(
    "coverage combine",
    _CHECK,
    options="-a|--append --keep",
    operands="edit*",
    examples={"coverage combine": "run-checks"},
)
command(
    "ruff",
    options="-V",
    shared="-v|--verbose -q|--quiet -s|--silent --config=own --isolated --color= --[no-]preview --output-format=",
)
command(
    "ruff check|format",
    _CHECK,
    options="--[no-]fix --[no-]unsafe-fixes --[no-]show-fixes --fix-only --diff --check --add-noqa=? --ignore-noqa "
    "--select= --ignore= --extend-select= --extend-ignore= --per-file-ignores= --extend-per-file-ignores= --fixable= "
    "--unfixable= --extend-fixable= --exclude= --extend-exclude= --[no-]respect-gitignore --[no-]force-exclude "
    "-n|--no-cache --cache-dir=write -o|--output-file=write --target-version= --line-length= --range= --extension= "
    "--stdin-filename= -e|--exit-zero --exit-non-zero-on-fix --exit-non-zero-on-format --statistics --show-files "
    "--show-settings -w|--watch",
    operands="target*",
    then=_ruff,
    examples={
        "ruff check --select E,F src": "run-checks, read src",
        "ruff check --fix src": "run-checks, read src, write src",
        "ruff format": "run-checks, write .",
        "ruff format --check --config line-length=99": "run-checks",
        "ruff check --config fix=true": "run-checks, unknown",
    },
)
command(
    "ruff rule|linter|config|version|help",
    Kind.MACHINE_READ,
    options="--all",
    operands="text*",
    examples={"ruff rule E501": "machine-read"},
)
command("ruff clean", _CHECK, examples={"ruff clean": "run-checks"})
command(
    "mypy",
    _CHECK,
    options="-v|--verbose -V -m|--module= -p|--package= -c|--command= --config-file=code --cache-dir=write --strict "
    "--exclude= --exclude-gitignore --python-version= --platform= --follow-imports= --follow-untyped-imports "
    "--ignore-missing-imports --ignore-errors --disallow-* --allow-* --warn-* --no-* --show-* --hide-* --strict-* "
    "--check-untyped-defs --implicit-optional --implicit-reexport --extra-checks --local-partial-types --pretty "
    "--enable-error-code= --disable-error-code= --enable-incomplete-feature= --explicit-package-bases --error-summary "
    "--namespace-packages --scripts-are-modules --incremental --sqlite-cache --color-output --tb --always-true= "
    "--always-false= -O|--output= --junit-xml=write --html-report=write --txt-report=write --xml-report=write "
    "--any-exprs-report=write --linecount-report=write --python-executable=program --install-types!install "
    "--non-interactive",
    operands="target*",
    then=refuse_response_files,
    examples={
        "mypy --strict --no-incremental src": "run-checks, read src",
        "mypy --install-types": "run-checks, install",
    },
)
command(
    "pyright|basedpyright",
    _CHECK,
    options="-p|--project=code --outputjson --level= --warnings --stats --verbose --dependencies --pythonversion= "
    "--pythonplatform= --pythonpath=program -v|--venvpath=list --verifytypes= --ignoreexternal --skipunannotated "
    "--threads=? -w|--watch",
    operands="target*",
    examples={"pyright --outputjson src": "run-checks, read src"},
)
command("ty", shared="-v|--verbose -q|--quiet --color=")
command("pyrefly", shared="-v|--verbose --color=")
for _checker in ("ty", "pyrefly"):
    command(
        f"{_checker} check",
        _CHECK,
        options="--project=list --python|--venv=list --python-version= --python-platform= --output-format= --error= "
        "--warn= --ignore= --exclude= --error-on-warning --exit-zero --no-progress --config-file=code "
        "--extra-search-path=list --[no-]respect-ignore-files --summarize-errors",
        operands="target*",
        examples={f"{_checker} check src": "run-checks, read src"},
    )
command(
    "pylint",
    _CHECK,
    options="--rcfile=code -d|--disable= -e|--enable= -E|--errors-only -j|--jobs= -f|--output-format=own "
    "--output=write -r|--reports= -s|--score= --fail-under= --fail-on= --ignore= --ignore-paths= --ignore-patterns= "
    "--recursive= --max-line-length= --min-similarity-lines= --msg-template= --py-version= --persistent= --exit-zero "
    "-v|--verbose --load-plugins= --extension-pkg-allow-list= --list-msgs --help-msg= --init-hook=program",
    operands="target*",
    then=_pylint,
    examples={"pylint -f json:a src": "run-checks, read src, write a", "pylint --init-hook=a": "run-checks, unknown"},
)
command(
    "flake8|pyflakes|pycodestyle|pydocstyle",
    _CHECK,
    options="-v|--verbose -q|--quiet --count --statistics --select= --ignore= --extend-select= --extend-ignore= "
    "--exclude= --extend-exclude= --per-file-ignores= --max-line-length= --max-doc-length= --max-complexity= --format= "
    "--[no-]show-source --exit-zero -j|--jobs= --color= --config=code --append-config=code --isolated --tee "
    "--output-file=write --disable-noqa --convention= --first",
    operands="target*",
    examples={"flake8 --max-line-length 99 src": "run-checks, read src"},
)
command(
    "black",
    _CHECK,
    options="--check --diff --[no-]color -q|--quiet -v|--verbose -l|--line-length= -t|--target-version= --fast --safe "
    "-S|--skip-string-normalization -C|--skip-magic-trailing-comma --preview --unstable --pyi --include= --exclude= "
    "--extend-exclude= --force-exclude= --line-ranges= --stdin-filename= -W|--workers= --config=code",
    operands="target*",
    then=formats("--check", "--diff"),
    examples={"black a": "run-checks, read a, write a", "black --check a": "run-checks, read a"},
)
command(
    "isort",
    _CHECK,
    options="-c|--check|--check-only --df|--diff -d|--stdout --profile= -l|--line-length= -q|--quiet -v|--verbose "
    "-s|--skip= --skip-glob= --skip-gitignore --filter-files --atomic --color -m|--multi-line= -j|--jobs= "
    "--sp|--settings-path|--settings-file=code",
    operands="target*",
    then=formats("-c", "--diff", "-d"),
    examples={"isort --profile black a": "run-checks, read a, write a"},
)
command(
    "autopep8|autoflake|yapf",
    _CHECK,
    options="-i|--in-place -r|--recursive -d|--diff -c|--check -a|--aggressive -v|--verbose --quiet --exclude= "
    "--max-line-length= --select= --ignore= --style=code --remove-all-unused-imports --remove-unused-variables",
    operands="target*",
    then=fixes("-i"),
    examples={"autopep8 -i a": "run-checks, read a, write a"},
)
command(
    "bandit",
    _CHECK,
    options="-r|--recursive -li -q|--quiet -v|--verbose -f|--format= -o|--output=write -c|--configfile=code -s|--skip= "
    "-t|--tests= -x|--exclude= -n|--number= -b|--baseline=read --severity-level= --confidence-level= --exit-zero",
    operands="target*",
    examples={"bandit -r src -ll -o a": "run-checks, read src, write a"},
)
command(
    "vulture|deptry|lint-imports|interrogate",
    _CHECK,
    options="-v|--verbose --min-confidence= --exclude= --ignore= --ignore-names= --ignore-decorators= --sort-by-size "
    "--config=code --fail-under= --no-cache",
    operands="target*",
    examples={"vulture src --min-confidence 80": "run-checks, read src"},
)
command(
    "sphinx-build|sphinx",
    _CHECK,
    options="-b|--builder= -M= -a|--write-all -E|--fresh-env -n|--nitpicky -q|--quiet -QvTN -W|--fail-on-warning "
    "--keep-going -j|--jobs= -t|--tag= -c|--conf-dir=code -d|--doctree-dir=write -w|--warning-file=write --[no-]color",
    operands="target write target*",
    then=lambda call: call.use("delete", *call.operands[1:2]) if "clean" in call.values("-M") else None,
    examples={
        "sphinx-build -W docs build": "run-checks, read docs, write build",
        "sphinx-build -M clean docs src": "run-checks, read docs, write src, delete src",
    },
)
command("mkdocs", shared="-q|--quiet -v|--verbose -s|--strict -f|--config-file=code -t|--theme= -c|--clean --dirty")
command("mkdocs build", _CHECK, options="-d|--site-dir=delete", examples={"mkdocs build -d a": "run-checks, delete a"})
command("mkdocs serve", Kind.RUN_PROJECT, options="-a|--dev-addr=", examples={"mkdocs serve": "run-project"})
command("mkdocs gh-deploy", Kind.REMOTE_WRITE, options="--force!discard", examples={"mkdocs gh-deploy": "remote-write"})
command("pre-commit|pre_commit|prek", shared="--color= -c|--config=code -v|--verbose")
command(
    "pre-commit run",
    _CHECK,
    options="-a|--all-files --files --show-diff-on-failure --hook-stage= -s|--from-ref= -o|--to-ref= --fail-fast",
    operands="target*",
    then=lambda call: rewrite(call, call.operands) if call.has("--files") else None,
    examples={"pre-commit run -a": "run-checks", "pre-commit run --files a": "run-checks, read a, write a"},
)
command(
    "pre-commit validate-config|validate-manifest",
    _CHECK,
    operands="read*",
    examples={"pre-commit validate-config": "run-checks"},
)
command(
    "pre-commit install|uninstall",
    Kind.GIT_REWRITE,
    options="-t|--hook-type= --install-hooks!install -f|--overwrite!discard",
    examples={"pre-commit install": "git-rewrite"},
)
command("pre-commit autoupdate|install-hooks|clean|gc", Kind.INSTALL, examples={"pre-commit autoupdate": "install"})
command(
    "django-admin|django",
    Kind.RUN_PROJECT,
    shared="--settings= --pythonpath=code -v|--verbosity= --no-color --traceback --noinput|--no-input",
    operands="text*",
    examples={"django-admin migrate": "run-project"},
)
command(
    "django-admin test|check",
    _CHECK,
    options="--keepdb --parallel=? --failfast -k= -p|--pattern= --tag= --exclude-tag= -b|--buffer -r|--reverse "
    "--shuffle=? --deploy --fail-level=",
    operands="target*",
    examples={"django-admin test --keepdb": "run-checks"},
)
command("django-admin flush", Kind.DISCARD, examples={"django-admin flush": "discard"})
