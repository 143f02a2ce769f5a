"""Code that is not followed: the project's own, which may run, and any other, in which hazards are looked for."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator
from itertools import islice, product
from typing import TYPE_CHECKING

from vannevar.commands.languages import is_own_file, names_a_secret
from vannevar.commands.languages.guesses import TEMPORARY_FOLDER, names_a_hazard
from vannevar.commands.languages.python import library
from vannevar.commands.languages.python.project import Project
from vannevar.commands.languages.python.texts import text_of
from vannevar.commands.languages.python.values import (
    DATA,
    Arguments,
    Atom,
    Container,
    Foreign,
    Lent,
    Own,
    OwnModule,
    PathObject,
    Ref,
    Spec,
    Value,
    one,
    union,
)
from vannevar.host.secrets import is_secret
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

if TYPE_CHECKING:
    from vannevar.commands.languages.python.calls import Calls

_MOST_COMMANDS = 16
_STARTS = re.compile(
    r"(.*\.)?(os\.(system|popen)|subprocess\.(run|call|check_call|check_output|Popen|get(status)?output)"
    r"|pty\.spawn|pexpect\.(run|spawn)|create_subprocess_shell)"
)
_STARTS_WITH_WORDS = re.compile(r"(.*\.)?(os\.(exec|spawn|posix_spawn)[lvpe]*|create_subprocess_exec)")
_MOVES = re.compile(r"(.*\.)?(os\.(rename|renames|replace)|shutil\.move)")
_DELETES = re.compile(r"(.*\.)?(rmtree|remove_tree|os\.(remove|unlink))")
_LOADS_SECRETS = re.compile(r"(.*\.)?dotenv_values")
# Harmless on a text or a list, but not on the path or the open file that the project's code may yield.
_CHANGING_METHODS = frozenset("write writelines truncate remove".split())
_OBJECT = one(Own("object"))


class Outside:
    def __init__(self, calls: Calls, follows_libraries: bool) -> None:
        self._calls = calls
        self._follows_libraries = follows_libraries
        self._heap = calls.heap
        self.project = Project(calls.call)
        self.called: list[str] = []  # functions that are neither listed nor the project's
        self.commands: dict[tuple[str, tuple[str, ...]], None] = {}  # each with its folder
        self.evaluated: dict[str, None] = {}  # programs that it hands to `exec`
        self.words: dict[str, None] = {}  # texts that it hands to the project's code
        self.companions: list[str] = []
        self.may_use_libraries = False
        self.imports_much = False  # of the standard library, for any of which a file might stand in

    def imported(self, name: str) -> Value:
        if name in library.MODULES:
            self.imports_much |= name.partition(".")[0] in library.IMPORT_MUCH
            return one(Ref(name))
        if name in library.COMPANIONS:
            self.companions.append(name)
            return one(Ref(name))
        if module := self.project.load(name):
            return one(module)
        if self.project.is_a_library(name) and self._meets_a_library():
            return self._calls.packages.imported(name)
        return self.foreign(name, f"imports {name}")

    def spec(self, path: str) -> Value:
        """Of a file that is not there yet nothing can be read, so its names are held to the rules for a library's."""
        module = self.project.load_file(path)
        if module and self._calls.call.exists(path):
            return one(Spec(module))
        if module and self._meets_a_library():
            return one(Spec(Lent()))
        return self._heap.refuse("loads a file that is not seen to be the project's")

    def _meets_a_library(self) -> bool:
        """Whether this reading follows it. The first does not, and so looks for hazards in what it is given."""
        self.may_use_libraries = True
        return self._follows_libraries

    def foreign(self, name: str, refusal: str) -> Value:
        self._heap.refuse(refusal)
        return one(Foreign(name))

    def search_in(self, folders: Value) -> Value:
        """Add to `sys.path`, after which any import may find the project's code."""
        for folder in map(text_of, folders):
            if is_known(folder) and is_own_file(self._calls.call, folder or "."):
                self.project.search_in(folder or ".")
                self.companions.append("sys.path")
            else:
                self._heap.refuse("imports from a folder that is not the project's")
        return DATA

    def attribute(self, owner: Own | OwnModule | Foreign, name: str) -> Value:
        if isinstance(owner, Foreign):
            is_listed = owner.name in library.MODULES  # as `app.os` is
            return self._calls.member(owner.name, name) if is_listed else one(Foreign(f"{owner.name}.{name}"))
        if name in library.MODULE_FACTS:
            return DATA
        found: Atom | None
        if name.startswith("__"):
            found = None
        elif isinstance(owner, OwnModule):
            found = self.project.member(owner, name)
        elif name in library.ATTRIBUTES - _CHANGING_METHODS or name in library.RECORD_ATTRIBUTES:
            found = Own("code")
        else:
            found = self.project.attribute(name)
        if isinstance(found, Foreign):
            return self.foreign(found.name, f"reaches {found.name} through the project's code")
        if found is None:
            return self.foreign(name, f"uses {name}, which the project's code is not seen to define")
        if found == Own("code") and name not in library.ATTRIBUTES and names_a_hazard(name):
            self._heap.refuse(f"uses the project's {name}")
        if found == Own("object") and names_a_secret(name):
            self._heap.refuse(f"uses the project's {name}, which may be a secret")
        return one(found)

    def invoke(self, callee: Own | OwnModule | Foreign, arguments: Arguments) -> Value:
        if isinstance(callee, Foreign):
            return self._invoke_foreign(callee.name, arguments)
        is_move = _method_name(arguments) == "replace" and len(arguments.all) < 2  # a path's, not a text's
        if callee != Own("code") or is_move:
            self._heap.refuse("calls a value that may not be the project's own code")
        for atom in union(arguments.all):
            if isinstance(atom, (str, PathObject)) and is_known(text_of(atom)):
                self.words[text_of(atom)] = None
            if not isinstance(atom, PathObject):
                self._heap.release(one(atom))
        return _OBJECT

    def _invoke_foreign(self, name: str, arguments: Arguments) -> Value:
        self.called.append(name.removeprefix("builtins."))
        files, first = self._calls.files, arguments.get(0, default=union(list(arguments.named.values())[:1]))
        if _STARTS.fullmatch(name):
            self._start(self._command_lines(first), arguments)
        elif _STARTS_WITH_WORDS.fullmatch(name):
            # The functions of `os` take a mode or a path before the words.
            skipped = 2 if "os.spawn" in name else 1 if "os." in name else 0
            words = arguments.positional[skipped:]
            is_list = any(isinstance(atom, Container) for atom in union(words[:1]))
            lines = self._command_lines(words[0]) if is_list else _combinations(list(words))
            self._start(lines, arguments)
        elif _MOVES.fullmatch(name):
            files.move(first, arguments.get(1, "dst"))
        elif _DELETES.fullmatch(name):
            files.delete(first, is_tree=name.endswith("tree"))
        elif name.endswith("os.truncate") or (name.endswith("os.open") and "O_TRUNC" in _source(arguments)):
            files.touch(Kind.REPLACE, first)
        elif name.endswith("os.ftruncate"):
            files.handles.truncated_any()
        elif name.endswith("os.chdir"):
            files.folder = os.path.join(files.folder, _folder(first))
        elif _LOADS_SECRETS.fullmatch(name):
            self._calls.environment.shows_secrets = True
        elif name in ("builtins.exec", "builtins.eval"):
            self.evaluated.update(dict.fromkeys(atom for atom in first if isinstance(atom, str)))
        elif name in ("tempfile.mkdtemp", "tempfile.TemporaryDirectory"):
            return one(TEMPORARY_FOLDER)
        elif not name.endswith("load_dotenv"):  # which shows nothing
            for path in (atom for atom in first if isinstance(atom, (str, PathObject))):
                if is_secret(text_of(path)) and self._calls.call.exists(text_of(path)):
                    files.touch(Kind.READ, one(path))
        self._heap.release(*arguments.all)
        return one(Foreign(f"{name}()"))

    def _start(self, lines: Iterator[tuple[str, ...]], arguments: Arguments) -> None:
        folder = os.path.join(self._calls.files.folder, _folder(arguments.named.get("cwd", one(""))))
        self.commands.update(dict.fromkeys((folder, words) for words in lines))

    def _command_lines(self, value: Value) -> Iterator[tuple[str, ...]]:
        for atom in value:
            if isinstance(atom, Container):
                yield from _combinations(self._heap.in_order(atom))
            else:
                yield (text_of(atom),)


def _folder(value: Value) -> str:
    """One that is not known is taken for the working directory."""
    texts = [text for text in map(text_of, value) if is_known(text)]
    return texts[0] if len(texts) == 1 else ""


def _combinations(words: list[Value]) -> Iterator[tuple[str, ...]]:
    return islice(product(*(sorted(set(map(text_of, word or DATA))) for word in words)), _MOST_COMMANDS)


def _method_name(arguments: Arguments) -> str:
    site = arguments.site
    return site.func.attr if isinstance(site, ast.Call) and isinstance(site.func, ast.Attribute) else ""


def _source(arguments: Arguments) -> str:
    return ast.dump(arguments.site) if isinstance(arguments.site, ast.Call) else ""
