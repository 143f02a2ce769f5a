"""JavaScript's type checkers, linters and formatters."""

from __future__ import annotations

from vannevar.commands.catalog.shared.checks import fixes, formats, group, rewrite
from vannevar.commands.catalog.shared.toolchains import refuse_response_files, works_in
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

_CHECK = Kind.RUN_CHECKS
_TSC_FLAGS = """noEmit noEmitOnError skipLibCheck skipDefaultLibCheck strict strictNullChecks strictFunctionTypes pretty
    strictPropertyInitialization noImplicitAny noImplicitReturns noImplicitOverride noImplicitThis noUnusedLocals force
    noUnusedParameters noUncheckedIndexedAccess noFallthroughCasesInSwitch exactOptionalPropertyTypes esModuleInterop
    allowSyntheticDefaultImports allowJs checkJs allowImportingTsExtensions resolveJsonModule isolatedModules dry clean
    isolatedDeclarations verbatimModuleSyntax erasableSyntaxOnly declaration declarationMap emitDeclarationOnly verbose
    sourceMap inlineSourceMap incremental composite downlevelIteration experimentalDecorators emitDecoratorMetadata
    forceConsistentCasingInFileNames removeComments listFiles listFilesOnly listEmittedFiles explainFiles showConfig
    traceResolution diagnostics extendedDiagnostics noErrorTruncation noCheck noResolve preserveWatchOutput watch init
    ignoreConfig build noemit noPropertyAccessFromIndexSignature useUnknownInCatchVariables strictBindCallApply noLib
    alwaysStrict allowUnreachableCode allowUnusedLabels allowArbitraryExtensions noUncheckedSideEffectImports
    rewriteRelativeImportExtensions useDefineForClassFields importHelpers inlineSources preserveConstEnums stripInternal
    preserveSymlinks stopBuildOnErrors"""


def _tsc(call: Call) -> None:
    refuse_response_files(call)
    if not call.has("--noEmit", "--noemit", "--showConfig", "--listFilesOnly", "--outDir", "--outFile"):
        works_in(call, *call.values("--project"), *call.operands)


def _cached_linter(call: Call) -> None:
    """A run without the cache removes the cache's file."""
    for path in call.values("--cache-location"):
        call.use("write" if call.has("--cache") or call.is_folder(path) else "delete", path)
    fixes("--fix")(call)


def _prettier(call: Call) -> None:
    if call.has("--write"):
        rewrite(call, call.operands)
    elif not call.has("--check", "-l"):  # it prints each file
        call.use("tree", *filter(call.is_folder, call.operands))
        for pattern in call.operands:
            if not call.exists(pattern) and "*" in pattern:
                call.use("read", *call.overlay.glob(pattern, call.cwd))


command(
    "tsc|vue-tsc|tsgo|tspc",
    _CHECK,
    options=" ".join(f"--{flag}" for flag in _TSC_FLAGS.split())
    + " -b -w -d -i -f -v -h -p|--project=read --outDir=write --outFile=write --declarationDir=write --rootDir=list "
    "--tsBuildInfoFile=write --generateTrace=write --baseUrl=list --typeRoots=list -t|--target= -m|--module= --lib= "
    "--moduleResolution= --moduleDetection= --jsx= --jsxImportSource= --types= --ignoreDeprecations= --locale= "
    "--maxNodeModuleJsDepth= --customConditions= --jsxFactory= --jsxFragmentFactory= --newLine=",
    operands="target*",
    syntax="long",
    then=_tsc,
    examples={"tsc --noEmit -p a": "run-checks, read a", "tsc --outDir a": "run-checks, write a"},
)
command(
    "eslint|eslint_d",
    _CHECK,
    options="--fix --fix-dry-run --fix-type= -c|--config=code --no-eslintrc --no-config-lookup --ext= --env= --global= "
    "--parser=code --parser-options= --plugin=code --rule= --rulesdir=code --resolve-plugins-relative-to=code --quiet "
    "--ignore-path=read --ignore-pattern= --no-ignore --no-warn-ignored --max-warnings= -f|--format=code --[no-]color "
    "-o|--output-file=write --no-inline-config --report-unused-disable-directives --[no-]cache --cache-strategy= "
    "--report-unused-disable-directives-severity= --cache-location=own --no-error-on-unmatched-pattern --debug "
    "--stats --exit-on-fatal-error --pass-on-no-patterns --print-config=list --stdin --stdin-filename= --env-info "
    "--flag= -v -h --concurrency= --prune-suppressions --suppress-all --suppress-rule= --init!install "
    "--report-unused-inline-configs= --pass-on-unpruned-suppressions --suppressions-location=write",
    operands="target*",
    then=_cached_linter,
    examples={
        "eslint --fix src": "run-checks, read src, write src",
        "eslint -o a": "run-checks, write a",
        "eslint --cache-location a": "run-checks, delete a",
    },
)
command(
    "oxlint",
    _CHECK,
    options="--fix|--fix-suggestions|--fix-dangerously -c|--config=code --tsconfig=read -A|--allow= -W|--warn= "
    "-D|--deny= --ignore-path=read --ignore-pattern= --no-ignore --quiet --silent --deny-warnings --max-warnings= "
    "-f|--format= --threads= --type-aware --type-check --rules --import-plugin --react-plugin --jest-plugin "
    "--vitest-plugin --report-unused-disable-directives --jsdoc-plugin --jsx-a11y-plugin --nextjs-plugin "
    "--react-perf-plugin --promise-plugin --node-plugin --vue-plugin --disable-unicorn-plugin --disable-oxc-plugin "
    "--disable-typescript-plugin --disable-nested-config --no-error-on-unmatched-pattern --print-config -V",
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
    "--indent-width= --line-width= --vcs-enabled= --vcs-use-ignore-file= --skip-parse-errors --quote-style= "
    "--javascript-formatter-quote-style= --jsx-quote-style= --semicolons= --trailing-commas= --arrow-parentheses= "
    "--line-ending= --bracket-spacing= --bracket-same-line= --format-with-errors= --files-max-size= --vcs-client-kind= "
    "--vcs-default-branch= --reporter-file=write",
    operands="target*",
    then=fixes("--write"),
    examples={"biome check --write src": "run-checks, read src, write src"},
)
group("biome explain|version|rage", Kind.MACHINE_READ)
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
    "--end-of-line= --arrow-parens= --no-bracket-spacing --find-config-path=list --file-info=list --experimental-cli "
    "--bracket-same-line --quote-props= --object-wrap= --single-attribute-per-line --embedded-language-formatting= "
    "--html-whitespace-sensitivity= --vue-indent-script-and-style --range-start= --range-end= --require-pragma "
    "--insert-pragma --support-info --debug-check",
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
    "--cache-location=own --report-needless-disables --stdin --stdin-filename= --ignore-disables --cache-strategy= "
    "--quiet-deprecation-warnings --report-invalid-scope-disables --report-descriptionless-disables --print-config",
    operands="target*",
    then=_cached_linter,
    examples={"stylelint --fix a": "run-checks, read a, write a"},
)
command(
    "markdownlint|markdownlint-cli2|standard|xo",
    _CHECK,
    options="-f|--fix -c|--config=code -i|--ignore= -p|--ignore-path=read -o|--output=write -q|--quiet -d|--dot "
    "-j|--json --disable= --enable= --no-globs -s|--stdin --stdin-filename= --reporter=code --verbose",
    operands="target*",
    then=fixes("--fix"),
    examples={"markdownlint --fix a": "run-checks, read a, write a"},
)
command(
    "attw",
    _CHECK,
    options="-P|--pack -p|--from-npm!remote-read -f|--format= -q|--quiet --profile= --ignore-rules= --entrypoints= "
    "--include-entrypoints= --exclude-entrypoints= --[no-]summary --[no-]emoji --[no-]color --config-path=read",
    operands="target*",
    examples={"attw --pack .": "run-checks, read .", "attw -p a": "run-checks, read a, remote-read"},
)
command(
    "publint|tsd",
    _CHECK,
    options="--strict --pack=? --level= -f|--files=target -t|--typings=read",
    operands="target*",
    examples={"publint --strict": "run-checks"},
)
command(
    "svelte-check",
    _CHECK,
    options="--tsconfig=read --no-tsconfig --workspace=folder --output= --threshold= --fail-on-warnings --ignore= "
    "--compiler-warnings= --diagnostic-sources= --watch --incremental --[no-]color --preserveWatchOutput",
    examples={"svelte-check --threshold error": "run-checks"},
)
command(
    "knip",
    _CHECK,
    options="-c|--config=code -t|--tsConfig=read --production --strict -W|--workspace= --directory=folder --include= "
    "--exclude= --dependencies --exports --files --reporter=code -n|--no-progress --no-exit-code --no-config-hints "
    "--max-issues= --cache -d|--debug --include-entry-exports --fix --fix-type= --allow-remove-files!discard "
    "--no-gitignore --cycles --tags= --no-tag-hints --treat-config-hints-as-errors --max-show-issues= --performance "
    "--trace --trace-export= --trace-file=list --trace-dependency=",
    then=fixes("--fix"),
    examples={"knip --fix --allow-remove-files": "run-checks, write ., discard"},
)
command(
    "madge",
    _CHECK,
    options="-c|--circular --orphans --leaves -s|--summary -d|--depends= -j|--json --dot --extensions= -x|--exclude= "
    "--ts-config=read --webpack-config=code -b|--basedir=list -i|--image=write --include-npm --warning --no-spinner "
    "--no-color --no-count",
    operands="target*",
    examples={"madge --circular src": "run-checks, read src"},
)
command(
    "depcruise",
    _CHECK,
    options="-c|--config|--validate=?code --no-config -T|--output-type= -f|--output-to=write -I|--include-only= "
    "-x|--exclude= -X|--do-not-follow= -F|--focus= -R|--reaches= -S|--collapse= -m|--metrics --ts-config=?read "
    "--ignore-known=?read --no-progress",
    operands="target*",
    examples={"depcruise src -T dot -f a": "run-checks, read src, write a"},
)
command(
    "jscpd",
    _CHECK,
    options="-l|--min-lines= -k|--min-tokens= -x|--max-lines= -t|--threshold= -c|--config=read -i|--ignore= "
    "--ignore-pattern= -p|--pattern= -f|--format= -m|--mode= -r|--reporters= -o|--output=write -s|--silent "
    "--[no-]gitignore -a|--absolute",
    operands="target*",
    examples={"jscpd src -k 50 -o a": "run-checks, read src, write a"},
)
command(
    "depcheck|ts-prune|type-coverage|size-limit",
    _CHECK,
    options="--json --config=code -p|--project=read --ignore= --ignores= --ignore-dirs= --ignore-patterns= --skip= "
    "--skip-missing --oneline --quiet --detail --strict --at-least= --error",
    operands="target*",
    examples={"depcheck --ignores a": "run-checks"},
)
command(
    "cspell",
    _CHECK,
    shared="-c|--config=code --exclude= --locale= -v|--verbose -u|--unique --words-only --quiet -s|--silent --dot "
    "--no-progress --no-summary --no-must-find-files --no-exit-code --fail-fast --show-suggestions --relative "
    "--[no-]gitignore --[no-]cache --[no-]color",
    operands="target*",
    examples={"cspell --no-progress src": "run-checks, read src"},
)
command("cspell lint", _CHECK, operands="target*", examples={"cspell lint src": "run-checks, read src"})
group("cspell link|init", Kind.UNKNOWN)
command(
    "commitlint",
    _CHECK,
    options="-f|--from= -t|--to= -l|--last --from-last-tag -g|--config=code -e|--edit=?read -V|--verbose -q|--quiet "
    "-s|--strict",
    operands="read?",
    examples={"commitlint --from HEAD~1": "run-checks"},
)
command("changeset", Kind.RUN_PROJECT, options="--empty --snapshot=?", operands="text*")
command(
    "changeset status",
    _CHECK,
    options="-v|--verbose --since= -o|--output=write",
    examples={"changeset status --since main": "run-checks"},
)
group("changeset publish", Kind.REMOTE_WRITE, "--tag= --otp= --no-git-tag")
