"""Gives a Python that was started with `-IS` its libraries, and none that the project could name."""

from __future__ import annotations

import os
import site
import sys
from contextlib import suppress

from vannevar.host.locations import has_bashlex

# Isolated, without `site`, and with one encoding for file names whatever the caller's locale.
FLAGS = ("-IS", "-Xutf8")
ENTRY = os.path.join(os.path.dirname(os.path.realpath(__file__)), "entry.py")
RECORD = "python"  # in the state folder: one line, which util/launch.sh reads


def add_libraries() -> None:
    if not sys.flags.no_site:
        return
    os.environ.pop("PYTHONUSERBASE", None)
    site.main()
    # -I leaves out the user's site-packages, which is where `pip3 install` often puts bashlex.
    if not has_bashlex() and os.path.isabs(user_site := site.getusersitepackages()):
        sys.path.append(user_site)


def remember(state_folder: str, python: str = sys.executable) -> None:
    """Spare `run.sh` the search for this interpreter, and any shim in front of it. A read-only home just stays slow."""
    with suppress(OSError):
        os.makedirs(state_folder, 0o700, exist_ok=True)
        draft = f"{state_folder}/{RECORD}.{os.getpid()}"
        with open(draft, "wb") as file:
            file.write(os.fsencode(python) + b"\n")
        os.replace(draft, f"{state_folder}/{RECORD}")


def forget(state_folder: str) -> None:
    with suppress(OSError):
        os.unlink(f"{state_folder}/{RECORD}")
