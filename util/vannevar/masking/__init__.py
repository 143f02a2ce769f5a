"""Finds tokens and passwords in text, and errs towards too many.

The catalog says which arguments of a program are secrets. The patterns here are for what no entry describes.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from vannevar.masking import bare_words, names, phrases, programs
from vannevar.masking.values import Span
from vannevar.model.effects import Analysis

MASK = "REDACTED"  # one plain word, so a masked command still parses as it did
_SHORTEST_KNOWN = 4  # a shorter secret would be found inside ordinary words


def compile_patterns() -> None:
    """For a process that serves many calls. Otherwise each pattern is compiled when a text first needs it."""
    phrases.compile_patterns()
    # For those that most texts need.
    mask("COLOUR=unexplained-value API_KEY='Tr0ub4dor' mysql --port 3306 -psecret -e '{\"a\": [1, 2]}' hunter22")


def mask(text: str, known: Iterable[str] = ()) -> str:
    """The text with MASK for all that may be a secret, and for the `known` ones wherever they stand."""
    kept: list[str] = []
    position = 0
    for start, end in sorted([*_possible(text), *_places_of(known, text)]):
        if start > position or not kept:
            kept += [text[position:start], MASK]
        position = max(position, end)
    return "".join(kept) + text[position:]


def holds_secret(text: str, known: Iterable[str] = ()) -> bool:
    """Stricter than `mask`, which also hides values that are merely not known to be harmless."""
    return any(text[start:end] != MASK for start, end in (*_likely(text), *_places_of(known, text)))


def secrets_in(command: str) -> list[str]:
    return list({command[start:end] for start, end in _possible(command) if end - start >= _SHORTEST_KNOWN})


def mask_remark(text: str, command: str) -> str:
    """What is said about a command can quote a secret without the context that gives it away."""
    return mask(text, secrets_in(command))


def mask_rule(text: str) -> str:
    """A rule that a client saved, such as `Bash(tool --token x:*)`, holds a command as it was typed."""
    saved = re.fullmatch(r"(\s*\w+\()(.*?)((?::\*| \*)?\)\s*)", text, re.DOTALL)
    return saved[1] + mask(saved[2]) + saved[3] if saved else mask(text)


def parsed_secrets(analysis: Analysis, command: str) -> list[str]:
    """For `known`. Where quotes, escapes or variables break a value up in the command, its pieces stand for it."""
    secrets = [secret for invocation in analysis.invocations for secret in invocation.secrets]
    pieces = [piece for secret in secrets if secret not in command for piece in re.findall(r"[^\W_]+", secret)]
    return [*secrets, *pieces]


def _likely(text: str) -> list[Span]:
    spans = (*names.secret_values(text), *phrases.secrets(text), *programs.secret_arguments(text))
    return [(start, end) for start, end in spans if text[start:end] not in ("", "*", ":*")]  # a rule's wildcard


def _possible(text: str) -> list[Span]:
    return [
        *_likely(text),
        *names.unexplained_values(text),
        *names.unexplained_fields(text),
        *bare_words.secret_like(text),
    ]


def _places_of(known: Iterable[str], text: str) -> Iterator[Span]:
    for secret in filter(None, known):
        is_short = len(secret) < _SHORTEST_KNOWN
        pattern = rf"(?:(?<![\w-])|(?<=\s-\w)){re.escape(secret)}(?!\w)" if is_short else re.escape(secret)
        if secret in text:
            yield from (found.span() for found in re.finditer(pattern, text))
