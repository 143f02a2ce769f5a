"""The command that stands for the hook in a client's settings."""

from __future__ import annotations

import os
import shlex
import sys

from vannevar.hook.interpreter import ENTRY, FLAGS
from vannevar.host.locations import checkout

# Python heeds these two even under -I, and they can lead it to a virtualenv of the project's.
_UNSET = "unset PYTHONEXECUTABLE __PYVENV_LAUNCHER__"
_FAILED = "Vannevar could not start. Ask the user to run: vannevar doctor --agent {}"


def hook_command(client: str) -> str:
    """One shell-form command that serves every tool.

    Python exits with 2 when its script is missing, as it is during a reinstall, and that would block the call. Claude
    Code has its own prompts to fall back on. The others may have none, so for them any failure blocks.
    """
    run = shlex.join([_python(), *FLAGS, ENTRY, "--client", client])
    if client == "claude":
        return f"{_UNSET}; test -r {shlex.quote(ENTRY)} && exec {run}"
    return f"{_UNSET}; {run} || {{ echo {shlex.quote(_FAILED.format(client))} >&2; exit 2; }}"


def _python() -> str:
    root = checkout()
    own = f"{root}/.venv/bin/python"
    return own if root and os.access(own, os.X_OK) else sys.executable
