"""The file filters of search tools, as globs for names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from vannevar.shell.values import is_known

_TYPE_ENDINGS = {
    "py|python": "py pyi",
    "ts|typescript": "ts tsx cts mts",
    "js": "js jsx vue cjs mjs",
    "rust": "rs",
    "go": "go",
    "java": "java jsp jspx properties",
    "kotlin": "kt kts",
    "swift": "swift",
    "cs|csharp": "cs",
    "css": "css scss",
    "c": "c h H c.in h.in H.in cats",
    "cpp": "C h H cc hh cpp hpp cxx hxx inl C.in h.in H.in cc.in hh.in cpp.in hpp.in cxx.in hxx.in",
    "html": "htm html ejs",
    "json": "json sarif lock",
    "php": "php php3 php4 php5 php7 php8 pht phtml",
    "ruby": "rb rbw rake gemspec ru irbrc",
    "sql": "sql psql",
    "toml": "toml lock",
    "yaml": "yaml yml",
    "md|markdown": "markdown md mdown mdwn mkd mkdn mdx",
}
_TYPES = {name: endings.split() for names, endings in _TYPE_ENDINGS.items() for name in names.split("|")}
_ENDING = re.compile(r"(?:\.\*)?\\\.(?:(\w+\??)|\((\w+\??(?:\|\w+\??)*)\))\$", re.ASCII)


def ending_names(regex: str) -> tuple[str, ...]:
    """The names that an expression such as `\\.(tsx?|md)$` matches; none, so any name, for another kind."""
    match = _ENDING.fullmatch(re.sub(r"\\([(|)?])", r"\1", regex))
    arms = (match[1] or match[2]).split("|") if match else []
    endings = [ending for arm in arms for ending in ((arm[:-1], arm[:-2]) if arm[-1] == "?" else (arm,))]
    return tuple(f"*.{ending}" for ending in endings)


def type_names(file_type: str) -> tuple[str, ...]:
    """The names that one of ripgrep's file types covers; none, so any name, for a type that is not listed."""
    names = tuple(f"*.{ending}" for ending in _TYPES.get(file_type, ()))
    return (*names, "Gemfile", "Rakefile") if file_type == "ruby" else names


def plain_names(globs: Iterable[str]) -> tuple[str, ...]:
    """Globs for whole paths, reduced to ones for names; none, so any name, if one of them cannot be."""
    names: list[str] = []
    for glob in globs:
        name = os.path.basename(glob)
        braces = re.fullmatch(r"([^{}]*)\{([^{}]*)\}([^{}]*)", name)
        has_other_braces = not braces and re.search("[{}]", glob)
        is_negated_or_a_list = re.search(r"[!^]|,(?![^{]*})", glob)
        if not name or not is_known(glob) or has_other_braces or is_negated_or_a_list:
            return ()
        names.append(name)
        if braces:
            names += (braces[1] + arm + braces[3] for arm in braces[2].split(","))
    return tuple(names)
