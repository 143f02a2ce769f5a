"""Whether the file in which a tool is told to put its result holds somebody's work, as in `gcc -o main.c`.

An earlier run's result is no loss, and only the name can tell the two apart.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from vannevar.model.effects import Invocation

if TYPE_CHECKING:
    from vannevar.commands.engine.call import Call

_CODE = r""".+\.(py|[cm]?[jt]sx?|go|rs|[ch](pp)?|cc|java|kts?|swift|rb|php|cs|sh|dart|exs?|scala|fs|vue|svelte|tf
    |lua|zig|gradle|proto|s[ac]ss|\w\wproj)|(make|docker|gem|rake|just)file|go\.mod"""
_DATABASE = r".+\.(db|sqlite3?|duckdb)"
_TEXT_OR_DATA = r""".+\.(mdx?|rst|txt|tex|json[cl5]?|ndjson|ya?ml|toml|ini|cfg|conf|properties|xml|[ct]sv|sql|graphql
    |ipynb|parquet|xlsx|docx)"""
# Whole words of a name. Code is often named after reports or logs, and so has a list of its own.
_MADE_CODE = r"out(put)?|bundled?|min|gen(erated)?|te?mp|pb|mocks?"
_MADE_DATA = rf"""{_MADE_CODE}|\w*(output|report|result)s?|(std)?(out|err)|errors?|logs?|cov(er(age)?)?|lcov|cobertura
    |prof(ile)?|trace|headers?|cookies?|resp(onse)?|body|\w*lint|diff|patch|req(uirement)?s?|[jx]unit|bench(mark)?s?
    |audit|sbom|stats|meta(file)?|metrics|timings?|dump|deps|tree"""
_FOLDER_OF_RESULTS = r"(test[-_])?(report|result)s|out(put)?|logs|te?mp|coverage|build|dist|target|artifacts"


def check_output(call: Call, path: str, option: Sequence[str] = ()) -> None:
    """Record the loss, if any, in a write that is recorded already."""
    if not call.exists(path) or not _is_named_as_work(path) or is_in_a_task(call.origin):
        return
    if call.effect is None and path in call.operands and option:  # `sort -o a.txt a.txt` is an edit
        return
    # Git ignores a database although nothing can make it again.
    if _fits(_DATABASE, path) or not call.is_ignored(path):
        call.use("replace", path, option=option)


def is_in_a_task(command: Invocation | None) -> bool:
    """Whether the project's own task or script has chosen the command's words."""
    if command is None or command.parent is None:
        return False
    return (command.routine and command.parent.text != command.text) or is_in_a_task(command.parent)


def _is_named_as_work(path: str) -> bool:
    folder, name = os.path.split(path)
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", os.path.splitext(name)[0])
    if _fits(_CODE, name):
        return not any(_fits(_MADE_CODE, word) for word in words)
    is_result = _fits(_FOLDER_OF_RESULTS, os.path.basename(folder)) or any(_fits(_MADE_DATA, word) for word in words)
    return (_fits(_TEXT_OR_DATA, name) or _fits(_DATABASE, name)) and not is_result


def _fits(pattern: str, text: str) -> bool:
    """The patterns are compiled when first needed, since few outputs land on a file that exists."""
    return re.fullmatch(pattern, text, re.VERBOSE | re.IGNORECASE) is not None
