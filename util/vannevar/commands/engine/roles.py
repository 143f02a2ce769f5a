"""What each role that the notation can give to a word makes of it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from vannevar.commands.engine.name_filters import plain_names
from vannevar.host.git import find_repository
from vannevar.host.secrets import is_secret
from vannevar.host.trees import walk
from vannevar.model.effects import Kind, Selection
from vannevar.shell.values import is_known

if TYPE_CHECKING:
    from vannevar.commands.engine.call import Call

Role = Callable[["Call", str, Sequence[str]], None]

_PYTHON_REQUEST = re.compile(r"(c?python|pypy|graalpy)?[@-]?[0-9.,<>=!~]*t?(?<=.)|\.?venv[\w.-]*")
_HARMLESS_GIT_SETTING = re.compile(
    r"""(color|advice|column|status(?!\.showuntrackedfiles(?!=(all|normal)$))|i18n|blame(?!\.ignorerevsfile)
      |versionsort)\.[\w.-]+(=.*)?
    | (user\.(name|email)|init\.defaultbranch|merge\.(conflictstyle|ff|renames)|gc\.auto
      |log\.(date|decorate|abbrevcommit)|grep\.(linenumber|column)|format\.pretty|merge\.(log|stat|verbosity)
      |core\.(quotepath|autocrlf|safecrlf|eol|filemode|abbrev|ignorecase|whitespace|commentchar)
      |diff\.(renames|renamelimit|noprefix|mnemonicprefix|algorithm|context|colormoved|relative
        |wserrorhighlight))(=.*)?
    | (core\.(pager|editor)|sequence\.editor|pager\.\w+)=(cat|true|false|:|)
    | (commit\.gpgsign|tag\.gpgsign|log\.showsignature|core\.fsmonitor)=false""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


def _file(*kinds: Kind, selection: Selection | None = None, dash_is_stream: bool = True) -> Role:
    def role(call: Call, path: str, option: Sequence[str]) -> None:
        if path == "-" and dash_is_stream and not call.exists(path):
            return
        for kind in kinds:
            call.touch(kind, path, selection, option)

    return role


def _nothing(call: Call, value: str, option: Sequence[str]) -> None:
    """Text, or a word that the command's handler judges."""


def _entry(call: Call, path: str, option: Sequence[str]) -> None:
    is_link = any(map(call.host.is_link, call.places(path.rstrip("/") or "/", follow=False)))
    call.touch(Kind.LIST, (os.path.dirname(path.rstrip("/")) or ".") if is_link else path)


def _holds_own_files(call: Call, folder: str) -> bool:
    """Whether this is a folder of the project with files in it that git does not ignore."""
    for place in call.places(folder):
        if call.area(place) == "project" and call.host.is_folder(place) and (names := call.overlay.names(place)):
            repository = find_repository(call.host, place)
            paths = [f"{place}/{name}" for name in names]
            if repository and len(repository.ignored(paths)) < len(paths):
                return True
    return False


def _output(call: Call, folder: str, option: Sequence[str]) -> None:
    """The tool chooses the names in it, so it may write over whatever is there."""
    call.use("write", folder, option=option)
    if _holds_own_files(call, folder) and not call.exists(f"{folder}/CACHEDIR.TAG"):  # a tool's mark on its own folder
        call.touch(Kind.REPLACE, folder, Selection(only="files", hidden=False, among="unignored"), option)


def _cache(call: Call, folder: str, option: Sequence[str]) -> None:
    """The tool hides the whole folder from git."""
    call.use("write", folder, option=option)
    if _holds_own_files(call, folder):
        call.touch(Kind.WRITE, f"{folder}/.gitignore", option=option)


def _change_folder(call: Call, path: str, option: Sequence[str]) -> None:
    call.touch(Kind.LIST, path)
    call.cwd = call.absolute(call.host.without_tilde(path))


def _target(call: Call, target: str, option: Sequence[str]) -> None:
    """A file, folder, package or test name that a check tool works on."""
    path = re.sub(r"::.*|(:[0-9]+)+$|/\.\.\.$", "", target, flags=re.DOTALL) or "/"
    if is_known(path) and re.search(r"[*?{]", path) and not call.exists(path):  # the tool expands it
        if re.search(r"(^|[{,/])\.\.($|[},/])|[{,][/~]", path):
            call.unknown(f"takes the pattern {path}, which may lead anywhere")
        folder = os.path.dirname(re.split(r"[*?{]", path)[0]) or "."
        call.touch(Kind.LIST, folder)
        call.use("read", *_secrets_matched(call, folder, path))
    call.touch(Kind.READ, path, option=option)


def _secrets_matched(call: Call, folder: str, pattern: str) -> list[str]:
    name = os.path.basename(pattern)
    depth = None if "**" in pattern or re.search(r"[*?{].*/", pattern) else 1
    selection = Selection(
        plain_names([name]), only="files", hidden=bool(re.search(r"(^|[{,])\.", name)), max_depth=depth
    )
    roots = [root for root in call.places(folder) if call.area(root) == "project"]
    return [entry.path for root in roots for entry in walk(call.host, root, selection) if is_secret(entry.path)]


def _maybe_path(call: Call, word: str, option: Sequence[str]) -> None:
    call.guess_paths([word], [Kind.READ], always=True)


def _program(call: Call, program: str, option: Sequence[str]) -> None:
    spelling = f" through {option[-1]}" if option else ""
    call.does(Kind.UNKNOWN, f"runs another program{spelling}", option or (program,))


def _code(call: Call, path: str, option: Sequence[str]) -> None:
    if re.match(r"\s*(data|file|https?|npm|jsr):", path, re.IGNORECASE):  # JavaScript runtimes import these
        call.does(Kind.UNKNOWN, "loads code from a URL", option or (path,))
    call.touch(Kind.READ, path, option=option)
    if call.was_changed(path):
        call.file_text(path)


def _python_request(call: Call, request: str, option: Sequence[str]) -> None:
    """What is neither a version nor an environment, a tool runs to see whether it is Python."""
    name = call.known_name(request) if "/" in request else request
    if not _PYTHON_REQUEST.fullmatch(name):
        call.use("program", request, option=option)


def _git_setting(call: Call, setting: str, option: Sequence[str]) -> None:
    if not _HARMLESS_GIT_SETTING.fullmatch(setting):
        call.does(Kind.UNKNOWN, "overrides a git setting that may run a program", [setting])


ROLES: Mapping[str, Role] = {
    "text": _nothing,
    "secret": _nothing,
    "own": _nothing,
    "run": _nothing,
    "rest": _nothing,
    "read": _file(Kind.READ),
    "list": _file(Kind.LIST),
    "entry": _entry,
    "write": _file(Kind.WRITE),
    "edit": _file(Kind.READ, Kind.WRITE),
    "replace": _file(Kind.REPLACE),
    "delete": _file(Kind.DELETE, dash_is_stream=False),
    "tree": _file(Kind.READ, selection=Selection()),
    "output": _output,
    "cache": _cache,
    "folder": _change_folder,
    "target": _target,
    "maybe-path": _maybe_path,
    "code": _code,
    "program": _program,
    "python-request": _python_request,
    "git-setting": _git_setting,
}
