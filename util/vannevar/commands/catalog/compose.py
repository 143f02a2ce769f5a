"""Compose, as a subcommand and as a program of its own."""

from __future__ import annotations

from vannevar.commands.call import Call
from vannevar.commands.catalog import containers  # noqa: F401 (it describes the parent)
from vannevar.commands.catalog._engines import engine, pass_variables, share_folders
from vannevar.commands.spec import command
from vannevar.effects import Kind

_NAMES_ONLY = "-q|--quiet --services --volumes --profiles --images --networks"
_GLOBAL = (
    "-f|--file=read -p|--project-name= --profile= --env-file=list --project-directory=list --ansi= --progress= "
    "--parallel= --compatibility"
)


def _both(names: str) -> str:
    return f"docker compose {names}, docker-compose {names}"


def _config(call: Call) -> None:
    is_unresolved = call.has("--no-interpolate") and call.has("--no-env-resolution")
    if not is_unresolved and not call.has(*_NAMES_ONLY.replace("|", " ").split()):
        call.does(Kind.SECRET_READ, "prints the values in .env and the environment", ("config", "convert"))


command("docker compose", options=_GLOBAL, shared="--dry-run")
command("docker-compose|podman-compose", options=f"{_GLOBAL} -v", shared="--dry-run --help")
engine(
    _both("ps|ls|images|top|port|version|stats|events"),
    Kind.MACHINE_READ,
    "-a|--all -q|--quiet --format= --filter= --status= --services --no-trunc --short --no-stream --json --index= "
    "--protocol=",
    examples={"-a": "machine-read"},
)
engine(
    _both("logs"),
    Kind.MACHINE_READ,
    "-f|--follow -n|--tail= --since= --until= -t|--timestamps --no-color --no-log-prefix --index=",
    examples={"-f --tail=5 web": "machine-read"},
)
engine(
    _both("config|convert"),
    Kind.MACHINE_READ,
    f"{_NAMES_ONLY} --format= --no-interpolate --no-env-resolution --no-normalize --no-consistency -o|--output=write "
    "--environment!secret-read",
    then=_config,
    examples={"-q": "machine-read", "": "machine-read, secret-read"},
)
engine(
    _both("up|create|start|stop|restart|kill|pause|unpause|wait|watch|scale|build"),
    Kind.PROCESS,
    "-d|--detach --build --no-build --force-recreate --no-recreate --no-deps --no-start --remove-orphans --wait "
    "--wait-timeout= --abort-on-container-exit --exit-code-from= --pull=? --quiet-pull --scale= -t|--timeout= "
    "-s|--signal= --no-color --no-cache --build-arg= --progress= -q|--quiet -w|--watch --push!remote-write "
    "-V|--renew-anon-volumes!discard",
    examples={"-d": "process"},
)
engine(
    _both("down|rm"),
    Kind.PROCESS,
    "-v|--volumes!discard --remove-orphans --rmi= -t|--timeout= -f|--force -s|--stop",
    examples={"": "process", "-v": "process, discard"},
)
engine(
    _both("run"),
    Kind.PROCESS,
    "--rm -d|--detach -T|--no-TTY -i|--interactive -t|--tty --build --no-deps -P|--service-ports --name= "
    "-e|--env=own -v|--volume=own -p|--publish= -u|--user= -w|--workdir= --entrypoint= --remove-orphans",
    then=share_folders,
    options_first=True,
    examples={"--rm web ls -l": "process"},
)
engine(
    _both("exec"),
    Kind.PROCESS,
    "-d|--detach -T|--no-TTY -i|--interactive -t|--tty -e|--env=own -u|--user= -w|--workdir= --index= "
    "--privileged!privilege",
    then=pass_variables,
    options_first=True,
    examples={"-T web ls -l": "process"},
)
engine(_both("pull"), Kind.INSTALL, "-q|--quiet --ignore-pull-failures --include-deps", examples={"": "install"})
engine(_both("push"), Kind.REMOTE_WRITE, "-q|--quiet", examples={"": "remote-write"})
