"""Swift and its linters."""

from __future__ import annotations

from vannevar.commands.catalog.shared.checks import fixes, formats
from vannevar.commands.catalog.shared.toolchains import (
    allow_only,
    refuse_response_files,
    run_script,
    starts_project,
    write_file_or_folder,
)
from vannevar.commands.engine.built_programs import builds_program
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_PACKAGE = OptionList(
    flags="-c|--configuration= -v|--verbose --vv|--very-verbose -q|--quiet -j|--jobs= --arch= --triple= --sanitize= "
    "--skip-update --disable-sandbox --traits= --disable-automatic-resolution --enable-code-coverage "
    "--static-swift-stdlib --build-system= --force-resolved-versions --only-use-versions-from-resolved-file "
    "--disable-index-store --sdk= --swift-sdk= --explicit-target-dependency-import-check= --enable-all-traits "
    "--disable-default-traits",
    options={
        "--package-path": "folder",
        "--scratch-path|--build-path": "output",
        "-Xswiftc": "own",
        "-Xcc": "program",
        "-Xlinker": "program",
    },
)


def _swift(call: Call) -> None:
    if call.operands or not call.has("-version"):
        run_script(call, call.operands)


def _formats_into(call: Call) -> None:
    for path in call.values("--output"):
        write_file_or_folder(call, path)


def _compile(call: Call) -> None:
    refuse_response_files(call)
    if call.origin.options <= {"-o", "-O", "-Onone", "-g", "-parse-as-library", "-framework"}:
        builds_program(call, call.value("-o"), call.operands)


def _build(call: Call) -> None:
    allow_only(
        call, "-Xswiftc", r"-(warnings-as-errors|suppress-warnings|strict-concurrency=\w+|D\w+|O\w*|g|swift-version)|\d"
    )
    call.guess_paths(call.operands[1:])


command(
    "swift",
    options={"-version": "becomes machine-read"},
    operands="own*",
    syntax="long",
    options_first=True,
    help="--help --version -h",
    subcommand_help="--help -h",
    then=_swift,
    examples={"swift -version": "machine-read", "swift a.swift": "run-project, read a.swift"},
)
command(
    "swift build|test",
    Kind.RUN_CHECKS,
    include=[_PACKAGE],
    flags="--target= --product= --build-tests --show-bin-path --filter= --skip= --skip-build --[no-]parallel "
    "--num-workers= -l|--list-tests --show-codecov-path --disable-xctest --enable-swift-testing "
    "--disable-swift-testing",
    options={"--xunit-output": "write"},
    operands="text?",
    then=_build,
    examples={"swift test --filter A --parallel": "run-checks"},
)
command(
    "swift run",
    Kind.RUN_PROJECT,
    include=[_PACKAGE],
    operands="own*",
    options_first=True,
    then=[_build, starts_project],
    examples={"swift run a --b": "run-project"},
)
command(
    "swift package",
    shared=OptionList(
        flags="-v|--verbose",
        options={"--package-path": "folder"},
    ),
)
command(
    "swift package describe|dump-package|show-dependencies|clean|tools-version",
    Kind.RUN_CHECKS,
    flags="--type= --format=",
)
command("swift package resolve|update|reset|purge-cache", Kind.INSTALL, operands="text*")
command(
    "swiftc",
    Kind.RUN_CHECKS,
    flags="-typecheck -parse -parse-as-library -O -Onone -g -v -version -D= -target= -swift-version= -module-name= "
    "-framework= -warnings-as-errors -strict-concurrency=",
    options={
        "-o": "write",
        "-I": "list",
    },
    operands="read*",
    syntax="long",
    help="--help --version",
    then=_compile,
    examples={"swiftc -typecheck a.swift": "run-checks, read a.swift"},
)
command(
    "swift format, swift-format",
    Kind.RUN_CHECKS,
    shared=OptionList(
        flags="-i|--in-place -r|--recursive -p|--parallel -s|--strict --ignore-unparsable-files",
        options={"--configuration": "read"},
    ),
    operands="target*",
    syntax="short",
    help="--help --version",
    subcommand_help="--help",
    then=fixes("-i"),
    examples={"swift format -ir src": "run-checks, read src, write src"},
)
command(
    "swift format format|lint",
    Kind.RUN_CHECKS,
    operands="target*",
    then=fixes("-i"),
    examples={"swift format lint -r src": "run-checks, read src"},
)
command(
    "swift-format format|lint",
    Kind.RUN_CHECKS,
    operands="target*",
    then=fixes("-i"),
    examples={"swift-format lint -r src": "run-checks, read src"},
)
command(
    "swiftlint",
    Kind.RUN_CHECKS,
    shared=OptionList(
        flags="--fix|--autocorrect --format --strict --lenient --quiet --reporter= --no-cache --force-exclude "
        "--only-rule= --progress",
        options={
            "--config": "read",
            "--output": "write",
            "--baseline": "read",
            "--write-baseline": "write",
            "--path": "edit",
        },
    ),
    operands="target*",
    help="--help --version",
    subcommand_help="--help",
    then=fixes("--fix", "--format"),
    examples={"swiftlint --fix src": "run-checks, read src, write src"},
)
command(
    "swiftlint lint|analyze|rules|version",
    Kind.RUN_CHECKS,
    operands="target*",
    then=fixes("--fix", "--format"),
    examples={"swiftlint lint --strict": "run-checks"},
)
command("swiftlint autocorrect", Kind.RUN_CHECKS, operands="edit*")
command(
    "swiftformat",
    Kind.RUN_CHECKS,
    flags="--lint --dryrun|--dry-run --lenient --strict --verbose --quiet --exclude= --rules= --enable= --disable= "
    "--swiftversion|--swift-version= --indent= --maxwidth= --reporter=",
    options={
        "--config": "read",
        "--report": "write",
        "--output": "own",
        "--cache": "write",
    },
    operands="target*",
    help="--help --version",
    then=[formats("--lint", "--dryrun"), _formats_into],
    examples={"swiftformat --lint .": "run-checks, read ."},
)
