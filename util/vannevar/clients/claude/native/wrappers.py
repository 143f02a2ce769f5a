"""The texts against which the client tries its rules for one simple command.

Allow rules see through a few harmless wrappers and variables. Ask and deny rules see through far more.
"""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence

from vannevar.clients.claude.native.syntax import Argument, Part
from vannevar.model import limits

_HARMLESS_VARIABLES = """
    ANTHROPIC_API_KEY BLOCKSIZE BLOCK_SIZE CGO_ENABLED CHARSET CI CLICOLOR CLICOLOR_FORCE COLORTERM COLUMNS
    DEBIAN_FRONTEND FORCE_COLOR GCC_COLORS GIT_TERMINAL_PROMPT GO111MODULE GOARCH GOEXPERIMENT GOOS GREP_COLOR
    GREP_COLORS LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME LINES LSCOLORS LS_COLORS NODE_ENV NO_COLOR PYTEST_DEBUG
    PYTEST_DISABLE_PLUGIN_AUTOLOAD PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED RUST_BACKTRACE RUST_LOG TERM TIME_STYLE TZ
""".split()
_HARMLESS_ASSIGNMENTS = re.compile(rf"(?:(?:{'|'.join(_HARMLESS_VARIABLES)})=[\w./:-]+[ \t]+)*")
_HARMLESS_WRAPPERS = re.compile(
    r"""(?:(?: timeout (?:\s+(?:--foreground|--preserve-status|--verbose|-v|-[ks]\s*[\w.+-]+
                              |--(?:kill-after|signal)[=\s][\w.+-]+))* \s+[\d.]+[smhd]?
             | nice (?:\s+-n\s+-?\d+|\s+-\d+)? | stdbuf (?:\s+-[ioe][LN\d]+)+ | command (?:\s+-p)? (?:\s+--)?
             | time | nohup | builtin | noglob )[ \t]+(?!-))*""",
    re.VERBOSE,
)
# For each wrapper, its options that take a value and the number of operands before the command.
_Wrappers = Mapping[str, tuple[str, int]]
_TRANSPARENT: _Wrappers = {
    **dict.fromkeys(("builtin", "command", "noglob", "nohup", "time"), ("", 0)),
    "env": ("-u -C", 0),
    "nice": ("-n", 0),
    "stdbuf": ("", 0),
    "timeout": ("-k -s", 1),
}
_ALL: _Wrappers = {
    **_TRANSPARENT,
    **dict.fromkeys(("ltrace", "nsenter", "pkexec", "script", "setsid", "strace", "unshare"), ("-o", 0)),
    **dict.fromkeys(("chrt", "flock", "taskset"), ("-w", 1)),
    **dict.fromkeys(("doas", "sudo"), ("-u -g -C -D -h -p -U", 0)),
    "exec": ("-a", 0),
    "ionice": ("-c -n", 0),
    "watch": ("-n", 0),
    "xargs": ("-a -d -E -I -L -n -P -s", 0),
}


def rule_text(part: Part) -> str:
    """The text for which a new allow rule is best written."""
    return _stripped(_respelled(part))


def allow_texts(part: Part) -> list[str]:
    texts = [part.text, _stripped(part.text), rule_text(part)]
    if part.timed:
        texts.append(f"time {part.text}")
    return list(dict.fromkeys(texts))


def behind_xargs(part: Part) -> list[str]:
    """Only a rule with a wildcard looks behind `xargs`, and only if that has no options."""
    text = rule_text(part)
    return [text.removeprefix("xargs ")] if text.startswith("xargs ") else []


def restricting_texts(part: Part) -> list[str]:
    texts = allow_texts(part)
    for words in _layers(part.arguments, _ALL):
        name, *rest = (word.value for word in words)
        texts += (" ".join([spelling, *rest]) for spelling in (name, os.path.basename(name)))
    return list(dict.fromkeys(texts))


def unwrapped(part: Part) -> Sequence[Argument]:
    """The command whose paths the client checks."""
    if os.path.basename(program_of(part.arguments)) not in _TRANSPARENT:
        return part.arguments
    return [part.arguments, *_layers(part.arguments, _TRANSPARENT)][-1]


def program_of(words: Sequence[Argument]) -> str:
    return words[0].value if words else ""


def _respelled(part: Part) -> str:
    """The client unquotes a program's name, and rebuilds a command that spans lines or holds a variable."""
    if part.assignments or not part.arguments:
        return part.text
    if re.search(r"\n|\$[A-Za-z_]", part.text):
        return shlex.join(word.value for word in part.arguments)
    name = part.arguments[0]
    return shlex.quote(name.value) + part.text[len(name.raw) :] if re.search(r"""['"\\]""", name.raw) else part.text


def _stripped(text: str) -> str:
    return _HARMLESS_WRAPPERS.sub("", _HARMLESS_ASSIGNMENTS.sub("", text, count=1), count=1)


def _layers(words: Sequence[Argument], wrappers: _Wrappers) -> Iterator[Sequence[Argument]]:
    """A command, then the one that it wraps, and so on."""
    for _ in range(limits.NESTING):
        if not words:
            return
        yield words
        name = os.path.basename(words[0].value)
        if name not in wrappers or (name == "command" and program_of(words[1:]) in ("-v", "-V")):
            return
        valued, operands = wrappers[name]
        at = 1
        while at < len(words) and re.match(r"-|\w+=", words[at].value):
            at += 2 if words[at].value in valued.split() else 1
        words = words[at + operands :]
