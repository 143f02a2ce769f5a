"""Dart and Flutter."""

from __future__ import annotations

import os

from vannevar.commands.catalog.shared.checks import fixes
from vannevar.commands.catalog.shared.output_folders import APP_PRODUCTS, empty_folder
from vannevar.commands.catalog.shared.toolchains import passes_operands, run_script, run_tasks, standard_effect
from vannevar.commands.engine.arguments import write_output
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.tasks import run_recipes
from vannevar.commands.manifests.documents import strings, table
from vannevar.commands.manifests.recipes import Recipe
from vannevar.commands.manifests.sources import read_document
from vannevar.model.effects import Kind

_TEST = OptionList(
    flags="-n|--name= -N|--plain-name= -t|--tags= -x|--exclude-tags= -r|--reporter= -j|--concurrency= --timeout= "
    "--fail-fast --run-skipped --test-randomize-ordering-seed= --total-shards= --shard-index= --[no-]color "
    "--chain-stack-traces",
    options={"--file-reporter": "own"},
)
_MELOS_TASKS = {"bootstrap|bs": Kind.INSTALL, "publish": Kind.REMOTE_WRITE, "exec": Kind.UNKNOWN}
_FLAVOUR = OptionList(
    flags="--debug --profile --release --flavor= --dart-define= --[no-]pub",
    options={"--dart-define-from-file": "read"},
)


def _script(call: Call) -> None:
    if call.operands:
        run_script(call, call.operands)


def _with_version(call: Call) -> None:
    if call.operands[:1] in (["dart"], ["flutter"]):
        call.run(call.operands)
    else:
        call.unknown("manages versions of Flutter")


def _report(call: Call) -> None:
    for text in call.values("--file-reporter"):
        write_output(call, text.split(":", 1)[-1])


def _melos_scripts(call: Call) -> dict[str, Recipe]:
    """Since Melos 7 they are in the workspace's pubspec.yaml."""
    path = call.nearest("melos.yaml") or call.nearest("pubspec.yaml")
    document = read_document(call, path, "yaml", "test")
    scripts = table(document, "melos", "scripts") or table(document, "scripts")
    recipes = {}
    for name, script in scripts.items():
        parts = table(script)
        steps = strings(parts.get("steps"))
        bodies = strings([script, parts.get("run"), parts.get("exec")]) + [s for s in steps if s not in scripts]
        needs = tuple(step for step in steps if step in scripts)
        recipes[name] = Recipe(tuple(bodies), needs, os.path.dirname(path or ""))
    return recipes


def _melos(call: Call) -> None:
    name = call.operands[0] if call.operands else "run"
    if name == "exec":
        call.run_shell(" ".join(call.operands[1:]))
    scripts = _melos_scripts(call)
    if name in scripts:
        run_recipes(call, name, scripts.get)
    if name not in scripts or standard_effect(name, _MELOS_TASKS):
        run_tasks(call, [name], _MELOS_TASKS)
    call.guess_paths(call.operands[1:])


def _format(call: Call) -> None:
    if call.value("-o") not in ("none", "show", "json"):
        call.use("write", *call.operands)


command(
    "dart",
    shared=OptionList(flags="-v|--verbose -h"),
    operands="own*",
    options_first=True,
    help="--help --version -h",
    subcommand_help="--help -h",
    then=_script,
    examples={"dart a.dart": "run-project, read a.dart"},
)
command(
    "flutter",
    flags="--version --machine",
    shared=OptionList(flags="-v|--verbose -h --suppress-analytics --no-version-check"),
    help="--help --version -h",
    subcommand_help="--help -h",
)
command(
    "fvm",
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_with_version,
    examples={"fvm flutter test": "run-checks", "fvm install": "unknown"},
)
command(
    "dart analyze, flutter analyze",
    Kind.RUN_CHECKS,
    flags="--[no-]fatal-infos --[no-]fatal-warnings --[no-]pub --format= --[no-]congratulate --no-preamble",
    operands="target*",
    examples={"dart analyze src": "run-checks, read src"},
)
command(
    "dart pub, flutter pub",
    shared=OptionList(options={"-C|--directory": "folder"}),
)
command(
    "dart pub get|add|remove|upgrade|downgrade, flutter pub get|add|remove|upgrade|downgrade",
    Kind.INSTALL,
    flags="--offline -n|--dry-run -d|--dev --major-versions --enforce-lockfile",
    operands="text*",
)
command("dart pub deps, flutter pub deps", Kind.RUN_CHECKS, flags="-s|--style= --json --[no-]dev")
command("dart pub outdated, flutter pub outdated", Kind.REMOTE_READ)
command(
    "dart pub publish, flutter pub publish",
    Kind.REMOTE_WRITE,
    flags="-f|--force",
    options={"-n|--dry-run": "becomes remote-read"},
)
command(
    "dart run, flutter pub run",
    Kind.RUN_PROJECT,
    operands="own*",
    options_first=True,
    then=passes_operands,
    examples={"dart run bin/a.dart -x": "run-project"},
)
command(
    "dart run build_runner, flutter pub run build_runner",
    Kind.RUN_PROJECT,
    shared=OptionList(flags="-d|--delete-conflicting-outputs"),
    operands="text?",
)
command(
    "dart run build_runner build|clean",
    Kind.RUN_CHECKS,
    flags="--build-filter= --low-resources-mode -r|--release",
    examples={"dart run build_runner watch": "run-project"},
)
command(
    "flutter pub run build_runner build|clean",
    Kind.RUN_CHECKS,
    flags="--build-filter= --low-resources-mode -r|--release",
    examples={"flutter pub run build_runner watch": "run-project"},
)
command(
    "dart run custom_lint, flutter pub run custom_lint",
    Kind.RUN_CHECKS,
    flags="--fix --[no-]fatal-infos --[no-]fatal-warnings --format=",
)
command(
    "dart test, dart run test",
    Kind.RUN_CHECKS,
    include=[_TEST],
    flags="-p|--platform= -P|--preset=",
    options={"--coverage": "output"},
    operands="target*",
    then=_report,
    examples={"dart test -n a --coverage=c": "run-checks, write c"},
)
command(
    "dart format",
    Kind.RUN_CHECKS,
    flags="-l|--line-length|--page-width= --set-exit-if-changed --show= --summary= --fix --language-version= "
    "--trailing-commas= -i|--indent=",
    options={"-o|--output": "own"},
    operands="target*",
    then=_format,
    examples={"dart format a": "run-checks, read a, write a", "dart format -o none a": "run-checks, read a"},
)
command(
    "dart fix",
    Kind.RUN_CHECKS,
    flags="--apply -n|--dry-run --code=",
    operands="target?",
    then=fixes("--apply"),
    examples={"dart fix --apply": "run-checks, write ."},
)
command("dart compile")
command(
    "dart compile exe|js|wasm|kernel|aot-snapshot",
    Kind.RUN_CHECKS,
    flags="-O* -D|--define=",
    options={"-o|--output": "write"},
    operands="edit",
    examples={"dart compile exe a -o b": "run-checks, read a, write a, write b"},
)
command(
    "flutter test",
    Kind.RUN_CHECKS,
    include=[_TEST, _FLAVOUR],
    flags="--coverage --branch-coverage --update-goldens --machine --platform=",
    options={
        "--coverage-path": "write",
        "-d|--device-id": "text, adds run-project",
    },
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
    include=[_FLAVOUR],
    flags="--[no-]codesign --simulator --split-per-abi --obfuscate --target-platform= --build-name= --build-number= "
    "--base-href= --wasm --[no-]tree-shake-icons --config-only --[no-]source-maps --[no-]wasm-dry-run --[no-]shrink "
    "--analyze-size",
    options={
        "-t|--target": "read",
        "-o|--output": "output",
        "--split-debug-info": "output",
    },
    operands="text",
)
command(
    "dart doc",
    Kind.RUN_CHECKS,
    flags="--validate-links --dry-run",
    options={"-o|--output": "output"},
    operands="read?",
)
command("dart info", Kind.MACHINE_READ)
command(
    "flutter clean",
    Kind.RUN_CHECKS,
    then=lambda call: empty_folder(call, "build", APP_PRODUCTS),
    examples={"flutter clean": "run-checks"},
)
command(
    "flutter gen-l10n",
    Kind.RUN_CHECKS,
    options={
        "--arb-dir": "edit",
        "--output-dir": "write",
    },
)
command("flutter doctor|devices|emulators", Kind.MACHINE_READ, flags="--machine")
command(
    "flutter run",
    Kind.RUN_PROJECT,
    include=[_FLAVOUR],
    flags="-d|--device-id= --web-port=",
    options={"-t|--target": "read"},
)
command(
    "melos",
    shared=OptionList(
        flags="-v|--verbose --no-select --scope= --ignore= -c|--concurrency= --fail-fast --[no-]fatal-infos "
        "--set-exit-if-changed"
    ),
    operands="own*",
    help="--help --version",
    then=_melos,
    examples={"melos analyze": "run-checks", "melos publish": "remote-write"},
)
command("melos run", operands="own*", then=_melos, examples={"melos run test --no-select": "run-checks"})
