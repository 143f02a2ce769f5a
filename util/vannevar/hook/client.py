"""The process that Claude Code starts for each tool call.

It runs under `python -IS` and imports only what is built in: `os` or `json` alone would cost more than the rest.
"""

import posix
import sys


def main() -> None:
    try:
        payload = sys.stdin.buffer.read() if sys.stdin else b""
        cwd = _leave_project()
        from vannevar.hook import oneshot

        oneshot.run(payload, cwd, _write)
    except Exception as error:  # a hook that fails counts as no opinion, so even broken code must answer
        import json

        _write(json.dumps(hook_output("ask", f"Vannevar: internal error: {error!r:.300}")).encode())
    posix._exit(0)  # tearing the interpreter down takes longer than a decision


def hook_output(decision: str, reason: str) -> dict[str, dict[str, str]]:
    specific = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}
    return {"hookSpecificOutput": specific}


def _leave_project() -> bytes:
    """The directory that the hook was started in; empty if it has been deleted."""
    try:
        return posix.getcwdb()
    except OSError:
        return b""
    finally:
        posix.chdir("/")


def _write(output: bytes) -> None:
    try:
        while output:
            output = output[posix.write(1, output) :]
    except OSError:  # nobody is listening any more
        return
