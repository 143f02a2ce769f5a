"""The command line of `vannevar audit` and of the four `claude-audit-*` commands."""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Sequence

from vannevar.cli import output
from vannevar.cli.audit import runner
from vannevar.cli.options import parse_count

_DESCRIPTIONS = {
    "extract": "List the Bash commands in this project's Claude Code history, and who approved each.",
    "check": "Show which of those commands Claude Code's rules allow, ask about or deny today.",
    "suggest": "Propose the rules that would remove the most prompts and are not too wide.",
    "redundant": "Find rules that are redundant, can never match or are dangerously wide.",
}
_OVERVIEW = (
    "Run all the steps below, then replay the history through Vannevar to show which prompts it would\n"
    "have spared and what it would have stopped. Results go to audit-output/ at the repository's root.\n\n"
    "steps, as `vannevar audit STEP` or `claude-audit-STEP`:\n"
) + "\n".join(f"  {name:<11}{description}" for name, description in _DESCRIPTIONS.items())


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words and words[0] in _DESCRIPTIONS:
        return _run(words[0], f"vannevar audit {words[0]}", words[1:])
    return _run("everything", "vannevar audit", words)


def extract_main(argv: Sequence[str] | None = None) -> int:
    return _run("extract", "claude-audit-extract", argv)


def check_main(argv: Sequence[str] | None = None) -> int:
    return _run("check", "claude-audit-check", argv)


def suggest_main(argv: Sequence[str] | None = None) -> int:
    return _run("suggest", "claude-audit-suggest", argv)


def redundant_main(argv: Sequence[str] | None = None) -> int:
    return _run("redundant", "claude-audit-redundant", argv)


def _run(step: str, program: str, argv: Sequence[str] | None) -> int:
    arguments = _parser(step, program).parse_args(argv)
    return output.run(lambda: runner.run(step, arguments), program)


def _parser(step: str, program: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        program,
        description=_DESCRIPTIONS.get(step, _OVERVIEW),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(threshold=2.0, all_projects=False, since=None, min_count=1, apply=False, target="claude")
    add = parser.add_argument
    if step in ("extract", "everything"):
        add(
            "--threshold",
            type=_seconds,
            metavar="SECONDS",
            help="where no decision is recorded, a result this late counts as approved by you (default: 2.0)",
        )
        add("--all-projects", action="store_true", help="read the history of every project")
        add("--since", metavar="WHEN", help="only calls since 12h, 7d, 2w or a date such as 2026-03-01")
    if step == "check":
        add("--command", metavar="CMD", help="judge this one command: prints allow, ask or deny, then why")
        add(
            "--settings", dest="client_settings", metavar="FILE", help="add the rules of this Claude Code settings file"
        )
    if step in ("suggest", "everything"):
        add("--min-count", type=parse_count, metavar="N", help="only rules that cover at least N distinct commands")
    if step == "suggest":
        add("--apply", action="store_true", help="add the rules to the project's local settings")
        add("--for", dest="target", choices=("claude", "vannevar"), help="whose settings (default: claude)")
    if step == "everything":
        add("--settings", metavar="FILE", help="preview this Vannevar settings file, laid over those in force")
        add(
            "--html",
            nargs="?",
            const="",
            metavar="FILE",
            help="also write a self-contained page (default: audit-output/report.html)",
        )
    add("--json", action="store_true", help="print one JSON object")
    return parser


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")
    return seconds
