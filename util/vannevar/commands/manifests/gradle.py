"""The commands and prerequisites that Gradle's tasks spell out, in Groovy or Kotlin. Blocks are told by indentation."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from vannevar.commands.manifests.recipes import Recipe

# What the Java plug-in makes its own tasks depend on.
_LIFECYCLE = {
    "build": ("assemble", "check"),
    "assemble": ("jar",),
    "check": ("test",),
    "jar": ("classes",),
    "test": ("classes", "testClasses"),
    "classes": ("compileJava", "compileKotlin", "processResources"),
}
_NAMED = r"""tasks\.(?:register|create|named|getByName) (?:<[\w.]+>)? [ (]+ ["']([\w-]+)["']"""
_BY_NAME = rf"(?:tasks\.)? ({'|'.join([*_LIFECYCLE, *_LIFECYCLE['classes'], 'clean'])}) \b"
_HEADING = re.compile(
    rf"""{_NAMED} | task [ (]+ ["']? ([\w-]+) | val\ (\w+)\ by\ tasks\. | {_BY_NAME} | tasks\.(\w+) \ ? [{{.]""",
    re.VERBOSE,
)
_NEEDS = re.compile(r"\b(?:dependsOn|finalizedBy)\b[ :=(\[]*([^{};]*)")
_STRING = r"""(?:"[^"\\$]*"|'[^'\\]*')"""  # without interpolation
_STRINGS = rf"{_STRING}(?:, *{_STRING})*"
_COMMAND_LINE = re.compile(rf"\bcommandLine[ =(\[]+(?:listOf\()?({_STRINGS})")
_EXECUTED = re.compile(rf"({_STRINGS})\]?\.execute\(")
_DELETED = re.compile(rf"\bdelete[ (]+(?:files?\()?({_STRINGS})(?= *(?:$|[)}};]))")
_EXECUTABLE = re.compile(rf"\bexecutable[ =(]+({_STRING})[\s);]*(?:args[ =(\[]+(?:listOf\()?({_STRINGS}))?")


def recipes(text: str, folder: str) -> dict[str, Recipe]:
    lines: dict[str, list[str]] = {name: [] for name in _LIFECYCLE}
    for name, line in _task_lines(text):
        lines.setdefault(name, []).append(line)
    blocks = {name: "\n".join(own) for name, own in lines.items()}
    return {
        name: Recipe(tuple(_commands(block)), (*_LIFECYCLE.get(name, ()), *_needs(block)), folder)
        for name, block in blocks.items()
    }


def _task_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line of a task, with the task's name."""
    name, depth = "", 0
    for line in re.sub(r"(?ms)^\s*/\*.*?\*/", "", text).splitlines():
        code = line.strip()
        if not code or code.startswith("//"):
            continue
        indentation = len(line) - len(line.lstrip())
        if not name or indentation <= depth:
            heading = _HEADING.match(code)
            name, depth = next(filter(None, heading.groups())) if heading else "", indentation
        if name:
            yield name, code


def _needs(block: str) -> list[str]:
    listed = (found for line in block.splitlines() for found in _NEEDS.findall(line))
    names = (name for text in listed for name in re.findall(r"(?<![\w-])[a-z][\w-]*(?![\w:.(-])", text))
    return [name for name in names if name != "installDist"]  # despite its name, it only fills the build folder


def _commands(block: str) -> Iterator[str]:
    for words in map(_texts, _COMMAND_LINE.findall(block)):
        yield shlex.join(words)
    for program, arguments in _EXECUTABLE.findall(block):
        yield shlex.join(_texts(f"{program},{arguments}"))
    for words in map(_texts, _EXECUTED.findall(block)):
        yield shlex.join(words if len(words) > 1 else words[0].split())
    for line in block.splitlines():
        for paths in map(_texts, _DELETED.findall(line)):
            yield shlex.join(["rm", "-rf", *paths])


def _texts(strings: str) -> list[str]:
    return [text[1:-1] for text in re.findall(_STRING, strings)]
