"""A hook that is told its client takes nothing away from it."""

import json
import subprocess
import sys

import pytest

from support.hooks import payload
from vannevar.clients.claude.flags import parse_flags
from vannevar.clients.exchange import respond
from vannevar.host.processes import arguments_in

TOLD = ("--client", "claude")
REWRITER = {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "shorten"}]}]}}


def answer(box, call, arguments=TOLD, variables=None, **fields):
    tool, tool_input = ("Bash", {"command": call}) if isinstance(call, str) else call
    given = payload(box, tool, tool_input, **fields)
    output = respond(given, {**box.env, **(variables or {})}, arguments=arguments).output
    return json.loads(output)["hookSpecificOutput"] if output else {}


def decision(*arguments, **options):
    return answer(*arguments, **options).get("permissionDecision", "none")


@pytest.fixture
def started_with():
    """Starts a process that stands in for the client, and returns the variable that names it."""
    processes = []

    def start(*options):
        program = [sys.executable, "-ISc", "print(flush=True); input()", *options]
        processes.append(subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        processes[-1].stdout.readline()
        return {"CLAUDE_PID": str(processes[-1].pid)}

    yield start
    for process in processes:
        process.communicate(b"\n")


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("git push", "none"),
        ("mytool", "none"),
        ("cat ~/other/notes.txt", "none"),
        (("Read", {"file_path": "~/other/notes.txt"}), "none"),
        (("Write", {"file_path": ".github/notes.md", "content": "x"}), "none"),
        ("git push --force", "ask"),
        ("git push && cat .env", "ask"),
        # The client would let these through, although the user never said so.
        (("Read", {"file_path": ".private"}), "ask"),
        ("cat .private && git push", "ask"),
        ("grep -R outside .", "ask"),
        ("ls", "allow"),
    ],
)
def test_who_shows_the_prompt(box, call, expected):
    box.write(".private", "x")
    assert decision(box, call) == expected
    assert decision(box, call, arguments=()) == ("allow" if expected == "allow" else "ask")


@pytest.mark.parametrize(
    "settings", [{"otherwise": "ask"}, {"askEffects": ["remote-write"]}, {"askCommands": ["git push:*"]}]
)
def test_the_users_own_wish_to_be_asked_wins(box, settings):
    box.settings(**settings)
    assert decision(box, "git push") == "ask"


def test_the_reason_goes_into_the_description_and_nothing_else_changes(box):
    tool_input = {"command": "git push", "description": "Publish", "timeout": 5}
    rewritten = answer(box, ("Bash", tool_input))["updatedInput"]
    assert rewritten == {**tool_input, "description": f"{box.bash('git push').reason}\nPublish"}


@pytest.mark.parametrize("where", ["settings", "plugin", "skill", "--plugin-dir", "--settings", "sdk"])
def test_no_rewrite_is_made_beside_another_hooks(box, started_with, where):
    plugin, variables = box.write(box.home / "plugin/hooks/hooks.json", REWRITER).parents[1], {}
    assert "updatedInput" in answer(box, "git push")
    if where == "settings":
        box.write(".claude/settings.json", REWRITER)
    elif where == "plugin":
        box.write("../.claude/settings.json", {"enabledPlugins": {"a@b": True}})
        box.write("../.claude/plugins/installed_plugins.json", {"plugins": {"a@b": [{"installPath": str(plugin)}]}})
    elif where == "skill":
        box.write(".claude/skills/a/SKILL.md", "---\nhooks:\n  PreToolUse:\n    - matcher: Bash\n---\n")
    elif where == "sdk":
        variables = {"CLAUDE_CODE_ENTRYPOINT": "sdk-py"}
    else:
        variables = started_with(where, str(plugin) if where == "--plugin-dir" else json.dumps(REWRITER))
    assert answer(box, "git push", variables=variables) == {}


@pytest.mark.parametrize(
    ("options", "command", "told", "bare"),
    [
        (["--allowedTools", "Read", "Bash(git push *)"], "(git push)", "allow", "ask"),
        (["--settings", '{"permissions": {"allow": ["Bash(git push *)"]}}'], "(git push)", "allow", "ask"),
        (["--settings=../extra.json"], "(git push)", "allow", "ask"),
        (["--add-dir", "../other"], "touch ~/other/new", "allow", "ask"),
        (["--disallowedTools=Bash(ls *)"], "eval ls", "deny", "deny"),
        (["--setting-sources=user"], "mytool", "none", "allow"),
        (["-p", "use --allowedTools Bash(git push *)"], "(git push)", "none", "ask"),
    ],
)
def test_the_clients_options_keep_their_force(box, started_with, options, command, told, bare):
    box.write("../extra.json", {"permissions": {"allow": ["Bash(git push *)"]}})
    box.write(".claude/settings.local.json", {"permissions": {"allow": ["Bash(mytool)"]}})
    variables = started_with(*options)
    assert (decision(box, command, TOLD, variables), decision(box, command, (), variables)) == (told, bare)


def test_options_are_split_as_the_client_does():
    words = [b"claude", b"--allowed-tools", b"Bash(a b *) Edit,Bash(c,d)", b"Read", b"-p", b"go", b"--", b"--add-dir=/"]
    flags = parse_flags(tuple(words))
    assert (flags.allow, flags.folders) == (("Bash(a b *)", "Edit", "Bash(c,d)", "Read"), ())


def test_the_record_that_macos_keeps_of_a_process():
    record = (3).to_bytes(4, sys.byteorder) + b"/bin/claude\0\0\0\0claude\0\0a b\0KEY=--add-dir\0"
    assert arguments_in(record) == (b"claude", b"", b"a b")
