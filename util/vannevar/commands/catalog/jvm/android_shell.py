"""What `adb shell` runs on a device. A shell there reads its words as one text, so all of that must be plain."""

from __future__ import annotations

import re
from typing import NamedTuple

from vannevar.commands.catalog.shared.gists import despite_gist, record_gist
from vannevar.commands.engine.call import Call
from vannevar.model.effects import Kind
from vannevar.shell.values import NUMBER, Stream, example, is_known


class _Use(NamedTuple):
    gist: str
    kind: Kind
    pattern: str


_NAME = r"\w[\w.]*"
_WORD = r"""([\w@%+=:,./-]+|'[^']*'|"[^"$`\\]*")"""
_CAPTURE = r"(/sdcard|/data/local/tmp)/\w[\w.-]*"
_START_OPTION = (
    rf"-[WS]|-n {_NAME}/[\w.]+|-a android\.intent\.action\.(MAIN|VIEW)|-c {_NAME}|--e[sizlf] {_NAME} {_WORD}"
    r"|--activity-[a-z-]+"
)
# Other services print accounts and messages, or take words that change the device.
_SERVICE = (
    rf"(activity|window|package|meminfo|gfxinfo)( {_NAME}){{0,2}}"
    r"|battery|cpuinfo|display|power|input|input_method|alarm|jobscheduler|SurfaceFlinger"
)
_USES = (
    _Use("input", Kind.REMOTE_WRITE, rf"input (tap|swipe|text|keyevent|keycombination|draganddrop)( {_WORD})+"),
    _Use("am start", Kind.REMOTE_WRITE, rf"am start( ({_START_OPTION}))+"),
    _Use("am start", Kind.REMOTE_WRITE, rf"monkey -p {_NAME}( -c android\.intent\.category\.LAUNCHER)? 1"),
    _Use("am force-stop", Kind.REMOTE_WRITE, rf"am force-stop {_NAME}"),
    _Use("screencap", Kind.REMOTE_WRITE, rf"screencap( -p)?( {_CAPTURE}\.png)?"),
    _Use("uiautomator dump", Kind.REMOTE_WRITE, rf"uiautomator dump( --compressed)?( {_CAPTURE}\.xml| /dev/tty)?"),
    _Use("uiautomator dump", Kind.REMOTE_READ, r"cat /sdcard/(window_dump|ui|dump)\.xml"),
    _Use("dumpsys", Kind.REMOTE_READ, rf"dumpsys ({_SERVICE})"),
    _Use("pm list", Kind.REMOTE_READ, rf"pm list (packages|features|instrumentation)( {_WORD})*|pm path {_NAME}"),
    _Use("getprop", Kind.REMOTE_READ, rf"getprop( {_NAME})?"),
    _Use("wm size", Kind.REMOTE_READ, r"wm (size|density)"),
    _Use("ps", Kind.REMOTE_READ, rf"ps( -A| -e)?|pidof( -s)? {_NAME}"),
)
# A filter with no file of its own.
_FILTERS = (
    r"""( *\| *(grep( -[iEFvc]+| -[ABCm] ?\d+)* (\w[\w.]*|'\w[^']*'|"\w[^"$`\\]*")|(head|tail)( -n \d+| -\d+)?))*"""
)
# It is as harmless as the app that it opens, so its scheme is part of the rule. The web and the telephone get none.
_APP_LINK = re.compile(
    r""" -d (['"]?)(?!https?:|file:|content:|intent:|tel:|sms)([a-z][a-z.+-]*)://[\w./=?%-]*\1(?= |$)"""
)


def run_on_device(call: Call) -> None:
    text = example(" ".join(call.operands))
    if text == "dumpsys":
        despite_gist(call, "prints a device's accounts and messages")
    link = _APP_LINK.search(text) if text.startswith("am start ") else None
    if link:
        text = text.replace(link[0], " -W", 1)
    use = next((use for use in _USES if re.fullmatch(f"({use.pattern}){_FILTERS}", text, re.ASCII)), None)
    if use and is_known(text):
        gist = f"adb shell {use.gist} -d {link[2]}" if link else f"adb shell {use.gist}"
        record_gist(call, gist, "looks at a device" if use.kind is Kind.REMOTE_READ else "operates a device", use.kind)
        if text.startswith("pidof ") and "|" not in text:
            call.output = Stream.line("", NUMBER)
