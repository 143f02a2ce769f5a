"""Coding agents. What one does once it is started cannot be followed."""

from __future__ import annotations

from vannevar.commands.catalog.shared.verbs import cannot_follow, groups, verbs
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

_READ = Kind.MACHINE_READ


def _start(call: Call) -> None:
    if call.match.rest in (("-v",), ("-V",), ("-h",)):
        call.effect = _READ
        return
    call.unknown("starts an agent")
    if any(
        mode in ("bypassPermissions", "danger-full-access", "yolo")
        for mode in call.values("--permission-mode", "--sandbox", "--approval-mode")
    ):
        call.does(Kind.PRIVILEGE, "lifts the agent's limits", ("--permission-mode", "--sandbox", "--approval-mode"))
    # An option that is not listed can hide the subcommand.
    if call.name == "claude" and call.match.unlisted and {"mcp", "plugin", "plugins", "config"} & set(call.operands):
        call.does(Kind.GUARD)


def _check_servers(call: Call) -> None:
    call.does(Kind.RUN_PROJECT, "starts each configured server to check its health")


def _guard(call: Call) -> None:
    call.effect = Kind.GUARD if call.operands else _READ


command(
    "claude",
    options="-p|--print -c|--continue -r|--resume=? -d|--debug=? --verbose --bare --model= --fallback-model= --effort= "
    "--agent= --output-format= --input-format= --json-schema= --max-turns= --max-budget-usd= --session-id= "
    "--fork-session --no-session-persistence --include-partial-messages --system-prompt= --append-system-prompt= "
    "--system-prompt-file=read --append-system-prompt-file=read --tools= --disallowedTools|--disallowed-tools= "
    "--strict-mcp-config --permission-mode=own --add-dir=edit --mcp-config=program --plugin-dir=program "
    "--allowedTools|--allowed-tools=!privilege --settings=!privilege --setting-sources=!privilege "
    "--dangerously-skip-permissions!privilege --allow-dangerously-skip-permissions!privilege -v|--version -h",
    operands="text*",
    then=_start,
    examples={
        "claude -v": "machine-read",
        "claude -p hello": "unknown",
        "claude -p --dangerously-skip-permissions a": "unknown, privilege",
    },
)
# Whatever is not listed below these as a mere report counts as a change.
verbs("claude mcp, claude plugin|plugins, claude config", None, "-*", then=_guard, examples={"add a": "guard"})
verbs("claude plugin marketplace", None, "-*", then=_guard, examples={"add a": "guard"})
verbs("claude mcp list", Kind.REMOTE_READ, "", "", then=_check_servers, examples={"": "remote-read, run-project"})
verbs("claude mcp get, claude config get|list|ls", Kind.SECRET_READ, "-g|--global", examples={"a": "secret-read"})
verbs("claude plugin list, claude plugin marketplace list", _READ, "--json", "", examples={"": "machine-read"})
verbs("claude plugin validate", Kind.RUN_CHECKS, "--strict", "read", examples={"a": "run-checks, read a"})
groups("claude", "auth")
verbs("claude auth status", _READ, "--json --text", "", examples={"": "machine-read"})
verbs("claude auth login|logout", Kind.GUARD, "-*", examples={"": "guard"})
verbs("claude setup-token", Kind.SECRET_READ, "", "", examples={"": "secret-read"})
verbs("claude update|upgrade|install|migrate-installer", Kind.INSTALL, "--force", examples={"": "install"})

command(
    "codex",
    options="-V -h",
    shared="-m|--model= -p|--profile= -c|--config=!privilege -s|--sandbox=own -a|--ask-for-approval= -C|--cd=folder "
    "-i|--image=read --add-dir=edit --full-auto --search --json --color= --skip-git-repo-check --output-schema=read "
    "-o|--output-last-message=write --base= --commit= --uncommitted --title= --last "
    "--dangerously-bypass-approvals-and-sandbox|--yolo!privilege",
    operands="text*",
    then=_start,
    examples={"codex -V": "machine-read"},
)
verbs("codex exec|e|review|resume", None, then=_start, examples={"a": "unknown", "--yolo a": "unknown, privilege"})
verbs("codex login|logout", None, then=cannot_follow("changes the agent's account"), examples={"": "unknown"})
verbs("codex login status", _READ, "", "", examples={"": "machine-read"})
command(
    "gemini",
    options="-p|--prompt= -i|--prompt-interactive= -m|--model= -o|--output-format= -d|--debug -s -r|--resume=? -v -h "
    "--approval-mode=own --include-directories=edit -y|--yolo!privilege",
    operands="text*",
    then=_start,
    examples={"gemini -p a": "unknown", "gemini -y a": "unknown, privilege"},
)
