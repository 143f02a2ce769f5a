"""Node.js, Bun and the launchers that run TypeScript."""

from __future__ import annotations

import re

from vannevar.commands.catalog.javascript.managers import or_script
from vannevar.commands.catalog.shared import toolchains as _toolchains
from vannevar.commands.catalog.shared.handlers import after_word
from vannevar.commands.catalog.shared.packages import (
    Package,
    install_packages,
    members,
    nearest_package,
    run_script,
    run_script_or_program,
)
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.languages import run_inline, run_piped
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
_NODE = OptionList(
    flags="-c|--check --test -C|--conditions= --input-type= --no-warnings --no-deprecation --disable-warning= "
    "--trace-warnings --trace-deprecation --trace-uncaught --throw-deprecation --enable-source-maps --expose-gc "
    "--max-old-space-size=? --max_old_space_size=? --stack-size=? --unhandled-rejections= --experimental-vm-modules "
    "--[no-]experimental-strip-types --experimental-transform-types --experimental-sqlite "
    "--experimental-specifier-resolution= --experimental-test-coverage --experimental-require-module "
    "--experimental-test-module-mocks --test-name-pattern= --test-skip-pattern= --test-only --test-concurrency= "
    "--test-timeout= --test-shard= --test-force-exit --test-isolation= --test-update-snapshots "
    "--test-coverage-include= --test-coverage-exclude= --test-coverage-lines= --test-coverage-branches= "
    "--test-coverage-functions= --watch",
    options={
        "-v": "becomes machine-read",
        "-e|--eval": "own",
        "-p|--print": "own",
        "--run": "own",
        "-r|--require": "code",
        "--import": "code",
        "--loader|--experimental-loader": "code",
        "--env-file": "read",
        "--env-file-if-exists": "read",
        "--test-reporter": "code",
        "--test-reporter-destination": "write",
        "--inspect": "text?, adds process",
        "--inspect-brk": "text?, adds process",
    },
)
_BUN = OptionList(
    flags="-b|--bun --silent --workspaces --if-present --elide-lines= --smol --no-install --no-env-file --watch "
    "--hot --port= --conditions=",
    options={
        "--cwd": "folder",
        "-F|--filter": "own",
        "--env-file": "read",
        "-r|--preload": "code",
    },
)


def _inline(call: Call, programs: list[str]) -> None:
    for program in programs:
        fact = next(filter(None, (re.fullmatch(shape, program) for shape in _PRINTED_FACTS)), None)
        path = fact and fact["path"]
        if path and not path.startswith("."):
            path = call.nearest(f"node_modules/{path}") or f"node_modules/{path}"
        # Failing an exact match, require() tries other endings, and it goes by the ending of a link's target.
        if not fact or (path and not _is_json_file(call, path)):
            run_inline(call, [program], "JavaScript", prints_its_value=call.has("--print"))
        elif path:
            call.touch(Kind.READ, path)
        else:
            call.effect = Kind.MACHINE_READ


def _is_json_file(call: Call, path: str) -> bool:
    return call.exists(path) and not call.is_folder(path) and all(p.endswith(".json") for p in call.places(path))


def run_file(call: Call, words: list[str]) -> None:
    if words and (tool := _TOOL_FILE.fullmatch(words[0])) and call.exists(words[0]):
        call.use("code", words[0])
        call.run([tool[1] or tool[2], *words[1:]], routine=True)
    elif not run_piped(call, words, "JavaScript"):
        _toolchains.run_script(call, words)


def _launcher(call: Call) -> None:
    if call.has("--eval"):
        run_inline(call, call.values("--eval"), "JavaScript")
    elif not call.effect:
        run_file(call, call.operands)
    if call.name == "nodemon" and any(word.partition("=")[0] in ("-x", "--exec") for word in call.operands):
        call.does(Kind.UNKNOWN, "runs another command, as it takes options after the script too", ("-x", "--exec"))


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
        run_file(call, after_word(call.operands, "watch") if call.name == "tsx" else call.operands)


def _note_preloads(call: Call) -> None:
    """A preloaded file is a program like any other, and only a test run excuses it."""
    for path in call.values("--require", "--import", "--loader", "--preload"):
        call.does(Kind.RUN_PROJECT, f"runs {shown(path)}")


def _bun(call: Call) -> None:
    words = call.operands
    _note_preloads(call)
    if programs := call.values("-e", "-p"):
        _inline(call, programs[:1])
    elif not words:
        call.effect = Kind.MACHINE_READ
    elif words[0].endswith(".sh"):
        call.run(["bash", *words], routine=True)
    elif words[0] == "-" or "/" in words[0] or _SOURCE_FILE.fullmatch(words[0]) or _names_a_module(call, words[0]):
        run_file(call, words)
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


command(
    "node|nodejs|tsx",
    include=[_NODE],
    flags="--no-cache",
    options={"--tsconfig": "read"},
    operands="own*",
    options_first=True,
    help="--help --version -h -v",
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
        "node -p \"require('./missing.json')\"": "read missing.json, run-project",
        "node -p \"require('./package.json').constructor.constructor('1')()\"": "read package.json, unknown",
        "node node_modules/.bin/jest --ci": "read node_modules/.bin/jest, run-checks",
        "node -v": "machine-read",
    },
)
command(
    "ts-node|ts-node-esm|vite-node|jiti|esno|babel-node|nodemon|zx",
    flags="-T|--transpile-only|--transpileOnly --esm --files --swc",
    options={
        "-v": "becomes machine-read",
        "-P|--project": "read",
        "-r|--require": "code",
        "-e|--eval": "program",
        "-x|--exec": "program",
    },
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_launcher,
    examples={"ts-node -T a.ts": "run-project, read a.ts"},
)
command(
    "bun",
    flags="-v|--revision",
    options={
        "-e|--eval": "rest",
        "-p|--print": "rest",
    },
    shared=_BUN,
    operands="own*",
    options_first=True,
    help="--help --version -h -v",
    subcommand_help="--help -h",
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
    flags="-t|--test-name-pattern|--grep= --timeout= -u|--update-snapshots --rerun-each= --retry= --only --todo "
    "--bail=? --coverage --coverage-reporter= --reporter= --dots --verbose --only-failures --concurrent "
    "--max-concurrency= --randomize --seed= --pass-with-no-tests --parallel=? --isolate --shard= --changed=? "
    "--path-ignore-patterns= --no-color --no-isolate --no-orphans --no-coverage --parallel-delay= --environment= "
    "--globals=",
    options={
        "--coverage-dir": "write",
        "--reporter-outfile": "write",
    },
    operands="target*",
    then=_maybe_script,
    examples={"bun test tests -t a --bail": "run-checks, read tests"},
)
command(
    "bun build",
    Kind.RUN_CHECKS,
    flags="--target= --format= --compile --bytecode --minify --minify-syntax --minify-whitespace "
    "--minify-identifiers --splitting --sourcemap=? -e|--external= --packages= --define= --no-bundle --production "
    "--banner= --footer= --keep-names --drop= --public-path= --no-clear-screen",
    options={
        "--outdir": "output",
        "--outfile": "write",
        "--root": "list",
        "--entry-naming": "write",
    },
    operands="target*",
    then=_maybe_script,
    examples={"bun build a.ts --outdir build": "run-checks, read a.ts, write build"},
)
command(
    "bun x",
    options={"-p|--package": "text, adds install"},
    operands="own*",
    options_first=True,
    then=_bun_x,
    examples={"bun x tsc": "run-checks"},
)
command(
    "bun install|i|ci|add|a|remove|rm|uninstall|update|link|unlink|patch|patch-commit|create|c|init|upgrade",
    Kind.INSTALL,
    flags="-d|-D|--dev -g|--global -E|--exact -f|--force -p|--production -y --optional --peer --frozen-lockfile "
    "--latest --no-save --ignore-scripts --dry-run",
    operands="text*",
    then=install_packages,
    examples={"bun install": "install"},
)
command(
    "bun outdated|audit|info",
    Kind.REMOTE_READ,
    flags="--json",
    operands="text*",
    help="",
    then=or_script,
)
command(
    "bun publish",
    Kind.REMOTE_WRITE,
    flags="--access= --tag= --dry-run",
    operands="text*",
    help="",
    then=or_script,
)
command(
    "bun why|list|help",
    Kind.MACHINE_READ,
    flags="--all --top --depth=",
    operands="text*",
    help="",
    then=[or_script, _maybe_script],
)
command("bun exec|repl|feedback|discord", Kind.UNKNOWN, operands="text*", help="")
command("bun pm")
command(
    "bun pm ls|bin|hash|untrusted|why",
    Kind.MACHINE_READ,
    flags="-g --all",
    operands="text*",
    then=_maybe_script,
)
command("bun pm view|whoami", Kind.REMOTE_READ, flags="--json", operands="text*")
