"""Values that follow a name: `NAME=value`, `"name": "value"` and `--name value`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from vannevar.masking.values import Span, compiled, is_harmless, value_at

# These three are matched against a name in lower case, with `_` between its words.
_SECRET_NAME = r"""
    (?: passw(?:or)?d | pass_?(?:phrase|code) | secret | token | credentials? | mnemonic
      | (?:api|access|account|app|auth|encryption|license|master|private|signing)_?key ) \d* (?:_[a-z0-9]+){0,3} $
  | (?: (?<!by)(?<!com)pass(?:in|out)? | pw | (?<=[a-z_])(?<!old)pwd | (?<![a-z])(?:pin|t?otp|psk|creds) ) _?\d* $
"""
_MAYBE_SECRET_NAME = r"""
    (?: (?<![a-z]) (?:sk|pat|pwd|jwt|sig|sid|signature|salt|seed_phrase|bearer|cvv|cvc|secrets|passwords)
      | key | auth | cookies? | sess(?:ion)?_?id | (?:^|auth_|mfa_|pin_|otp_|access_|recovery_)code | ^basic ) _?\d* $
"""
_HARMLESS_NAME = r"""
    (?: ^|_ ) (?: file|files|path|dir|directory|folder|url|uri|name|limit|count|type|stdin|fd|env|mode|level
                | format|host|port|user|username|email|region|profile|branch|ref|tag|version|target|arch|os|platform
                | timeout|length|size|flags|opts|options|args|lang|tz|term|editor|pager|shell|color|log|debug|model
                | title|body|message|description|label|state|status|query|fields|filter|sort|encoding|class|helper ) $
  | ^(?: no|with|lc )_ | ^(?: [a-z]*(?:path|flags|dir)|go(?:os|arch|toolchain|work)|cc|cxx|ifs|if|of|q|end|sep )$
"""
_HINTS = """auth basic bearer code cookie cred cv jwt key mnemonic otp pass pat pin pw salt secret seed sess si sk
    token""".split()

_BLANKS = r"(?:[ \t]|\\\n){1,80}"
_NAMED = rf"""
    (?<![\w.-]) (?P<name> [\w.-]{{1,100}} )
    (?: (?:\\?["']\]?)? (?: =(?![=>]) | \ {{1,9}}(?:=>?|:=)\ {{1,9}} | =>\ ? | :\ +
                          | (?<=["'])\ ?:\ * | :(?=\\?["']\w) )
      | :[-=] (?=[^\s}}]{{1,200}}\}}) | (?P<blank> {_BLANKS} (?!-) ) )
"""
_SETS = r"(?: \bset(?:env|x)? | \bconfig | \bENV | \badd | --arg ) (?:\ -[\w-]+){0,3} \ (?:[^\s]{0,80}[/:])? \Z"
_NOT_PROSE = r"(?=.*[\d!@#%^]) \S+"
# As a word of its own, or a field of a query or a form. `f(a, b=c)` and `a=f(b)` are code.
_ASSIGNED = r"""
    (?: ^ | (?<=[\s"'?&;`])(?<!,\s) | (?<=\s-[DPe]) | (?<=\w=) | (?<=\$[({]) )
    ([A-Za-z_][\w.-]{0,100}) (?: \+?=(?!=) | :[-=] )
"""
# In JSON, in a dictionary, or in an object whose names have no quotes.
_FIELD_NAME = r"""[{,] \s{0,80} (?: \\?["'] ([\w.$@-]{1,100}) \\?["'] | (\w{1,100}) (?=:\ ?\\?["']) ) \ ?:\s{0,80}"""
# These hold commands, rules and patterns, whose own secrets are found apart.
_HARMLESS_FIELD = r"(?:^|_) (?: commands?|cmd|bash|matcher|pattern|method|allow|ask|deny|tools? ) $"
_LIST_START = r"\[\s{0,80}"
_NEXT_ITEM = r",\s{0,80}"
_NUMBER_OR_STRING = r"""(\d+) | \\"(.*?)\\" | "((?:[^"\\]|\\.)*)" | '([^']*)'"""


def secret_values(text: str) -> Iterator[Span]:
    """Those whose name says that they are secrets."""
    lowered = text.lower()
    if not any(hint in lowered for hint in _HINTS):
        return
    position = 0
    for found in compiled(_NAMED).finditer(text):
        name = found["name"]
        is_secret = _is_named(_SECRET_NAME, name)
        if found.end() < position or not (is_secret or _is_named(_MAYBE_SECRET_NAME, name)):
            continue
        if _is_named(_HARMLESS_NAME, name) or not (span := value_at(text, found.end())):
            continue
        value = text[span[0] : span[1]]
        if found["blank"] and not _takes_the_next_word(name, text[max(found.start() - 120, 0) : found.start()]):
            is_hidden = is_secret and not is_harmless(value) and compiled(_NOT_PROSE).fullmatch(value) is not None
        else:
            is_hidden = is_secret or not is_harmless(value)
        if is_hidden:
            position = span[1]
            yield span


def unexplained_values(text: str) -> Iterator[Span]:
    """Of each `name=value`, the value, unless it or the name is plainly harmless."""
    if "=" not in text:
        return
    position = 0
    for found in compiled(_ASSIGNED).finditer(text):
        if found.end() < position or _is_named(_HARMLESS_NAME, found[1]):
            continue
        span = value_at(text, found.end())
        if span and not is_harmless(text[span[0] : span[1]]) and not text.startswith("(", span[1]):
            position = span[1]
            yield span


def unexplained_fields(text: str) -> Iterator[Span]:
    """Of each `"name": "value"`, the value or the items of its list, unless they or the name are plainly harmless."""
    if "{" not in text:
        return
    for found in compiled(_FIELD_NAME).finditer(text):
        name = found[1] or found[2]
        if not _is_named(_HARMLESS_NAME, name) and not _is_named(_HARMLESS_FIELD, name):
            spans = _literals(text, found.end())
            yield from (span for span in spans if not is_harmless(text[span[0] : span[1]]) and text[span[0]] != "$")


def _literals(text: str, position: int) -> Iterator[Span]:
    opening = compiled(_LIST_START).match(text, position)
    position = opening.end() if opening else position
    while literal := compiled(_NUMBER_OR_STRING).match(text, position):
        yield literal.span(literal.lastindex or 0)
        if not opening or not (comma := compiled(_NEXT_ITEM).match(text, literal.end())):
            return
        position = comma.end()


def _takes_the_next_word(name: str, before: str) -> bool:
    """An option does, and so does a setting, as in `git config github.token X`."""
    return name.startswith("-") or compiled(_SETS).search(before) is not None


@lru_cache(maxsize=4096)
def _is_named(pattern: str, name: str) -> bool:
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+", name)
    return compiled(pattern).search("_".join(words).lower()) is not None
