"""glab, the command line of GitLab."""

from __future__ import annotations

from vannevar.commands.catalog.forges.common import api, check_out_proposal, clone, query, upload_assets
from vannevar.commands.catalog.shared.handlers import destroys
from vannevar.commands.catalog.shared.secret_words import following
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind


def _variable_value(match: Match) -> list[str]:
    if match.subcommands[:1] not in (["variable"], ["var"]):
        return []
    return match.operands[1:][-1:] + list(following("-v|--value")(match))


command(
    "glab",
    flags="-v",
    shared=OptionList(flags="-R|--repo= -h|--help"),
    help="--help --version -h",
    subcommand_help="--help -h",
    secrets=[_variable_value],
)
command(
    "glab mr, glab issue, glab ci|pipe|pipeline, glab repo|project, glab release, glab label, glab variable|var, "
    "glab auth, glab schedule, glab snippet",
)
command("glab version|help", Kind.MACHINE_READ, operands="text*")
command(
    "glab api",
    flags="-i|--include --paginate --silent --hostname= --output=",
    options={
        "-X|--method": "own",
        "-f|--raw-field": "own",
        "-F|--field": "own",
        "-H|--header": "own",
        "--input": "read",
    },
    operands="own",
    then=api,
    examples={
        "glab api projects/1/issues": "remote-read",
        "glab api projects/1/issues -f title=a": "remote-write",
        "glab api projects/1/variables": "remote-read, secret-read",
    },
)
command(
    "glab mr list|ls|view|show|diff|issues|approvers, glab issue list|ls|view|show, glab ci list|status|get|trace, "
    "glab repo list|ls|view|search|contributors, glab release list|ls|view, glab label list|ls, glab schedule list",
    Kind.REMOTE_READ,
    flags="-A|--all -a|--assignee= --author= -c|--closed|--comments --compact -M|--merged -d|--draft --not-draft -l "
    "--label= --not-label= -m --milestone= --mine -r --reviewer= --ref= -s --search= --status= --source-branch= "
    "--system-logs -t|--target-branch= -g|--group= -b|--branch= -p|--page= --pipeline-id= -P|--per-page= "
    "-F|-O|--output= -o|--order|--orderBy= --sort= --sha= --live --raw --color= --in= --with-job-details",
    options={
        "-w|--web": "adds process",
        "--with-variables": "adds secret-read",
    },
    operands="text*",
    then=query,
    examples={"glab mr list -P 5": "remote-read"},
)
command(
    "glab ci lint",
    Kind.REMOTE_READ,
    flags="--dry-run --include-jobs --ref=",
    operands="read?",
    examples={"glab ci lint a": "remote-read, read a"},
)
command(
    "glab auth status",
    Kind.REMOTE_READ,
    flags="--hostname= -a|--all",
    options={"-t|--show-token": "adds secret-read"},
    operands="text*",
    examples={"glab auth status -t": "remote-read, secret-read"},
)
command(
    "glab variable list|ls|get|export",
    Kind.SECRET_READ,
    flags="-g|--group= -s|--scope= -F|--output=",
    operands="text*",
)
command(
    "glab mr checkout",
    Kind.REMOTE_READ,
    flags="-b|--branch= -u|--set-upstream-to=",
    options={"-f|--force": "adds discard"},
    operands="text*",
    then=check_out_proposal,
    examples={"glab mr checkout 1": "remote-read, git-local, install"},
)
command(
    "glab repo clone",
    Kind.REMOTE_READ,
    operands="own*",
    then=clone,
    examples={"glab repo clone o/r": "remote-read, write r"},
)
command(
    "glab mr create|new|update|merge|accept|close|reopen|approve|revoke|rebase|note|comment|subscribe|todo, "
    "glab issue create|new|update|close|reopen|note|comment|subscribe, glab ci run|retry|cancel|trigger|delete, "
    "glab repo create|fork|transfer, glab label create|delete, glab variable set|update|delete, "
    "glab schedule create|run|delete",
    Kind.REMOTE_WRITE,
    flags="-t|--title= -d --description= -m|--message= --milestone= -l|--label= --unlabel= -a|--assignee= "
    "--reviewer= -b|--branch|--target-branch= -s --source-branch= -f|--fill --draft --ready --push --squash "
    "-r|--rebase --sha= --remove-source-branch --auto-merge --no-editor -y|--yes --variables= -n|--name= -c|--color= "
    "-v|--value=",
    operands="text*",
)
command(
    "glab release create|upload",
    Kind.REMOTE_WRITE,
    flags="-n|--name= -N|--notes= -r|--ref= -m|--milestone=",
    options={"-F|--notes-file": "read"},
    operands="own*",
    then=upload_assets,
    examples={"glab release create v1 a": "remote-write, read a"},
)
command(
    "glab snippet create",
    Kind.REMOTE_WRITE,
    flags="-t|--title=",
    operands="read*",
    examples={"glab snippet create a": "remote-write, read a"},
)
command(
    "glab repo delete, glab mr delete, glab issue delete, glab release delete",
    Kind.REMOTE_WRITE,
    flags="-y|--yes",
    operands="text*",
    then=destroys,
    examples={"glab repo delete a": "remote-write, discard"},
)
