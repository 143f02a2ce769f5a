"""JavaScript's type checkers, linters and formatters."""

from __future__ import annotations

import os
import re

from vannevar.commands.catalog.shared.checks import (
    SCRIPT_ENDINGS,
    fixes,
    formats,
    rewrite,
    show_patches,
    split_values,
    widens,
    widens_to_endings,
)
from vannevar.commands.catalog.shared.toolchains import refuse_response_files, works_in
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind, Selection

_CHECK = Kind.RUN_CHECKS
_USES_IGNORE_FILE = re.compile(r'"useIgnoreFile"\s*:\s*true')
_EMITTED = Selection(
    ("*.js", "*.jsx", "*.[cm]js", "*.d.ts", "*.d.[cm]ts", "*.map"), only="files", among="unignored", hidden=False
)
_TSC_FLAGS = (
    "--noEmit --noEmitOnError --skipLibCheck --skipDefaultLibCheck --strict --strictNullChecks --strictFunctionTypes "
    "--pretty --strictPropertyInitialization --noImplicitAny --noImplicitReturns --noImplicitOverride "
    "--noImplicitThis --noUnusedLocals --force --noUnusedParameters --noUncheckedIndexedAccess "
    "--noFallthroughCasesInSwitch --exactOptionalPropertyTypes --esModuleInterop --allowSyntheticDefaultImports "
    "--allowJs --checkJs --allowImportingTsExtensions --resolveJsonModule --isolatedModules --dry --clean "
    "--isolatedDeclarations --verbatimModuleSyntax --erasableSyntaxOnly --declaration --declarationMap "
    "--emitDeclarationOnly --verbose --sourceMap --inlineSourceMap --incremental --composite --downlevelIteration "
    "--experimentalDecorators --emitDecoratorMetadata --forceConsistentCasingInFileNames --removeComments --listFiles "
    "--listFilesOnly --listEmittedFiles --explainFiles --showConfig --traceResolution --diagnostics "
    "--extendedDiagnostics --noErrorTruncation --noCheck --noResolve --preserveWatchOutput --watch --init "
    "--ignoreConfig --build --noemit --noPropertyAccessFromIndexSignature --useUnknownInCatchVariables "
    "--strictBindCallApply --noLib --alwaysStrict --allowUnreachableCode --allowUnusedLabels "
    "--allowArbitraryExtensions --noUncheckedSideEffectImports --rewriteRelativeImportExtensions "
    "--useDefineForClassFields --importHelpers --inlineSources --preserveConstEnums --stripInternal "
    "--preserveSymlinks --stopBuildOnErrors"
)


def _tsc(call: Call) -> None:
    refuse_response_files(call)
    if call.has("--clean") and not call.has("--dry"):  # it removes what bears an output's name, whoever wrote it
        for project in call.operands or ["."]:
            call.touch(Kind.DELETE, project if call.is_folder(project) else os.path.dirname(project) or ".", _EMITTED)
    if not call.has("--noEmit", "--noemit", "--showConfig", "--listFilesOnly", "--outDir", "--outFile"):
        works_in(call, *call.values("--project"), *call.operands)


def _cached_linter(call: Call) -> None:
    """A run without the cache removes the cache's file."""
    for path in call.values("--cache-location"):
        call.use("write" if call.has("--cache") or call.is_folder(path) else "delete", path)
    fixes("--fix")(call)


def _eslint(call: Call) -> None:
    _cached_linter(call)
    widens_to_endings(call, split_values(call, "--ext"), SCRIPT_ENDINGS, rewrites=call.has("--fix"))
    if call.has("--no-ignore") and call.has("--fix"):
        widens(call, ("*.js", "*.[cm]js", "*.ts"), rewrites=True)


def _stylelint(call: Call) -> None:
    _cached_linter(call)
    if call.operands:
        widens(call, hidden=False, patterns=False)


def _markdownlint(call: Call) -> None:
    fixes("--fix")(call)
    if call.name == "markdownlint-cli2" and call.operands not in ([], ["."]):  # a folder stands for every file in it
        widens(call, rewrites=call.has("--fix"), patterns=False)
    if call.has("--dot"):
        only_folders = all(call.is_folder(target) or target.endswith(".md") for target in call.operands)
        widens(call, ("*.md", "*.markdown") if only_folders else (), rewrites=call.has("--fix"))


def _prettier(call: Call) -> None:
    if call.has("--parser") and call.operands:  # then it knows what to make of any file
        widens(call, rewrites=call.has("--write"), patterns=False)
    if call.has("--write"):
        rewrite(call, call.operands)
    elif not call.has("--check", "-l"):  # it prints each file
        call.use("tree", *filter(call.is_folder, call.operands))
        for pattern in call.operands:
            if not call.exists(pattern) and "*" in pattern:
                call.use("read", *call.overlay.glob(pattern, call.cwd))


def _biome(call: Call) -> None:
    if call.has("--write"):
        rewrite(call, call.operands)
    elif call.match.subcommands != ["lint"] and not call.has("--stdin-file-path"):
        settings = call.nearest("biome.json", "biome.jsonc")
        text = (call.host.text(settings) if settings else None) or ""
        heeds_git = call.value("--vcs-use-ignore-file") or ("true" if _USES_IGNORE_FILE.search(text) else "false")
        is_narrow = heeds_git == "true" or call.has("--staged", "--changed")
        show_patches(call, "*.json *.jsonc", "unignored" if is_narrow else "all")


command(
    "tsc|vue-tsc|tsgo|tspc",
    _CHECK,
    flags=f"{_TSC_FLAGS} -b -w -d -i -f -v -h -t|--target= -m|--module= --lib= --moduleResolution= --moduleDetection= "
    "--jsx= --jsxImportSource= --types= --ignoreDeprecations= --locale= --maxNodeModuleJsDepth= --customConditions= "
    "--jsxFactory= --jsxFragmentFactory= --newLine= --all --allowUmdGlobalAccess --resolvePackageJsonExports "
    "--resolvePackageJsonImports --strictBuiltinIteratorReturn --assumeChangesOnlyAffectDirectDependencies "
    "--keyofStringsOnly --noImplicitUseStrict --noStrictGenericChecks --preserveValueImports "
    "--suppressExcessPropertyErrors --suppressImplicitAnyIndexErrors --disableReferencedProjectLoad "
    "--disableSolutionSearching --disableSourceOfProjectReferenceRedirect --disableSizeLimit --emitBOM "
    "--noEmitHelpers --libReplacement --synchronousWatchDirectory --moduleSuffixes= --importsNotUsedAsValues= "
    "--mapRoot= --sourceRoot= --reactNamespace= --watchFile= --watchDirectory= --fallbackPolling= "
    "--excludeDirectories= --excludeFiles=",
    options={
        "-p|--project": "read",
        "--outDir": "output",
        "--outFile": "write",
        "--declarationDir": "output",
        "--rootDir": "list",
        "--tsBuildInfoFile": "write",
        "--generateTrace": "write",
        "--baseUrl": "list",
        "--typeRoots": "list",
        "--generateCpuProfile": "write",
    },
    operands="target*",
    syntax="long",
    help="--help --version -h -v",
    then=_tsc,
    examples={"tsc --noEmit -p a": "run-checks, read a", "tsc --outDir a": "run-checks, write a"},
)
command(
    "eslint|eslint_d",
    _CHECK,
    flags="--fix --fix-dry-run --fix-type= --no-eslintrc --no-config-lookup --ext= --env= --global= "
    "--parser-options= --rule= --quiet --ignore-pattern= --no-ignore --no-warn-ignored --max-warnings= --[no-]color "
    "--no-inline-config --report-unused-disable-directives --[no-]cache --cache-strategy= "
    "--report-unused-disable-directives-severity= --no-error-on-unmatched-pattern --debug --stats "
    "--exit-on-fatal-error --pass-on-no-patterns --stdin --env-info --flag= -v -h --concurrency= "
    "--prune-suppressions --suppress-all --suppress-rule= --report-unused-inline-configs= "
    "--pass-on-unpruned-suppressions",
    options={
        "-c|--config": "code",
        "--parser": "code",
        "--plugin": "code",
        "--rulesdir": "code",
        "--resolve-plugins-relative-to": "code",
        "--ignore-path": "read",
        "-f|--format": "code",
        "-o|--output-file": "write",
        "--cache-location": "own",
        "--print-config": "list",
        "--stdin-filename": "list",
        "--init": "adds install",
        "--suppressions-location": "write",
    },
    operands="target*",
    help="--help --version -h -v",
    then=_eslint,
    examples={
        "eslint --fix src": "run-checks, read src, write src",
        "eslint -o a": "run-checks, write a",
        "eslint --cache-location a": "run-checks, delete a",
    },
)
command(
    "oxlint",
    _CHECK,
    flags="--fix|--fix-suggestions|--fix-dangerously -A|--allow= -W|--warn= -D|--deny= --ignore-pattern= --no-ignore "
    "--quiet --silent --deny-warnings --max-warnings= -f|--format= --threads= --type-aware --type-check --rules "
    "--import-plugin --react-plugin --jest-plugin --vitest-plugin --report-unused-disable-directives --jsdoc-plugin "
    "--jsx-a11y-plugin --nextjs-plugin --react-perf-plugin --promise-plugin --node-plugin --vue-plugin "
    "--disable-unicorn-plugin --disable-oxc-plugin --disable-typescript-plugin --disable-nested-config "
    "--no-error-on-unmatched-pattern --print-config -V --report-unused-disable-directives-severity=",
    options={
        "-c|--config": "code",
        "--tsconfig": "read",
        "--ignore-path": "read",
    },
    operands="target*",
    help="--help --version -h -V",
    then=fixes("--fix"),
    examples={"oxlint -D all --fix": "run-checks, write ."},
)
command(
    "biome",
    shared=OptionList(
        flags="--colors= --verbose --max-diagnostics= --diagnostic-level= --log-level=",
        options={"--config-path": "code"},
    ),
    help="--help --version -h -V",
    subcommand_help="--help -h",
)
command(
    "biome check|lint|format|ci",
    _CHECK,
    flags="--write|--fix|--apply|--apply-unsafe --unsafe --staged --changed --since= --only= --skip= --reporter= "
    "--error-on-warnings --no-errors-on-unmatched --files-ignore-unknown= --formatter-enabled= --linter-enabled= "
    "--assist-enabled= --organize-imports-enabled= --enforce-assist= --indent-style= "
    "--indent-width= --line-width= --vcs-enabled= --vcs-use-ignore-file= --skip-parse-errors --quote-style= "
    "--javascript-formatter-quote-style= --jsx-quote-style= --semicolons= --trailing-commas= --arrow-parentheses= "
    "--line-ending= --bracket-spacing= --bracket-same-line= --format-with-errors= --files-max-size= "
    "--vcs-client-kind= --vcs-default-branch= --json-* --css-* --javascript-* --graphql-* --html-* --md-* --yaml-* "
    "--attribute-position= --expand= --trailing-newline= --use-editorconfig= --jsx-everywhere= --quote-properties= "
    "--log-kind= --profile-rules",
    options={
        "--reporter-file": "write",
        "--stdin-file-path": "list",
    },
    operands="target*",
    then=_biome,
    examples={"biome check --write src": "run-checks, read src, write src"},
)
command("biome explain|version|rage", Kind.MACHINE_READ, operands="text*")
command(
    "biome migrate|init",
    flags="--write",
    then=lambda call: call.use("write", "biome.json"),
    examples={"biome init": "write biome.json"},
)
command(
    "prettier",
    _CHECK,
    flags="-w|--write -c|--check -l|--list-different -u|--ignore-unknown --no-config --no-editorconfig "
    "--config-precedence= --log-level|--loglevel= --parser= --cache --cache-strategy= "
    "--no-error-on-unmatched-pattern --[no-]color --print-width= --tab-width= --use-tabs --[no-]semi --single-quote "
    "--jsx-single-quote --trailing-comma= --prose-wrap= -v -h --end-of-line= --arrow-parens= --no-bracket-spacing "
    "--experimental-cli --bracket-same-line --quote-props= --object-wrap= --single-attribute-per-line "
    "--embedded-language-formatting= --html-whitespace-sensitivity= --vue-indent-script-and-style --range-start= "
    "--range-end= --require-pragma --insert-pragma --support-info --debug-check --with-node-modules "
    "--experimental-operator-position= --[no-]experimental-ternaries --cursor-offset= --check-ignore-pragma",
    options={
        "--config": "code",
        "--plugin": "code",
        "--ignore-path": "read",
        "--cache-location": "write",
        "--find-config-path": "list",
        "--file-info": "list",
        "--stdin-filepath": "list",
    },
    operands="target*",
    help="--help --version -h -v",
    then=_prettier,
    examples={"prettier -w a": "run-checks, read a, write a", "prettier src": "run-checks, read src, read src/**"},
)
command(
    "oxfmt",
    _CHECK,
    flags="--check --write --list-different --no-error-on-unmatched-pattern",
    options={"-c|--config": "code"},
    operands="target*",
    help="--help --version",
    then=formats("--check", "--list-different"),
    examples={"oxfmt a": "run-checks, read a, write a"},
)
command(
    "stylelint",
    _CHECK,
    flags="--fix=? --ignore-pattern= -q|--quiet --max-warnings|--mw= --allow-empty-input|--aei "
    "--[no-]cache --[no-]color --report-needless-disables --stdin --ignore-disables "
    "--cache-strategy= --quiet-deprecation-warnings --report-invalid-scope-disables "
    "--report-descriptionless-disables --print-config --ip= --compute-edit-info|--cei --id --rd --risd --rdd "
    "--validate",
    options={
        "-c|--config": "code",
        "-i|--ignore-path": "read",
        "--custom-syntax": "code",
        "-o|--output-file": "write",
        "--cache-location": "own",
        "--config-basedir": "list",
        "-f|--formatter": "code",
        "--custom-formatter": "code",
        "--stdin-filename": "list",
    },
    operands="target*",
    help="--help --version",
    then=_stylelint,
    examples={"stylelint --fix a": "run-checks, read a, write a"},
)
command(
    "markdownlint|markdownlint-cli2|standard|xo",
    _CHECK,
    flags="-f|--fix -i|--ignore= -q|--quiet -d|--dot -j|--json --disable= --enable= --no-globs -s|--stdin "
    "--verbose --configPointer=",
    options={
        "-c|--config": "code",
        "-p|--ignore-path": "read",
        "-o|--output": "write",
        "--reporter": "code",
        "-r|--rules": "code",
        "--stdin-filename": "list",
    },
    operands="target*",
    help="--help --version",
    then=_markdownlint,
    examples={
        "markdownlint --fix a": "run-checks, read a, write a",
        "markdownlint --dot --fix docs": "run-checks, read docs, read docs/**, write docs, write docs/**",
    },
)
command(
    "svelte-check",
    _CHECK,
    flags="--no-tsconfig --output= --threshold= --fail-on-warnings --ignore= --compiler-warnings= "
    "--diagnostic-sources= --watch --incremental --[no-]color --preserveWatchOutput",
    options={
        "--tsconfig": "read",
        "--workspace": "folder",
    },
    help="--help --version",
)
command("eslint start|stop|restart", Kind.PROCESS)
