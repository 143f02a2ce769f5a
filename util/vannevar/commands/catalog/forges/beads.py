"""Beads, an issue tracker whose database may be a server. One rule covers reading it, and one keeping it up."""

from __future__ import annotations

from vannevar.commands.catalog.shared.gists import has_gist
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_FIELDS = (
    "-t|--type= -p|--priority= -s|--status= -a|--assignee= -l|--label|--labels= --title= --parent= --id= --spec-id="
)

command(
    "bd",
    shared=OptionList(
        flags="--json -q|--quiet -v|--verbose --actor= --no-daemon --sandbox --allow-stale",
        options={"--db": "edit"},
    ),
    help="--help --version -h",
    subcommand_help="--help",
)
command("bd dep, bd label, bd epic")
_READS = has_gist("bd list", "reads the project's issues")
_WRITES = has_gist("bd update", "changes the project's issues")
command(
    "bd list|ready|blocked|show|search|stale|count|stats|status|info|prime|version, "
    "bd dep tree|list|cycles, bd label list|list-all, bd epic status",
    Kind.REMOTE_READ,
    flags=f"{_FIELDS} -n|--limit= --all --long --short --pretty --tree --current --children --sort= --reverse --days= "
    "--label-any= --title-contains= --desc-contains= --no-assignee --unassigned --priority-min= --priority-max=",
    operands="text*",
    then=_READS,
    examples={"bd list --status=open": "remote-read"},
)
command("bd comments", Kind.REMOTE_READ, operands="text", then=_READS)
command(
    "bd create|new|update|close|reopen|comment, bd dep add|remove, bd label add|remove, bd comments add",
    Kind.REMOTE_WRITE,
    flags=f"{_FIELDS} -d|--description= --design= --notes= --append-notes= --acceptance= -r|--reason= --deps= --claim "
    "--external-ref= -e|--estimate= --due= --defer= --add-label= --remove-label= --stdin --silent --suggest-next",
    options={
        "--file": "read",  # `-f` is this to `create`, and --force to `close`
        "--body-file": "read",
    },
    operands="text*",
    then=_WRITES,
    examples={"bd create Title --body-file a": "remote-write, read a"},
)
