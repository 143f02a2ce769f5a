"""JavaScript's type checkers, linters and formatters."""

from __future__ import annotations

from vannevar.commands.call import Call
from vannevar.commands.catalog._checks import fixes, formats, group, rewrite
from vannevar.commands.catalog._toolchains import refuse_response_files
from vannevar.commands.spec import command
from vannevar.effects import Kind

_CHECK = Kind.RUN_CHECKS
_TSC_FLAGS = """noEmit noEmitOnError skipLibCheck skipDefaultLibCheck strict strictNullChecks strictFunctionTypes pretty
    strictPropertyInitialization noImplicitAny noImplicitReturns noImplicitOverride noImplicitThis noUnusedLocals force
    noUnusedParameters noUncheckedIndexedAccess noFallthroughCasesInSwitch exactOptionalPropertyTypes esModuleInterop
    allowSyntheticDefaultImports allowJs checkJs allowImportingTsExtensions resolveJsonModule isolatedModules dry clean
    isolatedDeclarations verbatimModuleSyntax erasableSyntaxOnly declaration declarationMap emitDeclarationOnly verbose
    sourceMap inlineSourceMap incremental composite downlevelIteration experimentalDecorators emitDecoratorMetadata
    forceConsistentCasingInFileNames removeComments listFiles listFilesOnly listEmittedFiles explainFiles showConfig
    traceResolution diagnostics extendedDiagnostics noErrorTruncation noCheck noResolve preserveWatchOutput watch init
    ignoreConfig build"""


def _prettier(call: Call) -> None:
    if call.has("--write"):
        rewrite(call, call.operands)
    elif not call.has("--check", "-l"):  # it prints each file
        call.use("tree", *filter(call.is_folder, call.operands))
        for pattern in call.operands:
            if not call.exists(pattern) and "*" in pattern:
                call.use("read", *call.trace.glob(pattern, call.cwd))


command(
    "tsc|vue-tsc|tsgo|tspc",
    _CHECK,
    options=" ".join(f"--{flag}" for flag in _TSC_FLAGS.split())
    + " -b -w -d -i -f -v -h -p|--project=read --outDir=write --outFile=write --declarationDir=write --rootDir=list "
    "--tsBuildInfoFile=write --generateTrace=write --baseUrl=list --typeRoots=list -t|--target= -m|--module= --lib= "
    "--moduleResolution= --moduleDetection= --jsx= --jsxImportSource= --types= --ignoreDeprecations= --locale= "
    "--maxNodeModuleJsDepth=",
    operands="target*",
    syntax="long",
    then=refuse_response_files,
    examples={"tsc --noEmit -p a": "run-checks, read a", "tsc --outDir a": "run-checks, write a"},
)
command(
    "eslint|eslint_d",
    _CHECK,
    options="--fix --fix-dry-run --fix-type= -c|--config=code --no-eslintrc --no-config-lookup --ext= --env= --global= "
    "--parser=code --parser-options= --plugin=code --rule= --rulesdir=code --resolve-plugins-relative-to=code --quiet "
    "--ignore-path=read --ignore-pattern= --no-ignore --no-warn-ignored --max-warnings= -f|--format=code --[no-]color "
    "-o|--output-file=write --no-inline-config --report-unused-disable-directives --[no-]cache --cache-strategy= "
    "--report-unused-disable-directives-severity= --cache-location=write --no-error-on-unmatched-pattern --debug "
    "--stats --exit-on-fatal-error --pass-on-no-patterns --print-config=list --stdin --stdin-filename= --env-info "
    "--flag= -v -h --concurrency= --prune-suppressions --suppress-all --suppress-rule= --init!install",
    operands="target*",
    then=fixes("--fix"),
    examples={"eslint --fix src": "run-checks, read src, write src", "eslint -o a": "run-checks, write a"},
)
command(
    "oxlint",
    _CHECK,
    options="--fix|--fix-suggestions|--fix-dangerously -c|--config=code --tsconfig=read -A|--allow= -W|--warn= "
    "-D|--deny= --ignore-path=read --ignore-pattern= --no-ignore --quiet --silent --deny-warnings --max-warnings= "
    "-f|--format= --threads= --type-aware --type-check --rules --import-plugin --react-plugin --jest-plugin "
    "--vitest-plugin --report-unused-disable-directives",
    operands="target*",
    then=fixes("--fix"),
    examples={"oxlint -D all --fix": "run-checks, write ."},
)
command("biome", shared="--colors= --verbose --config-path=code --max-diagnostics= --diagnostic-level= --log-level=")
command(
    "biome check|lint|format|ci",
    _CHECK,
    options="--write|--fix|--apply|--apply-unsafe --unsafe --staged --changed --since= --only= --skip= --reporter= "
    "--error-on-warnings --no-errors-on-unmatched --files-ignore-unknown= --formatter-enabled= --linter-enabled= "
    "--assist-enabled= --organize-imports-enabled= --enforce-assist= --stdin-file-path= --indent-style= "
    "--indent-width= --line-width= --vcs-enabled= --vcs-use-ignore-file= --skip-parse-errors",
    operands="target*",
    then=fixes("--write"),
    examples={"biome check --write src": "run-checks, read src, write src"},
)
group("biome explain|version", Kind.MACHINE_READ)
command(
    "biome migrate|init",
    options="--write",
    then=lambda call: call.use("write", "biome.json"),
    examples={"biome init": "write biome.json"},
)
command(
    "prettier",
    _CHECK,
    options="-w|--write -c|--check -l|--list-different -u|--ignore-unknown --config=code --no-config --plugin=code "
    "--no-editorconfig --config-precedence= --ignore-path=read --log-level|--loglevel= --parser= --stdin-filepath= "
    "--cache --cache-location=write --cache-strategy= --no-error-on-unmatched-pattern --[no-]color --print-width= "
    "--tab-width= --use-tabs --[no-]semi --single-quote --jsx-single-quote --trailing-comma= --prose-wrap= -v -h "
    "--end-of-line= --arrow-parens= --no-bracket-spacing --find-config-path=list --file-info=list --experimental-cli",
    operands="target*",
    then=_prettier,
    examples={"prettier -w a": "run-checks, read a, write a", "prettier src": "run-checks, read src, read src/**"},
)
command(
    "oxfmt",
    _CHECK,
    options="--check --write --list-different -c|--config=code --no-error-on-unmatched-pattern",
    operands="target*",
    then=formats("--check", "--list-different"),
    examples={"oxfmt a": "run-checks, read a, write a"},
)
command(
    "stylelint",
    _CHECK,
    options="--fix=? -c|--config=code -i|--ignore-path=read --ignore-pattern= -f|--formatter= --custom-syntax=code "
    "-o|--output-file=write -q|--quiet --max-warnings|--mw= --allow-empty-input|--aei --[no-]cache --[no-]color "
    "--cache-location=write --report-needless-disables",
    operands="target*",
    then=fixes("--fix"),
    examples={"stylelint --fix a": "run-checks, read a, write a"},
)
command(
    "markdownlint|markdownlint-cli2|standard|xo|publint|attw|tsd",
    _CHECK,
    options="-f|--fix -c|--config=code -i|--ignore= -p|--ignore-path=read -o|--output=write -q|--quiet -d|--dot "
    "-j|--json --disable= --enable= --no-globs --strict --pack",
    operands="target*",
    then=fixes("--fix"),
    examples={"markdownlint --fix a": "run-checks, read a, write a"},
)
command(
    "svelte-check",
    _CHECK,
    options="--tsconfig=read --no-tsconfig --workspace=folder --output= --threshold= --fail-on-warnings --ignore= "
    "--compiler-warnings= --diagnostic-sources= --watch",
    examples={"svelte-check --threshold error": "run-checks"},
)
command(
    "knip",
    _CHECK,
    options="-c|--config=code -t|--tsConfig=read --production --strict -W|--workspace= --directory=folder --include= "
    "--exclude= --dependencies --exports --files --reporter=code -n|--no-progress --no-exit-code --no-config-hints "
    "--max-issues= --cache -d|--debug --include-entry-exports --fix --fix-type= --allow-remove-files!discard",
    then=fixes("--fix"),
    examples={"knip --fix --allow-remove-files": "run-checks, write ., discard"},
)
command(
    "madge|depcheck|depcruise|ts-prune|type-coverage|jscpd|cspell",
    _CHECK,
    options="--circular --orphans --json --extensions= --ts-config=read --config=code --exclude= --ignores= --detail "
    "--strict --no-progress --no-summary --no-spinner --output-type= --min-lines= --threshold=",
    operands="target*",
    examples={"madge --circular src": "run-checks, read src"},
)
