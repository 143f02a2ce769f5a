"""`vannevar stats`."""

from __future__ import annotations

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from vannevar.audit.check import decide_in_place
from vannevar.cli.current_project import short, situation_at
from vannevar.cli.history import entry_filter, logged_request, note_gaps
from vannevar.cli.output import DECISION_STYLES, print_json, say, table
from vannevar.clients.claude.calls import situation_in
from vannevar.clients.claude.native.model import Client
from vannevar.clients.claude.native.rules import Rules
from vannevar.clients.claude.settings import client_files
from vannevar.clients.claude.tools import PATH_FIELDS, SHELL_TOOLS
from vannevar.host import Host
from vannevar.log.reading import Log, LogEntry
from vannevar.model.verdict import Fix
from vannevar.policy.wording import fix_command

_OUTCOMES = {"allow": "approved", "ask": "asked", "deny": "denied", "pass": "left to the agent"}
_EDITING_TOOLS = PATH_FIELDS.keys() - {"Read"}


class _Command(NamedTuple):
    text: str
    cwd: str
    project: str


class _Tally:
    """One pass over the entries, newest first. Only the prompts are kept, as a full log is slow to hold."""

    def __init__(self, entries: Iterable[LogEntry]) -> None:
        self.since: datetime | None = None
        self.decisions = dict.fromkeys(_OUTCOMES, 0)
        self.prompts: dict[Fix | str, list[LogEntry]] = {}  # those that one rule would end share a key
        self.approved_commands: Counter[_Command] = Counter()
        self.approved_edits: Counter[str] = Counter()  # by project
        for entry in entries:
            self._add(entry)

    def _add(self, entry: LogEntry) -> None:
        self.since = entry.time
        self.decisions[entry.decision] += 1
        if entry.cause and entry.is_prompt:
            self.prompts.setdefault(entry.cause.fix or entry.cause.description, []).append(entry)
        elif entry.decision == "allow" and not entry.cause and entry.agent == "claude":
            # Under the SDK, an approval with a cause was asked for. What other agents would ask about is not known.
            if entry.tool in SHELL_TOOLS and entry.mode in ("default", "acceptEdits"):
                self.approved_commands[_Command(str(entry.input.get("command")), entry.cwd, entry.project)] += 1
            elif entry.tool in _EDITING_TOOLS and entry.mode == "default":
                self.approved_edits[entry.project] += 1


def stats(arguments: Namespace) -> int:
    situation = situation_at()
    log = Log(situation.host)
    tally = _Tally(filter(entry_filter(arguments, situation), log.newest_first()))
    total, since = sum(tally.decisions.values()), tally.since and tally.since.astimezone()
    saved = _prompts_saved(situation.host, tally)
    commonest = sorted(tally.prompts.values(), key=len, reverse=True)[: arguments.limit or None]
    causes = list(map(_cause, commonest))
    if arguments.json:
        totals = {"since": since and since.isoformat(), "calls": total, "decisions": tally.decisions}
        print_json({**totals, "promptsSaved": saved, "causes": causes})
    elif since:
        say((f"{total:,} call{'' if total == 1 else 's'}", "bold"), f" since {since:%Y-%m-%d %H:%M}")
        _print_decisions(tally.decisions, total)
        say((f"Prompts saved: {saved:,}", "bold green"), " (approved calls that Claude Code alone would ask about)")
        _print_causes(causes)
    note_gaps(situation, log, is_empty=not total)
    return 0


def _prompts_saved(host: Host, tally: _Tally) -> int:
    """The approved calls that Claude Code would have prompted for, had its own rules of today been all it had."""

    @cache
    def client_in(project: str) -> Client:
        return Client(Rules(client_files(host, project)), host.home, project)

    saved = 0
    for command, count in tally.approved_commands.items():
        verdict = decide_in_place(client_in(command.project), command.text, command.cwd, command.project)
        if verdict.decision == "ask" and not verdict.insists:
            saved += count
    for project, count in tally.approved_edits.items():
        rules = client_in(project).rules
        # Any rule for edits is taken to cover them all, so that the count errs low.
        if not rules.of("allow", "Edit") and not rules.of("allow", "Write"):
            saved += count
    return saved


def _cause(prompts: list[LogEntry]) -> dict[str, Any]:
    latest = prompts[0]
    projects = list(dict.fromkeys(entry.project for entry in prompts))
    fix = _still_offered(latest)
    return {
        "count": len(prompts),
        "reason": latest.reason,
        "hazard": any(entry.hazard for entry in prompts),
        "projects": projects,
        "fix": _offer(fix, projects) if fix else None,
    }


def _still_offered(entry: LogEntry) -> Fix | None:
    """The log may be of an earlier version, which offered wider rules, so the call is decided again."""
    logged = entry.cause.fix if entry.cause else None
    if not logged or not os.path.isdir(entry.cwd):
        return None
    situation, request = logged_request(entry)
    if any(rule.value == logged.value for rule in situation.settings.entries(logged.key)):
        return logged
    verdict = situation.decide(request)
    if any(finding.fix == logged for finding in verdict.effects):
        return logged
    return verdict.cause.fix if entry.exact and verdict.cause else None


def _offer(fix: Fix, projects: list[str]) -> dict[str, Any]:
    in_force = (situation_in(Host(os.environ), project, project).settings.entries(fix.key) for project in projects)
    return {
        **fix._asdict(),
        "command": fix_command(fix.key, fix.value) + (" --global" if len(projects) > 1 else ""),
        "applied": all(any(entry.value == fix.value for entry in entries) for entries in in_force),
    }


def _print_decisions(counts: dict[str, int], total: int) -> None:
    rows = (
        ((f"{count:,}", DECISION_STYLES[decision]), f"{count / total:.0%}", _OUTCOMES[decision])
        for decision, count in counts.items()
        if count
    )
    table(rows, right=(0, 1), indent=2)


def _print_causes(causes: list[dict[str, Any]]) -> None:
    if not causes:
        return
    say()
    say(("Commonest causes of prompts", "bold"))
    width = len(f"{causes[0]['count']:,}")
    margin = " " * (width + 4)
    for cause in causes:
        fix, hazard = cause["fix"], " (a hazard)" if cause["hazard"] else ""
        table([[(f"{cause['count']:>{width},}", "yellow"), [cause["reason"], (hazard, "red")]]], indent=2)
        if not fix:
            say(margin, ("no rule to offer; `vannevar explain` says why", "dim"))
        elif fix["applied"]:
            say(margin, (f"now allowed by {fix['value']}", "dim"))
        else:
            where = f"  # in {short(cause['projects'][0])}" if len(cause["projects"]) == 1 else ""
            say(margin, (fix["command"], "cyan"), (where, "dim"))
