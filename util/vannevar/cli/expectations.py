"""`vannevar config --check`: tests the decisions that a team's file says it expects."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

from vannevar.cli.current_project import short
from vannevar.cli.output import DECISION_STYLES, UserError, print_json, say
from vannevar.cli.tool_calls import tool_input_for, tool_named
from vannevar.clients.claude.tools import request_for
from vannevar.decision import Situation
from vannevar.host import Host
from vannevar.policy.wording import one_line
from vannevar.settings import Layer, Settings
from vannevar.settings.files import TEAM_SETTINGS, team_files


def check_expectations(situation: Situation, as_json: bool) -> int:
    """Only the team's files count, and as if trusted, so that the result is the same for everyone."""
    layers = [layer for layer in situation.settings.layers if layer.scope == "team"]
    if not layers:
        raise UserError(f"there is no {TEAM_SETTINGS} to check in {short(situation.launched)}")
    if broken := next((layer for layer in layers if layer.problem), None):
        raise UserError(f"{short(broken.source)}: {broken.problem}")
    roots = team_files(situation.host, situation.launched)
    results = [
        _result(expectation, layer, roots[layer.source])
        for layer in layers
        for expectation in layer.document.get("expectations", [])
    ]
    misses = [result for result in results if result["decision"] != result["expected"]]
    if as_json:
        print_json({"checked": len(results), "missed": len(misses), "results": results})
        return 1 if misses else 0
    for miss in misses:
        found = (miss["decision"], DECISION_STYLES[miss["decision"]])
        say(("FAIL ", "red"), (one_line(miss["call"], 200), "bold"), f": expected {miss['expected']}, got ", found)
        say("     ", (miss["reason"], "dim"))
    names = ", ".join(short(layer.source) for layer in layers)
    say(f"{names}: valid; {len(results) - len(misses)} of {len(results)} expectations met.")
    return 1 if misses else 0


def _result(expectation: Mapping[str, Any], layer: Layer, root: str) -> dict[str, str]:
    """The call is made in the folder that the file belongs to."""
    tool = tool_named(expectation.get("tool", "Bash"))
    given = expectation.get("command", expectation.get("input", ""))
    tool_input = tool_input_for(tool, given) if isinstance(given, str) else given
    situation = Situation(Host(os.environ), root, root)
    shared = Settings([each for each in situation.settings.layers if each.scope == "team"]).as_if_trusted()
    verdict = situation.under(shared).decide(request_for(tool, tool_input, root, expectation.get("mode", "default")))
    text = given if isinstance(given, str) else json.dumps(given)
    return {
        "file": layer.source,
        "call": text if tool == "Bash" else f"{tool} {text}".strip(),
        "expected": expectation["decision"],
        "decision": verdict.decision,
        "reason": verdict.reason.removeprefix("Vannevar: "),
    }
