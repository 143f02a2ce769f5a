"""The subcommands of gh that leave GitHub as it is."""

from __future__ import annotations

import os

from vannevar.commands.catalog.forges.common import api, check_out_proposal, clone, query
from vannevar.commands.catalog.shared.handlers import receive_files
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind
from vannevar.shell.values import DOWNLOAD, FORGE_TOKEN, Stream, is_known

JSON = OptionList(
    flags="--json= -t|--template=",
    options={"-q|--jq": "own"},
)
WEB = OptionList(options={"-w|--web": "adds process"})
LIST = OptionList(include=[JSON], flags="-L|--limit=")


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


def _browse(call: Call) -> None:
    if not call.has("-n"):
        call.does(Kind.PROCESS, "opens a browser")


def _setting(call: Call) -> None:
    if any("token" in key or not is_known(key) for key in call.operands):
        call.effect = Kind.SECRET_READ


def _token(call: Call) -> None:
    from vannevar.commands.forge_token import is_only_for_headers  # no other subcommand needs it

    if is_only_for_headers(call):
        call.effect, call.output = Kind.MACHINE_READ, Stream.line(FORGE_TOKEN)


command("gh", shared=OptionList(flags="-R|--repo= --help"), help="--help --version -h", subcommand_help="--help -h")
command(
    "gh pr, gh issue, gh repo, gh run, gh workflow, gh release, gh gist, gh label, gh search, gh auth, gh config, "
    "gh alias, gh extension|extensions|ext, gh secret, gh variable, gh cache, gh ssh-key, gh gpg-key, gh org, "
    "gh project, gh ruleset|rs, gh codespace|cs, gh attestation|at, gh discussion, gh agent-task",
)
command("gh repo deploy-key, gh repo autolink, gh repo gitignore, gh repo license")
command("gh version|help|completion", Kind.MACHINE_READ, flags="-s|--shell=", operands="text*")
command("gh alias list|ls, gh extension list|ls", Kind.MACHINE_READ, operands="text*")
command(
    "gh config get|list|ls",
    Kind.MACHINE_READ,
    flags="-h|--host=",
    operands="text*",
    then=_setting,
    examples={"gh config get editor": "machine-read", "gh config get -h github.com oauth_token": "secret-read"},
)
command("gh auth git-credential", Kind.SECRET_READ, flags="-h|--hostname= -u|--user=", operands="text*")
command(
    "gh auth token",
    Kind.SECRET_READ,
    flags="-h|--hostname= -u|--user=",
    operands="text*",
    then=_token,
    examples={
        "gh auth token": "secret-read",
        'curl -H "Authorization: token $(gh auth token)" https://api.github.com/user': "machine-read, remote-read",
    },
)
command(
    "gh auth status",
    Kind.REMOTE_READ,
    flags="-a|--active -h|--hostname= --json= --template=",
    options={
        "-t|--show-token": "adds secret-read",
        "--jq": "own",
    },
    operands="text*",
    then=query,
    examples={"gh auth status": "remote-read", "gh auth status -t": "remote-read, secret-read"},
)
command(
    "gh api",
    flags="-t|--template= -i|--include --paginate --slurp --silent --verbose --cache= --hostname= -p|--preview=",
    options={
        "-X|--method": "own",
        "-f|--raw-field": "own",
        "-F|--field": "own",
        "-H|--header": "own",
        "--input": "read",
        "-q|--jq": "own",
    },
    operands="own",
    then=api,
    examples={
        "gh api repos/o/r/pulls --paginate -q '.[].title'": "remote-read",
        "gh api repos/o/r/issues -F body=@a": "remote-write, read a",
        "gh api -X GET search/issues -f q=a": "remote-read",
        "gh api graphql -f query='{viewer{login}}'": "remote-read",
        "gh api graphql -f query='mutation{a}'": "remote-write",
    },
)
command(
    "gh pr view, gh issue view",
    Kind.REMOTE_READ,
    include=[JSON, WEB],
    flags="-c|--comments",
    operands="text*",
    then=query,
    examples={"gh pr view 1 --json title -q .title": "remote-read"},
)
command(
    "gh pr list|ls, gh issue list|ls",
    Kind.REMOTE_READ,
    include=[LIST, WEB],
    flags="--app= -a|--assignee= -A|--author= -B|--base= -d|--draft -H|--head= -l|--label= -S|--search= -s|--state= "
    "--mention= -m|--milestone= --type=",
    operands="text*",
    then=query,
    examples={"gh pr list -s all -L 5": "remote-read"},
)
command(
    "gh pr status, gh issue status",
    Kind.REMOTE_READ,
    include=[JSON],
    flags="-c|--conflict-status",
    operands="text*",
    then=query,
    examples={"gh pr status": "remote-read"},
)
command(
    "gh pr diff",
    Kind.REMOTE_READ,
    include=[WEB],
    # gh has no --stat. Agents often try it, and get an error.
    flags="--stat --color= --name-only --patch -e|--exclude= --allow-escape-sequences",
    operands="text*",
    then=query,
    examples={"gh pr diff 1 --name-only": "remote-read"},
)
command(
    "gh pr checks",
    Kind.REMOTE_READ,
    include=[JSON, WEB],
    flags="--fail-fast -i|--interval= --required --watch",
    operands="text*",
    then=query,
    examples={"gh pr checks --watch": "remote-read"},
)
command(
    "gh browse",
    Kind.REMOTE_READ,
    flags="-b|--branch= -c|--commit=? -n|--no-browser -p|--projects -r|--releases -s|--settings -w|--wiki "
    "-a|--actions --blame",
    operands="text*",
    then=_browse,
    examples={"gh browse -n": "remote-read", "gh browse 1": "remote-read, process"},
)
command(
    "gh pr checkout|co, gh co",
    Kind.REMOTE_READ,
    flags="-b|--branch= --detach --recurse-submodules",
    options={
        "-f|--force": "adds discard",
        "--worktree": "write",
    },
    operands="text*",
    then=check_out_proposal,
    examples={
        "gh pr checkout 1": "remote-read, git-local, install",
        "gh pr checkout 1 -f": "remote-read, git-local, install, discard",
    },
)
command(
    "gh repo clone, gh gist clone",
    Kind.REMOTE_READ,
    flags="-u|--upstream-remote-name= --no-upstream",
    operands="own*",
    then=clone,
    examples={
        "gh repo clone o/r -- --depth 1": "remote-read, write r",
        "gh repo clone o/r a -- -c a=b": "remote-read, write a, unknown",
    },
)
command(
    "gh run download, gh release download",
    Kind.REMOTE_READ,
    flags="-n|--name= -A|--archive= --clobber --skip-existing",
    options={
        "-D|--dir": "own",
        "-p|--pattern": "own",
        "-O|--output": "write",
    },
    operands="text*",
    then=_download,
    examples={
        "gh run download 1 -D a": "remote-read, write a",
        "gh run download 1 -D docs": "remote-read, write docs, replace docs/**",
    },
)
