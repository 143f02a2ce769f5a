"""Handlers that linters, formatters and package managers of any language share."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from typing import Literal

from vannevar.commands import catalog
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import Handler
from vannevar.host.trees import DEPENDENCY_FOLDERS
from vannevar.model.effects import Effect, Kind, Search, Selection
from vannevar.shell.values import is_known

SCRIPT_ENDINGS = r"[cm]?[jt]sx?|vue|svelte|astro|mdx?|html"
_DOTTED_ALTERNATIVE = re.compile(r"(^|/)[@+]?[{(]([^})]*[,|])?\.")
_BEYOND_THE_PROJECT = (("-g", "--global"), ("--location",), ("--user",), ("--system",), ("--break-system-packages",))


def rewrite(call: Call, targets: Sequence[str]) -> None:
    """A tool changes these files, folders or patterns in place; without any, the working directory."""
    for target in targets or ["."]:
        if _DOTTED_ALTERNATIVE.search(target):
            call.unknown(f"rewrites what matches {target}, which takes in dotfiles")
        if re.search(r"[*?{]", target) and not call.exists(target):  # the tool expands it
            call.use("write", target)
            target = os.path.dirname(re.split(r"[*?{]", target)[0]) or "."
        if target != "-" or call.exists(target):
            call.record(Effect(Kind.WRITE, call.origin, sweeps=True), target)


def widens(
    call: Call,
    names: Sequence[str] = (),
    rewrites: bool = False,
    hidden: bool = True,
    patterns: bool = True,
    targets: Sequence[str] = (),
) -> None:
    """A tool takes more than source files from its folders, and shows their text.

    `names` are the globs for those files; none means any file. Without `patterns`, only named folders count.
    The `targets` are its operands, unless they are given.
    """
    selection = Selection(
        tuple(names), only="files", hidden=hidden, links="open", excluded_folders=(".git", *DEPENDENCY_FOLDERS)
    )
    for target in targets or call.operands or ["."]:
        folder = target if call.exists(target) else os.path.dirname(re.split(r"[*?{]", target)[0]) or "."
        if call.is_folder(folder) and (patterns or folder == target):
            call.touch(Kind.READ, folder, selection)
            if rewrites:
                call.touch(Kind.WRITE, folder, selection)


def widens_to_endings(
    call: Call, endings: Iterable[str], usual: str, rewrites: bool = False, targets: Sequence[str] = ()
) -> None:
    """A tool is told the endings of the files to take. `usual` is a regular expression for those of its sources."""
    if others := [f"*{ending}" for ending in endings if not re.fullmatch(rf"(.*\.)?({usual})", ending)]:
        widens(call, others, rewrites, targets=targets)


def takes_endings(option: str, usual: str) -> Handler:
    """For a tool that only reads the files whose endings this option lists."""
    return lambda call: widens_to_endings(call, split_values(call, option), usual)


def show_patches(call: Call, names: str, among: Literal["all", "unignored"]) -> None:
    """A formatter of data files prints a patch of a secret as of any other. `names` are the globs for its files."""
    selection = Selection(tuple(names.split()), only="files", among=among, containing=Search(("",), "fixed"))
    for folder in filter(call.is_folder, call.operands or ["."]):
        call.touch(Kind.READ, folder, selection)


def shows_changes(options: Sequence[str], names: str, among: Literal["all", "unignored"] = "all") -> Handler:
    """For a formatter that prints patches when one of these options is given."""
    return lambda call: show_patches(call, names, among) if call.has(*options) else None


def split_values(call: Call, option: str) -> list[str]:
    """The items that an option was given, in lists with commas."""
    return [item.strip() for value in call.values(option) for item in value.split(",")]


def fixes(*options: str) -> Handler:
    """For a linter, which rewrites its operands when one of these options is given."""
    return lambda call: rewrite(call, call.operands) if call.has(*options) else None


def formats(*unless: str) -> Handler:
    """For a formatter, which rewrites its operands unless one of these options is given."""
    return lambda call: None if call.has(*unless) else rewrite(call, call.operands)


def plain_settings(call: Call, option: str, names: str) -> None:
    """An option that overrides any setting is followed only for those whose name matches `names`."""
    for setting in call.values(option):
        if not is_known(setting) or "\n" in setting or not re.match(rf"({names}) *(=|$)", setting):
            call.does(Kind.UNKNOWN, f"overrides a setting through {option}", (option,))


def run_tool(call: Call, argv: Sequence[str]) -> None:
    """Judge what a launcher such as `uv run` starts. A pattern for the launcher covers the project's own programs."""
    if argv:
        call.output = call.run(argv, routine=not catalog.describe(argv[0]) or argv[0] in ("python", "node", "tsx"))


def use_local_packages(call: Call) -> None:
    """A package manager takes a package by its name, or from a path."""
    for package in call.operands:
        if path := re.fullmatch(r"(?:file:(?://)?|link:)?([/~].*|\.\.?(?:/.*)?)", package, re.DOTALL):
            call.use("read", path[1])


def installs(call: Call) -> None:
    """A pattern for an install covers the project's packages, and the whole machine's only by spelling the option."""
    use_local_packages(call)
    for option in _BEYOND_THE_PROJECT:
        if call.has(*option) and call.effect is Kind.INSTALL:
            detail = f"changes packages outside the project through {option[-1]}"
            call.record(Effect(Kind.INSTALL, call.origin, detail, option=option, must_be_spelled=True))
