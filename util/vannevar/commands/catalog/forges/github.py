"""The subcommands of gh that leave GitHub as it is."""

from __future__ import annotations

import os

from vannevar.commands.catalog.forges._shared import api, check_out_proposal, clone, query
from vannevar.commands.catalog.network._requests import names_secret
from vannevar.commands.catalog.shared.verbs import groups, receive_files, verbs
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import DOWNLOAD, Stream, is_known

_JSON = "--json= -q|--jq=own -t|--template="
_WEB = "-w|--web!process"
_LIST = f"{_JSON} -L|--limit="


def _reads(paths: str, options: str, example: str = "") -> None:
    verbs(paths, Kind.REMOTE_READ, options, then=query, examples={example: "remote-read"})


def _download(call: Call) -> None:
    call.output = Stream((DOWNLOAD,))
    if call.has("-O"):
        return
    folder, patterns = call.value("-D") or ".", call.values("-p")
    is_release = call.origin.head[1] == "release"
    if is_release and patterns and all(is_known(name) and not set(name) & set("*?[\\") for name in patterns):
        call.use("write", *(os.path.join(folder, name) for name in patterns))
    else:
        receive_files(call, folder)


def _read_file(call: Call) -> None:
    query(call)
    if any(names_secret(f"repository/{path}") for path in call.operands):
        call.does(Kind.SECRET_READ, "fetches what may be a secret")


def _browse(call: Call) -> None:
    if not call.has("-n"):
        call.does(Kind.PROCESS, "opens a browser")


def _setting(call: Call) -> None:
    if any("token" in key or not is_known(key) for key in call.operands):
        call.effect = Kind.SECRET_READ


command("gh", shared="-R|--repo= --help")
groups(
    "gh",
    "pr issue repo run workflow release gist label search auth config alias extension|extensions|ext secret variable "
    "cache ssh-key gpg-key org project ruleset|rs codespace|cs attestation|at discussion agent-task",
)
groups("gh repo", "deploy-key autolink gitignore license")
verbs("gh version|help|completion", Kind.MACHINE_READ, "-s|--shell=", examples={"": "machine-read"})
verbs("gh alias list|ls, gh extension list|ls", Kind.MACHINE_READ, examples={"": "machine-read"})
verbs(
    "gh config get|list|ls",
    Kind.MACHINE_READ,
    "-h|--host=",
    then=_setting,
    examples={"editor": "machine-read", "-h github.com oauth_token": "secret-read"},
)
verbs("gh auth token|git-credential", Kind.SECRET_READ, "-h|--hostname= -u|--user=", examples={"": "secret-read"})
verbs(
    "gh auth status",
    Kind.REMOTE_READ,
    "-a|--active -h|--hostname= -t|--show-token!secret-read --json= --jq=own --template=",
    then=query,
    examples={"": "remote-read", "-t": "remote-read, secret-read"},
)
verbs(
    "gh api",
    None,
    "-X|--method=own -f|--raw-field=own -F|--field=own -H|--header=own --input=read -q|--jq=own -t|--template= "
    "-i|--include --paginate --slurp --silent --verbose --cache= --hostname= -p|--preview=",
    "own",
    then=api,
    examples={
        "repos/o/r/pulls --paginate -q '.[].title'": "remote-read",
        "repos/o/r/issues -F body=@a": "remote-write, read a",
        "-X GET search/issues -f q=a": "remote-read",
        "graphql -f query='{viewer{login}}'": "remote-read",
        "graphql -f query='mutation{a}'": "remote-write",
    },
)
_reads("gh pr view, gh issue view", f"{_JSON} {_WEB} -c|--comments", "1 --json title -q .title")
_reads(
    "gh pr list|ls, gh issue list|ls",
    f"{_LIST} {_WEB} --app= -a|--assignee= -A|--author= -B|--base= -d|--draft -H|--head= -l|--label= -S|--search= "
    "-s|--state= --mention= -m|--milestone= --type=",
    "-s all -L 5",
)
_reads("gh pr status, gh issue status", f"{_JSON} -c|--conflict-status")
_reads("gh pr diff", f"{_WEB} --color= --name-only --patch -e|--exclude= --allow-escape-sequences", "1 --name-only")
_reads("gh pr checks", f"{_JSON} {_WEB} --fail-fast -i|--interval= --required --watch", "--watch")
_reads(
    "gh discussion list",
    f"{_LIST} {_WEB} --after= --answered -A|--author= -c|--category= -l|--label= --order= -S|--search= "
    "--sort= -s|--state=",
)
_reads("gh discussion view", f"{_LIST} {_WEB} --after= -c|--comments --order=", "1 -c")
_reads("gh agent-task list|view", f"{_LIST} {_WEB} --follow --log")
_reads("gh repo read-dir", f"{_JSON} --ref=")
verbs(
    "gh repo read-file",
    Kind.REMOTE_READ,
    f"{_JSON} --ref= -o|--output=write --clobber",
    then=_read_file,
    examples={"a -o b": "remote-read, write b", ".env": "remote-read, secret-read"},
)
_reads("gh repo view", f"{_JSON} {_WEB} -b|--branch=", "o/r")
_reads(
    "gh repo list|ls",
    f"{_LIST} --archived --no-archived --fork --source -l|--language= --topic= --visibility=",
)
_reads(
    "gh repo deploy-key list|ls, gh repo autolink list|ls|view, gh secret list|ls",
    f"{_JSON} -a|--app= -e|--env= -o|--org= -u|--user",
)
_reads("gh repo gitignore list|ls|view, gh repo license list|ls|view, gh ssh-key list|ls, gh gpg-key list|ls", "")
_reads("gh variable list|ls|get", f"{_JSON} -e|--env= -o|--org=")
_reads(
    "gh run list|ls",
    f"{_LIST} -a|--all -b|--branch= -c|--commit= --created= -e|--event= -s|--status= -u|--user= -w|--workflow=",
    "-w ci.yml",
)
_reads(
    "gh run view", f"{_JSON} {_WEB} -a|--attempt= --exit-status -j|--job= --log --log-failed -v|--verbose", "1 --log"
)
_reads("gh run watch", "--compact --exit-status -i|--interval=", "1")
_reads("gh workflow list|ls|view", f"{_LIST} {_WEB} -a|--all -r|--ref= -y|--yaml")
_reads(
    "gh release list|ls|view|verify", f"{_LIST} {_WEB} --exclude-drafts --exclude-pre-releases -O|--order= --format="
)
_reads("gh gist list|ls", "-L|--limit= --public --secret --filter= --include-content")
_reads("gh gist view", f"{_WEB} -f|--filename= --files -r|--raw", "1")
_reads("gh label list|ls", f"{_LIST} {_WEB} --order= -S|--search= --sort=")
_reads("gh cache list|ls", f"{_LIST} -k|--key= -O|--order= -r|--ref= -S|--sort=")
_reads("gh status, gh org list|ls", "-e|--exclude= -o|--org= -L|--limit=")
_reads("gh ruleset list|ls|view|check", f"{_WEB} -L|--limit= -o|--org= -p|--parents --default")
_reads("gh codespace list|ls|view", f"{_LIST} -c|--codespace= -o|--org= -u|--user=")
_reads("gh project list|ls|view|field-list|item-list", f"{_LIST} {_WEB} --format= --owner= --closed --query= --field=")
_reads(
    "gh search code|commits|issues|prs|repos, gh extension search",
    f"{_LIST} {_WEB} --app= --archived --assignee= --author= --author-date= --author-email= --author-name= -B|--base= "
    "--checks= --closed= --commenter= --comments= --committer= --committer-date= --committer-email= "
    "--committer-name= --created= --draft --extension= --filename= --followers= --forks= --good-first-issues= "
    "--hash= -H|--head= --help-wanted-issues= --include-forks= --include-prs --interactions= --involves= --label= "
    "--language= --license= --locked --match= --mentions= --merge --merged --merged-at= --milestone= --no-assignee "
    "--no-label --no-milestone --no-project --number-topics= --order= --owner= --parent= --project= --reactions= "
    "--review= --review-requested= --reviewed-by= --size= --sort= --stars= --state= --team-mentions= --topic= "
    "--tree= --search-type= --updated= --visibility=",
    "parser --owner o",
)
verbs(
    "gh attestation verify",
    Kind.REMOTE_READ,
    f"{_JSON} -o|--owner= --format= -b|--bundle=read --signer-repo= --signer-workflow= --predicate-type= "
    "--cert-identity= -i|--cert-identity-regex= --cert-oidc-issuer= --deny-self-hosted-runners "
    "--source-ref= -L|--limit=",
    "maybe-path",
    then=query,
    examples={"a -o o": "remote-read, read a"},
)
verbs(
    "gh browse",
    Kind.REMOTE_READ,
    "-b|--branch= -c|--commit=? -n|--no-browser -p|--projects -r|--releases -s|--settings -w|--wiki -a|--actions "
    "--blame",
    then=_browse,
    examples={"-n": "remote-read", "1": "remote-read, process"},
)
verbs(
    "gh pr checkout|co, gh co",
    Kind.REMOTE_READ,
    "-b|--branch= --detach -f|--force!discard --recurse-submodules --worktree=write",
    then=check_out_proposal,
    examples={"1": "remote-read, git-local, install", "1 -f": "remote-read, git-local, install, discard"},
)
verbs(
    "gh repo clone, gh gist clone",
    Kind.REMOTE_READ,
    "-u|--upstream-remote-name= --no-upstream",
    "own*",
    then=clone,
    examples={"o/r -- --depth 1": "remote-read, write r", "o/r a -- -c a=b": "remote-read, write a, unknown"},
)
verbs(
    "gh run download, gh release download",
    Kind.REMOTE_READ,
    "-D|--dir=own -n|--name= -p|--pattern=own -A|--archive= -O|--output=write --clobber --skip-existing",
    then=_download,
    examples={"1 -D a": "remote-read, write a", "1 -D docs": "remote-read, write docs, replace docs/**"},
)
