"""Swift and its linters."""

from __future__ import annotations

from vannevar.commands.catalog.shared.checks import fixes, formats
from vannevar.commands.catalog.shared.toolchains import allow_only, refuse_response_files, run_script
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

_PACKAGE = (
    "-c|--configuration= --package-path=folder --scratch-path|--build-path=write -v|--verbose --vv|--very-verbose "
    "-q|--quiet -j|--jobs= --arch= --triple= --sanitize= --skip-update --disable-sandbox --traits= -Xswiftc=own "
    "--disable-automatic-resolution --enable-code-coverage --static-swift-stdlib -Xcc=program -Xlinker=program "
    "--build-system= --force-resolved-versions --only-use-versions-from-resolved-file --disable-index-store --sdk= "
    "--swift-sdk= --explicit-target-dependency-import-check= --enable-all-traits --disable-default-traits"
)


def _swift(call: Call) -> None:
    if call.operands or not call.has("-version"):
        run_script(call, call.operands)


def _build(call: Call) -> None:
    allow_only(
        call, "-Xswiftc", r"-(warnings-as-errors|suppress-warnings|strict-concurrency=\w+|D\w+|O\w*|g|swift-version)|\d"
    )
    call.guess_paths(call.operands[1:])


command(
    "swift",
    options="-version>machine-read",
    operands="own*",
    options_first=True,
    then=_swift,
    syntax="long",
    examples={"swift -version": "machine-read", "swift a.swift": "run-project, read a.swift"},
)
command(
    "swift build|test",
    Kind.RUN_CHECKS,
    options=f"{_PACKAGE} --target= --product= --build-tests --show-bin-path --filter= --skip= --skip-build "
    "--[no-]parallel --num-workers= -l|--list-tests --xunit-output=write --show-codecov-path --disable-xctest "
    "--enable-swift-testing --disable-swift-testing",
    operands="text?",
    then=_build,
    examples={"swift test --filter A --parallel": "run-checks"},
)
command(
    "swift run",
    Kind.RUN_PROJECT,
    options=_PACKAGE,
    operands="own*",
    options_first=True,
    then=_build,
    examples={"swift run a --b": "run-project"},
)
command("swift package", shared="--package-path=folder -v|--verbose")
command(
    "swift package describe|dump-package|show-dependencies|clean|tools-version",
    Kind.RUN_CHECKS,
    options="--type= --format=",
    examples={"swift package describe --type json": "run-checks"},
)
command(
    "swift package resolve|update|reset|purge-cache",
    Kind.INSTALL,
    operands="text*",
    examples={"swift package resolve": "install"},
)
command(
    "swiftc",
    Kind.RUN_CHECKS,
    options="-typecheck -parse -parse-as-library -O -Onone -g -v -version -o=write -D= -target= -swift-version= "
    "-module-name= -framework= -I=list -warnings-as-errors -strict-concurrency=",
    operands="read*",
    syntax="long",
    then=refuse_response_files,
    examples={"swiftc -typecheck a.swift": "run-checks, read a.swift"},
)
for _name in ("swift format", "swift-format"):
    command(
        _name,
        Kind.RUN_CHECKS,
        shared="-i|--in-place -r|--recursive -p|--parallel -s|--strict --configuration=read --ignore-unparsable-files",
        operands="target*",
        syntax="short",
        then=fixes("-i"),
        examples={f"{_name} -ir src": "run-checks, read src, write src"},
    )
    command(
        f"{_name} format|lint",
        Kind.RUN_CHECKS,
        operands="target*",
        then=fixes("-i"),
        examples={f"{_name} lint -r src": "run-checks, read src"},
    )
command(
    "swiftlint",
    Kind.RUN_CHECKS,
    shared="--fix|--autocorrect --format --strict --lenient --quiet --config=read --reporter= --output=write "
    "--no-cache --force-exclude --baseline=read --write-baseline=write --only-rule= --progress --path=edit",
    operands="target*",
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
command("swiftlint autocorrect", Kind.RUN_CHECKS, operands="edit*", examples={"swiftlint autocorrect": "run-checks"})
command(
    "swiftformat",
    Kind.RUN_CHECKS,
    options="--lint --dryrun|--dry-run --lenient --strict --verbose --quiet --config=read --exclude= --rules= "
    "--enable= --disable= --swiftversion|--swift-version= --indent= --maxwidth= --reporter= --report=write "
    "--output=write --cache=write",
    operands="target*",
    then=formats("--lint", "--dryrun"),
    examples={"swiftformat --lint .": "run-checks, read ."},
)
