"""The commands of a tox environment, as far as tox.ini spells them out."""

from __future__ import annotations

import configparser
import os
import re
import shlex
from collections.abc import Iterator

from vannevar.commands.manifests.documents import Unparsable
from vannevar.commands.manifests.sources import Sources

_KEYS = ("commands_pre", "commands", "commands_post")
_LINE = re.compile(r"(?:(?P<factors>[\w.,!-]+): +)?(?:[-!] *)?(?P<command>.*)")
_FILLS_ITS_ENVIRONMENT = re.compile(r"(python\S* (-\w+ )*|uv )?pip install |(poetry|pdm|uv) (install|sync)")


def commands(sources: Sources, path: str | None, name: str) -> Iterator[str]:
    """Without a name, those of the environments that run by default."""
    ini = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        ini.read_string(sources.text(path) or "")
    except configparser.Error:
        sources.unparsable(path or "", Unparsable("it is no INI file"))
        return
    root = os.path.dirname(path or "")
    listed = ini.get("tox", "env_list", fallback=ini.get("tox", "envlist", fallback=""))
    for environment in [name] if name else re.findall(r"[\w.-]+", listed) or ["py"]:
        sections = (section for section in ("testenv", f"testenv:{environment}") if ini.has_section(section))
        settings = {key: value for section in sections for key, value in ini.items(section)}
        folder = _filled(settings.get("change_dir", settings.get("changedir", ".")), root)
        lines = "\n".join(settings.get(key, "") for key in _KEYS).replace("\\\n", " ").splitlines()
        for line in lines if "{" not in folder else ():
            if words := _words(_filled(line, root), environment):
                yield f"cd {shlex.quote(os.path.join(root, folder))} && {shlex.join(words)}"


def _filled(text: str, root: str) -> str:
    text = re.sub(r"\{(toxinidir|tox_root)\}", lambda _: root, text.strip())
    return re.sub(r"\{posargs(?::([^{}]*))?\}", lambda match: match[1] or "", text)


def _words(line: str, environment: str) -> list[str]:
    """None for a line that is meant for other environments, or that holds a value of tox's own."""
    parts = _LINE.fullmatch(line)
    if not parts or "{" in line or _FILLS_ITS_ENVIRONMENT.match(parts["command"]):
        return []
    if parts["factors"] and set(re.split("[,-]", parts["factors"])).isdisjoint(environment.split("-")):
        return []
    try:
        return shlex.split(parts["command"], comments=True)
    except ValueError:  # tox fails on it too
        return []
