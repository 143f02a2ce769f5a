"""Test runners, linters and site builders for Ruby."""

from __future__ import annotations

from vannevar.commands.catalog.shared.checks import fixes, group
from vannevar.commands.catalog.shared.frameworks import runs_ruby_tests
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind


def _rubocop(call: Call) -> None:
    fixes("-a", "-A", "-x", "--fix", "--fix-unsafely")(call)
    if call.has("--auto-gen-config", "--generate-todo"):
        call.use("write", ".rubocop_todo.yml" if call.name == "rubocop" else ".standard_todo.yml")


command(
    "rspec",
    Kind.RUN_CHECKS,
    options="-f|--format= -o|--out=write -e|--example= -E|--example-matches= -t|--tag= -P|--pattern=target "
    "--exclude-pattern= --order= --seed= --fail-fast=? --no-fail-fast --only-failures -n|--next-failure --dry-run "
    "-b|--backtrace --[no-]color --force-color -p|--profile --no-profile -w|--warnings --bisect=? -v -h -I=list "
    "-r|--require=code -O|--options=code --default-path=read --failure-exit-code=",
    operands="target*",
    then=runs_ruby_tests,
    examples={"rspec spec/a_spec.rb:12 -fd": "run-checks, read spec/a_spec.rb"},
)
command(
    "cucumber|parallel_rspec|parallel_test",
    Kind.RUN_CHECKS,
    options="-t|--tags= -n|--name= -f|--format= --strict --dry-run --fail-fast --publish-quiet --backtrace --quiet "
    "--verbose --[no-]color --no-source --no-snippets --retry= --order= --out=write --serialize-stdout "
    "--combine-stderr --group-by=",
    operands="target*",
    then=runs_ruby_tests,
    examples={"cucumber -t @a": "run-checks"},
)
command(
    "rubocop|standardrb",
    Kind.RUN_CHECKS,
    options="-a|--autocorrect|--auto-correct|--safe-auto-correct|--safe-autocorrect "
    "-A|--autocorrect-all|--auto-correct-all -x|--fix-layout --fix --no-fix --fix-unsafely -l|--lint --safe --only= "
    "--except= -c|--config=code -f|--format= -o|--out=write -P|--parallel --no-parallel -D|--display-cop-names "
    "-E|--extra-details -S|--display-style-guide -F|--fail-fast --fail-level= --display-only-fail-level-offenses "
    "--display-only-correctable --force-exclusion --[no-]color -C|--cache= -L|--list-target-files --show-cops "
    "-s|--stdin=list --stderr --no-server -d|--debug -v -V|--verbose-version --auto-gen-config|--regenerate-todo "
    "--generate-todo -r|--require=code --plugin=code --disable-pending-cops --enable-pending-cops "
    "--ignore-disable-comments --only-recognized-file-types --ignore-parent-exclusion --ignore-unrecognized-cops "
    "--force-default-config --raise-cop-error --only-guide-cops --display-time --display-only-failed "
    "--display-only-safe-correctable --no-display-cop-names --disable-uncorrectable --exclude-limit= "
    "--no-exclude-limit --auto-gen-only-exclude --no-offense-counts --no-auto-gen-timestamp",
    operands="target*",
    then=_rubocop,
    examples={"rubocop -A a.rb": "run-checks, read a.rb, write a.rb", "standardrb": "run-checks"},
)
command(
    "erb_lint|erblint|haml-lint|slim-lint|reek",
    Kind.RUN_CHECKS,
    options="-a|--autocorrect|--auto-correct --lint-all -f|--format= -c|--config=code --[no-]color --reporter= "
    "--fail-level= --parallel",
    operands="target*",
    then=fixes("-a"),
    examples={"erb_lint --lint-all": "run-checks"},
)
command(
    "brakeman",
    Kind.RUN_CHECKS,
    options="-q|--quiet -A|--run-all-checks -w|--confidence-level= -f|--format= -o|--output=write -p|--path=read "
    "-t|--test= -x|--except= -z|--exit-on-warn --no-exit-on-warn --[no-]exit-on-error --[no-]pager --[no-]color "
    "--[no-]summary --no-progress --only-files= --skip-files= -i|--ignore-config=read -c|--config-file=code --faster "
    "--skip-libs --no-threads --absolute-paths --force-scan --table-width= --compare=read -k|--checks -d|--debug "
    "--ensure-latest!remote-read",
    operands="read?",
    examples={"brakeman -q --no-pager -w2": "run-checks"},
)
command("srb|steep")
command(
    "srb tc|typecheck|check",
    Kind.RUN_CHECKS,
    options="-a|--autocorrect -q|--quiet --ignore= --typed= --isolate-error-code= --severity-level= --no-error-count "
    "-j|--jobs=",
    operands="target*",
    then=fixes("-a"),
    examples={"srb tc": "run-checks", "steep check": "run-checks"},
)
command("rbs", options="-I=list")
command("rbs validate", Kind.RUN_CHECKS, options="--silent", examples={"rbs -I sig validate": "run-checks, list sig"})
command(
    "yard|yardoc",
    Kind.RUN_CHECKS,
    shared="-q|--quiet --no-output --no-save --no-cache --no-progress --fail-on-warning --list-undoc --compact "
    "--private",
    examples={"yard --fail-on-warning": "run-checks"},
)
command("yard doc|stats", Kind.RUN_CHECKS, operands="target*", examples={"yard stats --list-undoc": "run-checks"})
command("packwerk")
command("packwerk check|validate", Kind.RUN_CHECKS, operands="target*", examples={"packwerk check": "run-checks"})
command("i18n-tasks")
group(
    "i18n-tasks health|missing|unused|check-normalized|check-consistent-interpolations",
    Kind.RUN_CHECKS,
    "-l|--locales= -f|--format=",
)
command("jekyll", shared="-q|--quiet -V|--verbose -t|--trace -D|--drafts --future --strict_front_matter -b|--baseurl=")
command(
    "jekyll build|b|doctor",
    Kind.RUN_CHECKS,
    options="-s|--source=read -d|--destination=delete -I|--incremental --profile -w|--watch!process",
    examples={"jekyll build -d out": "run-checks, delete out"},
)
command("jekyll serve|s", Kind.RUN_PROJECT, options="-P|--port= -l|--livereload", examples={"jekyll s": "run-project"})
