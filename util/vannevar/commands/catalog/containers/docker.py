"""Docker and Podman. compose.py holds their `compose`."""

from __future__ import annotations

import re

from vannevar.commands.catalog.containers.engines import (
    on_engine,
    pass_variables,
    record_as_routine,
    share,
    share_folders,
)
from vannevar.commands.catalog.containers.images import gist_of_run
from vannevar.commands.catalog.shared.entering import execute
from vannevar.commands.catalog.shared.handlers import destroys, receive_files
from vannevar.commands.catalog.shared.secret_words import of_inner_command
from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.purposes import are_the_projects
from vannevar.host.secrets import is_secret
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import NAME, Stream, is_known

_READ = Kind.MACHINE_READ
_LISTING = "-a|--all -q|--quiet -f|--filter= --format= --no-trunc --noheading --sort="
# The whole object, or a part of it that holds the environment or the command line.
_REVEALING_FIELD = re.compile(
    r"""Env|Spec|Args|\.(?!\w)|\$(?!\w)
    |\.(Container)?Config(?!\.(Image|Labels|User|WorkingDir|Hostname|ExposedPorts|Volumes|Healthcheck)\b)""",
    re.VERBOSE,
)
_RUN_OPTIONS = OptionList(
    flags="-d|--detach -i|--interactive -t|--tty --rm --init --read-only -q|--quiet -P|--publish-all --name= "
    "-p|--publish= --expose= --tmpfs= -w|--workdir= -u|--user= --entrypoint= --network|--net= --network-alias= "
    "--add-host= --dns= -h|--hostname= --link= -l|--label= --platform= --pull= --restart= -m|--memory= "
    "--memory-swap= --cpus= --shm-size= --gpus= --ulimit= --pids-limit= --health-cmd= --health-interval= "
    "--health-timeout= --health-retries= --health-start-period= --log-driver= --log-opt= --stop-timeout= "
    "--stop-signal= --cap-drop= -a|--attach= -c|--cpu-shares= --cpuset-cpus= --memory-reservation= --dns-search= "
    "--dns-option= --ip= --group-add= --mac-address= --no-healthcheck --sig-proxy --sysctl= --annotation= --ip6= "
    "--cpu-period= --cpu-quota= --cpuset-mems= --domainname= --detach-keys= --health-start-interval= --storage-opt= "
    "--memory-swappiness= --oom-kill-disable --oom-score-adj=",
    options={
        "-e|--env": "own",
        "--env-file": "own",
        "-v|--volume": "own",
        "--mount": "own",
        "--cidfile": "write",
        "--label-file": "read",
        "--use-api-socket": "adds privilege",
        "--cgroupns": "text, adds privilege",
        "--privileged": "adds privilege",
        "--cap-add": "text, adds privilege",
        "--device": "text, adds privilege",
        "--pid": "text, adds privilege",
        "--ipc": "text, adds privilege",
        "--userns": "text, adds privilege",
        "--security-opt": "text, adds privilege",
        "--volumes-from": "text, adds privilege",
        "--uts": "text, adds privilege",
        "--device-cgroup-rule": "text, adds privilege",
        "--cgroup-parent": "text, adds privilege",
        "--runtime": "program",
    },
)


def _list(call: Call) -> None:
    if call.has("-q") and not call.has("--format", "--no-trunc"):
        call.output = Stream((NAME,))


def _inspect(call: Call) -> None:
    template = call.value("--format") or ""
    actions = " ".join(re.findall(r"\{\{.*\}\}", template, re.DOTALL))
    if not actions or not is_known(template) or _REVEALING_FIELD.search(actions):
        call.does(Kind.SECRET_READ, "prints a container's environment", ("inspect",))


def _top(call: Call) -> None:
    call.run(["ps", *call.operands[1:]])


def _load_variables(call: Call, gist: tuple[str, ...] = ()) -> None:
    """Handing the project's own secrets to a container prints none of them, so it asks without being a hazard."""
    for path in call.values("--env-file"):
        places = call.places(path)
        stays_here = call.effect is not Kind.REMOTE_WRITE
        if stays_here and len(places) == 1 and call.area(places[0]) == "project" and is_secret(places[0]):
            detail = f"hands the secrets in {path} to a container"
            effect = Effect(Kind.SECRET_READ, call.origin, detail, option=("--env-file",), must_be_spelled=True)
            call.record(effect._replace(gist=gist))
        else:
            call.use("read", path)


def _run(call: Call) -> None:
    gist = gist_of_run(call)
    if gist:
        call.record(Effect(Kind.PROCESS, call.origin, gist=gist))
        call.effect = None
    _load_variables(call, gist)
    share_folders(call)
    for mount in call.values("--mount"):
        fields = {name: value for name, _, value in (field.partition("=") for field in mount.split(","))}
        if not is_known(mount) or '"' in mount or "volume-opt" in fields:
            call.unknown("has a mount that is not plain", mount)
        elif fields.get("type") == "bind":
            share(
                call, fields.get("source") or fields.get("src") or "/", read_only=mount.endswith((",ro", ",readonly"))
            )


def _build(call: Call) -> None:
    for context in call.operands:
        if re.match(r"\w+://|git@", context):
            call.does(Kind.REMOTE_READ)
        else:
            call.use("list", context)
    pass_variables(call, "--build-arg")
    recipes = call.values("--file") or [f"{context}/Dockerfile" for context in call.operands]
    if call.operands and are_the_projects(call, [*call.operands, *recipes]) and not call.has("--builder"):
        record_as_routine(call)


def _start_or_stop(call: Call) -> None:
    """An attached container may take commands from the input."""
    if call.origin.head[-1] in ("start", "stop", "restart") and not call.has("--interactive"):
        record_as_routine(call)


def _copy(call: Call) -> None:
    source, destination = [*call.operands, "", ""][:2]
    if re.match(r"[^./][^:]*:", destination):
        call.touch(Kind.READ, source, TREE)
    elif destination != "-":
        receive_files(call, destination)


def _remove(call: Call) -> None:
    if call.has("-v"):
        destroys(call, by=("-v", "--volumes"))


command(
    "docker|podman|nerdctl",
    flags="-D|--debug -l|--log-level= -v|--version -r|--remote",
    options={
        "-H|--host|--url": "own",
        "-c|--context|--connection": "own",
    },
    shared=OptionList(flags="--help"),
    help="--help --version -h",
    subcommand_help="--help",
)
command(
    "docker container, docker image, docker network, docker volume, docker system, docker context, "
    "docker buildx|builder, docker manifest, docker machine, docker pod, docker plugin, docker model, docker desktop",
)
command(
    "docker ps, docker container ls|list|ps, docker pod ls|list|ps",
    _READ,
    flags=f"{_LISTING} -n|--last= -l|--latest -s|--size",
    operands="text*",
    inert=True,
    then=[on_engine, _list],
    examples={"docker ps -a --format '{{.Names}}'": "machine-read"},
)
command(
    "docker images|history, docker image ls|list|history, docker network ls|list, docker volume ls|list, "
    "docker context ls|list|show, docker buildx ls|version|du, docker machine ls|list, docker plugin ls|list, "
    "docker model ls|list|status, docker desktop status|version",
    _READ,
    flags=f"{_LISTING} --digests --tree -H|--human --platform=",
    operands="text*",
    inert=True,
    then=[on_engine, _list],
    examples={"docker images -q": "machine-read"},
)
command(
    "docker info|version|help|port|diff|stats|events, docker system info|df|events, "
    "docker container port|diff|stats, docker image inspect, docker network inspect, docker volume inspect, "
    "docker context inspect",
    _READ,
    flags="-f|--format= --filter= -a|--all -v|--verbose --no-stream --no-trunc --since= --until= --platform=",
    operands="text*",
    inert=True,
    then=on_engine,
)
command(
    "docker logs, docker container logs",
    _READ,
    flags="-f|--follow -n|--tail= --since= --until= -t|--timestamps --details",
    operands="text*",
    inert=True,
    then=on_engine,
)
command(
    "docker top, docker container top",
    _READ,
    operands="text*",
    options_first=True,
    then=[on_engine, _top],
    examples={"docker top web": "machine-read"},
)
command(
    "docker inspect, docker container inspect",
    _READ,
    flags="-s|--size --type=",
    options={"-f|--format": "own"},
    operands="text*",
    then=[on_engine, _inspect],
    examples={
        "docker inspect -f '{{.State.Status}}' web": "machine-read",
        "docker inspect web": "machine-read, secret-read",
    },
)
command(
    "docker run|create, docker container run|create",
    Kind.PROCESS,
    include=[_RUN_OPTIONS],
    operands="text*",
    options_first=True,
    then=[on_engine, _run],
    secrets=[of_inner_command],
    examples={
        "docker run --rm -v ./src:/src alpine ls -l": "process, write src, read src/**",
        "docker run --privileged alpine": "process, privilege",
    },
)
command(
    "docker exec, docker container exec",
    Kind.PROCESS,
    flags="-d|--detach -i|--interactive -t|--tty -u|--user= -w|--workdir=",
    options={
        "-e|--env": "own",
        "--env-file": "own",
        "--privileged": "adds privilege",
    },
    operands="text*",
    options_first=True,
    then=[on_engine, pass_variables, _load_variables, execute],
    secrets=[of_inner_command],
    examples={"docker exec -it web ls -l": "process"},
)
command(
    "docker start|stop|restart|kill|pause|unpause|wait|attach|rename|tag, "
    "docker container start|stop|restart|kill|pause|unpause|wait|attach|rename, docker image tag, "
    "docker network create|rm|remove|connect|disconnect|prune, docker volume create, docker machine start|stop, "
    "docker buildx create|use|rm|stop|prune, docker pod start|stop|restart",
    Kind.PROCESS,
    flags="-t|--time|--timeout= -s|--signal= -a|--all --attach -i|--interactive -f|--force -d|--driver= --name= "
    "--label= --subnet= --gateway= --internal --attachable --alias= --filter= --keep-storage= --use --bootstrap",
    operands="text*",
    then=[on_engine, _start_or_stop],
    examples={"docker start web": "process"},
)
command(
    "docker commit, docker container commit",
    Kind.PROCESS,
    flags="-a|--author= -c|--change= -m|--message= --no-pause",
    operands="text*",
    then=on_engine,
)
command(
    "docker buildx inspect",
    _READ,
    options={"--bootstrap": "becomes process"},
    operands="text*",
    then=on_engine,
    examples={"docker buildx inspect --bootstrap": "process"},
)
command(
    "docker rm|rmi, docker container rm|remove|prune, docker image rm|remove|prune, docker pod rm",
    Kind.PROCESS,
    flags="-f|--force -v|--volumes -a|--all --filter= --no-prune",
    operands="text*",
    then=[on_engine, _remove],
    examples={"docker rm -f web": "process", "docker rm -v web": "process, discard"},
)
command(
    "docker volume rm|remove|prune, docker system prune|reset",
    Kind.PROCESS,
    flags="-f|--force -a|--all --volumes --filter=",
    operands="text*",
    then=[on_engine, destroys],
    examples={"docker volume rm -f": "process, discard"},
)
command(
    "docker build, docker image build, docker buildx build",
    Kind.PROCESS,
    flags="-t|--tag= --target= --platform= --progress= --label= --network= --no-cache --pull --rm --load --check "
    "-q|--quiet --builder= --provenance= --sbom= --add-host= --force-rm --shm-size= -m|--memory= --no-cache-filter=",
    options={
        "-f|--file": "read",
        "--build-arg": "own",
        "--iidfile": "write",
        "--push": "adds remote-write",
        "--metadata-file": "write",
        "--secret": "text, adds secret-read",
        "--ssh": "text, adds secret-read",
        "--allow": "text, adds privilege",
        "-o|--output": "text, adds unknown",
        "--build-context": "text, adds unknown",
        "--cache-to": "text, adds unknown",
    },
    operands="own*",
    then=[on_engine, _build],
    examples={"docker build -t app .": "process, list .", "docker build --push .": "process, list ., remote-write"},
)
command(
    "docker cp, docker container cp",
    Kind.PROCESS,
    flags="-a|--archive -q|--quiet",
    operands="own own",
    then=[on_engine, _copy],
    examples={"docker cp web:/a b": "process, write b", "docker cp src web:/a": "process, read src/**"},
)
command(
    "docker save|export, docker image save, docker container export",
    Kind.PROCESS,
    flags="--platform=",
    options={"-o|--output": "write"},
    operands="text*",
    then=on_engine,
    examples={"docker save -o a app": "process, write a"},
)
command(
    "docker pull|load, docker image pull|load",
    Kind.INSTALL,
    flags="-q|--quiet -a|--all-tags --platform=",
    options={"-i|--input": "read"},
    operands="text*",
    then=on_engine,
)
command(
    "docker push|login|logout, docker image push",
    Kind.REMOTE_WRITE,
    flags="-q|--quiet -a|--all-tags --platform= -u|--username= --password-stdin",
    options={"-p|--password": "secret"},
    operands="text*",
)
command("docker manifest push", Kind.REMOTE_WRITE, flags="-p|--purge --insecure", operands="text*")
command("docker buildx imagetools")
command(
    "docker search, docker manifest inspect, docker buildx imagetools inspect",
    Kind.REMOTE_READ,
    flags="-f|--filter= --format= --limit= --no-trunc -v|--verbose --raw",
    operands="text*",
)
