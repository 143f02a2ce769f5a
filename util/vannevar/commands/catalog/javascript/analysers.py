"""Tools that check a JavaScript package as a whole: its exports, dependencies, spelling and releases."""

from __future__ import annotations

from vannevar.commands.catalog.shared.checks import SCRIPT_ENDINGS, fixes, takes_endings, widens
from vannevar.commands.catalog.shared.gists import has_gist
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_CHECK = Kind.RUN_CHECKS


def _pack_first(call: Call) -> None:
    if call.has("--pack"):
        call.cwd = call.absolute(call.operands[0]) if call.operands else call.cwd
        call.run(["npm", "pack"], routine=True)


def _spell(call: Call) -> None:
    """It prints each word that it does not know, from a file of any kind."""
    if call.operands:
        widens(call, hidden=call.has("--dot"), patterns=call.has("--dot"))


command(
    "attw",
    _CHECK,
    flags="-P|--pack -f|--format= -q|--quiet --profile= --ignore-rules= --entrypoints= --include-entrypoints= "
    "--exclude-entrypoints= --[no-]summary --[no-]emoji --[no-]color",
    options={
        "-p|--from-npm": "adds remote-read",
        "--config-path": "read",
    },
    operands="target*",
    help="--help --version",
    then=_pack_first,
    examples={
        "attw --pack .": "run-checks, read .",
        "attw -p a": "run-checks, read a, remote-read",
        "attw --pack": "run-checks",
    },
)
command(
    "publint|tsd",
    _CHECK,
    flags="--strict --pack=? --level=",
    options={
        "-f|--files": "target",
        "-t|--typings": "read",
    },
    operands="target*",
    help="--help --version",
)
command(
    "knip",
    _CHECK,
    flags="--production --strict -W|--workspace= --include= --exclude= --dependencies --exports --files "
    "-n|--no-progress --no-exit-code --no-config-hints --max-issues= --cache -d|--debug --include-entry-exports "
    "--fix --fix-type= --no-gitignore --cycles --tags= --no-tag-hints --treat-config-hints-as-errors "
    "--max-show-issues= --performance --trace --trace-export= --trace-dependency=",
    options={
        "-c|--config": "code",
        "-t|--tsConfig": "read",
        "--directory": "folder",
        "--reporter": "code",
        "--allow-remove-files": "adds discard",
        "--trace-file": "list",
    },
    help="--help --version",
    then=fixes("--fix"),
    examples={"knip --fix --allow-remove-files": "run-checks, write ., discard"},
)
command(
    "madge",
    _CHECK,
    flags="-c|--circular --orphans --leaves -s|--summary -d|--depends= -j|--json --dot --extensions= -x|--exclude= "
    "--include-npm --warning --no-spinner --no-color --no-count",
    options={
        "--ts-config": "read",
        "--webpack-config": "code",
        "-b|--basedir": "list",
        "-i|--image": "write",
    },
    operands="target*",
    help="--help --version",
    then=takes_endings("--extensions", SCRIPT_ENDINGS),
    examples={"madge --circular src": "run-checks, read src"},
)
command(
    "depcruise",
    _CHECK,
    flags="--no-config -T|--output-type= -I|--include-only= -x|--exclude= -X|--do-not-follow= -F|--focus= "
    "-R|--reaches= -S|--collapse= -m|--metrics --no-progress",
    options={
        "-c|--config|--validate": "code?",
        "-f|--output-to": "write",
        "--ts-config": "read?",
        "--ignore-known": "read?",
    },
    operands="target*",
    help="--help --version",
    examples={"depcruise src -T dot -f a": "run-checks, read src, write a"},
)
command(
    "jscpd",
    _CHECK,
    flags="-l|--min-lines= -k|--min-tokens= -x|--max-lines= -t|--threshold= -i|--ignore= --ignore-pattern= "
    "-p|--pattern= -f|--format= -m|--mode= -r|--reporters= -s|--silent --[no-]gitignore -a|--absolute",
    options={
        "-c|--config": "read",
        "-o|--output": "output",
    },
    operands="target*",
    help="--help --version",
    examples={"jscpd src -k 50 -o a": "run-checks, read src, write a"},
)
command(
    "depcheck|ts-prune|type-coverage|size-limit",
    _CHECK,
    flags="--json --ignore= --ignores= --ignore-dirs= --ignore-patterns= --skip= --skip-missing --oneline --quiet "
    "--detail --strict --at-least= --error",
    options={
        "--config": "code",
        "-p|--project": "read",
    },
    operands="target*",
    help="--help --version",
)
command(
    "cspell",
    _CHECK,
    shared=OptionList(
        flags="--exclude= --locale= -v|--verbose -u|--unique --words-only --quiet -s|--silent --dot --no-progress "
        "--no-summary --no-must-find-files --no-exit-code --fail-fast --show-suggestions --relative --[no-]gitignore "
        "--[no-]cache --[no-]color",
        options={"-c|--config": "code"},
    ),
    operands="target*",
    help="--help --version",
    then=_spell,
    examples={
        "cspell --no-progress src": "run-checks, read src, read src/**",
        "cspell --dot docs": "run-checks, read docs, read docs/**",
    },
)
command(
    "cspell lint",
    _CHECK,
    operands="target*",
    then=_spell,
    examples={"cspell lint src": "run-checks, read src, read src/**"},
)
command("cspell link|init", Kind.UNKNOWN, operands="text*")
command(
    "commitlint",
    _CHECK,
    flags="-f|--from= -t|--to= -l|--last --from-last-tag -V|--verbose -q|--quiet -s|--strict",
    options={
        "-g|--config": "code",
        "-e|--edit": "read?",
    },
    operands="read?",
    help="--help --version",
)
_NEW_CHANGESET = "--empty -m|--message= --since="
_WRITES_A_CHANGESET = has_gist("changeset add", "writes a changeset")
command(
    "changeset",
    Kind.RUN_PROJECT,
    flags=_NEW_CHANGESET,
    help="--help --version",
    then=_WRITES_A_CHANGESET,
    examples={"changeset --empty": "run-project"},
)
command("changeset add", Kind.RUN_PROJECT, flags=_NEW_CHANGESET, then=_WRITES_A_CHANGESET)
command("changeset version", Kind.RUN_PROJECT, flags="--snapshot=? --ignore=")
command("changeset init|pre|tag", Kind.RUN_PROJECT, operands="text*")
command(
    "changeset status",
    _CHECK,
    flags="-v|--verbose --since=",
    options={"-o|--output": "write"},
)
command(
    "changeset publish",
    Kind.REMOTE_WRITE,
    flags="--tag= --no-git-tag",
    options={"--otp": "secret"},
    operands="text*",
)
