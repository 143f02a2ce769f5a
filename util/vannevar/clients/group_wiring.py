"""The wiring of a client that takes one hook, for every tool, in the layout of `hook_groups`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar

from vannevar.clients.adapter import Fields
from vannevar.clients.hook_groups import HookGroup, WiredHook, hooks_file, wired_hooks
from vannevar.clients.user_files import UserFile, read_object
from vannevar.clients.wiring import Check, WiredCommand, Wiring

_EVERY_TOOL = ".*"


class GroupWiring(Wiring):
    event: ClassVar[str]
    file_name: ClassVar[str]  # in the client's folder, in home and in a project
    allows_comments: ClassVar[bool] = False  # in that file
    options: ClassVar[Fields]  # the hook's own. A client goes on unanswered after the timeout, so that is generous.

    def files(self, in_project: bool) -> list[UserFile]:
        hook = {"type": "command", "command": self.command, **self.options}
        file = hooks_file(self.path(in_project), [HookGroup(self.event, _EVERY_TOOL, hook)])
        return [file._replace(allows_comments=self.allows_comments)]

    def wired_commands(self) -> list[WiredCommand]:
        return [
            WiredCommand(hook.command, self.path(in_project), "project" if in_project else "user")
            for in_project in self.scopes()
            for hook in self.hooks_in(self.path(in_project))
        ]

    def checks(self) -> Iterator[Check]:
        yield self.presence()
        for path in dict.fromkeys(wired.path for wired in self.wired_commands()):
            if not any(hook.matcher in (_EVERY_TOOL, "*", "") for hook in self.hooks_in(path)):
                detail = f"the hook in {self.short(path)} is not for every tool; run `{self.own_command('install')}`"
                yield Check("FAIL", "wiring", detail)

    def path(self, in_project: bool) -> str:
        return f"{f'{self.launched}/.{self.name}' if in_project else self.folder}/{self.file_name}"

    def scopes(self) -> tuple[bool, ...]:
        """In home, the project's file is the user's."""
        return (False,) if self.path(True) == self.path(False) else (False, True)

    def hooks_in(self, path: str) -> list[WiredHook]:
        return [hook for hook in wired_hooks(read_object(path)) if hook.event == self.event]
