"""`vannevar log`, and the ways into the log that other commands share."""

from __future__ import annotations

import json
import os
import shutil
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from datetime import timedelta
from itertools import islice, takewhile

from vannevar.cli.current_project import short, situation_at
from vannevar.cli.options import parse_since
from vannevar.cli.output import DECISION_STYLES, Piece, UserError, is_styled, say, table
from vannevar.cli.tool_calls import WEB_TOOLS, is_mcp_tool
from vannevar.clients.claude.calls import situation_in
from vannevar.clients.claude.native.rules import Rules
from vannevar.clients.claude.restrictions import rule_for_host, rule_for_tool
from vannevar.clients.claude.settings import client_files
from vannevar.clients.claude.tools import request_for
from vannevar.clients.logged_actions import logged_actions
from vannevar.commands import urls
from vannevar.decision import Situation
from vannevar.host import Host, is_within
from vannevar.log.reading import Log, LogEntry
from vannevar.model.request import Request
from vannevar.policy.wording import one_line

_MARGIN = len("12-31 23:59:59  allow  ")
_SESSION_VARIABLE = "CLAUDE_CODE_SESSION_ID"
_AT_ABOUT_THAT_TIME = timedelta(minutes=3)


def log(arguments: Namespace) -> int:
    situation = situation_at()
    decisions, is_wanted = Log(situation.host), entry_filter(arguments, situation)
    entries = list(islice(filter(is_wanted, decisions.newest_first()), arguments.limit or None))
    _print_entries(reversed(entries), arguments.json)
    note_gaps(situation, decisions, is_empty=not entries)
    if arguments.follow:
        _print_entries(filter(is_wanted, decisions.follow()), arguments.json)
    return 0


def latest_prompts(situation: Situation) -> list[LogEntry]:
    """The latest prompt, then the latest of each other session that prompted at about that time.

    They come from this project or, outside one, from anywhere. Inside a session, its own latest prompt is the only one.
    """
    own_session, elsewhere = os.environ.get(_SESSION_VARIABLE), None
    found: dict[str, LogEntry] = {}
    for entry in Log(situation.host).newest_first():
        if found and next(iter(found.values())).time - entry.time > _AT_ABOUT_THAT_TIME:
            break
        # Where the agent runs `vannevar allow --last`, the newest prompt is the one for that.
        is_own = entry.cause is not None and entry.cause.kind == "guard" and "--last" in entry.subject
        if not (entry.is_prompt or _is_the_clients_prompt(entry)) or is_own:
            continue
        if entry.session_id == own_session:
            return [entry]
        if not situation.project or _is_here(entry, situation):
            found.setdefault(entry.session_id, entry)
        elsewhere = elsewhere or entry.project
    if found:
        return list(found.values())
    if elsewhere:
        raise UserError(f"the log holds no prompt from this project; the latest was in {short(elsewhere)}")
    raise UserError("the log holds no prompt yet")


def _is_the_clients_prompt(entry: LogEntry) -> bool:
    """For a web or an MCP tool that no rule covers, Vannevar's or the client's, the client asks by itself."""
    if entry.decision != "pass" or entry.mode not in ("default", "acceptEdits") or entry.agent != "claude":
        return False
    if not (entry.tool in WEB_TOOLS or is_mcp_tool(entry.tool)) or not (entry.cause and entry.cause.fix):
        return False
    rules = Rules(client_files(Host(os.environ), entry.project))
    host = urls.destination(str(entry.input.get("url", ""))).host
    return not rule_for_tool(rules, "allow", entry.tool) and not (host and rule_for_host(rules, "allow", host))


def current_session(situation: Situation) -> str:
    """The session that this command runs in; else the one that is at work in this project."""
    if own_session := os.environ.get(_SESSION_VARIABLE):
        return own_session
    here = (entry for entry in Log(situation.host).newest_first() if entry.session_id and _is_here(entry, situation))
    if not (latest := next(here, None)):
        raise UserError("the log holds no session from this project")
    recent = takewhile(lambda entry: latest.time - entry.time <= _AT_ABOUT_THAT_TIME, here)
    if any(entry.session_id != latest.session_id for entry in recent):
        raise UserError("several sessions are at work here; give the command inside the one that you mean")
    return latest.session_id


def logged_request(entry: LogEntry) -> tuple[Situation, Request]:
    """The call as far as the log holds it, in its own folder and session."""
    if not os.path.isdir(entry.cwd):
        raise UserError(f"the latest prompt was in {short(entry.cwd)}, which no longer exists")
    if entry.agent != "claude":
        actions = tuple(logged_actions(entry.tool, entry.input))
        request = Request(entry.tool, actions, entry.cwd, session=entry.session_id)
        return Situation(Host(os.environ), entry.cwd, entry.project), request
    situation = situation_in(Host(os.environ), entry.cwd, entry.project)
    return situation, request_for(entry.tool, entry.input, entry.cwd, session=entry.session_id)


def _is_here(entry: LogEntry, situation: Situation) -> bool:
    if not situation.project:
        return entry.project == situation.launched
    return is_within(entry.project, situation.project) or entry.cwd == situation.cwd


def entry_filter(arguments: Namespace, situation: Situation) -> Callable[[LogEntry], bool]:
    since = parse_since(arguments.since) if arguments.since else None
    wanted, text = getattr(arguments, "decision", None), getattr(arguments, "grep", None)
    return lambda entry: (
        (not wanted or entry.decision in wanted)
        and (not since or entry.time >= since)
        and (not arguments.here or _is_here(entry, situation))
        and (not arguments.tool or entry.tool.lower() == arguments.tool.lower())
        and (not arguments.session or entry.session_id.startswith(arguments.session))
        and (not text or text.lower() in f"{entry.subject}\n{entry.reason}".lower())
    )


def _print_entries(entries: Iterable[LogEntry], as_json: bool) -> None:
    """On a terminal a call and its reason have a line each. In a pipe they share one, for grep's sake."""
    project = None
    for entry in entries:
        if as_json:
            print(json.dumps(entry.fields))
        elif is_styled():
            if project != entry.project:
                project = entry.project
                say((short(entry.project), "bold"))
            width = max(shutil.get_terminal_size().columns - _MARGIN, 40)
            say(*_time_and_decision(entry), one_line(entry.subject, width))
            if entry.cause:
                reason = entry.reason.removeprefix(f"`{entry.subject}` ")
                table([[(reason, "dim")]], indent=_MARGIN)
        else:
            reason = f"  # {entry.reason}" if entry.cause else ""
            say(*_time_and_decision(entry), f"{short(entry.project)}  {one_line(entry.subject, 5000)}{reason}")
        sys.stdout.flush()


def _time_and_decision(entry: LogEntry) -> list[Piece]:
    stamp = f"{entry.time.astimezone():%m-%d %H:%M:%S}  "
    agent = "" if entry.agent == "claude" else f"[{one_line(entry.agent, 20)}] "
    return [(stamp, "dim"), (f"{entry.decision:7}", DECISION_STYLES[entry.decision]), (agent, "dim")]


def note_gaps(situation: Situation, decisions: Log, is_empty: bool) -> None:
    if decisions.skipped:
        print(f"Skipped {decisions.skipped:,} damaged or newer line(s) of {short(decisions.path)}.", file=sys.stderr)
    if not (switch := situation.settings.choice("log")).value:
        print(f'The log is off here: "log" is false in {short(switch.source)}.', file=sys.stderr)
    elif is_empty and any(Log(situation.host).newest_first()):
        print("No logged decision matches.", file=sys.stderr)
    elif is_empty:
        print("No decisions are logged yet. `vannevar doctor` checks that the hooks are wired.", file=sys.stderr)
