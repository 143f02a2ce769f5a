"""How the readers of manifests reach the disk, and how they report what they cannot follow."""

from __future__ import annotations

import os
import re

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.tasks import manifest_text
from vannevar.commands.manifests.documents import Table, Unparsable, parse
from vannevar.commands.manifests.readings import HIDDEN, UNEXPANDED
from vannevar.host.secrets import is_secret
from vannevar.model.effects import Effect, Kind
from vannevar.shell.state import inherited
from vannevar.shell.values import SECRET, is_known, shown

_ENV_FILE_NAME = re.compile(r"""(?m)^[\s{]*(?:export\s+)?["']?([A-Za-z_]\w*)["']?\s*[:?+]*[=:]""")
_SECRET_NAME = re.compile(r"(\w+_)?(TOKEN|SECRET|PASSWORD|PASSWD|(API|ACCESS|SECRET|PRIVATE)_?KEY)")
_PRINTING = re.compile(r"\b(?:echo|printf)\b[^;&|\n]*|<<.*|\b(?:set|bash|sh) +-\w*x.*", re.DOTALL)
_SHELL_VARIABLE = re.compile(r"\$\{?(\w+)")


def read_document(call: Call, path: str | None, language: str, task: str = "") -> Table:
    """The manifest that defines `task`. It is empty if there is none, or, with the cause recorded, if it is broken."""
    return Sources(call, task).document(path, language)


class Sources:
    """The files that one run of a task runner reads."""

    def __init__(self, call: Call, task: str = "") -> None:
        self.call = call
        self._task = task
        self._secret_names: set[str] = set()  # the variables that env files have set

    def unfollowed(self, detail: str) -> None:
        """What was passed over may hold any command, so not even a check's name excuses it."""
        self.call.record(Effect(Kind.UNKNOWN, self.call.origin, shown(detail), inexcusable=True))

    def unparsable(self, path: str, error: Unparsable) -> None:
        self.unfollowed(f"depends on {os.path.basename(path)}, which cannot be parsed: {error}")

    def text(self, path: str | None) -> str | None:
        """None where there is no such file, or, with the cause recorded, where it cannot be looked into."""
        if path is None:
            return None
        if not is_known(path) or "://" in path:
            self.unfollowed(f"takes tasks from {path}, which cannot be read beforehand")
            return None
        if self.is_secret(path):
            self.unfollowed(f"takes tasks from the secret file {path}")
        return manifest_text(self.call, self.call.absolute(path), self._task)

    def document(self, path: str | None, language: str) -> Table:
        try:
            return parse(self.text(path) or "", language)
        except Unparsable as error:
            self.unparsable(path or "", error)
            return {}

    def is_there(self, path: str) -> bool:
        """Whether it exists, or an earlier part of the command may have made it."""
        return self.call.exists(path) or self.call.was_changed(path)

    def located(self, folder: str, path: str) -> str:
        """Where a path that a manifest in `folder` names lies."""
        if "://" in path or not is_known(path[:1]):
            return path
        return os.path.join(folder, self.call.host.without_tilde(path))

    def matches(self, pattern: str) -> list[str] | None:
        """The paths that a glob matches; None where they are not known, or not ours to list."""
        folder = next(iter(self.call.places(".")), None)
        if folder is None or not is_known(pattern):
            return None
        found = self.call.overlay.glob(self.located("", pattern), folder)
        is_ours = all(self.call.area(os.path.normpath(os.path.join(folder, path))) != "other" for path in found)
        return found if is_ours or found == [pattern] else None

    def is_secret(self, path: str) -> bool:
        return self.call.exists(path) and any(map(is_secret, (self.call.absolute(path), *self.call.places(path))))

    def load_env_file(self, path: str) -> list[str]:
        """The names that a secret env file sets. Its values are never kept."""
        if not is_known(path):  # such as .env.{{.STAGE}}
            pattern = os.path.join(os.path.dirname(path) if is_known(os.path.dirname(path)) else "", ".env*")
            return [name for match in self.matches(pattern) or () for name in self.load_env_file(match)]
        places = self.call.places(path) if self.is_secret(path) and not self.call.is_folder(path) else []
        texts = [(self.call.host.text(place) or "").removeprefix("\ufeff") for place in places]
        names = [name for text in texts for name in _ENV_FILE_NAME.findall(text)]
        self._secret_names.update(name for name in names if inherited(name) == ((SECRET,),))
        return names

    def variable(self, name: str) -> str:
        """What stands for a variable of the environment."""
        return HIDDEN if name in self._secret_names or _SECRET_NAME.fullmatch(name) else UNEXPANDED

    def check_printing(self, body: str, is_echoed: bool) -> None:
        """Record that a secret is shown, by the body or by a runner that echoes it with its values filled in."""
        if HIDDEN not in body and not self._secret_names:
            return
        printed = "\n".join(_PRINTING.findall(body))
        is_named = not self._secret_names.isdisjoint(_SHELL_VARIABLE.findall(printed))
        if is_named or HIDDEN in (body if is_echoed else printed):
            self._prints_a_secret()

    def check_printing_all(self) -> None:
        """Record that the runner shows every variable that it has loaded."""
        if self._secret_names:
            self._prints_a_secret()

    def _prints_a_secret(self) -> None:
        detail = "prints a secret that it takes from an env file or the environment"
        safer = "have the recipe pass the secret as a shell variable, which is not echoed, and print none"
        self.call.record(Effect(Kind.SECRET_READ, self.call.origin, detail, safer=safer))
