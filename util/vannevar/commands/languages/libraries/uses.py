"""Gathers what a program hands to libraries, and turns it into effects."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vannevar.commands.engine.call import Call
from vannevar.commands.languages import Unreadable
from vannevar.commands.languages.libraries import names
from vannevar.model import limits
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import is_found, is_unbounded

# The patterns are compiled when first needed, since most programs use no library.
_ADDRESS = r"(?i)\b[a-z][a-z0-9+.-]*://|^(file:|//\w|www\.|[\w.-]+@[\w.-]+:)"
_CHANGING_SQL = r"""(?isx)
    \b(drop|alter|create(\s+or\s+replace)?)\s+(\w+\s+)?(table|database|schema|index|view|user|role)\b
    |\b(delete\s+from|(insert|replace|merge|vacuum)\s+(or\s+\w+\s+)?into|update\s+\S+\s+set|copy\s.*\sto)\b
    |(^|;)\s*(truncate|attach|grant|revoke)\s"""
_CODE = r"""(?x)__\w+__|\b(constructor|child_process|subprocess)\b|!!python|!ruby/|<%|\$\(|^\s*\||\|\s*$|@\w+\(
    |\b(import|require|eval|exec|system|popen|open|spawn)\s*\(|\bimport\s+\w|^os$|\b(os|sys|shutil|process|fs)[.:]\w
    |(^|[;&|])\s*(sudo|rm|mv|dd|git|curl|wget|chmod|kill|(ba|z)?sh)\s"""
_PICKLE = r"(?i).*\.(pkl|pickle|joblib|dill|pth?|ckpt)(\.\w+)?"
_LEADS_OUT = r"^(/\w|~/|\.\./)"
_FILE_NAME = r"[^\n]*(/|\.\w+$)[^\n]*"
_WRITING_MODE = r"[wax][bt+]*(:\w+)?|r[bt]?\+b?"
# Where an interpreter finds code, or what tells it where to look.
_HOLDS_CODE = r"""(?ix).*/((site|dist)-packages|node_modules|vendor|gems|\.?venv)(/.*)?
    |.*\.(pyc?|pth|so|[cm]?[jt]sx?|node|rb|gemspec)|.*/(package\.json|[jt]sconfig\.json|Gemfile)|.*\*"""


class Argument(NamedTuple):
    keyword: str  # none for one that is given by position
    texts: Sequence[str]  # what it may be, with a hole for whatever is no known text
    is_stream: bool = False  # an open file, or the content of one, which has been judged already


class Uses:
    def __init__(self) -> None:
        self.packages: dict[str, None] = {}
        self._texts: dict[tuple[str, bool], None] = {}  # each with whether it goes to a function that only reads
        self._outputs: dict[str, None] = {}

    def hand(self, texts: Iterable[str], is_only_read: bool = False) -> None:
        self._texts.update(dict.fromkeys((text, is_only_read) for text in texts))

    def may_hand(self, call: Call, texts: Iterable[str]) -> None:
        """Texts of which track was lost. Most are patterns and keys, so only the telling ones count."""
        for text in texts:
            is_telling = any(re.search(pattern, text) for pattern in (_ADDRESS, _CHANGING_SQL, _CODE, _LEADS_OUT))
            if (is_telling or _is_a_file(call, text)) and (text, True) not in self._texts:
                self.hand([text])

    def call(self, function: str, arguments: Sequence[Argument]) -> None:
        """Raises Unreadable where it opens or writes a file that cannot be told. The caller hands over the texts."""
        for argument in arguments:
            if names.is_risky_option(argument.keyword):
                raise Unreadable(f"passes {argument.keyword} to a library")
            if names.is_output_option(argument.keyword):
                self._write(function, [argument])
        by_position = [argument for argument in arguments if not argument.keyword]
        by_keyword = [argument for argument in arguments if names.is_path_option(argument.keyword)]
        files = by_keyword
        if names.writes(function):
            data = 1 if "dump" in function.lower() else 0  # what is dumped comes first
            if by_keyword or by_position[data:] or not names.may_return_its_output(function):
                self._write(function, by_keyword or by_position[data:2])
        elif names.opens(function):
            files = by_position[:1] + by_keyword or list(arguments[:1])
            if any(map(_may_be_a_writing_mode, arguments)):
                self._write(function, files)
        if any(is_unbounded(text) for file in files if not file.is_stream for text in file.texts):
            raise Unreadable(f"gives {function} a path that is known only at run time")

    def _write(self, function: str, candidates: Sequence[Argument]) -> None:
        files = [argument for argument in candidates if argument.texts and all(map(_names_a_file, argument.texts))]
        if not files and not any(argument.is_stream for argument in candidates):
            raise Unreadable(f"calls {function}, which may write to a place that cannot be told")
        self._outputs.update(dict.fromkeys(text for file in files for text in file.texts))

    def record(self, call: Call, language: str) -> None:
        """Raises Unreadable where a rule for the packages must not approve the program."""
        for text, is_only_read in self._texts:
            _check_text(call, text)
            _guess_path(call, text, is_only_read)
        for path in self._outputs:
            call.record(Effect(Kind.REPLACE, call.origin, guess=True), path)
            call.touch(Kind.WRITE, path)
        for package in self.packages:
            if may_be_written(call, package):
                raise Unreadable(f"loads {package} after the call may have changed code")
        for package in self.packages:
            detail = f"runs inline {language} that uses the library {package}"
            call.record(Effect(Kind.UNKNOWN, call.origin, detail, library=package), ".")


def may_be_written(call: Call, package: str) -> bool:
    """Whether the call has by now changed the package, or any code that the package might load in turn."""
    return any(re.fullmatch(_HOLDS_CODE, path) or f"/{package}/" in f"{path}/" for path in call.overlay.changed_paths())


def _may_be_a_writing_mode(argument: Argument) -> bool:
    is_not_known = argument.keyword == "mode" and any(map(is_unbounded, argument.texts))
    return is_not_known or any(re.fullmatch(_WRITING_MODE, text) for text in argument.texts)


def _names_a_file(text: str) -> bool:
    return not is_unbounded(text) and (is_found(text) or bool(re.fullmatch(_FILE_NAME, text)))


def _is_a_file(call: Call, text: str) -> bool:
    may_be_a_path = 0 < len(text) <= limits.PATH_CHARACTERS and "\0" not in text
    return may_be_a_path and call.exists(text) and not call.is_folder(text)


def _check_text(call: Call, text: str) -> None:
    if re.search(_ADDRESS, text):
        _record_address(call, text)
    if re.search(_CHANGING_SQL, text) or re.search(_CODE, text):
        raise Unreadable("hands a library what may be code, or SQL that changes something")
    if re.fullmatch(_PICKLE, text):
        raise Unreadable("hands a library a file that may be unpickled")


def _record_address(call: Call, url: str) -> None:
    from vannevar.commands.catalog.shared.requests import request  # few programs hold an address
    from vannevar.commands.urls import LOOPBACK, destination

    if not url.startswith("http") or url.count("://") > 1 or not LOOPBACK.fullmatch(destination(url).host):
        raise Unreadable("hands a library the address of another machine")
    request(call, [url], changes=False, follows=True)


def _guess_path(call: Call, text: str, is_only_read: bool) -> None:
    if is_unbounded(text) and "/" not in text:
        return
    if is_only_read and not re.search(r"[*?\[]", text):
        call.guess_paths([text], [Kind.READ])
        return
    call.guess_paths([text])
    if not is_only_read and (_is_a_file(call, text) or is_found(text)):  # nothing says that it is not the output
        call.guess_paths([text], [Kind.REPLACE])
