"""The commands of a tox environment, as far as its settings spell them out."""

from __future__ import annotations

import configparser
import os
import re
import shlex
from collections.abc import Iterator

from vannevar.commands.engine.tasks import inside
from vannevar.commands.manifests.documents import Table, Unparsable, items, strings, table
from vannevar.commands.manifests.sources import Sources

_FILES = ("tox.ini", "setup.cfg", "pyproject.toml", "tox.toml")
_KEYS = ("commands_pre", "commands", "commands_post")
_LINE = re.compile(r"(?:(?P<factors>[\w.,!-]+): +)?(?:[-!] *)?(?P<command>.*)")
_FILLS_ITS_ENVIRONMENT = re.compile(r"(python\S* (-\w+ )*|uv )?pip install |(poetry|pdm|uv) (install|sync)")


def commands(sources: Sources, given: str | None, name: str) -> Iterator[str]:
    """`given` is the file or folder of `--conf`. Without a name, those of the environments that run by default."""
    call = sources.call
    if given and not call.is_folder(given):
        paths = [call.absolute(given)]
    else:
        with inside(call, given or ""):
            paths = [path for path in map(call.nearest, _FILES) if path]
    for path in paths:  # tox takes only one of them, but the others seldom hold commands for it
        root = os.path.dirname(path)
        if not path.endswith(".toml"):
            yield from _from_ini(sources, path, sources.text(path) or "", name)
            continue
        document = sources.document(path, "toml")
        settings = table(document, "tool", "tox") if path.endswith("pyproject.toml") else document
        yield from _from_ini(sources, path, "".join(strings(settings.get("legacy_tox_ini"))), name)
        yield from _from_toml(settings, root, name)


def _from_toml(document: Table, root: str, name: str) -> Iterator[str]:
    for environment in [name] if name else strings(document.get("env_list")) or ["py"]:
        settings = {**table(document, "env_run_base"), **table(document, "env", environment)}
        folder = _filled(str(settings.get("change_dir", ".")), root)
        for command in (command for key in _KEYS for command in items(settings.get(key))):
            # A table among the words stands for the user's arguments, and holds their default.
            given = [word for part in items(command) for word in strings(table(part).get("default", part))]
            words = [_filled(word, root) for word in given if word not in ("-", "!")]
            if "{" not in folder and (words := _words(shlex.join(words), environment)):
                yield _in_folder(root, folder, words)


def _in_folder(root: str, folder: str, words: list[str]) -> str:
    return f"cd {shlex.quote(os.path.join(root, folder))} && {shlex.join(words)}"


def _from_ini(sources: Sources, path: str, text: str, name: str) -> Iterator[str]:
    ini = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        ini.read_string(text)
    except configparser.Error:
        sources.unparsable(path, Unparsable("it is no INI file"))
        return
    root = os.path.dirname(path)
    core = "tox:tox" if path.endswith("setup.cfg") else "tox"
    listed = ini.get(core, "env_list", fallback=ini.get(core, "envlist", fallback=""))
    for environment in [name] if name else re.findall(r"[\w.-]+", listed) or ["py"]:
        sections = (section for section in ("testenv", f"testenv:{environment}") if ini.has_section(section))
        settings = {key: value for section in sections for key, value in ini.items(section)}
        folder = _filled(settings.get("change_dir", settings.get("changedir", ".")), root)
        lines = "\n".join(settings.get(key, "") for key in _KEYS).replace("\\\n", " ").splitlines()
        for line in lines if "{" not in folder else ():
            if words := _words(_filled(line, root), environment):
                yield _in_folder(root, folder, words)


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
