"""Terminal multiplexers, the clipboard, and the desktop's own tools."""

from __future__ import annotations

import re
import shlex

from vannevar.commands.catalog.shared.verbs import cannot_follow, verbs
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import SILENT, is_known, is_unbounded

_READ = Kind.MACHINE_READ
_VIEWED = re.compile(r"https?://.*|.*\.(html?|pdf|png|jpe?g|gif|svg|webp|md|txt|csv|json|mp[34])", re.IGNORECASE)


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


def _bare_tmux(call: Call) -> None:
    if call.has("-V"):
        call.effect = _READ


def _screen(call: Call) -> None:
    if call.match.rest in (("-ls",), ("-list",), ("-v",)):
        call.effect = _READ
    else:
        call.unknown("runs commands in a terminal")


def _open(call: Call) -> None:
    for target in call.operands:
        call.use("maybe-path", target)
        is_folder = call.is_folder(target) and "." not in call.places(target)[0].rpartition("/")[2]
        if not is_folder and not _VIEWED.fullmatch(target):
            call.unknown("opens what may be a program", target)


def _read_defaults(call: Call) -> None:
    domain = call.operands[0] if call.operands else ""
    if "/" in domain or not is_known(domain):
        call.use("read", domain, f"{domain}.plist")
    elif not (call.operands[1:] or call.has("-g")) or re.search("(?i)token|secret|passw|key$", " ".join(call.operands)):
        call.effect = Kind.SECRET_READ  # applications keep licences and tokens among their settings


def _clipboard(call: Call) -> None:
    if call.name in ("pbpaste", "wl-paste") or re.search(r"(^| )--?[bps]?o", " ".join(call.match.rest)):
        call.does(Kind.SECRET_READ, "prints the clipboard")
    else:
        call.output = SILENT
        call.unknown("replaces what is on the clipboard")


command(
    "tmux",
    Kind.PROCESS,
    options="-2uV -L= -S= -f=program -c=program",
    then=_bare_tmux,
    examples={"tmux -V": "machine-read", "tmux": "process"},
)
verbs(
    "tmux list-sessions|ls|list-windows|lsw|list-panes|lsp|list-clients|lsc|list-keys|lsk|list-commands|has-session|has"
    "|lscm|info",
    _READ,
    "-as -t= -T= -F= -f=",
    then=_tmux,
    examples={"-F '#{pane_id}'": "machine-read", "-F '#(id)'": "machine-read, unknown"},
)
verbs(
    "tmux show-options|show|show-window-options|showw|show-hooks",
    _READ,
    "-Agpqsvw -t=",
    then=_tmux,
    examples={"-g": "machine-read"},
)
verbs("tmux display-message|display", _READ, "-p -t= -F=", then=_tmux, examples={"-p '#S'": "machine-read"})
verbs(
    "tmux capture-pane|capturep",
    _READ,
    "-aCeJNpPqT -t= -S= -E= -b=",
    "",
    then=_capture,
    examples={"-p -t a -S -50": "machine-read"},
)
verbs(
    "tmux show-environment|showenv|show-buffer|showb|list-buffers|lsb",
    Kind.SECRET_READ,
    "-gs -t= -b=",
    then=_tmux,
    examples={"": "secret-read"},
)
verbs(
    "tmux new-session|new|new-window|neww|split-window|splitw|respawn-pane|respawnp",
    Kind.PROCESS,
    "-AabdDEfhkPSvZ -s= -n= -t= -x= -y= -l= -p= -F= -c=folder -e=own",
    "own*",
    then=_new_pane,
    options_first=True,
    examples={"-d -s a 'rm b'": "process, delete b"},
)
verbs(
    "tmux kill-session|kill-window|killw|kill-pane|killp|kill-server|attach-session|attach|a|select-pane|selectp"
    "|select-window|selectw|select-layout|resize-pane|resizep|resize-window|rename-session|rename-window|clear-history",
    Kind.PROCESS,
    "-adDlLnpRUZ -t= -x= -y= -T=",
    then=_tmux,
    examples={"-t a": "process"},
)
verbs(
    "tmux send-keys|send|paste-buffer|pasteb|run-shell|run",
    Kind.PROCESS,
    "-blRH -t= -N=",
    then=cannot_follow("types or runs commands in a terminal"),
    options_first=True,
    examples={"-t a ls Enter": "process, unknown"},
)
verbs("screen", Kind.PROCESS, "-*", then=_screen, examples={"-ls": "machine-read", "-dm a": "process, unknown"})

verbs(
    "open|xdg-open",
    Kind.PROCESS,
    "-egnRtW -a=program -b=program",
    "own*",
    then=_open,
    examples={"http://localhost:3000": "process", "a.command": "process, read a.command, unknown"},
)
verbs("pbcopy|wl-copy|xclip|xsel", None, "-*", then=_clipboard, examples={"": "unknown"})
verbs("pbpaste|wl-paste", None, "-*", then=_clipboard, examples={"": "secret-read"})
verbs(
    "osascript",
    None,
    "-e= -l= -s=",
    "maybe-path*",
    then=cannot_follow("runs AppleScript"),
    examples={"-e a": "unknown"},
)
verbs("sips", None, "-g|--getProperty= -1|--oneLine", "read*", examples={"-g pixelWidth a": "read a"})
command("mdls", options="-name= -raw", operands="list*", syntax="long", examples={"mdls a": "list a"})
verbs("xattr", None, "-lrsvx -p=", "list*", examples={"-l a": "list a"})
command("defaults", options="-currentHost", syntax="long")
verbs("defaults domains", _READ, "", "", examples={"": "machine-read"})
verbs(
    "defaults read|read-type",
    _READ,
    "-g|-globalDomain",
    then=_read_defaults,
    examples={"com.apple.dock tilesize": "machine-read", "": "secret-read"},
)
verbs(
    "defaults write|delete|rename|import",
    None,
    "-*",
    then=cannot_follow("changes the settings of an application"),
    examples={"a b -bool true": "unknown"},
)
command("security")
verbs("security find-identity|find-certificate", _READ, "-avZ -p=? -c=", examples={"-v -p codesigning": "machine-read"})
verbs(
    "security find-generic-password|find-internet-password|dump-keychain|export",
    Kind.SECRET_READ,
    "-*",
    examples={"-s a -w": "secret-read"},
)
verbs(
    "security add-generic-password|add-internet-password|delete-generic-password|delete-internet-password|import"
    "|unlock-keychain|delete-keychain|add-trusted-cert",
    Kind.PRIVILEGE,
    "-*",
    examples={"a": "privilege"},
)
