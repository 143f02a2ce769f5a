"""JavaScript's bundlers, and the small tools that stand in package.json scripts."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.checks import widens
from vannevar.commands.catalog.shared.output_folders import empty_site
from vannevar.commands.catalog.system.wrappers import run_with_assignments
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind
from vannevar.shell.values import ANY

_CHECK = Kind.RUN_CHECKS
SERVING = "-p|--port= -H|--host|--hostname=? --open=? --turbo|--turbopack --strictPort --force"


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
    if not call.has("--outDir") and "--no-emptyOutDir" not in call.match.rest:
        empty_site(call, "dist")


def _tsup(call: Call) -> None:
    """tsdown empties its output folder unless it is told not to."""
    if call.operands:  # every file in a folder becomes an entry point
        widens(call, hidden=False, patterns=False)
    empties = call.has("--clean") or (call.name == "tsdown" and not call.has("--no-clean"))
    call.use("delete" if empties else "output", *call.values("--out-dir"))
    if empties and not call.has("--out-dir"):
        empty_site(call, "dist")


def _typedoc(call: Call) -> None:
    if call.name == "typedoc" and not call.has("--out") and not call.exists("typedoc.json"):
        empty_site(call, "docs")


def _dotenv(call: Call) -> None:
    call.use("read", *call.values("-e") or [".env"])
    call.run(call.operands)


command(
    "vite",
    Kind.RUN_PROJECT,
    flags=SERVING,
    shared=OptionList(
        flags="-m|--mode= --base= -l|--logLevel= --clearScreen --configLoader=",
        options={
            "-c|--config": "code",
            "-d|--debug": "text?, adds secret-read",  # it prints what it took from .env
        },
    ),
    operands="text*",
    help="--help --version -h -v",
    subcommand_help="--help -h",
)
command(
    "vite build",
    _CHECK,
    flags="--[no-]emptyOutDir --target= --sourcemap=? --minify=? --manifest=? -w|--watch --ssrManifest=? "
    "--assetsInlineLimit= --app -f|--filter=",
    options={
        "--outDir": "own",
        "--ssr": "read?",
    },
    operands="own?",
    then=_vite_build,
    examples={"vite build --mode a": "run-checks", "vite build --outDir src": "run-checks, delete src"},
)
command(
    "webpack|webpack-cli|rspack",
    _CHECK,
    flags="--config-name= --mode= --env= --node-env= --progress -d|--devtool= -t|--target= --stats=? --profile "
    "--bail --[no-]color -w|--watch -v",
    options={
        "-c|--config": "code",
        "--entry": "code",
        "-o|--output-path": "output",
        "--json": "write",
    },
    operands="target*",
    help="--help --version",
    examples={"webpack --mode production -o a": "run-checks, write a"},
)
command(
    "webpack serve|server|s|dev|preview",
    Kind.RUN_PROJECT,
    flags=f"{SERVING} --mode=",
    options={"-c|--config": "code"},
    operands="text*",
)
command("webpack init|create|new|c|n|loader|l|plugin|p", Kind.INSTALL, operands="text*")
command(
    "rollup|rolldown",
    _CHECK,
    flags="-f|--format= -e|--external= -n|--name= -m|--sourcemap=? --environment= --silent --failAfterWarnings "
    "--bundleConfigAsCjs -w|--watch -v -g|--globals= --exports= --compact --logLevel= --no-treeshake "
    "--preserveModules --inlineDynamicImports --forceExit",
    options={
        "-c|--config": "code?",
        "-i|--input": "read",
        "-o|--file": "write",
        "-d|--dir": "output",
        "--configPlugin": "program",
        "-p|--plugin": "program",
    },
    operands="code*",
    help="--help --version",
    examples={"rollup -c a.js -o b": "run-checks, read a.js, write b"},
)
command(
    "esbuild",
    _CHECK,
    flags="--bundle --format=? --platform=? --target=? --packages=? --sourcemap=? --minify* --splitting --keep-names "
    "--jsx* --log-* --analyze=? --external:* --define:* --loader* --banner:* --out-extension:* --tree-shaking=? "
    "--global-name=? --watch=? --main-fields=? --conditions=? --alias:* --drop:* --pure:* --supported:* --footer:* "
    "--legal-comments=? --charset=? --color=? --public-path=? --sources-content=? --resolve-extensions=?",
    options={
        "--outfile": "write?",
        "--outdir": "output?",
        "--outbase": "list?",
        "--metafile": "write?",
        "--tsconfig": "read?",
        "--serve": "text?, adds process",
    },
    operands="target*",
    help="--help --version",
    examples={"esbuild a.ts --bundle --external:b --outfile=c": "run-checks, read a.ts, write c"},
)
command(
    "tsup|tsup-node|tsdown|unbuild",
    _CHECK,
    flags="--[no-]clean --format= --dts --dts-only --minify --sourcemap --[no-]splitting --treeshake --target= "
    "--platform= --external= --silent --stub --watch --shims --keep-names --metafile --no-config --no-dts "
    "--dts-resolve --global-name= --cjsInterop",
    options={
        "-d|--out-dir": "own",
        "--config": "code",
        "--tsconfig": "read",
        "--onSuccess": "program",
    },
    operands="target*",
    help="--help --version",
    then=_tsup,
    examples={
        "tsup a.ts --dts --clean -d src": "run-checks, read a.ts, delete src",
        "tsdown -d src": "run-checks, delete src",
    },
)
command(
    "babel|swc|postcss|tailwindcss|tsc-alias|typedoc",
    _CHECK,
    flags="-m|--minify --extensions= --ignore= --source-maps --copy-files --verbose -w|--watch",
    options={
        "-i|--input": "read",
        "-o|--output|--out-file": "write",
        "-d|--out-dir|--dir": "output",
        "--out": "delete",
        "-c|--config": "code",
        "-p|--project": "read",
    },
    operands="target*",
    help="--help --version",
    then=_typedoc,
    examples={"tailwindcss -i a -o b --minify": "run-checks, read a, write b"},
)
command(
    "gh-pages|semantic-release|release-it|np|netlify|surge",
    Kind.REMOTE_WRITE,
    flags="--prod",
    options={"-d|--dist|--dir": "tree"},
    operands="text*",
    help="--help --version",
)
command("husky|simple-git-hooks", Kind.GIT_REWRITE, operands="text*")
command(
    "rimraf|del-cli|premove",
    flags="-g|--glob -G|--no-glob -v|--verbose -rf",
    operands="own*",
    help="--help --version",
    then=_rimraf,
    examples={"rimraf build": "delete build"},
)
command("mkdirp", operands="write*", help="--help --version", examples={"mkdirp a": "write a"})
command("shx", operands="run*", help="--help --version", examples={"shx rm a": "delete a"})
command(
    "cross-env",
    operands="own*",
    options_first=True,
    then=_cross_env,
    examples={"cross-env CI=1 jest": "run-checks", "cross-env PATH=a jest": "run-checks, unknown"},
)
command(
    "dotenv",
    options={"-e": "own"},
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_dotenv,
    examples={"dotenv -e a -- jest": "read a, run-checks"},
)
