"""Secret managers. Those that start a command with secrets in its environment count as what they run."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands.catalog.shared.secret_words import assigned, of_inner_command
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.host.secrets import is_secret
from vannevar.shell.values import is_known, shown

_PRODUCTION = re.compile(r"(?<![a-z])(prod|prd|production|live)(?![a-z])", re.IGNORECASE)


def _chooses(call: Call, names: Sequence[str]) -> None:
    """Even a test can do harm with production's secrets."""
    for name in names:
        if _PRODUCTION.search(name) or not is_known(name):
            call.unknown(f"runs a command with the secrets of {shown(name)}", name)


def _loads(call: Call, paths: Sequence[str]) -> None:
    """Variables can change what runs. Only a secret file is out of the agent's reach, as writing one always asks."""
    _chooses(call, paths)
    call.use("list", *paths)
    for path in paths:
        if not is_known(path) or not is_secret(call.absolute(path)) or call.was_changed(path):
            call.unknown(f"takes variables from {shown(path)}", path)


def _run(call: Call, selectors: int = 0) -> None:
    """The first operands select the secrets, and the command follows `--`."""
    chosen, words = call.operands[:selectors], call.operands[selectors:]
    _chooses(call, [*chosen, *call.values("--config", "--env", "--project", "--path")])
    for text in call.values("--command"):
        call.run_shell(text)
    if not call.has("--command") and (not words or call.match.dashes != selectors):
        call.unknown("has no command after `--`")
    call.output = call.run(words)


def _run_with_files(call: Call) -> None:
    _loads(call, call.values("--env-file") or ([".env"] if call.name == "dotenvx" else []))
    _run(call)


def _run_with_selectors(call: Call) -> None:
    _run(call, call.match.dashes or 1)


def _sops(call: Call) -> None:
    for path, text in zip(call.operands[:1], call.operands[1:]):
        _chooses(call, [path])
        call.use("list", path)
        if call.was_changed(path):
            call.unknown(f"takes variables from {shown(path)}", path)
        call.output = call.run_shell(text)
    if len(call.operands) < 2:
        call.unknown("has no command")


def _unknown_alone(call: Call) -> None:
    call.unknown("has no subcommand that is known")


command(
    "doppler, infisical, op, dotenvx, aws-vault, chamber, sops",
    then=_unknown_alone,
    secrets=[assigned],
    examples={"doppler": "unknown", "op read a": "unknown, secret-read"},
)
command(
    "doppler run",
    flags="-p|--project= --silent --forward-signals --no-fallback --fallback-only --no-check-version --only-secrets=",
    options={
        "-c|--config": "own",
        "--command": "own",
        "-t|--token": "secret",
    },
    operands="own*",
    then=_run,
    secrets=[of_inner_command],
    examples={
        "doppler run -c dev -- cat a": "read a",
        "doppler run --command 'printenv'": "secret-read",
        "doppler run -c prd -- pytest": "unknown, run-checks",
    },
)
command(
    "infisical run",
    flags="--path= --projectId= --tags= --recursive --silent",
    options={
        "-e|--env": "own",
        "-c|--command": "own",
        "--token": "secret",
    },
    operands="own*",
    then=_run,
    secrets=[of_inner_command],
    examples={"infisical run --env=dev -- rm a": "delete a"},
)
command(
    "op run",
    flags="--account= --no-masking",
    options={"--env-file": "own"},
    operands="own*",
    then=_run_with_files,
    secrets=[of_inner_command],
    examples={"op run --env-file .env -- pytest": "list .env, run-checks", "op run pytest": "unknown, run-checks"},
)
command(
    "dotenvx run",
    flags="-q|--quiet --strict",
    options={"-f|--env-file": "own"},
    operands="own*",
    then=_run_with_files,
    secrets=[of_inner_command],
    examples={"dotenvx run -- cat a": "list .env, read a", "dotenvx run -f a -- true": "list a, unknown"},
)
command(
    "aws-vault exec, chamber exec",
    flags="-d|--duration= --region= -n|--no-session --pristine",
    operands="own*",
    then=_run_with_selectors,
    secrets=[of_inner_command],
    examples={"aws-vault exec dev -- cat a": "read a", "chamber exec a b -- env": "secret-read"},
)
command(
    "sops exec-env",
    flags="--pristine",
    operands="own own",
    then=_sops,
    secrets=[of_inner_command],
    examples={"sops exec-env a 'cat b'": "list a, read b"},
)
