"""GitHub's token on its way from `gh auth token` to a GET of GitHub's own API, which is what `gh api` does.

Two things must hold. In the call's text, the token stands nowhere but in an Authorization header. And its value,
`FORGE_TOKEN`, reaches nothing but a plain curl. Anything else is a secret that may be printed.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from vannevar.commands.urls import may_be_a_forges_secret
from vannevar.model.effects import Destination, Effect, Kind, Purpose
from vannevar.shell.values import FORGE_TOKEN, SECRET

if TYPE_CHECKING:
    from vannevar.commands.engine.call import Call

_ASKED = r"\$\(gh auth token(?: 2>/dev/null)?\)"
_SCHEME = r"(?i:authorization: ?(?:token|bearer)) "
# Only names that say what they hold: to set one such as LANG is to export it.
_KEPT = re.compile(rf"""(?:^|[;&\n])\s*(?P<name>(?i:\w*token|tok|t))=(?P<quote>"?){_ASKED}(?P=quote) *(?=;|&&|\n)""")
_API = "https://api.github.com/"
# None of these shows the request or sends it elsewhere. Curl drops the header where a redirect leaves the host.
_QUIET_OPTIONS = frozenset(
    "-s -S -f --fail-with-body -i -I -L -m --connect-timeout --retry --retry-delay --compressed --no-progress-meter "
    "-H -X -o -w".split()
)
_OTHER_HEADER = re.compile(r"(?i:accept|x-github-api-version|user-agent|content-type): [\w ./+-]+")
# `$_` is the last word of the command before, and a list of processes shows all of a running one's.
_SHOWS_WORDS = re.compile(r"\b(_|ps|pgrep|pstree|h?top)\b|/proc/")
_REROUTING_VARIABLE = re.compile(r"(?i).*proxy|(curl|ssl|xdg)\w*|gh_(host|config_dir)|path|ld_\w+|dyld_\w+")


def is_only_for_headers(call: Call) -> bool:
    """Whether the text hands this `gh auth token` to a header, directly or by a variable that has no other use."""
    text, (start, end) = call.whole_command, call.origin.span
    if call.origin.rest or _SHOWS_WORDS.search(text) or not _has_plain_surroundings(call):
        return False
    if any(header.start() < start and end < header.end() for header in _header_with(_ASKED).finditer(text)):
        return True
    kept = next((found for found in _KEPT.finditer(text) if found.start() < start and end < found.end()), None)
    if not kept:
        return False
    name = kept["name"]
    remainder, uses = _header_with(rf"\$(?:{name}|\{{{name}\}})").subn(" ", text.replace(kept[0], " "))
    return uses > 0 and not re.search(rf"\b{name}\b", remainder)


def _header_with(value: str) -> re.Pattern[str]:
    return re.compile(rf'\s(?:-H|--header) +"{_SCHEME}{value}"(?=[\s;|)]|$)')


def _has_plain_surroundings(call: Call) -> bool:
    state = call.context.state
    is_rerouted = any(map(_REROUTING_VARIABLE.fullmatch, state.variables)) or call.variable("HOME") != [call.host.home]
    return call.origin.parent is None and not state.may_be("xtrace") and not is_rerouted


def read_of_the_forge(call: Call) -> Effect | None:
    """What a program that has the token among its words does, if it only reads from GitHub."""
    folders = call.places(".")
    if len(folders) != 1 or not _only_reads_the_api(call):
        return None
    destination = Destination("github.com", checkout=folders[0], on_forge=True)
    return Effect(Kind.REMOTE_READ, call.origin, destination=destination, purpose=Purpose.FORGE)


def _only_reads_the_api(call: Call) -> bool:
    match = call.match
    if call.origin.argv[0] != "curl" or match.unlisted or match.uncertain or not _has_plain_surroundings(call):
        return False
    if any(_QUIET_OPTIONS.isdisjoint(given.option.names) for given in match.given):
        return False
    authorizations = [header for header in call.values("-H") if not _OTHER_HEADER.fullmatch(header)]
    has_one_secret = "".join(call.origin.argv).count(SECRET) == 1
    if not has_one_secret or not re.fullmatch(_SCHEME + FORGE_TOKEN, "\n".join(authorizations)):
        return False
    return set(call.values("-X")) <= {"GET"} and bool(call.operands) and all(map(_is_plain_endpoint, call.operands))


def _is_plain_endpoint(url: str) -> bool:
    """Curl's patterns and escapes could spell an endpoint that serves secrets."""
    path = url.partition("?")[0]
    return url.startswith(_API) and not re.search(r"[{\[%]", path) and not may_be_a_forges_secret(url)
