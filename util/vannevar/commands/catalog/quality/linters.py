"""Linters, formatters, scanners and test runners that belong to no one language's toolchain."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.checks import fixes, formats, rewrite
from vannevar.commands.catalog.shared.toolchains import allow_only, refuse_response_files
from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

_SHELLS = r"(/bin/|/usr/bin/)?(ba|da|z|k)?sh"


def _count(call: Call) -> None:
    call.use("list", *call.operands or ["."])


def _actionlint(call: Call) -> None:
    allow_only(call, "-shellcheck", "|shellcheck")
    allow_only(call, "-pyflakes", "|pyflakes")


def _bats(call: Call) -> None:
    for option in ("--formatter", "--report-formatter"):
        allow_only(call, option, "pretty|tap|tap13|junit")


def _dprint(call: Call) -> None:
    allow_only(call, "--config", "[^:]+")  # a URL would bring plug-ins of its own
    call.use("code", *call.values("--config"))
    if call.match.subcommands == ["fmt"]:
        rewrite(call, call.operands)


def _spell(call: Call) -> None:
    refuse_response_files(call)
    fixes("-w")(call)
    if call.has("-C", "-A", "-B", "--hidden", "--no-ignore"):  # whole lines, or lines of ignored files, are printed
        call.use("tree", *call.operands or ["."])


def _gitleaks(call: Call) -> None:
    if call.has("-v", "-r") and not (call.has("--redact") and call.value("--redact") in (None, "100")):
        call.does(Kind.SECRET_READ, "shows the secrets that it finds", ("-v", "--verbose", "-r", "--report-path"))


def _semgrep(call: Call) -> None:
    fixes("-a")(call)
    for rules in call.values("-c") or ["auto"] * (not call.has("-e")):
        if re.match(r"auto$|[prs]/|https?://", rules):
            call.does(Kind.REMOTE_READ, "downloads rules")
        else:
            call.use("read", rules)
    if call.has("-e", "--no-git-ignore"):
        for path in call.operands or ["."]:
            call.touch(Kind.READ, path, TREE if call.has("--no-git-ignore") else TREE._replace(among="unignored"))


command(
    "shellcheck",
    Kind.RUN_CHECKS,
    options="-a|--check-sourced -x|--external-sources -C|--color=? -i|--include= -e|--exclude= -f|--format= -V "
    "-o|--enable= -P|--source-path= -s|--shell= -S|--severity= -W|--wiki-link-count= --norc --rcfile=read "
    "--list-optional --extended-analysis=",
    operands="read*",
    examples={"shellcheck -x -S warning a.sh": "run-checks, read a.sh"},
)
command(
    "shfmt",
    Kind.RUN_CHECKS,
    options="-l|--list -w|--write -d|--diff -s|--simplify -f|--find -p|--posix -i|--indent= -ln|--language-dialect= "
    "-bn|--binary-next-line -ci|--case-indent -sr|--space-redirects -kp|--keep-padding -fn|--func-next-line "
    "-mn|--minify --apply-ignore --filename= --to-json -version",
    operands="target*",
    syntax="long",
    then=fixes("-w"),
    examples={"shfmt -i 2 -ci -w a.sh": "run-checks, read a.sh, write a.sh"},
)
command(
    "bats",
    Kind.RUN_CHECKS,
    options="-c|--count -r|--recursive -t|--tap -p|--pretty -T|--timing -x|--trace -v -f|--filter= --filter-tags= "
    "--filter-status= -j|--jobs= -F|--formatter=own --report-formatter=own -o|--output=write --verbose-run "
    "--print-output-on-failure --show-output-of-passing-tests --no-parallelize-within-files",
    operands="target*",
    then=_bats,
    examples={"bats -r tests -f a": "run-checks, read tests"},
)
command(
    "shellspec",
    Kind.RUN_CHECKS,
    options="-s|--shell=own -f|--format= -j|--jobs= -E|--example= -T|--tag= -P|--pattern= -F|--focus -q|--quick "
    "--fail-fast=? --[no-]color --dry-run --syntax-check --count -x|--xtrace --kcov -C|--chdir=folder -v",
    operands="target*",
    then=lambda call: allow_only(call, "-s", _SHELLS),
    examples={"shellspec -s bash spec/a_spec.sh:3": "run-checks, read spec/a_spec.sh"},
)
command(
    "yamllint",
    Kind.RUN_CHECKS,
    options="-c|--config-file=read -d|--config-data= -f|--format= -s|--strict --no-warnings --list-files -v",
    operands="target*",
    examples={"yamllint -d relaxed .": "run-checks, read ."},
)
command(
    "yamlfmt",
    Kind.RUN_CHECKS,
    options="-lint -dry -quiet -dstar -conf=read -formatter= -exclude= -version",
    operands="target*",
    syntax="long",
    then=formats("-lint", "-dry"),
    examples={"yamlfmt -lint .": "run-checks, read ."},
)
command(
    "actionlint",
    Kind.RUN_CHECKS,
    options="-color -no-color -oneline -verbose -debug -version -format= -ignore= -config-file=read -shellcheck=own "
    "-pyflakes=own",
    operands="read*",
    syntax="long",
    then=_actionlint,
    examples={"actionlint -shellcheck= a.yml": "run-checks, read a.yml"},
)
command(
    "hadolint",
    Kind.RUN_CHECKS,
    options="-c|--config=read -f|--format= -t|--failure-threshold= --ignore= --error= --warning= --no-fail --no-color "
    "--trusted-registry= -V|--verbose -v",
    operands="read*",
    examples={"hadolint --ignore DL3008 Dockerfile": "run-checks, read Dockerfile"},
)
command(
    "zizmor",
    Kind.REMOTE_READ,  # some of its audits ask GitHub
    options="-o|--offline>run-checks -p|--pedantic --persona= --format= --min-severity= --min-confidence= -q|--quiet "
    "--no-progress --color= -c|--config=read",
    operands="target*",
    examples={"zizmor --offline .github": "run-checks, read .github"},
)
command(
    "mdformat",
    Kind.RUN_CHECKS,
    options="--check --number --wrap= --end-of-line= --exclude=",
    operands="target*",
    then=formats("--check"),
    examples={"mdformat docs": "run-checks, read docs, write docs"},
)
command("taplo", shared="-c|--config=read --colors= --verbose --no-auto-config")
command(
    "taplo fmt|format",
    Kind.RUN_CHECKS,
    options="--check --diff -o|--option=",
    operands="target*",
    then=formats("--check"),
    examples={"taplo fmt a.toml": "run-checks, read a.toml, write a.toml"},
)
command(
    "taplo lint|check|validate",
    Kind.RUN_CHECKS,
    options="--no-schema",
    operands="target*",
    examples={"taplo check": "run-checks"},
)
command(
    "typos",
    Kind.RUN_CHECKS,
    options="-w|--write-changes --diff --files --format= --color= -c|--config=read --exclude= --force-exclude --hidden "
    "--no-ignore --isolated --locale= -q|--quiet -v|--verbose -V --sort -j|--threads= --no-check-filenames "
    "--no-unicode --type-list",
    operands="target*",
    then=_spell,
    examples={"typos -w src": "run-checks, read src, write src"},
)
command(
    "codespell",
    Kind.RUN_CHECKS,
    options="-w|--write-changes -S|--skip= -L|--ignore-words-list= -I|--ignore-words=read -q|--quiet-level= --builtin= "
    "-f|--check-filenames -H|--check-hidden -d|--disable-colors -s|--summary --count --ignore-regex= --config=read "
    "--toml=read -C|--context= -A|--after-context= -B|--before-context= -c|--enable-colors -D|--dictionary=read "
    "-x|--exclude-file=read --uri-ignore-words-list= --ignore-multiline-regex=",
    operands="target*",
    then=_spell,
    examples={"codespell -L teh src": "run-checks, read src", "codespell -C1 src": "run-checks, read src, read src/**"},
)
command(
    "vale",
    Kind.RUN_CHECKS,
    options="--config=read --glob= --minAlertLevel= --output=maybe-path --filter= --ext= --no-exit --no-wrap -v",
    operands="target*",
    examples={"vale docs": "run-checks, read docs"},
)
command("vale sync", Kind.INSTALL, examples={"vale sync": "install"})
command(
    "editorconfig-checker|checkmake|checkbashisms",
    Kind.RUN_CHECKS,
    operands="target*",
    examples={"checkmake Makefile": "run-checks, read Makefile"},
)
command(
    "tokei",
    options="-e|--exclude= -t|--type|--types= -s|--sort= -o|--output= -f|--files -C|--compact -c|--columns= --hidden "
    "--no-ignore -l|--languages -V",
    operands="own*",
    then=_count,
    examples={"tokei -e target": "list ."},
)
command(
    "cloc",
    options="--exclude-dir= --exclude-ext= --exclude-lang= --include-lang= --include-ext= --match-f= --not-match-f= "
    "--match-d= --not-match-d= --fullpath --by-file --by-file-by-lang --quiet --hide-rate --json --csv --md --yaml "
    "--vcs=own --out|--report-file=write",
    operands="list*",
    then=lambda call: allow_only(call, "--vcs", "git|svn|auto"),
    examples={"cloc --vcs=git src": "list src", "cloc --vcs=./x": "unknown"},
)
command(
    "scc",
    options="--by-file -s|--sort= -f|--format= -i|--include-ext= -x|--exclude-ext= --exclude-dir= -M|--not-match= "
    "--no-cocomo -c|--no-complexity -d|--no-duplicates -w|--wide --no-gitignore --ci -o|--output=write",
    operands="own*",
    then=_count,
    examples={"scc --by-file src": "list src"},
)
command(
    "gitleaks",
    shared="-c|--config=read -b|--baseline-path=read -r|--report-path=write -f|--report-format= -v|--verbose "
    "--redact=? -l|--log-level= --no-banner --no-color --exit-code= -s|--source=read --no-git --staged --pre-commit",
)
command(
    "gitleaks detect|protect|git|dir",
    Kind.RUN_CHECKS,
    operands="read?",
    then=_gitleaks,
    examples={"gitleaks git -v --redact": "run-checks", "gitleaks dir -v": "run-checks, secret-read"},
)
command("gitleaks version", Kind.MACHINE_READ, examples={"gitleaks version": "machine-read"})
command(
    "semgrep",
    Kind.RUN_CHECKS,
    shared="-c|-f|--config=own -e|--pattern= -l|--lang= -a|--autofix --dryrun --error --strict -q|--quiet -v|--verbose "
    "--json --sarif --text -o|--output=write --include= --exclude= --exclude-rule= --severity= --metrics= --timeout= "
    "-j|--jobs= --no-git-ignore --disable-version-check --baseline-commit= --validate --test",
    operands="target*",
    then=_semgrep,
    examples={"semgrep -c a.yml src": "run-checks, read a.yml, read src"},
)
command(
    "semgrep scan",
    Kind.RUN_CHECKS,
    operands="target*",
    then=_semgrep,
    examples={"semgrep scan --config auto": "run-checks, remote-read"},
)
command("semgrep ci|login|publish", Kind.REMOTE_WRITE, examples={"semgrep ci": "remote-write"})
command(
    "treefmt",
    Kind.RUN_CHECKS,
    options="--ci --fail-on-change --no-cache -c|--clear-cache -f|--formatters= --allow-missing-formatter -q|--quiet "
    "-v|--verbose -u|--on-unmatched= -C|--working-dir=folder --config-file=code",
    operands="target*",
    then=formats(),
    examples={"treefmt --fail-on-change": "run-checks, write ."},
)
command(
    "dprint", options="-V", shared="-c|--config=own --excludes= --log-level= --incremental=? --allow-no-files --staged"
)
command(
    "dprint fmt|check",
    Kind.RUN_CHECKS,
    options="--diff --list-different",
    operands="target*",
    then=_dprint,
    examples={"dprint fmt a.md": "run-checks, read a.md, write a.md", "dprint check": "run-checks"},
)
