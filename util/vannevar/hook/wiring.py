"""The command that stands for the hook in Claude Code's settings."""

from __future__ import annotations

import os
import re
import shlex
import sys

from vannevar.hook.interpreter import ENTRY, FLAGS
from vannevar.host.locations import checkout

_OUR_SCRIPT = re.compile(r"(^|/)(vannevar/hook/entry\.py|validate-(bash|file-read-write-edit)/run\.(sh|py))$")
# Python heeds these two even under -I, and they can lead it to a virtualenv of the project's.
_UNSET = "unset PYTHONEXECUTABLE __PYVENV_LAUNCHER__"


def hook_command() -> str:
    """One shell-form command that serves every tool.

    Python exits with 2 when its script is missing, and that would block every call. The test makes it 1 instead.
    """
    return f"{_UNSET}; test -f {shlex.quote(ENTRY)} && exec {shlex.join([_python(), *FLAGS, ENTRY])}"


def is_ours(command: object) -> bool:
    """Whether a hook's command runs Vannevar, from this installation or from another."""
    try:
        return isinstance(command, str) and any(map(_OUR_SCRIPT.search, shlex.split(command)))
    except ValueError:
        return False


def _python() -> str:
    root = checkout()
    own = f"{root}/.venv/bin/python"
    return own if root and os.access(own, os.X_OK) else sys.executable
