"""Dart and Flutter."""

from __future__ import annotations

from vannevar.commands.call import Call
from vannevar.commands.catalog._checks import fixes
from vannevar.commands.catalog._toolchains import passes_operands, run_script
from vannevar.commands.spec import command
from vannevar.effects import Kind

_TEST = (
    "-n|--name= -N|--plain-name= -t|--tags= -x|--exclude-tags= -r|--reporter= -j|--concurrency= --timeout= --fail-fast "
    "--run-skipped --test-randomize-ordering-seed= --total-shards= --shard-index= --[no-]color --chain-stack-traces"
)
_FLAVOUR = "--debug --profile --release --flavor= --dart-define= --dart-define-from-file=read --[no-]pub"


def _script(call: Call) -> None:
    if call.operands:
        run_script(call, call.operands)


def _with_version(call: Call) -> None:
    if call.operands[:1] in (["dart"], ["flutter"]):
        call.run(call.operands)
    else:
        call.unknown("manages versions of Flutter")


def _format(call: Call) -> None:
    if call.value("-o") not in ("none", "show", "json"):
        call.use("write", *call.operands)


command(
    "dart",
    shared="-v|--verbose -h",
    operands="own*",
    options_first=True,
    then=_script,
    examples={"dart a.dart": "run-project, read a.dart"},
)
command("flutter", shared="-v|--verbose -h --suppress-analytics --no-version-check")
command(
    "fvm",
    operands="own*",
    options_first=True,
    then=_with_version,
    examples={"fvm flutter test": "run-checks", "fvm install": "unknown"},
)
for _tool in ("dart", "flutter"):
    command(
        f"{_tool} analyze",
        Kind.RUN_CHECKS,
        options="--[no-]fatal-infos --[no-]fatal-warnings --[no-]pub --format= --[no-]congratulate --no-preamble",
        operands="target*",
        examples={f"{_tool} analyze src": "run-checks, read src"},
    )
    command(f"{_tool} pub", shared="-C|--directory=folder")
    command(
        f"{_tool} pub get|add|remove|upgrade|downgrade",
        Kind.INSTALL,
        options="--offline -n|--dry-run -d|--dev --major-versions --enforce-lockfile",
        operands="text*",
        examples={f"{_tool} pub get": "install"},
    )
    command(
        f"{_tool} pub deps",
        Kind.RUN_CHECKS,
        options="-s|--style= --json --[no-]dev",
        examples={f"{_tool} pub deps": "run-checks"},
    )
    command(f"{_tool} pub outdated", Kind.REMOTE_READ, examples={f"{_tool} pub outdated": "remote-read"})
    command(
        f"{_tool} pub publish",
        Kind.REMOTE_WRITE,
        options="-f|--force -n|--dry-run>remote-read",
        examples={f"{_tool} pub publish": "remote-write"},
    )
for _name in ("dart run", "flutter pub run"):
    command(
        _name,
        Kind.RUN_PROJECT,
        operands="own*",
        options_first=True,
        then=passes_operands,
        examples={f"{_name} build_runner build -d": "run-project"},
    )
command(
    "dart test",
    Kind.RUN_CHECKS,
    options=f"{_TEST} -p|--platform= --coverage=write",
    operands="target*",
    examples={"dart test -n a --coverage=c": "run-checks, write c"},
)
command(
    "dart format",
    Kind.RUN_CHECKS,
    options="-o|--output=own -l|--line-length|--page-width= --set-exit-if-changed --show= --summary= --fix",
    operands="target*",
    then=_format,
    examples={"dart format a": "run-checks, read a, write a", "dart format -o none a": "run-checks, read a"},
)
command(
    "dart fix",
    Kind.RUN_CHECKS,
    options="--apply -n|--dry-run --code=",
    operands="target?",
    then=fixes("--apply"),
    examples={"dart fix --apply": "run-checks, write ."},
)
command("dart compile")
command(
    "dart compile exe|js|wasm|kernel|aot-snapshot",
    Kind.RUN_CHECKS,
    options="-o|--output=write -O* -D|--define=",
    operands="edit",
    examples={"dart compile exe a -o b": "run-checks, read a, write a, write b"},
)
command(
    "flutter test",
    Kind.RUN_CHECKS,
    options=f"{_TEST} {_FLAVOUR} --coverage --branch-coverage --coverage-path=write --update-goldens --machine "
    "--platform= -d|--device-id=!run-project",
    operands="target*",
    examples={"flutter test --coverage a": "run-checks, read a"},
)
command(
    "flutter build",
    Kind.RUN_CHECKS,
    options=f"{_FLAVOUR} -t|--target=read -o|--output=write --[no-]codesign --simulator --split-per-abi --obfuscate "
    "--split-debug-info=write --target-platform= --build-name= --build-number= --base-href= --wasm "
    "--[no-]tree-shake-icons",
    operands="text",
    examples={"flutter build apk --debug": "run-checks"},
)
command("flutter clean|gen-l10n", Kind.RUN_CHECKS, examples={"flutter clean": "run-checks"})
command("flutter doctor|devices|emulators", Kind.MACHINE_READ, examples={"flutter doctor -v": "machine-read"})
command(
    "flutter run",
    Kind.RUN_PROJECT,
    options=f"{_FLAVOUR} -d|--device-id= -t|--target=read --web-port=",
    examples={"flutter run -d chrome": "run-project"},
)
