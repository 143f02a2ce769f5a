"""Whether a pipeline of filters can be shown to print nothing of a text. What is not understood may print."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands import catalog
from vannevar.commands.engine.matcher import Match
from vannevar.host.search import may_match
from vannevar.model.effects import Invocation, Search
from vannevar.shell.values import is_known

_SEARCHES = ("grep", "egrep", "fgrep", "rg")
_SEARCH_OPTIONS = "-e -E -F -i -v -w -x -h -m -s -a -n -H -o -A -B -C"
# With no other options than these, each prints nothing when it is given nothing.
_FILTERS = {
    **dict.fromkeys(_SEARCHES, _SEARCH_OPTIONS),
    "cat": "-n -s",
    "head": "-n -c -NUM",
    "tail": "-n -c -NUM",
    "sort": "-b -f -h -k -n -r -t -u -V",
    "uniq": "-c -d -i -u",
    "cut": "-c -d -f",
    "tr": "-c -d -s",
    "tee": "",
    "sponge": "",
    "sed": "-n -e -E",
    "awk": "-F",
}
_KEEP_LINES = frozenset({*_SEARCHES, "cat", "head", "tail", "sort", "uniq", "tee"})
_CHANGE_LINES = frozenset("-n -H -o -A -B -C -c".split())
_SED_PRINTS_FROM = re.compile(r"\s*(?:(?P<line>\d{1,9})|/(?P<pattern>[^/]+)/)(?:,(?:\+?\d+|\$|/[^/]+/))?\s*p\s*")
_SED_DROPS_FIRST = re.compile(r"\s*(?:1\s*,\s*|(?=1\s*d))([0-9]{1,9})\s*d\s*")
_AWK_PRINTS_WHERE = re.compile(
    r"\s*(?:NR\s*(?P<test>>=?|==)\s*(?P<line>\d{1,9})|/(?P<pattern>[^/]+)/)\s*(\{[^{}]*\})?\s*"
)


def prints_nothing(pipeline: Sequence[Invocation], text: str) -> bool:
    """`text` is all that the first command reads."""
    stages = [(command.head[0], _matched(command)) for command in pipeline]
    understood = [(name, match) for name, match in stages if match]
    if len(understood) < len(stages):
        return False
    for name, match in understood:
        if _selects_nothing(name, match, text):
            return True
        is_count = name in ("head", "tail") and not match.values("-c")
        if name not in _KEEP_LINES or not (is_count or _CHANGE_LINES.isdisjoint(_options(match))):
            break  # the next one may find what `text` does not hold
    return False


def sed_drops_all(script: str, text: str) -> bool:
    """Whether a script such as `1,50d` leaves nothing of the text."""
    first = _SED_DROPS_FIRST.fullmatch(script)
    return first is not None and _count_lines(text) <= int(first[1])


def _matched(command: Invocation) -> Match | None:
    name = command.head[0]
    entry = catalog.describe(name) if name in _FILTERS and all(map(is_known, command.argv)) else None
    match = Match(entry, command.argv[1:]) if entry else None
    if not match or match.unlisted or not _options(match) <= set(_FILTERS[name].split()):
        return None
    return None if name == "awk" and re.search("BEGIN|END", "".join(match.operands[:1])) else match


def _options(match: Match) -> set[str]:
    return {given.option.names[0] for given in match.given}


def _selects_nothing(name: str, match: Match, text: str) -> bool:
    programs = match.values("-e") or match.operands[:1]
    if name in _SEARCHES:
        return _finds_nothing(name, programs, _options(match), text)
    if name == "tail":
        start = re.fullmatch(r"\+(\d{1,9})", "".join(match.values("-n")))
        return start is not None and _count_lines(text) < int(start[1])
    if name == "sed" and len(programs) == 1:
        return _sed_selects_nothing(programs[0], _options(match), text)
    if name == "awk" and (rule := _AWK_PRINTS_WHERE.fullmatch("".join(programs))):
        if rule["pattern"]:
            return not may_match(Search((rule["pattern"],), "extended"), text)
        return _count_lines(text) < int(rule["line"]) + (rule["test"] == ">")
    return False


def _finds_nothing(name: str, patterns: list[str], options: set[str], text: str) -> bool:
    is_fixed = "-F" in options or name == "fgrep"
    if "-v" in options:
        literals = [pattern for pattern in patterns if is_fixed or re.fullmatch(r"[\w ,:=-]*", pattern)]
        holds_one = (any(literal in line for literal in literals) for line in text.splitlines())
        return options.isdisjoint({"-w", "-x"}) and all(holds_one)
    is_extended = "-E" in options or name in ("egrep", "rg")
    search = Search(tuple(patterns), "fixed" if is_fixed else "extended" if is_extended else "basic", "-i" in options)
    return not may_match(search, text)


def _sed_selects_nothing(script: str, options: set[str], text: str) -> bool:
    if "-n" not in options:
        return sed_drops_all(script, text)
    start = _SED_PRINTS_FROM.fullmatch(script)
    if start and start["pattern"]:
        return not may_match(Search((start["pattern"],), "extended" if "-E" in options else "basic"), text)
    return start is not None and _count_lines(text) < int(start["line"])


def _count_lines(text: str) -> int:
    """Blank ones at the end are as good as nothing."""
    return len(text.rstrip().splitlines())
