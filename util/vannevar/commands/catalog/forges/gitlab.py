"""glab, the command line of GitLab."""

from __future__ import annotations

from vannevar.commands.catalog.forges._shared import api, check_out_proposal, clone, query, upload_assets
from vannevar.commands.catalog.shared.verbs import destroys, groups, verbs
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

command("glab", options="-v", shared="-R|--repo= -h|--help")
groups("glab", "mr issue ci|pipe|pipeline repo|project release label variable|var auth schedule snippet")
verbs("glab version|help", Kind.MACHINE_READ, examples={"": "machine-read"})
verbs(
    "glab api",
    None,
    "-X|--method=own -f|--raw-field=own -F|--field=own -H|--header=own --input=read -i|--include --paginate --silent "
    "--hostname= --output=",
    "own",
    then=api,
    examples={
        "projects/1/issues": "remote-read",
        "projects/1/issues -f title=a": "remote-write",
        "projects/1/variables": "remote-read, secret-read",
    },
)
verbs(
    "glab mr list|ls|view|show|diff|issues|approvers, glab issue list|ls|view|show, "
    "glab ci list|status|get|trace, glab repo list|ls|view|search|contributors, "
    "glab release list|ls|view, glab label list|ls, glab schedule list",
    Kind.REMOTE_READ,
    "-A|--all -a|--assignee= --author= -c|--closed|--comments --compact -M|--merged -d|--draft --not-draft -l --label= "
    "--not-label= -m --milestone= --mine -r --reviewer= --ref= -s --search= --status= --source-branch= --system-logs "
    "-t|--target-branch= -g|--group= -b|--branch= -p|--page= --pipeline-id= -P|--per-page= -F|-O|--output= "
    "-o|--order|--orderBy= --sort= --sha= --live --raw --color= --in= --with-job-details -w|--web!process "
    "--with-variables!secret-read",
    then=query,
    examples={"-P 5": "remote-read"},
)
verbs(
    "glab ci lint", Kind.REMOTE_READ, "--dry-run --include-jobs --ref=", "read?", examples={"a": "remote-read, read a"}
)
verbs(
    "glab auth status",
    Kind.REMOTE_READ,
    "--hostname= -a|--all -t|--show-token!secret-read",
    examples={"-t": "remote-read, secret-read"},
)
verbs(
    "glab variable list|ls|get|export",
    Kind.SECRET_READ,
    "-g|--group= -s|--scope= -F|--output=",
    examples={"": "secret-read"},
)
verbs(
    "glab mr checkout",
    Kind.REMOTE_READ,
    "-b|--branch= -u|--set-upstream-to= -f|--force!discard",
    then=check_out_proposal,
    examples={"1": "remote-read, git-local, install"},
)
verbs("glab repo clone", Kind.REMOTE_READ, "", "own*", then=clone, examples={"o/r": "remote-read, write r"})
verbs(
    "glab mr create|new|update|merge|accept|close|reopen|approve|revoke|rebase|note|comment|subscribe|todo, "
    "glab issue create|new|update|close|reopen|note|comment|subscribe, glab ci run|retry|cancel|trigger|delete, "
    "glab repo create|fork|transfer, glab label create|delete, glab variable set|update|delete, "
    "glab schedule create|run|delete",
    Kind.REMOTE_WRITE,
    "-t|--title= -d --description= -m|--message= --milestone= -l|--label= --unlabel= -a|--assignee= --reviewer= "
    "-b|--branch|--target-branch= -s --source-branch= -f|--fill --draft --ready --push --squash -r|--rebase --sha= "
    "--remove-source-branch --auto-merge --no-editor -y|--yes --variables= -n|--name= -c|--color= -v|--value=",
    examples={"-t a -y": "remote-write"},
)
verbs(
    "glab release create|upload",
    Kind.REMOTE_WRITE,
    "-n|--name= -N|--notes= -F|--notes-file=read -r|--ref= -m|--milestone=",
    "own*",
    then=upload_assets,
    examples={"v1 a": "remote-write, read a"},
)
verbs("glab snippet create", Kind.REMOTE_WRITE, "-t|--title=", "read*", examples={"a": "remote-write, read a"})
verbs(
    "glab repo delete, glab mr delete, glab issue delete, glab release delete",
    Kind.REMOTE_WRITE,
    "-y|--yes",
    then=destroys,
    examples={"a": "remote-write, discard"},
)
