"""What `vannevar doctor` and `vannevar sandbox` say about the sandbox."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Iterator

from vannevar.clients.claude.sandbox import plan
from vannevar.clients.claude.sandbox.calls import gaps
from vannevar.clients.claude.sandbox.syncing import setting
from vannevar.clients.claude.settings import client_files
from vannevar.clients.wiring import Check
from vannevar.decision import Situation
from vannevar.host import Host
from vannevar.host.git import is_tracked
from vannevar.host.locations import with_tilde

_PACKAGES = {"bwrap": "bubblewrap", "socat": "socat"}
_TRIAL = ("--unshare-all", "--die-with-parent", "--ro-bind", "/", "/", "/bin/sh", "-c", ":")
_TRIAL_SECONDS = 20


def obstacle(host: Host) -> str | None:
    """Why the sandbox cannot start on this machine. macOS has all that it needs."""
    if host.is_bsd:
        return None
    found = {package: shutil.which(name, path=host.variable("PATH")) for name, package in _PACKAGES.items()}
    if missing := [package for package, path in found.items() if not path]:
        return f"it needs {' and '.join(missing)}, as from `sudo apt install {' '.join(missing)}`"
    try:
        trial = subprocess.run([str(found["bubblewrap"]), *_TRIAL], capture_output=True, timeout=_TRIAL_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap cannot start: {error}"
    return f"bubblewrap cannot start: {trial.stderr.decode(errors='replace').strip()}" if trial.returncode else None


def findings(situation: Situation) -> Iterator[Check]:
    """What stands between the user and the sandbox that they asked for."""
    host = situation.host
    if cause := obstacle(host):
        yield Check("FAIL", "sandbox", f"Claude Code will not start, as its sandbox cannot: {cause}")
    files = client_files(host, situation.launched)
    strongest = next((file for file in reversed(files) if setting(file, plan.ENABLED) is not None), None)
    if not strongest:
        yield Check("FAIL", "sandbox", "its settings were taken out; run `vannevar sandbox on`, or `off`")
    elif setting(strongest, plan.ENABLED) is not True:
        yield Check("FAIL", "sandbox", f"{with_tilde(host, strongest.path)} switches the sandbox off here")
    for file in files:
        if setting(file, "sandbox.excludedCommands"):
            yield Check("note", "sandbox", f"excludedCommands in {with_tilde(host, file.path)} run unconfined")
    for gap in gaps(situation):
        yield Check("note", "sandbox", f"commands still ask: {gap}")
    secrets = plan.project_secrets(situation) if situation.project else ()
    if tracked := sorted(situation.places.shown(path) for path in secrets if is_tracked(host, path)):
        more = f" and {len(tracked) - 3} more" if len(tracked) > 3 else ""
        yield Check("note", "sandbox", f"programs can read {', '.join(tracked[:3])}{more}, which git tracks")
