"""What a URL tells of a request, whichever program or tool sends it."""

from __future__ import annotations

import re

from vannevar.host.secrets import is_secret
from vannevar.model.effects import Destination
from vannevar.shell.values import NUMBER, shown

_OCTET = r"(25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])"
LOOPBACK = re.compile(rf"localhost|127(\.{_OCTET}){{3}}|0\.0\.0\.0|\[::1\]|::1", re.IGNORECASE | re.ASCII)
# Parsers disagree on where a host ends, so only the plainest spelling names one.
_PLAIN_URL = re.compile(
    rf"(?:https?://)?([a-z0-9-]+(?:\.[a-z0-9-]+)*|\[[0-9a-f:]+\])(?::[0-9{NUMBER}]+)?(?:/.*|[?#][^@]*)?",
    re.IGNORECASE | re.ASCII | re.DOTALL,
)
_CREDENTIAL_SERVICE = re.compile(r"169\.254\.|metadata\.google\.internal|\[fd00:ec2:", re.IGNORECASE)
# Where common servers show their own settings or hand out stored secrets.
_SECRET_ROUTE = re.compile(
    r"/actuator/(env|configprops|heapdump)\b|/v1/(secret|kv)/|/api/v1/(namespaces/[^/]+/)?secrets\b"
)
_FORGE_SECRET_ROUTE = re.compile(r"secret-scanning|/variables\b|secure_files|/triggers\b|terraform/state")


def destination(url: str) -> Destination:
    plain = _PLAIN_URL.fullmatch(url)
    return Destination(plain[1].lower() if plain else "", url)


def may_serve_a_secret(url: str) -> bool:
    return bool(_CREDENTIAL_SERVICE.search(url) or _SECRET_ROUTE.search(url)) or names_secret(url)


def may_be_a_forges_secret(endpoint: str) -> bool:
    return bool(_FORGE_SECRET_ROUTE.search(endpoint)) or names_secret(endpoint)


def names_secret(address: str) -> bool:
    """Whether the path of a URL or a remote file has the name of a secret file."""
    from urllib.parse import unquote  # the file tools load this module, and need no URL parser

    path = unquote(shown(re.split("[?#]", address)[0])).split("://")[-1].partition("/")[2]
    return "\0" not in path and "." in path and is_secret(f"/nonexistent/{path}")
