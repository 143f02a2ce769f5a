"""Gives each option and operand of a described command the meaning that its entry declares."""

from __future__ import annotations

import re

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.losses.outputs import check_output
from vannevar.commands.engine.notation import Command
from vannevar.commands.engine.recorder import absolute
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import shown

_HAVE_A_PURPOSE = (Kind.REMOTE_READ, Kind.REMOTE_WRITE, Kind.INSTALL, Kind.PROCESS, Kind.GIT_REWRITE)


def guess_words(call: Call, words: tuple[str, ...]) -> None:
    """Check words whose meaning is not known for what they could be."""
    call.guess_paths(words)
    for word in words:
        call.guess_program(word)


def run_described(call: Call) -> None:
    match, command = call.match, call.match.command
    if match.unlisted:
        _use_unlisted(call)
    if match.uncertain and (match.is_subcommand_uncertain or not _is_inert(command)):
        call.unknown("has an argument that may be an option", match.uncertain[0])
    # A later option that moves the command also moves the paths in earlier ones.
    for option, values in sorted(match.given, key=lambda given: "folder" not in given.option.roles):
        for role, value in zip(option.roles, values):
            if role == "write":
                write_output(call, value, option.names)
            else:
                call.use(role, value, option=option.names)
        if option.adds is Kind.GIT_REWRITE:
            _record_with_purpose(call, option.adds, option.names)
        elif option.adds:
            detail = f"has {option.names[-1]}, whose effect cannot be followed" if option.adds is Kind.UNKNOWN else ""
            call.does(option.adds, detail, option.names)
        call.effect = option.replaces or call.effect
    if command.subcommands and match.operands and not command.slots:
        call.unknown(f"has the unknown subcommand {shown(match.operands[0])}", match.operands[0])
        guess_words(call, tuple(match.operands[1:]))
        return
    _use_operands(call)
    if match.late_values and command.syntax == "getopt" and command.slots:
        _use_as_on_bsd(call, command.slots[-1].role)
    if call.effect is Kind.RUN_CHECKS:
        _refuse_options_as_values(call)
    # Many parsers replace `@file` with that file's words, wherever it stands.
    if call.effect in (Kind.RUN_CHECKS, Kind.MACHINE_READ) and "@" in "".join(match.rest):
        _read_response_files(call)
    if command.then:
        command.then(call)
    if call.effect in _HAVE_A_PURPOSE:
        _record_with_purpose(call, call.effect)
    elif call.effect:
        is_destructive = call.effect in (Kind.DISCARD, Kind.CATASTROPHE, Kind.PRIVILEGE, Kind.SECRET_READ)
        # Naming the program is enough only where that is its purpose, and not the work of an argument.
        is_purpose = call.effect is command.effect or bool(match.subcommands) or not match.rest
        call.does(call.effect, option=call.origin.head[-1:] if is_destructive and is_purpose else ())


def write_output(call: Call, path: str, option: tuple[str, ...] = ()) -> None:
    """An option or a setting says where a tool puts its result."""
    call.use("write", path, option=option)
    check_output(call, path, option)


def _record_with_purpose(call: Call, kind: Kind, option: tuple[str, ...] = ()) -> None:
    from vannevar.commands.purposes import with_purpose  # most calls have no such effect

    effect = with_purpose(Effect(kind, call.origin, option=option), call)
    call.record(effect, "." if kind is Kind.GIT_REWRITE else None)


def _use_unlisted(call: Call) -> None:
    match = call.match
    call.unknown(f"has the unknown option {shown(match.unlisted[0].partition('=')[0])}")
    values = [value for word, value in zip(match.rest, match.rest[1:]) if word in match.unlisted and value[:1] != "-"]
    guess_words(call, (*match.unlisted, *values))
    # If it takes a value, that was mistaken for the first operand, and the options after it were not read.
    if match.command.options_first and any(word.startswith("-") for word in match.operands[1:2]):
        for word in match.unlisted:
            call.does(Kind.UNKNOWN, f"has {shown(word)}, which hides the options after it", (word,))


def _use_operands(call: Call) -> None:
    if not call.operands or call.match.command.operands in ("own*", "text*"):
        return
    filled, unexpected = call.match.filled_slots()
    for slot, taken in filled:
        if slot.role == "run":
            call.output = call.run(taken)
        else:
            is_purpose = slot.role in ("delete", "replace") and len(filled) == 1
            call.use(slot.role, *taken, option=call.origin.head[-1:] if is_purpose else ())
    if unexpected:
        call.unknown(f"has the unexpected operand {shown(unexpected[0])}")
        guess_words(call, tuple(unexpected))


def _use_as_on_bsd(call: Call, role: str) -> None:
    """BSD's tools take no option after an operand, so in `head a -n .env` the last word is one more file."""
    for value in call.match.late_values:
        is_file = call.exists(value) and not call.is_folder(value)
        if is_file or re.match(r"(\.\.)?/[\w.]", value) or (role == "write" and re.fullmatch(r"\.\w+", value)):
            call.use(role, value)


def _read_response_files(call: Call) -> None:
    """A parser may open them before or after an option has moved the command to another folder."""
    names = [word[1:] for word in call.match.rest if word.startswith("@") and word[1:]]
    if call.cwd != call.context.cwd:
        names += [absolute(name, call.context.cwd) for name in names]
    call.read(*filter(call.exists, names))
    for name in names:
        is_file = (call.exists(name) or call.was_changed(name)) and not call.is_folder(name)
        if is_file and call.effect is Kind.RUN_CHECKS:
            call.unknown(f"may take more arguments from {shown(name)}")


def _refuse_options_as_values(call: Call) -> None:
    """Many checks let an option go without its value if another follows, as in `isort -j --settings-path=a`."""
    table = call.match.command.table
    for option, values in call.match.given:
        for role, value in zip(option.roles, values):
            is_option = re.match(r"--\w", value) or value[:2] in table or value.partition("=")[0] in table
            if is_option and role not in ("own", "rest") and value in call.match.rest:
                call.unknown(f"has {shown(value)}, which may be an option or the value of {option.names[-1]}")


def _is_inert(command: Command) -> bool:
    """Whether no word at all could give the command a further effect."""
    options = command.table.values()
    is_plain = not command.then and not command.subcommands and command.effect in (None, Kind.MACHINE_READ)
    return command.inert or (
        is_plain and command.roles <= {"text", "secret"} and not any(o.adds or o.replaces for o in options)
    )
