"""The command line. A subcommand's module is imported only when it runs."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Sequence

from vannevar.cli import output
from vannevar.cli.options import parse_count
from vannevar.cli.parsing import Commands, Parser
from vannevar.cli.rules.parsers import RULE_OPTIONS, add_rules

_OVERVIEW = """\
Vannevar approves what Claude Code can do harmlessly, and asks about the rest.

set up:
  install     wire the hooks into Claude Code's settings
  uninstall   take them out again
  doctor      check that the hooks are wired, answer and fire
  sandbox     confine commands, so that the project's programs need no prompt

understand:
  explain     show what a command would do, and what Vannevar would answer
  why         explain the latest prompt
  log         list recent decisions
  stats       count prompts saved, and rank the causes of the rest
  config      show the settings in force, and where each came from
  audit       learn from Claude Code's own history

recover:
  undo        give back the files that a call destroyed

tune:
  profile     choose how much is approved: careful or relaxed
  allow       approve a command, a place, a host, a tool or an effect
  ask         always ask about a command, a host, a tool or an effect
  deny        always refuse one of those
  forget      remove a rule
  trust       accept a team's settings, or any that came with a clone

Run `vannevar COMMAND --help` for its options and examples."""
_CHANGING_RULES = ("allow", "ask", "deny", "forget", "profile", "trust")
_MODES = ("default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")


def main(argv: Sequence[str] | None = None) -> int:
    name, *words = (sys.argv[1:] if argv is None else argv) or ["--help"]
    if name == "help":
        name, words = (words[0], ["--help"]) if words else ("--help", [])
    if name == "audit":
        from vannevar.cli.audit.main import main as audit

        return audit(words)
    if name in ("-h", "--help", "--version"):
        return output.run(_print_version if name == "--version" else _print_overview)
    parsers = subcommand_parsers()
    if name not in parsers:
        import difflib

        close = difflib.get_close_matches(name, [*parsers, "audit"], n=1)
        Parser("vannevar").error(f"{name!r} is not a command" + (f"; did you mean {close[0]!r}?" if close else ""))
    arguments, stray = parsers[name].parse_known_args(words)
    if stray:
        hint = "; put the whole command or pattern in quotes" if hasattr(arguments, "subject") else ""
        if name in ("ask", "deny") and stray[0] in RULE_OPTIONS:
            hint = ", which only `vannevar allow` and `forget` take"
        parsers[name].error(f"did not expect {' '.join(stray)}{hint}")
    handler = getattr(importlib.import_module(f"vannevar.cli.{arguments.module}"), name)
    status = output.run(lambda: int(handler(arguments)))
    if not status and name in _CHANGING_RULES:
        from vannevar.cli.sandbox import keep_in_step

        return output.run(keep_in_step)
    return status


def subcommand_parsers() -> dict[str, Parser]:
    commands = Commands()
    _add_setup(commands)
    _add_reports(commands)
    _add_undo(commands)
    add_rules(commands)
    for name in ("doctor", "explain", "why", "stats", "config"):
        commands.parsers[name].add_argument("--json", action="store_true", help="print JSON")
    return commands.parsers


def _add_setup(commands: Commands) -> None:
    for name, description in {
        "install": "Wire the hooks into ~/.claude/settings.json, and keep all else in it.",
        "uninstall": "Take the hooks out of ~/.claude/settings.json. Your rules and log stay.",
    }.items():
        parser = commands.add(name, "install", description)
        parser.add_argument("--project", action="store_true", help="use this project's .claude/settings.local.json")
        parser.add_argument("--dry-run", action="store_true", help="show the change, and write nothing")
    commands.add("doctor", "doctor", "Check that the hooks are wired, answer and fire. Exits with 1 on trouble.")
    description = "Write Claude Code's sandbox settings from your rules, or put back what was there."
    sandbox = commands.add("sandbox", "sandbox", description, "on", "off")
    sandbox.add_argument("state", nargs="?", choices=("on", "off"), help="leave it out to see which it is")
    for name in ("install", "uninstall", "doctor"):
        commands.parsers[name].add_argument("--agent", metavar="NAME", help="the coding agent (default: claude)")


def _add_reports(commands: Commands) -> None:
    explain = commands.add(
        "explain",
        "explain",
        "Show what a call would do, and what Vannevar would answer. Nothing is run.",
        "'cd src && git push'",
        "--tool Write ~/.zshrc",
        "--tool WebFetch https://docs.rs/serde",
        "--tool mcp__github__create_issue",
        "--mode auto 'rm -rf build'",
    )
    explain.add_argument(
        "subject",
        nargs="?",
        default="",
        metavar="COMMAND",
        help="a command in quotes, what --tool is given, or - for stdin",
    )
    explain.add_argument(
        "--tool", default="Bash", help="Bash (the default), Read, Write, Grep, WebFetch, an MCP tool..."
    )
    explain.add_argument("--mode", default="default", choices=_MODES, metavar="MODE", help=", ".join(_MODES))
    explain.add_argument("--cwd", metavar="FOLDER", help="where the call is made (default: here)")
    commands.add("why", "explain", "Explain the latest prompt in this project, and how to approve the like of it.")

    log = commands.add("log", "history", "List recent decisions, oldest first.", "--decision ask --here", "--follow")
    log.add_argument(
        "-n", "--limit", type=parse_count, default=20, metavar="N", help="the last N (default 20; 0 for all)"
    )
    log.add_argument("-f", "--follow", action="store_true", help="go on to print new decisions as they come")
    log.add_argument("--decision", action="append", choices=output.DECISION_STYLES, help="only these; may be repeated")
    log.add_argument("--grep", metavar="TEXT", help="only where the call or the reason holds this text")
    log.add_argument("--json", action="store_true", help="print JSON Lines")
    stats = commands.add("stats", "stats", "Count prompts saved, and rank the causes of the rest.", "--since 7d")
    stats.add_argument(
        "-n", "--limit", type=parse_count, default=10, metavar="N", help="N causes (default 10; 0 for all)"
    )
    for parser in (log, stats):
        parser.add_argument("--here", action="store_true", help="only this project")
        parser.add_argument("--since", metavar="WHEN", help="only since 30m, 12h, 7d, 2w or a date such as 2026-03-01")
        parser.add_argument("--tool", help="only this tool, such as Bash")
        parser.add_argument("--session", metavar="ID", help="only the session whose id starts so")
    config = commands.add("config", "config", "Show the settings in force here, and where each came from.", "--check")
    config.add_argument(
        "--check", action="store_true", help="test the team file's expectations; exits with 1 on a miss"
    )


def _add_undo(commands: Commands) -> None:
    description = "Give back the files that a call destroyed: by default, the latest call here that lost something."
    undo = commands.add("undo", "undo", description, "--list", "--diff", "3f9c01ab src/app.py")
    undo.add_argument("id", nargs="?", metavar="ID", help="a call's id from --list, or the start of one")
    undo.add_argument("paths", nargs="*", metavar="PATH", help="only these files or folders")
    action = undo.add_mutually_exclusive_group()
    action.add_argument("-y", "--yes", action="store_true", help="do not ask for confirmation")
    action.add_argument("--diff", action="store_true", help="show what would change, and restore nothing")
    action.add_argument("--list", action="store_true", help="list the calls that lost something, newest first")
    undo.add_argument("--json", action="store_true", help="with --list, print JSON")
    undo.add_argument(
        "-n", "--limit", type=parse_count, default=20, metavar="N", help="with --list, N calls (default 20; 0 for all)"
    )


def _print_overview() -> int:
    print(f"usage: vannevar [--version] COMMAND [OPTIONS]\n\n{_OVERVIEW}")
    return 0


def _print_version() -> int:
    from importlib import metadata

    try:
        print("vannevar", metadata.version("vannevar"))
    except metadata.PackageNotFoundError:
        print("vannevar, run from source")
    return 0
