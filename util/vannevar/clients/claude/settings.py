"""Claude Code's own settings files, and its permission rules as it matches them."""

from __future__ import annotations

import json
import os
import re
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from vannevar.host import Host, is_within, read_bytes
from vannevar.host.locations import config_folder
from vannevar.shell import globs

MANAGED_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
Scope = Literal["user", "project", "local", "managed"]
_RULE = re.compile(r"([^(]+)(?:\((.*)\))?", re.DOTALL)
_STAR = re.compile(r"(?<!\\)\*")
_BLANKS = re.compile(r"[ \t]+")


class ClientFile(NamedTuple):
    scope: Scope
    path: str
    content: bytes
    document: dict[str, Any]
    problem: str = ""  # the client skips such a file

    @property
    def base(self) -> str:
        """What a single leading `/` stands for in this file's path rules."""
        folder = os.path.dirname(self.path)
        return folder if self.scope == "user" else folder.removesuffix("/.claude")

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
    return [file for path, scope in paths.items() if not host.is_absent(path) and (file := client_file(scope, path))]


def client_file(scope: Scope, path: str) -> ClientFile | None:
    try:
        content = read_bytes(path)
        return ClientFile(scope, path, content, _parse(content))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, RecursionError) as error:
        return ClientFile(scope, path, b"", {}, str(error))


@lru_cache(maxsize=16)
def _parse(content: bytes) -> dict[str, Any]:
    document = json.loads(content if content.strip() else "{}")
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
        return cls(match[1], None if match[2] in (None, "*") else re.sub(r"\\([()])", r"\1", match[2]))

    @property
    def is_exact(self) -> bool:
        """Whether a Bash rule stands for one text only."""
        return self.body is not None and not _STAR.search(self.body)

    def shapes(self) -> tuple[tuple[str, ...], ...]:
        """What a Bash rule matches: each shape is the literal stretches of a text, with anything between them."""
        return _shapes(self)

    def covers_command(self, text: str) -> bool:
        """Whether a Bash rule matches the text of one simple command."""
        if self.is_exact:
            return text.strip() == self.body
        text = _BLANKS.sub(" ", text.strip())
        return any(text.startswith(shape[0]) and fits(shape, text) for shape in self.shapes())

    def covers_path(self, path: str, home: str, launched: str, base: str) -> bool:
        """Whether a Read or Edit rule matches, as a .gitignore line would. `base` is what a single `/` stands for."""
        if self.body is None:
            return True
        if not self.body:
            return False
        anchors = {"//": "/", "~/": home, "./": launched, "/": base}
        prefix = next((prefix for prefix in anchors if self.body.startswith(prefix)), "")
        root, pattern = anchors.get(prefix, launched), self.body[len(prefix) :].rstrip("/")
        if not is_within(path, root):
            return False
        components = pattern.split("/") if prefix not in ("", "./") or "/" in pattern else ["**", pattern]
        return _starts_with(os.path.relpath(path, root).split("/"), components)


@lru_cache(maxsize=8192)
def _shapes(rule: NativeRule) -> tuple[tuple[str, ...], ...]:
    if rule.body is None:
        return (("", ""),)
    if rule.is_exact:
        return ((rule.body,),)
    body = _BLANKS.sub(" ", rule.body.strip())
    if body.endswith(":*"):
        return (body[:-2],), (body[:-2] + " ", "")
    stretches = tuple(stretch.replace("\\*", "*") for stretch in _STAR.split(body))
    return ((stretches[0][:-1],), stretches) if len(stretches) == 2 and body.endswith(" *") else (stretches,)


def fits(shape: tuple[str, ...], text: str) -> bool:
    return bool(globs.matcher("*".join(map(globs.escape, shape))).fullmatch(text))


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
