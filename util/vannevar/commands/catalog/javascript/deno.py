"""Deno."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase

from vannevar.commands.catalog.javascript.runtimes import run_file
from vannevar.commands.catalog.shared.checks import fixes, formats, installs, shows_changes, widens
from vannevar.commands.catalog.shared.packages import (
    nearest_package,
    run_script,
)
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.tasks import run_recipes
from vannevar.commands.languages import run_inline
from vannevar.commands.manifests.documents import strings, table
from vannevar.commands.manifests.recipes import Recipe
from vannevar.commands.manifests.sources import read_document
from vannevar.model.effects import Kind


def _note_urls(call: Call) -> None:
    if any(re.match(r"[a-z]+:", word, re.IGNORECASE) for word in call.operands):
        call.does(Kind.INSTALL, "loads code from a URL")


def _read_default_env_file(call: Call) -> None:
    if call.has("--env-file") and "--env-file" in call.match.words:
        call.use("read", ".env", option=("--env-file",))


def _check(call: Call) -> None:
    _note_urls(call)
    _read_default_env_file(call)
    if call.match.subcommands == ["doc"] and call.operands:
        # Its options end at the first operand, and every file in a folder is a module to it.
        targets = [*call.operands, *call.match.late_values]
        call.use("target", *call.match.late_values)
        widens(call, patterns=False, targets=targets)


def _console(call: Call) -> None:
    if not call.has("-v", "-V"):
        call.unknown("runs what it is fed, with every permission")


def _deno_task(call: Call) -> None:
    if not call.operands:
        call.effect = Kind.MACHINE_READ
        return
    name, *arguments = call.operands
    _read_default_env_file(call)
    path = call.value("--config") or call.nearest("deno.json", "deno.jsonc")
    tasks = table(read_document(call, path, "json", name), "tasks")

    def find(needed: str) -> Recipe | None:
        if "*" in needed:
            return Recipe(needs=tuple(other for other in tasks if "*" not in other and fnmatchcase(other, needed)))
        entry = tasks.get(needed)
        if entry is None:  # Deno also takes the scripts of package.json
            scripts = [package.scripts[needed] for package in nearest_package(call) if needed in package.scripts]
            return Recipe(tuple(scripts), folder=os.path.dirname(path or ""))
        bodies, needs = strings(table(entry).get("command", entry)), strings(table(entry).get("dependencies"))
        folder = "" if call.has("--cwd") else os.path.dirname(path or "")
        return Recipe(tuple(bodies), tuple(needs), folder, is_whole=True, takes="appended")

    if name in tasks or "*" in name:
        run_recipes(call, name, find, arguments)
    else:
        run_script(call, nearest_package(call, name), name, arguments)


command(
    "deno",
    flags="-v|-V",
    shared=OptionList(
        flags="-q|--quiet --no-config --no-lock --frozen=? --cached-only --no-remote --no-check=? --unstable* "
        "-A|--allow-all --allow-* --deny-* -R -W -N -E -S --no-prompt --watch=? --node-modules-dir=?",
        options={
            "-c|--config": "code",
            "--import-map": "code",
            "--env-file": "read?",
            "-r|--reload": "text?, adds install",
        },
    ),
    help="--help --version -h -V",
    subcommand_help="--help -h",
    then=_console,
    examples={"deno -q": "unknown"},
)
command(
    "deno run|serve",
    operands="own*",
    options_first=True,
    then=lambda call: run_file(call, call.operands),
    examples={"deno run -A a.ts": "run-project, read a.ts"},
)
command(
    "deno eval",
    flags="-p|--print --ext=",
    operands="own*",
    options_first=True,
    then=lambda call: run_inline(call, call.operands[:1], "JavaScript", prints_its_value=call.has("--print")),
    examples={"deno eval 'f()'": "unknown", "deno eval -p 'Deno.env.toObject()'": "secret-read, unknown"},
)
command(
    "deno test|check|bench|doc|info|coverage",
    Kind.RUN_CHECKS,
    flags="--filter= --fail-fast=? --parallel --shuffle=? --doc --no-run --all --trace-leaks --permit-no-files "
    "--reporter= --ignore=? --json --lint --lcov --hide-stacktraces --seed= --ext= --check=? --check-js --doc-only "
    "--detailed --include=? --exclude=? --private --sanitize-ops --sanitize-resources --coverage-raw-data-only "
    "-P|--permission-set=?",
    options={
        "--coverage": "delete?",
        "--junit-path": "write",
        "--output": "write",
    },
    operands="target*",
    then=_check,
    examples={
        "deno test --allow-net tests": "run-checks, read tests",
        "deno test --coverage=src": "run-checks, delete src",
        "deno test --env-file": "run-checks, read .env",
        "deno test npm:a": "run-checks, read npm:a, install",
    },
)
command(
    "deno lint",
    Kind.RUN_CHECKS,
    flags="--fix --json --compact --ignore=? --rules-exclude=? --rules-include=? --rules --rules-tags=? "
    "--permit-no-files",
    operands="target*",
    then=fixes("--fix"),
    examples={"deno lint --fix a": "run-checks, read a, write a"},
)
command(
    "deno fmt",
    Kind.RUN_CHECKS,
    flags="--check --ignore=? --ext= --line-width= --indent-width= --single-quote=? --use-tabs=? --no-semicolons=? "
    "--prose-wrap= --permit-no-files --fail-fast",
    operands="target*",
    then=[formats("--check"), shows_changes(["--check"], "*.json *.yaml *.yml", "unignored")],
    examples={"deno fmt": "run-checks, write ."},
)
command(
    "deno task",
    options={"--cwd": "folder"},
    operands="own*",
    options_first=True,
    then=_deno_task,
    examples={"deno task test": "run-checks"},
)
command(
    "deno install|i|add|remove|uninstall|cache|upgrade|update|init",
    Kind.INSTALL,
    flags="-g|--global -D|--dev",
    operands="text*",
    then=installs,
    examples={"deno install": "install"},
)
command("deno publish|deploy", Kind.REMOTE_WRITE, flags="--dry-run", operands="text*")
