"""A pattern that was saved for everyday use does not follow its command to production, unless it says so."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from vannevar.commands import stages
from vannevar.commands.hazards.words import without_prose
from vannevar.commands.urls import LOOPBACK, destination
from vannevar.model.effects import Effect, Invocation, Kind
from vannevar.policy.graver_words import graver_words, is_graver_option
from vannevar.policy.patterns import approves_command, body_runner, holds_word, lineage
from vannevar.policy.places import Places
from vannevar.settings.patterns import Pattern

_MAY_CHANGE_A_SERVER = (Kind.REMOTE_WRITE, Kind.RUN_PROJECT, Kind.PROCESS, Kind.UNKNOWN, Kind.DISCARD)
_NAMES_CODE = re.compile(r"--([a-z]+-)?(config|plugin|require|script|tfpath)")
_CODE_ENDINGS = (".js", ".cjs", ".mjs", ".ts", ".py", ".rb", ".php", ".sh", "/Procfile", "/Tiltfile")
_TEMPORARY = ("/tmp/", "/private/tmp/")
_WEB_ADDRESS = re.compile(r"(?i)(git\+)?(https?|oci|ssh|git)://")
_NAMES_A_SERVER = re.compile(r"--([a-z]+-)?(endpoint|forward-to|host|server|upload|url|webhook)")
_ACT_ON_A_URL = ("add", "install", "upgrade", "openurl")
_RUNS_WHAT_FOLLOWS = ("--", "-c", "-e", "-m", "eval", "exec", "run", "send")


def may_go_live(effect: Effect) -> bool:
    return effect.kind in _MAY_CHANGE_A_SERVER and not goes_by_host_or_remote(effect)


def goes_by_host_or_remote(effect: Effect) -> bool:
    """Then those rules say where it may go. In a script, the script's arguments do."""
    is_gits_own = effect.origin.head[:1] == ("git",) and len(effect.origin.head) > 1  # and no plug-in's
    return (effect.destination is not None or is_gits_own) and not body_runner(effect.origin)


def must_be_named(word: str, effect: Effect) -> bool:
    """An option that the catalog does not describe is taken at its word."""
    if stages.is_live(word) or (_has_untold_arguments(effect) and is_graver_option(word)):
        return True
    return effect.kind is Kind.UNKNOWN and word in ("--overwrite", "--clean")


def _has_untold_arguments(effect: Effect) -> bool:
    return effect.kind in (Kind.UNKNOWN, Kind.RUN_PROJECT) or body_runner(effect.origin) is not None


def goes_beyond(pattern: Pattern, effect: Effect, commands: Iterable[Invocation], places: Places) -> bool:
    """Whether the call names a live target that the pattern does not. `commands` are all that the call runs."""
    names_a_whole_program = len(pattern.words) == 1 and pattern.open_ended and "/" not in pattern.words[0]
    # Whoever approves a whole program, or a deployment with any arguments, means every target.
    if names_a_whole_program or (pattern.open_ended and stages.ships(pattern.words[-1])) or not may_go_live(effect):
        return False
    matched = [command for command in lineage(effect.origin) if approves_command(pattern, command, places)]
    runners = lineage(matched[-1] if matched else None)
    named = [word for command in runners for word in _live_words(command, pattern, effect)]
    if matched and _has_untold_arguments(effect):
        named += _graver_arguments(matched[0], pattern)
    exported = [word for command in commands for word in stages.exported_production(command)]
    return not all(holds_word(pattern, word) for word in (*named, *exported))


def _graver_arguments(command: Invocation, pattern: Pattern) -> Iterator[str]:
    """A pattern for whatever runs scripts, tasks or commands, such as `npm run:*`, means any of them."""
    is_for_a_runner = len(pattern.words) <= len(command.head) and not command.program
    if not is_for_a_runner and pattern.words[-1] not in _RUNS_WHAT_FOLLOWS:
        yield from graver_words(command.rest)


def _live_words(command: Invocation, pattern: Pattern, effect: Effect) -> Iterator[str]:
    arguments = without_prose(command.argv[1:])
    yield from (word for word in arguments if must_be_named(word, effect))
    if effect.kind is Kind.UNKNOWN:
        yield from _from_elsewhere(arguments)
    yield from stages.production_settings(command.text)
    if pattern.words[-1] in _ACT_ON_A_URL:
        yield from (word for word in arguments if _WEB_ADDRESS.match(word) and not _is_loopback(word))


def _from_elsewhere(arguments: list[str]) -> Iterator[str]:
    """The words that name another server, or code in a temporary folder, which may hold anything."""
    for previous, word in zip(("", *arguments), arguments):
        option, _, value = word.partition("=") if word.startswith("-") else (previous, "", word)
        is_a_server = _NAMES_A_SERVER.fullmatch(option) and "." in value and not _is_loopback(value)
        is_code = _NAMES_CODE.fullmatch(option) or value.endswith(_CODE_ENDINGS)
        if is_a_server or (is_code and value.startswith(_TEMPORARY)):
            yield word


def _is_loopback(address: str) -> bool:
    return bool(LOOPBACK.fullmatch(destination(address).host))
