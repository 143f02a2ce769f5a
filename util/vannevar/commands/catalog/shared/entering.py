"""Commands that run in a container or a pod, whose files are known by name alone."""

from __future__ import annotations

import os
import re

from vannevar.commands.engine.call import Call
from vannevar.commands.project_code import is_risky_name
from vannevar.model.effects import FILE_KINDS, Effect, Kind, Purpose
from vannevar.shell.values import is_known

_LOOKS_OR_CHECKS = frozenset({Kind.LIST, Kind.MACHINE_READ, Kind.GIT_READ, Kind.RUN_CHECKS})
_MAY_HIDE_A_SECRET = re.compile(
    r"[*?\[]|^/(proc|etc|(var/)?run)/|/\.|secret|credential|token|conf|settings", re.IGNORECASE
)
# Where an image usually has the project, and nothing that a service has stored. `…` is the working folder.
_WORKING_FOLDER = re.compile(r"/(…|tmp|app|src|code|workspaces?|usr/src)(/|$)")


def execute(call: Call) -> None:
    """For Docker and its kin. The first operand names the container, and the others are the command."""
    name, argv = "".join(call.operands[:1]), tuple(call.operands[1:])
    is_risky = is_risky_name(name) or any(map(_MAY_HIDE_A_SECRET.search, call.values("--workdir")))
    if call.effect is not Kind.PROCESS or is_risky or not is_known(name) or call.has("--env-file"):
        return
    if assignments := call.values("--env"):
        enter(call, name, ("env", *assignments, *argv) if argv and all("=" in word for word in assignments) else ())
    else:
        enter(call, name, argv, Purpose.CONTAINERS if _only_looks_or_checks(call, argv) else None)


def enter(call: Call, container: str, argv: tuple[str, ...], purpose: Purpose | None = None) -> None:
    """In place of the command's plain effect, record one that names the container and holds what is done there.

    That is read as if it were done here, since the container mostly has the same project. Its files may differ all
    the same, so each one that the command touches must also be harmless by its name.
    """
    if not argv or not all(map(is_known, argv)) or not call.effect:
        return
    entering = Effect(call.effect, call.origin, "runs a command in a container", purpose=purpose)
    call.effect = None
    as_if_here = _effects(call, argv, is_here=True)
    outside = [effect for effect in as_if_here if effect.path and call.area(effect.path) == "other"]
    on_files = [e for e in (*_effects(call, argv, is_here=False), *outside) if e.kind in FILE_KINDS]
    if all(_is_plain_work(effect) for effect in on_files if not effect.guess or effect in outside):
        inside = [effect for effect in as_if_here if effect not in outside]
        inside += (effect._replace(path=None) for effect in outside if effect.kind not in FILE_KINDS)
        entering = entering._replace(container=container, inside=tuple(inside))
    call.record(entering)


def is_working_file(path: str) -> bool:
    path = os.path.normpath(path)
    return is_known(path) and bool(_WORKING_FOLDER.match(path)) and not _MAY_HIDE_A_SECRET.search(path)


def _effects(call: Call, argv: tuple[str, ...], is_here: bool) -> list[Effect]:
    from vannevar.commands.hazards.inner import effects_of  # it loads the whole analysis
    from vannevar.commands.hazards.runners import Place

    return effects_of(call, Place.HERE if is_here else Place.CONTAINER, argv, is_here)


def _only_looks_or_checks(call: Call, argv: tuple[str, ...]) -> bool:
    if not argv or not all(map(is_known, argv)):
        return False
    return all(
        effect.kind in _LOOKS_OR_CHECKS or _is_plain_read(effect) or effect.purpose is Purpose.DATABASE
        for effect in _effects(call, argv, is_here=False)
        if effect.path != "/dev/null"
    )


def _is_plain_read(effect: Effect) -> bool:
    """It names one file, which seems to hold no secret."""
    return effect.kind is Kind.READ and effect.selection is None and not _MAY_HIDE_A_SECRET.search(effect.path or "")


def _is_plain_work(effect: Effect) -> bool:
    if effect.kind in (Kind.WRITE, Kind.MODE):
        return is_working_file(effect.path or "")
    return effect.kind is Kind.LIST or _is_plain_read(effect) or effect.path == "/dev/null"
