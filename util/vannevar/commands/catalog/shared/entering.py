"""Commands that run in a container or a pod, whose files are known by name alone."""

from __future__ import annotations

import os
import re

from vannevar.commands.engine.call import Call
from vannevar.commands.project_code import is_risky_name
from vannevar.model.effects import CHANGING_KINDS, FILE_KINDS, Effect, Kind, Purpose
from vannevar.shell.values import is_known

_LOOKS_OR_CHECKS = frozenset({Kind.LIST, Kind.MACHINE_READ, Kind.GIT_READ, Kind.RUN_CHECKS})
_MAY_HIDE_A_SECRET = re.compile(
    r"[*?\[]|^/(proc|etc|(var/)?run)/|/\.|secret|credential|token|conf|settings", re.IGNORECASE
)
# Where an image usually has the project, and nothing that a service has stored. `…` is the working folder.
_WORKING_FOLDER = re.compile(r"/(…|tmp|app|src|code|workspaces?|usr/src)(/|$)")
_MOUNT_POINT = re.compile(r"(?<![\w./-])/(usr/src/app|app|src|code|workspace)(?![\w.-])")


def execute(call: Call) -> None:
    """For Docker and its kin. The first operand names the container, and the others are the command."""
    name, argv = "".join(call.operands[:1]), tuple(call.operands[1:])
    is_risky = is_risky_name(name) or any(map(_MAY_HIDE_A_SECRET.search, call.values("--workdir")))
    if call.effect is not Kind.PROCESS or is_risky or not is_known(name) or call.has("--env-file"):
        return
    if assignments := call.values("--env"):
        enter(call, name, ("env", *assignments, *argv) if argv and all("=" in word for word in assignments) else ())
    else:
        enter(call, name, argv, may_be_routine=True)


def enter(call: Call, container: str, argv: tuple[str, ...], may_be_routine: bool = False) -> None:
    """In place of the command's plain effect, record one that names the container and holds what is done there.

    That is read as if it were done here, since the container mostly has the same project. Its files may differ all
    the same, so each one that the command touches must also be harmless by its name.
    """
    from vannevar.commands.catalog.shared.as_if_here import effects_as_if_here, runs_new_code  # it loads the analysis

    if not argv or not all(map(is_known, argv)) or not call.effect:
        return
    there = _effects_there(call, argv)
    purpose = Purpose.CONTAINERS if may_be_routine and all(map(_only_looks_or_checks, there)) else None
    entering = Effect(call.effect, call.origin, "runs a command in a container", purpose=purpose)
    call.effect = None
    as_if_here = effects_as_if_here(call, argv)
    outside = [effect for effect in as_if_here if effect.path and call.area(effect.path) == "other"]
    on_files = [effect for effect in (*there, *outside) if effect.kind in FILE_KINDS]
    is_plain = all(_is_plain_work(effect) for effect in on_files if not effect.guess or effect in outside)
    is_in_a_pod = entering.kind is Kind.REMOTE_WRITE
    is_alike = not any(_is_harmless_only_here(effect, is_in_a_pod) for effect in as_if_here)
    if is_plain and is_alike and not runs_new_code(call, as_if_here):
        inside = [effect for effect in as_if_here if effect not in outside]
        inside += (effect._replace(path=None) for effect in outside if effect.kind not in FILE_KINDS)
        if (mounted := _as_mounted(call, argv)) != argv:
            changes = (effect for effect in effects_as_if_here(call, mounted) if effect.kind in CHANGING_KINDS)
            inside += (effect for effect in changes if call.area(effect.path or "/") == "project" and not effect.guess)
        entering = entering._replace(container=container, inside=tuple(inside))
    call.record(entering)


def is_working_file(path: str) -> bool:
    path = os.path.normpath(path)
    return is_known(path) and bool(_WORKING_FOLDER.match(path)) and not _MAY_HIDE_A_SECRET.search(path)


def _is_harmless_only_here(effect: Effect, is_in_a_pod: bool) -> bool:
    """Another checkout may be on another branch, and a pod's `localhost` is not this machine."""
    if effect.kind is Kind.REMOTE_WRITE:
        return is_in_a_pod or effect.origin.head[:1] == ("git",)
    return effect.kind is Kind.GIT_REWRITE


def _in_its_folder(call: Call, argv: tuple[str, ...]) -> tuple[str, ...]:
    folder = call.value("--workdir")
    return ("env", "-C", folder, *argv) if folder else argv


def _as_mounted(call: Call, argv: tuple[str, ...]) -> tuple[str, ...]:
    """The command with the project's own paths, for where the container has the project mounted."""
    return tuple(_MOUNT_POINT.sub(".", word) for word in _in_its_folder(call, argv))


def _effects_there(call: Call, argv: tuple[str, ...]) -> list[Effect]:
    from vannevar.commands.hazards.inner import effects_of  # it loads the whole analysis
    from vannevar.commands.hazards.runners import Place

    return effects_of(call, Place.CONTAINER, _in_its_folder(call, argv), is_here=False)


def _only_looks_or_checks(effect: Effect) -> bool:
    if effect.path == "/dev/null":
        return True
    return effect.kind in _LOOKS_OR_CHECKS or _is_plain_read(effect) or effect.purpose is Purpose.DATABASE


def _is_plain_read(effect: Effect) -> bool:
    """It names one file, which seems to hold no secret."""
    return effect.kind is Kind.READ and effect.selection is None and not _MAY_HIDE_A_SECRET.search(effect.path or "")


def _is_plain_work(effect: Effect) -> bool:
    if effect.kind in (Kind.WRITE, Kind.MODE):
        return is_working_file(effect.path or "")
    return effect.kind is Kind.LIST or _is_plain_read(effect) or effect.path == "/dev/null"
