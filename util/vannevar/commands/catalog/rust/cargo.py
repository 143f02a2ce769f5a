"""Cargo's own subcommands."""

from __future__ import annotations

import os
import re
import shlex

from vannevar.commands.catalog.shared.checks import rewrite
from vannevar.commands.catalog.shared.secret_words import following
from vannevar.commands.catalog.shared.toolchains import allow_only, starts_project, works_in
from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import Handler, OptionList, command
from vannevar.commands.engine.tasks import run_task
from vannevar.commands.manifests.documents import strings, table
from vannevar.commands.manifests.sources import read_document
from vannevar.host.trees import up_to
from vannevar.model.effects import Effect, Kind, Purpose
from vannevar.shell.values import shown

TOOLCHAIN = r"(stable|beta|nightly|\d+\.\d+(\.\d+)?)(-[\w-]+)?"
PACKAGES = "-p|--package= --workspace --all --exclude="
FEATURES = "-F|--features= --all-features --no-default-features --target="
BUILD = OptionList(
    flags=f"{PACKAGES} {FEATURES} --lib --bins --bin= --examples --example= --tests --test= --benches --bench= "
    "--all-targets -r|--release --profile= -j|--jobs= --keep-going --message-format= --timings=? "
    "--ignore-rust-version --future-incompat-report --unit-graph",
    options={"--target-dir": "output"},
)
TEST = OptionList(include=[BUILD], flags="--doc --no-run --no-fail-fast")
_FIX = "--allow-dirty --allow-staged --allow-no-vcs --broken-code"
# An alias may take any other name, such as `t`, `fmt` or `clippy`.
_BUILT_IN = frozenset(
    """add bench build check clean doc fetch fix generate-lockfile info install locate-project metadata package pkgid
    publish read-manifest remove report run rustc rustdoc search test tree update vendor verify-project""".split()
)
_SETTING = r"(profile\.[\w.-]+\.(debug|lto|opt-level|incremental)|term\.\w+|net\.offline|build\.jobs) *= *[\w\"']+"


def _follow_alias(call: Call, name: str) -> None:
    folders = (folder for place in call.places(".") for folder in up_to(place, "/"))
    paths = (f"{folder}/.cargo/{file}" for folder in folders for file in ("config", "config.toml"))
    for path in filter(call.exists, paths):
        alias = table(read_document(call, path, "toml", "check"), "alias").get(name)
        if words := alias.split() if isinstance(alias, str) else strings(alias):
            if words[0] != name:  # Cargo refuses one that leads to itself
                run_task(call, "check", [shlex.join(["cargo", *words])], call.match.rest)
            return


def common_options(call: Call) -> None:
    """What holds for every subcommand."""
    if call.match.subcommands and call.match.subcommands[0] not in _BUILT_IN:
        _follow_alias(call, call.match.subcommands[0])
    allow_only(call, "--config", _SETTING)
    allow_only(call, "-Z", r"unstable-options|build-std(-features)?(=[\w,-]+)?|(direct-)?minimal-versions")
    works_in(call, *call.values("--manifest-path"))
    is_formatting = call.match.subcommands == ["fmt"] and not call.has("--check") and "--check" not in call.operands
    if is_formatting or call.match.subcommands == ["fix"] or call.has("--fix"):
        rewrite(call, [os.path.dirname(manifest) or "." for manifest in call.values("--manifest-path")])


def _other_word(call: Call) -> None:
    first, *rest = call.operands or [""]
    if re.fullmatch(rf"\+{TOOLCHAIN}", first) and not call.match.given:
        call.output = call.run(["cargo", *rest], routine=True)
    elif first:
        call.unknown(f"has the unknown subcommand {shown(first)}", first)
        call.guess_paths(rest)


def passes_arguments(call: Call) -> None:
    common_options(call)
    if call.effect is Kind.RUN_PROJECT:
        starts_project(call, *call.values("--manifest-path"))
    names, arguments = call.around_dashes()
    call.guess_paths(arguments + names if call.effect is Kind.RUN_PROJECT else arguments)


def hands_to(program: str) -> Handler:
    def handler(call: Call) -> None:
        common_options(call)
        if call.operands:
            call.run([program, *call.operands], routine=True)

    return handler


def _clean(call: Call) -> None:
    common_options(call)
    chosen = call.values("--target-dir") or call.variable("CARGO_TARGET_DIR")
    manifest = call.value("--manifest-path") or call.nearest("Cargo.toml") or ""
    for folder in chosen or [os.path.join(os.path.dirname(manifest), "target")]:
        call.touch(Kind.LIST if call.has("-n") else Kind.DELETE, folder, TREE)


def _install(call: Call) -> None:
    common_options(call)
    if call.match.subcommands != ["install"] or call.operands:
        call.effect = Kind.INSTALL
    if call.match.subcommands == ["update"] and _updates_only_itself(call):
        call.record(Effect(Kind.INSTALL, call.origin, purpose=Purpose.DECLARED))
        call.effect = None


def _updates_only_itself(call: Call) -> bool:
    """That puts the project's new version into the lock file, and keeps every other."""
    from vannevar.commands.purposes import are_the_projects  # a check never needs it

    only_selects = call.origin.options <= {"-p", "--package", "-w", "--workspace", "--offline", "-q", "--quiet"}
    if not only_selects or not are_the_projects(call, ["Cargo.toml"]):
        return False
    packages = [*call.operands, *call.values("--package")]
    own = re.findall(r'(?m)^\[package\]\s+name *= *"([\w-]+)"', call.file_text("Cargo.toml") or "")
    return set(packages) <= set(own) if packages else call.has("-w", "--workspace")


def _create(call: Call) -> None:
    for folder in call.operands or ["."]:
        call.use("write", folder)
        has_git = call.exists(f"{folder}/.git") if call.value("--vcs") is None else call.value("--vcs") != "none"
        if has_git and call.exists(f"{folder}/.gitignore"):
            call.use("write", f"{folder}/.gitignore")


command(
    "cargo",
    Kind.MACHINE_READ,
    flags="-V|--version --list --explain=",
    options={"-C": "folder"},
    shared=OptionList(
        flags="-v|--verbose -q|--quiet --color= --locked --offline --frozen -h",
        options={
            "--config": "own",
            "-Z": "own",
            "--manifest-path": "own",
        },
    ),
    operands="own*",
    options_first=True,
    help="--help --version -h -V",
    subcommand_help="--help -h",
    then=_other_word,
    examples={
        "cargo -V": "machine-read",
        "cargo +nightly check": "machine-read, run-checks",
        "cargo +./toolchain check": "machine-read, unknown",
    },
)
command(
    "cargo build|b|check|c|doc|d|rustdoc|fix",
    Kind.RUN_CHECKS,
    include=[BUILD],
    flags=f"{_FIX} --edition --edition-idioms --no-deps --document-private-items",
    options={"--open": "adds process"},
    then=common_options,
    examples={
        "cargo build --release -p a --target-dir out": "run-checks, write out",
        "cargo check --config build.rustc-wrapper=\\'x\\'": "run-checks, unknown",
    },
)
command(
    "cargo test|t|bench",
    Kind.RUN_CHECKS,
    include=[TEST],
    operands="own*",
    then=passes_arguments,
    examples={"cargo test --lib a::b -- --nocapture --test-threads=1": "run-checks"},
)
command(
    "cargo run|r",
    Kind.RUN_PROJECT,
    include=[BUILD],
    operands="own*",
    options_first=True,
    then=passes_arguments,
    examples={"cargo run --bin a -- -x": "run-project"},
)
command(
    "cargo clippy|rustc",
    Kind.RUN_CHECKS,
    include=[BUILD],
    flags=f"{_FIX} --fix --no-deps --explain= --crate-type= -V|--version",
    operands="own*",
    then=hands_to("clippy-driver"),
    examples={"cargo clippy -- -D warnings": "run-checks", "cargo rustc -- -C linker=x": "run-checks, unknown"},
)
command(
    "cargo fmt",
    Kind.RUN_CHECKS,
    flags="-p|--package= --all --check --message-format= --version",
    operands="own*",
    then=hands_to("rustfmt"),
    examples={
        "cargo fmt --all -- --check": "run-checks",
        "cargo fmt -- a.rs": "run-checks, write ., read a.rs, write a.rs",
    },
)
command(
    "cargo tree|metadata|pkgid|locate-project|verify-project|read-manifest",
    Kind.RUN_CHECKS,
    flags=f"{PACKAGES} {FEATURES} -i|--invert -e|--edges= -d|--duplicates --depth= --prune= --prefix= --no-dedupe "
    "--charset= -f|--format= --format-version= --no-deps --filter-platform= --message-format=",
    operands="text*",
    then=common_options,
    examples={"cargo tree -i serde --depth 1": "run-checks"},
)
command(
    "cargo clean",
    flags="-p|--package= -r|--release --profile= --target= --doc -n|--dry-run",
    options={"--target-dir": "own"},
    then=_clean,
    examples={"cargo clean": "delete target", "cargo clean --target-dir src": "delete src/**"},
)
command(
    "cargo new|init",
    flags="--bin --lib --name= --edition= --vcs=",
    operands="own?",
    then=_create,
    examples={"cargo new --lib a": "write a"},
)
command("cargo version|help", Kind.MACHINE_READ, operands="text?")
command(
    "cargo add|remove|rm|update|upgrade|fetch|generate-lockfile|install|uninstall|binstall",
    Kind.INSTALL,
    flags=f"{PACKAGES} {FEATURES} --dev --build --optional --rename= --git= --branch= --tag= --rev= --registry= "
    "--precise= --recursive -w -n|--dry-run -f|--force --version= --bin= --debug -y",
    options={
        "--path": "list",
        "--root": "write",
        "--list": "becomes machine-read",
    },
    operands="text*",
    then=_install,
    examples={"cargo add serde -F derive": "install", "cargo install --list": "machine-read"},
)
command(
    "cargo vendor",
    Kind.INSTALL,
    flags="--no-delete --versioned-dirs",
    operands="delete?",
    then=common_options,
    examples={"cargo vendor": "install"},
)
command(
    "cargo search|info|outdated",
    Kind.REMOTE_READ,
    flags=f"{PACKAGES} --limit= --registry= -R|--root-deps-only -d|--depth=",
    operands="text*",
    then=common_options,
    examples={"cargo search serde --limit 1": "remote-read"},
)
command(
    "cargo package",
    Kind.RUN_CHECKS,
    flags=f"{PACKAGES} {FEATURES} -l|--list --allow-dirty --no-verify --no-metadata",
    then=common_options,
    examples={"cargo package --list": "run-checks"},
)
command(
    "cargo publish|yank|owner|login|logout",
    Kind.REMOTE_WRITE,
    flags=f"{PACKAGES} {FEATURES} --allow-dirty --no-verify --registry= --version= --undo",
    options={
        "-n|--dry-run": "becomes remote-read",
        "--token": "secret",
    },
    operands="text*",
    then=common_options,
    secrets=[following("login")],
    examples={"cargo publish": "remote-write, discard"},
)
command(
    "cargo report",
    Kind.RUN_CHECKS,
    flags="--id= -p|--package=",
    operands="text?",
    then=common_options,
    examples={"cargo report future-incompatibilities": "run-checks"},
)
