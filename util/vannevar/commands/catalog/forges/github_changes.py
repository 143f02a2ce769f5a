"""The subcommands of gh that change GitHub, or gh itself."""

from __future__ import annotations

from vannevar.commands.catalog.forges import github  # noqa: F401 (it describes the parents)
from vannevar.commands.catalog.forges.common import check_out, upload_assets
from vannevar.commands.catalog.shared.handlers import cannot_follow, destroys
from vannevar.commands.catalog.shared.requests import read_marked
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Effect, Kind

_BODY = OptionList(
    flags="-b|--body=",
    options={"-F|--body-file": "read"},
)
_YES = "-y|--yes --confirm"


def _attach(call: Call) -> None:
    for attachment in call.values("--attach"):
        call.use("read", *{attachment, attachment.partition("#")[0]})


def _read_fields(call: Call) -> None:
    read_marked(call, (field.partition("=")[2] for field in call.values("-F")))


def _may_check_out(call: Call) -> None:
    if call.has("--delete-branch", "--checkout"):
        check_out(call)


def _goes_further(call: Call, detail: str, *option: str) -> None:
    call.record(Effect(Kind.REMOTE_WRITE, call.origin, detail, option=option, must_be_spelled=True))


def _ends_a_pull_request(call: Call) -> None:
    _may_check_out(call)
    if call.match.subcommands[-1] == "close" and call.has("--delete-branch"):
        _goes_further(call, "deletes a branch that was not merged", "-d", "--delete-branch")


def _changes_a_release(call: Call) -> None:
    upload_assets(call)
    if call.has("--clobber"):
        _goes_further(call, "replaces a release's files", "--clobber")
    for word in call.origin.rest:
        if word.startswith(("--draft=", "-d=")) and not word.endswith("=true"):
            _goes_further(call, "publishes a draft", word)


def _sync(call: Call) -> None:
    if not call.operands:
        call.effect = Kind.REMOTE_READ
        check_out(call)


command(
    "gh pr create|new, gh issue create|new",
    Kind.REMOTE_WRITE,
    include=[_BODY],
    flags="-t|--title= -a|--assignee= -B|--base= -H|--head= -d|--draft -f|--fill --fill-first --fill-verbose "
    "-l|--label= -m|--milestone= -p|--project= -r|--reviewer= --no-maintainer-edit --dry-run -w|--web --type= "
    "--parent= --blocked-by= --blocking=",
    options={
        "-T|--template": "maybe-path",
        "--recover": "read",
        "--attach": "own",
    },
    operands="text*",
    then=_attach,
    examples={"gh pr create -t a -b c": "remote-write", "gh pr create -t a --body-file b": "remote-write, read b"},
)
command(
    "gh pr edit, gh issue edit",
    Kind.REMOTE_WRITE,
    include=[_BODY],
    flags="-t|--title= -B|--base= -m|--milestone= --remove-milestone --add-assignee= --remove-assignee= --add-label= "
    "--remove-label= --add-project= --remove-project= --add-reviewer= --remove-reviewer= --type= --remove-type "
    "--parent= --remove-parent --add-sub-issue= --remove-sub-issue= --add-blocked-by= --remove-blocked-by= "
    "--add-blocking= --remove-blocking=",
    options={"--attach": "own"},
    operands="text*",
    then=_attach,
    examples={"gh pr edit 1 -F a": "remote-write, read a"},
)
command(
    "gh pr comment, gh issue comment",
    Kind.REMOTE_WRITE,
    include=[_BODY],
    flags="--edit-last --delete-last --create-if-none --yes -w|--web",
    options={"--attach": "own"},
    operands="text*",
    then=_attach,
    examples={"gh pr comment 1 --attach a": "remote-write, read a"},
)
command(
    "gh pr review",
    Kind.REMOTE_WRITE,
    include=[_BODY],
    flags="-a|--approve -c|--comment -r|--request-changes",
    operands="text*",
)
command(
    "gh pr ready|update-branch|revert",
    Kind.REMOTE_WRITE,
    include=[_BODY],
    flags="--undo --rebase -d|--draft -t|--title=",
    operands="text*",
)
command(
    "gh pr reopen|lock|unlock, gh issue close|reopen|lock|unlock|pin|unpin|transfer",
    Kind.REMOTE_WRITE,
    flags="-c|--comment= -r|--reason= --duplicate-of=",
    operands="text*",
)
command(
    "gh pr merge|close",
    Kind.REMOTE_WRITE,
    include=[_BODY],
    flags="--auto --disable-auto -A|--author-email= -d|--delete-branch --match-head-commit= -m|--merge -r|--rebase "
    "-s|--squash -t|--subject= -c|--comment=",
    options={"--admin": "adds privilege"},
    operands="text*",
    then=_ends_a_pull_request,
    examples={"gh pr merge 1 -sd": "remote-write, git-local", "gh pr merge 1 --admin": "remote-write, privilege"},
)
command(
    "gh issue develop",
    Kind.REMOTE_WRITE,
    flags="-b|--base= --branch-repo= -c|--checkout -n|--name=",
    options={"-l|--list": "becomes remote-read"},
    operands="text*",
    then=_may_check_out,
    examples={"gh issue develop 1 -l": "remote-read", "gh issue develop 1 -c": "remote-write, git-local"},
)
command(
    "gh repo delete, gh issue delete, gh release delete|delete-asset, gh gist delete, gh project delete, "
    "gh codespace delete",
    Kind.REMOTE_WRITE,
    flags=f"{_YES} --cleanup-tag --owner= -c|--codespace= --all -f|--force",
    operands="text*",
    then=destroys,
    examples={"gh repo delete a --yes": "remote-write, discard"},
)
command(
    "gh repo create|new",
    Kind.REMOTE_WRITE,
    flags="--public --private --internal --add-readme -d|--description= --disable-issues --disable-wiki "
    "-g|--gitignore= -h|--homepage= -l|--license= --push -r|--remote= -t|--team= -p|--template= "
    "--include-all-branches",
    options={
        "-c|--clone": "adds unknown",
        "-s|--source": "list",
    },
    operands="text*",
)
command(
    "gh repo fork",
    Kind.REMOTE_WRITE,
    flags="--remote --remote-name= --default-branch-only --fork-name= --org=",
    options={"--clone": "adds unknown"},
    operands="text*",
)
command(
    "gh repo edit|rename|archive|unarchive",
    Kind.REMOTE_WRITE,
    flags=f"{_YES} -d|--description= -h|--homepage= --add-topic= --remove-topic= --default-branch= "
    "--accept-visibility-change-consequences --delete-branch-on-merge --allow-* --enable-* --template",
    options={"--visibility": "text, adds privilege"},
    operands="text*",
)
command(
    "gh repo sync",
    Kind.REMOTE_WRITE,
    flags="-b|--branch= -s|--source=",
    options={"--force": "adds discard"},
    operands="text*",
    then=_sync,
    examples={"gh repo sync o/r": "remote-write", "gh repo sync --force": "remote-read, git-local, discard"},
)
command(
    "gh repo set-default",
    Kind.GIT_REWRITE,
    flags="-u|--unset",
    options={"-v|--view": "becomes git-read"},
    operands="text*",
    examples={"gh repo set-default --view": "git-read"},
)
command(
    "gh run rerun|cancel|delete",
    Kind.REMOTE_WRITE,
    flags="-d|--debug --failed -j|--job= --force",
    operands="text*",
)
command(
    "gh workflow run|enable|disable",
    Kind.REMOTE_WRITE,
    flags="-f|--raw-field= --json -r|--ref=",
    options={"-F|--field": "own"},
    operands="text*",
    then=_read_fields,
    examples={"gh workflow run ci.yml -F notes=@a": "remote-write, read a"},
)
command(
    "gh release create|new|edit|upload",
    Kind.REMOTE_WRITE,
    flags="-t|--title= -n|--notes= --notes-from-tag --notes-start-tag= --generate-notes -d|--draft -p|--prerelease "
    "--latest --target= --tag= --verify-tag --discussion-category= --fail-on-no-commits --clobber",
    options={"-F|--notes-file": "read"},
    operands="own*",
    then=_changes_a_release,
    examples={"gh release create v1 'a#Linux' 'docs/*.md'": "remote-write, read a, read docs/guide.md"},
)
command(
    "gh gist create|new|edit|rename",
    Kind.REMOTE_WRITE,
    flags="-d|--desc= -f|--filename= -p|--public -r|--remove= -w|--web",
    options={"-a|--add": "read"},
    operands="read*",
    examples={"gh gist create a": "remote-write, read a"},
)
command(
    "gh ssh-key add, gh gpg-key add, gh repo deploy-key add",
    Kind.REMOTE_WRITE,
    flags="-t|--title= --type= -w|--allow-write",
    operands="read?",
    examples={"gh ssh-key add a": "remote-write, read a"},
)
command(
    "gh label create|edit|delete|clone, gh cache delete, gh ssh-key delete, gh gpg-key delete, "
    "gh repo deploy-key delete, gh repo autolink delete",
    Kind.REMOTE_WRITE,
    flags=f"{_YES} -c|--color= -d|--description= -f|--force -n|--name= -a|--all -r|--ref=",
    operands="text*",
)
command("gh repo autolink create", Kind.REMOTE_WRITE, flags="-n|--numeric", operands="text*")
command(
    "gh secret set|delete|remove, gh variable set|delete|remove",
    Kind.REMOTE_WRITE,
    flags="-a|--app= -e|--env= -o|--org= -r|--repos= -u|--user -v|--visibility=",
    options={
        "-f|--env-file": "read",
        "-b|--body": "secret",
    },
    operands="text*",
)
command(
    "gh project create|edit|close|copy|link|unlink|mark-template|field-create|field-delete|item-add|item-archive|"
    "item-create|item-delete|item-edit",
    Kind.REMOTE_WRITE,
    flags="--owner= --title= --body= --url= --id= --field-id= --project-id= --text= --number= --date= --name= "
    "--format= --single-select-option-id= --single-select-options= --iteration-id= --data-type= --clear --undo",
    operands="text*",
)
command(
    "gh codespace create|edit|stop|rebuild|ssh",
    Kind.REMOTE_WRITE,
    flags="-c|--codespace= -b|--branch= -m|--machine=",
    operands="text*",
)
command("gh extension install|upgrade|remove", Kind.INSTALL, flags="--force --pin= --all", operands="text*")
command(
    "gh auth login|logout|refresh|switch|setup-git, gh config set|clear-cache, gh alias set|delete|import",
    flags="-h|--hostname|--host= -u|--user= -s|--scopes= -p|--git-protocol= -w|--web --with-token --clobber",
    operands="text*",
    then=cannot_follow("changes the account or the settings of gh"),
    examples={"gh auth login": "unknown"},
)
