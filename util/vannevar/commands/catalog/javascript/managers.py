"""How npm, pnpm and Yarn run scripts and programs."""

from __future__ import annotations

from collections.abc import Sequence

from vannevar.commands import catalog
from vannevar.commands.catalog.shared.packages import (
    Package,
    install_packages,
    members,
    nearest_package,
    run_program,
    run_script,
    run_script_or_program,
    workspace_root,
)
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.tasks import inside, run_body
from vannevar.model.effects import Kind

_NPM_CONFIG = OptionList(
    flags="-s|--silent -q|--quiet -d --verbose --loglevel= --json --[no-]color --[no-]progress --[no-]audit "
    "--[no-]fund --no-update-notifier -ws|--ws|--workspaces --include-workspace-root --if-present --ignore-scripts "
    "--foreground-scripts --offline --prefer-offline -y|--yes",
    options={
        "-w|--workspace": "own",
        "-C|--prefix": "folder",
        "--cache": "write",
        "--script-shell": "program",
        "--node-options": "program",
        "--userconfig": "program",
    },
)
# Options that are meant for the script, and that npm keeps to itself for want of a `--`.
_MISPLACED = (
    "--[no-]coverage --run --[no-]watch --watchAll=? --fix --ci --noEmit --passWithNoTests --runInBand "
    "--max-warnings=? --testPathPattern=? --testNamePattern=? --reporter=?"
)
_NPX = OptionList(
    flags="--no|--no-install",
    options={
        "-p|--package": "text, adds install",
        "-c|--call": "own",
    },
)
# Of the subcommands that `or_script` sees, those that Yarn 1 and Yarn 4, or pnpm 9 to 11, have in common.
_ALWAYS_BUILT_IN = {
    "yarn": "add bin cache config create dedupe help info init install link pack remove unlink unplug version why",
    "pnpm": "add audit bin c config dlx get help licenses list ls ll la prefix root set why",
    "bun": "help",
}


def selected_packages(call: Call, script: str = "") -> list[Package] | None:
    """The packages that the options select; None if there are no such options."""
    selectors = call.values("--workspace", "--filter", "--filter-prod")
    is_many = bool(selectors) or call.has("--workspaces", "--recursive")
    has_root = call.has("--include-workspace-root", "--workspace-root")
    if not is_many and not has_root:
        return None
    return [*(members(call, selectors, script) if is_many else ()), *(workspace_root(call, script) if has_root else ())]


def _npm_script(call: Call, words: Sequence[str]) -> None:
    if not words:
        call.touch(Kind.READ, "package.json")
        return
    packages = selected_packages(call, words[0])
    run_script(call, nearest_package(call, words[0]) if packages is None else packages, words[0], words[1:])


def _npm_lifecycle(call: Call) -> None:
    name = call.match.subcommands[-1]
    _npm_script(call, [{"t": "test", "tst": "test"}.get(name, name), *call.operands])


def _execute(call: Call, words: Sequence[str], packages: list[Package] | None, downloads: bool = False) -> None:
    if call.has("--call", "--shell-mode"):
        for folder in [package.folder for package in packages or ()] or [""]:
            with inside(call, folder):
                call.run_shell(" ".join((*call.values("--call"), *words)))
    elif words:
        run_program(call, packages, words, downloads)
    elif not call.effect:
        call.unknown("starts a shell")


def _npx(call: Call) -> None:
    _execute(call, call.operands, selected_packages(call), downloads=not call.has("--no", "--package"))


def _download_and_run(call: Call) -> None:
    _execute(call, call.operands, None, downloads=True)


def _script_or_program(call: Call) -> None:
    if call.operands and call.operands[0][:1] == call.operands[0][-1:] == "/":
        call.unknown("runs every script that matches a pattern")
    elif call.operands:
        words = ["test" if call.name == "pnpm" and call.operands[0] in ("t", "tst") else call.operands[0]]
        roots = workspace_root(call, words[0]) if call.has("--top-level") else ()
        packages = [root for root in roots if words[0] in root.scripts] or selected_packages(call, words[0])
        run_script_or_program(call, packages, words + call.operands[1:])
    elif call.name != "pnpm" and not call.match.subcommands:
        call.effect = Kind.MACHINE_READ if call.has("-v") else Kind.INSTALL
        if call.effect is Kind.INSTALL:
            install_packages(call)
    else:
        call.effect = Kind.MACHINE_READ


def _yarn_in(call: Call, packages: Sequence[Package], words: Sequence[str]) -> None:
    """Members without the script are passed over, unless none has it."""
    script = next((word for word in words if word != "run"), "")
    having = [package for package in packages if script in package.scripts]
    if having and script not in catalog.load()["yarn"].subcommands:
        run_script_or_program(call, having, words[words.index(script) :])
    elif packages:
        for package in packages:
            with inside(call, package.folder):
                call.run(["yarn", *words], routine=True)
    else:
        run_script(call, (), script, words[1:])


def _yarn_workspace(call: Call) -> None:
    _yarn_in(call, members(call, call.operands[:1]), call.operands[1:])


def _yarn_workspaces(call: Call) -> None:
    words = ["run", *call.operands] if call.match.subcommands[-1] == "run" else call.operands
    _yarn_in(call, members(call, with_root=True), words)


def or_script(call: Call) -> None:
    """A subcommand that some release lacks is, for that release, the name of a script."""
    name = call.match.subcommands[0]
    if call.name == "npm" or name in _ALWAYS_BUILT_IN[call.name].split():
        return
    packages = selected_packages(call, name) or nearest_package(call, name)
    if any(name in package.scripts for package in packages):
        run_script(call, packages, name, call.origin.argv[call.origin.argv.index(name) + 1 :])


command(
    "npm",
    flags="-v",
    shared=OptionList(include=[_NPM_CONFIG], flags="-g|--global"),
    help="--help --version -h -v",
    subcommand_help="--help -h",
)
command(
    "npm run|run-script|rum|urn",
    flags=_MISPLACED,
    operands="own*",
    then=lambda call: _npm_script(call, call.operands),
    examples={
        "npm run lint -- --fix": "run-checks, read src, write src",
        "npm run dev": "run-project",
        "npm run": "read package.json",
    },
)
command(
    "npm test|t|tst|start|stop|restart",
    flags=_MISPLACED,
    operands="own*",
    then=_npm_lifecycle,
    examples={"npm t -- a": "run-checks, read a", "npm test --script-shell=a": "run-checks, unknown"},
)
command("npm exec|x", include=[_NPX], operands="own*", then=_npx, examples={"npm exec -- jest --ci": "run-checks"})
command(
    "npx",
    include=[_NPM_CONFIG, _NPX],
    options={"-v": "becomes machine-read"},
    operands="own*",
    options_first=True,
    help="--help --version -h -v",
    then=_npx,
    examples={
        "npx tsc --noEmit": "run-checks",
        "npx mocha": "install, run-checks",
        "npx --no-install mocha": "run-checks",
        "npx tsc@5": "install, run-checks",
        "npx -c 'rm a'": "delete a",
    },
)
command(
    "bunx",
    flags="-b|--bun --no|--no-install --silent --verbose",
    options={"-p|--package": "text, adds install"},
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_npx,
    examples={"bunx --bun vitest run": "run-checks"},
)

command(
    "pnpm",
    flags="-v",
    shared=OptionList(
        flags="-r|--recursive -w|--workspace-root --include-workspace-root --if-present -s|--silent --reporter= "
        "--loglevel= --[no-]color --stream --parallel --sequential --aggregate-output --workspace-concurrency= "
        "--[no-]bail --[no-]sort --reverse --fail-if-no-match --json --reporter-hide-prefix --ignore-workspace "
        "--ignore-scripts --offline --prefer-offline -g|--global --report-summary --resume-from= --use-stderr "
        "--test-pattern= --changed-files-ignore-pattern=",
        options={
            "-F|--filter": "own",
            "--filter-prod": "own",
            "-C|--dir|--prefix": "folder",
            "--script-shell": "program",
        },
    ),
    operands="own*",
    options_first=True,
    help="--help --version -h -v",
    subcommand_help="--help -h",
    then=_script_or_program,
    examples={"pnpm lint": "run-checks, read src", "pnpm vitest run": "run-checks", "pnpm dev": "run-project"},
)

command(
    "yarn",
    flags="-v --frozen-lockfile --immutable",
    shared=OptionList(
        flags="-s|--silent --verbose --json --non-interactive --no-progress --offline --prefer-offline "
        "--ignore-engines --ignore-scripts",
        options={"--cwd": "folder"},
    ),
    operands="own*",
    options_first=True,
    help="--help --version -h -v",
    then=_script_or_program,
    examples={"yarn": "install", "yarn test a": "run-checks, read a", "yarn tsc -b": "run-checks"},
)
command(
    "yarn workspace",
    operands="own*",
    options_first=True,
    then=_yarn_workspace,
    examples={"yarn workspace web test": "run-checks", "yarn workspace web add a": "install"},
)
command("yarn workspaces")
command(
    "yarn workspaces foreach|run",
    flags="-A|--all -R -W|--worktree -p|--parallel -i|--interlaced -v -t|--topological --topological-dev -j|--jobs= "
    "--from= --include= --exclude= --since=? --no-private",
    operands="own*",
    options_first=True,
    then=_yarn_workspaces,
    examples={"yarn workspaces foreach -Apt run build": "run-checks"},
)
command(
    "yarn node",
    operands="own*",
    options_first=True,
    then=lambda call: run_program(call, None, ["node", *call.operands]),
    examples={"yarn node a.js": "run-project, read a.js"},
)

command(
    "pnpm run|run-script",
    operands="own*",
    options_first=True,
    then=_script_or_program,
    examples={"pnpm run test --ci": "run-checks"},
)
command(
    "yarn run",
    flags="-T|--top-level",
    operands="own*",
    options_first=True,
    then=_script_or_program,
    examples={"yarn run test --ci": "run-checks"},
)
command(
    "pnpm dlx, yarn dlx",
    Kind.INSTALL,
    flags="-p|--package= -q|--quiet",
    operands="own*",
    options_first=True,
    then=[_download_and_run, or_script],
    examples={"pnpm dlx tsc": "install, run-checks"},
)
command(
    "pnpm exec",
    flags="-c|--shell-mode",
    operands="own*",
    options_first=True,
    then=lambda call: _execute(call, call.operands, selected_packages(call)),
    examples={"pnpm exec tsc --noEmit": "run-checks", "pnpm exec -c 'rm a'": "delete a"},
)
command(
    "yarn exec",
    operands="own*",
    options_first=True,
    then=lambda call: run_body(call, call.operands[0], call.operands[1:]) if call.operands else None,
    examples={"yarn exec tsc": "run-checks", "yarn exec 'rm a'": "delete a"},
)
command(
    "pnpx",
    Kind.INSTALL,
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_download_and_run,
    examples={"pnpx tsc": "install, run-checks"},
)
