"""Dart and Flutter."""

from __future__ import annotations

from vannevar.commands.catalog.shared.checks import fixes
from vannevar.commands.catalog.shared.toolchains import passes_operands, run_script, run_tasks
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

_TEST = (
    "-n|--name= -N|--plain-name= -t|--tags= -x|--exclude-tags= -r|--reporter= -j|--concurrency= --timeout= --fail-fast "
    "--run-skipped --test-randomize-ordering-seed= --total-shards= --shard-index= --[no-]color --chain-stack-traces "
    "--file-reporter=own"
)
_MELOS_TASKS = {"bootstrap|bs": Kind.INSTALL, "publish": Kind.REMOTE_WRITE, "exec": Kind.UNKNOWN}
_FLAVOUR = "--debug --profile --release --flavor= --dart-define= --dart-define-from-file=read --[no-]pub"


def _script(call: Call) -> None:
    if call.operands:
        run_script(call, call.operands)


def _with_version(call: Call) -> None:
    if call.operands[:1] in (["dart"], ["flutter"]):
        call.run(call.operands)
    else:
        call.unknown("manages versions of Flutter")


def _report(call: Call) -> None:
    call.use("write", *(text.split(":", 1)[-1] for text in call.values("--file-reporter")))


def _melos(call: Call) -> None:
    run_tasks(call, call.operands[:1] or ["run"], _MELOS_TASKS)
    call.guess_paths(call.operands[1:])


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
command("flutter", options="--version --machine", shared="-v|--verbose -h --suppress-analytics --no-version-check")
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
        examples={f"{_name} bin/a.dart -x": "run-project"},
    )
    command(f"{_name} build_runner", Kind.RUN_PROJECT, shared="-d|--delete-conflicting-outputs", operands="text?")
    command(
        f"{_name} build_runner build|clean",
        Kind.RUN_CHECKS,
        options="--build-filter= --low-resources-mode -r|--release",
        examples={f"{_name} build_runner build -d": "run-checks", f"{_name} build_runner watch": "run-project"},
    )
    command(
        f"{_name} custom_lint",
        Kind.RUN_CHECKS,
        options="--fix --[no-]fatal-infos --[no-]fatal-warnings --format=",
        examples={f"{_name} custom_lint": "run-checks"},
    )
for _name in ("dart test", "dart run test"):
    command(
        _name,
        Kind.RUN_CHECKS,
        options=f"{_TEST} -p|--platform= -P|--preset= --coverage=write",
        operands="target*",
        then=_report,
        examples={f"{_name} -n a --coverage=c": "run-checks, write c"},
    )
command(
    "dart format",
    Kind.RUN_CHECKS,
    options="-o|--output=own -l|--line-length|--page-width= --set-exit-if-changed --show= --summary= --fix "
    "--language-version= --trailing-commas= -i|--indent=",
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
    then=_report,
    examples={
        "flutter test --coverage a": "run-checks, read a",
        "flutter test --file-reporter json:a": "run-checks, write a",
    },
)
command(
    "flutter build",
    Kind.RUN_CHECKS,
    options=f"{_FLAVOUR} -t|--target=read -o|--output=write --[no-]codesign --simulator --split-per-abi --obfuscate "
    "--split-debug-info=write --target-platform= --build-name= --build-number= --base-href= --wasm "
    "--[no-]tree-shake-icons --config-only --[no-]source-maps --[no-]wasm-dry-run --[no-]shrink --analyze-size",
    operands="text",
    examples={"flutter build apk --debug": "run-checks"},
)
command(
    "dart doc",
    Kind.RUN_CHECKS,
    options="-o|--output=write --validate-links --dry-run",
    operands="read?",
    examples={"dart doc": "run-checks"},
)
command("dart info", Kind.MACHINE_READ, examples={"dart info": "machine-read"})
command("flutter clean", Kind.RUN_CHECKS, examples={"flutter clean": "run-checks"})
command(
    "flutter gen-l10n",
    Kind.RUN_CHECKS,
    options="--arb-dir=edit --output-dir=write",
    examples={"flutter gen-l10n": "run-checks"},
)
command(
    "flutter doctor|devices|emulators",
    Kind.MACHINE_READ,
    options="--machine",
    examples={"flutter doctor -v": "machine-read"},
)
command(
    "flutter run",
    Kind.RUN_PROJECT,
    options=f"{_FLAVOUR} -d|--device-id= -t|--target=read --web-port=",
    examples={"flutter run -d chrome": "run-project"},
)
command(
    "melos",
    shared="-v|--verbose --no-select --scope= --ignore= -c|--concurrency= --fail-fast --[no-]fatal-infos "
    "--set-exit-if-changed",
    operands="own*",
    then=_melos,
    examples={"melos analyze": "run-checks", "melos publish": "remote-write"},
)
command("melos run", operands="own*", then=_melos, examples={"melos run test --no-select": "run-checks"})
