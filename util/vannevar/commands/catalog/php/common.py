"""What PHP and its tools have in common."""

from __future__ import annotations

from vannevar.commands.catalog.shared.checks import split_values, widens_to_endings
from vannevar.commands.catalog.shared.frameworks import runs_tests_in
from vannevar.commands.catalog.shared.toolchains import allow_only
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList

_SETTING = (
    r"(memory_limit|max_execution_time|error_reporting|display_errors|xdebug\.mode|pcov\.enabled|zend\.assertions"
    r"|opcache\.enable_cli|date\.timezone)=[\w/,-]*"
)
PHP_ENDINGS = "phpt?|phtml|inc|module|install|theme|js|css"
PHPUNIT = OptionList(
    flags="--filter= --exclude-filter= --testsuite= --exclude-testsuite= --group= --exclude-group= --covers= --uses= "
    "--test-suffix= --testdox --testdox-summary --teamcity --colors=? --columns= --debug -v|--verbose --order-by= "
    "--random-order --reverse-order --random-order-seed= --repeat= --stderr --stop-on-* --fail-on-* --do-not-* "
    "--display-* --list-tests --list-test-files --list-suites --list-groups --no-progress --no-output --no-results "
    "--no-configuration --no-logging --no-extensions --no-coverage --process-isolation --strict-coverage "
    "--disallow-test-output --enforce-time-limit --default-time-limit= --cache-result --path-coverage "
    "--only-summary-for-coverage-text -p|--parallel --processes= --compact --coverage --type-coverage --min= --bail "
    "--dirty --retry --profile --ci --update-snapshots --todos --mutate --covered-only --everything",
    options={
        "-c|--configuration": "code",
        "--bootstrap": "code",
        "-d": "own",
        "--cache-directory": "output",
        "--coverage-filter": "list",
        "--coverage-text": "write?",
        "--coverage-html": "output",
        "--coverage-clover": "write",
        "--coverage-cobertura": "write",
        "--coverage-xml": "output",
        "--log-junit": "write",
    },
)
CONSOLE = "-q|--quiet -v|-vv|-vvv|--verbose -n|--no-interaction --[no-]ansi -V -h"


def check_settings(call: Call) -> None:
    allow_only(call, "-d", _SETTING)


def runs_phpunit(call: Call) -> None:
    check_settings(call)
    widens_to_endings(call, split_values(call, "--test-suffix"), PHP_ENDINGS)  # PHP prints whatever is not code
    runs_tests_in(call, call.values("--env") + call.variable("APP_ENV"))
