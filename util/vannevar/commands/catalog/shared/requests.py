"""What an HTTP request does, whichever program sends it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence

from vannevar.commands.engine.call import Call
from vannevar.commands.urls import LOOPBACK, destination, may_serve_a_secret
from vannevar.model.effects import Destination, Effect, Kind
from vannevar.shell.values import DOWNLOAD, NAME, NUMBER, WORD, Stream, is_known, is_unbounded, shown

# Parsers disagree on where a host ends, so only the plainest spelling counts.
_LOCAL_URL = re.compile(
    rf"(https?://([\w.:-]+@)?)?({LOOPBACK.pattern})(:[0-9{NUMBER}]+)?(/.*|\?[^@]*)?",
    re.IGNORECASE | re.ASCII | re.DOTALL,
)
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):/", re.IGNORECASE)
# Without a scheme, curl picks the protocol from the first label of the host.
_BARE_HOST = re.compile(
    rf"(?!(dict|ldap|imap|smtp|pop3)\.|file:)([\w.{NAME}{NUMBER}-]+|\[[0-9a-f:]+\])(:[0-9{NUMBER}]+)?([/?].*)?",
    re.IGNORECASE | re.DOTALL,
)
_FETCHING_SCHEMES = frozenset({"http", "https", "ftp", "ftps", "sftp", "scp"})
_ADDRESS = re.compile(r"[\w+]+://|git::|[\w.-]+@[\w.-]+:|github\.com[/:]", re.IGNORECASE)
_OVERRIDE = re.compile(r"method(-override)?\s*:|[\r\n]", re.IGNORECASE)


def only_asks(methods: Iterable[str], headers: Iterable[str] = ()) -> bool:
    """Whether these methods change nothing, and no header names another one."""
    overrides = any(_OVERRIDE.search(header) or not is_known(header.partition(":")[0]) for header in headers)
    return not overrides and all(method.upper() in ("GET", "HEAD") for method in methods)


def request(call: Call, urls: Sequence[str], changes: bool, follows: bool = False, rerouted: bool = False) -> None:
    """Judge a request to each URL. It `follows` where the server sends it, or is `rerouted` through another host."""
    call.output = Stream((DOWNLOAD,))
    for url in urls:
        scheme = _scheme(url)
        going_to = Destination(url=url) if rerouted or not scheme else destination(url)
        if scheme == "file":
            _open_file(call, url, changes)
        elif changes or (scheme and scheme not in _FETCHING_SCHEMES):
            call.record(Effect(Kind.REMOTE_WRITE, call.origin, destination=going_to))
        elif scheme and _LOCAL_URL.fullmatch(url) and not follows and not rerouted:
            call.does(Kind.MACHINE_READ)
        else:
            call.record(Effect(Kind.REMOTE_READ, call.origin, destination=going_to))
        if not scheme:
            call.unknown(f"opens {shown(url)} by a protocol that is not plain", url)
        if scheme != "file" and may_serve_a_secret(url):
            call.does(Kind.SECRET_READ, "fetches what may be a secret")


def _scheme(url: str) -> str:
    if match := _SCHEME.match(url):
        return match[1].lower()
    return "http" if _BARE_HOST.fullmatch(url) else ""


def read_sources(call: Call, sources: Iterable[str], role: str = "tree") -> None:
    """Read each value as a path, or fetch it where it is the address of a file, an image or a repository."""
    for source in sources:
        if source.lower().startswith("file:"):
            call.unknown("opens a file by its URL", source)
        elif _ADDRESS.match(source):
            call.does(Kind.REMOTE_READ)
            if ".." in source or call.exists(source):  # some tools try it as a path first
                call.use(role, source)
        else:
            call.use(role, source)


def _open_file(call: Call, url: str, changes: bool) -> None:
    plain = re.fullmatch(r"file://(?:localhost)?(/[^%?#{\[]*)", url, re.IGNORECASE | re.DOTALL)
    if plain and is_known(url) and not changes:
        call.use("read", plain[1], os.path.normpath(plain[1]))
    else:
        call.unknown("opens a file by its URL", url)


def read_marked(call: Call, values: Iterable[str], marks: str = "@") -> None:
    """Read the file that a value such as `@body.json` names. One that starts with unknown text may be such a value."""
    for value in filter(None, values):
        if value[0] in marks:
            call.use("read", value[1:])
        elif is_unbounded(value[0]) or value[0] == WORD:
            call.unknown("sends a value that may name a file", value)


def save_as_named(call: Call, url: str, folder: str, replaces: bool) -> None:
    """Write the file that takes its name from the end of a URL."""
    name = re.split("[?#]", url)[0].split("://")[-1].partition("/")[2].rpartition("/")[2]
    if re.search(r"[%{}\[\]\\]", name) or re.search("[{]", url):
        call.unknown("saves a download under a name that is not plain")
    call.touch(Kind.REPLACE if replaces else Kind.WRITE, os.path.join(folder, name or "index.html"))
