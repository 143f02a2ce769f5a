"""Refuses a rule that cannot take effect, and points out one that does more or less than it seems to."""

from __future__ import annotations

import os
import re
import shlex
from fnmatch import fnmatchcase

from vannevar.cli.current_project import short
from vannevar.cli.explain import why_not
from vannevar.cli.output import UserError, say
from vannevar.cli.tool_calls import WEB_TOOLS, is_mcp_tool
from vannevar.clients.claude.sandbox.secrets import CLIENT_VARIABLES
from vannevar.clients.claude.tools import FILE_TOOLS, SHELL_TOOLS
from vannevar.commands.languages.libraries.packages import is_barred
from vannevar.decision import Situation
from vannevar.host import is_within
from vannevar.host.git import find_repository
from vannevar.host.git_remotes import Remotes
from vannevar.masking import holds_secret
from vannevar.model.request import Action, FileAccess, Request, ShellCommand
from vannevar.model.rules import TIGHTENING
from vannevar.model.verdict import Finding
from vannevar.policy.advice.width import Doors
from vannevar.policy.ruling import ABSOLUTE
from vannevar.settings import Layer
from vannevar.settings.document import EFFECT_NAMES, SettingsError, checked
from vannevar.settings.layers import Scope
from vannevar.settings.patterns import parse_pattern

_CLIENT_RULE = re.compile(r"(?P<tool>[A-Za-z][\w*-]*)(\((?P<detail>.*)\))?")
_TOOL_GLOB = re.compile(r"[\w.*?\[\]!-]+")


def check_form(key: str, value: str) -> None:
    if holds_secret(value):
        raise UserError("that rule seems to hold a secret, so it was not saved; end the pattern with :* before it")
    try:
        checked({key: [value]})
    except SettingsError as error:
        raise UserError(str(error).partition("entry 1: ")[2]) from error


def check_effect(situation: Situation, key: str, value: str, scope: Scope) -> None:
    """A path is given as an absolute one."""
    problem = ""
    if key.endswith("Commands"):
        problem = _is_no_command(value) or (_approves_nothing(situation, value) if key == "bashCommands" else "")
    elif key.endswith("Tools"):
        problem = _is_no_tool(value)
    elif key.startswith("sandbox"):
        problem = _shares_nothing(key, value, scope)
    elif key.endswith("Paths"):
        problem = _opens_nothing(situation, key, value, scope)
    elif key == "allowRemotes":
        problem = _is_no_remote(situation, value, scope)
    elif key == "allowLibraries" and is_barred(value):
        problem = f"{value} is made to run, send, delete or read secrets, so inline code that uses it always asks"
    if problem:
        raise UserError(f"that rule would have no effect: {problem}")


def _is_no_command(text: str) -> str:
    """Claude Code's own rules for other tools look much like patterns."""
    rule = _CLIENT_RULE.fullmatch(text.removesuffix(":*"))
    tool, detail = (rule["tool"], rule["detail"] or "") if rule else ("", "")
    if tool == "WebFetch" and detail:
        return (
            f"a pattern matches shell commands; name the host with --host {shlex.quote(detail.removeprefix('domain:'))}"
        )
    if is_mcp_tool(tool) or tool in WEB_TOOLS:
        return f"a pattern matches shell commands; name the tool with --tool {shlex.quote(tool)}"
    if tool in FILE_TOOLS:
        return "a pattern matches shell commands; `allow --path` and `--read-path` open a place for every tool"
    if tool in SHELL_TOOLS and not detail:
        return f"no program is called {tool}; '*' matches every command"
    if detail and tool != "Bash":
        return f"a pattern matches shell commands, and this is a rule for the tool {tool}"
    program = parse_pattern(text).words[0]
    if "://" in program:
        return "a pattern matches shell commands; name a host with --host"
    if program in EFFECT_NAMES and "-" in program:
        return f"no program is called {program}; name the effect with --effect {program}"
    return ""


def _is_no_tool(glob: str) -> str:
    if not _TOOL_GLOB.fullmatch(glob):
        return "--tool takes a tool's name, with * for any text; for one host of WebFetch, use --host"
    if is_mcp_tool(glob) and glob.count("__") == 1 and "*" not in glob:
        return f"that names a server; '{glob}__*' names its tools"
    judged = [tool for tool in (*SHELL_TOOLS, *FILE_TOOLS) if fnmatchcase(tool, glob)]
    if judged and not glob.startswith("*") and not any(fnmatchcase(tool, glob) for tool in WEB_TOOLS):
        return f"{judged[0]} is judged by what each call does; name a command pattern, a path or an effect"
    return ""


def _is_no_remote(situation: Situation, name: str, scope: Scope) -> str:
    if re.search(r"[:*\s]", name):
        return "--remote takes the name of one git remote, such as origin, or a repository as owner/name"
    if "/" in name:
        return ""
    repository = find_repository(situation.host, situation.project) if situation.project else None
    names = Remotes(repository).names if repository else []
    if scope in ("project", "session") and name not in names:
        return f"this project has no git remote {name}" + (f"; it has {', '.join(names)}" if names else "")
    return ""


def _shares_nothing(key: str, value: str, scope: Scope) -> str:
    if scope == "session":
        return "the sandbox's settings are the same for every session"
    if key == "sandboxVariables" and not value.isidentifier():
        return "--sandbox-variable takes one variable's name, such as DATABASE_URL"
    if value in CLIENT_VARIABLES and scope != "global":
        return f"{value} is hidden in every project; add --global"
    return ""


def _opens_nothing(situation: Situation, key: str, path: str, scope: Scope) -> str:
    if key == "additionalPaths" and path == situation.project and scope != "global":
        return "the project is open already; to open a dot-folder in it, name that folder"
    tried = f"{path}/file" if os.path.isdir(path) else path
    access = FileAccess("write" if key == "additionalPaths" else "read", tried)
    if not (closed := _beyond_settings(_findings(situation, access, key, path))):
        return ""
    return f"no setting approves a call that {closed.description.replace(situation.places.shown(tried), short(path))}"


def _approves_nothing(situation: Situation, text: str) -> str:
    findings = _findings(situation, ShellCommand(shlex.join(parse_pattern(text).words)), "bashCommands", text)
    # A program that is named alone may have harmless uses too.
    closed = _beyond_settings(findings) if len(parse_pattern(text).words) > 1 else None
    return f"no setting approves a call that {closed.description}" if closed else ""


def _findings(situation: Situation, action: Action, key: str, value: str) -> tuple[Finding, ...]:
    with_rule = situation.under(situation.settings.with_layer(Layer("the new rule", {key: [value]})))
    return with_rule.decide(Request("", (action,), situation.cwd)).effects


def _beyond_settings(findings: tuple[Finding, ...]) -> Finding | None:
    return next((f for f in findings if f.decision == "ask" and (f.rule_id in ABSOLUTE or f.kind == "guard")), None)


def note(text: str) -> None:
    say(("Note: ", "yellow"), text)


def note_reach(situation: Situation, key: str, value: str) -> None:
    if key.endswith("Commands"):
        _note_pattern(situation, key, value)
    elif key.endswith("Paths"):
        if is_within(situation.host.home, value):
            note(f"{short(value)} covers your whole home folder, secrets aside.")
    elif key.startswith(("allow", "write")):
        subject = key.removeprefix("allow").removeprefix("write")
        for stricter in (f"deny{subject}", f"ask{subject}"):
            for entry in situation.settings.entries(stricter):
                if fnmatchcase(value, entry.value) or value.startswith(f"{entry.value}:"):
                    note(f"{entry.value} is in {stricter} in {short(entry.source)}, which wins over any approval.")


def _note_pattern(situation: Situation, key: str, text: str) -> None:
    pattern = parse_pattern(text)
    command = shlex.join(pattern.words)
    if not pattern.open_ended:
        note(f"it matches no further arguments; {shlex.quote(command + ':*')} would.")
    if pattern.words == ("*",):
        note("it matches every program.")
    elif key == "bashCommands" and pattern.open_ended:
        door = Doors.in_project(situation.project or situation.launched).of_pattern(
            list(map(shlex.quote, pattern.words))
        )
        if door and door.is_certain:
            note(f"it is wide: with further arguments, `{command}` {door.reason}.")
    cause = situation.decide(Request("", (ShellCommand(command),), situation.cwd)).cause
    if key == "bashCommands" and cause and cause.rule_id in TIGHTENING:
        note(f"{why_not(cause)}.")
