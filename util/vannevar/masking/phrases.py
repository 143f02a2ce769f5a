"""Secrets that are known by the text around them, or by their own shape."""

from __future__ import annotations

import re
from collections.abc import Iterator

from vannevar.masking.values import WORD, Span, compiled, value_at

_READS_A_SECRET = r"""(?: sudo\ (?:-\w+\ )?-[a-z]*(?-i:S) | \bsu\b | \bread\ (?:-\w+\ )?\w*(?:pw|pass)
    | passw | pass(?:phrase|in)?[-\ ](?:fd|stdin|insert)
    | -with-token | -stdin | secrets?(?:-tool)?\ (?:set|put|create|store|versions) | env\ add | keyring\ set
    | (?<![\w./-])(?:login|signin|kinit|cryptsetup|ssh-add|encrypt_string) )"""
_SETS_A_SECRET = r"""(?: ^ | [;&|]\ ? ) (?!git\b|e?grep\b|rg\b|echo\b) (?:[\w./:-]{1,80}\ ){0,3}? [\w./]{0,80}?
    (?:set|change|reset|update|add|save|store)[-_:]?(?:passw(?:or)?d|token|secret|api[-_]?key)(?:\.\w{2,3})?"""
_PRINTS = r"""\b(?:echo|printf|yes)\ (?:-[ne]{1,2}\ |["']?%s(?:\\n)?["']?\ )?["']?"""
_INTO_A_SECRET_FILE = r"""(?:>>?|\|\ ?tee(?:\ -a)?)\ ?["']?[\w./~$-]{0,200}?
    (?:secret|passw(?:or)?d|token|[._-]key|[._-]pass|credential)s?(?:\.txt)?(?![\w./-])"""
_FED = r"(?: [^\n|;&]{0,200}? )"
_VERSION = r"sha256 | latest | v?\d+(?:\.\d+){0,2}(?![.\d])"
_SQL_STRING = r"""[\ =(]{1,4} [NE]? (?: '"'"' | '\\'' | \\?["']{1,2} ) (?![\s$]) ([^"'\n]*[^"'\\\n])"""
_PLAIN_HEADERS = r"""(?: (?:accept|content|access-control)[\w-]* | [\w-]*version
    | user-agent | host | origin | referer | cache-control | connection | upgrade )"""

# Each is tried only on a text that holds one of its hints. Its group is the secret; without one, the next value is.
_PHRASES = (
    ("private key", r"-----BEGIN[A-Z\ ]{0,30}PRIVATE\ KEY[A-Z\ ]{0,10}-----\s*(.+?)\s*(?:-----END|\Z)"),
    (
        "authorization",
        r"""authorization\\?["']?:\ *\\?["']?(?:[a-z]{3,10}\ +(?=[^\s-]))?(?![a-z]{3,10}\ +[$`])([^\s"'\\$`]+)""",
    ),
    ("cookie", r"""cookie:\ *([^\s"'\\$`][^\n"'\\]*)"""),
    ("bearer", r"\bbearer\ +([\w.~+/=-]{8,})"),
    (
        " -h|--header",
        rf"""\s(?:(?-i:-[a-zA-Z]{{0,4}}H)\ ?|--header[\ =])\\?["']?(?!{_PLAIN_HEADERS}:|authorization)[\w-]{{1,60}}:\ ?
             (?!//)((?<=:\ )[^\s"'\\$`][^\n"'\\]*|[^\s"'\\$`]+)""",
    ),
    # Addresses: a URL, a Go or Oracle connection string, and webhooks, whose path is their password.
    ("@", r"""//[^\s/:"']{0,200}:(?!\$[A-Z_{(]|\d+/)([^\s"']{1,500})@"""),
    ("@", r"""(?:https?|rediss?)://(?!\$)([^\s/:"'@]{8,500})(?::x-oauth-basic|:)?@"""),  # a token as the user
    ("pgpass", r"""(?<![^\s"'])(?:[\w.*-]{1,100}:){4}([^\s"']+)"""),
    ("@", rf"""(?<![^\s"'=])(?!mailto|npm|jsr)\w{{1,60}}:(?![/$])([^\s"'/]{{1,200}})@(?!{_VERSION})\w"""),
    ("jdbc:", r"""jdbc:oracle:\w+:\w{1,60}/([^\s"'@]{1,200})@"""),
    ("hook", r"(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks|hooks\.zapier\.com/hooks)/([\w/-]+)"),
    ("telegram", r"api\.telegram\.org/bot([^\s/$]+)/"),
    # SQL, markup and code.
    ("identified", rf"\bidentified\ (?:with\ \w+\ )?(?:by|as)(?:\ password)?{_SQL_STRING}"),
    ("identified", r"""\bidentified\ by\ (?!password\b)([^\s"'\\;]+)"""),
    ("password|secret|crypt|md5", rf"(?:password|\bsecret|crypt|\bmd5)(?![\ =(]*[\"'][,)]){_SQL_STRING}"),
    ("password", r"password\ \\?\$\\?\$([^\s$\\]+)"),
    ("password for", rf"\bpassword\ for\ \S{{1,100}}{_SQL_STRING}"),
    ("values", r"\([\w\ ,]{0,200}(?:passw|secret|token)[\w\ ,]{0,200}\)\s*values\s*\(([^)]{1,500})\)"),
    ("</", r"<[\w:-]{0,40}(?:password|passphrase|secret|token|key|pin)>([^<$]{1,500})</"),
    (
        "value",
        r"""(?:passw(?:or)?d|secret|token|_key)\\?["']?[,\ ]\ ?
            \\?["']?(?:-{0,2}|parameter)value\\?["']?\ ?[:=\ ]\ ?""",
    ),
    ("auth|login", r"""(?:auth(?:enticate)?|login)\ ?=?\ ?\(\ ?\\?["'][^"'\n]{0,100}["'],\ ?"""),
    ("crypt", r"""crypt\.\w{1,20}\(\ ?b?(?=\\?["'])"""),
    ("expect", r"""assword\W{1,9}send\ (?:--\ )?"""),
    ("/pass|/pw| x-", r"""\s(?:/(?:pass(?:word)?|pwd?)|x-[\w-]{0,60}(?:key|token|secret|auth)):(?!\s)"""),
    (" login ", r"""(?:^|[;&|]\ ?)[\w./-]{1,80}\ login\ (?![-$"']|\S*\.[a-z]{2})([^\s;&|]{6,})(?=\ ?(?:[;&|\n]|\Z))"""),
    ("login", r"\blogin\ \S{1,100}\s{1,9}password\ "),
    ("--from-literal", r"""--from-literal[\ =]["']?[\w.-]{1,100}="""),
    ("pass:", r"""(?<![^\s"'=])pass:(?!\s)"""),
    ("--user|--proxy-user", r"""\s--(?:proxy-)?user[\ =]["']?(?!\d+:\d+\b)[\w.@+-]{0,100}:(?![$/])([^\s"';&|]+)"""),
    # The last word of a command that is named for setting a password or a token.
    ("passw|token|secret|key", rf"{_SETS_A_SECRET}(?:\ [\w.@-]{{1,100}}){{0,3}}?\ (?!-)(?={WORD}\ ?(?:[;&|\n]|\Z))"),
    # What is written to a file that is named for a secret, or fed to a program that reads a password.
    ("echo|printf", rf"""{_PRINTS}(?![#$"']|\w+=)([^\s"'>|;&]{{1,300}})(?:\\n)?["']?\ ?{_INTO_A_SECRET_FILE}"""),
    (
        "echo|printf|yes ",
        rf"""{_PRINTS}(?!\$[A-Z_{{(]|["'])
             ((?:(?!;\ |&&)[^\n|]){{1,300}}?)["']?\ ?\|(?!\|){_FED}{_READS_A_SECRET}""",
    ),
    ("base64", r"""\b(?:echo|printf)\ (?:-n\ )?["']?[\w.@-]{1,100}:(?!\$)([^\s|"']{1,200})["']?\ ?\|\ ?base64"""),
    ("<<<", rf"{_READS_A_SECRET}{_FED}<<<\ ?"),
    ("<<", rf"""{_READS_A_SECRET}{_FED}<<-?\ ?["']?(?=\w)[^\n]{{1,200}}\n(.{{1,2000}}?)\n\t*[A-Z_]+(?:\n|\Z)"""),
)
_HINTED = [(hint, pattern) for hints, pattern in _PHRASES for hint in hints.split("|")]
_LONG_WORD = r"[\w.-]{14}"
_TOKEN = r"""(?<![A-Za-z0-9_-])(?:
    (?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|[sr]k_(?:live|test)_|whsec_|pypi-Ag|AIza|ya29\.|dop_v1_|hvs\.)
    [\w.-]{10,}
  | sk-(?=[\w-]{0,60}[0-9A-Z])[\w-]{16,} | (?:npm|hf)_[A-Za-z0-9]{30,} | (?:AKIA|ASIA)[A-Z0-9]{16}
  | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]* | SG\.[\w-]{16,}\.[\w-]{16,}
  | (?=(?:[A-Za-z]{0,30}[0-9]){3})(?=[a-z0-9]{0,30}[A-Z])(?=[A-Z0-9]{0,30}[a-z])[A-Za-z0-9]{32,}
)"""


def compile_patterns() -> None:
    for _, pattern in _PHRASES:
        compiled(pattern, re.IGNORECASE)


def secrets(text: str) -> Iterator[Span]:
    lowered = text.lower()
    for pattern in {pattern for hint, pattern in _HINTED if hint in lowered}:
        yield from _found_by(compiled(pattern, re.IGNORECASE), text)
    if compiled(_LONG_WORD).search(text):
        yield from (found.span() for found in compiled(_TOKEN).finditer(text))


def _found_by(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    position = 0
    while found := pattern.search(text, position):
        span = found.span(1) if pattern.groups else value_at(text, found.end())
        position = max(found.end(), span[1] if span else 0)
        if span:
            yield span
