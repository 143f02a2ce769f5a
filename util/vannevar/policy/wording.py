"""The one place where rulings become words. No logic reads what it returns."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence

from vannevar.model import limits
from vannevar.model.effects import PUBLIC_NAME, Effect, Invocation, Kind
from vannevar.model.rules import Rule
from vannevar.model.text import printable
from vannevar.model.verdict import Finding, Recovery
from vannevar.policy.patterns import body_runner, lineage
from vannevar.policy.ruling import Ruling, UserRule
from vannevar.shell.values import shown

DESCRIPTIONS = {
    Kind.READ: "reads",
    Kind.LIST: "looks at",
    Kind.WRITE: "writes",
    Kind.REPLACE: "overwrites",
    Kind.MODE: "changes the mode of",
    Kind.MOVE: "moves",
    Kind.DELETE: "deletes",
    Kind.STAGE: "stages",
    Kind.MACHINE_READ: "reads the machine's state",
    Kind.GIT_READ: "reads the repository",
    Kind.GIT_LOCAL: "changes the repository without losing anything",
    Kind.RUN_CHECKS: "runs a check or a build",
    Kind.DISCARD: "can destroy work that is saved nowhere else",
    Kind.GIT_REWRITE: "rewrites git history or configuration, or skips its hooks",
    Kind.RUN_PROJECT: "runs the project's own code",
    Kind.REMOTE_READ: "reads from another machine",
    Kind.REMOTE_WRITE: "can change a server or another machine",
    Kind.INSTALL: "installs, updates or removes packages",
    Kind.PROCESS: "starts or stops a process or service",
    Kind.SECRET_READ: "can print secrets",
    Kind.PRIVILEGE: "uses or grants privileges",
    Kind.CATASTROPHE: "can wreck the machine",
    Kind.GUARD: "changes Vannevar's or an agent's own rules",
    Kind.TOOL: "is a tool that Vannevar does not judge",
    Kind.UNKNOWN: "is not understood",
}
# For each rule about a path: its name in `explain` and in the log, where that is not the place's, and its sentence.
_ABOUT_A_PATH = {
    Rule.OPEN_PLACE: ("", "{verb} {path}"),
    Rule.STREAM: ("", "{verb} {path}"),
    Rule.CLIENT_FILE: ("", "{verb} {path}"),
    Rule.OUTSIDE: ("", "{verb} {path}, outside the allowed places"),
    Rule.READ_ONLY: ("", "{verb} {path}, which is read-only"),
    Rule.SCRIPT_OUTPUT: ("a script's own build output", "{verb} {path}"),
    Rule.DOTFILE: ("dotfiles", "{verb} {path}, which is {dotfile}"),
    Rule.TOOL_SETTINGS: ("tool settings", "{verb} {path}, which can make a tool run code"),
    Rule.ENVIRONMENT: ("virtual environments", "{verb} the virtual environment {path}"),
    Rule.SECRET_FILE: ("secrets", "{action} {secret} {path}"),
    Rule.PRIVATE_KEY: ("secrets", "{verb} the private key {path}"),
    Rule.GUARDED_FILE: ("own settings", "{verb} {path}, which holds Vannevar's or an agent's own rules"),
    Rule.GIT_FILE: ("git's files", "{verb} {path}, which is git's own"),
    Rule.DISK: ("catastrophe", "{verb} {path}, a disk"),
    Rule.HOME: ("catastrophe", "{verb} {path}, which holds the user's files"),
    Rule.WHOLE_PLACE: ("discard", "{verb} {path} with all it holds"),
    Rule.SHARED_WILDCARD: ("discard", "deletes by wildcard in the shared folder {place}"),
    Rule.UNSAVED: ("discard", "{verb} {path}, which git cannot give back"),
    Rule.UNSAVED_SECRET: ("discard", "{verb} {path}, which git cannot give back"),
    Rule.MISREAD_NAME: ("unknown", "passes on the name {path!r}, which would be misread"),
}
_ABOUT_THE_CALL = {
    Rule.BUILTIN_COMMANDS: ("builtinCommands", "is in no bashCommands pattern, and builtinCommands is off"),
    Rule.SENDS_SECRET: ("secrets", "sends what looks like a secret"),
    Rule.LEAVES_SANDBOX: ("", "asks to leave the client's sandbox"),
}
_FIX_OPTIONS = {
    "bashCommands": "",
    "additionalPaths": "--path ",
    "readOnlyPaths": "--read-path ",
    "allowEffects": "--effect ",
    "allowHosts": "--host ",
    "writeHosts": "--write-host ",
    "allowRemotes": "--remote ",
    "allowContainers": "--container ",
    "allowLibraries": "--library ",
    "allowTools": "--tool ",
}
RECOVERIES = {
    Recovery.ALL: "`vannevar undo` can give the files back.",
    Recovery.PART: "`vannevar undo` can give back only part of it.",
    Recovery.NONE: "Nothing can give it back, not even `vannevar undo`.",
}
_PART_CHARACTERS = 72
_PATHS_NAMED = 3


def rule_name(ruling: Ruling) -> str:
    if ruling.overruled_by:
        return user_rule_name(ruling.overruled_by)
    if ruling.rule is Rule.EFFECT:
        return PUBLIC_NAME[ruling.kind]
    if ruling.rule is Rule.OTHER_TOOL:
        return Rule.ALLOW_TOOLS.value
    name, _ = _ABOUT_A_PATH.get(ruling.rule) or _ABOUT_THE_CALL[ruling.rule]
    return name or (ruling.place.zone.value if ruling.place else "")


def user_rule_name(rule: UserRule) -> str:
    return f"{rule.rule.value}: {rule.entry}"


def describe(ruling: Ruling, effect: Effect, shown_path: Callable[[str], str]) -> str:
    """A verb phrase whose subject is the command."""
    if ruling.rule in (Rule.EFFECT, Rule.OTHER_TOOL):
        description = effect.detail or DESCRIPTIONS[effect.kind]
    elif ruling.rule in _ABOUT_THE_CALL:
        description = _ABOUT_THE_CALL[ruling.rule][1]
    else:
        description = _describe_path(ruling, effect, shown_path)
    if ruling.overruled_by and ruling.decision in ("ask", "deny"):
        description += f" ({ruling.overruled_by.entry} is in {ruling.overruled_by.rule.value})"
    return description + _through(effect.origin)


def _describe_path(ruling: Ruling, effect: Effect, shown_path: Callable[[str], str]) -> str:
    action = DESCRIPTIONS[Kind.LIST if ruling.kind is Kind.LIST and ruling.reach == "entry" else effect.kind]
    return _ABOUT_A_PATH[ruling.rule][1].format(
        action=action,
        verb={"entry": action, "below": f"{action} files in", "work": "works in"}[ruling.reach],
        path=shown_path(ruling.path or ""),
        place=ruling.place and ruling.place.root,
        dotfile="an untracked dotfile" if ruling.kind is Kind.READ else "a dotfile or in a dot-folder",
        secret="the secret file" if ruling.reach == "entry" else "secret files in",
    )


def describe_match(rule: UserRule, command: Invocation) -> str:
    description = f"matches {rule.entry} in {rule.rule.value}{_through(command)}"
    return f"{description}: {rule.message}" if rule.message else description


def _through(command: Invocation) -> str:
    """Names the script or task that holds a command which the user's own text does not."""
    if not command.parent or not body_runner(command):
        return ""
    *_, outermost = lineage(command)
    return f" (run by `{' '.join(outermost.argv[:3])}`)"


def sentence(finding: Finding) -> str:
    part = one_line(finding.part.strip().partition("\n")[0], _PART_CHARACTERS)
    return f"`{part}` {finding.description}" if part else finding.description


def reason(text: str, advice: str = "") -> str:
    """The line that a client shows. The advice is what the reader can do, so it is not what gets cut."""
    if not advice:
        return one_line(f"Vannevar: {text}")
    advice = one_line(advice, limits.REASON_CHARACTERS // 2)
    return f"{one_line(f'Vannevar: {text}', limits.REASON_CHARACTERS - len(advice) - 2)}. {advice}"


def describe_no_copy(path: str, cause: str) -> str:
    return one_line(f"no copy of {path} can be kept, as {cause}")


def destruction_notice(command: str, paths: Sequence[str], call_id: str) -> str:
    others = len(paths) - _PATHS_NAMED
    names = ", ".join(paths[:_PATHS_NAMED]) + (f" and {others:,} more" if others > 0 else "")
    text = f"`{one_line(command, _PART_CHARACTERS)}` destroyed unsaved work in {names}"
    return reason(text, f"If that was not meant, `vannevar undo {call_id}` gives it back.")


def fix_command(key: str, value: str) -> str:
    return f"vannevar allow {_FIX_OPTIONS[key]}{shlex.quote(value)}"


def one_line(text: str, length: int = limits.REASON_CHARACTERS) -> str:
    """Users' text, made safe for a terminal or a dialog."""
    text = printable(" ".join(shown(text[: 4 * length]).split()))
    return text if len(text) <= length else text[: length - 1] + "\u2026"
