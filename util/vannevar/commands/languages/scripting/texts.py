"""Guesses at the text that an expression yields. What is not known is a hole."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from vannevar.commands.engine.call import Call
from vannevar.commands.languages.guesses import TEMPORARY_FOLDER
from vannevar.commands.languages.scripting.tokens import (
    Language,
    Token,
    arguments_after,
    enclosed,
    is_mark,
    split,
    tokenize,
)
from vannevar.model import limits
from vannevar.shell.state import inherited
from vannevar.shell.values import ANY, Globbed, blurred

_BARE_VARIABLE = r"\$\{\w+\}|\$[A-Za-z_]\w*(?:\{[^{}]*\}|\[[^]]*\])?"
_INSERTIONS = {
    "JavaScript": r"\$\{[^{}]*\}",
    "Ruby": r"#\{[^{}]*\}",
    "Perl": _BARE_VARIABLE,
    "PHP": rf"\{{\$[^{{}}]*\}}|{_BARE_VARIABLE}",
}
_ESCAPES = {"n": "\n", "t": "\t"}
_SAME_TEXT = frozenset("String escapeshellarg realpath Pathname new".split())
_TEMPORARY = frozenset(
    "tmpdir mkdtemp mkdtempSync mktmpdir tempdir makeTempDir makeTempDirSync sys_get_temp_dir".split()
)
_TESTS = ("==", "===", "!=", "!==", "!")
_MEASURES = frozenset("Boolean defined exists empty empty? isset length nil? size strlen typeof key? keys".split())
GLOBS = frozenset({"glob", "globSync", "Dir"})


class Texts:
    def __init__(self, call: Call, language: Language) -> None:
        self._call = call
        self._language = language
        self.variables: dict[str, Sequence[Token]] = {}  # each with the expression that it was last given
        self._open: list[str] = []  # the variables that are being worked out

    def all_of(self, tokens: Sequence[Token]) -> list[str]:
        """The items of a list, or else the one text."""
        if is_mark(tokens, 0, "[", "("):
            return [text for item in split(enclosed(tokens, 0), ",") for text in self.all_of(item)]
        if len(tokens) == 1 and tokens[0].kind == "words":
            return tokens[0].text.split()
        if len(tokens) == 1 and tokens[0].kind == "name":
            return self._variable(tokens[0].text)
        return [self.of(tokens)]

    def of(self, tokens: Sequence[Token]) -> str:
        self._call.host.check_time()
        if len(choices := split(tokens, "?")) > 1:  # a test shows nothing of what it tests
            return blurred(self._operand(choice) for choice in choices[1:])
        parts = split(tokens, "." if self._language in ("Perl", "PHP") else "+")
        texts = [self._operand(part) for part in parts]
        return texts[0] if len(texts) == 1 else "".join(texts)[: limits.SCRIPT_BYTES]

    def _operand(self, tokens: Sequence[Token]) -> str:
        if len(tokens) == 1:
            return self._single(tokens[0])
        if len(choices := split(tokens, "||")) > 1:
            return self.of(choices[0])
        names = [token.text for token in tokens if token.kind == "name"]
        if not _MEASURES.isdisjoint(names) or any(is_mark(tokens, at, *_TESTS) for at in range(len(tokens))):
            return ANY
        if not _TEMPORARY.isdisjoint(names):
            return TEMPORARY_FOLDER
        for at, token in enumerate(tokens):
            if token.kind == "name" and token.text in ("join", "resolve") and is_mark(tokens, at + 1, "("):
                return os.path.join("", *map(self.of, arguments_after(tokens, at)))
            is_glob = token.text in GLOBS and not is_mark(tokens, at + 1, ".")
            if token.kind == "name" and (is_glob or token.text in _SAME_TEXT or token.text == "expand_path"):
                text = "".join(map(self.of, arguments_after(tokens, at)[:1])) or ANY
                return Globbed(text) if is_glob else text
        if names[-1:] in (["homedir"], ["home"]):
            return self._call.host.home
        if names[-1:] in (["cwd"], ["pwd"], ["getcwd"]):
            return "."
        if self._language == "awk":
            return "".join(map(self._single, tokens))
        return blurred(map(self._single, tokens))

    def _single(self, token: Token) -> str:
        if token.kind == "environment":
            return self._call.host.home if token.text == "HOME" else "".join(inherited(token.text)[0])
        if token.kind == "name":
            return "." if token.text == "__dirname" else " ".join(self._variable(token.text))
        if token.kind == "glob":
            return Globbed(token.text)
        if token.kind in ("text", "template", "command"):
            return self.string(token) if token.kind != "command" else ANY
        return token.text if token.kind == "number" else ANY

    def _variable(self, name: str) -> list[str]:
        if name not in self.variables or name in self._open or len(self._open) > 4:
            return [ANY]
        self._open.append(name)
        texts = self.all_of(self.variables[name])
        self._open.pop()
        return texts

    def string(self, token: Token) -> str:
        """A string with its escapes and insertions worked out."""

        def replaced(match: re.Match[str]) -> str:
            if match[1]:
                return _ESCAPES.get(match[1], match[1])
            return self.of(tokenize(inserted(match[0], self._language), self._language))

        insertion = _INSERTIONS.get(self._language) if token.kind != "text" else None
        return re.sub(rf"\\(.)|{insertion}" if insertion else r"\\(.)", replaced, token.text, flags=re.DOTALL)


def inserted(insertion: str, language: Language) -> str:
    """The code in an insertion such as `${a}`."""
    if language in ("JavaScript", "Ruby"):
        return insertion[2:-1]
    return re.sub(r"^\$\{(\w+)\}$|^\{\$(.*)\}$", r"$\1\2", insertion)
