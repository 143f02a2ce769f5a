"""HTTP requests that delete, and shells that are tied to a connection."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands.hazards.words import parts, program_name, without_prose
from vannevar.commands.urls import LOOPBACK

_METHOD_OPTION = re.compile(r"-[a-zA-Z]*X|--?(req\w*|method|http-method|Method)")
_METHOD_WORD = re.compile(
    rf"(({_METHOD_OPTION.pattern})=?|(?i:X-(HTTP-)?Method(-Override)?:\s*|_method=))(?i:delete|purge)"
)
_METHOD_FIRST = frozenset("http https xh xhs curlie httpx".split())
_CLIENTS = _METHOD_FIRST | {"curl", "wget", "grpcurl"}
_ADDRESS = re.compile(
    r"(?:https?://(?:[^/@]*@)?|(?=localhost|[\w-]+\.[\w.-]+[:/]|:[0-9/]))(?P<host>\[[^\]]*\]|[^/:?]*)(?::(?P<port>[^/?]*))?(?P<path>.*)",
    re.DOTALL,
)
# Where databases, search engines, brokers and cluster proxies listen. A server under development uses other ports.
_SERVICE_PORTS = frozenset(
    "2379 4646 5984 6333 7474 7700 8001 8086 8089 8108 8123 8200 8500 8529 8983 9090 9093 9200 15672".split()
)
_DESTROYS = frozenset("delete destroy drop purge wipe truncate flush clear reset remove terminate revoke".split())
_SENDS = re.compile(r"-[a-zA-Z]*[dF]|--(data.*|json|form|post-.*|body-.*)|(.*[X=])?(?i:post|put|patch)")
_DESTRUCTIVE_BODY = re.compile(
    r"""\bmutation\b[^{]*\{\s*(\w+\s*:\s*)?((delete|destroy|purge)\w*|\w+(Delete|Destroy|Purge|Remove))\s*\(
    |<delete>|^\s*\{\s*"delete"\s*:|\b[aA]ction=(Delete|Terminate|delete\b)""",
    re.VERBOSE,
)
_NETCATS = frozenset("nc ncat netcat nc.traditional nc.openbsd cryptcat".split())
_NETCAT_RUNS = re.compile(r"-[a-zA-Z]*[ec](/.*)?|--(sh-|lua-)?exec(=.*)?", re.DOTALL)
_SOCAT_RUNS = re.compile(r"(exec|system):.*|shell([:,].*)?", re.IGNORECASE | re.DOTALL)
_SOCAT_CONNECTS = re.compile(r"(tcp|udp|sctp|dccp|openssl|ssl|socks|proxy|vsock)[\w-]*:", re.IGNORECASE)
_SHELL_SERVERS = frozenset("ttyd gotty tmate upterm shellinaboxd telnetd".split())


def prints_download(argv: Sequence[str]) -> bool:
    name = program_name(argv[0])
    is_from_bucket = name in ("gsutil", "gcloud", "rclone", "mc", "s5cmd") and "cat" in argv
    return is_from_bucket or name in ("socat", "websocat", "curlie", "fetch", "lynx", "w3m")


def saved_downloads(argv: Sequence[str]) -> list[str]:
    """The names of the files that a program for downloading saves in its working folder."""
    if program_name(argv[0]) not in ("aria2c", "axel", "lwp-download", "wget2", "sftp"):
        return []
    return [re.split("[/:]", word)[-1] for word in argv[1:] if ":" in word and not word.endswith(("/", ":"))]


def is_client(argv: Sequence[str]) -> bool:
    return program_name(argv[0]) in _CLIENTS


def stays_in_development(argv: Sequence[str]) -> bool:
    """Whether the command names addresses, and each is on this machine and no service's."""
    addresses = [found for word in argv[1:] if (found := _ADDRESS.fullmatch(word))]
    return bool(addresses) and all(
        LOOPBACK.fullmatch(found["host"] or "localhost") and found["port"] not in _SERVICE_PORTS for found in addresses
    )


def deleting_word(argv: Sequence[str]) -> str | None:
    """The word that makes a request delete: its method, or the address or the body of a POST."""
    name = program_name(argv[0])
    for before, word in zip(argv, argv[1:]):
        may_be_method = name in _METHOD_FIRST or _METHOD_OPTION.fullmatch(before)
        if (may_be_method and word.upper() in ("DELETE", "PURGE")) or _METHOD_WORD.fullmatch(word):
            return word
    words = without_prose(argv[1:])
    if name in _CLIENTS and any(map(_SENDS.fullmatch, words)):
        for word in words:
            if _ADDRESS.fullmatch(word) or (not word[:1].isascii() and "/" in word):  # the host may be a variable
                last = re.split("[?#]", word)[0].split("://")[-1].partition("/")[2].split("/")[-2:]
                if not _DESTROYS.isdisjoint(parts(" ".join(last))):
                    return word
    is_api = name in _CLIENTS or "api" in words
    return next(filter(_DESTRUCTIVE_BODY.search, words), None) if is_api else None


def network_shell(argv: Sequence[str], text: str) -> str | None:
    """The word that lets whoever is at the other end of a connection run programs. `text` has the redirects too."""
    name = program_name(argv[0])
    if re.fullmatch("(ba|z|da|k)?sh", name) and set(argv[1:]) <= {"-i", "-l"}:
        return argv[0] if re.search(r"/dev/(tcp|udp)/|<&\s*[3-9]|-i\s+2>&1", text) else None
    if name in _NETCATS:
        return next(filter(_NETCAT_RUNS.fullmatch, argv[1:]), None)
    if name.startswith("socat") and any(map(_SOCAT_CONNECTS.match, argv[1:])):
        return next(filter(_SOCAT_RUNS.fullmatch, argv[1:]), None)
    return argv[0] if name in _SHELL_SERVERS else None
