"""The narrowest entry in the settings that approves an effect."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from vannevar.host import is_within
from vannevar.model.effects import PUBLIC_NAME, Effect, Kind
from vannevar.model.rules import Rule
from vannevar.model.verdict import Fix
from vannevar.policy.paths import READS
from vannevar.policy.patterns import approves_effect, body_runner, is_exceptional, spells
from vannevar.policy.places import Places
from vannevar.policy.ruling import HAZARDS, Ruling
from vannevar.settings.patterns import Pattern, parse_pattern
from vannevar.shell.values import is_known

_PLAIN_WORD = re.compile(r"[\w./@][\w./@:+-]*")
_VARY_BY_OPERAND = (Kind.RUN_PROJECT, Kind.UNKNOWN)


def fix_for(effect: Effect, ruling: Ruling, places: Places) -> Fix | None:
    if ruling.absolute:
        return None
    if ruling.by_place:
        return _place_fix(ruling, places)
    text = _narrowest_pattern(effect, ruling)
    with suppress(ValueError):
        if text and approves_effect(parse_pattern(text), effect, ruling, places):
            return Fix("bashCommands", text)
    return None if ruling.kind is Kind.UNKNOWN else Fix("allowEffects", PUBLIC_NAME[ruling.kind])


def _place_fix(ruling: Ruling, places: Places) -> Fix | None:
    path = ruling.path
    if not path or not ruling.place or ruling.rule is Rule.WHOLE_PLACE or is_within(places.home, path):
        return None
    if ruling.rule is Rule.DOTFILE:
        names = path[len(ruling.place.root) + 1 :].split("/")
        depth = next(depth for depth, name in enumerate(names, 1) if name.startswith("."))
        if names[depth - 1] == ".claude":  # the whole of it would open the project's hooks
            depth += 1
        entry = places.shown("/".join((ruling.place.root, *names[:depth])))
    else:
        entry = places.shown(path) if places.shown(path).startswith("~") else path
    return Fix("readOnlyPaths" if ruling.kind in READS or ruling.kind is Kind.STAGE else "additionalPaths", entry)


def _narrowest_pattern(effect: Effect, ruling: Ruling) -> str | None:
    """A pattern that approves this effect and little else. The caller checks that it does."""
    command = body_runner(effect.origin) or effect.origin
    if not command.argv:
        return None
    words = [command.argv[0]] if command.program else list(command.head or command.argv[:1])
    is_direct, ending = command is effect.origin, ":*"
    # Further words could turn the read of a general client, such as curl or `gh api`, into a write.
    is_general_client = ruling.kind is Kind.REMOTE_READ and (len(words) == 1 or words[-1] == "api")
    if is_direct and effect.option and is_exceptional(effect, ruling) and effect.option != tuple(words):
        spelled = (at for at, word in enumerate(command.rest) if spells(Pattern((word,), False), effect.option))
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
