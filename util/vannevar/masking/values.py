"""Where a value ends, in a command or in one that is quoted inside another, and which values give nothing away."""

from __future__ import annotations

import re
from functools import cache

Span = tuple[int, int]

# A quote before a blank or an operator is taken to close an outer string.
_ESCAPED_STRING = r"""\\"(?![\s,}])[^"]*?\\\""""
_STRING = r"""(?: "(?![\s;|)]|&&)(?:[^"\\]|\\.)*" | \$?'(?![\s;|)]|&&)[^']*' )"""
WORD = rf"""(?: {_ESCAPED_STRING} | {_STRING} | \\[^"\n] | [^\s"'\\;&|<>()] )+"""
_FIELD = rf"""{_ESCAPED_STRING} | {_STRING}(?=[,}}\]):]) | {WORD} | ["'][^\s;|)].*"""  # the last is never closed
_QUOTED = r"""(\\"|"|\$?') (.*?) (?: \\" | ["'] )?"""
_REFERENCE = r"""(?:\\?")? (?: \\?\$ (?: [A-Z_][A-Z0-9_]*\b | [a-z_]+\b | \d\b | [{(@?!] | \Z ) | ` ) | \{"""

_HARMLESS = r"""
    [-+]?\d{1,5}(?:\.\d+){0,3}[a-z%]{0,3} | v\d+(?:\.\d+)* | \d{4}-\d\d-\d\d[\dT:.Z+-]* | \w{1,3} | \W{1,3}
  | (?i: true|false|none|null|auto|always|never|default|main|master|head|latest|local|localhost|test|testing
       |development|staging|production|prod|debug|info|warn|warning|error|trace|release|json|text|utf-8|lambda|open )
  | (?: ~|\.{1,2} )? / [\w./*@${}:-]* | [a-z_.][a-z0-9_.-]* (?: /[\w.*${}-]* )+ | [\w*-]+ \.[a-z]{1,4}
  | [a-z][a-z0-9+]*://\S* | (?: \{ | %[-\d.]*[dfqsvx]\b ) .*
"""


@cache
def compiled(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Most calls need few of the patterns, and a hook that runs once should not pay for the rest."""
    return re.compile(pattern, re.VERBOSE | re.DOTALL | flags)


def value_at(text: str, start: int) -> Span | None:
    """Without its quotes. None if there is no value, or it is a variable, a command or an object."""
    if compiled(_REFERENCE).match(text, start) or not (found := compiled(_FIELD).match(text, start)):
        return None
    quoted = compiled(_QUOTED).fullmatch(text, start, found.end())
    is_one_string = quoted is not None and quoted[1][-1] not in re.sub(r"\\.", "", quoted[2])
    return quoted.span(2) if quoted and is_one_string else found.span()


def is_harmless(value: str) -> bool:
    """A small number, a common setting, a path, a format, or a URL or an object, whose own secrets are found apart."""
    return not value or compiled(_HARMLESS).fullmatch(value.rstrip("\\`,}") or value) is not None
