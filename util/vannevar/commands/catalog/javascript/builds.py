"""JavaScript's bundlers and frameworks, and the small tools that stand in package.json scripts."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.checks import fixes, group, rewrite
from vannevar.commands.catalog.system.wrappers import run_with_assignments
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import ANY

_CHECK = Kind.RUN_CHECKS
_SERVING = "-p|--port= -H|--host|--hostname=? --open=? --turbo|--turbopack --strictPort --force"


def _rimraf(call: Call) -> None:
    """It expands patterns itself, much as a shell would."""
    for path in call.operands:
        if re.fullmatch(r"[\w@.,/*?{}\[\]-]+", path, re.ASCII):
            call.run_shell(f"rm -rf -- {path}")
        else:
            call.run(["rm", "-rf", "--", ANY if "*" in path or "(" in path else path])


def _cross_env(call: Call) -> None:
    run_with_assignments(call, call.operands)


def _vite_build(call: Call) -> None:
    """Its paths start at the root that it is given, and it empties the output folder."""
    call.use("folder", *call.operands)
    call.use("delete", *call.values("--outDir"))


def _tsup(call: Call) -> None:
    """tsdown empties its output folder unless it is told not to."""
    empties = call.has("--clean") or (call.name == "tsdown" and not call.has("--no-clean"))
    call.use("delete" if empties else "write", *call.values("--out-dir"))


def _framework_build(call: Call) -> None:
    """The output folder is emptied. Frameworks differ on whether its path starts at the site's folder."""
    call.use("delete", *call.values("--outDir"))
    call.use("folder", *call.operands)
    call.use("delete", *call.values("--outDir"))


def _next_lint(call: Call) -> None:
    targets = call.values("--dir", "--file") or ["."]
    call.use("target", *targets)
    if call.has("--fix"):
        rewrite(call, targets)


def _dotenv(call: Call) -> None:
    call.use("read", *call.values("-e") or [".env"])
    call.run(call.operands)


command(
    "vite",
    Kind.RUN_PROJECT,
    options=_SERVING,
    shared="-c|--config=code -m|--mode= --base= -l|--logLevel= --clearScreen -d|--debug=? --configLoader=",
    operands="text*",
    examples={"vite preview": "run-project"},
)
command(
    "vite build",
    _CHECK,
    options="--outDir=own --[no-]emptyOutDir --target= --ssr=?read --sourcemap=? --minify=? --manifest=? -w|--watch "
    "--ssrManifest=? --assetsInlineLimit= --app",
    operands="own?",
    then=_vite_build,
    examples={"vite build --mode a": "run-checks", "vite build --outDir src": "run-checks, delete src"},
)
for _framework in ("next", "nuxt|nuxi", "astro", "svelte-kit", "react-router|remix", "vitepress|docusaurus"):
    _name = _framework.partition("|")[0]
    command(_framework, Kind.RUN_PROJECT, options=_SERVING, operands="text*")
    command(
        f"{_name} build|check|typecheck|typegen|sync|prepare|generate",
        _CHECK,
        options="--turbo|--turbopack --webpack -d|--debug --profile --no-lint --no-mangling --mode= --preset= "
        "--verbose --silent --root|--cwd=folder --config=code --outDir|--out-dir=own --minimumSeverity= --noSync",
        operands="own?",
        then=_framework_build,
        examples={f"{_name} build": "run-checks", f"{_name} dev": "run-project"},
    )
    group(f"{_name} add|upgrade", Kind.INSTALL, "-y|--yes")
command(
    "next lint",
    _CHECK,
    options="--fix -d|--dir=own --file=own --quiet --max-warnings= --ext= -f|--format=code --no-cache --strict",
    operands="folder?",
    then=_next_lint,
    examples={"next lint --fix --dir src": "run-checks, read src, write src"},
)
group("next info", Kind.MACHINE_READ, "--verbose")
command("storybook", Kind.RUN_PROJECT, options=f"{_SERVING} --ci --no-open", operands="text*")
command(
    "storybook build",
    _CHECK,
    options="-o|--output-dir=delete -c|--config-dir=code --quiet --test --docs --loglevel= --disable-telemetry",
    examples={"storybook build -o src": "run-checks, delete src", "storybook dev": "run-project"},
)
command("ng|react-scripts|vue-cli-service|nest|craco", Kind.RUN_PROJECT, options=_SERVING, operands="text*")
command(
    "ng build|test|lint|test:unit",
    _CHECK,
    options="-c|--configuration= --project= --[no-]watch --watchAll --[no-]progress --browsers= --include= --ci --fix "
    "--code-coverage|--coverage --aot --prod --source-map --base-href= --output-path|--dest=delete --mode= --verbose "
    "--testPathPattern= -t|--testNamePattern= --passWithNoTests --runInBand --silent --stats-json --optimization "
    "--no-code-coverage --reporters= --max-warnings= --quiet --no-cache",
    operands="target*",
    then=fixes("--fix"),
    examples={"ng test --watch=false": "run-checks", "ng serve": "run-project"},
)
group("ng add|update|new", Kind.INSTALL)
group("ng deploy", Kind.REMOTE_WRITE)
group("ng version", Kind.MACHINE_READ)
command(
    "webpack|webpack-cli|rspack",
    _CHECK,
    options="-c|--config=code --config-name= --mode= --env= --node-env= --entry=code -o|--output-path=write --progress "
    "-d|--devtool= -t|--target= --stats=? --json=write --profile --bail --[no-]color -w|--watch -v",
    operands="target*",
    examples={"webpack --mode production -o a": "run-checks, write a"},
)
group("webpack serve|server|s", Kind.RUN_PROJECT, f"{_SERVING} -c|--config=code --mode=")
group("webpack init|create|new|c|n|loader|l|plugin|p", Kind.INSTALL)
command(
    "rollup|rolldown",
    _CHECK,
    options="-c|--config=?code -i|--input=read -o|--file=write -d|--dir=write -f|--format= -e|--external= -n|--name= "
    "-m|--sourcemap=? --environment= --silent --failAfterWarnings --bundleConfigAsCjs --configPlugin=program "
    "-w|--watch -p|--plugin=program -v -g|--globals= --exports= --compact --logLevel= --no-treeshake --preserveModules "
    "--inlineDynamicImports --forceExit",
    operands="code*",
    examples={"rollup -c a.js -o b": "run-checks, read a.js, write b"},
)
command(
    "esbuild",
    _CHECK,
    options="--bundle --outfile=?write --outdir=?write --outbase=?list --metafile=?write --tsconfig=?read --format=? "
    "--platform=? --target=? --packages=? --sourcemap=? --minify* --splitting --keep-names --jsx* --log-* --analyze=? "
    "--external:* --define:* --loader* --banner:* --out-extension:* --tree-shaking=? --global-name=? --watch=? "
    "--serve=?!process --main-fields=? --conditions=? --alias:* --drop:* --pure:* --supported:* --footer:* "
    "--legal-comments=? --charset=? --color=? --public-path=? --sources-content=? --resolve-extensions=?",
    operands="target*",
    examples={"esbuild a.ts --bundle --external:b --outfile=c": "run-checks, read a.ts, write c"},
)
command(
    "tsup|tsup-node|tsdown|unbuild",
    _CHECK,
    options="-d|--out-dir=own --[no-]clean --format= --dts --dts-only --minify --sourcemap --[no-]splitting "
    "--treeshake --target= --platform= --external= --config=code --tsconfig=read --silent --stub --watch "
    "--onSuccess=program --shims --keep-names --metafile --no-config --no-dts --dts-resolve --global-name= "
    "--cjsInterop",
    operands="target*",
    then=_tsup,
    examples={
        "tsup a.ts --dts --clean -d src": "run-checks, read a.ts, delete src",
        "tsdown -d src": "run-checks, delete src",
    },
)
command(
    "babel|swc|postcss|tailwindcss|tsc-alias|typedoc",
    _CHECK,
    options="-i|--input=read -o|--output|--out-file=write -d|--out-dir|--dir=write --out=delete -c|--config=code "
    "-p|--project=read -m|--minify --extensions= --ignore= --source-maps --copy-files --verbose -w|--watch",
    operands="target*",
    examples={"tailwindcss -i a -o b --minify": "run-checks, read a, write b"},
)
command("prisma", options="-v", shared="--schema=read --config=code")
command(
    "prisma generate|validate", _CHECK, options="--no-engine --no-hints", examples={"prisma generate": "run-checks"}
)
command(
    "prisma format",
    _CHECK,
    options="--check",
    then=lambda call: call.use("write", *call.values("--schema")),
    examples={"prisma format --schema a": "run-checks, read a, write a"},
)
command("prisma migrate", shared="--name= --create-only --skip-seed --skip-generate")
command("prisma db", shared="--accept-data-loss!discard --force-reset!discard --skip-generate")
group("prisma migrate dev|deploy|resolve", Kind.REMOTE_WRITE)
group("prisma migrate status", Kind.REMOTE_READ)
group("prisma migrate reset", Kind.DISCARD, "-f|--force")
group("prisma db push|seed|execute", Kind.REMOTE_WRITE, "--file=read --stdin")
group("prisma studio", Kind.PROCESS, "-p|--port=")
group("gh-pages|semantic-release|release-it|np|netlify|surge", Kind.REMOTE_WRITE, "--prod -d|--dist|--dir=tree")
group("husky|simple-git-hooks", Kind.GIT_REWRITE)
command(
    "rimraf|del-cli|premove",
    options="-g|--glob -G|--no-glob -v|--verbose -rf",
    operands="own*",
    then=_rimraf,
    examples={"rimraf build": "delete build"},
)
command("mkdirp", operands="write*", examples={"mkdirp a": "write a"})
command("shx", operands="run*", examples={"shx rm a": "delete a"})
command(
    "cross-env",
    operands="own*",
    options_first=True,
    then=_cross_env,
    examples={"cross-env CI=1 jest": "run-checks", "cross-env PATH=a jest": "run-checks, unknown"},
)
command(
    "dotenv",
    options="-e=own",
    operands="own*",
    options_first=True,
    then=_dotenv,
    examples={"dotenv -e a -- jest": "read a, run-checks"},
)
