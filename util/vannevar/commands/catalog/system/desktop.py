"""The clipboard, and the desktop's own tools."""

from __future__ import annotations

import re

from vannevar.commands.catalog.media.files import write_result
from vannevar.commands.catalog.shared.gists import beyond_gist, has_gist, record_gist
from vannevar.commands.catalog.shared.handlers import cannot_follow
from vannevar.commands.catalog.shared.secret_words import following
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.commands.urls import LOOPBACK, destination
from vannevar.host import is_within
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import SILENT, is_known

_READ = Kind.MACHINE_READ
_VIEWED = re.compile(r"https?://.*|.*\.(html?|pdf|png|jpe?g|gif|svg|webp|md|txt|csv|json|mp[34])", re.IGNORECASE)


def _built_app(call: Call, target: str) -> str:
    """The real path of an application that lies in the project or among Xcode's products; otherwise ""."""
    places = call.places(target)
    if len(places) != 1 or not places[0].endswith(".app") or call.was_changed(target):
        return ""
    products = call.host.real_path(f"{call.host.home}/Library/Developer/Xcode/DerivedData")
    return places[0] if call.area(places[0]) == "project" or is_within(places[0], products) else ""


def _open(call: Call) -> None:
    if len(call.operands) == 1 and (app := _built_app(call, call.operands[0])):
        call.record(Effect(Kind.UNKNOWN, call.origin, "starts an application", gist=(call.name, app)))
        call.effect = None
        return
    page = destination(call.operands[0]) if len(call.operands) == 1 and call.operands[0].startswith("http://") else None
    if page and LOOPBACK.fullmatch(page.host):
        call.record(Effect(Kind.REMOTE_READ, call.origin, "shows a page in the browser", destination=page))
        call.effect = None
    for target in call.operands:
        call.use("maybe-path", target)
        is_folder = call.is_folder(target) and "." not in call.places(target)[0].rpartition("/")[2]
        if not is_folder and not _VIEWED.fullmatch(target):
            call.unknown("opens what may be a program", target)


def _capture_screen(call: Call) -> None:
    record_gist(call, "screencapture", "takes a picture of the screen")
    for path in call.operands:
        write_result(call, path, ())


def _show_in_editor(call: Call) -> None:
    """A bare word may be a subcommand, such as `tunnel`. A folder or a workspace brings tasks that the editor runs."""
    record_gist(call, call.name, "opens files in an editor")
    for word in call.operands:
        path = re.sub(r"(:\d+){1,2}$", "", word) if call.has("--goto") else word
        call.use("list", path)
        brings_tasks = call.is_folder(path) or path.endswith(".code-workspace")
        if not re.search("[./]", path) or (brings_tasks and not call.is_in_project(path)):
            beyond_gist(call, word, "may be more than a file to show")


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
    "open|xdg-open",
    Kind.PROCESS,
    flags="-egnRtW",
    options={
        "-a": "program",
        "-b": "program",
    },
    operands="own*",
    help="--help --version",
    then=_open,
    examples={
        "open http://localhost:3000": "remote-read",
        "open https://example.com": "process",
        "open a.command": "process, read a.command, unknown",
    },
)
command(
    "code",
    flags="-g|--goto -d|--diff -r|--reuse-window -n|--new-window -w|--wait --list-extensions --show-versions",
    options={"--install-extension": "program"},
    operands="own*",
    help="--help --version -h -v",
    then=_show_in_editor,
    examples={"code -g src/app.py:3": "unknown, list src/app.py"},
)
command(
    "screencapture",
    flags="-xoCmr -t= -T= -R= -l= -D=",
    operands="own*",
    then=_capture_screen,
    examples={"screencapture -x a.png": "unknown, write a.png"},
)
command("log")
command(
    "log show|stream",
    flags="--predicate= --process= --style= --level= --type= --last= --start= --end= --timeout= --color= --source "
    "--[no-]info --[no-]debug --[no-]signpost --no-pager",
    operands="read?",
    then=has_gist("log show", "reads the system's log"),
    examples={"log show --last 5m": "unknown"},
)
command("pbcopy|wl-copy|xclip|xsel", flags="-*", operands="text*", then=_clipboard, examples={"pbcopy": "unknown"})
command("pbpaste|wl-paste", flags="-*", operands="text*", then=_clipboard, examples={"pbpaste": "secret-read"})
command(
    "osascript",
    flags="-e= -l= -s=",
    operands="maybe-path*",
    help="--help --version",
    then=cannot_follow("runs AppleScript"),
    examples={"osascript -e a": "unknown"},
)
command(
    "sips",
    flags="-g|--getProperty= -1|--oneLine",
    operands="read*",
    help="--help --version",
    examples={"sips -g pixelWidth a": "read a"},
)
command(
    "mdls",
    flags="-name= -raw",
    operands="list*",
    syntax="long",
    help="--help --version",
    examples={"mdls a": "list a"},
)
command("xattr", flags="-lrsvx -p=", operands="list*", help="--help --version", examples={"xattr -l a": "list a"})
command("defaults", flags="-currentHost", syntax="long", help="--help --version")
command("defaults domains", _READ)
command(
    "defaults read|read-type",
    _READ,
    flags="-g|-globalDomain",
    operands="text*",
    then=_read_defaults,
    examples={"defaults read com.apple.dock tilesize": "machine-read", "defaults read": "secret-read"},
)
command(
    "defaults write|delete|rename|import",
    flags="-*",
    operands="text*",
    then=cannot_follow("changes the settings of an application"),
    examples={"defaults write a b -bool true": "unknown"},
)
command(
    "security",
    help="--help --version",
    secrets=[following("-[wpPk]")],
)
command("security find-identity|find-certificate", _READ, flags="-avZ -p=? -c=", operands="text*")
command(
    "security find-generic-password|find-internet-password|dump-keychain|export",
    Kind.SECRET_READ,
    flags="-*",
    operands="text*",
)
command(
    "security add-generic-password|add-internet-password|delete-generic-password|delete-internet-password|import|"
    "unlock-keychain|delete-keychain|add-trusted-cert",
    Kind.PRIVILEGE,
    flags="-*",
    operands="text*",
)
