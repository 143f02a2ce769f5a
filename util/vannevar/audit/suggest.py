"""Proposes the rules that would remove the most prompts and are not too wide."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from vannevar.audit.check import Checked, check
from vannevar.audit.free_text import holds_only_names
from vannevar.audit.table import Usage
from vannevar.clients.claude.native.model import Client
from vannevar.clients.claude.native.operands import PATH_CHECKED
from vannevar.clients.claude.native.readonly import is_read_only
from vannevar.clients.claude.native.syntax import Part, read_command
from vannevar.clients.claude.native.wrappers import allow_texts, rule_text
from vannevar.masking import holds_secret, mask_remark
from vannevar.policy.advice.width import Doors
from vannevar.policy.advice.words import SUBCOMMAND

_DEEPEST_PREFIX = 5
_LONGEST_EXACT_RULE = 120
_PLAIN_WORD = re.compile(r"[\w./@:=+-]+", re.ASCII)
_BARE_TASK = re.compile(r"[a-z]+ [a-z:-]+")  # such as `make test`, which is bound to recur
WAS_DENIED = "would cover a command that was denied"
UNDESCRIBED = "Vannevar does not know this program"
_HOLDS_A_SECRET = "would hold a secret"
_HOLDS_FREE_TEXT = "would hold text that is no program, subcommand, option, lasting path or host"


class Candidate(NamedTuple):
    key: str  # the list in the settings that it goes into
    value: str
    objection: str = ""  # why it is not offered
    note: str = ""


class Suggestion(NamedTuple):
    candidate: Candidate
    usages: list[Usage]  # the commands that need it

    @property
    def invocations(self) -> int:
        return sum(usage.calls for usage in self.usages)

    @property
    def prompts(self) -> int:
        return sum(usage.user for usage in self.usages)


class Suggestions(NamedTuple):
    offered: list[Suggestion]
    withheld: list[Suggestion]
    resolved: list[Usage]
    uncovered: int


class Refusals:
    """The words of each command that was denied, sorted so that a prefix is quick to find."""

    def __init__(self, commands: Iterable[Sequence[str]]) -> None:
        self._commands = sorted(map(tuple, commands))

    def any_starts_with(self, words: Sequence[str]) -> bool:
        at = bisect_left(self._commands, tuple(words))
        return at < len(self._commands) and self._commands[at][: len(words)] == tuple(words)


Needs = dict[Usage, set[Candidate]]


def select(needs: Needs, min_count: int, confirmed: Callable[[Needs], list[Usage]] = list) -> Suggestions:
    """A command counts for a candidate only if all else that it needs is offered too, and is `confirmed` to help."""
    needs = {usage: _without_secrets(wanted, usage.command) for usage, wanted in needs.items()}
    resolved = confirmed({u: wanted for u, wanted in needs.items() if wanted and not any(c.objection for c in wanted)})
    while True:
        offered = _ranked(needs, resolved)
        rare = {suggestion.candidate for suggestion in offered if len(suggestion.usages) < min_count}
        if not rare:
            break
        resolved = [usage for usage in resolved if rare.isdisjoint(needs[usage])]
    withheld = [s for s in _ranked(needs, needs) if s.candidate.objection and len(s.usages) >= min_count]
    return Suggestions(offered, withheld, resolved, len(needs))


def _without_secrets(candidates: set[Candidate], command: str) -> set[Candidate]:
    def safe(candidate: Candidate) -> Candidate:
        value, objection = mask_remark(candidate.value, command), mask_remark(candidate.objection, command)
        if value != candidate.value:
            return Candidate(candidate.key, value, _HOLDS_A_SECRET)
        return candidate._replace(objection=objection)

    return set(map(safe, candidates))


def _ranked(needs: Needs, usages: Iterable[Usage]) -> list[Suggestion]:
    grouped: dict[Candidate, list[Usage]] = {}
    for usage in usages:
        for candidate in needs[usage]:
            grouped.setdefault(candidate, []).append(usage)
    suggestions = [Suggestion(candidate, needing) for candidate, needing in grouped.items()]
    return sorted(suggestions, key=lambda s: (-s.prompts, -s.invocations, -len(s.usages), s.candidate))


def suggest_native(client: Client, checked: Sequence[Checked], min_count: int) -> Suggestions:
    asked = [row for row in checked if row.verdict.decision == "ask"]
    proposer = _Proposer(client, checked)
    needs = {usage: {proposer.candidate(part) for part in verdict.uncovered} for usage, verdict in asked}

    def confirmed(possible: Needs) -> list[Usage]:
        rules = {candidate.value for wanted in possible.values() for candidate in wanted}
        widened = client._replace(rules=client.rules.with_allowed(rules))
        return [usage for usage, verdict in check(widened, possible) if verdict.decision == "allow"]

    return select(needs, min_count, confirmed)


class _Proposer:
    def __init__(self, client: Client, checked: Sequence[Checked]) -> None:
        self._project = client.project
        self._doors = Doors.in_project(client.project, PATH_CHECKED)
        self._denied = Refusals(text.split() for row in checked for text in _denied_texts(client, row))
        self._calls: Counter[str] = Counter()
        for usage, verdict in checked:
            for text in set(map(rule_text, verdict.uncovered)):
                self._calls[text] += usage.calls

    def candidate(self, part: Part) -> Candidate:
        """The shortest safe prefix; failing that, the exact text if it recurs; failing that, why there is none."""
        text = rule_text(part)
        refused, may_narrow = None, True
        for words in filter(self._doors.ends_at_a_command, _prefixes(text)):
            body, door = " ".join([*words, "*"]), self._doors.of_prefix(words)
            objection = door.reason if door else self._objection(body)
            if not objection and self._doors.is_described(words):
                return _rule(body)
            if not objection:
                following = text.split()[len(words) :]
                if following and SUBCOMMAND.fullmatch(following[0]):
                    continue  # nothing says how deep an unknown program's subcommands go
                return _rule(body)._replace(note=UNDESCRIBED)
            if objection == _HOLDS_FREE_TEXT:  # which even a withheld rule must not show
                body = " ".join([*words[:-1], "..."])
            if may_narrow:
                refused, may_narrow = _rule(body, objection), door is not None and door.is_by_subcommand
            if not door:  # a longer prefix would only sidestep the user's refusal, or pin the secret
                break
        if (self._calls[text] > 1 or _BARE_TASK.fullmatch(text)) and self._may_be_exact(text):
            return _rule(text)
        return refused or _rule("...", "has no plain words to write a rule for")

    def _may_be_exact(self, text: str) -> bool:
        is_writable = len(text) <= _LONGEST_EXACT_RULE and text.isprintable() and not re.search(r"[*\\]", text)
        return is_writable and not self._objection(text) and not self._doors.of_command(text)

    def _objection(self, body: str) -> str:
        if self._denied.any_starts_with(body.removesuffix(" *").split()):
            return WAS_DENIED
        if holds_secret(body):
            return _HOLDS_A_SECRET
        return "" if holds_only_names(body.removesuffix(" *").split(), self._project) else _HOLDS_FREE_TEXT


def _rule(body: str, objection: str = "") -> Candidate:
    escaped = re.sub(r"[()]", r"\\\g<0>", body)
    return Candidate("permissions.allow", f"Bash({escaped})", objection)


def _prefixes(text: str) -> Iterator[list[str]]:
    """The leading plain words, longer each time."""
    words = text.split()[:_DEEPEST_PREFIX]
    for length, word in enumerate(words, 1):
        if not _PLAIN_WORD.fullmatch(word):
            return
        if not word.startswith("-") and "=" not in word:
            yield words[:length]


def _denied_texts(client: Client, row: Checked) -> list[str]:
    """Of a command that the user or a rule refused, the parts that may have been the cause."""
    if not row.usage.denied and row.verdict.decision != "deny":
        return []
    parts = read_command(row.usage.command, client.home).parts
    texts = [text for part in parts if not is_read_only(part.arguments) for text in allow_texts(part)]
    if row.verdict.rule and row.verdict.decision == "deny":
        return [text for text in texts if row.verdict.rule.pattern.covers_command(text)] or texts
    return texts if parts else [row.usage.command]
