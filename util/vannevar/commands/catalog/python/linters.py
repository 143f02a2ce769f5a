"""Python's linters, type checkers and formatters."""

from __future__ import annotations

import re

from vannevar.commands.catalog.python.tools import report_file
from vannevar.commands.catalog.shared.checks import fixes, formats, rewrite, split_values, widens
from vannevar.commands.catalog.shared.toolchains import refuse_response_files
from vannevar.commands.engine.arguments import write_output
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.name_filters import ending_names, plain_names
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_CHECK = Kind.RUN_CHECKS


def _ruff(call: Call) -> None:
    refuse_response_files(call)
    for setting in call.values("--config"):
        if "=" not in setting:
            call.use("code", setting)
        elif not re.fullmatch(r"(lint\.|format\.|line-length|target-version|preview|(extend-)?exclude).*", setting):
            call.does(Kind.UNKNOWN, "overrides a setting through --config", ("--config",))
    is_changing = call.match.subcommands == ["format"] or call.has("--fix", "--fix-only", "--add-noqa", "--add-ignore")
    rewrites = is_changing and not call.has("--check", "--diff")
    if rewrites:
        rewrite(call, call.operands)
    if call.has("--extension"):
        widens(call, [f"*.{pair.partition(':')[0]}" for pair in split_values(call, "--extension")], rewrites)


def _pylint(call: Call) -> None:
    for formats_and_files in call.values("-f"):
        for report in formats_and_files.split(","):
            write_output(call, report_file(report))


def _flake8(call: Call) -> None:
    if call.has("--filename"):
        widens(call, plain_names(split_values(call, "--filename")))
    if call.has("--match"):
        widens(call, ending_names(call.value("--match") or ""))


def _black(call: Call) -> None:
    formats("--check", "--diff")(call)
    if call.has("--include"):
        widens(call, ending_names(call.value("--include") or ""), rewrites=not call.has("--check", "--diff"))


command(
    "ruff",
    flags="-V",
    shared=OptionList(
        flags="-v|--verbose -q|--quiet -s|--silent --isolated --color= --[no-]preview --output-format=",
        options={"--config": "own"},
    ),
    help="--help --version -h -V",
    subcommand_help="--help -h",
)
command(
    "ruff check|format",
    _CHECK,
    flags="--[no-]fix --[no-]unsafe-fixes --[no-]show-fixes --fix-only --diff --check --add-noqa=? --ignore-noqa "
    "--select= --ignore= --extend-select= --extend-ignore= --per-file-ignores= --extend-per-file-ignores= --fixable= "
    "--unfixable= --extend-fixable= --exclude= --extend-exclude= --[no-]respect-gitignore --[no-]force-exclude "
    "-n|--no-cache --target-version= --line-length= --range= --extension= -e|--exit-zero "
    "--exit-non-zero-on-fix --exit-non-zero-on-format --statistics --show-files --show-settings -w|--watch "
    "--add-ignore=?",
    options={
        "--cache-dir": "cache",
        "--stdin-filename": "list",
        "-o|--output-file": "write",
    },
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
command("ruff rule|linter|config|version|help", Kind.MACHINE_READ, flags="--all", operands="text*")
command("ruff analyze")
command(
    "ruff analyze graph",
    _CHECK,
    flags="--direction= --detect-string-imports --target-version=",
    operands="target*",
    then=_ruff,
    examples={"ruff analyze graph src": "run-checks, read src"},
)
command("ruff clean", _CHECK)
command(
    "mypy",
    _CHECK,
    flags="-v|--verbose -V -m|--module= -p|--package= -c|--command= --strict --exclude= --exclude-gitignore "
    "--python-version= --platform= --follow-imports= --follow-untyped-imports --ignore-missing-imports "
    "--ignore-errors --disallow-* --allow-* --warn-* --no-* --show-* --hide-* --strict-* --check-untyped-defs "
    "--implicit-optional --implicit-reexport --extra-checks --local-partial-types --pretty --enable-error-code= "
    "--disable-error-code= --enable-incomplete-feature= --explicit-package-bases --error-summary "
    "--namespace-packages --scripts-are-modules --incremental --sqlite-cache --color-output --tb --always-true= "
    "--always-false= -O|--output= --non-interactive -n|--num-workers= --untyped-calls-exclude= "
    "--report-deprecated-as-note --cache-fine-grained --skip-cache-mtime-checks --raise-exceptions --junit-format= "
    "--deprecated-calls-exclude= --skip-version-check --find-occurrences=",
    options={
        "--config-file": "code",
        "--cache-dir": "cache",
        "--junit-xml": "write",
        "--html-report": "output",
        "--txt-report": "output",
        "--xml-report": "output",
        "--any-exprs-report": "write",
        "--linecount-report": "write",
        "--python-executable": "python-request",
        "--install-types": "adds install",
        "--linecoverage-report": "write",
        "--lineprecision-report": "write",
        "--cobertura-xml-report": "write",
        "--custom-typeshed-dir": "list",
        "--shadow-file": "read read",
    },
    operands="target*",
    help="--help --version -h -V",
    then=refuse_response_files,
    examples={
        "mypy --strict --no-incremental src": "run-checks, read src",
        "mypy --install-types": "run-checks, install",
    },
)
command(
    "pyright|basedpyright",
    _CHECK,
    flags="--outputjson --level= --warnings --stats --verbose --dependencies --pythonversion= --pythonplatform= "
    "--verifytypes= --ignoreexternal --skipunannotated --threads=? -w|--watch",
    options={
        "-p|--project": "code",
        "--pythonpath": "python-request",
        "-v|--venvpath": "list",
    },
    operands="target*",
    help="--help --version -h",
    examples={
        "pyright --pythonpath .venv/bin/python src": "run-checks, read src",
        "pyright --pythonpath ./a": "run-checks, unknown",
    },
)
command(
    "ty",
    shared=OptionList(flags="-v|--verbose -q|--quiet --color="),
    help="--help --version -h -V",
    subcommand_help="--help -h",
)
command(
    "pyrefly",
    shared=OptionList(flags="-v|--verbose --color="),
    help="--help --version -h -V",
    subcommand_help="--help -h",
)
command(
    "ty check, pyrefly check",
    _CHECK,
    flags="--python-version= --python-platform= --output-format= --error= --warn= --ignore= --exclude= "
    "--error-on-warning --exit-zero --no-progress --[no-]respect-ignore-files --summarize-errors --force-exclude "
    "--exit-zero-on-warning --project-excludes= --min-severity= --summary=? --count-errors=? "
    "--fix|--add-ignore|--suppress-errors -W|--watch --exclude-scripts",
    options={
        "--project": "list",
        "--python|--venv": "list",
        "--config-file": "code",
        "--extra-search-path": "list",
        "--search-path": "list",
        "--typeshed": "list",
    },
    operands="target*",
    then=fixes("--fix"),
    examples={"ty check src": "run-checks, read src"},
)
command(
    "pylint",
    _CHECK,
    flags="-d|--disable= -e|--enable= -E|--errors-only -j|--jobs= -r|--reports= -s|--score= --fail-under= --fail-on= "
    "--ignore= --ignore-paths= --ignore-patterns= --recursive= --max-line-length= --min-similarity-lines= "
    "--msg-template= --py-version= --persistent= --exit-zero -v|--verbose --load-plugins= "
    "--extension-pkg-allow-list= --list-msgs --help-msg= --max-args= --max-positional-arguments= --max-locals= "
    "--max-returns= --max-branches= --max-statements= --max-attributes= --max-nested-blocks= --max-module-lines= "
    "--min-public-methods= --max-public-methods= --good-names= --ignored-modules= --ignored-classes= "
    "--generated-members= --ignore-imports= --ignore-comments= --ignore-docstrings= --notes= --confidence= "
    "--enable-all-extensions --list-msgs-enabled --generate-rcfile --generate-toml-config",
    options={
        "--rcfile": "code",
        "-f|--output-format": "own",
        "--output": "write",
        "--init-hook": "program",
        "--source-roots": "list",
    },
    operands="target*",
    help="--help --version -h",
    then=_pylint,
    examples={"pylint -f json:a src": "run-checks, read src, write a", "pylint --init-hook=a": "run-checks, unknown"},
)
command(
    "flake8|pyflakes|pycodestyle|pydocstyle",
    _CHECK,
    flags="-v|--verbose -q|--quiet --count --statistics --select= --ignore= --extend-select= --extend-ignore= "
    "--exclude= --extend-exclude= --per-file-ignores= --max-line-length= --max-doc-length= --max-complexity= "
    "--format= --[no-]show-source --exit-zero -j|--jobs= --color= --isolated --tee --disable-noqa --convention= "
    "--first --benchmark --builtins= --doctests --filename= --stdin-display-name= --indent-size= --hang-closing "
    "--enable-extensions= --show-pep8 --add-ignore= --add-select= --match= --match-dir= --require-plugins= "
    "--bug-report",
    options={
        "--config": "code",
        "--append-config": "code",
        "--output-file": "write",
    },
    operands="target*",
    help="--help --version -h",
    then=_flake8,
    examples={
        "flake8 --max-line-length 99 src": "run-checks, read src",
        "flake8 --filename='*.md' docs": "run-checks, read docs, read docs/**",
    },
)
command(
    "black",
    _CHECK,
    flags="--check --diff --[no-]color -q|--quiet -v|--verbose -l|--line-length= -t|--target-version= --fast --safe "
    "-S|--skip-string-normalization -C|--skip-magic-trailing-comma --preview --unstable --pyi --include= --exclude= "
    "--extend-exclude= --force-exclude= --line-ranges= -W|--workers= -x|--skip-source-first-line "
    "--ipynb --required-version= --enable-unstable-feature= --no-cache -c|--code= --python-cell-magics=",
    options={
        "--config": "code",
        "--stdin-filename": "list",
    },
    operands="target*",
    help="--help --version -h",
    then=_black,
    examples={"black a": "run-checks, read a, write a", "black --check a": "run-checks, read a"},
)
command(
    "isort",
    _CHECK,
    flags="-c|--check|--check-only --df|--diff -d|--stdout --profile= -l|--line-length= -q|--quiet -v|--verbose "
    "-s|--skip= --skip-glob= --skip-gitignore --filter-files --atomic --color -m|--multi-line= -j|--jobs= "
    "--sl|--force-single-line-imports -p|--project= -o|--thirdparty= --py|--python-version= --tc|--trailing-comma "
    "--ca|--combine-as --fss|--force-sort-within-sections --float-to-top --extend-skip= --extend-skip-glob= "
    "--om|--only-modified --show-config --show-files --dedup-headings --ws|--ignore-whitespace --resolve-all-configs "
    "--ac --sg= --gitignore --dont-follow-links -a|--add-import= --append|--append-only "
    "--rm|--remove-import= --cs|--combine-star -e|--balanced --ff|--from-first --fgw|--force-grid-wrap= -i|--indent= "
    "--lai|--lines-after-imports= --lbi|--lines-before-imports= --lbt|--lines-between-types= --ls|--length-sort "
    "-n|--ensure-newline-before-comments --ot|--order-by-type --dt|--dont-order-by-type --up|--use-parentheses "
    "-w|--line-width= --wl|--wrap-length= --case-sensitive --honor-noqa --split-on-trailing-comma "
    "--os|--only-sections --ds|--no-sections --fas|--force-alphabetical-sort --known-local-folder= -b|--builtin= "
    "-f|--future=",
    options={
        "--sp|--settings-path|--settings-file": "code",
        "--src|--src-path": "list",
        "--filename": "list",
    },
    operands="target*",
    help="--help --version -h",
    then=formats("-c", "--diff", "-d"),
    examples={"isort --profile black a": "run-checks, read a, write a"},
)
command(
    "autopep8|autoflake|yapf",
    _CHECK,
    flags="-i|--in-place -r|--recursive -d|--diff -c|--check -a|--aggressive -v|--verbose --quiet --exclude= "
    "--max-line-length= --select= --ignore= --remove-all-unused-imports --remove-unused-variables --check-diff "
    "--ignore-init-module-imports --remove-duplicate-keys --expand-star-imports --imports= -j|--jobs= --exit-code "
    "--parallel",
    options={"--style": "code"},
    operands="target*",
    help="--help --version",
    then=fixes("-i"),
    examples={"autopep8 -i a": "run-checks, read a, write a"},
)
command(
    "pyupgrade",
    _CHECK,
    flags="--py3* --keep-percent-format --keep-mock --keep-runtime-typing --exit-zero-even-if-changed",
    operands="target*",
    help="--help --version",
    then=formats(),
    examples={"pyupgrade --py310-plus a": "run-checks, read a, write a"},
)
command("radon", help="--help --version", subcommand_help="--help")
command(
    "radon cc|mi|raw|hal",
    _CHECK,
    flags="-n|--min= -x|--max= -e|--exclude= -i|--ignore= -o|--order= -s|--show-complexity|--show|--summary "
    "-a|--average --total-average -j|--json --md --no-assert",
    options={"-O|--output-file": "write"},
    operands="target*",
    examples={"radon cc src -a -nc": "run-checks, read src"},
)
command(
    "bandit",
    _CHECK,
    flags="-r|--recursive -li -q|--quiet -v|--verbose -f|--format= -s|--skip= -t|--tests= -x|--exclude= -n|--number= "
    "--severity-level= --confidence-level= --exit-zero -a|--aggregate= -p|--profile= --msg-template= --ignore-nosec "
    "--level --confidence -d|--debug --silent",
    options={
        "-o|--output": "write",
        "-c|--configfile": "code",
        "-b|--baseline": "read",
        "--ini": "read",
    },
    operands="target*",
    help="--help --version -h",
    examples={"bandit -r src -ll -o a": "run-checks, read src, write a"},
)
command(
    "vulture|deptry|lint-imports|interrogate",
    _CHECK,
    flags="-v|--verbose --min-confidence= --exclude= --ignore= --ignore-names= --ignore-decorators= --sort-by-size "
    "--fail-under= --no-cache --make-whitelist --no-ansi --per-rule-ignores= --extend-exclude= --known-first-party= "
    "--ignore-notebooks -q|--quiet --ignore-init-method --ignore-init-module --ignore-magic --ignore-private "
    "--contract= --show-timings",
    options={"--config": "code"},
    operands="target*",
    help="--help --version",
    examples={"vulture src --min-confidence 80": "run-checks, read src"},
)
