"""Test runners, linters and site builders for Ruby."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.checks import fixes
from vannevar.commands.catalog.shared.frameworks import runs_ruby_tests
from vannevar.commands.catalog.shared.output_folders import WEB_PRODUCTS, empty_folder
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.manifests.sources import Sources
from vannevar.model.effects import Kind


def _jekyll(call: Call) -> None:
    """A build removes from its destination whatever it did not make."""
    if call.has("-d") or call.match.subcommands == ["doctor"]:
        return
    source = call.value("-s") or "."
    named = re.search(
        r"""(?m)^destination: *["']?([^\s"']+)""", Sources(call, "build").text(f"{source}/_config.yml") or ""
    )
    empty_folder(call, named[1] if named else "_site", WEB_PRODUCTS, (source, f"{source}/_pages"))


def _rubocop(call: Call) -> None:
    fixes("-a", "-A", "-x", "--fix", "--fix-unsafely")(call)
    if call.has("--auto-gen-config", "--generate-todo"):
        call.use("write", ".rubocop_todo.yml" if call.name == "rubocop" else ".standard_todo.yml")


command(
    "rspec",
    Kind.RUN_CHECKS,
    flags="-f|--format= -e|--example= -E|--example-matches= -t|--tag= --exclude-pattern= --order= --seed= "
    "--fail-fast=? --no-fail-fast --only-failures -n|--next-failure --dry-run -b|--backtrace --[no-]color "
    "--force-color -p|--profile --no-profile -w|--warnings --bisect=? -v -h --failure-exit-code=",
    options={
        "-o|--out": "write",
        "-P|--pattern": "target",
        "-I": "list",
        "-r|--require": "code",
        "-O|--options": "code",
        "--default-path": "read",
    },
    operands="target*",
    help="--help --version -h",
    then=runs_ruby_tests,
    examples={"rspec spec/a_spec.rb:12 -fd": "run-checks, read spec/a_spec.rb"},
)
command(
    "cucumber|parallel_rspec|parallel_test",
    Kind.RUN_CHECKS,
    flags="-t|--tags= -n|--name= -f|--format= --strict --dry-run --fail-fast --publish-quiet --backtrace --quiet "
    "--verbose --[no-]color --no-source --no-snippets --retry= --order= --serialize-stdout --combine-stderr "
    "--group-by=",
    options={"--out": "write"},
    operands="target*",
    help="--help --version",
    then=runs_ruby_tests,
    examples={"cucumber -t @a": "run-checks"},
)
command(
    "rubocop|standardrb",
    Kind.RUN_CHECKS,
    flags="-a|--autocorrect|--auto-correct|--safe-auto-correct|--safe-autocorrect "
    "-A|--autocorrect-all|--auto-correct-all -x|--fix-layout --fix --no-fix --fix-unsafely -l|--lint --safe --only= "
    "--except= -f|--format= -P|--parallel --no-parallel -D|--display-cop-names -E|--extra-details "
    "-S|--display-style-guide -F|--fail-fast --fail-level= --display-only-fail-level-offenses "
    "--display-only-correctable --force-exclusion --[no-]color -C|--cache= -L|--list-target-files --show-cops "
    "--stderr --no-server -d|--debug -v -V|--verbose-version --auto-gen-config|--regenerate-todo --generate-todo "
    "--disable-pending-cops --enable-pending-cops --ignore-disable-comments --only-recognized-file-types "
    "--ignore-parent-exclusion --ignore-unrecognized-cops --force-default-config --raise-cop-error --only-guide-cops "
    "--display-time --display-only-failed --display-only-safe-correctable --no-display-cop-names "
    "--disable-uncorrectable --exclude-limit= --no-exclude-limit --auto-gen-only-exclude --no-offense-counts "
    "--no-auto-gen-timestamp",
    options={
        "-c|--config": "code",
        "-o|--out": "write",
        "-s|--stdin": "list",
        "-r|--require": "code",
        "--plugin": "code",
    },
    operands="target*",
    help="--help --version -h",
    then=_rubocop,
    examples={"rubocop -A a.rb": "run-checks, read a.rb, write a.rb", "standardrb": "run-checks"},
)
command(
    "erb_lint|erblint|haml-lint|slim-lint|reek",
    Kind.RUN_CHECKS,
    flags="-a|--autocorrect|--auto-correct --lint-all -f|--format= --[no-]color --reporter= --fail-level= --parallel",
    options={"-c|--config": "code"},
    operands="target*",
    help="--help --version",
    then=fixes("-a"),
    examples={"erb_lint --lint-all": "run-checks"},
)
command(
    "brakeman",
    Kind.RUN_CHECKS,
    flags="-q|--quiet -A|--run-all-checks -w|--confidence-level= -f|--format= -t|--test= -x|--except= "
    "-z|--exit-on-warn --no-exit-on-warn --[no-]exit-on-error --[no-]pager --[no-]color --[no-]summary --no-progress "
    "--only-files= --skip-files= --faster --skip-libs --no-threads --absolute-paths --force-scan --table-width= "
    "-k|--checks -d|--debug",
    options={
        "-o|--output": "write",
        "-p|--path": "read",
        "-i|--ignore-config": "read",
        "-c|--config-file": "code",
        "--compare": "read",
        "--ensure-latest": "adds remote-read",
    },
    operands="read?",
    help="--help --version",
)
command("srb|steep", help="--help --version")
command(
    "srb tc|typecheck|check",
    Kind.RUN_CHECKS,
    flags="-a|--autocorrect -q|--quiet --ignore= --typed= --isolate-error-code= --severity-level= --no-error-count "
    "-j|--jobs=",
    operands="target*",
    then=fixes("-a"),
    examples={"srb tc": "run-checks", "steep check": "run-checks"},
)
command(
    "rbs",
    options={"-I": "list"},
    help="--help --version",
)
command("rbs validate", Kind.RUN_CHECKS, flags="--silent", examples={"rbs -I sig validate": "run-checks, list sig"})
command(
    "yard|yardoc",
    Kind.RUN_CHECKS,
    shared=OptionList(
        flags="-q|--quiet --no-output --no-save --no-cache --no-progress --fail-on-warning --list-undoc --compact "
        "--private"
    ),
    help="--help --version",
)
command("yard doc|stats", Kind.RUN_CHECKS, operands="target*")
command("packwerk", help="--help --version")
command("packwerk check|validate", Kind.RUN_CHECKS, operands="target*")
command("i18n-tasks", help="--help --version")
command(
    "i18n-tasks health|missing|unused|check-normalized|check-consistent-interpolations",
    Kind.RUN_CHECKS,
    flags="-l|--locales= -f|--format=",
    operands="text*",
)
command(
    "jekyll",
    shared=OptionList(
        flags="-q|--quiet -V|--verbose -t|--trace -D|--drafts --future --strict_front_matter -b|--baseurl="
    ),
    help="--help --version",
    subcommand_help="--help",
)
command(
    "jekyll build|b|doctor",
    Kind.RUN_CHECKS,
    flags="-I|--incremental --profile",
    options={
        "-s|--source": "read",
        "-d|--destination": "delete",
        "-w|--watch": "adds process",
    },
    then=_jekyll,
    examples={"jekyll build -d out": "run-checks, delete out"},
)
command("jekyll serve|s", Kind.RUN_PROJECT, flags="-P|--port= -l|--livereload")
