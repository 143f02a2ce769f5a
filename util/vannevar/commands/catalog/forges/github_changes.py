"""The subcommands of gh that change GitHub, or gh itself."""

from __future__ import annotations

from vannevar.commands.catalog.forges import github  # noqa: F401 (it describes the parents)
from vannevar.commands.catalog.forges._shared import check_out, upload_assets
from vannevar.commands.catalog.network._requests import read_marked
from vannevar.commands.catalog.shared.verbs import cannot_follow, destroys, verbs
from vannevar.commands.engine.call import Call
from vannevar.model.effects import Kind

_BODY = "-b|--body= -F|--body-file=read"
_YES = "-y|--yes --confirm"


def _changes(paths: str, options: str, example: str = "1") -> None:
    verbs(paths, Kind.REMOTE_WRITE, options, examples={example: "remote-write"})


def _attach(call: Call) -> None:
    for attachment in call.values("--attach"):
        call.use("read", *{attachment, attachment.partition("#")[0]})


def _read_fields(call: Call) -> None:
    read_marked(call, (field.partition("=")[2] for field in call.values("-F")))


def _may_check_out(call: Call) -> None:
    if call.has("--delete-branch", "--checkout"):
        check_out(call)


def _sync(call: Call) -> None:
    if not call.operands:
        call.effect = Kind.REMOTE_READ
        check_out(call)


verbs(
    "gh pr create|new, gh issue create|new",
    Kind.REMOTE_WRITE,
    f"{_BODY} -t|--title= -a|--assignee= -B|--base= -H|--head= -d|--draft -f|--fill --fill-first --fill-verbose "
    "-l|--label= -m|--milestone= -p|--project= -r|--reviewer= -T|--template=maybe-path --no-maintainer-edit "
    "--dry-run --recover=read -w|--web --attach=own --type= --parent= --blocked-by= --blocking=",
    then=_attach,
    examples={"-t a -b c": "remote-write", "-t a --body-file b": "remote-write, read b"},
)
verbs(
    "gh pr edit, gh issue edit",
    Kind.REMOTE_WRITE,
    f"{_BODY} -t|--title= -B|--base= -m|--milestone= --remove-milestone --add-assignee= --remove-assignee= "
    "--add-label= --remove-label= --add-project= --remove-project= --add-reviewer= --remove-reviewer= "
    "--attach=own --type= --remove-type --parent= --remove-parent --add-sub-issue= --remove-sub-issue= "
    "--add-blocked-by= --remove-blocked-by= --add-blocking= --remove-blocking=",
    then=_attach,
    examples={"1 -F a": "remote-write, read a"},
)
verbs(
    "gh pr comment, gh issue comment",
    Kind.REMOTE_WRITE,
    f"{_BODY} --edit-last --delete-last --create-if-none --yes -w|--web --attach=own",
    then=_attach,
    examples={"1 --attach a": "remote-write, read a"},
)
_changes("gh pr review", f"{_BODY} -a|--approve -c|--comment -r|--request-changes")
_changes("gh pr ready|update-branch|revert", f"{_BODY} --undo --rebase -d|--draft -t|--title=")
_changes(
    "gh pr reopen|lock|unlock, gh issue close|reopen|lock|unlock|pin|unpin|transfer",
    "-c|--comment= -r|--reason= --duplicate-of=",
)
verbs(
    "gh pr merge|close",
    Kind.REMOTE_WRITE,
    f"{_BODY} --admin!privilege --auto --disable-auto -A|--author-email= -d|--delete-branch --match-head-commit= "
    "-m|--merge -r|--rebase -s|--squash -t|--subject= -c|--comment=",
    then=_may_check_out,
    examples={"1 -sd": "remote-write, git-local", "1 --admin": "remote-write, privilege"},
)
verbs(
    "gh issue develop",
    Kind.REMOTE_WRITE,
    "-b|--base= --branch-repo= -c|--checkout -l|--list>remote-read -n|--name=",
    then=_may_check_out,
    examples={"1 -l": "remote-read", "1 -c": "remote-write, git-local"},
)
verbs(
    "gh repo delete, gh issue delete, gh release delete|delete-asset, gh gist delete, gh project delete, "
    "gh codespace delete",
    Kind.REMOTE_WRITE,
    f"{_YES} --cleanup-tag --owner= -c|--codespace= --all -f|--force",
    then=destroys,
    examples={"a --yes": "remote-write, discard"},
)
_changes(
    "gh repo create|new",
    "--public --private --internal --add-readme -c|--clone!unknown -d|--description= --disable-issues --disable-wiki "
    "-g|--gitignore= -h|--homepage= -l|--license= --push -r|--remote= -s|--source=list -t|--team= -p|--template= "
    "--include-all-branches",
)
_changes("gh repo fork", "--clone!unknown --remote --remote-name= --default-branch-only --fork-name= --org=")
_changes(
    "gh repo edit|rename|archive|unarchive",
    f"{_YES} -d|--description= -h|--homepage= --add-topic= --remove-topic= --default-branch= --visibility=!privilege "
    "--accept-visibility-change-consequences --delete-branch-on-merge --allow-* --enable-* --template",
)
verbs(
    "gh repo sync",
    Kind.REMOTE_WRITE,
    "-b|--branch= -s|--source= --force!discard",
    then=_sync,
    examples={"o/r": "remote-write", "--force": "remote-read, git-local, discard"},
)
verbs(
    "gh repo set-default",
    Kind.GIT_REWRITE,
    "-u|--unset -v|--view>git-read",
    examples={"o/r": "git-rewrite", "--view": "git-read"},
)
_changes("gh run rerun|cancel|delete", "-d|--debug --failed -j|--job= --force")
verbs(
    "gh workflow run|enable|disable",
    Kind.REMOTE_WRITE,
    "-F|--field=own -f|--raw-field= --json -r|--ref=",
    then=_read_fields,
    examples={"ci.yml -F notes=@a": "remote-write, read a"},
)
verbs(
    "gh release create|new|edit|upload",
    Kind.REMOTE_WRITE,
    "-t|--title= -n|--notes= -F|--notes-file=read --notes-from-tag --notes-start-tag= --generate-notes -d|--draft "
    "-p|--prerelease --latest --target= --tag= --verify-tag --discussion-category= --fail-on-no-commits --clobber",
    "own*",
    then=upload_assets,
    examples={"v1 'a#Linux' 'docs/*.md'": "remote-write, read a, read docs/guide.md"},
)
verbs(
    "gh gist create|new|edit|rename",
    Kind.REMOTE_WRITE,
    "-d|--desc= -f|--filename= -p|--public -a|--add=read -r|--remove= -w|--web",
    "read*",
    examples={"a": "remote-write, read a"},
)
verbs(
    "gh ssh-key add, gh gpg-key add, gh repo deploy-key add",
    Kind.REMOTE_WRITE,
    "-t|--title= --type= -w|--allow-write",
    "read?",
    examples={"a": "remote-write, read a"},
)
_changes(
    "gh label create|edit|delete|clone, gh cache delete, gh ssh-key delete, gh gpg-key delete, "
    "gh repo deploy-key delete, gh repo autolink delete",
    f"{_YES} -c|--color= -d|--description= -f|--force -n|--name= -a|--all -r|--ref=",
)
_changes("gh repo autolink create", "-n|--numeric")
_changes(
    "gh secret set|delete|remove, gh variable set|delete|remove",
    "-a|--app= -b|--body= -e|--env= -f|--env-file=read -o|--org= -r|--repos= -u|--user -v|--visibility=",
)
_changes(
    "gh project create|edit|close|copy|link|unlink|mark-template|field-create|field-delete|item-add|item-archive"
    "|item-create|item-delete|item-edit",
    "--owner= --title= --body= --url= --id= --field-id= --project-id= --text= --number= --date= --name= --format= "
    "--single-select-option-id= --single-select-options= --iteration-id= --data-type= --clear --undo",
)
_changes("gh codespace create|edit|stop|rebuild|ssh", "-c|--codespace= -b|--branch= -m|--machine=")
verbs(
    "gh extension install|upgrade|remove",
    Kind.INSTALL,
    "--force --pin= --all",
    examples={"o/r": "install"},
)
verbs(
    "gh auth login|logout|refresh|switch|setup-git, gh config set|clear-cache, gh alias set|delete|import",
    None,
    "-h|--hostname|--host= -u|--user= -s|--scopes= -p|--git-protocol= -w|--web --with-token --clobber",
    then=cannot_follow("changes the account or the settings of gh"),
    examples={"": "unknown"},
)
