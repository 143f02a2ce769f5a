"""Finds what a jq or yq filter reaches besides its input: the environment, and other files."""

from __future__ import annotations

import re

# `.env` is a field, `$env` a variable of the filter's own and `{env: 1}` a key.
_KEY = re.compile(r"[{,]\s*(env|import|include)\s*:")
_ENVIRONMENT = re.compile(r"(?<![\w.$])env\b|(?<![\w.])ENV\b")
_MODULE = re.compile(r"(?<![\w.$])(import|include|modulemeta)\b")
# The yq written in Go splits words and strings its own way, so these count even inside quotes.
_YQ_ENVIRONMENT = re.compile(r"env\s*\(|envsubst")
_YQ_LOADER = re.compile(r"(load\w*|eval|system)\s*\(|(?<![\w./\"-])((str|xml)?_?load\w*|eval|system)\b(?![./-])")
_PIECE = re.compile(r'\\.|["()#]|[^\\"()#]+', re.DOTALL)


def _code(text: str) -> str:
    """The filter without the literal parts of its strings."""
    kept = []
    nesting = [")"]  # what closes each open string or bracket
    for piece in _PIECE.findall(text):
        in_string = nesting[-1] == '"'
        if piece == "#" and not in_string:
            return text  # versions disagree on where a comment ends
        if piece == nesting[-1] and len(nesting) > 1:
            nesting.pop()
        elif piece == ("\\(" if in_string else "("):
            nesting.append(")")
        elif piece == '"':
            nesting.append('"')
        kept.append(" " if in_string else piece)
    return _KEY.sub(" ", "".join(kept))


def reads_environment(text: str, is_yq: bool) -> bool:
    return bool(_ENVIRONMENT.search(_code(text)) or (is_yq and _YQ_ENVIRONMENT.search(text)))


def loads_files(text: str, is_yq: bool) -> bool:
    return bool(_MODULE.search(_code(text)) or (is_yq and _YQ_LOADER.search(text)))
