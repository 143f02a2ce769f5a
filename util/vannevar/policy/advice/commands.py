"""The command pattern to offer: the shortest prefix that is not too wide, or else the whole command."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Sequence

from vannevar.commands import catalog
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.task_names import names_a_risk
from vannevar.host import is_within
from vannevar.model.effects import Effect, Invocation, Kind
from vannevar.policy.advice import words as vocabulary
from vannevar.policy.advice.doors import UNKNOWN_PROGRAM, is_a_program, takes_code
from vannevar.policy.advice.limits import with_its_limits
from vannevar.policy.advice.probes import ANYTHING, Prober, entry_of, kinds, reached
from vannevar.policy.advice.width import Doors
from vannevar.policy.advice.words import OPTION_NAME, SUBCOMMAND, is_name, is_url, looks_like_a_path, with_stars
from vannevar.policy.patterns import body_runner, is_exceptional, spells
from vannevar.policy.places import Places
from vannevar.policy.ruling import HAZARDS, Ruling
from vannevar.policy.user_rules import UserRules
from vannevar.settings.patterns import Pattern, parse_pattern

_MOST_COMMANDS = 24  # in one call; probing more would only use up the decision's time
_MOST_WORDS = 8
_MOST_CHARACTERS = 200
# Of a subcommand that does one of these, the catalog has said what the arguments are.
_ACTS_ITSELF = (Kind.REMOTE_READ, Kind.REMOTE_WRITE, Kind.PROCESS, Kind.GIT_REWRITE, Kind.GIT_LOCAL)
_LAUNCHERS = (("gradlew",), ("mvnw",))
_CODE_OPTIONS = frozenset({"-c", "-e", "--cmd", "--code", "--query", "--script", "--sql"})
_PKILL_OPTIONS = re.compile(r"(-(9|15|TERM|KILL|INT) )?-f")
_PORT = re.compile(r"\d{4}")
_SWITCH = re.compile(r"--?[a-z][\w-]*=(true|false)")


class PatternAdvisor:
    def __init__(self, places: Places, rules: UserRules) -> None:
        self._places = places
        self._rules = rules
        self._probe = Prober(lambda: places.host, places.project or places.launched, places.area)
        self._doors = Doors(self._probe)
        self._advised: set[tuple[str, ...]] = set()

    def gist_of(self, effect: Effect) -> str | None:
        """The catalog has vouched for its width, so it only must come again and hold no secret."""
        text = " ".join(effect.gist)
        is_plain = all(OPTION_NAME.fullmatch(word) or is_name(word) for word in effect.gist)
        return text if is_plain and _hides_nothing(text, effect.origin) else None

    def pattern_for(self, effect: Effect, ruling: Ruling) -> str | None:
        command = body_runner(effect.origin) or effect.origin
        if not command.argv or (effect.beyond_patterns and command is effect.origin):
            return None
        self._advised.add(command.argv)
        if len(self._advised) > _MOST_COMMANDS:
            return None
        assignments = [word for word in effect.option if "=" in word and command is effect.origin and not command.head]
        for words, ending in self._candidates(command, effect, ruling, bool(assignments)):
            text = " ".join([*assignments, *words]) + ending
            is_catalogs = not assignments and tuple(words) == command.head and entry_of(command) is not None
            is_fit = len(text) <= _MOST_CHARACTERS and (is_catalogs or _hides_nothing(text, command))
            is_fit = is_fit and all(map(_is_lasting, assignments))
            is_fit = is_fit and all(_is_written_out(word, command) for word in words)
            is_fit = is_fit and not _leaves_a_program_open(words, command)
            if is_fit and self._rules.covers(parse_pattern(text), effect, ruling):
                return text
        return None

    def _candidates(
        self, command: Invocation, effect: Effect, ruling: Ruling, is_for_assignment: bool
    ) -> Iterator[tuple[list[str], str]]:
        head, rest = self._head(command), list(command.rest if len(command.head) > 1 else command.argv[1:])
        if command.program:
            head[0] = with_stars(head[0])
        elif rest and vocabulary.SCRIPT.fullmatch(rest[0]):
            rest[0] = with_stars(rest[0])
        if not all(map(is_name, head)):
            return
        if head == ["pkill"] and _PKILL_OPTIONS.fullmatch(" ".join(rest[:-1])) and _is_a_command_line(rest[-1]):
            yield [*head, *rest[:-1], shlex.quote(rest[-1])], ""
        is_own_work = command is effect.origin and not is_for_assignment
        if is_own_work and effect.option and is_exceptional(effect, ruling) and effect.option != tuple(head):
            prefix = self._up_to_option(head, rest, effect, ruling)
        elif is_own_work and ruling.kind in HAZARDS:
            prefix = None
        elif is_own_work and ruling.kind is Kind.UNKNOWN and (option := _unlisted_option(command)):
            up_to_option = vocabulary.option_names(rest[: rest.index(option) + 1])
            prefix = None if self._doors.of_pattern(head) else [*head, *up_to_option]
        else:
            prefix = self._shortest_prefix(head, rest)
        if prefix and (limited := with_its_limits(prefix, len(head), command, effect)):
            yield limited
        if self._is_fit_as_a_whole([*head, *rest]):
            yield [*head, *rest], ""

    def _head(self, command: Invocation) -> list[str]:
        """A file goes by its path from the project, which holds whichever folder the agent is in."""
        if command.head[:1] in _LAUNCHERS:  # by its bare name it would be a program that nobody knows
            return [command.argv[0], *command.head[1:]]
        if not command.program:
            return list(command.head or command.argv[:1])
        base = self._probe.folder
        if not is_within(command.program, base):
            return [self._places.shown(command.program), *command.head[1:]]
        relative = os.path.relpath(command.program, base)
        return [relative if command.argv[0] == relative else f"./{relative}", *command.head[1:]]

    def _up_to_option(self, head: list[str], rest: list[str], effect: Effect, ruling: Ruling) -> list[str] | None:
        """A pattern must spell this option. A star stands for each word before it that is no option's name."""
        at = next((at for at, word in enumerate(rest) if spells(Pattern((word,), False), effect.option)), None)
        if at is None:
            return head if effect.option[-1] in head and not self._doors.of_pattern(head) else None
        words = [*head, *vocabulary.option_names(rest[: at + 1])]
        if "*" in words and (ruling.hazard or words[-1] == "*"):
            return None
        return self._shortest_prefix(words, rest[at + 1 :])

    def _shortest_prefix(self, head: list[str], rest: list[str]) -> list[str] | None:
        for count in range(min(len(rest), _MOST_WORDS) + 1):
            words, later = [*head, *rest[:count]], rest[count:]
            if count and not self._may_name(words):
                return None
            if count and words[-1].startswith("-"):
                continue  # the next word may be its value
            door = self._doors.of_pattern(_with_values(words))
            if door == UNKNOWN_PROGRAM and words != ["source"] and _takes_a_file(words[0], later):
                door = None
            if door and not (door.is_by_operand or door.is_by_subcommand):
                return None
            is_too_short = door or vocabulary.ends_at_a_group(words) or self._ends_too_soon(_with_values(words), later)
            if not is_too_short:
                return words
        return None

    def _may_name(self, words: Sequence[str]) -> bool:
        """Whether the last word may join a prefix. Of an unknown program, only subcommands and a script may."""
        *earlier, word = words
        if OPTION_NAME.fullmatch(word):
            return True
        if not is_name(word) or earlier[-1] in vocabulary.SIGNING_IN:
            return False
        probed = self._probe(_with_values(earlier), ANYTHING)
        if all(each.program or entry_of(each) for each in reached(probed) if each.argv[0] != ANYTHING):
            return True
        is_subcommand = SUBCOMMAND.fullmatch(word) and not earlier[-1].startswith("-")
        return bool(is_subcommand or vocabulary.SCRIPT.fullmatch(word))

    def _ends_too_soon(self, words: Sequence[str], later: Sequence[str]) -> bool:
        """Whether the call goes on with what the prefix ought to have named: a command, code, a URL or a method."""
        program = catalog.describe(words[0])
        match = Match(program, words[1:]) if program and "/" not in words[0] else None
        if later and later[0] in vocabulary.LOOKING and match and match.command.effect is Kind.REMOTE_WRITE:
            return words[-1] not in vocabulary.VERBS  # the catalog takes all of `npm dist-tag` for a write
        if not later or (match and match.subcommands and match.command.effect in _ACTS_ITSELF):
            return False
        probed = self._probe(words, ANYTHING)
        *_, command = (each for each in reached(probed) if not body_runner(each))
        does = kinds(probed)
        is_script = bool(command.program) or bool(vocabulary.SCRIPT.fullmatch(words[-1])) or Kind.RUN_PROJECT in does
        entry = entry_of(command)
        if entry and not is_script:
            return bool(entry.subcommands) and Kind.UNKNOWN in does and _stops_in_a_plug_in(command, words, later)
        after_dashes = later[later.index("--") + 1 :] if "--" in later else []
        names_a_runner = later[0] in vocabulary.RUNNING_WORDS or (
            is_name(later[0]) and vocabulary.says_code_follows(later[0])
        )
        if names_a_runner or any(map(is_a_program, (later[0], *after_dashes[:1]))):
            return True
        if is_script and vocabulary.says_code_follows(os.path.splitext(os.path.basename(words[-1]))[0]):
            return True
        if is_script:
            return is_name(later[0]) and not looks_like_a_path(later[0]) and names_a_risk(later[0])
        if vocabulary.HELP.issuperset(later):
            return True  # to ask for its help is not to ask for all that it does
        is_request = any(
            is_url(word) or word in vocabulary.METHODS or vocabulary.looks_like_code(word) for word in later
        )
        values = (value for word, value in zip(later, later[1:]) if word in _CODE_OPTIONS)
        is_request |= any(not is_name(value) and not value.isalnum() for value in values)
        return vocabulary.stops_before_its_verb(words, later) or is_request or bool(after_dashes)

    def _is_fit_as_a_whole(self, words: Sequence[str]) -> bool:
        """It holds no free text, and runs nothing that a pipe or a heredoc could feed it."""
        if len(words) > _MOST_WORDS or not all(_is_an_option(word) or is_name(word) for word in words):
            return False
        if vocabulary.says_code_follows(words[-1]):
            return False
        whole = self._probe(_with_values(words))
        typed = [each for each in whole.invocations if not body_runner(each)]
        if not typed or any(_reads_a_program(each, kinds(whole, each)) for each in typed):
            return False
        named = {word for each in typed for word in each.head} | _subcommands_of_a_group(words)
        named |= {name for e in whole.effects for name in (e.task, *(check.name for check in e.checks))}
        named |= {os.path.basename(e.named) for e in whole.effects if e.named and not e.guess}
        if os.path.basename(words[0]) in vocabulary.TAKES_GOALS:
            named |= set(filter(SUBCOMMAND.fullmatch, words))
        if words[-1] in vocabulary.VERBS and not any(map(entry_of, typed)):
            named.add(words[-1])
        if words[-1] in vocabulary.HELP and vocabulary.SIGNING_IN.isdisjoint(words):
            named |= set(filter(SUBCOMMAND.fullmatch, words[:3]))
        for destination in filter(None, (effect.destination for effect in whole.effects)):
            named |= {destination.remote, *destination.branches}
        return all(word in named or _is_an_option(word) or looks_like_a_path(word) for word in words[1:])


def _stops_in_a_plug_in(command: Invocation, words: Sequence[str], later: Sequence[str]) -> bool:
    """A subcommand that the catalog does not list, such as `cargo lambda`, mostly has subcommands of its own."""
    is_at_its_name = command.rest[:-1] == (words[-1],) and words[-1] not in vocabulary.VERBS
    return (is_at_its_name and bool(SUBCOMMAND.fullmatch(later[0]))) or vocabulary.stops_before_its_verb(words, later)


def _is_an_option(word: str) -> bool:
    return bool(OPTION_NAME.fullmatch(word) or _SWITCH.fullmatch(word))


def _subcommands_of_a_group(words: Sequence[str]) -> set[str]:
    """As in `migration run` and `auth status`, where the next word could be code or a password, but none comes."""
    groups = {word for word in words if word in vocabulary.GROUPS or word == "migrate"}
    is_last_a_verb = words[-1] == "run" or words[-1] in vocabulary.LOOKING
    return groups | {words[-1]} if groups and is_last_a_verb else groups


def _is_a_command_line(text: str) -> bool:
    """Such as `next dev` or `vite.*--port 5173`: it starts with a program, and finds the same process next time."""
    first, *others = re.split(r" |\.\*", text)
    are_plain = all(is_name(word) or OPTION_NAME.fullmatch(word) or _PORT.fullmatch(word) for word in others)
    return is_name(first) and len(first) > 1 and 0 < len(others) < _MOST_WORDS and are_plain


def _unlisted_option(command: Invocation) -> str | None:
    """One that the catalog does not list. A rule names it, since the next such option might run a program."""
    entry = entry_of(command)
    unlisted = Match(entry, command.rest).unlisted if entry else []
    return next((word for word in unlisted if word in command.rest), None)


def _leaves_a_program_open(words: Sequence[str], command: Invocation) -> bool:
    """A pattern that spells an option such as `--node-options` approves it, so it must spell the value too."""
    entry = entry_of(command)
    for word, following in zip(words, [*words[1:], "*"]):
        name, equals, value = word.partition("=")
        option = entry.table.get(name) if entry else None
        if option and "program" in option.roles and (value if equals else following) == "*":
            return True
    return False


def _with_values(words: Sequence[str]) -> list[str]:
    return [word.replace("*", "value") for word in words]


def _hides_nothing(text: str, command: Invocation) -> bool:
    from vannevar.masking import mask  # its patterns are slow to compile

    return mask(text, command.secrets) == text


def _is_written_out(word: str, command: Invocation) -> bool:
    """What a variable supplies may be a password, whatever it looks like."""
    is_typed = word.strip("'") in command.text or word in command.head
    return is_typed or "*" in word or "/" in word or looks_like_a_path(word)


def _is_lasting(assignment: str) -> bool:
    """A file outside the project, in /tmp above all, may hold anything next time."""
    value = assignment.partition("=")[2]
    return not value or value.isdecimal() or (is_name(value) and not value.startswith("/"))


def _first_operand(arguments: Sequence[str]) -> str:
    return next((word for word in arguments if not word.startswith("-")), "")


def _takes_a_file(program: str, arguments: Sequence[str]) -> bool:
    """An unknown program whose first operand is a file of data has no subcommands, and is no interpreter."""
    entry = catalog.describe(program)
    if entry and entry.subcommands:
        return False
    if not vocabulary.VERBS.isdisjoint(arguments):
        return False  # the file is an option's value, as in `helmfile -f a.yaml diff`
    first = _first_operand([word for word in arguments if not word.isdecimal()])
    return looks_like_a_path(first) and not vocabulary.SCRIPT.fullmatch(first)


def _reads_a_program(command: Invocation, does: set[Kind]) -> bool:
    entry = entry_of(command)
    if not entry:
        return not vocabulary.RUNNING_WORDS.isdisjoint(command.head) and not command.program
    is_client = len(command.head) == 1 and bool(does & {Kind.REMOTE_READ, Kind.REMOTE_WRITE})
    is_interpreter = takes_code(entry) and not does
    return is_client or is_interpreter or Kind.UNKNOWN in does
