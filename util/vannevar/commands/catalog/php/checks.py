"""Test runners, analysers and formatters for PHP."""

from __future__ import annotations

import re

from vannevar.commands.catalog.php._shared import CONSOLE, PHPUNIT, check_settings, runs_phpunit
from vannevar.commands.catalog.shared.checks import fixes, formats
from vannevar.commands.catalog.shared.toolchains import allow_only
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind


def _analyse(call: Call) -> None:
    if call.has("-b"):  # the baseline's name may follow as a word of its own
        call.use("write", *call.operands)


def _rector(call: Call) -> None:
    if call.operands and not call.exists(call.operands[0]) and re.fullmatch("[a-z-]+", call.operands[0]):
        call.unknown(f"has the unknown subcommand {call.operands[0]}")
    formats("--dry-run")(call)


def _sniff(call: Call) -> None:
    check_settings(call)
    allow_only(call, "--report", "[a-z,]+")


command(
    "phpunit|simple-phpunit|pest|paratest",
    Kind.RUN_CHECKS,
    options=PHPUNIT,
    operands="target*",
    then=runs_phpunit,
    examples={"vendor/bin/phpunit --filter a tests": "run-checks, read tests"},
)
command(
    "phpstan",
    Kind.RUN_CHECKS,
    shared=f"{CONSOLE} -c|--configuration=code -l|--level= -a|--autoload-file=code --memory-limit= --error-format= "
    "--no-progress --debug -b|--generate-baseline=?write --allow-empty-baseline --xdebug",
    examples={"phpstan": "run-checks"},
)
command(
    "phpstan analyse|analyze|clear-result-cache",
    Kind.RUN_CHECKS,
    operands="target*",
    then=_analyse,
    examples={"phpstan analyse src --memory-limit=1G": "run-checks, read src"},
)
command(
    "psalm",
    Kind.RUN_CHECKS,
    options="-c|--config=code --no-cache --no-progress --show-info= --output-format= --threads= --stats --diff "
    "--taint-analysis --find-unused-code --report=write --set-baseline=write --alter --issues= --dry-run "
    "--no-suggestions --no-diff -m|--monochrome --ignore-baseline --php-version=",
    operands="target*",
    then=fixes("--alter"),
    examples={"psalm --no-cache": "run-checks"},
)
command(
    "rector",
    Kind.RUN_CHECKS,
    shared="-v|-vv|-vvv --[no-]ansi -n|--dry-run -c|--config=code --no-progress-bar --no-diffs --clear-cache "
    "--memory-limit= --output-format= --only= --debug",
    operands="target*",
    then=_rector,
    examples={"rector": "run-checks, write .", "rector --dry-run": "run-checks"},
)
command(
    "rector process", Kind.RUN_CHECKS, operands="target*", then=_rector, examples={"rector process -n": "run-checks"}
)
command("php-cs-fixer", shared=CONSOLE)
command(
    "php-cs-fixer fix",
    Kind.RUN_CHECKS,
    options="--dry-run --diff --config=code --rules= --allow-risky= --using-cache= --format= --path-mode= "
    "--show-progress= --stop-on-violation --sequential",
    operands="target*",
    then=formats("--dry-run"),
    examples={"php-cs-fixer fix src": "run-checks, read src, write src"},
)
command(
    "php-cs-fixer check",
    Kind.RUN_CHECKS,
    options="--diff --config=code --rules= --allow-risky= --using-cache= --format=",
    operands="target*",
    examples={"php-cs-fixer check --diff": "run-checks"},
)
command(
    "pint",
    Kind.RUN_CHECKS,
    options=f"{CONSOLE} --test --dirty --diff= --repair --bail --preset= --config=read --format= -p|--parallel",
    operands="target*",
    then=formats("--test"),
    examples={"pint --dirty": "run-checks, write .", "pint a.php": "run-checks, read a.php, write a.php"},
)
for _name, _role in (("phpcs", "target*"), ("phpcbf", "edit*")):
    command(
        _name,
        Kind.RUN_CHECKS,
        options="-nwspqvi -d=own --standard=?maybe-path --extensions=? --ignore=? --sniffs=? --exclude=? --severity=? "
        "--warning-severity=? --report=?own --report-file=?write --report-width=? --parallel=? --[no-]colors "
        "--no-cache",
        operands=_role,
        then=_sniff,
        examples={f"{_name} --standard=PSR12 --report=summary": "run-checks, read PSR12"},
    )
command(
    "ecs",
    Kind.RUN_CHECKS,
    shared=f"{CONSOLE} --fix -c|--config=code --clear-cache --no-progress-bar --no-diffs --output-format=",
    operands="target*",
    then=fixes("--fix"),
    examples={"ecs --fix": "run-checks, write ."},
)
command("ecs check", Kind.RUN_CHECKS, operands="target*", then=fixes("--fix"), examples={"ecs check": "run-checks"})
command(
    "phpmd|parallel-lint",
    Kind.RUN_CHECKS,
    options="--exclude= --suffixes= --strict --colors --no-colors --no-progress",
    operands="target*",
    then=lambda call: call.read(*(path for paths in call.operands for path in paths.split(",")[1:])),
    examples={"parallel-lint src": "run-checks, read src"},
)
command(
    "deptrac",
    Kind.RUN_CHECKS,
    shared=f"{CONSOLE} -c|--config-file=code --no-progress --no-cache --report-uncovered --fail-on-uncovered",
)
command("deptrac analyse|analyze", Kind.RUN_CHECKS, examples={"deptrac analyse": "run-checks"})
command(
    "behat",
    Kind.RUN_CHECKS,
    options="-v|-vv|-vvv --tags= --name= -s|--suite= -f|--format= -c|--config=code --strict --stop-on-failure "
    "--dry-run --[no-]colors --no-snippets",
    operands="target*",
    then=runs_phpunit,
    examples={"behat --tags @a": "run-checks"},
)
command("codecept", shared=CONSOLE)
command(
    "codecept run|build",
    Kind.RUN_CHECKS,
    options="-g|--group= -x|--skip-group= --filter= --steps -d|--debug --fail-fast=? --no-colors",
    operands="target*",
    then=runs_phpunit,
    examples={"codecept run -g a": "run-checks"},
)
