"""Programs that are named by a path: installed tools, and the project's own scripts."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

from vannevar.commands.engine.tool_folders import SYSTEM_FOLDERS, holds_installed_tools
from vannevar.host import HostError
from vannevar.host.secrets import is_secret
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import DOWNLOAD, Stream, is_known, shown, with_variables

if TYPE_CHECKING:
    from vannevar.commands.engine.call import Call
    from vannevar.commands.engine.recorder import Recorder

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
    if folder in SYSTEM_FOLDERS:
        return name
    folders = overlay.real_paths(folder)
    real = f"{folders[0]}/{name}"
    if len(folders) > 1 or overlay.was_changed(real):
        return ""
    # The call must not have moved anything there.
    if holds_installed_tools(host, folder.rstrip("/")) and folders[0] == host.real_path(folder):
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
    if call.written.is_download(call.places(path)):
        call.runs_unknown_code(DOWNLOAD)
    is_written = bool(call.written.texts(call.places(path)))
    try:
        texts = script_texts(call, path)
    except HostError:
        if as_shell:
            raise
        texts = []  # such as a large binary
    # A shell runs a file without `#!` itself, but what is on the disk may be a binary.
    scripts = [text for text in texts if as_shell or _SHELL_SHEBANG.match(text) or (is_written and text[:2] != "#!")]
    if scripts:
        # A pattern for a script covers the script as it is, and not what the command puts in its place.
        outputs = [call.run_shell(text, arguments, script=path, routine=not is_written) for text in scripts]
        call.output = reduce(Stream.either, outputs) if scripts == texts else call.output
        if call.was_changed(path) and not _is_as_written(call, path):
            call.file_text(path)  # a shell reads its script as it goes
    if not scripts or scripts != texts:
        _runs_unread(call, path)
        if is_written:
            call.file_text(path)  # no pattern for the program covers this new one
    call.guess_paths(arguments, [Kind.READ] if any(texts) else [Kind.READ, Kind.WRITE])


def _runs_unread(call: Call, path: str) -> None:
    if all(call.area(place) != "other" for place in call.places(path)):
        call.record(Effect(Kind.RUN_PROJECT, call.origin, f"runs {shown(path)}"))
    else:
        call.unknown("runs a program from outside the project")


def script_texts(call: Call, path: str) -> list[str]:
    """Each text that a script may have by now. If it may also have another, that is recorded as unknown."""
    places = call.places(path)
    written = call.written.texts(places)
    if _is_as_written(call, path):
        call.written.run_as_written.add(places[0])
        on_disk = call.host.text(places[0])  # in case the write does not happen
        return written if on_disk is None else [*written, on_disk]
    text = call.script_text(path)
    if written:
        call.unknown(f"runs {shown(path)}, whose text is not certain")
    return [with_variables(text) for text in written] if text is None else [text]


def _is_as_written(call: Call, path: str) -> bool:
    places = call.places(path)
    is_ours = len(places) == 1 and call.area(places[0]) != "other" and not is_secret(places[0])
    return is_ours and call.written.is_certain(places[0]) and bool(call.written.texts(places))
