"""A command as the client reads it: its simple commands, and whatever keeps the client from trusting that reading."""

from __future__ import annotations

import re
from collections.abc import Sequence as Items
from functools import lru_cache
from typing import NamedTuple

from vannevar.model import limits
from vannevar.shell import tree
from vannevar.shell.scanner import parse

RUN_TIME = "\ue000"  # stands in a word for what only running the command would tell
_LONGEST_COMMAND = 10_000
_SAFE_VARIABLES = frozenset(
    "PWD OLDPWD USER LOGNAME SHELL PATH HOSTNAME UID EUID PPID RANDOM SECONDS LINENO TMPDIR BASH_VERSION ? $".split()
)
_STEERING_VARIABLE = re.compile(r"PATH|HOME|IFS|CDPATH|ENV|BASH_ENV|PS4|(LD|DYLD)_\w+")
_QUOTED = re.compile(r"'[^']*'" r'|"(?:[^"\\]|\\.)*"', re.DOTALL)
_QUOTED_OR_ESCAPED = re.compile(rf"{_QUOTED.pattern}|\\.", re.DOTALL)
_QUOTE_AFTER_BRACE = re.compile(r"""\{[^{}'"]*['"]""")
_ESCAPED_BLANK = re.compile(r"\\[ \t]|[^ \t\n\\]\\\n")
_PLAIN_WORD = re.compile(r"""(?!~|.*=[=~])(?:[\w./:=@%+,^*?~#-]|\\[^\n])*""", re.ASCII)
_UNREMARKABLE_WORD = re.compile(r"(?!.*/environ)[\w./:@%+,-]*", re.ASCII)
_PLAIN_JOINT = re.compile(r"[ \t]*(?:&&|\|\||[;|])[ \t]*")
_NOT_PLAIN_SPACING = re.compile(r"\n|[^\s\d<>\\][<>]")
_TIMED = re.compile(r"(?:^|[\s;&|(])time[ \t]+$")


class Argument(NamedTuple):
    value: str
    raw: str
    globbed: bool = False


class Part(NamedTuple):
    """One simple command."""

    written: str
    text: str  # the same without its redirects
    assignments: tuple[str, ...]  # as written
    arguments: tuple[Argument, ...]
    reads: tuple[Argument, ...] = ()  # the targets of its redirects
    writes: tuple[Argument, ...] = ()
    timed: bool = False


class Reading(NamedTuple):
    parts: tuple[Part, ...]
    obstacle: str = ""  # the client gives up on the command, and only a rule for its whole text helps
    grouping: str = ""  # the client follows it, but no rule short of `Bash` helps
    plain: bool = False  # one line of literal words, without which nothing counts as read-only


@lru_cache(maxsize=4096)
def read_command(command: str, home: str) -> Reading:
    try:
        node = parse(command)
        reader = _Reader(command, home)
        reader.visit(node)
    except (tree.ShellSyntaxError, limits.LimitExceeded, RecursionError) as error:
        return Reading((), f"text that cannot be parsed ({error})")
    obstacle = _textual_obstacle(command) or next(iter(reader.obstacles), "")
    return Reading(tuple(reader.parts), obstacle, reader.grouping, reader.is_plain())


def _textual_obstacle(command: str) -> str:
    if len(command) > _LONGEST_COMMAND:
        return f"more than {_LONGEST_COMMAND:,} characters"
    if _ESCAPED_BLANK.search(command):
        return "a backslash before a space or a line break"
    if _QUOTE_AFTER_BRACE.search(_QUOTED_OR_ESCAPED.sub("''", command)):
        return "a quote after an opening brace"
    return ""


class _Reader:
    def __init__(self, command: str, home: str) -> None:
        self.parts: list[Part] = []
        self.obstacles: list[str] = []
        self.grouping = ""
        self._command = command
        self._home = home
        self._spans: list[tuple[int, int]] = []
        self._has_plain_words = True
        self._constants: dict[str, str] = {}
        self._captured: set[str] = set()  # variables that hold a command's output

    def is_plain(self) -> bool:
        edges = [0, *(edge for span in self._spans for edge in span), len(self._command)]
        gaps = [self._command[start:end] for start, end in zip(edges[::2], edges[1::2])]
        is_one_line = not (gaps[0] + gaps[-1]).strip(" \t") and all(map(_PLAIN_JOINT.fullmatch, gaps[1:-1]))
        return self._has_plain_words and is_one_line

    def visit(self, node: tree.Node) -> None:
        if isinstance(node, tree.Simple):
            self._simple(node)
        elif isinstance(node, tree.Condition):
            self._has_plain_words = False
            arguments = (Argument("[[", "[["), *map(self._argument, node.words))
            self.parts.append(Part(node.source.text, node.source.text, (), arguments))
        else:
            self._note_structure(node)
            for child in _children(node):
                self.visit(child)

    def _note_structure(self, node: tree.Node) -> None:
        if isinstance(node, tree.Sequence) and any(operator == "&" for _, operator in node.items):
            self.grouping = "`&`"
        elif isinstance(node, tree.Group) and node.subshell:
            self.grouping = "a group in parentheses"
        elif isinstance(node, tree.Pipeline) and any(map(_has_heredoc, node.stages[:-1])):
            self.obstacles.append("a pipe after a heredoc")
        elif isinstance(node, tree.For) and isinstance(node.header, tree.ForHeader):
            for word in node.header.words or ():
                self._argument(word, is_assigned=True)
        elif type(node) in _UNFOLLOWED:
            self.obstacles.append(_UNFOLLOWED[type(node)])

    def _simple(self, node: tree.Simple) -> None:
        start, end = node.source.span
        self._spans.append((start, end))
        if _NOT_PLAIN_SPACING.search(_QUOTED.sub("_", node.source.text)):
            self._has_plain_words = False
        if len(node.assignments) > 1 and not node.words:
            self.obstacles.append("several assignments in a row")
        for assignment in node.assignments:
            self._assign(assignment, stands_alone=not node.words)
        arguments = tuple(self._argument(word, after=before) for before, word in zip((None, *node.words), node.words))
        reads, writes = self._redirects(node.redirects)
        if _has_heredoc(node) and (node.redirects[-1].body is None or self._command[end : end + 1] not in "\n"):
            self.obstacles.append("text after the start of a heredoc")
        if not arguments and not node.redirects:
            return
        assignments = tuple(f"{a.name}{'+=' if a.appends else '='}{a.value.raw}" for a in node.assignments)
        text = self._without_redirects(node, [*assignments, *(word.raw for word in node.words)])
        timed = bool(_TIMED.search(self._command[max(start - 16, 0) : start]))
        self.parts.append(Part(node.source.text, text, assignments, arguments, reads, writes, timed))

    def _without_redirects(self, node: tree.Simple, words: Items[str]) -> str:
        source = node.source.text
        if all(redirect.operator == "<<<" for redirect in node.redirects):
            return source
        end = 0
        for word in words:
            start = source.find(word, end)
            if source[end:start].strip(" \t\n\\"):
                self.obstacles.append("a word after a redirect")
                return " ".join(words)
            end = start + len(word)
        return source[:end]

    def _assign(self, assignment: tree.Assignment, stands_alone: bool) -> None:
        value = self._argument(assignment.value, is_assigned=True)
        is_whole_command = self._command.strip() == f"{assignment.name}={value.value}"
        self._has_plain_words = self._has_plain_words and is_whole_command
        if assignment.elements is not None:
            self.obstacles.append("an array")
        elif stands_alone and _STEERING_VARIABLE.fullmatch(assignment.name):
            self.obstacles.append(f"an assignment to {assignment.name}")
        elif stands_alone and RUN_TIME in value.value:
            self._captured.add(assignment.name)
        elif stands_alone:
            self._constants[assignment.name] = value.value

    def _redirects(self, redirects: Items[tree.Redirect]) -> tuple[tuple[Argument, ...], tuple[Argument, ...]]:
        reads: list[Argument] = []
        writes: list[Argument] = []
        for redirect in redirects:
            operator, target = redirect.operator, self._argument(redirect.target)
            if operator not in ("<", ">", ">>", ">&") or redirect.descriptor not in ("", "1", "2"):
                self._has_plain_words = False
            if redirect.body and redirect.target.raw == redirect.target.literal:
                self.obstacles.append("a heredoc with an unquoted end marker")
                self._argument(redirect.body)
            elif operator == "<>" or (operator.endswith("&") and target.value == "-"):
                self.obstacles.append(f"the redirect {operator}{target.raw}")
            elif operator.startswith("<<") or (operator.endswith("&") and target.value.isdigit()):
                continue
            elif target.value != "/dev/null":
                (reads if operator == "<" else writes).append(target)
        return tuple(reads), tuple(writes)

    def _argument(self, word: tree.Word, after: tree.Word | None = None, is_assigned: bool = False) -> Argument:
        if _UNREMARKABLE_WORD.fullmatch(word.raw):  # most are, and no test below applies to them
            return Argument(word.raw, word.raw)
        bare = _QUOTED_OR_ESCAPED.sub("_", word.raw)
        if not _PLAIN_WORD.fullmatch(bare) or not all(isinstance(part, tree.Text) for part in word.parts):
            self._has_plain_words = False
        if _is_message(word):
            if not is_assigned and not word.raw.startswith("-") and not (after and after.raw.startswith("-")):
                self.obstacles.append("an operand that comes from a heredoc")
            return Argument(word.raw, word.raw)
        value = "".join(self._piece(part, word, is_assigned) for part in word.parts)
        self.obstacles += _word_obstacles(bare, value, word)
        return Argument(value, word.raw, globbed=bool(re.search(r"[*?]|\[.*\]", bare)))

    def _piece(self, part: tree.Part, word: tree.Word, is_assigned: bool) -> str:
        if isinstance(part, tree.Text):
            return part.value
        if isinstance(part, tree.Parameter):
            return self._variable(part, word)
        if isinstance(part, tree.Arithmetic):
            if re.search(r"[A-Za-z_$`]", part.expression.raw):
                self.obstacles.append("arithmetic on a variable")
            return part.expression.raw
        self.visit(part.body)
        if isinstance(part, tree.ProcessSubstitution):
            self.obstacles.append("a process substitution")
        elif not (_has_text_around(word) if part.quoted else is_assigned):
            self.obstacles.append("an argument that comes from a command")
        return RUN_TIME

    def _variable(self, part: tree.Parameter, word: tree.Word) -> str:
        is_braced = "${" in word.raw
        if part.name == "HOME" and not is_braced:
            return self._home
        is_harmless = part.name in _SAFE_VARIABLES or part.name in self._captured
        if is_braced or not (is_harmless and part.quoted and _has_text_around(word)):
            self.obstacles.append(f"the variable ${part.name}")
        return self._constants.get(part.name, RUN_TIME)


_UNFOLLOWED: dict[type, str] = {
    tree.Calculation: "an arithmetic command",
    tree.Case: "a case statement",
    tree.For: "a counting loop",
    tree.Function: "a function definition",
    tree.Group: "a group in braces",
    tree.Redirected: "a redirect on a compound command",
}


def _children(node: tree.Node) -> list[tree.Node]:
    if isinstance(node, tree.Sequence):
        return [item for item, _ in node.items]
    if isinstance(node, tree.Lines):
        return list(node.lines)
    if isinstance(node, tree.Pipeline):
        return list(node.stages)
    if isinstance(node, tree.If):
        return [*(child for branch in node.branches for child in branch), node.otherwise or tree.EMPTY]
    if isinstance(node, tree.While):
        return [node.condition, node.body]
    if isinstance(node, tree.Case):
        return [body for _, body in node.arms]
    return [node.body] if isinstance(node, (tree.Group, tree.For, tree.Function, tree.Redirected)) else []


def _has_heredoc(node: tree.Node) -> bool:
    return isinstance(node, tree.Simple) and any(redirect.body for redirect in node.redirects)


def _has_text_around(word: tree.Word) -> bool:
    return sum(len(part.value) for part in word.parts if isinstance(part, tree.Text) and part.quoted) > 1


def _is_message(word: tree.Word) -> bool:
    """Whether all that expands in a word is `"$(cat <<'EOF' ...)"`, the usual way to write a commit message."""
    expansions = [part for part in word.parts if not isinstance(part, tree.Text)]
    if len(expansions) != 1 or not isinstance(expansions[0], tree.Substitution) or not expansions[0].quoted:
        return False
    body = expansions[0].body
    return isinstance(body, tree.Simple) and bool(re.fullmatch(r"""cat\s*<<-?\s*['"\\]\S+""", body.source.text))


def _word_obstacles(bare: str, value: str, word: tree.Word) -> list[str]:
    """`bare` is the word as written, with a placeholder for each quoted stretch."""
    tests = {
        "a brace pattern": "{" in bare and re.search(r",|\.\.", bare),
        "a `$` before a quote or at the end of a word": re.search(r"""^\$['"]""", word.raw) or bare.endswith("$"),
        "a word that zsh expands to a program's path": re.match(r"=[A-Za-z_]", bare),
        "a line that starts with # inside quotes": re.search(r"\n[ \t]*#", value),
        "a process's environment": re.search(r"/proc/[^/]*/environ", value),
        "an option known only at run time": value.startswith("-") and RUN_TIME in value,
    }
    return [obstacle for obstacle, applies in tests.items() if applies]
