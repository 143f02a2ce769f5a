"""Cuts command text into operators, keywords and atoms, and has the grammar arrange them.

An atom is whatever bashlex cannot be trusted with: a whole simple command, `[[ ]]`, `(( ))`, `case`, a loop header.
"""

from __future__ import annotations

import re
from functools import lru_cache

from vannevar.model import limits
from vannevar.shell.grammar import Skeleton
from vannevar.shell.tree import (
    DECLARATIONS,
    EMPTY,
    Arithmetic,
    Assignment,
    Calculation,
    Case,
    Condition,
    ForHeader,
    Function,
    Lines,
    Node,
    ProcessSubstitution,
    Redirect,
    Redirected,
    ShellSyntaxError,
    Simple,
    Source,
    Text,
    Word,
)
from vannevar.shell.values import HOLES, is_known
from vannevar.shell.words import WORD_END, WordScanner, make_word

_BLANKS = re.compile(r"(?:[ \t]+|\\\n)*(?:#[^\n]*)?")
_PLAIN_WORDS = re.compile(r"[\w./:=,+%@-]{1,256}(?: [\w./:=,+%@-]{1,256})*(?=[ \n;&|)]|\Z)", re.ASCII)
_SPLIT_OPERATOR = re.compile(r"(?<=[&|;<>(])(?:\\\n)+[&|;<>(!-]|(?<=[^ \t\n&|;<>(])(?:\\\n)+[^ \t\n\\]")
_BOUNDARY = r"(?=(?:\\\n)*(?:[ \t\n;&|()<>]|\Z))"
_KEYWORD = re.compile(
    r"(?:if|then|elif|else|fi|while|until|do|done|for|case|esac|function|time|coproc|select|\[\[|[{}!])" + _BOUNDARY
)
_OPERATOR = re.compile(r"&&|\|\||\|&|\||;(?![;&|])|&(?![>|!])")
_REDIRECT = re.compile(r"([0-9]*)(<<<|<<-|<<|<>|<&|>>|>\||>&|<(?!\()|>(?!\())|()(&>>|&>)")
_DESCRIPTOR_NAME = re.compile(r"\{\w+(\[.*\])?\}", re.DOTALL)
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+?)=", re.ASCII)
_ANY_ASSIGNMENT = re.compile(r"\w+(\[|\+?=)")  # zsh also assigns to $1 and to non-ASCII names
_FUNCTION = re.compile(r"function[ \t]+([\w:.-]+)(?:[ \t]*\(\)|(?=\s))|([\w:.-]+)[ \t]*\(\)", re.ASCII)
_MAY_BE_COMPOUND = re.compile(f"{_FUNCTION.pattern}|{_KEYWORD.pattern}|[(][(]", re.ASCII)
_LOOP_NAME = re.compile(r"[A-Za-z_]\w*" + _BOUNDARY, re.ASCII)
_IN = re.compile("in" + _BOUNDARY)
_ESAC = re.compile("esac" + _BOUNDARY)
_CONDITION_END = re.compile(r"\]\]" + _BOUNDARY)
_CONDITION_OPERATOR = re.compile(r"&&|\|\||[()]|[<>](?!\()")
# A number or a name that an outer shell fills in may end a variable's name, or be a descriptor or the end of a range.
_HOLE_IN_SYNTAX = re.compile(rf"\$\w*[{HOLES}]|[{HOLES}]\d*([<>]|\.\.\S*\}})|\{{\S?\d*\.\.-?\d*[{HOLES}]")
_REGEX_RUN = re.compile(r"""(?:[^ \t\n;&()<>\\'"`$]|\([^()\n;&<>\\'"`$]*\))+""")


def parse(text: str, depth: int = 0, span: tuple[int, int] | None = None) -> Node:
    """The tree of a shell program. Raises ShellSyntaxError or LimitExceeded."""
    limits.check(len(text), limits.COMMAND_CHARACTERS, "characters in a command")
    if "\0" in text:
        raise ShellSyntaxError("it holds a NUL character")
    if not is_known(text) and _HOLE_IN_SYNTAX.search(text):
        raise ShellSyntaxError("text that is known only at run time may change its syntax")
    return _Scanner(text, depth, span).program()


class _Scanner(WordScanner):
    def __init__(self, text: str, depth: int, span: tuple[int, int] | None = None) -> None:
        super().__init__(text, depth)
        self._span = span  # set where `text` is not the user's own, so that its offsets would mislead
        self._heredocs: list[Redirect] = []
        self._substitutions = 0
        self._commands = 0
        self._timed: Skeleton | None = None  # the one that holds the last `time`
        self._first_heredoc = 0  # the number of the first command in this substitution that has one

    def program(self) -> Node:
        node = self._commands_until("")
        self._heredoc_bodies()
        return node

    def commands_until_parenthesis(self) -> Node:
        outer, self._heredocs = self._heredocs, []
        outer_first, self._first_heredoc = self._first_heredoc, 0
        start = self.at
        self._substitutions += 1
        with self.nested():
            node = self._commands_until(")")
        self._substitutions -= 1
        if self._heredocs or (outer and "\n" in self.text[start : self.at]):
            raise ShellSyntaxError("a heredoc crosses the edge of a substitution")
        if self._first_heredoc and self._commands > self._first_heredoc + 1:
            raise ShellSyntaxError("in a substitution, bash 5.2 may join the commands that follow a heredoc")
        self._heredocs, self._first_heredoc = outer, outer_first
        self.expect(")")
        return node

    def commands_in(self, text: str, start: int) -> Node:
        with self.nested():
            return _Scanner(text, self.depth, self._span or (start, self.at)).program()

    def _source(self, start: int, end: int) -> Source:
        return Source(self.text[start:end], self._span or (start, end))

    def _commands_until(self, closer: str) -> Node:
        """Scan up to, and not past, the end of the text, a `)` or the `;;` or `esac` of a case arm."""
        lines = []
        while True:
            skeleton = Skeleton()
            is_last = self._line(skeleton, closer)
            lines += [skeleton.arranged()] if skeleton.tokens else []
            if is_last:
                return Lines(tuple(lines)) if len(lines) > 1 else lines[0] if lines else EMPTY

    def _line(self, skeleton: Skeleton, closer: str) -> bool:
        """Scan up to the closer, and say so; or, where there is none, to the end of a line that leaves nothing open."""
        parentheses = 0
        while True:
            character = self._skip_blanks()
            arm_ends = closer == ";;" and (self.peek(2) == ";;" or _ESAC.match(self.text, self.at))
            if not character or arm_ends or (character == closer and not parentheses):
                return True
            if character == "\n":
                self._newline()
                skeleton.end_line()
                if not closer and skeleton.is_complete:
                    return False
            elif character in "&|;" and (operator := self.take(_OPERATOR)):
                skeleton.add(operator[0])
            elif character in "()" and self.peek(2) != "((":
                parentheses += 1 if character == "(" else -1
                skeleton.add(character)
                self.at += 1
            elif character in "0123456789<>&" and skeleton.ends_compound and _REDIRECT.match(self.text, self.at):
                skeleton.add("<", self._with_redirects(EMPTY))
            else:
                self._command(skeleton)

    def _command(self, skeleton: Skeleton) -> None:
        self._commands += 1
        limits.check(self._commands, limits.COMMANDS, "commands")
        start = self.at
        if not _MAY_BE_COMPOUND.match(self.text, start):
            skeleton.add(self._simple())
            return
        if function := self.take(_FUNCTION):
            skeleton.add("function", Function(function[1] or function[2], EMPTY), "(", ")")
            if self._skip_lines() == "(" and not function[0].endswith(")"):
                raise ShellSyntaxError("zsh reads ( after function NAME as one more name")
            return
        keyword = match[0] if (match := self.take(_KEYWORD)) else None
        if keyword is None:
            skeleton.add(self._with_redirects(self._calculation()) if self.peek(2) == "((" else self._simple())
        elif keyword == "[[":
            skeleton.add(self._with_redirects(self._condition(start)))
        elif keyword == "case":
            skeleton.add(self._with_redirects(self._case(start)))
        elif keyword == "for":
            skeleton.add("for", self._for_header(start), ";")
        elif keyword == "time":
            self._time(skeleton)
        elif keyword in ("coproc", "select", "esac", "function"):
            raise ShellSyntaxError(f"{keyword} is not understood here")
        else:
            skeleton.add(keyword)

    def _time(self, skeleton: Skeleton) -> None:
        is_timing = self._timed and self._timed.is_timing
        if is_timing or skeleton.tokens[-1:] in (["|"], ["|&"]) or self._skip_blanks() in "\n;&|)":
            raise ShellSyntaxError("shells disagree on whether time is a keyword here")
        self._timed = skeleton
        skeleton.start_timing()

    def _simple(self) -> Simple:
        start = end = self.at
        assignments: list[Assignment] = []
        words: list[Word] = []
        redirects: list[Redirect] = []
        character = self.peek()
        while character:
            if character in "0123456789<>&" and (redirect := self._redirect()):
                if words and _DESCRIPTOR_NAME.fullmatch(words[-1].raw):
                    raise ShellSyntaxError("a redirect names its descriptor with a variable")
                redirects.append(redirect)
            elif character in "\n;&|)":
                break
            elif not words and character == "{":
                raise ShellSyntaxError("zsh reads { at the start of a command as a group")
            elif not words and _ANY_ASSIGNMENT.match(self.text, self.at):
                if not (name := self.take(_ASSIGNMENT)):
                    raise ShellSyntaxError("an assignment has a subscript or an odd name")
                assignments.append(self._assignment(name))
            elif plain := self.take(_PLAIN_WORDS):  # most words, taken in bulk
                texts = plain[0].split()
                self.count_piece(len(texts))
                words += map(_plain_word, texts)
            else:
                words.append(self.word())
                if self.peek() == "(" and words[0].raw in DECLARATIONS:
                    # `local names=(a b)` counts as `local names=` and then the assignment.
                    name = _ASSIGNMENT.fullmatch(words[-1].raw)
                    if not name or name[2]:
                        raise ShellSyntaxError("( follows a word")
                    assignments.append(self._assignment(name))
            end = self.at
            character = self._skip_blanks()
        if end == start:
            raise ShellSyntaxError(f"{self.peek(2)!r} is out of place")
        if assignments and words and words[0].raw not in DECLARATIONS and _holds_array(assignments):
            raise ShellSyntaxError("an array is set for one command")
        source = self._source(start, end)
        if "}" in source.text and any(word.raw.endswith("}") and _closes_a_group(word) for word in words):
            raise ShellSyntaxError("zsh reads } at the end of a word as the end of a group")
        literals = [word.literal for word in words if word.literal is not None]
        argv = tuple(literals) if len(literals) == len(words) <= limits.ARGUMENTS else None
        return Simple(tuple(assignments), tuple(words), tuple(redirects), source, argv)

    def _assignment(self, name: re.Match[str]) -> Assignment:
        nothing = Word((), "", "")
        if self.peek() != "(":
            is_empty = self.peek() in WORD_END and self.peek(2) not in ("<(", ">(")
            return Assignment(name[1], nothing if is_empty else self.word(), bool(name[2]))
        self.at += 1
        elements = []
        while self._skip_lines() != ")":
            if self.peek() == "[":
                raise ShellSyntaxError("an array element has a subscript")
            elements.append(self.word())
            if _has_inner_tilde(elements[-1]):
                raise ShellSyntaxError("in an array, zsh alone expands a tilde after a colon")
        self.at += 1
        if self.peek() not in WORD_END:
            raise ShellSyntaxError("text follows an array")
        return Assignment(name[1], nothing, bool(name[2]), tuple(elements))

    def _redirect(self) -> Redirect | None:
        match = self.take(_REDIRECT)
        if not match:
            return None
        if len(match[1] or "") > 1 or self.peek() == "!":
            raise ShellSyntaxError(f"the redirect {match[0]}{self.peek()} differs between shells")
        self._skip_blanks()
        redirect = Redirect(match[1] or "", match[2] or match[4], self.word())
        if redirect.operator in ("<&", ">&") and redirect.target.raw[0] == "-" != redirect.target.raw:
            raise ShellSyntaxError(f"bash starts a new word after {redirect.operator}-")
        if redirect.operator == "<" and self.peek() == ">":
            raise ShellSyntaxError("zsh reads < > around a word as a glob")
        if redirect.operator in ("<<", "<<-"):
            self._heredocs.append(redirect)
            self._first_heredoc = self._first_heredoc or self._commands
        return redirect

    def _with_redirects(self, node: Node) -> Node:
        self._skip_blanks()
        start = end = self.at
        redirects = []
        while redirect := self._redirect():
            redirects.append(redirect)
            end = self.at
            self._skip_blanks()
        return Redirected(node, tuple(redirects), self._source(start, end)) if redirects else node

    def _newline(self) -> None:
        self.at += 1
        self._heredoc_bodies()

    def _skip_blanks(self) -> str:
        """Pass blanks and a comment, and give the next character."""
        character = self.text[self.at : self.at + 1]
        if character == " ":
            self.at += 1
            character = self.text[self.at : self.at + 1]
        if not character or character not in " \t\\#":
            return character
        if _SPLIT_OPERATOR.match(self.text, self.at):
            raise ShellSyntaxError("a line continuation splits an operator")
        self.take(_BLANKS)
        return self.peek()

    def _skip_lines(self) -> str:
        """Pass blanks, comments and newlines, and give the next character."""
        while self._skip_blanks() == "\n":
            self._newline()
        return self.peek()

    def _heredoc_bodies(self) -> None:
        waiting, self._heredocs = self._heredocs, []
        for redirect in waiting:
            delimiter = redirect.target.literal
            if not delimiter or re.search(r"[\s$]", redirect.target.raw):
                raise ShellSyntaxError("a heredoc's delimiter is not a plain word")
            start = self.at
            body = self._heredoc_text(delimiter, strips_tabs=redirect.operator == "<<-")
            if redirect.target.raw != delimiter:
                redirect.body = Word((Text(body, True),), body, body)
                continue
            if redirect.operator == "<<-" and "\\\n\t" in self.text[start : self.at]:
                raise ShellSyntaxError("shells disagree on a tab after a line continuation in a heredoc")
            for continued in re.finditer(r"\\\n(.*)", body):
                if delimiter.endswith(continued[1].strip("\t\\")) or continued[1].endswith(delimiter[-1] + "\\"):
                    raise ShellSyntaxError("a line continuation may move the end of a heredoc")
            with self.nested():
                redirect.body = _Scanner(body, self.depth, self._span or (start, self.at)).heredoc_word()

    def _heredoc_text(self, delimiter: str, strips_tabs: bool) -> str:
        # Inside a substitution bash also stops at a line such as `EOF)`, and zsh does not.
        ending = r"(\n|\Z|.*\))" if self._substitutions else r"(\n|\Z)"
        last_line = re.compile(("\n\t*" if strips_tabs else "\n") + re.escape(delimiter) + ending)
        end = last_line.search(self.text, self.at - 1)
        if end and end[1].endswith(")"):
            raise ShellSyntaxError("shells disagree on where a heredoc ends")
        if not end and not self.text.endswith("\n"):
            raise ShellSyntaxError("a heredoc is not closed")  # bash would add a newline, and zsh would not
        body = self.text[self.at : end.start() + 1 if end else None]
        self.at = end.end() if end else len(self.text)
        return re.sub(r"(?m)^\t+", "", body) if strips_tabs else body

    def _calculation(self) -> Calculation:
        start = self.at
        self.at += 2
        return Calculation(Arithmetic(self.arithmetic("))")), self._source(start, self.at))

    def _condition(self, start: int) -> Condition:
        words: list[Word] = []
        while self._skip_lines() and not self.take(_CONDITION_END):
            if words and words[-1].raw == "=~":
                words.append(self.word(_REGEX_RUN))
            elif operator := self.take(_CONDITION_OPERATOR):
                words.append(make_word([Text(operator[0], False)], operator[0]))
            else:
                words.append(self.word())
                if self.peek() == "(":
                    raise ShellSyntaxError("( follows a word")
        if not words or not self.text.endswith("]]", 0, self.at):
            raise ShellSyntaxError("[[ is empty or not closed")
        return Condition(tuple(words), self._source(start, self.at))

    def _for_header(self, start: int) -> ForHeader | Calculation:
        self._skip_blanks()
        header: ForHeader | Calculation
        if self.peek(2) == "((":
            header = self._calculation()
        elif name := self.take(_LOOP_NAME):
            self._skip_lines()
            words: list[Word] | None = [] if self.take(_IN) else None
            while words is not None and self._skip_blanks() not in "\n;":
                words.append(self.word())
                if any(isinstance(part, ProcessSubstitution) for part in words[-1].parts):
                    raise ShellSyntaxError("zsh may lose later output after a process substitution in a loop's list")
            header = ForHeader(name[0], None if words is None else tuple(words), self._source(start, self.at))
        else:
            raise ShellSyntaxError("for lacks a variable")
        if self._skip_blanks() == ";":
            self.at += 1
        return header

    def _case(self, start: int) -> Case:
        self._skip_blanks()
        subject = self.word()
        source = self._source(start, self.at)
        self._skip_lines()
        if not self.take(_IN):
            raise ShellSyntaxError("case lacks in")
        arms = []
        while self._skip_lines() and not _ESAC.match(self.text, self.at):
            patterns: list[Word] = []
            while not patterns or self.peek() == "|":
                self.at += self.peek() == ("|" if patterns else "(")
                self._skip_blanks()
                patterns.append(self.word())
                self._skip_blanks()
            self.expect(")")
            with self.nested():
                arms.append((tuple(patterns), self._commands_until(";;")))
            if self.peek(2) == ";;":
                self.at += 2
        self.expect("esac")
        return Case(subject, tuple(arms), source)


@lru_cache(maxsize=4096)
def _plain_word(text: str) -> Word:
    return Word((Text(text, False),), text, text)


def _holds_array(assignments: list[Assignment]) -> bool:
    return any(assignment.elements is not None for assignment in assignments)


def _unquoted(word: Word) -> str:
    """Its text, with a space for each part that is quoted or expands."""
    return "".join(part.value if isinstance(part, Text) and not part.quoted else " " for part in word.parts)


def _has_inner_tilde(word: Word) -> bool:
    return bool(re.search("[: ]~", _unquoted(word)))


def _closes_a_group(word: Word) -> bool:
    bare = _unquoted(word)
    return bare.endswith("}") and bare.count("}") > bare.count("{")
