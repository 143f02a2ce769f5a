"""Linters, formatters and test runners that belong to no one language's toolchain."""

from __future__ import annotations

import os
import re

from vannevar.commands.catalog.shared.checks import fixes, formats, rewrite, show_patches, shows_changes, widens
from vannevar.commands.catalog.shared.toolchains import allow_only, refuse_response_files
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.name_filters import plain_names
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_SOURCED = re.compile(r"""(?:(?<!\S)(?:source|\.) +|\bsource=)["']?(?:\$(?:\(.*\)|[{}\w]+)"?/)?([^\s"';]+)""")
_SHELLS = r"(/bin/|/usr/bin/)?(ba|da|z|k)?sh"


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
    if call.has("--diff") or (call.match.subcommands == ["check"] and not call.has("--list-different")):
        show_patches(call, "*.json *.jsonc *.toml *.yaml *.yml", "unignored")


def _shellcheck(call: Call) -> None:
    """With -a it quotes the lines of sourced files too. It takes "$dir/a" for ./a."""
    scripts = [call.absolute(script) for script in call.operands if script != "-"] if call.has("-a") else []
    for script in scripts:  # the list grows
        call.step()
        for name in _SOURCED.findall(call.script_text(script) or ""):
            for folder in (".", os.path.dirname(script), *call.values("-P")):
                path = os.path.normpath(call.absolute(os.path.join(folder, call.host.without_tilde(name))))
                if path not in scripts and call.exists(path):
                    call.read(path)
                    scripts.append(path)


def _spell(call: Call) -> None:
    refuse_response_files(call)
    fixes("-w")(call)
    if call.has("-C", "-A", "-B", "--hidden", "--no-ignore"):  # whole lines, or lines of ignored files, are printed
        call.use("tree", *call.operands or ["."])
    if call.has("-w") and call.has("--hidden", "--check-hidden"):
        widens(call, rewrites=True)


def _vale(call: Call) -> None:
    if call.has("--glob"):
        widens(call, plain_names(call.values("--glob")))


def _yamllint(call: Call) -> None:
    allow_only(call, "-d", r"(?s)(?!.*(yaml-files|ignore-from-file|[/\\])).*")  # those choose other files to read
    # A bare name, like one after `extends:`, is that of a file of settings.
    call.read(*filter(call.exists, re.findall(r"[\w./-]+", " ".join(call.values("-d")))))


command(
    "shellcheck",
    Kind.RUN_CHECKS,
    flags="-a|--check-sourced -x|--external-sources -C|--color=? -i|--include= -e|--exclude= -f|--format= -V "
    "-o|--enable= -P|--source-path= -s|--shell= -S|--severity= -W|--wiki-link-count= --norc --list-optional "
    "--extended-analysis=",
    options={"--rcfile": "read"},
    operands="read*",
    help="--help --version -V",
    then=_shellcheck,
    examples={"shellcheck -x -S warning a.sh": "run-checks, read a.sh"},
)
command(
    "shfmt",
    Kind.RUN_CHECKS,
    flags="-l|--list -w|--write -d|--diff -s|--simplify -f|--find -p|--posix -i|--indent= -ln|--language-dialect= "
    "-bn|--binary-next-line -ci|--case-indent -sr|--space-redirects -kp|--keep-padding -fn|--func-next-line "
    "-mn|--minify --apply-ignore --to-json -version",
    options={"--filename": "list"},
    operands="target*",
    syntax="long",
    options_first=True,
    help="--help --version -h",
    then=fixes("-w"),
    examples={"shfmt -i 2 -ci -w a.sh": "run-checks, read a.sh, write a.sh"},
)
command(
    "bats",
    Kind.RUN_CHECKS,
    flags="-c|--count -r|--recursive -t|--tap -p|--pretty -T|--timing -x|--trace -v -f|--filter= --filter-tags= "
    "--filter-status= -j|--jobs= --verbose-run --print-output-on-failure --show-output-of-passing-tests "
    "--no-parallelize-within-files",
    options={
        "-F|--formatter": "own",
        "--report-formatter": "own",
        "-o|--output": "write",
    },
    operands="target*",
    help="--help --version",
    then=_bats,
    examples={"bats -r tests -f a": "run-checks, read tests"},
)
command(
    "shellspec",
    Kind.RUN_CHECKS,
    flags="-f|--format= -j|--jobs= -E|--example= -T|--tag= -P|--pattern= -F|--focus -q|--quick --fail-fast=? "
    "--[no-]color --dry-run --syntax-check --count -x|--xtrace --kcov -v",
    options={
        "-s|--shell": "own",
        "-C|--chdir": "folder",
    },
    operands="target*",
    help="--help --version",
    then=lambda call: allow_only(call, "-s", _SHELLS),
    examples={"shellspec -s bash spec/a_spec.sh:3": "run-checks, read spec/a_spec.sh"},
)
command(
    "yamllint",
    Kind.RUN_CHECKS,
    flags="-d|--config-data= -f|--format= -s|--strict --no-warnings --list-files -v",
    options={"-c|--config-file": "read"},
    operands="target*",
    help="--help --version -h",
    then=_yamllint,
    examples={"yamllint -d relaxed .": "run-checks, read .", "yamllint -d 'extends: ../a'": "run-checks, unknown"},
)
command(
    "yamlfmt",
    Kind.RUN_CHECKS,
    flags="-lint -dry -quiet -dstar -formatter= -exclude= -version",
    options={"-conf": "read"},
    operands="target*",
    syntax="long",
    options_first=True,
    help="--help --version",
    then=[formats("-lint", "-dry"), shows_changes(["-lint", "-dry"], "*.yaml *.yml")],
    examples={"yamlfmt -lint a.yml": "run-checks, read a.yml"},
)
command(
    "actionlint",
    Kind.RUN_CHECKS,
    flags="-color -no-color -oneline -verbose -debug -version -format= -ignore=",
    options={
        "-config-file": "read",
        "-shellcheck": "own",
        "-pyflakes": "own",
    },
    operands="read*",
    syntax="long",
    options_first=True,
    help="--help --version -h",
    then=_actionlint,
    examples={"actionlint -shellcheck= a.yml": "run-checks, read a.yml"},
)
command(
    "hadolint",
    Kind.RUN_CHECKS,
    flags="-f|--format= -t|--failure-threshold= --ignore= --error= --warning= --no-fail --no-color "
    "--trusted-registry= -V|--verbose -v",
    options={"-c|--config": "read"},
    operands="read*",
    help="--help --version",
    examples={"hadolint --ignore DL3008 Dockerfile": "run-checks, read Dockerfile"},
)
command(
    "zizmor",
    Kind.REMOTE_READ,  # some of its audits ask GitHub
    flags="-p|--pedantic --persona= --format= --min-severity= --min-confidence= -q|--quiet --no-progress --color=",
    options={
        "-o|--offline": "becomes run-checks",
        "-c|--config": "read",
    },
    operands="target*",
    help="--help --version -h -V",
    examples={"zizmor --offline .github": "run-checks, read .github"},
)
command(
    "mdformat",
    Kind.RUN_CHECKS,
    flags="--check --number --wrap= --end-of-line= --exclude=",
    operands="target*",
    help="--help --version",
    then=formats("--check"),
    examples={"mdformat docs": "run-checks, read docs, write docs"},
)
command(
    "taplo",
    shared=OptionList(
        flags="--colors= --verbose --no-auto-config",
        options={"-c|--config": "read"},
    ),
    help="--help --version -h -V",
    subcommand_help="--help -h",
)
command(
    "taplo fmt|format",
    Kind.RUN_CHECKS,
    flags="--check --diff -o|--option=",
    operands="target*",
    then=[formats("--check"), shows_changes(["--diff"], "*.toml")],
    examples={"taplo fmt a.toml": "run-checks, read a.toml, write a.toml"},
)
command("taplo lint|check|validate", Kind.RUN_CHECKS, flags="--no-schema", operands="target*")
command(
    "typos",
    Kind.RUN_CHECKS,
    flags="-w|--write-changes --diff --files --format= --color= --exclude= --force-exclude --hidden --no-ignore "
    "--isolated --locale= -q|--quiet -v|--verbose -V --sort -j|--threads= --no-check-filenames --no-unicode "
    "--type-list",
    options={"-c|--config": "read"},
    operands="target*",
    help="--help --version -h -V",
    then=_spell,
    examples={"typos -w src": "run-checks, read src, write src"},
)
command(
    "codespell",
    Kind.RUN_CHECKS,
    flags="-w|--write-changes -S|--skip= -L|--ignore-words-list= -q|--quiet-level= --builtin= -f|--check-filenames "
    "-H|--check-hidden -d|--disable-colors -s|--summary --count --ignore-regex= -C|--context= -A|--after-context= "
    "-B|--before-context= -c|--enable-colors --uri-ignore-words-list= --ignore-multiline-regex=",
    options={
        "-I|--ignore-words": "read",
        "--config": "read",
        "--toml": "read",
        "-D|--dictionary": "read",
        "-x|--exclude-file": "read",
    },
    operands="target*",
    help="--help --version",
    then=_spell,
    examples={"codespell -L teh src": "run-checks, read src", "codespell -C1 src": "run-checks, read src, read src/**"},
)
command(
    "vale",
    Kind.RUN_CHECKS,
    flags="--glob= --minAlertLevel= --filter= --ext= --no-exit --no-wrap -v",
    options={
        "--config": "read",
        "--output": "maybe-path",
    },
    operands="target*",
    help="--help --version",
    then=_vale,
    examples={"vale docs": "run-checks, read docs", "vale --glob='*.md' docs": "run-checks, read docs, read docs/**"},
)
command("vale sync|install|host-install|host-uninstall", Kind.INSTALL)
command(
    "editorconfig-checker|checkmake|checkbashisms",
    Kind.RUN_CHECKS,
    operands="target*",
    help="--help --version",
    examples={"checkmake Makefile": "run-checks, read Makefile"},
)
command(
    "treefmt",
    Kind.RUN_CHECKS,
    flags="--ci --fail-on-change --no-cache -c|--clear-cache -f|--formatters= --allow-missing-formatter -q|--quiet "
    "-v|--verbose -u|--on-unmatched=",
    options={
        "-C|--working-dir": "folder",
        "--config-file": "code",
    },
    operands="target*",
    help="--help --version",
    then=formats(),
    examples={"treefmt --fail-on-change": "run-checks, write ."},
)
command(
    "dprint",
    flags="-V",
    shared=OptionList(
        flags="--excludes= --log-level= --incremental=? --allow-no-files --staged",
        options={"-c|--config": "own"},
    ),
    help="--help --version -h -V",
    subcommand_help="--help -h",
)
command(
    "dprint fmt|check",
    Kind.RUN_CHECKS,
    flags="--diff --list-different",
    operands="target*",
    then=_dprint,
    examples={"dprint fmt a.md": "run-checks, read a.md, write a.md", "dprint check": "run-checks, read ./**"},
)
