"""How the user's command patterns apply to what a call runs."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import takewhile

from vannevar.commands.engine.synonyms import usual_spelling
from vannevar.host import is_within
from vannevar.model.effects import Effect, Invocation, Kind
from vannevar.policy.places import Places
from vannevar.policy.ruling import HAZARDS, Ruling
from vannevar.settings.patterns import Pattern
from vannevar.shell import globs
from vannevar.shell.values import is_known

_PLAIN_WORD = re.compile(r"[\w./@][\w./@:+-]*")
_VARY_BY_OPERAND = (Kind.RUN_PROJECT, Kind.UNKNOWN)


def lineage(invocation: Invocation | None) -> Iterator[Invocation]:
    """A command, then whatever runs it, out to the user's own text."""
    while invocation:
        yield invocation
        invocation = invocation.parent


def _same_word(wanted: str, word: str) -> bool:
    if "*" not in wanted:
        return wanted == word
    return bool(globs.matcher("*".join(map(globs.escape, wanted.split("*")))).fullmatch(word))


def _starts(pattern: Pattern, words: Sequence[str]) -> bool:
    fits = len(words) >= len(pattern.words) if pattern.open_ended else len(words) == len(pattern.words)
    return fits and all(map(_same_word, pattern.words, words))


def approves_command(pattern: Pattern, command: Invocation, places: Places) -> bool:
    if not command.program:
        return _starts(pattern, command.argv) or (bool(command.head) and _starts(pattern, command.head + command.rest))
    program = pattern.words[0]
    if "/" not in program:
        return program == "*"
    base = places.project or places.launched
    named = os.path.normpath(
        places.host.home + program[1:] if program.startswith("~/") else os.path.join(base, program)
    )
    as_written = os.path.normpath(program) == os.path.normpath(command.argv[0]) and is_within(command.program, base)
    is_same = as_written or _same_word(named, command.program)
    return is_same and _starts(pattern._replace(words=pattern.words[1:]), command.argv[1:])


def catches_command(pattern: Pattern, command: Invocation) -> bool:
    """Whether an ask or deny pattern applies. It sees through folders, synonyms and the order of options."""
    if not command.argv:
        return False
    wanted = (os.path.basename(pattern.words[0]), *pattern.words[1:])
    readings = {(os.path.basename(command.argv[0]), *command.argv[1:]), command.head + command.rest} - {()}
    pairs = {(spell(wanted), spell(words)) for words in readings for spell in (tuple, usual_spelling)}
    return any(_catches(pattern._replace(words=words), command, given) for words, given in pairs)


def _catches(pattern: Pattern, command: Invocation, words: Sequence[str]) -> bool:
    if _starts(pattern, words):
        return True
    operands = [word for word in pattern.words if not word.startswith("-")]
    has_options = all(_has_option(command, word) for word in pattern.words if word.startswith("-"))
    return pattern.open_ended and has_options and _among_options(operands, words)


def _has_option(command: Invocation, option: str) -> bool:
    if option in command.options or any(_same_word(option, w) or w.startswith(option + "=") for w in command.argv):
        return True
    return option[1:].isalpha() and all(f"-{letter}" in command.options for letter in option[1:])


def _among_options(wanted: Sequence[str], words: Sequence[str]) -> bool:
    """Whether the operands may start with `wanted`, given that any option may take the word after it."""
    matched = {0}
    for previous, word in zip(("", *words), words):
        may_skip = word.startswith("-") or (previous.startswith("-") and "=" not in previous)
        advanced = {count + 1 for count in matched if count < len(wanted) and _same_word(wanted[count], word)}
        matched = advanced | (matched if may_skip else matched & {len(wanted)})
    return len(wanted) in matched


def approves_effect(pattern: Pattern, effect: Effect, ruling: Ruling, places: Places) -> bool:
    """A pattern approves what its command ordinarily does, and anything graver only by spelling it."""
    origin = effect.origin
    is_grave = _is_grave(effect, ruling)
    routine = False
    for command in lineage(origin):
        if approves_command(pattern, command, places):
            names_operand = bool(command.program) or len(pattern.words) > len(command.head)
            if command.text != origin.text:  # the effect lies in a script or task that this command runs
                if routine and (names_operand or not (is_grave or effect.beyond_patterns)):
                    return True
            elif command is origin or origin.argv[0] in pattern.words[1:] or (routine and not is_grave):
                is_whole = not pattern.open_ended and command is origin
                is_spelled = not is_grave or is_whole or _spells(pattern, effect.option)
                if is_spelled and not effect.beyond_patterns:
                    return True
        is_link_to_body = command.parent is not None and command.parent.text != command.text
        routine = command.routine or (routine and not is_link_to_body and command.text != origin.text)
    return False


def _is_grave(effect: Effect, ruling: Ruling) -> bool:
    is_an_options_work = ruling.kind in (Kind.UNKNOWN, Kind.GIT_REWRITE) and bool(effect.option)
    return ruling.hazard or effect.must_be_spelled or is_an_options_work


def _spells(pattern: Pattern, spellings: Sequence[str]) -> bool:
    return any(
        word == spelling
        or word.startswith(spelling + "=")
        or (len(spelling) == 2 and spelling[0] == "-" and re.fullmatch("-[A-Za-z]+", word) and spelling[1] in word)
        for word in pattern.assignments + pattern.words
        for spelling in spellings
    )


def narrowest_pattern(effect: Effect, ruling: Ruling) -> str | None:
    """A pattern that approves this effect and little else. The caller checks that it does."""
    command = effect.origin
    for inner in lineage(effect.origin):
        if inner.routine and inner.parent and inner.parent.text != inner.text:
            command = inner.parent
    if not command.argv:
        return None
    words = [command.argv[0]] if command.program else list(command.head or command.argv[:1])
    is_direct, ending = command is effect.origin, ":*"
    # Further words could turn the read of a general client, such as curl or `gh api`, into a write.
    is_general_client = ruling.kind is Kind.REMOTE_READ and (len(words) == 1 or words[-1] == "api")
    if is_direct and effect.option and _is_grave(effect, ruling) and effect.option != tuple(words):
        spelled = (at for at, word in enumerate(command.rest) if _spells(Pattern((word,), False), effect.option))
        words += command.rest[: next(spelled, -1) + 1]
        words[:0] = (spelling for spelling in effect.option if re.match(r"\w+=", spelling))
    elif is_direct and (ruling.kind in HAZARDS or is_general_client):
        words, ending = [*words, *command.rest], ""
    elif not command.program and (len(words) == 1 or not is_direct or ruling.kind in _VARY_BY_OPERAND):
        words += _leading_words(command.rest, effect.detail.split()[-1:] if is_direct else command.rest)
    text = " ".join(map(shlex.quote, words))
    return text + ending if is_known(text) and text.isprintable() and "*" not in text and len(text) < 120 else None


def _leading_words(words: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """The plain words up to the last operand that is wanted, or else up to the first."""
    plain = list(takewhile(lambda word: _PLAIN_WORD.fullmatch(word.lstrip("-").replace("=", "")), words[:4]))
    operands = [at for at, word in enumerate(plain) if not word.startswith("-")]
    chosen = [at for at in operands if plain[at] in wanted][-1:] or operands[:1]
    return plain[: chosen[0] + 1] if chosen else plain
