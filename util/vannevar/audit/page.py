"""The audit as one self-contained page. Its data is JSON that the script only ever puts into text nodes."""

from __future__ import annotations

import base64
import hashlib
import json
import math
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from string import Template

from vannevar.audit.replay import Replayed, by_command
from vannevar.audit.reports import Report
from vannevar.clients.claude.transcripts.approval import parse_time
from vannevar.masking import mask

_ASSETS = Path(__file__).with_name("assets")
_MOST_COLUMNS = 31
_LONGEST_COMMAND = 4000
_STRICTNESS = {"runs": 0, "asks": 1, "refused": 2}


def render_page(title: str, report: Report, replayed: Sequence[Replayed]) -> str:
    counts = {name: value for name, value in report["replay"].items() if not isinstance(value, list)}
    data = {**report, "replay": counts, "title": title, "timeline": _timeline(replayed), "rows": _rows(replayed)}
    page, style, script = ((_ASSETS / f"report.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js"))
    return Template(page).substitute(
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _timeline(replayed: Sequence[Replayed]) -> Report:
    dated = [(time.date(), row) for row in replayed if (time := parse_time(row.call.timestamp))]
    if not dated:
        return {"days": 1, "last": "", "columns": []}
    first, last = min(day for day, _ in dated), max(day for day, _ in dated)
    span = (last - first).days + 1
    days = 1 if span <= _MOST_COLUMNS else 7 * math.ceil(span / (7 * _MOST_COLUMNS))
    then = Counter((day - first).days // days for day, row in dated if row.call.approval.prompted)
    now = Counter((day - first).days // days for day, row in dated if row.outcome == "asks")
    columns = [
        {"start": (first + timedelta(at * days)).isoformat(), "then": then[at], "now": now[at]}
        for at in range(math.ceil(span / days))
    ]
    return {"days": days, "last": last.isoformat(), "columns": columns}


def _rows(replayed: Sequence[Replayed]) -> list[Report]:
    rows = (_row(command, calls) for command, calls in by_command(replayed).items())
    return sorted(rows, key=lambda row: -row["calls"])


def _row(command: str, calls: Sequence[Replayed]) -> Report:
    strictest = max(calls, key=lambda row: (_STRICTNESS[row.outcome], row.is_hazard))
    shown = mask(command)
    return {
        "command": shown if len(shown) <= _LONGEST_COMMAND else shown[:_LONGEST_COMMAND] + "\u2026",
        "calls": len(calls),
        "then": Counter(row.call.approval.status for row in calls),
        "outcome": strictest.outcome,
        "hazard": strictest.is_hazard,
        "cause": strictest.cause,
        "reason": strictest.reason,
        "spared": any(row.is_spared for row in calls),
        "stopped": any(row.is_stopped for row in calls),
    }
