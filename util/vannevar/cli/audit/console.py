"""Prints the reports for a terminal."""

from __future__ import annotations

from collections.abc import Sequence

from vannevar.audit.reports import Report
from vannevar.cli.output import DECISION_STYLES, Cell, say, table
from vannevar.policy.wording import one_line

_MOST_IN_SUMMARY = 8
_COMMAND_CHARACTERS = 64
_RULE_COLUMN = 40


def print_extract(report: Report) -> None:
    say(f"Extracted {report['unique']} unique commands ({report['total']} total) -> ", (report["file"], "cyan"))
    say(f"  auto: {report['auto']}  user: {report['user']}  denied: {report['denied']}")
    say((f"  {report['guessed']} guessed from timing, {report['total'] - report['guessed']} from the record", "dim"))
    if report["undecided"]:
        say((f"  {report['undecided']} call(s) left out: cancelled, or without a result", "dim"))
    if report["damaged_lines"]:
        say((f"  {report['damaged_lines']} damaged line(s) skipped", "yellow"))


def print_check(report: Report) -> None:
    asked, compound = report["not_allowed"], report["compound"]
    say(f"Commands checked: {report['checked']['unique']} unique")
    say(f"Not allowed:  {asked['unique']} unique ({asked['invocations']} invocations)")
    say(f"  simple:     {report['simple']['unique']}")
    say(f"  compound:   {compound['unique']} ({compound['invocations']} invocations)")
    say(f"Denied:       {report['denied']['unique']} unique")
    for file in report["files"]:
        say("  -> ", (file, "cyan"))


def print_verdict(report: Report) -> None:
    source = f" in {report['rule']['file']}" if report["rule"] else ""
    say((report["decision"], DECISION_STYLES[report["decision"]]), f" because {one_line(report['reason'])}{source}")


def print_suggest(report: Report, most: int | None = None) -> None:
    offered, is_native = report["suggestions"], report["for"] == "claude"
    command = "vannevar audit suggest" if is_native else "vannevar audit suggest --for vannevar"
    if not report["uncovered"]:
        say("Nothing to suggest: no command in the history would prompt.")
        return
    say((f"Suggested {'allow rules' if is_native else 'Vannevar settings'} ({len(offered)} total):", "bold"))
    if offered:
        say()
        _print_suggestions(offered[:most])
        _print_rest(offered, most, f"{command} lists all")
    say()
    say(f"With these rules: {report['resolved']}/{report['uncovered']} uncovered commands would be resolved.")
    if report["applied_to"]:
        say((f"Added {len(offered)} rule(s)", "green"), f" to {report['applied_to']}")
    elif offered:
        say("To add them: ", (f"{command} --apply", "cyan"))
    if report["withheld"]:
        say((f"Left out as unsafe: {len(report['withheld'])} rule(s); --json gives each with its reason.", "dim"))


def _print_suggestions(entries: Sequence[Report]) -> None:
    rules = [("" if entry["key"] == "permissions.allow" else f"{entry['key']}: ") + entry["rule"] for entry in entries]
    width = min(max(map(len, rules)), _RULE_COLUMN)
    for rule, entry in zip(rules, entries):
        counts = f"# {entry['commands']} cmd(s), {entry['invocations']} invocation(s), {entry['prompts']} prompt(s)"
        note = f"; {entry['note']}" if entry["note"] else ""
        say((f"  {rule:<{width}}  ", "green"), (counts + note, "dim"))


def print_redundant(report: Report, most: int | None = None) -> None:
    if not report["rules"]:
        say("There are no permission rules to review.")
        return
    sections = {
        "redundant": ("potentially redundant rules", "REDUNDANT:"),
        "never_match": ("rules that can never match", "NEVER MATCHES:"),
        "too_wide": ("dangerously wide rules", "TOO WIDE:"),
    }
    if not report["redundant"]:
        say("No redundant rules found.")
    for key, (title, label) in sections.items():
        if report[key]:
            if key != "redundant":
                say()
            say((f"Found {len(report[key])} {title}:", "bold"))
        for entry in report[key][:most]:
            _print_remark(label, entry, has_count=report["has_history"] and key != "never_match")
        _print_rest(report[key], most, "claude-audit-redundant lists all")
    if not report["has_history"]:
        say()
        say(("Run `vannevar audit extract` to see how many real commands each rule matched.", "dim"))


def _print_remark(label: str, entry: Report, has_count: bool) -> None:
    say()
    say((f"  {label:<11} ", "yellow"), entry["rule"], (f"  in {entry['file']}", "dim"))
    if wider := entry.get("covered_by"):
        say(("  COVERED BY: ", "green"), wider["rule"], (f"  in {wider['file']}", "dim"))
    else:
        say(f"  It {entry['reason']}.")
    if has_count:
        say((f"  (matched {entry['commands']} real commands, {entry['invocations']} invocations)", "dim"))


def print_everything(report: Report) -> None:
    print_extract(report["extract"])
    say()
    print_check(report["check"])
    say()
    print_suggest(report["suggest"], _MOST_IN_SUMMARY)
    say()
    print_redundant(report["redundant"], _MOST_IN_SUMMARY // 2)
    say()
    _print_replay(report["replay"], report["profiles"])
    if report["advice"]["suggestions"]:
        say()
        print_suggest(report["advice"], _MOST_IN_SUMMARY)
    if preview := report.get("preview"):
        say()
        say(
            (f"With {preview['settings']}: ", "bold"),
            f"{preview['prompts_before']} -> {preview['prompts_after']} prompts",
        )
        _print_commands("Would now run unasked", preview["now_run"])
        _print_commands("Would now ask or be refused", preview["now_stopped"])
    if "html" in report:
        say()
        say("Page -> ", (report["html"], "cyan"))


def _print_replay(report: Report, profiles: Report) -> None:
    files = report["file_tools"]
    say((f"Replay of {report['calls']} calls through Vannevar", "bold"), (f" ({files['calls']} by file tools)", "dim"))
    rows = [
        ["Prompts then:", str(report["prompts_then"]), f"({files['prompts_then']} for file tools)"],
        ["Prompts with Vannevar:", str(report["prompts_with_vannevar"]), f"({report['prompts_spared']} spared)"],
        *(
            [
                f"  {name} profile:",
                str(count),
                "(in force)" if name == profiles["in_force"] else f"(vannevar profile {name})",
            ]
            for name, count in profiles["prompts"].items()
        ),
        ["Ran unasked, would have been stopped:", str(report["would_have_stopped"]), f"({report['hazards']} hazards)"],
    ]
    table(rows, right=[1], indent=2)
    _print_commands("Ran unasked, and Vannevar would have stopped it", report["stopped"])
    _print_commands("You said no, and it would now run unasked", report["rejected_but_approved"])


def _print_commands(title: str, entries: Sequence[Report]) -> None:
    if not entries:
        return
    say()
    say((f"{title}:", "bold"))
    rows: list[list[Cell]] = [
        [
            f"{entry['invocations']}x",
            one_line(entry["command"], _COMMAND_CHARACTERS),
            (entry["reason"], "red" if entry["hazard"] else "dim"),
        ]
        for entry in entries[:_MOST_IN_SUMMARY]
    ]
    table(rows, right=[0], indent=2)
    _print_rest(entries, _MOST_IN_SUMMARY, "--html and --json list all")


def _print_rest(entries: Sequence[Report], most: int | None, where: str) -> None:
    if most is not None and len(entries) > most:
        say((f"  ... and {len(entries) - most} more; {where}", "dim"))
