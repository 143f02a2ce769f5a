"""What policy asks of the agent's client. This one has no rules and no files; an adapter overrides what it has."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from vannevar.host import Host
from vannevar.model.effects import Effect, Invocation
from vannevar.model.request import Request
from vannevar.settings import Entry

if TYPE_CHECKING:
    from vannevar.policy.places import Places
    from vannevar.policy.ruling import Ruling, UserRule


class Client:
    def __init__(self, host: Host, launched: str) -> None:
        self.host = host
        self.launched = launched

    def opened_folders(self) -> Iterable[Entry]:
        """The folders outside the project that the user has opened in the client."""
        return ()

    def guarded_paths(self) -> Iterable[str]:
        """Where its settings lie, besides the usual places that `guards` knows by name."""
        return ()

    def keeps(self, path: str) -> bool:
        """Whether a real path is one of its own working files, such as a plan, on which it decides alone."""
        return False

    def is_scratchpad(self, folder: str) -> bool:
        """Whether a real folder is the temporary one that it gives the agent for drafts."""
        return False

    def grant(self, request: Request, effect: Effect, ruling: Ruling, places: Places) -> UserRule | None:
        """The user's saved approval, if one covers an effect that would ask and is no hazard.

        Its decision is "allow", or "pass" where only the client can tell how far it goes.
        """
        return None

    def tool_restriction(self, request: Request) -> UserRule | None:
        """The user's saved rule that asks about or denies every call of this tool."""
        return None

    def command_restriction(self, command: Invocation) -> UserRule | None:
        """The user's saved rule that asks about or denies this command."""
        return None

    def effect_restriction(self, effect: Effect) -> UserRule | None:
        """The user's saved rule that asks about or denies what this effect reaches. "pass" only withholds approval."""
        return None
