"""Recognises inline Ruby that only computes, prints, and calls the project's own files or libraries."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from vannevar.commands.engine.call import Call
from vannevar.commands.languages import Unreadable, is_own_file
from vannevar.commands.languages.libraries import standard
from vannevar.commands.languages.scripting.names import Loaded, check_marks, check_name
from vannevar.commands.languages.scripting.tokens import Token, is_mark

_WORDS = frozenset(
    """and begin break case do else elsif end ensure false if in next nil not or raise rescue then true unless until
    when while puts p pp print printf format JSON Time Date Math Integer Float String Array Hash Set
    StandardError include lambda loop rand sprintf Symbol Range Regexp Rational Numeric Comparable Enumerable Struct
    Queue DateTime Base64 SecureRandom BigDecimal ArgumentError KeyError LoadError NameError NoMethodError RuntimeError
    TypeError ZeroDivisionError RUBY_VERSION RUBY_PLATFORM""".split()
)
_DOORS = re.compile(
    r"""__\w+|(public_)?send|try!?|\w*_(eval|exec)|binding|\w*method|\w*const_\w+|(safe_)?constantize|\w+_variable_\w+|to_proc
    |(auto)?load(_file!?)?|unsafe_load\w*|require\w*|fork|syscall|trap|inject|reduce|connection|credentials|secrets|env|root|open
    |Kernel|Object(Space)?|File(Utils)?|IO|Dir|Pathname|Process|Open3|Net|Socket|Marshal|ENV|update_all
    |gem|restore|create_additions|subclasses|trace_var|to_ruby|(to_)?enum(_for)?""",
    re.VERBOSE,
)
_HELPERS = re.compile(r"json|pp|set|time|date|yaml|base64|securerandom|bigdecimal|bundler/setup")
_GEM = re.compile(r"[a-z][\w-]*(/.+)?")
# A character such as ?", a block comment, or the remainder in `a %w[0]` would put the tokens out of step.
_HIDES_A_QUOTE = re.compile(
    r"""(?<![\w!?])\?[\\'"`#]|^=begin|(\b(?!(p|puts|print|in|when)\b)\w+|[)\]}'"])[ \t]*%[qw][(\[/|!]""", re.MULTILINE
)
_HERE_DOCUMENT = re.compile(r"<<\S")


def check_text(text: str) -> None:
    if _HIDES_A_QUOTE.search(text):
        raise Unreadable("has quotes that cannot be followed")
    if _HERE_DOCUMENT.search(text):
        raise Unreadable("may have a here document")


def read(call: Call, tokens: Sequence[Token]) -> Loaded:
    """Raises Unreadable at the first thing that the program does besides."""
    loaded = Loaded(call)
    for function, spelling in _required(tokens):
        _load(call, loaded, spelling, is_relative=function == "require_relative" or spelling.startswith("./"))
    bound = set(_bindings(tokens))
    # By convention `shop/boot` defines Shop.
    parts = [part for file in (*loaded.files, *loaded.uses.packages) for part in file.removesuffix(".rb").split("/")]
    modules = {re.sub("[_-]", "", part).lower() for part in parts}
    for at, (kind, name) in enumerate(tokens):
        check_marks(tokens, at, ["%", "$", "@"])
        if is_mark(tokens, at, "&") and not _is_a_plain_ampersand(tokens, at):
            raise Unreadable("may call a method whose name is known only at run time")
        if kind != "name" or name in ("require", "require_relative"):
            continue
        check_name(name, _DOORS, "Ruby")
        is_symbol = is_mark(tokens, at - 1, ":") and is_mark(tokens, at - 2, "(", ",", "&", "[", "=>", ":")
        is_nested = is_mark(tokens, at - 1, "::") and at > 1 and tokens[at - 2].text[:1].isupper()
        is_qualified = is_nested or is_mark(tokens, at - 1, ".")
        is_key = is_mark(tokens, at + 1, ":") and is_mark(tokens, at - 1, "(", ",", "{", "\n")
        is_known = name in _WORDS or name in bound or (name[0].isupper() and name.lower() in modules)
        if not (is_qualified or is_key or is_known or (is_symbol and not name[0].isupper())):
            raise Unreadable(f"uses {name}")
    return loaded


def _is_a_plain_ampersand(tokens: Sequence[Token], at: int) -> bool:
    """That of `a&.b`, `a & 1` or `&:name`. Before any other value it may turn a text into a call."""
    kinds = [token.kind for token in tokens[at + 1 : at + 3]]
    is_a_symbol = is_mark(tokens, at + 1, ":") and kinds[1:] == ["name"] and not is_mark(tokens, at + 3, ".", "[")
    return is_a_symbol or is_mark(tokens, at + 1, ".") or (kinds[:1] == ["number"] and not is_mark(tokens, at + 2, "."))


def _required(tokens: Sequence[Token]) -> Iterator[tuple[str, str]]:
    for at, token in enumerate(tokens):
        if token.kind != "name" or token.text not in ("require", "require_relative"):
            continue
        first = at + 2 if is_mark(tokens, at + 1, "(") else at + 1
        is_literal = (
            first < len(tokens) and tokens[first].kind in ("text", "template") and "#" not in tokens[first].text
        )
        if not is_literal or not (first + 1 == len(tokens) or is_mark(tokens, first + 1, ";", "\n", ")")):
            raise Unreadable("loads a file whose name is known only at run time")
        yield token.text, tokens[first].text


def _load(call: Call, loaded: Loaded, spelling: str, is_relative: bool) -> None:
    loaded.spellings.add(spelling)
    folders = [folder for value in call.values("-I") for folder in value.split(":")]
    file = f"{spelling.removesuffix('.rb')}.rb"
    paths = [file] if is_relative else [f"{folder}/{file}" for folder in folders if call.exists(f"{folder}/{file}")]
    if paths and is_own_file(call, paths[0]):
        loaded.add_file(spelling, paths[0])
    elif not _HELPERS.fullmatch(spelling):
        package, *inner = spelling.split("/")
        if paths or not _GEM.fullmatch(spelling) or package in standard.RUBY:
            raise Unreadable(f"loads {spelling}")
        areas = {call.area(place) for folder in folders for place in call.places(folder) or ["/"]}
        if areas - {"project"} or call.variable("RUBYLIB") or call.variable("BUNDLE_GEMFILE"):
            raise Unreadable(f"may load {spelling} from a folder that is not the project's")
        loaded.add_library(spelling, package, inner)


def _bindings(tokens: Sequence[Token]) -> Iterator[str]:
    is_in_bars = False
    for at, (kind, text) in enumerate(tokens):
        if is_mark(tokens, at, "|"):
            is_in_bars = not is_in_bars and (is_mark(tokens, at - 1, "{") or tokens[at - 1].text == "do")
        elif kind == "name" and text[0].islower() and (is_in_bars or _is_assigned(tokens, at)):
            yield text


def _is_assigned(tokens: Sequence[Token], at: int) -> bool:
    is_rescued = is_mark(tokens, at - 1, "=>") and any(token.text == "rescue" for token in tokens[max(at - 3, 0) : at])
    return is_rescued or is_mark(tokens, at + 1, "=")
