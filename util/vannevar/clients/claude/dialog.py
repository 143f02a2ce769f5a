"""Who shows the prompt.

A hook's "ask" overrules all that the user has granted in Claude Code, and its dialog has no "don't ask again". So where
the client would prompt by itself, the hook makes no decision, and puts its reason into the client's dialog.
"""

from __future__ import annotations

import os

from vannevar.clients.claude.client import ClaudeClient
from vannevar.decision import Situation
from vannevar.host import is_within
from vannevar.model.effects import Kind
from vannevar.model.request import NameSearch, Request, ShellCommand, TextSearch
from vannevar.model.verdict import Verdict
from vannevar.policy.modes import needs_the_user
from vannevar.settings.layers import DEFAULTS


def is_left_to_client(verdict: Verdict, request: Request, situation: Situation) -> bool:
    """Whether a hook that is told its client answers this verdict of "ask" with no decision."""
    client = situation.client
    if verdict.decision != "ask" or not isinstance(client, ClaudeClient):
        return False
    asking = [finding for finding in verdict.effects if finding.decision == "ask"]
    if not asking or needs_the_user(verdict):
        return False
    if situation.settings.choice("otherwise").source != DEFAULTS:
        return False
    reads = [finding.path for finding in asking if finding.kind == Kind.READ and finding.path]
    if reads:  # a search tool is checked by where it starts
        searches = (action for action in request.actions if isinstance(action, (TextSearch, NameSearch)))
        reads += (_start(search, request, client) for search in searches)
    if any(is_within(path, client.launched) for path in reads):  # the client reads there unasked
        return False
    commands = (action.text for action in request.actions if isinstance(action, ShellCommand))
    return not any(_runs_unasked(command, request.cwd, client) for command in commands)


def _start(search: TextSearch | NameSearch, request: Request, client: ClaudeClient) -> str:
    path = search.path if isinstance(search, TextSearch) else search.folder
    return client.host.real_path(client.host.home + path[1:] if path[0] == "~" else os.path.join(request.cwd, path))


def _runs_unasked(command: str, cwd: str, client: ClaudeClient) -> bool:
    """No rule covers what asks, so then the client takes that part for read-only."""
    from vannevar.clients.claude.native.model import Client

    return Client(client.rules, client.host.home, client.launched).decide(command, cwd).decision == "allow"
