"""Compose, as a subcommand and as a program of its own."""

from __future__ import annotations

from vannevar.commands.catalog.containers import docker  # noqa: F401 (it describes the parent)
from vannevar.commands.catalog.containers.engines import (
    on_engine,
    pass_variables,
    record_as_routine,
    share_folders,
)
from vannevar.commands.catalog.shared.entering import execute
from vannevar.commands.catalog.shared.requests import read_sources
from vannevar.commands.catalog.shared.secret_words import of_inner_command
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.project_code import is_risky_name
from vannevar.commands.purposes import are_the_projects
from vannevar.model.effects import Kind

_NAMES_ONLY = "-q|--quiet --services --volumes --profiles --images --networks --models"
_USUAL_FILES = [
    f"{name}{variant}.{ending}"
    for name in ("compose", "docker-compose")
    for variant in ("", ".override")
    for ending in ("yaml", "yml")
]
_GLOBAL = OptionList(
    flags="-p|--project-name= --profile= --ansi= --progress= --parallel= --compatibility --all-resources",
    options={
        "-f|--file": "own",
        "--env-file": "list",
        "--project-directory": "list",
    },
)


def _read_files(call: Call) -> None:
    read_sources(call, call.values("--file"), "read")


def _on_the_projects_services(call: Call) -> None:
    if _are_the_projects_services(call, call.operands):
        record_as_routine(call)


def _runs_in_a_new_container(call: Call) -> None:
    """That is no more than `up` and `exec` do, if the container is as the Compose file describes it."""
    is_altered = call.has("--entrypoint", "--volume", "--env-from-file", "--cap-add", "--privileged", "--publish")
    if not is_altered:
        _runs_in_a_service(call)


def _runs_in_a_service(call: Call) -> None:
    if _are_the_projects_services(call, call.operands[:1]):
        execute(call)


def _are_the_projects_services(call: Call, services: list[str]) -> bool:
    """Under another project's name, `down` would remove that project's containers."""
    files = call.values("--file") or _USUAL_FILES
    reaches_others = call.has("--project-name", "--project-directory", "--env-file", "--remove-orphans", "--builder")
    is_risky = any(map(is_risky_name, (*call.values("--file", "--profile"), *services)))
    return not reaches_others and not is_risky and are_the_projects(call, [*files, "Dockerfile"])


def _config(call: Call) -> None:
    is_unresolved = call.has("--no-interpolate") and call.has("--no-env-resolution")
    if not is_unresolved and not call.has(*_NAMES_ONLY.replace("|", " ").split()):
        call.does(Kind.SECRET_READ, "prints the values in .env and the environment", ("config", "convert"))


command("docker compose", include=[_GLOBAL], shared=OptionList(flags="--dry-run"))
command(
    "docker-compose|podman-compose",
    include=[_GLOBAL],
    flags="-v",
    shared=OptionList(flags="--dry-run --help"),
    help="--help --version -h",
    subcommand_help="--help",
)
command(
    "docker compose ps|ls|images|volumes|top|port|stats|events, "
    "docker-compose ps|ls|images|volumes|top|port|stats|events",
    Kind.MACHINE_READ,
    flags="-a|--all -q|--quiet --format= --filter= --status= --services --no-trunc --no-stream --json --index= "
    "--protocol= --orphans --since= --until=",
    operands="text*",
    then=[on_engine, _read_files],
)
command(
    "docker compose version, docker-compose version",
    Kind.MACHINE_READ,
    flags="--short -f|--format=",
    operands="text*",
    then=[on_engine, _read_files],
)
command(
    "docker compose logs, docker-compose logs",
    Kind.MACHINE_READ,
    flags="-f|--follow -n|--tail= --since= --until= -t|--timestamps --no-color --no-log-prefix --index=",
    operands="text*",
    then=[on_engine, _read_files],
)
command(
    "docker compose config|convert, docker-compose config|convert",
    Kind.MACHINE_READ,
    flags=f"{_NAMES_ONLY} --format= --no-interpolate --no-env-resolution --no-normalize --no-consistency "
    "--no-path-resolution",
    options={
        "-o|--output": "write",
        "--environment": "adds secret-read",
        "--resolve-image-digests": "adds remote-read",
    },
    operands="text*",
    then=[on_engine, _read_files, _config],
    examples={"docker compose config -q": "machine-read", "docker compose config": "machine-read, secret-read"},
)
command(
    "docker compose up|create|start|stop|restart|kill|pause|unpause|wait|watch|scale, "
    "docker-compose up|create|start|stop|restart|kill|pause|unpause|wait|watch|scale",
    Kind.PROCESS,
    flags="-d|--detach --build --no-build --force-recreate --no-recreate --no-deps --no-start --remove-orphans "
    "--wait --wait-timeout= --abort-on-container-exit --exit-code-from= --pull= --quiet-pull --scale= -t|--timeout= "
    "-s|--signal= --no-color -q|--quiet -w|--watch --abort-on-container-failure --always-recreate-deps --attach= "
    "--no-attach= --attach-dependencies --no-log-prefix --quiet-build --timestamps --no-up",
    options={
        "-V|--renew-anon-volumes": "adds discard",
        "-y|--yes": "adds discard",
    },
    operands="text*",
    then=[on_engine, _read_files, _on_the_projects_services],
    examples={"docker compose up -d web": "process"},
)
command(
    "docker compose build, docker-compose build",
    Kind.PROCESS,
    flags="--no-cache --pull --progress= -q|--quiet --parallel --with-dependencies --builder= --check -m|--memory= "
    "--provenance= --sbom=",
    options={
        "--build-arg": "own",
        "--push": "adds remote-write",
        "--ssh": "text, adds secret-read",
    },
    operands="text*",
    then=[on_engine, _read_files, lambda call: pass_variables(call, "--build-arg"), _on_the_projects_services],
    examples={
        "docker compose build --pull web": "process",
        "docker compose build --build-arg API_TOKEN": "process, secret-read",
    },
)
command(
    "docker compose down|rm, docker-compose down|rm",
    Kind.PROCESS,
    flags="--remove-orphans --rmi= -t|--timeout= -f|--force -s|--stop",
    options={"-v|--volumes": "adds discard"},
    operands="text*",
    then=[on_engine, _read_files, _on_the_projects_services],
    examples={"docker compose down -v": "process, discard"},
)
command(
    "docker compose run, docker-compose run",
    Kind.PROCESS,
    flags="--rm -d|--detach -T|--no-tty|--no-TTY -i|--interactive -t|--tty --build --no-deps -P|--service-ports "
    "--name= -p|--publish= -u|--user= -w|--workdir= --entrypoint= --remove-orphans -l|--label= --pull= -q|--quiet "
    "--quiet-build --quiet-pull --use-aliases --cap-drop=",
    options={
        "-e|--env": "own",
        "-v|--volume": "own",
        "--env-from-file": "read",
        "--cap-add": "text, adds privilege",
        "--privileged": "adds privilege",
    },
    operands="text*",
    options_first=True,
    then=[on_engine, _read_files, share_folders, _runs_in_a_new_container],
    secrets=[of_inner_command],
    examples={"docker compose run --rm web ls -l": "process"},
)
command(
    "docker compose exec, docker-compose exec",
    Kind.PROCESS,
    flags="-d|--detach -T|--no-tty|--no-TTY -i|--interactive -t|--tty -u|--user= -w|--workdir= --index=",
    options={
        "-e|--env": "own",
        "--privileged": "adds privilege",
    },
    operands="text*",
    options_first=True,
    then=[on_engine, _read_files, pass_variables, _runs_in_a_service],
    secrets=[of_inner_command],
    examples={"docker compose exec -T web ls -l": "process"},
)
command(
    "docker compose pull, docker-compose pull",
    Kind.INSTALL,
    flags="-q|--quiet --ignore-pull-failures --ignore-buildable --include-deps --policy=",
    operands="text*",
    then=[on_engine, _read_files],
)
command(
    "docker compose push, docker-compose push",
    Kind.REMOTE_WRITE,
    flags="-q|--quiet",
    operands="text*",
    then=[on_engine, _read_files],
)
