"""`vannevar explain`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from vannevar.cli.current_project import short, situation_at
from vannevar.cli.output import DECISION_STYLES, Cell, UserError, is_styled, print_json, say, table
from vannevar.cli.remedy import Remedy, find_remedy, why_not
from vannevar.cli.trust import untrusted_files
from vannevar.clients.claude.tools import FILE_TOOLS, PATH_FIELDS, SHELL_TOOLS, request_for
from vannevar.decision import Situation
from vannevar.model.rules import Rule
from vannevar.model.text import printable
from vannevar.model.verdict import Finding, Verdict
from vannevar.policy.wording import fix_command, one_line, sentence

_MEANINGS = {
    "allow": "runs without a prompt",
    "pass": "Vannevar gives no decision, so Claude Code's own rules and mode settle it",
    "ask": "Claude Code asks you first",
    "deny": "Claude Code refuses it",
}
_MOST_EFFECTS = 40
_MOST_LINES = 12
_LINE_CHARACTERS = 400


def explain(arguments: Namespace) -> int:
    tool = _tool_named(arguments.tool)
    subject = arguments.subject
    if subject == "-":
        subject = sys.stdin.buffer.read().decode("utf-8-sig", "replace").removesuffix("\n")
    if not subject.strip():
        raise UserError("there is nothing to explain: the command is empty")
    tool_input = _tool_input(tool, subject)
    situation = situation_at(arguments.cwd)
    verdict = situation.decide(request_for(tool, tool_input, situation.cwd, arguments.mode))
    is_objected_to = any(finding.decision in ("ask", "deny") for finding in verdict.effects)
    remedy = find_remedy(situation, tool, tool_input) if is_objected_to else Remedy([], [])
    if arguments.json:
        fixes = [{**fix._asdict(), "command": fix_command(*fix)} for fix in remedy.fixes]
        print_json({**verdict.as_json(), "fixes": None if remedy.obstacles else fixes})
        return 0
    _show_call(subject if tool in SHELL_TOOLS else f"{tool} {subject}", verdict)
    _show_effects(verdict)
    _show_verdict(verdict, remedy)
    if is_objected_to:
        _show_untrusted(situation)
    return 0


def _tool_named(name: str) -> str:
    tools = {tool.lower(): tool for tool in (*SHELL_TOOLS, *FILE_TOOLS)}
    if name.lower() not in tools:
        raise UserError(f"{name} is not a tool that the hooks judge; choose from {', '.join(tools.values())}")
    return tools[name.lower()]


def _tool_input(tool: str, subject: str) -> dict[str, object]:
    if tool == "Grep":
        return {"pattern": "", "path": subject, "output_mode": "content"}
    return {PATH_FIELDS.get(tool, "pattern" if tool == "Glob" else "command"): subject}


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


def _show_verdict(verdict: Verdict, remedy: Remedy) -> None:
    style = DECISION_STYLES[verdict.decision]
    meaning = _MEANINGS[verdict.decision]
    rows: list[tuple[str, Cell]] = [("Verdict", [(verdict.decision, f"bold {style}"), f": {meaning}"])]
    if verdict.cause:
        rows.append(("Because", one_line(sentence(verdict.cause))))
    deciding = [verdict.cause] if verdict.cause else [f for f in verdict.effects if f.source != "defaults"]
    for rule, source in dict.fromkeys((f.rule, f.source) for f in deciding if f.rule_id is not Rule.ERROR):
        rows.append(("Rule", [rule, (" (built in)" if source == "defaults" else f" (in {short(source)})", "dim")]))
    if remedy.obstacles:
        obstacle = remedy.obstacles[0]
        which = "" if obstacle == verdict.cause else f" ({one_line(obstacle.description)})"
        rows.append(("Approve", f"no rule can: {why_not(obstacle)}{which}"))
    elif remedy.fixes and verdict.hazard:
        rows.append(("Caution", "this is a hazard, and the approval below would hold for later calls too"))
    table([[(title, "bold"), text] for title, text in rows])
    for at, fix in enumerate([] if remedy.obstacles else remedy.fixes):  # unfolded, so that it can be copied
        say(("       " if at else "Approve", "bold"), "  ", (fix_command(*fix), "cyan"))


def _show_untrusted(situation: Situation) -> None:
    for file in untrusted_files(situation):
        name = os.path.relpath(file.path, situation.cwd)
        table([[("Note   ", "bold"), f"{name} approves nothing until you run `vannevar trust`"]])
