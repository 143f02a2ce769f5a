"""Words that nothing around them explains, and that have the shape of a password or a key."""

from __future__ import annotations

from collections.abc import Iterator

from vannevar.masking.values import Span, compiled

_WHOLE_WORD = r"""(?<![^\s"'=:,\[]) (?=[A-Za-z!@#$%^*+_-]{0,63}\d) [A-Za-z0-9][\w!@#$%^*+-]{7,127} (?![^\s"',;&|)])"""
_TECHNICAL_WORD = r"""(?i: python|float|complex|uint|base|blake|issues?|node|java|jdk|openjdk|dotnet|ubuntu|debian
    |postgres|mysql|aarch|riscv|windows|darwin|linux|latin|crypto|ecdsa|secp|nistp|port|test|step|phase|round|part )"""
_PASSWORD = rf"""
    (?!{_TECHNICAL_WORD}\d) [A-Za-z][a-z]{{3,}} \d{{2,}}  # hunter22
  | (?=.*[a-z]) (?: [A-Za-z0-9]+[!\#] | [A-Za-z][@$] ) [A-Za-z0-9!@\#$%^*]*  # Summer24! and P@ssw0rd
  | (?=.*[a-z]) (?=.*[A-Z]) (?=(?:.*?\d[A-Za-z]){{2}}) .*  # Tr0ub4dor, whose cases and digits alternate as in few names
"""
_KEY = r"(?=(?:.*?\d[A-Za-z]){3}) [A-Za-z0-9]{20,} | (?i: [0-9a-f]{8} (?:-[0-9a-f]{4}){3} -[0-9a-f]{12} )"
_NAMES_THINGS_BY_HASH = r"\b(?: git|gh|glab|jj|docker|podman|sha\d*(?:sum)?|md5(?:sum)? )\b"


def secret_like(text: str) -> Iterator[Span]:
    for found in compiled(_WHOLE_WORD).finditer(text):
        word = found[0]
        if compiled(_PASSWORD).fullmatch(word) or (compiled(_KEY).fullmatch(word) and not _is_a_hash(word, text)):
            yield found.span()


def _is_a_hash(word: str, text: str) -> bool:
    return bool(compiled(r"[0-9a-f]+").fullmatch(word) and compiled(_NAMES_THINGS_BY_HASH).search(text))
