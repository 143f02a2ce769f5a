"""What the hook does about a shell command while the sandbox is on.

It never approves on the strength of the sandbox, which may be off without its knowing. At most it makes no decision:
the client then runs the command unasked if it confines it, and prompts if it does not.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vannevar.clients.claude.client import ClaudeClient
from vannevar.clients.claude.sandbox import user_record
from vannevar.clients.claude.sandbox.syncing import is_in_users_settings, sync
from vannevar.decision import Situation
from vannevar.model.rules import Rule
from vannevar.model.verdict import Verdict

RELOAD_SECONDS = 3.0  # that a running client takes to notice a change to its settings
# The sandbox does not stop the other kinds, such as a read outside the project or a push to an open host.
_CONTAINED_KINDS = ("unknown", "run-project", "run-checks", "install", "process", "remote-read")
_TIGHTENING_KEYS = frozenset(
    """enabled failIfUnavailable autoAllowBashIfSandboxed allowUnsandboxedCommands filesystem.denyRead
    filesystem.denyWrite network.deniedDomains""".split()
)


def may_be_left(verdict: Verdict, situation: Situation) -> bool:
    """Whether the sandbox and undo between them make all that would ask harmless. Updates the client's settings."""
    asking = [finding for finding in verdict.effects if finding.decision == "ask"]
    is_contained = all(each.rule_id is Rule.EFFECT and each.kind in _CONTAINED_KINDS for each in asking)
    try:
        is_covered = bool(asking) and is_contained and not any(gaps(situation))
        is_in_step = _catch_up(situation)
    except Exception:  # the verdict stands; `vannevar doctor` names the cause
        return not asking
    return not asking or (is_covered and is_in_step)


def _catch_up(situation: Situation) -> bool:
    """Follow edits by hand, new secrets and new projects, and give the client time to notice."""
    if not is_in_users_settings(situation.host):
        return False
    stamp = f"{os.path.dirname(user_record(situation.host))}/changed"  # so that calls beside this one wait too
    if sync(situation, is_hooked=True, environment={}):
        Path(stamp).touch()
    with suppress(OSError):
        if 0 < (left := os.stat(stamp).st_mtime + RELOAD_SECONDS - time.time()) <= RELOAD_SECONDS:
            time.sleep(left)
    return True


def gaps(situation: Situation) -> Iterator[str]:
    """Why no command is left to the sandbox here."""
    client = situation.client
    assert isinstance(client, ClaudeClient)
    if not situation.project:
        yield "this is no project, so the sandbox lets a command write anywhere below it"
    if not situation.settings.choice("undo").value:
        yield '"undo" is false, so nothing covers what a command does inside the project'
    if not {"user", "local"} <= set(client.flags.sources):
        yield "Claude Code was started without the user's or the local settings"
    for file in client.files:
        widened = sorted(set(_keys(file.document.get("sandbox"))) - _TIGHTENING_KEYS)
        if widened and not client.is_the_users(file):
            yield f"{file.path} came with the clone and sets sandbox.{widened[0]}"


def _keys(section: object) -> Iterator[str]:
    for name, value in section.items() if isinstance(section, dict) else ():
        yield from (f"{name}.{inner}" for inner in value) if isinstance(value, dict) else (name,)
