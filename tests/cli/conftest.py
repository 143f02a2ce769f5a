import json
import os
from typing import NamedTuple

import pytest

from vannevar.cli.main import main
from vannevar.clients.exchange import respond
from vannevar.hook import resident
from vannevar.host import Host


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(box, monkeypatch, capsys, no_real_home):
    """Runs `vannevar` in the sandbox's project."""
    monkeypatch.setenv("HOME", str(box.home))
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.delenv("CLAUDE_CODE_SESSION_ID", raising=False)
    monkeypatch.chdir(box.project)

    def run(*arguments):
        try:
            status = main([os.fspath(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    yield run
    resident.stop(Host(box.env))


@pytest.fixture
def hook(box):
    """Answers and logs a call as the hook does, and returns the decision."""

    def call(tool_input, tool="Bash", **fields):
        tool_input = {"command": tool_input} if isinstance(tool_input, str) else tool_input
        payload = {"tool_name": tool, "tool_input": tool_input, "cwd": str(box.project), **fields}
        response = respond(json.dumps(payload).encode(), box.env)
        response.record()
        return response.verdict.decision

    return call
