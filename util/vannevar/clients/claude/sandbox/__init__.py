"""Writes Claude Code's own sandbox settings from Vannevar's policy. Every call loads this module, and no other here."""

from __future__ import annotations

from vannevar.host import Host
from vannevar.host.locations import state_folder


def user_record(host: Host) -> str:
    """Says what was changed in the user's settings. It is there from `vannevar sandbox on` until `off`."""
    return f"{state_folder(host)}/sandbox/user.json"


def is_on(host: Host) -> bool:
    """Whether the user has asked for the sandbox. That the client really uses it cannot be known."""
    return not host.is_absent(user_record(host))
