"""What the readers of inline JavaScript and Ruby share.

Every name must be one that the program binds, one that it loads, or one of a few that only compute. A method cannot be
traced to its object, so those by which any object leads to the machine are refused by name.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from vannevar.commands.engine.call import Call
from vannevar.commands.languages import Unreadable, names_a_secret, note_loaded
from vannevar.commands.languages.guesses import names_a_hazard
from vannevar.commands.languages.libraries import names
from vannevar.commands.languages.libraries.packages import is_barred
from vannevar.commands.languages.libraries.uses import Uses
from vannevar.commands.languages.scripting.hazards import role_of
from vannevar.commands.languages.scripting.slashes import KEYWORDS
from vannevar.commands.languages.scripting.tokens import Language, Token, is_mark, tokenize

_COMPUTES = frozenset({"startsWith", "start_with?", "log", "error", "warn", "info", "debug", "dir", "table"})
_INSERTS = [Token("mark", mark) for mark in "+(+"]  # like an insertion, this makes a plain value of any other


class Loaded:
    """The code that a program loads."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self.files: list[str] = []  # the project's own, as the program names them
        self.uses = Uses()  # of libraries
        self.spellings: set[str] = set()  # the texts that name those and standard modules, and so are no data

    @property
    def is_empty(self) -> bool:
        return not self.files and not self.uses.packages

    def add_file(self, spelling: str, path: str) -> None:
        """A JSON file is read, and is no code."""
        if names_a_hazard(os.path.basename(path)):
            raise Unreadable(f"loads {path}")
        self._call.use("code", path)
        if not path.endswith(".json"):
            note_loaded(self._call, path)
            self.files.append(spelling)

    def add_library(self, spelling: str, package: str, inner: Sequence[str]) -> None:
        """`inner` are the parts of the path inside the package."""
        is_a_program = any(part == "bin" or names.is_refused(part) for part in inner)
        if is_barred(package) or is_a_program or not all(re.fullmatch(r"\w[\w.-]*", part) for part in inner):
            raise Unreadable(f"loads {spelling}")
        self.uses.packages[package] = None


def flattened(tokens: Sequence[Token], language: Language) -> Iterator[Token]:
    """The tokens, with those of the code that strings insert, each as `+(+code)` after its string."""
    opening, comment = ("${", "/[/*]") if language == "JavaScript" else ("#{", "#")
    for at, token in enumerate(tokens):
        if language == "JavaScript" and _is_tagged(tokens, at):
            raise Unreadable("hands a template to a function")
        if token.kind in ("command", "environment"):
            raise Unreadable("runs a command" if token.kind == "command" else "uses the environment")
        yield token
        if token.kind in ("template", "regex") and opening in token.text:
            codes = re.findall(rf"{re.escape(opening)}([^{{}}]*)\}}", token.text)
            if len(codes) != token.text.count(opening) or any(re.search(comment, code) for code in codes):
                raise Unreadable("has a string whose insertions cannot be followed")
            for code in codes:
                yield from (*_INSERTS, *flattened(tokenize(code, language), language), Token("mark", ")"))


def _is_tagged(tokens: Sequence[Token], at: int) -> bool:
    if tokens[at].kind != "template":
        return False
    before = next((token for token in reversed(tokens[:at]) if token != Token("mark", "\n")), Token("mark", ""))
    ends_a_value = before.text in (")", "]") if before.kind == "mark" else before.text not in KEYWORDS
    return ends_a_value and before.text != "raw"


def check_name(name: str, doors: re.Pattern[str], language: Language, may_be_anyones: bool = True) -> None:
    """Unless it `may_be_anyones`, it is the language's or the program's own, and its words say nothing."""
    is_harmless = name in _COMPUTES or (role_of(name, language) == "prints" and name != "write")
    may_act = may_be_anyones and not name.endswith("?")  # Ruby's `published?` only asks
    is_risky = role_of(name, language) or (may_act and names_a_hazard(name)) or names_a_secret(name)
    if doors.fullmatch(name) or (is_risky and not is_harmless):
        raise Unreadable(f"uses {name}")


def check_marks(tokens: Sequence[Token], at: int, refused: Sequence[str]) -> None:
    """A stray quote means that the tokens may be out of step."""
    if is_mark(tokens, at, "'", '"', "`", "\\", *refused):
        raise Unreadable(f"has a {tokens[at].text} that cannot be followed")
