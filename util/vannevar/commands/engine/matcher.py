"""The one option matcher: sorts a command's words into subcommands, options and operands."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from vannevar.commands.engine.notation import NUMERIC, Command, Option, Slot
from vannevar.shell.values import NUMBER, WORDS, is_known, may_be_option

_NUMERIC = re.compile(f"-[0-9{NUMBER}]+")
_LONGEST_BUNDLE = 64


class Given(NamedTuple):
    option: Option
    values: tuple[str, ...]


class Match:
    def __init__(self, program: Command, words: Sequence[str]) -> None:
        self.command = program
        self.subcommands: list[str] = []
        self.rest = tuple(words)  # the words after the last subcommand
        self.given: list[Given] = []
        self.operands: list[str] = []
        self.dashes: int | None = None  # how many operands come before `--`
        self.unlisted: list[str] = []  # options that the command does not list
        self.uncertain: list[str] = []  # partly known words that may be options
        self.late_values: list[str] = []  # words of text that follow an option which comes after an operand
        self.is_subcommand_uncertain = False  # one of those comes before it
        self.words = tuple(words)
        self._at = 0
        self._read()

    @property
    def only_asks_for_help(self) -> bool:
        """Whether the one word after the subcommands is known to make this command print about itself and stop."""
        return (
            len(self.words) == len(self.subcommands) + 1 and len(self.rest) == 1 and self.rest[0] in self.command.help
        )

    def filled_slots(self) -> tuple[list[tuple[Slot, list[str]]], list[str]]:
        """The operands that each of the command's slots takes, and those that are left over."""
        slots, operands = self.command.slots, self.operands
        if not self.command.runs_after_dashes:
            return _filled(slots, operands)
        if self.dashes is None:  # the program may take any of them for the command
            return [], operands
        filled, unexpected = _filled(slots[:-1], operands[: self.dashes])
        return [*filled, (slots[-1], operands[self.dashes :])], unexpected

    def values(self, *names: str) -> list[str]:
        """What was given to any of these options, in order."""
        given = (given for given in self.given if any(name in given.option.names for name in names))
        return [value for _, values in given for value in values]

    def secrets(self) -> tuple[str, ...]:
        """The passwords, tokens and keys among the words."""
        found = [
            value for option, values in self.given for role, value in zip(option.roles, values) if role == "secret"
        ]
        if "secret" in self.command.operands:
            found += (value for slot, values in self.filled_slots()[0] if slot.role == "secret" for value in values)
        for finder in self.command.secret_finders:
            found += finder(self)
        return tuple(dict.fromkeys(filter(None, found))) if found else ()

    def _read(self) -> None:
        takes_options = True
        words = self.words
        while self._at < len(words):
            word = words[self._at]
            self._at += 1
            if takes_options and word[:1] == "-" and word != "-":
                if word == "--":
                    takes_options, self.dashes = False, len(self.operands)
                else:
                    self._option(word)
            elif not self.operands and self.dashes is None and word in self.command.subcommands:
                self.command = self.command.subcommands[word]
                self.subcommands.append(word)
                self.is_subcommand_uncertain = bool(self.uncertain)
                self.rest = tuple(self.words[self._at :])
            else:
                if not word.isascii() and (may_be_option(word) if takes_options else WORDS in word):
                    self.uncertain.append(word)
                self.operands.append(word)
                if self.command.options_first:
                    takes_options = False

    def _option(self, word: str) -> None:
        table, syntax = self.command.table, self.command.syntax
        name, equals, attached = word.partition("=")
        is_long = word.startswith("--") or syntax == "long"
        if syntax == "long" and name not in table and name[1:] in table:
            name = name[1:]
        if WORDS in word:
            self.uncertain.append(word)
        elif name in table and (is_long or len(name) > 2):
            self._long(table[name], attached if equals else None, word)
        elif NUMERIC in table and _NUMERIC.fullmatch(word):
            self.given.append(Given(table[NUMERIC], (word[1:],)))
        elif self.command.families and (family := self._family(word)):
            self.given.append(family)
        elif not is_long:
            self._bundle(word)
        elif not is_known(name):
            self.uncertain.append(word)
        else:
            self._abbreviation(name, attached if equals else None, word)

    def _family(self, word: str) -> Given | None:
        for prefix, option in self.command.families:
            if word.startswith(prefix):
                return Given(option, (word[len(prefix) :],))
        return None

    def _long(self, option: Option, attached: str | None, word: str) -> None:
        if option.roles or attached is None:
            self._take(option, attached)
        elif attached == "true":
            self._take(option, None)
        elif attached != "false":
            self.unlisted.append(word)
            if not option.replaces:
                self._take(option, None)
        else:  # the last word on a flag wins
            self.given = [given for given in self.given if given.option is not option]

    def _abbreviation(self, name: str, attached: str | None, word: str) -> None:
        options = {option for full, option in self.command.table.items() if len(name) > 2 and full.startswith(name)}
        if len(options) == 1 and self.command.syntax == "getopt":
            self._long(options.pop(), attached, word)
            return
        self.unlisted.append(word)
        # The program may take it for one of these, so a pattern must not approve it blindly.
        for option in options:
            if option.adds or "program" in option.roles:
                self.given.append(Given(option, (attached or "",) * len(option.roles)))

    def _bundle(self, word: str) -> None:
        for index in range(1, len(word)):
            if index > _LONGEST_BUNDLE:  # prose, such as a rule of dashes
                self.unlisted.append(word)
                return
            letter, remainder = word[index], word[index + 1 :]
            option = self.command.table.get("-" + letter)
            if option is None:
                if letter.isdigit() and NUMERIC in self.command.table:
                    continue
                if is_known(letter):
                    self.unlisted.append(word)
                else:
                    self.uncertain.append(word)
            elif option.roles:
                if remainder.startswith("=") and self.command.syntax != "getopt":  # most parsers drop it; some do not
                    self._take(option, remainder[1:])
                    if len(option.roles) == 1 and option.roles[0] not in ("text", "secret", "own"):
                        self._take(option, remainder)
                else:
                    self._take(option, remainder or None)
                return
            else:
                self._take(option, None)

    def _take(self, option: Option, attached: str | None) -> None:
        values = [] if attached is None else [attached]
        if not option.optional:
            missing = len(self.words) if option.roles == ("rest",) else len(option.roles) - len(values)
            following = self.words[self._at : self._at + missing]
            values += following
            if self.operands and option.roles == ("text",):
                self.late_values += following
            self._at += missing
        if WORDS in "".join(values):
            self.uncertain += (value for value in values if WORDS in value)
        self.given.append(Given(option, tuple(values)))


def _filled(slots: Sequence[Slot], operands: list[str]) -> tuple[list[tuple[Slot, list[str]]], list[str]]:
    filled = []
    for index, slot in enumerate(slots):
        needed_later = len([later for later in slots[index + 1 :] if not later.repeat])
        spare = max(len(operands) - needed_later, 0)
        count = {"": 1, "?": min(spare, 1), "*": spare}[slot.repeat]
        filled.append((slot, operands[:count]))
        operands = operands[count:]
    return filled, operands
