"""The options of the commands that change the settings."""

from __future__ import annotations

from typing import NamedTuple

from vannevar.cli.parsing import Commands, Parser


class RuleOption(NamedTuple):
    metavar: str
    help: str
    lists: dict[str, str]  # for each command that takes it, the list in the settings that it adds to


def _for_each_command(subject: str) -> dict[str, str]:
    return {command: f"{command}{subject}" for command in ("allow", "ask", "deny")}


PATTERN_LISTS = {"allow": "bashCommands", "ask": "askCommands", "deny": "denyCommands"}
RULE_OPTIONS = {
    "--effect": RuleOption("NAME", "a kind of effect, such as remote-read or install", _for_each_command("Effects")),
    "--host": RuleOption("HOST", "a host, such as docs.rs; `allow` approves reading", _for_each_command("Hosts")),
    "--tool": RuleOption("GLOB", "MCP or web tools, such as 'mcp__github__get_*'", _for_each_command("Tools")),
    "--write-host": RuleOption("HOST", "a host to read from and to change", {"allow": "writeHosts"}),
    "--remote": RuleOption("NAME", "a git remote to use unforced, or an owner/name", {"allow": "allowRemotes"}),
    "--container": RuleOption("NAME", "a container, Compose service or pod to work in", {"allow": "allowContainers"}),
    "--library": RuleOption("NAME", "a package that inline code may use, such as zod", {"allow": "allowLibraries"}),
    "--path": RuleOption("PATH", "a folder or file to read and write", {"allow": "additionalPaths"}),
    "--read-path": RuleOption("PATH", "a folder or file to read", {"allow": "readOnlyPaths"}),
    "--sandbox-read": RuleOption("PATH", "a secret that sandboxed programs may read", {"allow": "sandboxReadPaths"}),
    "--sandbox-variable": RuleOption("NAME", "a secret variable that they keep", {"allow": "sandboxVariables"}),
}
_PATTERNS = """\
patterns:
  'make'         make, with no arguments
  'make:*'       make, with any arguments
  'git push:*'   git push, with any arguments"""
_COMMANDS = {
    "allow": (
        "Approve a command, a place, a host, a tool or an effect.",
        ("--last", "--last --session", "'npm run dev:*'", "--host docs.rs", "--global --effect remote-read"),
    ),
    "ask": ("Always ask about a command, a host, a tool or an effect.", ("'git commit:*'", "--effect delete")),
    "deny": (
        "Always refuse a command, a host, a tool or an effect.",
        ("--team 'npm:*' --message 'This project uses pnpm'", "--tool 'mcp__github__delete_*'"),
    ),
    "forget": ("Remove a rule from the project's settings or, if it is not there, from yours.", ("'npm run dev:*'",)),
}


def add_rules(commands: Commands) -> None:
    for name, (description, examples) in _COMMANDS.items():
        _add_rule_options(commands.add(name, "rules.editing", description, *examples, notes=_PATTERNS), name)
    description = "Show the profile, or choose one. relaxed also approves the ordinary development loop."
    profile = commands.add("profile", "rules.profile", description, "relaxed", "careful --global")
    profile.add_argument("name", nargs="?", choices=("careful", "relaxed"), help="leave it out to see the one in force")
    _add_scopes(profile)
    description = "Accept, as they are now, a team's settings and any others that came with a clone."
    trust = commands.add("trust", "trust", description)
    trust.add_argument("-y", "--yes", action="store_true", help="do not ask for confirmation")
    trust.add_argument("--revoke", action="store_true", help="withdraw the trust")


def _add_rule_options(parser: Parser, name: str) -> None:
    parser.set_defaults(last=False, message=None)
    rule = parser.add_mutually_exclusive_group(required=True)
    rule.add_argument("subject", nargs="?", metavar="PATTERN", help="a command pattern, in quotes")
    for spelling, option in RULE_OPTIONS.items():
        if name in option.lists or name == "forget":
            rule.add_argument(spelling, dest=spelling, metavar=option.metavar, help=option.help)
    if name == "allow":
        rule.add_argument("--last", action="store_true", help="the narrowest rules for the latest prompt")
        parser.add_argument("-y", "--yes", action="store_true", help="with --last, do not ask for confirmation")
    if name in ("ask", "deny"):
        parser.add_argument("-m", "--message", metavar="TEXT", help="shown with the verdict")
    _add_scopes(parser)


def _add_scopes(parser: Parser) -> None:
    parser.set_defaults(scope="project")
    scopes = parser.add_mutually_exclusive_group()
    for spellings, scope, meaning in (
        (("-g", "--global"), "global", "in all projects"),
        (("--team",), "team", "in the team's file, which is committed"),
        (("--session",), "session", "until this session ends"),
    ):
        scopes.add_argument(*spellings, dest="scope", action="store_const", const=scope, help=meaning)
