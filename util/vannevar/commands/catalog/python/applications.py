"""The tools that start a Python application: web servers, Celery and Alembic."""

from __future__ import annotations

import re

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_RUN = Kind.RUN_PROJECT
_APPLICATION = re.compile(r"(?P<module>[\w./-]+?)(\.py)?(:[\w.]+(\(\))?)?", re.ASCII)
_LISTENING = OptionList(flags="--host= --port= --[no-]reload --workers= --root-path= --[no-]proxy-headers")


def _load(call: Call, applications: list[str]) -> None:
    """Gunicorn and Flask call a function with the arguments that follow its name: `os:system("...")`."""
    for application in applications:
        if not (named := _APPLICATION.fullmatch(application)):
            call.unknown("loads an application that is no plain module or file", application)
        elif "/" in application:
            call.use("folder", named["module"].rpartition("/")[0] or "/")
            call.use("code", f"{named['module'].rpartition('/')[2]}.py")
        else:
            call.use("code", f"{named['module'].replace('.', '/')}.py")


def _loads_operand(call: Call) -> None:
    _load(call, call.operands)


def _loads_option(call: Call) -> None:
    _load(call, call.values("--app") + call.variable("FLASK_APP"))


command(
    "uvicorn",
    _RUN,
    include=[_LISTENING],
    flags="--factory --log-level= --[no-]access-log --[no-]use-colors --reload-include= --reload-exclude= --lifespan= "
    "--timeout-keep-alive= --timeout-graceful-shutdown= --forwarded-allow-ips=",
    options={
        "--app-dir": "folder",
        "--reload-dir": "list",
        "--env-file": "read",
    },
    operands="own",
    help="--help --version",
    then=_loads_operand,
    examples={"uvicorn src.app:api --reload": "run-project, read src/app.py"},
)
command(
    "gunicorn",
    _RUN,
    flags="-b|--bind= -w|--workers= -k|--worker-class= --threads= -t|--timeout= --reload --preload --log-level=",
    options={"--chdir": "folder"},
    operands="own",
    help="--help --version -h",
    then=_loads_operand,
    examples={"gunicorn -w 2 'app:create()'": "run-project, read app.py"},
)
command(
    "hypercorn",
    _RUN,
    flags="-b|--bind= -w|--workers= --reload --log-level= --root-path=",
    operands="own",
    help="--help -h",
    then=_loads_operand,
    examples={"hypercorn src.app:api --reload": "run-project, read src/app.py"},
)
command(
    "daphne",
    _RUN,
    flags="-b|--bind= -p|--port= -v|--verbosity= --proxy-headers",
    operands="own",
    help="--help -h",
    then=_loads_operand,
    examples={"daphne -p 8000 src.app:api": "run-project, read src/app.py"},
)
command("fastapi", options_first=True, help="--help --version", subcommand_help="--help")
command(
    "fastapi dev|run",
    _RUN,
    include=[_LISTENING],
    operands="own?",
    then=_loads_operand,
    examples={"fastapi dev app.py": "run-project, read app.py"},
)
command("streamlit", options_first=True, help="--help --version", subcommand_help="--help")
command(
    "streamlit run",
    _RUN,
    flags="--server.port= --server.address= --server.headless= --browser.gatherUsageStats=",
    operands="own",
    then=_loads_operand,
    examples={"streamlit run app.py": "run-project, read app.py"},
)
command(
    "flask",
    shared=OptionList(flags="--[no-]debug", options={"-A|--app": "own"}),
    options_first=True,
    help="--help --version",
    subcommand_help="--help",
)
command(
    "flask run|routes",
    _RUN,
    flags="-h|--host= -p|--port= --[no-]reload --[no-]debugger -s|--sort= --all-methods",
    then=_loads_option,
    examples={"flask run --app shop": "run-project, read shop.py"},
)
command(
    "celery",
    shared=OptionList(options={"-A|--app": "own"}),
    options_first=True,
    help="--help --version",
    subcommand_help="--help",
)
command(
    "celery worker|beat",
    _RUN,
    flags="-l|--loglevel= -c|--concurrency= -P|--pool= -Q|--queues= -n|--hostname= -B|--beat -E|--task-events",
    then=_loads_option,
    examples={"celery worker -A shop -l info": "run-project, read shop.py"},
)
command(
    "alembic",
    flags="-n|--name= -q|--quiet --raiseerr",
    options_first=True,
    help="--help --version -h",
    subcommand_help="--help -h",
)
command(
    "alembic current|heads|history|branches|show|check",
    _RUN,
    flags="-v|--verbose -i|--indicate-current -r|--rev-range=",
    operands="text?",
)
command("alembic revision|merge", _RUN, flags="-m|--message= --autogenerate --rev-id= --head=", operands="text*")
command("alembic upgrade", _RUN, flags="--sql", operands="text*")
