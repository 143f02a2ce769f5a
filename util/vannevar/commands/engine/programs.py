"""Programs that are named by a path: installed tools, and the project's own scripts."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from vannevar.host import HostError
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import is_known, shown

if TYPE_CHECKING:
    from vannevar.commands.engine.call import Call
    from vannevar.commands.engine.recorder import Recorder

_SYSTEM_FOLDERS = frozenset(
    "/bin /sbin /usr/bin /usr/sbin /usr/libexec /usr/local/bin /usr/local/go/bin /opt/homebrew/bin".split()
)
_HOME_FOLDERS = (
    ".local/bin",
    ".cargo/bin",
    "go/bin",
    ".bun/bin",
    ".deno/bin",
    ".dotnet",
    ".pyenv/shims",
    ".rbenv/shims",
)
_TOOL_FOLDER = re.compile(r".*/(node_modules/\.bin|\.?venv[\w.-]*/bin|\.?env/bin|vendor/bin)")
# Launchers that a build tool or a framework generates, and that stand for the tool.
_LAUNCHER = re.compile(r".*/(?:(gradle|mvn)w|bin/(rails|rake|rspec|rubocop|standardrb|bundle|brakeman|phpunit))")
_SHELL_SHEBANG = re.compile(r"#! *(/usr/bin/env +|(/usr(/local)?)?/bin/)(ba|da|z)?sh( +-[eux]+)? *\n")


def known_name(recorder: Recorder, program: str, cwd: str) -> str:
    """The bare name by which a program given as a path may be judged, or "" if it lies in no folder of tools."""
    path = os.path.join(cwd, program)
    if not is_known(path):
        return ""
    host, overlay = recorder.host, recorder.overlay
    folder, name = os.path.split(path)
    if folder in _SYSTEM_FOLDERS:
        return name
    folders = overlay.real_paths(folder)
    real = f"{folders[0]}/{name}"
    if len(folders) > 1 or overlay.was_changed(real):
        return ""
    if folders[0] in (host.real_path(f"{host.home}/{installed}") for installed in _HOME_FOLDERS):
        return name
    if folders[0] == f"{sys.prefix}/bin" and name.startswith(("vannevar", "claude-audit-")):
        return name
    if recorder.area(real) != "project":
        return ""
    launcher = _LAUNCHER.fullmatch(real)
    if launcher:
        return launcher[1] or launcher[2]
    return name if _TOOL_FOLDER.fullmatch(folders[0]) else ""


def run_file(call: Call, path: str, arguments: Sequence[str], as_shell: bool = False) -> None:
    """A shell script counts as its commands. Any other file is a program of the project's, which is not looked into."""
    if as_shell:
        call.touch(Kind.READ, path)
    try:
        text = call.script_text(path)
    except HostError:
        if as_shell:
            raise
        text = None  # such as a large binary
    if text is not None and (as_shell or _SHELL_SHEBANG.match(text)):
        call.output = call.run_shell(text, arguments, script=path, routine=True)
        if call.was_changed(path):
            call.file_text(path)  # a shell reads its script as it goes
    elif all(call.area(place) != "other" for place in call.places(path)):
        call.record(Effect(Kind.RUN_PROJECT, call.origin, f"runs {shown(path)}"))
    else:
        call.unknown("runs a program from outside the project")
    call.guess_paths(arguments, [Kind.READ] if text else [Kind.READ, Kind.WRITE])
