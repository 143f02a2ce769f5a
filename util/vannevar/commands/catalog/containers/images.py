"""Tells when `docker run` does no more than start an image as it was built, so that a rule can name the image."""

from __future__ import annotations

import re

from vannevar.commands.engine.call import Call
from vannevar.commands.urls import LOOPBACK
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

# None of these chooses what runs, feeds it input, shares a folder or redirects its traffic.
_PLAIN_OPTIONS = frozenset(
    "--detach --rm --tty --init --quiet --name --publish --label --platform --memory --cpus --env --env-file".split()
)
_PLAIN_VALUE = re.compile(r"[\w-]*", re.ASCII)
_LOCAL_URL = re.compile(rf"https?://({LOOPBACK.pattern}|host\.docker\.internal)(:\d+)?(/[\w/-]*)?", re.ASCII)


def gist_of_run(call: Call) -> tuple[str, ...]:
    """The command, its files of variables and its image; nothing if any other word matters."""
    match = call.match
    has_plain_options = not match.unlisted and all(given.option.names[-1] in _PLAIN_OPTIONS for given in match.given)
    is_plain = has_plain_options and all(map(_is_plain_setting, call.values("--env")))
    files = call.values("--env-file")
    if call.effect is not Kind.PROCESS or len(call.operands) != 1 or not is_plain or any(map(call.was_changed, files)):
        return ()
    gist = (*call.origin.head, *(word for file in files for word in ("--env-file", file)), *call.operands)
    return gist if all(map(is_known, gist)) else ()


def _is_plain_setting(setting: str) -> bool:
    """It names no program to run, and no other machine to send the container's secrets to."""
    from vannevar.commands.engine.variables import meaning  # slow to load

    name, _, value = setting.partition("=")
    is_plain = _PLAIN_VALUE.fullmatch(value) or _LOCAL_URL.fullmatch(value)
    return bool(is_plain) and is_known(name) and meaning(name, value, exported=True) == "harmless"
