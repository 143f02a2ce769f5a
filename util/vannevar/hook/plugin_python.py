"""Gives the plugin a Python with Vannevar's dependencies: this one if it has them, or else an environment of its own.

In the plugin's data folder, `python` names the one that was chosen, and `failed` says why there is none.
"""

from __future__ import annotations

import fcntl
import filecmp
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from vannevar.hook import interpreter
from vannevar.host.locations import has_bashlex
from vannevar.model.text import printable

_BUILT_FROM = "vannevar-requirements.txt"  # in an environment that is ours
_PIP = ("-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-input", "--no-user")
_PIP_PATIENCE = ("--retries=1", "--timeout=15")
_STEP_SECONDS = 180


class _BuildError(Exception):
    pass


def is_complete(requirements: str) -> bool:
    """Whether this Python has all that a decision may need."""
    built_from = f"{sys.prefix}/{_BUILT_FROM}"
    if os.path.exists(built_from) and not filecmp.cmp(built_from, requirements, shallow=False):
        return False
    return has_bashlex() and bool(find_spec("yaml")) and bool(find_spec("tomllib") or find_spec("tomli"))


def prepare(data: str, requirements: str) -> None:
    """Prints a hook's answer that tells the user of a failure. Sessions that start together take turns."""
    try:
        os.makedirs(data, exist_ok=True)
        fcntl.flock(os.open(data, os.O_RDONLY), fcntl.LOCK_EX)
        Path(data, "failed").unlink(missing_ok=True)
        python = sys.executable if is_complete(requirements) else _environment(Path(data, "env"), requirements)
        interpreter.remember(data, python)
    except (_BuildError, OSError) as error:
        cause = printable(str(error))[-400:]
        if has_bashlex():
            interpreter.remember(data)
            consequence = "A task that is defined in YAML or TOML may ask"
        else:
            interpreter.forget(data)
            consequence = "It approves nothing, and every call asks"
        with suppress(OSError):
            Path(data, "failed").write_text(cause + "\n")
        remedy = f"It tries again at the next start, or you can install them for {sys.executable}: {requirements}"
        message = f"Vannevar could not install its dependencies ({cause}). {consequence}. {remedy}"
        print(json.dumps({"systemMessage": message}))


def _environment(folder: Path, requirements: str) -> str:
    python = f"{folder}/bin/python"
    with suppress(_BuildError, OSError):
        if filecmp.cmp(folder / _BUILT_FROM, requirements, shallow=False):
            _run(python, "-I", "-c", "import bashlex, yaml")
            return python
    interpreter.forget(str(folder.parent))
    # Debian ships Python without the part that puts pip into a new environment, so the outer pip comes first.
    _run(sys.executable, "-I", "-m", "venv", "--clear", "--without-pip", str(folder))
    if find_spec("pip"):
        packages = sysconfig.get_path("purelib", "posix_prefix", {"base": str(folder)})
        _run(sys.executable, *_PIP, *_PIP_PATIENCE, "--target", packages, "-r", requirements)
    elif find_spec("ensurepip"):
        _run(python, "-I", "-m", "ensurepip")
        _run(python, *_PIP, *_PIP_PATIENCE, "-r", requirements)
    else:
        raise _BuildError("this Python has no pip; on Debian or Ubuntu, run: sudo apt install python3-venv")
    _run(python, "-I", "-c", "import bashlex, yaml")
    shutil.copyfile(requirements, folder / _BUILT_FROM)
    return python


def _run(*command: str) -> None:
    try:
        done = subprocess.run(command, cwd="/", capture_output=True, errors="replace", timeout=_STEP_SECONDS)
    except subprocess.TimeoutExpired:
        raise _BuildError(f"it took more than {_STEP_SECONDS} seconds") from None
    if done.returncode:
        raise _BuildError((done.stderr.strip() or done.stdout.strip() or "no message").splitlines()[-1])
