"""Decides in the caller's own process, and starts a resident process for the calls that follow."""

from __future__ import annotations

import gc
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from vannevar.hook import interpreter


def run(payload: bytes, cwd: bytes, write: Callable[[bytes], None]) -> None:
    gc.disable()  # the process ends in a moment, and collecting while modules load finds nothing
    interpreter.add_libraries()
    from vannevar.clients.exchange import respond
    from vannevar.host.locations import has_bashlex, state_folder
    from vannevar.model import limits
    from vannevar.model.rules import Rule

    started = time.monotonic()
    response = respond(payload, os.environ, os.fsdecode(cwd), sys.argv[1:])
    was_cut_short = any(finding.rule_id is Rule.ERROR for finding in response.verdict.effects)
    if response.call and was_cut_short and time.monotonic() - started > limits.SECONDS:
        # On a crowded machine, loading modules alone can use up a decision's time. They are loaded now.
        response = respond(payload, os.environ, os.fsdecode(cwd), sys.argv[1:])
    write(response.output)
    if not response.call:
        return
    situation = response.call.situation
    with suppress(Exception):  # the answer is out, and a second one would spoil it
        response.record()
        if not has_bashlex():
            interpreter.forget(state_folder(situation.host))
        elif situation.settings.choice("resident").value:
            from vannevar.hook import resident

            resident.start(situation.host)
