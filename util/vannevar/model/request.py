"""What an agent wants to do, in words that belong to no one client."""

from __future__ import annotations

from enum import Enum
from typing import Literal, NamedTuple, Union


class BadInput(Exception):
    """A call that cannot be read. The message names the cause."""


class ShellCommand(NamedTuple):
    text: str


class FileAccess(NamedTuple):
    """`write` leaves new content and `empty` leaves none. `replace` puts another file in this one's place."""

    use: Literal["read", "list", "write", "empty", "replace", "delete"]
    path: str


class FileMove(NamedTuple):
    source: str
    destination: str


class NameSearch(NamedTuple):
    """Lists the paths in `folder` that match a glob."""

    folder: str
    glob: str


class TextSearch(NamedTuple):
    """Searches the files at or below `path` for a regular expression, as ripgrep does with hidden files included."""

    path: str
    pattern: str
    prints_lines: bool = True  # otherwise only names or counts
    glob: str = ""
    ignores_case: bool = False
    spans_lines: bool = False


class Fetch(NamedTuple):
    url: str


class WebSearch(NamedTuple):
    query: str


class ToolCall(NamedTuple):
    """A call of any other tool, such as an MCP server's."""

    name: str
    texts: tuple[str, ...] = ()  # each string in its arguments


class Unfamiliar(NamedTuple):
    """A part of a call that its adapter does not understand, and that therefore cannot be approved."""

    detail: str  # a verb phrase


Action = Union[ShellCommand, FileAccess, FileMove, NameSearch, TextSearch, Fetch, WebSearch, ToolCall, Unfamiliar]


class Autonomy(Enum):
    """How much the user has let the agent do unasked."""

    ATTENDED = "attended"
    EDITS_ACCEPTED = "edits accepted"
    HANDS_OFF = "hands-off"  # the client settles by itself whatever is no hazard
    UNATTENDED = "unattended"  # a program runs the agent, and there is no client's judgement to fall back on


class Request(NamedTuple):
    tool: str  # what the client calls it; only ever shown
    actions: tuple[Action, ...]
    cwd: str  # absolute
    autonomy: Autonomy = Autonomy.ATTENDED
    is_planning: bool = False  # the agent is meant to change nothing yet
    can_prompt: bool = True  # otherwise a hazard is refused
    leaves_sandbox: bool = False  # it asks to run outside the client's own sandbox
    session: str = ""
    problem: str = ""  # why its actions could not be read
