"""Compose, as a subcommand and as a program of its own."""

from __future__ import annotations

from vannevar.commands.catalog.containers import docker as containers  # noqa: F401 (it describes the parent)
from vannevar.commands.catalog.containers._engines import on_engine, pass_variables, share_folders
from vannevar.commands.catalog.network._requests import read_sources
from vannevar.commands.catalog.shared.verbs import Verbs
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

_NAMES_ONLY = "-q|--quiet --services --volumes --profiles --images --networks --models"
_GLOBAL = (
    "-f|--file=own -p|--project-name= --profile= --env-file=list --project-directory=list --ansi= --progress= "
    "--parallel= --compatibility --all-resources"
)


def _read_files(call: Call) -> None:
    read_sources(call, call.values("--file"), "read")


def _config(call: Call) -> None:
    is_unresolved = call.has("--no-interpolate") and call.has("--no-env-resolution")
    if not is_unresolved and not call.has(*_NAMES_ONLY.replace("|", " ").split()):
        call.does(Kind.SECRET_READ, "prints the values in .env and the environment", ("config", "convert"))


_compose = Verbs(on_engine, _read_files, parents=("docker compose", "docker-compose"))

command("docker compose", options=_GLOBAL, shared="--dry-run")
command("docker-compose|podman-compose", options=f"{_GLOBAL} -v", shared="--dry-run --help")
_compose(
    "ps|ls|images|volumes|top|port|stats|events",
    Kind.MACHINE_READ,
    "-a|--all -q|--quiet --format= --filter= --status= --services --no-trunc --no-stream --json --index= "
    "--protocol= --orphans --since= --until=",
    examples={"-a": "machine-read"},
)
_compose("version", Kind.MACHINE_READ, "--short -f|--format=", examples={"--short": "machine-read"})
_compose(
    "logs",
    Kind.MACHINE_READ,
    "-f|--follow -n|--tail= --since= --until= -t|--timestamps --no-color --no-log-prefix --index=",
    examples={"-f --tail=5 web": "machine-read"},
)
_compose(
    "config|convert",
    Kind.MACHINE_READ,
    f"{_NAMES_ONLY} --format= --no-interpolate --no-env-resolution --no-normalize --no-consistency -o|--output=write "
    "--no-path-resolution --environment!secret-read --resolve-image-digests!remote-read",
    then=_config,
    examples={"-q": "machine-read", "": "machine-read, secret-read"},
)
_compose(
    "up|create|start|stop|restart|kill|pause|unpause|wait|watch|scale",
    Kind.PROCESS,
    "-d|--detach --build --no-build --force-recreate --no-recreate --no-deps --no-start --remove-orphans --wait "
    "--wait-timeout= --abort-on-container-exit --exit-code-from= --pull= --quiet-pull --scale= -t|--timeout= "
    "-s|--signal= --no-color -q|--quiet -w|--watch --abort-on-container-failure --always-recreate-deps --attach= "
    "--no-attach= --attach-dependencies --no-log-prefix --quiet-build --timestamps --no-up "
    "-V|--renew-anon-volumes!discard -y|--yes!discard",
    examples={"-d": "process"},
)
_compose(
    "build",
    Kind.PROCESS,
    "--no-cache --pull --build-arg=own --progress= -q|--quiet --parallel --with-dependencies --builder= --check "
    "-m|--memory= --provenance= --sbom= --push!remote-write --ssh=!secret-read",
    then=lambda call: pass_variables(call, "--build-arg"),
    examples={"--pull web": "process", "--build-arg API_TOKEN": "process, secret-read"},
)
_compose(
    "down|rm",
    Kind.PROCESS,
    "-v|--volumes!discard --remove-orphans --rmi= -t|--timeout= -f|--force -s|--stop",
    examples={"": "process", "-v": "process, discard"},
)
_compose(
    "run",
    Kind.PROCESS,
    "--rm -d|--detach -T|--no-tty|--no-TTY -i|--interactive -t|--tty --build --no-deps -P|--service-ports --name= "
    "-e|--env=own -v|--volume=own -p|--publish= -u|--user= -w|--workdir= --entrypoint= --remove-orphans "
    "--env-from-file=read -l|--label= --pull= -q|--quiet --quiet-build --quiet-pull --use-aliases --cap-drop= "
    "--cap-add=!privilege --privileged!privilege",
    then=share_folders,
    options_first=True,
    examples={"--rm web ls -l": "process"},
)
_compose(
    "exec",
    Kind.PROCESS,
    "-d|--detach -T|--no-tty|--no-TTY -i|--interactive -t|--tty -e|--env=own -u|--user= -w|--workdir= --index= "
    "--privileged!privilege",
    then=pass_variables,
    options_first=True,
    examples={"-T web ls -l": "process"},
)
_compose(
    "pull",
    Kind.INSTALL,
    "-q|--quiet --ignore-pull-failures --ignore-buildable --include-deps --policy=",
    examples={"": "install"},
)
_compose("push", Kind.REMOTE_WRITE, "-q|--quiet", examples={"": "remote-write"})
