"""Finds the effects of a Bash command: the world that the shell walker reports to."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from itertools import islice

from vannevar.commands import catalog
from vannevar.commands.engine.call import ROLES, Call
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import Command
from vannevar.commands.engine.programs import known_name, run_file
from vannevar.commands.engine.trace import Trace, restores_from_git
from vannevar.host.locations import go_folders
from vannevar.model import limits
from vannevar.model.effects import Effect, Invocation, Kind
from vannevar.shell import globs
from vannevar.shell.state import UNSET, Bindings, State
from vannevar.shell.values import ANY, DOWNLOAD, SEARCH_PATH, SECRET, SILENT, UNKNOWN_OUTPUT, Stream, is_known, shown
from vannevar.shell.walker import run_shell
from vannevar.shell.world import Context

_UNDESCRIBED = Command("", None, "", "own*", "", None, True, False, UNKNOWN_OUTPUT, None, {})
_EXPORTED = frozenset({"HOME", "TMPDIR"})
_OPAQUE = (Kind.UNKNOWN, Kind.RUN_PROJECT, Kind.INSTALL)
_ACTIVATION = re.compile(r"(.*)/bin/activate")
_NETWORK_DEVICE = re.compile(r"/dev/(tcp|udp)/")
_NO_OUTPUT = re.compile(r"(URL|URI|ROUTE|ENDPOINT|BASE_PATH|BASEPATH|PUBLIC_PATH|API_PREFIX|HREF|^JAVA_HOME)$")
_LOOKS_LIKE_A_PATH = re.compile(r"(/|~/|\.\.?/|\.\w+$)[^\s:]*|\S*/\.\./\S*")


class Dispatcher(Trace):
    def analyse(self, command: str, cwd: str) -> None:
        known: dict[str, Bindings] = {"TMPDIR": UNSET, "HOME": ((self.host.home,),), "@": UNSET}
        for name in ("TMPDIR", "CDPATH"):
            if value := self.host.variable(name):
                known[name] = ((value,),)
        state = State((cwd,), known, _EXPORTED)
        run_shell(command, self, Context(Invocation((), command, (0, len(command))), state, SILENT, depth=0))

    def run(self, context: Context) -> Stream:
        self.step()
        limits.check(context.depth, limits.NESTING, "levels of nesting")
        argv = context.origin.argv
        program = argv[0] if "/" not in argv[0] else known_name(self, argv[0], context.cwd)
        described = catalog.describe(program)
        match = Match(described or _UNDESCRIBED, argv[1:])
        origin = Invocation(
            argv,
            context.origin.text,
            context.origin.span,
            head=(argv[0].rpartition("/")[2], *match.subcommands),
            rest=match.rest,
            options=frozenset([name for given in match.given for name in given.option.names]),
            program="" if program else os.path.normpath(os.path.join(context.cwd, argv[0])),
            parent=context.origin.parent,
            routine=context.origin.routine,
        )
        self.invocations.append(origin)
        call = Call(self, Context(origin, *context[1:]), match)
        words = "".join(argv)
        if SECRET in words:
            self.uses_inherited_variable(origin)
        earlier = len(self.effects)
        if not described:
            _run_undescribed(call, argv)
        elif argv[1:] in ((*match.subcommands, "--help"), ("--version",)):
            call.does(Kind.MACHINE_READ)
            return UNKNOWN_OUTPUT
        else:
            _run_described(call)
        may_name_us = "vannevar" in words or "claude-audit" in words
        if may_name_us and any(effect.kind in _OPAQUE and effect.origin is origin for effect in self.effects[earlier:]):
            _look_for_vannevar(call, argv)
        return call.output

    def builtin(self, origin: Invocation) -> None:
        self.invocations.append(origin._replace(head=origin.argv[:1], rest=origin.argv[1:]))

    def background(self, origin: Invocation) -> None:
        self.effects.append(Effect(Kind.PROCESS, origin, "is left running in the background"))

    def redirected(self, kind: Kind, path: str, context: Context) -> Stream:
        if _NETWORK_DEVICE.match(path):
            self.effects.append(Effect(Kind.REMOTE_WRITE, context.origin, "opens a connection", beyond_patterns=True))
            return Stream((DOWNLOAD,))
        if SECRET in path and kind is not Kind.LIST:  # an error message would print it
            self.unknown("opens a path", context.origin, path)
        if kind is Kind.WRITE and not path.startswith("/dev/") and restores_from_git(context.origin.argv):
            kind = Kind.REPLACE
        self.touch(Effect(kind, context.origin), path, context.cwd)
        return context.stdin if path == "/dev/stdin" else self.content(path)

    def emptying(self, path: str, context: Context) -> Callable[[], None]:
        """In `sort a > a` and `cat a | sort > a`, the file is empty by the time it is read."""
        start, written = len(self.effects), self.effects[-1:]
        is_fed = not context.stdin.exact and context.origin.argv[:1] not in (("echo",), ("printf",))
        feeding = list(islice((e for e in reversed(self.effects) if e.kind is Kind.READ), is_fed))

        def check() -> None:
            read = {effect.path for effect in feeding + self.effects[start:] if effect.kind is Kind.READ}
            if any(effect.path and effect.path in read for effect in written):
                self.touch(Effect(Kind.REPLACE, context.origin), path, context.cwd)

        return check

    def matches(self, pattern: str, context: Context) -> list[str]:
        if not pattern.startswith("/") and not is_known(context.cwd):
            return [ANY]
        listed = [""]
        for component in pattern.split("/"):
            if globs.has_wildcard(component):
                break
            listed.append(globs.unescape(component))
        self.touch(
            Effect(Kind.LIST, context.origin), "/".join(listed[1:]) or ("/" if len(listed) > 1 else "."), context.cwd
        )
        found = self.glob(pattern, context.cwd)
        for folder in {os.path.dirname(path.rstrip("/")) for path in found} - {""}:
            self.touch(Effect(Kind.LIST, context.origin), folder, context.cwd)
        return found

    def is_untouched(self, path: str, context: Context) -> bool:
        named = os.path.join(context.cwd, path)
        return is_known(named) and not (self.revision() and any(map(self.was_changed, self.real_paths(named))))

    def sourced(self, path: str, context: Context) -> str | None:
        call = Call(self, context._replace(origin=context.origin._replace(head=("source",))), Match(_UNDESCRIBED, ()))
        environment = _ACTIVATION.fullmatch(path)
        if environment and not any(map(self.was_changed, call.places(path))):
            is_virtual = call.exists(f"{environment[1]}/pyvenv.cfg") or not call.exists(path)
            if is_virtual:
                call.cwd = call.absolute(environment[1] or "/")
                call.does(Kind.RUN_CHECKS, "activates a virtual environment")
                return None
        if path in self.pipes or path.startswith("/dev/"):
            call.runs_unknown_code("".join((self.content(path) if path in self.pipes else context.stdin).values))
            return None
        call.touch(Kind.READ, path)
        # For a bare name the shell searches PATH first.
        on_path = "/" not in path and any(
            call.exists(f"{f}/{path}") for f in self.host.variable("PATH").split(":") if f
        )
        text = None if on_path else call.script_text(path)
        if text is None:
            call.unknown(f"runs the commands in {shown(path)}", path)
        return text

    def assigned(self, name: str, value: str, exported: bool, context: Context) -> None:
        from vannevar.commands.engine import variables  # slow to load, and most commands set no variable

        meaning = variables.meaning(name, value, exported)
        origin = context.origin
        if name == "PATH" and self._only_adds_tool_folders(value, context):
            return
        if name.startswith("GO") and value == go_folders(self.host).get(name):
            return
        if name == "path" and is_known(value) and not os.path.isdir(os.path.join(context.cwd, value)):
            return  # zsh then finds no program at all
        if meaning == "steers":
            detail = f"sets {name}, which can change what runs or where it writes"
            self.effects.append(Effect(Kind.UNKNOWN, origin, detail, option=(f"{name}={value}",)))
        elif meaning == "imports":
            for folder in set(value.split(":")) - {SEARCH_PATH}:
                self.touch(Effect(Kind.RUN_CHECKS, origin), folder or ".", context.cwd)
        elif meaning == "output" or (exported and _LOOKS_LIKE_A_PATH.fullmatch(value) and not _NO_OUTPUT.search(name)):
            is_program = meaning != "output" and "/bin/" in value and known_name(self, value, context.cwd)
            if not is_program:
                self.touch(Effect(Kind.WRITE, origin), value.removesuffix("/..."), context.cwd)

    def _only_adds_tool_folders(self, value: str, context: Context) -> bool:
        """Whether a new PATH holds nothing but the old one and folders whose programs are taken at their names."""
        return all(
            folder == SEARCH_PATH or (folder and known_name(self, f"{folder}/x", context.cwd))
            for folder in value.split(":")
        )


def _run_undescribed(call: Call, argv: tuple[str, ...]) -> None:
    if not is_known(argv[0]):
        call.runs_unknown_code(argv[0])
    elif "/" in argv[0]:
        run_file(call, argv[0], argv[1:])
    elif not re.search(r"\s", argv[0]):  # a name with a space in it, as zsh makes of "$command", is never found
        call.unknown("is not a known command")
        _guess(call, argv[1:])


def _look_for_vannevar(call: Call, argv: tuple[str, ...]) -> None:
    """A pattern for some launcher must not let the agent run `vannevar allow` through it."""
    for at, word in enumerate(argv):
        name, rest = os.path.basename(word).partition(".")[0], argv[at + 1 :]
        is_ours = name == "claude-audit-suggest" or (
            name == "vannevar" and bool(rest) and rest[0] in catalog.load()[name].subcommands
        )
        if is_ours and (at or call.context.origin.program):
            call.run([name, *rest])


def _guess(call: Call, words: tuple[str, ...]) -> None:
    call.guess_paths(words)
    for word in words:
        call.guess_program(word)


def _run_described(call: Call) -> None:
    match, command = call.match, call.match.command
    if match.unlisted:
        _use_unlisted(call)
    if match.uncertain and (match.is_subcommand_uncertain or not _is_inert(command)):
        call.unknown("has an argument that may be an option", match.uncertain[0])
    # A later option that moves the command also moves the paths in earlier ones.
    moving = [given for given in match.given if "folder" in given.option.roles]
    for option, values in moving + [given for given in match.given if given not in moving] if moving else match.given:
        for role, value in zip(option.roles, values):
            ROLES[role](call, value, option.names)
        if option.adds:
            detail = f"has {option.names[-1]}, whose effect cannot be followed" if option.adds is Kind.UNKNOWN else ""
            call.does(option.adds, detail, option.names)
        call.effect = option.replaces or call.effect
    if command.subcommands and match.operands and not command.slots:
        call.unknown(f"has the unknown subcommand {shown(match.operands[0])}", match.operands[0])
        _guess(call, tuple(match.operands[1:]))
        return
    _use_operands(call)
    # Many parsers replace `@file` with that file's words, wherever it stands.
    if call.effect in (Kind.RUN_CHECKS, Kind.MACHINE_READ) and "@" in "".join(match.rest):
        call.read(*(word[1:] for word in match.rest if word.startswith("@") and word[1:] and call.exists(word[1:])))
    if command.then:
        command.then(call)
    if call.effect:
        is_destructive = call.effect in (Kind.DISCARD, Kind.CATASTROPHE, Kind.PRIVILEGE, Kind.SECRET_READ)
        # Naming the program is enough only where that is its purpose, and not the work of an argument.
        is_purpose = call.effect is command.effect or bool(match.subcommands) or not match.rest
        call.does(call.effect, option=call.context.origin.head[-1:] if is_destructive and is_purpose else ())


def _use_unlisted(call: Call) -> None:
    match = call.match
    call.unknown(f"has the unknown option {shown(match.unlisted[0].partition('=')[0])}")
    values = [value for word, value in zip(match.rest, match.rest[1:]) if word in match.unlisted and value[:1] != "-"]
    _guess(call, (*match.unlisted, *values))
    # If it takes a value, that was mistaken for the first operand, and the options after it were not read.
    if match.command.options_first and any(word.startswith("-") for word in match.operands[1:2]):
        for word in match.unlisted:
            call.does(Kind.UNKNOWN, f"has {shown(word)}, which hides the options after it", (word,))


def _use_operands(call: Call) -> None:
    slots, operands = call.match.command.slots, call.operands
    if not operands or call.match.command.operands in ("own*", "text*"):
        return
    for index, slot in enumerate(slots):
        needed_later = sum(not later.repeat for later in slots[index + 1 :])
        spare = max(len(operands) - needed_later, 0)
        count = {"": 1, "?": min(spare, 1), "*": spare}[slot.repeat]
        taken, operands = operands[:count], operands[count:]
        if slot.role == "run":
            call.output = call.run(taken)
        else:
            is_purpose = slot.role in ("delete", "replace") and len(slots) == 1
            call.use(slot.role, *taken, option=call.context.origin.head[-1:] if is_purpose else ())
    if operands:
        call.unknown(f"has the unexpected operand {shown(operands[0])}")
        _guess(call, tuple(operands))


def _is_inert(command: Command) -> bool:
    """Whether no word at all could give the command a further effect."""
    options = command.table.values()
    roles = {slot.role for slot in command.slots}.union(*(option.roles for option in options))
    is_plain = not command.then and not command.subcommands and command.effect in (None, Kind.MACHINE_READ)
    return command.inert or (is_plain and roles <= {"text"} and not any(o.adds or o.replaces for o in options))
