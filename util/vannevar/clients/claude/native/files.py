"""What the client decides about a call of a file tool, in its default mode or with edits accepted."""

from __future__ import annotations

import os
from collections.abc import Mapping

from vannevar.clients.claude.native.model import Client, NativeVerdict
from vannevar.clients.claude.native.places import PathChecks, is_protected
from vannevar.clients.claude.native.rules import Behaviour, Rule
from vannevar.clients.claude.tools import PATH_FIELDS


def decide_file(client: Client, tool: str, given: Mapping[str, object], cwd: str, mode: str) -> NativeVerdict:
    places = PathChecks(client.rules, client.home, client.project, cwd, ())
    path = places.absolute(str(given.get(PATH_FIELDS.get(tool, "path")) or os.curdir), cwd)
    writes = tool in PATH_FIELDS and tool != "Read"

    def rule_of(behaviour: Behaviour) -> Rule | None:
        by_path = client.rules.for_path(behaviour, "Edit" if writes else "Read", path, client.home, client.project)
        for_the_tool = (rule for rule in client.rules.for_path(behaviour, tool, "/", "/", "/") if not rule.pattern.body)
        return next(by_path, None) or next(for_the_tool, None)

    if rule := rule_of("deny"):
        return NativeVerdict("deny", f"it matches the deny rule {rule.text}", rule)
    if rule := rule_of("ask"):
        return NativeVerdict("ask", f"it matches the ask rule {rule.text}", rule, insists=True)
    if writes and is_protected(path):
        return NativeVerdict("ask", "the file is protected, so writing it always asks", insists=True)
    if rule := rule_of("allow"):
        return NativeVerdict("allow", f"it is covered by {rule.text}")
    if places.is_open(path) and (not writes or mode == "acceptEdits"):
        return NativeVerdict("allow", "it is in the project")
    return NativeVerdict("ask", "no rule covers it")
