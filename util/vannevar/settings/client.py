"""Claude Code's own settings files, and its permission rules as it matches them."""

from __future__ import annotations

import json
import os
import re
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from vannevar.host import Host, is_within, read_bytes
from vannevar.host.locations import MANAGED_FOLDERS, config_folder
from vannevar.shell import globs

Scope = Literal["user", "project", "local", "managed"]
_RULE = re.compile(r"([^(]+)(?:\((.*)\))?", re.DOTALL)


class ClientFile(NamedTuple):
    scope: Scope
    path: str
    content: bytes
    document: dict[str, Any]
    problem: str = ""  # the client skips such a file

    def permissions(self, key: str) -> list[str]:
        """One list under "permissions": allow, ask, deny or additionalDirectories."""
        section = self.document.get("permissions")
        items = section.get(key) if isinstance(section, dict) else None
        return [item for item in items if isinstance(item, str)] if isinstance(items, list) else []


def client_files(host: Host, launched: str) -> list[ClientFile]:
    """Those that exist, from the weakest to the strongest."""
    paths: dict[str, Scope] = {f"{config_folder(host)}/settings.json": "user"}
    paths.setdefault(f"{launched}/.claude/settings.json", "project")
    paths[f"{launched}/.claude/settings.local.json"] = "local"
    paths.update({f"{folder}/managed-settings.json": "managed" for folder in MANAGED_FOLDERS})
    files = []
    for path, scope in paths.items():
        try:
            content = read_bytes(path)
            files.append(ClientFile(scope, path, content, _parse(content)))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except (OSError, ValueError, RecursionError) as error:
            files.append(ClientFile(scope, path, b"", {}, str(error)))
    return files


@lru_cache(maxsize=16)
def _parse(content: bytes) -> dict[str, Any]:
    document = json.loads(content)
    if not isinstance(document, dict):
        raise ValueError("it does not hold a JSON object")
    return document


class NativeRule(NamedTuple):
    tool: str
    body: str | None  # None where the rule covers the whole tool

    @classmethod
    def parse(cls, text: str) -> NativeRule:
        match = _RULE.fullmatch(text.strip())
        if not match:
            return cls("", None)
        return cls(match[1], None if match[2] in (None, "", "*") else re.sub(r"\\([()])", r"\1", match[2]))

    def covers_command(self, text: str) -> bool:
        """Whether a Bash rule matches the text of one simple command."""
        if self.body is None:
            return True
        text, body = text.strip(), self.body.strip()
        if "*" not in body:
            return text == body
        text, body = re.sub(r"[ \t]+", " ", text), re.sub(r"[ \t]+", " ", body)
        if body.endswith(":*"):
            return text == body[:-2] or text.startswith(body[:-2] + " ")
        if body.endswith(" *") and body.count("*") == 1 and text == body[:-2]:
            return True
        return bool(globs.matcher("*".join(map(globs.escape, body.split("*")))).fullmatch(text))

    def covers_path(self, path: str, home: str, launched: str, base: str) -> bool:
        """Whether a Read or Edit rule matches, as a .gitignore line would. `base` is what a single `/` stands for."""
        if self.body is None:
            return True
        anchors = {"//": "/", "~/": home, "./": launched, "/": base}
        prefix = next((prefix for prefix in anchors if self.body.startswith(prefix)), "")
        root, pattern = anchors.get(prefix, launched), self.body[len(prefix) :].rstrip("/")
        if not is_within(path, root):
            return False
        components = pattern.split("/") if prefix or "/" in pattern else ["**", pattern]
        return _starts_with(os.path.relpath(path, root).split("/"), components)


def _starts_with(names: list[str], components: list[str]) -> bool:
    positions = {0}
    for component in components:
        if component == "**":
            positions = set(range(min(positions, default=len(names) + 1), len(names) + 1))
        else:
            positions = {
                at + 1 for at in positions if at < len(names) and globs.matcher(component).fullmatch(names[at])
            }
    return bool(positions)
