"""JavaScript's test runners."""

from __future__ import annotations

import re

from vannevar.commands.call import Call
from vannevar.commands.catalog._checks import group
from vannevar.commands.spec import command
from vannevar.effects import Kind

_CHECK = Kind.RUN_CHECKS


def _with_dashed(notation: str) -> str:
    """Adds to each `--camelCase` option its `--camel-case` spelling, which these tools also take."""
    return re.sub(r"--[a-z]+[A-Z]\w*", lambda name: f"{name[0]}|{re.sub('(?=[A-Z])', '-', name[0]).lower()}", notation)


def _jest(call: Call) -> None:
    if any(config.lstrip().startswith("{") for config in call.values("--config")):
        call.does(Kind.UNKNOWN, "takes its whole configuration from --config", ("--config", "-c"))


def _vitest(call: Call) -> None:
    """Its subcommands take the same options, and are told from a filter by their name alone."""
    is_subcommand = call.operands[:1] in (["run"], ["watch"], ["dev"], ["related"], ["bench"], ["list"])
    call.use("target", *call.operands[is_subcommand:])
    if call.operands[:1] == ["init"]:
        call.effect = Kind.INSTALL
    words = call.match.rest
    call.use("write", *(path for option, path in zip(words, words[1:]) if option == "--json" and path[:1] != "-"))


def _measured(call: Call) -> None:
    """c8 and nyc run a command, unless they are asked about an earlier run."""
    if call.operands[:1] not in (["report"], ["check-coverage"]):
        call.run(call.operands)
    elif len(call.operands) > 1:
        call.run([call.name, *call.operands[1:]])


command(
    "vitest",
    _CHECK,
    options=_with_dashed(
        "--[no-]run -w|--watch --no-watch -t|--testNamePattern= -u|--update -r|--root=folder -c|--config=code "
        "--dir=list --project= --reporter=code --outputFile=write --outputFile.json=write --outputFile.junit=write "
        "--silent=? --[no-]coverage --coverage.enabled=? --coverage.provider= --coverage.reporter=code "
        "--coverage.include= --coverage.exclude= --coverage.all=? --coverage.reportsDirectory=delete "
        "--coverage.thresholds.* --bail= --retry= --testTimeout= --hookTimeout= --teardownTimeout= --passWithNoTests "
        "--changed=? --shard= --pool= --poolOptions.forks.singleFork=? --poolOptions.threads.singleThread=? "
        "--poolOptions.forks.maxForks= --poolOptions.threads.maxThreads= --maxWorkers= --minWorkers= "
        "--maxConcurrency= --fileParallelism --globals --no-file-parallelism --[no-]isolate --[no-]threads "
        "--environment=code --dom --mode= --exclude= --[no-]color --no-cache --typecheck --typecheck.only "
        "--sequence.shuffle=? --sequence.seed= --logHeapUsage --allowOnly --hideSkippedTests "
        "--disableConsoleIntercept --browser=? --browser.headless=? --browser.name= --json=?write --filesOnly "
        "--configLoader= -v -h --ui!process"
    ),
    operands="own*",
    then=_vitest,
    examples={
        "vitest run tests --reporter=verbose -t a": "run-checks, read tests, read verbose",
        "vitest --coverage.reportsDirectory src": "run-checks, delete src",
        "vitest list --json a": "run-checks, read a, write a",
    },
)
command(
    "jest",
    _CHECK,
    options=_with_dashed(
        "-t|--testNamePattern= --testPathPattern= --testPathPatterns= --testPathIgnorePatterns= --testMatch= "
        "--testRegex= -c|--config=code --rootDir=list --roots=list --projects=code --selectProjects= "
        "--ignoreProjects= --[no-]coverage --collectCoverage --collectCoverageFrom= --coverageDirectory=write "
        "--coverageReporters=code --coverageProvider= --coverageThreshold= --coveragePathIgnorePatterns= "
        "-i|--runInBand -w|--maxWorkers= --maxConcurrency= -b|--bail=? --workerIdleMemoryLimit= --ci --silent "
        "--verbose --[no-]colors --[no-]color --json --outputFile=write -e|--expand --reporters=code "
        "-u|--updateSnapshot -o|--onlyChanged -f|--onlyFailures --changedSince= --lastCommit --watch "
        "--findRelatedTests --runTestsByPath --listTests --showConfig --passWithNoTests --detectOpenHandles "
        "--forceExit --detectLeaks --logHeapUsage --noStackTrace --testTimeout= --env|--testEnvironment=code "
        "--watchAll --shard= --[no-]watchman --[no-]cache --clearCache --cacheDirectory=delete --clearMocks "
        "--resetMocks --restoreMocks --randomize --seed= --useStderr --debug --setupFiles=code "
        "--setupFilesAfterEnv=code -v -h"
    ),
    operands="target*",
    then=_jest,
    examples={
        "jest tests --run-in-band --watchAll=false": "run-checks, read tests",
        "jest --json --outputFile=a": "run-checks, write a",
        "jest -c '{}'": "run-checks, read {}, unknown",
    },
)
command(
    "mocha|_mocha|ts-mocha",
    _CHECK,
    options="-g|--grep= -f|--fgrep= -i|--invert -t|--timeout= -s|--slow= -b|--bail -R|--reporter=code "
    "-r|--require=code --import=code --loader=code --file=code --config=code --no-config --spec=target "
    "--ignore|--exclude= --extension= --recursive --exit --parallel -j|--jobs= --retries= -u|--ui=code "
    "-c|--color|--colors --no-color --no-colors --forbid-only --forbid-pending --full-trace --check-leaks --dry-run "
    "--no-timeouts -w|--watch",
    operands="target*",
    examples={"mocha --recursive tests -g a": "run-checks, read tests"},
)
command(
    "ava|uvu|tap|tape|jasmine",
    _CHECK,
    options="-m|--match= -s|--serial -v|--verbose -T|--timeout= -u|--update-snapshots --fail-fast --tap --concurrency= "
    "--config=code -r|--require=code --filter= --[no-]color",
    operands="target*",
    examples={"ava -s tests": "run-checks, read tests"},
)
command(
    "c8|nyc",
    _CHECK,
    options="-r|--reporter= -o|--reports-dir|--report-dir=write --temp-directory|--temp-dir=delete -a|--all --100 "
    "-n|--include= -x|--exclude= -e|--extension= --src=list --check-coverage --lines= --branches= --functions= "
    "--statements= --per-file --skip-full --[no-]clean --silent --config=code",
    operands="own*",
    options_first=True,
    then=_measured,
    examples={"c8 -r text rm a": "run-checks, delete a", "nyc report --report-dir a": "run-checks, write a"},
)
command("playwright", options="-V")
command(
    "playwright test",
    _CHECK,
    options="-g|--grep= --grep-invert= --project= -c|--config=code --reporter=code -j|--workers= --retries= --timeout= "
    "--global-timeout= --repeat-each= --max-failures= -x --shard= --list --headed --browser= --trace= --quiet "
    "--forbid-only --fully-parallel --last-failed --only-changed=? --no-deps --pass-with-no-tests --ignore-snapshots "
    "--fail-on-flaky-tests -u|--update-snapshots=? --output=delete --tsconfig=read --ui!process --debug!process",
    operands="target*",
    examples={
        "playwright test -g a --project=b": "run-checks",
        "playwright test --output src": "run-checks, delete src",
    },
)
group("playwright install|install-deps|uninstall", Kind.INSTALL, "--with-deps --force --only-shell --list>machine-read")
group("playwright show-report|show-trace|codegen|open", Kind.PROCESS, "--port= --host=")
command("cypress", options="-v")
command(
    "cypress run",
    _CHECK,
    options="-s|--spec=target -C|--config-file=code -P|--project=folder -e|--env= -r|--reporter=code --e2e --component "
    "--headed --headless -q|--quiet -b|--browser=code --record!remote-write",
    examples={"cypress run --spec a": "run-checks, read a", "cypress run --record": "run-checks, remote-write"},
)
group("cypress verify|info|version", Kind.MACHINE_READ)
group("cypress open", Kind.PROCESS, "--e2e --component")
group("cypress install", Kind.INSTALL, "--force")
