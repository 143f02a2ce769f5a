"""Each step's result as plain data, which `--json`, the console and the page all show. Secrets are masked here."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from vannevar.audit.check import Checked
from vannevar.audit.extract import Extraction
from vannevar.audit.redundant import Remark, Review
from vannevar.audit.replay import Replayed, by_command
from vannevar.audit.suggest import Suggestion, Suggestions
from vannevar.audit.table import Usage
from vannevar.clients.claude.native.model import NativeVerdict
from vannevar.clients.claude.native.rules import Rule
from vannevar.masking import mask, mask_remark, mask_rule

FORMAT_VERSION = 1
Report = dict[str, Any]
Shown = Callable[[str], str]
_EXAMPLES = 3


def of_extraction(found: Extraction, usages: Sequence[Usage], file: str) -> Report:
    return {
        "file": file,
        "transcripts": found.transcripts,
        "unique": len(usages),
        "total": len(found.calls),
        **{name: sum(getattr(usage, name) for usage in usages) for name in ("auto", "user", "denied", "guessed")},
        "undecided": found.undecided,
        "damaged_lines": found.damaged_lines,
    }


def of_check(checked: Sequence[Checked], files: Sequence[str]) -> Report:
    def tally(rows: Iterable[Checked]) -> Report:
        calls = [row.usage.calls for row in rows]
        return {"unique": len(calls), "invocations": sum(calls)}

    asked = [row for row in checked if row.verdict.decision == "ask"]
    return {
        "checked": tally(checked),
        "not_allowed": tally(asked),
        "simple": tally(row for row in asked if not row.verdict.compound),
        "compound": tally(row for row in asked if row.verdict.compound),
        "denied": tally(row for row in checked if row.verdict.decision == "deny"),
        "files": files,
    }


def of_verdict(command: str, verdict: NativeVerdict, shown: Shown) -> Report:
    reason = mask_remark(verdict.reason, command)
    return {"decision": verdict.decision, "reason": reason, "rule": _rule(verdict.rule, shown)}


def of_suggestions(found: Suggestions, target: str, applied: str | None) -> Report:
    def entry(suggestion: Suggestion) -> Report:
        candidate = suggestion.candidate
        return {
            "key": candidate.key,
            "rule": candidate.value,
            "commands": len(suggestion.usages),
            "invocations": suggestion.invocations,
            "prompts": suggestion.prompts,
            "note": candidate.objection or candidate.note,
            "examples": [mask(usage.command) for usage in suggestion.usages[:_EXAMPLES]],
        }

    return {
        "for": target,
        "suggestions": list(map(entry, found.offered)),
        "withheld": list(map(entry, found.withheld)),
        "resolved": len(found.resolved),
        "uncovered": found.uncovered,
        "prompts_removed": sum(usage.user for usage in found.resolved),
        "applied_to": applied,
    }


def of_review(found: Review, rules: int, has_history: bool, shown: Shown) -> Report:
    def entry(remark: Remark) -> Report:
        cause: Report = (
            {"covered_by": _rule(remark.covered_by, shown)} if remark.covered_by else {"reason": mask(remark.reason)}
        )
        counts = {"commands": remark.commands, "invocations": remark.invocations}
        return {**(_rule(remark.rule, shown) or {}), **cause, **counts}

    lists = {name: list(map(entry, remarks)) for name, remarks in found._asdict().items()}
    return {"rules": rules, "has_history": has_history, **lists}


def _rule(rule: Rule | None, shown: Shown) -> Report | None:
    return rule and {"rule": mask_rule(rule.text), "list": rule.behaviour, "file": shown(rule.file.path)}


def of_replay(replayed: Sequence[Replayed]) -> Report:
    asking = [row for row in replayed if row.outcome == "asks"]
    stopped = [row for row in replayed if row.is_stopped]
    return {
        **_prompts(replayed),
        "file_tools": _prompts([row for row in replayed if row.call.file_call]),
        "guessed": sum(row.call.approval.guessed for row in replayed),
        "prompts_spared": sum(row.is_spared for row in replayed),
        "refused": sum(row.outcome == "refused" for row in replayed),
        "would_have_stopped": len(stopped),
        "hazards": sum(row.is_hazard for row in stopped),
        "causes": dict(Counter(row.cause for row in asking).most_common()),
        "stopped": _commands(stopped),
        "rejected_but_approved": _commands(row for row in replayed if row.is_spared and row.was_denied),
    }


def _prompts(replayed: Sequence[Replayed]) -> Report:
    return {
        "calls": len(replayed),
        "prompts_then": sum(row.call.approval.prompted for row in replayed),
        "prompts_with_vannevar": sum(row.outcome == "asks" for row in replayed),
    }


def of_profiles(in_force: str, replays: Mapping[str, Sequence[Replayed]]) -> Report:
    changed = [new for old, new in zip(replays["careful"], replays["relaxed"]) if old.outcome != new.outcome]
    return {
        "in_force": in_force,
        "prompts": {name: sum(row.outcome == "asks" for row in rows) for name, rows in replays.items()},
        "run_only_if_relaxed": _commands(row for row in changed if row.outcome == "runs"),
    }


def of_preview(settings: str, before: Sequence[Replayed], after: Sequence[Replayed]) -> Report:
    changed = [new for old, new in zip(before, after) if old.outcome != new.outcome]
    return {
        "settings": settings,
        "prompts_before": sum(row.outcome == "asks" for row in before),
        "prompts_after": sum(row.outcome == "asks" for row in after),
        "now_run": _commands(row for row in changed if row.outcome == "runs"),
        "now_stopped": _commands(row for row in changed if row.outcome != "runs"),
    }


def _commands(rows: Iterable[Replayed]) -> list[Report]:
    """Hazards first, then the most frequent."""
    entries = [
        {
            "command": mask(command),
            "invocations": len(same),
            "hazard": any(row.is_hazard for row in same),
            "reason": same[-1].reason,
        }
        for command, same in by_command(rows).items()
    ]
    return sorted(entries, key=lambda entry: (entry["hazard"], entry["invocations"]), reverse=True)
