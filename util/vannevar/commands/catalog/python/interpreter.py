"""The Python interpreter: inline programs count as what they do, and modules as the tools they are."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands.catalog.python.tools import RUNNABLE_MODULES
from vannevar.commands.catalog.shared.handlers import after_word
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.losses.outputs import check_output
from vannevar.commands.engine.notation import command
from vannevar.commands.languages import run_script, source, transforms
from vannevar.commands.languages.python.library import IMPORTED
from vannevar.commands.languages.python.shadows import check_imports
from vannevar.model.effects import Kind, Selection
from vannevar.shell.values import blurred, is_known, shown

_PLAIN_SETTING = re.compile(r"dev|utf8(=[01])?|importtime|faulthandler|tracemalloc(=\d+)?|frozen_modules=\w+")
_RUN_AS_MAIN = IMPORTED | {"argparse", "compileall", "filecmp", "pkgutil", "runpy", "sysconfig"}
_STANDARD_TOOLS = frozenset(
    "unittest doctest json.tool py_compile compileall venv http.server ensurepip cProfile".split()
)
_APPLICATION_TOOLS = frozenset("alembic celery fastapi flask gunicorn streamlit uvicorn".split())
_DJANGO_CHECKS = (("test",), ("check",), ("makemigrations",))
_REPORTS = frozenset({"site", "sysconfig", "platform"})


def _json_output(call: Call) -> None:
    if len(set(call.operands)) == 2:  # with the same file twice, it is an edit
        check_output(call, call.operands[1])


def _inline(call: Call, texts: Sequence[str], argv: Sequence[str]) -> None:
    from vannevar.commands.languages.python.program import follow  # most calls never need `ast`

    for text in texts:
        follow(call, text, argv)
    check_imports(call, IMPORTED)  # afterwards, since the program may write what it then imports


def _python(call: Call) -> None:
    transforms(call)
    if call.name.startswith("python2"):
        call.unknown("is Python 2")
    # A warning's category may name a module, which is then imported.
    if any("." in ":".join(w.split(":")[2:3]) or not is_known(w) for w in call.values("-W")):
        call.use("program", *call.values("-W"), option=["-W"])
    if not all(map(_PLAIN_SETTING.fullmatch, call.values("-X"))):
        call.does(Kind.UNKNOWN, "has an -X setting whose effect cannot be followed", ["-X"])
    if call.has("-V", "-h"):
        call.effect = Kind.MACHINE_READ
    elif call.has("-c"):
        words = call.values("-c")
        _inline(call, words[:1], ["-c", *words[1:]])
    elif call.has("-m"):
        _module(call, *call.values("-m") or [""])
    elif (stream := source(call, (call.operands or ["-"])[0])) is None:
        _script(call, *call.operands)
    elif stream.exact:
        _inline(call, stream.values, call.operands or [""])
    else:
        call.runs_unknown_code(blurred(stream.values))


def _script(call: Call, path: str, *arguments: str) -> None:
    """Django's manage.py is a launcher, so its checks count as the tool's own."""
    if path.rpartition("/")[2] == "manage.py" and arguments[:1] in _DJANGO_CHECKS and call.is_in_project(path):
        call.use("code", path)
        call.run(["django-admin", *arguments], routine=True)
    else:
        run_script(call, path, *arguments)
        for text in call.written.texts(call.places(path)):
            from vannevar.commands.languages.python.program import look_for_hazards

            look_for_hazards(call, text, [path, *arguments])


def _module(call: Call, name: str, *arguments: str) -> None:
    package = name.partition(".")[0]
    if name in _REPORTS and not arguments:
        call.effect = Kind.MACHINE_READ
    elif name in RUNNABLE_MODULES or name in _STANDARD_TOOLS or name in _APPLICATION_TOOLS or name == "vannevar":
        call.output = call.run(["pyproject-build" if name == "build" else name, *arguments], routine=True)
    else:
        is_own = any(call.exists(f"{root}/{package}{suffix}") for root in (".", "src") for suffix in ("", ".py"))
        if is_own:
            call.does(Kind.RUN_PROJECT, f"runs the module {shown(name)}")
        else:
            call.unknown(f"runs the module {shown(name)}", name)
        call.guess_paths(arguments)
        return
    is_pure = name in _REPORTS or name in ("json.tool", "py_compile", "compileall")
    check_imports(call, _RUN_AS_MAIN if is_pure else [package], strictly=is_pure)


def _unittest(call: Call) -> None:
    """An operand is a module, a file, or after `discover` a folder."""
    for name in after_word(call.operands, "discover"):
        call.use("target", name)


def _profile(call: Call) -> None:
    """To the profiler, its first operand is a file or a module whatever it looks like."""
    if not call.operands or call.operands[0].startswith("-"):
        call.unknown("profiles no plain script")
    else:
        call.run(["python", "-m", *call.operands] if call.has("-m") else ["python", *call.operands], routine=True)


def _compile(call: Call) -> None:
    if not call.operands:
        call.unknown("compiles everything on Python's search path")
    for path in call.operands:
        call.touch(Kind.READ, path, Selection(names=("*.py",), only="files"))


def _create_environment(call: Call) -> None:
    call.use("delete" if call.has("--clear") else "write", *call.operands)


def _serve(call: Call) -> None:
    call.touch(Kind.READ, call.value("-d") or ".", Selection(links="descend"))


command(
    "python|python3|pypy",
    flags="-bBEIOPqRsSu -V|--version -h|--help",
    options={
        "-c": "rest",
        "-m": "rest",
        "-W": "own",
        "-X": "own",
        "-i": "adds unknown",
    },
    operands="own*",
    syntax="getopt",
    options_first=True,
    help="--help --version -h -V",
    then=_python,
    examples={
        "python3 -V": "machine-read",
        "python3 -c 'import json, sys; print(json.load(open(sys.argv[1])))' a": "read a",
        """echo 'open("a", "w")' | python3.12 -""": "write a",
        "python3 -c 'import socket'": "unknown",
        "python src/app.py --port 1": "run-project",
        "python -m src.app": "run-project",
        "python -m pytest -q": "run-checks",
    },
)
command(
    "unittest",
    Kind.RUN_CHECKS,
    flags="-v|--verbose -q|--quiet -f|--failfast -c|--catch -b|--buffer -k= --locals --durations= -p|--pattern=",
    options={
        "-s|--start-directory": "target",
        "-t|--top-level-directory": "target",
    },
    operands="own*",
    help="--help --version",
    then=_unittest,
    examples={"python -m unittest discover -s tests": "run-checks, read tests"},
)
command(
    "doctest",
    Kind.RUN_CHECKS,
    flags="-v|--verbose -f|--fail-fast -o|--option=",
    operands="code*",
    help="--help --version",
    examples={"python -m doctest a": "run-checks, read a"},
)
command(
    "cProfile",
    flags="-m -s|--sort=",
    options={"-o|--outfile": "write"},
    operands="own*",
    options_first=True,
    help="--help",
    then=_profile,
    examples={"python -m cProfile -o a -m pytest": "run-checks, write a"},
)
command(
    "json.tool",
    flags="--sort-keys --no-ensure-ascii --json-lines --indent= --tab --no-indent --compact",
    operands="read? write?",
    help="--help --version",
    then=[transforms, _json_output],
    examples={"python -m json.tool a b": "read a, write b"},
)
command(
    "py_compile|compileall",
    Kind.RUN_CHECKS,
    flags="-q|--quiet -fl -r= -x= -j|--workers= -o=",
    operands="own*",
    help="--help --version",
    then=_compile,
    examples={"python -m compileall -q src": "run-checks, read src/**"},
)
command(
    "venv",
    Kind.INSTALL,
    flags="--system-site-packages --symlinks --copies --clear --upgrade --upgrade-deps --without-pip --prompt=",
    operands="own*",
    help="--help --version",
    then=_create_environment,
    examples={"python -m venv a": "install, write a", "python -m venv --clear a": "install, delete a"},
)
command(
    "ensurepip",
    Kind.INSTALL,
    flags="-U|--upgrade --user --default-pip -v|--verbose",
    help="--help --version",
    examples={"python -m ensurepip": "install"},
)
command(
    "http.server",
    Kind.PROCESS,
    flags="-b|--bind= -p|--protocol=",
    options={
        "-d|--directory": "own",
        "--cgi": "adds unknown",
    },
    operands="text?",
    help="--help --version",
    then=_serve,
    examples={"python -m http.server -d docs 8000": "process, read docs/**"},
)
