"""An `on_ask` for programs that run in a terminal."""

from __future__ import annotations

import sys
import threading

from vannevar.model.text import printable
from vannevar.sdk.records import Question

_one_at_a_time = threading.Lock()


def ask_in_terminal(question: Question) -> bool:
    """Show the call and the reason on standard error, and read y or n. Without a terminal the answer is no."""
    if not sys.stdin.isatty():
        return False
    with _one_at_a_time:
        print(f"\n{question.reason}", file=sys.stderr)
        # The reason names one part, and a yes runs them all.
        for line in str(question.tool_input.get("command", "")).split("\n"):
            if line:
                print(f"    {printable(line.expandtabs(4))}", file=sys.stderr)
        print(f"Allow this {printable(question.tool_name)} call? [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")
