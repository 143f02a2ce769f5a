"""Elixir, Erlang and Gleam."""

from __future__ import annotations

from vannevar.commands.catalog.shared.checks import formats
from vannevar.commands.catalog.shared.frameworks import runs_tests_in
from vannevar.commands.catalog.shared.toolchains import run_inline, run_script, run_tasks
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

_MIX_TASKS = {
    r"clean|docs|deps|deps\.(tree|compile)|hex\.build|escript\.build|assets\.build|quality": Kind.RUN_CHECKS,
    r"deps\.(get|update|unlock|clean)|local\.(hex|rebar)|(archive|escript)\.install": Kind.INSTALL,
    r"hex\.(outdated|info|search|audit)|deps\.audit": Kind.REMOTE_READ,
    r"hex\.(publish|retire)": Kind.REMOTE_WRITE,
    r"ecto\.(drop|reset)": Kind.DISCARD,
    r"cmd": Kind.UNKNOWN,
    r"help": Kind.MACHINE_READ,
}
_ONLY_CHECKS = ("deps.unlock --check-unused", "gettext.extract --check-up-to-date")


def _mix(call: Call) -> None:
    if call.has("-v") and not call.operands:
        call.effect = Kind.MACHINE_READ
    elif " ".join(call.operands) in _ONLY_CHECKS:
        call.effect = Kind.RUN_CHECKS
    else:
        run_tasks(call, call.operands[:1] or ["run"], _MIX_TASKS)
        call.guess_paths(call.operands[1:])


def _do(call: Call) -> None:
    """A `+`, or a comma at the end of a word, starts the next task."""
    tasks: list[list[str]] = [[]]
    for word in call.operands:
        if not is_known(word):
            call.unknown("has an argument that may start another task", word)
        if word not in ("+", ","):
            tasks[-1].append(word.removesuffix(","))
        if word == "+" or word.endswith(","):
            tasks.append([])
    for task in tasks:
        call.run(["mix", *task], routine=True)


def _with_profile(call: Call) -> None:
    call.run([call.name, *call.operands[1:]], routine=True)


def _analyse(call: Call) -> None:
    if "gen.config" in call.operands:
        call.use("write", ".credo.exs")


def _script(call: Call) -> None:
    run_inline(call, call.values("-e"))
    if call.operands or not (call.has("-e") or call.effect):
        run_script(call, call.operands)


command(
    "mix",
    flags="-v",
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_mix,
    examples={"mix deps.get": "install", "mix precommit": "run-checks", "mix phx.server": "run-project"},
)
command(
    "mix do",
    operands="own*",
    options_first=True,
    then=_do,
    examples={"mix do clean, compile + test": "run-checks", "mix do compile + ecto.drop": "run-checks, discard"},
)
command(
    "mix test|coveralls|coveralls.html|coveralls.json|coveralls.lcov|coveralls.detail",
    Kind.RUN_CHECKS,
    flags="--only= --include= --exclude= --seed= --max-failures= --max-cases= --timeout= --slowest= --partitions= "
    "--repeat-until-failure= --failed --stale --trace --cover --force --[no-]color --no-start --no-compile "
    "--no-deps-check --warnings-as-errors --all-warnings --raise --umbrella --slowest-modules= --exit-status= "
    "--max-requires= -n|--name-pattern= --preload-modules --no-all-warnings --no-archives-check "
    "--no-elixir-version-check",
    options={"--export-coverage": "write"},
    operands="target*",
    then=lambda call: runs_tests_in(call, call.variable("MIX_ENV")),
    examples={"mix test test/a.exs:12 --trace": "run-checks, read test/a.exs"},
)
command(
    "mix format",
    Kind.RUN_CHECKS,
    flags="--check-formatted --dry-run --force --migrate --no-exit",
    options={"--dot-formatter": "code"},
    operands="target*",
    then=formats("--check-formatted", "--dry-run"),
    examples={"mix format a.ex": "run-checks, read a.ex, write a.ex"},
)
command(
    "mix compile|credo|dialyzer|sobelow|xref",
    Kind.RUN_CHECKS,
    flags="--force --warnings-as-errors --[no-]all-warnings --no-deps-check --no-optional-deps --verbose --quiet "
    "--strict -a|--all --format= --only= --ignore= --min-priority= --mute-exit-status --plt --no-check "
    "--list-unused-filters --config --exit --skip --label= --fail-above= --sink= --source= --exclude= --only-nodes "
    "--only-direct --min-cycle-size= --no-compile --profile= --files-excluded= --from-git-merge-base= "
    "--from-git-ref= --all-priorities --quiet-with-result --halt-exit-status --private --compact --threshold=",
    options={
        "--config-file": "code",
        "--files-included": "target",
    },
    operands="target*",
    then=_analyse,
    examples={"mix compile --warnings-as-errors": "run-checks", "mix credo --strict": "run-checks"},
)
command(
    "mix run|eval",
    Kind.RUN_PROJECT,
    flags="--no-start --no-halt --no-compile",
    options={"-e|--eval": "program"},
    operands="maybe-path*",
    examples={"mix run a.exs": "run-project, read a.exs"},
)
command(
    "elixir",
    options={
        "-v": "becomes machine-read",
        "--short-version": "becomes machine-read",
        "-e|--eval": "own",
    },
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_script,
    examples={"elixir -v": "machine-read", "elixir a.exs": "run-project, read a.exs"},
)
command("rebar3|gleam", flags="-V", help="--help --version")
command(
    "rebar3 compile|eunit|ct|dialyzer|xref|cover|edoc|ex_doc|clean|tree|lint|proper|escriptize|build|check|test",
    Kind.RUN_CHECKS,
    flags="-v|--verbose -c|--cover -m|--module= --case= --group= --app= -t|--target= --warnings-as-errors --readable=",
    options={"--suite": "maybe-path"},
    examples={"gleam test": "run-checks"},
)
command(
    "rebar3 fmt|format",
    Kind.RUN_CHECKS,
    flags="-c|--check -w|--write",
    operands="target*",
    then=formats("--check"),
    examples={"gleam format --check src": "run-checks, read src"},
)
command(
    "rebar3 as",
    operands="own*",
    options_first=True,
    then=_with_profile,
    examples={"rebar3 as test ct": "run-checks"},
)
command("rebar3 version|help", Kind.MACHINE_READ)
command("rebar3 get-deps|upgrade|update|add", Kind.INSTALL, operands="text*", examples={"gleam add a": "install"})
command("rebar3 shell|run", Kind.RUN_PROJECT)
