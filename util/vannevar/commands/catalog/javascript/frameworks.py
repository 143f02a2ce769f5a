"""JavaScript's application frameworks, and Prisma."""

from __future__ import annotations

from vannevar.commands.catalog.javascript.builds import SERVING
from vannevar.commands.catalog.shared.checks import SCRIPT_ENDINGS, fixes, rewrite, split_values, widens_to_endings
from vannevar.commands.catalog.shared.output_folders import empty_site
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_CHECK = Kind.RUN_CHECKS
_FRAMEWORKS = "next nuxt astro svelte-kit react-router vitepress".split()
# Where a build goes by default. It empties the folder first.
_OUTPUT_FOLDERS = {
    **dict.fromkeys(("astro", "vue-cli-service", "nest"), "dist"),
    **dict.fromkeys(("docusaurus", "react-router", "remix", "react-scripts", "craco"), "build"),
    "storybook": "storybook-static",
}


def _framework_build(call: Call) -> None:
    """The output folder is emptied. Frameworks differ on whether its path starts at the site's folder."""
    call.use("delete", *call.values("--outDir"))
    call.use("folder", *call.operands)
    call.use("delete", *call.values("--outDir"))
    _default_output(call)


def _default_output(call: Call) -> None:
    is_chosen = call.has("--outDir", "--output-path", "--output-dir")
    if call.match.subcommands == ["build"] and call.name in _OUTPUT_FOLDERS and not is_chosen:
        empty_site(call, _OUTPUT_FOLDERS[call.name])


def _next_lint(call: Call) -> None:
    targets = call.values("--dir", "--file") or ["."]
    call.use("target", *targets)
    widens_to_endings(call, split_values(call, "--ext"), SCRIPT_ENDINGS, call.has("--fix"), targets)
    if call.has("--fix"):
        rewrite(call, targets)


command(
    "next, nuxt|nuxi, astro, svelte-kit, react-router|remix, vitepress|docusaurus",
    Kind.RUN_PROJECT,
    flags=SERVING,
    operands="text*",
    help="--help --version",
    subcommand_help="--help",
)
command(
    ", ".join(f"{name} build|check|typecheck|typegen|sync|prepare|generate" for name in _FRAMEWORKS),
    _CHECK,
    flags="--turbo|--turbopack --webpack -d|--debug --profile --no-lint --no-mangling --mode= --preset= --verbose "
    "--silent --minimumSeverity= --noSync",
    options={
        "--root|--cwd": "folder",
        "--config": "code",
        "--outDir|--out-dir": "own",
    },
    operands="own?",
    then=_framework_build,
    examples={"next build": "run-checks", "next dev": "run-project"},
)
command(
    "next add|upgrade, nuxt add|upgrade, astro add|upgrade, svelte-kit add|upgrade, react-router add|upgrade, "
    "vitepress add|upgrade",
    Kind.INSTALL,
    flags="-y|--yes",
    operands="text*",
)
command(
    "next lint",
    _CHECK,
    flags="--fix --quiet --max-warnings= --ext= --no-cache",
    options={
        "-d|--dir": "own",
        "--file": "own",
        "-f|--format": "code",
        "--strict": "adds install",
    },
    operands="folder?",
    then=_next_lint,
    examples={"next lint --fix --dir src": "run-checks, read src, write src"},
)
command("next info", Kind.MACHINE_READ, flags="--verbose", operands="text*")
command(
    "storybook",
    Kind.RUN_PROJECT,
    flags=f"{SERVING} --ci --no-open",
    operands="text*",
    help="--help --version",
    subcommand_help="--help",
)
command(
    "storybook build",
    _CHECK,
    flags="--quiet --test --docs --loglevel= --disable-telemetry",
    options={
        "-o|--output-dir": "delete",
        "-c|--config-dir": "code",
    },
    then=_default_output,
    examples={"storybook build -o src": "run-checks, delete src", "storybook dev": "run-project"},
)
command(
    "ng|react-scripts|vue-cli-service|nest|craco",
    Kind.RUN_PROJECT,
    flags=SERVING,
    operands="text*",
    help="--help --version",
)
command(
    "ng build|test|lint|test:unit",
    _CHECK,
    flags="-c|--configuration= --project= --[no-]watch --watchAll --[no-]progress --browsers= --include= --ci --fix "
    "--code-coverage|--coverage --aot --prod --source-map --base-href= --mode= --verbose --testPathPattern= "
    "-t|--testNamePattern= --passWithNoTests --runInBand --silent --stats-json --optimization --no-code-coverage "
    "--reporters= --max-warnings= --quiet --no-cache",
    options={"--output-path|--dest": "delete"},
    operands="target*",
    then=[fixes("--fix"), _default_output],
    examples={"ng test --watch=false": "run-checks", "ng serve": "run-project"},
)
command("ng add|update|new", Kind.INSTALL, operands="text*")
command("ng deploy", Kind.REMOTE_WRITE, operands="text*")
command("ng version", Kind.MACHINE_READ, operands="text*")
command(
    "prisma",
    flags="-v",
    shared=OptionList(
        options={
            "--schema": "read",
            "--config": "code",
        }
    ),
    help="--help --version",
    subcommand_help="--help",
)
command(
    "prisma generate|validate", _CHECK, flags="--no-engine --no-hints --generator= --allow-no-models --require-models"
)
command(
    "prisma format",
    _CHECK,
    flags="--check",
    then=lambda call: call.use("write", *call.values("--schema")),
    examples={"prisma format --schema a": "run-checks, read a, write a"},
)
command("prisma migrate", shared=OptionList(flags="--name= --create-only --skip-seed --skip-generate"))
command(
    "prisma db",
    shared=OptionList(
        flags="--skip-generate",
        options={
            "--accept-data-loss": "adds discard",
            "--force-reset": "adds discard",
        },
    ),
)
command("prisma migrate dev|deploy|resolve", Kind.REMOTE_WRITE, operands="text*")
command("prisma migrate status", Kind.REMOTE_READ, operands="text*")
command("prisma migrate reset", Kind.DISCARD, flags="-f|--force", operands="text*")
command(
    "prisma db push|seed|execute",
    Kind.REMOTE_WRITE,
    flags="--stdin",
    options={"--file": "read"},
    operands="text*",
)
command("prisma studio", Kind.PROCESS, flags="-p|--port=", operands="text*")
