"""The plugin's `/vannevar`. Its hook blocks the prompt with the command's output, so no model is asked."""

from __future__ import annotations

import io
import json
import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress

from vannevar.cli.main import main as run_command
from vannevar.clients.claude.plugins import as_typed

_NAMES = ("vannevar", "vannevar:vannevar")
_ONLY_LOOKING = frozenset("--help -h --version help why explain log stats config doctor".split())
_LOOKING_FORMS = (["profile"], ["undo", "--list"], ["undo", "--diff"])


def main() -> None:
    payload = json.loads(sys.stdin.buffer.read())
    if payload.get("command_name") in _NAMES:
        os.environ.pop("FORCE_COLOR", None)  # the client shows plain text
        os.environ["CLAUDE_CODE_SESSION_ID"] = str(payload.get("session_id", ""))
        try:
            os.chdir(payload.get("cwd") or ".")
            shown = _answer(shlex.split(payload.get("command_args") or ""))
        except Exception as error:  # a hook that fails would send the command to the model
            shown = f"vannevar: {error}"
        print(json.dumps({"decision": "block", "reason": shown}))


def _answer(words: list[str]) -> str:
    if refusal := _refusal(words):
        return f"vannevar: {refusal}"
    output = io.StringIO()
    with redirect_stdout(output), redirect_stderr(output), suppress(SystemExit):  # argparse says why it exits
        run_command(words)
    return as_typed(output.getvalue().strip()) or "Done."


def _refusal(words: Sequence[str]) -> str:
    if not words:
        return ""
    if words[0] in ("install", "uninstall"):
        return "the plugin brings its own hooks; use /plugin to turn it on or off"
    if words[0] == "log" and not {"-f", "--follow"}.isdisjoint(words):
        return "--follow never ends, so it needs a terminal"
    is_only_looking = words[0] in _ONLY_LOOKING or list(words) in _LOOKING_FORMS
    # The client sets this to 0 under `-p` and in the SDK, where a program or another agent writes the prompt.
    if not is_only_looking and os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "1":
        return "nothing was changed, as this command counts only when a person types it in Claude Code"
    return ""
