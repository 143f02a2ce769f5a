"""The place to offer: the root of a checkout or of a tool's data, and never a folder that holds everyone's."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from itertools import takewhile

from vannevar.host import is_within
from vannevar.host.git import find_repository
from vannevar.model.effects import Kind
from vannevar.model.rules import Rule
from vannevar.model.verdict import Fix
from vannevar.policy.advice.words import is_one_off
from vannevar.policy.paths import READS
from vannevar.policy.places import Places
from vannevar.policy.ruling import Ruling

# Folders that are never offered whole: each entry in them belongs to another tool or subject, or holds credentials.
_SHARED = re.compile(
    r"""~ | ~/(\.config|\.cache|\.local(/(share|state|lib))?|\.var(/app)?|snap)
      | ~/Library(/(Application\ Support|Caches|Logs|Preferences|Containers|Group\ Containers|Developer))?
      | ~/Library/(Mobile\ Documents|CloudStorage)(/[^/]+)? | ~/(Desktop|Documents|Downloads|Dropbox|OneDrive)
      | ~/\.(claude[\w-]*|codex|cursor|gemini|copilot|cargo|gradle|nuget|bundle|terraform\.d) | ~/\.config/(git|gh)
      | / | /(home|Users|root|mnt|media|Volumes|srv|opt|usr(/local)?|dev|proc|sys|run|Library|Applications)
      | /(home|Users|mnt|media|Volumes)/[^/]+ | /mnt/./Users(/[^/]+)? | /proc/[^/]+
      | (/private)?(/etc|/var(/(lib|log|run|folders(/[^/]+){0,2}))?)? | /opt/homebrew(/(etc|var))?
    """,
    re.VERBOSE,
)
# Folders that hold checkouts, or one tool's packages.
_HOLDS_PROJECTS = re.compile(
    r""".*/(code|dev|develop(er|ment)|git(hub|lab)?|projects?|repos(itories)?|src|sources?|work|workspaces?|worktrees|wt)
      | ~/go | .*/src/[\w-]+\.\w+(/[^/]+)? | (/usr(/local)?|/opt/homebrew)/(lib|share|opt|Cellar)
    """,
    re.VERBOSE | re.IGNORECASE,
)
# In these, one entry holds settings or hooks and the next only prose, so each is offered by itself.
_MIXED_DOT_FOLDERS = frozenset(
    ".claude .codex .cursor .gemini .opencode .github .gitlab .vscode .idea .husky .devcontainer .config".split()
)
_MAY_HOLD_KEYS = re.compile(r"\.?(docker|keys|certs|secrets?|credentials|tokens|passwords|vault)", re.IGNORECASE)
_MAY_BE_A_LOGIN = re.compile(
    r"(.*[._-])?(auth|tokens?|creds|credentials?|session|cookies|api[_-]?key)(\.\w+)?|state\.json|dump\.pm2",
    re.IGNORECASE,
)
_CANNOT_BE_WRITTEN = re.compile(r"[*$]|^\s|\s$")


def place_for(ruling: Ruling, places: Places) -> Fix | None:
    path, place = ruling.path, ruling.place
    if not path or not place or ruling.rule is Rule.WHOLE_PLACE or is_within(places.home, path):
        return None
    is_read = ruling.kind in READS or ruling.kind is Kind.STAGE
    if ruling.rule is Rule.DOTFILE:
        root: str | None = _dot_entry(path, place.root)
    elif places.project and is_within(path, places.project):
        root = path  # the user's own settings closed it
    else:
        root = _checkout(path, places) or (_owners_folder(path, places) if is_read else path)
    if not root or (places.project and is_within(places.project, root)):
        return None
    entry = places.shown(root)
    if _SHARED.fullmatch(entry) or not all(map(_may_be_written, entry.split("/"))):
        return None
    return Fix("readOnlyPaths" if is_read else "additionalPaths", entry)


def _may_be_written(name: str) -> bool:
    return name.isprintable() and not _CANNOT_BE_WRITTEN.search(name) and not is_one_off(name)


def _dot_entry(path: str, project: str) -> str:
    names = path[len(project) + 1 :].split("/")
    depth = next(depth for depth, name in enumerate(names, 1) if name.startswith("."))
    if names[depth - 1] in _MIXED_DOT_FOLDERS:
        depth += 1
    if names[depth - 1 : depth] in (["hooks"], ["workflows"], ["actions"]):  # a new file there runs by itself
        depth = len(names)
    return "/".join((project, *names[:depth]))


def _checkout(path: str, places: Places) -> str | None:
    repository = find_repository(places.host, path if places.host.is_folder(path) else os.path.dirname(path))
    if not repository or is_within(places.home, repository.root) or _SHARED.fullmatch(places.shown(repository.root)):
        return None
    return repository.root if all(map(_may_be_written, repository.root.split("/"))) else None


def _owners_folder(path: str, places: Places) -> str | None:
    """The outermost folder on the way that belongs to one project or one tool; failing that, the path itself."""
    start = places.home if is_within(path, places.home) else ""
    names = path[len(start) + 1 :].split("/")
    if any(map(_MAY_HOLD_KEYS.fullmatch, names)):
        return path
    steps = _steps(start, list(takewhile(_may_be_written, names)))
    owned = [step for step in steps if not _SHARED.fullmatch(places.shown(step))]
    roots = (step for step in owned if not _holds_projects(step, places) and not _holds_a_login(step, places))
    return next(roots, path)


def _holds_a_login(folder: str, places: Places) -> bool:
    """A tool keeps its token at the top of its own folder, under a name that no list of secrets can know."""
    if not places.shown(folder).startswith(("~/.", "~/Library/")):
        return False
    return any(map(_MAY_BE_A_LOGIN.fullmatch, places.host.names(folder)))


def _holds_projects(folder: str, places: Places) -> bool:
    shown = places.shown(folder)
    holds_this_one = places.project is not None and is_within(places.project, folder)
    return holds_this_one or ("/." not in shown and bool(_HOLDS_PROJECTS.fullmatch(shown)))


def _steps(start: str, names: Sequence[str]) -> list[str]:
    return ["/".join((start, *names[:count])) for count in range(1, len(names) + 1)]
