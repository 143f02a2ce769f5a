"""`vannevar explain` and `why`."""

from __future__ import annotations

import os
import shlex
import sys
from argparse import Namespace

from vannevar.cli.current_project import short, situation_at
from vannevar.cli.history import latest_prompts, logged_request
from vannevar.cli.output import DECISION_STYLES, Cell, UserError, is_styled, print_json, say, table
from vannevar.cli.tool_calls import is_mcp_tool, tool_input_for, tool_named
from vannevar.cli.trust import untrusted_files
from vannevar.clients.claude.tools import SHELL_TOOLS, request_for
from vannevar.decision import Situation
from vannevar.masking import MASK, holds_secret
from vannevar.model.request import Request
from vannevar.model.rules import TIGHTENING, Rule
from vannevar.model.text import printable
from vannevar.model.verdict import Finding, Recovery, Verdict
from vannevar.policy.wording import RECOVERIES, fix_command, one_line, sentence
from vannevar.remedy import Remedy, find_remedy
from vannevar.settings.files import TEAM_SETTINGS
from vannevar.undo.calls import foreseen_recovery

_MEANINGS = {
    "allow": "runs without a prompt",
    "pass": "Vannevar gives no decision, so Claude Code's own rules and mode settle it",
    "ask": "Claude Code asks you first",
    "deny": "Claude Code refuses it",
}
_MEANINGS_IN_OTHER_AGENTS = {
    "allow": "Vannevar has no objection",
    "pass": "Vannevar gives no decision, so the agent's own rules and mode settle it",
    "ask": "it needs you, and a hazard is denied where the agent cannot prompt",
    "deny": "the agent refuses it",
}
_MOST_EFFECTS = 40
_MOST_LINES = 12
_LINE_CHARACTERS = 400


def explain(arguments: Namespace) -> int:
    tool, subject = tool_named(arguments.tool), arguments.subject
    if subject == "-":
        subject = sys.stdin.buffer.read().decode("utf-8-sig", "replace").removesuffix("\n")
    if not subject.strip() and not is_mcp_tool(tool):
        raise UserError("there is nothing to explain: the command is empty")
    situation = situation_at(arguments.cwd)
    request = request_for(tool, tool_input_for(tool, subject), situation.cwd, arguments.mode)
    _explain(situation, request, subject if tool in SHELL_TOOLS else f"{tool} {subject}", arguments.json)
    return 0


def why(arguments: Namespace) -> int:
    entry = latest_prompts(situation_at())[0]
    situation, request = logged_request(entry)
    if not arguments.json:
        say(("The latest prompt", "bold"), f", at {entry.time.astimezone():%m-%d %H:%M:%S}: {entry.reason}")
        if not entry.exact:
            say(("The log leaves out part of this call, so what follows may differ from what was asked.", "dim"))
        say()
    _explain(situation, request, entry.subject, arguments.json, entry.agent)
    return 0


def _explain(situation: Situation, request: Request, call: str, as_json: bool, agent: str = "claude") -> None:
    verdict = situation.decide(request)
    remedy = find_remedy(situation, request) if verdict.cause else Remedy([], [])
    if as_json:
        fixes = [{**fix._asdict(), "command": fix_command(fix.key, fix.value)} for fix in remedy.fixes]
        print_json({**verdict.as_json(), "fixes": None if remedy.obstacles else fixes})
        return
    _show_call(call, verdict)
    _show_effects(verdict)
    _show_verdict(verdict, _recovery(situation, request, verdict), remedy, agent)
    if any(finding.decision in ("ask", "deny") for finding in verdict.effects):
        _show_untrusted(situation)


def _recovery(situation: Situation, request: Request, verdict: Verdict) -> Recovery | None:
    is_saved = situation.settings.choice("undo").value and verdict.decision in ("ask", "pass")
    return foreseen_recovery(request, verdict, situation.places) if is_saved else None


def why_not(obstacle: Finding) -> str:
    """Why no rule is offered for a finding."""
    if obstacle.rule_id in TIGHTENING:
        option = " --team" if obstacle.source.endswith(f"/{TEAM_SETTINGS}") else ""
        forgetting = f"vannevar forget{option} {shlex.quote(obstacle.entry)}"
        return f"the rule in {obstacle.rule_id.value} wins over any approval; `{forgetting}` removes it"
    if obstacle.rule_id in (Rule.CLIENT_ASK, Rule.CLIENT_DENY):
        return f"{obstacle.entry} in {short(obstacle.source)} wins over any approval"
    if obstacle.rule_id is Rule.ERROR:
        return "the call cannot be judged"
    if MASK in obstacle.part or holds_secret(obstacle.part):
        return "the rule would have to hold a secret"
    if obstacle.hazard and not obstacle.fix:
        return "this always needs you"
    return "any rule for it would approve too much, or never be needed again"


def _show_call(text: str, verdict: Verdict) -> None:
    """The call, with the deciding part marked."""
    start, end = verdict.cause.span if verdict.cause else (0, 0)
    lines = text.split("\n")
    first = max(min(text.count("\n", 0, start) - 2, len(lines) - _MOST_LINES), 0)
    offset = sum(len(line) + 1 for line in lines[:first])
    if first:
        say((f"  ({first:,} lines above)", "dim"))
    for line in lines[first : first + _MOST_LINES]:
        left, right = max(start - offset, 0), max(end - offset, 0)
        before, marked, after = (
            printable(p.replace("\t", "    ")) for p in (line[:left], line[left:right], line[right:])
        )
        before = before if len(before) <= _LINE_CHARACTERS else "\u2026" + before[-_LINE_CHARACTERS:]
        marked, after = (p if len(p) <= _LINE_CHARACTERS else p[:_LINE_CHARACTERS] + "\u2026" for p in (marked, after))
        say("  ", before, (marked, f"bold underline {DECISION_STYLES[verdict.decision]}"), after)
        if marked and not is_styled():
            say("  ", " " * len(before), "^" * len(marked))
        offset += len(line) + 1
    if len(lines) > first + _MOST_LINES:
        say((f"  ({len(lines) - first - _MOST_LINES:,} more lines)", "dim"))
    say()


def _show_effects(verdict: Verdict) -> None:
    """Each part of the call in order, with its effects below it. Of very many, the allowed ones are left out first."""
    shown = sorted(verdict.effects, key=lambda f: (f != verdict.cause, f.decision == "allow"))[:_MOST_EFFECTS]
    parts: dict[str, list[Finding]] = {}
    for finding in sorted((f for f in verdict.effects if f in shown), key=lambda finding: finding.span[0]):
        parts.setdefault(finding.part, []).append(finding)
    kind_width = max((len(finding.kind) for finding in shown), default=0)
    for part, findings in parts.items():
        if part and len(parts) > 1:
            say("  ", (one_line(part.strip().partition("\n")[0], 76), "bold"))
        rows = {_described(f): f for f in findings}
        table(
            (
                [(f.decision.ljust(5), DECISION_STYLES[f.decision]), f.kind.ljust(kind_width), [text, (notes, "dim")]]
                for (text, notes), f in rows.items()
            ),
            indent=4 if len(parts) > 1 else 2,
        )
    if len(verdict.effects) > len(shown):
        say((f"  and {len(verdict.effects) - len(shown):,} more effects, which --json lists", "dim"))
    if shown:
        say()


def _described(finding: Finding) -> tuple[str, str]:
    """The description, and what it leaves unsaid: the resolved path, and the user's rule that allowed it."""
    path = short(finding.path) if finding.path else ""
    notes = [path] if path and path not in finding.description else []
    notes += [finding.rule] if finding.decision == "allow" and finding.source != "defaults" else []
    return one_line(finding.description), f" ({'; '.join(notes)})" if notes else ""


def _show_verdict(verdict: Verdict, recovery: Recovery | None, remedy: Remedy, agent: str) -> None:
    style = DECISION_STYLES[verdict.decision]
    meaning = (_MEANINGS if agent == "claude" else _MEANINGS_IN_OTHER_AGENTS)[verdict.decision]
    rows: list[tuple[str, Cell]] = [("Verdict", [(verdict.decision, f"bold {style}"), f": {meaning}"])]
    if verdict.cause:
        rows.append(("Because", one_line(sentence(verdict.cause))))
    if recovery:
        rows.append(("Undo", RECOVERIES[recovery]))
    deciding = [verdict.cause] if verdict.cause else [f for f in verdict.effects if f.source != "defaults"]
    for rule, source in dict.fromkeys((f.rule, f.source) for f in deciding if f.rule_id is not Rule.ERROR):
        rows.append(("Rule", [rule, (" (built in)" if source == "defaults" else f" (in {short(source)})", "dim")]))
    if verdict.awaits_trust:
        rows.append(("Approve", ("vannevar trust", "cyan")))
        remedy = Remedy([], [])
    elif remedy.obstacles:
        obstacle = remedy.obstacles[0]
        which = "" if obstacle == verdict.cause else f" ({one_line(obstacle.description)})"
        rows.append(("Approve", f"no rule is offered: {why_not(obstacle)}{which}"))
    elif remedy.fixes and verdict.hazard:
        rows.append(("Caution", "this is a hazard, and the approval below would hold for later calls too"))
    table([[(title, "bold"), text] for title, text in rows])
    for at, fix in enumerate([] if remedy.obstacles else remedy.fixes):  # unfolded, so that it can be copied
        say(("       " if at else "Approve", "bold"), "  ", (fix_command(fix.key, fix.value), "cyan"))


def _show_untrusted(situation: Situation) -> None:
    for file in untrusted_files(situation):
        name = os.path.relpath(file.path, situation.cwd)
        table([[("Note   ", "bold"), f"{name} approves nothing until you run `vannevar trust`"]])
