"""`vannevar allow --last`."""

from __future__ import annotations

import shlex
import sys

from vannevar.cli.current_project import situation_at
from vannevar.cli.explain import why_not
from vannevar.cli.history import latest_prompts, logged_request
from vannevar.cli.output import UserError, confirmed, say
from vannevar.cli.rules.checks import note
from vannevar.cli.rules.lists import RuleFile, absolute
from vannevar.decision import Situation
from vannevar.log.reading import LogEntry
from vannevar.log.redaction import CUT
from vannevar.masking import MASK
from vannevar.model.request import Request
from vannevar.model.verdict import Fix, Verdict
from vannevar.policy.wording import fix_command, one_line
from vannevar.remedy import find_remedy
from vannevar.settings.layers import Scope

_MOST_LINES = 12


def allow_last(scope: Scope, is_confirmed: bool) -> int:
    try:
        return _allow_last(scope, is_confirmed)
    finally:
        sys.stdout.flush()  # in a pipe too, the call comes before an error about it


def _allow_last(scope: Scope, is_confirmed: bool) -> int:
    entry, *of_other_sessions = latest_prompts(situation_at())
    situation, request = logged_request(entry)
    _show(entry)
    verdict = situation.decide(request)
    if verdict.awaits_trust:
        raise UserError("no rule was added: the project's settings approve it once you run `vannevar trust`")
    fixes = _fixes_for(situation, request, entry, verdict)
    if not fixes:
        say("It no longer asks, so nothing was changed.")
        return 0
    doubts = [f"another session has just prompted too: {one_line(other.subject, 200)}" for other in of_other_sessions]
    if entry.hazard or verdict.hazard:
        doubts.append("that call is a hazard, and the approval would hold for later calls too.")
    for doubt in doubts:
        note(doubt)
    if doubts and not is_confirmed:
        _confirm(fixes)
    file = RuleFile(situation, scope, entry.session_id)
    rules = [(fix.key, _stored(fix, file, situation)) for fix in fixes]
    file.add(rules)
    situation, request = logged_request(entry)
    verdict = situation.decide(request)
    asks = any(finding.decision in ("ask", "deny") for finding in verdict.effects)
    if asks and entry.exact:
        raise UserError(f"the rule was saved, but the call still asks: {verdict.reason}")
    outcome = (
        "The log leaves out part of the call, so the rest is unchecked." if asks else "Checked: it no longer asks."
    )
    forgetting = " && ".join(f"vannevar forget{file.option} {shlex.quote(value)}" for _, value in rules)
    say(f"{outcome} To undo: ", (forgetting, "cyan"))
    return 0


def _show(entry: LogEntry) -> None:
    first, *others = entry.subject.split("\n")
    say("The latest prompt: ", (one_line(first, 1000), "bold"))
    for line in others[:_MOST_LINES]:
        say("  ", (one_line(line, 200), "bold"))
    if len(others) > _MOST_LINES:
        say((f"  ({len(others) - _MOST_LINES:,} more lines)", "dim"))


def _confirm(fixes: list[Fix]) -> None:
    for fix in fixes:
        say("Would run: ", (fix_command(fix.key, fix.value), "cyan"))
    if not (sys.stdin and sys.stdin.isatty()):
        raise UserError("no rule was added: this needs your confirmation, so add --yes")
    if not confirmed("Approve this from now on?"):
        raise UserError("no rule was added")


def _stored(fix: Fix, file: RuleFile, situation: Situation) -> str:
    if not fix.key.endswith("Paths"):
        return fix.value
    return file.stored_path(fix.value, absolute(fix.value, situation.project or situation.launched))


def _fixes_for(situation: Situation, request: Request, entry: LogEntry, verdict: Verdict) -> list[Fix]:
    remedy = find_remedy(situation, request)
    # The logged call may lack the very text that caused the prompt, and then proves nothing.
    logged = entry.cause and entry.cause.fix
    is_in_force = logged and any(logged.value == rule.value for rule in situation.settings.entries(logged.key))
    if logged and logged.key == "allowLibraries" and logged not in remedy.fixes and not entry.exact and not is_in_force:
        return [logged]  # the hook saw the heredoc that imports it
    shows_cause = logged in remedy.fixes or is_in_force or (not logged and _asks_as_it_did(entry, verdict))
    lacks_cause = not entry.exact and (entry.subject.endswith(CUT) or not shows_cause)
    if logged and remedy.obstacles and not entry.exact and not lacks_cause and not is_in_force:
        return [logged]  # the obstacle may be no more than the stand-in for a heredoc's body
    if remedy.obstacles and (not lacks_cause or MASK in remedy.obstacles[0].part):
        obstacle = remedy.obstacles[0]
        raise UserError(f"no rule was added: {why_not(obstacle)} ({one_line(obstacle.description)})")
    if lacks_cause or any(MASK in fix.value for fix in remedy.fixes):
        raise UserError("no rule was added: the log leaves out part of that call. Give all of it to `vannevar explain`")
    return remedy.fixes


def _asks_as_it_did(entry: LogEntry, verdict: Verdict) -> bool:
    """The log drops a rule that shares a word with a masked value. Without a heredoc, the call is still whole."""
    return "<<" not in entry.subject and bool(entry.cause and verdict.cause and entry.cause.kind == verdict.cause.kind)
