"""Recognises inline JavaScript and Ruby that only computes, prints, and calls into the project's own files.

Every name must be one that the program binds, one that the project defines, or one of a few that only compute. A
method cannot be traced to its object, so those by which any object leads to the machine are refused by name.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from vannevar.commands.engine.call import Call
from vannevar.commands.languages import Unreadable, is_own_file, names_a_secret, note_loaded
from vannevar.commands.languages.guesses import names_a_hazard
from vannevar.commands.languages.scripting.hazards import role_of
from vannevar.commands.languages.scripting.plain_uses import without_plain_uses
from vannevar.commands.languages.scripting.tokens import Language, Token, enclosed, is_mark, tokenize

_JAVASCRIPT_WORDS = frozenset(
    """async await break case catch const continue default do else false finally for from function if in instanceof let
    as new null of return switch throw true try typeof undefined var void while console JSON Math Object Array Number
    String Boolean Date Error Map Set Promise RegExp NaN Infinity parseInt parseFloat isNaN structuredClone""".split()
)
# What Node.js, Bun and Deno put in scope, which a module may also hand on under the same name.
_JAVASCRIPT_DOORS = re.compile(
    r"""_.*|\$|constructor|prototype|caller|callee|arguments|this|with|eval|Function|Reflect|Proxy|global(This)?|self|window
    |process|module|require|import|createRequire|Bun|Deno|fetch|WebSocket|Worker|XMLHttpRequest|EventSource|WebAssembly
    |(local|session)Storage|caches|navigator|fs|fsp|promises|os|net|tls|https?2?|dgram|dns|vm|v8|repl|cluster|inspector|wasi
    |child_process|worker_threads|axios|ffi|sqlite|jsc|env
    |prepareStackTrace|getPrototypeOf|getOwnProperty\w+|\w+Sync""",
    re.VERBOSE,
)
_RUBY_WORDS = frozenset(
    """and begin break case do else elsif end ensure false if in next nil not or raise rescue then true unless until
    when while puts p pp print printf format JSON Time Date Math Integer Float String Array Hash Set
    StandardError""".split()
)
_RUBY_DOORS = re.compile(
    r"""__\w+|(public_)?send|try!?|\w*_(eval|exec)|binding|\w*method|const_\w+|(safe_)?constantize|\w+_variable_\w+|to_proc
    |(auto)?load(_file)?|unsafe_load|require\w*|fork|syscall|trap|inject|reduce|connection|credentials|secrets|env|root|open
    |Kernel|Object(Space)?|File(Utils)?|IO|Dir|Pathname|Process|Open3|Net|Socket|Marshal|ENV|update_all""",
    re.VERBOSE,
)
_RUBY_HELPERS = re.compile(r"json|pp|set|time|date|bundler/setup")
_MOST_TOKENS = 2_000
_COMPUTES = frozenset({"startsWith", "start_with?", "log", "error", "warn", "info", "debug", "dir", "table"})


def own_files(call: Call, text: str, language: Language) -> list[str]:
    """The project's files that a program loads. Raises Unreadable at the first thing that it does besides."""
    tokens = list(_flattened(tokenize(text, language), language))
    if len(tokens) > _MOST_TOKENS:
        raise Unreadable("is too long to follow")
    if language == "JavaScript":
        tokens = without_plain_uses(call, tokens)
    files = _javascript(call, tokens) if language == "JavaScript" else _ruby(call, tokens)
    if files:
        texts = (token.text for token in tokens if token.kind in ("text", "template"))
        call.guess_paths(text for text in texts if text not in files)
    elif language == "Ruby" or not tokens:
        raise Unreadable("cannot be followed")
    return files


def _flattened(tokens: Sequence[Token], language: Language) -> Iterator[Token]:
    """The tokens, with those of the code that strings insert."""
    opening = "${" if language == "JavaScript" else "#{"
    for token in tokens:
        if token.kind in ("command", "environment"):
            raise Unreadable("runs a command" if token.kind == "command" else "uses the environment")
        yield token
        if token.kind in ("template", "regex") and opening in token.text:
            codes = re.findall(rf"{re.escape(opening)}([^{{}}]*)\}}", token.text)
            if len(codes) != token.text.count(opening):
                raise Unreadable("has a string whose insertions cannot be followed")
            for code in codes:
                yield from (Token("mark", "("), *_flattened(tokenize(code, language), language), Token("mark", ")"))


def _check_name(name: str, doors: re.Pattern[str], language: Language) -> None:
    is_harmless = name in _COMPUTES or (role_of(name, language) == "prints" and name != "write")
    is_risky = role_of(name, language) or names_a_hazard(name) or names_a_secret(name)
    if doors.fullmatch(name) or (is_risky and not is_harmless):
        raise Unreadable(f"uses {name}")


def _check_marks(tokens: Sequence[Token], at: int, refused: Sequence[str]) -> None:
    """A stray quote or a slash that may open a regular expression means that the tokens may be out of step."""
    is_division = is_mark(tokens, at, "/") and not any("/" in token.text for token in tokens[at + 1 :])
    if is_mark(tokens, at, "'", '"', "`", "\\", "/", *refused) and not is_division:
        raise Unreadable(f"has a {tokens[at].text} that cannot be followed")


def _javascript(call: Call, tokens: Sequence[Token]) -> list[str]:
    files = []
    bound = set(_javascript_bindings(tokens))
    for at, (kind, name) in enumerate(tokens):
        _check_marks(tokens, at, ["#", "@"])
        is_property = is_mark(tokens, at - 1, ".", "?.")
        if kind == "name" and not is_property and name in ("require", "import", "from"):
            argument = enclosed(tokens, at + 1) if is_mark(tokens, at + 1, "(") else tokens[at + 1 : at + 2]
            if [token.kind for token in argument] == ["text"]:
                files += _own_module(call, argument[0].text)
            elif name == "require" or is_mark(tokens, at + 1, "(", "."):
                raise Unreadable("loads a module whose name is known only at run time")
        elif kind == "name":
            is_key = is_mark(tokens, at - 1, "{", ",", "\n") and is_mark(tokens, at + 1, ":")
            _check_name(name, _JAVASCRIPT_DOORS, "JavaScript")
            if not (is_property or is_key or name in bound or name in _JAVASCRIPT_WORDS):
                raise Unreadable(f"uses {name}")
        elif kind == "text" and (is_mark(tokens, at - 1, "[") or is_mark(tokens, at + 1, ":")):
            _check_name(name, _JAVASCRIPT_DOORS, "JavaScript")
        elif is_mark(tokens, at, "[") and _is_a_key(tokens, at) and not _is_plain_key(enclosed(tokens, at)):
            raise Unreadable("takes a property whose name is known only at run time")
    return files


def _is_a_key(tokens: Sequence[Token], at: int) -> bool:
    """Whether the bracket opens `a[key]` or `{[key]: a}`, and no list."""
    if at == 0 or tokens[at - 1] in [Token("name", word) for word in ("of", "return", "const", "let", "var", "await")]:
        return False
    follows_a_value = tokens[at - 1].kind != "mark" or is_mark(tokens, at - 1, ")", "]", "?.")
    return follows_a_value or is_mark(tokens, at + len(enclosed(tokens, at)) + 2, ":")


def _is_plain_key(tokens: Sequence[Token]) -> bool:
    return len(tokens) == 1 and tokens[0].kind in ("text", "number") and "\\" not in tokens[0].text


def _javascript_bindings(tokens: Sequence[Token]) -> Iterator[str]:
    for at, (kind, text) in enumerate(tokens):
        patterns: Sequence[Token] = ()
        if kind == "name" and text in ("const", "let", "var", "function", "catch", "import", "as"):
            patterns = enclosed(tokens, at + 1) if is_mark(tokens, at + 1, "{", "[", "(") else tokens[at + 1 : at + 2]
        elif kind == "name" and is_mark(tokens, at + 1, "=>"):
            patterns = tokens[at : at + 1]
        elif is_mark(tokens, at, "("):
            inner = enclosed(tokens, at)
            if is_mark(tokens, at + len(inner) + 2, "=>") or (at > 1 and tokens[at - 2].text == "function"):
                patterns = inner
        if not any(token == Token("mark", "=") for token in patterns):  # a default is no binding
            yield from (token.text for token in patterns if token.kind == "name")


def _own_module(call: Call, path: str) -> list[str]:
    """A JSON file is read, and is no code."""
    is_data = path.endswith("/package.json") and all(place.endswith(".json") for place in call.places(path))
    if not path.startswith(("./", "../", "/")) or not (is_data or is_own_file(call, path)):
        raise Unreadable(f"loads {path}")
    _check_loaded(call, path)
    return [] if path.endswith(".json") else [path]


def _check_loaded(call: Call, path: str) -> None:
    if names_a_hazard(os.path.basename(path)):
        raise Unreadable(f"loads {path}")
    call.use("code", path)
    if not path.endswith(".json"):
        note_loaded(call, path)


def _ruby(call: Call, tokens: Sequence[Token]) -> list[str]:
    files = list(_ruby_files(call, tokens))
    bound = set(_ruby_bindings(tokens))
    # By convention `shop/boot` defines Shop.
    modules = {part.title().replace("_", "") for file in files for part in file.removesuffix(".rb").split("/")}
    for at, (kind, name) in enumerate(tokens):
        _check_marks(tokens, at, ["%", "$", "@"])
        if is_mark(tokens, at, "<") and is_mark(tokens, at + 1, "<"):
            raise Unreadable("may have a here document")
        if kind != "name" or name in ("require", "require_relative"):
            continue
        _check_name(name, _RUBY_DOORS, "Ruby")
        is_symbol = is_mark(tokens, at - 1, ":") and is_mark(tokens, at - 2, "(", ",", "&", "[", "=>", ":")
        is_nested = is_mark(tokens, at - 1, "::") and at > 1 and tokens[at - 2].text[:1].isupper()
        is_qualified = is_nested or is_mark(tokens, at - 1, ".")
        is_key = is_mark(tokens, at + 1, ":") and is_mark(tokens, at - 1, "(", ",", "{", "\n")
        is_known = name in _RUBY_WORDS or name in bound or name in modules
        if not (is_qualified or is_key or is_known or (is_symbol and not name[0].isupper())):
            raise Unreadable(f"uses {name}")
    return files


def _ruby_files(call: Call, tokens: Sequence[Token]) -> Iterator[str]:
    folders = [folder for value in call.values("-I") for folder in value.split(":")]
    for at, token in enumerate(tokens):
        if token.kind != "name" or token.text not in ("require", "require_relative"):
            continue
        first = at + 2 if is_mark(tokens, at + 1, "(") else at + 1
        is_literal = (
            first < len(tokens) and tokens[first].kind in ("text", "template") and "#" not in tokens[first].text
        )
        if not is_literal or not (first + 1 == len(tokens) or is_mark(tokens, first + 1, ";", "\n", ")")):
            raise Unreadable("loads a file whose name is known only at run time")
        name = tokens[first].text
        file = f"{name.removesuffix('.rb')}.rb"
        is_relative = token.text == "require_relative" or name.startswith("./")
        paths = [file] if is_relative else [f"{folder}/{file}" for folder in folders if call.exists(f"{folder}/{file}")]
        if paths and is_own_file(call, paths[0]):
            _check_loaded(call, paths[0])
            yield name
        elif not _RUBY_HELPERS.fullmatch(name):
            raise Unreadable(f"loads {name}")


def _ruby_bindings(tokens: Sequence[Token]) -> Iterator[str]:
    is_in_bars = False
    for at, (kind, text) in enumerate(tokens):
        if is_mark(tokens, at, "|"):
            is_in_bars = not is_in_bars and (is_mark(tokens, at - 1, "{") or tokens[at - 1].text == "do")
        elif kind == "name" and text[0].islower() and (is_in_bars or _is_assigned(tokens, at)):
            yield text


def _is_assigned(tokens: Sequence[Token], at: int) -> bool:
    is_rescued = is_mark(tokens, at - 1, "=>") and any(token.text == "rescue" for token in tokens[max(at - 3, 0) : at])
    return is_rescued or is_mark(tokens, at + 1, "=")
