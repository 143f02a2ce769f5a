"""Tools that count lines of code, or search it for secrets and flaws."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.checks import fixes
from vannevar.commands.catalog.shared.toolchains import allow_only
from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind


def _count(call: Call) -> None:
    """Only numbers come out of a folder. A file that is named counts as read, as it does for wc."""
    for path in call.operands or ["."]:
        call.use("list" if call.is_folder(path) else "read", path)


def _gitleaks(call: Call) -> None:
    if call.has("-v", "-r") and not (call.has("--redact") and call.value("--redact") in (None, "100")):
        call.does(Kind.SECRET_READ, "shows the secrets that it finds", ("-v", "--verbose", "-r", "--report-path"))


def _semgrep(call: Call) -> None:
    fixes("-a")(call)
    for rules in call.values("-c") if call.has("-c", "-e") else ["auto"]:
        if re.match(r"auto$|[prs]/|https?://", rules):
            call.does(Kind.REMOTE_READ, "downloads rules")
        else:
            call.use("read", rules)
    if call.has("-e", "--no-git-ignore"):
        for path in call.operands or ["."]:
            call.touch(Kind.READ, path, TREE if call.has("--no-git-ignore") else TREE._replace(among="unignored"))


command(
    "tokei",
    flags="-e|--exclude= -t|--type|--types= -s|--sort= -o|--output= -f|--files -C|--compact -c|--columns= --hidden "
    "--no-ignore -l|--languages -V",
    operands="own*",
    help="--help --version -h -V",
    then=_count,
    examples={"tokei -e target": "list ."},
)
command(
    "cloc",
    flags="--exclude-dir= --exclude-ext= --exclude-lang= --include-lang= --include-ext= --match-f= --not-match-f= "
    "--match-d= --not-match-d= --fullpath --by-file --by-file-by-lang --quiet --hide-rate --json --csv --md --yaml",
    options={
        "--vcs": "own",
        "--out|--report-file": "write",
    },
    operands="own*",
    help="--help --version",
    then=[_count, lambda call: allow_only(call, "--vcs", "git|svn|auto")],
    examples={"cloc --vcs=git src": "list src", "cloc a": "read a", "cloc --vcs=./x": "list ., unknown"},
)
command(
    "scc",
    flags="--by-file -s|--sort= -f|--format= -i|--include-ext= -x|--exclude-ext= --exclude-dir= -M|--not-match= "
    "--no-cocomo -c|--no-complexity -d|--no-duplicates -w|--wide --no-gitignore --ci",
    options={"-o|--output": "write"},
    operands="own*",
    help="--help --version",
    then=_count,
    examples={"scc --by-file src": "list src"},
)
command(
    "gitleaks",
    shared=OptionList(
        flags="-f|--report-format= -v|--verbose --redact=? -l|--log-level= --no-banner --no-color --exit-code= "
        "--no-git --staged --pre-commit",
        options={
            "-c|--config": "read",
            "-b|--baseline-path": "read",
            "-r|--report-path": "write",
            "-s|--source": "read",
        },
    ),
    help="--help --version",
    subcommand_help="--help",
)
command(
    "gitleaks detect|protect|git|dir",
    Kind.RUN_CHECKS,
    operands="read?",
    then=_gitleaks,
    examples={"gitleaks git -v --redact": "run-checks", "gitleaks dir -v": "run-checks, secret-read"},
)
command("gitleaks version", Kind.MACHINE_READ)
command(
    "semgrep",
    Kind.RUN_CHECKS,
    shared=OptionList(
        flags="-e|--pattern= -l|--lang= -a|--autofix --dryrun --error --strict -q|--quiet -v|--verbose --json "
        "--sarif --text --include= --exclude= --exclude-rule= --severity= --metrics= --timeout= -j|--jobs= "
        "--no-git-ignore --disable-version-check --baseline-commit= --validate --test",
        options={
            "-c|-f|--config": "own",
            "-o|--output": "write",
        },
    ),
    operands="target*",
    help="--help --version",
    subcommand_help="--help",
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
command("semgrep ci|login|publish", Kind.REMOTE_WRITE)
