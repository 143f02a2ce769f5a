"""The client's checks in the order in which it makes them, in its default mode."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vannevar.clients.claude.native.operands import READERS
from vannevar.clients.claude.native.places import PathChecks
from vannevar.clients.claude.native.readonly import FIND_ACTIONS, is_read_only
from vannevar.clients.claude.native.rules import Behaviour, Rule, Rules
from vannevar.clients.claude.native.syntax import RUN_TIME, Part, Reading, read_command
from vannevar.clients.claude.native.wrappers import allow_texts, behind_xargs, program_of, restricting_texts, unwrapped

_RUNS_UNSEEN = frozenset(". alias coproc eval exec flock ionice nocorrect setsid source trap watch".split())
_SHELLS = frozenset({"bash", "sh", "zsh"})
_JQ_FILE_OPTIONS = frozenset("-f -L --from-file --library-path --rawfile --slurpfile".split())
_SPACED_OPERATOR = re.compile(r" ?(&&|\|\|?) ?")


class NativeVerdict(NamedTuple):
    decision: Behaviour
    reason: str
    rule: Rule | None = None  # the ask or deny rule that decided
    uncovered: tuple[Part, ...] = ()  # set where a rule for each of these would remove the prompt
    compound: bool = False
    insists: bool = False  # the prompt stays whatever a hook answers


class Client(NamedTuple):
    rules: Rules
    home: str
    project: str

    def decide(self, command: str, cwd: str | None = None) -> NativeVerdict:
        reading = read_command(command, self.home)
        paths = PathChecks(self.rules, self.home, self.project, cwd or self.project, reading.parts)
        obstacle = reading.obstacle or next(filter(None, map(_unfollowed, reading.parts)), "")
        verdict = (
            self._restriction(command, reading, None if obstacle else paths)
            or self._safety_check(reading, paths, is_followed=not obstacle and not reading.grouping)
            or self._by_allow_rules(command, reading, paths, obstacle)
        )
        return verdict._replace(compound=len(reading.parts) > 1)

    def allow_rules_used(self, command: str) -> list[Rule]:
        """Every allow rule that matches the command or a part of it."""
        reading = read_command(command, self.home)
        whole = [*filter(None, [self.rules.blanket("allow")]), *self._for_whole("allow", command)]
        return [*whole, *(rule for part in reading.parts for rule in self._allowing(part))]

    def _restriction(self, command: str, reading: Reading, paths: PathChecks | None) -> NativeVerdict | None:
        if rule := self._restricting("deny", command, reading) or self._denied_pipeline(command, reading):
            return NativeVerdict("deny", f"it matches the deny rule {rule.text}", rule)
        if paths and (denial := paths.denial()):
            return NativeVerdict("deny", f"{denial[1]} matches the deny rule {denial[0].text}", denial[0])
        if rule := self._restricting("ask", command, reading):
            return NativeVerdict("ask", f"it matches the ask rule {rule.text}", rule, insists=True)
        return None

    def _restricting(self, behaviour: Behaviour, command: str, reading: Reading) -> Rule | None:
        if not self.rules.of(behaviour):
            return None
        texts = [text for part in reading.parts for text in restricting_texts(part)]
        if reading.obstacle and not texts:
            texts = [command]
        spelled = (rule for text in (command, *_joined(reading.parts)) for rule in self._for_whole(behaviour, text))
        return next(spelled, None) or self.rules.first(behaviour, texts)

    def _denied_pipeline(self, command: str, reading: Reading) -> Rule | None:
        """A wildcard spans a pipe in a deny rule alone, and only if the parts are not each allowed."""
        if "|" not in command or not self.rules.of("deny"):
            return None
        rules = self.rules.matching("deny", [_SPACED_OPERATOR.sub(r" \1 ", command)])
        rule = next((rule for rule in rules if "|" in str(rule.pattern.body)), None)
        return rule if rule and self._part_by_part(command, reading).uncovered else None

    def _for_whole(self, behaviour: Behaviour, command: str) -> Iterator[Rule]:
        """Rules that spell the whole command."""
        texts = {command.strip(), _SPACED_OPERATOR.sub(r" \1 ", command.strip())}
        for rule in self.rules.matching(behaviour, texts):
            if rule.pattern.body and rule.pattern.body.removesuffix(":*") in texts:
                yield rule

    def _safety_check(self, reading: Reading, paths: PathChecks, is_followed: bool) -> NativeVerdict | None:
        objection = paths.dangerous_removal() or (is_followed and paths.protected_write())
        if not objection and any(map(self._hides_denied_removal, reading.parts)):
            objection = "its shell script holds an rm that a rule denies"
        return NativeVerdict("ask", objection, insists=True) if objection else None

    def _hides_denied_removal(self, part: Part) -> bool:
        words = [word.value for word in unwrapped(part)]
        if len(words) < 3 or words[0] not in _SHELLS or words[1] != "-c":
            return False
        removals = (inner for inner in read_command(words[2], self.home).parts if program_of(inner.arguments) == "rm")
        return any(self.rules.first("deny", restricting_texts(inner)) for inner in removals)

    def _by_allow_rules(self, command: str, reading: Reading, paths: PathChecks, obstacle: str) -> NativeVerdict:
        if rule := self.rules.blanket("allow"):
            return _allowed_by([rule.text])
        whole = next(self._for_whole("allow", command), None)
        if obstacle:
            return _allowed_by([whole.text]) if whole else NativeVerdict("ask", f"the client gives up on {obstacle}")
        if reading.grouping:
            return NativeVerdict("ask", f"no pattern approves {reading.grouping}")
        if objection := next(paths.objections(), None):
            return NativeVerdict("ask", objection)
        if whole and not (len(reading.parts) > 1 and " | " in str(whole.pattern.body)):
            return _allowed_by([whole.text])
        return self._part_by_part(command, reading)

    def _part_by_part(self, command: str, reading: Reading) -> NativeVerdict:
        if not reading.parts:
            is_nothing = reading.plain or command.lstrip().startswith("#")
            return (
                NativeVerdict("allow", "it runs nothing") if is_nothing else NativeVerdict("ask", "no rule covers it")
            )
        grounds, uncovered = [], []
        for part in reading.parts:
            if rule := next(self._allowing(part), None):
                grounds.append(rule.text)
            elif reading.plain and is_read_only(part.arguments) and not self._may_read_denied_files(part):
                grounds.append("the read-only set")
            else:
                uncovered.append(part)
        if not uncovered:
            return _allowed_by(grounds)
        reason = f"no rule covers `{uncovered[0].text}`"
        if not reading.plain and is_read_only(uncovered[0].arguments):
            reason += ", and it counts as read-only only within one line of literal words"
        return NativeVerdict("ask", reason, uncovered=tuple(uncovered))

    def _may_read_denied_files(self, part: Part) -> bool:
        words = [argument.value for argument in part.arguments]
        return words[0] == "xargs" and bool(self.rules.of("deny", "Read")) and not READERS.isdisjoint(words)

    def _allowing(self, part: Part) -> Iterator[Rule]:
        yield from (rule for rule in self.rules.matching("allow", allow_texts(part)) if rule.pattern.body)
        for text in _joined([part]):
            yield from self._for_whole("allow", text)
        for rule in self.rules.matching("allow", behind_xargs(part)):
            if rule.pattern.body and not rule.pattern.is_exact:
                yield rule


def _joined(parts: Iterable[Part]) -> list[str]:
    """`2>&1` is the one redirect that a rule may spell for a part of a command."""
    return [part.written for part in parts if part.written == f"{part.text} 2>&1"]


def _allowed_by(grounds: list[str]) -> NativeVerdict:
    return NativeVerdict("allow", f"it is covered by {', '.join(dict.fromkeys(grounds))}")


def _unfollowed(part: Part) -> str:
    """What in a command can run another that the client cannot see."""
    arguments = unwrapped(part)
    program, words = program_of(arguments), [argument.value for argument in arguments[1:]]
    if program in _RUNS_UNSEEN:
        return f"`{program}`"
    if program == "find" and (FIND_ACTIONS.intersection(words) or any(argument.globbed for argument in arguments)):
        return "find with an action or an unquoted wildcard"
    if program in ("awk", "jq") and any(re.search(r"\bsystem\s*\(", word) for word in words):
        return f"system() in {program}"
    if program == "jq" and _JQ_FILE_OPTIONS.intersection(words):
        return "jq with a file of its own"
    if program in ("export", "declare", "local") and any(RUN_TIME in word for word in words):
        return f"{program} of a value known only at run time"
    return "an assignment after `time`" if part.timed and part.assignments else ""
