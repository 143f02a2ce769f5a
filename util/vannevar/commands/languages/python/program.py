"""From the text of a program to its effects."""

from __future__ import annotations

import ast
import os
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.tasks import inside
from vannevar.commands.languages import Unreadable, guesses, note_loaded
from vannevar.commands.languages.libraries.uses import may_be_written, role_of_option
from vannevar.commands.languages.python.calls import Calls
from vannevar.commands.languages.python.packages import computed_names
from vannevar.commands.languages.python.plain_uses import take_out
from vannevar.commands.languages.python.project import Project
from vannevar.commands.languages.python.scopes import Scope
from vannevar.commands.languages.python.shadows import check_imports
from vannevar.commands.languages.python.statements import Statements
from vannevar.commands.languages.python.values import Heap
from vannevar.model import limits
from vannevar.model.effects import READING_KINDS, Effect, Kind
from vannevar.shell.values import NAME, NUMBER, WORD, is_known, is_unbounded, shown

_MOST_PASSES = 24
_MOST_CHARACTERS = 200_000
_CHANGE_NO_NAMED_FILE = READING_KINDS | {Kind.RUN_CHECKS, Kind.RUN_PROJECT}
_FILE_NAME = "<inline program>"
_ENCODING = re.compile(r"(.*[\r\n])?[ \t\f]*#.*?coding[:=][ \t]*(?![ \t]|utf-?8(\s|$))", re.IGNORECASE)
_MAY_SHARE_NAMES = re.compile("global|nonlocal|:=")
_STAND_IN = "70919{:05}"  # digits are valid wherever a number or a piece of a string is

warnings.filterwarnings("ignore", module=_FILE_NAME)  # such as for "\d", which are the user's to see


def follow(call: Call, text: str, argv: Sequence[str], depth: int = 0) -> None:
    limits.check(depth, limits.NESTING, "levels of nesting")
    is_open = is_unbounded(text) or WORD in text  # then it is read for its hazards alone
    if is_open:
        call.runs_unknown_code(text)
    refusals: list[str] = []
    try:
        calls = _interpret(call, _parse(call, text, refusals), text, argv)
        if calls.heap.refusals and not refusals and not is_open:
            if is_known(text) and _follow_plain_uses(call, text, argv):
                return
            if _follow_libraries(call, text, argv, calls, refusals):
                return
    except Unreadable as error:
        refusals.append(str(error))
    except RecursionError:
        refusals.append("is nested too deeply")
    else:
        refusals += _record(call, calls)
        for program in calls.outside.evaluated:
            follow(call, program, argv, depth + 1)
    if refusals or is_open:
        guesses.look_over(call, text)
    if refusals and not is_open:
        _refuse(call, refusals[0])


def _refuse(call: Call, refusal: str) -> None:
    call.unknown(f"runs inline Python that {shown(refusal)}")


def _follow_libraries(call: Call, text: str, argv: Sequence[str], strictly: Calls, refusals: list[str]) -> bool:
    """Record the program, and say so, if its libraries are all that `strictly`, the first reading, could not follow."""
    if not strictly.outside.may_use_libraries:
        return False
    try:
        tree = _parse(call, text, [])
        calls = _interpret(call, tree, text, argv, follows_libraries=True)
    except Unreadable:
        return False
    if calls.heap.refusals:
        refusals += _refusals(calls)
        return False
    guesses.look_over(call, text)
    calls.outside.imports_much = True
    for refusal in _record(call, calls)[:1]:
        _refuse(call, refusal)
    for kind, path, selection in strictly.files.touched.keys() - calls.files.touched.keys():
        call.touch(kind, path, selection)  # such as a secret file that the first reading saw handed over
    uses = calls.packages.uses
    for name, value in calls.environment.assigned:
        uses.hand([value], role_of_option(name))
    if calls.packages.gets_plain_data:
        uses.may_hand(call, calls.heap.released_texts())
    if calls.packages.may_get_a_computed_name:
        uses.hand(computed_names(tree))
    try:
        if calls.outside.project.searches_elsewhere():
            raise Unreadable("may import a library from a folder that is not the project's, or has just been filled")
        uses.record(call, "Python")
    except Unreadable as error:
        _refuse(call, str(error))
    return True


def _follow_plain_uses(call: Call, text: str, argv: Sequence[str]) -> bool:
    """Record the program, and say so, if all that it does besides those uses is to read and compute.

    The order of its steps is not kept, so none of them may change what another one finds.
    """
    uses = take_out(_parse(call, text, []), Project(call).may_be_installed)
    if not uses:
        return False
    calls = _interpret(call, uses.rest, text, argv)
    only_reads = READING_KINDS.issuperset(kind for kind, _, _ in calls.files.touched)
    is_plain = not (
        calls.heap.refusals or calls.outside.called or calls.outside.companions or calls.environment.assigned
    )
    # An earlier part of the call may have put any code where an import finds it.
    if not only_reads or not is_plain or (uses.packages and _may_have_new_code(call, uses.packages)):
        return False
    calls.outside.imports_much |= bool(uses.commands)
    _record(call, calls)
    for module in dict.fromkeys(uses.packages):
        package = module.partition(".")[0]
        library = package if Project(call).is_a_library(module) and not may_be_written(call, package) else ""
        detail = f"runs inline Python that imports {module}"
        call.record(Effect(Kind.RUN_PROJECT, call.origin, detail, library=library), ".")
    with call.watching() as kinds:
        for words in uses.commands:
            call.run(words, stdin=call.stdin.altered())
    if not kinds <= _CHANGE_NO_NAMED_FILE:
        call.unknown("runs inline Python that starts a command which changes something")
    return True


def _may_have_new_code(call: Call, modules: list[str]) -> bool:
    packages = {module.partition(".")[0] for module in modules}
    places = [place for root in (".", "src") for place in call.places(root)]
    changed = {name.partition(".")[0] for place in places for name in call.overlay.changed_names(place)}
    is_filled = any(call.was_changed(f"{place}/*") for place in places) or any(
        call.overlay.changed_names(f"{place}/{package}") for place in places for package in packages
    )
    return bool(call.variable("PYTHONPATH")) or is_filled or not changed.isdisjoint(packages)


def look_for_hazards(call: Call, text: str, argv: Sequence[str]) -> None:
    """For a script, which counts as running the project whatever else it does."""
    guesses.look_over(call, text)
    with suppress(Unreadable, RecursionError):
        _record_effects(call, _interpret(call, _parse(call, text, []), text, argv))


def _record_effects(call: Call, calls: Calls) -> None:
    for kind, path, selection in calls.files.touched:
        call.touch(kind, path, selection)
    for path in calls.files.lost_trees:
        guesses.deletes_tree(call, path)
    for folder, words in calls.outside.commands:
        with inside(call, folder):
            guesses.starts(call, words)


def _record(call: Call, calls: Calls) -> list[str]:
    """Record what the program does, and return what cannot be followed, the most telling first."""
    outside = calls.outside
    _record_effects(call, calls)
    if outside.imports_much:
        standard = {name.partition(".")[0] for name in call.host.names(os.path.dirname(os.__file__))}
        check_imports(call, standard - {"test", "__pycache__"})
    if calls.environment.shows_secrets:
        guesses.prints_environment(call)
    for name, value in calls.environment.assigned:
        call.sets(name, value)
    refusals = _refusals(calls)
    refusals += (
        f"loads {path}, which the call changes" for path in outside.project.named_files if call.was_changed(path)
    )
    if not outside.project.imported and not calls.packages.uses.packages:
        if "sys.path" in outside.companions:
            refusals.append("uses sys.path")
        elif outside.companions and not refusals:
            call.does(Kind.RUN_PROJECT, f"runs inline Python that uses {outside.companions[0]}")
    if outside.project.imported and not refusals:
        detail = f"runs inline Python that uses the project's {', '.join(dict.fromkeys(outside.project.imported))}"
        call.record(Effect(Kind.RUN_PROJECT, call.origin, detail), ".")
        for file in dict.fromkeys(outside.project.files):
            note_loaded(call, file)
    call.guess_paths(outside.words)
    return refusals


def _refusals(calls: Calls) -> list[str]:
    return [*(f"calls {name}" for name in calls.outside.called), *calls.heap.refusals]


def _parse(call: Call, text: str, refusals: list[str]) -> ast.Module:
    if len(text) > _MOST_CHARACTERS:
        raise Unreadable(f"is past the limit of {_MOST_CHARACTERS:,} characters")
    if _ENCODING.match(text):
        raise Unreadable("declares an encoding")
    text = call.searches.reparsed(text)
    holes = {_STAND_IN.format(ord(hole)): hole for hole in set(text) if not is_known(hole)}
    filled = text.removeprefix("\ufeff").translate({ord(hole): digits for digits, hole in holes.items()})
    try:
        tree = ast.parse(filled, _FILE_NAME)
    except (SyntaxError, ValueError, MemoryError) as error:  # a newer Python may well run it
        refusals.append(f"cannot be parsed: {getattr(error, 'msg', error)}")
        tree = _readable_parts(filled)
    if not holes and "\\u" not in text.lower():
        return tree
    constants = [node for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    if any(isinstance(node.value, str) and not is_known(node.value) for node in constants):
        raise Unreadable("holds a broken character")
    for digits, hole in holes.items():
        if _restore(constants, digits, hole) != text.count(hole) or not _stays_data(call, hole):
            refusals.append("has a part that is known only at run time")
    return tree


def _readable_parts(text: str) -> ast.Module:
    """The statements that can be parsed each by itself, in which hazards may still show."""
    tree = ast.parse("")
    for part in re.split("[;\n]", text):
        with suppress(SyntaxError, ValueError, MemoryError):
            tree.body += ast.parse(part.strip(), _FILE_NAME).body
    return tree


def _stays_data(call: Call, hole: str) -> bool:
    """The name of a file that the shell inserts could end the string that it stands in."""
    search = call.searches.behind(hole)
    if search and not re.search(r"""['"\\{}\n]""", search[0]):
        call.touch(Kind.LIST, hole)
        return True
    return hole in (NAME, NUMBER)


def _restore(constants: list[ast.Constant], digits: str, hole: str) -> int:
    """Put back what the shell fills in, and count the places where it stands as data."""
    count = 0
    for node in constants:
        if isinstance(node.value, str):
            count += node.value.count(digits)
            node.value = node.value.replace(digits, hole)
        elif hole == NUMBER:
            count += node.value == int(digits)
    return count


def _interpret(call: Call, tree: ast.Module, text: str, argv: Sequence[str], follows_libraries: bool = False) -> Calls:
    shared: set[str] = set()
    if _MAY_SHARE_NAMES.search(text):
        for node in ast.walk(tree):
            if isinstance(node, (ast.Global, ast.Nonlocal)):
                shared.update(node.names)
            elif isinstance(node, ast.NamedExpr):
                shared.add(node.target.id)
    heap = Heap()
    while heap.passes < _MOST_PASSES:
        heap.start_pass()
        calls = Calls(call, heap, argv, follows_libraries)
        Statements(calls, Scope(heap, tree, shared)).value(tree)
        if not heap.is_stale:
            calls.files.finish()
            return calls
    raise Unreadable("is too tangled to follow")
