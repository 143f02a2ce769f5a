"""Files that a command runs or sends as statements, where the catalog does not follow them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.downloads import holds_download
from vannevar.commands.hazards.runners import Inner, Place, in_shell
from vannevar.host import HostError
from vannevar.host.secrets import is_secret

_RUNS_A_FILE = frozenset("java dotnet mono wine awk gawk make go Rscript julia groovy osascript".split())
_RUNS_A_DESCRIPTOR = re.compile(r"((ba|z|da)?sh|source|python3?) +<? *(/dev|/proc/[^/ ]+)/fd/")
_GIVEN_FILE = re.compile(r"\0(?:(?:-[fi]|--file(?:name)?|source|\.read|\\i)[\0 =]|@)([^\0;]+)")  # words joined by NUL
_FILE_OF_STATEMENTS = re.compile(r".*\.(sql|cql|ddl|hql|cypher|redis|surql)", re.IGNORECASE)
_RULE = re.compile(r"^(\w[\w.-]*):(?!=).*\n((?:[\t ].*\n?)+)", re.MULTILINE)


def runs_download(call: Call) -> bool:
    if call.name in _RUNS_A_FILE and call.written.downloads:
        files = [word for word in call.origin.argv[1:] if not word.startswith("-") and word != "run"]
        return bool(files) and call.written.is_download(call.places(files[0]))
    is_on_descriptor = _RUNS_A_DESCRIPTOR.match(call.origin.text)
    return bool(is_on_descriptor) and any(map(holds_download, (call.stdin, *call.pipes.values())))


def written_programs(call: Call) -> list[str]:
    """The texts that the same call has given to the script which an interpreter runs."""
    return call.written.texts(call.places(call.operands[0])) if call.operands and call.overlay.revision else []


def written_recipes(call: Call) -> Iterator[Inner]:
    """The lines of the named targets, or else of the first, in a Makefile or justfile that the same call wrote."""
    if call.name not in ("make", "just"):
        return
    for name in call.values("-f", "--justfile") or ("Makefile", "justfile"):
        for text in call.written.texts(call.places(name)):
            rules = _RULE.findall(text)
            chosen = [rule for rule in rules if rule[0] in call.operands] if call.operands else rules[:1]
            lines = (line.lstrip("\t @-") for _, recipe in chosen for line in recipe.splitlines())
            yield from (in_shell(Place.HERE, line) for line in lines)


def files_of_statements(call: Call, last_read: str | None) -> Iterator[str]:
    """The text of the project's files that the command is told to run, or is fed."""
    argv = call.origin.argv
    is_mongo = call.name in ("mongosh", "mongo")
    names = [word for word in argv if word.endswith(".js")] if is_mongo else _GIVEN_FILE.findall("\0".join(argv))
    paths = [place for name in names for place in call.places(name)]
    if last_read and not call.stdin.exact:
        paths.append(last_read)
    for path in paths:
        is_statements = _FILE_OF_STATEMENTS.fullmatch(path) or (is_mongo and path.endswith(".js"))
        if is_statements and call.area(path) != "other" and not is_secret(path):
            yield from call.written.texts([path])
            try:
                yield call.host.text(path) or ""
            except HostError:
                continue  # such as a large dump
