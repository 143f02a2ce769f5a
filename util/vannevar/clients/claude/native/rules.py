"""The permission rules of all the client's settings files, ready for matching."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from vannevar.clients.claude.native.index import CommandIndex, PathIndex
from vannevar.clients.claude.native.patterns import NativeRule
from vannevar.clients.claude.settings import ClientFile

Behaviour = Literal["allow", "ask", "deny"]
BEHAVIOURS: tuple[Behaviour, ...] = ("deny", "ask", "allow")


class Rule(NamedTuple):
    behaviour: Behaviour
    text: str  # as written
    pattern: NativeRule
    file: ClientFile


class Rules:
    def __init__(self, files: Sequence[ClientFile]) -> None:
        self.files = files
        self.all = [
            Rule(behaviour, text, NativeRule.parse(text), file)
            for file in files
            for behaviour in BEHAVIOURS
            for text in file.permissions(behaviour)
        ]
        self._by_tool: dict[tuple[Behaviour, str], list[Rule]] = {}
        for rule in self.all:
            self._by_tool.setdefault((rule.behaviour, rule.pattern.tool), []).append(rule)
        self._commands = {name: CommandIndex([rule.pattern for rule in self.of(name)]) for name in BEHAVIOURS}
        self._paths = {
            key: PathIndex([rule.pattern for rule in rules]) for key, rules in self._by_tool.items() if key[1] != "Bash"
        }
        added = (file.permissions("additionalDirectories") for file in files)
        self.added_folders = [folder for folders in added for folder in folders if folder.strip()]

    @staticmethod
    def cached(files: Sequence[ClientFile]) -> Rules:
        """Saved rules run into the thousands, so they are indexed again only when a file has changed."""
        for rules in tuple(_recent):
            if _contents(rules.files) == _contents(files):
                return rules
        _recent.appendleft(rules := Rules(files))
        return rules

    def with_allowed(self, texts: Iterable[str]) -> Rules:
        added = ClientFile("local", "the suggestions", b"", {"permissions": {"allow": list(texts)}})
        return Rules([*self.files, added])

    def of(self, behaviour: Behaviour, tool: str = "Bash") -> list[Rule]:
        return self._by_tool.get((behaviour, tool), [])

    def blanket(self, behaviour: Behaviour) -> Rule | None:
        """A rule for the whole Bash tool."""
        return next((rule for rule in self.matching(behaviour, [""]) if rule.pattern.body is None), None)

    def matching(self, behaviour: Behaviour, texts: Iterable[str]) -> Iterator[Rule]:
        rules = self.of(behaviour)
        for text in texts:
            candidates = (rules[at] for at in self._commands[behaviour].candidates(text))
            yield from (rule for rule in candidates if rule.pattern.covers_command(text))

    def first(self, behaviour: Behaviour, texts: Iterable[str]) -> Rule | None:
        return next(self.matching(behaviour, texts), None)

    def for_path(self, behaviour: Behaviour, tool: str, path: str, home: str, project: str) -> Iterator[Rule]:
        """The Read or Edit rules that match an absolute path."""
        if rules := self.of(behaviour, tool):
            candidates = (rules[at] for at in self._paths[behaviour, tool].candidates(path))
            yield from (rule for rule in candidates if rule.pattern.covers_path(path, home, project, rule.file.base))


_recent: deque[Rules] = deque(maxlen=8)


def _contents(files: Sequence[ClientFile]) -> list[tuple[str, str, bytes]]:
    return [(file.scope, file.path, file.content) for file in files]
