"""What the commands of a container engine have in common."""

from __future__ import annotations

from vannevar.commands.engine.call import TREE, Call
from vannevar.model.effects import Effect, Kind, Purpose
from vannevar.shell.values import is_known, is_unbounded


def on_engine(call: Call) -> None:
    """What holds for each of the commands. It happens on another machine when a global option names one."""
    entry = call.match.command
    if call.has("--host", "--context", "--remote"):
        call.effect = Kind.REMOTE_READ if entry.effect is Kind.MACHINE_READ else Kind.REMOTE_WRITE
    if entry.inert and call.name != "docker":  # Podman takes options such as --runtime after a subcommand too
        for word in call.match.uncertain:
            call.unknown("has an argument that may be an option", word)


def pass_variables(call: Call, option: str = "--env") -> None:
    """A name without a value takes the one in our environment."""
    for name in call.values(option):
        if "=" not in name:
            call.run(["printenv", name])


def share(call: Call, path: str, read_only: bool) -> None:
    if path.endswith(".sock"):
        call.does(Kind.PRIVILEGE, "gives a container a service's socket", ("-v", "--volume", "--mount"))
    call.touch(Kind.READ, path, TREE)
    if not read_only:
        call.touch(Kind.WRITE, path)


def share_folders(call: Call) -> None:
    pass_variables(call)
    for volume in call.values("--volume"):
        source, *rest = volume.split(":")
        is_path = source.startswith(("/", ".", "~")) or not is_known(source)
        if is_path and (rest or is_unbounded(source)):
            share(call, source, read_only=rest[1:] == ["ro"])


def record_as_routine(call: Call) -> None:
    """In place of the command's plain effect, unless that is on another machine."""
    if call.effect is Kind.PROCESS:
        call.record(Effect(Kind.PROCESS, call.origin, purpose=Purpose.CONTAINERS))
        call.effect = None
