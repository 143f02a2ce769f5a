"""What compilers, build systems and linters have in common."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from vannevar.commands.engine.arguments import write_output
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.task_names import is_check
from vannevar.commands.engine.tasks import run_task
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import NAME, NUMBER, is_known, shown

_STEERING_NAME = re.compile(
    r"""(?ix) exec|command|cmd|tool|compiler|linker|launcher|emulator|script|event|agent|plugin|import|include|targets
    |wrapper|runner|program|hook|init|flags|arg(s|line)|opt(ion)?s|logger|adapter|class\.?path|ext\.|home|rule|clang.?tidy
    |cppcheck|tasks|(surefire|failsafe)\.debug|^(cc|cxx|ld|ar|path|shell)$|(exe|jvm|_ar|_ranlib|_strip)$"""
)
_SHIPPING_NAME = re.compile(r"(?i)^(?!.*skip).*(deploy|upload|push|publish(url|profile)|^scan$)")
_OUTPUT_NAME = re.compile(
    r"(?i)(output(file|path)?|(log|report)_?file(name|path)?|documentationfile|errorlog|repo\.local"
    r"|(out|output|build|dest|publish|cache|reports?)[._]?dir(ectory)?|artifactspath)$"
)
_SWITCH = re.compile(rf"(?i)|true|false|on|off|yes|no|[\d.{NUMBER}]*[\d{NUMBER}]")
_ORDINARY_FLAG = (
    r"-O\w?|-g\w*|-w|-W(?![lap],)[\w=+-]+|-[DU][\w=.]+|-std=[\w+]+|-m(arch|tune|cpu)=[\w.+-]+|-pthread|-pedantic|-static"
    r"|--coverage|-f(no-[\w=,-]+|sanitize=[\w,-]+|PI[CE]|lto|openmp)|-Xm[sx]\d+\w?|-Dfile\.encoding=[\w-]+"
)
_ORDINARY_VALUE = re.compile(rf"(cc|gcc|[cg]\+\+|clang(\+\+)?|s?ccache)(-\d+)?|(({_ORDINARY_FLAG})( +|$))+")
_INERT_VALUE = re.compile(rf"[\w .,:;/@#*?!%+=~\[\]{NAME}{NUMBER}-]*")


def cleans(call: Call, settings: Iterable[str]) -> None:
    """A build's `clean` empties the folders that its settings name."""
    for name, _, value in (setting.partition("=") for setting in settings):
        if value and re.search("(?i)(dir|directory|root|folder)$", name):
            call.use("delete", value)


def works_in(call: Call, *paths: str) -> None:
    """A build leaves its output beside the project file or in the folder that it is given, so it works there too."""
    for path in paths:
        call.use("read", path)
        call.touch(Kind.RUN_CHECKS, path)


def starts_project(call: Call, *paths: str) -> None:
    """A pattern for starting this project covers one in a temporary folder, which may be anyone's, only by name."""
    for path in paths or (".",):
        if any(call.area(place) == "scratch" for place in call.places(path)):
            detail = "runs code from outside the project"
            call.record(Effect(Kind.RUN_PROJECT, call.origin, detail, option=(path,), must_be_spelled=True))


def passes_operands(call: Call) -> None:
    """They go to code of the project's, which may take any of them for a path."""
    call.guess_paths(call.operands)


def run_script(call: Call, words: Sequence[str]) -> None:
    """Judge an interpreter's script and arguments."""
    if not words or words[0] in ("-", "/dev/stdin", *call.pipes):
        source = call.pipes.get(words[0], call.stdin) if words else call.stdin
        call.runs_unknown_code("".join(source.values))
        return
    call.use("read", words[0])
    call.does(Kind.RUN_PROJECT, f"runs {shown(words[0])}")
    call.guess_paths(words[1:])


def run_inline(call: Call, programs: Iterable[str]) -> None:
    for program in programs:
        if call.program_text(program) is not None:
            call.unknown("runs inline code")


def refuse_response_files(call: Call) -> None:
    """Compilers expand `@file` before they read options, so it counts even as an option's value."""
    for word in call.origin.argv[1:]:
        if word.startswith("@"):
            call.unknown(f"takes more arguments from {shown(word[1:])}", word)


def allow_only(call: Call, option: str, harmless: str) -> None:
    """Any other value of this option may name a program or hand it arguments."""
    for value in call.values(option):
        if not re.fullmatch(harmless, value):
            call.use("program", value, option=(option.rstrip(":*"),))


def define(call: Call, settings: Iterable[str]) -> None:
    """Judge `name=value` settings of a build. They are open-ended, so the name and the value's shape decide."""
    for setting in settings:
        name, _, value = setting.partition("=")
        steers = _STEERING_NAME.search(name) and not (_SWITCH.fullmatch(value) or _ORDINARY_VALUE.fullmatch(value))
        if steers or not is_known(name) or _SHIPPING_NAME.match(name) or not _INERT_VALUE.fullmatch(value):
            call.does(Kind.UNKNOWN, f"sets {shown(name)}, which can change what runs", (setting,))
        else:
            call.guess_paths(part for part in re.split("[,;: ]", value) if re.search(r"/|^[.~]", part))
            if value and _OUTPUT_NAME.search(name) and call.exists(value):
                write_file_or_folder(call, value)


def write_file_or_folder(call: Call, path: str) -> None:
    if call.is_folder(path):
        call.use("output", path)
    else:
        write_output(call, path)


def run_tasks(call: Call, names: Iterable[str], standard: Mapping[str, Kind]) -> None:
    """Judge tasks. `standard` gives the effects of those that come with the tool, by regular expression."""
    for name in names:
        kind = standard_effect(name, standard)
        if kind is None:
            run_task(call, name)
        else:
            call.does(kind, option=(name,) if kind in (Kind.DISCARD, Kind.SECRET_READ) else ())


def standard_effect(name: str, standard: Mapping[str, Kind]) -> Kind | None:
    matches = (kind for pattern, kind in standard.items() if re.fullmatch(pattern, name, re.VERBOSE))
    return next(matches, None) if is_known(name) else None


def build_targets(call: Call, names: Iterable[str]) -> None:
    """A target is usually named after the file that it builds, so it is a build unless its name says more."""
    for name in names:
        if re.fullmatch(r"(un)?install(/\w+)?", name):
            call.does(Kind.INSTALL)
        elif re.fullmatch(r"(Experimental|Nightly|Continuous)(Submit|MemoryCheck)?", name):
            call.does(Kind.REMOTE_WRITE, "sends its results to a CDash server")
        elif not is_check(f"build {name}") or re.match(r"(?i)(run|flash|exec|debug|release)(?![a-z])", name):
            run_task(call, name)
