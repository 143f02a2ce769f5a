"""How the user's command patterns apply to what a call runs."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Sequence

from vannevar.commands.engine.synonyms import usual_spelling
from vannevar.host import is_within
from vannevar.model.effects import Effect, Invocation, Kind
from vannevar.policy.places import Places
from vannevar.policy.ruling import Ruling
from vannevar.settings.patterns import ASSIGNMENT, Pattern
from vannevar.shell import globs

_BUNDLE = re.compile("-[A-Za-z]+")


def lineage(invocation: Invocation | None) -> Iterator[Invocation]:
    """A command, then whatever runs it, out to the user's own text."""
    while invocation:
        yield invocation
        invocation = invocation.parent


def _is_in_parents_body(command: Invocation) -> bool:
    return command.parent is not None and command.parent.text != command.text


def body_runner(command: Invocation) -> Invocation | None:
    """The outermost command whose script or task holds this one."""
    runners = [inner.parent for inner in lineage(command) if inner.routine and _is_in_parents_body(inner)]
    return runners[-1] if runners else None


def _same_word(wanted: str, word: str) -> bool:
    if "*" not in wanted:
        return wanted == word
    return bool(globs.matcher("*".join(map(globs.escape, wanted.split("*")))).fullmatch(word))


def holds_word(pattern: Pattern, word: str) -> bool:
    """Whether the pattern names it, as a lone star does not."""
    return any(_same_word(wanted, word) for wanted in pattern.assignments + pattern.words if wanted != "*")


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
    path = os.path.join(base, places.host.without_tilde(program))
    as_written = os.path.normpath(program) == os.path.normpath(command.argv[0]) and is_within(command.program, base)
    is_same = as_written or _same_word(os.path.normpath(path), command.program)
    return is_same and _starts(pattern._replace(words=pattern.words[1:]), command.argv[1:])


def catches_command(pattern: Pattern, command: Invocation) -> bool:
    """Whether an ask or deny pattern applies. It sees through folders, synonyms and the order of options."""
    if not command.argv:
        return False
    wanted = (os.path.basename(pattern.words[0]), *pattern.words[1:])
    readings = {(os.path.basename(command.argv[0]), *command.argv[1:]), command.head + command.rest} - {()}
    usual = pattern._replace(words=usual_spelling(wanted))
    as_given = pattern._replace(words=wanted)
    return any(
        _catches(as_given, command, words) or _catches(usual, command, usual_spelling(words)) for words in readings
    )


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
    matched = {0}  # how many of the wanted words may have been seen so far
    for previous, word in zip(("", *words), words):
        may_skip = word.startswith("-") or (previous.startswith("-") and "=" not in previous)
        advanced = {count + 1 for count in matched if count < len(wanted) and _same_word(wanted[count], word)}
        if len(wanted) in advanced:
            return True
        matched = advanced | matched if may_skip else advanced
    return not wanted


def approves_effect(pattern: Pattern, effect: Effect, ruling: Ruling, places: Places) -> bool:
    """A pattern approves what its command ordinarily does, and anything worse only by spelling it.

    | The pattern matches               | Example                  | Ordinary effect | Exceptional effect |
    |-----------------------------------|--------------------------|-----------------|--------------------|
    | the command that has the effect   | `git push:*`             | approved        | if it spells it    |
    | a wrapper, and names that command | `sudo apt:*`             | approved        | if it spells it    |
    | a tool that routinely runs it     | `python -m:*`            | approved        | asks               |
    | any other wrapper                 | `timeout:*`              | asks            | asks               |
    | one script or task that holds it  | `npm run deploy:*`       | approved        | approved           |
    | whatever runs scripts or tasks    | `npm run:*`              | approved        | asks               |

    A hazard that comes from a word which the call hands to the script must be spelled in the fifth row too.
    What is known only at run time is approved in the fifth row alone. A pattern may also be the effect's gist.
    """
    if pattern == Pattern(effect.gist, open_ended=False) and not ruling.hazard:
        return True
    for runner, is_routine in _runners(effect.origin):
        if approves_command(pattern, runner, places) and _sets_its_variables(pattern, runner, effect):
            is_in_body = runner.text != effect.origin.text
            if is_in_body and ruling.hazard and _is_handed_in(pattern, runner, effect):
                continue
            covers = _covers_body if is_in_body else _covers_own_words
            if covers(pattern, runner, is_routine, effect, is_exceptional(effect, ruling)):
                return True
    return False


def _is_handed_in(pattern: Pattern, runner: Invocation, effect: Effect) -> bool:
    """Whether the word that causes an effect in a script is no part of it, as in `npm run db:push -- --force`."""
    return spells(Pattern(runner.argv[1:], False), effect.option) and not spells(pattern, effect.option)


def _sets_its_variables(pattern: Pattern, command: Invocation, effect: Effect) -> bool:
    """A pattern with assignments is about the command only where that is given the same values."""
    if not pattern.assignments or set(effect.option) & set(pattern.assignments):
        return True
    try:
        written = shlex.split(command.text)
    except ValueError:
        return False
    program = pattern.words[0]
    return program in written and set(pattern.assignments) <= set(written[: written.index(program)])


def _runners(origin: Invocation) -> Iterator[tuple[Invocation, bool]]:
    """The command and all that run it, each with whether running that command is part of its ordinary work."""
    is_routine = False
    for command in lineage(origin):
        yield command, is_routine
        # A wrapper around a script, as in `timeout 9 ./build.sh`, runs the script's body as routinely as it does.
        is_wrapped_script = command.text != origin.text and not _is_in_parents_body(command)
        is_routine = command.routine or (is_routine and is_wrapped_script)


def _covers_body(pattern: Pattern, runner: Invocation, is_routine: bool, effect: Effect, exceptional: bool) -> bool:
    names_the_script = bool(runner.program) or len(pattern.words) > len(runner.head)
    return is_routine and (names_the_script or not (exceptional or effect.beyond_patterns))


def _covers_own_words(
    pattern: Pattern, runner: Invocation, is_routine: bool, effect: Effect, exceptional: bool
) -> bool:
    if effect.beyond_patterns:
        return False
    is_direct = runner is effect.origin
    names_the_command = is_direct or effect.origin.argv[0] in pattern.words[1:]
    if not exceptional:
        return names_the_command or is_routine
    is_beside_its_words = _comes_from_a_global_option(effect) or _comes_from_a_variable(effect)
    spells_all_of_it = is_direct and not pattern.open_ended and not is_beside_its_words
    return spells_all_of_it or (names_the_command and spells(pattern, effect.option))


def _comes_from_a_global_option(effect: Effect) -> bool:
    """A pattern matches whatever stands before the subcommand, and so has not spelled that."""
    command = effect.origin
    before = (word for word in command.argv[: len(command.argv) - len(command.rest)] if word not in command.head)
    return bool(command.head) and spells(Pattern(tuple(before), False), effect.option)


def _comes_from_a_variable(effect: Effect) -> bool:
    """A pattern matches whatever is assigned before the command, too."""
    return any(ASSIGNMENT.match(word) and word not in effect.origin.argv for word in effect.option)


def is_exceptional(effect: Effect, ruling: Ruling) -> bool:
    """Whether it goes beyond what the command ordinarily does."""
    is_an_options_work = ruling.kind in (Kind.UNKNOWN, Kind.GIT_REWRITE) and bool(effect.option)
    return ruling.hazard or effect.must_be_spelled or is_an_options_work


def spells(pattern: Pattern, spellings: Sequence[str]) -> bool:
    return any(_spells(word, spelling) for word in pattern.assignments + pattern.words for spelling in spellings)


def _spells(word: str, spelling: str) -> bool:
    is_in_bundle = len(spelling) == 2 and spelling[0] == "-" and bool(_BUNDLE.fullmatch(word)) and spelling[1] in word
    return word == spelling or word.startswith(spelling + "=") or is_in_bundle
