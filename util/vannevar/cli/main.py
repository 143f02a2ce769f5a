"""The command line. A subcommand's module is imported only when it runs."""

from __future__ import annotations

import argparse
import importlib
import sys
from collections.abc import Sequence
from typing import NoReturn

from vannevar.cli import output
from vannevar.cli.options import parse_count
from vannevar.model.text import printable

_OVERVIEW = """\
Vannevar approves what Claude Code can do harmlessly, and asks about the rest.

set up:
  install     wire the hooks into Claude Code's settings
  uninstall   take them out again
  doctor      check that the hooks are wired, answer and fire

understand:
  explain     show what a command would do, and what Vannevar would answer
  log         list recent decisions
  stats       count prompts saved, and rank the causes of the rest
  config      show the settings in force, and where each came from
  audit       learn from Claude Code's own history

recover:
  undo        give back the files that a call destroyed

tune:
  allow       approve a command, a place or an effect
  ask         always ask about a command or an effect
  deny        always refuse a command or an effect
  forget      remove a rule
  trust       accept the settings that came with a cloned project

Run `vannevar COMMAND --help` for its options and examples."""
_PATTERNS = """\
patterns:
  'make'         make, with no arguments
  'make:*'       make, with any arguments
  'git push:*'   git push, with any arguments"""
_MODES = ("default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {printable(message)}\nSee `{self.prog} --help`.\n")


class _Commands:
    """The parser of each subcommand, by name."""

    def __init__(self) -> None:
        self.parsers: dict[str, _Parser] = {}

    def add(self, name: str, module: str, description: str, *examples: str, notes: str = "") -> _Parser:
        shown = "examples:" + "".join(f"\n  vannevar {name} {example}" for example in examples) if examples else ""
        self.parsers[name] = parser = _Parser(
            prog=f"vannevar {name}",
            description=description,
            epilog="\n\n".join(filter(None, (notes, shown))),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        parser.set_defaults(module=module, command=name)
        return parser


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
        _Parser("vannevar").error(f"{name!r} is not a command" + (f"; did you mean {close[0]!r}?" if close else ""))
    arguments, stray = parsers[name].parse_known_args(words)
    if stray:
        hint = "; put the whole command or pattern in quotes" if hasattr(arguments, "subject") else ""
        parsers[name].error(f"did not expect {' '.join(stray)}{hint}")
    handler = getattr(importlib.import_module(f"vannevar.cli.{arguments.module}"), name)
    return output.run(lambda: int(handler(arguments)))


def subcommand_parsers() -> dict[str, _Parser]:
    commands = _Commands()
    _add_setup(commands)
    _add_reports(commands)
    _add_undo(commands)
    _add_rules(commands)
    for name in ("doctor", "explain", "stats", "config"):
        commands.parsers[name].add_argument("--json", action="store_true", help="print JSON")
    return commands.parsers


def _add_setup(commands: _Commands) -> None:
    for name, description in {
        "install": "Wire the hooks into ~/.claude/settings.json, and keep all else in it.",
        "uninstall": "Take the hooks out of ~/.claude/settings.json. Your rules and log stay.",
    }.items():
        parser = commands.add(name, "install", description)
        parser.add_argument("--project", action="store_true", help="use this project's .claude/settings.local.json")
        parser.add_argument("--dry-run", action="store_true", help="show the change, and write nothing")
    commands.add("doctor", "doctor", "Check that the hooks are wired, answer and fire. Exits with 1 on trouble.")
    for name in ("install", "uninstall", "doctor"):
        commands.parsers[name].add_argument("--agent", metavar="NAME", help="the coding agent (default: claude)")


def _add_reports(commands: _Commands) -> None:
    explain = commands.add(
        "explain",
        "explain",
        "Show what a call would do, and what Vannevar would answer. Nothing is run.",
        "'cd src && git push'",
        "--tool Write ~/.zshrc",
        "--mode auto 'rm -rf build'",
    )
    explain.add_argument("subject", metavar="COMMAND", help="a command in quotes, a path for --tool, or - for stdin")
    explain.add_argument("--tool", default="Bash", help="Bash (the default), Read, Write, Edit, Glob, Grep...")
    explain.add_argument("--mode", default="default", choices=_MODES, metavar="MODE", help=", ".join(_MODES))
    explain.add_argument("--cwd", metavar="FOLDER", help="where the call is made (default: here)")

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
    commands.add("config", "config", "Show the settings in force here, and where each came from.")


def _add_undo(commands: _Commands) -> None:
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


def _add_rules(commands: _Commands) -> None:
    for name, description, *examples in (
        (
            "allow",
            "Approve a command, a place or an effect.",
            "--last",
            "'npm run dev:*'",
            "--global --effect remote-read",
        ),
        ("ask", "Always ask about a command or an effect.", "'git commit:*'", "--effect delete"),
        ("deny", "Always refuse a command or an effect.", "'npm:*' --message 'This project uses pnpm'"),
        ("forget", "Remove a rule from the project's settings or, if it is not there, from yours.", "'npm run dev:*'"),
    ):
        parser = commands.add(name, "rules", description, *examples, notes=_PATTERNS)
        parser.set_defaults(path=None, read_path=None, last=False, message=None)
        rule = parser.add_mutually_exclusive_group(required=True)
        rule.add_argument("subject", nargs="?", metavar="PATTERN", help="a command pattern, in quotes")
        rule.add_argument("--effect", metavar="NAME", help="a kind of effect, such as remote-read or install")
        if name in ("allow", "forget"):
            rule.add_argument("--path", help="a folder or file to read and write")
            rule.add_argument("--read-path", metavar="PATH", help="a folder or file to read")
        if name == "allow":
            rule.add_argument("--last", action="store_true", help="the narrowest rules for the latest prompt")
        if name in ("ask", "deny"):
            parser.add_argument("-m", "--message", metavar="TEXT", help="shown with the verdict")
        parser.add_argument("-g", "--global", dest="everywhere", action="store_true", help="in all projects")
    trust = commands.add("trust", "trust", "Accept, as they are now, the settings that came with a cloned project.")
    trust.add_argument("-y", "--yes", action="store_true", help="do not ask for confirmation")
    trust.add_argument("--revoke", action="store_true", help="withdraw the trust")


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
