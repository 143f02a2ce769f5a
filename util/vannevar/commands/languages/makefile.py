"""Reads a Makefile far enough to say what its targets run. Both branches of a conditional count."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Mapping

from vannevar.commands.languages.recipes import UNEXPANDED, Recipe
from vannevar.limits import NESTING, VALUE_CHARACTERS, LimitExceeded
from vannevar.shell.values import is_known

_ASSIGNMENT = re.compile(r"((?:(?:export|override|private) +)*)([^\s:=?+!]+)\s*(:{0,3}|[?+!])=\s*(.*)", re.DOTALL)
_CONDITIONAL = re.compile(r"(else\b\s*)?(ifn?(?:eq|def)\b)?(endif\b)?(.*)", re.DOTALL)
_INCLUDE = re.compile(r"(-|s)?include\s+(.*)")
_DEFINE = re.compile(r"(?:(?:export|override) +)*define\s+([^\s:=+?]+)")
_USUAL_SHELL = re.compile(r"(/usr/bin/env +|(/usr)?/bin/)?(ba)?sh( +-[eu]*o pipefail| +-[eu]+)*")
_BUILT_IN = {"MAKE": "make", "CC": "cc", "CXX": "g++", "AR": "ar", "RM": "rm -f", "SHELL": "sh"}
_ON_WORDS: dict[str, Callable[[str], str]] = {
    "dir": lambda word: (os.path.dirname(word) or ".") + "/",
    "notdir": os.path.basename,
    "basename": lambda word: os.path.splitext(word)[0],
    "strip": str,
}


class Makefile:
    def __init__(
        self, read: Callable[[str], str | None], given: Mapping[str, str], environment: Mapping[str, str]
    ) -> None:
        self.default_goal = ""
        self.is_whole = True  # nothing was passed over that could change what a target runs
        self.commands: list[str] = []  # what `$(shell ...)` has been asked to run so far
        self._read = read
        self._given = given
        self._variables = {**_BUILT_IN, **environment}
        self._needs: dict[str, list[str]] = {}
        self._lines: dict[str, list[str]] = {}
        self._files: list[str] = []
        self._conditionals = 0
        self._characters = 0

    def include(self, path: str) -> None:
        if path in self._files:
            return
        self._files.append(path)
        text = self._read(path) if is_known(path) and "*" not in path else None
        self.is_whole &= text is not None
        lines = (match[0] for match in re.finditer(r"(?:\\.|[^\n])+", text or "", re.DOTALL))
        targets: list[str] = []
        for line in lines:
            if line[0] == "\t" and targets:
                for target in targets:
                    self._lines.setdefault(target, []).append(line[1:].replace("\\\n\t", "\\\n"))
            elif statement := re.sub(r"(?<!\\)#.*", "", re.sub(r"\s*\\\n\s*", " ", line)).strip():
                targets = targets if self._conditional(statement) else self._statement(statement, lines)

    def _conditional(self, line: str) -> bool:
        match = _CONDITIONAL.fullmatch(line)
        if not match or not any(match.group(1, 2, 3)) or re.match(r"[-.]|\s*[:+?]?=|:", match[4]):
            return False
        self._conditionals += bool(match[2] and not match[1]) - bool(match[3])
        self.expand(match[4])
        return True

    def _statement(self, line: str, lines: Iterator[str]) -> list[str]:
        """Take in one line, and say to which targets the recipe lines after it belong."""
        if define := _DEFINE.match(line):
            body = "\n".join(iter(lambda: next(lines, "endef").strip(), "endef"))
            self._assign(define[1], ":" * (":=" in line) + "+" * ("+=" in line), body)
        elif assignment := _ASSIGNMENT.fullmatch(line):
            self.is_whole &= not assignment[1]
            self._assign(self.expand(assignment[2]), assignment[3], assignment[4])
        elif include := _INCLUDE.fullmatch(line):
            for path in self.expand(include[2]).split():
                self.include(path)
        else:
            return self._rule(line)
        return []

    def _assign(self, name: str, operator: str, value: str) -> None:
        old = self._variables.get(name)
        if operator == "!":
            operator, value = ":", f"$(shell {value})"
        if operator.startswith(":"):
            value = self.expand(value).replace("$", "$$")
        if name == ".DEFAULT_GOAL":
            self.default_goal = self.expand(value)
        if not is_known(name) or name in (".RECIPEPREFIX", "PATH", "MAKEFLAGS", ".SHELLFLAGS", "VPATH"):
            self.is_whole = False
        self.is_whole &= name != "SHELL" or bool(_USUAL_SHELL.fullmatch(value))
        if operator != "?" or old is None:
            value = f"{old or ''} {value}".strip() if operator == "+" else value
            self._variables[name] = UNEXPANDED if self._conditionals else value

    def _rule(self, line: str) -> list[str]:
        head, has_recipe, recipe = _cut(line, ";")
        names, is_rule, needs = _cut(head, ":")
        targets, needs = self.expand(names).split(), needs.lstrip(":").strip()
        if assignment := _ASSIGNMENT.fullmatch(needs):  # it holds for these targets alone
            self.expand(assignment[4])
            self._variables[assignment[2]] = UNEXPANDED
        is_understood = is_rule and not assignment and not _cut(needs, ":")[1] and all(map(is_known, targets))
        self.is_whole &= bool(is_understood) and {".ONESHELL", ".SECONDEXPANSION"}.isdisjoint(targets)
        if not is_rule or assignment:
            return []
        needed = self.expand(needs).replace("|", " ").split()
        for target in targets:
            self._needs.setdefault(target, []).extend(needed)
            if has_recipe:
                self._lines.setdefault(target, []).append(recipe)
            if not self.default_goal and "%" not in target and (target[0] != "." or "/" in target):
                self.default_goal = target
        return targets

    def recipe(self, target: str, only_forced: bool = False) -> Recipe | None:
        """`only_forced` keeps the lines that even a dry run executes."""
        stems = {target: ""} if target in self._needs else {}
        stems |= {} if target in self._lines else dict(self._patterns(target))
        if not stems:
            return None
        bodies, needs = [], []
        for rule, stem in stems.items():
            needed = [name.replace("%", stem) for name in self._needs[rule]]
            automatic = {"@": target, "*": stem, "<": "".join(needed[:1]), "^": " ".join(needed)}
            automatic["@D"] = os.path.dirname(target) or "."
            expanded = [(line, self.expand(line, automatic)) for line in self._lines.get(rule, ())]
            lines = [text for line, text in expanded if not only_forced or _is_forced(line) or _is_forced(text)]
            bodies += [re.sub(r"(?m)(?<!\\\n)^[\s@+-]+", "", line) for line in lines]
            # A prefix such as $(Q) or $(SUDO) is often empty.
            bodies += [
                line.lstrip(f" \t@+-{UNEXPANDED}") for line in lines if line.lstrip(" \t@+-").startswith(UNEXPANDED)
            ]
            needs += needed
        is_phony = target in self._needs.get(".PHONY", ())
        # Without a recipe of its own, a file may be made by one of make's built-in rules.
        is_whole = self.is_whole and list(stems) == [target] and (is_phony or target in self._lines)
        if ".ONESHELL" in self._needs:
            bodies = ["\n".join(bodies)]
        return Recipe(
            tuple(bodies), tuple(needs), "", is_whole, makes_a_file=not is_phony and looks_like_a_file(target)
        )

    def remade_files(self) -> list[str]:
        """make first brings up to date the files that it has read."""
        return [path for path in self._files if path in self._lines]

    def _patterns(self, target: str) -> Iterator[tuple[str, str]]:
        for rule in self._needs:
            start, is_pattern, end = rule.partition("%")
            # A rule for any name at all would go on to match what it needs, without end.
            is_endless = rule == "%" and any("%" in name for name in self._needs[rule])
            if is_pattern and not is_endless and target.startswith(start) and target[len(start) :].endswith(end):
                yield rule, target[len(start) : len(target) - len(end)]

    def expand(self, text: str, local: Mapping[str, str] | None = None, depth: int = 0) -> str:
        self._characters += len(text) + 20
        if self._characters > VALUE_CHARACTERS:
            raise LimitExceeded(VALUE_CHARACTERS, "characters of a Makefile's expansions")
        if depth > NESTING:
            return UNEXPANDED
        pieces: list[str] = []
        at = 0
        while (start := text.find("$", at)) >= 0:
            end = _reference_end(text, start + 1)
            reference = text[start + 2 : end - 1] if end - start > 2 else text[start + 1 : end]
            pieces += (text[at:start], "$" if reference == "$" else self._reference(reference, local or {}, depth + 1))
            at = end
        return "".join((*pieces, text[at:]))

    def _reference(self, reference: str, local: Mapping[str, str], depth: int) -> str:
        text = self.expand(reference, local, depth)
        function, _, argument = re.sub(r"\s", " ", text, count=1).partition(" ")
        if text in local:
            return local[text]
        if not argument:
            return self.expand(self._given.get(text, self._variables.get(text, UNEXPANDED)), local, depth)
        if function == "call":
            name, *values = argument.split(",")
            return self._reference(name.strip(), {**local, **{str(n): v for n, v in enumerate(values, 1)}}, depth)
        if function == "shell":
            self.commands.append(argument)
            return self._variables["CURDIR"] if argument.strip() == "pwd" else UNEXPANDED
        if function in _ON_WORDS and is_known(argument):
            return " ".join(map(_ON_WORDS[function], argument.split()))
        if function == "file":
            self.commands.append(f": {argument.partition(',')[0]}")
        self.is_whole &= function not in ("eval", "guile")
        return "" if function in ("info", "warning", "error") else UNEXPANDED


def looks_like_a_file(target: str) -> bool:
    return bool(re.search(r"/|\.[a-z]{1,4}$|^\.", target))


def _is_forced(line: str) -> bool:
    return bool(re.search(r"^[\s@-]*\+|\$[({]MAKE[)}]", line))


def _reference_end(text: str, start: int) -> int:
    pair = {"(": r"[()]", "{": r"[{}]"}.get(text[start : start + 1])
    if not pair:
        return start + 1
    depth = 0
    for bracket in re.compile(pair).finditer(text, start):
        depth += 1 if bracket[0] == text[start] else -1
        if not depth:
            return bracket.end()
    return len(text)


def _cut(text: str, separator: str) -> tuple[str, str, str]:
    """As `str.partition`, but not inside a `$( )`."""
    at = 0
    while at < len(text) and text[at] != separator:
        at = _reference_end(text, at + 1) if text[at] == "$" else at + 1
    return text[:at], text[at : at + 1], text[at + 1 :]
