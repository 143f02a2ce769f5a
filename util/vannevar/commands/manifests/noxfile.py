"""The commands that nox's sessions spell out with plain strings."""

from __future__ import annotations

import ast
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from vannevar.commands.manifests.documents import Unparsable
from vannevar.commands.manifests.recipes import Recipe

# Filling the session's own environment is its ordinary work, as is all that `install` and `run_install` do.
_FILLS_ENVIRONMENT = re.compile(r"(python -m |uv )?(pip|uv|poetry|pdm|pipenv|flit) (install|sync)\b")
_PLAIN_CALLS = {"shutil.rmtree": "rm -rf", "os.remove": "rm", "os.unlink": "rm", "os.system": "sh -c"}


class Session(NamedTuple):
    recipe: Recipe
    tags: tuple[str, ...]
    is_default: bool


def sessions(text: str, folder: str) -> dict[str, Session]:
    try:
        module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise Unparsable(str(error)) from error
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    defaults = _default_names(module)
    found = {}
    for function in functions.values():
        settings = _settings(function)
        if settings is None:
            continue
        name = next(iter(_strings(settings.get("name"))), function.name)
        calls = list(_calls(function, functions, seen={function.name}))
        notified = (call.args[0] for call in calls if call.args and _callee(call).endswith(".notify"))
        needs = tuple(needed for node in (settings.get("requires"), *notified) for needed in _strings(node))
        is_left_out = "default" in settings and ast.unparse(settings["default"]) == "False"
        found[name] = Session(
            Recipe(tuple(filter(None, map(_command, calls))), needs, folder),
            tuple(_strings(settings.get("tags"))),
            is_default=not is_left_out if defaults is None else name in defaults,
        )
    return found


def _default_names(module: ast.Module) -> list[str] | None:
    """None where every session runs unless it says otherwise."""
    assignments = (node for node in ast.walk(module) if isinstance(node, ast.Assign))
    values = [node.value for node in assignments if ast.unparse(node.targets[0]).endswith("options.sessions")]
    return [name for value in values for name in _strings(value)] if values else None


def _settings(function: ast.FunctionDef) -> dict[str | None, ast.expr] | None:
    """The arguments of its `@nox.session`; None if it is no session."""
    for decorator in function.decorator_list:
        if ast.unparse(decorator).partition("(")[0].rpartition(".")[2] == "session":
            return {each.arg: each.value for each in decorator.keywords} if isinstance(decorator, ast.Call) else {}
    return None


def _calls(function: ast.FunctionDef, functions: dict[str, ast.FunctionDef], seen: set[str]) -> Iterator[ast.Call]:
    """With those of the file's other functions that it calls."""
    for call in (node for node in ast.walk(function) if isinstance(node, ast.Call)):
        yield call
        if (name := _callee(call)) in functions and name not in seen:
            seen.add(name)
            yield from _calls(functions[name], functions, seen)


def _command(call: ast.Call) -> str:
    """As far as its first word that is worked out at run time; empty for a call that runs nothing."""
    words = []
    for argument in call.args:
        if not isinstance(argument, ast.Constant) or not isinstance(argument.value, str):
            break
        words.append(argument.value)
    name = _callee(call)
    if name in _PLAIN_CALLS and words:
        return f"{_PLAIN_CALLS[name]} {shlex.quote(words[0])}"
    if name.startswith("subprocess.") and call.args:
        return words[0] if words else shlex.join(_strings(call.args[0]))
    command = shlex.join(words)
    return command if name.endswith(".run") and not _FILLS_ENVIRONMENT.match(command) else ""


def _callee(call: ast.Call) -> str:
    return ast.unparse(call.func)


def _strings(node: ast.expr | None) -> list[str]:
    items = node.elts if isinstance(node, (ast.List, ast.Tuple)) else [node]
    return [item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]
