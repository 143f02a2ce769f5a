"""What web frameworks have in common."""

from __future__ import annotations

import re
from collections.abc import Iterable

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import Handler
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known, shown


def runs_tests_in(call: Call, environments: Iterable[str]) -> None:
    """Tests empty the database of the environment that they run in, so only one that is meant for them is safe."""
    for name in environments:
        if not is_known(name) or not re.search(r"test|^(ci|cucumber|e2e|)$", name):
            call.does(
                Kind.DISCARD, f"runs tests on the database of the environment {shown(name)}, which they may empty"
            )


def loads_own_code(*options: str) -> Handler:
    """For a tool that runs the files which its operands and these options name. Only the project's own are ordinary."""

    def handler(call: Call) -> None:
        for path in (*call.operands, *call.values(*options)):
            call.use("code", path)
            if any(call.area(place) != "project" for place in call.places(path)):
                call.does(Kind.UNKNOWN, f"runs {shown(path)}, which is not the project's", (path,))

    return handler


def runs_ruby_tests(call: Call, environments: Iterable[str] = ()) -> None:
    named = call.values("--environment") + call.variable("RAILS_ENV") + call.variable("RACK_ENV")
    runs_tests_in(call, [*environments, *named])
