"""The way into this package: a request in, its effects out."""

from __future__ import annotations

from collections.abc import Callable

from vannevar.commands.engine.trace import Trace
from vannevar.commands.tools import trace_tool
from vannevar.host import Host
from vannevar.model.effects import Analysis, Area
from vannevar.model.request import Request, ShellCommand


def analyse(request: Request, host: Host, area: Callable[[str], Area]) -> Analysis:
    """Raises nothing. `area` says whose a real path is, so that no script from outside the project is opened."""
    commands = [action.text for action in request.actions if isinstance(action, ShellCommand)]
    if commands:
        from vannevar.commands.engine.dispatcher import Dispatcher  # the other actions need no shell or catalog

        dispatcher = Dispatcher(host, area)
    trace = dispatcher if commands else Trace(host, area)
    failure = None
    try:
        for action in request.actions:
            if isinstance(action, ShellCommand):
                dispatcher.analyse(action.text, request.cwd)
            else:
                trace_tool(trace, action, request)
    except Exception as error:  # a deny rule holds even if the rest of the call is past a limit
        failure = error
    return Analysis(tuple(trace.effects), tuple(trace.invocations), failure)
