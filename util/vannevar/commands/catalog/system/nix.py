"""Nix and its formatters and linters."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.checks import fixes, formats
from vannevar.commands.catalog.shared.toolchains import passes_operands
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

_CLASSIC = OptionList(
    flags="-A|--attr= -j|--max-jobs= --cores= -k|--keep-going -Q|--no-build-output --quiet --show-trace",
    options={
        "--argstr": "text text",
        "-E|--expr": "adds unknown",
    },
)


def _flakes(call: Call, references: list[str]) -> None:
    """A flake that is not given as a path is downloaded."""
    for reference in references:
        place = re.split("[#?]", reference.removeprefix("path:"))[0] or "."
        if place.startswith((".", "/")) or not is_known(place):
            call.use("read", place)
        else:
            call.does(Kind.INSTALL)


def _expressions(call: Call, sources: list[str]) -> None:
    """One that is given as `<nixpkgs>`, a channel or a URL is not the project's."""
    for source in sources:
        if re.match(r"<|\w+:", source):
            call.does(Kind.INSTALL)
        else:
            call.use("code", source)


def _shell(call: Call) -> None:
    if not call.has("-p"):
        _expressions(call, call.operands)
    if not call.has("--run"):
        call.unknown("starts a shell")
    for program in call.values("--run"):
        call.output = call.run_shell(program)


def _evaluate(call: Call) -> None:
    if call.has("--file"):  # the operands are then its attributes
        _expressions(call, call.values("--file"))
        if call.match.subcommands == ["eval"]:
            call.effect = Kind.RUN_PROJECT  # as `nix-instantiate --eval`, it may print any file
    else:
        _flakes(call, call.operands)
    if call.has("--impure", "--file") and call.has("--apply"):
        call.use("program", *call.values("--apply"), option=("--apply",))


def _develop(call: Call) -> None:
    _flakes(call, call.operands)
    if call.values("-c"):
        call.output = call.run(call.values("-c"))
    else:
        call.unknown("starts a shell")


def _run(call: Call) -> None:
    flakes, arguments = call.around_dashes()
    _flakes(call, flakes[:1])
    call.guess_paths(flakes[1:] + arguments)


def _format(call: Call) -> None:
    passes_operands(call)
    call.use("edit", *(word for word in call.operands if not word.startswith("-")))


def _instantiate(call: Call) -> None:
    if not call.has("--parse"):
        call.effect = Kind.RUN_PROJECT


command(
    "nix",
    shared=OptionList(
        flags="-L|--print-build-logs -v|--verbose --quiet --show-trace --offline --impure --json --no-warn-dirty "
        "--no-write-lock-file --no-update-lock-file --extra-experimental-features= --experimental-features= "
        "--system= -j|--max-jobs= --cores= -k|--keep-going --log-format= --no-eval-cache",
        options={"--expr": "program"},
    ),
    help="--help --version",
    subcommand_help="--help",
)
command(
    "nix build|eval|log|path-info|why-depends",
    Kind.RUN_CHECKS,
    flags="--no-link --print-out-paths --dry-run --rebuild --raw -r|--recursive -S|--closure-size -s|--size "
    "-h|--human-readable",
    options={
        "-o|--out-link": "write",
        "--apply": "own",
        "-f|--file": "own",
    },
    operands="own*",
    then=_evaluate,
    examples={"nix build .#a --no-link": "run-checks, read .", "nix build nixpkgs#a": "run-checks, install"},
)
command("nix derivation")
command(
    "nix derivation show",
    Kind.RUN_CHECKS,
    operands="own*",
    then=_evaluate,
    examples={"nix derivation show": "run-checks"},
)
command("nix flake")
command(
    "nix flake check|show|metadata|info",
    Kind.RUN_CHECKS,
    flags="--no-build --all-systems --legacy",
    operands="own?",
    then=_evaluate,
    examples={"nix flake check --no-build": "run-checks"},
)
command("nix flake update|lock", Kind.INSTALL, flags="--update-input=", operands="maybe-path*")
command(
    "nix fmt",
    Kind.RUN_CHECKS,
    operands="own*",
    then=_format,
    examples={"nix fmt -- a": "run-checks, read a, write a"},
)
command(
    "nix develop|shell",
    Kind.RUN_CHECKS,
    options={"-c|--command": "rest"},
    operands="own*",
    then=_develop,
    examples={"nix develop -c rm a": "run-checks, delete a"},
)
command("nix run", Kind.RUN_PROJECT, operands="own*", then=_run, examples={"nix run .#a": "run-project, read ."})
command("nix search", Kind.REMOTE_READ, operands="text*")
command(
    "nix-instantiate",
    Kind.RUN_CHECKS,
    flags="--parse --eval --strict --json --show-trace -A|--attr=",
    options={"-E|--expr": "adds unknown"},
    operands="read*",
    help="--help --version",
    then=_instantiate,
    examples={"nix-instantiate --parse a.nix": "run-checks, read a.nix"},
)
command(
    "nix-build",
    Kind.RUN_CHECKS,
    include=[_CLASSIC],
    flags="--no-out-link --dry-run",
    options={"-o|--out-link": "write"},
    operands="own*",
    help="--help --version",
    then=lambda call: _expressions(call, call.operands),
    examples={"nix-build -A a": "run-checks", "nix-build '<nixpkgs>' -A a": "run-checks, install"},
)
command(
    "nix-shell",
    Kind.RUN_CHECKS,
    include=[_CLASSIC],
    flags="--pure",
    options={
        "--run": "own",
        "-p|--packages": "adds install",
    },
    operands="own*",
    help="--help --version",
    then=_shell,
    examples={"nix-shell --run 'rm a'": "run-checks, delete a", "nix-shell -p a": "run-checks, install, unknown"},
)
command(
    "nixos-rebuild|darwin-rebuild|home-manager",
    shared=OptionList(
        flags="--show-trace -L|--print-build-logs --impure",
        options={"--flake": "own"},
    ),
    help="--help --version",
)
command(
    "nixos-rebuild build|dry-build",
    Kind.RUN_CHECKS,
    then=lambda call: _flakes(call, call.values("--flake") or ["/etc/nixos"]),
    examples={"nixos-rebuild build --flake .#a": "run-checks, read ."},
)
command("nixos-rebuild switch|boot|test", Kind.INSTALL, examples={"home-manager switch": "install"})
command(
    "nixfmt|nixpkgs-fmt|alejandra",
    Kind.RUN_CHECKS,
    flags="-c|--check -q|--quiet -s|--strict -v|--verify -w|--width= -e|--exclude=",
    operands="target*",
    help="--help --version",
    then=formats("--check"),
    examples={"nixfmt a.nix": "run-checks, read a.nix, write a.nix"},
)
command(
    "statix",
    shared=OptionList(
        flags="-i|--ignore= -o|--format= -u|--unrestricted",
        options={"-c|--config": "read"},
    ),
    help="--help --version",
)
command("statix check", Kind.RUN_CHECKS, operands="read?", examples={"statix check .": "run-checks, read ."})
command("statix fix", Kind.RUN_CHECKS, flags="-d|--dry-run", operands="edit?")
command(
    "deadnix",
    Kind.RUN_CHECKS,
    flags="-e|--edit -f|--fail -q|--quiet -l|--no-lambda-arg -L|--no-lambda-pattern-names -_|--no-underscore",
    operands="target*",
    help="--help --version",
    then=fixes("-e"),
    examples={"deadnix -f .": "run-checks, read ."},
)
