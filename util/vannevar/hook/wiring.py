"""The command that stands for the hook in a client's settings."""

from __future__ import annotations

import os
import shlex
import sys

from vannevar.hook.interpreter import ENTRY, FLAGS
from vannevar.host.locations import checkout

# Python heeds these two even under -I, and they can lead it to a virtualenv of the project's.
_UNSET = "unset PYTHONEXECUTABLE __PYVENV_LAUNCHER__"


def hook_command(client: str) -> str:
    """One shell-form command that serves every tool.

    Python exits with 2 when its script is missing, as it is during a reinstall, and that would block the call.
    """
    return f"{_UNSET}; {shlex.join([_python(), *FLAGS, ENTRY, '--client', client])} || exit 1"


def _python() -> str:
    root = checkout()
    own = f"{root}/.venv/bin/python"
    return own if root and os.access(own, os.X_OK) else sys.executable
