"""Recognises inline JavaScript that only computes, prints, and calls the project's own files or libraries."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from vannevar.commands.engine.call import Call
from vannevar.commands.languages import Unreadable, is_own_file
from vannevar.commands.languages.libraries import standard
from vannevar.commands.languages.scripting.names import Loaded, check_marks, check_name
from vannevar.commands.languages.scripting.slashes import KEYWORDS
from vannevar.commands.languages.scripting.tokens import Token, enclosed, is_mark
from vannevar.commands.languages.scripting.unnamed import check_calls, only_shown

_WORDS = frozenset(
    """async await break case catch const continue default do else false finally for from function if in instanceof let
    as new null of return switch throw true try typeof undefined var void while console JSON Math Object Array Number
    String Boolean Date Error Map Set Promise RegExp NaN Infinity parseInt parseFloat isNaN structuredClone
    isFinite BigInt Intl WeakMap WeakSet TypeError RangeError SyntaxError URL URLSearchParams TextEncoder TextDecoder
    Buffer ArrayBuffer DataView Uint8Array Uint16Array Uint32Array Int32Array Float32Array Float64Array atob btoa
    encodeURI encodeURIComponent decodeURI decodeURIComponent performance crypto path util""".split()
)
# What Node.js, Bun and Deno put in scope, which a module may also hand on under the same name.
_DOORS = re.compile(
    r"""_.+|\$|constructor|prototype|caller|callee|arguments|this|with|eval|Function|Reflect|Proxy|global(This)?|self|window
    |process|module|require|import|createRequire|Bun|Deno|fetch|WebSocket|Worker|XMLHttpRequest|EventSource|WebAssembly
    |(local|session)Storage|caches|navigator|fs|fsp|promises|os|net|tls|https?2?|dgram|dns|vm|v8|repl|cluster|inspector|wasi
    |child_process|worker_threads|axios|ffi|sqlite|jsc|env
    |prepareStackTrace|getPrototypeOf|getOwnProperty\w+|\w+Sync|setEngine|allocUnsafe\w*""",
    re.VERBOSE,
)
_PLAIN_WITHOUT_MODULES = ("exec", "file")  # then a regular expression's method, and a variable
_COMPUTING_MODULE = re.compile(r"(node:)?(assert(/strict)?|buffer|crypto|path(/posix|/win32)?|querystring|url|util)")
_PACKAGE = re.compile(r"(?P<folder>(.*/)?node_modules/)?(?P<package>(@\w[\w.-]*/)?\w[\w.-]*)(/(?P<inner>.+))?")


def read(call: Call, tokens: Sequence[Token]) -> Loaded:
    """Raises Unreadable at the first thing that the program does besides."""
    loaded = Loaded(call)
    for spelling in _modules(tokens):
        _load(call, loaded, spelling)
    bound = set(_bindings(tokens))
    lists = {
        token.text for at, token in enumerate(tokens) if is_mark(tokens, at + 1, "=") and is_mark(tokens, at + 2, "[")
    }
    shown = only_shown(tokens)
    for at, (kind, name) in enumerate(tokens):
        check_marks(tokens, at, ["#", "@"])
        is_property = is_mark(tokens, at - 1, ".", "?.")
        if _loads(tokens, at) or (is_property and name == "push" and tokens[at - 2].text in lists):
            continue
        if kind == "name":
            is_plain = loaded.is_empty and name in _PLAIN_WITHOUT_MODULES
            is_key = is_mark(tokens, at - 1, "{", ",", "\n") and is_mark(tokens, at + 1, ":")
            if not is_plain:
                check_name(name, _DOORS, "JavaScript", may_be_anyones=not loaded.is_empty)
            if not (is_property or is_key or name in bound or name in _WORDS):
                raise Unreadable(f"uses {name}")
        elif kind == "text" and (is_mark(tokens, at - 1, "[") or is_mark(tokens, at + 1, ":")):
            if re.search(r"\\[^nt]", name) and (_is_a_key(tokens, at - 1) or is_mark(tokens, at - 1, "{", ",", "\n")):
                raise Unreadable("has a text whose escapes cannot be followed")
            check_name(name, _DOORS, "JavaScript", may_be_anyones=not loaded.is_empty and "-" not in name)
        elif is_mark(tokens, at, "[") and at not in shown and _is_a_computed_key(tokens, at):
            raise Unreadable("takes a property whose name is known only at run time")
    if not loaded.is_empty:
        check_calls(tokens, bound)
    return loaded


def _loads(tokens: Sequence[Token], at: int) -> bool:
    is_its_word = tokens[at].kind == "name" and tokens[at].text in ("require", "import", "from")
    return is_its_word and not is_mark(tokens, at - 1, ".", "?.")


def _modules(tokens: Sequence[Token]) -> Iterator[str]:
    for at in (at for at in range(len(tokens)) if _loads(tokens, at)):
        argument = enclosed(tokens, at + 1) if is_mark(tokens, at + 1, "(") else tokens[at + 1 : at + 2]
        if [token.kind for token in argument] == ["text"]:
            yield argument[0].text
        elif tokens[at].text == "require" or is_mark(tokens, at + 1, "(", "."):
            raise Unreadable("loads a module whose name is known only at run time")


def _load(call: Call, loaded: Loaded, spelling: str) -> None:
    loaded.spellings.add(spelling)
    if _COMPUTING_MODULE.fullmatch(spelling):
        return
    is_a_path = spelling.startswith(("./", "../", "/"))
    is_data = spelling.endswith("/package.json") and all(place.endswith(".json") for place in call.places(spelling))
    if is_a_path and (is_data or is_own_file(call, spelling)):
        loaded.add_file(spelling, spelling)
        return
    match = _PACKAGE.fullmatch(spelling)
    if not match or is_a_path != bool(match["folder"]) or match["package"] in standard.JAVASCRIPT:
        raise Unreadable(f"loads {spelling}")
    is_in_the_project = not is_a_path or call.is_in_project(match["folder"])
    if not is_in_the_project or call.variable("NODE_PATH"):
        raise Unreadable(f"may load {spelling} from a folder that is not the project's")
    loaded.add_library(spelling, match["package"], match["inner"].split("/") if match["inner"] else [])


def _is_a_computed_key(tokens: Sequence[Token], at: int) -> bool:
    return _is_a_key(tokens, at) and not _is_plain_key(enclosed(tokens, at))


def _is_a_key(tokens: Sequence[Token], at: int) -> bool:
    """Whether the bracket opens `a[key]` or `{[key]: a}`, and no list."""
    if at == 0 or tokens[at - 1] in [Token("name", word) for word in ("of", "return", "const", "let", "var", "await")]:
        return False
    follows_a_value = tokens[at - 1].kind != "mark" or is_mark(tokens, at - 1, ")", "]", "?.")
    return follows_a_value or is_mark(tokens, at + len(enclosed(tokens, at)) + 2, ":")


def _is_plain_key(tokens: Sequence[Token]) -> bool:
    """A literal, or a difference such as `rows.length - 1`, which is a number."""
    is_simple = all(token.kind in ("name", "number") or token.text in (".", "-") for token in tokens)
    if is_simple and is_mark(tokens, len(tokens) - 2, "-") and KEYWORDS.isdisjoint(token.text for token in tokens):
        return True
    return len(tokens) == 1 and tokens[0].kind in ("text", "number") and "\\" not in tokens[0].text


def _is_a_further_variable(tokens: Sequence[Token], at: int) -> bool:
    """As `b` is in `const a = 1, b = 2`."""
    return is_mark(tokens, at - 1, ",") and is_mark(tokens, at + 1, "=")


def _bindings(tokens: Sequence[Token]) -> Iterator[str]:
    for at, (kind, text) in enumerate(tokens):
        patterns: Sequence[Token] = ()
        if kind == "name" and text in ("const", "let", "var", "function", "catch", "import", "as"):
            patterns = enclosed(tokens, at + 1) if is_mark(tokens, at + 1, "{", "[", "(") else tokens[at + 1 : at + 2]
        elif kind == "name" and (is_mark(tokens, at + 1, "=>") or _is_a_further_variable(tokens, at)):
            patterns = tokens[at : at + 1]
        elif is_mark(tokens, at, "("):
            inner = enclosed(tokens, at)
            if is_mark(tokens, at + len(inner) + 2, "=>") or (at > 1 and tokens[at - 2].text == "function"):
                patterns = inner
        if not any(token == Token("mark", "=") for token in patterns):  # a default is no binding
            yield from (token.text for token in patterns if token.kind == "name")
