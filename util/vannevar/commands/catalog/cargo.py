"""Cargo and its common extensions."""

from __future__ import annotations

import os
import re

from vannevar.commands.call import TREE, Call
from vannevar.commands.catalog._toolchains import allow_only, around_dashes, works_in
from vannevar.commands.spec import Handler, command
from vannevar.commands.tasks import run_task
from vannevar.effects import Kind
from vannevar.shell.values import shown

TOOLCHAIN = r"(stable|beta|nightly|\d+\.\d+(\.\d+)?)(-[\w-]+)?"
_PACKAGES = "-p|--package= --workspace --all --exclude="
_FEATURES = "-F|--features= --all-features --no-default-features --target="
_BUILD = (
    f"{_PACKAGES} {_FEATURES} --lib --bins --bin= --examples --example= --tests --test= --benches --bench= "
    "--all-targets -r|--release --profile= -j|--jobs= --keep-going --message-format= --timings=? --target-dir=write "
    "--ignore-rust-version --future-incompat-report"
)
_TEST = f"{_BUILD} --doc --no-run --no-fail-fast"
_FIX = "--allow-dirty --allow-staged --allow-no-vcs --broken-code"
_NEXTEST = (
    f"{_TEST} -E|--filterset|--filter-expr= -P= --cargo-profile= --test-threads= --build-jobs= --retries= --fail-fast "
    "--max-fail= --no-capture|--nocapture --run-ignored= --partition= --no-tests= --status-level= "
    "--final-status-level= --failure-output= --success-output= --hide-progress-bar --show-progress= --cargo-quiet "
    "--config-file=code -T= --list-type="
)
_SETTING = r"(profile\.[\w.-]+\.(debug|lto|opt-level|incremental)|term\.\w+|net\.offline|build\.jobs) *= *[\w\"']+"


def _cargo(call: Call) -> None:
    """What holds for every subcommand."""
    allow_only(call, "--config", _SETTING)
    allow_only(call, "-Z", r"unstable-options|build-std(-features)?(=[\w,-]+)?|(direct-)?minimal-versions")
    works_in(call, *call.values("--manifest-path"))


def _other_word(call: Call) -> None:
    first, *rest = call.operands or [""]
    if re.fullmatch(rf"\+{TOOLCHAIN}", first) and not call.match.given:
        call.output = call.run(["cargo", *rest], vouched=True)
    elif first:
        call.unknown(f"has the unknown subcommand {shown(first)}", first)
        call.guess_paths(rest)


def _run(call: Call) -> None:
    _cargo(call)
    names, arguments = around_dashes(call)
    call.guess_paths(arguments + names * (call.effect is Kind.RUN_PROJECT))


def _hands_to(program: str) -> Handler:
    def handler(call: Call) -> None:
        _cargo(call)
        if call.operands:
            call.run([program, *call.operands], vouched=True)

    return handler


def _clean(call: Call) -> None:
    _cargo(call)
    chosen = call.values("--target-dir") or call.variable("CARGO_TARGET_DIR")
    manifest = call.value("--manifest-path") or call.nearest("Cargo.toml") or ""
    for folder in chosen or [os.path.join(os.path.dirname(manifest), "target")]:
        call.touch(Kind.LIST if call.has("-n") else Kind.DELETE, folder, TREE)


def _install(call: Call) -> None:
    _cargo(call)
    if call.match.subcommands != ["install"] or call.operands:
        call.effect = Kind.INSTALL


def _xtask(call: Call) -> None:
    _cargo(call)
    run_task(call, (call.operands or ["help"])[0], arguments=call.operands[1:])


def _create(call: Call) -> None:
    call.use("write", *call.operands or ["."])


def _as_cargo(call: Call) -> None:
    _cargo(call)
    call.run(["cargo", *call.operands], vouched=True)


command(
    "cargo",
    Kind.MACHINE_READ,
    options="-V|--version --list --explain= -C=folder",
    shared="-v|--verbose -q|--quiet --color= --locked --offline --frozen -h --config=own -Z=own --manifest-path=own",
    operands="own*",
    options_first=True,
    then=_other_word,
    examples={
        "cargo -V": "machine-read",
        "cargo +nightly check": "machine-read, run-checks",
        "cargo +./toolchain check": "machine-read, unknown",
    },
)
command(
    "cargo build|b|check|c|doc|d|fix",
    Kind.RUN_CHECKS,
    options=f"{_BUILD} {_FIX} --edition --edition-idioms --no-deps --document-private-items --open!process",
    then=_cargo,
    examples={
        "cargo build --release -p a --target-dir out": "run-checks, write out",
        "cargo check --config build.rustc-wrapper=\\'x\\'": "run-checks, unknown",
    },
)
command(
    "cargo test|t|bench",
    Kind.RUN_CHECKS,
    options=_TEST,
    operands="own*",
    then=_run,
    examples={"cargo test --lib a::b -- --nocapture --test-threads=1": "run-checks"},
)
command(
    "cargo run|r",
    Kind.RUN_PROJECT,
    options=_BUILD,
    operands="own*",
    options_first=True,
    then=_run,
    examples={"cargo run --bin a -- -x": "run-project"},
)
command(
    "cargo clippy|rustc",
    Kind.RUN_CHECKS,
    options=f"{_BUILD} {_FIX} --fix --no-deps --explain= --crate-type=",
    operands="own*",
    then=_hands_to("clippy-driver"),
    examples={"cargo clippy -- -D warnings": "run-checks", "cargo rustc -- -C linker=x": "run-checks, unknown"},
)
command(
    "cargo fmt",
    Kind.RUN_CHECKS,
    options="-p|--package= --all --check --message-format= --version",
    operands="own*",
    then=_hands_to("rustfmt"),
    examples={"cargo fmt --all -- --check": "run-checks", "cargo fmt -- a.rs": "run-checks, read a.rs, write a.rs"},
)
command(
    "cargo tree|metadata|pkgid|locate-project|verify-project|read-manifest",
    Kind.RUN_CHECKS,
    options=f"{_PACKAGES} {_FEATURES} -i|--invert -e|--edges= -d|--duplicates --depth= --prune= --prefix= --no-dedupe "
    "--charset= -f|--format= --format-version= --no-deps --filter-platform= --message-format=",
    operands="text*",
    then=_cargo,
    examples={"cargo tree -i serde --depth 1": "run-checks"},
)
command(
    "cargo clean",
    options="-p|--package= -r|--release --profile= --target= --target-dir=own --doc -n|--dry-run",
    then=_clean,
    examples={"cargo clean": "delete target", "cargo clean --target-dir src": "delete src/**"},
)
command(
    "cargo new|init",
    options="--bin --lib --name= --edition= --vcs=",
    operands="own?",
    then=_create,
    examples={"cargo new --lib a": "write a"},
)
command("cargo version|help", Kind.MACHINE_READ, operands="text?", examples={"cargo version": "machine-read"})
command(
    "cargo add|remove|rm|update|upgrade|fetch|generate-lockfile|install|uninstall|binstall",
    Kind.INSTALL,
    options=f"{_PACKAGES} {_FEATURES} --dev --build --optional --rename= --path=list --git= --branch= --tag= --rev= "
    "--registry= --precise= --recursive -w -n|--dry-run -f|--force --version= --bin= --root=write --debug -y "
    "--list>machine-read",
    operands="text*",
    then=_install,
    examples={"cargo add serde -F derive": "install", "cargo install --list": "machine-read"},
)
command(
    "cargo vendor",
    Kind.INSTALL,
    options="--no-delete --versioned-dirs",
    operands="delete?",
    then=_cargo,
    examples={"cargo vendor": "install"},
)
command(
    "cargo search|info|outdated",
    Kind.REMOTE_READ,
    options=f"{_PACKAGES} --limit= --registry= -R|--root-deps-only -d|--depth=",
    operands="text*",
    then=_cargo,
    examples={"cargo search serde --limit 1": "remote-read"},
)
command(
    "cargo package",
    Kind.RUN_CHECKS,
    options=f"{_PACKAGES} {_FEATURES} -l|--list --allow-dirty --no-verify --no-metadata",
    then=_cargo,
    examples={"cargo package --list": "run-checks"},
)
command(
    "cargo publish|yank|owner|login|logout",
    Kind.REMOTE_WRITE,
    options=f"{_PACKAGES} {_FEATURES} --allow-dirty --no-verify --registry= --version= --undo -n|--dry-run>remote-read",
    operands="text*",
    then=_cargo,
    examples={"cargo publish": "remote-write"},
)
command("cargo nextest")
command(
    "cargo nextest run|r|list",
    Kind.RUN_CHECKS,
    options=_NEXTEST,
    operands="own*",
    then=_run,
    examples={"cargo nextest run -E 'test(a)' --no-fail-fast": "run-checks"},
)
command(
    "cargo llvm-cov",
    Kind.RUN_CHECKS,
    shared=f"{_NEXTEST} --json --lcov --cobertura --codecov --text --html --summary-only --no-report --no-clean "
    "--branch --doctests --show-missing-lines --output-path=write --output-dir=write --ignore-filename-regex= "
    "--open!process --fail-under-lines= --fail-under-functions= --fail-under-regions=",
    operands="own*",
    then=_run,
    examples={"cargo llvm-cov --lcov --output-path a": "run-checks, write a"},
)
command(
    "cargo llvm-cov test|nextest|report|clean",
    Kind.RUN_CHECKS,
    operands="own*",
    then=_run,
    examples={"cargo llvm-cov nextest --html": "run-checks"},
)
command(
    "cargo llvm-cov run",
    Kind.RUN_PROJECT,
    operands="own*",
    then=_run,
    examples={"cargo llvm-cov run": "run-project"},
)
command(
    "cargo tarpaulin",
    Kind.RUN_CHECKS,
    options=f"{_TEST} -o|--out= --output-dir=write --engine= -t|--timeout= --skip-clean --ignore-tests --fail-under= "
    "--exclude-files=",
    operands="own*",
    then=_run,
    examples={"cargo tarpaulin --out Xml": "run-checks"},
)
command("cargo insta")
command(
    "cargo insta test|accept|pending-snapshots",
    Kind.RUN_CHECKS,
    options=f"{_TEST} --accept --accept-unseen --check --force-update-snapshots --test-runner= --snapshot= --as-json",
    operands="own*",
    then=_run,
    examples={"cargo insta test --accept": "run-checks"},
)
command("cargo deny", shared=f"{_FEATURES} --workspace -L|--log-level= -f|--format=")
command(
    "cargo deny check|list",
    Kind.REMOTE_READ,
    options="-c=read -A|--allow= -W|--warn= -D|--deny= -d|--disable-fetch -s|--show-stats --hide-inclusion-graph",
    operands="text*",
    then=_cargo,
    examples={"cargo deny check licenses": "remote-read"},
)
command(
    "cargo audit",
    Kind.REMOTE_READ,
    options="-D|--deny= -f|--file=read --ignore= --json -n|--no-fetch --stale",
    then=_cargo,
    examples={"cargo audit -D warnings": "remote-read", "cargo audit fix": "remote-read, unknown"},
)
command(
    "cargo machete|shear|sort",
    Kind.RUN_CHECKS,
    options="--with-metadata --fix -c|--check -w|--workspace -g|--grouped",
    operands="edit*",
    then=_cargo,
    examples={"cargo machete": "run-checks"},
)
command(
    "cargo expand|udeps|bloat|llvm-lines|semver-checks",
    Kind.RUN_CHECKS,
    options=f"{_BUILD} --ugly --crates -n= --baseline-rev= --baseline-version=",
    operands="text?",
    then=_cargo,
    examples={"cargo expand --lib a::b": "run-checks"},
)
command("cargo hack", shared="--each-feature --feature-powerset --no-dev-deps --depth= --skip= --exclude-features=")
command(
    "cargo hack build|check|test",
    Kind.RUN_CHECKS,
    options=_TEST,
    then=_cargo,
    examples={"cargo hack check --each-feature": "run-checks"},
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
    then=_as_cargo,
    examples={"cross build --target a": "process, run-checks"},
)
