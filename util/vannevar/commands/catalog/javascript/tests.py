"""JavaScript's test runners."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from vannevar.commands.catalog.shared.checks import SCRIPT_ENDINGS, split_values, widens_to_endings
from vannevar.commands.catalog.shared.handlers import after_word
from vannevar.commands.catalog.shared.toolchains import allow_only
from vannevar.commands.engine.arguments import write_output
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_CHECK = Kind.RUN_CHECKS
_MOCHA_PAGE = ("index.html", "mocha.js", "mocha.css", "tests.spec.js")


def _dashed(name: str) -> str:
    return re.sub("(?=[A-Z])", "-", name).lower()


def _with_dashed(listed: OptionList) -> OptionList:
    """Adds to each `--camelCase` option its `--camel-case` spelling, which these tools also take."""

    def spelled(names: str) -> str:
        return re.sub(r"--[a-z.]+[A-Z][\w.]*", lambda name: f"{name[0]}|{_dashed(name[0])}", names)

    options = {spelled(names): meaning for names, meaning in listed.options.items()}
    return listed._replace(flags=spelled(listed.flags), options=options)


def _takes_endings(call: Call, endings: Sequence[str], folders: Sequence[str] = ()) -> None:
    """A file that is loaded as a test shows in its errors, and one that is measured shows in the report."""
    widens_to_endings(call, endings, f"{SCRIPT_ENDINGS}|node", targets=folders)


def _jest(call: Call) -> None:
    """An option for patterns takes every word up to the next option."""
    words, targets = call.match.rest, list(call.operands)
    for at in (at for at, word in enumerate(words) if re.fullmatch(r"--\w+IgnorePatterns", word)):
        for pattern in takewhile(lambda word: not word.startswith("-"), words[at + 2 :]):
            if pattern in targets:
                targets.remove(pattern)
    call.use("target", *targets)
    if call.has("--moduleFileExtensions"):
        _takes_endings(call, [*call.values("--moduleFileExtensions"), *targets], ["."])
    if any(config.lstrip().startswith("{") for config in call.values("--config")):
        call.does(Kind.UNKNOWN, "takes its whole configuration from --config", ("--config", "-c"))


def _mocha(call: Call) -> None:
    _takes_endings(call, split_values(call, "--extension"))
    settings = [part for text in call.values("-O") for part in text.split(",")]
    call.guess_paths(settings)
    for name, _, value in (setting.partition("=") for setting in settings):
        if name in ("output", "mochaFile"):
            write_output(call, value)


def _vitest(call: Call) -> None:
    """Its subcommands take the same options, and are told from a filter by their name alone."""
    call.use("target", *after_word(call.operands, "run", "watch", "dev", "related", "bench", "list"))
    _takes_endings(call, call.values("--coverage.extension"), ["."])
    if call.operands[:1] == ["init"]:
        call.effect = Kind.INSTALL
    words = call.match.rest
    for option, path in zip(words, words[1:]):
        if option == "--json" and path[:1] != "-":
            write_output(call, path)


def _cypress(call: Call) -> None:
    """Some settings name folders that it empties."""
    allow_only(call, "--config", r"((video|retries|screenshotOnRunFailure|viewport\w+|\w+Timeout)=\w+(,|$))+")


def _measured(call: Call) -> None:
    """c8 and nyc run a command, unless they are asked about an earlier run."""
    _takes_endings(call, split_values(call, "--extension"), call.values("--src") or ["."])
    if call.name == "c8" and not call.has("--temp-directory", "--no-clean"):
        call.use("delete", *(f"{folder}/tmp" for folder in call.values("-o") if call.exists(f"{folder}/tmp")))
    if call.operands[:1] not in (["report"], ["check-coverage"]):
        call.run(call.operands)
    elif len(call.operands) > 1:
        call.run([call.name, *call.operands[1:]])


command(
    "vitest",
    _CHECK,
    include=[
        _with_dashed(
            OptionList(
                flags="--diff.* --expect.* --typecheck.allowJs --typecheck.ignoreSourceErrors "
                "--typecheck.spawnTimeout= --cache "
                "--coverage.cleanOnRerun --coverage.processingConcurrency= --coverage.watermarks.* --browser.isolate "
                "--browser.fileParallelism --poolOptions.vmThreads.* --poolOptions.vmForks.* --sequence.setupFiles= "
                "--[no-]run -w|--watch --no-watch -t|--testNamePattern= -u|--update --project= --silent=? "
                "--[no-]coverage --coverage.enabled=? --coverage.provider= --coverage.include= --coverage.exclude= "
                "--coverage.all=? --coverage.thresholds.* --bail= --retry= --testTimeout= --hookTimeout= "
                "--teardownTimeout= --passWithNoTests --changed=? --shard= --poolOptions.forks.singleFork=? "
                "--poolOptions.threads.singleThread=? --poolOptions.forks.maxForks= "
                "--poolOptions.threads.maxThreads= --maxWorkers= --minWorkers= --maxConcurrency= --fileParallelism "
                "--globals --no-file-parallelism --[no-]isolate --[no-]threads --dom --mode= --exclude= --[no-]color "
                "--no-cache --typecheck --typecheck.only --sequence.shuffle=? --sequence.seed= --logHeapUsage "
                "--allowOnly --hideSkippedTests --disableConsoleIntercept --browser=? --browser.headless=? "
                "--browser.name= --filesOnly --configLoader= -v -h --coverage.reportOnFailure --coverage.skipFull "
                "--coverage.clean --coverage.extension= --sequence.concurrent --sequence.hooks= "
                "--sequence.shuffle.files --sequence.shuffle.tests --poolOptions.forks.isolate "
                "--poolOptions.threads.isolate --poolOptions.forks.minForks= --poolOptions.threads.minThreads= "
                "--browser.enabled --typecheck.enabled --printConsoleTrace --expandSnapshotDiff --slowTestThreshold= "
                "--dangerouslyIgnoreUnhandledErrors --includeTaskLocation --clearScreen --expect.requireAssertions",
                options={
                    "-r|--root": "folder",
                    "-c|--config": "code",
                    "--dir": "list",
                    "--reporter": "code",
                    "--outputFile": "write",
                    "--outputFile.json": "write",
                    "--outputFile.junit": "write",
                    "--coverage.reporter": "code",
                    "--coverage.reportsDirectory": "delete",
                    "--environment": "code",
                    "--pool": "code",
                    "--json": "write?",
                    "--ui": "adds process",
                    "--typecheck.tsconfig": "read",
                    "--workspace": "code",
                    "--mergeReports": "tree?",
                },
            )
        )
    ],
    operands="own*",
    help="--help --version -h -v",
    then=_vitest,
    examples={
        "vitest run tests --reporter=verbose -t a": "run-checks, read tests, read verbose",
        "vitest --coverage.reportsDirectory src": "run-checks, delete src",
        "vitest --outputFile.json=a --poolOptions.forks.singleFork": "run-checks, write a",
        "vitest list --json a": "run-checks, read a, write a",
    },
)
command(
    "jest",
    _CHECK,
    include=[
        _with_dashed(
            OptionList(
                flags="--automock --[no-]injectGlobals --skipFilter --globals= --moduleDirectories= "
                "--unmockedModulePathPatterns= --testEnvironmentOptions= "
                "-t|--testNamePattern= --testPathPattern= --testPathPatterns= --testPathIgnorePatterns= "
                "--testMatch= --testRegex= --selectProjects= --ignoreProjects= --[no-]coverage --collectCoverage "
                "--collectCoverageFrom= --coverageProvider= --coverageThreshold= --coveragePathIgnorePatterns= "
                "-i|--runInBand -w|--maxWorkers= --maxConcurrency= -b|--bail=? --workerIdleMemoryLimit= --ci "
                "--silent --verbose --[no-]colors --[no-]color --json -e|--expand -u|--updateSnapshot "
                "-o|--onlyChanged -f|--onlyFailures --changedSince= --lastCommit --watch --findRelatedTests "
                "--runTestsByPath --listTests --showConfig --passWithNoTests --detectOpenHandles --forceExit "
                "--detectLeaks --logHeapUsage --noStackTrace --testTimeout= --watchAll --shard= --[no-]watchman "
                "--[no-]cache --clearCache --clearMocks --resetMocks --restoreMocks --randomize --seed= --useStderr "
                "--debug -v -h --all --changedFilesWithAncestor --errorOnDeprecated --showSeed --openHandlesTimeout= "
                "--testLocationInResults --modulePathIgnorePatterns= --transformIgnorePatterns= "
                "--watchPathIgnorePatterns= --moduleFileExtensions= --resetModules --workerThreads "
                "--testFailureExitCode= --waitForUnhandledRejections --no-watch --no-watchAll --no-silent "
                "--no-verbose",
                options={
                    "-c|--config": "code",
                    "--rootDir": "list",
                    "--roots": "list",
                    "--projects": "code",
                    "--coverageDirectory": "output",
                    "--coverageReporters": "code",
                    "--outputFile": "write",
                    "--reporters": "code",
                    "--env|--testEnvironment": "code",
                    "--cacheDirectory": "delete",
                    "--setupFiles": "code",
                    "--setupFilesAfterEnv": "code",
                    "--preset": "code",
                    "--modulePaths": "code",
                    "--globalSetup": "code",
                    "--globalTeardown": "code",
                    "--resolver": "code",
                    "--runner": "code",
                    "--testRunner": "code",
                    "--testSequencer": "code",
                    "--testResultsProcessor": "code",
                    "--snapshotSerializers": "code",
                },
            )
        )
    ],
    operands="own*",
    help="--help --version -h -v",
    then=_jest,
    examples={
        "jest tests --run-in-band --watchAll=false": "run-checks, read tests",
        "jest --json --outputFile=a": "run-checks, write a",
        "jest --testPathIgnorePatterns /a/ /b/ -i c": "run-checks, read c",
        "jest -c '{}'": "run-checks, read {}, unknown",
    },
)
command(
    "mocha|_mocha|ts-mocha",
    _CHECK,
    flags="-g|--grep= -f|--fgrep= -i|--invert -t|--timeout= -s|--slow= -b|--bail --no-config --ignore|--exclude= "
    "--extension= --recursive --exit --parallel -j|--jobs= --retries= -c|--color|--colors --no-color --no-colors "
    "--forbid-only --forbid-pending --full-trace --check-leaks --dry-run --no-timeouts -w|--watch --no-package "
    "--allow-uncaught -A|--async-only --[no-]diff --inline-diffs --fail-zero -S|--sort --global|--globals= "
    "--no-parallel --delay --fail-hook-affected-tests --pass-on-failing-test-suite --list-interfaces "
    "--list-reporters -C -p --posix-exit-codes --timeouts= --watch-files= --watch-ignore=",
    options={
        "-R|--reporter": "code",
        "-r|--require": "code",
        "--import": "code",
        "--loader": "code",
        "--file": "code",
        "--config": "code",
        "--spec": "target",
        "-u|--ui": "code",
        "--package": "read",
        "-O|--reporter-option|--reporter-options": "own",
    },
    operands="target*",
    help="--help --version -h -V",
    then=_mocha,
    examples={"mocha --recursive tests -g a": "run-checks, read tests"},
)
command(
    "ava|uvu|tap|tape|jasmine",
    _CHECK,
    flags="-m|--match= -s|--serial -v|--verbose -T|--timeout= -u|--update-snapshots --fail-fast --tap --concurrency= "
    "--filter= --[no-]color",
    options={
        "--config": "code",
        "-r|--require": "code",
    },
    operands="target*",
    help="--help --version",
    examples={"ava -s tests": "run-checks, read tests"},
)
command(
    "c8|nyc",
    _CHECK,
    flags="-a|--all --100 -n|--include= -x|--exclude= -e|--extension= --check-coverage --lines= "
    "--branches= --functions= --statements= --per-file --skip-full --[no-]clean --silent --exclude-after-remap "
    "--skip-empty --merge-async",
    options={
        "-o|--reports-dir|--report-dir": "output",
        "--temp-directory|--temp-dir": "delete",
        "-r|--reporter": "code",
        "--src": "list",
        "--config": "code",
        "--nycrc-path": "code",
    },
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_measured,
    examples={"c8 -r text rm a": "run-checks, read text, delete a", "nyc report --report-dir a": "run-checks, write a"},
)
command("playwright", flags="-V", help="--help --version -h -V", subcommand_help="--help -h")
command(
    "playwright test",
    _CHECK,
    flags="-g|--grep= --grep-invert= --project= -j|--workers= --retries= --timeout= --global-timeout= --repeat-each= "
    "--max-failures= -x --shard= --list --headed --browser= --trace= --quiet --forbid-only --fully-parallel "
    "--last-failed --only-changed=? --no-deps --pass-with-no-tests --ignore-snapshots --fail-on-flaky-tests "
    "-u|--update-snapshots=? --update-source-method=",
    options={
        "-c|--config": "code",
        "--reporter": "code",
        "--output": "delete",
        "--tsconfig": "read",
        "--ui": "adds process",
        "--debug": "adds process",
        "--test-list": "read",
        "--test-list-invert": "read",
    },
    operands="target*",
    examples={"playwright test --output src": "run-checks, delete src"},
)
command(
    "playwright install|install-deps|uninstall",
    Kind.INSTALL,
    flags="--with-deps --force --only-shell",
    options={"--list": "becomes machine-read"},
    operands="text*",
)
command("playwright show-report|show-trace|codegen|open", Kind.PROCESS, flags="--port= --host=", operands="text*")
command("cypress", flags="-v", help="--help --version", subcommand_help="--help")
command(
    "cypress run",
    _CHECK,
    flags="-e|--env= --e2e --component --headed --headless -q|--quiet --no-runner-ui",
    options={
        "-s|--spec": "target",
        "-C|--config-file": "code",
        "-P|--project": "folder",
        "-r|--reporter": "code",
        "-b|--browser": "code",
        "--record": "adds remote-write",
        "-c|--config": "own",
    },
    then=_cypress,
    examples={"cypress run --spec a": "run-checks, read a", "cypress run --record": "run-checks, remote-write"},
)
command("cypress verify|info|version", Kind.MACHINE_READ, operands="text*")
command("cypress open", Kind.PROCESS, flags="--e2e --component", operands="text*")
command("cypress install", Kind.INSTALL, flags="--force", operands="text*")
command(
    "mocha init",
    operands="own",
    then=lambda call: call.use("replace", *(f"{folder}/{name}" for folder in call.operands for name in _MOCHA_PAGE)),
    examples={"mocha init a": "replace a/index.html, replace a/mocha.js, replace a/mocha.css, replace a/tests.spec.js"},
)
command("tap plugin|build", Kind.INSTALL, operands="text*")
command("tap config|repl|debug|init|examples", Kind.UNKNOWN, operands="text*")
