"""Coding agents. What one does once it is started cannot be followed."""

from __future__ import annotations

import re

from vannevar.commands.agent_patch import read_patch
from vannevar.commands.catalog.shared.handlers import cannot_follow
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.languages import input_texts
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import is_known

_READ = Kind.MACHINE_READ


def _start(call: Call) -> None:
    if call.match.rest in (("-v",), ("-V",), ("-h",)):
        call.effect = _READ
        return
    call.record(Effect(Kind.UNKNOWN, call.origin, "starts an agent", gist=_gist_of_review(call)))
    if any(
        mode in ("bypassPermissions", "danger-full-access", "yolo")
        for mode in call.values("--permission-mode", "--sandbox", "--approval-mode")
    ):
        call.does(Kind.PRIVILEGE, "lifts the agent's limits", ("--permission-mode", "--sandbox", "--approval-mode"))
    # An option that is not listed can hide the subcommand.
    if call.name == "claude" and call.match.unlisted and {"mcp", "plugin", "plugins", "config"} & set(call.operands):
        call.does(Kind.GUARD)


def _gist_of_review(call: Call) -> tuple[str, ...]:
    """Without instructions, Codex's review is one fixed task."""
    words = (*call.origin.head, *call.operands)
    is_a_review = words in (("codex", "review"), ("codex", "exec", "review"))
    only_picks_changes = not call.match.unlisted and call.origin.options <= {"--base", "--commit", "--uncommitted"}
    names_revisions = all(re.fullmatch(r"[\w./~^-]+", value) for value in call.values("--base", "--commit"))
    return words if is_a_review and only_picks_changes and names_revisions else ()


def _check_servers(call: Call) -> None:
    call.does(Kind.RUN_PROJECT, "starts each configured server to check its health")


def _apply_patch(call: Call) -> None:
    for text in call.operands or input_texts(call, "-"):
        patch = read_patch(text)
        for change in patch.changes:
            is_emptied = change.verb == "Add" and not change.keeps_text
            call.use("delete" if change.verb == "Delete" else "replace" if is_emptied else "write", change.path)
            if change.destination:
                call.run(["mv", "--", change.path, change.destination], routine=True)
        if not (patch.is_understood and is_known(text)):
            call.unknown("applies a patch that cannot be read")


def _guard(call: Call) -> None:
    call.effect = Kind.GUARD if call.operands else _READ


command(
    "claude",
    flags="-p|--print -c|--continue -r|--resume=? -d|--debug=? --verbose --bare --model= --fallback-model= --effort= "
    "--agent= --output-format= --input-format= --json-schema= --max-turns= --max-budget-usd= --session-id= "
    "--fork-session --no-session-persistence --include-partial-messages --system-prompt= --append-system-prompt= "
    "--tools= --disallowedTools|--disallowed-tools= --strict-mcp-config -v|--version -h",
    options={
        "--system-prompt-file": "read",
        "--append-system-prompt-file": "read",
        "--permission-mode": "own",
        "--add-dir": "edit",
        "--mcp-config": "program",
        "--plugin-dir": "program",
        "--allowedTools|--allowed-tools": "text, adds privilege",
        "--settings": "text, adds privilege",
        "--setting-sources": "text, adds privilege",
        "--dangerously-skip-permissions": "adds privilege",
        "--allow-dangerously-skip-permissions": "adds privilege",
    },
    operands="text*",
    help="--help --version -h -v",
    subcommand_help="--help -h",
    then=_start,
    examples={
        "claude -v": "machine-read",
        "claude -p hello": "unknown",
        "claude -p --dangerously-skip-permissions a": "unknown, privilege",
    },
)
# Whatever is not listed below these as a mere report counts as a change.
command(
    "claude mcp, claude plugin|plugins, claude config",
    flags="-*",
    operands="text*",
    then=_guard,
    examples={"claude mcp add a": "guard"},
)
command(
    "claude plugin marketplace",
    flags="-*",
    operands="text*",
    then=_guard,
    examples={"claude plugin marketplace add a": "guard"},
)
command(
    "claude mcp list",
    Kind.REMOTE_READ,
    then=_check_servers,
    examples={"claude mcp list": "remote-read, run-project"},
)
command("claude mcp get, claude config get|list|ls", Kind.SECRET_READ, flags="-g|--global", operands="text*")
command("claude plugin list, claude plugin marketplace list", _READ, flags="--json")
command(
    "claude plugin validate",
    Kind.RUN_CHECKS,
    flags="--strict",
    operands="read",
    examples={"claude plugin validate a": "run-checks, read a"},
)
command("claude auth")
command("claude auth status", _READ, flags="--json --text")
command("claude auth login|logout", Kind.GUARD, flags="-*", operands="text*")
command("claude setup-token", Kind.SECRET_READ)
command("claude update|upgrade|install|migrate-installer", Kind.INSTALL, flags="--force", operands="text*")

command(
    "codex",
    flags="-V -h",
    shared=OptionList(
        flags="-m|--model= -p|--profile= -a|--ask-for-approval= --full-auto --search --json --color= "
        "--skip-git-repo-check --base= --commit= --uncommitted --title= --last",
        options={
            "-c|--config": "text, adds privilege",
            "-s|--sandbox": "own",
            "-C|--cd": "folder",
            "-i|--image": "read",
            "--add-dir": "edit",
            "--output-schema": "read",
            "-o|--output-last-message": "write",
            "--dangerously-bypass-approvals-and-sandbox|--yolo": "adds privilege",
        },
    ),
    operands="text*",
    help="--help --version -h -V",
    subcommand_help="--help -h",
    then=_start,
    examples={"codex -V": "machine-read"},
)
command(
    "codex exec|e|review|resume",
    operands="text*",
    then=_start,
    examples={"codex exec a": "unknown", "codex exec --yolo a": "unknown, privilege"},
)
command(
    "codex login|logout",
    operands="text*",
    then=cannot_follow("changes the agent's account"),
    examples={"codex login": "unknown"},
)
command("codex login status", _READ)
# Codex puts it on the PATH of the commands that it runs.
command(
    "apply_patch, applypatch",
    operands="own*",
    then=_apply_patch,
    examples={
        "apply_patch '*** Begin Patch\n*** Add File: a\n+x\n*** Delete File: b\n*** End Patch'": "write a, delete b",
        "apply_patch nonsense": "unknown",
    },
)
command(
    "gemini",
    flags="-p|--prompt= -i|--prompt-interactive= -m|--model= -o|--output-format= -d|--debug -s -r|--resume=? -v -h",
    options={
        "--approval-mode": "own",
        "--include-directories": "edit",
        "-y|--yolo": "adds privilege",
    },
    operands="text*",
    help="--help --version -h -v",
    then=_start,
    examples={"gemini -p a": "unknown", "gemini -y a": "unknown, privilege"},
)
