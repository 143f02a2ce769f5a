import csv
import json
import re
from datetime import datetime, timedelta
from itertools import count
from typing import NamedTuple

import pytest

from vannevar.cli.audit import main as cli

DECISIONS = {
    "auto": {"decision": "accept", "source": "config"},
    "user": {"decision": "accept", "source": "user_temporary"},
    "denied": {"decision": "reject", "source": "user_reject"},
}


class Run(NamedTuple):
    status: int
    out: str
    err: str


class Audit:
    """Writes transcripts and settings into a sandbox, and runs the audit commands there."""

    def __init__(self, box, capsys):
        self.box = box
        self.output = box.project / "audit-output"
        self._capsys = capsys
        self._serial = count()

    def records(self, command, status=None, *, seconds=0.1, day="2026-03-01", cwd=None, result=(), **fields):
        """A call and its result. Without a status no decision is recorded. A file tool's is its name and input."""
        identifier, start = f"toolu_{next(self._serial)}", datetime.fromisoformat(f"{day}T12:00:00")

        def record(kind, time, block):
            stamp = time.isoformat(timespec="milliseconds") + "Z"
            return {
                "type": kind,
                "cwd": str(cwd or self.box.project),
                "timestamp": stamp,
                "message": {"content": [block]},
            }

        tool, given = ("Bash", {"command": command}) if isinstance(command, str) else command
        call = {"type": "tool_use", "id": identifier, "name": tool, "input": given}
        answer = {"type": "tool_result", "tool_use_id": identifier, "content": "ok", **dict(result)}
        fields |= {"permissionDecision": DECISIONS[status]} if status else {}
        return [record("assistant", start, call), record("user", start + timedelta(seconds=seconds), answer) | fields]

    def transcript(self, records, name=None, launched=None, config=None):
        slug = re.sub(r"[^A-Za-z0-9]", "-", str(launched or self.box.project))
        lines = (record if isinstance(record, str) else json.dumps(record) + "\n" for record in records)
        folder = (config or self.box.home / ".claude") / "projects" / slug
        return self.box.write(folder / (name or f"{next(self._serial)}.jsonl"), "".join(lines))

    def history(self, *commands, status="user", **options):
        self.transcript([record for command in commands for record in self.records(command, status, **options)])

    def rules(self, file=".claude/settings.local.json", **lists):
        return self.box.write(file, {"permissions": lists})

    def run(self, *argv):
        status = cli.main(argv)
        return Run(status, *self._capsys.readouterr())

    def json(self, *argv):
        run = self.run(*argv, "--json")
        assert run.status == 0, run.err
        return json.loads(run.out)

    def table(self, name="claude_bash_commands.tsv"):
        with open(self.output / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file, delimiter="\t"))

    def statuses(self, *argv):
        self.json("extract", *argv)
        return {row["command"]: row["status"] for row in self.table()}


@pytest.fixture
def audit(box, capsys, monkeypatch):
    monkeypatch.setenv("HOME", str(box.home))
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.chdir(box.project)
    return Audit(box, capsys)
