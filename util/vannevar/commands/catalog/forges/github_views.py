"""The subcommands of gh that show what GitHub holds, besides pull requests and issues."""

from __future__ import annotations

from vannevar.commands.catalog.forges.common import query
from vannevar.commands.catalog.forges.github import JSON, LIST, WEB
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.commands.urls import names_secret
from vannevar.model.effects import Kind


def _read_file(call: Call) -> None:
    query(call)
    if any(names_secret(f"repository/{path}") for path in call.operands):
        call.does(Kind.SECRET_READ, "fetches what may be a secret")


command(
    "gh discussion list",
    Kind.REMOTE_READ,
    include=[LIST, WEB],
    flags="--after= --answered -A|--author= -c|--category= -l|--label= --order= -S|--search= --sort= -s|--state=",
    operands="text*",
    then=query,
    examples={"gh discussion list": "remote-read"},
)
command(
    "gh discussion view",
    Kind.REMOTE_READ,
    include=[LIST, WEB],
    flags="--after= -c|--comments --order=",
    operands="text*",
    then=query,
    examples={"gh discussion view 1 -c": "remote-read"},
)
command(
    "gh agent-task list|view",
    Kind.REMOTE_READ,
    include=[LIST, WEB],
    flags="--follow --log",
    operands="text*",
    then=query,
    examples={"gh agent-task list": "remote-read"},
)
command(
    "gh repo read-dir",
    Kind.REMOTE_READ,
    include=[JSON],
    flags="--ref=",
    operands="text*",
    then=query,
    examples={"gh repo read-dir": "remote-read"},
)
command(
    "gh repo read-file",
    Kind.REMOTE_READ,
    include=[JSON],
    flags="--ref= --clobber",
    options={"-o|--output": "write"},
    operands="text*",
    then=_read_file,
    examples={"gh repo read-file a -o b": "remote-read, write b", "gh repo read-file .env": "remote-read, secret-read"},
)
command(
    "gh repo view",
    Kind.REMOTE_READ,
    include=[JSON, WEB],
    flags="-b|--branch=",
    operands="text*",
    then=query,
    examples={"gh repo view o/r": "remote-read"},
)
command(
    "gh repo list|ls",
    Kind.REMOTE_READ,
    include=[LIST],
    flags="--archived --no-archived --fork --source -l|--language= --topic= --visibility=",
    operands="text*",
    then=query,
    examples={"gh repo list": "remote-read"},
)
command(
    "gh repo deploy-key list|ls, gh repo autolink list|ls|view, gh secret list|ls",
    Kind.REMOTE_READ,
    include=[JSON],
    flags="-a|--app= -e|--env= -o|--org= -u|--user",
    operands="text*",
    then=query,
    examples={"gh repo deploy-key list": "remote-read"},
)
command(
    "gh repo gitignore list|ls|view, gh repo license list|ls|view, gh ssh-key list|ls, gh gpg-key list|ls",
    Kind.REMOTE_READ,
    operands="text*",
    then=query,
    examples={"gh repo gitignore list": "remote-read"},
)
command(
    "gh variable list|ls|get",
    Kind.REMOTE_READ,
    include=[JSON],
    flags="-e|--env= -o|--org=",
    operands="text*",
    then=query,
    examples={"gh variable list": "remote-read"},
)
command(
    "gh run list|ls",
    Kind.REMOTE_READ,
    include=[LIST],
    flags="-a|--all -b|--branch= -c|--commit= --created= -e|--event= -s|--status= -u|--user= -w|--workflow=",
    operands="text*",
    then=query,
    examples={"gh run list -w ci.yml": "remote-read"},
)
command(
    "gh run view",
    Kind.REMOTE_READ,
    include=[JSON, WEB],
    flags="-a|--attempt= --exit-status -j|--job= --log --log-failed -v|--verbose",
    operands="text*",
    then=query,
    examples={"gh run view 1 --log": "remote-read"},
)
command(
    "gh run watch",
    Kind.REMOTE_READ,
    flags="--compact --exit-status -i|--interval=",
    operands="text*",
    then=query,
    examples={"gh run watch 1": "remote-read"},
)
command(
    "gh workflow list|ls|view",
    Kind.REMOTE_READ,
    include=[LIST, WEB],
    flags="-a|--all -r|--ref= -y|--yaml",
    operands="text*",
    then=query,
    examples={"gh workflow list": "remote-read"},
)
command(
    "gh release list|ls|view|verify",
    Kind.REMOTE_READ,
    include=[LIST, WEB],
    flags="--exclude-drafts --exclude-pre-releases -O|--order= --format=",
    operands="text*",
    then=query,
    examples={"gh release list": "remote-read"},
)
command(
    "gh gist list|ls",
    Kind.REMOTE_READ,
    flags="-L|--limit= --public --secret --filter= --include-content",
    operands="text*",
    then=query,
    examples={"gh gist list": "remote-read"},
)
command(
    "gh gist view",
    Kind.REMOTE_READ,
    include=[WEB],
    flags="-f|--filename= --files -r|--raw",
    operands="text*",
    then=query,
    examples={"gh gist view 1": "remote-read"},
)
command(
    "gh label list|ls",
    Kind.REMOTE_READ,
    include=[LIST, WEB],
    flags="--order= -S|--search= --sort=",
    operands="text*",
    then=query,
    examples={"gh label list": "remote-read"},
)
command(
    "gh cache list|ls",
    Kind.REMOTE_READ,
    include=[LIST],
    flags="-k|--key= -O|--order= -r|--ref= -S|--sort=",
    operands="text*",
    then=query,
    examples={"gh cache list": "remote-read"},
)
command(
    "gh status, gh org list|ls",
    Kind.REMOTE_READ,
    flags="-e|--exclude= -o|--org= -L|--limit=",
    operands="text*",
    then=query,
    examples={"gh status": "remote-read"},
)
command(
    "gh ruleset list|ls|view|check",
    Kind.REMOTE_READ,
    include=[WEB],
    flags="-L|--limit= -o|--org= -p|--parents --default",
    operands="text*",
    then=query,
    examples={"gh ruleset list": "remote-read"},
)
command(
    "gh codespace list|ls|view",
    Kind.REMOTE_READ,
    include=[LIST],
    flags="-c|--codespace= -o|--org= -u|--user=",
    operands="text*",
    then=query,
    examples={"gh codespace list": "remote-read"},
)
command(
    "gh project list|ls|view|field-list|item-list",
    Kind.REMOTE_READ,
    include=[LIST, WEB],
    flags="--format= --owner= --closed --query= --field=",
    operands="text*",
    then=query,
    examples={"gh project list": "remote-read"},
)
command(
    "gh search code|commits|issues|prs|repos, gh extension search",
    Kind.REMOTE_READ,
    include=[LIST, WEB],
    flags="--app= --archived --assignee= --author= --author-date= --author-email= --author-name= -B|--base= "
    "--checks= --closed= --commenter= --comments= --committer= --committer-date= --committer-email= "
    "--committer-name= --created= --draft --extension= --filename= --followers= --forks= --good-first-issues= "
    "--hash= -H|--head= --help-wanted-issues= --include-forks= --include-prs --interactions= --involves= --label= "
    "--language= --license= --locked --match= --mentions= --merge --merged --merged-at= --milestone= --no-assignee "
    "--no-label --no-milestone --no-project --number-topics= --order= --owner= --parent= --project= --reactions= "
    "--review= --review-requested= --reviewed-by= --size= --sort= --stars= --state= --team-mentions= --topic= "
    "--tree= --search-type= --updated= --visibility=",
    operands="text*",
    then=query,
    examples={"gh search code parser --owner o": "remote-read"},
)
command(
    "gh attestation verify",
    Kind.REMOTE_READ,
    include=[JSON],
    flags="-o|--owner= --format= --signer-repo= --signer-workflow= --predicate-type= --cert-identity= "
    "-i|--cert-identity-regex= --cert-oidc-issuer= --deny-self-hosted-runners --source-ref= -L|--limit=",
    options={"-b|--bundle": "read"},
    operands="maybe-path",
    then=query,
    examples={"gh attestation verify a -o o": "remote-read, read a"},
)
