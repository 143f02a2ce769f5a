"""The effects of setting a variable."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from vannevar.commands.engine import variables
from vannevar.commands.engine.foreign_paths import other_meaning
from vannevar.commands.engine.programs import known_name
from vannevar.commands.engine.recorder import Recorder
from vannevar.commands.engine.tool_folders import picks_a_toolchain
from vannevar.host.locations import go_folders
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import FORGE_TOKEN, SEARCH_PATH, example, is_known
from vannevar.shell.world import Context

if TYPE_CHECKING:
    from vannevar.commands.engine.dispatcher import Dispatcher

_NO_OUTPUT = re.compile(r"(URL|URI|ROUTE|ENDPOINT|BASE_PATH|BASEPATH|PUBLIC_PATH|API_PREFIX|HREF|^JAVA_HOME)$")
_HIDDEN_CACHES = ("RUFF_CACHE_DIR", "MYPY_CACHE_DIR", "UV_CACHE_DIR")  # each tool hides its folder from git
_LOOKS_LIKE_A_PATH = re.compile(r"(/|~/|\.\.?/|\.\w+$)[^\s:]*|\S*/\.\./\S*")


def record_assignment(dispatcher: Dispatcher, name: str, value: str, exported: bool, context: Context) -> None:
    recorder, origin, cwd = dispatcher.recorder, context.origin, context.cwd
    if FORGE_TOKEN in value and (exported or value != FORGE_TOKEN):
        recorder.exposes_forge_token(origin)
    if _changes_nothing(recorder, name, value, cwd):
        return
    meaning = variables.meaning(name, value, exported)
    if meaning == "steers":
        detail = f"sets {name}, which can change what runs or where it writes"
        recorder.add(Effect(Kind.UNKNOWN, origin, detail, option=(f"{name}={value}",)))
    elif meaning == "imports":
        for folder in set(value.split(":")) - {SEARCH_PATH}:
            recorder.touch(Effect(Kind.RUN_CHECKS, origin), folder or ".", cwd)
    elif meaning == "output" and name in _HIDDEN_CACHES:
        dispatcher.call_of(name, context).use("cache", value)
    elif meaning == "output" and name == "CARGO_TARGET_DIR":
        dispatcher.call_of(name, context).use("output", value)
    elif meaning == "output" and name == "COVERAGE_FILE" and "cov" not in os.path.basename(value):
        dispatcher.call_of(name, context).use("replace", value)  # a run starts by erasing it
    elif meaning == "output" or (exported and _LOOKS_LIKE_A_PATH.fullmatch(value) and not _NO_OUTPUT.search(name)):
        is_program = meaning != "output" and "/bin/" in value and known_name(recorder, value, cwd)
        if doubt := other_meaning(value):
            dispatcher.unknown(f"sets {name} for a program that {doubt}", origin)
        if not is_program:
            recorder.touch(Effect(Kind.WRITE, origin), value.removesuffix("/..."), cwd)


def _changes_nothing(recorder: Recorder, name: str, value: str, cwd: str) -> bool:
    """As far as which programs run, and where they write."""
    if name == "PATH":  # it may gain only folders whose programs are taken at their names
        added = (folder for folder in value.split(":") if folder != SEARCH_PATH)
        return all(folder and known_name(recorder, f"{folder}/x", cwd) for folder in added)
    if name == "path":  # zsh ties it to PATH, and finds no program at all in what is no folder
        return is_known(value) and not recorder.host.is_folder(os.path.join(cwd, value))
    if picks_a_toolchain(recorder.host, name, example(value)):
        return not recorder.overlay.was_changed(value)
    return name.startswith("GO") and value == go_folders(recorder.host).get(name)
