"""What a command that is handed to a container or a terminal would do if it ran in the working directory."""

from __future__ import annotations

from copy import deepcopy

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.recorder import Recorder
from vannevar.commands.hazards.inner import run_apart
from vannevar.commands.project_code import scripts_of
from vannevar.model.effects import Effect, Kind


def effects_as_if_here(call: Call, argv: tuple[str, ...]) -> list[Effect]:
    """It finds what the call has done so far. The rest of the call cannot count on what it does in turn."""
    recorder = Recorder(call.host, call.area)
    so_far = (call.overlay, call.written, call.git)
    recorder.overlay, recorder.written, recorder.git = deepcopy(so_far, {id(call.host): call.host})
    recorder.command = " ".join(argv)
    return run_apart(call, recorder, call.context.state._replace(folders=(call.cwd,)), argv)


def runs_new_code(call: Call, effects: list[Effect]) -> bool:
    """Whether it runs a script that the call has written. Policy judges it apart from that write, and cannot tell."""
    runs = (effect for effect in effects if effect.kind is Kind.RUN_PROJECT)
    scripts = (script for run in runs for script in scripts_of(run.origin, run.path or call.cwd, call.host))
    return any(map(call.was_changed, scripts))
