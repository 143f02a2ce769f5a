"""Reads a justfile, with its imports and modules, far enough to say what its recipes run."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vannevar.commands.manifests.documents import Unparsable
from vannevar.commands.manifests.just_expressions import TOKEN, Evaluator, is_string, text_of, tokens_of
from vannevar.commands.manifests.readings import UNEXPANDED, Readings, joined
from vannevar.commands.manifests.recipes import Recipe, TaskCalls, as_shell
from vannevar.commands.manifests.sources import Sources
from vannevar.model import limits
from vannevar.shell.values import is_known

FILE_NAMES = ("justfile", "Justfile", "JUSTFILE", ".justfile")

_INDENTED = re.compile(r"(?:[ \t][^\n]*(?:\n|\Z)|\n)*")
_INTERPOLATION = re.compile(r"""\{\{\{\{|\{\{((?:'[^']*'|"(?:\\.|[^"\\])*"|[^'"])*?)\}\}""", re.DOTALL)
_HARMLESS_ATTRIBUTES = frozenset("private no-exit-message linux macos unix windows default group doc".split())
_HARMLESS_SETTING = re.compile(r"quiet|windows-\w+")


class _Entry(NamedTuple):
    parameters: list[str]  # as tokens
    needs: list[str]
    body: str
    attributes: dict[str, list[str]]
    is_quiet: bool


class Justfile:
    def __init__(self, sources: Sources, path: str | None, is_echoed: bool | None, depth: int = 0) -> None:
        """`is_echoed` is what the command line says about showing each line, if anything."""
        limits.check(depth, limits.NESTING, "levels of a justfile's modules")
        self.default = ""
        self.calls_shell = False  # `shell()` runs even in a dry run
        self._sources = sources
        self._path = sources.call.absolute(path or "justfile")
        self._is_echoed = is_echoed
        self._depth = depth
        self._is_whole = True  # nothing was passed over that could change what a recipe runs
        self._files: set[str] = set()
        self._settings: dict[str, list[str]] = {}
        self._assignments: dict[str, list[str]] = {}
        self._values: dict[str, Readings] = {}
        self._commands: list[str] = []  # in backticks or `shell()`, which run whatever the recipe
        self._aliases: dict[str, str] = {}
        self._entries: dict[str, list[_Entry]] = {}  # a recipe may be given once for each platform
        self._modules: dict[str, Justfile] = {}
        self._calls: TaskCalls[list[Readings]] = TaskCalls()
        try:
            if path:
                self._read(self._path)
            self._load_env_file()
            values = [reading for name in self._assignments for reading in self._variable(name)]
            self._is_whole &= all(map(is_known, values))
        except Unparsable as error:
            sources.unparsable(self._path, error)

    def _read(self, path: str) -> None:
        if os.path.normpath(path) in self._files:
            return
        self._files.add(os.path.normpath(path))
        self._sources.call.step()
        attributes: dict[str, list[str]] = {}
        for tokens, body in _statements(self._sources.text(path) or ""):
            self.calls_shell |= "shell (" in " ".join(tokens) or bool(re.search(r"shell\s*\(", body))
            if tokens[0] == "[":
                tokens = _take_attributes(tokens, attributes)
            if tokens:
                self._statement(tokens, body, attributes, path)
                attributes = {}

    def _statement(self, tokens: list[str], body: str, attributes: dict[str, list[str]], path: str) -> None:
        first, *rest = tokens
        folder = os.path.dirname(path)
        self._is_whole &= _HARMLESS_ATTRIBUTES.issuperset(attributes) and "$" not in tokens
        if first == "alias" and rest[1:2] == [":="]:
            self._aliases[rest[0]] = rest[-1]
        elif first == "set" and rest and rest[1:2] in ([], [":="]) and ":" not in rest:
            self._settings[rest[0]] = [text_of(token) if is_string(token) else token for token in rest[2:]]
            self._is_whole &= bool(_HARMLESS_SETTING.fullmatch(rest[0]))
        elif rest[:1] == ["("] and ":=" in rest:
            self._assignments[f"{first}()"] = rest[rest.index(":=") + 1 :]
        elif ":=" in tokens[1:3]:
            at = tokens.index(":=")
            self._assignments[tokens[at - 1]] = tokens[at + 1 :]
            self._is_whole &= at == 1
        elif ":" in tokens:
            name, *header = rest if first == "@" else tokens
            at = header.index(":")
            entry = _Entry(header[:at], header[at + 1 :], textwrap.dedent(body).strip(), attributes, first == "@")
            self._entries.setdefault(name, []).append(entry)
            if "default" in attributes or (not self.default and path == self._path):
                self.default = name
        elif first == "import" and is_string(tokens[-1]):
            self._read(self._sources.located(folder, text_of(tokens[-1])))
        elif first == "mod" and rest:
            self._add_module([token for token in rest if token != "?"], folder)
        elif first == "unexport":
            self._is_whole = False
        else:
            raise Unparsable(f"a line that starts with {first[:20]} is not understood")

    def _add_module(self, tokens: list[str], folder: str) -> None:
        name = tokens[0]
        place = self._sources.located(folder, text_of(tokens[1]) if tokens[1:] else name)
        paths = [f"{place}.just", *(f"{place}/{file}" for file in ("mod.just", *FILE_NAMES))]
        path = next(filter(self._sources.is_there, paths), None if self._sources.call.is_folder(place) else place)
        self._modules[name] = module = Justfile(self._sources, path, self._is_echoed, self._depth + 1)
        self.calls_shell |= module.calls_shell

    def _is_set(self, setting: str) -> bool:
        return self._settings.get(setting, ["false"]) != ["false"]

    def _load_env_file(self) -> None:
        self._commands += self._settings.get("dotenv-command", ())
        if any(self._is_set(setting) for setting in self._settings if setting.startswith("dotenv-")):
            name = "".join(self._settings.get("dotenv-path") or self._settings.get("dotenv-filename") or ".env")
            beside = self._sources.located(os.path.dirname(self._path), name)
            above = None if self._sources.is_there(beside) else self._sources.call.nearest(name)
            self._sources.load_env_file(above or beside)

    def _evaluator(self, parameters: dict[str, Readings], commands: list[str]) -> Evaluator:
        places = {"just_executable": "just", "invocation_dir": self._sources.call.context.cwd}
        if not self._depth:
            places |= {"justfile": self._path, "justfile_dir": os.path.dirname(self._path)}
        return Evaluator(self._sources, places, lambda name: parameters.get(name) or self._variable(name), commands)

    def _variable(self, name: str) -> Readings:
        if name not in self._values:
            self._values[name] = (UNEXPANDED,)  # while it is worked out, and for a constant of just's
            if name in self._assignments:
                self._values[name] = self._evaluator({}, self._commands).expression(list(self._assignments[name]))
                limits.check(sum(map(len, self._values[name])), limits.VALUE_CHARACTERS, "characters in a value")
        return self._values[name]

    def take_call(self, words: list[str]) -> tuple[str, list[str]]:
        """Take a recipe's name and its arguments off the front of a command line."""
        written = words.pop(0) if words else self.default or "default"
        first, *inner = self._aliases.get(written, written).split("::")
        if first in self._modules:
            words[:0] = inner
            name, arguments = self._modules[first].take_call(words)
            return f"{first}::{name}", arguments
        parameters = [token for entry in self._entries.get(first, [])[:1] for token in entry.parameters]
        is_counted = first in self._entries and not any(is_variadic for _, is_variadic, _ in _parameters(parameters))
        arguments = words[: len(list(_parameters(parameters)))] if is_counted else list(words)
        del words[: len(arguments)]
        return "::".join([first, *inner]), arguments

    def recipe(self, label: str, arguments: Sequence[Readings] = ()) -> Recipe | None:
        module, _, inner = label.partition("::")
        if module in self._modules and inner and not self._calls.lookup(label)[1]:
            recipe = self._modules[module].recipe(inner, arguments)
            return recipe and recipe._replace(needs=tuple(f"{module}::{need}" for need in recipe.needs))
        name, passed = self._calls.lookup(label)
        if "::" in name and name != label:
            return self.recipe(name, passed or ())
        if name not in self._entries:
            if self._is_set("fallback"):
                self._sources.unfollowed(f"looks for {name} in the justfiles of the folders above")
            return None
        bodies = list(self._commands)
        needs: list[str] = []
        try:
            for entry in self._entries[name]:
                evaluator = self._bound(entry, passed or arguments, bodies)
                needs += self._needs(list(entry.needs), evaluator)
                bodies += list(self._bodies(entry, evaluator))
        except Unparsable as error:
            self._sources.unparsable(self._path, error)
        return Recipe(tuple(bodies), tuple(needs), self._folder(self._entries[name][0]), self._is_whole)

    def _bound(self, entry: _Entry, arguments: Sequence[Readings], commands: list[str]) -> Evaluator:
        values: dict[str, Readings] = {}
        evaluator = self._evaluator(values, commands)
        for at, (name, is_variadic, default) in enumerate(_parameters(entry.parameters)):
            given = arguments[at : None if is_variadic else at + 1]
            values[name] = joined(given, " ") if given or not default else evaluator.expression(default)
        return evaluator

    def _needs(self, tokens: list[str], evaluator: Evaluator) -> Iterator[str]:
        while tokens:
            token = tokens.pop(0)
            if token == "(" and tokens:
                name = tokens.pop(0)
                yield self._calls.label(self._aliases.get(name, name), evaluator.arguments(tokens))
            elif token not in ("&&", "*"):
                yield self._aliases.get(token, token)

    def _bodies(self, entry: _Entry, evaluator: Evaluator) -> Iterator[str]:
        is_script = entry.body.startswith("#!") or "script" in entry.attributes or self._is_set("default-script")
        setting = "script-interpreter" if is_script else "shell"
        interpreter = entry.attributes.get("script") or self._settings.get(setting)
        for line in [entry.body] if is_script else filter(None, re.split(r"(?<!\\)\n", entry.body)):
            # An `@` before the recipe's name turns around what it means before a line.
            is_marked = is_script or line.startswith(("@", "-@"))
            is_quiet = is_marked != entry.is_quiet or (self._is_set("quiet") and "no-quiet" not in entry.attributes)
            pieces = [
                (piece,) if index % 2 == 0 else ("{{",) if piece is None else evaluator.expression(tokens_of(piece))
                for index, piece in enumerate(_INTERPOLATION.split(line if is_script else line.lstrip("@-?")))
            ]
            for text in joined(pieces):
                self._sources.check_printing(text, not is_quiet if self._is_echoed is None else self._is_echoed)
                yield as_shell(text, " ".join(interpreter or ["sh"]))

    def _folder(self, entry: _Entry) -> str:
        """Relative to where just works, which for the outermost justfile its options may choose."""
        if "no-cd" in entry.attributes or self._is_set("no-cd"):
            return self._sources.call.context.cwd
        folders = [*self._settings.get("working-directory", ()), *entry.attributes.get("working-directory", ())]
        return os.path.join(os.path.dirname(self._path) if self._depth else "", *folders)


def _statements(text: str) -> Iterator[tuple[list[str], str]]:
    """The tokens of each statement at the margin, with the indented lines below it."""
    tokens: list[str] = []
    at = depth = 0
    while match := TOKEN.match(text, at):
        at, token = match.end(), match[1]
        if token.strip():
            tokens.append(token)
            depth += 1 if token in ("(", "[", "{") else -1 if token in (")", "]", "}") else 0
        elif tokens and (depth <= 0 or not token):
            below = _INDENTED.match(text, at) if ":" in tokens and tokens[-1] != "]" else None
            at = below.end() if below else at
            if depth:
                raise Unparsable("a bracket is not matched")
            yield tokens, below[0] if below else ""
            tokens = []
        if not token:
            return
    raise Unparsable("it holds a blank that just does not allow")


def _take_attributes(tokens: list[str], attributes: dict[str, list[str]]) -> list[str]:
    """Note each attribute with its strings, and return what follows the brackets."""
    end = tokens.index("]") if "]" in tokens else len(tokens)
    values: list[str] = []
    for token in tokens[1:end]:
        if is_string(token):
            values.append(text_of(token))
        elif token[0].isalpha():
            values = attributes.setdefault(token, [])
    return tokens[end + 1 :]


def _parameters(tokens: Sequence[str]) -> Iterator[tuple[str, bool, list[str]]]:
    """Each one's name, whether it takes all further arguments, and the tokens of its default."""
    rest = [token for token in tokens if token != "$"]
    while rest:
        is_variadic = rest[0] in ("*", "+") and len(rest) > 1
        name, *rest = rest[1:] if is_variadic else rest
        default: list[str] = []
        if rest[:1] == ["="]:
            del rest[0]
            while rest and (not default or rest[0] == "(" or default.count("(") > default.count(")")):
                default.append(rest.pop(0))
        yield name, is_variadic, default
