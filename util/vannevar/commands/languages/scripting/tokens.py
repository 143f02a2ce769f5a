"""Splits a program into tokens, well enough to find its calls and their arguments."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple, cast

Language = Literal["JavaScript", "Perl", "Ruby", "PHP", "awk"]
# `text` is a string without insertions, `template` one that may have them, and `command` one that a shell runs.
Kind = Literal["name", "text", "template", "command", "words", "glob", "environment", "regex", "number", "mark"]


class Token(NamedTuple):
    kind: Kind
    text: str  # without quotes; for the environment, the variable's name, or "" for all of it


_KEY = r"""\s*["'](?P<{}>\w+)["']\s*"""
_ENVIRONMENT = {
    "JavaScript": rf"""(?:process|Bun|Deno|import\.meta)\.env\b
        (?:\.get\({_KEY.format("a")}\)|\.toObject\(\)|\??\.(?P<b>\w+)|\[{_KEY.format("c")}\])?""",
    "Perl": rf"\$ENV\{{(?:{_KEY.format('a')}|(?P<b>\w+))\}}|[%$]ENV\b",
    "Ruby": rf"ENV\b(?:\[{_KEY.format('a')}\]|\.fetch\({_KEY.format('b')}(?:,[^()]*)?\))?",
    "PHP": rf"getenv\((?:{_KEY.format('a')})?\)|\$_(?:ENV|SERVER)\b(?:\[{_KEY.format('b')}\])?|phpinfo\b",
    "awk": rf"ENVIRON\b(?:\[{_KEY.format('a')}\])?",
}
_COMMENT = {"JavaScript": r"//[^\n]*|/\*.*?\*/", "PHP": r"(?://|\#)[^\n]*|/\*.*?\*/|<\?php"}
_QUOTED = r"""\((?:[^()]|\([^()]*\))*\)|\{(?:[^{}]|\{[^{}]*\})*\}|\[[^]]*\]|/[^/]*/|\|[^|]*\||![^!]*!"""
_RUBY_STRING = r'''"(?:\\.|\#\{[^{}]*\}|\#(?!\{)|[^"\\\#])*"'''  # an insertion may hold quotes of its own
_QUOTE_WORDS = {"Perl": r"q[qxw]?", "Ruby": r"%[qQxw]"}
_KINDS_OF_QUOTE: dict[str, Kind] = {"q": "text", "qq": "template", "qx": "command", "qw": "words"}
_KINDS_OF_QUOTE |= {"%q": "text", "%Q": "template", "%x": "command", "%w": "words"}
_MODIFIERS = ("if", "unless", "or", "and", "for", "foreach", "do")
_REGEX = re.compile(r"/(?:\\.|\[(?:\\.|[^]\\\n])*\]|[^/\\\n[])+/[a-z]*")
_PERL_OPERATOR = r"(?:s|tr|y)(?P<end>[/|!\#])(?:(?:\\.|(?!(?P=end))[^\\])*(?P=end)){2}"
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")


@cache
def _pattern(language: Language) -> re.Pattern[str]:
    comment = _COMMENT.get(language, r"\#[^\n]*")
    with_insertions = f"{_RUBY_STRING}|" if language == "Ruby" else ""
    parts = [
        rf"(?P<blank>[ \t\r]+|\\\n|{comment})",
        f"(?P<environment>{_ENVIRONMENT[language]})",
        rf"""(?P<quoted>{with_insertions}'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`)""",
    ]
    if language in _QUOTE_WORDS:
        parts.append(f"(?P<worded>(?P<word>{_QUOTE_WORDS[language]})(?P<body>{_QUOTED}))")
    if language == "Perl":
        parts += [f"(?P<regex>{_PERL_OPERATOR})", r"(?P<glob><[^<>\s]*\*[^<>\s]*>)"]
    name = r"[$@]*[^\W\d]\w*[?!]?" if language == "Ruby" else r"[$@]*[^\W\d][\w$]*|\$"
    parts += [
        f"(?P<name>{name})",
        r"(?P<number>\d[\d_]*(?:\.\d+)?)",
        r"(?P<mark>=>|->|::|\.\.\.|\?\.|[=!]==?|\|[|&]|&&|.)",
    ]
    return re.compile("|".join(parts), re.VERBOSE | re.DOTALL)


def tokenize(text: str, language: Language) -> list[Token]:
    tokens: list[Token] = []
    at = 0
    while match := _pattern(language).match(text, at):
        follows_a_value = bool(tokens) and (tokens[-1].kind != "mark" or tokens[-1].text in (")", "]"))
        if match[0] == "/" and not follows_a_value and (regex := _REGEX.match(text, at)):
            tokens.append(Token("regex", regex[0]))
            at = regex.end()
            continue
        at = match.end()
        if match.lastgroup != "blank":
            tokens.append(_token(match, language))
    return tokens


def _token(match: re.Match[str], language: Language) -> Token:
    group, text = match.lastgroup, match[0]
    if group == "environment":
        return Token("environment", "".join(match.groupdict().get(key) or "" for key in "abc"))
    if group == "worded":
        return Token(_KINDS_OF_QUOTE[match["word"]], match["body"][1:-1])
    if group == "quoted":
        inserts = text[0] == "`" if language == "JavaScript" else text[0] == '"' and language != "awk"
        return Token("template" if inserts else "command" if text[0] == "`" else "text", text[1:-1])
    if group == "glob":
        return Token("glob", text[1:-1])
    return Token(cast(Kind, group), text)


CONTENT = Token("template", "")  # stands for what was read; unlike a plain text, it cannot name a module or a property


def form_length(tokens: Sequence[Token], at: int, forms: Sequence[list[Token]]) -> int:
    """That of the form which stands here, or else 0."""
    return next((len(form) for form in forms if tokens[at : at + len(form)] == form), 0)


def is_blank(tokens: Sequence[Token]) -> bool:
    """Whether the expression is written out as nothing, or as nothing but white space."""
    is_a_text = len(tokens) == 1 and tokens[0].kind in ("text", "template")
    return list(tokens) == [Token("name", "nil")] or (is_a_text and not re.sub(r"\s|\\[nrt]", "", tokens[0].text))


def is_mark(tokens: Sequence[Token], at: int, *marks: str) -> bool:
    return 0 <= at < len(tokens) and tokens[at].kind == "mark" and tokens[at].text in marks


def outermost(tokens: Sequence[Token], start: int = 0) -> Iterator[int]:
    """The positions from `start` on that lie in no further bracket, up to the bracket that encloses them."""
    depth = 0
    for at in range(start, len(tokens)):
        if is_mark(tokens, at, *_CLOSING):
            depth -= 1
        if depth < 0:
            return
        if depth == 0:
            yield at
        if is_mark(tokens, at, *_OPENING):
            depth += 1


def split(tokens: Sequence[Token], *marks: str) -> list[Sequence[Token]]:
    cuts = [-1, *(at for at in outermost(tokens) if is_mark(tokens, at, *marks)), len(tokens)]
    return [tokens[start + 1 : end] for start, end in zip(cuts, cuts[1:]) if start + 1 < end]


def enclosed(tokens: Sequence[Token], opening: int) -> list[Token]:
    """What stands between a bracket and its partner, without line breaks."""
    end = max(outermost(tokens, opening + 1), default=opening) + 1
    return [token for token in tokens[opening + 1 : end] if token != Token("mark", "\n")]


def to_statement_end(tokens: Sequence[Token], start: int) -> Sequence[Token]:
    end = start
    for at in outermost(tokens, start):
        is_modifier = tokens[at].kind == "name" and tokens[at].text in _MODIFIERS
        if is_modifier or is_mark(tokens, at, ";", "\n"):
            break
        end = at + 1
    return tokens[start:end]


def arguments_after(tokens: Sequence[Token], at: int) -> list[Sequence[Token]]:
    """The arguments of the call whose name stands at `at`, with or without brackets."""
    is_bracketed = is_mark(tokens, at + 1, "(", "[")
    return split(enclosed(tokens, at + 1) if is_bracketed else to_statement_end(tokens, at + 1), ",")
