"""tmux and screen, and the commands that they are given to run or to type."""

from __future__ import annotations

import re
import shlex
from itertools import dropwhile

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.losses.outputs import is_in_a_task
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Effect, Kind, Purpose
from vannevar.shell.values import is_unbounded

_READ = Kind.MACHINE_READ
_ENTER_NOTHING = frozenset("Tab BTab Escape C-c C-l PageUp PageDown PPage NPage q".split())
_RUNS = (Kind.RUN_CHECKS, Kind.RUN_PROJECT)
# It has a space, as no key's name does, and nothing that an interactive shell expands from its history or variables.
_PLAIN_TEXT = re.compile(r"""[\w./-][\w./=-]*;? [\w ./=:,@+%|&;<>'"-]*""", re.ASCII)


def _tmux(call: Call) -> None:
    """Any word can end one command and start the next, and a format can run a program or name a variable."""
    for word in call.origin.argv[1:]:
        if word.endswith(";") or "#(" in word or is_unbounded(word):
            call.unknown("may run further commands", word)
        elif re.search(r"#\{[^}]*[A-Z]", word):
            call.does(Kind.SECRET_READ, "can print the environment")


def _capture(call: Call) -> None:
    _tmux(call)
    if not call.has("-p"):
        call.effect = Kind.PROCESS


def _new_pane(call: Call) -> None:
    _tmux(call)
    pairs = (assignment.partition("=") for assignment in call.values("-e"))
    if call.operands:
        program = call.operands[0] if len(call.operands) == 1 else shlex.join(call.operands)
        call.run_shell(program, environment={name: value for name, _, value in pairs})
    # These replace what a pane runs, attach to a session, steer its shell or choose another server.
    if not call.origin.head[-1].startswith("respawn") and not call.has("-k", "-A", "-D", "-e", "-S", "-L"):
        call.record(Effect(Kind.PROCESS, call.origin, purpose=Purpose.BACKGROUND))
        call.effect = None


def _manage(call: Call) -> None:
    _tmux(call)
    if call.origin.head[-1].startswith("kill") and call.has("-a"):
        detail = "closes all the others, which may be the user's"
        call.record(Effect(Kind.PROCESS, call.origin, detail, option=("-a",), must_be_spelled=True))


def _send(call: Call) -> None:
    """Any text may be a command, or the start of one that a later call enters."""
    is_pressed = call.origin.head[-1] in ("send-keys", "send") and call.origin.options <= {"-t"}
    keys = list(dropwhile(_ENTER_NOTHING.__contains__, call.operands))
    if is_pressed and call.operands and not keys:
        _tmux(call)
        call.record(Effect(Kind.PROCESS, call.origin, "presses keys in a terminal", purpose=Purpose.KEYS))
        call.effect = None
    elif is_pressed and call.operands[:-2] in ([], ["C-c"]) and (effects := _effects_of_a_plain_command(call, keys)):
        _tmux(call)
        detail = "types a command into a terminal"
        call.record(Effect(Kind.UNKNOWN, call.origin, detail, purpose=Purpose.TYPING, inside=effects))
        call.effect = None
    else:
        call.unknown("types or runs commands in a terminal")


def _effects_of_a_plain_command(call: Call, keys: list[str]) -> tuple[Effect, ...]:
    """The terminal may be in any folder, so there are none if the command does what is harmless only in this one."""
    from vannevar.commands.catalog.shared.as_if_here import effects_as_if_here, runs_new_code  # it loads the analysis

    if keys[1:] not in (["Enter"], ["C-m"]) or not _PLAIN_TEXT.fullmatch(keys[0]):
        return ()
    effects = effects_as_if_here(call, ("sh", "-c", keys[0]))
    typed = [effect for effect in effects if not is_in_a_task(effect.origin) and not effect.guess]
    is_plain = any(each.kind in _RUNS for each in typed) and all(_is_harmless_anywhere(call, each) for each in typed)
    return tuple(effects) if is_plain and not runs_new_code(call, effects) else ()


def _is_harmless_anywhere(call: Call, effect: Effect) -> bool:
    if effect.kind is Kind.WRITE and effect.path:
        return effect.path == "/dev/null" or (call.area(effect.path) == "scratch" and effect.path in effect.origin.text)
    return effect.kind in (*_RUNS, Kind.READ, Kind.LIST, Kind.MACHINE_READ, Kind.GIT_READ)


def _bare_tmux(call: Call) -> None:
    if call.has("-V"):
        call.effect = _READ


def _screen(call: Call) -> None:
    if call.match.rest in (("-ls",), ("-list",), ("-v",)):
        call.effect = _READ
    else:
        call.unknown("runs commands in a terminal")


command(
    "tmux",
    Kind.PROCESS,
    flags="-2uV -L= -S=",
    options={
        "-f": "program",
        "-c": "program",
    },
    help="--help --version -V",
    then=_bare_tmux,
    examples={"tmux -V": "machine-read", "tmux": "process"},
)
command(
    "tmux list-sessions|ls|list-windows|lsw|list-panes|lsp|list-clients|lsc|list-keys|lsk|list-commands|has-session|"
    "has|lscm|info",
    _READ,
    flags="-as -t= -T= -F= -f=",
    operands="text*",
    then=_tmux,
    examples={
        "tmux list-sessions -F '#{pane_id}'": "machine-read",
        "tmux list-sessions -F '#(id)'": "machine-read, unknown",
    },
)
command(
    "tmux show-options|show|show-window-options|showw|show-hooks",
    _READ,
    flags="-Agpqsvw -t=",
    operands="text*",
    then=_tmux,
    examples={"tmux show-options -g": "machine-read"},
)
command(
    "tmux display-message|display",
    _READ,
    flags="-p -t= -F=",
    operands="text*",
    then=_tmux,
    examples={"tmux display-message -p '#S'": "machine-read"},
)
command(
    "tmux capture-pane|capturep",
    _READ,
    flags="-aCeJNpPqT -t= -S= -E= -b=",
    then=_capture,
    examples={"tmux capture-pane -p -t a -S -50": "machine-read"},
)
command(
    "tmux show-environment|showenv|show-buffer|showb|list-buffers|lsb",
    Kind.SECRET_READ,
    flags="-gs -t= -b=",
    operands="text*",
    then=_tmux,
    examples={"tmux show-environment": "secret-read"},
)
command(
    "tmux new-session|new|new-window|neww|split-window|splitw|respawn-pane|respawnp",
    Kind.PROCESS,
    flags="-AabdDEfhkPSvZ -s= -n= -t= -x= -y= -l= -p= -F=",
    options={
        "-c": "folder",
        "-e": "own",
    },
    operands="own*",
    options_first=True,
    then=_new_pane,
    examples={"tmux new-session -d -s a 'rm b'": "process, delete b"},
)
command(
    "tmux kill-session|kill-window|killw|kill-pane|killp|kill-server|attach-session|attach|a|select-pane|selectp|"
    "select-window|selectw|select-layout|resize-pane|resizep|resize-window|rename-session|rename-window|clear-history",
    Kind.PROCESS,
    flags="-adDlLnpRUZ -t= -x= -y= -T=",
    operands="text*",
    then=_manage,
    examples={"tmux kill-session -t a": "process"},
)
command(
    "tmux send-keys|send|paste-buffer|pasteb|run-shell|run",
    Kind.PROCESS,
    flags="-blRH -t= -N=",
    operands="text*",
    options_first=True,
    then=_send,
    examples={"tmux send-keys -t a ls Enter": "process, unknown"},
)
command(
    "screen",
    Kind.PROCESS,
    flags="-*",
    operands="text*",
    help="--help --version",
    then=_screen,
    examples={"screen -ls": "machine-read", "screen -dm a": "process, unknown"},
)
