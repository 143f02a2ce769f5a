"""Tools that run many package.json scripts at once."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase

from vannevar.commands.catalog.shared.checks import rewrite
from vannevar.commands.catalog.shared.handlers import after_word
from vannevar.commands.catalog.shared.packages import members, nearest_package, run_script, workspace_root
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.tasks import run_recipes, task
from vannevar.commands.manifests.documents import Table, items, table
from vannevar.commands.manifests.nx import NxTargets
from vannevar.commands.manifests.sources import Sources, read_document
from vannevar.model.effects import Kind
from vannevar.shell.values import shown


def _with_needs(pipeline: Table, name: str) -> list[str]:
    """A task, then those that `dependsOn` adds to it. `//#task` is the root package's."""
    names = [name]
    for current in names:
        for entry in (entry for key, entry in pipeline.items() if _script(key) == _script(current)):
            for need in items(table(entry).get("dependsOn")):
                needed = str(table(need).get("target", need)).lstrip("^")
                if needed not in names:
                    names.append(needed)
    return names


def _script(name: str) -> str:
    return name.rpartition("#")[2]


def _run_pipeline(call: Call, pipeline: Table, name: str, arguments: Sequence[str]) -> None:
    """The tasks that one needs run in other packages than those selected, so every member counts."""
    everyone, root = members(call, script=name), workspace_root(call, name)
    with task(call, _script(name), is_read=False):
        for current in reversed(_with_needs(pipeline, name)):
            script = _script(current)
            is_roots = f"//#{script}" in (current, *pipeline)
            packages = everyone + root if is_roots else everyone
            run_script(call, packages, script, arguments if current == name else ())


def _turbo(call: Call) -> None:
    names, arguments = call.around_dashes()
    if call.effect:
        return
    config = read_document(call, call.nearest("turbo.json", "turbo.jsonc"), "json")
    for name in after_word(names, "run"):
        _run_pipeline(call, table(config, "tasks") or table(config, "pipeline"), name, arguments)


def _nx(call: Call) -> None:
    words, arguments = call.around_dashes()
    if call.effect or not words:
        return
    listed = _nx_targets(call.match.rest)
    if words[0] in ("run-many", "affected"):
        names = listed
    elif words[0] == "run":
        names = [word.partition(":")[2] or word for word in words[1:2]] + listed
        arguments = words[2:] + arguments
    else:
        names, arguments = [words[0].removeprefix("affected:"), *listed], words[2:] + arguments
    pipeline = table(read_document(call, call.nearest("nx.json"), "json"), "targetDefaults")
    for name in names or [words[0]]:
        _run_pipeline(call, pipeline, name, arguments)
        targets = NxTargets(Sources(call, name), pipeline, words[1:2] if words[0] == name else [])
        if targets.recipe(name):
            run_recipes(call, name, targets.recipe)


def _nx_targets(words: Sequence[str]) -> list[str]:
    """`-t` takes every word up to the next option."""
    lists = re.findall(r" (?:-t|--targets?)[ =]?((?:(?! -).)*)", " " + " ".join(words), re.DOTALL)
    return " ".join(lists).replace(",", " ").split()


def _lerna(call: Call) -> None:
    if call.operands:
        name = call.operands[0]
        run_script(call, members(call, script=name), name, call.operands[1:])


def _matching_scripts(call: Call, pattern: str, separator: str = "") -> list[str]:
    """With a separator, a single `*` stops at it."""
    scripts = [name for package in nearest_package(call) for name in package.scripts]
    is_deep = not separator or "**" in pattern
    found = [
        name for name in scripts if fnmatchcase(name, pattern) and (is_deep or name.count(":") == pattern.count(":"))
    ]
    if re.search(r"[{(!]", pattern):
        call.does(Kind.RUN_PROJECT, f"runs the tasks that match {shown(pattern)}")
    return found or [pattern]


def _run_all(call: Call) -> None:
    patterns, arguments = call.around_dashes()
    for text in patterns:
        pattern, _, rest = text.partition(" ")
        for name in _matching_scripts(call, pattern, ":"):
            call.run_shell(f"npm run {shlex.quote(name)} {rest}", routine=True)
    call.guess_paths(arguments, always=True)


def _concurrently(call: Call) -> None:
    for text in call.operands:
        if shortcut := re.fullmatch(r"(npm|pnpm|yarn|bun):(\S+)(.*)", text, re.DOTALL):
            for name in _matching_scripts(call, re.sub(r"\(!.*\)", "", shortcut[2])):
                call.run_shell(f"{shortcut[1]} run {shlex.quote(name)}{shortcut[3]}")
        else:
            call.run_shell(text)


command(
    "turbo",
    flags="-F|--filter= --affected --force=? --no-cache --cache= --concurrency= --continue=? --parallel --only "
    "--output-logs= --log-order= --log-prefix= --ui= --summarize=? --env-mode= --[no-]daemon -v --[no-]color "
    "--no-update-notifier --remote-only=? --remote-cache-read-only=? --single-package --framework-inference=? "
    "--verbosity= --json",
    options={
        "--cache-dir": "write",
        "--cwd": "folder",
        "--dry|--dry-run": "text?, becomes machine-read",
        "--graph": "write?",
    },
    operands="own*",
    help="--help --version -h",
    subcommand_help="--help -h",
    then=_turbo,
    examples={"turbo run build test --filter=web": "run-checks", "turbo build deploy": "run-checks, run-project"},
)
command("turbo ls|info|bin", Kind.MACHINE_READ, flags="--affected -F|--filter= --output=", operands="text*")
command("turbo login|logout|link|unlink", Kind.REMOTE_WRITE, operands="text*")
command(
    "nx",
    flags="-p|--projects= --project= --exclude= --all --parallel=? --base= --head= --verbose -c|--configuration= "
    "--skip-nx-cache|--skipNxCache --nx-bail|--nxBail --output-style|--outputStyle= --uncommitted --untracked --prod "
    "--fix --coverage --ci --watch --no-cloud --no-tui --tui --testFile= --testPathPattern= --testPathPatterns= "
    "--testNamePattern= --passWithNoTests --runInBand --quiet --silent --run --max-warnings|--maxWarnings= "
    "--codeCoverage|--code-coverage --skip-remote-cache|--skipRemoteCache "
    "--exclude-task-dependencies|--excludeTaskDependencies --batch --files= --watchAll --no-watch --no-coverage "
    "--maxWorkers= --updateSnapshot --detectOpenHandles --forceExit --bail=?",
    options={"-t|--target|--targets": "own"},
    operands="own*",
    help="--help --version",
    subcommand_help="--help",
    then=_nx,
    examples={
        "nx test web": "run-checks",
        "nx run web:build:production": "run-checks",
        "nx run-many -t build test -p a b": "run-checks",
        "nx affected -t build deploy": "run-checks, run-project",
        "nx serve web": "run-project",
    },
)
command(
    "nx format|format:write",
    Kind.RUN_CHECKS,
    flags="--all --base= --head= --uncommitted --untracked --projects= --libs-and-apps --verbose",
    options={"--files": "own"},
    then=lambda call: rewrite(call, [file for files in call.values("--files") for file in files.split(",")]),
    examples={"nx format:write --files a,b": "run-checks, write a, write b"},
)
command("nx show|list|report", Kind.MACHINE_READ, flags="--json --affected --type= -t|--with-target=", operands="text*")
command("nx add|migrate|init", Kind.INSTALL, operands="text*")
command("nx release", Kind.REMOTE_WRITE, flags="--dry-run", operands="text*")
command(
    "lerna",
    shared=OptionList(
        flags="--scope= --ignore= --since=? --stream --parallel --concurrency= --no-bail --no-prefix --loglevel= "
        "--include-dependencies --include-dependents --no-private --skip-nx-cache"
    ),
    help="--help --version",
    subcommand_help="--help",
)
command("lerna run", operands="own*", then=_lerna, examples={"lerna run test --scope a": "run-checks"})
command("lerna list|ls|changed|info", Kind.MACHINE_READ, flags="--json -a|--all -l|--long", operands="text*")
command("lerna bootstrap|add|link", Kind.INSTALL, operands="text*")
command("lerna publish|version", Kind.REMOTE_WRITE, flags="-y|--yes", operands="text*")
command(
    "run-s|run-p|npm-run-all|npm-run-all2",
    flags="-s|--serial|--sequential -p|--parallel -c|--continue-on-error -l|--print-label -n|--print-name -r|--race "
    "--silent --aggregate-output --max-parallel=",
    operands="own*",
    help="--help --version",
    then=_run_all,
    examples={"run-s 'l*' build": "run-checks, read src", "run-p dev": "run-project"},
)
command(
    "concurrently|conc",
    flags="-n|--names= -c|--prefix-colors= -p|--prefix= -k|--kill-others --kill-others-on-fail -s|--success= "
    "-r|--raw -g|--group -m|--max-processes= --timings --no-color",
    operands="own*",
    help="--help --version",
    then=_concurrently,
    examples={"concurrently -k 'npm:t*' 'rm a'": "run-checks, delete a"},
)
