"""`vannevar allow`, `ask`, `deny` and `forget`."""

from __future__ import annotations

import os
import shlex
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from vannevar.cli.current_project import short, situation_at
from vannevar.cli.history import latest_prompt
from vannevar.cli.output import UserError, say
from vannevar.cli.remedy import find_remedy, why_not
from vannevar.cli.rule_files import editing_rules, rule_file
from vannevar.clients.claude.calls import decide, situation_in
from vannevar.decision import Situation
from vannevar.host import Host, is_within
from vannevar.log.reading import LogEntry
from vannevar.log.redaction import CUT
from vannevar.masking import holds_secret
from vannevar.model.rules import TIGHTENING
from vannevar.model.verdict import Fix
from vannevar.policy.ruling import HAZARDS
from vannevar.policy.wording import fix_command, one_line
from vannevar.settings.document import KEYS, SettingsError, checked, plain_path
from vannevar.settings.patterns import parse_pattern

_PATTERN_KEYS = {"allow": "bashCommands", "ask": "askCommands", "deny": "denyCommands"}
_LIST_KEYS = [key for key, spec in KEYS.items() if spec["type"] == "array"]


def allow(arguments: Namespace) -> int:
    return _allow_last(arguments.everywhere) if arguments.last else _add_rule(arguments)


def forget(arguments: Namespace) -> int:
    situation = situation_at()
    typed, lists = _to_forget(arguments)
    paths = [rule_file(situation, everywhere=True)]
    if situation.project and not arguments.everywhere:
        paths.insert(0, rule_file(situation, everywhere=False))
    for path in filter(os.path.exists, paths):
        with editing_rules(path) as document:
            keys = [key for key in lists if document.remove([key], partial(_is_rule, situation, key, typed))]
        if keys:
            say(("Removed ", "green"), (typed, "bold"), f" from {' and '.join(keys)} in {short(path)}")
            _note_remaining(situation_at(), keys, typed)
            return 0
    raise UserError(f"there is no rule {typed!r} to forget; `vannevar config` lists the rules")


def _to_forget(arguments: Namespace) -> tuple[str, list[str]]:
    """What was typed, and the lists to take it from."""
    if arguments.effect is not None:
        return arguments.effect, [key for key in _LIST_KEYS if key.endswith("Effects")]
    if arguments.path is not None:
        return arguments.path, ["additionalPaths"]
    if arguments.read_path is not None:
        return arguments.read_path, ["readOnlyPaths"]
    return arguments.subject, _LIST_KEYS


def _add_rule(arguments: Namespace) -> int:
    situation = situation_at()
    path = rule_file(situation, arguments.everywhere)
    key, value = _rule_from(arguments, situation)
    _check(key, value)
    if arguments.message is not None and not key.endswith("Commands"):
        raise UserError("only a command pattern can have a --message")
    _add(situation, path, [(key, value)], arguments.message)
    if key.endswith("Commands"):
        _note_reach(situation, key, value)
    elif key == "allowEffects":
        _note_overruled_effect(situation, value)
    return 0


ask = deny = _add_rule


def _rule_from(arguments: Namespace, situation: Situation) -> tuple[str, str]:
    if arguments.effect is not None:
        return f"{arguments.command}Effects", arguments.effect
    for key, typed in (("additionalPaths", arguments.path), ("readOnlyPaths", arguments.read_path)):
        if typed is not None:
            _check(key, typed)
            return key, _stored_path(situation, typed, arguments.everywhere)
    return _PATTERN_KEYS[arguments.command], arguments.subject.strip()


def _check(key: str, value: str) -> None:
    if holds_secret(value):
        raise UserError("that rule seems to hold a secret, so it was not saved; end the pattern with :* before it")
    try:
        checked({key: [value]})
    except SettingsError as error:
        raise UserError(str(error).partition("entry 1: ")[2]) from error


def _absolute(situation: Situation, path: str, base: str | None = None) -> str:
    return os.path.normpath(
        os.path.join(base or situation.project or situation.launched, os.path.expanduser(plain_path(path)))
    )


def _typed_path(situation: Situation, typed: str) -> str:
    """A relative path starts here, or at the project, as those in a prompt do, if only that one exists."""
    here, in_project = _absolute(situation, typed, situation.cwd), _absolute(situation, typed)
    return in_project if os.path.lexists(in_project) and not os.path.lexists(here) else here


def _stored_path(situation: Situation, typed: str, everywhere: bool) -> str:
    """Relative inside the project. For all projects, only a bare dot name such as .planning stays relative."""
    path = _typed_path(situation, typed)
    is_dot_name = typed.startswith(".") and typed.split("/")[0] not in (".", "..")
    if everywhere and is_dot_name and situation.project:
        return os.path.normpath(typed)
    if not everywhere and situation.project and is_within(path, situation.project):
        return os.path.relpath(path, situation.project)
    return short(path)


def _is_rule(situation: Situation, key: str, typed: str, item: object) -> bool:
    """Whether an item of a list means the same as what was typed."""
    written = item.get("pattern") if isinstance(item, dict) else item
    if not isinstance(written, str) or written == typed:
        return written == typed
    if key.endswith("Paths"):
        return bool(typed.strip()) and _absolute(situation, written) == _typed_path(situation, typed)
    with suppress(ValueError):
        return key.endswith("Commands") and parse_pattern(written) == parse_pattern(typed)
    return False


def _add(situation: Situation, path: str, rules: Sequence[tuple[str, str]], message: str | None = None) -> None:
    outcomes = []
    loosens = not rules[0][0].startswith(("ask", "deny"))
    with editing_rules(path, loosens) as document:
        for key, value in rules:
            item = {"pattern": value, "message": message} if message else value
            spelled = _absolute(situation, value) if key.endswith("Paths") else value
            items = document.items([key])
            at = next((at for at, old in enumerate(items) if _is_rule(situation, key, spelled, old)), None)
            if at is None:
                document.append([key], item)
                outcomes.append([("Added ", "green"), (value, "bold"), (f" to {key}", "")])
            elif message is not None and items[at] != item:
                document.set([key, at], item)
                outcomes.append([("Changed the message of ", "green"), (value, "bold"), (f" in {key}", "")])
            else:
                outcomes.append([(value, "bold"), (f" is already in {key}", "")])
    for outcome in outcomes:
        say(*outcome, f" in {short(path)}")
    for key, value in rules:
        if key.endswith("Paths") and is_within(situation.host.home, _absolute(situation, value)):
            _note(f"{value} covers your whole home folder, secrets aside.")


def _note(text: str) -> None:
    say(("Note: ", "yellow"), text)


def _note_reach(situation: Situation, key: str, text: str) -> None:
    """Say where a pattern does more or less than the user may think."""
    pattern = parse_pattern(text)
    command = shlex.join(pattern.words)
    if pattern.words == ("*",):
        _note("it matches every program.")
    if not pattern.open_ended:
        _note(f"it matches no further arguments; {shlex.quote(command + ':*')} would.")
    cause = decide("Bash", {"command": command}, situation.cwd, project=situation.launched).cause
    if key == "bashCommands" and cause and cause.rule_id in TIGHTENING:
        _note(f"{why_not(cause)}.")


def _note_overruled_effect(situation: Situation, effect: str) -> None:
    for key in ("denyEffects", "askEffects"):
        for entry in situation.settings.entries(key):
            if entry.value == effect:
                _note(f"it is also in {key} in {short(entry.source)}, which wins over any approval.")


def _note_remaining(situation: Situation, keys: Sequence[str], typed: str) -> None:
    for key in keys:
        for entry in situation.settings.entries(key):
            if _is_rule(situation, key, typed, entry.value):
                _note(f"it is also in {key} in {short(entry.source)}.")


def _allow_last(everywhere: bool) -> int:
    entry = latest_prompt(situation_at())
    if not os.path.isdir(entry.cwd):
        raise UserError(f"the latest prompt was in {short(entry.cwd)}, which no longer exists")
    situation = situation_in(Host(os.environ), entry.cwd, entry.project)
    say("The latest prompt: ", (one_line(entry.subject, 200), "bold"))
    fixes = _fixes_for(situation, entry)
    if not fixes:
        say("It no longer asks, so nothing was changed.")
        return 0
    _add(situation, rule_file(situation, everywhere), fixes)
    verdict = decide(entry.tool, entry.input, entry.cwd, project=entry.project)
    if any(finding.decision in ("ask", "deny") for finding in verdict.effects):
        raise UserError(f"the rule was saved, but the call still asks: {verdict.reason}")
    forgetting = "vannevar forget --global" if everywhere else "vannevar forget"
    undo = " && ".join(f"{forgetting} {shlex.quote(fix.value)}" for fix in fixes)
    say("Checked: it no longer asks. To undo: ", (undo, "cyan"))
    if entry.hazard:
        _note("that call was a hazard, and the approval holds for later calls too.")
    return 0


def _fixes_for(situation: Situation, entry: LogEntry) -> list[Fix]:
    remedy = find_remedy(situation, entry.tool, entry.input)
    if remedy.obstacles:
        obstacle = remedy.obstacles[0]
        raise UserError(f"no rule was added: {why_not(obstacle)} ({one_line(obstacle.description)})")
    # The logged call may lack the very text that caused the prompt, and then proves nothing.
    logged = entry.cause and entry.cause.fix
    is_in_force = logged and any(logged.value == rule.value for rule in situation.settings.entries(logged.key))
    if not entry.exact and (entry.subject.endswith(CUT) or not (logged in remedy.fixes or is_in_force)):
        raise UserError("no rule was added: the log leaves out part of that call. Give all of it to `vannevar explain`")
    for fix in remedy.fixes:
        if fix.key == "allowEffects" and fix.value in {kind.value for kind in HAZARDS}:
            raise UserError(
                f"no rule was added: only approving every {fix.value} effect would do it.\n"
                f"If you mean that, run: {fix_command(*fix)}"
            )
    return remedy.fixes
