"""The command patterns of `bashCommands`, `askCommands` and `denyCommands`."""

from __future__ import annotations

import re
import shlex
from functools import lru_cache
from typing import NamedTuple

_NATIVE = re.compile(r"Bash\((.*)\)", re.DOTALL)
_ANY_ARGUMENTS = re.compile(r":\*$|\s+\*$|(?<=\*)$")
ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


class Pattern(NamedTuple):
    words: tuple[str, ...]  # a `*` inside one stands for any text within that word
    open_ended: bool  # any further words may follow
    assignments: tuple[str, ...] = ()  # those written before the command


@lru_cache(maxsize=4096)
def parse_pattern(text: str) -> Pattern:
    """Raises ValueError, saying what is wrong."""
    text = text.strip()
    text = native[1].strip() if (native := _NATIVE.fullmatch(text)) else text
    body, open_ended = _ANY_ARGUMENTS.subn("", text, count=1)
    lexer = shlex.shlex(body, posix=True, punctuation_chars=";&|")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)
    except ValueError:
        raise ValueError("has a quote that is not closed") from None
    if any(word in ("&&", "||", "|", ";", "&") for word in words):
        raise ValueError("joins commands; write one pattern for each")
    start = next((index for index, word in enumerate(words) if not ASSIGNMENT.match(word)), len(words))
    if start == len(words):
        raise ValueError('names no command; write it as "git status:*"')
    return Pattern(tuple(words[start:]), bool(open_ended), tuple(words[:start]))
