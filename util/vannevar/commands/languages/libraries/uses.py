"""Gathers what a program hands to libraries, and turns it into effects."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from vannevar.commands.engine.call import Call
from vannevar.commands.languages import Unreadable
from vannevar.commands.languages.libraries import names
from vannevar.model import limits
from vannevar.model.effects import Effect, Kind, Selection
from vannevar.shell.values import is_found, is_known, is_unbounded

# The patterns are compiled when first needed, since most programs use no library.
_ADDRESS = r"""(?ix)\b[a-z][a-z0-9+.-]*://|^(file:|//\w|www\.|[\w.-]+@[\w.-]+:)
    |^([\w.-]+\.(com|org|net|io|internal)|(?!127\.|0\.)(\d+\.){3}\d+)(:\d+)?$"""
_CHANGING_SQL = r"""(?isx)
    \b(drop|alter|create(\s+or\s+replace)?)\s+(\w+\s+)?(table|database|schema|index|view|user|role)\b
    |\b(delete\s+from|(insert|replace|merge|vacuum)\s+(or\s+\w+\s+)?into|update\s+\S+\s+set|copy\s.*\sto)\b
    |(^|;)\s*(truncate|attach|grant|revoke)\s"""
_CODE = r"""(?x)__\w+__|\b(constructor|child_process|subprocess)\b|!!python|!ruby/|<%|\$\(|^\s*\||\|\s*$|@\w+\(
    |\b(import|require|eval|exec|system|popen|open|spawn)\s*\(|\bimport\s+\w|^os$|\b(os|sys|shutil|process|fs)[.:]\w
    |(^|[;&|])\s*(sudo|rm|mv|dd|git|curl|wget|chmod|kill|(ba|z|s)?sh|np[mx]|pip|docker|kubectl)\s
    |^(sudo|rm|git|curl|unsafe)$|\benv:\w"""
_PICKLE = r"(?i).*\.(pkl|pickle|joblib|dill|pth?|ckpt)(\.\w+)?"
ENDING = r"([_-][\w-]{0,40})?\.[a-z][a-z0-9]{1,6}"  # of a file's name, as in `_small.png`
_LEADS_OUT = r"^(/\w|~/|\.\./)"
_FILE_NAME = r"[^\n]*(/|\.\w+$)[^\n]*"
_GLOB = r"(?P<root>([\w.-]+/)*)(?P<folders>(\*\*?/)*)(?P<name>[\w.-]*\*[\w.{},*-]*)"
_ONLY_MATCHES = r"glob|match|pathspec|ignore"  # in the name of a package
_WRITING_MODE = r"[wax][bt+]*(:\w+)?|r[bt]?\+b?"
# Where an interpreter finds code, or what tells it where to look.
_HOLDS_CODE = r"""(?ix).*/((site|dist)-packages|node_modules|vendor|gems|\.?venv)(/.*)?
    |.*\.(pyc?|pth|so|[cm]?[jt]sx?|node|rb|gemspec)|.*/(package\.json|[jt]sconfig\.json|Gemfile)|.*\*"""

# What a text is to the function that gets it. A setting such as mode="test" may be a file, but is taken for no folder.
Role = Literal["input", "setting", "any"]


class Argument(NamedTuple):
    keyword: str  # none for one that is given by position
    texts: Sequence[str]  # what it may be, with a hole for whatever is no known text
    is_stream: bool = False  # an open file, or the content of one, which has been judged already


class Uses:
    def __init__(self) -> None:
        self.packages: dict[str, None] = {}
        self._texts: dict[tuple[str, Role], None] = {}
        self._outputs: dict[str, None] = {}

    def hand(self, texts: Iterable[str], role: Role = "any") -> None:
        self._texts.update(dict.fromkeys((text, role) for text in texts))

    def may_hand(self, call: Call, texts: Iterable[str]) -> None:
        """Texts of which track was lost. Most are patterns and keys, so only the telling ones count."""
        for text in texts:
            is_telling = any(re.search(pattern, text) for pattern in (_ADDRESS, _CHANGING_SQL, _CODE, _LEADS_OUT))
            if (is_telling or _is_a_file(call, text)) and (text, "input") not in self._texts:
                self.hand([text])

    def call(self, function: str, arguments: Sequence[Argument]) -> None:
        """Raises Unreadable where it opens or writes a file that cannot be told. The caller hands over the texts."""
        for argument in arguments:
            if names.is_risky_option(argument.keyword):
                raise Unreadable(f"passes {argument.keyword} to a library")
            if names.is_address_option(argument.keyword) and any(map(is_unbounded, argument.texts)):
                raise Unreadable(f"gives {function} an address that is known only at run time")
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
        only_matches = all(re.search(_ONLY_MATCHES, package) for package in self.packages)
        for text, role in self._texts:
            _check_text(call, text)
            _guess_path(call, text, role)
            if role != "input" and not only_matches:
                _guess_matches(call, text)
        for path in self._outputs:
            if "." not in os.path.basename(path):  # `savefig` and its kin add the ending
                _guess_matches(call, f"{path}.*")
            call.record(Effect(Kind.REPLACE, call.origin, guess=True), path)
            call.touch(Kind.WRITE, path)
        for package in self.packages:
            if may_be_written(call, package):
                raise Unreadable(f"loads {package} after the call may have changed code")
        for package in self.packages:
            detail = f"runs inline {language} that uses the library {package}"
            call.record(Effect(Kind.UNKNOWN, call.origin, detail, library=package), ".")


def role_of_option(keyword: str) -> Role:
    return "any" if names.may_take_a_folder(keyword) else "setting"


def may_be_written(call: Call, package: str) -> bool:
    """Whether the call has by now changed the package, or any code that the package might load in turn."""
    return any(re.fullmatch(_HOLDS_CODE, path) or f"/{package}/" in f"{path}/" for path in call.overlay.changed_paths())


def _may_be_a_writing_mode(argument: Argument) -> bool:
    is_not_known = argument.keyword == "mode" and any(map(is_unbounded, argument.texts))
    return is_not_known or any(re.fullmatch(_WRITING_MODE, text) for text in argument.texts)


def _names_a_file(text: str) -> bool:
    return not is_unbounded(text) and (is_found(text) or bool(re.fullmatch(_FILE_NAME, text)))


def _exists(call: Call, text: str) -> bool:
    return 0 < len(text) <= limits.PATH_CHARACTERS and "\0" not in text and call.exists(text)


def _is_a_file(call: Call, text: str) -> bool:
    return _exists(call, text) and not call.is_folder(text)


def _check_text(call: Call, text: str) -> None:
    if re.search(_ADDRESS, text):
        _record_address(call, text)
    if re.search(_CHANGING_SQL, text) or re.search(_CODE, text):
        raise Unreadable("hands a library what may be code, or SQL that changes something")
    if re.fullmatch(_PICKLE, text):
        raise Unreadable("hands a library a file that may be unpickled")
    if not is_known(os.path.basename(text)) and not is_found(text) and re.search(f"{ENDING}$", text):
        raise Unreadable("may hand a library a file whose name is put together at run time")


def _record_address(call: Call, url: str) -> None:
    from vannevar.commands.catalog.shared.requests import request  # few programs hold an address
    from vannevar.commands.urls import LOOPBACK, destination

    if not url.startswith("http") or url.count("://") > 1 or not LOOPBACK.fullmatch(destination(url).host):
        raise Unreadable("hands a library the address of another machine")
    request(call, [url], changes=False, follows=True)


def _guess_path(call: Call, text: str, role: Role) -> None:
    if is_unbounded(text) and "/" not in text:
        return
    if role == "input" and not re.search(r"[*?\[]", text):
        call.guess_paths([text], [Kind.READ])
        return
    call.guess_paths([text])
    is_there = _is_a_file(call, text) if role == "setting" and "/" not in text else _exists(call, text)
    if role != "input" and (is_there or is_found(text)):  # nothing says that it is not the output
        call.guess_paths([text], [Kind.REPLACE])


def _guess_matches(call: Call, text: str) -> None:
    """The files that the text stands for, if it is a glob, may be the output."""
    glob = re.fullmatch(_GLOB, text) if len(text) <= limits.PATH_CHARACTERS else None
    if glob and re.search(r"/|\*\.\w", text) and call.is_folder(glob["root"] or "."):
        selection = Selection(
            names=() if "{" in text else (glob["name"],),
            hidden=False,
            max_depth=None if "**" in text else 1 + glob["folders"].count("/"),
        )
        call.guess_paths([call.found(glob["root"] or ".", selection)], [Kind.REPLACE])
