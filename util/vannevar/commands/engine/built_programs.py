"""Programs that the call compiles from the project's sources and then runs, which is all that `go run` does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import UNKNOWN_OUTPUT, shown

if TYPE_CHECKING:
    from vannevar.commands.engine.call import Call
    from vannevar.commands.engine.recorder import Recorder
    from vannevar.shell.world import Context


def builds_program(call: Call, output: str | None, sources: Sequence[str], folders: Sequence[str] = ()) -> None:
    """Note that a compiler makes a program of these files or packages, with headers and libraries from `folders`."""
    places = call.places(output) if output else []
    if len(places) != 1 or call.is_folder(places[0]) or call.area(places[0]) == "other" or call.match.unlisted:
        return
    if sources and all(_is_the_projects(call, path) for path in (".", *sources, *folders)):
        call.written.programs[places[0]] = tuple(place for source in sources for place in call.places(source))
        if call.origin.parent is None:  # a wrapper such as xargs may succeed without running it
            call.output = UNKNOWN_OUTPUT._replace(on_success=_built(places[0]))


def _is_the_projects(call: Call, path: str) -> bool:
    is_one_file = path != "-" and len(call.places(path)) == 1
    return is_one_file and call.is_in_project(path) and not call.was_changed(path)


def _built(place: str) -> str:
    return f"{place} is built"


def sources_of(recorder: Recorder, context: Context) -> tuple[str, ...]:
    """Of the program that is about to run; none unless it can only be what the compiler made."""
    program = context.origin.argv[0]
    places = recorder.places(program, context.cwd) if recorder.written.programs and "/" in program else []
    if len(places) != 1 or not recorder.overlay.was_written_once(places[0]):
        return ()
    # A build that fails or is skipped leaves whatever was there.
    if recorder.host.exists(places[0]) and not context.state.is_sure_of(_built(places[0])):
        return ()
    return recorder.written.programs.get(places[0], ())


def run_built(call: Call) -> None:
    program, *arguments = call.origin.argv
    call.written.run_as_written.update(call.places(program))
    call.record(Effect(Kind.RUN_PROJECT, call.origin, f"runs {shown(program)}"), ".")
    call.guess_paths(arguments)
