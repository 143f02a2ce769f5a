"""The way into this package: a request in, its effects out."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from vannevar.commands.actions import record_action
from vannevar.commands.engine.recorder import Recorder
from vannevar.host import Host
from vannevar.model.effects import Analysis, Area
from vannevar.model.request import Request, ShellCommand

if TYPE_CHECKING:
    from vannevar.commands.own_programs import OwnPrograms


def analyse(
    request: Request, host: Host, area: Callable[[str], Area], own_programs: OwnPrograms | None = None
) -> Analysis:
    """Raises nothing. `area` says whose a real path is, so that no script from outside the project is opened."""
    recorder = Recorder(host, area)
    try:
        for action in request.actions:
            if isinstance(action, ShellCommand):
                from vannevar.commands.engine.dispatcher import Dispatcher  # the others need no shell or catalog

                Dispatcher(recorder, own_programs).analyse(action.text, request.cwd)
            else:
                record_action(recorder, action, request)
    except Exception as error:  # a deny rule holds even if the rest of the call is past a limit
        return recorder.log.analysis(failure=error)
    return recorder.log.analysis()
