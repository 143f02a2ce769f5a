"""Browsers that an agent steers from the shell. One rule covers looking at the open page, and one acting on it."""

from __future__ import annotations

import re

from vannevar.commands.catalog.media.files import write_result
from vannevar.commands.catalog.shared.gists import record_gist
from vannevar.commands.catalog.shared.handlers import cannot_follow
from vannevar.commands.catalog.shared.requests import request
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.urls import LOOPBACK, destination
from vannevar.model.effects import Kind
from vannevar.shell.values import shown

_LOCAL_PAGE = re.compile(r"file://.*\.(html?|svg|pdf)")
_ELEMENT = re.compile(r"@e\d+|#[\w-]+")


def _looks(call: Call) -> None:
    record_gist(call, f"{call.name} snapshot", "looks at a page in a browser", Kind.REMOTE_READ)


def _acts(call: Call) -> None:
    record_gist(call, f"{call.name} click", "acts on a page in a browser", Kind.REMOTE_WRITE)


def _opens(call: Call) -> None:
    if not call.operands:
        _looks(call)
    for url in call.operands:
        host = destination(url).host
        if "." in host or LOOPBACK.fullmatch(host):
            request(call, [url], changes=False, follows=True)
        elif _LOCAL_PAGE.fullmatch(url):
            request(call, [url], changes=False)
            _looks(call)
        else:
            call.unknown(f"opens {shown(url)}, which is no plain page", url)


def _saves(call: Call) -> None:
    _looks(call)
    paths = call.values("--filename") if call.name == "playwright-cli" else call.operands
    for path in paths:
        if not _ELEMENT.fullmatch(path):
            write_result(call, path, ())


_NOT_FOLLOWED = cannot_follow("runs code in a page, hands it files, or uses its stored logins")

command(
    "agent-browser",
    shared=OptionList(
        flags="--session= --headed --json --debug --timeout= --color-scheme= --max-output=",
        options={
            "--executable-path": "program",
            "--extension": "program",
            "--init-script": "program",
            "--args": "program",
            "--config": "program",
            "-p|--provider": "text, adds unknown",
            "--proxy": "text, adds unknown",
            "--headers": "secret, adds unknown",
            "--profile": "text, adds unknown",
            "--state": "text, adds unknown",
            "--session-name": "text, adds unknown",
            "--cdp": "text, adds unknown",
            "--auto-connect": "adds unknown",
            "--allow-file-access": "adds unknown",
        },
    ),
    help="--help --version",
)
command(
    "agent-browser open|goto|navigate",
    operands="own*",
    then=_opens,
    examples={"agent-browser open localhost:3000": "remote-read", "agent-browser open javascript:a": "unknown"},
)
command("agent-browser get, agent-browser set, agent-browser network")
command(
    "agent-browser snapshot|is|console|errors|scroll|scrollintoview|hover|back|forward|reload|close|quit|exit, "
    "agent-browser get text|html|value|attr|title|url|count|box|styles, "
    "agent-browser set viewport|device|media, agent-browser network requests",
    flags="-i|--interactive -c|--compact -C|--cursor -d|--depth= -s|--selector= --filter= --clear",
    operands="text*",
    then=_looks,
    examples={"agent-browser snapshot -i": "remote-read"},
)
command(
    "agent-browser wait",
    flags="-t|--text= -u|--url= -l|--load=",
    options={
        "-f|--fn": "program",
        "-d|--download": "adds unknown",
    },
    operands="text?",
    then=_looks,
)
command(
    "agent-browser screenshot|pdf",
    flags="-f|--full --annotate",
    operands="own*",
    then=_saves,
    examples={"agent-browser screenshot a.png": "remote-read, write a.png"},
)
command(
    "agent-browser click|dblclick|focus|type|fill|press|key|keyboard|keydown|keyup|select|check|uncheck|drag|mouse|"
    "find|dialog",
    flags="--name= --exact --new-tab",
    operands="text*",
    then=_acts,
    examples={"agent-browser click @e1": "remote-write"},
)
command(
    "agent-browser eval|batch|chat|upload|download|cookies|storage|state|auth|clipboard|connect",
    flags="-*",
    operands="maybe-path*",
    then=_NOT_FOLLOWED,
    examples={"agent-browser eval": "unknown"},
)
command("agent-browser tab", operands="text?", then=_looks)
command("agent-browser tab close|list", operands="text?", then=_looks)
command("agent-browser tab new", flags="--label=", operands="own*", then=_opens)

command("playwright-cli", shared=OptionList(flags="-s|--session= --json --raw"), help="--help --version")
command(
    "playwright-cli open|goto|tab-new",
    flags="--headed --browser= --mobile --device= --idle-timeout=",
    options={
        "--config": "program",
        "--profile": "text, adds unknown",
        "--persistent": "adds unknown",
        "--extension": "adds unknown",
    },
    operands="own*",
    then=_opens,
)
command(
    "playwright-cli snapshot|find|screenshot|pdf|console|requests|network|hover|resize|mousewheel|go-back|go-forward|"
    "reload|tab-list|tab-select|tab-close|list|close",
    flags="--depth= --regex= --hires --full-page",
    options={"--filename": "own"},
    operands="text*",
    then=_saves,
)
command(
    "playwright-cli click|dblclick|type|fill|press|keydown|keyup|select|check|uncheck|drag|mousemove|mousedown|mouseup|"
    "dialog-accept|dialog-dismiss",
    flags="--submit",
    operands="text*",
    then=_acts,
)
command(
    "playwright-cli eval|run-code|upload|drop|attach|state-save|state-load|cookie-list|cookie-get|cookie-set|"
    "localstorage-list|localstorage-get|sessionstorage-list|sessionstorage-get",
    flags="-*",
    operands="maybe-path*",
    then=_NOT_FOLLOWED,
)
