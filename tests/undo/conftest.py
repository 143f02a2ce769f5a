import contextlib
import io
import json
import os
import subprocess
import time
from typing import NamedTuple

import pytest

from support.hooks import bash_payload, payload
from vannevar.cli.main import main
from vannevar.clients.exchange import respond
from vannevar.host import Host
from vannevar.undo.store import Store

_TICK_SECONDS = 0.06  # timestamps are coarser than the clock


class Result(NamedTuple):
    status: int
    out: str


class Agent:
    """Puts each call to the hook and then carries it out, as a user who approves every prompt would have it."""

    def __init__(self, box):
        self.box = box
        self.store = Store(Host(box.env))

    def ask(self, command, **fields):
        return self._verdict(bash_payload(self.box, command, **{"session_id": "one", **fields}))

    def run(self, command, really=None, **fields):
        """`really` is what the command turns out to do."""
        verdict = self.ask(command, **fields)
        assert verdict.decision != "deny"
        self.shell(really or command, fields.get("cwd"))
        return verdict

    def check(self, really):
        """An approved, opaque call."""
        verdict = self.run("npm test", really)
        assert verdict.decision == "allow"
        return verdict

    def write(self, path, content, tool="Write"):
        file = self.box.project / path
        verdict = self._verdict(payload(self.box, tool, {"file_path": str(file), "content": content}, session_id="one"))
        file.write_text(content)
        return verdict

    def shell(self, command, cwd=None):
        identity = 'git() { command git -c user.name=Test -c user.email=test@example.com "$@"; }'
        script = f"{identity}\n{command}"
        subprocess.run(["bash", "-ec", script], cwd=cwd or self.box.project, env=self.box.env, check=True)

    def pause(self):
        time.sleep(_TICK_SECONDS)

    def contents(self):
        return [file.read_bytes() for file in self.box.home.glob(".claude/vannevar-state/undo/v1/contents/*")]

    def _verdict(self, given):
        response = respond(given, self.box.env)
        response.record()
        assert "saving failed" not in response.verdict.reason
        return response.verdict


@pytest.fixture
def agent(box):
    return Agent(box)


@pytest.fixture
def undo(box, monkeypatch, no_real_home):
    """Runs `vannevar undo` in the project, with `typed` on its input."""
    monkeypatch.setenv("HOME", str(box.home))
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.chdir(box.project)

    def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            return Result(main(["undo", *map(os.fspath, arguments)]), output.getvalue())

    run.listed = lambda: json.loads(run("--list", "--json").out)
    return run
