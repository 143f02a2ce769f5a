"""Docker and Podman. compose.py holds their `compose`."""

from __future__ import annotations

import re

from vannevar.commands.catalog.containers._engines import on_engine, pass_variables, share, share_folders
from vannevar.commands.catalog.shared.verbs import Verbs, destroys, groups, receive_files, verbs
from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import NAME, Stream, is_known

_READ = Kind.MACHINE_READ
_LISTING = "-a|--all -q|--quiet -f|--filter= --format= --no-trunc --noheading --sort="
# The whole object, or a part of it that holds the environment or the command line.
_REVEALING_FIELD = re.compile(
    r"""Env|Spec|Args|\.(?!\w)|\$(?!\w)
    |\.(Container)?Config(?!\.(Image|Labels|User|WorkingDir|Hostname|ExposedPorts|Volumes|Healthcheck)\b)""",
    re.VERBOSE,
)
_RUN_OPTIONS = (
    "-d|--detach -i|--interactive -t|--tty --rm --init --read-only -q|--quiet -P|--publish-all --name= -p|--publish= "
    "--expose= -e|--env=own --env-file=read -v|--volume=own --mount=own --tmpfs= -w|--workdir= -u|--user= "
    "--entrypoint= --network|--net= --network-alias= --add-host= --dns= -h|--hostname= --link= -l|--label= "
    "--platform= --pull= --restart= -m|--memory= --memory-swap= --cpus= --shm-size= --gpus= --ulimit= --pids-limit= "
    "--health-cmd= --health-interval= --health-timeout= --health-retries= --health-start-period= "
    "--log-driver= --log-opt= --stop-timeout= --stop-signal= --cap-drop= --cidfile=write "
    "-a|--attach= -c|--cpu-shares= --cpuset-cpus= --memory-reservation= --dns-search= --dns-option= --ip= --group-add= "
    "--mac-address= --no-healthcheck --sig-proxy --label-file=read --use-api-socket!privilege --cgroupns=!privilege "
    "--privileged!privilege --cap-add=!privilege --device=!privilege --pid=!privilege --ipc=!privilege "
    "--userns=!privilege --security-opt=!privilege --volumes-from=!privilege --uts=!privilege "
    "--device-cgroup-rule=!privilege --cgroup-parent=!privilege --runtime=program --sysctl= --annotation= --ip6= "
    "--cpu-period= --cpu-quota= --cpuset-mems= --domainname= --detach-keys= --health-start-interval= --storage-opt= "
    "--memory-swappiness= --oom-kill-disable --oom-score-adj="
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


def _run(call: Call) -> None:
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


def _copy(call: Call) -> None:
    source, destination = [*call.operands, "", ""][:2]
    if re.match(r"[^./][^:]*:", destination):
        call.touch(Kind.READ, source, TREE)
    elif destination != "-":
        receive_files(call, destination)


def _remove(call: Call) -> None:
    if call.has("-v"):
        destroys(call)


_engine = Verbs(on_engine)

command(
    "docker|podman|nerdctl",
    options="-H|--host|--url=own -c|--context|--connection=own -D|--debug -l|--log-level= -v|--version -r|--remote",
    shared="--help",
)
groups(
    "docker", "container image network volume system context buildx|builder manifest machine pod plugin model desktop"
)
_engine(
    "docker ps, docker container ls|list|ps, docker pod ls|list|ps",
    _READ,
    f"{_LISTING} -n|--last= -l|--latest -s|--size",
    then=_list,
    inert=True,
    examples={"-a --format '{{.Names}}'": "machine-read"},
)
_engine(
    "docker images|history, docker image ls|list|history, docker network ls|list, docker volume ls|list, "
    "docker context ls|list|show, docker buildx ls|version|du, docker machine ls|list, docker plugin ls|list, "
    "docker model ls|list|status, docker desktop status|version",
    _READ,
    f"{_LISTING} --digests --tree -H|--human --platform=",
    then=_list,
    inert=True,
    examples={"-q": "machine-read"},
)
_engine(
    "docker info|version|help|port|diff|stats|events, docker system info|df|events, docker container port|diff|stats, "
    "docker image inspect, docker network inspect, docker volume inspect, docker context inspect",
    _READ,
    "-f|--format= --filter= -a|--all -v|--verbose --no-stream --no-trunc --since= --until= --platform=",
    inert=True,
    examples={"": "machine-read"},
)
_engine(
    "docker logs, docker container logs",
    _READ,
    "-f|--follow -n|--tail= --since= --until= -t|--timestamps --details",
    inert=True,
    examples={"--tail 5 web": "machine-read"},
)
_engine("docker top, docker container top", _READ, then=_top, options_first=True, examples={"web": "machine-read"})
_engine(
    "docker inspect, docker container inspect",
    _READ,
    "-f|--format=own -s|--size --type=",
    then=_inspect,
    examples={"-f '{{.State.Status}}' web": "machine-read", "web": "machine-read, secret-read"},
)
_engine(
    "docker run|create, docker container run|create",
    Kind.PROCESS,
    _RUN_OPTIONS,
    then=_run,
    options_first=True,
    examples={
        "--rm -v ./src:/src alpine ls -l": "process, write src, read src/**",
        "--privileged alpine": "process, privilege",
    },
)
_engine(
    "docker exec, docker container exec",
    Kind.PROCESS,
    "-d|--detach -i|--interactive -t|--tty -e|--env=own --env-file=read -u|--user= -w|--workdir= "
    "--privileged!privilege",
    then=pass_variables,
    options_first=True,
    examples={"-it web ls -l": "process"},
)
_engine(
    "docker start|stop|restart|kill|pause|unpause|wait|attach|rename|tag, "
    "docker container start|stop|restart|kill|pause|unpause|wait|attach|rename, docker image tag, "
    "docker network create|rm|remove|connect|disconnect|prune, docker volume create, docker machine start|stop, "
    "docker buildx create|use|rm|stop|prune, docker pod start|stop|restart",
    Kind.PROCESS,
    "-t|--time|--timeout= -s|--signal= -a|--all --attach -i|--interactive -f|--force -d|--driver= --name= --label= "
    "--subnet= --gateway= --internal --attachable --alias= --filter= --keep-storage= --use --bootstrap",
    examples={"web": "process"},
)
_engine(
    "docker commit, docker container commit",
    Kind.PROCESS,
    "-a|--author= -c|--change= -m|--message= --no-pause",
    examples={"web app": "process"},
)
_engine("docker buildx inspect", _READ, "--bootstrap>process", examples={"": "machine-read", "--bootstrap": "process"})
_engine(
    "docker rm|rmi, docker container rm|remove|prune, docker image rm|remove|prune, docker pod rm",
    Kind.PROCESS,
    "-f|--force -v|--volumes -a|--all --filter= --no-prune",
    then=_remove,
    examples={"-f web": "process", "-v web": "process, discard"},
)
_engine(
    "docker volume rm|remove|prune, docker system prune|reset",
    Kind.PROCESS,
    "-f|--force -a|--all --volumes --filter=",
    then=destroys,
    examples={"-f": "process, discard"},
)
_engine(
    "docker build, docker image build, docker buildx build",
    Kind.PROCESS,
    "-t|--tag= -f|--file=read --build-arg=own --target= --platform= --progress= --label= --network= --no-cache --pull "
    "--rm --load --check -q|--quiet --builder= --provenance= --sbom= --iidfile=write --push!remote-write "
    "--add-host= --force-rm --shm-size= -m|--memory= --no-cache-filter= --metadata-file=write "
    "--secret=!secret-read --ssh=!secret-read --allow=!privilege -o|--output=!unknown --build-context=!unknown "
    "--cache-to=!unknown",
    "own*",
    then=_build,
    examples={"-t app .": "process, list .", "--push .": "process, list ., remote-write"},
)
_engine(
    "docker cp, docker container cp",
    Kind.PROCESS,
    "-a|--archive -q|--quiet",
    "own own",
    then=_copy,
    examples={"web:/a b": "process, write b", "src web:/a": "process, read src/**"},
)
_engine(
    "docker save|export, docker image save, docker container export",
    Kind.PROCESS,
    "-o|--output=write --platform=",
    examples={"-o a app": "process, write a"},
)
_engine(
    "docker pull|load, docker image pull|load",
    Kind.INSTALL,
    "-q|--quiet -a|--all-tags --platform= -i|--input=read",
    examples={"alpine": "install"},
)
verbs(
    "docker push|login|logout, docker image push",
    Kind.REMOTE_WRITE,
    "-q|--quiet -a|--all-tags --platform= -u|--username= -p|--password= --password-stdin",
    examples={"app": "remote-write"},
)
verbs("docker manifest push", Kind.REMOTE_WRITE, "-p|--purge --insecure", examples={"-p app": "remote-write"})
groups("docker buildx", "imagetools")
verbs(
    "docker search, docker manifest inspect, docker buildx imagetools inspect",
    Kind.REMOTE_READ,
    "-f|--filter= --format= --limit= --no-trunc -v|--verbose --raw",
    examples={"alpine": "remote-read"},
)
