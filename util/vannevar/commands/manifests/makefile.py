"""Reads a Makefile far enough to say what its targets run. Both branches of a conditional count."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from itertools import takewhile

from vannevar.commands.manifests.make_functions import stem_of
from vannevar.commands.manifests.make_variables import Scope, Variables, cut
from vannevar.commands.manifests.readings import UNEXPANDED
from vannevar.commands.manifests.recipes import Recipe
from vannevar.commands.manifests.sources import Sources
from vannevar.shell.values import is_known

_ASSIGNMENT = re.compile(r"((?:(?:export|override|private) +)*)([^\s:=?+!]+)\s*(:{0,3}|[?+!])=\s*(.*)", re.DOTALL)
_CONDITIONAL = re.compile(r"(else\b\s*)?(ifn?(?:eq|def)\b)?(endif\b)?(.*)", re.DOTALL)
_INCLUDE = re.compile(r"(-|s)?include\s+(.*)")
_DEFINE = re.compile(r"(?:(?:export|override) +)*define\s+([^\s:=+?]+)")
_USUAL_SHELL = re.compile(r"(/usr/bin/env +|(/usr)?/bin/)?(ba)?sh( +-[eu]*o pipefail| +-[eu]+)*")
_LINE = re.compile(r"(?:\\.|[^\n])+", re.DOTALL)
_DEPENDENCY_FILE = re.compile(r".*\.(d|dep|depend|P|Po|Plo)")  # a compiler writes these, and they hold no recipe
_SUFFIX_RULE = re.compile(r"(\.[a-z]+)(\.[a-z]+)")


class Makefile:
    def __init__(
        self, sources: Sources, given: Mapping[str, str], environment: Mapping[str, str], is_echoed: bool | None
    ) -> None:
        """`is_echoed` is what the command line says about showing each line, if anything."""
        self.default_goals: list[str] = []  # more than one where a conditional chooses
        self.is_whole = True  # nothing was passed over that could change what a target runs
        self._sources = sources
        self._is_echoed = is_echoed
        self._prefix = "\t"  # starts a line of a recipe
        self._stems: dict[str, str] = {}  # of the targets of static pattern rules
        self._variables = Variables(sources, given, environment, self._evaluate)
        self._needs: dict[str, list[str]] = {}
        self._lines: dict[str, list[str]] = {}
        self._files: list[str] = []
        # For each open conditional: the variables before it, then as each finished branch left them.
        self._conditionals: list[list[Scope]] = []
        self._exhaustive: set[int] = set()  # the depths of those that have a plain `else`

    def take_commands(self) -> list[str]:
        """What `$(shell ...)` has been asked to run since the last time."""
        commands, self._variables.commands = self._variables.commands, []
        return list(dict.fromkeys(commands))

    def include(self, path: str) -> None:
        if path in self._files:
            return
        self._files.append(path)
        text = None
        if self._sources.is_secret(path):
            for name in self._sources.load_env_file(path):
                self._variables.assign(name, "", self._sources.variable(name))
        elif not _DEPENDENCY_FILE.fullmatch(path):
            text = self._sources.text(path)
        self.is_whole &= text is not None
        if text is not None:
            self._variables.assign("MAKEFILE_LIST", "+", path)
            self._parse(text)

    def _include_all(self, written: str) -> None:
        for word in self._variables.words(written):
            found = self._sources.matches(word) if re.search(r"[*?[~]", word) else [word]
            for path in [UNEXPANDED + os.path.splitext(word)[1]] if found is None else found:
                self.include(path)

    def _evaluate(self, text: str) -> None:
        self.is_whole = False
        self._parse(text)

    def _parse(self, text: str) -> None:
        lines = iter(_LINE.findall(text))
        targets: list[str] = []
        for line in lines:
            if line[0] == self._prefix and targets:
                for target in targets:
                    self._lines.setdefault(target, []).append(line[1:].replace(f"\\\n{self._prefix}", "\\\n"))
            elif statement := re.sub(r"(?<!\\)#.*", "", re.sub(r"\s*\\\n\s*", " ", line)).strip():
                targets = targets if self._conditional(statement) else self._statement(statement, lines)

    def _conditional(self, line: str) -> bool:
        match = _CONDITIONAL.fullmatch(line)
        if not match or not any(match.group(1, 2, 3)) or re.match(r"[-.]|\s*[:+?]?=|:", match[4]):
            return False
        is_else, is_test, is_end, condition = match.groups()
        variables, depth = self._variables, len(self._conditionals)
        if is_test and not is_else:
            self._conditionals.append([dict(variables.values)])
        elif depth and is_end:
            before, *branches = self._conditionals.pop()
            skipped = [] if depth in self._exhaustive else [before]
            variables.merge([*skipped, *branches, variables.values])
            self._exhaustive.discard(depth)
        elif depth:
            self._conditionals[-1].append(variables.values)
            variables.values = dict(self._conditionals[-1][0])
            self._exhaustive |= set() if is_test else {depth}
        variables.expand(condition)
        return True

    def _statement(self, line: str, lines: Iterator[str]) -> list[str]:
        """Take in one line, and say to which targets the recipe lines after it belong."""
        if define := _DEFINE.match(line):
            body = "\n".join(takewhile(lambda inner: not re.match(r"\s*endef\b", inner), lines))
            self._assign(define[1], line[define.end() :].strip().removesuffix("="), body)
        elif assignment := _ASSIGNMENT.fullmatch(line):
            self.is_whole &= not assignment[1]
            names = self._variables.words(assignment[2])
            if "override" in assignment[1] and names:
                self._variables.override(names[0])
            self._assign(names[0] if len(names) == 1 else UNEXPANDED, assignment[3], assignment[4])
        elif include := _INCLUDE.fullmatch(line):
            self._include_all(include[2])
        elif re.match(r"-?load\s+[^\s:]", line):
            self._sources.unfollowed("loads an extension into make")
        else:
            return self._rule(line)
        return []

    def _assign(self, name: str, operator: str, value: str) -> None:
        if name == ".DEFAULT_GOAL":
            self.default_goals = (self.default_goals if self._conditionals else []) + self._variables.words(value)
        if name == ".RECIPEPREFIX":
            self._prefix = self._variables.expand(value)[0][:1] or "\t"
        if not is_known(name) or name in (".RECIPEPREFIX", "PATH", "MAKEFLAGS", ".SHELLFLAGS", "VPATH"):
            self.is_whole = False
        self.is_whole &= name != "SHELL" or bool(_USUAL_SHELL.fullmatch(value))
        self._variables.assign(name, operator, value)

    def _rule(self, line: str) -> list[str]:
        head, has_recipe, recipe = cut(line, ";")
        names, is_rule, needs = cut(head, ":")
        targets, needs = self._variables.words(names.removesuffix("&")), needs.lstrip(":").strip()
        targets = [_SUFFIX_RULE.sub(r"%\2", name) if _SUFFIX_RULE.fullmatch(name) else name for name in targets]
        if assignment := _ASSIGNMENT.fullmatch(needs):  # it holds for these targets alone
            self._variables.may_assign(assignment[2], assignment[3], assignment[4])
        is_understood = is_rule and not assignment and not cut(needs, ":")[1] and all(map(is_known, targets))
        self.is_whole &= bool(is_understood) and {".ONESHELL", ".SECONDEXPANSION"}.isdisjoint(targets)
        if not is_rule or assignment:
            return []
        pattern, is_static, rest = cut(needs, ":")
        needed = self._variables.words((rest if is_static else needs).replace("|", " "))
        for target in targets:
            if is_static:
                self._stems[target] = stem_of("".join(self._variables.words(pattern)), target) or ""
            self._needs.setdefault(target, []).extend(needed)
            if has_recipe:
                self._lines.setdefault(target, []).append(recipe)
            if not self.default_goals and "%" not in target and (target[0] != "." or "/" in target):
                self.default_goals = [target]
        return targets

    def recipe(self, target: str, only_forced: bool = False) -> Recipe | None:
        """`only_forced` keeps the lines that even a dry run executes."""
        stems = {target: self._stems.get(target, "")} if target in self._needs else {}
        stems |= {} if target in self._lines else dict(self._patterns(target))
        if not stems and not looks_like_a_file(target):
            stems = dict.fromkeys(self._last_resorts(target), "")
        if not stems:
            return None
        bodies, needs = [], []
        for rule, stem in stems.items():
            needed = [name.replace("%", stem) for name in self._needs[rule]]
            if ".SECONDEXPANSION" in self._needs:
                needed = self._variables.words(" ".join(needed))
            automatic = {"@": target, "@D": os.path.dirname(target) or ".", "*": stem}
            automatic |= {"<": "".join(needed[:1]), "^": " ".join(needed)}
            lines = self._expanded(rule, {name: (value,) for name, value in automatic.items()}, only_forced)
            bodies += [line.lstrip(" \t@+-") for line in lines]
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

    def _expanded(self, rule: str, automatic: Scope, only_forced: bool) -> list[str]:
        """A macro may yield several lines, each of which gets a shell of its own."""
        lines = []
        for written in tuple(self._lines.get(rule, ())):  # an `$(eval ...)` may add to them
            for reading in self._variables.expand(written, automatic):
                for line in _LINE.findall(reading):
                    self._sources.check_printing(line, self._echoes(rule, reading, line))
                    if not only_forced or _is_forced(written) or _is_forced(line):
                        lines.append(line)
        return lines

    def _echoes(self, rule: str, *texts: str) -> bool:
        if self._is_echoed is not None:
            return self._is_echoed
        silenced = self._needs.get(".SILENT")
        if silenced is not None and (not silenced or rule in silenced):
            return False
        return not any(re.match(r"[\s+-]*@", text) for text in texts)

    def remade_files(self) -> list[str]:
        """make first brings up to date the files that it has read, and then reads them again."""
        remade = [path for path in self._files if path in self._lines]
        for path in remade:
            if not self._sources.call.exists(path) and not _DEPENDENCY_FILE.fullmatch(path):
                self._sources.unfollowed(f"takes rules from {path}, which it has yet to make")
        return remade

    def _patterns(self, target: str) -> Iterator[tuple[str, str]]:
        for rule in self._needs:
            # A rule for any name at all would go on to match what it needs, without end.
            is_endless = rule == "%" and any("%" in name for name in self._needs[rule])
            if "%" in rule and not is_endless and (stem := stem_of(rule, target)) is not None:
                yield rule, stem

    def _last_resorts(self, target: str) -> list[str]:
        """The rules that may be meant for a name which no other has: `.DEFAULT`, and those named at run time."""
        return [
            rule
            for rule in self._lines
            if rule == ".DEFAULT" or (not is_known(rule) and stem_of(rule.replace(UNEXPANDED, "%"), target) is not None)
        ]


def looks_like_a_file(target: str) -> bool:
    return bool(re.search(r"/|\.[a-z]{1,4}$|^\.", target))


def _is_forced(line: str) -> bool:
    return bool(re.search(r"^[\s@-]*\+|\$[({]MAKE[)}]", line))
