"""Test runners, analysers and formatters for PHP."""

from __future__ import annotations

import re

from vannevar.commands.catalog.php.common import CONSOLE, PHP_ENDINGS, PHPUNIT, check_settings, runs_phpunit
from vannevar.commands.catalog.shared.checks import fixes, formats, split_values, widens_to_endings
from vannevar.commands.catalog.shared.toolchains import allow_only
from vannevar.commands.engine.arguments import write_output
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind


def _analyse(call: Call) -> None:
    if call.has("-b"):  # the baseline's name may follow as a word of its own
        call.use("write", *call.operands)
        if not call.values("-b") and call.operands:
            write_output(call, call.operands[0])


def _rector(call: Call) -> None:
    if call.operands and not call.exists(call.operands[0]) and re.fullmatch("[a-z-]+", call.operands[0]):
        call.unknown(f"has the unknown subcommand {call.operands[0]}")
    formats("--dry-run")(call)


def _sniff(call: Call) -> None:
    check_settings(call)
    endings = (ending.partition("/")[0] for ending in split_values(call, "--extensions"))
    widens_to_endings(call, endings, PHP_ENDINGS, rewrites=call.name == "phpcbf")
    call.use("code", *split_values(call, "--standard"))
    allow_only(call, "--report", "[a-z,]+")


command(
    "phpunit|simple-phpunit|pest|paratest",
    Kind.RUN_CHECKS,
    include=[PHPUNIT],
    operands="target*",
    help="--help --version",
    then=runs_phpunit,
    examples={"vendor/bin/phpunit --filter a tests": "run-checks, read tests"},
)
command(
    "phpstan",
    Kind.RUN_CHECKS,
    shared=OptionList(
        flags=f"{CONSOLE} -l|--level= --memory-limit= --error-format= --no-progress --debug --allow-empty-baseline "
        "--xdebug",
        options={
            "-c|--configuration": "code",
            "-a|--autoload-file": "code",
            "-b|--generate-baseline": "write?",
        },
    ),
    help="--help --version",
    subcommand_help="--help",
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
    flags="--no-cache --no-progress --show-info= --output-format= --threads= --stats --diff --taint-analysis "
    "--find-unused-code --alter --issues= --dry-run --no-suggestions --no-diff -m|--monochrome --ignore-baseline "
    "--php-version=",
    options={
        "-c|--config": "code",
        "--report": "write",
        "--set-baseline": "write",
    },
    operands="target*",
    help="--help --version",
    then=fixes("--alter"),
    examples={"psalm --no-cache": "run-checks"},
)
command(
    "rector",
    Kind.RUN_CHECKS,
    shared=OptionList(
        flags="-v|-vv|-vvv --[no-]ansi -n|--dry-run --no-progress-bar --no-diffs --clear-cache --memory-limit= "
        "--output-format= --only= --debug",
        options={"-c|--config": "code"},
    ),
    operands="target*",
    help="--help --version",
    subcommand_help="--help",
    then=_rector,
    examples={"rector": "run-checks, write .", "rector --dry-run": "run-checks"},
)
command(
    "rector process",
    Kind.RUN_CHECKS,
    operands="target*",
    then=_rector,
    examples={"rector process -n": "run-checks"},
)
command("php-cs-fixer", shared=OptionList(flags=CONSOLE), help="--help --version", subcommand_help="--help")
command(
    "php-cs-fixer fix",
    Kind.RUN_CHECKS,
    flags="--dry-run --diff --rules= --allow-risky= --using-cache= --format= --path-mode= --show-progress= "
    "--stop-on-violation --sequential",
    options={"--config": "code"},
    operands="target*",
    then=formats("--dry-run"),
    examples={"php-cs-fixer fix src": "run-checks, read src, write src"},
)
command(
    "php-cs-fixer check",
    Kind.RUN_CHECKS,
    flags="--diff --rules= --allow-risky= --using-cache= --format=",
    options={"--config": "code"},
    operands="target*",
)
command(
    "pint",
    Kind.RUN_CHECKS,
    flags=f"{CONSOLE} --test --dirty --diff= --repair --bail --preset= --format= -p|--parallel",
    options={"--config": "read"},
    operands="target*",
    help="--help --version",
    then=formats("--test"),
    examples={"pint --dirty": "run-checks, write .", "pint a.php": "run-checks, read a.php, write a.php"},
)
command(
    "phpcs",
    Kind.RUN_CHECKS,
    flags="-nwspqvi --extensions=? --ignore=? --sniffs=? --exclude=? --severity=? --warning-severity=? "
    "--report-width=? --parallel=? --[no-]colors --no-cache",
    options={
        "-d": "own",
        "--standard": "own?",
        "--report": "own?",
        "--report-file": "write?",
    },
    operands="target*",
    help="--help --version",
    then=_sniff,
    examples={"phpcs --standard=PSR12 --report=summary": "run-checks, read PSR12"},
)
command(
    "phpcbf",
    Kind.RUN_CHECKS,
    flags="-nwspqvi --extensions=? --ignore=? --sniffs=? --exclude=? --severity=? --warning-severity=? "
    "--report-width=? --parallel=? --[no-]colors --no-cache",
    options={
        "-d": "own",
        "--standard": "own?",
        "--report": "own?",
        "--report-file": "write?",
    },
    operands="edit*",
    help="--help --version",
    then=_sniff,
    examples={"phpcbf --standard=PSR12 --report=summary": "run-checks, read PSR12"},
)
command(
    "ecs",
    Kind.RUN_CHECKS,
    shared=OptionList(
        flags=f"{CONSOLE} --fix --clear-cache --no-progress-bar --no-diffs --output-format=",
        options={"-c|--config": "code"},
    ),
    operands="target*",
    help="--help --version",
    then=fixes("--fix"),
    examples={"ecs --fix": "run-checks, write ."},
)
command("ecs check", Kind.RUN_CHECKS, operands="target*", then=fixes("--fix"), examples={"ecs check": "run-checks"})
command(
    "phpmd|parallel-lint",
    Kind.RUN_CHECKS,
    flags="--exclude= --suffixes= --strict --colors --no-colors --no-progress",
    operands="target*",
    help="--help --version",
    then=lambda call: call.read(*(path for paths in call.operands for path in paths.split(",")[1:])),
    examples={"parallel-lint src": "run-checks, read src"},
)
command(
    "deptrac",
    Kind.RUN_CHECKS,
    shared=OptionList(
        flags=f"{CONSOLE} --no-progress --no-cache --report-uncovered --fail-on-uncovered",
        options={"-c|--config-file": "code"},
    ),
    help="--help --version",
    subcommand_help="--help",
)
command("deptrac analyse|analyze", Kind.RUN_CHECKS)
command(
    "behat",
    Kind.RUN_CHECKS,
    flags="-v|-vv|-vvv --tags= --name= -s|--suite= -f|--format= --strict --stop-on-failure --dry-run --[no-]colors "
    "--no-snippets",
    options={"-c|--config": "code"},
    operands="target*",
    help="--help --version",
    then=runs_phpunit,
    examples={"behat --tags @a": "run-checks"},
)
command("codecept", shared=OptionList(flags=CONSOLE), help="--help --version", subcommand_help="--help")
command(
    "codecept run|build",
    Kind.RUN_CHECKS,
    flags="-g|--group= -x|--skip-group= --filter= --steps -d|--debug --fail-fast=? --no-colors",
    operands="target*",
    then=runs_phpunit,
    examples={"codecept run -g a": "run-checks"},
)
