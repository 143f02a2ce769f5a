"""The subcommands that are installed beside Cargo, and cross."""

from __future__ import annotations

from vannevar.commands.catalog.rust.cargo import BUILD, FEATURES, TEST, common_options, hands_to, passes_arguments
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.tasks import run_task
from vannevar.model.effects import Kind

_NEXTEST = OptionList(
    include=[TEST],
    flags="-E|--filterset|--filter-expr= -P= --cargo-profile= --test-threads= --build-jobs= --retries= --fail-fast "
    "--max-fail= --no-capture|--nocapture --run-ignored= --partition= --no-tests= --status-level= "
    "--final-status-level= --failure-output= --success-output= --hide-progress-bar --show-progress= --cargo-quiet "
    "-T= --list-type= --no-input-handler --no-output-indent --no-pager --cargo-verbose --ignore-default-filter "
    "--stress-count= --stress-duration=",
    options={"--config-file": "code"},
)


def _snapshots(call: Call) -> None:
    passes_arguments(call)
    if not set(call.values("--unreferenced")) <= {"ignore", "warn", "reject"}:
        call.does(Kind.DISCARD, "deletes the snapshots that no test uses", ("--unreferenced",))


def _xtask(call: Call) -> None:
    common_options(call)
    run_task(call, (call.operands or ["help"])[0], arguments=call.operands[1:])


def _as_cargo(call: Call) -> None:
    common_options(call)
    call.run(["cargo", *call.operands], routine=True)


command("cargo nextest", flags="-V|--version")
command(
    "cargo nextest run|r|list",
    Kind.RUN_CHECKS,
    include=[_NEXTEST],
    operands="own*",
    then=passes_arguments,
    examples={"cargo nextest run -E 'test(a)' --no-fail-fast": "run-checks"},
)
command(
    "cargo llvm-cov",
    Kind.RUN_CHECKS,
    shared=OptionList(
        include=[_NEXTEST],
        flags="--json --lcov --cobertura --codecov --text --html --summary-only --no-report --no-clean --branch "
        "--doctests --show-missing-lines --ignore-filename-regex= --fail-under-lines= --fail-under-functions= "
        "--fail-under-regions= --fail-uncovered-lines= --fail-uncovered-functions= --fail-uncovered-regions= "
        "--version",
        options={
            "--output-path": "write",
            "--output-dir": "write",
            "--open": "adds process",
        },
    ),
    operands="own*",
    then=passes_arguments,
    examples={"cargo llvm-cov --lcov --output-path a": "run-checks, write a"},
)
command(
    "cargo llvm-cov test|nextest|report|clean",
    Kind.RUN_CHECKS,
    operands="own*",
    then=passes_arguments,
    examples={"cargo llvm-cov nextest --html": "run-checks"},
)
command(
    "cargo llvm-cov run",
    Kind.RUN_PROJECT,
    operands="own*",
    then=passes_arguments,
    examples={"cargo llvm-cov run": "run-project"},
)
command(
    "cargo tarpaulin",
    Kind.RUN_CHECKS,
    include=[TEST],
    flags="-o|--out= --engine= -t|--timeout= --skip-clean --ignore-tests --fail-under= --exclude-files=",
    options={"--output-dir": "write"},
    operands="own*",
    then=passes_arguments,
    examples={"cargo tarpaulin --out Xml": "run-checks"},
)
command("cargo insta", flags="-V|--version")
command(
    "cargo insta test|accept|pending-snapshots",
    Kind.RUN_CHECKS,
    include=[TEST],
    flags="--accept --accept-unseen --check --force-update-snapshots --test-runner= --snapshot= --as-json",
    options={"--unreferenced": "own"},
    operands="own*",
    then=_snapshots,
    examples={
        "cargo insta test --accept": "run-checks",
        "cargo insta test --unreferenced delete": "run-checks, discard",
    },
)
command("cargo deny", shared=OptionList(flags=f"{FEATURES} --workspace -L|--log-level= -f|--format="))
command(
    "cargo deny check|list",
    Kind.REMOTE_READ,
    flags="-A|--allow= -W|--warn= -D|--deny= -s|--show-stats --hide-inclusion-graph",
    options={
        "-c": "read",
        "-d|--disable-fetch": "becomes run-checks",
    },
    operands="text*",
    then=common_options,
    examples={"cargo deny check licenses": "remote-read"},
)
command(
    "cargo audit",
    Kind.REMOTE_READ,
    flags="-D|--deny= --ignore= --json -n|--no-fetch --stale",
    options={"-f|--file": "read"},
    then=common_options,
    examples={"cargo audit -D warnings": "remote-read", "cargo audit fix": "remote-read, unknown"},
)
command(
    "cargo machete|shear|sort",
    Kind.RUN_CHECKS,
    flags="--with-metadata --fix -c|--check -w|--workspace -g|--grouped",
    operands="edit*",
    then=common_options,
    examples={"cargo machete": "run-checks"},
)
command(
    "cargo expand|udeps|bloat|llvm-lines",
    Kind.RUN_CHECKS,
    include=[BUILD],
    flags="--ugly --crates -n=",
    operands="text?",
    then=common_options,
    examples={"cargo expand --lib a::b": "run-checks"},
)
command(
    "cargo semver-checks",
    Kind.REMOTE_READ,  # it compares with a release that it downloads
    include=[BUILD],
    flags="--baseline-version=",
    options={"--baseline-rev": "text, becomes run-checks"},
    operands="text?",
    then=common_options,
)
command(
    "cargo hack",
    shared=OptionList(flags="--each-feature --feature-powerset --no-dev-deps --depth= --skip= --exclude-features="),
)
command(
    "cargo hack build|check|test",
    Kind.RUN_CHECKS,
    include=[TEST],
    then=common_options,
    examples={"cargo hack check --each-feature": "run-checks"},
)
command(
    "cargo hack clippy",
    Kind.RUN_CHECKS,
    include=[BUILD],
    operands="own*",
    then=hands_to("clippy-driver"),
    examples={"cargo hack clippy --each-feature -- -D warnings": "run-checks"},
)
command(
    "cargo miri",
    operands="own*",
    options_first=True,
    then=_as_cargo,
    examples={"cargo miri test --lib": "run-checks"},
)
command(
    "cargo xtask",
    operands="own*",
    options_first=True,
    then=_xtask,
    examples={"cargo xtask lint": "run-checks", "cargo xtask dist": "run-project"},
)
command(
    "cross",
    Kind.PROCESS,  # it starts a container
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_as_cargo,
    examples={"cross build --target a": "process, run-checks"},
)
