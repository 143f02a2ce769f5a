"""What the user's deny and ask rules in Claude Code cover. The client sees only a command's own words; this sees more.

| What a rule covers                                               | Answer                      |
|------------------------------------------------------------------|-----------------------------|
| a command, file or tool that the agent itself names              | what the rule says          |
| the same in a script or task, or behind a wildcard or in a tree  | ask                         |
| only names, or what a program may or may not touch               | no decision, so no approval |
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache

from vannevar.clients.claude.covered_files import covered_below
from vannevar.clients.claude.native.rules import Behaviour, Rule, Rules
from vannevar.clients.claude.path_rules import PathList
from vannevar.clients.claude.tools import EDIT_TOOLS, MCP_PREFIX
from vannevar.host import Host
from vannevar.host.git import find_repository
from vannevar.model.effects import FILE_KINDS, Effect, Invocation, Kind, Selection
from vannevar.model.rules import Rule as RuleId
from vannevar.model.verdict import STRICTNESS, Decision
from vannevar.policy.patterns import body_runner
from vannevar.policy.ruling import UserRule

_BEHAVIOURS: tuple[Behaviour, ...] = ("deny", "ask")
_IDS = {"deny": RuleId.CLIENT_DENY, "ask": RuleId.CLIENT_ASK}
# Git prints a patch with these subcommands, or with any other and one of these options.
_PATCHING = frozenset({"diff", "show", "archive", "format-patch", "range-diff", "cat-file"})
_PATCH_OPTIONS = frozenset({"-p", "--patch", "-u", "-L", "--cc", "--word-diff", "-U"})
_SUMMARY_OPTIONS = frozenset({"--stat", "--shortstat", "--numstat", "--name-only", "--name-status", "--quiet", "-s"})
_TRACKED = Selection(only="files", among="tracked")
_SWEPT = Selection(only="files", among="unignored", hidden=False)


class Restrictions:
    def __init__(self, rules: Rules, host: Host, launched: str) -> None:
        self._rules = rules
        self._host = host
        self._launched = launched

    def on_tool(self, tool: str) -> UserRule | None:
        for behaviour in _BEHAVIOURS:
            if rule := rule_for_tool(self._rules, behaviour, tool):
                return _as_user_rule(rule, behaviour)
        return None

    def on_command(self, command: Invocation) -> UserRule | None:
        if not command.argv:
            return None
        readings = (command.argv, (os.path.basename(command.argv[0]), *command.argv[1:]), command.head + command.rest)
        texts = dict.fromkeys((command.text, *(" ".join(words) for words in readings if words)))
        for behaviour in _BEHAVIOURS:
            if rule := self._rules.first(behaviour, texts):
                return _as_user_rule(rule, "ask" if body_runner(command) else behaviour)
        return None

    def on_effect(self, effect: Effect) -> UserRule | None:
        if effect.destination and effect.destination.host:
            return self._on_host(effect, effect.destination.host)
        found = (self._on_paths(effect, paths) for paths in self._lists_for(effect))
        return max(filter(None, found), key=lambda rule: STRICTNESS[rule.decision], default=None)

    def _on_host(self, effect: Effect, host: str) -> UserRule | None:
        for behaviour in _BEHAVIOURS:
            if rule := rule_for_host(self._rules, behaviour, host):
                return _as_user_rule(rule, behaviour if effect.tool else "ask")
        return None

    def _lists_for(self, effect: Effect) -> Iterator[PathList]:
        if not effect.path or effect.kind is Kind.STAGE or effect.kind not in (*FILE_KINDS, Kind.GIT_READ):
            return
        if effect.kind in (Kind.READ, Kind.LIST, Kind.GIT_READ):
            tools = ["Read"]
        elif effect.kind is Kind.MOVE or _is_by_a_file_tool(effect):
            # The client's own tools do not write what may not be read, and a move would make it readable.
            tools = ["Edit", "Read"]
        else:
            tools = ["Edit"]
        for behaviour in _BEHAVIOURS:
            for tool in tools:
                if self._rules.of(behaviour, tool):
                    homes = (self._host.home, self._host.real_path(self._host.home))
                    yield _path_list(self._rules, behaviour, tool, homes, self._launched)

    def _on_paths(self, effect: Effect, paths: PathList) -> UserRule | None:
        assert effect.path is not None
        if effect.kind is Kind.GIT_READ:
            return self._on_git_output(effect, effect.path, paths)
        is_folder = self._host.is_folder(effect.path)
        rule = paths.rule_for(effect.path) or paths.rule_for(effect.named or effect.path)
        if rule and not (is_folder and (effect.selection or effect.kind in (Kind.READ, Kind.LIST))):
            return self._on_entry(effect, rule, paths)
        selection = _reach_below(effect) if is_folder else None
        reached = covered_below(self._host, effect.path, selection, paths) if selection else []
        if effect.kind is Kind.LIST:  # a covered entry's own name is no secret
            reached = [path for path in reached if paths.rule_for(os.path.dirname(path))]
        if reached and (inner := paths.rule_for(reached[0])):
            # The client's own search tools leave out what a deny rule covers.
            is_left_out = _is_by_a_file_tool(effect) and effect.kind is Kind.READ and inner.behaviour == "deny"
            is_possible_only = effect.kind is Kind.LIST or effect.guess or effect.sweeps
            return _as_user_rule(inner, "pass" if is_left_out or is_possible_only else "ask")
        return _as_user_rule(rule, "pass") if rule else None

    def _on_entry(self, effect: Effect, rule: Rule, paths: PathList) -> UserRule | None:
        assert effect.path is not None
        if effect.kind is Kind.LIST:
            return _as_user_rule(rule, "pass") if paths.rule_for(os.path.dirname(effect.path)) else None
        if effect.guess:
            return _as_user_rule(rule, "pass") if self._host.exists(effect.path) else None
        return _as_user_rule(rule, "ask" if effect.wildcard or body_runner(effect.origin) else rule.behaviour)

    def _on_git_output(self, effect: Effect, cwd: str, paths: PathList) -> UserRule | None:
        command, repository = effect.origin, find_repository(self._host, cwd)
        is_summary = not _SUMMARY_OPTIONS.isdisjoint(command.options) or _PATCHING.isdisjoint(command.head)
        if not repository or (is_summary and _PATCH_OPTIONS.isdisjoint(command.options)):
            return None
        operands = [word for word in command.rest if not word.startswith("-")]
        versions = [word.rpartition(":")[2] for word in operands if ":" in word]
        for name in versions:
            base = cwd if name.startswith(("./", "../")) else repository.root
            if rule := paths.rule_for(os.path.normpath(os.path.join(base, name))):
                return _as_user_rule(rule, "ask" if body_runner(command) else rule.behaviour)
        if versions and len(versions) == len(operands):
            return None
        named = [path for word in operands if self._host.exists(path := os.path.normpath(os.path.join(cwd, word)))]
        # A pathspec with a wildcard or a colon can select anything.
        roots = named if named and not any(set(word) & set("*?[:") for word in operands) else [repository.root]
        tracked = [path for root in roots for path in covered_below(self._host, root, _TRACKED, paths)]
        if tracked and command.head[1:] == ("diff",) and len(named) + operands.count("HEAD") == len(operands):
            tracked = sorted(repository.changed_files(tracked))
        shown = paths.rule_for(tracked[0]) if tracked else None
        return _as_user_rule(shown, "pass") if shown else None


def covers_tool(named: str, tool: str) -> bool:
    """Whether a rule with no pattern in brackets stands for this tool."""
    is_its_server = named.startswith(MCP_PREFIX) and tool.startswith(f"{named}__")
    return is_its_server or fnmatchcase(tool, named) or (named == "Edit" and tool in EDIT_TOOLS)


def _is_by_a_file_tool(effect: Effect) -> bool:
    return not effect.origin.argv


def _reach_below(effect: Effect) -> Selection | None:
    """What an effect on a folder reaches in it."""
    if effect.selection:
        return effect.selection if effect.selection.max_depth != 0 else None
    if effect.sweeps:
        return _SWEPT
    if effect.kind is Kind.LIST:
        program, options = effect.origin.head[:1], effect.origin.options
        is_deep = program == ("tree",) or (program == ("ls",) and "-R" in options)
        return Selection(hidden="-a" in options or "-A" in options) if is_deep else None
    return Selection() if effect.kind in (Kind.DELETE, Kind.MOVE) else None


def _as_user_rule(rule: Rule, decision: Decision) -> UserRule:
    return UserRule(_IDS[rule.behaviour], decision, rule.text, rule.file.path)


def rule_for_tool(rules: Rules, behaviour: Behaviour, tool: str) -> Rule | None:
    return next((rule for rule in _whole_tool_rules(rules, behaviour) if covers_tool(rule.pattern.tool, tool)), None)


def rule_for_host(rules: Rules, behaviour: Behaviour, host: str) -> Rule | None:
    for rule in rules.of(behaviour, "WebFetch"):
        domain = (rule.pattern.body or "").lower().partition("domain:")[2].rstrip(".")
        if domain and fnmatchcase(host, domain):
            return rule
    return None


@lru_cache(maxsize=16)
def _whole_tool_rules(rules: Rules, behaviour: Behaviour) -> list[Rule]:
    return [rule for rule in rules.all if rule.behaviour == behaviour and rule.pattern.body is None]


@lru_cache(maxsize=32)
def _path_list(rules: Rules, behaviour: Behaviour, tool: str, homes: tuple[str, ...], launched: str) -> PathList:
    return PathList(rules.of(behaviour, tool), homes, launched)
