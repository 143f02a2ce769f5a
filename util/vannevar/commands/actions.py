"""The effects of the actions that are no shell command."""

from __future__ import annotations

import os
import re

from vannevar.commands import urls
from vannevar.commands.engine.name_filters import plain_names
from vannevar.commands.engine.recorder import Recorder
from vannevar.commands.engine.task_names import name_words
from vannevar.host.secrets import is_secret
from vannevar.model import limits
from vannevar.model.effects import Destination, Effect, Invocation, Kind, Search, Selection
from vannevar.model.request import (
    Action,
    Fetch,
    FileAccess,
    FileMove,
    NameSearch,
    Request,
    TextSearch,
    ToolCall,
    Unfamiliar,
    WebSearch,
)

_DESTROYING = frozenset("delete destroy drop purge wipe erase truncate remove rm terminate nuke prune flush".split())
_KINDS = {
    "read": Kind.READ,
    "list": Kind.LIST,
    "write": Kind.WRITE,
    "empty": Kind.REPLACE,
    "replace": Kind.REPLACE,
    "delete": Kind.DELETE,
}


def record_action(recorder: Recorder, action: Action, request: Request) -> None:
    def origin(subject: str = "") -> Invocation:
        return Invocation((), f"{request.tool} {subject}" if subject else request.tool, (0, 0))

    if isinstance(action, FileAccess):
        _touch(recorder, Effect(_KINDS[action.use], origin(action.path)), action.path, request.cwd)
    elif isinstance(action, FileMove):
        _touch(recorder, Effect(Kind.READ, origin(action.source)), action.source, request.cwd)
        _touch(recorder, Effect(Kind.MOVE, origin(action.source)), action.source, request.cwd)
        _touch(recorder, Effect(Kind.REPLACE, origin(action.destination)), action.destination, request.cwd)
    elif isinstance(action, TextSearch):
        _touch(recorder, Effect(Kind.READ, origin(action.path), selection=_searched(action)), action.path, request.cwd)
    elif isinstance(action, NameSearch):
        _search_names(recorder, action, origin(action.folder), request.cwd)
    elif isinstance(action, Fetch):
        _fetch(recorder, action.url, origin(action.url), request.tool)
    elif isinstance(action, WebSearch):
        going_to = Destination(query=action.query)
        recorder.add(Effect(Kind.REMOTE_READ, origin(), "searches the web", destination=going_to, tool=request.tool))
    elif isinstance(action, ToolCall):
        _call_tool(recorder, action, origin(), request.cwd)
    elif isinstance(action, Unfamiliar):
        recorder.add(Effect(Kind.UNKNOWN, origin(), action.detail, beyond_patterns=True))


def _fetch(recorder: Recorder, url: str, origin: Invocation, tool: str) -> None:
    is_page = url.lower().startswith(("http://", "https://"))  # the client decides on those, where no rule does
    recorder.add(Effect(Kind.REMOTE_READ, origin, destination=urls.destination(url), tool=tool if is_page else ""))
    if urls.may_serve_a_secret(url):
        recorder.add(Effect(Kind.SECRET_READ, origin, "fetches what may be a secret"))


def _call_tool(recorder: Recorder, call: ToolCall, origin: Invocation, cwd: str) -> None:
    recorder.add(Effect(Kind.TOOL, origin, tool=call.name))
    if not _DESTROYING.isdisjoint(name_words(call.name.rpartition("__")[2])):
        recorder.add(Effect(Kind.DISCARD, origin, "is named for destroying something", tool=call.name, elsewhere=True))
    for text in call.texts:
        path = text.strip().removeprefix("file://")
        if len(path) <= limits.PATH_CHARACTERS and path.isprintable() and "://" not in path:
            path = os.path.join(cwd, recorder.host.without_tilde(path))
            is_there = recorder.host.exists(path)
            # A bare word such as `process.env` is a path only if there is such a file.
            is_path = is_there or (" " not in text and ("/" in text or text.startswith(".")))
            if is_path and (is_secret(path) or (is_there and is_secret(recorder.host.real_path(path)))):
                recorder.touch(Effect(Kind.READ, origin), path, cwd)


def _touch(recorder: Recorder, effect: Effect, path: str, cwd: str) -> None:
    # A client may trim a path and expand its `~`.
    for spelling in dict.fromkeys((path, path.strip())):
        if spelling == "~" or spelling.startswith("~/"):
            spelling = recorder.host.home + spelling[1:]
        recorder.touch(effect, spelling, cwd)
        if ".." in spelling:  # a client may drop it before links are followed, and the system does so after
            recorder.touch(effect, os.path.normpath(os.path.join(cwd, spelling)), cwd)


def _search_names(recorder: Recorder, search: NameSearch, origin: Invocation, cwd: str) -> None:
    fixed, *wild = re.split(r"(?=[*?\[{])", search.glob, maxsplit=1)
    if wild and re.search(r"\.\.(?![\w.])|[{,][/~]", wild[0].replace("...", "")):
        recorder.touch(
            Effect(Kind.UNKNOWN, origin, f"has the pattern {search.glob}, which may lead anywhere"), "/", cwd
        )
        return
    folder = os.path.dirname(fixed) if wild else fixed
    for root in dict.fromkeys((search.folder, search.folder.strip())):
        _touch(
            recorder, Effect(Kind.LIST, origin), folder if folder.startswith("~") else os.path.join(root, folder), cwd
        )


def _searched(search: TextSearch) -> Selection:
    """A glob can bring back files that git ignores."""
    lines = Search((search.pattern,) if search.prints_lines else (), "extended", search.ignores_case)
    return Selection(
        plain_names([search.glob]) if search.glob and not re.search(r"\s", search.glob) else (),
        only="files",
        among="all" if search.glob else "unignored",
        containing=None if search.prints_lines and search.spans_lines else lines,
    )
