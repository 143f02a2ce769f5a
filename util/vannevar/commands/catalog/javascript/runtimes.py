"""Node.js, Bun, Deno and the launchers that run TypeScript."""

from __future__ import annotations

import os
import re

from vannevar.commands.catalog.shared import toolchains as _toolchains
from vannevar.commands.catalog.shared.checks import fixes, formats, group, installs
from vannevar.commands.catalog.shared.packages import (
    Package,
    install_packages,
    members,
    nearest_package,
    run_script,
    run_script_or_program,
)
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.commands.engine.tasks import manifest_text, run_recipes
from vannevar.commands.manifests.documents import read_json, strings, table
from vannevar.commands.manifests.recipes import Recipe
from vannevar.model.effects import Kind
from vannevar.shell.values import shown

_PROPERTIES = r"""(?:\??\.[A-Za-z_]\w*|\[(?:'[\w@/:.-]+'|"[\w@/:.-]+")\])*"""
_FACT = (
    rf"""(?:require\((?P<quote>['"])(?P<path>\.\.?/[\w@./-]+\.json|(?:@[\w-]+/)?\w[\w.-]*/package\.json)(?P=quote)\){_PROPERTIES}"""
    r"|process\.(?:version|versions(?:\.\w+)?|platform|arch|execPath))"
)
# One value, printed. No part of it is called, and a JSON file holds no code.
_VIEWS = (_FACT, rf"Object\.keys\({_FACT}\)(?:\.length)?", rf"JSON\.stringify\({_FACT}(?:, *null, *\d)?\)")
_PRINTED_FACTS = [rf"\s*{shape}\s*;?\s*" for view in _VIEWS for shape in (view, rf"console\.log\({view}\)")]
_SOURCE_FILE = re.compile(r".*\.[cm]?[jt]sx?")
_TOOL_FILE = re.compile(r"(?:\./)?node_modules/(?:\.bin/([\w-]+)|[\w-]+/bin/(tsc|jest|eslint|mocha)(?:\.js)?)")
_NODE = (
    "-v>machine-read -e|--eval=own -p|--print=own -c|--check --test --run=own -r|--require=code --import=code "
    "--loader|--experimental-loader=code --env-file=read --env-file-if-exists=read -C|--conditions= --input-type= "
    "--no-warnings --no-deprecation --disable-warning= --trace-warnings --trace-deprecation --trace-uncaught "
    "--throw-deprecation --enable-source-maps --expose-gc --max-old-space-size=? --max_old_space_size=? "
    "--stack-size=? --unhandled-rejections= --experimental-vm-modules --[no-]experimental-strip-types "
    "--experimental-transform-types --experimental-sqlite --experimental-specifier-resolution= "
    "--experimental-test-coverage --experimental-require-module --experimental-test-module-mocks --test-name-pattern= "
    "--test-skip-pattern= --test-only --test-concurrency= --test-timeout= --test-shard= --test-force-exit "
    "--test-isolation= --test-update-snapshots --test-reporter=code --test-reporter-destination=write "
    "--test-coverage-include= --test-coverage-exclude= --test-coverage-lines= --test-coverage-branches= "
    "--test-coverage-functions= --watch --inspect=?!process --inspect-brk=?!process"
)
_BUN = (
    "--cwd=folder -b|--bun --silent -F|--filter=own --workspaces --if-present --elide-lines= --smol --no-install "
    "--env-file=read --no-env-file -r|--preload=code --watch --hot --port= --conditions="
)


def _inline(call: Call, programs: list[str]) -> None:
    for program in programs:
        fact = next(filter(None, (re.fullmatch(shape, program) for shape in _PRINTED_FACTS)), None)
        path = fact and fact["path"]
        if path and not path.startswith("."):
            path = call.nearest(f"node_modules/{path}") or f"node_modules/{path}"
        # Failing an exact match, require() tries other endings, and it goes by the ending of a link's target.
        if not fact or (path and not _is_json_file(call, path)):
            _toolchains.run_inline(call, [program])
        elif path:
            call.touch(Kind.READ, path)
        else:
            call.effect = Kind.MACHINE_READ


def _is_json_file(call: Call, path: str) -> bool:
    return call.exists(path) and not call.is_folder(path) and all(p.endswith(".json") for p in call.places(path))


def _run_file(call: Call, words: list[str]) -> None:
    if words and (tool := _TOOL_FILE.fullmatch(words[0])) and call.exists(words[0]):
        call.use("code", words[0])
        call.run([tool[1] or tool[2], *words[1:]], routine=True)
    else:
        _toolchains.run_script(call, words)


def _node(call: Call) -> None:
    programs = call.values("-e", "-p")
    if call.effect:
        return
    if programs:
        _inline(call, programs)
        _note_preloads(call)
    elif script := call.value("--run"):
        run_script(call, nearest_package(call, script), script, call.operands)
    elif call.has("--test"):
        call.effect = Kind.RUN_CHECKS
        call.use("target", *call.operands)
        call.guess_paths((word for word in call.operands if word.startswith("-")), always=True)
    elif call.has("--check"):
        call.effect = Kind.RUN_CHECKS
        call.use("read", *call.operands)
        _note_preloads(call)
    else:
        _run_file(call, call.operands[call.name == "tsx" and call.operands[:1] == ["watch"] :])


def _note_preloads(call: Call) -> None:
    """A preloaded file is a program like any other, and only a test run excuses it."""
    for path in call.values("--require", "--import", "--loader", "--preload"):
        call.does(Kind.RUN_PROJECT, f"runs {shown(path)}")


def _bun(call: Call) -> None:
    words = call.operands
    _note_preloads(call)
    if programs := call.values("-e", "-p"):
        _inline(call, programs)
    elif not words:
        call.effect = Kind.MACHINE_READ
    elif words[0].endswith(".sh"):
        call.run(["bash", *words], routine=True)
    elif words[0] == "-" or "/" in words[0] or _SOURCE_FILE.fullmatch(words[0]) or _names_a_module(call, words[0]):
        _run_file(call, words)
    else:
        run_script_or_program(call, _bun_members(call, words[0]), words)


def _names_a_module(call: Call, name: str) -> bool:
    """Without a script of that name, `bun run check` runs check.ts."""
    is_there = any(call.exists(f"{name}.{ending}") for ending in ("ts", "tsx", "js", "jsx", "mjs", "cjs", "mts"))
    return is_there and not any(name in package.scripts for package in nearest_package(call))


def _bun_members(call: Call, script: str) -> list[Package] | None:
    return members(call, call.values("--filter"), script) if call.has("--filter", "--workspaces") else None


def _maybe_script(call: Call) -> None:
    """After an option, as in `bun --cwd web test`, Bun may take its own subcommand for a script's name."""
    name = call.match.subcommands[0]
    if call.origin.argv[1] != name:
        run_script(call, _bun_members(call, name) or nearest_package(call, name), name, call.operands)


def _bun_x(call: Call) -> None:
    call.run(["bunx", *call.operands], routine=True)


def _note_urls(call: Call) -> None:
    if any(re.match(r"[a-z]+:", word, re.IGNORECASE) for word in call.operands):
        call.does(Kind.INSTALL, "loads code from a URL")


def _deno_task(call: Call) -> None:
    if not call.operands:
        call.effect = Kind.MACHINE_READ
        return
    name, *arguments = call.operands
    path = call.value("--config") or call.nearest("deno.json", "deno.jsonc")
    tasks = table(read_json(manifest_text(call, path, name)), "tasks")

    def find(needed: str) -> Recipe | None:
        entry = tasks.get(needed)
        bodies, needs = strings(table(entry).get("command", entry)), strings(table(entry).get("dependencies"))
        folder = "" if call.has("--cwd") else os.path.dirname(path or "")
        return Recipe(tuple(bodies), tuple(needs), folder, is_whole=True, takes="appended") if entry else None

    if name in tasks:
        run_recipes(call, name, find, arguments)
    else:
        run_script(call, nearest_package(call, name), name, arguments)


command(
    "node|nodejs|tsx",
    options=f"{_NODE} --tsconfig=read --no-cache",
    operands="own*",
    options_first=True,
    then=_node,
    examples={
        "node a.js --check": "run-project, read a.js",
        "node --check a.js": "run-checks, read a.js",
        "node --check -r ./b.js a.js": "run-checks, read a.js, read b.js, run-project",
        "tsx --test tests": "run-checks, read tests",
        "node --run lint": "run-checks, read src",
        "node -p \"require('./package.json').version\"": "read package.json",
        "node -p \"Object.keys(require('./package.json').scripts)\"": "read package.json",
        "node -e 'console.log(process.versions.node)'": "machine-read",
        "node -p \"require('./missing.json')\"": "unknown",
        "node -p \"require('./package.json').constructor.constructor('1')()\"": "unknown",
        "node node_modules/.bin/jest --ci": "read node_modules/.bin/jest, run-checks",
        "node -v": "machine-read",
    },
)
command(
    "ts-node|ts-node-esm|vite-node|jiti|esno|babel-node|nodemon|zx",
    options="-v>machine-read -T|--transpile-only|--transpileOnly --esm --files --swc -P|--project=read "
    "-r|--require=code -e|--eval=program -x|--exec=program",
    operands="own*",
    options_first=True,
    then=lambda call: None if call.effect else _run_file(call, call.operands),
    examples={"ts-node -T a.ts": "run-project, read a.ts"},
)
command(
    "bun",
    options="-v|--revision -e|--eval=rest -p|--print=rest",
    shared=_BUN,
    operands="own*",
    options_first=True,
    then=_bun,
    examples={"bun lint": "run-checks, read src", "bun a.ts": "run-project, read a.ts", "bun -e 'f()'": "unknown"},
)
command(
    "bun run",
    operands="own*",
    options_first=True,
    then=_bun,
    examples={"bun run tsc --noEmit": "run-checks", "bun run dev": "run-project", "bun run test:unit": "run-checks"},
)
command(
    "bun test",
    Kind.RUN_CHECKS,
    options="-t|--test-name-pattern|--grep= --timeout= -u|--update-snapshots --rerun-each= --retry= --only --todo "
    "--bail=? --coverage --coverage-reporter= --coverage-dir=write --reporter= --reporter-outfile=write --dots "
    "--verbose --only-failures --concurrent --max-concurrency= --randomize --seed= --pass-with-no-tests --parallel=? "
    "--isolate --shard= --changed=? --path-ignore-patterns= --no-color --no-isolate --no-orphans --no-coverage",
    operands="target*",
    then=_maybe_script,
    examples={"bun test tests -t a --bail": "run-checks, read tests"},
)
command(
    "bun build",
    Kind.RUN_CHECKS,
    options="--outdir=write --outfile=write --target= --format= --compile --bytecode --minify --minify-syntax "
    "--minify-whitespace --minify-identifiers --splitting --sourcemap=? -e|--external= --packages= --define= "
    "--root=list --entry-naming=write --no-bundle --production --banner= --footer= --keep-names --drop= --public-path= "
    "--no-clear-screen",
    operands="target*",
    then=_maybe_script,
    examples={"bun build a.ts --outdir build": "run-checks, read a.ts, write build"},
)
command(
    "bun x",
    options="-p|--package=!install",
    operands="own*",
    options_first=True,
    then=_bun_x,
    examples={"bun x tsc": "run-checks"},
)
group(
    "bun install|i|ci|add|a|remove|rm|uninstall|update|link|unlink|patch|patch-commit|create|c|init|upgrade",
    Kind.INSTALL,
    "-d|-D|--dev -g|--global -E|--exact -f|--force -p|--production -y --optional --peer --frozen-lockfile --latest "
    "--no-save --ignore-scripts --dry-run",
    install_packages,
)
group("bun outdated|audit|info", Kind.REMOTE_READ, "--json")
group("bun publish", Kind.REMOTE_WRITE, "--access= --tag= --dry-run")
group("bun why|list|help", Kind.MACHINE_READ, "--all --top --depth=")
group("bun exec|repl|feedback|discord", Kind.UNKNOWN)
command("bun pm")
group("bun pm ls|bin|hash|untrusted|why", Kind.MACHINE_READ, "-g --all")
group("bun pm view|whoami", Kind.REMOTE_READ, "--json")

command(
    "deno",
    options="-v|-V",
    shared="-q|--quiet -c|--config=code --no-config --import-map=code --no-lock --frozen=? --cached-only --no-remote "
    "--no-check=? --unstable* -A|--allow-all --allow-* --deny-* -R -W -N -E -S --no-prompt --env-file=?read --watch=? "
    "--node-modules-dir=? -r|--reload=?!install",
)
command(
    "deno run|serve",
    operands="own*",
    options_first=True,
    then=lambda call: _run_file(call, call.operands),
    examples={"deno run -A a.ts": "run-project, read a.ts"},
)
command(
    "deno test|check|bench|doc|info|coverage",
    Kind.RUN_CHECKS,
    options="--filter= --fail-fast=? --parallel --shuffle=? --doc --no-run --all --trace-leaks --permit-no-files "
    "--coverage=?delete --reporter= --junit-path=write --ignore=? --json --lint --lcov --output=write "
    "--hide-stacktraces --seed= --ext= --check=? --check-js --doc-only --detailed --include=? --exclude=? --private "
    "--sanitize-ops --sanitize-resources --coverage-raw-data-only -P|--permission-set=?",
    operands="target*",
    then=_note_urls,
    examples={
        "deno test --allow-net tests": "run-checks, read tests",
        "deno test --coverage=src": "run-checks, delete src",
        "deno test npm:a": "run-checks, read npm:a, install",
    },
)
command(
    "deno lint",
    Kind.RUN_CHECKS,
    options="--fix --json --compact --ignore=? --rules-exclude=? --rules-include=? --rules --rules-tags=? "
    "--permit-no-files",
    operands="target*",
    then=fixes("--fix"),
    examples={"deno lint --fix a": "run-checks, read a, write a"},
)
command(
    "deno fmt",
    Kind.RUN_CHECKS,
    options="--check --ignore=? --ext= --line-width= --indent-width= --single-quote=? --use-tabs=? --no-semicolons=? "
    "--prose-wrap= --permit-no-files --fail-fast",
    operands="target*",
    then=formats("--check"),
    examples={"deno fmt": "run-checks, write ."},
)
command(
    "deno task",
    options="--cwd=folder",
    operands="own*",
    options_first=True,
    then=_deno_task,
    examples={"deno task test": "run-checks"},
)
group("deno install|i|add|remove|uninstall|cache|upgrade|update|init", Kind.INSTALL, "-g|--global -D|--dev", installs)
group("deno publish|deploy", Kind.REMOTE_WRITE, "--dry-run")
